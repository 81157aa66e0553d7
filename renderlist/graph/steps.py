"""Checks a graph's views against one another, and joins those that share a plan into steps."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..base.errors import GraphError
from ..plan.selection import Selection
from ..plan.view import Camera
from .resources import Attachment, RenderTarget
from .view import WHOLE, Debug, RenderView

#: Each of these, run on one sublist after another, gives the picture of paint order.
_COMPLETE = ("painter",), ("opaque", "translucent"), ("prepass", "opaque", "translucent")
#: What may differ between the views of one step.
_PER_PASS = ("render_pass", "parameters", "blend", "color_mask", "depth_test", "damage_safe", "path")
_SHARED = tuple(name for name in RenderView._fields if name not in _PER_PASS)
_MAX_SAMPLERS = 8


class Step(NamedTuple):
    """A clear, a plan that is drawn in one or more passes, or both."""

    view: RenderView
    passes: tuple[RenderView, ...]
    selection: Selection
    damage_safe: bool
    #: Whether the table on the GPU may serve it.
    takes_table: bool

    def size(self, size: tuple[int, int], scale: tuple[float, float]) -> tuple[int, int]:
        """The device size of what it draws into, given that of the surface."""
        own = self.view.target.size if self.view.target else None
        return size if own is None else (math.ceil(own[0] * scale[0] - 1e-6), math.ceil(own[1] * scale[1] - 1e-6))

    def camera(self, size: tuple[int, int], scale: tuple[float, float]) -> Camera:
        (x, y, width, height), (across, down), (sx, sy) = self.view.viewport, self.size(size, scale), scale
        # Rounding each edge on its own lets neighbours meet exactly.
        edges = x * across, y * down, (x + width) * across, (y + height) * down
        x0, y0, x1, y1 = (math.floor(edge + 0.5 + 1e-6) for edge in edges)
        if self.view.camera is None:
            return Camera((sx, 0, 0, sy, x0, y0), (x0, y0, x1, y1))
        x, y, zoom, degrees = self.view.camera
        cos, sin = (round(part(math.radians(degrees % 360)), 15) * zoom for part in (math.cos, math.sin))
        a, b, c, d = sx * cos, -sy * sin, sx * sin, sy * cos
        matrix = a, b, c, d, (x0 + x1) / 2 - a * x - c * y, (y0 + y1) / 2 - b * x - d * y
        return Camera(matrix, (x0, y0, x1, y1))


class Schedule(NamedTuple):
    views: tuple[RenderView, ...]
    steps: tuple[Step, ...]
    #: Whether it shows the whole stage as it is, so that a point of the window is that point of the stage.
    is_direct: bool

    def on(self, surface_name: str | None) -> list[Step]:
        return [step for step in self.steps if step.view.surface_name in (None, surface_name)]


def schedule(views: Sequence[RenderView]) -> Schedule:
    groups: list[list[RenderView]] = []
    written: set[tuple[str | None, RenderTarget | None]] = set()
    for view in views:
        if not view.draws and not view.clears:
            continue
        if view.draws:
            _check_reads(view, written)
        written.add((view.surface_name, view.target))
        if groups and _joins(groups[-1][-1], view):
            groups[-1].append(view)
        else:
            groups.append([view])
    steps = tuple(map(_step, groups))
    direct = any(step.passes for step in steps[-1:]) and all(
        (view.viewport, view.camera, view.target, view.surface_name, view.layers) == (WHOLE, None, None, None, ())
        for view in views
    )
    return Schedule(tuple(views), steps, direct)


def _check_reads(view: RenderView, written: set[tuple[str | None, RenderTarget | None]]) -> None:
    reads = [(name, value.target) for name, value in view.parameters if isinstance(value, Attachment)]
    if len(reads) > _MAX_SAMPLERS:
        raise GraphError(f"{view.path}: a view reads at most {_MAX_SAMPLERS} attachments, not {len(reads)}")
    for name, target in reads:
        if target is view.target:
            raise GraphError(f"{view.path}: the parameter {name!r} reads {target!r} while this view draws into it")
        if written.isdisjoint({(None, target), (view.surface_name, target)}):
            raise GraphError(f"{view.path}: the parameter {name!r} reads {target!r} before any view has drawn it")


def _joins(last: RenderView, view: RenderView) -> bool:
    if view.loop is None or view.loop != last.loop:
        # Without a loop, the depth passes still share a depth buffer. Each runs over all sublists.
        last = last._replace(clears=False, clear_color=None)
        by_depth = view.draws and "painter" not in (last.render_pass, view.render_pass)
        return by_depth and all(getattr(last, name) == getattr(view, name) for name in _SHARED)
    for name in _SHARED:
        if getattr(last, name) != getattr(view, name):
            raise GraphError(f"{view.path}: the leaves of a ForEachSublist must agree in {name!r}; set it above that")
    if "painter" in (last.render_pass, view.render_pass):
        raise GraphError(f"{view.path}: the 'painter' pass draws everything, so it cannot share a ForEachSublist")
    return True


def _step(views: list[RenderView]) -> Step:
    first = views[0]
    passes = tuple(view for view in views if view.draws)
    if passes and first.debug is Debug.DEPTH:
        passes = (passes[0]._replace(render_pass="opaque"),)
    names = tuple(view.render_pass for view in passes)
    states = {(view.blend, view.color_mask) for view in passes}
    complete = not names or (names in _COMPLETE and len(states) == 1 and (first.loop is not None or len(names) == 1))
    selection = Selection(
        first.layers,
        first.technique_keys,
        first.pass_keys,
        first.sort,
        strict=not complete,
        covers=all(blend in (None, "over") for blend, _ in states),
    )
    reads = any(isinstance(value, Attachment) for view in passes for _, value in view.parameters)
    safe = complete and not reads and not first.target and not first.debug and all(view.damage_safe for view in views)
    plain = selection._replace(layers=()) == Selection() and states == {(None, "rgba")}
    return Step(first, passes, selection, safe, plain and "opaque" in names and not first.debug and not first.target)


def with_first_clears(steps: Sequence[Step]) -> list[Step]:
    """The steps, with a clear for each target, and for the surface, that does not start with a whole one."""
    result, started = [], set()
    for step in steps:
        view = step.view
        if view.target not in started and not (view.clears and view.viewport == WHOLE):
            clear = RenderView(target=view.target, clears=True, draws=False, debug=view.debug, path=view.path)
            result.append(_step([clear]))
        result.append(step)
        started.add(view.target)
    return result if None in started else [*result, _step([RenderView(clears=True, draws=False)])]
