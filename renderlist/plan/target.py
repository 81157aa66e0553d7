"""Plans one target: cuts its items into pieces, splits them at barriers, and gives each sublist its passes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from ..base.options import RenderOptions, Stats
from ..resources.path import Outline
from ..resources.trace import Trace
from ..resources.vertex_buffer import VertexBuffer
from ..scene.draw_cache import BACKDROP, BARRIERS, DEPTH_TEST, VERTEX_PROGRAM
from ..scene.scene import Scene
from . import fills, occlusion
from . import pieces as cutting
from .batches import Batcher
from .clips import Clips
from .commands import RANKS, Flag, Mesh, Mode, Plan, Stream, Sublist
from .damage import Region
from .items import Composites, Items, depth_runs, gather, is_solid, opaque_cores, place, turned_boxes
from .path_tiles import path_cells
from .records import Records, Textures
from .selection import EVERYTHING, Selection
from .stencil import REACH
from .trace_strips import Strips, fading

if TYPE_CHECKING:
    from .table_draws import TableDraws

# Below this many pixels, a second rasterisation costs more than the shading that it could spare.
_PREPASS_AREA = 64 * 64
# A prepass and an equal test cost about two flat fills, so opaques must lie deeper than this to repay them.
_MIN_OVERDRAW = 2.0
# With this many opaque pieces, or changes of state among them, the freedom to reorder them pays by itself.
_MANY_OPAQUE, _MANY_STATES = 1000, 4
# Items whose mean area is less than this, such as glyphs, have too little to trim.
_MIN_TRIMMED = 96
# A copy waits for all that was drawn before it.
_MIN_COPY = 160 * 120
_EDGE_FLAGS = Flag.SOFT | Flag.BORDER | Flag.BLUR | Flag.CLIPPED | Flag.CELLS
# With fewer pieces, or pixels, paint order is the quickest: a depth clear and two more passes would cost more.
_MIN_SORTED = 8
_MIN_SORTED_PIXELS = 96 * 96
# With fewer items in a tiny region, drawing them all is quicker than finding the hidden ones.
_MIN_TINY_ITEMS = 48


@dataclass(slots=True, eq=False, repr=False)
class Job:
    """What to draw into one target."""

    rows: Array
    composites: Composites | None
    #: For each anchor: the affine from the stage to this target, and its own matrix to this target.
    view: Array
    matrix: Array
    #: The box that each anchor's layer has on this target; or one box for all.
    limit: Array
    region: Region
    selection: Selection = EVERYTHING
    #: What is drawn first, and leaves its ranks in the depth buffer.
    table: TableDraws | None = None
    #: With this, its plan may have `fills`.
    blend: fills.Blender | None = None


class TargetPlanner:
    def __init__(
        self, scene: Scene, job: Job, passes: frozenset[str], options: RenderOptions, textures: Textures
    ) -> None:
        self._scene, self._job, self._options, self._textures = scene, job, options, textures
        self._stats: Stats = textures.stats
        self._passes = passes
        self._in_order = "painter" if "painter" in passes else "translucent"
        self._large = job.region.pixels >= _MIN_SORTED_PIXELS or job.selection.strict
        self._use_depth = options.depth_passes and "opaque" in passes and self._large
        self._stream = Stream()

    def plan(self) -> Plan:
        items = self._items()
        plan = Plan(self._job.region.box, self._stream, [])
        if not len(items):
            return plan
        region, large = self._job.region, self._large
        whole = has_core = np.zeros(len(items), bool)
        cores = items.visible
        if large:
            whole, has_core, cores = opaque_cores(self._scene, items)
        source, pieces, plain = self._pieces(items)
        trimmed, to_mask = None, region.mask is not None
        if region.stencil is not None:
            trimmed = (pieces[2:4] - pieces[:2] <= REACH).all(0) | self._is_mesh(items)[source]
            to_mask = not trimmed.all()
        floor = None
        if large or to_mask:
            floor = occlusion.floor_of(region, cores, self._occluders(items, has_core), to_mask)
        if floor is not None:
            # Cutting a mesh would only multiply its draw calls.
            ranks = np.where(self._is_mesh(items)[source], occlusion.NEVER - 1, source)
            source, pieces, plain = _cut(
                *occlusion.cut(pieces[:4], ranks, floor, region.box, trimmed), source, pieces, plain
            )
        if region.mask is None and region.boxes.shape[1] > 1:
            source, pieces, plain = _cut(*occlusion.cut_to_boxes(pieces[:4], region.boxes), source, pieces, plain)
        if geo.count_runs(source) < len(items):
            drawn = source[geo.run_starts(source)]
            if floor is not None and np.count_nonzero((floor > 0) & (floor < occlusion.NEVER)):
                self._stats.entries_occluded += len(items) - len(drawn)
            number = np.zeros(len(items), np.intp)
            number[drawn] = np.arange(len(drawn))
            items, whole, source = items.take(drawn), whole[drawn], number[source]
        if len(items):
            plan.entries = int(np.count_nonzero(items.row >= 0))
            self._stats.entries_drawn += plan.entries
            if self._scene.drafts.any:
                self._stats.entries_drafted += int(np.count_nonzero(items.flags[items.row >= 0] & Flag.STRETCHED))
            opaque = whole[source]
            if large and np.count_nonzero(plain):
                opaque |= plain & (is_solid(self._scene, items) & (items.shape < 0))[source]
            if large and len(filled := self._find_covers(plan, items, source, pieces[:4], opaque, plain)):
                rest = geo.all_but(filled, len(source))
                source, pieces, opaque, plain = source[rest], pieces.take(rest, 1), opaque[rest], plain[rest]
            plan.sublists = self._sublists(items, source, pieces, opaque, plain)
            plan.items, plan.origins = len(items), (self._pointers, items.row)
        return plan

    def _find_covers(self, plan: Plan, items: Items, source: Array, boxes: Array, opaque: Array, plain: Array) -> Array:
        """Give the plan its `covered` and its `fills`. Returns the pieces that the fills stand for."""
        if self._scene.entries.materials.traits() & BARRIERS:
            return source[:0]
        large = occlusion.large(boxes)
        large = large[items.shape[source[large]] < 0]
        if not len(covers := large[opaque[large]]):
            return covers
        if self._options.occlusion:
            plan.covered = occlusion.largest(boxes.take(covers, 1))
        if self._job.blend is None:
            return source[:0]
        found = fills.find(items, source, boxes, plain, large, self._job.blend)
        plan.fills = [*found.values()]
        return np.fromiter(found, np.intp)

    def _items(self) -> Items:
        job, entries, rows = self._job, self._scene.entries, self._job.rows
        if job.region.mask is not None and self._options.culling:
            # Scattered damage leaves most entries alone, and this is far cheaper than placing them.
            matrix = job.matrix.take(geo.shared(entries.anchor[rows]), 1)
            rows = rows.compress(occlusion.meets_mask(geo.map_boxes(matrix, entries.bounds.take(rows, 1)), job.region))
            self._stats.entries_culled += len(job.rows) - len(rows)
        items = gather(self._scene, rows, job.composites, job.matrix)
        if job.selection != EVERYTHING:
            items = job.selection.arrange(self._scene, items)
        self._clips = None
        if np.count_nonzero(items.clip >= 0):
            self._clips = Clips(self._scene, items.clip, job.matrix, self._options.shader_clips)
        shows = place(self._scene, items, self._clips, geo.intersect(self._limits(items), geo.column(job.region.box)))
        if len(items) >= _MIN_TINY_ITEMS and self._options.occlusion:
            self._drop_hidden(items, shows)
        if np.count_nonzero(shows) < len(shows):
            items = items.take(geo.which(shows))
        if job.region.stencil is not None and geo.area(items.visible).sum() > _MIN_TRIMMED * len(items):
            items.visible = job.region.stencil.trim(items.visible)
        return items

    def _drop_hidden(self, items: Items, shows: Array) -> None:
        x0, y0, x1, y1 = box = self._job.region.box
        if max(x1 - x0, y1 - y0) <= occlusion.TINY:
            whole, _, _ = opaque_cores(self._scene, items)
            hidden = shows & occlusion.hidden(items.visible, self._occluders(items, shows & whole & items.sharp), box)
            self._stats.entries_occluded += int(np.count_nonzero(hidden))
            shows &= ~hidden

    def _limits(self, items: Items) -> Array:
        limit = self._job.limit
        return limit if limit.shape[1] == 1 else limit.take(items.anchor, 1)

    def _is_mesh(self, items: Items) -> Array:
        shapes = self._scene.entries.shapes
        return np.asarray(
            (items.shape >= 0) & shapes.is_mesh[items.shape] if shapes.items else np.zeros(len(items), bool)
        )

    def _pieces(self, items: Items) -> tuple[Array, Array, Array]:
        """One quad for most items, cells for paths, and several for large boxes with edges.

        Returns each piece's item, the piece, and whether it is plain: a part without edges.
        """
        source, boxes = np.arange(len(items)), items.visible
        cells, plain = np.zeros(len(items)), np.zeros(len(items), bool)
        is_whole, parts = ~plain, []
        if found := cutting.cut(self._scene.entries, items, self._clips, self._options, self._stats):
            is_whole[found.items] = False
            parts.append((found.source, found.boxes, found.source * 0, found.plain))
        if self._scene.entries.shapes.items and len(paths := geo.which((items.shape >= 0) & ~self._is_mesh(items))):
            is_whole[paths] = False
            parts += self._path_pieces(items, paths)
        if parts:
            quads = geo.which(is_whole)
            parts.append((quads, boxes.take(quads, 1), cells[quads], plain[quads]))
            source, boxes, cells, plain = (np.concatenate(values, -1) for values in zip(*parts, strict=True))
            order = np.argsort(source, kind="stable")
            source, boxes, cells, plain = source[order], boxes.take(order, 1), cells[order], plain[order]
        pieces = np.empty((8, len(source)), np.float32)
        pieces[:4], pieces[6] = boxes, cells
        return source, pieces, plain

    def _path_pieces(self, items: Items, paths: Array) -> Iterator[tuple[Array, Array, Array, Array]]:
        """The item, box and pointer of each strip or cell of these paths, and whether it is plain."""
        outlines, strips = dict[int, Outline](), Strips()
        for item, shape in zip(paths.tolist(), items.shape[paths].tolist(), strict=True):
            outline = self._scene.entries.shapes.items[shape]
            if isinstance(outline, Trace) and strips.take(item, outline, items.matrix[:, item], items.visible[:, item]):
                items.flags[item] |= Flag.STRIPS
                items.opacity[item] *= fading(outline, items.matrix[:, item])
                self._stats.paths_drafted += outline.sketch
            elif isinstance(outline, Outline):
                outlines[item] = outline
        for part in strips.pieces(self._stream):
            yield *part, np.zeros(len(part[0]), bool)
        if outlines:
            paths = np.array([*outlines])
            matrix, crop = items.matrix.take(paths, 1), items.visible.take(paths, 1)
            path, boxes, cells, is_full = path_cells([*outlines.values()], matrix, crop, self._stream)
            yield paths[path], boxes, cells, is_full & ((items.clip[paths] < 0) & self._options.box_cutting)[path]

    def _occluders(self, items: Items, opaque: Array) -> Array:
        hides, materials = opaque & self._options.occlusion, self._scene.entries.materials
        if materials.traits() & BACKDROP and len(readers := geo.which(materials.trait[items.material] & BACKDROP)):
            # What a later entry hides can still show through a blur.
            hides[readers[0] :] = False
        return np.asarray(hides)

    def _records(self, items: Items) -> tuple[Records, Array, Array | None]:
        """The items' records, their pointers, and the soft clip chain of each that needs a mask, if any does."""
        records = Records(self._scene, items, self._limits(items))
        mask = None
        if self._clips is not None and np.count_nonzero(is_clipped := items.clip >= 0):
            if np.count_nonzero(masked := self._clips.masked[items.clip]):
                mask = np.where(masked, items.clip, -1)
                records.flags[masked] |= Flag.MASKED
            records.flags[geo.which(is_clipped & ~masked)] |= Flag.CLIPPED
            records.values[16] = self._clips.pointers(self._stream, geo.bounding(self._job.limit))[items.clip]
        if self._scene.entries.shapes.items and len(shaped := geo.which(items.shape >= 0)):
            shapes, shape = self._scene.entries.shapes, items.shape[shaped]
            has_cells = ~shapes.is_mesh[shape] & (items.flags[shaped] & Flag.STRIPS == 0)
            records.flags[shaped] |= has_cells * Flag.CELLS | shapes.even_odd[shape] * int(Flag.EVEN_ODD)
        return records, records.write(self._stream, self._textures, self._job.composites), mask

    def _batcher(self, items: Items, records: Records, source: Array, pieces: Array, plain: Array) -> Batcher:
        materials, flags = self._scene.entries.materials, records.flags[source]
        if len(inside := geo.which(plain)):
            flags[inside] &= ~_EDGE_FLAGS
        return Batcher(
            pieces,
            flags,
            materials.pipeline[items.material][source],
            records.binding[source],
            self._is_mesh(items)[source],
            materials.pipelines.items,
            records.bindings,
            lambda piece: self._mesh(items, int(source[piece]), pieces[:4, [piece]]),
            partial(self._turned_boxes, items),
            geo.box_area(self._job.region.box),
            self._stream,
            self._options,
            self._stats,
        )

    def _turned_boxes(self, items: Items, pieces: Array) -> Array | None:
        # They are worked out for all items, which only a batch of most of them repays.
        boxes = turned_boxes(self._scene, items) if 2 * pieces.shape[1] > len(items) else None
        return None if boxes is None else boxes.take(self._pointers.searchsorted(pieces[4]), 1)

    def _sublists(self, items: Items, source: Array, pieces: Array, opaque: Array, plain: Array) -> list[Sublist]:
        materials = self._scene.entries.materials
        records, pointers, mask = self._records(items)
        self._pointers, table, composites = pointers, self._job.table, self._job.composites
        ranks = source % RANKS if table is None else table.ranks(items, composites and composites.anchors)[source]
        pieces[4], pieces[5], pieces[7] = pointers[source], 1 - (ranks + 1) / (RANKS + 1), items.opacity[source]
        batcher = self._batcher(items, records, source, pieces, plain)
        keys = {"depth range": np.arange(len(items)) // RANKS} if len(items) > RANKS else {}
        run = None
        if materials.traits() & BARRIERS:
            trait = materials.trait[items.material]
            if np.count_nonzero(tested := trait & DEPTH_TEST):
                run = keys["depth test"] = np.where(tested, depth_runs(self._scene)[items.row], 0)
            keys |= {"vertex program": trait & VERTEX_PROGRAM, "backdrop": np.cumsum(trait & BACKDROP, dtype=int)}
        if mask is not None:
            keys["clip"] = mask
        starts = geo.run_starts(*keys.values()).tolist() if keys else [0]
        bounds = [*(source.searchsorted(starts).tolist() if keys else starts), len(source)]

        sublists, strict = [], self._job.selection.strict
        in_buffer: tuple[str, int] | None = ("ranks", 0) if table else None
        for first, (start, stop) in zip(starts, pairwise(bounds), strict=True):
            reason = next(name for name, key in keys.items() if key[first] != key[first - 1]) if first else "start"
            sublist, which = Sublist(reason, backdrop=records.backdrops.get(first)), np.arange(start, stop)
            copies = self._copies(records, batcher, source, which, opaque) if table is None else {}
            if run is not None and run[first]:
                sublist.passes[self._in_order] = batcher.in_order(Mode.USER_DEPTH, which)
                depth: tuple[str, int] | None = "user", run[first]
            elif strict or (self._use_depth and self._repays_depth(batcher, which, opaque[start:stop], [*copies])):
                self._three_passes(sublist, batcher, which, opaque[start:stop])
                depth = "ranks", first // RANKS
            else:
                mode = Mode.BLEND if table is None else Mode.BLEND_TESTED
                sublist.passes[self._in_order] = batcher.with_copies(mode, which, copies)
                depth = None
            # Ranks only rise, so ordinary sublists share a depth buffer until something else has written to it.
            if depth is not None and depth != in_buffer:
                sublist.clear_depth, in_buffer = True, depth
            if self._clips is not None and mask is not None and mask[first] >= 0:
                sublist.mask_box = geo.bounding(pieces[:4, start:stop])
                visible = geo.bounding(self._job.limit)
                sublist.mask = [self._clips.mask_batch(int(mask[first]), sublist.mask_box, self._stream, visible)]
            sublists.append(sublist)
        return sublists

    def _copies(
        self, records: Records, batcher: Batcher, source: Array, which: Array, opaque: Array
    ) -> dict[int, Array]:
        """The large pieces that show part of an opaque streaming picture as it is; and that picture's corner."""
        if not (self._options.blits and self._scene.entries.materials.images.streaming):
            return {}
        flags = batcher.flags[which]
        is_bare = (flags == Flag.TEXTURED) | (flags == Flag.TEXTURED | Flag.FILTERED | Flag.MAPPED)
        which = which[opaque[which] & is_bare & (batcher.pipeline[which] == 0)]
        which = which[geo.area(batcher.pieces[:4, which]) >= _MIN_COPY]
        corners = {piece: records.corner_if_as_is(int(source[piece])) for piece in which.tolist()}
        return {piece: corner for piece, corner in corners.items() if corner is not None}

    def _repays_depth(self, batcher: Batcher, which: Array, opaque: Array, copied: list[int]) -> bool:
        if len(which) < _MIN_SORTED or not len(solid := which.compress(opaque)):
            return False
        if not self._options.adaptive_depth or len(solid) >= _MANY_OPAQUE:
            return True
        boxes = batcher.pieces[:4].take(solid, 1)
        if geo.area(boxes).sum() > _MIN_OVERDRAW * min(self._job.region.pixels, geo.box_area(geo.bounding(boxes))):
            return True
        if batcher.count_states(np.setdiff1d(solid, copied, True) if copied else solid) > _MANY_STATES:
            return True
        self._stats.depth_passes_skipped += 1
        return False

    def _three_passes(self, sublist: Sublist, batcher: Batcher, which: Array, opaque: Array) -> None:
        """`which` is a range of pieces, and `opaque` has a flag for each."""
        solid = which.compress(opaque)
        record = batcher.pieces[4].take(solid)
        self._stats.opaque_entries += geo.count_runs(record)
        if "prepass" in self._passes:
            small = np.zeros(len(solid), bool)
            if self._options.color_in_prepass:
                small = (geo.area(batcher.pieces[:4, which[0] : which[-1] + 1]) < _PREPASS_AREA).compress(opaque)
                self._stats.entries_colored_in_prepass += geo.count_runs(record.compress(small))
            large, colored = solid.compress(~small), solid.compress(small)
            sublist.passes["prepass"] = batcher.depth_only(large) + batcher.opaque(
                Mode.DEPTH_AND_COLOR, colored, small=True
            )
            sublist.passes["opaque"] = batcher.opaque(Mode.DEPTH_EQUAL, large)
        else:
            sublist.passes["opaque"] = batcher.opaque(Mode.DEPTH_AND_COLOR, solid)
        sublist.passes["translucent"] = batcher.in_order(Mode.BLEND_TESTED, which.compress(~opaque))

    def _mesh(self, items: Items, index: int, box: Array) -> Mesh:
        anchors, anchor = self._scene.anchors, int(items.anchor[index])
        buffer = self._scene.entries.shapes.items[int(items.shape[index])]
        assert isinstance(buffer, VertexBuffer)
        # The item's matrix is for z = 0. What z adds comes from the anchor, seen through the same view.
        a, b, c, d, tx, ty, p, q, w = items.matrix[:, index] * anchors.distance[anchor]
        z_part = anchors.projection @ anchors.world[:, anchor].reshape(4, 4)[:, 2]
        z_part[:2] = z_part @ self._job.view[:, anchor].reshape(3, 2)
        return Mesh(
            buffer, np.array([[a, c, z_part[0], tx], [b, d, z_part[1], ty], [p, q, z_part[2], w]]), geo.bounding(box)
        )


def _cut(kept: Array, boxes: Array, source: Array, pieces: Array, plain: Array) -> tuple[Array, Array, Array]:
    pieces = pieces.take(kept, 1)
    pieces[:4] = boxes
    return source[kept], pieces, plain[kept]
