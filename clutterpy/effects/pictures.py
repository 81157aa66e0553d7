"""Turns the pictures that masks and shaders are given into textures."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from renderlist import Texture, toolkit

if TYPE_CHECKING:
    from PIL.Image import Image as PillowImage

    from renderlist.base.geometry import Array

    PictureLike: TypeAlias = Texture | Array | str | os.PathLike[str] | bytes | PillowImage


def texture_for(picture: object) -> Texture | None:
    """None if it is no picture at all. One that cannot be read raises."""
    if isinstance(picture, Texture):
        return picture
    if isinstance(picture, np.ndarray):
        return Texture(picture)
    pillow = sys.modules.get("PIL.Image")
    if isinstance(picture, str | os.PathLike | bytes) or (pillow and isinstance(picture, pillow.Image)):
        # Files are read as images read them, and those lie above this folder.
        texture: Texture = import_module("clutterpy.images.decoding").decode(picture, None).frames[0]
        return texture
    return None


def coverage_for(picture: object) -> Texture | None:
    """As `texture_for`, but an opaque picture gives its brightness as alpha."""
    if isinstance(picture, np.ndarray) and picture.dtype == bool:
        picture = picture * np.uint8(255)
    if (texture := texture_for(picture)) is None:
        return None
    pixels = toolkit.pixels_of(texture)
    if pixels.data is None or pixels.streaming or not pixels.opaque:
        return texture
    red, green, blue = (pixels.data[..., channel].astype(np.uint16) for channel in range(3))
    return toolkit.white_texture(((54 * red + 183 * green + 19 * blue + 128) >> 8).astype(np.uint8))
