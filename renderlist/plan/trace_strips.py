"""Draws a trace from its upper and lower edge, at a cost that hardly depends on the number of its points.

A *band* is a stretch that runs one way in x, so a round pen covers one interval of each upright line through it.
Those intervals are found for four samples in each column of pixels. A *strip* is a quad over four such columns.
"""

from __future__ import annotations

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from ..resources.trace import Trace
from .commands import Stream

_SAMPLES, _COLUMNS = 4, 4
_STRIP = _SAMPLES * _COLUMNS
# In device pixels. The work grows with the pen's width.
_MIN_WIDTH, _MAX_WIDTH = 2 / _SAMPLES, 64
# Heights are whole 256ths of a pixel and within this range, so that float32 sums of them are exact.
_LOWEST, _HIGHEST = -2.0 * _MAX_WIDTH, 2.0**15
_NO_HEIGHTS = np.array([[_HIGHEST], [_LOWEST]], np.float32)
# A point on the line between two samples must fall the same way however its sum was rounded.
_TIE = 1e-5
_MAX_EXTENT = 1e9
# A sketch that could need more samples than this is drawn from its outline, which takes less memory.
_MAX_SKETCHED = 2**25


class _Bands(NamedTuple):
    """`travel` is the distance along x up to each point. A band runs from the point `first` to the point `last`."""

    travel: Array
    first: Array
    last: Array


class _Line(NamedTuple):
    """A trace on the device, with x in samples; and its item and its crop."""

    x: Array
    y: Array
    starts: Array
    item: int
    crop: list[float]


class Strips:
    """Gathers the traces of a plan. Sketches with one pen are worked out together."""

    def __init__(self) -> None:
        self._groups: defaultdict[tuple[int, float, int], list[_Line]] = defaultdict(list)

    def take(self, item: int, trace: Trace, matrix: Array, crop: Array) -> bool:
        """False if the trace must be drawn from its outline."""
        a, b, c, d, tx, ty, *w = matrix.tolist()
        across, down = trace.width * math.hypot(a, c), trace.width * math.hypot(b, d)
        if w != [0, 0, 1] or max(across, down) > _MAX_WIDTH or ((b or c) and not trace.sketch):
            return False
        down /= fading(trace, matrix)
        x, y = trace.x * (a * _SAMPLES) + (tx * _SAMPLES + _TIE), trace.y * d + ty
        if b or c:
            x, y = x + trace.y * (c * _SAMPLES), y + trace.x * b
        steps = x[1:] - x[:-1]
        if trace.sketch:
            turns = np.count_nonzero((steps[1:] < 0) != (steps[:-1] < 0)) + len(trace.starts)
            if np.abs(steps).sum() + turns * _STRIP * (2 + across) > _MAX_SKETCHED:
                return False
        elif abs(x[-1] - x[0]) > _MAX_EXTENT or steps.min(initial=0) < 0 < steps.max(initial=0):
            return False
        # Sums round differently in company, and an exact picture must not depend on that.
        key = max(round(across * _SAMPLES), 2), down, -1 if trace.sketch else item
        self._groups[key].append(_Line(x, y, trace.starts, item, crop.tolist()))
        return True

    def pieces(self, stream: Stream) -> list[tuple[Array, Array, Array]]:
        """The item, device box and pointer of each strip."""
        return [_strips(lines, taps, down, stream) for (taps, down, _), lines in self._groups.items()]


def fading(trace: Trace, matrix: Array) -> float:
    """A pen that is too thin for the samples is widened, and its opacity multiplied by this."""
    a, b, c, d = matrix[:4].tolist()
    return min(max(trace.width * max(math.hypot(a, c), math.hypot(b, d)) / _MIN_WIDTH, 1e-9), 1.0)


