"""Offscreen layers of one view: which must be drawn this frame, and where their pictures are kept.

A layer is drawn in device pixels, so it is never resampled. Its picture stays good until its content changes
or it moves by other than whole pixels. Small plain layers of one nesting depth share pages, so a thousand
fading groups are drawn in one plan and blended in one call.

A layer larger than the view is cropped. A kept picture must equal one drawn anew, so that of a `crop_sensitive`
layer is reused only if it has the very crop that the layer would get now.
"""

from __future__ import annotations

import numpy as np

from ..base import geometry as geo
from ..base.geometry import NOWHERE, Array, PixelBox
from ..base.options import Stats
from ..base.table import Table, column_of
from ..resources.atlas import Shelves
from ..resources.filter import Surface
from ..scene.nodes import FILTERED_LAYER
from ..scene.scene import Scene
from .commands import Binding
from .items import Composites
from .records import on_grid
from .view import View

_PAGE = 1024
_MAX_SHARED = 256
_ROUNDING = 64  # a layer that grows a little keeps its surface
_KEPT_PIXELS = 32 * 2**20
# Each depth needs pages of its own. Deeper than this, there are too few layers to fill one.
_MAX_SHARED_DEPTH = 8
# A filter can reach very far when it is zoomed into. A layer keeps to this many pixels; more on a very large view.
_MAX_PIXELS = 4096**2


class Page:
    """A surface, and the room left on it if it is shared."""

    def __init__(self, surface: Surface, depth: int, shelves: Shelves | None = None) -> None:
        self.surface, self.depth, self.shelves = surface, depth, shelves


