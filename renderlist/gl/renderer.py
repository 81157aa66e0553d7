"""Draws the frames of one render list into a target that persists between them."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import TypeVar

import numpy as np

from ..base.checks import within
from ..base.color import TRANSPARENT, Color, ColorLike
from ..base.errors import ContextError, Error, UsageError
from ..base.geometry import Array, PixelBox, hull
from ..base.help import describe_attributes
from ..base.options import DrawCall, RenderOptions, Stats
from ..graph import Node, adaptive
from ..graph.frame import Frame
from ..graph.node import schedule_of
from ..graph.resources import Attachment
from ..plan.records import Textures
from ..plan.residency import Residency
from ..resources.filter import Surface
from ..resources.texture import Pixels
from ..scene.render_list import RenderList, scene_of
from .api import GL, ContextLostError, reraise_interrupt
from .calls import CallLog
from .context import Context, headless_context
from .device import Device
from .executor import Executor
from .steps import Steps
from .targets import Screen

T = TypeVar("T")

# Mesa reports a depth buffer that it could not allocate as an incomplete framebuffer.
_OUT_OF_MEMORY = GL.GL_OUT_OF_MEMORY, GL.GL_INVALID_FRAMEBUFFER_OPERATION


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("renderlist").warning(message)


@describe_attributes
class Renderer:
    """Draws the frames of a `RenderList` with OpenGL. Without a `context`, it needs no display.

    `scale`, `background`, `options`, `frame_graph` and `surface_name` can be set at any time. If the context is lost,
    the frame is drawn again in a new one.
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
        surface_name: str | None = None,
    ) -> None:
        self.render_list = render_list
        """The list that is drawn."""
        self.context = context or headless_context()
        """The OpenGL context that it is drawn with."""
        self.scale = scale
        """The number of device pixels to one logical pixel."""
        self.background = background
        """The colour behind all entries."""
        self.surface_name = surface_name
        """The name by which a frame graph's `RenderSurfaceSelector` chooses this renderer, or None for no name."""
        self.options = options or RenderOptions()
        """The switches of the optimisations."""
        self.frame_graph = frame_graph or adaptive()
        """The root node of the graph that says how each frame is drawn."""
        self.stats = Stats()
        """The counters of the work that the last frame took."""
        #: The box of device pixels that holds all that the last frame changed; None if it changed nothing.
        self.redrawn: PixelBox | None = None
        #: False during a frame, and after one that an interrupt or an unexpected exception cut short. The list may
        #: then be half updated, and is best replaced. The context, textures and other resources stay usable.
        self.finished = True
        self._device, self._scene = self._surviving(self._current_device), scene_of(render_list)
        self._log: CallLog | None = None
        self._surface: Surface | Pixels | None = None
        self._reported: set[str] = set()
        self._drawn_with: object = None
        self._cut_short = False
        self._start_afresh()

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of a frame, in device pixels."""
        scale = within(self.scale, "scale", 1e-3)
        return math.ceil(self.render_list.width * scale - 1e-6), math.ceil(self.render_list.height * scale - 1e-6)

    @property
    def has_drafts(self) -> bool:
        """Whether parts of the last frame were drawn roughly. Later frames make them exact once they are at rest."""
        return self._plans.has_drafts

    def render(self, *, draft: bool = False) -> bool:
        """Draw what changed since the last frame, and return whether anything did.

        With `draft`, what is in motion may be drawn roughly. Without, the picture is exact whatever came before.

        If a shader or filter fails, the frame is finished without it, and then its error is raised, once.
        """
        self.finished = False
        try:
            try:
                errors = self._draw_screen(draft)
            except ContextLostError:
                self.context._replace()
                errors = self._draw_screen(draft)
        except Error:
            # A refusal, which is raised where stopping is safe; unless a user's filter raised it during an update.
            self.finished = not self._scene.updating
            raise
        except BaseException as failure:
            self.finished, self._cut_short = False, True
            reraise_interrupt(failure)
            if isinstance(failure, GL.GLError) and failure.err in _OUT_OF_MEMORY:
                raise ContextError(
                    "OpenGL ran out of memory in a frame of {}x{} pixels".format(*self.size)
                ) from failure
            raise
        self.finished = True
        for error in errors:
            if str(error) not in self._reported:
                self._reported.add(str(error))
                raise error
        return self.redrawn is not None

    def snapshot(self) -> Array:
        """Draw a frame, and return its pixels as `read` does."""
        self.render()
        return self.read()

    def explain(self) -> list[DrawCall]:
        """Draw a whole frame, and list the calls that drew entries."""
        try:
            self._drawn_with, self._log = None, CallLog()
            self.render()
            return self._log.calls
        finally:
            self._log = None

    def read(self, attachment: Attachment | None = None) -> Array:
        """Return the last frame, or an `attachment` of a render target that it drew, as RGBA pixels.

        The array is uint8, of shape (height, width, 4), with the top row first and straight alpha.
        """
        return self._surviving(partial(self._read, attachment))

    def present(self, box: PixelBox | None = None) -> None:
        """Copy the last frame, or a box of it, to the context's default framebuffer, which is of the same size."""
        device = self._device
        try:
            self._present(box)
        except ContextLostError:
            self.context._replace()
            self._frame()
        if self._device is not device:  # a new context shows nothing yet
            self._present(None)

    def _read(self, attachment: Attachment | None) -> Array:
        surface = self._frame()
        if attachment is not None:
            if not isinstance(attachment, Attachment) or attachment.target not in self._steps.attachments:
                raise UsageError(f"the last frame drew no attachment {attachment!r}")
            surface = self._steps.surface_of(attachment)
        if not surface.width * surface.height:
            return np.empty((surface.height, surface.width, 4), np.uint8)
        pixels = self._device.target(surface).read()
        alpha = pixels[..., 3:].astype(np.uint16)
        if alpha.min() < 255:
            pixels[..., :3] = np.minimum((pixels[..., :3] * np.uint16(255) + alpha // 2) // np.maximum(alpha, 1), 255)
        return pixels

    def _present(self, box: PixelBox | None) -> None:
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
        self._scene.drafts.end()  # the copy may have waited for the frame to be drawn

    def _start_afresh(self) -> None:
        """Keep nothing of earlier frames: no plans, layers, attachments or atlas."""
        self._plans, self._steps = Frame(self.render_list, self._device.max_size), Steps()
        self._graph: object = None
        self._residency: Residency | None = None
        self._drawn_with, self._cut_short = None, False

    def _frame(self) -> Surface | Pixels:
        if self._surface is None:
            raise UsageError("there is no frame before the first render()")
        self.context.activate()
        if self._device is not self.context._known_device:  # the frame went with its context
            self.render()
        return self._surface

    def _current_device(self) -> Device:
        self.context.activate()
        return self.context._device

    def _surviving(self, work: Callable[[], T]) -> T:
        """Do the work, and again if the context is lost meanwhile."""
        try:
            return work()
        except ContextLostError:
            self.context._replace()
            return work()
        except Exception as error:
            reraise_interrupt(error)
            raise

    def _draw_screen(self, draft: bool) -> list[Exception]:
        self.context.activate()
        if self._cut_short or self._device is not self.context._known_device:
            self._cut_short, self._device = True, self.context._device
            self._plans.use_table(False)
            self._start_afresh()
        size = self.size
        if self._surface is None or (self._surface.width, self._surface.height) != size:
            self._surface, self._drawn_with = Screen(*size), None
        self.stats = Stats()
        errors = self._render(self._surface, (self.scale, self.scale), draft and self.options.drafts)
        self._device.collect()
        self.stats.gl_objects = len(self._device)
        return errors

    def _render(self, surface: Surface | Pixels, scale: tuple[float, float], draft: bool = False) -> list[Exception]:
        scene, options, stats, frame = self._scene, self.options, self.stats, self._plans
        if scene.open_recordings:
            raise UsageError("a frame cannot be drawn while a marker is being recorded")
        graph, background, size = (
            schedule_of(self.frame_graph),
            Color.parse(self.background),
            (surface.width, surface.height),
        )
        settings = size, scale, background, options, self.surface_name
        changed = settings != self._drawn_with
        whole = changed or not options.damage or scene.drawn_by is not frame
        # Should this frame fail, the next one starts from nothing.
        self._drawn_with, scene.drawn_by = None, frame
        if changed or graph is not self._graph:
            whole |= frame.arrange(graph.on(self.surface_name), size, scale, options)
            self._steps.arrange(frame, size, scale)
            frame.use_table(options.gpu_draws and self._can_compute())
            self._graph = graph
        limit = min(options.atlas_size, self._device.max_size)
        if self._residency is None or self._residency.atlas.limit != limit:
            self._residency = Residency(scene, limit)
        scene.set_options(options)
        frame.update(whole, draft, stats)
        self._residency.sync()

        errors: list[Exception] = []
        executor = Executor(
            self._device, self._residency, stats, lambda pixels: errors.extend(self._draw_nested(pixels))
        )
        executor.log, executor.chunks = self._log, options.chunking
        executor.fills = options.fills and self._device.can_fill
        region, scroll = frame.region, frame.sole.scroll if frame.sole else None
        self.redrawn = None if region is None else region.box
        if scroll is not None and isinstance(surface, Surface):
            executor.scroll(surface, scroll)
            self.redrawn = hull((scroll.box, self.redrawn or scroll.box))
        if region is not None:
            textures = Textures(self._residency, options.atlas, self._device.max_size, stats)
            self._steps.draw(frame, surface, executor, textures, background)
            executor.end()
            stats.pixels_redrawn += region.pixels
            stats.entries_scrapped += self._residency.scrap(self.render_list.on_scrap is not None)
        for placed in frame.steps:
            if placed.planner:
                placed.planner.layers.trim()
        self._drawn_with = settings
        scene.drafts.end()
        scene.take_counters(stats)
        stats.table_entries, stats.atlas_images = len(frame.table or ()), len(self._residency.atlas.slots)
        return errors + executor.errors

    def _can_compute(self) -> bool:
        from . import indirect

        if self.context.gl_version < indirect.GL_VERSION:
            _warn_once(f"GPU draws need OpenGL 4.3, and this is {self.context.version}; drawing the usual way.")
        return self.context.gl_version >= indirect.GL_VERSION

    def _draw_nested(self, pixels: Pixels) -> list[Exception]:
        """Draw the list that was recorded into a framebuffer."""
        nested = Renderer(pixels.scene, self.context, options=replace(self.options, gpu_draws=False, anchors=False))
        x, y = pixels.width / max(pixels.scene.width, 1e-9), pixels.height / max(pixels.scene.height, 1e-9)
        errors = nested._render(pixels, (x, y))
        self.stats.draw_calls += nested.stats.draw_calls
        self.stats.bytes_uploaded += nested.stats.bytes_uploaded
        self.stats.layers_drawn += 1 + nested.stats.layers_drawn
        return errors
