"""Shapes many lines into columns of numbers.

The sums are made in the order in which `Run`, `Line` and `Paragraph` make them, so that they round alike.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from renderlist.base.geometry import Array

from .fonts import harfbuzz
from .shaping import SPACED, Item

_glyph, _cluster = attrgetter("codepoint"), attrgetter("cluster")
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
        hb = harfbuzz()
        buffer, shape = hb.Buffer(), hb.shape
        infos: list[Any] = []
        places: list[Any] = []
        numbers: list[float] = []
        # Each item has the buffer to itself, since a font may join or kern across any separator.
        for text, items in zip(texts, lines, strict=True):
            for start, end, font, style, level, script, blank in items:
                if blank is None:
                    spacing = style.letter_spacing
                    buffer.clear_contents()
                    buffer.add_str(text, start, end - start)
                    buffer.direction, buffer.script = "rtl" if level & 1 else "ltr", script or "Latn"
                    shape(font.hb, buffer, SPACED if spacing else None)
                    infos += buffer.glyph_infos
                    places += buffer.glyph_positions
                    numbers += (
                        len(infos),
                        font.unit * style.font_size,
                        style.rise,
                        spacing and spacing * (script != "Arab"),
                    )
                else:
                    infos.append(_Blank(start))
                    places.append(infos[-1])
                    numbers += len(infos), blank, 0.0, 0.0
        self._texts, self._infos = texts, infos
        self.run_counts = np.fromiter(map(len, lines), np.intp, len(lines))
        table = np.array(numbers, float).reshape(-1, 4).T
        ends = table[0].astype(np.intp)
        self.glyph_counts = ends - np.concatenate(([0], ends[:-1]))
        unit, rise, spacing = table[1:].repeat(self.glyph_counts, 1)
        self.glyphs = np.fromiter(map(_glyph, infos), np.intp, len(infos))
        self.advances, self.x_offsets, up = (
            np.fromiter(map(each, places), np.intp, len(infos)) * unit for each in _PLACE
        )
        self.y_offsets = -up - rise
        if spacing.any():
            is_last = np.diff(self.clusters, append=-1) != 0
            is_last[ends[ends > 0] - 1] = True
            self.advances = np.where(is_last & (spacing != 0), np.maximum(self.advances + spacing, 0.0), self.advances)

    @cached_property
    def clusters(self) -> Array:
        return np.fromiter(map(_cluster, self._infos), np.intp, len(self._infos))

    def reach(self) -> Array:
        """A row for each line: the width of its text before each offset. The last column is the whole width."""
        lines, columns = len(self._texts), max(map(len, self._texts)) + 1
        line = np.arange(lines).repeat(self.run_counts).repeat(self.glyph_counts)
        advances = np.bincount(line * columns + self.clusters + 1, self.advances, lines * columns)
        return advances.reshape(lines, columns).cumsum(1, dtype=float)

    def positions(self) -> tuple[Array, Array, Array]:
        """The x of each glyph in its line, and the left and the right of each run."""
        pens, widths = _running_sums(self.advances, self.glyph_counts)
        lefts = np.zeros(len(widths))
        if self.run_counts.max(initial=0) > 1:
            lefts, _ = _running_sums(widths, self.run_counts)
            pens, _ = _running_sums(self.advances, self.glyph_counts, lefts)
        return pens + self.x_offsets, lefts, lefts + widths


def _running_sums(values: Array, counts: Array, initial: Array | float = 0.0) -> tuple[Array, Array]:
    """In groups of `counts` values: the sum before each value, and that of each group."""
    filled = np.arange(counts.max(initial=0) + 1) < counts[:, None]
    table = np.zeros(filled.shape)
    table[:, 0] = initial
    table[:, 1:][filled[:, :-1]] = values
    table = table.cumsum(1)
    return table[filled], table[:, -1]
