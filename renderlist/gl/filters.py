"""Runs filters: each pass draws a pooled surface from others."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..base.errors import InvalidValueError
from ..base.geometry import Array
from ..base.options import Stats
from ..plan.commands import Backdrop, Filtering, Mode
from ..resources.filter import Surface
from ..resources.material import MAX_LAYERS
from ..resources.program import frozen_uniforms
from ..resources.vertex_buffer import VertexBuffer
from .api import GL, ContextLostError, reraise_interrupt
from .device import Device

_COPY = """
uniform ivec2 offset;
uniform ivec4 limit;
vec4 fragment(vec2 uv) {
    return texelFetch(source0, clamp(ivec2(gl_FragCoord.xy) + offset, limit.xy, limit.zw - 1), 0);
}
"""


class Filters:
    """The `FilterContext` that filters are given."""

    def __init__(self, device: Device, stats: Stats, errors: list[Exception]) -> None:
        self._device, self._stats, self._errors = device, stats, errors
        self.scale = 1.0
        self.matrix: Array = np.eye(3)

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

    def backdrop(self, target: Any, backdrop: Backdrop) -> None:
        size = backdrop.surface.width, backdrop.surface.height
        copy = self.run(_COPY, target, uniforms={"offset": backdrop.box[:2], "limit": backdrop.limit}, size=size)
        self._device.alias(backdrop.surface, self.apply(copy, backdrop.filtering))

    def run(
        self,
        program: str,
        *sources: Surface,
        uniforms: Mapping[str, Any] | None = None,
        size: tuple[int, int] | None = None,
        mesh: VertexBuffer | None = None,
    ) -> Surface:
        if not 1 <= len(sources) <= MAX_LAYERS:
            raise InvalidValueError(f"a filter pass takes 1 to {MAX_LAYERS} sources, not {len(sources)}")
        device, result = self._device, Surface(*size or (sources[0].width, sources[0].height))
        compiled = device.programs.for_filter(program, mesh is not None)
        compiled.set_users(frozen_uniforms(uniforms or {}))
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
