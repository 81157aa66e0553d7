"""Runs filters: each pass draws a pooled surface from others."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..base.errors import InvalidValueError
from ..base.geometry import Array, PixelBox
from ..base.options import Stats
from ..plan.commands import Backdrop, Filtering, Mode
from ..resources.filter import Surface
from ..resources.material import MAX_LAYERS, Layer, state_of
from ..resources.program import frozen_uniforms
from ..resources.texture import Pixels, Texture
from ..resources.vertex_buffer import VertexBuffer
from .api import GL, ContextLostError, reraise_interrupt
from .device import Device

_UNIT = np.eye(3)
_UNIT.flags.writeable = False
_COPY = """
uniform ivec2 offset;
uniform ivec4 limit;
vec4 fragment(vec2 uv) {
    return texelFetch(source0, clamp(ivec2(gl_FragCoord.xy) + offset, limit.xy, limit.zw - 1), 0);
}
"""


def upload(device: Device, source: Pixels, stats: Stats, draw_nested: Callable[[Pixels], None]) -> None:
    """Bring a picture's texture up to date. This may draw, so it comes before any state is set."""
    target = device.target(source)
    if source.planes is not None:
        device.convert(source, stats)
    elif source.data is None:
        draw_nested(source)
    else:
        for part in source.written_since(target.version):
            target.upload(source, 0, 0, stats, part)
    target.mipmapped, target.version = False, source.version


class Filters:
    """The `FilterContext` that filters are given."""

    def __init__(
        self, device: Device, stats: Stats, errors: list[Exception], draw_nested: Callable[[Pixels], None]
    ) -> None:
        self._device, self._stats, self._errors, self._draw_nested = device, stats, errors, draw_nested
        self.scale = 1.0
        self.matrix: Array = _UNIT

    def apply(self, surface: Surface, filtering: Filtering) -> Surface:
        """The surface after each filter in turn. One that fails is passed over."""
        self.scale, self.matrix = filtering.scale, filtering.matrix
        for each in filtering.filters:
            try:
                result = each.apply(self, surface)
                if not isinstance(result, Surface) or (result.width, result.height) != (surface.width, surface.height):
                    raise InvalidValueError(f"{type(each).__name__}.apply must return a surface of its source's size")
                surface = result
            except ContextLostError:
                raise
            except Exception as error:
                reraise_interrupt(error)
                self._errors.append(error)
        return surface

    def backdrop(self, target: Surface | Pixels, backdrop: Backdrop) -> None:
        copy = self.copy(target, backdrop.box, backdrop.limit)
        self._device.alias(backdrop.surface, self.apply(copy, backdrop.filtering))

    def copy(self, target: Surface | Pixels, box: PixelBox, limit: PixelBox) -> Surface:
        """A box of a target, in which the edge of `limit` is repeated."""
        size = box[2] - box[0], box[3] - box[1]
        return self.run(_COPY, target, uniforms={"offset": box[:2], "limit": limit}, size=size)

    def replace(self, surface: Surface, result: Surface) -> None:
        """Let `surface` take over the picture of `result`, which is of its size and must not be used again."""
        if result is not surface:
            self._device.alias(surface, result)

    def run(
        self,
        program: str,
        *sources: Surface | Pixels,
        uniforms: Mapping[str, Any] | None = None,
        size: tuple[int, int] | None = None,
        mesh: VertexBuffer | None = None,
        textures: Mapping[str, Texture | Layer] | None = None,
    ) -> Surface:
        if not 1 <= len(sources) <= MAX_LAYERS:
            raise InvalidValueError(f"a filter pass takes 1 to {MAX_LAYERS} sources, not {len(sources)}")
        if textures is not None and not isinstance(textures, Mapping):
            raise InvalidValueError(f"textures must be a mapping of sampler names to textures, not {textures!r}")
        device, result = self._device, Surface(*size or (sources[0].width, sources[0].height))
        layers = {name: state_of(each) for name, each in textures.items()} if textures else {}
        for name in layers:
            if device.target(pixels := layers[name].pixels).version != pixels.version:
                upload(device, pixels, self._stats, self._draw_nested)
        compiled = device.programs.for_filter(program, mesh is not None)
        compiled.set_users(frozen_uniforms(uniforms or {}), [(name, None) for name in layers] if layers else ())
        for name in compiled.samplers:
            layer = layers[name]
            device.bind(compiled.samplers[name], device.target(layer.pixels), layer.filter, layer.wrap)
        device.target(result).bind()
        for unit, source in enumerate(sources):
            device.bind(unit, device.target(source))
        device.state.scissor(None)
        device.state.mode(Mode.REPLACE if mesh is None else Mode.BLEND)
        if mesh is None:
            device.state.set("glBindVertexArray", device.quads)
            GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)
        else:
            device.state.clear_color(None, (0.0,) * 4)
            compiled.set("rl_target", (2 / result.width, 2 / result.height))
            device.geometry(mesh, self._stats).draw(device.target(result))
        self._stats.draw_calls += 1
        self._stats.filter_passes += 1
        return result
