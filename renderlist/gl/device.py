"""The GL objects of one context, each made on demand from CPU data and kept while that data lives.

Finalisers only queue; `collect` deletes, on the context's thread.
"""

from __future__ import annotations

import ctypes
import weakref
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from ..errors import InvalidValueError
from ..options import Stats
from ..plan.commands import Stream
from ..resources.filter import Surface
from ..resources.material import TextureFilter, Wrap
from ..resources.texture import Pixels
from ..resources.vertex_buffer import VertexBuffer
from .api import GL
from .programs import STREAM_UNIT, STREAM_WIDTH, Programs

# Uploads happen on a unit that no shader samples.
_SCRATCH_UNIT = 7
_POOLED_PIXELS = 8 * 2**20
_POOLED_TARGETS = 16


class Screen(Surface):
    """A surface that is copied to a window."""

    __slots__ = ()


class Target:
    """An RGBA8 texture, and the framebuffer and depth buffer that it gets when first drawn into."""

    def __init__(self, width: int, height: int, screen: bool) -> None:
        self.width, self.height, self.screen = width, height, screen
        self.framebuffer = self.depth = 0
        self.version = -1
        self.mipmapped = False
        self.texture = int(GL.glGenTextures(1))
        self.edit()
        # Asked in this way, Mesa stores the channels as a window does, and presenting is a plain copy: 0.2 ms, not 5.
        layout = (GL.GL_RGBA, GL.GL_BGRA) if screen else (GL.GL_RGBA8, GL.GL_RGBA)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, layout[0], width, height, 0, layout[1], GL.GL_UNSIGNED_BYTE, None)

    def __len__(self) -> int:
        return 1 + bool(self.framebuffer) + bool(self.depth)

    def edit(self) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + _SCRATCH_UNIT)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self.texture)

    def upload(self, pixels: Pixels, x: int, y: int, stats: Stats) -> None:
        """Copy pixels in. Call `edit` first."""
        assert pixels.data is not None
        GL.glTexSubImage2D(
            GL.GL_TEXTURE_2D, 0, x, y, pixels.width, pixels.height, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels.data
        )
        stats.bytes_uploaded += pixels.data.nbytes

    def bind(self, depth: bool = False) -> None:
        """Draw into this from now on."""
        fresh = not self.framebuffer
        self.framebuffer = self.framebuffer or int(GL.glGenFramebuffers(1))
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.framebuffer)
        if fresh:
            GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, self.texture, 0)
        # Without a depth buffer, llvmpipe draws a screen through a shortcut that gets colours wrong (Mesa 22.3).
        if (depth or self.screen) and not self.depth:
            self.depth = int(GL.glGenRenderbuffers(1))
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, self.depth)
            GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, GL.GL_DEPTH_COMPONENT24, self.width, self.height)
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, GL.GL_RENDERBUFFER, self.depth)
        GL.glViewport(0, 0, self.width, self.height)

    def delete(self) -> None:
        GL.glDeleteTextures(1, [self.texture])
        GL.glDeleteFramebuffers(1, [self.framebuffer])
        GL.glDeleteRenderbuffers(1, [self.depth])


class Geometry:
    """A vertex buffer on the GPU."""

    def __init__(self, buffer: VertexBuffer, stats: Stats) -> None:
        self.array, self.buffers, self.count = int(GL.glGenVertexArrays(1)), GL.glGenBuffers(2), len(buffer._indices)
        GL.glBindVertexArray(self.array)
        kinds = GL.GL_ARRAY_BUFFER, GL.GL_ELEMENT_ARRAY_BUFFER
        for kind, name, data in zip(kinds, self.buffers, (buffer._vertices, buffer._indices), strict=True):
            GL.glBindBuffer(kind, name)
            GL.glBufferData(kind, data.nbytes, data if data.nbytes else None, GL.GL_STATIC_DRAW)
            stats.bytes_uploaded += data.nbytes
        for location, (size, offset) in enumerate(((3, 0), (2, 12), (4, 20))):
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribPointer(location, size, GL.GL_FLOAT, False, 36, ctypes.c_void_p(offset))

    def __len__(self) -> int:
        return 3

    def draw(self) -> None:
        GL.glBindVertexArray(self.array)
        GL.glDrawElements(GL.GL_TRIANGLES, self.count, GL.GL_UNSIGNED_INT, None)

    def delete(self) -> None:
        GL.glDeleteVertexArrays(1, [self.array])
        GL.glDeleteBuffers(2, self.buffers)


Held = TypeVar("Held", Target, Geometry)


