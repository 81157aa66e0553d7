"""Turns the runs of many labels into textured rectangles in one pass, each label at its own place, scale and colour.

The arithmetic is that of `painting`, step for step, so that the two give the same pixels.
"""

from __future__ import annotations

from itertools import chain

import numpy as np

from renderlist.base.geometry import Array, spans
from renderlist.toolkit import Quads

from . import raster
from .blocks import Brush
from .fonts import Font
from .glyph_table import BOX, COLORED, HANDLE, WIDTH, GlyphTable
from .painting import background_rows, rule_rows
from .runs import COLOR, LEFT, ROOM, TOP, Runs
from .style import Style

_LABELS_OWN = -1, -1, -1, -1
# The rows of the working table: those of `Quads.values`, then the scale, the origin, a key and the run.
_TINT, _ALPHA, _HANDLE, _SCALE, _ORIGIN, _KEY, _RUN, _ROWS = slice(4, 8), 7, 8, 9, slice(10, 12), 12, 13, 14
#: A brush at a scale.
Pen = tuple[Font, Style, float]


def quads_of(labels: Runs, pictures: GlyphTable) -> Quads:
    indices, scales = labels.labels[:2]
    pens, pen = _pens(labels.brushes, scales.tolist())
    sizes = [(font, style.font_size * scale) for font, style, scale in pens]

    # For each run
    owner = np.arange(len(indices)).repeat(np.fromiter(map(len, labels.brushes), np.intp, len(indices)))
    count, _, _, line_width, share, baseline = labels.runs
    setting, runs = labels.settings.take(owner, 1), np.zeros((_ROWS, len(owner)))
    runs[_TINT], runs[_SCALE], runs[_RUN] = setting[COLOR], scales.take(owner), np.arange(len(owner))
    runs[_ORIGIN] = setting[LEFT] + (setting[ROOM] - line_width) * share, setting[TOP] + baseline
    runs[_ORIGIN] = np.rint(runs[_ORIGIN] * runs[_SCALE])
    runs[_KEY] = np.array(pictures.first_keys(sizes)).take(pen)
    if any([style.color for _, style, _ in pens]):
        own = np.array([style.color or _LABELS_OWN for _, style, _ in pens]).T.take(pen, 1)
        runs[_TINT] = np.where(own < 0, runs[_TINT], own)

    # For each glyph
    count = count.astype(np.intp)
    quads, (number, x, y) = runs.repeat(count, 1), labels.glyphs
    x = x * quads[_SCALE]
    quarters = np.rint(4 * x)
    if any(whole := [size > raster.MAX_SUBPIXEL_SIZE or font.face.colored for font, size in sizes]):
        quarters = np.where(np.array(whole)[pen].repeat(count), 4 * np.rint(x), quarters)
    quarters = quarters.astype(np.intp)
    found = pictures.find((quads[_KEY] + 4 * number).astype(np.intp) + (quarters & 3))
    quads[:4], quads[_HANDLE] = found[BOX], found[HANDLE]
    quads[0] += quarters >> 2
    quads[1] += np.rint(y * quads[_SCALE])
    if any([font.face.colored for font, _ in sizes]):
        quads[_TINT.start : _ALPHA, found[COLORED] > 0] = 255
    if np.count_nonzero(shows := found[WIDTH] * quads[_ALPHA]) < len(shows):
        quads = quads.compress(shows > 0, 1)

    if (decorations := _decorations(pens, pen, np.rint(labels.runs[1:3] * runs[_SCALE]), runs)) is not None:
        # Backgrounds lie under all of a label's glyphs, and rules over them.
        layers, quads = np.append(np.ones(quads.shape[1]), decorations[0]), np.hstack((quads, decorations[1]))
        order = (3 * owner[quads[_RUN].astype(np.intp)] + layers) * len(owner) + quads[_RUN]
        quads = quads.take(order.argsort(kind="stable"), 1)
    quads[:2] += quads[_ORIGIN]
    quads[:4] /= quads[_SCALE]
    quads[2:4] += quads[:2]
    counts = np.bincount(owner.take(quads[_RUN].astype(np.intp)), minlength=len(indices))
    return Quads(indices.astype(np.intp), counts, quads[:_SCALE])


def _pens(brushes: list[tuple[Brush, ...]], scales: list[float]) -> tuple[list[Pen], Array]:
    """The distinct pens, and the number of each run's."""
    if len(brushes[0]) == 1 and brushes.count(brushes[0]) == scales.count(scales[0]) == len(scales):
        return [(*brushes[0][0], scales[0])], np.zeros(len(scales), np.intp)
    # Labels of one pattern share their tuple of brushes, and hashing it would cost more than all else here.
    keys = list(zip(map(id, brushes), scales, strict=True))
    pens: dict[Pen, int] = {}
    numbers = {
        key: [pens.setdefault((font, style, key[1]), len(pens)) for font, style in own]
        for key, own in dict(zip(keys, brushes, strict=True)).items()
    }
    return list(pens), np.fromiter(chain.from_iterable(map(numbers.__getitem__, keys)), np.intp)


def _decorations(pens: list[Pen], pen: Array, ends: Array, runs: Array) -> tuple[Array, Array] | None:
    """The layer of each background and rule, and its column for the working table. `ends` is each run's two ends."""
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
    (left, right), quads = ends[:, run], runs[:, run]
    quads[:4] = left, rows[:, 2], np.maximum(right - left, 0), rows[:, 3]
    quads[_TINT] = np.where(rows[:, 4:].T < 0, quads[_TINT], rows[:, 4:].T)
    return rows[:, 1], quads
