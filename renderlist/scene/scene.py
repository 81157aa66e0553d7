"""The tables behind a render list, and the update that applies a frame's edits to them.

In: the `Edits` staged by markers and painters. Out: current columns, and the damage, which is the stage
bounds of every entry that changed, before and after. The planner reads the result and never writes it.
"""

from __future__ import annotations

import numpy as np

from .. import geometry as geo
from ..geometry import Array
from ..table import MIN_CAPACITY, Staged
from .anchors import Anchors
from .draw_cache import DEPTH_TEST
from .entries import DEAD, Entries
from .nodes import Edits, Nodes
from .order import Order
from .resolve import DEEP, SHALLOW, copy_anchor_settings, resolve_entries, resolve_nodes, wanted_layers

# A group with this many markers or entries becomes an anchor when it changes. Placing an anchor costs
# about as much as resolving 30 nodes and their entries.
_ANCHOR_SIZE = 32
# Past this many boxes, the anchors' boxes stand for them: few tiles would be spared.
_MAX_DAMAGE_BOXES = 4096
_NONE = np.empty(0, np.intp)


class Scene:
    def __init__(self) -> None:
        self.nodes = Nodes()
        self.nodes.resize(1)
        self.nodes.is_anchor[0] = True
        self.order = Order(self.nodes)
        self.anchors = Anchors(self.nodes)
        self.entries = Entries(self.nodes)
        self.edits = Edits()
        #: Stage boxes that changed since `take_damage`; None for everything.
        self.damage: list[Array] | None = None
        #: Who took the damage last; anyone else must draw everything.
        self.drawn_by: object = None
        self.open_recordings = 0
        self.markers_recorded = 0
        self.entries_updated = 0
        self._anchoring = True
        self._since_measured = 0

    @property
    def pending(self) -> bool:
        """Whether the next frame would differ from the last."""
        return self.damage != [] or bool(self.edits) or bool(self._rewritten_streams())

    def take_damage(self) -> list[Array] | None:
        damage, self.damage = self.damage, []
        return damage

    def resize(self, width: float, height: float) -> None:
        self.anchors.project(width, height)
        self.edits.touched_entries.append(_NONE)
        self.damage = None

    def allow_anchors(self, allowed: bool) -> None:
        if allowed != self._anchoring:
            self._anchoring = allowed
            promoted = np.flatnonzero(self.nodes.promoted)
            self.nodes.promoted[promoted] = False
            self.edits.redirects.extend(promoted, self.nodes.redirect[promoted])

    def touch(self, rows: Array) -> None:
        """Damage entries that are about to be edited in place, and have them resolved again."""
        self._damage(self.entries.anchor[rows], self.entries.bounds.take(rows, 1))
        self.edits.touched_entries.append(rows)

    def update(self) -> None:
        self._touch_streams()
        if not self.edits:
            return
        nodes, anchors, entries = self.nodes, self.anchors, self.entries
        edits, self.edits = self.edits, Edits()
        nodes.resize(len(nodes.markers))
        dirt = np.zeros(nodes.size, np.uint8)
        removed = np.array(edits.removed, np.intp)

        parents = self._restructure(edits, removed, dirt)
        changed = self._apply_writes(edits, dirt)
        painted = self._apply_paints(edits, removed)
        dirt[removed] = 0
        freed = self._choose_anchors(changed, np.concatenate((parents, changed, painted)), removed, dirt)

        reached = resolve_nodes(nodes, anchors, self.order, dirt)
        rows = entries.of(np.concatenate((reached, painted[dirt[painted] == 0])))
        self._damage(entries.anchor[rows], entries.bounds.take(rows, 1))
        rows = np.concatenate((rows, *edits.touched_entries))
        self._resolve(rows, freed)
        if edits.removed:
            nodes.release(edits.removed)
        self._tidy()

    def _restructure(self, edits: Edits, removed: Array, dirt: Array) -> Array:
        """Apply additions, moves and removals. Returns the markers that gained or lost children."""
        nodes = self.nodes
        if not edits.links.data and not len(removed):
            return _NONE
        rows, links = edits.links.take()
        parents = [nodes.parent[rows], nodes.parent[removed]]
        nodes.parent[rows], nodes.clip_parent[rows], nodes.helper[rows] = links
        markers = removed[nodes.opens[removed] >= 0]
        if edits.placed or len(markers):
            roots = self.order.splice(edits.placed, markers)
            dirt[roots] = DEEP
            parents.append(nodes.parent[roots])
        if len(helpers := np.flatnonzero(nodes.helper[: nodes.size])):
            nodes.depth[helpers] = nodes.depth[nodes.parent[helpers]] + 1
        dirt[rows[nodes.helper[rows]]] = DEEP
        return np.concatenate(parents)

    def _apply_writes(self, edits: Edits, dirt: Array) -> Array:
        """Store the staged settings. Returns the nodes that had one changed."""
        nodes = self.nodes
        changed = [
            _store(edits.transforms, nodes.local),
            _store(edits.opacities, nodes.opacity),
            _store(edits.visibilities, nodes.visible),
            _store(edits.redirects, nodes.redirect),
        ]
        nodes.hit_stale[_store(edits.hit_boxes, nodes.hit_box)] = True
        for row in edits.lifts:
            nodes.lifted[row] = row in nodes.lifts
        for row in edits.filters:
            nodes.filtered[row] = row in nodes.filters
            dirt[row] = DEEP
        changed.append(np.array([*edits.lifts, *edits.filters], np.intp))
        if edits.clips.data:
            rows, values = edits.clips.take()
            unique = np.unique(rows)
            had_clip = nodes.clip_kind[unique] != 0
            self.entries.shapes.count(nodes.clip_shape[unique], -1)
            nodes.clip_kind[rows], nodes.clip_shape[rows] = values[0], values[9]
            nodes.clip_box[:, rows], nodes.clip_radii[:, rows] = values[1:5], values[5:9]
            self.entries.shapes.count(nodes.clip_shape[unique], 1)
            # A layer's picture is cropped to its own clip.
            dirt[unique[(had_clip != (nodes.clip_kind[unique] != 0)) | (nodes.layer_kind[unique] != 0)]] = DEEP
            changed.append(unique)
        rows = np.concatenate(changed)
        dirt[rows] = np.maximum(dirt[rows], SHALLOW)
        return rows

    def _apply_paints(self, edits: Edits, removed: Array) -> Array:
        """Replace the entries of recorded markers and drop those of removed ones. Returns the former."""
        if not edits.paints.data and not len(removed):
            return _NONE
        entries = self.entries
        markers, paints = edits.paints.take()
        self.markers_recorded += len(markers)
        latest = np.full(self.nodes.size, -1)
        latest[markers] = np.arange(len(markers))
        latest[removed] = -1
        kept = latest[markers] == np.arange(len(markers))
        markers = markers[kept]
        old = entries.of(np.concatenate((markers, removed)))
        self._damage(entries.anchor[old], entries.bounds.take(old, 1))
        entries.strip(old, DEAD)
        entries.shapes.count(self.nodes.clip_shape[removed], -1)
        if len(markers):
            entries.store(markers, paints[:, kept], edits)
        edits.entries = bytearray()
        return np.asarray(markers)

    def _choose_anchors(self, changed: Array, suspects: Array, removed: Array, dirt: Array) -> Array:
        """Make and unmake anchors and layers. Returns the anchors that are no longer needed."""
        nodes, anchors = self.nodes, self.anchors
        freed: Array = nodes.anchor[removed[nodes.is_anchor[removed]]]
        nodes.is_anchor[removed] = False
        if self._anchoring:
            rows = changed[dirt[changed] == SHALLOW]
            large = (nodes.closes[rows] - nodes.opens[rows] > 2 * _ANCHOR_SIZE) | (nodes.count[rows] >= _ANCHOR_SIZE)
            nodes.promoted[rows[large]] = True
        considered = np.zeros(nodes.size, bool)
        considered[suspects] = True
        considered[removed] = considered[0] = False
        rows = np.flatnonzero(considered)
        layer = wanted_layers(nodes, rows)
        was, now = nodes.is_anchor[rows], nodes.promoted[rows] | nodes.lifted[rows] | (layer != 0)
        differs = (was != now) | (layer != nodes.layer_kind[rows])
        if differs.any():
            dirt[rows[differs]] = DEEP
            freed = np.concatenate((freed, nodes.anchor[rows[was & ~now]]))
            new = rows[now & ~was]
            nodes.anchor[new] = anchors.allocate(new)
            nodes.is_anchor[rows], nodes.layer_kind[rows] = now, layer
        # The point of an anchor: its own changes reach nothing below it.
        if len(settled := rows[now & (dirt[rows] == SHALLOW)]):
            anchors.dirty[nodes.anchor[settled]] = True
            copy_anchor_settings(nodes, anchors, settled)
            dirt[settled] = 0
        return freed

    def _resolve(self, rows: Array, freed: Array) -> None:
        """Derive the entries' bounds and the anchors' places, and damage where they were and are."""
        anchors, entries = self.anchors, self.entries
        before = anchors.box.copy()
        if len(freed):
            self._add_damage(before[:, freed])
            anchors.content_changed(anchors.parent[freed])
            anchors.release(freed)
        moved = anchors.place()
        anchor, bounds = resolve_entries(self.nodes, entries, rows)
        self.entries_updated += len(rows)
        self._damage(anchor, bounds)
        self._since_measured += len(rows)
        if self._since_measured > entries.size // 2 + 64:
            # Extents only grow. Measuring them again after this many changes costs O(1) for each.
            self._since_measured = 0
            anchors.extent[:] = geo.column(geo.NOWHERE)
            live = np.flatnonzero(entries.kind[: entries.size])
            anchor, bounds = entries.anchor[live], entries.bounds.take(live, 1)
        geo.grow(anchors.extent, anchor, bounds)
        moved = np.concatenate((moved, anchors.measure()))
        if len(moved):
            self._add_damage(np.hstack((before[:, moved], anchors.box[:, moved])))

    def _damage(self, anchor: Array, bounds: Array) -> None:
        if not len(anchor):
            return
        anchors = self.anchors
        if len(anchor) > _MAX_DAMAGE_BOXES:
            extent = geo.repeated(geo.NOWHERE, anchors.size)
            geo.grow(extent, anchor, bounds)
            anchor = np.flatnonzero(np.bincount(anchor))
            bounds = extent[:, anchor]
        anchors.content_changed(anchor[bounds[0] < geo.FAR])
        self._add_damage(anchors.to_stage(anchor, bounds))

    def _add_damage(self, boxes: Array) -> None:
        if self.damage is not None:
            self.damage.append(boxes)
            if len(self.damage) > _MAX_DAMAGE_BOXES:
                self.damage = None

    def _rewritten_streams(self) -> list[int]:
        images = self.entries.looks.images
        return [image for image, version in images.streaming.items() if images.items[image].version != version]

    def _touch_streams(self) -> None:
        entries, looks = self.entries, self.entries.looks
        if rewritten := self._rewritten_streams():
            looks.images.streaming.update((image, looks.images.items[image].version) for image in rewritten)
            reads = np.append(np.isin(looks.images_read, rewritten).any(0), False)
            self.touch(np.flatnonzero(reads[entries.look[: entries.size]]))

    def _tidy(self) -> None:
        nodes, anchors, entries = self.nodes, self.anchors, self.entries
        # One entry between two depth-tested runs decides whether they hide each other, anywhere.
        if entries.looks.barriers() & DEPTH_TEST:
            self.damage = None
            anchors.stale[anchors.layers] = True
            anchors.measure()
        # An open recording holds row numbers and handles that nothing counts yet.
        if self.open_recordings:
            return
        entries.looks.sweep()
        entries.shapes.sweep()
        entries.compact()
        if (new := anchors.compact()) is not None:
            nodes.anchor[:], entries.anchor[:] = new[nodes.anchor], new[entries.anchor]
        if len(nodes.free) > nodes.size // 2 + MIN_CAPACITY:
            new = nodes.compact()
            self.order.renumber(new)
            anchors.node[:] = new[anchors.node]
            entries.space[:], entries.marker[:] = new[entries.space].clip(0), new[entries.marker].clip(0)


def _store(staged: Staged, into: Array) -> Array:
    if not staged.data:
        return _NONE
    rows, values = staged.take()
    into[..., rows] = values if into.ndim == 2 else values[0]
    return rows