class Device:
    def __init__(self) -> None:
        self.max_size = int(
            min(GL.glGetIntegerv(GL.GL_MAX_TEXTURE_SIZE), GL.glGetIntegerv(GL.GL_MAX_RENDERBUFFER_SIZE))
        )
        self.programs = Programs()
        self._held: dict[weakref.ref[Any], Any] = {}
        self._dead: deque[weakref.ref[Any]] = deque()
        self._pool: list[Target] = []
        self._samplers: dict[tuple[TextureFilter, Wrap], int] = {}
        self.quads, self._indices, self._quad_count = int(GL.glGenVertexArrays(1)), int(GL.glGenBuffers(1)), 0
        self._stream_texture, self._stream_data = int(GL.glGenTextures(1)), np.empty((0, STREAM_WIDTH, 4), np.float32)
        GL.glDisable(GL.GL_DITHER)

    def __len__(self) -> int:
        """How many GL objects hold users' data, pooled ones included."""
        return sum(map(len, self._held.values())) + sum(map(len, self._pool))

    def target(self, source: Surface | Pixels) -> Target:
        """The texture that stands for `source`. At first its content is undefined, and its `version` -1."""
        return self._get(source, lambda: self._new_target(source.width, source.height, isinstance(source, Screen)))

    def alias(self, surface: Surface, result: Surface) -> None:
        """Let `surface` take over the picture of `result`, which must not be used again."""
        mine, theirs = self.target(surface), self.target(result)
        self._held[weakref.ref(surface)], self._held[weakref.ref(result)] = theirs, mine

    def geometry(self, buffer: VertexBuffer, stats: Stats) -> Geometry:
        return self._get(buffer, lambda: Geometry(buffer, stats))

    def bind(
        self, unit: int, target: Target, sampling: TextureFilter = TextureFilter.LINEAR, wrap: Wrap = Wrap.CLAMP
    ) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(GL.GL_TEXTURE_2D, target.texture)
        if sampling is TextureFilter.MIPMAP and not target.mipmapped:
            GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
            target.mipmapped = True
        GL.glBindSampler(unit, self._sampler(sampling, wrap))

    def load(self, stream: Stream, stats: Stats) -> None:
        """Upload a plan's data, and have indices for its quads."""
        rows = -(-len(stream) // STREAM_WIDTH)
        GL.glActiveTexture(GL.GL_TEXTURE0 + STREAM_UNIT)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self._stream_texture)
        if rows > len(self._stream_data):
            if rows > self.max_size or len(stream) > 2**24:
                raise InvalidValueError(
                    f"{stream.piece_count:,} quads are in view at once, which is more than GL can hold"
                )
            self._stream_data = np.zeros((min(rows + rows // 2, self.max_size), STREAM_WIDTH, 4), np.float32)
            GL.glTexImage2D(
                GL.GL_TEXTURE_2D,
                0,
                GL.GL_RGBA32F,
                STREAM_WIDTH,
                len(self._stream_data),
                0,
                GL.GL_RGBA,
                GL.GL_FLOAT,
                None,
            )
            GL.glBindSampler(STREAM_UNIT, self._sampler(TextureFilter.NEAREST, Wrap.CLAMP))
        stream.write(self._stream_data.reshape(-1))
        width = min(len(stream), STREAM_WIDTH)
        GL.glTexSubImage2D(
            GL.GL_TEXTURE_2D,
            0,
            0,
            0,
            width,
            rows,
            GL.GL_RGBA,
            GL.GL_FLOAT,
            self._stream_data.ctypes.data_as(ctypes.c_void_p),
        )
        stats.bytes_uploaded += 16 * width * rows
        GL.glBindVertexArray(self.quads)
        if stream.piece_count > self._quad_count:
            self._quad_count = max(2 * stream.piece_count, 1024)
            indices = np.arange(self._quad_count, dtype=np.uint32)[:, None] * 4 + np.array(
                [0, 1, 2, 2, 1, 3], np.uint32
            )
            GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self._indices)
            GL.glBufferData(GL.GL_ELEMENT_ARRAY_BUFFER, indices.nbytes, indices, GL.GL_STATIC_DRAW)

    def collect(self) -> None:
        """Recycle or delete the objects whose CPU side has died."""
        while self._dead:
            held = self._held.pop(self._dead.popleft())
            if isinstance(held, Target) and held.framebuffer:
                self._pool.append(held)
            else:
                held.delete()
        while (
            len(self._pool) > _POOLED_TARGETS or sum(each.width * each.height for each in self._pool) > _POOLED_PIXELS
        ):
            self._pool.pop(0).delete()

    def _get(self, source: object, make: Callable[[], Held]) -> Held:
        held: Held | None = self._held.get(weakref.ref(source))
        if held is None:
            held = self._held[weakref.ref(source, self._dead.append)] = make()
        return held

    def _new_target(self, width: int, height: int, screen: bool) -> Target:
        if max(width, height) > self.max_size:
            raise InvalidValueError(f"{width}x{height} pixels is past this driver's limit of {self.max_size} a side")
        self.collect()
        for target in reversed(self._pool):
            if (target.width, target.height, target.screen) == (width, height, screen):
                self._pool = [each for each in self._pool if each is not target]
                target.version, target.mipmapped = -1, False
                return target
        return Target(width, height, screen)

    def _sampler(self, sampling: TextureFilter, wrap: Wrap) -> int:
        if (sampling, wrap) not in self._samplers:
            sampler = self._samplers[sampling, wrap] = int(GL.glGenSamplers(1))
            larger = GL.GL_NEAREST if sampling is TextureFilter.NEAREST else GL.GL_LINEAR
            smaller = GL.GL_LINEAR_MIPMAP_LINEAR if sampling is TextureFilter.MIPMAP else larger
            edge = {Wrap.CLAMP: GL.GL_CLAMP_TO_EDGE, Wrap.REPEAT: GL.GL_REPEAT, Wrap.MIRROR: GL.GL_MIRRORED_REPEAT}[
                wrap
            ]
            GL.glSamplerParameteri(sampler, GL.GL_TEXTURE_MAG_FILTER, larger)
            GL.glSamplerParameteri(sampler, GL.GL_TEXTURE_MIN_FILTER, smaller)
            GL.glSamplerParameteri(sampler, GL.GL_TEXTURE_WRAP_S, edge)
            GL.glSamplerParameteri(sampler, GL.GL_TEXTURE_WRAP_T, edge)
        return self._samplers[sampling, wrap]
