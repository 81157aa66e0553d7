"""Textures that can be drawn into, and meshes."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence

import numpy as np

from ..base.geometry import Array, PixelBox
from ..base.options import Stats
from ..resources.filter import Surface
from ..resources.texture import Pixels
from ..resources.vertex_buffer import VertexBuffer, triangles_of
from .api import GL
from .state import State

# Uploads happen on a unit that no shader samples.
_SCRATCH_UNIT = 7
_DEPTH = GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH_ATTACHMENT
_DEPTH_AND_STENCIL = GL.GL_DEPTH24_STENCIL8, GL.GL_DEPTH_STENCIL_ATTACHMENT


class Screen(Surface):
    """A surface that is copied to a window. No other has a stencil buffer, so there the test always passes."""

    __slots__ = ()


class Target:
    """An 8-bit RGBA texture, and the framebuffer and depth buffer that it gets when first drawn into."""

    def __init__(self, state: State, width: int, height: int, screen: bool, bgra: bool) -> None:
        self._state, self.width, self.height, self.screen = state, width, height, screen
        self.framebuffer = self.depth = 0
        self.version = -1
        self.mipmapped = False
        #: Whether other targets may be attached to its framebuffer.
        self.has_attachments = False
        self.texture = int(GL.glGenTextures(1))
        self.edit()
        # Asked in this way, Mesa stores the channels as a window does, and presenting is a plain copy: 0.2 ms, not 5.
        layout = (GL.GL_RGBA, GL.GL_BGRA) if bgra else (GL.GL_RGBA8, GL.GL_RGBA)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, layout[0], width, height, 0, layout[1], GL.GL_UNSIGNED_BYTE, None)

    def __len__(self) -> int:
        return 1 + bool(self.framebuffer) + bool(self.depth)

    def edit(self) -> None:
        self._state.texture(_SCRATCH_UNIT, self.texture)

    def upload(self, pixels: Pixels, x: int, y: int, stats: Stats, part: PixelBox | None = None) -> None:
        """Copy a picture, or a part of it, with its corner at (x, y)."""
        assert pixels.data is not None
        self.edit()
        x0, y0, x1, y1 = part or (0, 0, pixels.width, pixels.height)
        data = np.ascontiguousarray(pixels.data[y0:y1, x0:x1])
        place, pointer = (x + x0, y + y0, x1 - x0, y1 - y0), ctypes.c_void_p(data.ctypes.data)
        GL.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, *place, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pointer)
        stats.bytes_uploaded += data.nbytes

    def fill(self, box: PixelBox, color: bytes) -> None:
        """Set a box to an RGBA colour. llvmpipe does this ten times as fast as a clear, once its draws are done."""
        x0, y0, x1, y1 = box
        GL.glClearTexSubImage(self.texture, 0, x0, y0, 0, x1 - x0, y1 - y0, 1, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, color)

    def read(self) -> Array:
        """Its pixels, as they are stored: rows of premultiplied RGBA."""
        pixels = np.empty((self.height, self.width, 4), np.uint8)
        self.bind_for_reading()
        GL.glReadPixels(0, 0, self.width, self.height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
        return pixels

    def bind(self, depth: bool = False) -> None:
        """Draw into this from now on."""
        self._bind_as(role := GL.GL_DRAW_FRAMEBUFFER)
        # Without a depth buffer, llvmpipe draws a screen through a shortcut that gets colours wrong (Mesa 22.3).
        if (depth or self.screen) and not self.depth:
            renderbuffer = int(GL.glGenRenderbuffers(1))
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, renderbuffer)
            layout, point = _DEPTH_AND_STENCIL if self.screen else _DEPTH
            GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, layout, self.width, self.height)
            GL.glFramebufferRenderbuffer(role, point, GL.GL_RENDERBUFFER, renderbuffer)
            self.depth = renderbuffer
            # Mesa reports one that it could not allocate only as an incomplete framebuffer.
            if GL.glCheckFramebufferStatus(role) != GL.GL_FRAMEBUFFER_COMPLETE:
                raise GL.GLError("glRenderbufferStorage", GL.GL_OUT_OF_MEMORY)
        self._state.set("glViewport", 0, 0, self.width, self.height)

    def attach(self, others: Sequence[Target], on: bool) -> None:
        """Start or stop drawing into `others` as well."""
        self.bind()
        self.has_attachments = True
        points = [GL.GL_COLOR_ATTACHMENT0 + index for index in range(1 + len(others))]
        for point, other in zip(points[1:], others, strict=True):
            GL.glFramebufferTexture2D(GL.GL_DRAW_FRAMEBUFFER, point, GL.GL_TEXTURE_2D, other.texture * on, 0)
        GL.glDrawBuffers(len(points) if on else 1, points if on else points[:1])
        self.has_attachments = on

    def bind_for_reading(self) -> None:
        self._bind_as(GL.GL_READ_FRAMEBUFFER)

    def _bind_as(self, role: int) -> None:
        framebuffer = self.framebuffer or int(GL.glGenFramebuffers(1))
        self._state.framebuffer(role, framebuffer)
        if not self.framebuffer:
            GL.glFramebufferTexture2D(role, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, self.texture, 0)
            self.framebuffer = framebuffer

    def blit(self, source: tuple[int, ...], destination: tuple[int, ...]) -> None:
        """Copy a box of this to a box of whatever is being drawn into."""
        self.bind_for_reading()
        self._state.scissor(None)
        GL.glBlitFramebuffer(*source, *destination, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)

    def delete(self) -> None:
        self._state.forget()
        GL.glDeleteTextures(1, [self.texture])
        GL.glDeleteFramebuffers(1, [self.framebuffer])
        GL.glDeleteRenderbuffers(1, [self.depth])


class Geometry:
    """A vertex buffer on the GPU."""

    def __init__(self, state: State, buffer: VertexBuffer, stats: Stats) -> None:
        vertices, indices, _, _ = triangles_of(buffer)
        self._state, self.count = state, len(indices)
        self.array, self.buffers = int(GL.glGenVertexArrays(1)), GL.glGenBuffers(2)
        state.set("glBindVertexArray", self.array)
        kinds = GL.GL_ARRAY_BUFFER, GL.GL_ELEMENT_ARRAY_BUFFER
        for kind, name, data in zip(kinds, self.buffers, (vertices, indices), strict=True):
            GL.glBindBuffer(kind, name)
            GL.glBufferData(kind, data.nbytes, data if data.nbytes else None, GL.GL_STATIC_DRAW)
            stats.bytes_uploaded += data.nbytes
        for location, (size, offset) in enumerate(((3, 0), (2, 12), (4, 20))):
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribPointer(location, size, GL.GL_FLOAT, False, 36, ctypes.c_void_p(offset))

    def __len__(self) -> int:
        return 3

    def draw(self, target: Target) -> None:
        # llvmpipe cuts triangles at a target's edge only if that has depth, which moves their other edges a little.
        # So a mesh always gets depth: the picture must not depend on a recycled target's past.
        target.bind(depth=True)
        self._state.set("glBindVertexArray", self.array)
        GL.glDrawElements(GL.GL_TRIANGLES, self.count, GL.GL_UNSIGNED_INT, None)

    def delete(self) -> None:
        self._state.forget()
        GL.glDeleteVertexArrays(1, [self.array])
        GL.glDeleteBuffers(2, self.buffers)
