"""Records lines of text with a painter.

Glyph boxes are whole device pixels from the actor's origin. Upright rectangles snap to pixels together, so
glyphs are never resampled, wherever the actor moves. The fraction of a glyph's x is in its texture.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable
from itertools import compress
from threading import Lock
from typing import NamedTuple

import numpy as np

from renderlist import Color, Matrix, Painter, Texture, toolkit

from . import raster
from .fonts import Font
from .layout import PlacedLine
from .paragraph import Line
from .shaping import Run, extents, primary_font
from .style import Style

# The cache holds a few screens of dense text. A line itself costs about as much as ten glyphs.
_CACHED_GLYPHS, _LINE_OVERHEAD = 50_000, 10
#: Glyphs of no more device pixels to the em than this are not drawn.
SMALLEST_SIZE = 0.05

#: x, y, width, height and colour
Fill = tuple[float, float, float, float, Color]
Range = tuple[float, float]


class Outline(NamedTuple):
    font: Font
    glyph: int
    x: float
    y: float
    size: float
    color: Color


class Ink:
    """A line at one scale and colour, in device pixels from the left end of its baseline.

    `quads` has a row of x, y, width, height and RGBA for each of `textures`. Backgrounds and rules are x, y,
    width, height and colour.
    """

    __slots__ = ("backgrounds", "color", "line", "outlines", "quads", "rules", "scale", "textures", "weight")

    def __init__(self, line: Line, scale: float, color: Color) -> None:
        self.line, self.scale, self.color = line, scale, color
        self.textures: list[Texture] = []
        self.outlines: list[Outline] = []
        self.backgrounds: list[tuple[int, int, int, int, Color]] = []
        self.rules: list[tuple[int, int, int, int, Color]] = []
        numbers: list[float] = []
        for run in line.runs:
            own = run.item.style.color or color
            self._decorate(run, scale, own)
            if own[3] and run.item.style.font_size * scale > SMALLEST_SIZE:
                self._place(run, scale, own, numbers)
        self.quads = np.array(numbers, float).reshape(-1, 8)
        self.weight = len(self.textures) + len(self.outlines) + _LINE_OVERHEAD

    def _place(self, run: Run, scale: float, color: Color, numbers: list[float]) -> None:
        font, size = run.item.font, run.item.style.font_size * scale
        stretch = max(size / raster.MAX_RASTER_SIZE, 1)
        strike = raster.cache.strike(font, min(size, raster.MAX_RASTER_SIZE))
        whole = size > raster.MAX_SUBPIXEL_SIZE or font.face.colored
        tint, textures, pen = (255, 255, 255, color[3]), self.textures, run.x
        for number, advance, dx, dy in zip(run.glyphs, run.advances, run.x_offsets, run.y_offsets, strict=True):
            x, y = (pen + dx) * scale, round(dy * scale)
            pen += advance
            if stretch > 1 and number >= 0 and not raster.is_colored(font, number):
                self.outlines.append(Outline(font, number, x, y, size, color))
                continue
            quarters = 4 * round(x) if whole else round(4 * x)
            if (glyph := strike[4 * number + (quarters & 3)]) is not None:
                texture, left, top, width, height, colored = glyph
                textures.append(texture)
                numbers += (quarters >> 2) + left * stretch, y + top * stretch, width * stretch, height * stretch
                numbers += tint if colored else color

    def _decorate(self, run: Run, scale: float, color: Color) -> None:
        style = run.item.style
        if style.background_color or style.underline or style.strikethrough:
            left = round(run.x * scale)
            width = max(round((run.x + sum(run.advances)) * scale) - left, 0)
            if style.background_color:
                top, height = background_rows(style, scale)
                self.backgrounds.append((left, top, width, height, style.background_color))
            for kind in ["UNDERLINE"] * style.underline + ["STRIKEOUT"] * style.strikethrough:
                top, height = rule_rows(style, scale, kind)
                self.rules.append((left, top, width, height, color))


def background_rows(style: Style, scale: float) -> tuple[int, int]:
    """The top, from the baseline, and the height of a span's background."""
    above, below = (round(each * scale) for each in extents(primary_font(style), style))
    return -above, above + below


def rule_rows(style: Style, scale: float, kind: str) -> tuple[int, int]:
    """The same of the `UNDERLINE` or the `STRIKEOUT`."""
    top, thickness = (each * style.font_size * scale for each in primary_font(style).rule(kind))
    y = max(round(-top), 1) if kind == "UNDERLINE" else round(-top)
    return y - round(style.rise * scale), max(round(thickness), 1)


