"""Glyphs as textures and outlines. Sizes and offsets are device pixels, with y down from the baseline."""

from __future__ import annotations

import io
import math
from collections import OrderedDict
from functools import lru_cache, partial
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from renderlist import Path, Texture
from renderlist.toolkit import raster_texture

from .fonts import Font, harfbuzz

#: Above this many pixels to the em, outlines are filled as paths and colour glyphs are stretched.
MAX_RASTER_SIZE = 200.0
#: Up to this size a glyph has four variants, a quarter of a pixel apart. Beyond it nobody sees the difference.
MAX_SUBPIXEL_SIZE = 64.0
_CACHE_BYTES = 32 << 20
_GLYPH_OVERHEAD = 500
#: A font may claim any extents. No real glyph is this many ems across.
MAX_EMS = 16


class Glyph(NamedTuple):
    """A plain glyph is white, to be multiplied by the text's colour."""

    texture: Texture
    left: int
    top: int
    width: int
    height: int
    colored: bool


class Strike(dict[int, Glyph | None]):
    """A font's glyphs at one size, by `4 * glyph + quarter`. Looking one up draws it; None has no ink."""

    def __init__(self, font: Font, size: float) -> None:
        self.font, self.size, self.bytes = font, size, _GLYPH_OVERHEAD

    def __missing__(self, key: int) -> Glyph | None:
        glyph = self[key] = None if key < 0 else _draw(self.font, key >> 2, self.size, (key & 3) / 4)
        cost = _GLYPH_OVERHEAD + (4 * glyph.width * glyph.height if glyph else 0)
        self.bytes += cost
        cache.bytes += cost
        cache.glyphs_drawn += 1
        return glyph


class GlyphCache:
    """Drops the strikes that were used longest ago. What is recorded keeps its own textures alive."""

    def __init__(self) -> None:
        self._strikes: OrderedDict[tuple[Font, float], Strike] = OrderedDict()
        self._lock = Lock()
        self.bytes = self.glyphs_drawn = self.evictions = 0

    def strike(self, font: Font, size: float) -> Strike:
        key, strikes = (font, size), self._strikes
        with self._lock:
            while self.bytes > _CACHE_BYTES:
                self.bytes = self.bytes - strikes.popitem(last=False)[1].bytes if strikes else 0
                self.evictions += 1
            if key not in strikes:
                strikes[key] = Strike(font, size)
                self.bytes += _GLYPH_OVERHEAD
            strikes.move_to_end(key)
            return strikes[key]


cache = GlyphCache()


def is_colored(font: Font, glyph: int) -> bool:
    face = font.face
    return face.colored and bool(
        face.hb.glyph_has_color_paint(glyph)
        or face.hb.get_glyph_color_layers(glyph)
        or (face.hb.has_color_png and len(font.hb.get_glyph_color_png(glyph)))
    )


def _draw(font: Font, glyph: int, size: float, shift: float) -> Glyph | None:
    hb, scale = harfbuzz(), size * font.unit
    box = font.hb.get_glyph_extents(glyph)
    if box is None or not 0 < max(abs(box.width), abs(box.height)) * font.unit < MAX_EMS:
        return None
    colored = is_colored(font, glyph)
    if colored and font.face.hb.has_color_png and len(png := font.hb.get_glyph_color_png(glyph)):
        return _from_png(png.data, box, scale)
    # HarfBuzz stores rows from low y to high, so flipping y puts the top row first.
    raster = hb.RasterPaint() if colored else hb.RasterDraw()
    raster.transform = scale, 0.0, 0.0, -scale, shift, 0.0
    if colored:
        raster.set_glyph_extents(box)
        raster.paint_glyph(font.hb, glyph)
    else:
        raster.draw_glyph(font.hb, glyph)
    image = raster.render()
    if image is None or not image.extents.width or not image.extents.height:
        return None
    left, top, width, height, stride = image.extents
    rows = np.frombuffer(image.buffer, np.uint8).reshape(height, stride)
    if colored:
        texture = Texture(rows[:, : 4 * width].reshape(height, width, 4)[..., [2, 1, 0, 3]], premultiplied=True)
    else:
        texture = raster_texture(rows[:, :width], (font, glyph, size, shift))
    return Glyph(texture, left, top, width, height, colored)


def _from_png(data: bytes, box: Any, scale: float) -> Glyph | None:
    from PIL import Image

    width, height = max(round(box.width * scale), 1), max(round(-box.height * scale), 1)
    try:
        picture = Image.open(io.BytesIO(data), formats=["PNG"]).convert("RGBA")
    except OSError:
        return None
    texture = Texture(np.asarray(picture.resize((width, height), Image.Resampling.LANCZOS)))
    return Glyph(texture, round(box.x_bearing * scale), -math.floor(box.y_bearing * scale + 0.5), width, height, True)


@lru_cache(maxsize=1024)
def outline(font: Font, glyph: int) -> Path:
    """In the font's units, with y up."""
    steps = _steps(font, glyph)
    # The binding prints an exception in a callback and carries on, so Ctrl+C there shows only as a missing step.
    if steps != _steps(font, glyph):
        raise KeyboardInterrupt
    path = Path()
    for method, numbers in steps:
        getattr(path, method)(*numbers)
    return path


def _steps(font: Font, glyph: int) -> list[tuple[str, tuple[float, ...]]]:
    """The methods of `Path` that draw a glyph, each with its arguments."""
    steps: list[tuple[str, tuple[float, ...]]] = []

    def record(method: str, *arguments: Any) -> None:
        steps.append((method, arguments[:-1]))

    pen = harfbuzz().DrawFuncs()
    pen.set_move_to_func(partial(record, "move_to"))
    pen.set_line_to_func(partial(record, "line_to"))
    pen.set_quadratic_to_func(partial(record, "quad_to"))
    pen.set_cubic_to_func(partial(record, "curve_to"))
    pen.set_close_path_func(partial(record, "close"))
    font.hb.draw_glyph(glyph, pen, None)
    return steps
