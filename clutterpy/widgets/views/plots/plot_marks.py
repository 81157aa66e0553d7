"""Painting a plot's data. Whatever its size, what reaches the painter is bounded by the number of pixels."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from renderlist import Color, Painter, Texture
from renderlist.base.geometry import Array

from .plot_axes import Range

# Up to this many dots are shapes, and so is a line with this many turns in x and points. More become an image.
_MOST_DOTS, _MOST_TURNS, _MOST_CORNERS = 2000, 40, 100_000
# The most points that are set along the line of such an image, and how many are worked on at once to stay in cache.
_MOST_STEPS, _BLOCK = 2_000_000, 32_768
_MARGIN = 32.0


class View(NamedTuple):
    """What an area of some size shows. `scale` is device pixels to a logical one."""

    x: Range
    y: Range
    width: float
    height: float
    scale: float = 1.0

    def across(self, x: Array) -> Array:
        return (x - self.x[0]) * (self.width / (self.x[1] - self.x[0]))

    def down(self, y: Array) -> Array:
        return (self.y[1] - y) * (self.height / (self.y[1] - self.y[0]))

    def value_at(self, across: float, down: float) -> tuple[float, float]:
        (left, right), (bottom, top) = self.x, self.y
        return left + across / self.width * (right - left), top - down / self.height * (top - bottom)

    def part_of(self, x: Array, reach: float = 0.0) -> slice:
        """Of rising values, those in view and one more on each side."""
        first, last = x.searchsorted(self.x[0] - reach), x.searchsorted(self.x[1] + reach, "right")
        return slice(max(int(first) - 1, 0), int(last) + 1)

    def columns_of(self, x: Array) -> Array:
        """Where each pixel column's share of some rising values starts, for the columns that have any."""
        edges = np.linspace(*self.x, max(round(self.width * self.scale), 1) + 1)
        starts = np.unique(np.append(0, x.searchsorted(edges)))
        return starts[starts < len(x)]


def paint_line(painter: Painter, view: View, x: Array, y: Array, rises: bool, color: Color, width: float) -> None:
    if rises:
        part = view.part_of(x)
        x, y = x[part], y[part]
        if len(x) > 4 * view.width * view.scale:
            x, y = _envelope(x, y, view.columns_of(x))
        return painter.polyline(_clipped(view, np.column_stack((view.across(x), view.down(y)))), color, width=width)
    blocks = [
        _thinned(view, x[start : start + _BLOCK], y[start : start + _BLOCK]) for start in range(0, len(x), _BLOCK)
    ]
    across, down = map(np.concatenate, zip(*blocks, strict=True))
    goes_right = across[1:] > across[:-1]
    if np.count_nonzero(goes_right[1:] != goes_right[:-1]) > _MOST_TURNS or len(across) > _MOST_CORNERS:
        return _paint_grid(painter, view, _walked(view, across, down), width, color)
    for run in _one_way(_clipped(view, np.column_stack((across, down)))):
        painter.polyline(run, color, width=width)


def paint_dots(painter: Painter, view: View, x: Array, y: Array, rises: bool, color: Color, size: float) -> None:
    if rises:
        part = view.part_of(x, size / view.width * (view.x[1] - view.x[0]))
        x, y = x[part], y[part]
    if len(x) > _MOST_DOTS:
        grid = _Grid(view, size)
        for start in range(0, len(x), _BLOCK):
            grid.set(view.across(x[start : start + _BLOCK]), view.down(y[start : start + _BLOCK]))
        return _paint_grid(painter, view, grid, size, color)
    across, down = view.across(x), view.down(y)
    seen = (across > -size) & (across < view.width + size) & (down > -size) & (down < view.height + size)
    if count := np.count_nonzero(seen):
        boxes = np.column_stack((across[seen] - size / 2, down[seen] - size / 2, np.full((count, 2), size)))
        painter.rectangles(boxes, color, corner_radius=size / 2)


def paint_bars(painter: Painter, view: View, x: Array, y: Array, start: float, end: float, color: Color) -> None:
    """`x` rises. A bar reaches from `start` to `end` beside its value."""
    part = view.part_of(x, max(abs(start), abs(end)))
    x, low = x[part], y[part]
    high, last = low, x
    if len(x) > view.width * view.scale:
        starts = view.columns_of(x)
        low, high = np.fmin.reduceat(low, starts), np.fmax.reduceat(high, starts)
        x, last = x[starts], x[np.append(starts[1:], len(x)) - 1]
    edges = (
        view.across(x + start),
        view.down(np.maximum(high, 0)),
        view.across(last + end),
        view.down(np.minimum(low, 0)),
    )
    boxes = np.column_stack(edges)[~np.isnan(low)].clip(-_MARGIN, np.array([view.width, view.height] * 2) + _MARGIN)
    boxes = (boxes * view.scale).round() / view.scale
    boxes[:, 2:] -= boxes[:, :2]
    boxes[:, 2] = np.maximum(boxes[:, 2], 1 / view.scale)
    if len(boxes):
        painter.rectangles(boxes, color)


def _envelope(x: Array, y: Array, starts: Array) -> tuple[Array, Array]:
    """For each column its first, lowest, highest and last point, which cover the pixels that all of them would."""
    ends = np.append(starts[1:], len(x)) - 1
    low, high, middle = np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts), (x[starts] + x[ends]) / 2
    across = np.column_stack((x[starts], middle, middle, x[ends]))
    return across.ravel(), np.column_stack((y[starts], low, high, y[ends])).ravel()


