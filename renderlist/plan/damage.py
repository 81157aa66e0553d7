"""The part of a view that must be redrawn: a few exact boxes, or a mask of tiles.

Hundreds of scattered changes cost no more passes than one, because a region only cuts quads (see `occlusion`), or is
marked in the stencil buffer (see `stencil`).
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array, PixelBox, box_area, hull, meet, subtract
from .stencil import CELL, Stencil, squares, touched

#: The side of the tiles of damage and occlusion. With 16, scattered small changes redraw twice the pixels.
TILE = 8
#: Device pixels by which an entry's antialiasing can reach past its mapped bounds.
EDGE = 1
_MAX_BOXES = 8
# Above this share of the box, cutting quads to the mask costs more than the pixels it spares.
_DENSE = 0.45
# With a stencil, that share is higher; and with fewer boxes than this, clearing it costs more than the cutting.
_DENSE_STENCIL = 0.6
_MIN_STENCIL = 96
_LARGE = 96 * 96
# Drawing this many needless pixels is cheaper than handling one more box.
_SLACK = 4096
# Clearing all of a target is a plain fill, and clearing less is several times slower for each pixel.
NEARLY_ALL = 0.8
# If nearly all entries are drawn anyway, the rest of the target is mostly empty, and a smaller share will do.
MUCH = 0.4


class Region:
    """Pixel `boxes` (4, n) within `box`. With many, `mask` has the tiles of `tile_box(box)`, by row.

    The boxes are disjoint, unless they are those of a `stencil`. Then `pixels` is an upper bound.
    """

    __slots__ = ("box", "boxes", "edge", "mask", "parts", "pixels", "stencil")

    def __init__(self, boxes: Sequence[PixelBox], mask: Array | None = None, stencil: Stencil | None = None) -> None:
        self.box, self.mask, self.stencil = hull(boxes), mask, stencil
        #: How far entries reach past their bounds in this frame.
        self.edge = EDGE
        #: A few boxes that hold the region.
        self.parts = boxes if mask is None else [self.box]
        if mask is None:
            self.boxes, self.pixels = np.array(boxes, float).T, sum(map(box_area, boxes))
        elif stencil is not None:
            self.boxes, self.pixels = stencil.boxes, min(stencil.pixels, box_area(self.box))
        else:
            row, edge = np.nonzero(np.diff(mask, prepend=False, append=False))
            left, top, _, _ = tile_box(self.box)
            tiles = np.array([edge[0::2] + left, row[0::2] + top, edge[1::2] + left, row[0::2] + top + 1])
            self.boxes = geo.intersect(tiles * TILE, geo.column(self.box))
            self.pixels = int(geo.area(self.boxes).sum())

    def within(self, box: PixelBox) -> Region | None:
        """The same pixels as far as `box` holds them; None if it holds none."""
        inner = meet(self.box, box)
        if not box_area(inner):
            return None
        if inner == self.box:
            return self
        if self.mask is None:
            parts = [part for each in self.parts if box_area(part := meet(each, box))]
            return Region(parts) if parts else None
        (left, top, _, _), (x0, y0, x1, y1) = tile_box(self.box), tile_box(inner)
        mask = self.mask[y0 - top : y1 - top, x0 - left : x1 - left]
        return Region([inner], mask) if mask.any() else None

    def without(self, holes: Sequence[PixelBox]) -> list[PixelBox]:
        """The boxes of a region that has no mask, less some others."""
        boxes = [*self.parts]
        for hole in holes:
            boxes = [part for box in boxes for part in subtract(box, hole)]
        return boxes


def tile_box(box: PixelBox) -> PixelBox:
    return box[0] // TILE, box[1] // TILE, -(-box[2] // TILE), -(-box[3] // TILE)


def _grid(box: PixelBox) -> PixelBox:
    """The pixels of the tiles that a box touches."""
    left, top, right, bottom = tile_box(box)
    return left * TILE, top * TILE, right * TILE, bottom * TILE


def tiles_of(boxes: Array, within: PixelBox) -> Array:
    """The tiles that pixel boxes touch, counted from the first tile of `within`."""
    return squares(boxes, _grid(within), TILE)


def region_of(
    boxes: Array,
    limit: PixelBox,
    exact: Sequence[PixelBox] = (),
    *,
    stencil: bool = False,
    edge: int = EDGE,
    most: float = NEARLY_ALL,
) -> Region | None:
    """The region that holds device `boxes` with their edges, and the pixels `exact`. None if that is empty.

    If it is more than the share `most` of `limit`, it is all of that.
    """
    region = _fitted(boxes, limit, exact, stencil, edge)
    return Region([limit]) if region and region.pixels > most * box_area(limit) else region


def _fitted(boxes: Array, limit: PixelBox, exact: Sequence[PixelBox], stencil: bool, edge: int) -> Region | None:
    if boxes.shape[1] > 2 * _MAX_BOXES:
        boxes = geo.intersect(geo.outward(geo.pad(boxes, edge)), geo.column(limit))
        boxes = boxes.compress(geo.has_area(boxes), 1)
        few = [tuple(box) for box in boxes.astype(int).T.tolist()] if boxes.shape[1] <= 4 * _MAX_BOXES else None
    else:
        few = [box for box in dict.fromkeys([_pixels(box, limit) for box in boxes.T.tolist()]) if box_area(box)]
    if few is not None:
        few += exact
        if not few:
            return None
        if len(disjoint := _disjoint(few)) <= _MAX_BOXES:
            return Region(disjoint)
        boxes = np.array(few, float).T
    elif exact:
        boxes = np.hstack((boxes, np.array(exact).T))
    box = geo.bounding(boxes)
    grid = _grid(box)
    if stencil and boxes.shape[1] >= _MIN_STENCIL:
        # Coarse squares are a fraction of the work, and overrate large boxes by little.
        if geo.area(boxes).sum() > max(box_area(box), _LARGE * boxes.shape[1]):
            mask = touched(boxes, (*grid[:2], grid[2] + TILE, grid[3] + TILE), 2 * TILE)
            if np.count_nonzero(mask) > NEARLY_ALL * mask.size:
                return Region([box])
        cells = touched(boxes, grid, CELL)
        if np.count_nonzero(cells) > _DENSE_STENCIL * cells.size:
            return Region([box])
        rows = cells[0::2] | cells[1::2]
        region = Region([box], rows[:, 0::2] | rows[:, 1::2], Stencil(boxes, cells, grid))
    else:
        mask = touched(boxes, grid, TILE)
        region = Region([box], None if np.count_nonzero(mask) > _DENSE * mask.size else mask)
    region.edge = edge
    return region


def with_backdrops(boxes: Array, backdrops: Array) -> Array:
    """Add the boxes that backdrop filters read, wherever damage meets them: they read the target half drawn."""
    while backdrops.shape[1] and boxes.shape[1]:
        # The region may be rounded out to tiles, or to its bounds.
        reach = geo.pad(backdrops, geo.MARGIN * 2 + TILE)
        met = geo.overlaps(reach, (*boxes[:2].min(1), *boxes[2:].max(1)))
        if not met.any():
            break
        boxes, backdrops = np.hstack((boxes, backdrops[:, met])), backdrops[:, ~met]
    return boxes


def _pixels(box: Sequence[float], limit: PixelBox) -> PixelBox:
    x0, y0, x1, y1 = box
    edge = EDGE - 1e-6
    return meet((math.floor(x0 - edge), math.floor(y0 - edge), math.ceil(x1 + edge), math.ceil(y1 + edge)), limit)


def _disjoint(boxes: list[PixelBox]) -> list[PixelBox]:
    """The same pixels, and few more, in boxes that do not overlap."""
    joined: list[PixelBox] = []
    for box in sorted(boxes, key=box_area, reverse=True):
        (x0, y0, x1, y1), allowed = box, box_area(box) + _SLACK
        for index, (left, top, right, bottom) in enumerate(joined):
            both = min(x0, left), min(y0, top), max(x1, right), max(y1, bottom)
            if (both[2] - both[0]) * (both[3] - both[1]) <= allowed + (right - left) * (bottom - top):
                joined[index] = both
                break
        else:
            joined.append(box)
    result: list[PixelBox] = []
    for box in joined:
        x0, y0, x1, y1 = box
        parts = [box]
        for other in result:
            if other[0] < x1 and x0 < other[2] and other[1] < y1 and y0 < other[3]:
                parts = [piece for part in parts for piece in subtract(part, other)]
        result += parts
    return result
