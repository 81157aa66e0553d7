"""The GL objects of one context, each made on demand from CPU data and kept while that data lives.

Finalisers only queue; `collect` deletes, on the context's thread.

All of this outlives any one renderer, so it must be right after an exception on any line, as from Ctrl-C. One rule
sees to that: withdraw a record before changing what it describes, and write it only once the change is complete.
An exception then costs at most some repeated work, or the one GL object that was being made or deleted.
"""

from __future__ import annotations

import weakref
from collections import deque
from collections.abc import Callable
from ctypes import byref, c_char
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ..base.errors import InvalidValueError
from ..base.options import Stats
from ..plan.commands import Mode, Stream
from ..resources.filter import Surface
from ..resources.material import TextureFilter, TextureWrap
from ..resources.texture import Pixels
from ..resources.vertex_buffer import VertexBuffer
from .api import GL
from .programs import STREAM_UNIT, STREAM_WIDTH, Programs
from .state import State, Stenciling
from .targets import Geometry, Screen, Target

if TYPE_CHECKING:
    from ..plan.gpu_table import GpuTable
    from .blend_table import BlendTable
    from .indirect import TableBuffers
    from .planes import Plane

_POOLED_PIXELS = 8 * 2**20
_POOLED_TARGETS = 16
_QUAD = np.array((0, 1, 2, 2, 1, 3), np.uint32)
_WRAPS = {
    TextureWrap.CLAMP: GL.GL_CLAMP_TO_EDGE,
    TextureWrap.REPEAT: GL.GL_REPEAT,
    TextureWrap.MIRROR: GL.GL_MIRRORED_REPEAT,
}


Held = TypeVar("Held", Target, Geometry, "TableBuffers", "Plane")


