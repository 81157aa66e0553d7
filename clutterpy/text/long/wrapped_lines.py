"""The lines of a long, wrapped paragraph. Their measures are arrays, and a `Line` is made only when it is asked for."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import shaping
from ..fonts import dependent_caches
from ..paragraph import SLACK, Cell, Line
from ..shaping import Item, Run
from ..style import StyleRuns
from .analysis import Analysis
from .wrapping import Wrapping


class _Excerpt(NamedTuple):
    """All that a line needs of its paragraph."""

    text: str
    items: tuple[Item, ...]
    styles: StyleRuns
    rtl: bool


# An edit moves the later lines to other offsets. They find their glyphs and their ink again by their content.
_shared = lru_cache(maxsize=1024)(Line)
dependent_caches.append(_shared.cache_clear)


class _SharedLine(Line):
    """Shows a line that was made from an excerpt, but answers in the offsets of the paragraph."""

    __slots__ = ("_inner", "_origin")
    indirect = True

    def __init__(self, analysis: Analysis, start: int, end: int, shown: int, width: float, stretched: bool) -> None:
        self.start, self.end, self.width, self.rtl = start, end, width, analysis.directions.rtl
        self._origin = origin = max(start - shaping.CONTEXT, 0)
        text, items = analysis.text[origin : shown + shaping.CONTEXT], tuple(analysis.items(start, shown, origin))
        excerpt = _Excerpt(text, items, ((0, analysis.styles[0][1]),), self.rtl)
        self._inner = _shared(excerpt, start - origin, shown - origin, shown - origin, width * stretched, stretched)
        self.look, self.stretched = None, stretched

    @property
    def pieces(self) -> tuple[str, list[Item]] | None:
        return self._inner.pieces

    @property
    def runs(self) -> list[Run]:
        return self._inner.runs

    @property
    def cells(self) -> list[Cell]:
        origin = self._origin
        return [
            Cell(left, right, start + origin, end + origin, rtl) for left, right, start, end, rtl in self._inner.cells
        ]

    def to_paint(self, left: float, right: float) -> Line:
        return self._inner


class WrappedLines:
    """A sequence of lines. `tops` has the top of each, and then the bottom of the last."""

    def __init__(self, analysis: Analysis, wrapping: Wrapping, width: float, justify: bool, spacing: float) -> None:
        self._analysis, self._lines = analysis, dict[int, Line]()
        self._starts, self._ends = starts, ends = wrapping.bounds[:-1], wrapping.bounds[1:]
        reach, stops, solid = analysis.reach, analysis.stops, wrapping.solid
        before = solid.searchsorted(ends)
        trimmed = np.maximum(np.where(before, solid[before - 1] + 1, 0), starts)
        self._shown = shown = stops[stops.searchsorted(trimmed)]
        if reach[-1] - reach[starts[-1]] <= width + SLACK:
            shown[-1] = ends[-1]
        self._stretched = np.zeros(len(starts), bool)
        if justify:
            spaces = analysis.codes == ord(" ")
            gaps = np.flatnonzero(spaces[1:] & ~spaces[:-1]) + 1
            self._stretched[:-1] = (gaps.searchsorted(shown) > gaps.searchsorted(starts, "right"))[:-1]
        self._widths = np.where(self._stretched, width, reach[shown] - reach[starts])
        self._ascents, self._descents = self._extents()
        self.tops = np.append(0, np.rint((self._ascents + self._descents) * spacing).astype(np.intp).cumsum())
        self.width = float(self._widths.max())

    def __len__(self) -> int:
        return len(self._starts)

    def __iter__(self) -> Iterator[Line]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> Line:
        if (line := self._lines.get(index)) is None:
            columns = self._starts, self._ends, self._shown, self._widths, self._stretched
            line = _SharedLine(self._analysis, *(column[index].item() for column in columns))
            line.ascent, line.descent = int(self._ascents[index]), int(self._descents[index])
            self._lines[index] = line
        return line

    def first_reaching(self, y: float, offset: int) -> int:
        """The index of the first line that reaches down to `y` and on to `offset`, or else of the last."""
        return min(int(max(self.tops[1:].searchsorted(y), self._ends.searchsorted(offset))), len(self) - 1)

    def _extents(self) -> list[NDArray[np.intp]]:
        """The ascents and the descents: the largest among the items of each line."""
        analysis = self._analysis
        first = analysis.item_bounds.searchsorted(self._starts, "right") - 1
        last = analysis.item_bounds.searchsorted(self._shown)
        ranges, kinds = np.stack((first, last), axis=1).ravel(), np.append(analysis.item_kinds, 0)
        tables, empty = (
            (analysis.kinds.ascents, analysis.kinds.descents),
            shaping.line_extents([], analysis.styles[0][1]),
        )
        return [
            np.where(first < last, np.maximum.reduceat(np.array(table)[kinds], ranges)[::2], default)
            for table, default in zip(tables, empty, strict=True)
        ]
