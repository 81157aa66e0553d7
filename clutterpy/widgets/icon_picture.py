"""Icons that are made from an SVG or an image. Only their shape is kept, and they are painted in any colour."""

from __future__ import annotations

import io
import os
from functools import lru_cache
from typing import Any

import numpy as np

from renderlist import Color, InvalidValueError, Layer, Material, Painter, Texture
from renderlist.base.geometry import Array
from renderlist.toolkit import pixels_of

#: The most pixels a side that an icon is kept or drawn at.
_LARGEST = 1024
# Below this, nothing in a picture is darker than a pale grey.
_FAINT = 0.25


class IconPicture:
    """What `icon` holds when it was given a picture. It equals the path or the bytes that it was read from."""

    __slots__ = ("_shape", "source")

    def __init__(self, source: Any) -> None:
        self.source = source
        if isinstance(source, str) and source.lstrip("\ufeff \t\r\n").startswith("<"):
            self._shape = _shared(source.lstrip("\ufeff \t\r\n").encode())
        elif isinstance(source, str | os.PathLike):
            path = os.path.abspath(source)
            status = os.stat(path) if os.path.exists(path) else None
            self._shape = _shared(path, status and (status.st_mtime_ns, status.st_size))
        else:
            self._shape = _shared(source) if isinstance(source, bytes) else _Shape(source)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, IconPicture):
            return self._shape is other._shape
        return (
            type(other) is type(self.source) and isinstance(other, str | bytes | os.PathLike) and other == self.source
        )

    def __hash__(self) -> int:
        return hash(self._shape)

    def __repr__(self) -> str:
        return f"<IconPicture {self.name!r}>"

    @property
    def name(self) -> str:
        """That of its file, with no folder or suffix."""
        is_file = isinstance(self.source, os.PathLike) or (isinstance(self.source, str) and "<" not in self.source)
        return os.path.splitext(os.path.basename(self.source))[0] if is_file else ""

    def paint(self, painter: Painter, centre: tuple[float, float], size: float, color: Color) -> None:
        """As large as fits a square, with a texel for each device pixel."""
        (x, y), shape = centre, self._shape
        if size > 0 and (scale := painter.pixel_scale(x - size / 2, y - size / 2, size, size)):
            side = max(round(size * scale), 1)
            texture = shape.texture(min(side, _LARGEST))
            zoom = side / max(texture.width, texture.height) / scale
            width, height = texture.width * zoom, texture.height * zoom
            left, top = (round(each * scale) / scale for each in (x - width / 2, y - height / 2))
            painter.rectangle(left, top, width, height, Material(color, [Layer(texture)]))


class _Shape:
    def __init__(self, source: Any, version: object = None) -> None:
        from PIL import Image

        from ..images.decoding import decode

        self._drawing = None
        if isinstance(source, io.BufferedIOBase | io.RawIOBase | bytearray | memoryview):
            source = source.read() if isinstance(source, io.IOBase) else bytes(source)
        if isinstance(source, str | bytes | Image.Image):
            picture = decode(source, _LARGEST)
            self._drawing, texture = picture.drawing, picture.frames[0]
        elif isinstance(source, Texture | np.ndarray):
            texture = source if isinstance(source, Texture) else Texture(source)
        else:
            raise InvalidValueError(f"an icon is a name, a Path, an SVG or an image, not {source!r}")
        self._cover = _cover(texture)
        self._textures: dict[int, Texture] = {}

    def texture(self, side: int) -> Texture:
        from PIL import Image

        # Text follows the fonts that are at hand now.
        if side not in self._textures or (self._drawing is not None and self._drawing.has_text):
            if self._drawing is not None:
                cover = _cover(self._drawing.texture(side / max(self._drawing.size)))
            else:
                down, across = (max(round(each * side / max(self._cover.shape)), 1) for each in self._cover.shape)
                cover = np.asarray(Image.fromarray(self._cover).resize((across, down), Image.Resampling.LANCZOS))
            if len(self._textures) >= 8:
                self._textures.clear()
            self._textures[side] = Texture(np.dstack([cover] * 4), premultiplied=True)
        return self._textures[side]


_shared = lru_cache(maxsize=512)(_Shape)


def _cover(texture: Texture) -> Array:
    """How much ink each pixel has. White is paper, unless there is nothing else or the ground is dark."""
    if (data := pixels_of(texture).data) is None:
        raise InvalidValueError("an icon cannot be a texture that is drawn from a scene")
    alpha, light = data[..., 3] / 255, data[..., :3].min(2) / 255
    corners = np.ix_((0, -1), (0, -1))
    is_on_dark = alpha.min() == 1 and data[..., :3][corners].max() < 128 and light.max() > 0.5
    ink = light - light[corners].max() if is_on_dark else alpha - light
    if ink.max() < _FAINT * alpha.max():
        ink = alpha
    cover: Array = (ink.clip(0) * (255 * alpha.max() / (ink.max() or 1))).round().astype(np.uint8)
    return cover
