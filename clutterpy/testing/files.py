"""Reading and writing pictures."""

from __future__ import annotations

import io
import os
from pathlib import Path

import numpy as np

from renderlist import InvalidValueError
from renderlist.base.geometry import Array


def read_picture(path: str | os.PathLike[str]) -> Array:
    """A file's pixels as uint8 RGBA. Colour profiles are not applied: a comparison is of the stored values."""
    from PIL import Image, UnidentifiedImageError

    try:
        with Image.open(path) as image:
            if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to white
                return np.asarray(Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)).convert("RGBA"))
            return np.asarray(image.convert("RGBA"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        reason = "it is not a picture" if isinstance(error, UnidentifiedImageError) else error
        raise InvalidValueError(f"cannot read {path}: {getattr(error, 'strerror', None) or reason}") from None


def png(pixels: Array, always_alpha: bool = False) -> bytes:
    from PIL import Image

    opaque = not always_alpha and pixels[..., 3].min() == 255
    Image.fromarray(pixels[..., :3] if opaque else pixels).save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def check_output(path: Path, *suffixes: str) -> None:
    """Refuse a path before any time is spent on what would be written there."""
    if path.exists() and not path.is_file():
        problem = "it is a folder" if path.is_dir() else "it is not a plain file"
    elif not path.parent.is_dir():
        problem = "its folder does not exist"
    elif path.suffix.lower() not in suffixes:
        problem = f"its name must end in {' or '.join(suffixes)}"
    else:
        return
    raise InvalidValueError(f"cannot write {path}: {problem}")
