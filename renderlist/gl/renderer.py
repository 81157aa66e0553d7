"""Draws the frames of one render list into a target that persists between them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ..color import TRANSPARENT, Color, ColorLike
from ..errors import UsageError, within
from ..geometry import Array, PixelBox, hull
from ..graph import Node, three_pass
from ..graph.nodes import RenderView
from ..options import RenderOptions, Stats
from ..plan.planner import Planner
from ..plan.records import Textures
from ..plan.residency import Residency
from ..plan.view import Camera
from ..resources.filter import Surface
from ..resources.texture import Pixels
from ..scene.damage import Damage
from ..scene.render_list import RenderList
from .api import GL
from .context import Context, headless_context
from .executor import Executor
from .targets import Screen

# Recording one marker can bring another into view, but not for ever.
_MAX_ROUNDS = 8


class Renderer:
    """Draws `render_list` with `context`; by default with no display.

    `scale` is device pixels to a logical one. It, `background`, `options` and `frame_graph` can be set at any time.
    """

    def __init__(
        self,
        render_list: RenderList,
        context: Context | None = None,
        *,
        scale: float = 1.0,
        background: ColorLike = TRANSPARENT,
        options: RenderOptions | None = None,
        frame_graph: Node | None = None,
    ) -> None:
        self.render_list, self.context = render_list, context or headless_context()
        self.scale, self.background = scale, background
        self.options, self.frame_graph = options or RenderOptions(), frame_graph or three_pass()
        #: The cost of the last frame.
        self.stats = Stats()
        #: The box of device pixels that holds all that the last frame changed; None if it changed nothing.
        self.redrawn: PixelBox | None = None
        self.context.activate()
        self._device = self.context._device
        self._planner = Planner(render_list._scene, self._device.max_size)
        self._residency: Residency | None = None
        self._surface: Surface | Pixels | None = None
        self._drawn_with: object = None
        self._reported: set[str] = set()

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in device pixels."""
        scale = within(self.scale, "scale", 1e-3)
        return math.ceil(self.render_list.width * scale - 1e-6), math.ceil(self.render_list.height * scale - 1e-6)

    def render(self) -> bool:
        """Draw what changed since the last frame. Returns whether anything did.

        If a shader or filter fails, the frame is finished without it, and then its error is raised, once.
        """
        self.context.activate()
        size = self.size
        if self._surface is None or (self._surface.width, self._surface.height) != size:
            self._surface, self._drawn_with = Screen(*size), None
        self.stats = Stats()
        errors = self._render(self._surface, Camera((self.scale, 0, 0, self.scale, 0, 0), (0, 0, *size)))
        self._device.collect()
        self.stats.gl_objects = len(self._device)
        for error in errors:
            if str(error) not in self._reported:
                self._reported.add(str(error))
                raise error
        return self.redrawn is not None

    def snapshot(self) -> Array:
        """Draw a frame, and `read` it."""
        self.render()
        return self.read()

    def read(self) -> Array:
        """The last frame as uint8 (height, width, 4): top row first, straight alpha."""
        surface = self._frame()
        pixels = np.empty((surface.height, surface.width, 4), np.uint8)
        if pixels.size:
            self._device.target(surface).bind_for_reading()
            GL.glReadPixels(0, 0, surface.width, surface.height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
            alpha = pixels[..., 3:].astype(np.uint16)
            if alpha.min() < 255:
                pixels[..., :3] = np.minimum(
                    (pixels[..., :3] * np.uint16(255) + alpha // 2) // np.maximum(alpha, 1), 255
                )
        return pixels

    def present(self, box: PixelBox | None = None) -> None:
        """Copy the last frame, or a box of it, to the context's default framebuffer, which is of the same size."""
        surface = self._frame()
        width, height = surface.width, surface.height
        x0, y0, x1, y1 = box or (0, 0, width, height)
        if x0 >= x1 or y0 >= y1:
            return
        target = self._device.target(surface)
        target.bind_for_reading()
        self._device.state.framebuffer(GL.GL_DRAW_FRAMEBUFFER, 0)
        target.blit((x0, y0, x1, y1), (x0, height - y0, x1, height - y1))
        self.stats.pixels_presented += (x1 - x0) * (y1 - y0)

    def _frame(self) -> Surface | Pixels:
        if self._surface is None:
            raise UsageError("there is no frame before the first render()")
        self.context.activate()
        return self._surface

    def _render(self, surface: Surface | Pixels, camera: Camera) -> list[Exception]:
        scene, options, stats = self.render_list._scene, self.options, self.stats
        if scene.open_recordings:
            raise UsageError("a frame cannot be drawn while a marker is being recorded")
        views, background = self.frame_graph.views(), Color.parse(self.background)
        settings = camera, views, background, options
        # Without a clear first, drawing the damage again would blend over the old picture.
        whole = (
            not options.damage
            or settings != self._drawn_with
            or scene.drawn_by is not self._planner
            or not views[0].clears
        )
        # Should this frame fail, the next one starts from nothing.
        self._drawn_with, scene.drawn_by = None, self._planner
        limit = min(options.atlas_size, self._device.max_size)
        if self._residency is None or self._residency.atlas.limit != limit:
            self._residency = Residency(scene, limit)
        scene.allow_anchors(options.anchors)
        self._settle(camera, whole)
        self._residency.sync()

        errors: list[Exception] = []
        executor = Executor(
            self._device, self._residency, stats, lambda pixels: errors.extend(self._draw_nested(pixels))
        )
        region, scroll = self._planner.region, self._planner.scroll
        self.redrawn = None if region is None else region.box
        if scroll is not None:
            executor.scroll(surface, scroll)
            self.redrawn = hull((scroll.box, self.redrawn or scroll.box))
        if region is not None:
            textures = Textures(self._residency, options.atlas, self._device.max_size, stats)
            for loop, group in groupby(views, lambda view: view.loop):
                for together in [list(group)] if loop else [[view] for view in group]:
                    self._draw_views(surface, together, executor, textures, background)
            stats.pixels_redrawn += region.pixels
            stats.entries_scrapped += self._residency.scrap(self.render_list.on_scrap is not None)
        self._planner.layers.trim()
        self._drawn_with = settings
        self._count()
        return errors + executor.errors

    def _settle(self, camera: Camera, whole: bool) -> None:
        """Apply the list's edits and prepare the view, until no marker in it needs recording again."""
        render_list, scene = self.render_list, self.render_list._scene
        scene.damage.everything |= whole
        asked: set[object] = set()
        for turn in range(_MAX_ROUNDS + 1):
            scene.update()
            self._planner.prepare(camera, scene.damage, self.options)
            if render_list.on_scrap is None or turn == _MAX_ROUNDS:
                break
            rows, sights = self._planner.out_of_date()
            pairs = zip((scene.nodes.markers[row] for row in rows.tolist()), sights.T.tolist(), strict=True)
            wanted = {marker: sight for marker, sight in pairs if marker and marker not in asked}
            if not wanted:
                break
            asked.update(wanted)
            render_list._ask_for(wanted)
        scene.damage = Damage()

    def _draw_views(
        self,
        surface: Surface | Pixels,
        views: Sequence[RenderView],
        executor: Executor,
        textures: Textures,
        background: Color,
    ) -> None:
        planner, region = self._planner, self._planner.region
        assert region
        for view in views:
            if view.clears:
                executor.clear(surface, region.boxes, region.box, (view.clear_color or background).premultiplied)
        passes = [view.render_pass for view in views if not view.clears]
        if not passes:
            return
        for layer in planner.layer_plans(frozenset(passes), textures):
            executor.clear(layer.surface, layer.boxes, layer.plan.box, (0.0,) * 4)
            executor.draw(layer.surface, layer.plan, passes)
            planner.layers.finish(
                layer.layers, layer.filtering and executor.filters.apply(layer.surface, layer.filtering)
            )
        plan = planner.plan(frozenset(passes), textures)
        self.stats.sublists += len(plan.sublists)
        executor.draw(surface, plan, passes)

    def _draw_nested(self, pixels: Pixels) -> list[Exception]:
        """Draw the list that was recorded into a framebuffer."""
        nested = Renderer(pixels.scene, self.context, options=self.options)
        x, y = pixels.width / max(pixels.scene.width, 1e-9), pixels.height / max(pixels.scene.height, 1e-9)
        errors = nested._render(pixels, Camera((x, 0, 0, y, 0, 0), (0, 0, pixels.width, pixels.height)))
        self.stats.draw_calls += nested.stats.draw_calls
        self.stats.bytes_uploaded += nested.stats.bytes_uploaded
        self.stats.layers_drawn += 1 + nested.stats.layers_drawn
        return errors

    def _count(self) -> None:
        scene, stats = self.render_list._scene, self.stats
        assert self._residency
        stats.entries, stats.anchors = scene.entries.live, len(scene.anchors) - 1
        stats.entry_capacity, stats.marker_capacity = scene.entries.capacity, scene.nodes.capacity
        stats.actors_recorded, scene.markers_recorded = scene.markers_recorded, 0
        stats.entries_updated, scene.entries_updated = scene.entries_updated, 0
        stats.atlas_images = len(self._residency.atlas.slots)