class InkCache:
    """The lines that were painted last, so that an edit or a moved caret places no other line's glyphs again.

    A line is kept at its last scale only. Otherwise a zoom would fill the cache, and have lines in view shaped again.
    """

    def __init__(self) -> None:
        self._inks: OrderedDict[tuple[object, Color], Ink] = OrderedDict()
        self._lock = Lock()
        self._evictions = self.glyphs = 0

    def ink(self, line: Line, scale: float, color: Color) -> Ink:
        key, inks = (line.look or line, color), self._inks
        with self._lock:
            if (ink := inks.get(key)) is not None:
                if ink.scale == scale:
                    inks.move_to_end(key)
                    return ink
                self.glyphs -= inks.pop(key).weight
            ink = Ink(line, scale, color)
            # Inks must not keep alive the textures that the glyph cache has let go.
            evictions = raster.cache.evictions
            while inks and (evictions != self._evictions or self.glyphs > _CACHED_GLYPHS):
                _, old = inks.popitem(last=False)
                self.glyphs -= old.weight
                old.line.forget_glyphs()
            self._evictions = evictions  # only now, so that an interrupted sweep is taken up again
            inks[key] = ink
            self.glyphs += ink.weight
            return ink


cache = InkCache()
#: An ink, and the device pixel at which its baseline begins.
PlacedInk = tuple[Ink, int, int]
#: Told of the lines whose glyphs are being recorded, for an export that writes them as text.
listeners: list[Callable[[Painter, list[PlacedInk]], object]] = []


def paint_lines(
    painter: Painter,
    lines: Iterable[PlacedLine],
    origin: tuple[float, float],
    scale: float,
    color: Color,
    across: Range | None = None,
    highlights: Iterable[Fill] = (),
) -> None:
    """Paint span backgrounds, `highlights`, glyphs and rules. Glyphs that miss the x range `across` are left out."""
    inks, columns = inks_of(lines, origin, scale, color, across), across and (across[0] * scale, across[1] * scale)
    for rectangle in (*backgrounds_of(inks, scale), *highlights):
        painter.rectangle(*rectangle)
    paint_glyphs(painter, inks, scale, columns)
    paint_overlay(painter, inks, scale, columns)


def inks_of(
    lines: Iterable[PlacedLine], origin: tuple[float, float], scale: float, color: Color, across: Range | None
) -> list[PlacedInk]:
    inks, (x0, x1), (left, top) = [], across or (-np.inf, np.inf), origin
    for placed in lines:
        line = placed.line
        if line.indirect:
            line = line.to_paint(x0 - left - placed.x, x1 - left - placed.x)
        x, y = round((left + placed.x) * scale), round((top + placed.baseline) * scale)
        inks.append((cache.ink(line, scale, color), x, y))
    return inks


def backgrounds_of(inks: list[PlacedInk], scale: float) -> list[Fill]:
    return [
        ((x + left) / scale, (y + top) / scale, width / scale, height / scale, fill)
        for ink, x, y in inks
        for left, top, width, height, fill in ink.backgrounds
    ]


def paint_overlay(painter: Painter, inks: list[PlacedInk], scale: float, across: Range | None) -> None:
    """Paint the glyphs that are too large for textures, and the rules. `across` is in device pixels."""
    low, high = across or (-np.inf, np.inf)
    for ink, x, y in inks:
        for font, glyph, dx, dy, size, fill in ink.outlines:
            if low - 3 * size < x + dx < high + size:
                with painter.saved():
                    unit = size * font.unit / scale
                    painter.transform(Matrix.translation((x + dx) / scale, (y + dy) / scale))
                    painter.scale(unit, -unit)
                    painter.fill(raster.outline(font, glyph), fill)
        for left, top, width, height, fill in ink.rules:
            painter.rectangle((x + left) / scale, (y + top) / scale, width / scale, height / scale, fill)


def paint_glyphs(painter: Painter, inks: list[PlacedInk], scale: float, across: Range | None) -> None:
    """`across` is in device pixels."""
    for listener in listeners:
        listener(painter, inks)
    textures: list[Texture] = []
    for ink, _, _ in inks:
        textures += ink.textures
    if not textures:
        return
    if len(inks) == 1:
        ink, x, y = inks[0]
        quads = ink.quads + (x, y, 0, 0, 0, 0, 0, 0)  # noqa: RUF005
    else:
        quads = np.concatenate([ink.quads for ink, _, _ in inks])
        quads[:, :2] += np.repeat([each[1:] for each in inks], [len(ink.textures) for ink, _, _ in inks], 0)
    if across is not None:
        kept = (quads[:, 0] + quads[:, 2] >= across[0]) & (quads[:, 0] <= across[1])
        if not kept.all():
            quads, textures = quads[kept], list(compress(textures, kept.tolist()))
    if textures:
        toolkit.glyphs(painter, quads[:, :4] / scale, quads[:, 4:], textures)
