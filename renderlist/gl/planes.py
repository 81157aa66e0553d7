"""The textures that hold a video frame's planes while a shader converts them."""

from __future__ import annotations

import ctypes
from functools import cache
from importlib.resources import files

from ..base.geometry import Array
from ..base.options import Stats
from .api import GL
from .state import State


@cache
def conversion_source(has_alpha: bool) -> str:
    source = files(__package__).joinpath("shaders", "planes.frag.glsl").read_text("ascii")
    return f"#define RL_ALPHA {int(has_alpha)}\n{source}"


class Plane:
    """A texture of one 8-bit channel."""

    def __init__(self, state: State, unit: int, width: int, height: int) -> None:
        self._state, self.texture = state, int(GL.glGenTextures(1))
        state.texture(unit, self.texture)
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_R8, width, height, 0, GL.GL_RED, GL.GL_UNSIGNED_BYTE, None)

    def __len__(self) -> int:
        return 1

    def upload(self, unit: int, samples: Array, mipmaps: bool, stats: Stats) -> None:
        self._state.texture(unit, self.texture)
        # This can stay set: the rows of all other uploads are whole words.
        self._state.set("glPixelStorei", GL.GL_UNPACK_ALIGNMENT, 1)
        (height, width), pointer = samples.shape, ctypes.c_void_p(samples.ctypes.data)
        GL.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, 0, 0, width, height, GL.GL_RED, GL.GL_UNSIGNED_BYTE, pointer)
        if mipmaps:
            GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
        stats.bytes_uploaded += samples.nbytes

    def delete(self) -> None:
        self._state.forget()
        GL.glDeleteTextures(1, [self.texture])