def _thinned(view: View, x: Array, y: Array) -> tuple[Array, Array]:
    """The points in the view's space, without those that lie in the same device pixel as the one before."""
    across, down, kept = view.across(x), view.down(y), np.zeros(len(x), bool)
    kept[:1] = kept[-1:] = True
    for values in (across, down):
        cells = np.floor(values * view.scale)
        kept[1:] |= cells[1:] != cells[:-1]
    return across[kept], down[kept]


def _one_way(points: Array) -> list[Array]:
    """The stretches of a line between its turns in x. Each is far cheaper to draw than the whole."""
    points_at = np.flatnonzero(~np.isnan(points[:, 0]))
    steps = np.diff(points[points_at, 0])
    moves = np.flatnonzero(steps)
    turns = points_at[moves[1:][np.diff(steps[moves] > 0)]].tolist()
    return [points[start : end + 1] for start, end in pairwise([0, *turns, len(points)])]


def _cut(view: View, starts: Array, ends: Array) -> tuple[Array, Array]:
    """The parts of some segments that lie in or near the view. Those with none, or with a NaN, are left out."""
    steps = ends - starts
    with np.errstate(all="ignore"):
        near, far = (-_MARGIN - starts) / steps, (np.array([view.width, view.height]) + _MARGIN - starts) / steps
    enter, leave = np.minimum(near, far).max(1, initial=0.0), np.maximum(near, far).min(1, initial=1.0)
    seen = enter <= leave
    starts, steps = starts[seen], steps[seen]
    limits = -_MARGIN, (view.width + _MARGIN, view.height + _MARGIN)
    return (starts + steps * enter[seen, None]).clip(*limits), (starts + steps * leave[seen, None]).clip(*limits)


def _clipped(view: View, points: Array) -> Array:
    """The same line in view, but with no point far from it, as there are after zooming in."""
    if not (np.abs(points) > 100_000).any():
        return points
    starts, ends = _cut(view, points[:-1], points[1:])
    triples = np.stack((np.full_like(starts, np.nan), starts, ends), 1)
    kept = np.ones(triples.shape[:2], bool)
    kept[1:, :2] = (np.abs(starts[1:] - ends[:-1]) > 1e-6).any(1, keepdims=True)
    return triples[kept]


class _Grid:
    """Which device pixels of a view hold a point. A border takes those that are near, and its rim all others."""

    __slots__ = ("border", "cells", "scale")

    def __init__(self, view: View, size: float) -> None:
        self.scale, self.border = view.scale, math.ceil(size * view.scale / 2) + 1
        rows, columns = (math.ceil(side * view.scale) + 2 * self.border for side in (view.height, view.width))
        self.cells = np.zeros((rows, columns), np.uint8)

    def set(self, across: Array, down: Array) -> None:
        """The arrays are used up."""
        for values, count in zip((down, across), self.cells.shape, strict=True):
            values *= self.scale
            values += self.border
            np.fmin(np.fmax(values, 0, out=values), count - 1, out=values)  # NaN goes to the edge too
        places = down.astype(np.intp)
        places *= self.cells.shape[1]
        places += across.astype(np.intp)
        self.cells.ravel()[places] = 1


def _walked(view: View, across: Array, down: Array) -> _Grid:
    """The pixels along a line. Of a scribble that is long enough to fill the view many times, only some segments."""
    grid = _Grid(view, _MARGIN / 2)
    skips = [np.abs(np.diff(np.floor(values * view.scale))) > 1 for values in (across, down)]
    long = np.flatnonzero(skips[0] | skips[1])
    long = long[:: len(long) * 8 // _MOST_STEPS + 1] if len(long) * 8 > _MOST_STEPS else long
    starts, ends = _cut(view, *(np.column_stack((across[at], down[at])) for at in (long, long + 1)))
    counts = (np.abs(ends - starts).max(1, initial=0.0) * view.scale).astype(np.intp) + 1
    every = int(counts.sum()) // _MOST_STEPS + 1
    starts, ends, counts = starts[::every], ends[::every], counts[::every]
    along = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    steps = (ends - starts) / counts[:, None]
    grid.set(*(np.repeat(starts[:, axis], counts) + np.repeat(steps[:, axis], counts) * along for axis in (0, 1)))
    grid.set(across, down)
    return grid


def _paint_grid(painter: Painter, view: View, grid: _Grid, size: float, color: Color) -> None:
    """Paint a disc with a soft edge on each pixel that is set."""
    cells, border, radius = grid.cells, grid.border, max(size * grid.scale, 1.0) / 2
    height, width = (side - 2 * border for side in cells.shape)
    reach, coverage = min(math.ceil(radius), border - 1), np.zeros((height, width), np.uint8)
    for dx in range(reach + 1):
        pair = cells[:, border - dx : border - dx + width] | cells[:, border + dx : border + dx + width]
        for dy in range(reach + 1):
            if (alpha := round(min(radius + 0.5 - math.hypot(dx, dy), 1.0) * color.alpha)) > 0:
                four = pair[border - dy : border - dy + height] | pair[border + dy : border + dy + height]
                four *= np.uint8(alpha)
                np.maximum(coverage, four, out=coverage)
    rows, columns = np.flatnonzero(coverage.any(1)), np.flatnonzero(coverage.any(0))
    if len(rows):
        coverage = coverage[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        shades = (np.arange(256)[:, None] * np.array([*color[:3], 255]) / 255).round().astype(np.uint8)
        pixels = shades.view(np.uint32).ravel().take(coverage)[..., None].view(np.uint8)
        x, y, width, height = np.array([columns[0], rows[0], *coverage.shape[::-1]]) / grid.scale
        painter.rectangle(x, y, width, height, Texture(pixels, premultiplied=True))
