"""Paths: the builder. What entries and clips keep of one is its `Outline`."""

from __future__ import annotations

import cmath
import math
from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Self

import numpy as np

from ..base.checks import finite, numbers, within
from ..base.choice import Choice
from ..base.errors import InvalidValueError
from ..base.geometry import Array, Box
from ..base.matrix import Matrix
from . import svg_path
from .outline import CLOSE, CURVE, LINE, MOVE, TOLERANCE, flatten
from .outline import Outline as Outline
from .stroke import LineCap, LineJoin, dash_pattern, stroke
from .svg_path import CUBIC, as_cubic
from .vertex_buffer import rows_of

MAX_POINTS = 2_000_000
MAX_COORDINATE = 1e100
# Matching two unlike paths takes about a millisecond for each contour, and can give six times the points.
MAX_MORPHED_CONTOURS, MAX_MORPHED_POINTS = 2_000, 200_000


class FillRule(Choice):
    """Decides which points are inside a path whose contours overlap or cross themselves."""

    NON_ZERO = "non-zero"
    """A point is inside unless the contours wind round it equally often in both directions."""
    EVEN_ODD = "even-odd"
    """A point is inside if an odd number of contours surround it, so any inner contour makes a hole."""


def corner_radii(value: Any, width: float, height: float) -> tuple[float, ...]:
    """One radius or four (top left, then clockwise), each cut to half the shorter side."""
    limit = min(width, height) / 2
    if type(value) is not float and isinstance(value, Iterable):
        return tuple(min(within(radius, "corner_radius"), limit) for radius in numbers(value, 4, "corner_radius"))
    return (min(within(value, "corner_radius"), limit),) * 4


def _coordinates(values: Any, count: int, what: str) -> tuple[float, ...]:
    return tuple(within(each, what, -MAX_COORDINATE, MAX_COORDINATE) for each in numbers(values, count, what))


def _radii(radius: Any) -> tuple[float, ...]:
    return _coordinates(radius if isinstance(radius, Iterable) else (radius, radius), 2, "radius")


def _arc(center: complex, rx: float, ry: float, axis: complex, start: float, sweep: float) -> list[float]:
    """The first point of an elliptical arc, then three for each of its cubic curves. Angles are in radians."""
    parts = max(math.ceil(abs(sweep) / (math.pi / 4) - 1e-9), 1)
    handle = 4j / 3 * math.tan(sweep / parts / 4)
    ends = [cmath.rect(1, start + sweep * part / parts) for part in range(parts + 1)]
    circle = [point for end in ends for point in (end - end * handle, end, end + end * handle)][1:-1]
    ellipse = [center + axis * complex(rx * point.real, ry * point.imag) for point in circle]
    return [each for point in ellipse for each in (point.real, point.imag)]


