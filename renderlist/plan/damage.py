"""The part of a view that must be redrawn: a box, and within it a mask of tiles.

Hundreds of scattered changes cost no more passes than one, because the mask only cuts quads (see `occlusion`).
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .. import geometry as geo
from ..geometry import Array, PixelBox
from .commands import TILE

# Above this share of the box, cutting quads to the mask costs more than the pixels it spares.
_DENSE = 0.6


@dataclass(frozen=True, slots=True)
class Region:
    box: PixelBox
    #: Which tiles of `tile_box(box)` count, by row; None for all.
    mask: Array | None = None

    @property
    def boxes(self) -> Array:
        """Disjoint boxes (4, n) that make up the region."""
        if self.mask is None:
            return geo.column(self.box)
        row, edge = np.nonzero(np.diff(self.mask, prepend=False, append=False))
        left, top, _, _ = tile_box(self.box)
        tiles = np.array([edge[0::2] + left, row[0::2] + top, edge[1::2] + left, row[0::2] + top + 1])
        return geo.intersect(tiles * TILE, geo.column(self.box))

    @property
    def pixels(self) -> int:
        return int(geo.area(self.boxes).sum())


def tile_box(box: PixelBox) -> PixelBox:
    return box[0] // TILE, box[1] // TILE, -(-box[2] // TILE), -(-box[3] // TILE)


def tiles_of(boxes: Array, within: PixelBox) -> Array:
    """The tiles that pixel boxes touch, counted from the first tile of `within`."""
    tiles = boxes.astype(np.intp)
    tiles[2:] += TILE - 1
    return np.asarray(tiles // TILE - np.array(tile_box(within)[:2] * 2)[:, None])


def region_of(boxes: Array, limit: PixelBox) -> Region | None:
    """The region that holds device `boxes` and their antialiasing margin, or None if that is empty."""
    boxes = geo.intersect(geo.outward(geo.pad(boxes, geo.MARGIN)), geo.column(limit))
    boxes = boxes[:, geo.has_area(boxes)]
    if not boxes.shape[1]:
        return None
    box = geo.bounding(boxes)
    left, top, right, bottom = tile_box(box)
    width, height = right - left + 1, bottom - top + 1
    if boxes.shape[1] == 1 or width * height <= 64:
        return Region(box)
    x0, y0, x1, y1 = tiles_of(boxes, box)
    corners = np.bincount(np.concatenate((y0 * width + x0, y1 * width + x1)), minlength=width * height)
    corners -= np.bincount(np.concatenate((y0 * width + x1, y1 * width + x0)), minlength=width * height)
    mask = corners.reshape(height, width).cumsum(0).cumsum(1)[:-1, :-1] > 0
    return Region(box, None if mask.mean() > _DENSE else mask)


def with_backdrops(boxes: Array, backdrops: Array) -> Array:
    """Add the boxes that backdrop filters read, wherever damage meets them: they read the target half drawn."""
    while backdrops.shape[1] and boxes.shape[1]:
        # The region will be rounded out to tiles.
        reach = geo.pad(backdrops, geo.MARGIN * 2 + TILE)
        met = geo.overlaps(reach, (*boxes[:2].min(1), *boxes[2:].max(1)))
        if not met.any():
            break
        boxes, backdrops = np.hstack((boxes, backdrops[:, met])), backdrops[:, ~met]
    return boxes
