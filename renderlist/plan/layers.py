"""Offscreen layers of one view: which must be drawn this frame, and where their pictures are kept.

A layer is drawn in device pixels, so it is never resampled. Its picture stays good until it moves by other than whole
pixels, or its content changes; of a large plain layer, only what changed is then drawn. Small plain layers of one
nesting depth share pages, so a thousand fading groups are drawn in one plan and blended in one call.

A layer larger than the view is cropped. A kept picture must equal one drawn anew, so that of a `crop_sensitive`
layer is reused only if it has the very crop that the layer would get now.

In a draft, the picture of a layer that is in motion is stretched and turned to wherever the layer now is. A rounded
clip of its own is then applied to the picture, once, so that blending it costs no more than an image.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

import numpy as np

from ..base import geometry as geo
from ..base.geometry import NOWHERE, Array, PixelBox
from ..base.options import RenderOptions, Stats
from ..base.table import Table, column_of
from ..resources.atlas import Shelves
from ..resources.filter import Surface
from ..scene.drafts import can_stretch
from ..scene.nodes import BOX_CLIP, FILTERED_LAYER, PLAIN_LAYER
from ..scene.scene import Scene
from .clips import cutting_plan
from .commands import Binding, Plan
from .items import Composites
from .records import on_grid
from .view import View

if TYPE_CHECKING:
    from .see_through import SeeThrough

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
    inverse = column_of(float, geo.IDENTITY)  # of `matrix`, once it is shown as a draft
    box = column_of(float, NOWHERE)  # device pixels
    page = column_of(np.intp, -1)
    slot = column_of(np.int32, (0, 0, 0, 0))  # x, y, width, height on the page
    used = column_of(np.int64)
    output = column_of(float, NOWHERE)  # the part of `box` that is blended
    whole = column_of(bool)  # nothing was cropped
    clipped = column_of(bool)  # the layer's own clip was applied, so it is good for drafts only

    patched = column_of(bool)  # this frame draws only a part of it
    stretched = column_of(bool)  # it was last shown as a draft
    drafted = column_of(bool)  # some pixels may still be from a draft
    seen = column_of(float, (0,) * 9)  # the layer's stage matrix when it was last shown; zeros before that
    changed_at = column_of(float)

    def __init__(self, scene: Scene, max_size: int) -> None:
        super().__init__()
        self._scene, self._max_size = scene, max_size
        self.pages: dict[int, Page] = {}
        self._clock = self._last_page = 0
        self._epoch = scene.anchors.epoch
        #: The layers at the last `trim`, as long as another would find nothing to do.
        self._trimmed_for: bytes | None = None
        #: None while no layer is see-through.
        self.see_through: SeeThrough | None = None
        #: The layers that this frame blends, and those of them that it must draw first.
        self.shown = self.outdated = np.empty(0, np.intp)

    def choose(self, view: View, damage: PixelBox, options: RenderOptions, among: Array) -> Array:
        """Set `shown` and `outdated`, from the layers `among`. Returns the device box to draw each in, by anchor."""
        anchors, matrix, limit, reuse = self._scene.anchors, view.matrix, view.camera.box, options.layer_cache
        self.resize(max(self.size, anchors.size))
        boxes = geo.repeated(NOWHERE, anchors.size)
        boxes[:, 0] = limit
        shown, outdated = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
        for layers in geo.by_level(among[anchors.seen[among]], anchors.layer_depth):
            host = anchors.layer[anchors.parent[layers]]
            output, window = _pixels(view, layers, anchors.output), _pixels(view, layers, anchors.layer_window)
            needed = geo.intersect(geo.intersect(output, window), boxes.take(host, 1))
            wanted = geo.has_area(needed) & ((host != 0) | geo.overlaps(needed, damage))
            layers, output, needed = layers[wanted], output.compress(wanted, 1), needed.compress(wanted, 1)
            own, at = matrix.take(layers, 1), geo.as_range(layers)
            if np.count_nonzero(outset := anchors.outset[layers]):
                reach = np.ceil(outset * geo.scale_of(own))
                needed = _within_budget(geo.intersect(geo.pad(needed, reach), output), needed)
            shown.append(layers)
            stretched = self._stretches(layers, own) & reuse
            if view.shift is not None and np.count_nonzero(stretched):
                # A scroll that is drafted goes by whole pixels, so a picture that is drawn now will be good to keep.
                stretched &= ~(np.isin(layers, view.shift.anchors) & (own[:4] == self.matrix[:4, layers]).all(0))
            self.patched[at] = False
            # A picture that was cut to its clip can only be a draft, so there is nothing more to decide.
            if self.see_through is None and np.count_nonzero(stretched & self.clipped[at]) == len(layers):
                self.stretched[at] = self.drafted[at] = True
                continue
            if self.see_through is None:
                crop = self._crop(layers, own, output, needed, limit)
            else:
                output, crop = self._crop_seeing(view, layers, output, needed, boxes[:, host[wanted]], damage)
            kept = self._reuse(layers, own, needed, crop, reuse)
            stretched = self.stretched[at] = stretched & ~kept
            self.drafted[layers[stretched]], fresh = True, ~(kept | stretched)
            self.output[:, layers[~stretched]] = output.compress(~stretched, 1)
            if np.count_nonzero(fresh):
                layers, crop, output = layers[fresh], crop.compress(fresh, 1), output.compress(fresh, 1)
                outdated.append(layers)
                boxes[:, layers] = self._patches(view, layers, crop, output) if reuse and options.layer_damage else crop
        self.shown, self.outdated = np.concatenate(shown), np.concatenate(outdated)
        return boxes

    @property
    def has_drafts(self) -> bool:
        return bool(np.count_nonzero(self.drafted))

    def lost_drafts(self) -> bool:
        """Forget all pictures if the anchors were renumbered while some were drafts. Returns whether that is so."""
        known, self._epoch = self._epoch, self._scene.anchors.epoch
        if is_lost := known != self._epoch and self.has_drafts:
            self.version[:], self.drafted[:], self.stretched[:] = -1, False, False
        return is_lost

    def take_rested(self) -> Array:
        """The layers that were shown as drafts and have come to rest. They count as exact from now on."""
        rows = geo.which(self.drafted)
        rows = rows[self._scene.drafts.at_rest(self.changed_at[rows])]
        self.drafted[rows], self.stretched[rows], self.changed_at[rows] = False, False, 0
        return rows

    def position_dependent(self, view: View, layers: Array) -> Array:
        """Those of `layers` whose pixels may change when they move, because their crop does."""
        anchors = self._scene.anchors
        self.resize(max(self.size, anchors.size))
        drafted = layers[self.drafted[layers]]
        if self.see_through is not None:
            drafted = np.append(drafted, layers[self.see_through.spreads[layers]])
        if not len(layers := layers[anchors.crop_sensitive[layers]]):
            return drafted
        return np.append(drafted, layers[~self._is_whole(_pixels(view, layers, anchors.output), view.camera.box)])

    def allocate(self, boxes: Array, matrix: Array, stats: Stats) -> None:
        """Give the outdated layers room, and note what they are about to hold."""
        anchors, layers = self._scene.anchors, self.outdated
        self._clock += 1
        self.used[self.shown] = self._clock
        self.version[layers], self.clipped[layers] = -1, False
        stats.layers_drawn += len(layers)
        stats.layers_reused += len(self.shown) - len(layers)
        stats.layers_patched += int(np.count_nonzero(self.patched[layers]))
        stats.layers_drafted += int(np.count_nonzero(self.stretched[self.shown]))
        if not len(layers := layers[~self.patched[layers]]):
            return
        self._trimmed_for = None
        self.box[:, layers], self.matrix[:, layers] = boxes[:, layers], matrix[:, layers]
        self.whole[layers] = geo.contains(boxes[:, layers], self.output[:, layers])
        size = (boxes[2:, layers] - boxes[:2, layers]).astype(int)
        # A mesh is rasterised a little differently at each place on a page, so it gets a surface to itself.
        alone = (anchors.layer_kind[layers] == FILTERED_LAYER) | anchors.has_mesh[layers]
        if self.see_through is not None:
            alone |= self.see_through.flags[layers]
        depth_of = np.full(self._last_page + 2, -1)
        depth_of[list(self.pages)] = [page.depth for page in self.pages.values()]
        had = self.slot[2:, layers] * (depth_of[self.page[layers]] == anchors.layer_depth[layers])
        unplaced, last_page = alone | (size > had).any(0), self._last_page
        # A small layer's slot only grows, so one that turns or pulses soon keeps its place.
        size = np.where(alone | (had > _MAX_SHARED).any(0), size, np.maximum(size, had))
        for row, width, height, exact in np.vstack((layers, size, alone))[:, unplaced].T.tolist():
            self._place(row, width, height, int(anchors.layer_depth[row]), exact)
        if any(self.pages[new].shelves for new in range(last_page + 1, self._last_page + 1)):
            self._repack(layers[~alone])

    def clip_plans(self) -> Iterator[tuple[Surface, Plan]]:
        """Plans that apply their own rounded clips to the pictures that have just become drafts."""
        nodes, layers = self._scene.nodes, self.shown
        if not len(layers := layers[self.stretched[layers] & ~self.clipped[layers]]):
            return
        node = self._scene.anchors.node[layers]
        is_rounded = (nodes.clip_kind[node] == BOX_CLIP) & nodes.clip_radii[:, node].any(0)
        for group in geo.by_level(layers[is_rounded & (nodes.layer_kind[node] == PLAIN_LAYER)], self.page):
            self.clipped[group] = True
            offset, matrix = self.slot[:2, group] - self.box[:2, group], self.matrix[:, group]
            matrix[4:6] += offset
            plan = cutting_plan(nodes, self._scene.anchors.node[group], matrix, geo.shift(self.box[:, group], offset))
            yield self.pages[int(self.page[group[0]])].surface, plan

    def finish(self, layers: Array, filtered: Surface | None = None) -> None:
        """Note that these layers have been drawn."""
        self.version[layers] = self._scene.anchors.version[layers]
        if filtered is not None:
            # No depth: a filter's result is never drawn into.
            self.pages[int(self.page[layers[0]])] = Page(filtered, -1)

    def composites(self, layers: Array, view: View, offset: Array) -> Composites | None:
        """How to blend these layers into a target on which their hosts lie at `offset` (2, n)."""
        if not len(layers):
            return None
        kept, stretched, page = self.box.take(layers, 1), self.stretched[layers], self.page[layers]
        box, matrix = geo.intersect(kept, self.output.take(layers, 1)), geo.repeated(geo.FLAT, len(layers))
        if np.count_nonzero(stretched):
            box = geo.pad(box, -geo.MARGIN * stretched)  # what is left out is the picture's frame
            change = geo.compose(view.matrix.take(layers, 1), self.inverse.take(layers, 1))
            matrix = np.where(stretched, change, matrix)
        pages = geo.distinct(page)
        bindings, binding = [Binding(self.pages[each].surface) for each in pages.tolist()], pages.searchsorted(page)
        slot = np.concatenate((self.slot[:2].take(layers, 1) + box[:2] - kept[:2], box[2:] - box[:2]))
        if np.count_nonzero(offset):
            matrix[4:6] += offset * stretched
            box = geo.shift(box, offset * ~stretched)
        return Composites(layers, box, binding, slot, bindings, matrix, stretched, self.clipped[layers])

    def trim(self) -> None:
        """Let go of the pictures of layers that are gone, and of the least recently shown ones past the budget."""
        if not self.pages or self._trimmed_for == (layers := self._scene.anchors.layers.tobytes()):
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
                lost = held[self.page[held] == number] if used[number] else held[:0]
                self.version[lost], self.page[lost], self.slot[:, lost], self.used[lost] = -1, -1, 0, 0
        self._last_page = max(self.pages, default=0)
        self._trimmed_for = layers if pixels <= _KEPT_PIXELS else None

    def _reuse(self, layers: Array, matrix: Array, needed: Array, crop: Array, reuse: bool) -> Array:
        """Move the kept pictures that are still good to where their layers are now. Returns which are."""
        change = matrix - self.matrix.take(layers, 1)
        moved = change[4:6].round() * ~geo.in_perspective(matrix)
        change[4:6] -= moved
        box = geo.shift(self.box.take(layers, 1), moved)
        good = (self.version[layers] == self._scene.anchors.version[layers]) & geo.contains(box, needed) & reuse
        good &= ~self.clipped[layers]
        good &= (np.abs(change[4:6]).max(0) < 1e-7) & (np.abs(change[[0, 1, 2, 3, 6, 7, 8]]).max(0) < 1e-12)
        if self._scene.anchors.any_crop_sensitive:
            good &= ~self._scene.anchors.crop_sensitive[layers] | (box == crop).all(0)
        self.box[:, layers[good]], self.matrix[:, layers[good]] = box.compress(good, 1), matrix.compress(good, 1)
        return np.asarray(good)

    def _patches(self, view: View, layers: Array, crop: Array, output: Array) -> Array:
        """The box to draw each of these outdated layers in: only what changed, if the rest of its picture is good."""
        anchors = self._scene.anchors
        good = (self.version[layers] == anchors.since[layers]) & (anchors.layer_kind[layers] == PLAIN_LAYER)
        good &= (crop[2:] - crop[:2]).max(0) > _MAX_SHARED  # so it has a surface to itself
        if not np.count_nonzero(good):
            return crop
        good &= (self.box[:, layers] == crop).all(0) & (self.matrix[:, layers] == view.matrix[:, layers]).all(0)
        good &= ~(
            anchors.crop_sensitive[layers] | self.clipped[layers] | (self.whole[layers] ^ geo.contains(crop, output))
        )
        changed = geo.intersect(_pixels(view, layers, anchors.changed), crop)
        self.patched[layers] = good = good & geo.has_area(changed) & (geo.area(changed) < geo.area(crop))
        return np.where(good, changed, crop)

    def _stretches(self, layers: Array, matrix: Array) -> Array:
        """Note where these layers are, and return those whose kept pictures will do as drafts."""
        drafts = self._scene.drafts
        if not drafts.allowed:
            return np.zeros(len(layers), bool)
        on_stage, seen = self._scene.anchors.matrix.take(layers, 1), self.seen.take(layers, 1)
        changed, was_stretched = np.logical_or.reduce(on_stage != seen) & (seen[8] != 0), self.stretched[layers]
        moving = np.where(changed, self.changed_at[layers] >= drafts.recent, was_stretched)
        self.seen[:, geo.as_range(layers)], self.changed_at[layers[changed]] = on_stage, drafts.now
        moving &= self.whole[layers] & (self.version[layers] == self._scene.anchors.version[layers])
        if np.count_nonzero(moving):
            kept = self.matrix.take(layers, 1)
            moving &= np.logical_and.reduce(can_stretch(geo.stretch(matrix) / np.maximum(geo.stretch(kept), 1e-9)))
            if not (geo.is_flat(matrix) and geo.is_flat(kept)):
                moving &= ~geo.in_perspective(matrix) & ~geo.in_perspective(kept)
            if len(new := geo.which(moving & ~was_stretched)):
                self.inverse[:, layers[new]] = geo.invert(kept.take(new, 1))[0][:6]
        return np.asarray(moving)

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

    def _crop_seeing(
        self, view: View, layers: Array, output: Array, needed: Array, host: Array, damage: PixelBox
    ) -> tuple[Array, Array]:
        """The outputs and the crops, where some layers are see-through: those hold what is needed and what it reads."""
        anchors, through = self._scene.anchors, self.see_through
        assert through is not None
        seeing, is_outermost = through.flags[layers], anchors.layer_depth[layers] == 1
        needed = np.where(through.pixelwise[layers] & is_outermost, geo.intersect(needed, geo.column(damage)), needed)
        read = _within_budget(geo.pad(needed, through.margin(view, layers)), needed)
        read = np.where(anchors.layer_kind[layers] == PLAIN_LAYER, geo.intersect(read, host), read)
        most, least = np.where(seeing, read, output), np.where(seeing, read, needed)
        return np.where(seeing, needed, output), self._crop(
            layers, view.matrix[:, layers], most, least, view.camera.box
        )

    def _repack(self, layers: Array) -> None:
        """Close the gaps on the shared pages that hold only these layers, which are about to be drawn anew.

        Layers that grow leave their old slots empty, and each page costs a plan of its own.
        """
        others = self.page[: self.size].copy()
        others[layers] = -1
        busy = set(geo.distinct(others[others >= 0]).tolist())
        for group in geo.by_level(layers, self._scene.anchors.layer_depth):
            free = [n for n in geo.distinct(self.page[group]).tolist() if n not in busy and self.pages[n].shelves]
            if len(free) < 2:
                continue
            rows = group[np.isin(self.page[group], free)]
            shelves, places = [Shelves(_PAGE)], []
            for width, height in self.slot[2:, rows].T.tolist():
                while (corner := shelves[-1].place(width, height)) is None:
                    shelves.append(Shelves(_PAGE))
                places.append((len(shelves) - 1, *corner))
            if len(shelves) < len(free):
                index, *corners = np.array(places).T
                self.page[rows], self.slot[:2, rows] = np.array(free)[index], corners
                for number, room in zip_longest(free, shelves):
                    page = self.pages.pop(number)
                    if room:  # last in the order, where `_place` looks
                        self.pages[number] = Page(page.surface, page.depth, room)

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
    return geo.outward(geo.pad(geo.map_boxes(view.views_of(layers), boxes.take(layers, 1)), geo.MARGIN))


def _within_budget(box: Array, showing: Array) -> Array:
    """Shrink the margin round the part that is `showing` until each box fits the pixel budget."""
    if not np.count_nonzero(geo.area(box) > _MAX_PIXELS):
        return box
    (width, height), budget = showing[2:] - showing[:2], np.clip(4 * geo.area(showing), _MAX_PIXELS, 4 * _MAX_PIXELS)
    margin = np.floor((np.sqrt((width - height) ** 2 + 4 * budget) - width - height) / 4).clip(0)
    return np.where(geo.area(box) > budget, geo.intersect(box, geo.pad(showing, margin)), box)
