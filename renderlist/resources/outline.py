"""The immutable form of a path, which entries and clips keep, and its flattening into edges.

A path is an (n, 2) array of points and an (n,) array of their kinds. Each contour starts with MOVE. A cubic
curve is CONTROL, CONTROL, CURVE. CLOSE is a line to a copy of the contour's first point.
"""

from __future__ import annotations

import math

import numpy as np

from ..base.geometry import Array, Box, which

MOVE, LINE, CONTROL, CURVE, CLOSE = range(5)

#: Device pixels by which flattened curves may stray.
TOLERANCE = 0.05
_MAX_STEPS = 512
# A path with very many curves gets fewer steps to each.
_MAX_CURVE_POINTS = 2_000_000
# Merging takes time in proportion to the pairs of an edge and a vertex at one height, at worst.
_MAX_MERGE_WORK = 400_000
_MERGE_GRID = 1024  # to a device pixel; pyclipper works on integers
_BEFORE = np.arange(-3, 1)[:, None]


def _controls(points: Array, ends: Array) -> Array:
    """The four points (4, n, 2) of the curves that end at these indices."""
    return np.asarray(points[ends + _BEFORE])


def _on_curves(control: Array, t: Array) -> Array:
    s = 1 - t
    return np.asarray(s**3 * control[0] + 3 * s * s * t * control[1] + 3 * s * t * t * control[2] + t**3 * control[3])


def flatten(points: Array, kinds: Array, tolerance: float) -> tuple[Array, Array]:
    """The points of straight lines that stay within `tolerance`, and the index at which each contour starts."""
    curves = which(kinds == CURVE)
    if not len(curves):
        return points, which(kinds == MOVE)
    # With x and y as rows, numpy goes along the long axis.
    lines = points.T
    control = lines.take(curves + _BEFORE, 1)
    slopes = control[:, 1:] - control[:, :-1]
    across, down = np.square(slopes[:, 1:] - slopes[:, :-1])
    bend = np.sqrt(np.maximum(*(across + down)))
    most = min(_MAX_STEPS, _MAX_CURVE_POINTS // len(curves) + 1)
    steps = np.maximum(np.minimum(np.ceil(np.sqrt(0.75 * bend / tolerance)), most), 1).astype(np.intp)
    counts = (kinds != CONTROL).astype(np.intp)
    counts[curves] = steps
    first, ends = counts.cumsum() - counts, steps.cumsum()
    t = (np.arange(1, ends[-1] + 1) - (ends - steps).repeat(steps)) / steps.repeat(steps)
    flat, is_curved = lines.repeat(counts, 1), (kinds == CURVE).repeat(counts)
    flat[0][is_curved], flat[1][is_curved] = _on_curves(control.repeat(steps, 2).swapaxes(0, 1), t)
    return flat.T, first[kinds == MOVE]


def _bounds(points: Array, kinds: Array) -> Box:
    if len(curves := np.flatnonzero(kinds == CURVE)):
        passed = [points[kinds != CONTROL]]
        # A curve turns back where its derivative, a t² + b t + c, is zero.
        control = _controls(points, curves)
        a, b, c = np.diff(control, 3, axis=0)[0], 2 * np.diff(control, 2, axis=0)[0], control[1] - control[0]
        q = -(b + np.copysign(np.sqrt((b * b - 4 * a * c).clip(0)), b)) / 2
        with np.errstate(all="ignore"):
            passed += [_on_curves(control, np.nan_to_num(t).clip(0, 1)) for t in (q / a, c / q)]
        points = np.concatenate(passed)
    x, y = points.T  # numpy reduces one long axis far faster than a short one many times
    return float(x.min()), float(y.min()), float(x.max()), float(y.max())


def _ring_edges(points: Array, starts: Array) -> Array:
    following = np.arange(1, len(points) + 1)
    following[np.roll(starts, -1) - 1] = starts
    return np.vstack((points.T, points[following].T))


def _merged(edges: Array, starts: Array, grid: float, even_odd: bool) -> Array:
    """The edges of the union of the rings. Summed coverage is exact only where no two edges overlap in a pixel."""
    import pyclipper

    heights, corner = np.sort(edges[1]), edges[:2].min(1)
    work = len(heights) * 10 + np.abs(np.diff(np.searchsorted(heights, edges[1::2]), axis=0)).sum()
    whole = (edges[:2].T - corner) * grid
    if work > _MAX_MERGE_WORK or whole.max() > 2**52:
        return edges
    clipper, rule = pyclipper.Pyclipper(), pyclipper.PFT_EVENODD if even_odd else pyclipper.PFT_NONZERO
    rings = [ring.tolist() for ring in np.split(whole.round().astype(np.int64), starts[1:])]
    try:
        clipper.AddPaths(rings, pyclipper.PT_SUBJECT, True)
        rings = clipper.Execute(pyclipper.CT_UNION, rule, rule)
    except pyclipper.ClipperException:  # no ring has an area
        return edges
    if not rings:
        return edges[:, :0]
    return _ring_edges(np.concatenate(rings) / grid + corner, np.cumsum([0, *map(len, rings[:-1])]))


class Outline:
    """One state of a path, to be filled. `merge` says that it may overlap itself, as the outlines of strokes do."""

    __slots__ = ("_bounds", "_edges", "_kinds", "_line", "_merge", "_points", "even_odd")

    def __init__(self, points: Array, kinds: Array, even_odd: bool, merge: bool = False) -> None:
        if bytes((MOVE, MOVE)) in kinds.astype(np.uint8, copy=False).tobytes() + bytes((MOVE,)):
            drawn = (kinds != MOVE) | np.append(kinds[1:] != MOVE, False)
            points, kinds = points[drawn], kinds[drawn]
        self._points, self._kinds, self.even_odd, self._merge = points, kinds, even_odd, merge
        self._edges: dict[int, Array] = {}
        self._line: tuple[float, Array] | None = None
        self._bounds: Box | None = None if len(kinds) else (0.0, 0.0, 0.0, 0.0)

    @property
    def bounds(self) -> Box:
        if self._bounds is None:
            self._bounds = _bounds(self._points, self._kinds)
        return self._bounds

    def edges(self, scale: float) -> Array:
        """x0, y0, x1, y1 (4, n) of the closed polygons that stand for the path at `scale`."""
        level = math.ceil(math.log2(min(max(scale, 1 / 16), 4096)) - 1e-6)
        if level not in self._edges:
            points, starts = flatten(self._points, self._kinds, TOLERANCE / 2.0**level)
            edges = _ring_edges(points, starts)
            if self._merge and len(starts):
                edges = _merged(edges, starts, _MERGE_GRID * 2.0**level, self.even_odd)
            self._edges[level] = edges
        return self._edges[level]

    def line(self, scale: float = 1.0) -> Array:
        """The points along the path as it is seen at `scale`, with NaN between its contours."""
        if self._line is None or self._line[0] != scale:
            points, starts = flatten(self._points, self._kinds, TOLERANCE / max(scale, 1 / 16))
            self._line = scale, np.insert(points, starts[1:], np.nan, 0) if len(starts) > 1 else points
        return self._line[1]

    def contains(self, x: float, y: float) -> bool:
        x0, y0, x1, y1 = self.edges(1.0)
        side = (x1 - x0) * (y - y0) - (x - x0) * (y1 - y0)
        winding = int(((y0 <= y) & (y < y1) & (side > 0)).sum() - ((y1 <= y) & (y < y0) & (side < 0)).sum())
        return bool(winding % 2 if self.even_odd else winding)
