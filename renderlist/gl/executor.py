"""Carries out plans: sets GL state for each batch, and draws it."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence

from ..errors import ShaderError
from ..geometry import Array, PixelBox
from ..options import Stats
from ..plan.commands import Batch, Mode, Plan, Sublist, solid_plan
from ..plan.residency import Residency
from ..plan.scrolling import Scroll
from ..resources.filter import Surface
from ..resources.texture import Pixels
from .api import GL, RAW
from .device import Device
from .filters import Filters
from .programs import MASK_UNIT
from .targets import Screen, Target

# After a batch this large, a software rasteriser's threads can start while the next one's vertices are shaded.
_FLUSH_PIECES = 1000


class Executor:
    """Draws the plans of one frame. What has a broken shader is left out, and the error goes to `errors`."""

    def __init__(
        self, device: Device, residency: Residency, stats: Stats, draw_nested: Callable[[Pixels], None]
    ) -> None:
        self._device, self._residency, self._stats, self._draw_nested = device, residency, stats, draw_nested
        self.errors: list[Exception] = []
        self.filters = Filters(device, stats, self.errors)
        self._state = device.state

    def scroll(self, surface: Surface | Pixels, scroll: Scroll) -> None:
        """GL cannot copy between overlapping boxes of one target, so the pixels go by way of a second."""
        spare = Screen(surface.width, surface.height)
        target, between = self._device.target(surface), self._device.target(spare)
        (x0, y0, x1, y1), (dx, dy) = scroll
        between.bind()
        target.blit((x0 - dx, y0 - dy, x1 - dx, y1 - dy), scroll.box)
        target.bind()
        between.blit(scroll.box, scroll.box)
        self._stats.pixels_copied += (x1 - x0) * (y1 - y0)

    def clear(self, surface: Surface | Pixels, boxes: Array, box: PixelBox, color: tuple[float, ...]) -> None:
        """Set `boxes`, which `box` holds, to a premultiplied colour."""
        # Drivers differ in how a clear rounds, so it is given exact 8-bit values.
        color = tuple([round(channel * 255) / 255 for channel in color])
        if boxes.shape[1] > 1:
            self.draw(surface, solid_plan(boxes, box, color), ["painter"])
        else:
            self._device.target(surface).bind()
            self._state.clear_color(box, color)

    def draw(self, surface: Surface | Pixels, plan: Plan, passes: Sequence[str]) -> None:
        """Draw the named passes of each sublist in turn."""
        if not plan.sublists:
            return
        self._upload(plan)
        self._device.load(plan.stream, self._stats)
        target = self._device.target(surface)
        for sublist in plan.sublists:
            if sublist.backdrop:
                self.filters.backdrop(surface, sublist.backdrop)
            mask = self._draw_mask(target, plan, sublist) if sublist.mask else None
            target.bind(sublist.clear_depth)
            if sublist.clear_depth:
                self._state.scissor(plan.box)
                self._state.clear_depth()
                self._stats.depth_clears += 1
            for name in passes:
                for batch in sublist.passes.get(name, ()):
                    self._draw_batch(target, plan, batch)
            del mask  # only now may the pool have it back

    def _upload(self, plan: Plan) -> None:
        """Bring every texture that the plan reads up to date. Nested lists draw here, before its data is loaded."""
        atlas, device = self._residency.atlas, self._device
        if atlas.pending:
            target = device.target(self._residency.surface)
            for pixels in atlas.pending:
                target.upload(pixels, *atlas.slots[pixels], self._stats)
            atlas.pending.clear()
        batches = [batch for sublist in plan.sublists for group in sublist.passes.values() for batch in group]
        sources = {batch.binding.source for batch in batches if batch.binding}
        for source in sources | {layer.pixels for batch in batches for layer in batch.pipeline.layers}:
            if isinstance(source, Pixels) and (target := device.target(source)).version != source.version:
                if source.data is None:
                    self._draw_nested(source)
                else:
                    target.upload(source, 0, 0, self._stats)
                target.version, target.mipmapped = source.version, False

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

    def _draw_batch(self, target: Target, plan: Plan, batch: Batch) -> None:
        device, look, mesh = self._device, batch.pipeline, batch.mesh
        try:
            program = device.programs.for_entries(batch.flags, mesh is not None, batch.mode is Mode.USER_DEPTH, look)
            if look.vertex_program or look.fragment_program:
                program.set_users(look.uniforms)
        except ShaderError as error:
            self.errors.append(error)
            return
        self._state.mode(batch.mode, look.blend)
        # Quads are already cut to their pixels.
        self._state.scissor(mesh and mesh.scissor)
        program.set("rl_target", (2 / target.width, 2 / target.height))
        if batch.binding:
            image = device.target(batch.binding.source)
            device.bind(0, image, wrap=batch.binding.wrap)
            program.set("rl_texel", (1 / image.width, 1 / image.height))
        for unit, layer in enumerate(look.layers):
            device.bind(unit, device.target(layer.pixels), layer.filter, layer.wrap)
        if look.layers:
            program.set("rl_layer_maps", tuple(value for layer in look.layers for value in layer.transform))
        self._stats.draw_calls += 1
        if mesh is None:
            program.set("rl_pieces", (plan.stream.size,))
            self._state.set("glBindVertexArray", device.quads)
            RAW.glDrawElements(GL.GL_TRIANGLES, 6 * batch.pieces, GL.GL_UNSIGNED_INT, ctypes.c_void_p(24 * batch.first))
            if batch.pieces >= _FLUSH_PIECES:
                RAW.glFlush()
        else:
            program.set("rl_pieces", (plan.stream.size + 2 * batch.first,))
            program.set("rl_rows", tuple(mesh.matrix.ravel().tolist()))
            device.geometry(mesh.buffer, self._stats).draw()