def _strips(lines: list[_Line], taps: int, down: float, stream: Stream) -> tuple[Array, Array, Array]:
    """The pen is `taps` samples wide and `down` pixels high."""
    xs, ys, starts, items, crops = zip(*lines, strict=True)
    offsets = np.cumsum([0, *map(len, xs[:-1])])
    x, y = (np.concatenate(each) if each[1:] else each[0] for each in (xs, ys))
    bands = _bands(x, np.concatenate(starts) + offsets.repeat([*map(len, starts)]))
    line = offsets.searchsorted(bands.first, "right") - 1
    start, end, crop = x[bands.first], x[bands.last], np.array(crops).T.take(line, 1)

    # Each band gets the strips that it reaches, and spare ones for its last samples to read.
    left = np.floor(np.maximum(np.minimum(start, end) - taps / 2, crop[0] * _SAMPLES) / _STRIP).astype(np.intp)
    right = np.ceil(np.minimum(np.maximum(start, end) + taps / 2, crop[2] * _SAMPLES) / _STRIP).astype(np.intp)
    drawn = np.maximum(right - left, 0)
    if not np.count_nonzero(drawn):
        return drawn[:0], np.empty((4, 0)), drawn[:0]
    held = drawn + -(-taps // _STRIP) * (drawn > 0)
    crossing, lowest, highest = _heights(x, y, bands, left * _STRIP + 0.5 - taps / 2, held * _STRIP)
    offset = np.abs(np.arange(taps + 1) * (2 / taps) - 1)
    rise = _rounded(down / 2 * np.sqrt(np.maximum(1 - np.where(offset * taps < 1.5, 0, offset) ** 2, 0)))
    top, bottom = _swept(crossing[0], lowest, rise), -_swept(-crossing[1], -highest, rise)

    strips, column = geo.spans(held.cumsum() - held, drawn), geo.spans(left, drawn) * _COLUMNS
    top, bottom = top.reshape(-1, _STRIP)[strips].T.copy(), bottom.reshape(-1, _STRIP)[strips].T.copy()
    boxes = np.array((column, np.floor(top.min(0)), column + _COLUMNS, np.ceil(bottom.max(0))))
    boxes = geo.intersect(boxes, crop.repeat(drawn, 1))
    shows = geo.which(geo.has_area(boxes))
    pointers = stream.add(np.concatenate((top, bottom)).take(shows, 1))
    return np.array(items)[line].repeat(drawn)[shows], boxes.take(shows, 1), pointers


def _bands(x: Array, starts: Array) -> _Bands:
    step = x[1:] - x[:-1]
    if len(starts) == 1 and step.min(initial=0) >= 0:
        return _Bands(x - x[0], starts, starts + len(x) - 1)
    jumps = starts[1:] - 1
    step[jumps] = 0
    # An upright segment goes on with the band that it is in.
    sloped = geo.which(step != 0)
    turns = sloped[1:][(step[sloped[1:]] > 0) != (step[sloped[:-1]] > 0)]
    step[jumps] = 1
    is_first = np.zeros(len(x), bool)
    is_first[turns] = is_first[starts] = True
    first = geo.which(is_first)
    last = np.append(first[1:], len(x))
    is_first[:], is_first[starts] = False, True
    last -= np.append(is_first[first[1:]], True)  # a contour's last band does not reach the next
    return _Bands(np.concatenate(([0.0], np.abs(step).cumsum())), first, last)


def _heights(x: Array, y: Array, bands: _Bands, origin: Array, count: Array) -> tuple[Array, Array, Array]:
    """At each band's `count` upright lines, one apart from x = `origin` on: the least and greatest y (2, n) where the
    band crosses; and the least and greatest y with the points that are nearest to that line counted too.
    """
    (travel, first, last), offset = bands, count.cumsum() - count
    start, end = x[first], x[last]
    each = (lambda values, times: values) if len(first) == 1 else np.repeat
    line = geo.spans(offset * 0, count) + each(origin, count)
    low, high = each(np.minimum(start, end), count), each(np.maximum(start, end), count)
    along = each(travel[first], count) + np.abs(np.minimum(np.maximum(line, low), high) - each(start, count))
    crossing = _rounded(np.interp(along, travel, y))
    # An end counts at the lines on both its sides, which gives an upright end its full width.
    crossing = np.where((line < high + 1) & (line > low - 1), crossing, _NO_HEIGHTS)
    lowest, highest = crossing.copy()

    points = np.diff(first, append=len(x))
    nearest = np.floor(x - each(origin - 0.5, points))
    inside = (nearest >= 0) & (nearest < each(count, points))
    nearest = nearest + each(offset, points)
    if np.count_nonzero(inside) < len(x):
        nearest, y = nearest[inside], y[inside]
    if len(nearest):
        runs = geo.run_starts(nearest)
        at = nearest[runs].astype(np.intp)
        lowest[at] = np.minimum(lowest[at], _rounded(np.minimum.reduceat(y, runs)))
        highest[at] = np.maximum(highest[at], _rounded(np.maximum.reduceat(y, runs)))
    return crossing, lowest, highest


def _swept(crossing: Array, lowest: Array, rise: Array) -> Array:
    """The top of what the pen covers at each sample. It reaches `rise` above each of the lines under it."""
    # Its rim meets only crossings, which gives a steep line its true width.
    top, last = crossing.copy(), len(rise) - 1
    for tap in range(1, last + 1):
        reached = crossing[tap:] if tap == last else lowest[tap:] - rise[tap]
        np.minimum(top[:-tap], reached, out=top[:-tap])
    return top


def _rounded(heights: Array) -> Array:
    steps = np.floor(np.minimum(np.maximum(heights, _LOWEST), _HIGHEST) * 256 + 0.37)
    return np.asarray(steps.astype(np.float32) / 256)
