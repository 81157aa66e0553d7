"""What a view of a render list paints, as one hash for each thing that shows. No frame runs any of it.

A hash holds only what decides pixels, in device space. So it does not depend on anchors, on the order of rows, on
which marker painted an entry, or on what was recorded out of view.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array, PixelBox
from ..base.table import Column, Table
from ..resources.filter import Filter
from ..resources.fingerprint import Fingerprints, Rehearsal, hashed, mixed, steps
from ..resources.material import MaterialKey, TextureFilter
from ..resources.outline import Outline
from ..scene.draw_cache import BACKDROP, DEPTH_TEST, OWN_PIPELINE, VERTEX_PROGRAM, WARPED
from ..scene.entries import DEAD, DEFERRED
from ..scene.nodes import ALWAYS, FILTERED_LAYER, PATH_CLIP, PLAIN_LAYER
from ..scene.scene import Scene
from .items import Items, gather, place

# The columns that the code below accounts for, or that do not decide pixels. Any other is hashed as it stands.
_ENTRY_COLUMNS = (
    "anchor bounds box coarse color edge hidden kind marker material radii serial shape space styled tex_coords"
)
_NODE_COLUMNS = """
    alpha anchor changed_at clip clip_box clip_kind clip_parent clip_radii clip_shape closes count depth drafted
    filtered first helper hit_bounds hit_box hit_stale is_3d is_anchor layer_kind layer_set local next_clip offered_at
    opacity opens parent pose promoted redirect relative scale self_overlapping shown split static visible window
