"""Paths: a builder, and the immutable `Outline` that entries and clips keep."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ..choice import Choice
from ..errors import InvalidValueError, numbers, within
from ..geometry import Array, Box
from .vertex_buffer import rows_of

#: Device pixels by which flattened curves may stray.
TOLERANCE = 0.05
_MAX_STEPS = 512


class FillRule(Choice):
    NON_ZERO = "non-zero"
    EVEN_ODD = "even-odd"


class Contour(NamedTuple):
    """A start point, then blocks: (n, 2) arrays of line ends, or tuples of a cubic's other three points."""

    start: tuple[float, ...]
    blocks: list[Any]
    closed: bool = False


def corner_radii(value: Any, width: float, height: float) -> tuple[float, ...]:
    """One radius or four (top left, then clockwise), each cut to half the shorter side."""
    limit = min(width, height) / 2
    if isinstance(value, Iterable):
        return tuple(min(within(radius, "corner_radius"), limit) for radius in numbers(value, 4, "corner_radius"))
    return (min(within(value, "corner_radius"), limit),) * 4


def _flatten(contour: Contour, tolerance: float) -> Array:
    parts = [np.array([contour.start])]
    for block in contour.blocks:
        if isinstance(block, tuple):
            control = np.array([parts[-1][-1], block[0:2], block[2:4], block[4:6]])
            bend = np.hypot(*np.diff(control, 2, axis=0).T).max()
            steps = min(max(math.ceil(math.sqrt(0.75 * bend / tolerance)), 1), _MAX_STEPS)
            t = np.arange(1, steps + 1)[:, None] / steps
            s = 1 - t
            parts.append(
                s**3 * control[0] + 3 * s * s * t * control[1] + 3 * s * t * t * control[2] + t**3 * control[3]
            )
        else:
            parts.append(block)
    return np.concatenate(parts)


class Outline:
    """One state of a path, to be filled."""

    __slots__ = ("_edges", "bounds", "contours", "even_odd")

    def __init__(self, contours: Sequence[Contour], even_odd: bool) -> None:
        self.contours, self.even_odd = contours, even_odd
        self._edges: dict[int, Array] = {}
        self.bounds: Box = (0.0, 0.0, 0.0, 0.0)
        if contours:
            # Control points hold the curve at every tolerance.
            hull = np.concatenate([np.reshape(part, (-1, 2)) for c in contours for part in (c.start, *c.blocks)])
            self.bounds = (*hull.min(0).tolist(), *hull.max(0).tolist())

    def edges(self, scale: float) -> Array:
        """x0, y0, x1, y1 (4, n) of the closed polygons that stand for the path at `scale`."""
        level = math.ceil(math.log2(min(max(scale, 1 / 16), 4096)) - 1e-6)
        if level not in self._edges:
            rings = [_flatten(contour, TOLERANCE / 2.0**level) for contour in self.contours]
            pairs = [np.hstack((ring, np.roll(ring, -1, axis=0))) for ring in rings]
            self._edges[level] = np.concatenate([np.empty((0, 4)), *pairs]).T.copy()
        return self._edges[level]

    def contains(self, x: float, y: float) -> bool:
        x0, y0, x1, y1 = self.edges(1.0)
        side = (x1 - x0) * (y - y0) - (x - x0) * (y1 - y0)
        winding = int(((y0 <= y) & (y < y1) & (side > 0)).sum() - ((y1 <= y) & (y < y0) & (side < 0)).sum())
        return bool(winding % 2 if self.even_odd else winding)


