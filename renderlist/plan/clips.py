"""Takes the clip chains of the entries being drawn to device space.

Upright rectangles become one box, on the CPU. The rest are *soft*: up to `MAX_SHADER_CLIPS` rounded or rotated
rectangles run in the shader; a path or a longer chain needs a mask, and is a barrier. A pixel's coverage is the
least that any clip gives it, so coinciding edges are not antialiased twice.
"""

from __future__ import annotations

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array, PixelBox
from ..resources.path import Outline
from ..scene.nodes import PATH_CLIP, Nodes
from ..scene.scene import Scene
from .commands import CLIP_SIZE, MAX_SHADER_CLIPS, RECORD_SIZE, Batch, Flag, Mode, Plan, Stream, Sublist
from .path_tiles import path_cells
from .shapes import local_frames, origin_near

_NO_BANDS, _NOWHERE_BANDS = geo.column(geo.EVERYWHERE * 2), geo.column(geo.NOWHERE * 2)
_BAND_INSETS = geo.column((0, 1, 0, -1, 1, 0, -1, 0))


class Clips:
    """The clip nodes `used` and those behind them. Each array ends in an element for no clip, at index -1."""

    def __init__(self, scene: Scene, used: Array, anchor_matrix: Array, shader_clips: bool) -> None:
        self._scene, nodes = scene, scene.nodes
        self._rows = rows = _with_tails(used, nodes.next_clip)
        self._matrix = matrix = geo.compose(anchor_matrix.take(nodes.anchor[rows], 1), nodes.relative.take(rows, 1))
        self._is_path = nodes.clip_kind[rows] == PATH_CLIP
        mapped = geo.map_boxes(matrix, nodes.clip_box.take(rows, 1))
        aligned = geo.is_aligned(matrix) & ~self._is_path
        radius = nodes.clip_radii.take(rows, 1).max(0)
        soft = ~aligned | (radius > 0)
        self._own_box = box = geo.snap(mapped)
        # Two bands, one as wide and one as tall as the clip, in which a rounded clip has no effect.
        bands = _NO_BANDS.repeat(len(rows), 1)
        if soft.any():
            box[:, soft] = geo.outward(geo.pad(mapped, 0.5 * ~aligned))[:, soft]
            box[:, ~geo.has_area(mapped)] = geo.column(geo.NOWHERE)
            inner = np.concatenate((mapped, mapped)) + _BAND_INSETS * (radius * geo.scale_of(matrix) + 1)
            inner = np.concatenate((geo.inward(inner[:4]), geo.inward(inner[4:])))
            bands = np.where(soft, np.where(aligned, inner, _NOWHERE_BANDS), bands)

        self.box = np.concatenate((box, _NO_BANDS[:4]), 1)
        bands = np.concatenate((bands, _NO_BANDS), 1)
        self._wide, self._tall = bands[:4], bands[4:]
        #: The innermost soft clip of each chain.
        self.soft = np.append(np.where(soft, np.arange(len(rows)), -1), -1)
        load = np.append(np.where(self._is_path | (not shader_clips), MAX_SHADER_CLIPS + 1, 1) * soft, 0)
        self._next = jump = np.append(self.index(nodes.next_clip[rows]), -1)
        # Each round doubles the length of chain that an element stands for.
        while jump.max() >= 0:
            self.box = geo.intersect(self.box, self.box[:, jump])
            self._wide = geo.intersect(self._wide, self._wide[:, jump])
            self._tall = geo.intersect(self._tall, self._tall[:, jump])
            self.soft = np.where(self.soft < 0, self.soft[jump], self.soft)
            load, jump = load + load[jump], jump[jump]
        self.masked = load > MAX_SHADER_CLIPS
        self._pointers: Array | None = None

    def index(self, nodes: Array) -> Array:
        return np.where(nodes < 0, -1, self._rows.searchsorted(nodes))

    def soft_for(self, index: Array, boxes: Array) -> Array:
        """The soft chains that can affect `boxes` under the chains `index`; -1 for none."""
        soft = self.soft[index]
        if soft.max(initial=-1) >= 0:
            clear = geo.contains(self._wide.take(index, 1), boxes) | geo.contains(self._tall.take(index, 1), boxes)
            soft[clear & ~self.masked[index]] = -1
        return np.asarray(soft)

    def bands(self, index: Array) -> tuple[Array, Array]:
        """For each of these chains, a wide and a tall box of pixels that it leaves whole."""
        return self._wide.take(index, 1), self._tall.take(index, 1)

    def outer_and_clear(self, node: Array) -> tuple[Array, Array]:
        """For the chain of one clip node: the pixels that it may let through, and some that it leaves whole."""
        index = self.index(node)
        outer = self.box[:, index]
        bands = geo.intersect(np.hstack((self._wide[:, index], self._tall[:, index])), outer)
        return outer, bands[:, [np.argmax(geo.area(bands) * geo.has_area(bands))]]

    def pointers(self, stream: Stream, visible: PixelBox) -> Array:
        """Each soft clip's record in the stream."""
        if self._pointers is None:
            nodes = self._scene.nodes
            soft = geo.which(self.soft == np.arange(len(self.soft)))
            rows, origin = self._rows[soft], origin_near(self._own_box[:, soft], geo.column(visible))
            records, _ = local_frames(self._matrix[:, soft], nodes.clip_box[:, rows], nodes.clip_radii[:, rows], origin)
            self._pointers = np.zeros(len(self.soft))
            self._pointers[soft] = stream.size + CLIP_SIZE * np.arange(len(soft))
            records[11] = self._pointers[self.soft[self._next[soft]]]
            stream.add(records)
        return self._pointers

    def mask_batch(self, chain: int, box: PixelBox, stream: Stream, visible: PixelBox) -> Batch:
        """A batch that lowers a white mask to the coverage of a soft chain, within `box`."""
        members = []
        while chain >= 0:
            members.append(chain)
            chain = int(self.soft[self._next[chain]])
        clips = np.array(members)
        is_path = self._is_path[clips]
        shapes = self._scene.nodes.clip_shape[self._rows[clips[is_path]]]
        outlines = [
            each for each in map(self._scene.entries.shapes.items.get, shapes.tolist()) if isinstance(each, Outline)
        ]
        records = np.zeros((4 * RECORD_SIZE, len(clips)))
        records[:4], records[6], records[16] = 1.0, Flag.CLIPPED | Flag.ONE_CLIP, self.pointers(stream, visible)[clips]
        records[6, is_path] = [Flag.CELLS | Flag.EVEN_ODD * outline.even_odd for outline in outlines]
        pieces = np.zeros((8, len(clips)))
        pieces[:4], pieces[4], pieces[7] = geo.column(box), stream.add(records), 1.0
        if outlines:
            paths = pieces[:, is_path]
            source, boxes, cells = path_cells(
                outlines, self._matrix[:, clips[is_path]], paths[:4], stream, complete=True
            )
            paths = paths[:, source]
            paths[:4], paths[6] = boxes, cells
            pieces = np.hstack((pieces[:, ~is_path], paths))
        flags = Flag.CELLS * bool(outlines) | Flag.CLIPPED * (not is_path.all())
        return Batch(Mode.MINIMUM, stream.add_pieces(pieces), pieces.shape[1], flags)


