"""Carries out plans: sets GL state for each batch, and draws it."""

from __future__ import annotations

import colorsys
import ctypes
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import TYPE_CHECKING

import numpy as np

from ..base.errors import ShaderError
from ..base.geometry import Array, PixelBox, box_area, hull, subtract
from ..base.options import DrawCall, Stats
from ..plan.commands import AS_RECORDED, RANKS, Batch, Mode, Plan, Style, Sublist, Tint, solid_plan
from ..plan.damage import Region
from ..plan.residency import Residency
from ..plan.scrolling import Scroll
from ..resources.filter import Surface
from ..resources.material import SHADED_BLENDS, Blend
from ..resources.texture import Pixels
from .api import GL
from .blend_table import SIDE, BlendTable
from .calls import CallLog
from .device import Device
from .filters import Filters, upload
from .programs import MASK_UNIT, Program
from .state import Stenciling
from .targets import Screen, Target

if TYPE_CHECKING:
    from ..plan.table_draws import TableDraws

# Around a batch this large, a software rasteriser's threads can start on one while the next one's vertices are shaded.
_FLUSH_PIECES = 1000
# They start on the first batch of a plan this large too. Woken only at the end, they often share one core.
_FLUSH_AREA = 400 * 400
# It also keeps all triangles until it has drawn them: some 70 MB for 100,000 quads, unless they go in chunks.
_CHUNK = 16384
# More boxes than this are cleared in one draw call.
_MAX_FILLS = 24
# Red is full after 6 layers, green after 16 and blue after 43.
_HEAT = (43 / 255, 16 / 255, 6 / 255, 0.0)
_GOLDEN = 0.6180339887
_OVER = Blend.OVER

IN_ORDER = (("painter", AS_RECORDED),)


