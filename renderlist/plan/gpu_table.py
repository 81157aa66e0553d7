"""The table of entries that stand still, from which a compute shader makes the draws of any camera.

An entry is stored in its anchor's space, so moving an anchor or a camera rewrites nothing. Only opaque, upright,
square rectangles go in: they can be drawn in any order, before everything else, as long as their depth is their
rank in paint order. All other entries are *dynamic*, and are planned as usual; `plan.table_draws` joins the two.

Slots are only ever added. A separate array gives each its *position* in the table's paint order.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from ..base.options import Stats
from ..resources.texture import Pixels
from ..scene.draw_cache import IMAGE
from ..scene.entries import RECTANGLE, Journal
from ..scene.labels import LayerRule, Static
from ..scene.scene import Scene
from .commands import RANKS

#: As `Entry` in table.comp.glsl. The group of an entry that has left is -1.
SLOT = np.dtype(
    [("box", "f8", 4), ("tex_coords", "f4", 4), ("color", "u1", 4), ("anchor", "i4"), ("group", "i4"), ("spare", "i4")]
)
WAIT = 4
#: The other ranks are left to the dynamic entries.
MAX_SLOTS = RANKS - 32768
MAX_GROUPS = 256
_MAX_WAIT = 1024
# A table that has lasted this many frames has paid for itself, and the wait starts afresh.
_AMORTIZED_FRAMES = 120
# Adding entries costs a pass over the table, so they wait until they are this share of it. So few are cheap to plan.
_WORTH_MERGING = 1 / 1024
_FEW_DEAD = 256
_NONE = np.empty(0, np.intp)


class Group(NamedTuple):
    """Textured entries of one anchor that always need the same mipmap level of one picture."""

    anchor: int
    pixels: Pixels
    #: Texels to a unit of the anchor's space, across and down; 0 if it has no mipmaps.
    density: tuple[float, float]


class GpuTable:
    def __init__(self, scene: Scene, max_size: int) -> None:
        self._scene, self._max_size = scene, max_size
        self._journal = scene.entries.journal = Journal()
        self._frame = self._built = self._resume = self._drops = 0
        self._clear()

    def __len__(self) -> int:
        return int(self.group_sizes.sum())

    def close(self) -> None:
        if self._scene.entries.journal is self._journal:
            self._scene.entries.journal = None

    def _clear(self) -> None:
        self.slots, self.size = np.zeros(0, SLOT), 0
        #: The slots that were written since GL last took this list.
        self.written: list[Array] = []
        #: Group 0 is the flat colours.
        self.groups: dict[int, Group] = {}
        self.group_sizes = np.zeros(MAX_GROUPS, np.intp)
        self.anchor_sizes = _NONE
        self.dynamic = _NONE
        #: By row: its slot or -1, and the frame of its last change.
        self.slot_of, self._touched = np.empty(0, np.int32), np.empty(0, np.int64)
        #: By slot, its row. By position, the slot and its paint-order key.
        self._rows, self._sorted, self._keys = _NONE, _NONE, np.empty(0, np.int64)
        self._tokens: Array | None = None
        self.position_arrays: dict[object, Array] = {}
        #: The frame in which rows may enter, the frame in which they changed, and the rows.
        self._waiting: list[tuple[int, int, Array]] = []
        self._ready = _NONE

    def begin_frame(self, stats: Stats) -> None:
        """Let in the entries that have waited long enough."""
        self._frame += 1
        self.catch_up(stats)
        frame, urgent = self._frame, False
        due = [each for each in self._waiting if each[0] <= frame]
        self._waiting = [each for each in self._waiting if each[0] > frame]
        for when, since, rows in due:
            rows = self._eligible(rows[self._touched[rows] == since])
            urgent |= bool(len(rows)) and when - since < WAIT
            self._ready = np.concatenate((self._ready, rows))
        if len(self._ready) and frame >= self._resume and (urgent or len(self._ready) >= self.size * _WORTH_MERGING):
            self._admit(self._eligible(np.unique(self._ready))[: MAX_SLOTS - self.size])
            self._ready = _NONE

    def catch_up(self, stats: Stats) -> None:
        """Take out the entries that have changed. Call this after every update of the scene."""
        entries, journal = self._scene.entries, self._journal
        if entries.journal is not journal or journal.lost:
            self._drop(stats)
        known, changed = len(self.slot_of), self._journal.take()
        if not changed and known == entries.size:
            return
        new = np.arange(known, entries.size)
        if len(new):
            self.slot_of = np.append(self.slot_of, np.full(len(new), -1, np.int32))
            self._touched = np.append(self._touched, np.full(len(new), -WAIT))
            self.dynamic = np.append(self.dynamic, new)
        rows = np.concatenate((*changed, new))
        volatile = (self.slot_of[rows] >= 0) | (self._touched[rows] == self._frame - 1)
        self._touched[rows] = self._frame
        self._ready = self._ready[self._touched[self._ready] != self._frame]
        self._waiting.append((self._frame + WAIT, self._frame, rows))
        if self._scene.labels.hinted:
            eager = self._scene.labels.under(Static.ALWAYS).take(entries.marker[rows], mode="clip")
            # What changes in every frame must not enter in every frame.
            self._waiting += [(self._frame + late, self._frame, rows[eager & (volatile == late)]) for late in (0, 1)]
        self._release(np.unique(rows[self.slot_of[rows] >= 0]))
        if self.size - len(self) > max(self.size // 2, _FEW_DEAD):
            self._drop(stats)
            self.catch_up(stats)

    def places(self, keys: Array) -> Array:
        """How many positions of the table come before each of these paint-order keys."""
        self._refresh_keys()
        return np.asarray(self._keys.searchsorted(keys))

    def positions(self, layers: tuple[LayerRule, ...]) -> Array:
        """The position of each slot; -1 if the rules keep it out. It is the same array until entries enter."""
        if layers not in self.position_arrays:
            positions = self.position_arrays[layers] = np.empty(self.size, np.int32)
            positions[self._sorted] = np.arange(self.size)
            if layers:
                markers = self._scene.entries.marker[self._rows]
                positions[~self._scene.labels.admitted(layers).take(markers, mode="clip")] = -1
        return self.position_arrays[layers]

    def _drop(self, stats: Stats) -> None:
        """Empty the table. The wait before it is filled again doubles each time that one is dropped early."""
        if self.size:
            self._drops = 0 if self._frame - self._built >= _AMORTIZED_FRAMES else self._drops
            self._resume = self._frame + min(WAIT << self._drops, _MAX_WAIT)
            self._drops = min(self._drops + 1, _MAX_WAIT.bit_length())
            stats.table_drops += 1
        self._journal = self._scene.entries.journal = Journal()
        self._clear()

    def _release(self, rows: Array) -> None:
        if not len(rows):
            return
        slots = self.slot_of[rows]
        self._count(self.slots[slots], -1)
        self.slots["group"][slots], self.slot_of[rows] = -1, -1
        self.written.append(slots)
        self.dynamic = np.append(self.dynamic, rows)
        self.groups = {number: group for number, group in self.groups.items() if self.group_sizes[number]}

    def _count(self, slots: Array, change: int) -> None:
        self.group_sizes += change * np.bincount(slots["group"], minlength=MAX_GROUPS)
        counts = change * np.bincount(slots["anchor"], minlength=len(self.anchor_sizes))
        counts[: len(self.anchor_sizes)] += self.anchor_sizes
        self.anchor_sizes = counts

    def _eligible(self, rows: Array) -> Array:
        """Those whose pixels the shader is sure to get right, whenever their anchor is upright and not faded."""
        nodes, anchors, entries, labels = (
            self._scene.nodes,
            self._scene.anchors,
            self._scene.entries,
            self._scene.labels,
        )
        rows = rows[(entries.kind[rows] == RECTANGLE) & (self.slot_of[rows] < 0) & (entries.color[3, rows] == 255)]
        materials, material, space, anchor = (
            entries.materials,
            entries.material[rows],
            entries.space[rows],
            entries.anchor[rows],
        )
        fit = (entries.shape[rows] < 0) & ~entries.styled[rows] & geo.has_area(entries.bounds.take(rows, 1))
        fit &= materials.opaque[material] & ((materials.trait[material] | IMAGE) == IMAGE) & (nodes.alpha[space] == 1)
        fit &= (anchors.layer[anchor] == 0) & (nodes.clip[space] == nodes.clip[anchors.node[anchor]])
        fit &= (np.abs(nodes.relative[1, space]) + np.abs(nodes.relative[2, space]) < 1e-12) & (
            nodes.scale[entries.marker[rows]] == 0
        )
        if labels.hinted:
            fit &= ~labels.under(Static.NEVER)[entries.marker[rows]]
        return np.asarray(rows[fit])

    def _admit(self, rows: Array) -> None:
        scene, entries = self._scene, self._scene.entries
        # Front to back, in case the driver keeps the order: the depth test then spares the most.
        keys = np.sort(scene.order.keys(entries, rows))[::-1]
        rows = keys & 0xFFFFFFFF
        relative = scene.nodes.relative.take(entries.space[rows], 1)
        box, tex_coords = geo.map_boxes(relative, entries.box.take(rows, 1)), entries.tex_coords.take(rows, 1)
        tex_coords = np.where(np.tile(relative[0:4:3] < 0, (2, 1)), np.roll(tex_coords, 2, 0), tex_coords)
        new = np.zeros(len(rows), SLOT)
        new["box"], new["tex_coords"], new["color"] = box.T, tex_coords.T, entries.color.take(rows, 1).T
        new["anchor"], new["group"] = entries.anchor[rows], self._group(rows, box, tex_coords)
        if not (grouped := new["group"] >= 0).all():
            new, rows, keys = new[grouped], rows[grouped], keys[grouped]
        if not len(rows):
            return
        start, stop = self.size, self.size + len(rows)
        if stop > len(self.slots):
            room = np.zeros(min(stop + stop // 4, MAX_SLOTS), SLOT)
            room[:start], self.slots = self.slots[:start], room
        slots, before = np.arange(start, stop), self.places(keys[::-1])
        self._sorted, self._keys = (
            np.insert(self._sorted, before, slots[::-1]),
            np.insert(self._keys, before, keys[::-1]),
        )
        self.slots[start:stop], self.slot_of[rows], self._rows = new, slots, np.append(self._rows, rows)
        self.size, self.position_arrays, self._built = stop, {}, self._built if start else self._frame
        self.written.append(slots)
        self.dynamic = self.dynamic[self.slot_of[self.dynamic] < 0]
        self._count(new, 1)

    def _group(self, rows: Array, box: Array, tex_coords: Array) -> Array:
        """The group of each row; -1 if there is no room for it. The largest groups get the room."""
        entries, materials = self._scene.entries, self._scene.entries.materials
        numbers, textured = np.zeros(len(rows), np.intp), geo.which(materials.image[entries.material[rows]] >= 0)
        if not len(textured):
            return numbers
        material, anchor = entries.material[rows[textured]], entries.anchor[rows[textured]]
        image = materials.image[material]
        density = (np.abs(tex_coords[2:] - tex_coords[:2]) / np.maximum(box[2:] - box[:2], 1e-300))[:, textured]
        density = (density * materials.images.extent.take(image, 1) * materials.mipmap[material]).round(9)
        kind = anchor.astype(np.intp) * materials.images.size + image
        for each in density:
            kind = np.unique(kind, return_inverse=True)[1] * len(kind) + np.unique(each, return_inverse=True)[1]
        _, first, kind, counts = np.unique(kind, return_index=True, return_inverse=True, return_counts=True)
        known, number_of = {group: number for number, group in self.groups.items()}, np.full(len(first), -1)
        free = [number for number in range(MAX_GROUPS - 1, 0, -1) if number not in self.groups]
        for index in np.argsort(-counts)[: 2 * MAX_GROUPS].tolist():
            sample = first[index]
            pixels = materials.images.items[int(image[sample])]
            group = Group(int(anchor[sample]), pixels, (float(density[0, sample]), float(density[1, sample])))
            if group not in known and free and max(pixels.width, pixels.height) <= self._max_size:
                known[group] = free.pop()
                self.groups[known[group]] = group
            number_of[index] = known.get(group, -1)
        numbers[textured] = number_of[kind]
        return numbers

    def _refresh_keys(self) -> None:
        """Edits to the tree change all keys, but not the order of the entries that are still here."""
        if self._tokens is not self._scene.order.tokens:
            self._tokens = self._scene.order.tokens
            rows = self._rows[self._sorted]
            alive = self.slot_of[rows] == self._sorted
            keys = np.full(self.size, -1, np.int64)
            keys[alive] = self._scene.order.keys(self._scene.entries, rows[alive])
            self._keys = np.maximum.accumulate(keys)
