"""A long paragraph on one line. It is cut into pieces, and only those near the view or the caret become objects.

The cuts depend on the text alone, so a glyph's place does not depend on the edits or the scrolling that led to it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from ..paragraph import Cell, Line, cells_of
from ..raster import MAX_EMS
from ..shaping import Run
from .analysis import CLUSTER, Analysis

_PIECE = 64


class _Pieces:
    """Piece `n` is `text[cuts[n] : cuts[n + 1]]`, within one item. Its *place* is its rank from the left."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, columns, items = analysis, analysis.columns, analysis.item_bounds
        clusters = np.flatnonzero(np.append(columns.marks >= CLUSTER, True))
        is_cut = np.zeros(len(analysis.text) + 1, bool)
        is_cut[items] = is_cut[clusters[clusters.searchsorted(np.arange(0, len(analysis.text), _PIECE))]] = True
        self.cuts = cuts = np.flatnonzero(is_cut)
        self._rows = np.append(0, np.add.reduceat(columns.counts, cuts[:-1], dtype=np.int32).cumsum())
        self.order = _visual_order(np.array(analysis.kinds.levels)[columns.kinds[cuts[:-1]]])
        self.places = np.empty_like(self.order)
        self.places[self.order] = np.arange(len(self.order))
        #: The left of each place, and then the right of the last.
        self.edges = np.append(0.0, np.diff(analysis.reach[cuts])[self.order].cumsum())

    def places_of(self, offsets: list[int]) -> list[int]:
        """Of the pieces that hold these characters, or are nearest to them."""
        places: list[int] = self.places[self.cuts[1:-1].searchsorted(offsets, "right")].tolist()
        return places

    def place_at(self, x: float) -> int:
        return int(self.edges[1:-1].searchsorted(x, "right"))

    def run(self, place: int) -> Run:
        piece, columns = self.order[place], self.analysis.columns
        start, end = self.cuts[piece : piece + 2].tolist()
        [item] = self.analysis.items(start, end)
        if item.blank is not None:
            run = Run("", item)
        else:
            run, step = Run.__new__(Run), -1 if item.level & 1 else 1
            rows = columns.glyphs[self._rows[piece] : self._rows[piece + 1]][::step]
            run.item, run.glyphs = item, rows[:, 0].astype(int).tolist()
            run.advances, run.x_offsets, run.y_offsets = rows[:, 1:].T.tolist()
            run.clusters = np.arange(start, end).repeat(columns.counts[start:end])[::step].tolist()
        run.x = float(self.edges[place])
        return run

    def cells(self, places: Iterable[int]) -> list[Cell]:
        """Of these places and their neighbours, from left to right."""
        cells, stops = [], self.analysis.stops
        for place in sorted({each + step for each in places for step in (-1, 0, 1)}):
            if 0 <= place < len(self.order):
                run = self.run(place)
                first, last = stops.searchsorted((run.item.start, run.item.end))
                cells += cells_of(run, stops[first : last + 1].tolist())
        return cells


class _Stretch(Line):
    """The glyphs of some neighbouring places, for painting."""

    __slots__ = ()

    def __init__(self, pieces: _Pieces, places: range) -> None:
        self._runs, self.look = [], None
        items = pieces.analysis.item_bounds
        for index, group in groupby(map(pieces.run, places), lambda run: items.searchsorted(run.item.start, "right")):
            runs = list(group)
            item, style = runs[0].item, runs[0].item.style
            if style.background_color or style.underline or style.strikethrough:
                # One blank run decorates the whole item, since a rectangle for each piece would show seams if rotated.
                ends = pieces.places_of([items[index - 1], items[index] - 1])
                left, right = pieces.edges[[min(ends), max(ends) + 1]].tolist()
                self._runs.append(blank := Run("", item._replace(blank=right - left)))
                blank.x = left
                bare = style._replace(background_color=None, underline=False, strikethrough=False)
                for run in runs:
                    run.item = run.item._replace(style=bare)
            self._runs += runs

    @property
    def pieces(self) -> None:
        return None

    def forget_glyphs(self) -> None:
        """It has nothing to shape them from, and is small."""


class WholeLine(Line):
    """`analysis` is called only when the line is painted or asked for positions."""

    __slots__ = ("_analysis", "_cut", "_painted")
    indirect = True

    def __init__(
        self, analysis: Callable[[], Analysis], length: int, width: float, rtl: bool, extents: tuple[int, int]
    ) -> None:
        self.start, self.end, self.width, self.rtl = 0, length, width, rtl
        (self.ascent, self.descent), self.look = extents, None
        self._analysis = analysis
        self._cut: _Pieces | None = None
        self._painted: tuple[range, Line] | None = None

    @property
    def pieces(self) -> None:
        return None

    @property
    def runs(self) -> list[Run]:
        return list(map(self._pieces.run, range(len(self._pieces.order))))

    @property
    def cells(self) -> list[Cell]:
        return self._pieces.cells(range(len(self._pieces.order)))

    def to_paint(self, left: float, right: float) -> Line:
        pieces = self._pieces
        overhang = MAX_EMS * pieces.analysis.kinds.largest_size
        places = range(pieces.place_at(left - overhang), pieces.place_at(right + overhang) + 1)
        if self._painted is None or self._painted[0] != places:
            self._painted = places, _Stretch(pieces, places)
        return self._painted[1]

    @property
    def _pieces(self) -> _Pieces:
        if self._cut is None:
            self._cut = _Pieces(self._analysis())
        return self._cut

    def _cells_by(self, offset: int) -> list[Cell]:
        return self._pieces.cells(self._pieces.places_of([offset - 1, offset]))

    def _cells_at(self, x: float) -> list[Cell]:
        return self._pieces.cells([self._pieces.place_at(x)])

    def _cells_bounding(self, start: int, end: int) -> list[Cell]:
        pieces = self._pieces
        inside = ((pieces.cuts[:-1] < end) & (pieces.cuts[1:] > start))[pieces.order]
        turns = np.flatnonzero(np.diff(inside, prepend=False, append=False))
        return pieces.cells([*turns.tolist(), *pieces.places_of([start, end - 1])])


def _visual_order(levels: NDArray[np.intp]) -> NDArray[np.intp]:
    """`segments.visual_order` for an array."""
    order = np.arange(len(levels))
    for level in range(levels.max(), 0, -1):
        inside = levels[order] >= level
        starts, ends = np.flatnonzero(np.diff(inside, prepend=False, append=False)).reshape(-1, 2).T
        places = np.flatnonzero(inside)
        order[places] = order[(starts + ends - 1).repeat(ends - starts) - places]
    return order
