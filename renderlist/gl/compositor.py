"""Draws the layers that take more than one plan: masked ones, and see-through ones (see `plan.see_through`).

A mask is drawn on a second surface, and the layer then keeps as much as that is opaque.

A see-through layer is drawn twice: over a copy of what is behind it, for its colours, and over nothing, for its alpha.
Taking from the first what shows through leaves an ordinary picture, which can be masked, filtered, faded and blended.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from ..base import geometry as geo
from ..base.geometry import PixelBox
from ..graph.frame import PlacedStep
from ..plan import jobs
from ..plan.commands import Style
from ..plan.planner import LayerJob
from ..plan.records import Textures
from ..plan.target import Job
from ..resources.filter import Surface
from ..resources.texture import Pixels
from .executor import IN_ORDER, Executor

_CLEAR = (0.0,) * 4
_SEPARATE = """
uniform ivec2 offset;
uniform ivec4 limit;
vec4 fragment(vec2 uv) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 both = texelFetch(source0, pixel, 0);
    float alpha = texelFetch(source1, pixel, 0).a;
    vec4 behind = texelFetch(source2, clamp(pixel + offset, limit.xy, limit.zw - 1), 0);
    return vec4(both.rgb - behind.rgb * (max(both.a - alpha, 0.0) / max(behind.a, 1e-6)), alpha);
}
"""

#: Work that stops wherever other work must be done first. Layers nest too deep for recursion.
Task: TypeAlias = Iterator["Task"]


class Compositor:
    """Serves one view in one frame. `passes` are those that layers are drawn with."""

    def __init__(
        self, placed: PlacedStep, passes: Sequence[tuple[str, Style]], executor: Executor, textures: Textures
    ) -> None:
        assert placed.planner
        self._placed, self._passes, self._executor, self._textures = placed, passes, executor, textures
        self._planner, self._scene = placed.planner, placed.planner.scene
        through = self._planner.layers.see_through
        self._see_through = np.zeros(self._scene.anchors.size, bool) if through is None else through.flags

    def parts(self, job: Job, surface: Surface | Pixels) -> Iterator[Job]:
        """The view's job in parts. Draw each on `surface` before taking the next."""
        for layer, part in jobs.runs(self._scene, job, self._see_through):
            if layer is not None:
                _run(self._draw_seeing(layer, job, surface))
            yield part

    def draw_layers(self, layers: LayerJob) -> None:
        """Draw and mask the layers of one page, which have been cleared and are not see-through themselves."""
        content, mask = self._split(layers)
        _run(self._draw(content, layers.surface))
        if mask is not None:
            _run(self._apply_mask(layers, mask))

    def _split(self, layers: LayerJob) -> tuple[Job, Job | None]:
        settings = self._scene.nodes.compositing
        if settings is None or not settings.masked[self._scene.anchors.node[layers.layers]].any():
            return layers.job, None
        return jobs.without_masks(self._scene, layers.job)

    def _draw(self, job: Job, surface: Surface, alpha: Surface | None = None) -> Task:
        executor = self._executor
        for layer, part in jobs.runs(self._scene, job, self._see_through):
            if layer is not None:
                yield self._draw_seeing(layer, job, surface)
            plan = self._planner.plan(part, self._placed.passes, self._textures)
            executor.begin(self._placed.step.view.path, "layer")
            executor.draw(surface, plan, self._passes)
            if alpha is not None:
                executor.draw_alpha(alpha, plan, self._passes)

    def _apply_mask(self, layers: LayerJob, job: Job) -> Task:
        executor, settings = self._executor, self._scene.nodes.compositing
        assert settings is not None
        boxes = layers.boxes.compress(settings.masked[self._scene.anchors.node[layers.layers]], 1)
        mask = Surface(layers.surface.width, layers.surface.height)
        executor.clear(mask, layers.boxes, job.region.box, _CLEAR)
        yield self._draw(job, mask)
        executor.begin(None, "")
        executor.draw(layers.surface, jobs.masking_plan(mask, boxes), IN_ORDER)

    def _draw_seeing(self, layer: int, host: Job, behind: Surface | Pixels) -> Task:
        """Make the picture of a see-through layer, once its host has been drawn on `behind` as far as it."""
        executor, filters, planner = self._executor, self._executor.filters, self._planner
        anchors, own = self._scene.anchors, planner.layer_job(np.array([layer]))
        offset = planner.offsets[:, anchors.layer[anchors.parent[layer]]] - planner.offsets[:, layer]
        limit = geo.bounding(host.limit[:, [min(layer, host.limit.shape[1] - 1)]])
        whole: PixelBox = (0, 0, own.surface.width, own.surface.height)
        content, mask = self._split(own)

        both = filters.copy(behind, geo.bounding(geo.shift(geo.column(whole), offset[:, None])), limit)
        executor.clear(own.surface, own.boxes, whole, _CLEAR)
        yield self._draw(content, both, own.surface)
        uniforms = {"offset": offset, "limit": limit}
        filters.replace(own.surface, filters.run(_SEPARATE, both, own.surface, behind, uniforms=uniforms))
        del both
        if mask is not None:
            yield self._apply_mask(own, mask)
        if own.filtering:
            filters.replace(own.surface, filters.apply(own.surface, own.filtering))


def _run(task: Task) -> None:
    stack = [task]
    while stack:
        if (first := next(stack[-1], None)) is None:
            stack.pop()
        else:
            stack.append(first)
