"""A line through many points, which is drawn from the points themselves wherever it can be."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..base.errors import InvalidValueError
from ..base.geometry import Array
from .outline import LINE, MOVE, Outline
from .path import MAX_COORDINATE
from .stroke import MAX_EXTENT, LineCap, LineJoin, stroke
from .vertex_buffer import rows_of

MAX_POINTS = 10_000_000


class Trace(Outline):
    """What a round pen of `width` covers along `points` (n, 2). It is lifted before each of the indices `starts`.

    `plan.trace_strips` draws it without its outline. That is right if each contour runs one way in x. Other traces
    blend twice where they turn back or cross, so they are drawn in that way only if they are a `sketch`.
    """

    __slots__ = ("_outline", "sketch", "starts", "width", "x", "y")

    def __init__(self, points: Array, starts: Array, width: float, sketch: bool = False) -> None:
        self.x, self.y = lines = np.ascontiguousarray(points.T)
        self.starts, self.width, self.sketch, self.even_odd = starts, width, sketch, False
        # Strips widen a line by up to an eighth of a pixel, which the margin of all antialiased edges allows for.
        reach, (x0, y0), (x1, y1) = width / 2, lines.min(1).tolist(), lines.max(1).tolist()
        self._bounds = x0 - reach, y0 - reach, x1 + reach, y1 + reach
        self._outline: Outline | None = None

    def edges(self, scale: float) -> Array:
        if self._outline is None:
            # Each contour starts with a line of no length, so that a lone point is a dot.
            points = np.column_stack((self.x, self.y))
            points = np.insert(points, self.starts, points[self.starts], 0)
            kinds = np.full(len(points), LINE, np.uint8)
            kinds[self.starts + np.arange(len(self.starts))] = MOVE
            style = self.width, LineJoin.ROUND, LineCap.ROUND, 4.0, (), 0.0
            points, outline_kinds = stroke(points, kinds, *style)
            self._outline = Outline(points, np.frombuffer(outline_kinds, np.uint8), False, merge=True)
        return self._outline.edges(scale)


def line_points(values: Any) -> Array:
    """A read-only copy of `values` as floats of shape (n, 2), in which NaN may stand for a gap."""
    points = rows_of(values, (2,), "points", gaps=True)
    if len(points) > MAX_POINTS:
        raise InvalidValueError(f"a line has at most {MAX_POINTS:,} points, not {len(points):,}")
    if np.count_nonzero(np.abs(points) > MAX_COORDINATE):
        raise InvalidValueError(f"a line's coordinates must be smaller than {MAX_COORDINATE:g}")
    points.flags.writeable = False
    return points


def trace_of(points: Array, width: float, sketch: bool) -> Trace | None:
    """None if there is nothing to draw."""
    starts = np.zeros(1, np.intp)
    if np.count_nonzero(np.isnan(points)):
        drawn = ~np.isnan(points[:, 0] + points[:, 1])
        points, starts = points[drawn], np.flatnonzero(np.append(True, ~drawn[:-1])[drawn])
    if not (len(points) and width):
        return None
    x0, y0, x1, y1 = (trace := Trace(points, starts, width, sketch)).bounds
    if (extent := max(x1 - x0, y1 - y0)) > MAX_EXTENT:
        raise InvalidValueError(f"a line can be at most {MAX_EXTENT:,.0f} units across, not {extent:g}")
    return trace
