"""Serves a scroll by copying pixels that are already drawn.

When one anchor moves by whole device pixels, a pixel of the new frame equals one of the old frame, as long as
all that shows at either place moved with the anchor or looks the same everywhere. The rest is damage: the
strips that come into view, and whatever else lies in the copied box, both where it is and where the copy puts it.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base import geometry as geo
from ..base.formula import Floats
from ..base.formula_geometry import product
from ..base.geometry import Array, PixelBox, box_area, meet, subtract
from ..scene.damage import Damage, Move
from ..scene.draw_cache import BARRIERS, PROGRAMS
from ..scene.entries import BLUR_REACH
from ..scene.scene import Scene
from .clips import outer_and_clear
from .culling import in_regions
from .damage import EDGE
from .layers import Layers
from .view import View

# Less than this is drawn faster than it is planned and copied.
_MIN_PIXELS = 128 * 128


class Scroll(NamedTuple):
    """Fill `box` of the target with the pixels that lie `offset` before it. The rest of `moved` is drawn again."""

    box: PixelBox
    offset: tuple[int, int]
    moved: PixelBox


def plan_scroll(
    scene: Scene, view: View, layers: Layers, move: Move, damage: Damage, shift: tuple[float, float]
) -> tuple[Scroll, Array, list[PixelBox]] | None:
    """The copy; the device boxes to draw after it, given other `damage`; and the exact pixels that it uncovers."""
    nodes, anchors, (a, b, c, d, _, _) = scene.nodes, scene.anchors, view.camera.matrix
    x, y = a * move.offset[0] + c * move.offset[1] + shift[0], b * move.offset[0] + d * move.offset[1] + shift[1]
    dx, dy = round(x), round(y)
    if abs(x - dx) + abs(y - dy) > 1e-8 or scene.entries.materials.traits() & BARRIERS:
        return None
    boxes = geo.intersect(geo.outward(geo.pad(view.to_device(move.boxes), EDGE)), view.box)
    boxes = boxes.compress(geo.has_area(boxes), 1)
    if not boxes.shape[1]:
        return None
    whole = clear = geo.bounding(boxes)
    if (clip := nodes.clip.item(nodes.parent.item(move.node))) >= 0:
        whole, clear = (meet(whole, box) for box in outer_and_clear(nodes, clip, view.matrix))
        clear = meet(clear, whole)
    box = meet(clear, (clear[0] + dx, clear[1] + dy, clear[2] + dx, clear[3] + dy))
    if box_area(box) < _MIN_PIXELS:
        return None

    moving = np.zeros(anchors.size, bool)
    moving[move.anchors] = True
    in_target = anchors.layer[: anchors.size] == 0
    before, after, fixed = (view.to_device(each) for each in _sorted_damage(damage, move, moving))
    others = [
        fixed,
        _stationary(scene, view, clear, ~moving & in_target, clip),
        _position_dependent(scene, view, clear, moving & in_target),
    ]
    if len(anchors.layers):
        outermost = anchors.layers[anchors.layer_depth[anchors.layers] == 1]
        moves = moving[outermost]
        redrawn = np.concatenate((outermost[~moves], layers.position_dependent(view, outermost[moves])))
        others.append(geo.pad(view.to_device(anchors.box[:, redrawn]), EDGE))
    boxes = np.concatenate(others, 1)
    near = box[0] - geo.MARGIN, box[1] - geo.MARGIN, box[2] + geo.MARGIN, box[3] + geo.MARGIN
    copied = geo.intersect(np.concatenate((boxes, before), 1) + geo.column((dx, dy) * 2), geo.column(near))
    copied = copied.compress(geo.overlaps(copied, near), 1)
    if np.add.reduce(geo.area(copied) * geo.has_area(copied)) > box_area(box) / 2:
        return None
    # What moved and lies outside the copy is drawn in any case.
    after = after.compress(geo.overlaps(after, near), 1)
    return Scroll(box, (dx, dy), whole), np.concatenate((boxes, copied, after), 1), subtract(whole, box)


def _sorted_damage(damage: Damage, move: Move, moving: Array) -> list[Array]:
    """The stage boxes of entries that move with the anchor, as before the move and as after it; and all others.

    The first spoil only the pixels that the copy takes them to, and the second only those where they are.
    """
    groups: list[list[Array]] = [[np.empty((4, 0))] for _ in range(3)]
    for index, (boxes, anchor) in enumerate(damage.sources):
        if anchor is not None:
            groups[index >= move.earlier].append(boxes.compress(moving[anchor], 1))
        groups[2].append(boxes if anchor is None else boxes.compress(~moving[anchor], 1))
    return [np.concatenate(group, 1) for group in groups]


def _stationary(scene: Scene, view: View, box: PixelBox, anchors: Array, clear_clip: int) -> Array:
    """The parts of `box` in which entries that do not move vary from one pixel to the next.

    The clip chain `clear_clip` is known to leave all of `box` whole.
    """
    entries = scene.entries
    rows = in_regions(scene, view, geo.column(box), anchors)
    material = entries.material[rows]
    rows = rows.compress((material > 0) | ((material == 0) & (entries.color[3].take(rows) != 0)))
    if not len(rows):
        return np.empty((4, 0))
    boxes = geo.map_boxes(view.matrix.take(entries.anchor[rows], 1), entries.bounds.take(rows, 1))
    boxes = geo.intersect(boxes, geo.pad(geo.column(box), EDGE))
    is_large = geo.has_area(boxes) & (geo.area(boxes) > box_area(box) / 2)
    uneven: list[PixelBox] = []
    for index in geo.which(is_large).tolist():
        uneven += _uneven(scene, view, int(rows[index]), box, clear_clip)
    return np.concatenate((boxes.compress(~is_large, 1), np.array(uneven, float).reshape(-1, 4).T), 1)


def _uneven(scene: Scene, view: View, row: int, box: PixelBox, clear_clip: int) -> list[PixelBox]:
    """The same for one large entry. A background, its border and its shadow vary only at their rims and corners."""
    nodes, entries, space = scene.nodes, scene.entries, scene.entries.space.item(row)
    outer_matrix, inner = view.matrix[:, entries.anchor.item(row)].tolist(), nodes.relative[:, space].tolist()
    a, b, c, d, tx, ty, *w = product(Floats, outer_matrix, inner)
    if entries.material[row] or entries.shape[row] >= 0 or abs(b) + abs(c) >= 1e-12 or w != [0, 0, 1]:
        return [box]
    scale, (border, blur) = max(abs(a), abs(d)), entries.edge[:, row].tolist()
    radius = max(entries.radii[:, row].tolist())
    edges: Sequence[float]
    edges, rim = geo.map_box((a, b, c, d, tx, ty), entries.box[:, row].tolist()), border * scale
    if blur:
        rim += BLUR_REACH * blur * scale + 1
    elif not radius:
        edges = [math.ceil(edge - geo.TIE) for edge in edges]
    x0, y0 = (math.ceil(edge + rim - 1e-6) for edge in edges[:2])
    x1, y1 = (math.floor(edge - rim + 1e-6) for edge in edges[2:])
    even, outer = (x0, y0, x1, y1), clear_clip
    while outer >= 0 and outer != nodes.clip[space]:
        outer = nodes.next_clip.item(outer)
    if (clip := nodes.clip.item(space)) != outer:
        even = meet(even, outer_and_clear(nodes, clip, view.matrix)[1])
    parts = subtract(box, even)
    if side := math.ceil(scale * radius):
        parts += [meet(box, (x, y, x + side, y + side)) for x in (x0, x1 - side) for y in (y0, y1 - side)]
    return [part for part in parts if box_area(part)]


def _position_dependent(scene: Scene, view: View, box: PixelBox, anchors: Array) -> Array:
    """The bounds of moving entries whose pixels depend on where they are: meshes, and programs."""
    entries = scene.entries
    if not np.count_nonzero(entries.shapes.is_mesh) and not entries.materials.traits() & PROGRAMS:
        return np.empty((4, 0))
    rows = in_regions(scene, view, geo.column(box), anchors)
    shape = entries.shape[rows]
    rows = rows[
        ((shape >= 0) & entries.shapes.is_mesh[shape])
        | (entries.materials.trait[entries.material[rows].clip(0)] & PROGRAMS != 0)
    ]
    return view.to_device(scene.anchors.to_stage(entries.anchor[rows], entries.bounds.take(rows, 1)))
