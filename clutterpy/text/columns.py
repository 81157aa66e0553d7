"""Shapes many lines into columns of numbers.

The sums are made in the order in which `Run`, `Line` and `Paragraph` make them, so that they round alike.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from renderlist.base.geometry import Array

from .fonts import Font, harfbuzz
from .pairs import pairs_of
from .shaping import SPACED, Item, goes_by_pairs

_INFO = attrgetter("cluster"), attrgetter("codepoint")
_PLACE = attrgetter("x_advance"), attrgetter("x_offset"), attrgetter("y_offset")


class _Blank(NamedTuple):
    """Stands for HarfBuzz's two records of a glyph, where there is a tab or a control character."""

    cluster: int
    codepoint: int = -1
    x_advance: int = 1
    x_offset: int = 0
    y_offset: int = 0


class Shaped:
    """Each line is a text, and items of it from left to right. An item gives a run.

    `run_counts` has a number for each line and `glyph_counts` one for each run. The other columns have one for each
    glyph, and mean what they do in a `Run`.
    """

    def __init__(self, texts: Sequence[str], lines: Sequence[Sequence[Item]]) -> None:
        simple: defaultdict[Font, dict[int, str]] = defaultdict(dict)
        others: dict[int, tuple[str, Item]] = {}
        numbers: list[float] = []
        run = 0
        for text, items in zip(texts, lines, strict=True):
            for item in items:
                start, end, font, style, _, script, blank = item
                if blank is not None:
                    others[run] = text, item
                    numbers += 0, blank, 0.0, 0.0
                elif goes_by_pairs(piece := text[start:end], item):
                    simple[font][run] = piece
                    numbers += start, font.unit * style.font_size, style.rise, 0.0
                else:
                    others[run] = text, item
                    numbers += 0, font.unit * style.font_size, style.rise, style.letter_spacing * (script != "Arab")
                run += 1
        parts = [_looked_up(font, pieces) for font, pieces in simple.items()]
        if others or not parts:
            parts.append(_shaped(others))
        table = np.hstack(parts)
        if len(parts) > 1:
            table = table.take(table[0].argsort(kind="stable"), 1)
        runs, clusters, self.glyphs = table[:3]
        origin, unit, rise, spacing = np.array(numbers, float).reshape(-1, 4).T.take(runs, 1)
        self._texts, self._clusters = texts, clusters + origin.astype(np.intp)
        self.run_counts = np.fromiter(map(len, lines), np.intp, len(lines))
        self.glyph_counts = np.bincount(runs, minlength=run)
        self.advances, self.x_offsets, up = table[3:] * unit
        self.y_offsets = -up - rise
        if spacing.any():
            is_last = (np.diff(clusters, append=-1) != 0) | (np.diff(runs, append=-1) != 0)
            self.advances = np.where(is_last & (spacing != 0), np.maximum(self.advances + spacing, 0.0), self.advances)

    @cached_property
    def reach(self) -> Array:
        """A row for each line: the width of its text before each offset. The last column is the whole width."""
        lines, columns = len(self._texts), max(map(len, self._texts)) + 1
        line = np.arange(lines).repeat(self.run_counts).repeat(self.glyph_counts)
        advances = np.bincount(line * columns + self._clusters + 1, self.advances, lines * columns)
        return advances.reshape(lines, columns).cumsum(1, dtype=float)

    def positions(self) -> tuple[Array, Array, Array]:
        """The x of each glyph in its line, and the left and the right of each run."""
        pens, widths = _running_sums(self.advances, self.glyph_counts)
        lefts = np.zeros(len(widths))
        if self.run_counts.max(initial=0) > 1:
            lefts, _ = _running_sums(widths, self.run_counts)
            pens, _ = _running_sums(self.advances, self.glyph_counts, lefts)
        return pens + self.x_offsets, lefts, lefts + widths


def _shaped(runs: dict[int, tuple[str, Item]]) -> Array:
    """A column for each glyph: its run, its cluster, its number, and its advance and offsets in the font's units."""
    hb = harfbuzz()
    buffer, shape = hb.Buffer(), hb.shape
    infos: list[Any] = []
    places: list[Any] = []
    counts = []
    # Each item has the buffer to itself, since a font may join or kern across any separator.
    for text, (start, end, font, style, level, script, blank) in runs.values():
        if blank is None:
            buffer.clear_contents()
            buffer.add_str(text, start, end - start)
            buffer.direction, buffer.script = "rtl" if level & 1 else "ltr", script or "Latn"
            shape(font.hb, buffer, SPACED | font.features if style.letter_spacing else font.features)
            infos += buffer.glyph_infos
            places += buffer.glyph_positions
        else:
            infos.append(_Blank(start))
            places.append(infos[-1])
        counts.append(len(infos))
    columns = [np.fromiter(map(each, infos), np.intp, len(infos)) for each in _INFO]
    columns += [np.fromiter(map(each, places), np.intp, len(infos)) for each in _PLACE]
    return np.array((np.fromiter(runs, np.intp).repeat(np.diff([0, *counts])), *columns))


def _looked_up(font: Font, runs: dict[int, str]) -> Array:
    """The same for pieces of ASCII. Clusters count from the start of each piece."""
    owners, *columns = pairs_of(font).shape(list(runs.values()))
    table = np.zeros((6, len(owners)), np.intp)
    table[:4] = np.fromiter(runs, np.intp, len(runs))[owners], *columns
    return table


def _running_sums(values: Array, counts: Array, initial: Array | float = 0.0) -> tuple[Array, Array]:
    """In groups of `counts` values: the sum before each value, and that of each group."""
    filled = np.arange(counts.max(initial=0) + 1) < counts[:, None]
    table = np.zeros(filled.shape)
    table[:, 0] = initial
    table[:, 1:][filled[:, :-1]] = values
    table = table.cumsum(1)
    return table[filled], table[:, -1]
