"""Takes the clip chains of the entries being drawn to device space.

Upright rectangles become one box, on the CPU. The rest are *soft*: up to `MAX_SHADER_CLIPS` rounded or rotated
rectangles run in the shader; a path or a longer chain needs a mask, and is a barrier. A pixel's coverage is the
least that any clip gives it, so coinciding edges are not antialiased twice.
"""

from __future__ import annotations

from functools import reduce

import numpy as np

from ..base import geometry as geo
from ..base.formula import Math, Number, Numbers, either, formula, largest
from ..base.formula_geometry import inner_pixels
from ..base.geometry import Array, PixelBox
from ..resources.path import Outline
from ..scene.nodes import PATH_CLIP, Nodes
from ..scene.scene import Scene
from .commands import CLIP_SIZE, MAX_SHADER_CLIPS, RECORD_SIZE, Batch, Flag, Mode, Plan, Stream, Sublist
from .path_tiles import path_cells
from .shapes import local_frames, origin_near

# What `_own_pixels` gives for no clip.
_NO_CLIP = geo.column((*geo.EVERYWHERE * 3, 0))


class Clips:
    """The clip nodes `used` and those behind them. Each array ends in an element for no clip, at index -1."""

    def __init__(self, scene: Scene, used: Array, anchor_matrix: Array, shader_clips: bool) -> None:
        self._scene, nodes = scene, scene.nodes
        self._rows = rows = _with_tails(used, nodes.next_clip)
        self._is_path = nodes.clip_kind[rows] == PATH_CLIP
        self._matrix, own = _placed(nodes, rows, anchor_matrix, self._is_path)
        own = np.concatenate((own, _NO_CLIP), 1)
        self._own_box = self.box = own[:4]
        # Two bands, one as wide and one as tall as the clip, in which a rounded clip has no effect.
        self._wide, self._tall, soft = own[4:8], own[8:12], own[12] != 0
        #: The innermost soft clip of each chain.
        self.soft = np.where(soft, np.arange(len(soft)), -1)
        load = soft * (1 if shader_clips else MAX_SHADER_CLIPS + 1)
        load[:-1][self._is_path] = MAX_SHADER_CLIPS + 1
        self._next = jump = self.index(np.concatenate((nodes.next_clip[rows], (-1,))))
        # Each round doubles the length of chain that an element stands for.
        while np.count_nonzero(jump >= 0):
            self.box = geo.intersect(self.box, self.box.take(jump, 1))
            self._wide = geo.intersect(self._wide, self._wide.take(jump, 1))
            self._tall = geo.intersect(self._tall, self._tall.take(jump, 1))
            self.soft = np.where(self.soft < 0, self.soft[jump], self.soft)
            load, jump = load + load[jump], jump[jump]
        self.masked = load > MAX_SHADER_CLIPS
        self._pointers: Array | None = None

    def index(self, nodes: Array) -> Array:
        return np.where(nodes < 0, -1, self._rows.searchsorted(nodes))

    def soft_for(self, index: Array, boxes: Array) -> Array:
        """The soft chains that can affect `boxes` under the chains `index`; -1 for none."""
        soft = self.soft[index]
        if len(which := geo.which((soft >= 0) & ~self.masked[index])):
            index, boxes = geo.shared(index[which]), boxes.take(which, 1)
            clear = geo.contains(self._wide.take(index, 1), boxes) | geo.contains(self._tall.take(index, 1), boxes)
            soft[which.compress(clear)] = -1
        return np.asarray(soft)

    def bands(self, index: Array) -> tuple[Array, Array]:
        """For each of these chains, a wide and a tall box of pixels that it leaves whole."""
        return self._wide.take(index, 1), self._tall.take(index, 1)

    def pointers(self, stream: Stream, visible: PixelBox) -> Array:
        """Each soft clip's record in the stream."""
        if self._pointers is None:
            nodes = self._scene.nodes
            soft = geo.which(self.soft == np.arange(len(self.soft)))
            rows, origin = self._rows[soft], origin_near(self._own_box.take(soft, 1), geo.column(visible))
            box, radii = nodes.clip_box.take(rows, 1), nodes.clip_radii.take(rows, 1)
            records, _ = local_frames(self._matrix.take(soft, 1), box, radii, origin)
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
            source, boxes, cells, _ = path_cells(
                outlines, self._matrix[:, clips[is_path]], paths[:4], stream, complete=True
            )
            paths = paths[:, source]
            paths[:4], paths[6] = boxes, cells
            pieces = np.hstack((pieces[:, ~is_path], paths))
        flags = Flag.CELLS * bool(outlines) | Flag.CLIPPED * (not is_path.all())
        return Batch(Mode.MINIMUM, stream.add_pieces(pieces), pieces.shape[1], flags)


