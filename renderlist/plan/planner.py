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
from ..scene.damage import Damage
from ..scene.draw_cache import BACKDROP
from ..scene.entries import DEFERRED
from ..scene.nodes import FILTERED_LAYER
from ..scene.scene import Scene
from . import culling
from .commands import Filtering, Plan
from .damage import Region, region_of, with_backdrops
from .layers import Layers
from .records import Textures, filtering
from .scrolling import Scroll, plan_scroll
from .target import Job, TargetPlanner
from .view import Camera, View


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
        self._last_view: View | None = None
        self.layers = Layers(scene, max_size)
        #: What to copy first, and then what to draw.
        self.scroll: Scroll | None = None
        self.region: Region | None = None

    def prepare(self, camera: Camera, damage: Damage, options: RenderOptions) -> None:
        """Choose the region, layers and entries to draw."""
        scene, anchors, view = self._scene, self._scene.anchors, self._last_view
        self.region = self.scroll = None
        if not damage or camera.box[0] >= camera.box[2] or camera.box[1] >= camera.box[3]:
            return
        if view is None or view.version != anchors.clock or view.camera != camera:
            view = self._last_view = View(anchors, camera)
        self._view, self._options = view, options
        self.region = region = Region([camera.box]) if damage.everything else self._region(damage)
        if region is None:
            return
        regions = geo.column(region.box)
        if len(anchors.layers):
            self._boxes = self.layers.choose(view, region.box, options.layer_cache)
            regions = np.hstack((regions, self._boxes[:, 1:]))[:, anchors.layer[: anchors.size]]
            self._near = culling.in_regions(scene, view, regions)
        else:
            self._near = culling.in_boxes(scene, view, region.parts)
        self._rows = self._near if options.culling else culling.unculled(scene, regions)
        # Each box of a region costs a mesh one more draw call.
        if region.mask is not None and scene.entries.shapes.items:
            shape = scene.entries.shape[self._rows]
            if scene.entries.shapes.is_mesh[shape[shape >= 0]].any():
                self.region = Region([region.box])

    def out_of_date(self, rescale: bool = True) -> tuple[Array, Array]:
        """The markers in view that must record again, and how each is seen (see `culling.out_of_date`)."""
        if self.region is None:
            return np.empty(0, np.intp), np.empty((5, 0))
        anchors = self._scene.anchors
        limits = (
            self._boxes[:, anchors.layer[: anchors.size]] if len(anchors.layers) else geo.column(self._view.camera.box)
        )
        return culling.out_of_date(self._scene, self._view, self._near, limits, rescale)

    def layer_plans(self, passes: frozenset[str], textures: Textures) -> Iterator[LayerPlan]:
        """The outdated layers, innermost first. Call `layers.finish` for each before taking the next."""
        anchors, layers = self._scene.anchors, self.layers
        if self.region is None or not len(anchors.layers):
            return
        layers.allocate(self._boxes, self._view.matrix, textures.stats)
        if not len(layers.outdated):
            return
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
                views = self._view.views.copy()
                views[4:6] += offset[:, host]
                boxes = geo.shift(self._boxes[:, group], offset[:, group])
                limit = geo.repeated(geo.bounding(boxes), anchors.size)
                limit[:, group] = boxes
                job = Job(
                    self._drawable(self._rows[page_of == page]),
                    layers.composites(inner, offset[:, host[inner]]),
                    views,
                    geo.viewed(views, anchors.matrix[:, : anchors.size]),
                    limit[:, host],
                    Region([geo.bounding(boxes)]),
                )
                plan = TargetPlanner(self._scene, job, passes, self._options, textures).plan()
                yield LayerPlan(group, layers.pages[page].surface, boxes, plan, self._filtering(int(group[0])))

    def plan(self, passes: frozenset[str], textures: Textures) -> Plan:
        """The view's own plan. `region` must not be None."""
        assert self.region
        scene, anchors, view, rows, composites = self._scene, self._scene.anchors, self._view, self._rows, None
        textures.stats.entries_culled += scene.entries.live - len(rows) if self._options.culling else 0
        if len(anchors.layers):
            rows = rows[anchors.layer[scene.entries.anchor[rows]] == 0]
            outermost = self.layers.shown[anchors.layer_depth[self.layers.shown] == 1]
            composites = self.layers.composites(outermost, np.zeros((2, 1)))
        job = Job(self._drawable(rows), composites, view.views, view.matrix, geo.column(view.camera.box), self.region)
        return TargetPlanner(scene, job, passes, self._options, textures).plan()

    def _drawable(self, rows: Array) -> Array:
        return rows.compress(self._scene.entries.kind[rows] != DEFERRED)

    def _filtering(self, layer: int) -> Filtering | None:
        anchors = self._scene.anchors
        if anchors.layer_kind[layer] != FILTERED_LAYER:
            return None
        filters = self._scene.nodes.filters[int(anchors.node[layer])]
        return filtering(filters, self._view.matrix[:, [layer]], geo.bounding(self._boxes[:, [layer]]))

    def _region(self, damage: Damage) -> Region | None:
        view, move = self._view, damage.move
        boxes = view.to_device(np.concatenate(damage.boxes, 1)) if damage.boxes else np.empty((4, 0))
        uncovered: list[PixelBox] = []
        if move is not None:
            if self._options.scroll_copy and (found := plan_scroll(self._scene, view, move, boxes)):
                self.scroll, boxes, uncovered = found
            else:
                boxes = np.concatenate((boxes, view.to_device(move.boxes)), 1)
        if self._scene.entries.looks.traits() & BACKDROP:
            boxes = with_backdrops(boxes[:, geo.has_area(geo.pad(boxes, geo.MARGIN))], self._backdrops())
        return region_of(boxes, view.camera.box, uncovered)

    def _backdrops(self) -> Array:
        """The device boxes that backdrop filters read."""
        nodes, anchors, entries = self._scene.nodes, self._scene.anchors, self._scene.entries
        rows = geo.which(np.append(entries.looks.trait & BACKDROP, 0)[entries.look[: entries.size]])
        anchor, looks = entries.anchor[rows], entries.looks.items
        matrix = geo.compose(self._view.matrix[:, anchor], nodes.relative[:, entries.space[rows]])
        outsets = [sum(each.outset for each in looks[look].backdrop) for look in entries.look[rows].tolist()]
        boxes = self._view.to_device(anchors.to_stage(anchor, entries.bounds[:, rows]))
        return geo.pad(boxes, np.array(outsets) * geo.scale_of(matrix) + 1)
