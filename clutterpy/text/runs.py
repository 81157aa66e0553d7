"""Sets many labels at once, each in its content box. Out come their runs and glyphs, as columns at no scale yet.

Lines and paragraphs of ASCII go straight from their characters to the columns. Any other label is first made a `Block`.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, compress
from math import inf
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from renderlist import Color
from renderlist.base.geometry import Array

from .blocks import GLYPH_WIDTH, LONGEST_SHARED, RUN_WIDTH, Brush, blocks_of, plain_line
from .fonts import Font, dependent_caches
from .format import Format
from .labelled import Labelled
from .pairs import pairs_of
from .paragraph import SLACK
from .style import Span

# The numbers of a setting. ROOM is the width of the content box. The last four are those of a line of ASCII.
FONT_SIZE, LEFT, TOP, ROOM, COLOR = 0, 1, 2, 3, slice(4, 8)
_WIDEST, _SHARE, _BASELINE, _HEIGHT, _SETTING_WIDTH = range(8, 13)
_pack_setting = struct.Struct(f"{_SETTING_WIDTH}d").pack
_numbers, _brushes = attrgetter("numbers"), attrgetter("brushes")


class Setting:
    """All that decides a label's glyphs, but for its text, its spans and the scale. Labels that are alike share one.

    `size` is that of the actor, and `box` is x0, y0, x1, y1 of its content.
    """

    __slots__ = ("brushes", "font", "form", "height", "numbers", "size", "width")

    def __init__(self, form: Format, size: tuple[float, float], box: tuple[float, ...], color: Color) -> None:
        left, top, right, bottom = box
        self.form, self.size, self.width, self.height = form, size, right - left, bottom - top
        item = form.plain_item
        #: The font in which `pairs` can shape its ASCII, if there is one.
        self.font: Font | None = item.font if item and item.font.face.bundled and form.font_size else None
        share, baseline, height, self.brushes = plain_line(form) if self.font else (0.0, 0.0, 0.0, ())
        widest = self.width + SLACK if form.flows else inf
        self.numbers = _pack_setting(form.font_size, left, top, self.width, *color, widest, share, baseline, height)


setting_of = lru_cache(maxsize=1024)(Setting)
dependent_caches.append(setting_of.cache_clear)

#: A label to set: a number to know it by, its scale, its setting, its text and spans, and the actor.
Label = tuple[int, float, Setting, str, tuple[Span, ...], Labelled]


class Runs(NamedTuple):
    """`labels` has a column for each label: its number, its scale, its text's width and height, and its largest font
    size. `settings` has the numbers of each one's setting. `runs` and `glyphs` are as in a `Block`.
    """

    labels: Array
    settings: Array
    runs: Array
    glyphs: Array
    #: For each label, that of each of its runs.
    brushes: list[tuple[Brush, ...]]


def numbers_of(settings: Sequence[Setting]) -> Array:
    """A column for each setting."""
    return np.frombuffer(b"".join(map(_numbers, settings))).reshape(-1, _SETTING_WIDTH).T


def runs_of(plain: dict[Font, list[Label]], others: list[Label]) -> Runs:
    """The `plain` labels have printable ASCII, no spans, and that `font` in their settings. The order changes."""
    parts = []
    for font, labels in plain.items():
        # A long text seldom fits one line.
        too_wide = [each for each in labels if len(each[3]) > LONGEST_SHARED]
        if short := [each for each in labels if len(each[3]) <= LONGEST_SHARED] if too_wide else labels:
            parts.append(_from_lines(font, short, too_wide))
        others += [each for each in too_wide if not each[2].form.only_wraps]
        if wrapped := [each for each in too_wide if each[2].form.only_wraps]:
            parts.append(_from_paragraphs(font, wrapped))
    if others:
        parts.append(_from_blocks(others))
    if len(parts) == 1:
        return parts[0]
    *tables, brushes = zip(*parts, strict=True)
    return Runs._make([*(np.concatenate(each, 1) for each in tables), [*chain.from_iterable(brushes)]])


def _from_lines(font: Font, labels: list[Label], too_wide: list[Label]) -> Runs:
    """Those that must wrap or have an ellipsis are left out, and added to `too_wide`."""
    indices, scales, settings, texts, _, _ = zip(*labels, strict=True)
    numbers, brushes = numbers_of(settings), list(map(_brushes, settings))
    glyphs, pens = _placed(font, texts, numbers[FONT_SIZE])
    widths = np.rint(pens[:, -1] / (font.unit * numbers[FONT_SIZE])) * font.unit * numbers[FONT_SIZE]
    table = np.array((indices, scales, widths, numbers[_HEIGHT], numbers[FONT_SIZE]))
    if np.count_nonzero(is_over := widths > numbers[_WIDEST]):
        too_wide += compress(labels, is_over.tolist())
        fits = ~is_over
        table, numbers, glyphs, pens = table[:, fits], numbers[:, fits], glyphs[fits], pens[fits]
        brushes = list(compress(brushes, fits.tolist()))
    return Runs(table, numbers, *_columns(glyphs, pens, table[2], numbers[_SHARE], numbers[_BASELINE]), brushes)


def _from_paragraphs(font: Font, labels: list[Label]) -> Runs:
    """Each line is a run. A label has found its breaks already, when it was measured."""
    indices, scales, settings, *_ = zip(*labels, strict=True)
    numbers, sizes, brushes = numbers_of(settings), [], []
    lines: list[tuple[str, float, int, int]] = []
    for owner, (_, _, setting, _, _, actor) in enumerate(labels):
        own = actor._text_document(setting.form).paragraphs[0].wrapped_texts(setting.width, setting.form.wrap)
        shown = [(text, width, owner, number) for number, (text, width) in enumerate(own) if text]
        sizes.append((max([width for _, width in own]), len(own)))
        brushes.append(setting.brushes * len(shown))
        lines += shown
    widest, count = np.array(sizes).T
    table = np.array((indices, scales, widest, count * numbers[_HEIGHT], numbers[FONT_SIZE]))
    if not lines:
        return Runs(table, numbers, np.empty((RUN_WIDTH, 0)), np.empty((GLYPH_WIDTH, 0)), brushes)
    texts, widths, owners, places = zip(*lines, strict=True)
    each = numbers.take(owners, 1)
    baselines = each[_HEIGHT] * places + each[_BASELINE]
    return Runs(
        table, numbers, *_columns(*_placed(font, texts, each[FONT_SIZE]), widths, each[_SHARE], baselines), brushes
    )


def _placed(font: Font, texts: Sequence[str], sizes: Array) -> tuple[Array, Array]:
    """A row for each text: its glyphs as `Pairs.table` has them, and the x of each. The last x is its right end."""
    glyphs, advances = pairs_of(font).table(texts)
    pens = np.zeros(glyphs.shape)
    # The sums are made as `columns` makes them, so that they round alike.
    (advances[:, :-1] * (font.unit * sizes)[:, None]).cumsum(1, out=pens[:, 1:])
    return glyphs, pens


def _columns(glyphs: Array, pens: Array, widths: Any, shares: Array, baselines: Array) -> tuple[Array, Array]:
    """The runs and the glyphs of lines that are one run each."""
    drawn = glyphs != 0
    runs, columns = np.zeros((RUN_WIDTH, len(glyphs))), np.zeros((GLYPH_WIDTH, np.count_nonzero(drawn)))
    runs[0], runs[2], runs[3], runs[4], runs[5] = drawn.sum(1), pens[:, -1], widths, shares, baselines
    columns[0], columns[1] = glyphs[drawn], pens[drawn]
    return runs, columns


def _from_blocks(labels: list[Label]) -> Runs:
    requests = [(actor, (each.form, text, spans), each.width, each.height) for _, _, each, text, spans, actor in labels]
    indices, scales, settings, *_ = zip(*labels, strict=True)
    columns: Any = zip(*blocks_of(requests), strict=True)
    widths, glyphs, runs, heights, brushes, largest = columns
    return Runs(
        np.array((indices, scales, widths, heights, largest), float),
        numbers_of(settings),
        np.frombuffer(b"".join(runs)).reshape(-1, RUN_WIDTH).T,
        np.frombuffer(b"".join(glyphs)).reshape(-1, GLYPH_WIDTH).T,
        list(brushes),
    )