class Device:
    def __init__(self, is_es: bool, version: tuple[int, int]) -> None:
        self._is_es = is_es
        self.max_size = int(
            min(GL.glGetIntegerv(GL.GL_MAX_TEXTURE_SIZE), GL.glGetIntegerv(GL.GL_MAX_RENDERBUFFER_SIZE))
        )
        self.is_software = GL.glGetString(GL.GL_RENDERER).startswith((b"llvmpipe", b"softpipe"))
        #: Whether `Target.fill` is there, and worth using. A GPU clears quickly enough.
        self.can_fill = self.is_software and not is_es and version >= (4, 4)
        self.blends: BlendTable | None = None
        self.state = State()
        self.programs = Programs(self.state, is_es)
        self._held: dict[weakref.ref[Any], Any] = {}
        self._dead: deque[weakref.ref[Any]] = deque()
        self._pool: list[Target] = []
        #: For each picture that is made from planes, what stands for their textures.
        self._planes: weakref.WeakKeyDictionary[Pixels, list[Surface]] = weakref.WeakKeyDictionary()
        self._samplers: dict[tuple[TextureFilter, TextureWrap], int] = {}
        self.quads, self._indices, self._quad_count = int(GL.glGenVertexArrays(1)), int(GL.glGenBuffers(1)), 0
        self._stream_texture, self._stream_rows = int(GL.glGenTextures(1)), 0
        GL.glDisable(GL.GL_DITHER)

    def __len__(self) -> int:
        """How many GL objects hold users' data, pooled ones included."""
        return sum(map(len, self._held.values())) + sum(map(len, self._pool))

    def target(self, source: Surface | Pixels) -> Target:
        """The texture that stands for `source`. At first its content is undefined, and its `version` -1."""
        # A streaming picture may be copied straight to a screen, which is quick only between equal layouts.
        like_screen = source.streaming if isinstance(source, Pixels) else isinstance(source, Screen)
        return self._get(source, lambda: self._new_target(source.width, source.height, like_screen))

    def alias(self, surface: Surface, result: Surface) -> None:
        """Let `surface` take over the picture of `result`, which must not be used again."""
        mine, theirs = self.target(surface), self.target(result)
        # One call, so that the two never share a target.
        self._held.update({weakref.ref(surface): theirs, weakref.ref(result): mine})

    def geometry(self, buffer: VertexBuffer, stats: Stats) -> Geometry:
        return self._get(buffer, lambda: Geometry(self.state, buffer, stats))

    def table_buffers(self, table: GpuTable) -> TableBuffers:
        from .indirect import TableBuffers

        return self._get(table, lambda: TableBuffers(self.state))

    def bind(
        self,
        unit: int,
        target: Target,
        sampling: TextureFilter = TextureFilter.LINEAR,
        wrap: TextureWrap = TextureWrap.CLAMP,
    ) -> None:
        if sampling is TextureFilter.MIPMAP and not target.mipmapped:
            target.edit()
            GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
            target.mipmapped = True
        self.state.texture(unit, target.texture, self._sampler(sampling, wrap))

    def convert(self, pixels: Pixels, stats: Stats) -> None:
        """Upload a picture's planes, and draw its texture from them. That texture stays the one drawn into."""
        from .planes import Plane, conversion_source

        planes, state = pixels.planes, self.state
        assert planes is not None
        sizes = [each.shape[::-1] for each in planes.samples]
        if [(each.width, each.height) for each in self._planes.get(pixels, ())] != sizes:
            self._planes[pixels] = [Surface(*size) for size in sizes]
        target = self.target(pixels)
        for unit, (surface, samples) in enumerate(zip(self._planes[pixels], planes.samples, strict=True)):
            plane = self._get(surface, partial(Plane, state, unit, surface.width, surface.height))
            # Linear sampling averages 2 x 2 texels, which is enough down to half the size.
            is_reduced = max(samples.shape) > 2 * max(pixels.width, pixels.height)
            plane.upload(unit, samples, is_reduced, stats)
            sampling = TextureFilter.MIPMAP if is_reduced else TextureFilter.LINEAR
            state.texture(unit, plane.texture, self._sampler(sampling, TextureWrap.CLAMP))
        program = self.programs.for_filter(conversion_source(len(sizes) == 4))
        for name in ("colors", "turn", "chroma"):
            program.set(name, getattr(planes, name))
        target.bind()
        state.scissor(None)
        state.stencil(Stenciling.OFF)
        state.mode(Mode.REPLACE)
        state.set("glBindVertexArray", self.quads)
        GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)
        stats.draw_calls += 1

    def load(self, stream: Stream, stats: Stats) -> None:
        """Upload a plan's data, and have indices for its quads."""
        size, layout = len(stream), (GL.GL_RGBA, GL.GL_FLOAT)
        width, rows = min(size, STREAM_WIDTH), -(-size // STREAM_WIDTH)
        self.read_stream(self._stream_texture)
        self.state.texture(STREAM_UNIT, self._stream_texture)
        if rows > self._stream_rows:
            # Pointers travel as floats.
            if rows > self.max_size or size > 2**24:
                raise InvalidValueError(f"{stream.piece_count:,} quads are in view at once: more than GL can hold")
            self._stream_rows, room = 0, min(rows + min(rows // 2, 32), self.max_size)
            GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA32F, STREAM_WIDTH, room, 0, *layout, None)
            self._stream_rows = room
        data = stream.packed(width * rows)
        GL.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, 0, 0, width, rows, *layout, byref(c_char.from_buffer(data.data)))
        stats.bytes_uploaded += 16 * width * rows
        self.reserve_quads(stream.piece_count)

    def read_stream(self, texture: int) -> None:
        self.state.texture(STREAM_UNIT, texture, self._sampler(TextureFilter.NEAREST, TextureWrap.CLAMP))

    def reserve_quads(self, count: int) -> None:
        if count > self._quad_count:
            self._quad_count, room = 0, count + min(max(count, 1024), 16384)
            indices = np.arange(0, 4 * room, 4, dtype=np.uint32)[:, None] + _QUAD
            self.state.set("glBindVertexArray", self.quads)
            GL.glBindBuffer(GL.GL_ELEMENT_ARRAY_BUFFER, self._indices)
            GL.glBufferData(GL.GL_ELEMENT_ARRAY_BUFFER, indices.nbytes, indices, GL.GL_STATIC_DRAW)
            self._quad_count = room

    def collect(self) -> None:
        """Recycle or delete the objects whose CPU side has died."""
        if not self._dead:
            return
        while self._dead:
            held = self._held.pop(self._dead.popleft())
            if isinstance(held, Target) and held.framebuffer and not held.has_attachments:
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
        return Target(self.state, width, height, screen, bgra=screen and not self._is_es)

    def _sampler(self, sampling: TextureFilter, wrap: TextureWrap) -> int:
        if (sampling, wrap) not in self._samplers:
            sampler = int(GL.glGenSamplers(1))
            larger = GL.GL_NEAREST if sampling is TextureFilter.NEAREST else GL.GL_LINEAR
            smaller = GL.GL_LINEAR_MIPMAP_LINEAR if sampling is TextureFilter.MIPMAP else larger
            GL.glSamplerParameteri(sampler, GL.GL_TEXTURE_MAG_FILTER, larger)
            GL.glSamplerParameteri(sampler, GL.GL_TEXTURE_MIN_FILTER, smaller)
            GL.glSamplerParameteri(sampler, GL.GL_TEXTURE_WRAP_S, _WRAPS[wrap])
            GL.glSamplerParameteri(sampler, GL.GL_TEXTURE_WRAP_T, _WRAPS[wrap])
            self._samplers[sampling, wrap] = sampler
        return self._samplers[sampling, wrap]
