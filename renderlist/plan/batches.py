"""Orders the pieces of one sublist into passes, and each pass into as few draw calls as the picture allows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from ..base.options import RenderOptions, Stats
from ..resources.material import MaterialKey
from . import classes
from .commands import COMPILED_FLAGS, READS_IMAGE, Batch, Binding, Mesh, Mode, Stream

# How far back a run looks for a batch to join, and for how many runs that is worth a Python loop
_LOOK_BACK = 16
_MAX_RUNS = 4096
# Parts of 64 pixels a side draw 10,000 small quads 3% faster on llvmpipe.
_PART_BITS = 6
_MIN_GROUPED = 1000


@dataclass(slots=True, eq=False, repr=False)
class Batcher:
    """Pieces (8, n) in paint order, with what each needs of GL."""

    pieces: Array
    flags: Array
    pipeline: Array
    binding: Array
    is_mesh: Array
    pipelines: dict[int, MaterialKey]
    bindings: list[Binding]
    mesh_of: Callable[[int], Mesh]
    #: The `turned_boxes` of some pieces.
    turned: Callable[[Array], Array | None]
    #: The area of a box that holds all the pieces.
    area: int
    stream: Stream
    options: RenderOptions
    stats: Stats

    def count_states(self, which: Array) -> int:
        """How many calls these pieces would take in paint order."""
        textured = which.compress(self.binding[which] >= 0)
        return max(geo.count_runs(self.pipeline[which]), geo.count_runs(self.binding[textured]))

    def depth_only(self, which: Array) -> list[Batch]:
        """Front to back. State does not matter without colour, so all quads are one call."""
        if not len(which):
            return []
        which = which[::-1][np.argsort(self.is_mesh[which[::-1]], kind="stable")]
        none = np.zeros(len(which), np.intp)
        return self._emit(Mode.DEPTH_ONLY, which, none, none - 1, none)

    def opaque(self, mode: Mode, which: Array, small: bool = False) -> list[Batch]:
        """By material, then quads before meshes, then front to back. The depth buffer keeps the order right.

        Many `small` pieces are taken one part of the target after another, which spares the rasteriser's caches.
        """
        if not len(which):
            return []
        which = which[::-1]
        flags, pipeline, binding = self.flags[which], self.pipeline[which], self.binding[which]
        if self.options.sorting:
            key = (pipeline.astype(np.int64) << 32 | binding + 1) << 1 | self.is_mesh[which]
            fine = key
            if small and len(which) >= _MIN_GROUPED and key.max() < 2**7:
                x, y = self.pieces[:2].astype(np.int16) >> _PART_BITS & 15
                fine = key.astype(np.int16) << 8 | (y << 4 | x).take(which)
            order = np.argsort(fine.astype(np.int16) if fine.max() < 2**15 else fine, kind="stable")
            self.stats.batches_merged += geo.count_runs(key) - geo.count_runs(key[order])
            which, pipeline, binding, flags = which[order], pipeline[order], binding[order], flags[order]
        return self._emit(mode, which, pipeline, binding, flags)

    def in_order(self, mode: Mode, which: Array) -> list[Batch]:
        """Back to front. A run joins an earlier one of the same state only if it overlaps nothing in between."""
        if not len(which):
            return []
        if (
            self.options.batching
            and len(self.bindings) <= 1
            and len(self.pipelines) == 1
            and not np.count_nonzero(self.is_mesh)
        ):
            pieces, flags = self.pieces.take(which, 1), self.flags[which]
            used = int(np.bitwise_or.reduce(flags)) & COMPILED_FLAGS
            image = self.bindings[0] if used & READS_IMAGE else None
            batch = Batch(mode, self.stream.add_pieces(pieces), len(which), used, self.pipelines[0], image)
            return self._by_class(batch, pieces, flags) if used else [batch]
        pipeline, binding = self.pipeline[which], self.binding[which]
        # A flat colour can be drawn with any texture bound, so it takes that of its neighbour.
        textured = geo.which(binding >= 0)
        if 0 < len(textured) < len(which):
            binding = binding[textured[np.maximum((binding >= 0).cumsum() - 1, 0)]]
        starts = self._starts(which, pipeline, binding)
        if (
            self.options.sorting
            and self.options.batching
            and 2 < len(starts) <= _MAX_RUNS
            and mode is not Mode.USER_DEPTH
        ):
            box = self.pieces[:4].take(which, 1)
            bounds = np.vstack((np.minimum.reduceat(box[:2], starts, 1), np.maximum.reduceat(box[2:], starts, 1)))
            state = np.where(
                self.is_mesh[which[starts]], -1 - starts, pipeline[starts].astype(np.int64) << 32 | binding[starts] + 1
            )
            joined = _join_runs(state.tolist(), bounds.T.tolist())
            self.stats.batches_merged += len(starts) - max(joined) - 1
            order = np.argsort(np.repeat(joined, np.diff(starts, append=len(which))), kind="stable")
            which, pipeline, binding = which[order], pipeline[order], binding[order]
        return self._emit(mode, which, pipeline, binding, self.flags[which])

    def with_copies(self, mode: Mode, which: Array, copies: dict[int, Array]) -> list[Batch]:
        """As `in_order` for a range of pieces, of which some can be copied from a picture with the corner given."""
        batches, done = [], 0
        for piece, corner in copies.items():
            index, box = piece - int(which[0]), self.pieces[:4, [piece]]
            copy = geo.bounding(geo.shift(box, -corner[:, None])), geo.bounding(box)
            batches += self.in_order(mode, which[done:index])
            done = index + 1
            batches.append(self.in_order(mode, which[index:done])[0]._replace(copy=copy))
        return batches + self.in_order(mode, which[done:])

    def _starts(self, which: Array, pipeline: Array, binding: Array) -> Array:
        if not self.options.batching:
            return geo.run_starts(self.pieces[4, which], self.is_mesh[which] * (which + 1))
        if not np.count_nonzero(self.is_mesh):
            return geo.run_starts(pipeline, binding)
        return geo.run_starts(pipeline, binding, self.is_mesh[which] * (which + 1))

    def _emit(self, mode: Mode, which: Array, pipeline: Array, binding: Array, flags: Array) -> list[Batch]:
        if not len(which):
            return []
        starts = self._starts(which, pipeline, binding)
        pieces, lead = self.pieces.take(which, 1), which[starts]
        used = np.bitwise_or.reduceat(flags, starts)
        mixed = (used != np.bitwise_and.reduceat(flags, starts)) & (mode > Mode.DEPTH_EQUAL)
        stops, first, batches = np.append(starts[1:], len(which)), self.stream.add_pieces(pieces), []
        table = starts, stops, used, pipeline[starts], binding[starts], self.is_mesh[lead], lead, mixed
        for start, stop, flag, state, texture, is_mesh, piece, is_mixed in np.array(table).T.tolist():
            image = self.bindings[texture] if flag & READS_IMAGE else None
            mesh = self.mesh_of(piece) if is_mesh else None
            batch = Batch(mode, first + start, stop - start, flag & COMPILED_FLAGS, self.pipelines[state], image, mesh)
            batches += self._by_class(batch, pieces[:, start:stop], flags[start:stop]) if is_mixed else [batch]
        return batches

    def _by_class(self, batch: Batch, pieces: Array, flags: Array) -> list[Batch]:
        """The batch, or cheaper ones that draw the same. For those, `pieces` is reordered in the stream."""
        if not (self.options.shader_classes and self.options.sorting) or batch.mode is Mode.USER_DEPTH:
            return [batch]
        if classes.is_cheap(batch, self.area) or (part := classes.split(pieces, flags, self.turned)) is None:
            return [batch]
        order = np.argsort(part, kind="stable")
        pieces[:] = pieces.take(order, 1)
        starts = geo.run_starts(part[order])
        used = np.bitwise_or.reduceat(flags[order], starts) & COMPILED_FLAGS
        self.stats.batches_split += len(starts) - 1
        return [
            batch._replace(
                first=batch.first + start,
                pieces=stop - start,
                flags=flag,
                binding=batch.binding if flag & READS_IMAGE else None,
                is_split=start > 0,
            )
            for (start, stop), flag in zip(pairwise([*starts.tolist(), len(order)]), used.tolist(), strict=True)
        ]


def _join_runs(states: list[int], boxes: list[list[float]]) -> list[int]:
    """The batch of each run."""
    batches: list[tuple[int, float, float, float, float]] = []
    result = []
    for state, (x0, y0, x1, y1) in zip(states, boxes, strict=True):
        found = len(batches)
        for index in range(found - 1, max(found - _LOOK_BACK, 0) - 1, -1):
            other, left, top, right, bottom = batches[index]
            if other == state:
                found = index
                batches[index] = state, min(left, x0), min(top, y0), max(right, x1), max(bottom, y1)
                break
            if x0 < right and left < x1 and y0 < bottom and top < y1:
                break
        if found == len(batches):
            batches.append((state, x0, y0, x1, y1))
        result.append(found)
    return result
