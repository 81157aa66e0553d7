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
from .items import Composites, Items
from .residency import LEVELS, Residency
from .shapes import beyond_layer_clip, local_frames, origin_near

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
        if composites is not None:
            self._bind_layers(composites)
        traits = materials.traits()
        if traits & IMAGE:
            self._bind_images(textures)
        uses_uv = textured = self.binding >= 0
        if traits & OWN_PIPELINE:
            uses_uv = textured | (materials.pipeline[items.material] != 0)
        simple = items.sharp & items.upright
        if traits & WARPED:
            simple &= materials.trait[items.material] & WARPED == 0
        if np.count_nonzero(uses_uv):
            one_to_one = self._map_upright() & simple
            if np.count_nonzero(stretched := items.flags & Flag.STRETCHED != 0):
                self._map_stretched(stretched)
                one_to_one, simple = one_to_one & ~stretched, simple | stretched
            self.flags |= textured * (Flag.TEXTURED | Flag.FILTERED * ~one_to_one)
            if composites is not None:
                framed = stretched & items.upright & (items.row < 0)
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
        """Where an item whose texels fall on pixels has its corner; None unless it is an untinted streaming picture."""
        source = self.bindings[self.binding[index]].source
        is_as_is = isinstance(source, Pixels) and source.streaming and self._items.color[:, index].min() == 255
        return self._items.outer[:2, index] if is_as_is else None

    def _bind_layers(self, composites: Composites) -> None:
        which = geo.which(self._items.row < 0)
        index = -1 - self._items.row[which]
        self.binding[which] = composites.binding[index] + len(self.bindings)
        self.bindings += composites.bindings
        self.values[_SLOT, which], self._tex_coords[:, which] = composites.slot[:, index], geo.column((0, 0, 1, 1))

    def _bind_images(self, textures: Textures) -> None:
        items, materials, residency = self._items, self._scene.entries.materials, textures.residency
        image = materials.image[items.material]
        which = geo.which(image >= 0)
        if not len(which):
            return
        material, image = items.material[which], image[which].astype(np.intp)
        wrap, size, fixed = (
            materials.wrap[material],
            materials.images.extent.take(image, 1),
            materials.images.fixed[image],
        )
        level = self._levels(which, size) * materials.mipmap[material]
        if np.count_nonzero(size > textures.max_size):
            level = np.maximum(level, np.ceil(np.log2(size.max(0) / textures.max_size)).astype(np.intp) * fixed)
        slot = np.full((4, len(which)), -1)
        np.maximum(size >> level, 1, out=slot[2:])
        keys = image * LEVELS + level
        if textures.use_atlas:
            fits = fixed & (wrap == 0) & residency.fits(slot[2:])
            small = slice(None) if fits.all() else geo.which(fits)
            slot[:2, small] = residency.slots(keys[small], textures.stats)
        binding = np.full(len(which), len(self.bindings))
        self.bindings.append(Binding(residency.surface))
        if len(alone := geo.which(slot[0] < 0)):
            unique, index = np.unique(keys[alone] * len(WRAPS) + wrap[alone], return_inverse=True)
            binding[alone], slot[:2, alone] = len(self.bindings) + index, 0
            self.bindings += [
                Binding(residency.pixels(key // len(WRAPS)), WRAPS[key % len(WRAPS)]) for key in unique.tolist()
            ]
        self.binding[which], self.values[_SLOT, which] = binding, slot.astype(np.float32)
        if materials.traits() & ODD_SAMPLING:
            odd = (
                materials.nearest[material] * Flag.NEAREST
                | (wrap != 0) * Flag.UNCLAMPED
                | materials.radial[material] * Flag.RADIAL
            )
            self.flags[which] |= odd | (odd != 0) * (Flag.ODD_SAMPLING | Flag.FILTERED)

    def _levels(self, which: Array, size: Array) -> Array:
        """The mipmap level that leaves each picture at over half its size, along the less reduced axis."""
        items = self._items
        box, tex_coords = items.box.take(which, 1), self._tex_coords.take(which, 1)
        if np.count_nonzero(items.upright) == len(items):
            stretch = np.abs(items.matrix[0:4:3].take(which, 1))
        else:
            stretch = geo.stretch(items.matrix.take(which, 1), *(box[:2] + box[2:]) / 2)
        density = np.abs(tex_coords[2:] - tex_coords[:2]) / np.maximum((box[2:] - box[:2]) * stretch, 1e-9)
        across, down = density * size
        return np.asarray(HALVINGS.searchsorted(np.minimum(across, down)))

    def _map_upright(self) -> Array:
        """Textures span the snapped box, so a picture at its own size is never resampled. Returns which those are."""
        items, outer = self._items, self._items.outer
        start, end = self._tex_coords[:2], self._tex_coords[2:]
        if np.count_nonzero(mirrored := items.matrix[0:4:3] < 0):
            start, end = np.where(mirrored, end, start), np.where(mirrored, start, end)
        size = outer[2:] - outer[:2]
        step = (end - start) / size
        self.values[8:10], self.values[10:12] = start + (self._origin - outer[:2]) * step, step
        across, down = (size == self.values[14:16]) & (start == 0) & (end == 1)
        return np.asarray(across & down)

    def _map_stretched(self, stretched: Array) -> None:
        """A draft's picture spans its true box, so that it moves smoothly."""
        items, values = self._items, self.values
        which = geo.which(stretched)
        (a, b, c, d, tx, ty), box = items.matrix[:6].take(which, 1), items.box.take(which, 1)
        across, down = box[2:] - box[:2]
        determinant = np.where(np.abs(a * d - b * c) > 1e-24, a * d - b * c, np.inf)
        x, y = self._origin.take(which, 1) - (a * box[0] + c * box[1] + tx, b * box[0] + d * box[1] + ty)
        u, v = 1 / (determinant * across), 1 / (determinant * down)
        values[_UV, which] = (d * x - c * y) * u, (a * y - b * x) * v, d * u, a * v
        if np.count_nonzero(turned := ~items.upright[which]):
            values[18:20, which] = -c * u, -b * v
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

        step = (tex_coords[2:] - tex_coords[:2]) / (box[2:] - box[:2])
        to_uv = np.array([step[0], step[0] * 0, step[0] * 0, step[1], *(tex_coords[:2] + (base - box[:2]) * step)])
        shape = items.shape[which]
        to_uv[:, (shape >= 0) & entries.shapes.is_mesh[shape]] = geo.column(geo.IDENTITY)
        self.values[7, which] = stream.add(
            np.vstack((values, geo.compose(entries.materials.transform.take(material, 1), to_uv), edge))
        )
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
