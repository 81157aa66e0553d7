"""Keeps the bounds of entries and anchors up to date, and turns each change of them into damage."""

from __future__ import annotations

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from .anchors import Anchors
from .damage import Damage, Move, joined
from .draw_cache import BACKDROP
from .entries import Entries
from .nodes import Nodes
from .resolve import blocks, resolve_entries

# More boxes than this are merged into one for each anchor, since few tiles would be spared.
_MAX_DAMAGE_BOXES = 4096
# Fewer entries than this keep a box each.
_MIN_JOINED = 32
_NOWHERE = geo.column(geo.NOWHERE)


class Bounds:
    def __init__(self, nodes: Nodes, anchors: Anchors, entries: Entries) -> None:
        self._nodes, self._anchors, self._entries = nodes, anchors, entries
        self._since_measured = 0

    def translated_anchor(self, restyled: Array, dirty: Array) -> int | None:
        """The outermost dirty anchor, if there is just one, only its transform is new and it is in no layer."""
        anchors, rows = self._anchors, geo.which(self._anchors.dirty)
        if len(rows) > 1:
            rows = rows[anchors.level[rows] == anchors.level[rows].min()]
        if len(rows) != 1 or not rows[0]:
            return None
        node = anchors.node[rows[0]]
        plain = not dirty[node] and not dirty[self._nodes.parent[node]] and not np.count_nonzero(restyled == node)
        return int(rows[0]) if plain and not anchors.layer[anchors.parent[rows[0]]] else None

    def resolve(self, damage: Damage, rows: Array, freed: Array, mover: int | None) -> None:
        """Derive the entries' bounds and the anchors' places, and damage where they were and are."""
        anchors = self._anchors
        before, matrix, altered = anchors.box.copy(), anchors.matrix.copy(), anchors.dirty.copy()
        if len(freed):
            damage.forget_move()
            damage.add(before[:, freed])
            anchors.content_changed(anchors.parent[freed])
            anchors.release(freed)
        moved, earlier = anchors.place(), len(damage.sources)
        for block in blocks(rows):
            anchor, bounds = resolve_entries(self._nodes, self._entries, block)
            geo.grow(anchors.extent, anchor, bounds)
            self.mark_entries(damage, block, anchor, bounds, is_new=True)
        self._measure_extents(len(rows))
        if len(redrawn := anchors.measure()):
            damage.add(np.concatenate((before[:, redrawn], anchors.box[:, redrawn]), 1))
        if not len(moved):
            return
        boxes = np.concatenate((before.take(moved, 1), anchors.box.take(moved, 1)), 1)
        if mover is not None and (found := anchors.carried_by(mover, moved, altered, matrix)):
            offset, is_below, is_altered = found
            if np.count_nonzero(is_altered):
                others = moved[is_altered]
                damage.add_both(others, before.take(others, 1), anchors.box.take(others, 1))
                earlier += 1
            boxes = boxes.compress(np.concatenate((is_below, is_below)), 1)
            damage.add_move(Move(int(anchors.node[mover]), moved[is_below], offset, boxes, earlier))
        else:
            damage.forget_move()
            damage.add(boxes)

    def _measure_extents(self, changes: int) -> None:
        """Make exact those extents that must be, or that may have grown far too large."""
        anchors, entries = self._anchors, self._entries
        self._since_measured += changes
        # A layer's size must not depend on its past, so its extents are always exact.
        again = anchors.stale[anchors.layer] & (anchors.layer != 0)
        if self._since_measured > entries.size // 2 + 64:
            # Extents only grow. Measuring them again after this many changes costs O(1) for each.
            self._since_measured = 0
            again[:] = True
        if np.count_nonzero(again):
            anchors.extent[:, again] = _NOWHERE
            anchors.has_mesh[again] = anchors.has_backdrop[again] = False
            live = geo.which((entries.bounds[0, : entries.size] < geo.FAR) & again[entries.anchor[: entries.size]])
            for block in blocks(live):
                geo.grow(anchors.extent, entries.anchor[block], entries.bounds.take(block, 1))
            meshes = live[np.append(entries.shapes.is_mesh, False)[entries.shape[live]]]
            anchors.has_mesh[anchors.layer[entries.anchor[meshes]]] = True
            if entries.materials.traits() & BACKDROP:
                backdrops = live[np.append(entries.materials.trait & BACKDROP != 0, False)[entries.material[live]]]
                anchors.has_backdrop[anchors.layer[entries.anchor[backdrops]]] = True

    def mark_entries(self, damage: Damage, rows: Array, anchor: Array, bounds: Array, is_new: bool = False) -> None:
        """As `mark`, with one box for the entries of a marker that lie close together, such as a label's."""
        marker = self._entries.marker[rows]
        if len(rows) >= _MIN_JOINED and 2 * geo.count_runs(marker) < len(rows):
            # `Painter.pixel_scale` leaves a transparent rectangle, which is only there to come into view.
            entries = self._entries
            unseen = (
                (entries.color[3].take(rows) == 0) & (entries.material[rows] == 0) & (self._nodes.scale[marker] != 0)
            )
            if len(self._anchors.layers):
                unseen &= self._anchors.layer[anchor] == 0
            if len(probes := geo.which(unseen)):
                if is_new:
                    damage.add_probes(marker[probes], self._anchors.to_stage(anchor[probes], bounds.take(probes, 1)))
                bounds = np.where(unseen, _NOWHERE, bounds)
            anchor, bounds = joined(marker, anchor, bounds)
        self.mark(damage, anchor, bounds)

    def mark(self, damage: Damage, anchor: Array, bounds: Array) -> None:
        """Mark `bounds`, of shape (4, n) in the spaces of the anchors `anchor`, for redrawing."""
        if not len(anchor):
            return
        anchors = self._anchors
        if len(anchor) > _MAX_DAMAGE_BOXES:
            extent = geo.repeated(geo.NOWHERE, anchors.size)
            geo.grow(extent, anchor, bounds)
            anchor = geo.which(np.bincount(anchor))
            bounds = extent[:, anchor]
        boxes = anchors.to_stage(anchor, bounds)
        if len(anchors.layers):
            anchors.content_changed(anchor[shows := bounds[0] < geo.FAR], boxes.compress(shows, 1))
        damage.add(boxes, upright=True, anchor=anchor)  # `Scene.update` decides