"""
_COMPOSITING_COLUMNS = "eye material one_sided"
_PROBE = geo.column((0, 0, 256, 256))
_NO_BOX = 0, 0, 0, 0


class Imprint(NamedTuple):
    """What an entry, or a finished layer, leaves on the picture."""

    marker: int
    hash: int
    box: PixelBox
    #: Whether it hides all that is under its box.
    covers: bool = False
    #: Whether it has edges without antialiasing, whose pixels one driver may give to the other side.
    jagged: bool = False
    #: For a backdrop filter, how many pixels around its box it reads.
    reads: int | None = None
    #: The part of its box that it leaves alone.
    hole: PixelBox = _NO_BOX


def flat_hash(color: Sequence[int]) -> int:
    """The hash of a plain rectangle of this colour, wherever it is."""
    return int(mixed(0, steps(geo.column((*color, 1))))[0])


class Imprints:
    """`picture` is what is painted on the target, in order. `parts` is each entry, and each layer without its content.

    `view` is the affine from the stage to the target, and `shown` says which markers count.
    """

    def __init__(self, scene: Scene, view: Sequence[float], crop: PixelBox, shown: Array, of: Fingerprints) -> None:
        self._scene, self._of = scene, of
        anchors, entries = scene.anchors, scene.entries
        self._matrix = geo.viewed(geo.column(view), anchors.matrix[:, : anchors.size])
        self._clips: dict[int, tuple[int, PixelBox]] = {-1: (0, (-(2**30), -(2**30), 2**30, 2**30))}
        extras = _other_columns(scene.nodes, _NODE_COLUMNS)
        if (compositing := scene.nodes.compositing) is not None:
            extras += _other_columns(compositing.covering(len(extras)), _COMPOSITING_COLUMNS)[: len(extras)]
        self._node_extras = self._inherited(extras)
        self._reach = np.zeros(anchors.size)
        crops = geo.repeated(crop, anchors.size)
        layers = sorted(anchors.layers.tolist(), key=anchors.layer_depth.item)
        for layer in layers:
            if anchors.layer_kind[layer] == FILTERED_LAYER:  # it moves in whole pixels, hence the 1
                self._reach[layer] = (
                    np.ceil(anchors.outset[layer] * geo.scale_of(self._matrix[:, [layer]])[0] - 1e-6) + 1
                )
            crops[:, [layer]] = geo.pad(crops[:, [anchors.layer[anchors.parent[layer]]]], self._reach[layer])

        kind = entries.kind[: entries.size]
        rows = geo.which((kind != DEAD) & (kind != DEFERRED) & ~entries.hidden[: entries.size])
        space = entries.space[rows]
        seen = scene.nodes.shown[space] & (scene.nodes.alpha[space] > 0) & anchors.seen[entries.anchor[rows]]
        rows = rows[seen & shown[entries.marker[rows]]]
        self.parts: list[Imprint] = []
        inside: dict[int, list[tuple[int, Imprint]]] = {layer: [] for layer in (0, *layers)}
        if len(rows) and len(items := self._placed(rows, crops)):
            self.parts = self._imprints(items)
            keys = scene.order.keys(entries, items.row).tolist()
            for layer, key, imprint in zip(anchors.layer[items.anchor].tolist(), keys, self.parts, strict=True):
                inside[layer].append((key, imprint))
        for layer in reversed(layers):
            host, content = int(anchors.layer[anchors.parent[layer]]), _in_order(inside[layer])
            if content and (whole := self._layer(layer, content, geo.bounding(crops[:, [host]]))):
                inside[host].append((int(scene.nodes.opens[whole.marker]) << 32, whole))
        self.picture = _in_order(inside[0])

    def _placed(self, rows: Array, crops: Array) -> Items:
        """The entries that have pixels. Their `clip` is the hash of the clips that are more than a box."""
        items = gather(self._scene, rows, None, self._matrix)
        used, index = np.unique(items.clip, return_inverse=True)
        hashes, boxes = zip(*map(self._clip, used.tolist()), strict=True)
        crop = geo.intersect(crops[:, self._scene.anchors.layer[items.anchor]], np.array(boxes, float).T[:, index])
        kept = geo.which(place(self._scene, items, None, crop))
        items.clip = np.array(hashes, np.uint64)[index]
        return items.take(kept)

    def _imprints(self, items: Items) -> list[Imprint]:
        entries, rows = self._scene.entries, items.row
        materials, shapes = entries.materials, entries.shapes
        is_direct = items.upright & (self._scene.anchors.layer[items.anchor] == 0)
        marker, trait = entries.marker[rows], materials.trait[items.material]
        is_mesh = (items.shape >= 0) & shapes.is_mesh[items.shape]
        paint = mixed(0, steps(np.vstack((items.color, items.opacity))))
        extras = self._node_extras[marker] + _other_columns(entries, _ENTRY_COLUMNS)[rows]
        material = _each(items.material, lambda handle: self._of(materials.items[handle]._replace(backdrop=())))
        shape = _each(items.shape, lambda handle: self._of(shapes.items.get(handle)))
        # An upright box goes to whole pixels, with its texture. In a layer, those are the layer's pixels.
        snaps = is_direct & items.sharp & ~items.styled & (trait & (WARPED | OWN_PIPELINE) == 0)
        hashes = mixed(paint, (*steps(self._geometry(items, snaps)), material, shape, items.clip, extras))
        if len(deep := geo.which(is_mesh | (trait & (DEPTH_TEST | VERTEX_PROGRAM) != 0))):
            hashes[deep] = mixed(hashes[deep], steps(self._depths(items.take(deep))))

        # A flat colour is the same in every pixel, so it does not matter how an area was cut into rectangles.
        is_colour = is_direct & (items.material == 0) & (items.clip == 0) & (extras == 0)
        flat, holes = self._flat(items, is_colour & ~snaps)
        flat |= is_colour & snaps
        hashes[flat] = paint[flat]
        covers = flat & (items.color[3] == 255) & (items.opacity == 1)
        jagged = is_mesh | _each(items.material, lambda handle: _is_jagged(materials.items[handle])).astype(bool)
        boxes = map(tuple, items.visible.T.astype(int).tolist())
        imprints = list(map(Imprint, marker.tolist(), hashes.tolist(), boxes, covers.tolist(), jagged.tolist()))
        for index, hole in holes.items():
            imprints[index] = imprints[index]._replace(hole=hole)
        for index in geo.which(trait & BACKDROP).tolist():
            filters, matrix = materials.items[int(items.material[index])].backdrop, items.matrix[:, [index]]
            work = self._of(_rehearsed(filters, matrix).calls)
            reach = int(sum(each.outset for each in filters) * geo.scale_of(matrix)[0]) + 1
            imprints[index] = imprints[index]._replace(hash=_both(imprints[index].hash, work), reads=reach)
        return imprints

    def _geometry(self, items: Items, snaps: Array) -> Array:
        entries, rows, box = self._scene.entries, items.row, _finite(items.box)
        corners = _corners(items.matrix, box)
        corners -= corners[[0, 0, 0, 0, 4, 4, 4, 4]] * snaps
        shape = box[2:] - box[:2], entries.radii[:, rows], entries.edge[:, rows]
        return np.vstack((corners, items.outer * snaps, *shape, entries.tex_coords[:, rows] * (items.material != 0)))

    def _flat(self, items: Items, candidates: Array) -> tuple[Array, dict[int, PixelBox]]:
        """Which borders and paths are only rectangles of whole pixels, and the inside of each such border."""
        entries, outer = self._scene.entries, geo.map_boxes(items.matrix, items.box)
        inner = geo.map_boxes(items.matrix, geo.pad(items.box, -entries.edge[0, items.row]))
        edges = np.vstack((outer, inner))
        flat = candidates & (np.abs(edges - edges.round()).max(0) < 1e-6) & (items.sharp | (items.shape >= 0))
        for index in geo.which(flat & ~items.sharp).tolist():
            flat[index] = _is_rectangle(entries.shapes.items[int(items.shape[index])])
        return flat, {
            index: geo.bounding(inner[:, [index]].round()) for index in geo.which(flat & items.sharp).tolist()
        }

    def _depths(self, items: Items) -> Array:
        """What a flat matrix does not tell: the z of each corner, and where the entry's own z axis points."""
        nodes, world = self._scene.nodes, self._scene.anchors.world[:, items.anchor]
        relative = nodes.relative[:, self._scene.entries.space[items.row]]
        places = _corners(np.vstack((relative, geo.repeated((0, 0, 1), len(items)))), _finite(items.box))
        return np.vstack((world[8] * places[:4] + world[9] * places[4:] + world[11], world[[2, 6, 10]]))

    def _layer(self, layer: int, content: list[Imprint], crop: PixelBox) -> Imprint | None:
        nodes, anchors = self._scene.nodes, self._scene.anchors
        node, reach, matrix = int(anchors.node[layer]), int(self._reach[layer]), self._matrix[:, [layer]]
        own_clip = nodes.layer_kind[node] == PLAIN_LAYER and nodes.clip_kind[node]
        clip, window = self._clip(node if own_clip else int(nodes.clip[nodes.parent[node]]))
        x0, y0, x1, y1 = geo.hull(each.box for each in content)
        box = geo.meet(geo.meet((x0 - reach, y0 - reach, x1 + reach, y1 + reach), window), crop)
        if not geo.box_area(box):
            return None
        rehearsal = _rehearsed(nodes.filters.get(node, ()), matrix)
        settings = self._of((anchors.layer_alpha[layer], rehearsal.calls, _corners(matrix, _PROBE) * bool(reach)))
        settings = _both(_both(settings, clip), int(self._node_extras[node]))
        if nodes.redirect[node] == ALWAYS:  # what blends inside it does not see through it
            settings = _both(settings, ALWAYS)
        self.parts.append(Imprint(node, settings, _NO_BOX))
        jagged = rehearsal.has_mesh or any(each.jagged for each in content)
        reads = max((each.reads for each in content if each.reads is not None), default=None)
        return Imprint(
            node, _both(settings, hash_of(content)), box, False, jagged, None if reads is None else reads + reach
        )

    def _clip(self, innermost: int) -> tuple[int, PixelBox]:
        """For a chain of clips: a hash of those that are not upright boxes, and the pixels that all of them leave."""
        nodes, missing, node = self._scene.nodes, [], innermost
        while node not in self._clips:
            missing.append(node)
            node = int(nodes.next_clip[node])
        soft, window = self._clips[node]
        for node in reversed(missing):
            matrix = geo.compose(self._matrix[:, [nodes.anchor[node]]], nodes.relative[:, [node]])
            box, radii = nodes.clip_box[:, [node]], nodes.clip_radii[:, node]
            mapped = geo.map_boxes(matrix, box)
            if geo.is_aligned(matrix)[0] and nodes.clip_kind[node] != PATH_CLIP and not radii.any():
                mapped = geo.snap(mapped)
            else:
                outline = self._scene.entries.shapes.items.get(int(nodes.clip_shape[node]))
                soft = _both(soft, self._of((_corners(matrix, box), box[2:] - box[:2], radii, outline)))
                mapped = geo.outward(geo.pad(mapped, 1))
            window = geo.meet(window, geo.bounding(mapped))
            self._clips[node] = soft, window
        return self._clips[innermost]

    def _inherited(self, own: Array) -> Array:
        """For each marker, its own hash mixed with those of the markers above it."""
        nodes, result = self._scene.nodes, np.zeros_like(own)
        for row in sorted(geo.which((own != 0) & (nodes.opens[: nodes.size] >= 0)).tolist(), key=nodes.opens.item):
            below = self._scene.order.subtrees(np.array([row]))
            result[below] = mixed(result[below], [own[row]])
        return result