class Executor:
    """Draws the plans of one frame. What has a broken shader is left out, and the error goes to `errors`."""

    def __init__(
        self, device: Device, residency: Residency, stats: Stats, draw_nested: Callable[[Pixels], None]
    ) -> None:
        self._device, self._residency, self._stats, self._draw_nested = device, residency, stats, draw_nested
        self.errors: list[Exception] = []
        self.filters = Filters(device, stats, self.errors, draw_nested)
        self._state = device.state
        self.log: CallLog | None = None
        self.chunks = True
        #: Whether boxes of a screen are set to a colour by `Target.fill`.
        self.fills = False
        #: A surface that is known to have no transparency where it is drawn.
        self.opaque: Surface | Pixels | None = None
        self._alpha_only = False
        self._tinted = 0
        self._stenciling = Stenciling.OFF
        #: A target whose depth is clear already.
        self._cleared: Target | None = None

    def begin(self, view: str | None, reason: str) -> None:
        if self.log:
            self.log.begin(view, reason)

    def end(self) -> None:
        """Have the driver start on the frame, while the rest of its bookkeeping is done."""
        GL.glFlush()

    def scroll(self, surface: Surface, scroll: Scroll) -> None:
        """GL cannot copy between overlapping boxes of one target, so the surface moves to a second."""
        spare = Screen(surface.width, surface.height)
        old, new = self._device.target(surface), self._device.target(spare)
        (x0, y0, x1, y1), (dx, dy), moved = scroll
        new.bind()
        old.blit((x0 - dx, y0 - dy, x1 - dx, y1 - dy), scroll.box)
        for box in subtract((0, 0, surface.width, surface.height), moved):
            old.blit(box, box)
        self._device.alias(surface, spare)
        self._stats.pixels_copied += (x1 - x0) * (y1 - y0)

    def clear(self, surface: Surface | Pixels, boxes: Array, box: PixelBox, color: tuple[float, ...]) -> None:
        """Set `boxes`, which `box` holds, to a premultiplied colour."""
        levels = _levels(color)
        color = tuple([level / 255 for level in levels])
        if self.can_fill(surface) and boxes.shape[1] <= _MAX_FILLS:
            self.fill(surface, [(each, levels) for each in boxes.astype(int).T.tolist()])
        elif boxes.shape[1] > 1:
            self.begin(None, "")
            self.draw(surface, solid_plan(boxes, box, color), IN_ORDER)
        else:
            self._device.target(surface).bind()
            self._state.clear_color(box, color)
            if isinstance(surface, Screen) and box == (0, 0, surface.width, surface.height):
                GL.glFlush()  # the driver clears while the frame is planned

    def clear_boxes(self, surface: Surface | Pixels, boxes: Sequence[PixelBox], color: tuple[float, ...]) -> None:
        """As `clear`, for a few boxes or none."""
        if self.can_fill(surface):
            self.fill(surface, zip(boxes, repeat(_levels(color))))
        elif boxes:
            self.clear(surface, np.array(boxes, float).T, hull(boxes), color)

    def can_fill(self, surface: Surface | Pixels) -> bool:
        return self.fills and isinstance(surface, Screen) and self._stenciling is Stenciling.OFF

    def fill(self, screen: Surface | Pixels, boxes: Iterable[tuple[PixelBox, bytes]]) -> None:
        """Set each box to its colour, in turn."""
        target = self._device.target(screen)
        target.bind()  # so that a screen with no room for its depth is refused in its first frame, whatever that draws
        for box, color in boxes:
            target.fill(box, color)
            self._stats.pixels_filled += box_area(box)

    def blend(self, color: bytes, under: bytes) -> bytes | None:
        """As `BlendTable.blend`. The first call for a device draws its table, which only `gl_objects` counts."""
        device = self._device
        if device.blends is None:
            device.blends = BlendTable(Executor(device, self._residency, Stats(), self._draw_nested)._picture_of)
        return device.blends.blend(color, under)

    def _picture_of(self, plans: Sequence[Plan]) -> Array:
        screen = Screen(SIDE, SIDE)
        for plan in plans:
            self.draw(screen, plan, IN_ORDER)
        return self._device.target(screen).read()

    def clear_and_mark(self, screen: Surface | Pixels, region: Region, color: tuple[float, ...]) -> None:
        """As `clear`, and mark the region in the stencil: from now on, no other pixel of the screen is drawn."""
        target = self._device.target(screen)
        target.bind()
        self._state.clear_depth(None, True)
        self._stats.depth_clears += 1
        self._stenciling, self._cleared = Stenciling.MARK, target
        self.clear(screen, region.boxes, region.box, color)
        self._stenciling = Stenciling.TEST
        self._stats.boxes_stenciled += region.boxes.shape[1]
        GL.glFlush()  # the driver draws this while the frame is planned

    def draw(
        self,
        surface: Surface | Pixels,
        plan: Plan,
        passes: Sequence[tuple[str, Style]],
        others: Sequence[Surface | Pixels] = (),
    ) -> None:
        """Draw the named passes of each sublist in turn. `others` are further attachments."""
        if not plan.sublists:
            return
        self._upload([batch for sublist in plan.sublists for group in sublist.passes.values() for batch in group])
        self._device.load(plan.stream, self._stats)
        target = self._device.target(surface)
        if not others:
            return self._draw_sublists(surface, target, plan, passes, 0)
        attached = [self._device.target(other) for other in others]
        target.attach(attached, True)
        try:
            return self._draw_sublists(surface, target, plan, passes, len(others))
        finally:
            target.attach(attached, False)

    def draw_alpha(self, surface: Surface, plan: Plan, passes: Sequence[tuple[str, Style]]) -> None:
        """Draw a plan again, for its alpha alone. Its backdrops stay as they were."""
        self._alpha_only = True
        self.begin(None, "")
        self.draw(surface, plan, passes)
        self._alpha_only = False

    def draw_table(self, surface: Surface | Pixels, box: PixelBox, draws: TableDraws) -> None:
        """Clear the depth in `box`, and draw the table's entries with theirs."""
        device, layout, target = self._device, draws.layout(), self._device.target(surface)
        target.bind(True)
        self._clear_depth(target, box)
        if not layout.batches:
            return
        self._upload(layout.batches)
        target.bind(True)
        buffers = device.table_buffers(draws.table)
        buffers.compute(device.programs, draws, layout, self._stats)
        device.read_stream(buffers.texture)
        device.reserve_quads(layout.pieces)
        self._state.set("glBindVertexArray", device.quads)
        for batch in layout.batches:
            if program := self._set_up(target, batch, AS_RECORDED, 0):
                program.set("rl_pieces", (0,))
                buffers.draw(batch)
                self._stats.table_draws += 1
                if self.log:
                    self.log.note(DrawCall("", -1, "table", 0, box, ""), batch)

    def _draw_sublists(
        self, surface: Surface | Pixels, target: Target, plan: Plan, passes: Sequence[tuple[str, Style]], outputs: int
    ) -> None:
        starts_early, drawn = self._device.is_software and box_area(plan.box) >= _FLUSH_AREA, 0
        for number, sublist in enumerate(plan.sublists):
            if sublist.backdrop and not self._alpha_only:
                self.filters.backdrop(surface, sublist.backdrop)
            mask = self._draw_mask(target, plan, sublist) if sublist.mask else None
            target.bind(sublist.clear_depth)
            if sublist.clear_depth:
                self._clear_depth(target, plan.box)
            for name, style in passes:
                for batch in sublist.passes.get(name, ()):
                    if (drawn := drawn + 1) == 2 and starts_early:
                        GL.glFlush()
                    if batch.pipeline.blend is _OVER and style.blend is None:
                        self._draw_batch(target, plan, batch, style, outputs)
                    else:
                        self._draw_blended(surface, plan, batch, style, outputs)
                    if self.log:
                        self.log.add(plan, number, name, batch)
            del mask  # it must not return to the pool before the sublist is drawn

    def _draw_blended(self, surface: Surface | Pixels, plan: Plan, batch: Batch, style: Style, outputs: int) -> None:
        target, blend = self._device.target(surface), batch.pipeline.blend
        parts: Iterable[Batch] = (batch,)
        if Blend.ERASE in (blend, style.blend):
            self.opaque = None
        if style.blend or style.tint or self._alpha_only:
            if blend in SHADED_BLENDS:
                parts = (batch._replace(pipeline=batch.pipeline._replace(blend=_OVER)),)
        elif blend is Blend.MULTIPLY and (outputs or style.color_mask != "rgba"):
            style = style._replace(blend=blend)  # further attachments and single channels hold data, not pictures
        elif blend in SHADED_BLENDS or (blend is Blend.MULTIPLY and surface is not self.opaque):
            from .blending import prepared

            parts = prepared(self._device, target, plan, batch)
            self._stats.draw_calls += 2 * (blend is Blend.MULTIPLY)
        for part in parts:
            self._draw_batch(target, plan, part, style, outputs)

    def _clear_depth(self, target: Target, box: PixelBox) -> None:
        if target is self._cleared:
            self._cleared = None
            return
        # Clearing all of a buffer, stencil included, is a plain fill. Clearing less is slower for each pixel.
        whole = 4 * box_area(box) > target.width * target.height
        self._state.clear_depth(None if whole else box, self._stenciling is Stenciling.OFF)
        self._stats.depth_clears += 1

    def _upload(self, batches: list[Batch]) -> None:
        """Bring every texture that they read up to date. Nested lists draw here, before a plan's data is loaded."""
        atlas, device = self._residency.atlas, self._device
        if atlas.pending:
            target = device.target(self._residency.surface)
            for pixels in atlas.pending:
                target.upload(pixels, *atlas.slots[pixels], self._stats)
            atlas.pending.clear()
        sources = {batch.binding.source for batch in batches if batch.binding}
        for source in sources | {layer.pixels for batch in batches for layer in batch.pipeline.layers}:
            if isinstance(source, Pixels) and device.target(source).version != source.version:
                upload(device, source, self._stats, self._draw_nested)

    def _draw_mask(self, target: Target, plan: Plan, sublist: Sublist) -> Surface:
        surface = Surface(target.width, target.height)
        mask = self._device.target(surface)
        mask.bind()
        self._state.clear_color(sublist.mask_box, (1.0,) * 4)
        for batch in sublist.mask:
            self._draw_batch(mask, plan, batch)
        self._device.bind(MASK_UNIT, mask)
        self._stats.clip_masks += 1
        return surface

    def _set_up(self, target: Target, batch: Batch, style: Style, outputs: int) -> Program | None:
        """Set all the state of a call but its geometry. None if its program is broken."""
        device, material, mesh, mode = self._device, batch.pipeline, batch.mesh, batch.mode
        if mode is Mode.USER_DEPTH and not style.depth_test:
            mode = Mode.BLEND
        try:
            program = device.programs.for_entries(
                batch.flags, mesh is not None, mode is Mode.USER_DEPTH, material, outputs, style.tint
            )
            if material.vertex_program or material.fragment_program:
                program.set_users(material.uniforms, style.parameters)
        except ShaderError as error:
            self.errors.append(error)
            return None
        self._state.mode(mode, Blend.OVER if style.tint else material.blend)
        self._state.stencil(self._stenciling)
        if style is not AS_RECORDED:
            self._state.override(mode, Blend.ADD if style.tint is Tint.OVERDRAW else style.blend, style.color_mask)
            for name, value in style.parameters:
                if isinstance(value, Surface) and name in program.samplers:
                    device.bind(program.samplers[name], device.target(value))
        # Quads are already cut to their pixels.
        self._state.scissor(mesh and mesh.scissor)
        program.set("rl_target", (2 / target.width, 2 / target.height))
        if batch.binding:
            image = device.target(batch.binding.source)
            device.bind(0, image, wrap=batch.binding.wrap)
            program.set("rl_texel", (1 / image.width, 1 / image.height))
        for unit, layer in enumerate(material.layers):
            device.bind(unit, device.target(layer.pixels), layer.filter, layer.wrap)
        if material.layers:
            program.set("rl_layer_maps", tuple(value for layer in material.layers for value in layer.transform))
        self._stats.draw_calls += 1
        return program

    def _tint(self, tint: Tint, plan: Plan) -> tuple[float, ...]:
        if tint is Tint.BATCHES:
            self._tinted += 1
            return *colorsys.hsv_to_rgb(self._tinted * _GOLDEN % 1, 0.7, 1.0), 1.0
        return _HEAT if tint is Tint.OVERDRAW else ((RANKS + 1) / min(plan.items, RANKS), 0.0, 0.0, 0.0)

    def _draw_batch(
        self, target: Target, plan: Plan, batch: Batch, style: Style = AS_RECORDED, outputs: int = 0
    ) -> None:
        device, mesh = self._device, batch.mesh
        is_plain = style is AS_RECORDED and self._stenciling is Stenciling.OFF  # a copy obeys neither
        if batch.copy and batch.binding and target.screen and is_plain:
            device.target(batch.binding.source).blit(*batch.copy)
            self._stats.pixels_blitted += box_area(batch.copy[1])
            self._stats.draw_calls += 1
            return
        if (program := self._set_up(target, batch, style, outputs)) is None:
            return
        if style.tint:
            program.set("rl_tint", self._tint(style.tint, plan))
        if mesh is None:
            program.set("rl_pieces", (plan.stream.size,))
            self._state.set("glBindVertexArray", device.quads)
            first, count = batch.first, batch.pieces
            if count >= _FLUSH_PIECES:
                GL.glFlush()
            while count > _CHUNK and self.chunks and device.is_software:
                _draw_quads(first, _CHUNK)
                GL.glFinish()
                first, count = first + _CHUNK, count - _CHUNK
                self._stats.draw_calls += 1
            _draw_quads(first, count)
            if batch.pieces >= _FLUSH_PIECES:
                GL.glFlush()
        else:
            program.set("rl_pieces", (plan.stream.size + 2 * batch.first,))
            program.set("rl_rows", tuple(mesh.matrix.ravel().tolist()))
            device.geometry(mesh.buffer, self._stats).draw(target)


def _draw_quads(first: int, count: int) -> None:
    GL.glDrawElements(GL.GL_TRIANGLES, 6 * count, GL.GL_UNSIGNED_INT, ctypes.c_void_p(24 * first))


def _levels(color: tuple[float, ...]) -> bytes:
    """Drivers differ in how a clear rounds, so it is given exact 8-bit values."""
    return bytes([round(channel * 255) for channel in color])
