"""Pictures that remember what they were rasterised from."""

from __future__ import annotations

from ..base.geometry import Array
from .texture import Pixels, Texture, texture_from


class Raster(Pixels):
    """Processors round a rasteriser's sums differently, so a digest goes by the `source` and not by the pixels."""

    __slots__ = ("source",)

    source: object


def raster_texture(coverage: Array, source: object) -> Texture:
    """White with the alpha of a uint8 array of shape (height, width), which must not be empty."""
    height, width = coverage.shape
    pixels = Raster(width, height, coverage.repeat(4).reshape(height, width, 4))
    pixels.source = source
    return texture_from(pixels)
