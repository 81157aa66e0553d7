"""Plans the frames of one view of a render list.

A frame has two steps. `prepare` decides what is in view, which may have owners record again and so add
damage. Then each layer's plan, and last the view's own, is made just before it is drawn, because
planning one can repack the atlas under another.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array, PixelBox
from ..base.options import RenderOptions, Stats
from ..resources.filter import Surface
from ..scene.damage import Damage
from ..scene.draw_cache import BACKDROP, DEPTH_TEST
from ..scene.entries import DEFERRED
from ..scene.nodes import FILTERED_LAYER
from ..scene.scene import Scene
from . import culling
from .commands import RANKS, Filtering, Plan
from .damage import EDGE, MUCH, NEARLY_ALL, Region, region_of, with_backdrops
from .debug import clip_overlay
from .layers import Layers
from .records import Textures, filtering
from .repeats import Repeats
from .scrolling import Scroll, plan_scroll
from .selection import EVERYTHING, Selection
from .snapping import ScrollSnap
from .target import Job, TargetPlanner
from .view import Camera, View

if TYPE_CHECKING:
    from .gpu_table import GpuTable
    from .table_draws import TableDraws


@dataclass(slots=True, eq=False, repr=False)
class LayerJob:
    """Clear `boxes` of `surface`, draw `job` there, and apply the `filtering` if there is one."""

    layers: Array
    surface: Surface
    boxes: Array
    job: Job
    filtering: Filtering | None


class Planner:
    def __init__(self, scene: Scene, max_size: int, selection: Selection = EVERYTHING) -> None:
        self.scene, self._selection = scene, selection
        self._selects = bool(selection.layers) or selection.pass_keys is not None
        self._last_view: View | None = None
        self.layers = Layers(scene, max_size)
        self._scroll_snap = ScrollSnap(scene)
        self.repeats = Repeats()
        #: Which anchors are being scaled or turned; None in a frame without drafts.
        self._moving: Array | None = None
        #: The table that this view may use.
        self.table: GpuTable | None = None
        #: What to copy first, and then what to draw: from the table, and as planned.
        self.scroll: Scroll | None = None
        self.region: Region | None = None
        self.table_draws: TableDraws | None = None
        #: Whether this frame may have layers to draw, and whether any of them may be masked or see-through.
        self.has_layers = self.splits_jobs = False

    @property
    def has_drafts(self) -> bool:
        """Whether a scroll or a layer is not exact."""
        return self._scroll_snap.is_draft or self.layers.has_drafts

    def follow_motion(self, camera: Camera) -> None:
        """Note what moved since the last frame. Call this once a frame, before `prepare`."""
        scene, anchors = self.scene, self.scene.anchors
        self._scroll_snap.follow(camera)
        self._moving = None
        if scene.drafts.allowed:
            self._moving = np.zeros(anchors.size, bool)
            if anchors.size > 1 and len(rows := geo.which(anchors.node[: anchors.size] > 0)):
                matrix = self._view_for(camera).matrix.take(rows, 1)
                self._moving[rows] = scene.drafts.in_motion(anchors.node[rows], matrix)

    def prepare(self, camera: Camera, damage: Damage, options: RenderOptions) -> None:
        """Choose the region, layers and entries to draw, for a view that has its target to itself."""
        self.region = self.scroll = None
        damage.everything |= self.layers.lost_drafts()
        if not (damage and geo.box_area(camera.box)):
            return
        self.repeats.follow(damage, options.plan_reuse and self.table is None)
        if self.repeats.kept:
            self.region = self.repeats.kept[0]
        else:
            self._view, self._options = self._view_for(camera), options
            self._choose(Region([camera.box]) if damage.everything else self._region(damage))

    def damaged(self, camera: Camera, damage: Damage) -> Array:
        """The device boxes of the damage, as far as this camera sees it."""
        boxes = np.hstack((*damage.boxes, damage.move.boxes if damage.move else np.empty((4, 0))))
        boxes = geo.intersect(geo.map_boxes(geo.column(camera.matrix), boxes), geo.column(camera.box))
        return boxes.compress(geo.has_area(geo.pad(boxes, geo.MARGIN)), 1)

    def focus(self, camera: Camera, region: Region | None, options: RenderOptions) -> None:
        """Choose the layers and entries to draw in a given region."""
        self.region = self.scroll = None
        self.repeats = Repeats()
        if region is not None:
            self._view, self._options = self._view_for(camera), options
            self._choose(region)

    def out_of_date(self) -> tuple[Array, Array]:
        """The markers in view that must record again, and their exposures (see `culling.out_of_date`)."""
        if self.region is None or self.repeats.kept or not len(self._near):
            return np.empty(0, np.intp), np.empty((5, 0))
        moving, size = self._moving, self.scene.anchors.size
        if moving is not None and len(moving) != size:  # a recording made or unmade an anchor
            moving = np.append(moving, np.zeros(size, bool))[:size]
        return culling.out_of_date(self.scene, self._view, self._near, partial(self._limits, self._view), moving)

    def exposures(self, camera: Camera, markers: Array) -> tuple[Array, Array, Array]:
        """Which of these sorted markers the camera sees, damaged or not; which are deferred; and their exposures."""
        scene, entries, view = self.scene, self.scene.entries, self._view_for(camera)
        limits = self._limits(view)
        rows = culling.in_regions(scene, view, limits, rows=self._selection.keep(scene, entries.of(markers)))
        sees, waits = np.zeros((2, len(markers)), bool)
        index = markers.searchsorted(entries.marker[rows])
        sees[index] = waits[index[entries.kind[rows] == DEFERRED]] = True
        return sees, waits, culling.exposures(scene, view, markers, limits)

    def _view_for(self, camera: Camera) -> View:
        anchors, view, shift = self.scene.anchors, self._last_view, self._scroll_snap.shift()
        if view is None or view.version != anchors.clock or view.camera != camera or view.shift != shift:
            view = self._last_view = View(anchors, camera, shift)
        return view

    def _limits(self, view: View) -> Array:
        """The device box that each anchor's entries are wanted in."""
        anchors, box = self.scene.anchors, view.box
        if not len(anchors.layers) or self.region is None:
            return box
        return np.where(geo.has_area(self._boxes), self._boxes, box)[:, anchors.layer[: anchors.size]]

    def _choose(self, region: Region | None) -> None:
        scene, anchors, view, options = self.scene, self.scene.anchors, self._view, self._options
        self.region, self.table_draws = region, None
        if region is None:
            return
        regions = geo.column(region.box)
        self.has_layers = len(anchors.layers) > 0
        self.splits_jobs = self.has_layers and bool(self.layers.see_through or scene.nodes.compositing)
        if self.has_layers:
            self._boxes = self.layers.choose(view, region.box, options, self._wanted_layers())
            regions = np.concatenate((regions, self._boxes[:, 1:]), 1).take(anchors.layer[: anchors.size], 1)
        if self.table and not self.layers.see_through and self._choose_with_table(self.table, region.box, regions):
            return
        if len(anchors.layers):
            near = culling.in_regions(scene, view, regions)
        else:
            near = culling.in_boxes(scene, view, region.parts)
        self._near = self._rows = self._selection.keep(scene, near)
        if not options.culling:
            self._rows = self._selection.keep(scene, culling.unculled(scene, regions))
        # Each box of a region costs a mesh one more draw call.
        if region.mask is not None and region.stencil is None and scene.entries.shapes.items:
            shape = scene.entries.shape[self._rows]
            if scene.entries.shapes.is_mesh[shape[shape >= 0]].any():
                self.region = Region([region.box])

    def _choose_with_table(self, table: GpuTable, box: PixelBox, regions: Array) -> bool:
        """Choose only the entries that the table leaves. Returns False if this frame must do without it."""
        scene, entries, view, keep = self.scene, self.scene.entries, self._view, self._selection.keep
        from .table_draws import TableDraws

        draws = TableDraws(scene, table, view, box, self._selection.layers, self._options.shader_clips)
        near = culling.in_regions(scene, view, regions, ~draws.bypassed, table.dynamic)
        near = rows = keep(scene, np.append(near, culling.in_regions(scene, view, regions, draws.bypassed)))
        if not self._options.culling:
            rows = keep(scene, draws.left_over(culling.unculled(scene, regions)))
        # These two need all that is painted before them to be there, and nothing that is painted after.
        material = entries.material[rows]
        if np.count_nonzero(entries.materials.trait[material[material >= 0]] & (BACKDROP | DEPTH_TEST)):
            return False
        if table.size + len(rows) + len(self.layers.shown) > RANKS:
            return False
        self._near, self._rows, self.region = near, rows, Region([box])
        self.table_draws = None if draws.is_empty else draws
        return True

    def _wanted_layers(self) -> Array:
        """The offscreen layers that hold something for this view. A filter could make a picture of an empty one."""
        anchors, entries = self.scene.anchors, self.scene.entries
        if not self._selects:
            return anchors.layers
        inside = geo.which((anchors.layer[entries.anchor[: entries.size]] != 0) & (entries.kind[: entries.size] != 0))
        # A mask is no content, but the layers in it are wanted whenever their host is.
        in_masks = None if self.scene.nodes.compositing is None else self.scene.labels.in_masks()
        if in_masks is not None:
            inside = inside[~in_masks[entries.marker[inside]]]
        wanted = np.zeros(anchors.size, bool)
        wanted[anchors.layer[entries.anchor[self._selection.keep(self.scene, inside)]]] = True
        for layers in reversed(geo.by_level(anchors.layers, anchors.layer_depth)):
            wanted[anchors.layer[anchors.parent[layers[wanted[layers]]]]] = True
        if in_masks is not None:
            wanted[anchors.layers] |= in_masks[anchors.node[anchors.layers]]
        return np.asarray(anchors.layers[wanted[anchors.layers]])

    def allocate_layers(self, stats: Stats) -> Iterator[tuple[Surface, Plan]]:
        """Give the outdated layers room. Returns the plans that cut the kept pictures of drafts to their clips."""
        self.layers.allocate(self._boxes, self._view.matrix, stats)
        return self.layers.clip_plans()

    def layer_jobs(self) -> Iterator[LayerJob]:
        """The outdated layers, innermost first. Call `layers.finish` for each before taking the next.

        See-through layers are left out: each is drawn when its host has been drawn as far as it.
        """
        anchors, layers = self.scene.anchors, self.layers
        if not len(outdated := layers.outdated):
            return
        #: From device pixels to those of each layer's surface.
        self.offsets = np.zeros((2, anchors.size))
        self.offsets[:, outdated] = layers.slot[:2, outdated] - layers.box[:2, outdated]
        self._page_of = layers.page[anchors.layer[self.scene.entries.anchor[self._rows]]]
        if layers.see_through is not None:
            outdated = outdated[~layers.see_through.flags[outdated]]
        for level in reversed(geo.by_level(outdated, anchors.layer_depth)):
            for group in geo.by_level(level, layers.page):
                yield self.layer_job(group)

    def layer_job(self, group: Array) -> LayerJob:
        """For outdated layers that share a page."""
        anchors, layers, offset = self.scene.anchors, self.layers, self.offsets
        layer_of, first = anchors.layer[: anchors.size], int(group[0])
        page = int(layers.page[first])
        inner = layers.shown[layers.page[layer_of[anchors.parent[layers.shown]]] == page]
        # A layer's own clip is applied on its host, so its anchor goes with the host here.
        host = layer_of.copy()
        host[inner] = layer_of[anchors.parent[inner]]
        views = self._view.views.copy()
        views[4:6] += offset[:, host]
        boxes = self._boxes[:, group]
        if layers.see_through is not None and layers.see_through.flags[first]:
            boxes = geo.intersect(boxes, layers.output[:, group])  # the rest is only read
        boxes = geo.shift(boxes, offset[:, group])
        box = geo.bounding(boxes)
        limit = geo.repeated(box, anchors.size)
        limit[:, group] = geo.shift(layers.box[:, group], offset[:, group])
        job = Job(
            self._rows[(self._page_of == page) & (self.scene.entries.kind[self._rows] != DEFERRED)],
            layers.composites(inner, self._view, offset[:, host[inner]]),
            views,
            geo.viewed(views, anchors.matrix[:, : anchors.size]),
            limit[:, host],
            Region([box]),
            self._selection._replace(strict=False),
        )
        filtered = self._filtering(first) if anchors.layer_kind[first] == FILTERED_LAYER else None
        return LayerJob(group, layers.pages[page].surface, boxes, job, filtered)

    def view_job(self, stats: Stats) -> Job:
        """The view's own job. `region` must not be None."""
        assert self.region
        table = self.table_draws
        stats.scrolls_drafted += self._scroll_snap.is_draft
        scene, anchors, view, rows, composites = self.scene, self.scene.anchors, self._view, self._rows, None
        if self._options.culling:
            stats.entries_culled += scene.entries.live - len(rows) - (table.served if table else 0)
        if self.has_layers:
            rows = rows[anchors.layer[scene.entries.anchor[rows]] == 0]
            outermost = self.layers.shown[anchors.layer_depth[self.layers.shown] == 1]
            composites = self.layers.composites(outermost, view, np.zeros((2, 1)))
        return Job(
            rows.compress(scene.entries.kind[rows] != DEFERRED),
            composites,
            view.views,
            view.matrix,
            view.box,
            self.region,
            self._selection,
            table,
        )

    def plan(self, job: Job, passes: frozenset[str], textures: Textures) -> Plan:
        return TargetPlanner(self.scene, job, passes, self._options, textures).plan()

    def clip_overlay(self) -> Iterator[Plan]:
        """Plans that mark the clips of what was drawn."""
        nodes, anchors = self.scene.nodes, self.scene.anchors
        layers = anchors.node[self.layers.shown if len(anchors.layers) else anchors.layers]
        used = np.concatenate((nodes.clip[self.scene.entries.space[self._rows]], nodes.clip[nodes.parent[layers]]))
        used = np.concatenate((used, layers[nodes.clip_kind[layers] != 0]))
        return clip_overlay(self.scene, used, self._view.matrix, self._options.shader_clips, self._view.camera.box)

    def _filtering(self, layer: int) -> Filtering:
        anchors = self.scene.anchors
        filters = self.scene.nodes.filters[int(anchors.node[layer])]
        return filtering(filters, self._view.matrix[:, [layer]], geo.bounding(self._boxes[:, [layer]]))

    def _region(self, damage: Damage) -> Region | None:
        view, move = self._view, damage.move
        damage.settle_probes(lambda markers: culling.is_rescaled(self.scene, view, markers))
        boxes = view.to_device(np.concatenate(damage.boxes, 1)) if damage.boxes else np.empty((4, 0))
        uncovered: list[PixelBox] = []
        if move is not None:
            step = self._scroll_snap.step
            if self._options.scroll_copy and (found := plan_scroll(self.scene, view, self.layers, move, damage, step)):
                self.scroll, boxes, uncovered = found
            else:
                boxes = np.concatenate((boxes, view.to_device(move.boxes)), 1)
        if self.scene.entries.materials.traits() & BACKDROP or self.layers.see_through:
            boxes = with_backdrops(boxes[:, geo.has_area(geo.pad(boxes, geo.MARGIN))], self._backdrops())
        is_plain = move is None and not view.shift and not any(view.camera.matrix[1:3])
        edge = 0 if damage.upright and is_plain else EDGE
        all_changed = not uncovered and 0.9 * self.scene.entries.live <= self.scene.entries_updated
        most = MUCH if all_changed else NEARLY_ALL
        return region_of(boxes, view.camera.box, uncovered, stencil=self._options.damage_stencil, edge=edge, most=most)

    def _backdrops(self) -> Array:
        """The device boxes that backdrop filters and see-through layers read."""
        nodes, anchors, entries = self.scene.nodes, self.scene.anchors, self.scene.entries
        rows = geo.which(np.append(entries.materials.trait & BACKDROP, 0)[entries.material[: entries.size]])
        anchor, materials = entries.anchor[rows], entries.materials.items
        matrix = geo.compose(self._view.matrix[:, anchor], nodes.relative[:, entries.space[rows]])
        outsets = [
            sum(each.outset for each in materials[material].backdrop) for material in entries.material[rows].tolist()
        ]
        boxes = self._view.to_device(anchors.to_stage(anchor, entries.bounds[:, rows]))
        boxes = geo.pad(boxes, np.array(outsets) * geo.scale_of(matrix) + 1)
        through = self.layers.see_through
        return boxes if through is None else np.hstack((boxes, through.boxes_read(self._view)))