def hash_of(imprints: Sequence[Imprint]) -> int:
    """The hash of imprints in their order, with their boxes."""
    hashes, boxes = (
        np.array([each.hash for each in imprints], "<u8"),
        np.array([each.box + each.hole for each in imprints], "<i8"),
    )
    return hashed(hashes.tobytes(), boxes.tobytes())


def _both(first: int, second: int) -> int:
    return hashed(first.to_bytes(8, "little"), second.to_bytes(8, "little"))


def _in_order(keyed: list[tuple[int, Imprint]]) -> list[Imprint]:
    return [imprint for _, imprint in sorted(keyed)]


def _each(handles: Array, function: Callable[[int], int]) -> Array:
    used, index = np.unique(handles, return_inverse=True)
    return np.asarray(np.array([function(handle) for handle in used.tolist()], np.uint64)[index])


def _corners(matrix: Array, box: Array) -> Array:
    """Four x and then four y. Unlike the matrix, they do not depend on where a box lies in its own space."""
    x, y, _ = geo.map_points(matrix, box[[0, 2, 0, 2]], box[[1, 1, 3, 3]])
    return np.vstack((x, y))


def _finite(box: Array) -> Array:
    """The box of what may reach anywhere says nothing of its place, so a fixed one stands in."""
    return np.where(np.abs(box).max(0) < geo.FAR, box, _PROBE)