class Layers(Table):
    """One row for each anchor."""

    # The picture that is kept
    version = column_of(np.int64, -1)
    matrix = column_of(float, geo.FLAT)
    box = column_of(float, NOWHERE)  # device pixels
    page = column_of(np.int32, -1)
    slot = column_of(np.int32, (0, 0, 0, 0))  # x, y, width, height on the page
    used = column_of(np.int64)
    output = column_of(float, NOWHERE)  # the part of `box` that is blended

    def __init__(self, scene: Scene, max_size: int) -> None:
        super().__init__()
        self._scene, self._max_size = scene, max_size
        self.pages: dict[int, Page] = {}
        self._clock = self._last_page = 0
        #: The layers that this frame blends, and those of them that it must draw first.
        self.shown = self.outdated = np.empty(0, np.intp)

    def choose(self, view: View, damage: PixelBox, reuse: bool, among: Array) -> Array:
        """Set `shown` and `outdated`, from the layers `among`. Returns the device box to draw each in, by anchor."""
        anchors, matrix, limit = self._scene.anchors, view.matrix, view.camera.box
        self.resize(max(self.size, anchors.size))
        boxes = geo.repeated(NOWHERE, anchors.size)
        boxes[:, 0] = limit
        shown, outdated = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
        for layers in geo.by_level(among[anchors.seen[among]], anchors.layer_depth):
            host = anchors.layer[anchors.parent[layers]]
            output, window = _pixels(view, layers, anchors.output), _pixels(view, layers, anchors.layer_window)
            needed = geo.intersect(geo.intersect(output, window), boxes[:, host])
            wanted = geo.has_area(needed) & ((host != 0) | geo.overlaps(needed, damage))
            layers, output, needed = layers[wanted], output[:, wanted], needed[:, wanted]
            self.output[:, layers] = output
            reach = np.ceil(anchors.outset[layers] * geo.scale_of(matrix[:, layers]))
            needed = _within_budget(geo.intersect(geo.pad(needed, reach), output), needed)
            own = matrix[:, layers]
            crop = self._crop(layers, own, output, needed, limit)
            fresh = ~self._reuse(layers, own, needed, crop, reuse)
            shown.append(layers)
            outdated.append(layers[fresh])
            boxes[:, layers[fresh]] = crop[:, fresh]
        self.shown, self.outdated = np.concatenate(shown), np.concatenate(outdated)
        return boxes

    def position_dependent(self, view: View, layers: Array) -> Array:
        """Those of `layers` whose pixels may change when they move, because their crop does."""
        anchors = self._scene.anchors
        if not len(layers := layers[anchors.crop_sensitive[layers]]):
            return layers
        return np.asarray(layers[~self._is_whole(_pixels(view, layers, anchors.output), view.camera.box)])

    def allocate(self, boxes: Array, matrix: Array, stats: Stats) -> None:
        """Give the outdated layers room, and note what they are about to hold."""
        anchors, layers = self._scene.anchors, self.outdated
        self._clock += 1
        self.used[self.shown] = self._clock
        self.box[:, layers], self.matrix[:, layers] = boxes[:, layers], matrix[:, layers]
        self.version[layers] = -1
        size = (boxes[2:, layers] - boxes[:2, layers]).astype(int)
        # A mesh is rasterised a little differently at each place on a page, so it gets a surface to itself.
        alone = (anchors.layer_kind[layers] == FILTERED_LAYER) | anchors.has_mesh[layers]
        depth_of = np.full(self._last_page + 2, -1)
        depth_of[list(self.pages)] = [page.depth for page in self.pages.values()]
        fits = (size <= self.slot[2:, layers]).all(0) & (depth_of[self.page[layers]] == anchors.layer_depth[layers])
        unplaced = alone | ~fits
        for row, width, height, exact in np.vstack((layers, size, alone))[:, unplaced].T.tolist():
            self._place(row, width, height, int(anchors.layer_depth[row]), exact)
        stats.layers_drawn += len(layers)
        stats.layers_reused += len(self.shown) - len(layers)

    def finish(self, layers: Array, filtered: Surface | None = None) -> None:
        """Note that these layers have been drawn."""
        self.version[layers] = self._scene.anchors.version[layers]
        if filtered is not None:
            # No depth: a filter's result is never drawn into.
            self.pages[int(self.page[layers[0]])] = Page(filtered, -1)

    def composites(self, layers: Array, offset: Array) -> Composites | None:
        """How to blend these layers into a target on which their hosts lie at `offset` (2, n)."""
        if not len(layers):
            return None
        box = geo.intersect(self.box[:, layers], self.output[:, layers])
        pages, binding = np.unique(self.page[layers], return_inverse=True)
        bindings = [Binding(self.pages[page].surface) for page in pages.tolist()]
        slot = np.vstack((self.slot[:2, layers] + box[:2] - self.box[:2, layers], box[2:] - box[:2]))
        return Composites(layers, geo.shift(box, offset), binding, slot, bindings)

    def trim(self) -> None:
        """Let go of the pictures of layers that are gone, and of the least recently shown ones past the budget."""
        if not self.pages:
            return
        alive = np.zeros(self.capacity, bool)
        alive[self._scene.anchors.layers[self._scene.anchors.layers < self.size]] = True
        self.reset(geo.which(~alive & (self.page >= 0)))
        held = geo.which(self.page >= 0)
        used = np.zeros(self._last_page + 1, np.int64)
        np.maximum.at(used, self.page[held], self.used[held])
        pixels = 0
        for number in sorted(self.pages, key=lambda number: -used[number]):
            pixels += self.pages[number].surface.width * self.pages[number].surface.height
            if not used[number] or (pixels > _KEPT_PIXELS and used[number] < self._clock):
                del self.pages[number]
                self.reset(held[self.page[held] == number] if used[number] else held[:0])
        self._last_page = max(self.pages, default=0)

    def _reuse(self, layers: Array, matrix: Array, needed: Array, crop: Array, reuse: bool) -> Array:
        """Move the kept pictures that are still good to where their layers are now. Returns which are."""
        change = matrix - self.matrix[:, layers]
        moved = change[4:6].round() * ~geo.in_perspective(matrix)
        change[4:6] -= moved
        box = geo.shift(self.box[:, layers], moved)
        good = (self.version[layers] == self._scene.anchors.version[layers]) & geo.contains(box, needed) & reuse
        good &= (np.abs(change[4:6]).max(0) < 1e-7) & (np.abs(change[[0, 1, 2, 3, 6, 7, 8]]).max(0) < 1e-12)
        if self._scene.anchors.any_crop_sensitive:
            good &= ~self._scene.anchors.crop_sensitive[layers] | (box == crop).all(0)
        self.box[:, layers[good]], self.matrix[:, layers[good]] = box[:, good], matrix[:, good]
        return np.asarray(good)

    def _is_whole(self, output: Array, limit: PixelBox) -> Array:
        """A layer no larger than the view is drawn whole, so that it can move; others only where needed."""
        most = max(geo.box_area(limit), _MAX_SHARED**2)
        whole: Array = (geo.area(output) <= most) & ((output[2:] - output[:2]).max(0) <= self._max_size // 2)
        return whole

    def _crop(self, layers: Array, matrix: Array, output: Array, needed: Array, limit: PixelBox) -> Array:
        """The device box to draw each layer in."""
        box = np.where(self._is_whole(output, limit), output, needed)
        origin = matrix[4:6].round() * ~geo.in_perspective(matrix)
        box = np.where(self._scene.anchors.layer_kind[layers] == FILTERED_LAYER, on_grid(box, origin), box)
        middle = np.floor((needed[:2] + needed[2:]) / 2)
        return geo.intersect(box, geo.pad(np.vstack((middle, middle)), self._max_size // 2))

    def _place(self, row: int, width: int, height: int, depth: int, exact: bool) -> None:
        shared = not exact and max(width, height) <= _MAX_SHARED and depth <= _MAX_SHARED_DEPTH
        if not exact:
            step = 8 if shared else _ROUNDING
            width, height = (min(-(-side // step) * step, self._max_size) for side in (width, height))
        for number, page in reversed(self.pages.items()) if shared else ():
            if page.shelves and page.depth == depth:
                if corner := page.shelves.place(width, height):
                    self.page[row], self.slot[:, row] = number, (*corner, width, height)
                    return
                break
        self._last_page += 1
        page = Page(Surface(_PAGE, _PAGE), depth, Shelves(_PAGE)) if shared else Page(Surface(width, height), depth)
        self.pages[self._last_page] = page
        corner = page.shelves.place(width, height) if page.shelves else None
        self.page[row], self.slot[:, row] = self._last_page, (*(corner or (0, 0)), width, height)


def _pixels(view: View, layers: Array, boxes: Array) -> Array:
    """The device pixels that these layers' stage `boxes` may touch."""
    return geo.outward(geo.pad(geo.map_boxes(view.views[:, layers], boxes[:, layers]), geo.MARGIN))


def _within_budget(box: Array, showing: Array) -> Array:
    """Shrink the margin round the part that is `showing` until each box fits the pixel budget."""
    if not np.count_nonzero(geo.area(box) > _MAX_PIXELS):
        return box
    (width, height), budget = showing[2:] - showing[:2], np.clip(4 * geo.area(showing), _MAX_PIXELS, 4 * _MAX_PIXELS)
    margin = np.floor((np.sqrt((width - height) ** 2 + 4 * budget) - width - height) / 4).clip(0)
    return np.where(geo.area(box) > budget, geo.intersect(box, geo.pad(showing, margin)), box)
