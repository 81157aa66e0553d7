"""Draws the steps of a frame: clears, offscreen layers, each view's passes, and the debug overlays."""

from __future__ import annotations

from dataclasses import replace

from ..base.color import TRANSPARENT, Color
from ..base.errors import GraphError
from ..base.geometry import box_area
from ..base.options import Stats
from ..graph.frame import Frame, PlacedStep
from ..graph.resources import Attachment, RenderTarget
from ..graph.view import Debug, RenderView
from ..plan.commands import AS_RECORDED, Plan, Style, Tint
from ..plan.debug import damage_overlay
from ..plan.records import Textures
from ..resources.filter import Surface
from ..resources.material import PASSES
from ..resources.texture import Pixels
from .executor import IN_ORDER, Executor

_TINTS = {Debug.OVERDRAW: Tint.OVERDRAW, Debug.BATCHES: Tint.BATCHES, Debug.DEPTH: Tint.DEPTH}
_BLACK = Color(0, 0, 0)
_MAX_TARGET_PIXELS = 2**28


class Steps:
    """Holds the pictures of a graph's render targets, for as long as the graph uses them."""

    def __init__(self) -> None:
        self.attachments: dict[RenderTarget, tuple[Surface, ...]] = {}
        self._passes: list[list[tuple[str, Style]]] = []

    def arrange(self, frame: Frame, size: tuple[int, int], scale: tuple[float, float]) -> None:
        old, self.attachments, pixels = self.attachments, {}, 0
        for placed in frame.steps:
            if (target := placed.step.view.target) is not None and target not in self.attachments:
                kept, needed = old.get(target), placed.step.size(size, scale)
                if (pixels := pixels + needed[0] * needed[1] * len(target.attachments)) > _MAX_TARGET_PIXELS:
                    raise GraphError(f"{placed.step.view.path}: the targets have over {_MAX_TARGET_PIXELS:,} pixels")
                if not kept or (kept[0].width, kept[0].height) != needed:
                    kept = tuple(Surface(*needed) for _ in target.attachments)
                self.attachments[target] = kept
        self._passes = [[(view.render_pass, self._style(view)) for view in each.step.passes] for each in frame.steps]

    def surface_of(self, attachment: Attachment) -> Surface:
        return self.attachments[attachment.target][attachment.target.attachments.index(attachment.name)]

    def draw(
        self, frame: Frame, screen: Surface | Pixels, executor: Executor, textures: Textures, background: Color
    ) -> None:
        waiting: tuple[float, ...] | None = None
        for placed, passes in zip(frame.steps, self._passes, strict=True):
            if (region := placed.region) is None:
                continue
            view = placed.step.view
            surfaces = (screen,) if view.target is None else self.attachments[view.target]
            if view.clears:
                color = view.clear_color or (background if view.target is None else TRANSPARENT)
                fill = (_BLACK if view.debug in _TINTS else color).premultiplied
                executor.opaque = surfaces[0] if fill[3] == 1 and frame.sole else None
                for surface in surfaces:
                    if frame.may_hide_clear:
                        waiting = fill
                    elif region.stencil is None:
                        executor.clear(surface, region.boxes, region.box, fill)
                    else:
                        executor.clear_and_mark(surface, region, fill)
            if passes:
                self._draw_view(placed, passes, surfaces, executor, textures, waiting)
            shows_damage = passes and view.debug is Debug.DAMAGE and not view.target
            if shows_damage and frame.damaged and (damaged := frame.damaged.within(region.box)):
                executor.draw(screen, damage_overlay(damaged), IN_ORDER)

    def _draw_view(
        self,
        placed: PlacedStep,
        passes: list[tuple[str, Style]],
        surfaces: tuple[Surface | Pixels, ...],
        executor: Executor,
        textures: Textures,
        fill: tuple[float, ...] | None,
    ) -> None:
        """With a `fill`, the region is first cleared to it, where the plan does not cover it."""
        planner, view = placed.planner, placed.step.view
        assert planner and placed.region
        if planner.repeats.kept:
            plan = planner.repeats.kept[1]
            textures.stats.plans_reused += 1
            textures.stats.entries_drawn += plan.entries
            _draw_plan(placed, plan, passes, surfaces, executor, textures.stats, fill)
            return
        compositor = None
        if planner.has_layers:
            # The view's states apply to a layer's finished picture.
            style = Style(passes[-1][1].parameters)
            inside = [(name, style) for name in PASSES]
            if planner.splits_jobs:
                from .compositor import Compositor

                compositor = Compositor(placed, inside, executor, textures)
            for surface, plan in planner.allocate_layers(textures.stats):
                executor.begin(None, "")
                executor.draw(surface, plan, IN_ORDER)
            for layer in planner.layer_jobs():
                executor.clear(layer.surface, layer.boxes, layer.job.region.box, (0.0,) * 4)
                if compositor is None:
                    executor.begin(view.path, "layer")
                    executor.draw(layer.surface, planner.plan(layer.job, placed.passes, textures), inside)
                else:
                    compositor.draw_layers(layer)
                planner.layers.finish(
                    layer.layers, layer.filtering and executor.filters.apply(layer.surface, layer.filtering)
                )
        whole = planner.view_job(textures.stats)
        is_plain = placed.step.takes_table and placed.options.adaptive_depth and planner.table_draws is None
        if is_plain and executor.log is None and executor.can_fill(surfaces[0]):
            whole.blend = executor.blend
        for job in (whole,) if compositor is None else compositor.parts(whole, surfaces[0]):
            plan = planner.plan(job, placed.passes, textures)
            _draw_plan(placed, plan, passes, surfaces, executor, textures.stats, fill)
            fill = None
            if compositor is None and view.debug is None:
                planner.repeats.offer(placed.region, plan)
        if view.debug is Debug.CLIPS:
            for overlay in planner.clip_overlay():
                executor.draw(surfaces[0], overlay, IN_ORDER)

    def _style(self, view: RenderView) -> Style:
        parameters = tuple(
            (name, self.surface_of(value) if isinstance(value, Attachment) else value)
            for name, value in view.parameters
        )
        tint = _TINTS.get(view.debug, Tint.NONE) if view.debug else Tint.NONE
        style = Style(parameters, view.blend, view.color_mask, view.depth_test, tint)
        return AS_RECORDED if style == AS_RECORDED else style


def _draw_plan(
    placed: PlacedStep,
    plan: Plan,
    passes: list[tuple[str, Style]],
    surfaces: tuple[Surface | Pixels, ...],
    executor: Executor,
    stats: Stats,
    fill: tuple[float, ...] | None,
) -> None:
    planner, region, view = placed.planner, placed.region, placed.step.view
    assert planner and region
    stats.sublists += len(plan.sublists)
    if fill is not None:
        left = region.without(plan.covered)
        stats.clears_occluded += sum(map(box_area, left)) < region.pixels
        executor.clear_boxes(surfaces[0], left, fill)
    if plan.fills:
        executor.fill(surfaces[0], plan.fills)
    executor.begin(view.path, "view")
    if planner.table_draws is not None:
        executor.draw_table(surfaces[0], plan.box, planner.table_draws)
    for group in [passes] if view.loop is not None else [[each] for each in passes]:
        executor.draw(surfaces[0], plan, group, surfaces[1:])
        if view.loop is None:
            plan = replace(plan, sublists=[replace(each, clear_depth=False) for each in plan.sublists])
    executor.begin(None, "")
