"""Cuts quads to the tiles in which they can show.

The *floor* of a tile is the lowest rank that can show there: that of the topmost opaque entry that covers
the whole tile, or `NEVER` if the tile is not damaged. A depth buffer alone does not cure overdraw, since each
hidden pixel is still rasterised and tested.

In a tiny region, a row of pixels is one word of bits, and small entries too are found to hide one another.
"""

from __future__ import annotations

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array, PixelBox
from .damage import TILE, Region, tile_box, tiles_of

NEVER = 2**31 - 1
# Smaller entries hide too few whole tiles to repay the cutting.
_MIN_OCCLUDER_AREA = 96 * 96
_MAX_OCCLUDERS, _MAX_COVERS = 512, 3
# Comparing this many pairs of boxes takes a tenth of the time of the cutting that it may spare.
_MAX_PAIRS = 20_000
#: The longest side of a tiny region.
TINY = 64
# For each edge in such a region: the bits of the pixels before it, and a full word for each row above it.
_BEFORE = np.array([2**edge - 1 for edge in range(TINY + 1)], np.uint64)
_ABOVE = np.tri(TINY + 1, TINY, -1, np.uint64) * _BEFORE[-1]


def floor_of(region: Region, cores: Array, opaque: Array, to_mask: bool) -> Array | None:
    """The floor of each tile of the region, given each rank's box and whether that is opaque.

    None if nothing is hidden, and nothing has to be cut `to_mask`.
    """
    area = geo.area(cores)
    large = geo.which((area[1:] >= _MIN_OCCLUDER_AREA) & opaque[1:]) + 1
    if not to_mask and not _may_hide(cores, large):
        return None
    if len(large) > _MAX_OCCLUDERS:
        large = np.sort(large[np.argsort(area[large], kind="stable")[-_MAX_OCCLUDERS:]])
    left, top, right, bottom = tile_box(region.box)
    floor = np.zeros((bottom - top, right - left), np.int32)
    if len(large):
        cores, box = cores[:, large], geo.column(region.box)
        # At the region's edge, a part of a tile is all of it that is drawn.
        tiles = np.where(cores == box, geo.outward(cores / TILE), geo.inward(cores / TILE)) - geo.column(
            (left, top) * 2
        )
        for rank, x0, y0, x1, y1 in np.vstack((large, tiles)).astype(int).T.tolist():
            floor[y0:y1, x0:x1] = rank
    if region.mask is not None:
        floor[~region.mask] = NEVER
    return floor


def _may_hide(boxes: Array, occluders: Array) -> bool:
    """Whether any of the occluders lies over an earlier box. Cards on a bare background do not."""
    if not len(occluders) or len(occluders) * occluders[-1] > _MAX_PAIRS:
        return bool(len(occluders))
    meets = geo.overlaps(boxes[:, : occluders[-1]], boxes.take(occluders, 1)[:, :, None])
    return bool(np.count_nonzero(meets & (np.arange(occluders[-1]) < occluders[:, None])))


def large(boxes: Array) -> Array:
    """The boxes that are worth filling, or cutting others by."""
    return geo.which(geo.area(boxes) >= _MIN_OCCLUDER_AREA)


def largest(boxes: Array) -> list[PixelBox]:
    """A few of the boxes."""
    return [tuple(box) for box in boxes.take(geo.area(boxes).argsort()[-_MAX_COVERS:], 1).astype(int).T.tolist()]


def hidden(boxes: Array, opaque: Array, within: PixelBox) -> Array:
    """Which pixel boxes have no pixel in a tiny region that the later `opaque` ones leave uncovered."""
    left, top, _, bottom = within
    x0, y0, x1, y1 = np.minimum(np.maximum(boxes - geo.column((left, top) * 2), 0), TINY).astype(np.intp)[:, ::-1]
    above = _ABOVE[:, : bottom - top]
    own = above[y1] & ~above[y0] & (_BEFORE[x1] & ~_BEFORE[x0])[:, None]
    covered = np.bitwise_or.accumulate(own * opaque[::-1, None])
    own[1:] &= ~covered[:-1]
    return np.asarray(np.bitwise_or.reduce(own, 1)[::-1] == 0)


