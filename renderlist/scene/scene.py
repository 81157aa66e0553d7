"""The tables behind a render list, and the update that applies a frame's edits to them.

In: the `Edits` staged by markers and painters. Out: current columns, and the damage, which is the stage
bounds of every entry that changed, before and after. The planner reads the result and never writes it.
"""

from __future__ import annotations

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from ..base.options import RenderOptions, Stats
from ..base.table import MIN_CAPACITY, Staged
from .anchors import Anchors
from .bounds import Bounds
from .damage import Damage
from .drafts import Drafts
from .draw_cache import DEPTH_TEST
from .entries import DEAD, Entries
from .labels import Labels
from .nodes import Edits, Nodes
from .order import Order
from .resolve import (
    DEEP,
    SHALLOW,
    blocks,
    copy_anchor_settings,
    resolve_nodes,
    resolve_plain,
    wanted_layers,
)
from .scalar_update import MAX_LEAVES, move_leaf

# A group with this many markers or entries becomes an anchor when it changes. Placing an anchor costs
# about as much as resolving 30 nodes and their entries.
_ANCHOR_SIZE = 32
_VIEWPORT_AREA = 128 * 128
# With fewer edits, finding out whether all is upright costs more than the thinner damage spares.
_MIN_UPRIGHT_EDITS = 48
_NONE = np.empty(0, np.intp)


