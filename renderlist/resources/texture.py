"""Textures: a mutable facade over immutable, premultiplied pixels."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..base.errors import InvalidValueError, UsageError
from ..base.geometry import Array


class Pixels:
    """One state of a texture. Entries keep this, so later writes to the texture do not affect them.

    `data` is (height, width, 4), premultiplied. It is None where `scene`, a render list, draws the picture.
    """

    __slots__ = ("__weakref__", "_levels", "data", "height", "opaque", "scene", "streaming", "version", "width")

    def __init__(self, width: int, height: int, data: Array | None, *, streaming: bool = False, scene: Any = None):
        self.width, self.height, self.data = width, height, data
        self.streaming, self.scene = streaming, scene
        self.opaque = data is not None and not streaming and bool(data[..., 3].min() == 255)
        self.version = 0
        self._levels: dict[int, Pixels] | None = None

    @property
    def fixed(self) -> bool:
        """Whether the pixels are known and final, which the atlas and mipmaps need."""
        return self.data is not None and not self.streaming

    def level(self, level: int) -> Pixels:
        """The picture halved `level` times."""
        if level == 0:
            return self
        if self._levels is None:
            self._levels = {}
        if level not in self._levels:
            from PIL import Image

            assert self.data is not None
            size = max(self.width >> level, 1), max(self.height >> level, 1)
            image = Image.frombuffer("RGBa", (self.width, self.height), self.data, "raw", "RGBa", 0, 1)
            self._levels[level] = Pixels(*size, np.asarray(image.resize(size, Image.Resampling.BOX)))
        return self._levels[level]


def _premultiplied(source: Any, already: bool) -> Array:
    array = np.asarray(source)
    channels = 1 if array.ndim == 2 else array.shape[2] if array.ndim == 3 else 0
    if array.dtype != np.uint8 or not 1 <= channels <= 4 or array.size == 0:
        raise InvalidValueError(
            "pixels must be a non-empty uint8 array of shape (height, width) or (height, width, 1 to 4), "
            f"not {array.dtype} {array.shape}"
        )
    array = array.reshape(*array.shape[:2], channels)
    out = np.empty((*array.shape[:2], 4), np.uint8)
    out[..., :3] = array[..., :3] if channels > 2 else array[..., :1]
    out[..., 3] = 255 if channels % 2 else array[..., -1]
    if not already and out[..., 3].min() < 255:
        out[..., :3] = (out[..., :3] * out[..., 3:].astype(np.uint16) + 127) // 255
    return out


class Texture:
    """A picture to draw with, from a uint8 array of grey, grey and alpha, RGB or RGBA; top row first.

    The array is copied. Entries that are already recorded keep the picture they were recorded with,
    unless the texture is `streaming`: then `write` changes it in place and its users are redrawn.
    """

    __slots__ = ("__weakref__", "_pixels")

    def __init__(self, pixels: Any, *, premultiplied: bool = False, streaming: bool = False) -> None:
        data = _premultiplied(pixels, premultiplied)
        self._pixels = Pixels(data.shape[1], data.shape[0], data, streaming=streaming)

    @property
    def width(self) -> int:
        return self._pixels.width

    @property
    def height(self) -> int:
        return self._pixels.height

    @property
    def streaming(self) -> bool:
        return self._pixels.streaming

    def write(self, pixels: Any, x: int = 0, y: int = 0, *, premultiplied: bool = False) -> None:
        """Replace the part that starts at (x, y). Unless streaming, this copies the whole picture once."""
        old, patch = self._pixels, _premultiplied(pixels, premultiplied)
        if old.data is None:
            raise UsageError("a framebuffer's texture cannot be written to; record the framebuffer again")
        height, width = patch.shape[:2]
        if not (0 <= x <= old.width - width and 0 <= y <= old.height - height):
            raise InvalidValueError(
                f"{width}x{height} pixels at ({x}, {y}) do not fit a {old.width}x{old.height} texture"
            )
        data = old.data if old.streaming else old.data.copy()
        data[y : y + height, x : x + width] = patch
        if old.streaming:
            old.version += 1
        else:
            self._pixels = Pixels(old.width, old.height, data)

    def __repr__(self) -> str:
        return f"<Texture {self.width}x{self.height}>"


def pixels_of(texture: Texture) -> Pixels:
    """The texture's present picture. Later writes leave it as it is, unless the texture is streaming."""
    return texture._pixels


def texture_from(pixels: Pixels) -> Texture:
    """A texture that shares `pixels` until it is written to."""
    texture = Texture.__new__(Texture)
    texture._pixels = pixels
    return texture