class Path:
    """An outline of lines and curves. The methods that add to it return the path, so that calls can be chained.

    A path holds any number of contours, each an unbroken run of segments. Filling closes every contour.
    """

    __slots__ = ("_fill_rule", "_frozen", "_kinds", "_overlaps", "_start", "_xy")

    def __init__(self, *, fill_rule: FillRule | str = FillRule.NON_ZERO) -> None:
        self._xy, self._kinds = array("d"), bytearray()
        self._start: Sequence[float] = ()
        self._overlaps = False
        self._frozen: Outline | None = None
        self.fill_rule = fill_rule

    @classmethod
    def from_svg(cls, data: str, *, fill_rule: FillRule | str = FillRule.NON_ZERO) -> Self:
        """Make a path from SVG path data, such as "M0 0 h10 v10 z"."""
        path = cls(fill_rule=fill_rule)
        # Drawing programs write contours that touch and overlap, wound either way.
        path._overlaps = True
        svg_path.read(data, path)
        return path

    @property
    def fill_rule(self) -> FillRule:
        """The rule that decides which points are inside where contours overlap."""
        return self._fill_rule

    @fill_rule.setter
    def fill_rule(self, value: FillRule | str) -> None:
        self._fill_rule, self._frozen = FillRule(value), None

    @property
    def current_point(self) -> tuple[float, float] | None:
        """The point at which the next segment will start, or None if the path is empty."""
        return (self._xy[-2], self._xy[-1]) if self._kinds else None

    @property
    def bounds(self) -> Box:
        """The smallest box that holds the path, as x0, y0, x1, y1."""
        return self._outline().bounds

    @property
    def length(self) -> float:
        """The total distance along all the path's contours."""
        from .contours import segments_of

        return float(segments_of(*self._arrays()).length.sum())

    def move_to(self, x: float, y: float) -> Self:
        """Start a new contour at (x, y)."""
        return self._add(numbers((x, y), 2, "a point"), bytes([MOVE]))

    def line_to(self, x: float, y: float) -> Self:
        """Add a straight line to (x, y). In an empty path, this only starts a contour there."""
        return self._add(numbers((x, y), 2, "a point"), bytes([LINE if self._kinds else MOVE]))

    def curve_to(self, x1: float, y1: float, x2: float, y2: float, x: float, y: float) -> Self:
        """Add a cubic Bézier curve to (x, y), with the control points (x1, y1) and (x2, y2)."""
        return self._add(numbers((x1, y1, x2, y2, x, y), 6, "a curve"), CUBIC)

    def quad_to(self, x1: float, y1: float, x: float, y: float) -> Self:
        """Add a quadratic Bézier curve to (x, y), with the control point (x1, y1)."""
        x1, y1, x, y = numbers((x1, y1, x, y), 4, "a curve")
        x0, y0 = self.current_point or (x1, y1)
        return self.curve_to(*as_cubic(x0, y0, x1, y1, x, y))

    def arc(self, x: float, y: float, radius: float | tuple[float, float], start: float, end: float) -> Self:
        """Add an arc round (x, y), joined to an open contour by a line. Degrees run clockwise from the x axis."""
        rx, ry = _radii(radius)
        x, y, start, end = numbers((x, y, start, end), 4, "an arc")
        xy = _arc(complex(x, y), rx, ry, 1, math.radians(start), math.radians(min(max(end - start, -360.0), 360.0)))
        curves = CUBIC * (len(xy) // 6)
        if not self._kinds or self._kinds[-1] == CLOSE:
            return self._add(xy, bytes([MOVE]) + curves)
        # A line that only bridges a rounding error would have its own direction, and would be stroked with a join.
        if math.dist(xy[:2], self._xy[-2:]) <= 1e-9 * abs(rx):
            return self._add(xy[2:], curves)
        return self._add(xy, bytes([LINE]) + curves)

    def arc_to(
        self,
        x: float,
        y: float,
        radius: float | tuple[float, float],
        *,
        rotation: float = 0.0,
        large: bool = False,
        clockwise: bool = True,
    ) -> Self:
        """Add an arc that ends at (x, y), as in SVG. A radius that is too small to get there is enlarged."""
        (x, y), (rx, ry) = _coordinates((x, y), 2, "a point"), map(abs, _radii(radius))
        axis = cmath.rect(1, math.radians(finite(rotation, "rotation")))
        if self.current_point is None:
            raise InvalidValueError("a curve needs a point to start from; call move_to first")
        start, end = complex(*self.current_point), complex(x, y)
        if start == end:
            return self
        half = (start - end) / 2 / axis
        if min(rx, ry, abs(half)) <= 1e-12 * max(rx, ry, abs(half)):
            return self.line_to(x, y)
        # From here on the ellipse is a unit circle, with the middle of the chord at the origin.
        half = complex(half.real / rx, half.imag / ry)
        if (short := abs(half)) > 1:
            rx, ry, half = rx * short, ry * short, half / short
        center = 1j * half * math.sqrt(max(1 / abs(half) ** 2 - 1, 0.0)) * (1 if large == clockwise else -1)
        sweep = 2 * math.asin(min(abs(half), 1.0))
        sweep = (2 * math.pi - sweep if large else sweep) * (1 if clockwise else -1)
        middle = (start + end) / 2 + axis * complex(center.real * rx, center.imag * ry)
        xy = _arc(middle, rx, ry, axis, cmath.phase(half - center), sweep)
        return self._add([*xy[2:-2], x, y], CUBIC * (len(xy) // 6))

    def close(self) -> Self:
        """Close the current contour with a line back to its start."""
        return self._add(self._start, bytes([CLOSE])) if self._kinds and self._kinds[-1] != CLOSE else self

    def polyline(self, points: Any) -> Self:
        """Add an open contour through an (n, 2) array of points."""
        rows = rows_of(points, (2,), "points")
        return self._add(rows.ravel(), bytes([MOVE]) + bytes([LINE]) * (len(rows) - 1)) if len(rows) else self

    def polygon(self, points: Any) -> Self:
        """Add a closed contour through an (n, 2) array of points."""
        count = len(self._kinds)
        return self.close() if len(self.polyline(points)._kinds) > count else self

    def rectangle(self, x: float, y: float, width: float, height: float, corner_radius: Any = 0) -> Self:
        """Add a rectangle as a closed contour. `corner_radius` is one radius, or four from the top left clockwise."""
        radii = corner_radii(corner_radius, within(width, "width"), within(height, "height"))
        x, y, width, height = _coordinates((x, y, width, height), 4, "a rectangle")
        self.move_to(x, y + radii[0])
        for corner, (radius, right, low) in enumerate(zip(radii, (0, 1, 1, 0), (0, 0, 1, 1), strict=True)):
            cx, cy = x + (width - radius if right else radius), y + (height - radius if low else radius)
            if radius:
                self.arc(cx, cy, radius, 180 + 90 * corner, 270 + 90 * corner)
            elif corner:
                self.line_to(cx, cy)
        return self.close()

    def ellipse(self, x: float, y: float, radius_x: float, radius_y: float | None = None) -> Self:
        """Add an ellipse round (x, y) as a closed contour. With one radius, it is a circle."""
        rx, ry = within(radius_x, "radius"), within(radius_x if radius_y is None else radius_y, "radius")
        xy = _arc(complex(*numbers((x, y), 2, "a point")), rx, ry, 1, 0.0, 2 * math.pi)
        return self._add([*xy[:-2], *xy[:2]], bytes([MOVE]) + CUBIC * (len(xy) // 6)).close()

    def copy(self) -> Path:
        """Return an independent path with the same contours."""
        path = self._of(self._arrays()[0], self._kinds, self._fill_rule, self._overlaps)
        path._frozen = self._outline()
        return path

    def transformed(self, matrix: Matrix) -> Path:
        """Return a new path with the 2D part of `matrix` applied to every point."""
        if not isinstance(matrix, Matrix):
            raise InvalidValueError(f"expected a Matrix, not {matrix!r}")
        affine = np.reshape(_coordinates(matrix[:6], 6, "a transform"), (3, 2))
        return self._of(self._arrays()[0] @ affine[:2] + affine[2], self._kinds, self._fill_rule, self._overlaps)

    def stroked(
        self,
        width: float = 1.0,
        *,
        join: LineJoin | str = LineJoin.MITER,
        cap: LineCap | str = LineCap.BUTT,
        miter_limit: float = 4.0,
        dashes: Iterable[float] = (),
        dash_offset: float = 0.0,
    ) -> Path:
        """Return the outline of this path's stroke, as a new path to fill.

        `dashes` gives the lengths of dash, gap, dash and so on, and `dash_offset` how far into that pattern to start.
        """
        width, miter_limit = within(width, "width"), within(miter_limit, "miter_limit", 1.0)
        join, cap = LineJoin(join), LineCap(cap)
        dashes, dash_offset = dash_pattern(dashes, "dashes"), finite(dash_offset, "dash_offset")
        if not (width and self._kinds):
            return Path()
        points, kinds = stroke(*self._arrays(), width, join, cap, miter_limit, dashes, dash_offset)
        return self._of(points, kinds, FillRule.NON_ZERO, True)

    def trimmed(self, start: float = 0.0, end: float = 1.0, offset: float = 0.0) -> Path:
        """Return the part between `start` and `end`, which are fractions of the length, as a new path.

        `offset`, also a fraction, moves both along the path. What passes the end goes on from the beginning.
        """
        from .contours import segments_of, trim

        start, end, offset = within(start, "start", 0, 1), within(end, "end", 0, 1), finite(offset, "offset")
        if end - start == 1:
            return self.copy()
        segments, first = segments_of(*self._arrays()), (start + offset) % 1 % 1
        if end <= start or not segments.length.any():
            return Path(fill_rule=self._fill_rule)
        points, kinds = trim(segments, first, first + end - start if offset else end)
        return self._of(points, kinds.tobytes(), self._fill_rule, self._overlaps)

    def morphed(self, other: Path, fraction: float) -> Path:
        """Return a new path, `fraction` of the way from this one to `other`.

        Their segments need not match. If they do not, each path may have up to 2,000 contours and 200,000 points.
        """
        if not isinstance(other, Path):
            raise InvalidValueError(f"expected a Path, not {other!r}")
        return morph_between(self, other)(finite(fraction, "fraction"))

    def flattened(self, tolerance: float = TOLERANCE) -> list[tuple[Array, bool]]:
        """Return each contour as an (n, 2) array of points within `tolerance` of it, and whether it is closed."""
        points, kinds = self._arrays()
        flat, starts = flatten(points, kinds, within(tolerance, "tolerance", 1e-9))
        closed = (kinds[np.roll(np.flatnonzero(kinds == MOVE), -1) - 1] == CLOSE).tolist()
        rings = np.split(np.ascontiguousarray(flat), starts[1:]) if closed else []
        return [(ring[: len(ring) - shut], shut) for ring, shut in zip(rings, closed, strict=True)]

    def contains(self, x: float, y: float) -> bool:
        """Return whether filling the path would cover the point (x, y)."""
        return self._outline().contains(x, y)

    def __repr__(self) -> str:
        return f"<Path of {len(self._kinds)} points>"

    @staticmethod
    def _of(points: Array, kinds: bytes | bytearray, fill_rule: FillRule, overlaps: bool) -> Path:
        path = Path(fill_rule=fill_rule)
        if kinds:
            path._add(points.ravel(), kinds)._start = points[kinds.rfind(MOVE)].tolist()
        path._overlaps = overlaps
        return path

    def _add(self, xy: Sequence[float] | Array, kinds: bytes | bytearray) -> Self:
        """Append points. Only the first of them may start a contour."""
        if not self._kinds and kinds[0] != MOVE:
            raise InvalidValueError("a curve needs a point to start from; call move_to first")
        if len(self._kinds) + len(kinds) > MAX_POINTS:
            raise InvalidValueError(f"a path can have at most {MAX_POINTS:,} points")
        if not (np.abs(xy).max() if isinstance(xy, np.ndarray) else sum(map(abs, xy))) <= MAX_COORDINATE:
            raise InvalidValueError(f"a path's coordinates must be smaller than {MAX_COORDINATE:g}")
        if kinds[0] == MOVE:
            self._start = float(xy[0]), float(xy[1])
        elif self._kinds[-1] == CLOSE:
            self._xy.extend(self._start)
            self._kinds.append(MOVE)
        self._xy += array("d", xy.tobytes() if isinstance(xy, np.ndarray) else xy)
        self._kinds += kinds
        self._frozen = None
        return self

    def _arrays(self) -> tuple[Array, Array]:
        return np.array(self._xy).reshape(-1, 2), np.array(self._kinds, np.uint8)

    def _outline(self) -> Outline:
        if self._frozen is None:
            self._frozen = Outline(*self._arrays(), self._fill_rule is FillRule.EVEN_ODD, self._overlaps)
        return self._frozen


def outline_of(path: Path) -> Outline:
    """The path as it is now. This is the same object until the path changes."""
    return path._frozen or path._outline()


def morph_between(first: Path, last: Path) -> Callable[[float], Path]:
    """The function from a fraction to the path that far from `first` to `last`. The two are matched only once."""
    (before, kinds), (after, _) = first._arrays(), last._arrays()
    if first._kinds != last._kinds:
        from .contours import match, segments_of

        for path in first, last:
            if (contours := path._kinds.count(MOVE)) > MAX_MORPHED_CONTOURS or len(path._kinds) > MAX_MORPHED_POINTS:
                raise InvalidValueError(
                    f"paths with different segments can morph only up to {MAX_MORPHED_CONTOURS:,} contours and "
                    f"{MAX_MORPHED_POINTS:,} points each; one has {contours:,} and {len(path._kinds):,}"
                )
        before, after, kinds = match(segments_of(before, kinds), segments_of(*last._arrays()))
    rules, overlaps = (first.fill_rule, last.fill_rule), first._overlaps or last._overlaps
    return lambda t: Path._of(before * (1 - t) + after * t, kinds.tobytes(), rules[bool(t >= 0.5)], overlaps)


def point_count(path: Path) -> int:
    """How many points the path has, those that control its curves included."""
    return len(path._kinds)


def curve_count(path: Path) -> int:
    """How many of the path's segments are curved."""
    return path._kinds.count(CURVE)
