"""Plans the frames of one view of a render list.

A frame has two steps. `prepare` settles what is in view, which may have owners record again and so add
damage. Then each layer's plan, and last the view's own, is made just before it is drawn, because
planning one can repack the atlas under another.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .. import geometry as geo
from ..geometry import Array, PixelBox
from ..options import RenderOptions
from ..resources.filter import Surface
from ..scene.draw_cache import BACKDROP
from ..scene.entries import DEFERRED
from ..scene.nodes import FILTERED_LAYER
from ..scene.scene import Scene
from . import culling
from .commands import Filtering, Plan
from .damage import Region, region_of, with_backdrops
from .layers import Layers
from .records import Textures, filtering
from .target import Job, TargetPlanner

# Each box of damage costs a mesh one more draw call.
_MAX_MESH_BOXES = 8


@dataclass(frozen=True, slots=True)
class Camera:
    """The affine (a, b, c, d, tx, ty) from the stage to the target, and the pixels of the target that it fills."""

    matrix: tuple[float, ...]
    box: PixelBox


@dataclass(slots=True)
class LayerPlan:
    """Clear `boxes` of `surface`, draw `plan` there, and apply the `filtering` if there is one."""

    layers: Array
    surface: Surface
    boxes: Array
    plan: Plan
    filtering: Filtering | None


class Planner:
    def __init__(self, scene: Scene, max_size: int) -> None:
        self._scene = scene
        self.layers = Layers(scene, max_size)
        self.region: Region | None = None

    def prepare(self, camera: Camera, damage: list[Array] | None, options: RenderOptions) -> None:
        """Choose the region, layers and entries to draw, given the stage boxes that changed (None for all)."""
        scene, anchors, view = self._scene, self._scene.anchors, geo.column(camera.matrix)
        self._camera, self._options = camera, options
        self.region = self._region(view, damage)
        if self.region is None:
            return
        self._views = self.layers.snapped(view)
        self._matrix = geo.viewed(self._views, anchors.matrix[:, : anchors.size])
        regions = geo.column(self.region.box)
        if len(anchors.layers):
            self._boxes = self.layers.choose(
                self._views, self._matrix, camera.box, self.region.box, options.layer_cache
            )
            regions = np.hstack((regions, self._boxes[:, 1:]))[:, anchors.layer[: anchors.size]]
        self._rows = self._near = culling.in_regions(scene, self._views, self._matrix, regions)
        if not options.culling:
            self._rows = culling.unculled(scene, regions)
        if self.region.mask is not None and self.region.boxes.shape[1] > _MAX_MESH_BOXES:
            shape = scene.entries.shape[self._rows]
            if scene.entries.shapes.is_mesh[shape[shape >= 0]].any():
                self.region = Region(self.region.box)

    def out_of_date(self, rescale: bool = True) -> tuple[Array, Array]:
        """The markers in view that must record again, and their device scales."""
        if self.region is None:
            return np.empty(0, np.intp), np.empty(0)
        return culling.out_of_date(self._scene, self._near, self._matrix, rescale)

    def layer_plans(self, passes: frozenset[str], textures: Textures) -> Iterator[LayerPlan]:
        """The outdated layers, innermost first. Call `layers.finish` for each before taking the next."""
        anchors, layers = self._scene.anchors, self.layers
        if self.region is None or not len(anchors.layers):
            return
        layers.allocate(self._boxes, self._matrix, textures.stats)
        offset = np.zeros((2, anchors.size))
        offset[:, layers.outdated] = layers.slot[:2, layers.outdated] - self._boxes[:2, layers.outdated]
        layer_of = anchors.layer[: anchors.size]
        page_of = layers.page[layer_of[self._scene.entries.anchor[self._rows]]]
        for level in reversed(geo.by_level(layers.outdated, anchors.layer_depth)):
            for group in geo.by_level(level, layers.page):
                page = int(layers.page[group[0]])
                inner = layers.shown[layers.page[layer_of[anchors.parent[layers.shown]]] == page]
                # A layer's own clip is applied on its host, so its anchor goes with the host here.
                host = layer_of.copy()
                host[inner] = layer_of[anchors.parent[inner]]
                views = self._views.copy()
                views[4:6] += offset[:, host]
                boxes = geo.shift(self._boxes[:, group], offset[:, group])
                limit = geo.repeated(geo.bounding(boxes), anchors.size)
                limit[:, group] = boxes
                job = Job(
                    self._drawable(self._rows[page_of == page]),
                    layers.composites(inner, offset[:, host[inner]]),
                    views,
                    geo.viewed(views, anchors.matrix[:, : anchors.size]),
                    np.where(np.isin(host, group), limit[:, host], limit),
                    Region(geo.bounding(boxes)),
                )
                plan = TargetPlanner(self._scene, job, passes, self._options, textures).plan()
                yield LayerPlan(group, layers.pages[page].surface, boxes, plan, self._filtering(int(group[0])))

    def plan(self, passes: frozenset[str], textures: Textures) -> Plan:
        """The view's own plan. `region` must not be None."""
        assert self.region
        scene, anchors, rows, composites = self._scene, self._scene.anchors, self._rows, None
        textures.stats.entries_culled += scene.entries.live - len(rows) if self._options.culling else 0
        if len(anchors.layers):
            rows = rows[anchors.layer[scene.entries.anchor[rows]] == 0]
            outermost = self.layers.shown[anchors.layer_depth[self.layers.shown] == 1]
            composites = self.layers.composites(outermost, np.zeros((2, 1)))
        job = Job(
            self._drawable(rows), composites, self._views, self._matrix, geo.column(self._camera.box), self.region
        )
        return TargetPlanner(scene, job, passes, self._options, textures).plan()

    def _drawable(self, rows: Array) -> Array:
        return np.asarray(rows[self._scene.entries.kind[rows] != DEFERRED])

    def _filtering(self, layer: int) -> Filtering | None:
        anchors = self._scene.anchors
        if anchors.layer_kind[layer] != FILTERED_LAYER:
            return None
        filters = self._scene.nodes.filters[int(anchors.node[layer])]
        return filtering(filters, self._matrix[:, [layer]], geo.bounding(self._boxes[:, [layer]]))

    def _region(self, view: Array, damage: list[Array] | None) -> Region | None:
        box = self._camera.box
        if box[0] >= box[2] or box[1] >= box[3] or damage == []:
            return None
        if damage is None:
            return Region(box)
        boxes = geo.map_boxes(view, np.hstack(damage))
        if self._scene.entries.looks.barriers() & BACKDROP:
            boxes = with_backdrops(boxes[:, geo.has_area(geo.pad(boxes, geo.MARGIN))], self._backdrops(view))
        return region_of(boxes, box)

    def _backdrops(self, view: Array) -> Array:
        """The device boxes that backdrop filters read."""
        nodes, anchors, entries = self._scene.nodes, self._scene.anchors, self._scene.entries
        rows = np.flatnonzero(np.append(entries.looks.barrier & BACKDROP, 0)[entries.look[: entries.size]])
        anchor = entries.anchor[rows]
        matrix = geo.viewed(view, geo.compose(anchors.matrix[:, anchor], nodes.relative[:, entries.space[rows]]))
        outsets = [
            sum(each.outset for each in entries.looks.items[look].backdrop) for look in entries.look[rows].tolist()
        ]
        boxes = geo.map_boxes(view, anchors.to_stage(anchor, entries.bounds[:, rows]))
        return geo.pad(boxes, np.array(outsets) * geo.scale_of(matrix) + 1)