def cut(boxes: Array, ranks: Array, floor: Array, within: PixelBox, trimmed: Array | None) -> tuple[Array, Array]:
    """The parts of `boxes` at or above the floor: the box that each came from, in order, and its own box.

    Those that are `trimmed` are guarded by the stencil, so they need not be cut to the damage.
    """
    x0, y0, x1, y1 = tiles = tiles_of(boxes, within)
    # Most boxes meet no tile that could stop them, or no other kind. Two summed-area tables tell which.
    closed = _count(floor == NEVER, tiles)
    if trimmed is not None:
        closed[trimmed] = 0
    highest = floor[floor != NEVER].max(initial=0)
    whole = (closed == 0) & (ranks >= highest)
    if highest:
        whole |= (closed == 0) & (_count((floor > 0) & (floor != NEVER), tiles) == 0)
    rest = geo.which(~whole & (closed < (x1 - x0) * (y1 - y0)))
    source, parts = _runs_above(tiles[:, rest], ranks[rest], floor)
    source = rest[source]
    parts = geo.intersect((parts + geo.column(tile_box(within)[:2] * 2)) * TILE, boxes.take(source, 1))
    source = np.concatenate((geo.which(whole), source))
    order = np.argsort(source, kind="stable")
    return source[order], np.hstack((boxes[:, whole], parts)).take(order, 1)


def meets_mask(boxes: Array, region: Region) -> Array:
    """Which device boxes may touch a damaged tile, edges included."""
    assert region.mask is not None
    boxes = geo.outward(geo.pad(boxes, region.edge) if region.edge else boxes)
    np.maximum(boxes, geo.column(region.box[:2] * 2), out=boxes)
    np.minimum(boxes, geo.column(region.box[2:] * 2), out=boxes)
    if region.stencil is not None:
        return region.stencil.meets(boxes)
    return _count(region.mask, tiles_of(boxes, region.box)) > 0


def cut_to_boxes(boxes: Array, region: Array) -> tuple[Array, Array]:
    """As `cut`, for a region of a few disjoint boxes."""
    source, part = divmod(geo.which(geo.overlaps(boxes, region[:, :, None]).T.ravel()), region.shape[1])
    return source, geo.intersect(boxes.take(source, 1), region.take(part, 1))


def _count(grid: Array, tiles: Array) -> Array:
    table = np.zeros((grid.shape[0] + 1, grid.shape[1] + 1), np.int32)
    table[1:, 1:] = grid.cumsum(0).cumsum(1)
    x0, y0, x1, y1 = tiles
    flat, top, bottom = table.ravel(), y0 * table.shape[1], y1 * table.shape[1]
    return np.asarray(flat[bottom + x1] - flat[bottom + x0] - flat[top + x1] + flat[top + x0])


def _runs_above(tiles: Array, ranks: Array, floor: Array) -> tuple[Array, Array]:
    """As `cut`, in tiles. The work is by runs of equal floor in a row, of which there are few."""
    width = floor.shape[1]
    starts = np.ones(floor.shape, bool)
    starts[:, 1:] = floor[:, 1:] != floor[:, :-1]
    run_at, run_start = np.cumsum(starts) - 1, geo.which(starts.ravel())
    run_floor, run_stop = floor.ravel()[run_start], np.append(run_start[1:], floor.size)

    x0, y0, x1, y1 = tiles
    source, row = np.repeat(np.arange(len(ranks)), y1 - y0), geo.spans(y0, y1 - y0)
    first = run_at[row * width + x0[source]]
    count = run_at[row * width + x1[source] - 1] + 1 - first
    strip, run = np.repeat(np.arange(len(row)), count), geo.spans(first, count)
    shows = ranks[source][strip] >= run_floor[run]
    strip, run = strip[shows], run[shows]
    if not len(run):
        return run, np.empty((4, 0))

    begins = geo.run_starts(strip, run - np.arange(len(run)))
    source, row = source[strip[begins]], row[strip[begins]]
    left = np.maximum(run_start[run[begins]] - row * width, x0[source])
    right = np.minimum(run_stop[run[np.append(begins[1:], len(run)) - 1]] - row * width, x1[source])
    tops = geo.run_starts(source, left, right, row - np.arange(len(row)))
    bottoms = np.append(tops[1:], len(row)) - 1
    return source[tops], np.array([left[tops], row[tops], right[tops], row[bottoms] + 1])