def outer_and_clear(nodes: Nodes, clip: int, anchor_matrix: Array) -> tuple[PixelBox, PixelBox]:
    """For the chain of one clip node: the pixels that it may let through, and some that it leaves whole."""
    chain = [clip]
    while (clip := nodes.next_clip.item(clip)) >= 0:
        chain.append(clip)
    rows = np.array(chain)
    each = _placed(nodes, rows, anchor_matrix, nodes.clip_kind[rows] == PATH_CLIP)[1].T.tolist()
    found = (reduce(geo.meet, [own[at : at + 4] for own in each]) for at in (0, 4, 8))
    outer, wide, tall = ((int(x0), int(y0), int(x1), int(y1)) for x0, y0, x1, y1 in found)
    return outer, max(geo.meet(wide, outer), geo.meet(tall, outer), key=geo.box_area)


def _placed(nodes: Nodes, rows: Array, anchor_matrix: Array, is_path: Array) -> tuple[Array, Array]:
    """The device matrices of clip nodes, and their `_own_pixels`."""
    matrix = geo.compose(anchor_matrix.take(nodes.anchor[rows], 1), nodes.relative.take(rows, 1))
    mapped = geo.map_boxes(matrix, nodes.clip_box.take(rows, 1))
    return matrix, _own_pixels(matrix, mapped, nodes.clip_radii.take(rows, 1), is_path)


@formula
def _own_pixels(xp: Math, matrix: Numbers, mapped: Numbers, radii: Numbers, is_path: Number) -> Numbers:
    """The box that a clip may let through, the wide and the tall band that it leaves whole, and whether it is soft."""
    (a, b, c, d, _, _, p, q, w), (x0, y0, x1, y1) = matrix, mapped
    along_axes = (abs(b) + abs(c) < 1e-12) | (abs(a) + abs(d) < 1e-12)
    aligned = along_axes & (p == 0) & (q == 0) & (w == 1) & (is_path ^ True)
    radius = largest(xp, radii)
    soft, edge = (aligned ^ True) | (radius > 0), xp.where(aligned, 0.0, 0.5)
    touched = (
        xp.floor(x0 - edge + 1e-6),
        xp.floor(y0 - edge + 1e-6),
        xp.ceil(x1 + edge - 1e-6),
        xp.ceil(y1 + edge - 1e-6),
    )
    box = either(xp, (x0 < x1) & (y0 < y1), touched, geo.NOWHERE)
    corner = radius * xp.maximum(xp.sqrt(a * a + b * b), xp.sqrt(c * c + d * d)) + 1
    inner = *inner_pixels(xp, mapped, 0.0, corner), *inner_pixels(xp, mapped, corner, 0.0)
    bands = either(xp, soft, either(xp, aligned, inner, geo.NOWHERE * 2), geo.EVERYWHERE * 2)
    return *either(xp, soft, box, [xp.ceil(each - geo.TIE) for each in mapped]), *bands, soft


def cutting_plan(nodes: Nodes, rows: Array, matrix: Array, boxes: Array) -> Plan:
    """A plan that cuts what is in each of `boxes` to one node's own clip, which has the device matrix given."""
    stream, records, pieces = Stream(), np.zeros((4 * RECORD_SIZE, len(rows))), np.zeros((8, len(rows)))
    clips, _ = local_frames(matrix, nodes.clip_box[:, rows], nodes.clip_radii[:, rows], boxes[:2])
    records[:4], records[6], records[16] = 1.0, Flag.CLIPPED | Flag.ONE_CLIP, stream.add(clips)
    pieces[:4], pieces[4], pieces[7] = boxes, stream.add(records), 1.0
    batch = Batch(Mode.KEEP_COVERED, stream.add_pieces(pieces), len(rows), Flag.CLIPPED)
    return Plan(geo.bounding(boxes), stream, [Sublist("start", {"painter": [batch]})])


def _with_tails(used: Array, next_clip: Array) -> Array:
    used = used[geo.run_starts(used)]
    rows = fresh = geo.distinct(used[used >= 0])
    while len(fresh := (tails := next_clip[fresh])[tails >= 0]):
        fresh = geo.distinct(fresh[rows.take(rows.searchsorted(fresh), mode="clip") != fresh])
        rows = np.sort(np.concatenate((rows, fresh)))
    return rows
