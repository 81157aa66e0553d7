"""The line breaks of a long paragraph at one width.

One more character may move every later break, as it does among ideographs of equal width. So the table here tells,
for every offset, where a line that began there would end. An edit changes only the entries near it, and the lines
are then found by following the table from 0.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from ..changes import shared_ends, shared_items
from ..paragraph import SLACK, SPACES
from ..style import Style, Wrap
from . import breaks
from .analysis import Analysis

# Sums of advances are rounded differently after each edit. The table holds no entry that such an error could change.
_ROUNDING = 1e-5
# Breaking looks this many characters beyond the ends of a line.
_CONTEXT = 3
_UNSTYLED = ((0, Style()),)


class Wrapping:
    """`bounds` has the start of each line, and then the length. `line_end` decides what the table cannot."""

    def __init__(
        self, analysis: Analysis, width: float, wrap: Wrap, line_end: Callable[[int], int], old: Wrapping | None
    ) -> None:
        self._text, self._advances, self._width = analysis.text, analysis.advances, width
        self._marks, length = analysis.columns.marks, len(analysis.text)
        self._highest = self._lowest = reach = analysis.reach
        if self._advances.min() < 0:  # kerning can step backwards, and searching needs sorted numbers
            self._highest, self._lowest = np.maximum.accumulate(reach), np.minimum.accumulate(reach[::-1])[::-1]
        #: The offsets of all but the spaces, and the length.
        self.solid = np.flatnonzero(np.append(_not_spaces(analysis.codes), True))
        #: 0 where it is not known.
        self._ends: NDArray[np.int32] = np.zeros(length + 1, np.int32)
        low, high = (0, length) if old is None else self._inherit(old, analysis)
        starts = analysis.stops[slice(*analysis.stops.searchsorted((low, high)))]
        if len(starts):
            self._ends[starts] = self._line_ends(analysis, starts, wrap)
        self.bounds = self._follow(reach, line_end)

    def _inherit(self, old: Wrapping, analysis: Analysis) -> tuple[int, int]:
        """Copy the entries that still hold. Returns the range of the others."""
        length, old_length = len(self._text), len(old._text)
        head, tail = shared_ends(old._text, self._text, _UNSTYLED, _UNSTYLED)
        head, tail = shared_items(old._advances, self._advances, head, tail)
        head, tail = shared_items(old._marks, self._marks, head, tail)
        # A line may end in any number of spaces, so the last line to escape the edit stops short of them.
        before = self.solid.searchsorted(head - _CONTEXT)
        edge = int(analysis.stops[analysis.stops.searchsorted(self.solid[before - 1], "right") - 1]) if before else 0
        low = min(int(self._highest.searchsorted(analysis.reach[edge] - self._width - 2 * SLACK)), edge)
        tail = max(tail - _CONTEXT, 0)
        kept = old._ends[old_length - tail : old_length]
        self._ends[:low] = old._ends[:low]
        self._ends[length - tail : length] = (kept + (length - old_length)) * (kept > 0)
        return low, length - tail

    def _limits(
        self, reach: NDArray[np.float64], starts: NDArray[np.intp]
    ) -> tuple[NDArray[np.intp], NDArray[np.bool]]:
        """The last offset that fits a line from each start, and whether that is beyond doubt."""
        edges = reach[starts] + (self._width + SLACK)
        limits = self._highest.searchsorted(edges - _ROUNDING)
        return np.maximum(limits - 1, starts), limits == self._lowest.searchsorted(edges + _ROUNDING)

    def _line_ends(self, analysis: Analysis, starts: NDArray[np.intp], wrap: Wrap) -> NDArray[np.intp]:
        """`Paragraph.line_end` for many starts at once, with 0 where it is in doubt."""
        stops, origin = analysis.stops, starts[0]
        ends, sure = self._limits(analysis.reach, starts)
        ends = stops[stops.searchsorted(ends, "right") - 1]
        ends = self.solid[self.solid.searchsorted(ends)]
        if wrap is Wrap.WORD:
            answers = breaks.opportunities(analysis.codes[origin : ends.max() + 1])
            possible = np.flatnonzero(answers != breaks.NO)
            last = possible[possible.searchsorted(ends - origin, "right") - 1]
            breaking = (ends < len(self._text)) & (origin + last > starts)
            sure &= ~breaking | (answers[last] == breaks.YES)
            ends = np.where(breaking, origin + last, ends)
        ends = stops[np.maximum(stops.searchsorted(ends, "right") - 1, stops.searchsorted(starts, "right"))]
        return np.where(sure, ends, 0)

    def _follow(self, reach: NDArray[np.float64], line_end: Callable[[int], int]) -> NDArray[np.intp]:
        bounds, asked = [0], []
        # An iterator sees what is appended to its list, so `extend` follows the table until it meets a 0.
        following = map(self._ends.data.__getitem__, bounds)
        bounds.extend(takewhile(bool, following))
        while bounds[-1] < len(self._text):
            asked.append(len(bounds) - 1)
            bounds.append(line_end(bounds[-1]))
            bounds.extend(takewhile(bool, following))
        found = np.array(bounds, np.intp)
        if asked:
            lines = np.array(asked)[self._limits(reach, found[asked])[1]]
            self._ends[found[lines]] = found[lines + 1]
        return found


def _not_spaces(codes: NDArray[np.uint32]) -> NDArray[np.bool]:
    solid: NDArray[np.bool] = np.logical_and.reduce([codes != ord(space) for space in SPACES])
    return solid