class Path:
    """Lines and curves. Each method returns the path, so calls chain. Filling closes every contour."""

    __slots__ = ("_contours", "_fill_rule", "_frozen")

    def __init__(self, *, fill_rule: FillRule | str = FillRule.NON_ZERO) -> None:
        self._contours: list[Contour] = []
        self._frozen: Outline | None = None
        self.fill_rule = fill_rule

    @property
    def fill_rule(self) -> FillRule:
        return self._fill_rule

    @fill_rule.setter
    def fill_rule(self, value: FillRule | str) -> None:
        self._fill_rule, self._frozen = FillRule(value), None

    @property
    def current_point(self) -> tuple[float, float] | None:
        """Where the next segment starts; None in an empty path."""
        if not self._contours:
            return None
        start, blocks, closed = self._contours[-1]
        x, y = start if closed or not blocks else np.ravel(blocks[-1])[-2:]
        return float(x), float(y)

    @property
    def bounds(self) -> Box:
        """x0, y0, x1, y1 of a box that holds the path."""
        return self._outline().bounds

    def move_to(self, x: float, y: float) -> Self:
        self._contours.append(Contour(numbers((x, y), 2, "a point"), []))
        self._frozen = None
        return self

    def line_to(self, x: float, y: float) -> Self:
        return self._add(np.array([numbers((x, y), 2, "a point")])) if self._contours else self.move_to(x, y)

    def curve_to(self, x1: float, y1: float, x2: float, y2: float, x: float, y: float) -> Self:
        """A cubic Bézier curve."""
        return self._add(numbers((x1, y1, x2, y2, x, y), 6, "a curve"))

    def quad_to(self, x1: float, y1: float, x: float, y: float) -> Self:
        """A quadratic Bézier curve."""
        x1, y1, x, y = numbers((x1, y1, x, y), 4, "a curve")
        x0, y0 = self.current_point or (x1, y1)
        return self.curve_to((x0 + 2 * x1) / 3, (y0 + 2 * y1) / 3, (x + 2 * x1) / 3, (y + 2 * y1) / 3, x, y)

    def arc(self, x: float, y: float, radius: float | tuple[float, float], start: float, end: float) -> Self:
        """An arc round (x, y), joined to the path by a line. Degrees run clockwise from the x axis."""
        rx, ry = numbers(radius if isinstance(radius, Iterable) else (radius, radius), 2, "radius")
        x, y, start, end = numbers((x, y, start, end), 4, "an arc")
        sweep = math.radians(min(max(end - start, -360.0), 360.0))
        parts = max(math.ceil(abs(sweep) / (math.pi / 4) - 1e-9), 1)
        angles = math.radians(start) + sweep * np.arange(parts + 1) / parts
        points = np.column_stack((x + rx * np.cos(angles), y + ry * np.sin(angles)))
        handles = np.column_stack((-rx * np.sin(angles), ry * np.cos(angles))) * (4 / 3 * math.tan(sweep / parts / 4))
        (self.move_to if not self._contours or self._contours[-1].closed else self.line_to)(*points[0])
        for curve in np.hstack(((points + handles)[:-1], (points - handles)[1:], points[1:])).tolist():
            self._add(tuple(curve))
        return self

    def close(self) -> Self:
        if self._contours:
            self._contours[-1] = self._contours[-1]._replace(closed=True)
        return self

    def polyline(self, points: Any) -> Self:
        """A new, open contour through an (n, 2) array of points."""
        array = rows_of(points, (2,), "points")
        if len(array):
            self.move_to(*array[0])
        return self._add(array[1:]) if len(array) > 1 else self

    def polygon(self, points: Any) -> Self:
        """A new, closed contour through an (n, 2) array of points."""
        return self.polyline(points).close()

    def rectangle(self, x: float, y: float, width: float, height: float, corner_radius: Any = 0) -> Self:
        """A new, closed contour. `corner_radius` is one radius, or four from the top left clockwise."""
        radii = corner_radii(corner_radius, within(width, "width"), within(height, "height"))
        self.move_to(x, y + radii[0])
        for corner, (radius, right, low) in enumerate(zip(radii, (0, 1, 1, 0), (0, 0, 1, 1), strict=True)):
            cx, cy = x + (width - radius if right else radius), y + (height - radius if low else radius)
            if radius:
                self.arc(cx, cy, radius, 180 + 90 * corner, 270 + 90 * corner)
            else:
                self.line_to(cx, cy)
        return self.close()

    def ellipse(self, x: float, y: float, radius_x: float, radius_y: float | None = None) -> Self:
        """A new, closed contour round (x, y); a circle if one radius is given."""
        radii = within(radius_x, "radius"), within(radius_x if radius_y is None else radius_y, "radius")
        return self.move_to(x + radius_x, y).arc(x, y, radii, 0, 360).close()

    def flattened(self, tolerance: float = TOLERANCE) -> list[tuple[Array, bool]]:
        """Each contour as an (n, 2) array of points within `tolerance` of it, and whether it is closed."""
        tolerance = within(tolerance, "tolerance", 1e-9)
        return [(_flatten(contour, tolerance), contour.closed) for contour in self._contours]

    def contains(self, x: float, y: float) -> bool:
        """Whether filling the path covers the point."""
        return self._outline().contains(x, y)

    def _add(self, block: Any) -> Self:
        if not self._contours:
            raise InvalidValueError("a curve needs a point to start from; call move_to first")
        if self._contours[-1].closed:
            self.move_to(*self._contours[-1].start)
        self._contours[-1].blocks.append(block)
        self._frozen = None
        return self

    def _outline(self) -> Outline:
        if self._frozen is None:
            contours = [Contour(c.start, list(c.blocks)) for c in self._contours if c.blocks]
            self._frozen = Outline(contours, self._fill_rule is FillRule.EVEN_ODD)
        return self._frozen
