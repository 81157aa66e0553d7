"""An actor that shows a picture."""

from __future__ import annotations

from typing import Any

from renderlist import Painter, Texture

from ..actor import Actor
from ..node import Dirty
from ..properties import Property, converted


def _texture(source: Any) -> Texture | None:
    return source if source is None or isinstance(source, Texture) else Texture(source)


class Image(Actor):
    """Shows a uint8 array or a `Texture`, stretched over the allocation. The natural size is the picture's."""

    __slots__ = ()

    source = Property(converted(_texture), None, Dirty.PAINT | Dirty.GEOMETRY)

    def __init__(self, source: Any = None, **properties: Any) -> None:
        super().__init__(source=source, **properties)

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        texture = self.source
        return (0.0, 0.0) if texture is None else (float(texture.width), float(texture.height))

    def paint(self, painter: Painter) -> None:
        if (texture := self.source) is not None:
            painter.rectangle(0.0, 0.0, self.width, self.height, texture, corner_radius=self.corner_radius or 0)
