"""Turns many blocks into textured rectangles in one pass, each at its own place, scale and colour.

The arithmetic is that of `painting`, step for step, so that the two give the same pixels.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from renderlist import Texture
from renderlist.base.geometry import Array
from renderlist.toolkit import Quads

from . import raster
from .blocks import BACKGROUND, GLYPH_WIDTH, RUN_WIDTH, UNDERLINE, Block, Brush
from .fonts import Font
from .painting import SMALLEST_SIZE, background_rows, rule_rows
from .style import Style

# A look-up key is a pen, a glyph and a quarter of a pixel. Glyph numbers are raised, since some are negative.
_RAISE, _GLYPH_BITS = 4, 26
_glyphs, _runs = itemgetter(2), itemgetter(3)
#: A brush at a scale.
Pen = tuple[Font, Style, float]


def quads_of(blocks: Sequence[Block], boxes: Array, scales: Array, colors: Array) -> Quads:
    """`boxes` (3, n) is the x, y and width of each block's content box, and `colors` is (n, 4)."""
    pens, pen_numbers, first_pens = _pens(blocks, scales.tolist())
    glyph, x, y = np.frombuffer(b"".join(map(_glyphs, blocks))).reshape(-1, GLYPH_WIDTH).T
    runs = list(map(_runs, blocks))
    count, brush, line_width, share, baseline = np.frombuffer(b"".join(runs)).reshape(-1, RUN_WIDTH).T

    # For each run
    owner = np.arange(len(blocks)).repeat(np.fromiter(map(len, runs), np.intp, len(runs)) // (8 * RUN_WIDTH))
    pen = np.array(pen_numbers, np.intp)[np.array(first_pens)[owner] + brush.astype(np.intp)]
    (left, top, width), scale = boxes[:, owner], scales[owner]
    origin = np.rint(np.array((left + (width - line_width) * share, top + baseline)) * scale)
    whole = np.array([s.font_size * at > raster.MAX_SUBPIXEL_SIZE or font.face.colored for font, s, at in pens], bool)

    # For each glyph
    run = np.arange(len(count)).repeat(count.astype(np.intp))
    owner, pen, scale, origin = owner[run], pen[run], scale[run], origin.take(run, 1)
    number, x, y = glyph.astype(np.intp), x * scale, np.rint(y * scale)
    is_flat = number <= BACKGROUND
    quarters = np.where(whole[pen] | is_flat, 4 * np.rint(x), np.rint(4 * x)).astype(np.intp)
    keys, index = _distinct((pen << _GLYPH_BITS) + 4 * (number + _RAISE) + (quarters & 3))
    textures, table = _look_up(keys, pens)
    quads = table[:4].take(index, 1)
    column = quarters >> 2
    if np.count_nonzero(is_flat):
        quads[2, is_flat], y[is_flat] = np.maximum(y - column, 0)[is_flat], 0
    quads[0] += column
    quads[1] += y
    quads[:2] += origin
    quads /= scale

    color, own = colors.take(owner, 0), table[4:]
    if own.max(initial=-1) >= 0:
        own = own.T.take(index, 0)
        color = np.where(own < 0, color, own)
    shows = is_flat | (np.array([each is not None for each in textures], bool)[index] & (color[:, 3] > 0))
    kept = shows.nonzero()[0]
    return Quads(owner[kept], quads.take(kept, 1), color.take(kept, 0), textures, index[kept])


def _pens(blocks: Sequence[Block], scales: list[float]) -> tuple[list[Pen], list[int], list[int]]:
    """The distinct pens; a list of their numbers; and for each block, where those of its brushes begin in that."""
    pens: dict[Pen, int] = {}
    starts: dict[tuple[tuple[Brush, ...], float], int] = {}
    numbers: list[int] = []
    firsts: list[int] = []
    last, first = None, 0
    for block, scale in zip(blocks, scales, strict=True):
        if (key := (block[4], scale)) != last:
            last, first = key, starts.setdefault(key, len(numbers))
            if first == len(numbers):
                numbers += [pens.setdefault((font, style, scale), len(pens)) for font, style in block.brushes]
        firsts.append(first)
    return list(pens), numbers, firsts


def _distinct(keys: Array) -> tuple[list[int], Array]:
    """The values that occur, in order, and each key's index among them."""
    ordered = np.sort(keys)
    found = np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))
    return found.tolist(), found.searchsorted(keys)


def _look_up(keys: list[int], pens: list[Pen]) -> tuple[list[Texture | None], Array]:
    """For each key its texture, and a column of left, top, width, height and RGBA. A channel of -1 is the label's."""
    textures: list[Texture | None] = []
    numbers: list[float] = []
    last = -1
    for key in keys:
        pen, variant = key >> _GLYPH_BITS, (key & (1 << _GLYPH_BITS) - 1) - 4 * _RAISE
        if pen != last:
            last, (font, style, scale) = pen, pens[pen]
            size, color = style.font_size * scale, style.color or (-1, -1, -1, -1)
            strike = raster.cache.strike(font, size) if size > SMALLEST_SIZE else None
        texture, kind = None, variant >> 2
        if kind == BACKGROUND:
            top, height = background_rows(style, scale)
            numbers += (0, top, 0, height, *(style.background_color or color))
        elif kind < BACKGROUND:
            top, height = rule_rows(style, scale, "UNDERLINE" if kind == UNDERLINE else "STRIKEOUT")
            numbers += (0, top, 0, height, *color)
        elif strike is None or (glyph := strike[variant]) is None:
            numbers += (0, 0, 0, 0, *color)
        else:
            texture = glyph[0]
            numbers += glyph[1:5]
            numbers += (255, 255, 255, color[3]) if glyph[5] else color
        textures.append(texture)
    return textures, np.array(numbers, float).reshape(-1, 8).T
