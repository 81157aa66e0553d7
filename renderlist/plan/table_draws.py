"""What one view asks of the GPU table in one frame. The work is by anchor and by group, never by entry."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array, PixelBox
from ..scene.labels import LayerRule
from ..scene.scene import Scene
from .clips import Clips
from .commands import PIECE_SIZE, Batch, Binding, Flag, Mode
from .gpu_table import MAX_GROUPS, GpuTable
from .items import Items
from .records import HALVINGS
from .view import View

# A flat colour's shader reads only the first vec4 of its record.
_FLAT_RECORD, _TEXTURED_RECORD = 1, 4


class Layout(NamedTuple):
    """Where the compute shader puts what it writes: all pieces first, then the records."""

    #: For each group: its command or -1, its first piece, its first record, 0, then the size of its picture, 0, 0.
    groups: Array
    #: Indirect commands, each with no indices yet.
    commands: Array
    #: One multi-draw call each. Here `first` and `pieces` count commands.
    batches: list[Batch]
    pieces: int
    size: int


class TableDraws:
    def __init__(
        self,
        scene: Scene,
        table: GpuTable,
        view: View,
        box: PixelBox,
        layers: tuple[LayerRule, ...],
        shader_clips: bool,
    ) -> None:
        anchors, self._scene, self.table, self.limit = scene.anchors, scene, table, view.camera.box
        self.positions = table.positions(layers)
        #: For each dynamic item that is drawn, how many positions of the table come before it.
        self.places = np.empty(0, np.intp)
        held = geo.which(table.anchor_sizes)
        matrix, crop = view.matrix.take(held, 1), geo.repeated(box, len(held))
        plain = geo.is_upright(matrix) & (anchors.alpha[held] == 1)
        if np.count_nonzero((clip := scene.nodes.clip[anchors.node[held]]) >= 0):
            clips = Clips(scene, clip, view.matrix, shader_clips)
            index = clips.index(clip)
            crop, plain = geo.intersect(crop, clips.box.take(index, 1)), plain & (clips.soft[index] < 0)
        seen = geo.overlaps(view.reach.take(held, 1), box) & geo.has_area(crop)
        #: The anchors whose entries must be planned as usual this time, although they are in the table.
        self.bypassed = np.zeros(anchors.size, bool)
        self.bypassed[held] = seen & ~plain
        #: For each anchor, as `Anchor` in table.comp.glsl: scale, offset, and the pixels that it may touch.
        self.anchors = np.zeros((anchors.size, 8))
        self.anchors[held[seen & plain]] = np.vstack((matrix[[0, 3, 4, 5]], crop)).T[seen & plain]
        self.served = int(table.anchor_sizes[held[~seen | plain]].sum())
        self.is_empty = not np.count_nonzero(seen & plain)

    def left_over(self, rows: Array) -> Array:
        """Those of `rows` that the table does not draw."""
        return rows.compress((self.table.slot_of[rows] < 0) | self.bypassed[self._scene.entries.anchor[rows]])

    def ranks(self, items: Items, layers: Array | None) -> Array:
        """The ranks of the dynamic items among the table's entries. The shader works out those of the entries."""
        scene = self._scene
        keys = scene.order.keys(scene.entries, np.maximum(items.row, 0))
        if layers is not None:
            pictures = geo.which(items.row < 0)
            keys[pictures] = (
                scene.nodes.opens[scene.anchors.node[layers[-1 - items.row[pictures]]]].astype(np.int64) << 32
            )
        self.places = self.table.places(keys)
        return self.places + np.arange(len(items))

    def layout(self) -> Layout:
        sizes = self.table.group_sizes
        drawn: list[tuple[int, Binding | None]] = [(0, None)] if sizes[0] else []
        for number, group in self.table.groups.items():
            across, down, _, _, x0, _, x1, _ = self.anchors[group.anchor].tolist()
            if x0 < x1 and across and down:
                level = HALVINGS.searchsorted(min(group.density[0] / abs(across), group.density[1] / abs(down)))
                drawn.append((number, Binding(group.pixels.level(int(level)))))
        drawn.sort(key=lambda each: id(each[1].source) if each[1] else 0)

        numbers = np.array([number for number, _ in drawn], np.intp)
        counts = sizes[numbers]
        records = counts * np.where(numbers, _TEXTURED_RECORD, _FLAT_RECORD)
        first, pieces = counts.cumsum() - counts, int(counts.sum())
        groups, commands = np.full((MAX_GROUPS, 8), -1, np.int32), np.zeros((len(drawn), 5), np.uint32)
        groups[numbers, 0], groups[numbers, 1] = np.arange(len(drawn)), first
        groups[numbers, 2] = PIECE_SIZE * pieces + records.cumsum() - records
        commands[:, 1], commands[:, 2] = 1, 6 * first
        batches, start = [], 0
        for binding, run in groupby(drawn, lambda each: each[1]):
            members = [number for number, _ in run]
            if binding:
                groups[members, 4:6] = binding.source.width, binding.source.height
            flags = Flag.TEXTURED | Flag.FILTERED if binding else 0
            batches.append(Batch(Mode.DEPTH_AND_COLOR, start, len(members), flags, binding=binding))
            start += len(members)
        return Layout(groups, commands, batches, pieces, PIECE_SIZE * pieces + int(records.sum()))