class Scene:
    def __init__(self) -> None:
        self.nodes = Nodes()
        self.nodes.resize(1)
        self.nodes.is_anchor[0] = True
        self.order = Order(self.nodes)
        self.labels = Labels(self.nodes, self.order)
        self.anchors = Anchors(self.nodes)
        self.entries = Entries(self.nodes)
        self._bounds = Bounds(self.nodes, self.anchors, self.entries)
        self.edits = Edits()
        self.drafts = Drafts(self.nodes)
        #: What changed since the last frame. The renderer that draws it puts a new one here.
        self.damage = Damage(everything=True)
        #: The frame that consumed the damage last. Any other must draw everything.
        self.drawn_by: object = None
        self.open_recordings = 0
        #: Still True afterwards if an exception cut an update short, which leaves the tables unusable.
        self.updating = False
        self.markers_recorded = 0
        self.entries_updated = 0
        self.entries_kept = 0
        self._leaves_moved_singly = self._leaves_moved_together = self._idle_glyphs = 0
        self.revising = True
        self._anchoring = self._scalar_updates = self._leaf_updates = self._keeps_idle = True
        #: True if nothing is rotated or sheared; False if something may be.
        self._upright = False

    @property
    def pending(self) -> bool:
        """Whether the next frame would differ from the last."""
        return bool(self.damage) or bool(self.edits) or bool(self._rewritten_streams())

    def resize(self, width: float, height: float) -> None:
        self.anchors.project(width, height)
        self.edits.touched_entries.append(_NONE)
        self.damage.everything = True

    def set_options(self, options: RenderOptions) -> None:
        """They hold until the next call, for the updates between frames too."""
        self.revising, self.entries.use_coarse = options.revisions, options.sieve
        self._scalar_updates, self._leaf_updates = options.scalar_updates, options.leaf_updates
        self._keeps_idle = options.idle_glyphs
        if options.anchors != self._anchoring:
            self._anchoring = options.anchors
            promoted = geo.which(self.nodes.promoted)
            self.nodes.promoted[promoted] = False
            self.edits.filters.update(promoted.tolist())  # so that it is decided again which are anchors

    def take_counters(self, stats: Stats) -> None:
        """Report the tables' sizes, and the work done since the last call."""
        entries = self.entries
        stats.entries, stats.anchors = entries.live, len(self.anchors) - 1
        stats.glyphs_idle = self._idle_glyphs
        stats.entry_capacity, stats.marker_capacity = entries.capacity, self.nodes.capacity
        stats.actors_recorded, self.markers_recorded = self.markers_recorded, 0
        stats.entries_updated, self.entries_updated = self.entries_updated, 0
        stats.entries_kept, self.entries_kept = self.entries_kept, 0
        stats.entries_sifted, entries.coarse_rejected = entries.coarse_rejected, 0
        stats.leaves_moved_singly, self._leaves_moved_singly = self._leaves_moved_singly, 0
        stats.leaves_moved_together, self._leaves_moved_together = self._leaves_moved_together, 0

    def touch(self, rows: Array) -> None:
        """Damage entries that are about to be edited in place, and have them resolved again."""
        self.add_damage(self.entries.anchor[rows], self.entries.bounds.take(rows, 1))
        self.edits.touched_entries.append(rows)

    def touch_layers(self, layers: Array) -> None:
        """Have these layers blended again, into whatever holds them."""
        layers = layers[layers < self.anchors.size]
        layers = layers[self.anchors.layer_kind[layers] != 0]
        self.damage.add(self.anchors.box.take(layers, 1))
        self.anchors.content_changed(self.anchors.parent[layers])
        self.edits.touched_entries.append(_NONE)

    def update(self) -> None:
        self._touch_streams()
        if self.labels.hinted and self.edits:
            self.labels.demote(self.edits)
        if self.edits.transforms.data and self._scalar_updates:
            self._move_leaves_singly()
        if not self.edits:
            return
        nodes, anchors, entries = self.nodes, self.anchors, self.entries
        self.updating = True
        edits, self.edits = self.edits, Edits()
        nodes.resize(len(nodes.markers))
        dirty = np.zeros(nodes.size, np.uint8)
        removed = np.array(edits.removed, np.intp)

        count = len(edits.transforms) + len(edits.paints) + len(edits.opacities) + len(removed)
        was_upright = count >= _MIN_UPRIGHT_EDITS and (self._upright or self._is_upright())
        self._upright = False
        only_moves = edits.only_moves()
        parents = self._restructure(edits, removed, dirty)
        boxed = self._apply_boxes(edits)
        moved, restyled = self._apply_writes(edits, dirty)
        if only_moves:
            moved = geo.which(dirty != 0)  # each once, and in order
        if only_moves and self._leaf_updates and self._are_plain_leaves(moved):
            freed = _NONE
            resolve_plain(nodes, moved)
            self._leaves_moved_together += len(moved)
            rows = stood = entries.of(moved)
        elif only_moves and self._are_anchors(moved):
            anchors.dirty[nodes.anchor[moved]], dirty[moved] = True, 0
            freed = rows = stood = _NONE
        else:
            changed = np.concatenate((moved, restyled))
            painted = np.concatenate((boxed, self._apply_paints(edits, removed)))
            is_painted = np.zeros(nodes.size, bool)
            is_painted[painted], dirty[removed] = True, 0
            freed = self._choose_anchors(
                changed, np.concatenate((parents, changed, painted)), removed, dirty, is_painted
            )
            reached = resolve_nodes(nodes, anchors, self.order, dirty)
            # The old entries of what was painted have been damaged, and the new ones have no bounds yet.
            stood = entries.of(reached[~is_painted[reached]])
            rows = entries.of(np.concatenate((reached, painted[dirty[painted] == 0])))
        for block in blocks(stood):
            self._bounds.mark_entries(self.damage, block, entries.anchor[block], entries.bounds.take(block, 1))
        rows = np.concatenate((rows, *edits.touched_entries))
        mover = self._bounds.translated_anchor(restyled, dirty) if len(moved) and not len(freed) else None
        self._bounds.resolve(self.damage, rows, freed, mover)
        self.entries_updated += len(rows)
        if edits.removed:
            nodes.release(edits.removed)
        self._upright = was_upright and self._is_upright()
        self.damage.upright &= self._upright
        self._collect_garbage()
        self.updating = False

    def _are_plain_leaves(self, rows: Array) -> bool:
        """Whether moving these markers reaches no other node, and makes no anchor."""
        nodes, at = self.nodes, geo.as_slice(rows)
        if len(rows) < _ANCHOR_SIZE or nodes.helpers:  # one of a few may be scrolling; see `_choose_anchors`
            return False
        branches = nodes.closes[at] - nodes.opens[at] > 1
        return not np.count_nonzero(branches | nodes.is_anchor[at] | (nodes.count[at] >= _ANCHOR_SIZE))

    def _are_anchors(self, rows: Array) -> bool:
        """Whether these markers are anchors for good, so that moving them rewrites only their own rows."""
        return not np.count_nonzero(~(self.nodes.promoted[rows] & self.nodes.is_anchor[rows]))

    def _is_upright(self) -> bool:
        turned = self.nodes.relative[1:3, : self.nodes.size] != 0
        return not turned.any() and bool(geo.is_upright(self.anchors.matrix[:, : self.anchors.size]).all())

    def _move_leaves_singly(self) -> None:
        """If the only edits are a few moves, apply those of plain leaves and take them out of the edits."""
        staged, nodes = self.edits.transforms, self.nodes
        if len(staged) > MAX_LEAVES or nodes.size != len(nodes.markers) or not self.edits.only_moves():
            return
        moves, self._upright = staged.rows(), False
        while (
            moves
            and (boxes := move_leaf(nodes, self.anchors, self.entries, int(moves[0][0]), moves[0][1:])) is not None
        ):
            self.damage.add(boxes)
            self.entries_updated += boxes.shape[1] // 2
            self._leaves_moved_singly += 1
            del moves[0]
        staged.data = bytearray().join(staged.pack(*move) for move in moves)

    def _restructure(self, edits: Edits, removed: Array, dirty: Array) -> Array:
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
            dirty[roots] = DEEP
            parents.append(nodes.parent[roots])
        if len(helpers := geo.which(nodes.helper[: nodes.size])):
            nodes.depth[helpers] = nodes.depth[nodes.parent[helpers]] + 1
        dirty[rows[nodes.helper[rows]]] = DEEP
        return np.concatenate(parents)

    def _apply_writes(self, edits: Edits, dirty: Array) -> tuple[Array, Array]:
        """Store the staged settings. Returns the nodes with a new 2D transform, and those with anything else new."""
        nodes = self.nodes
        moved = _store_changes(edits.transforms, nodes.local)
        changed = [
            _store_changes(edits.opacities, nodes.opacity[None]),
            _store_changes(edits.visibilities, nodes.visible[None]),
            _store_changes(edits.redirects, nodes.redirect[None]),
        ]
        nodes.hit_stale[_store(edits.hit_boxes, nodes.hit_box)] = True
        if edits.layer_sets.data or edits.hints.data:
            changed += _store(edits.layer_sets, nodes.layer_set), _store(edits.hints, nodes.static)
            dirty[changed[-2]] = dirty[changed[-1]] = DEEP
            self.labels.changed()
        for row in edits.z_parts:
            nodes.is_3d[row] = row in nodes.z_parts
        for row in edits.filters:
            nodes.filtered[row] = row in nodes.filters
            dirty[row] = DEEP
        changed.append(np.array([*edits.z_parts, *edits.filters], np.intp))
        if edits.clips.data:
            rows, values = edits.clips.take()
            unique = geo.distinct(rows)
            had_clip = nodes.clip_kind[unique] != 0
            self.entries.shapes.count(nodes.clip_shape[unique], -1)
            nodes.clip_kind[rows], nodes.clip_shape[rows] = values[0], values[9]
            nodes.clip_box[:, rows], nodes.clip_radii[:, rows] = values[1:5], values[5:9]
            self.entries.shapes.count(nodes.clip_shape[unique], 1)
            # A layer's picture is cropped to its own clip.
            dirty[unique[(had_clip != (nodes.clip_kind[unique] != 0)) | (nodes.layer_kind[unique] != 0)]] = DEEP
            changed.append(unique)
        rows = np.concatenate(changed)
        for each in (moved, rows):
            dirty[each] = np.maximum(dirty[each], SHALLOW)
        return moved, rows

    def _apply_boxes(self, edits: Edits) -> Array:
        """Store the first recordings of plain boxes. Returns the markers that got an entry."""
        if not edits.boxes.data:
            return _NONE
        markers, values = edits.boxes.take()
        self.nodes.hit_box[2:, markers], self.nodes.hit_stale[markers] = values[:2], True
        if np.count_nonzero(empty := values[2] < 0):
            markers, values = markers[~empty], values[:, ~empty]
        self.entries.store_boxes(markers, values)
        self.markers_recorded += len(markers)
        return markers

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
        self._bounds.mark_entries(self.damage, old, entries.anchor[old], entries.bounds.take(old, 1))
        entries.release(old, DEAD)
        entries.shapes.count(self.nodes.clip_shape[removed], -1)
        if len(markers):
            entries.store(markers, paints[:, kept], edits)
        edits.entries = bytearray()
        return np.asarray(markers)

    def _choose_anchors(
        self, changed: Array, suspects: Array, removed: Array, dirty: Array, is_painted: Array
    ) -> Array:
        """Make and unmake anchors and layers. Returns the anchors that are no longer needed."""
        nodes, anchors = self.nodes, self.anchors
        freed: Array = nodes.anchor[removed[nodes.is_anchor[removed]]]
        nodes.is_anchor[removed] = False
        if self._anchoring:
            rows = changed[dirty[changed] == SHALLOW]
            large = nodes.closes[rows] - nodes.opens[rows] > 2 * _ANCHOR_SIZE
            large |= (nodes.count[rows] >= _ANCHOR_SIZE) & ~is_painted[rows]  # new entries are resolved anyway
            # The only child of a large clip is being scrolled, and its pixels can be copied.
            if len(rows) < _ANCHOR_SIZE and np.count_nonzero(nodes.clip_kind[parent := nodes.parent[rows]]):
                alone = nodes.closes[parent] - nodes.opens[parent] == nodes.closes[rows] - nodes.opens[rows] + 2
                large |= (
                    alone & (nodes.clip_kind[parent] != 0) & (geo.area(nodes.clip_box[:, parent]) >= _VIEWPORT_AREA)
                )
            nodes.promoted[rows[large]] = True
        considered = np.zeros(nodes.size, bool)
        considered[suspects] = True
        considered[removed] = considered[0] = False
        rows = geo.which(considered)
        layer = wanted_layers(nodes, rows)
        was, now = nodes.is_anchor[rows], nodes.promoted[rows] | nodes.is_3d[rows] | (layer != 0)
        differs = (was != now) | (layer != nodes.layer_kind[rows])
        if np.count_nonzero(differs):
            dirty[rows[differs]] = DEEP
            freed = np.concatenate((freed, nodes.anchor[rows[was & ~now]]))
            new = rows[now & ~was]
            nodes.anchor[new] = anchors.allocate(new)
            nodes.is_anchor[rows], nodes.layer_kind[rows] = now, layer
        # A shallow change to an anchor is stored in its row, and does not reach its descendants.
        if len(contained := rows[now & (dirty[rows] == SHALLOW)]):
            anchors.dirty[nodes.anchor[contained]] = True
            copy_anchor_settings(nodes, anchors, contained)
            dirty[contained] = 0
        return freed

    def add_damage(self, anchor: Array, bounds: Array) -> None:
        """Mark `bounds`, of shape (4, n) in the spaces of the anchors `anchor`, for redrawing."""
        self._bounds.mark(self.damage, anchor, bounds)

    def _rewritten_streams(self) -> list[int]:
        images = self.entries.materials.images
        return [image for image, version in images.streaming.items() if images.items[image].version != version]

    def _touch_streams(self) -> None:
        entries, materials = self.entries, self.entries.materials
        if not (rewritten := self._rewritten_streams()):
            return
        materials.images.streaming.update((image, materials.images.items[image].version) for image in rewritten)
        was_opaque = materials.opaque.tobytes()
        rows = geo.which(np.append(materials.reading(rewritten), False).take(entries.material[: entries.size]))
        anchor = entries.anchor[rows]
        if was_opaque != materials.opaque.tobytes() or np.count_nonzero(self.anchors.layer.take(anchor)):
            self.touch(rows)
        elif len(rows):
            self.add_damage(anchor, entries.bounds.take(rows, 1))
            self.damage.streamed, self.damage.upright = self.damage.streamed + 1, False

    def _collect_garbage(self) -> None:
        nodes, anchors, entries = self.nodes, self.anchors, self.entries
        # One entry between two depth-tested runs decides whether they hide each other, anywhere.
        if entries.materials.traits() & DEPTH_TEST:
            self.damage.everything = True
            anchors.content_changed(anchors.layers)
            anchors.measure()
        # An open recording holds row numbers and handles that nothing counts yet.
        if self.open_recordings:
            return
        if self._keeps_idle:
            self._idle_glyphs = entries.materials.sweep_sparingly()
        else:
            self._idle_glyphs = 0
            entries.materials.sweep()
        if entries.shapes.items:
            entries.shapes.sweep()
        entries.compact()
        if (new := anchors.compact()) is not None:
            self.damage.forget_move()
            if entries.journal:
                entries.journal.lost = True
            nodes.anchor[:], entries.anchor[:] = new[nodes.anchor], new[entries.anchor]
        if len(nodes.free) > nodes.size // 2 + MIN_CAPACITY:
            self.damage.forget_move()
            self.damage.settle_probes()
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


def _store_changes(staged: Staged, into: Array) -> Array:
    """As `_store`, returning only the rows that end up different: owners often write what was there."""
    if not staged.data:
        return _NONE
    rows, values = staged.take()
    at = geo.as_slice(rows)
    old = geo.columns(into, at).copy()
    into[:, at] = values
    return rows.compress((geo.columns(into, at) != old).any(0))
