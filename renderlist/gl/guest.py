"""Drawing in a context that belongs to another program, whose state is put back afterwards."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_float, c_int
from functools import cache
from typing import Any

from ..base.errors import UsageError
from .api import GL, ContextLostError
from .context import Context, current_handle

_Call = tuple[Any, ...]

_UNITS = range(GL.GL_TEXTURE0, GL.GL_TEXTURE0 + 16)
# The renderer takes these to be off, or sets them itself.
_CAPABILITIES = (
    *(GL.GL_BLEND, GL.GL_DEPTH_TEST, GL.GL_STENCIL_TEST, GL.GL_SCISSOR_TEST, GL.GL_CULL_FACE, GL.GL_DITHER),
    *(GL.GL_POLYGON_OFFSET_FILL, GL.GL_RASTERIZER_DISCARD, GL.GL_SAMPLE_ALPHA_TO_COVERAGE, GL.GL_SAMPLE_COVERAGE),
)
_DESKTOP_CAPABILITIES = (
    *(GL.GL_FRAMEBUFFER_SRGB, GL.GL_COLOR_LOGIC_OP, GL.GL_DEPTH_CLAMP, GL.GL_PRIMITIVE_RESTART, GL.GL_POLYGON_SMOOTH),
    *(GL.GL_SAMPLE_MASK, GL.GL_SAMPLE_ALPHA_TO_ONE, *range(GL.GL_CLIP_DISTANCE0, GL.GL_CLIP_DISTANCE0 + 8)),
)
_LEGACY_CAPABILITIES = GL.GL_ALPHA_TEST, GL.GL_POLYGON_STIPPLE
# How pixels lie in memory, with GL's first values.
_PIXEL_STORE = {
    **dict.fromkeys((GL.GL_PACK_ALIGNMENT, GL.GL_UNPACK_ALIGNMENT), 4),
    **dict.fromkeys((GL.GL_PACK_ROW_LENGTH, GL.GL_PACK_SKIP_ROWS, GL.GL_PACK_SKIP_PIXELS), 0),
    **dict.fromkeys((GL.GL_UNPACK_ROW_LENGTH, GL.GL_UNPACK_SKIP_ROWS, GL.GL_UNPACK_SKIP_PIXELS), 0),
}
# For each face: the names of its stencil function, reference, value mask, three operations and write mask.
_STENCILS = {
    GL.GL_FRONT: (0x0B92, 0x0B97, 0x0B93, 0x0B94, 0x0B95, 0x0B96, 0x0B98),
    GL.GL_BACK: (0x8800, 0x8CA3, 0x8CA4, 0x8801, 0x8802, 0x8803, 0x8CA5),
}
#: A host may get the handle of a destroyed context again. Ours has a vertex array with this divisor.
_SIGNATURE = 0x524C47
_LOST = "the host's GL context was lost; the overlay goes on when the host has made another"
_local = threading.local()


def integers(name: int) -> list[int]:
    return [*map(round, _floats(name, 4))]


def _floats(name: int, count: int) -> list[float]:
    values = (c_float * 4)()
    GL.glGetFloatv(name, values)
    return values[:count]


@cache
def _warn(code: int) -> None:
    logging.getLogger("renderlist").warning("the host left the OpenGL error %#06x unread; it is dropped", code)


class GuestContext(Context):
    """The context that is current. It is never switched, and is only used within `borrowed`."""

    def __init__(self) -> None:
        super().__init__(lambda: None)
        self._handle, self._depth, self._mark = current_handle(), 0, 0
        self._capabilities: tuple[int, ...] = _CAPABILITIES
        if not self.is_es:
            is_legacy = not GL.glGetIntegerv(GL.GL_CONTEXT_PROFILE_MASK) & GL.GL_CONTEXT_CORE_PROFILE_BIT
            self._capabilities += _DESKTOP_CAPABILITIES + _LEGACY_CAPABILITIES * is_legacy
        #: The framebuffer that the host was drawing into, and its viewport.
        self.host_framebuffer, self.host_viewport = 0, [0, 0, 0, 0]
        with self.borrowed():
            self._mark = GL.glGenVertexArrays(1)
            GL.glBindVertexArray(self._mark)
            GL.glVertexAttribDivisor(0, _SIGNATURE)
            #: Holds a host's texture while that is drawn into.
            self.spare_framebuffer = GL.glGenFramebuffers(1)

    def activate(self) -> None:
        """The host does that."""

    def forget(self) -> None:
        """It stays current for the host."""

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """Within this, GL's state is what the renderer expects of a context of its own."""
        if self._depth:
            yield
            return
        undo: list[_Call] = []
        try:
            self._depth = 1
            self._take(undo.append)
            if self._known_device is not None:
                self._known_device.state.forget()
            yield
        finally:
            self._depth = 0
            for function, *arguments in undo:
                function(*arguments)

    def _replace(self) -> None:
        raise ContextLostError(_LOST)

    def _is_intact(self) -> bool:
        if not GL.glIsVertexArray(self._mark):
            return False
        bound, divisor = GL.glGetIntegerv(GL.GL_VERTEX_ARRAY_BINDING), (c_int * 4)()
        try:
            GL.glBindVertexArray(self._mark)
            GL.glGetVertexAttribiv(0, GL.GL_VERTEX_ATTRIB_ARRAY_DIVISOR, divisor)
        finally:
            GL.glBindVertexArray(bound)
        return bool(divisor[0] == _SIGNATURE)

    def _take(self, later: Callable[[_Call], None]) -> None:
        """Give `later` the calls that put each piece of state back, before that piece is changed."""
        get = GL.glGetIntegerv
        self.host_framebuffer, self.host_viewport = get(GL.GL_DRAW_FRAMEBUFFER_BINDING), integers(GL.GL_VIEWPORT)
        later((GL.glBindFramebuffer, GL.GL_DRAW_FRAMEBUFFER, self.host_framebuffer))
        later((GL.glBindFramebuffer, GL.GL_READ_FRAMEBUFFER, get(GL.GL_READ_FRAMEBUFFER_BINDING)))
        later((GL.glBindRenderbuffer, GL.GL_RENDERBUFFER, get(GL.GL_RENDERBUFFER_BINDING)))
        later((_use_program, get(GL.GL_CURRENT_PROGRAM)))
        later((GL.glBindVertexArray, get(GL.GL_VERTEX_ARRAY_BINDING)))
        later((GL.glBindBuffer, GL.GL_ARRAY_BUFFER, get(GL.GL_ARRAY_BUFFER_BINDING)))
        later((GL.glViewport, *self.host_viewport))
        later((GL.glScissor, *integers(GL.GL_SCISSOR_BOX)))
        for capability in self._capabilities:
            if GL.glIsEnabled(capability):
                later((GL.glEnable, capability))
                GL.glDisable(capability)
            elif capability in _CAPABILITIES[:4]:
                later((GL.glDisable, capability))
        self._take_textures(later)
        self._take_output(later)
        self._take_transforms(later)

    def _take_textures(self, later: Callable[[_Call], None]) -> None:
        get = GL.glGetIntegerv
        active = get(GL.GL_ACTIVE_TEXTURE)
        try:
            for number, unit in enumerate(_UNITS):
                GL.glActiveTexture(unit)
                later((_bind_unit, number, get(GL.GL_TEXTURE_BINDING_2D), get(GL.GL_SAMPLER_BINDING)))
        finally:
            later((GL.glActiveTexture, active))
        for name, first in _PIXEL_STORE.items():
            if (value := get(name)) != first:
                later((GL.glPixelStorei, name, value))
                GL.glPixelStorei(name, first)
        for kind, name in (
            (GL.GL_PIXEL_PACK_BUFFER, GL.GL_PIXEL_PACK_BUFFER_BINDING),
            (GL.GL_PIXEL_UNPACK_BUFFER, GL.GL_PIXEL_UNPACK_BUFFER_BINDING),
        ):
            if buffer := get(name):
                later((GL.glBindBuffer, kind, buffer))
                GL.glBindBuffer(kind, 0)

    def _take_output(self, later: Callable[[_Call], None]) -> None:
        get = GL.glGetIntegerv
        factors = GL.GL_BLEND_SRC_RGB, GL.GL_BLEND_DST_RGB, GL.GL_BLEND_SRC_ALPHA, GL.GL_BLEND_DST_ALPHA
        later((GL.glBlendFuncSeparate, *map(get, factors)))
        later((GL.glBlendEquationSeparate, get(GL.GL_BLEND_EQUATION_RGB), get(GL.GL_BLEND_EQUATION_ALPHA)))
        later((GL.glColorMask, *integers(GL.GL_COLOR_WRITEMASK)))
        later((GL.glClearColor, *_floats(GL.GL_COLOR_CLEAR_VALUE, 4)))
        later((GL.glDepthFunc, get(GL.GL_DEPTH_FUNC)))
        later((GL.glDepthMask, get(GL.GL_DEPTH_WRITEMASK)))
        clear_depth = GL.glClearDepthf if self.is_es else GL.glClearDepth
        later((clear_depth, *_floats(GL.GL_DEPTH_CLEAR_VALUE, 1)))
        later((GL.glClearStencil, get(GL.GL_STENCIL_CLEAR_VALUE)))
        for face, names in _STENCILS.items():
            values = [*map(get, names)]
            later((GL.glStencilFuncSeparate, face, *values[:3]))
            later((GL.glStencilOpSeparate, face, *values[3:6]))
            later((GL.glStencilMaskSeparate, face, values[6]))
        clear_depth(1.0)
        GL.glClearStencil(0)
        GL.glStencilMaskSeparate(GL.GL_FRONT_AND_BACK, 0xFF)

    def _take_transforms(self, later: Callable[[_Call], None]) -> None:
        if (depths := _floats(GL.GL_DEPTH_RANGE, 2)) != [0, 1]:
            later((depth_range := GL.glDepthRangef if self.is_es else GL.glDepthRange, *depths))
            depth_range(0.0, 1.0)
        if self.is_es:
            return
        if (mode := GL.glGetIntegerv(GL.GL_POLYGON_MODE)) != GL.GL_FILL:
            later((GL.glPolygonMode, GL.GL_FRONT_AND_BACK, mode))
            GL.glPolygonMode(GL.GL_FRONT_AND_BACK, GL.GL_FILL)
        if self.gl_version >= (4, 5):
            later((GL.glClipControl, *map(GL.glGetIntegerv, (GL.GL_CLIP_ORIGIN, GL.GL_CLIP_DEPTH_MODE))))
            GL.glClipControl(GL.GL_LOWER_LEFT, GL.GL_NEGATIVE_ONE_TO_ONE)


def _use_program(name: int) -> None:
    """A program that was deleted while in use has gone for good once another was used."""
    GL.glUseProgram(name if GL.glIsProgram(name) else 0)


def _bind_unit(number: int, texture: int, sampler: int) -> None:
    GL.glActiveTexture(_UNITS[number])
    GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
    GL.glBindSampler(number, sampler)


def guest_context() -> GuestContext:
    """The one for the context that is current. Overlays share it, and so its compiled shaders."""
    if (handle := current_handle()) is None:
        raise UsageError("an overlay draws in the host's GL context, and none is current on this thread")
    known: dict[int, GuestContext] = vars(_local).setdefault("contexts", {})
    if (context := known.get(handle)) is not None and context._depth:
        return context
    # GL keeps an error until it is read, so the host's would be blamed on our first call.
    while code := GL.glGetError():
        if code == GL.GL_CONTEXT_LOST:
            raise ContextLostError(_LOST)
        _warn(code)
    if context is None or not context._is_intact():
        context = known[handle] = GuestContext()
    return context
