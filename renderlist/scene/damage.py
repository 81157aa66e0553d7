"""What changed on the stage between two frames."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..base.geometry import Array, area, has_area, run_starts

_MAX_ITEMS = 4096
_MIN_PAIRS = 48
# Glyphs fill from a third to a half of the box that holds a label's.
_MAX_SLACK = 4
# A box this small is kept however little fills it.
_SMALL_HULL = 64 * 64


class Move(NamedTuple):
    """An anchor, with all below it, moved by `offset` on the stage. What else changed there is other damage."""

    node: int
    anchors: Array
    offset: tuple[float, float]
    #: Where those anchors could show, before and after.
    boxes: Array
    #: How many of the damage's `sources` came before it.
    earlier: int


class Damage:
    """Stage boxes, and at most one move, which a renderer may serve by copying pixels. Or `everything`."""

    __slots__ = ("boxes", "everything", "move", "probes", "sources", "streamed", "upright")

    def __init__(self, everything: bool = False) -> None:
        self.everything = everything
        self.boxes: list[Array] = []
        #: The boxes as they were added, each with the anchors whose entries they bound, if known.
        self.sources: list[tuple[Array, Array | None]] = []
        #: How many of those only show a streaming texture that was written.
        self.streamed = 0
        self.move: Move | None = None
        #: Markers, and stage boxes that are damage only if those are seen at another scale than they were made for.
        self.probes: list[tuple[Array, Array]] = []
        #: Whether all boxes are of upright edges, whose antialiasing stays within the pixels that they touch.
        self.upright = True

    def __bool__(self) -> bool:
        return self.everything or bool(self.boxes or self.probes) or self.move is not None

    @property
    def is_only_streamed(self) -> bool:
        """Whether all entries are as they were, and only the pixels of their textures are new."""
        return self.streamed == len(self.sources) and not (self.everything or self.probes or self.move)

    def add(self, boxes: Array, upright: bool = False, anchor: Array | None = None) -> None:
        if not self.everything:
            self.sources.append((boxes, anchor))
            self.upright &= upright
            if self.boxes and _MIN_PAIRS <= boxes.shape[1] == self.boxes[-1].shape[1]:
                self.boxes[-1], boxes = _paired(self.boxes[-1], boxes)
            self.boxes.append(boxes)
            self.everything = len(self.boxes) > _MAX_ITEMS

    def add_both(self, anchors: Array, before: Array, after: Array) -> None:
        """Add the boxes of anchors that changed as a move happened. Those from `before` it become the first source."""
        self.add(before, anchor=anchors)
        self.sources[:] = self.sources[-1:] + self.sources[:-1]
        self.add(after, anchor=anchors)

    def add_probes(self, markers: Array, boxes: Array) -> None:
        if not self.everything:
            self.probes.append((markers, boxes))

    def settle_probes(self, is_stale: Callable[[Array], Array] | None = None) -> None:
        """Turn the probes of the markers that are stale into damage; by default, all."""
        for markers, boxes in self.probes:
            if (stale := boxes if is_stale is None else boxes.compress(is_stale(markers), 1)).shape[1]:
                self.add(stale, upright=True)
        self.probes = []

    def add_move(self, move: Move) -> None:
        if self.move is None:
            self.move = move
        else:
            self.add(move.boxes)
            self.forget_move()

    def forget_move(self) -> None:
        """Treat the move as plain damage: the anchors that it names may have changed."""
        self.sources = [(boxes, None) for boxes, _ in self.sources]
        if self.move is not None:
            self.add(self.move.boxes)
            self.move = None


def joined(key: Array, anchor: Array, boxes: Array) -> tuple[Array, Array]:
    """The same damage, with one box for each run of an equal key and anchor that fills much of that box."""
    starts = run_starts(key, anchor)
    hulls = np.concatenate((np.minimum.reduceat(boxes[:2], starts, 1), np.maximum.reduceat(boxes[2:], starts, 1)))
    loose = has_area(hulls) & ((held := area(hulls)) > _SMALL_HULL)
    if np.count_nonzero(loose):
        sizes = np.maximum(boxes[2:] - boxes[:2], 0)
        loose &= held > _MAX_SLACK * np.add.reduceat(sizes[0] * sizes[1], starts)
    if not np.count_nonzero(loose):
        return anchor[starts], hulls
    apart = loose.repeat(np.diff(starts, append=len(key)))
    anchor = np.concatenate((anchor[starts[~loose]], anchor[apart]))
    return anchor, np.concatenate((hulls.compress(~loose, 1), boxes.compress(apart, 1)), 1)


def _paired(old: Array, new: Array) -> tuple[Array, Array]:
    """The same damage, with an entry's old and new boxes merged wherever they lie close together."""
    both = np.concatenate((np.minimum(old[:2], new[:2]), np.maximum(old[2:], new[2:])))
    with np.errstate(over="ignore", invalid="ignore"):  # the sides of an empty box can be of any size
        close = has_area(old) & has_area(new) & (area(both) <= area(old) + area(new))
    return np.where(close, both, old), new.compress(~close, 1)
