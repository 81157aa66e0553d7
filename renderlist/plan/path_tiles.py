"""Bins the edges of all visible paths into tiles, for the shader to fill with exact area coverage.

A *cell* is either a tile with the edges that cross it, or the run of edgeless tiles up to the next one. Both
know the winding that enters each of their pixel rows from the left. The work grows with a path's visible
perimeter, and cells do not overlap, so a translucent path blends once wherever it crosses itself.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from ..resources.path import Outline
from .commands import TILE, Stream


def path_cells(
    outlines: Sequence[Outline], matrix: Array, crop: Array, stream: Stream, *, complete: bool = False
) -> tuple[Array, Array, Array, Array]:
    """The path, device box and pointer of each cell within `crop`, in the order of the paths; and which are full.

    Cells that cover nothing are left out, unless `complete`.
    """
    path, edges = _device_edges(outlines, matrix)
    # A grid that moves with the path gives the same sums wherever the path is put.
    corner = geo.map_boxes(matrix, np.array([outline.bounds for outline in outlines]).T)[:2]
    corner = np.where(np.abs(corner) < 1e12, np.floor(corner + 1e-6), 0.0)
    grid = crop[:2] - (crop[:2] - corner) % TILE
    columns, rows = np.ceil((crop[2:] - grid) / TILE).astype(np.intp)
    edges = geo.shift(edges, -grid.take(path, 1)) / TILE

    sloped = edges[1] != edges[3]
    path, edges = path[sloped], edges.compress(sloped, 1)
    source, row, edges = _split(edges[[1, 0, 3, 2]], rows[path])
    inside = (row >= 0) & (row < rows[path[source]])
    path, row, edges = path[source[inside]], row[inside], edges[[1, 0, 3, 2]].compress(inside, 1)
    source, col, edges = _split(edges, columns[path])
    path, row = path[source], row[source]
    if complete:
        extra = np.repeat(np.arange(len(rows)), rows)
        path, row = np.append(path, extra), np.append(row, geo.spans(rows * 0, rows))
        col, edges = np.append(col, extra * 0 - 1), np.hstack((edges, np.zeros((4, len(extra)))))
    if not len(path):
        return path, np.empty((4, 0)), path, path > 0

    order = np.lexsort((col, row, path))
    path, row, col = path[order], row[order], col[order]
    edges = geo.shift(edges.take(order, 1), -np.array([col, row])) * TILE
    pointers = stream.add(edges)
    first = geo.run_starts(path, row, col)
    ends = edges[1::2, None] - np.arange(TILE, dtype=float)[:, None]
    ends.clip(0.0, 1.0, ends)
    crossing = np.add.reduceat(np.subtract(ends[1], ends[0], ends[0]), first, axis=1)
    # Closed contours sum to nothing across a row, so one running sum serves all rows of all paths.
    leaving = crossing.cumsum(1)
    count, path, row, col = np.diff(first, append=len(path)), path[first], row[first], col[first]
    same_row = (path[1:] == path[:-1]) & (row[1:] == row[:-1])
    next_col = np.where(np.append(same_row, False), np.roll(col, -1), columns[path])

    tiles = geo.which((col >= 0) & (col < columns[path]))
    gaps = geo.which((next_col > col + 1) & (complete | (np.abs(leaving).max(0) > 1e-6)))
    both = np.concatenate((tiles, gaps))
    left, right = np.concatenate((col[tiles], col[gaps] + 1)), np.concatenate((col[tiles] + 1, next_col[gaps]))
    path = path[both]
    boxes = geo.shift(np.array([left, row[both], right, row[both] + 1]) * TILE, grid.take(path, 1))
    winding = np.hstack(((leaving - crossing).take(tiles, 1), leaving.take(gaps, 1))).round(7)
    cells = stream.add(np.vstack((boxes[:2], pointers[first[both]], np.append(count[tiles], gaps * 0), winding)))
    is_full = np.append(np.zeros(len(tiles), bool), (np.abs(winding[:, len(tiles) :]) == 1).all(0))
    order = np.argsort(2 * path + ~is_full, kind="stable")
    return path[order], geo.intersect(boxes, crop.take(path, 1)).take(order, 1), cells[order], is_full[order]


def _device_edges(outlines: Sequence[Outline], matrix: Array) -> tuple[Array, Array]:
    parts = [outline.edges(scale) for outline, scale in zip(outlines, geo.scale_of(matrix).tolist(), strict=True)]
    path, edges = np.repeat(np.arange(len(parts)), [part.shape[1] for part in parts]), np.hstack(parts)
    if geo.in_perspective(matrix).any():
        path, edges = np.tile(path, 2), _in_front(edges, matrix.take(path, 1))
    each = matrix.take(path, 1)
    return path, np.array([*geo.map_points(each, *edges[:2])[:2], *geo.map_points(each, *edges[2:])[:2]])


def _in_front(edges: Array, matrix: Array) -> Array:
    """Each edge in two, with what is too near the eye pressed onto the near line, so that contours stay closed."""
    normal, start, end = matrix[6:8], edges[:2], edges[2:]
    lack_start, lack_end = (geo.NEAR - (normal * point).sum(0) - matrix[8] for point in (start, end))
    crosses = lack_start * lack_end < 0
    middle = start + (end - start) * np.where(crosses, lack_start / np.where(crosses, lack_start - lack_end, 1), 0)
    push = normal / np.maximum((normal**2).sum(0), 1e-300)
    start, end = start + push * lack_start.clip(0), end + push * lack_end.clip(0)
    middle = np.where(crosses, middle, start)
    return np.hstack((np.vstack((start, middle)), np.vstack((middle, end))))


def _split(edges: Array, limit: Array) -> tuple[Array, Array, Array]:
    """Cut edges at whole x from 0 to `limit`: each part's edge, its bin from -1 to `limit`, and the part."""
    first = np.floor(np.minimum(edges[0], edges[2])).clip(-1, limit).astype(np.intp)
    count = np.floor(np.maximum(edges[0], edges[2])).clip(-1, limit).astype(np.intp) + 1 - first
    source, slot = np.repeat(np.arange(len(first)), count), geo.spans(first, count)
    x0, y0, x1, y1 = edges.take(source, 1)
    low, high = np.where(slot < 0, -np.inf, slot), np.where(slot == limit[source], np.inf, slot + 1)
    left, right = x0.clip(low, high), x1.clip(low, high)
    slope = (y1 - y0) / np.where(x1 == x0, 1, x1 - x0)
    ends = [np.where(x == x0, y0, np.where(x == x1, y1, y0 + (x - x0) * slope)) for x in (left, right)]
    return source, slot, np.array([left, ends[0], right, np.where(x1 == x0, y1, ends[1])])
