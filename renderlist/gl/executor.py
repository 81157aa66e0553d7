"""Carries out plans: sets GL state for each batch, and draws it."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence

from ..errors import ShaderError
from ..geometry import Array, PixelBox
from ..options import Stats
from ..plan.commands import Batch, Mode, Plan, Sublist, solid_plan
from ..plan.residency import Residency
from ..resources.filter import Surface
from ..resources.material import Blend
from ..resources.texture import Pixels
from .api import GL
from .device import Device, Target
from .filters import Filters
from .programs import MASK_UNIT

# Depth function, depth writes, colour writes, blending
_MODES = {
    Mode.DEPTH_ONLY: (GL.GL_LESS, True, False, False),
    # Not LESS, so that a mesh's later triangles cover its earlier ones, as they do in paint order.
    Mode.DEPTH_AND_COLOR: (GL.GL_LEQUAL, True, True, False),
    Mode.DEPTH_EQUAL: (GL.GL_EQUAL, False, True, False),
    Mode.BLEND_TESTED: (GL.GL_LESS, False, True, True),
    Mode.BLEND: (None, False, True, True),
    Mode.USER_DEPTH: (GL.GL_LEQUAL, True, True, True),
    Mode.REPLACE: (None, False, True, False),
    Mode.MINIMUM: (None, False, True, True),
}
# All leave the target alone where the source is zero.
_BLENDS = {
    Blend.OVER: (GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA),
    Blend.ADD: (GL.GL_ONE, GL.GL_ONE),
    Blend.MULTIPLY: (GL.GL_DST_COLOR, GL.GL_ONE_MINUS_SRC_ALPHA),
    Blend.SCREEN: (GL.GL_ONE, GL.GL_ONE_MINUS_SRC_COLOR),
    Blend.ERASE: (GL.GL_ZERO, GL.GL_ONE_MINUS_SRC_ALPHA),
}


def scissor(box: PixelBox) -> None:
    GL.glScissor(box[0], box[1], box[2] - box[0], box[3] - box[1])


def set_mode(mode: Mode, blend: Blend = Blend.OVER) -> None:
    depth, writes_depth, writes_color, blends = _MODES[mode]
    (GL.glEnable if depth else GL.glDisable)(GL.GL_DEPTH_TEST)
    if depth:
        GL.glDepthFunc(depth)
        GL.glDepthMask(writes_depth)
    GL.glColorMask(*(writes_color,) * 4)
    (GL.glEnable if blends else GL.glDisable)(GL.GL_BLEND)
    if blends:
        GL.glBlendEquation(GL.GL_MIN if mode is Mode.MINIMUM else GL.GL_FUNC_ADD)
        GL.glBlendFunc(*_BLENDS[blend])


class Executor:
    """Draws the plans of one frame. What has a broken shader is left out, and the error goes to `errors`."""

    def __init__(
        self, device: Device, residency: Residency, stats: Stats, draw_nested: Callable[[Pixels], None]
    ) -> None:
        self._device, self._residency, self._stats, self._draw_nested = device, residency, stats, draw_nested
        self.errors: list[Exception] = []
        self.filters = Filters(device, stats, self.errors, set_mode)
        self._state: tuple[Mode, Blend] | None = None

    def clear(self, surface: Surface | Pixels, boxes: Array, box: PixelBox, color: tuple[float, ...]) -> None:
        """Set `boxes`, which `box` holds, to a premultiplied colour."""
        if boxes.shape[1] > 1:
            self.draw(surface, solid_plan(boxes, box, color), ["painter"])
            return
        self._device.target(surface).bind()
        self._clear_color(box, color)

    def draw(self, surface: Surface | Pixels, plan: Plan, passes: Sequence[str]) -> None:
        """Draw the named passes of each sublist in turn."""
        if not plan.sublists:
            return
        self._upload(plan)
        self._device.load(plan.stream, self._stats)
        target = self._device.target(surface)
        depth = any(sublist.clear_depth for sublist in plan.sublists)
        bound = False
        for sublist in plan.sublists:
            if sublist.backdrop:
                self.filters.backdrop(surface, sublist.backdrop)
            mask = self._draw_mask(target, plan, sublist) if sublist.mask else None
            if not bound or mask or sublist.backdrop:
                bound, self._state = True, None
                target.bind(depth)
                GL.glEnable(GL.GL_SCISSOR_TEST)
                scissor(plan.box)
            if sublist.clear_depth:
                self._state = None
                GL.glDepthMask(True)
                GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
                self._stats.depth_clears += 1
            for name in passes:
                for batch in sublist.passes.get(name, ()):
                    self._draw_batch(target, plan, batch)
            del mask

    def _upload(self, plan: Plan) -> None:
        """Bring every texture that the plan reads up to date. Nested lists draw here, before its data is loaded."""
        atlas, device = self._residency.atlas, self._device
        if atlas.pending:
            target = device.target(self._residency.surface)
            target.edit()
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
                    target.edit()
                    target.upload(source, 0, 0, self._stats)
                target.version, target.mipmapped = source.version, False

    def _clear_color(self, box: PixelBox, color: tuple[float, ...]) -> None:
        self._state = None
        GL.glEnable(GL.GL_SCISSOR_TEST)
        scissor(box)
        GL.glColorMask(True, True, True, True)
        # Drivers differ in how a clear rounds, so it is given exact 8-bit values.
        GL.glClearColor(*(round(channel * 255) / 255 for channel in color))
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)

    def _draw_mask(self, target: Target, plan: Plan, sublist: Sublist) -> Surface:
        surface = Surface(target.width, target.height)
        mask = self._device.target(surface)
        mask.bind()
        self._clear_color(sublist.mask_box, (1.0,) * 4)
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
        if self._state != (batch.mode, look.blend):
            self._state = batch.mode, look.blend
            set_mode(*self._state)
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
            GL.glBindVertexArray(device.quads)
            GL.glDrawElements(GL.GL_TRIANGLES, 6 * batch.pieces, GL.GL_UNSIGNED_INT, ctypes.c_void_p(24 * batch.first))
        else:
            program.set("rl_pieces", (plan.stream.size + 2 * batch.first,))
            program.set("rl_rows", tuple(mesh.matrix.ravel().tolist()))
            scissor(mesh.scissor)
            device.geometry(mesh.buffer, self._stats).draw()
            scissor(plan.box)
