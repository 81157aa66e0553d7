"""Writes the record of each item: colour, texture mapping, and the shape that the shader evaluates."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array, PixelBox
from ..base.options import Stats
from ..resources.filter import Filter, Surface
from ..resources.texture import Pixels
from ..scene.draw_cache import BACKDROP, DEPTH_TEST, IMAGE, ODD_SAMPLING, OWN_PIPELINE, WARPED, WRAPS
from ..scene.scene import Scene
from .commands import RECORD_SIZE, TILE, Backdrop, Binding, Filtering, Flag, Stream
from .items import WHOLE_PICTURE, Composites, Items
from .residency import LEVELS, Residency
from .shapes import beyond_layer_clip, local_frames, origin_near, stretched_maps, texture_maps

_UV, _SLOT = slice(8, 12), slice(12, 16)
HALVINGS = 2.0 ** np.arange(1, LEVELS) - 1e-6
# How far past its target a backdrop repeats the edge, however it is zoomed. The widest blur reads 1,056 pixels.
_MAX_BEYOND = 1152


@dataclass(slots=True, eq=False, repr=False)
class Textures:
    """What a plan needs to know to find images."""

    residency: Residency
    use_atlas: bool
    max_size: int
    stats: Stats


class Records:
    """The records of `items`, with the flags and texture binding (-1 for none) that batching goes by."""

    def __init__(self, scene: Scene, items: Items, limit: Array) -> None:
        self._scene, self._items, self._limit = scene, items, limit
        self.values = np.zeros((4 * RECORD_SIZE, len(items)), np.float32)
        self.flags = items.flags.copy()
        self.binding = np.full(len(items), -1)
        self.bindings: list[Binding] = []
        self.backdrops: dict[int, Backdrop] = {}
        self._origin = origin_near(items.outer, limit)
        self._tex_coords = scene.entries.tex_coords.take(np.maximum(items.row, 0), 1)

    def write(self, stream: Stream, textures: Textures, composites: Composites | None) -> Array:
        """Add the records to the stream, and return their pointers."""
        items, values, materials = self._items, self.values, self._scene.entries.materials
        values[:4] = items.color * np.float32(1 / 255)
        values[:3] *= values[3]
        values[4:6] = self._origin
        traits = materials.traits()
        if traits & IMAGE:
            self._bind_images(textures)
        if composites is not None:
            self._bind_layers(composites)
        uses_uv = textured = self.binding >= 0
        if traits & OWN_PIPELINE:
            uses_uv = textured | (materials.pipeline[items.material] != 0)
        simple = items.sharp & items.upright
        if traits & WARPED:
            simple &= materials.trait[items.material] & WARPED == 0
        if np.count_nonzero(uses_uv):
            one_to_one = self._map_upright() & simple
            if np.count_nonzero(items.flags) and np.count_nonzero(stretched := items.flags & Flag.STRETCHED != 0):
                self._map_stretched(stretched)
                one_to_one, simple = one_to_one & ~stretched, simple | stretched
            self.flags |= np.where(one_to_one, Flag.TEXTURED, Flag.TEXTURED | Flag.FILTERED) * textured
            if composites is not None:
                framed = (items.flags & Flag.STRETCHED != 0) & (items.row < 0)
                self.flags[framed] ^= Flag.FRAMED | Flag.STRETCHED | Flag.TEXTURED | Flag.FILTERED
        if np.count_nonzero(simple) < len(items) or np.count_nonzero(items.styled) or traits & DEPTH_TEST:
            self._add_shapes(stream, uses_uv & ~simple, materials.trait[items.material] & DEPTH_TEST != 0)
        for index in geo.which(materials.trait[items.material] & BACKDROP).tolist() if traits & BACKDROP else ():
            self._bind_backdrop(index)
        values[6] = self.flags
        # The last vec4 is only read for these.
        is_long = traits & DEPTH_TEST or np.count_nonzero(self.flags & (Flag.CLIPPED | Flag.MASKED | Flag.SKEWED))
        return stream.add(values if is_long else values[:16])

    def corner_if_as_is(self, index: int) -> Array | None:
        """Where an item has its corner; None unless it is an untinted streaming picture whose texels fall on pixels."""
        items, source = self._items, self.bindings[self.binding[index]].source
        if not (isinstance(source, Pixels) and source.streaming and items.color[:, index].min() == 255):
            return None
        if not self.flags[index] & Flag.FILTERED:
            return items.outer[:2, index]
        # A picture with round corners spans its true box, which may still lie on whole pixels.
        matrix, box = items.matrix[:, index], items.box[:, index]
        corner = box[:2] * matrix[0:4:3] + matrix[4:6]
        is_whole = (self._tex_coords[:, index] == WHOLE_PICTURE[:, 0]).all() and not (corner % 1).any()
        fits = items.upright[index] and ((box[2:] - box[:2]) * matrix[0:4:3] == self.values[14:16, index]).all()
        is_warped = self._scene.entries.materials.trait[items.material[index]] & WARPED
        return corner if is_whole and fits and not is_warped else None

    def _bind_layers(self, composites: Composites) -> None:
        which = geo.which(self._items.row < 0)
        index = -1 - self._items.row[which]
        self.binding[which] = composites.binding[index] + len(self.bindings)
        self.bindings += composites.bindings
        at = geo.as_range(which)
        self.values[_SLOT, at], self._tex_coords[:, at] = composites.slot.take(index, 1), WHOLE_PICTURE

    def _bind_images(self, textures: Textures) -> None:
        items, materials, residency = self._items, self._scene.entries.materials, textures.residency
        material, images = items.material, materials.images
        image = materials.image[material]
        if not np.count_nonzero(textured := image >= 0):
            return
        size = images.extent.take(image, 1)
        level = self._levels(size) * materials.mipmap[material]
        if np.count_nonzero(size > textures.max_size):
            needed = np.ceil(np.log2(size.max(0).clip(1) / textures.max_size)).astype(np.intp)
            level = np.maximum(level, needed * (images.fixed[image] & textured))
        keys = image * LEVELS + level
        slot, self.binding = residency.find(image, keys), textured - 1
        is_odd = materials.traits() & ODD_SAMPLING
        others: list[Binding] = []
        if is_odd or not textures.use_atlas or np.count_nonzero(slot[0] < 0):
            which = geo.which(textured)
            size = np.maximum(size.take(which, 1) >> level[which], 1)
            slot, others = self._place_images(textures, which, keys[which], size)
        self.values[_SLOT], self.bindings = slot, [Binding(residency.surface), *others]
        if is_odd:
            odd = textured * (
                materials.nearest[material] * Flag.NEAREST
                | (materials.wrap[material] != 0) * Flag.UNCLAMPED
                | materials.radial[material] * Flag.RADIAL
            )
            self.flags |= odd | (odd != 0) * (Flag.ODD_SAMPLING | Flag.FILTERED)

    def _place_images(self, textures: Textures, which: Array, keys: Array, size: Array) -> tuple[Array, list[Binding]]:
        """Put what fits in the atlas. Returns the slots of all items, and the bindings that follow the atlas's."""
        materials, residency = self._scene.entries.materials, textures.residency
        wrap, corner = materials.wrap[self._items.material[which]], np.full((2, len(which)), -1)
        if textures.use_atlas:
            small = geo.which(materials.images.fixed[keys // LEVELS] & (wrap == 0) & residency.fits(size))
            geo.put(corner, small, residency.place(keys[small], textures.stats)[:2])
        alone = geo.which(corner[0] < 0)
        wanted = keys[alone] * len(WRAPS) + wrap[alone]
        unique = geo.distinct(wanted)
        self.binding[which[alone]] = 1 + unique.searchsorted(wanted)
        slot = np.zeros((4, len(self._items)), np.intp)
        geo.put(slot, which, np.concatenate((np.maximum(corner, 0), size)))
        return slot, [Binding(residency.pixels(key // len(WRAPS)), WRAPS[key % len(WRAPS)]) for key in unique.tolist()]

    def _levels(self, size: Array) -> Array:
        """The mipmap level that leaves each picture at over half its size, along the less reduced axis."""
        items, box, tex_coords = self._items, self._items.box, self._tex_coords
        if np.count_nonzero(items.upright) == len(items):
            stretch = np.abs(items.matrix[0:4:3])
        else:
            stretch = geo.stretch(items.matrix, *(box[:2] + box[2:]) / 2)
        density = np.abs(tex_coords[2:] - tex_coords[:2]) / np.maximum((box[2:] - box[:2]) * stretch, 1e-9) * size
        return np.asarray(HALVINGS.searchsorted(np.minimum(density[0], density[1])))

    def _map_upright(self) -> Array:
        """Textures span the snapped box, so a picture at its own size is never resampled. Returns which those are."""
        items, outer = self._items, self._items.outer
        start, end = self._tex_coords[:2], self._tex_coords[2:]
        if np.count_nonzero(mirrored := items.matrix[0:4:3] < 0):
            start, end = np.where(mirrored, end, start), np.where(mirrored, start, end)
        size = outer[2:] - outer[:2]
        step = (end - start) / size
        self.values[8:10], self.values[10:12] = start + (self._origin - outer[:2]) * step, step
        as_is = (size == self.values[14:16]) & (start == 0) & (end == 1)
        return np.asarray(as_is[0] & as_is[1])

    def _map_stretched(self, stretched: Array) -> None:
        """A draft's picture spans its true box, so that it moves smoothly."""
        items, values = self._items, self.values
        which = geo.which(stretched)
        at = geo.as_range(which)
        found = stretched_maps(*(geo.columns(each, at) for each in (items.matrix[:6], items.box, self._origin)))
        geo.put(values[_UV], at, found[:4])
        if np.count_nonzero(turned := ~items.upright[at]):
            geo.put(values[18:20], at, found[4:])
            self.flags[which[turned]] |= Flag.SKEWED

    def _add_shapes(self, stream: Stream, mapped: Array, depth_tested: Array) -> None:
        items, entries = self._items, self._scene.entries
        soft = (items.shape < 0) & (~items.sharp | items.styled)
        which = geo.which(soft | mapped | depth_tested)
        if not len(which):
            return
        rows, matrix, box = items.row[which], items.matrix.take(which, 1), items.box.take(which, 1)
        origin, sharp, edge = self._origin.take(which, 1), items.sharp[which], entries.edge.take(rows, 1).astype(float)
        tex_coords, material = self._tex_coords.take(which, 1), items.material[which]
        values, base = local_frames(matrix, box, entries.radii.take(rows, 1), origin)
        if len(framed := geo.which(sharp & (edge[0] > 0))):
            # A square border lies on whole pixels, and is at least one wide.
            scale = geo.scale_of(matrix[:, framed])
            edge[0, framed] = np.maximum(np.floor(edge[0, framed] * scale + 0.5), 1) / scale
            snapped = geo.map_boxes(geo.invert(matrix[:, framed])[0], items.outer[:, which[framed]])
            values[12:16, framed] = geo.shift(snapped, -base[:, framed])

        if len(self._scene.anchors.layers):
            plain = geo.which(soft[which] & ~items.styled[which])
            values[12:16, plain] += (
                beyond_layer_clip(self._scene, rows[plain]) * np.tile(box[2:] - box[:2] + 16, (2, 1))[:, plain]
            )

        shape, transform = items.shape[which], entries.materials.transform.take(material, 1)
        is_mesh = (shape >= 0) & entries.shapes.is_mesh.take(shape)
        to_uv = texture_maps(box, base, tex_coords[:2], tex_coords[2:] - tex_coords[:2], transform, is_mesh)
        self.values[7, which] = stream.add(np.concatenate((values, to_uv, edge)))
        self.values[17, which] = self._scene.anchors.distance[items.anchor[which]]
        flags = soft[which] * Flag.SOFT | mapped[which] * Flag.MAPPED
        self.flags[which] |= flags | (edge[0] > 0) * Flag.BORDER | (edge[1] > 0) * Flag.BLUR

    def _bind_backdrop(self, index: int) -> None:
        items = self._items
        filters = self._scene.entries.materials.items[int(items.material[index])].backdrop
        matrix, outer = items.matrix[:, [index]], items.outer[:, [index]]
        limit = self._limit[:, [min(index, self._limit.shape[1] - 1)]]
        scale = float(geo.scale_of(matrix)[0])
        reach = np.ceil(sum(each.outset for each in filters) * scale)
        read = geo.intersect(geo.pad(geo.intersect(outer, limit), reach), geo.pad(limit, _MAX_BEYOND))
        box = geo.bounding(on_grid(read, self._origin[:, [index]]))
        size = np.array([box[2] - box[0], box[3] - box[1]])
        surface = Surface(*size.tolist())
        self.backdrops[index] = Backdrop(box, geo.bounding(limit), filtering(filters, matrix, box), surface)
        self.binding[index] = len(self.bindings)
        self.bindings.append(Binding(surface))
        self.values[_UV, index] = *((self._origin[:, index] - box[:2]) / size), *(1 / size)
        self.values[_SLOT, index] = 0, 0, *size
        self.flags[index] = self.flags[index] & ~Flag.MAPPED | Flag.TEXTURED


def on_grid(box: Array, origin: Array) -> Array:
    """Boxes enlarged to tiles counted from `origin`, so that a filter that shrinks them sees the same blocks."""
    return geo.shift(geo.outward(geo.shift(box, -origin) / TILE) * TILE, origin)


def filtering(filters: tuple[Filter, ...], matrix: Array, box: PixelBox) -> Filtering:
    """How to filter the pixels `box`, for content whose device matrix (9, 1) is given."""
    local = geo.viewed(geo.column((1, 0, 0, 1, -box[0], -box[1])), matrix)[:, 0]
    return Filtering(filters, float(geo.scale_of(matrix)[0]), local[[0, 2, 4, 1, 3, 5, 6, 7, 8]].reshape(3, 3))
