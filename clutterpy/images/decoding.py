"""Turns files, bytes and Pillow images into pictures: upright, in sRGB, with 8 bits a channel.

This runs on loader threads too, so it touches no actor.
"""

from __future__ import annotations

import io
import os
from typing import TYPE_CHECKING, Any

import numpy as np

from renderlist import Error, Texture

if TYPE_CHECKING:
    from PIL.Image import Image

    from .svg import Document

#: The most pixels that a picture may have, in all its frames together.
MAX_PIXELS = 160_000_000
MAX_FRAMES = 10_000
# The further frames of other formats are pages, previews or depth maps.
_ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")


class ImageError(Error, OSError):
    """Raised when a picture or a drawing cannot be read. The message names the file and the cause."""


class Picture:
    """Decoded frames, which images share. `plays` is how often an animation runs, with 0 for ever."""

    __slots__ = ("__weakref__", "drawing", "durations", "frames", "plays")

    def __init__(
        self, frames: list[Texture], durations: list[float], plays: int = 0, drawing: Document | None = None
    ) -> None:
        self.frames, self.durations, self.plays, self.drawing = frames, durations, plays, drawing

    def frame(self, index: int) -> Texture:
        """An SVG's text follows the fonts that are at hand now."""
        return self.drawing.texture(1.0) if self.drawing and self.drawing.has_text else self.frames[index]

    @property
    def nbytes(self) -> int:
        return sum(4 * frame.width * frame.height for frame in self.frames)


def name_of(source: Any) -> str:
    if isinstance(source, str | os.PathLike):
        return repr(os.fsdecode(source))
    if isinstance(source, bytes):
        return f"the image in {len(source):,} bytes"
    return repr(source.filename) if getattr(source, "filename", "") else "the Pillow image"


def failure(source: Any, error: Exception) -> ImageError:
    return ImageError(f"cannot load {name_of(source)}: {getattr(error, 'strerror', None) or error}")


def decode(source: Any, limit: int | None) -> Picture:
    """The picture in a file, in bytes or in a Pillow image, reduced to at most `limit` pixels a side."""
    from PIL import Image, UnidentifiedImageError

    try:
        if isinstance(source, Image.Image):
            shown = source.tell()
            try:
                return _picture(source, limit)
            finally:
                if source.tell() != shown:
                    source.seek(shown)
        with io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb") as file:
            try:
                image = Image.open(file)
            except UnidentifiedImageError:
                from .svg import Document

                file.seek(0)
                drawing = Document(file, None if isinstance(source, bytes) else os.path.dirname(source), limit)
                return Picture([drawing.texture(1.0)], [0.0], drawing=drawing)
            _check_size(image, 1)
            if limit is not None:
                # A JPEG decodes several times faster at a fraction of its size.
                ratio = min(2 * limit / max(image.size), 1.0)
                image.draft(None, (max(int(image.width * ratio), 1), max(int(image.height * ratio), 1)))
            return _picture(image, limit)
    except Exception as error:  # decoders raise errors of every kind on damaged files
        raise failure(source, error) from error


def _check_size(image: Image, frames: int) -> None:
    if frames > MAX_FRAMES:
        raise ValueError(f"it has {frames:,} frames, and the limit is {MAX_FRAMES:,}")
    if image.width * image.height * frames > MAX_PIXELS:
        size = f"{image.width}x{image.height}{f' in {frames} frames' if frames > 1 else ''}"
        raise ValueError(f"it is {size}, and the limit is {MAX_PIXELS:,} pixels")


def _picture(image: Image, limit: int | None) -> Picture:
    count = getattr(image, "n_frames", 1) if image.format in _ANIMATED else 1
    _check_size(image, count)
    if count == 1:
        return Picture([_texture(image, limit)], [0.0])
    image.seek(0)
    # A GIF counts repeats, and plays once if it has no count.
    repeats = image.info.get("loop")
    plays = 1 if repeats is None else repeats and repeats + (image.format == "GIF")
    frames, durations = [], []
    for index in range(bool(image.info.get("default_image")), count):
        image.seek(index)
        _check_size(image, count)
        frames.append(_texture(image, limit))
        # Files that ask for no delay are made for browsers, which wait a tenth of a second.
        delay = image.info.get("duration", 0)
        durations.append(delay / 1000 if delay > 10 else 0.1)
    return Picture(frames, durations, plays)


def _texture(image: Image, limit: int | None) -> Texture:
    from PIL import Image, ImageOps

    image.load()
    image = _in_srgb(_in_8_bits(ImageOps.exif_transpose(image)), image.info.get("icc_profile"))
    if limit is not None:
        image.thumbnail((limit, limit), Image.Resampling.LANCZOS)
    return Texture(np.asarray(image))


def _in_8_bits(image: Image) -> Image:
    """As L, LA, RGB, RGBA or CMYK."""
    from PIL import Image

    if image.mode[0] in "IF":
        levels = np.asarray(image)
        share = np.nan_to_num(levels.astype(np.float32)) / (1 if image.mode == "F" else 65535)
        grey = Image.fromarray((share.clip(0, 1) * 255).round().astype(np.uint8))
        if (clear := image.info.get("transparency")) is not None:
            grey.putalpha(Image.fromarray((levels != clear).astype(np.uint8) * 255))
        return grey
    if image.mode == "CMYK":
        return image
    mode = ("L" if image.mode in ("1", "L", "LA", "La") else "RGB") + "A" * image.has_transparency_data
    return image if image.mode == mode else image.convert(mode)


def _in_srgb(image: Image, profile: bytes | None) -> Image:
    if profile:
        from PIL import ImageCms

        colors = image.convert(image.mode[:-1]) if image.mode.endswith("A") else image
        try:
            result = ImageCms.profileToProfile(
                colors, io.BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB"
            )
        except ImageCms.PyCMSError:  # like browsers, show a picture whose profile is damaged or does not fit
            result = None
        if result is not None:
            if colors is not image:
                result.putalpha(image.getchannel("A"))
            return result
    return image.convert("RGB") if image.mode == "CMYK" else image
