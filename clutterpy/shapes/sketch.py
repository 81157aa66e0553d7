"""The line that stands for a shape's stroke in a draft. It is drawn with a round pen, and needs no outline."""

from __future__ import annotations

import math

import numpy as np

from renderlist.base.geometry import Array

# Where a line turns by less than this, a pointed corner lies within 2% of the pen's width of a round one.
_SMOOTH = math.radians(30)
_GAP = np.full((1, 2), np.nan)


def is_smooth(line: Array) -> bool:
    """Whether it is one contour, whose joins look the same in any style."""
    steps = np.diff(line[:, 0] + 1j * line[:, 1])
    steps = steps[steps != 0]
    turns = np.roll(steps, 1) * steps.conj()
    is_closed = bool(len(steps)) and (line[0] == line[-1]).all()
    return bool((np.abs(np.angle(turns if is_closed else turns[1:])) < _SMOOTH).all())


def trimmed(line: Array, start: float, end: float, offset: float) -> Array:
    """As `Path.trimmed`, for points with NaN between their contours."""
    lengths = np.hypot(*(line[1:] - line[:-1]).T)
    reached = np.concatenate(([0.0], np.fmax(lengths, 0).cumsum()))
    first = (start + offset) % 1 % 1
    last = first + end - start
    part = _between(line, reached, first, min(last, 1.0))
    return part if last <= 1 else np.concatenate((part, _GAP, _between(line, reached, 0.0, last - 1)))


def _between(line: Array, reached: Array, start: float, end: float) -> Array:
    start, end = start * reached[-1], end * reached[-1]
    if end - start <= 1e-12 * reached[-1]:
        return line[:0]
    low, high = reached.searchsorted(start, "right") - 1, reached.searchsorted(end)
    part = line[low : high + 1].copy()
    for index, at, distance in (0, low, start), (-1, high - 1, end):
        part[index] = line[at] + (line[at + 1] - line[at]) * (distance - reached[at]) / (reached[at + 1] - reached[at])
    return part
