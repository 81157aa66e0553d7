"""Damage in hundreds of places. Its boxes are marked in the stencil buffer, which then guards all other pixels.

So a quad need not be cut to the damage exactly, which is slow and makes many pieces. It is only *trimmed*, to the
bounds of the damaged cells that it touches. The cells of a row are bits, so that takes a few operations for all quads.
A small quad costs llvmpipe by its perimeter more than by its area, so cutting it any closer spares nothing. Marking the
depth buffer instead, or uploading the marks, is no faster.
"""

from __future__ import annotations

from functools import cache, cached_property

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array, PixelBox

#: The side of a cell, half that of a tile. With 2, drawing is hardly faster; with 8, a sixth more pixels are drawn.
CELL = 4
_WINDOW_BITS = 4
_WINDOW = 1 << _WINDOW_BITS
#: The longest side that is always trimmed.
REACH = (_WINDOW - 1) * CELL


def squares(boxes: Array, grid: PixelBox, side: int) -> Array:
    """The squares that pixel boxes in `grid` touch, counted from its corner. `side` is a power of two."""
    left, top = grid[:2]
    found = boxes.astype(np.int32)
    found -= np.array((left, top, left + 1 - side, top + 1 - side), np.int32)[:, None]
    return np.asarray(np.right_shift(found, side.bit_length() - 1, out=found))


def touched(boxes: Array, grid: PixelBox, side: int) -> Array:
    """For each square of the grid, by row: whether any of the boxes touches it."""
    x0, y0, x1, y1 = squares(boxes, grid, side)
    width, height = (grid[2] - grid[0]) // side + 1, (grid[3] - grid[1]) // side + 1
    corners = np.zeros(width * height, np.int32)
    np.add.at(corners, np.concatenate((x0 * height + y0, x1 * height + y1)), np.int32(1))
    np.add.at(corners, np.concatenate((x1 * height + y0, x0 * height + y1)), np.int32(-1))
    # Each line sums to zero, so one flat sum stands for a sum along each line, which numpy does slowly.
    edges = corners.cumsum(dtype=np.int32).reshape(width, height).T.ravel()
    return np.asarray((edges.cumsum(dtype=np.int32) > 0).reshape(height, width)[:-1, :-1])


class Stencil:
    """Pixel `boxes`, which may overlap; and the `cells` of `grid` that they touch."""

    def __init__(self, boxes: Array, cells: Array, grid: PixelBox) -> None:
        self.boxes, self._cells, self._grid = boxes, cells, grid
        self.pixels = int(np.count_nonzero(cells)) * CELL * CELL

    # These are computed on first use, which overlaps with the driver's marking of the boxes.
    @cached_property
    def _across(self) -> _Bands:
        return _Bands(self._cells)

    @cached_property
    def _down(self) -> _Bands:
        return _Bands(self._cells.T)

    def meets(self, boxes: Array) -> Array:
        """Which pixel boxes in the grid may touch the damage."""
        x, y, width, height, large = _windows(squares(boxes, self._grid, CELL))
        return np.asarray((self._across.read(x, y, width, height) != 0) | large)

    def trim(self, boxes: Array) -> Array:
        """Parts of pixel boxes in the grid that hold all the damage in them. None is left empty."""
        cells = squares(boxes, self._grid, CELL)
        x, y, width, height, large = _windows(cells)
        across, down = self._across.read(x, y, width, height), self._down.read(y, x, height, width)
        first, after = _ends()
        kept = np.array([x + first.take(across), y + first.take(down), x + after.take(across), y + after.take(down)])
        kept = np.where(large, cells, kept) if np.count_nonzero(large) else kept
        return geo.intersect(kept * CELL + np.array(self._grid[:2] * 2, np.int32)[:, None], boxes)


def _windows(cells: Array) -> tuple[Array, ...]:
    """Boxes of cells as x, y, width and height, cut short at `_WINDOW`; and which were."""
    size = np.maximum(cells[2:] - cells[:2], 0)
    return *cells[:2], *np.minimum(size, _WINDOW), np.maximum(size[0], size[1]) > _WINDOW


class _Bands:
    """For every row of cells and every height up to `_WINDOW`: the columns that hold damage in that band of rows."""

    def __init__(self, cells: Array) -> None:
        rows, columns = cells.shape
        padded = np.zeros((rows + 1, (columns // _WINDOW + 2) * _WINDOW), bool)
        padded[:rows, :columns] = cells
        halves = np.packbits(padded, bitorder="little").view("<u2").reshape(rows + 1, -1).astype(np.int32)
        # Words overlap by half, so that a window lies in one wherever it starts.
        self._words = words = np.zeros((_WINDOW + 1, rows + 1, halves.shape[1] - 1), np.int32)
        words[1] = halves[:, :-1] | halves[:, 1:] << _WINDOW
        for height in range(2, _WINDOW + 1):
            np.bitwise_or(words[1, :-1], words[height - 1, 1:], out=words[height, :-1])

    def read(self, x: Array, y: Array, width: Array, height: Array) -> Array:
        _, rows, stride = self._words.shape
        words = self._words.take((height * rows + y) * stride + (x >> _WINDOW_BITS))
        return np.asarray(words >> (x & _WINDOW - 1) & (1 << width) - 1)


@cache
def _ends() -> tuple[Array, Array]:
    """For each window of bits: the place of the first that is set, and that after the last. For none, 0 and 1."""
    windows = np.arange(1 << _WINDOW).clip(1)
    return (np.frexp(windows & -windows)[1] - 1).astype(np.int8), np.frexp(windows)[1].astype(np.int8)
