"""Textures: a mutable facade over immutable, premultiplied pixels."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.errors import InvalidValueError, UsageError
from ..base.geometry import Array, PixelBox, box_area, hull

if TYPE_CHECKING:
    from .planes import Planes

_KEPT_WRITES = 32


class Pixels:
    """One state of a texture. Entries keep this, so later writes to the texture do not affect them.

    `data` is (height, width, 4), premultiplied. It is None where `scene`, a render list, draws the picture, and
    where the GPU makes it from `planes`.
    """

    __slots__ = (
        "__weakref__",
        "_levels",
        "_writes",
        "data",
        "height",
        "opaque",
        "planes",
        "scene",
        "streaming",
        "version",
        "width",
    )

    def __init__(self, width: int, height: int, data: Array | None, *, streaming: bool = False, scene: Any = None):
        self.width, self.height, self.data = width, height, data
        self.streaming, self.scene = streaming, scene
        self.opaque = data is not None and bool(data[..., 3].min() == 255)
        self.version = 0
        self.planes: Planes | None = None
        self._levels: dict[int, Pixels] | None = None
        #: The version that each of the last writes led to, and its box.
        self._writes: tuple[tuple[int, PixelBox], ...] = ()

    @property
    def fixed(self) -> bool:
        """Whether the pixels are known and final, which the atlas and mipmaps need."""
        return self.data is not None and not self.streaming

    def rewrite(self, array: Array, x: int, y: int, premultiplied: bool) -> None:
        """Change a streaming picture in place."""
        assert self.data is not None
        (height, width), version = array.shape[:2], self.version + 1
        # These come first, so that an interrupted write is still uploaded and blended.
        self._writes = (*self._writes[-_KEPT_WRITES:], (version, (x, y, x + width, y + height)))
        rest_is_opaque, self.opaque = self.opaque or (width, height) == (self.width, self.height), False
        self.version = version
        self.opaque = _convert(array, premultiplied, self.data[y : y + height, x : x + width]) and rest_is_opaque

    def show(self, planes: Planes) -> None:
        """Have a streaming picture with no `data` made from these planes, which are stretched to its size."""
        self.planes, self.opaque, self.version = planes, len(planes.samples) == 3, self.version + 1

    def written_since(self, version: int) -> list[PixelBox]:
        """Boxes that hold all that has changed after `version`."""
        boxes = [box for written, box in self._writes if written > version]
        if version < 0 or len(boxes) < self.version - version:
            return [(0, 0, self.width, self.height)]
        return boxes if sum(map(box_area, boxes)) < box_area(hull(boxes)) else [hull(boxes)]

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


def _checked(source: Any) -> Array:
    """`source` with an axis for its channels."""
    array = np.asarray(source)
    channels = 1 if array.ndim == 2 else array.shape[2] if array.ndim == 3 else 0
    if array.dtype != np.uint8 or not 1 <= channels <= 4 or array.size == 0:
        raise InvalidValueError(
            "pixels must be a non-empty uint8 array of shape (height, width) or (height, width, 1 to 4), "
            f"not {array.dtype} {array.shape}"
        )
    return array.reshape(*array.shape[:2], channels)


def _convert(array: Array, premultiplied: bool, out: Array) -> bool:
    """Write `array` to `out` as premultiplied RGBA. Returns whether it is opaque."""
    height, width, channels = array.shape
    if channels == 3 and array.flags.c_contiguous and height > 1:
        # Each pixel is read as a word, with the next one's red where alpha goes. That is ten times as fast as by bytes.
        words, source = out.view("<u4")[..., 0], array.ravel().data
        np.bitwise_or(np.ndarray((height - 1, width), "<u4", source, 0, (3 * width, 3)), 0xFF000000, out=words[:-1])
        out[-1, :, :3], out[-1, :, 3] = array[-1], 255
        return True
    if channels == 4:
        out[...] = array
    else:
        for channel in range(3):
            out[..., channel] = array[..., channel * (channels == 3)]
        out[..., 3] = array[..., 1] if channels == 2 else 255
    is_opaque = bool(channels % 2 or out.view("<u4").min() >> 24 == 255)
    if not (is_opaque or premultiplied):
        out[..., :3] = (out[..., :3] * out[..., 3:].astype(np.uint16) + 127) // 255
    return is_opaque


class Texture:
    """A picture to draw with, made from a uint8 array of grey, grey and alpha, RGB or RGBA, with the top row first.

    The array is copied. Entries that are already recorded keep the picture they were recorded with,
    unless the texture is `streaming`: then `write` changes it in place and its users are redrawn.
    """

    __slots__ = ("__weakref__", "_pixels")

    def __init__(self, pixels: Any, *, premultiplied: bool = False, streaming: bool = False) -> None:
        array = _checked(pixels)
        data = np.empty((*array.shape[:2], 4), np.uint8)
        _convert(array, premultiplied, data)
        self._pixels = Pixels(data.shape[1], data.shape[0], data, streaming=streaming)

    @property
    def width(self) -> int:
        """The width in pixels."""
        return self._pixels.width

    @property
    def height(self) -> int:
        """The height in pixels."""
        return self._pixels.height

    @property
    def streaming(self) -> bool:
        """Whether `write` also changes what was already recorded with this texture."""
        return self._pixels.streaming

    def write(self, pixels: Any, x: int = 0, y: int = 0, *, premultiplied: bool = False) -> None:
        """Replace the pixels from (x, y) on with an array. Unless it is streaming, the whole texture is copied once."""
        old, patch = self._pixels, _checked(pixels)
        if old.data is None:
            if old.planes is not None:
                raise UsageError("a video's texture cannot be written to")
            raise UsageError("a framebuffer's texture cannot be written to; record the framebuffer again")
        height, width = patch.shape[:2]
        if not (0 <= x <= old.width - width and 0 <= y <= old.height - height):
            raise InvalidValueError(
                f"{width}x{height} pixels at ({x}, {y}) do not fit a {old.width}x{old.height} texture"
            )
        if old.streaming:
            old.rewrite(patch, x, y, premultiplied)
        else:
            data = old.data.copy()
            _convert(patch, premultiplied, data[y : y + height, x : x + width])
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
