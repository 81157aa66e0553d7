"""Splits a batch by the shader that its pieces need, because each pixel pays for every flag of its batch.

A piece waits only for the earlier pieces that it overlaps. So the classes take turns, and in each turn a class draws
all its pieces that have nothing left to wait for.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from .commands import COMPILED_FLAGS, READS_IMAGE, Batch, Flag

# What llvmpipe takes, in nanoseconds: each flag for a pixel, and one more draw call; and what sorting a run takes.
_FLAG_COSTS = {
    Flag.TEXTURED: 8,
    Flag.FILTERED: 3,
    Flag.SOFT: 7,
    Flag.MAPPED: 2,
    Flag.BORDER: 5,
    Flag.BLUR: 30,
    Flag.CLIPPED: 18,
    Flag.MASKED: 3,
    Flag.CELLS: 12,
    Flag.STRIPS: 10,
    Flag.STRETCHED: 1,
    Flag.FRAMED: 8,
}
_CALL_COST, _RUN_COST = 400_000, 1500
# Pixels are shaded in blocks, and each varying is set up for each quad, so a quad costs as if it were this much larger.
_QUAD_MARGIN = 5
# Runs are compared pair by pair, so they are taken this many at a time.
_CHUNK = 256
_MAX_GAP = 16
# A deeper pile of alternating classes stays in paint order.
_MAX_ROUNDS = 12
_MAX_PARTS = 8

_NO_BOX = np.array([[2**16 - 1], [2**16 - 1], [0], [0]], np.uint16)
_FLAGS = np.arange(COMPILED_FLAGS + 1, dtype=np.int16)
# Each further bit doubles the table.
_COST = np.zeros(1, np.float32)
while len(_COST) < len(_FLAGS):
    _COST = np.concatenate((_COST, _COST + _FLAG_COSTS.get(len(_COST), 0)))
# In the order in which a control paints: its fill, its edges, and then its label.
_FLAT, _BLURRED, _SOFT, _CLIPPED, _PATH, _TRACE, _SOFT_IMAGE, _MAPPED_IMAGE, _IMAGE = range(_CLASSES := 9)
_EDGED = Flag.SOFT | Flag.CLIPPED
_CLASS = np.full(len(_FLAGS), _FLAT)
_CLASS[_FLAGS & Flag.SOFT != 0] = _SOFT
_CLASS[_FLAGS & Flag.CLIPPED != 0] = _CLIPPED
_CLASS[_FLAGS & READS_IMAGE != 0] = _IMAGE
_CLASS[(_FLAGS & READS_IMAGE != 0) & (_FLAGS & Flag.MAPPED != 0)] = _MAPPED_IMAGE  # inside a rounded picture
_CLASS[(_FLAGS & READS_IMAGE != 0) & (_FLAGS & _EDGED != 0)] = _SOFT_IMAGE
_CLASS[_FLAGS & Flag.CELLS != 0] = _PATH
_CLASS[_FLAGS & Flag.STRIPS != 0] = _TRACE
_CLASS[_FLAGS & Flag.BLUR != 0] = _BLURRED


def is_cheap(batch: Batch, area: int) -> bool:
    """Whether a batch within a box of this area costs less than another draw call, whatever its pieces are."""
    return bool(batch.pieces * area * _COST.item(batch.flags) < _CALL_COST)


def split(pieces: Array, flags: Array, turned: Callable[[Array], Array | None]) -> Array | None:
    """A number for each piece of a batch: drawn in rising order of those, they cost less. None if they would not.

    `turned` may have closer boxes for the pieces, to tell which overlap.
    """
    boxes, flags = pieces[:4], flags & COMPILED_FLAGS
    weight = (boxes[2] - boxes[0] + _QUAD_MARGIN) * (boxes[3] - boxes[1] + _QUAD_MARGIN)
    if (waste := float(weight @ (_COST[np.bitwise_or.reduce(flags)] - _COST[flags]))) < _CALL_COST:
        return None
    if (closer := turned(pieces)) is not None:
        boxes = closer
    kind = _CLASS[flags]
    # Neighbours of one class, such as a label's glyphs, are taken together as a run.
    gap = np.maximum(boxes[:2, 1:] - boxes[2:, :-1], boxes[:2, :-1] - boxes[2:, 1:])
    apart = (np.maximum(gap[0], gap[1]) > _MAX_GAP) & (pieces[4, 1:] != pieces[4, :-1])
    starts = geo.which(np.concatenate(([True], apart | (kind[1:] != kind[:-1]))))
    if waste < _CALL_COST + _RUN_COST * len(starts):
        return None
    low, high = np.minimum.reduceat(boxes[:2], starts, 1), np.maximum.reduceat(boxes[2:], starts, 1)
    runs = np.concatenate((low, high)).astype(np.uint16)
    # If each chunk is scattered over the whole area, all of the next must wait for it.
    if len(starts) > 2 * _CHUNK and 4 * geo.box_area(geo.bounding(runs[:, :_CHUNK])) > 3 * geo.box_area(
        geo.bounding(runs)
    ):
        return None
    turn = _turns(runs, kind[starts])
    used = np.zeros(turn.max() + 1, np.intp)
    np.bitwise_or.at(used, turn, np.bitwise_or.reduceat(flags, starts))
    weights, call_cost = np.bincount(turn, np.add.reduceat(weight, starts)).tolist(), _CALL_COST
    while (part := _joined(used.tolist(), weights, call_cost))[-1] >= _MAX_PARTS:
        call_cost *= 2
    if not part[-1]:
        return None
    numbers = np.zeros(len(flags), np.intp)
    numbers[starts[1:]] = 1
    return np.array(part, np.uint8).take(turn).take(numbers.cumsum())


def _turns(boxes: Array, kind: Array) -> Array:
    """For each run, the first turn of its class that is not before that of any earlier run under it."""
    turn = np.empty(len(kind), np.intp)
    # Earlier chunks count only by the bounds of what each turn has of them.
    drawn = np.empty((4, 0), boxes.dtype)
    for start in range(0, len(kind), _CHUNK):
        own, chunk = kind[start : start + _CHUNK], boxes[:, start : start + _CHUNK]
        least = np.zeros(len(own), np.intp)
        if start:
            least = (geo.overlaps(chunk[:, None], drawn[:, :, None]) * np.arange(drawn.shape[1])[:, None]).max(0)
        found = turn[start : start + _CHUNK] = _settled(chunk, own, least)
        if start + _CHUNK < len(kind):
            more = max(int(found.max()) + 1 - drawn.shape[1], 0)
            drawn = np.concatenate((drawn, _NO_BOX.repeat(more, 1)), 1)
            geo.grow(drawn, found, chunk)
    return turn


def _settled(boxes: Array, kind: Array, least: Array) -> Array:
    """As `_turns` for one chunk, whose runs have turns of at `least`."""
    meets = geo.overlaps(boxes[:, :, None], boxes[:, None]).ravel()
    meets[:: len(kind) + 1] = True  # so that no run is without a pair
    later, earlier = np.divmod(geo.which(meets), len(kind))
    later, earlier = later[kept := earlier <= later], earlier[kept]
    pairs, found = geo.run_starts(later), least
    for _ in range(_MAX_ROUNDS):
        turn = found + (kind - found) % _CLASSES
        found = np.maximum.reduceat(turn[earlier], pairs)
        if not np.count_nonzero(unsettled := found != turn):
            return np.asarray(turn)
    # The runs before the pile have their turns, and the rest share the next.
    first = int(unsettled.argmax())
    turn[first:] = max(turn[:first].max(initial=-1) + 1, least[first:].max())
    return np.asarray(turn)


def _joined(flags: list[int], weights: list[float], call_cost: float) -> list[int]:
    """The part of each turn. A turn joins the one before unless that wastes more than a call costs."""
    parts, part, held, held_weight = [], 0, 0, 0.0
    for own, weight in zip(flags, weights, strict=True):
        both = _COST.item(held | own)
        if (both - _COST.item(held)) * held_weight + (both - _COST.item(own)) * weight > call_cost:
            part, held, held_weight = part + 1, 0, 0.0
        held, held_weight = held | own, held_weight + weight
        parts.append(part)
    return parts