def cutting_plan(nodes: Nodes, rows: Array, matrix: Array, boxes: Array) -> Plan:
    """A plan that cuts what is in each of `boxes` to one node's own clip, which has the device matrix given."""
    stream, records, pieces = Stream(), np.zeros((4 * RECORD_SIZE, len(rows))), np.zeros((8, len(rows)))
    clips, _ = local_frames(matrix, nodes.clip_box[:, rows], nodes.clip_radii[:, rows], boxes[:2])
    records[:4], records[6], records[16] = 1.0, Flag.CLIPPED | Flag.ONE_CLIP, stream.add(clips)
    pieces[:4], pieces[4], pieces[7] = boxes, stream.add(records), 1.0
    batch = Batch(Mode.KEEP_COVERED, stream.add_pieces(pieces), len(rows), Flag.CLIPPED)
    return Plan(geo.bounding(boxes), stream, [Sublist("start", {"painter": [batch]})])


def _with_tails(used: Array, next_clip: Array) -> Array:
    rows = fresh = geo.distinct(used[used >= 0])
    while len(fresh := (tails := next_clip[fresh])[tails >= 0]):
        fresh = geo.distinct(fresh[rows.take(rows.searchsorted(fresh), mode="clip") != fresh])
        rows = np.sort(np.concatenate((rows, fresh)))
    return rows
