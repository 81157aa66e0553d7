"""Items: what is drawn into one target, in paint order and in device space.

An item is an entry, or the finished picture of a layer. Everything here is computed afresh each frame, in
float64 and only for what survived culling; that is why far-off scenes do not jitter.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ..base import geometry as geo
from ..base.formula import Math, Numbers, formula, largest
from ..base.formula_geometry import common, inner_pixels, upright_box
from ..base.geometry import Array
from ..scene.drafts import STRETCHED
from ..scene.draw_cache import DEPTH_TEST, IMAGE, OWN_PIPELINE
from ..scene.entries import BLUR_REACH
from ..scene.nodes import PLAIN_LAYER
from ..scene.scene import Scene
from .clips import Clips
from .commands import Binding, Flag

# A quarter circle keeps this share of its radius away from the corner, along each axis.
_CORNER_INSET = 1 - 0.5**0.5
WHOLE_PICTURE = np.array([[0], [0], [1], [1]], np.float32)
# The antialiasing of a corner that is this near to square reaches less than a pixel beyond it.
_MAX_SHEAR = 0.01


class Composites(NamedTuple):
    """Finished layers: their anchors, their boxes on this target, and where their pictures are."""

    anchors: Array
    box: Array
    binding: Array
    slot: Array
    bindings: list[Binding]
    #: For drafts: the matrix from `box` to this target; which they are; and which have had their own clip applied.
    matrix: Array
    stretched: Array
    clipped: Array

    def take(self, index: Array) -> Composites:
        return Composites._make(each if isinstance(each, list) else each[..., index] for each in self)


@dataclass(slots=True, eq=False, repr=False)
class Items:
    row: Array  # the entry; for a layer, -1 - its index in `Composites`
    anchor: Array
    material: Array
    shape: Array
    matrix: Array  # local to device
    box: Array  # local
    color: Array  # 0 to 255, straight alpha
    opacity: Array
    styled: Array
    clip: Array  # a clip node; after `place`, a soft chain of `Clips`
    flags: Array  # those that are known before its record is written

    # Set by `place`
    outer: Array = None  # type: ignore[assignment]  # the pixels that it may touch
    visible: Array = None  # type: ignore[assignment]  # those that its clips and its target leave
    upright: Array = None  # type: ignore[assignment]
    sharp: Array = None  # type: ignore[assignment]  # covers exactly `outer`

    def __len__(self) -> int:
        return len(self.row)

    def take(self, index: Array) -> Items:
        return Items(*[values.take(index, -1) for values in _columns_of(self) if values is not None])


_columns_of = attrgetter(*Items.__slots__)


def gather(scene: Scene, rows: Array, composites: Composites | None, anchor_matrix: Array) -> Items:
    """The entries `rows` and the layers `composites`, in paint order."""
    nodes, anchors, entries = scene.nodes, scene.anchors, scene.entries
    if composites is not None and not len(rows):
        return _pictures(scene, composites).take(nodes.opens[anchors.node[composites.anchors]].argsort())
    keys = scene.order.keys(entries, rows)
    if np.count_nonzero(keys[1:] < keys[:-1]):  # what was built in one go is in order already
        keys.sort()
    rows = keys & 0xFFFFFFFF
    anchor, space = entries.anchor[rows], entries.space[rows]
    outer = anchor_matrix.take(geo.shared(anchor), 1)
    items = Items(
        rows,
        anchor,
        entries.material[rows],
        entries.shape[rows],
        geo.compose(outer, nodes.relative.take(space, 1)),
        entries.box.take(rows, 1),
        entries.color.take(rows, 1),
        nodes.alpha[space] * anchors.alpha[anchor],
        entries.styled[rows],
        nodes.clip[space],
        np.zeros(len(rows), np.intp),
    )
    if scene.drafts.any:
        items.flags[_stretched(scene, items)] = Flag.STRETCHED
    if composites is None:
        return items
    node, pictures = anchors.node[composites.anchors], _pictures(scene, composites)
    both = Items(
        *(np.concatenate((getattr(items, name), getattr(pictures, name)), -1) for name in Items.__slots__[:11])
    )
    return both.take(np.argsort(np.concatenate((keys, nodes.opens[node].astype(np.int64) << 32))))


def _pictures(scene: Scene, composites: Composites) -> Items:
    nodes, anchors = scene.nodes, scene.anchors
    layers, count = composites.anchors, len(composites.anchors)
    node = anchors.node[layers]
    own_clip = (nodes.layer_kind[node] == PLAIN_LAYER) & (nodes.clip_kind[node] != 0) & ~composites.clipped
    return Items(
        -1 - np.arange(count),
        anchors.parent[layers],
        np.zeros(count, np.intp) if nodes.compositing is None else nodes.compositing.material[node],
        np.full(count, -1),
        composites.matrix,
        composites.box,
        np.full((4, count), 255, np.uint8),
        anchors.layer_alpha[layers],
        np.zeros(count, bool),
        np.where(own_clip, node, nodes.clip[nodes.parent[node]]),
        composites.stretched * Flag.STRETCHED,
    )


def _stretched(scene: Scene, items: Items) -> Array:
    """Which are whole, translucent pictures of drafted markers, such as glyphs."""
    entries, materials = scene.entries, scene.entries.materials
    found = scene.nodes.drafted[entries.marker[items.row]] == STRETCHED
    if np.count_nonzero(found):
        found &= ((materials.trait == IMAGE) & ~materials.opaque)[items.material] & ~items.styled & (items.shape < 0)
        found &= np.logical_and.reduce(entries.tex_coords.take(items.row, 1) == WHOLE_PICTURE)
        if not geo.is_flat(items.matrix):
            found &= ~geo.in_perspective(items.matrix)
    return np.asarray(found)


def place(scene: Scene, items: Items, clips: Clips | None, crop: Array) -> Array:
    """Find the pixels of each item, within `crop`. Returns which items have any."""
    entries, matrix = scene.entries, items.matrix
    if only_scales := geo.only_scales(matrix):
        aligned = items.upright = ~np.zeros(len(items), bool)
    else:
        items.upright = geo.is_upright(matrix)
        aligned = items.upright | geo.is_quarter_turn(matrix)
    items.sharp = aligned & (items.shape < 0)
    box = items.box
    if len(styled := geo.which(items.styled)):
        rows = items.row[styled]
        blur = entries.edge[1][rows]
        items.sharp[styled] &= (blur == 0) & ~np.logical_or.reduce(entries.radii.take(rows, 1))
        if np.count_nonzero(blur):
            box = box.copy()
            box[:, styled] = geo.pad(box.take(styled, 1), BLUR_REACH * blur)
    mapped = geo.scale_boxes(matrix, box) if only_scales else geo.map_boxes(matrix, box)
    items.outer, stretched = geo.snap(mapped), items.flags != 0
    if len(soft := geo.which(~items.sharp | stretched)):
        reach = mapped.take(soft, 1)
        if not only_scales:
            reach = geo.pad(reach, 0.5 * ~(aligned | stretched)[soft])
        geo.put(items.outer, soft, geo.outward(reach))
        items.sharp |= stretched
    items.visible = geo.intersect(items.outer, crop)
    if clips is not None:
        index = clips.index(items.clip)
        items.visible = geo.intersect(items.visible, clips.box.take(index, 1))
        items.clip = clips.soft_for(index, items.visible)
    painted = items.color[3] != 0
    if entries.materials.traits() & OWN_PIPELINE:  # a program can make something of a transparent colour
        painted |= entries.materials.pipeline[items.material] != 0
    return np.asarray(geo.has_area(items.visible) & geo.has_area(items.box) & painted)


def turned_boxes(scene: Scene, items: Items) -> Array | None:
    """Boxes that hold the items' pixels, on axes that turn with most of them. None if most are upright.

    The device boxes of turned neighbours overlap where the neighbours do not. These lie within the range of a uint16.
    """
    turned = geo.which(~items.upright)
    if 2 * len(turned) < len(items) or not geo.is_flat(matrix := items.matrix):
        return None
    angle = math.atan2(*matrix[1::-1, turned[len(turned) // 2]])
    axes = geo.column((math.cos(angle), -math.sin(angle), math.sin(angle), math.cos(angle), 2.0**15, 2.0**15))
    boxes = geo.pad(geo.map_boxes(geo.viewed(axes, matrix), items.box), 1.0)
    # These may touch any pixel of their quads: a shadow, a program, a sheared corner, an edge that a layer pushed out.
    entries, (a, b, c, d) = scene.entries, matrix[:4]
    is_loose = (items.sharp & (items.flags == 0)) | (items.shape >= 0) | (scene.anchors.layer[items.anchor] != 0)
    is_loose |= (items.styled & (entries.edge[1][items.row] > 0)) | (entries.materials.pipeline[items.material] != 0)
    is_loose |= np.abs(a * c + b * d) > _MAX_SHEAR * np.abs(a * d - b * c)
    if len(loose := geo.which(is_loose)):
        boxes[:, loose] = geo.map_boxes(axes, items.visible.take(loose, 1))
    return np.asarray(geo.outward(boxes).clip(0, 2**16 - 1))


def is_solid(scene: Scene, items: Items) -> Array:
    """Which items are opaque in the pixels that they, and their clips, cover whole."""
    opaque = scene.entries.materials.opaque[items.material]
    return np.asarray(opaque & (items.color[3] == 255) & (items.opacity == 1) & (items.row >= 0))


def opaque_cores(scene: Scene, items: Items) -> tuple[Array, Array, Array]:
    """Which items are opaque throughout; which have an opaque box of pixels, their *core*; and those boxes."""
    entries = scene.entries
    solid = is_solid(scene, items) & (items.clip < 0)
    cores, has_core = items.visible, solid & items.sharp
    if len(styled := geo.which(solid & items.styled)):
        rows = items.row[styled]
        own = (each.take(styled, 1) for each in (items.matrix, items.box, cores))
        found = _rounded_cores(*own, entries.radii.take(rows, 1), entries.edge.take(rows, 1))
        cores = cores.copy()
        cores[:, styled], has_core[styled] = found[:4], items.upright[styled] & (found[4] != 0)
    whole = has_core & ~items.styled
    if entries.shapes.items and len(shaped := geo.which(solid & (items.shape >= 0))):
        whole[shaped] = entries.shapes.opaque[items.shape[shaped]]
    return whole, has_core, cores


@formula
def _rounded_cores(xp: Math, matrix: Numbers, box: Numbers, visible: Numbers, radii: Numbers, edge: Numbers) -> Numbers:
    """The core of an upright box with round corners, and whether it has one."""
    inset = largest(xp, radii) * xp.maximum(abs(matrix[0]), abs(matrix[3])) * _CORNER_INSET + 1
    x0, y0, x1, y1 = common(xp, inner_pixels(xp, upright_box(xp, matrix, box), inset, inset), visible)
    return x0, y0, x1, y1, (x0 < x1) & (y0 < y1) & (edge[0] == 0) & (edge[1] == 0)


def depth_runs(scene: Scene) -> Array:
    """For each entry, a number that changes wherever the user's depth test is switched on or off.

    This looks at the whole list: culling the one ordinary entry between two runs must not join them.
    """
    nodes, anchors, entries = scene.nodes, scene.anchors, scene.entries
    rows = geo.which(entries.kind[: entries.size])
    rows = rows[nodes.shown[entries.space[rows]] & anchors.shown[entries.anchor[rows]] & ~entries.hidden[rows]]
    rows = np.sort(scene.order.keys(entries, rows)) & 0xFFFFFFFF
    tested = entries.materials.trait[entries.material[rows].clip(0)] & DEPTH_TEST
    starts = np.zeros(len(rows), np.intp)
    starts[geo.run_starts(tested, anchors.layer[entries.anchor[rows]])] = 1
    runs = np.zeros(entries.size, np.intp)
    runs[rows] = starts.cumsum()
    return runs
