"""Turns many blocks into textured rectangles in one pass, each at its own place, scale and colour.

The arithmetic is that of `painting`, step for step, so that the two give the same pixels.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from renderlist import Texture
from renderlist.base.geometry import Array, spans
from renderlist.toolkit import Quads

from . import raster
from .blocks import GLYPH_WIDTH, RUN_WIDTH, Block
from .fonts import Font
from .painting import SMALLEST_SIZE, background_rows, rule_rows
from .style import Style

# A look-up key is a pen, a glyph and a quarter of a pixel. Glyph numbers are raised, since that of a blank is -1.
_RAISE, _GLYPH_BITS = 1, 26
_glyphs, _runs = itemgetter(1), itemgetter(2)
_LABELS_OWN, _NO_INK = (-1, -1, -1, -1), (None, 0, 0, 0, 0, False)
#: A brush at a scale.
Pen = tuple[Font, Style, float]


def quads_of(blocks: Sequence[Block], boxes: Array, scales: Array, colors: Array) -> Quads:
    """`boxes` (3, n) is the x, y and width of each block's content box, and `colors` is (n, 4)."""
    pens, pen = _pens(blocks, scales.tolist())
    number, x, y = np.frombuffer(b"".join(map(_glyphs, blocks))).reshape(-1, GLYPH_WIDTH).T
    runs = list(map(_runs, blocks))
    count, *ends, line_width, share, baseline = np.frombuffer(b"".join(runs)).reshape(-1, RUN_WIDTH).T

    # For each run
    owner = np.arange(len(blocks)).repeat(np.fromiter(map(len, runs), np.intp, len(runs)) // (8 * RUN_WIDTH))
    (left, top, width), scale, color = boxes[:, owner], scales[owner], colors[owner]
    origin = np.rint(np.array((left + (width - line_width) * share, top + baseline)) * scale)
    if any(style.color for _, style, _ in pens):
        own = np.array([style.color or _LABELS_OWN for _, style, _ in pens])[pen]
        color = np.where(own < 0, color, own)
    whole = np.array([s.font_size * at > raster.MAX_SUBPIXEL_SIZE or font.face.colored for font, s, at in pens], bool)

    # For each glyph
    run = np.arange(len(count)).repeat(count.astype(np.intp))
    x, y = x * scale[run], np.rint(y * scale[run])
    quarters = (np.where(whole[pen][run], 4 * np.rint(x), np.rint(4 * x)) if whole.any() else np.rint(4 * x)).astype(
        np.intp
    )
    keys, index = _distinct((pen << _GLYPH_BITS)[run] + 4 * (number.astype(np.intp) + _RAISE) + (quarters & 3))
    textures, table = _look_up(keys, pens)
    kept = ((table[2] > 0)[index] & (color[:, 3] > 0)[run]).nonzero()[0]
    run, index = run[kept], index[kept]
    quads, tints = table[:4].take(index, 1), color.take(run, 0)
    quads[0] += quarters[kept] >> 2
    quads[1] += y[kept]
    if table[4].any():
        tints[table[4, index] > 0, :3] = 255

    if decorations := _decorations(pens, pen, np.rint(np.array(ends) * scale), color):
        # Backgrounds lie under all of a label's glyphs, and rules over them.
        layers, more_runs, more_quads, more_tints = decorations
        layers, run = np.append(np.ones(len(run), np.intp), layers), np.append(run, more_runs)
        order = np.argsort((3 * owner[run] + layers) * len(owner) + run, kind="stable")
        quads, tints = np.hstack((quads, more_quads)).take(order, 1), np.vstack((tints, more_tints)).take(order, 0)
        run, index = run[order], np.append(index, np.full(len(more_runs), len(textures)))[order]
        textures.append(None)
    quads[:2] += origin.take(run, 1)
    return Quads(owner[run], quads / scale[run], tints, textures, index)


def _pens(blocks: Sequence[Block], scales: list[float]) -> tuple[list[Pen], Array]:
    """The distinct pens, and the number of each run's."""
    pens: dict[Pen, int] = {}
    known: dict[tuple[int, float], list[int]] = {}
    numbers: list[int] = []
    for block, scale in zip(blocks, scales, strict=True):
        # Blocks of one pattern share their tuple of brushes, and hashing it would cost more than all else here.
        if (own := known.get(key := (id(block[4]), scale))) is None:
            own = known[key] = [pens.setdefault((font, style, scale), len(pens)) for font, style in block.brushes]
        numbers += own
    return list(pens), np.array(numbers, np.intp)


def _distinct(keys: Array) -> tuple[list[int], Array]:
    """The values that occur, in order, and each key's index among them."""
    ordered = np.sort(keys)
    found = np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))
    return found.tolist(), found.searchsorted(keys)


def _look_up(keys: list[int], pens: list[Pen]) -> tuple[list[Texture | None], Array]:
    """For each key its texture, and a column of left, top, width, height and whether it has colours of its own."""
    glyphs, last, strike = [], -1, None
    for key in keys:
        if key >> _GLYPH_BITS != last:
            font, style, scale = pens[last := key >> _GLYPH_BITS]
            size, first = style.font_size * scale, (last << _GLYPH_BITS) + 4 * _RAISE
            strike = raster.cache.strike(font, size) if size > SMALLEST_SIZE else None
        glyphs.append((strike is not None and strike[key - first]) or _NO_INK)
    textures, *columns = zip(*glyphs or [_NO_INK], strict=True)
    return list(textures), np.array(columns, float)


def _decorations(pens: list[Pen], pen: Array, ends: Array, color: Array) -> tuple[Array, Array, Array, Array] | None:
    """The layer, the run, the quad and the colour of each background and rule. `ends` is each run's left and right."""
    found = []
    for number, (_, style, scale) in enumerate(pens):
        if style.background_color:
            found.append((number, 0, *background_rows(style, scale), *style.background_color))
        for kind in ["UNDERLINE"] * style.underline + ["STRIKEOUT"] * style.strikethrough:
            found.append((number, 2, *rule_rows(style, scale, kind), *_LABELS_OWN))
    if not found:
        return None
    table = np.array(found, np.intp)
    counts = np.bincount(table[:, 0], minlength=len(pens))
    run = np.arange(len(pen)).repeat(counts[pen])
    rows = table[spans((counts.cumsum() - counts)[pen], counts[pen])]
    left, right = ends[:, run]
    quads = np.array((left, rows[:, 2], np.maximum(right - left, 0), rows[:, 3]))
    return rows[:, 1], run, quads, np.where(rows[:, 4:] < 0, color[run], rows[:, 4:])