def _is_rectangle(shape: object) -> bool:
    if type(shape) is not Outline or len(points := shape.line()) > 5:
        return False
    x, y = points.T
    return bool(abs(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 - geo.box_area(shape.bounds)) < 1e-6)


def _is_jagged(material: MaterialKey) -> bool:
    return material.depth_test or any(layer.filter is TextureFilter.NEAREST for layer in material.layers)


def _rehearsed(filters: Sequence[Filter], matrix: Array) -> Rehearsal:
    rehearsal = Rehearsal(float(geo.scale_of(matrix)[0]), matrix[[0, 2, 4, 1, 3, 5, 6, 7, 8], 0].reshape(3, 3))
    surface = rehearsal.surfaces[0]
    for each in filters:
        surface = each.apply(rehearsal, surface)
    rehearsal.calls.append(rehearsal.surfaces.index(surface))
    return rehearsal


def _other_columns(table: Table, known: str) -> Array:
    """For each row, a hash of its values in the columns that are not `known`; 0 if all are at their defaults."""
    result = np.zeros(table.size, np.uint64)
    for name in sorted(set(dir(type(table))) - set(known.split())):
        if isinstance(declared := getattr(type(table), name), Column):
            values = np.atleast_2d(getattr(table, name))[:, : table.size]
            rows = geo.which((values != declared.default).any(0))
            result[rows] = mixed(result[rows] ^ np.uint64(hashed(name.encode())), steps(values[:, rows]))
    return result
