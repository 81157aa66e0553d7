"""Serves a scroll by copying pixels that are already drawn.

When one anchor moves by whole device pixels, a pixel of the new frame equals one of the old frame, as long as
all that shows at either place moved with the anchor or looks the same everywhere. The rest is damage: the
strips that come into view, and whatever else lies in the copied box, both where it is and where the copy puts it.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .. import geometry as geo
from ..geometry import Array, PixelBox, box_area, meet, subtract
from ..scene.damage import Move
from ..scene.draw_cache import BARRIERS, PROGRAMS
from ..scene.scene import Scene
from .clips import Clips
from .culling import in_regions
from .damage import EDGE
from .items import gather, place
from .view import View

# Less than this is drawn faster than it is planned and copied.
_MIN_PIXELS = 128 * 128


class Scroll(NamedTuple):
    """Fill `box` of the target with the pixels that lie `offset` before it."""

    box: PixelBox
    offset: tuple[int, int]


def plan_scroll(scene: Scene, view: View, move: Move, damage: Array) -> tuple[Scroll, Array, list[PixelBox]] | None:
    """The copy; the device boxes to draw after it, given other `damage`; and the exact pixels that it uncovers."""
    nodes, anchors, (a, b, c, d, _, _) = scene.nodes, scene.anchors, view.camera.matrix
    x, y = a * move.offset[0] + c * move.offset[1], b * move.offset[0] + d * move.offset[1]
    dx, dy = round(x), round(y)
    if abs(x - dx) + abs(y - dy) > 1e-8 or scene.entries.looks.traits() & BARRIERS:
        return None
    boxes = geo.pad(view.to_device(move.boxes), EDGE)
    boxes = geo.intersect(geo.outward(boxes), geo.column(view.camera.box))
    boxes = boxes.compress(geo.has_area(boxes), 1)
    if not boxes.shape[1]:
        return None
    whole = clear = geo.bounding(boxes)
    if (clip := nodes.clip[nodes.parent[move.node], None]) >= 0:
        clips = Clips(scene, clip, view.matrix, shader_clips=True)
        whole, clear = (meet(whole, geo.bounding(box)) for box in clips.outer_and_clear(clip))
        clear = meet(clear, whole)
    box = meet(clear, (clear[0] + dx, clear[1] + dy, clear[2] + dx, clear[3] + dy))
    if box_area(box) < _MIN_PIXELS:
        return None

    moving = np.zeros(anchors.size, bool)
    moving[move.anchors] = True
    in_target = anchors.layer[: anchors.size] == 0
    others = [
        damage,
        _standing(scene, view, clear, ~moving & in_target),
        _unsteady(scene, view, clear, moving & in_target),
    ]
    if len(anchors.layers):
        standing = anchors.layers[~moving[anchors.layers] & (anchors.layer_depth[anchors.layers] == 1)]
        others.append(geo.pad(view.to_device(anchors.box[:, standing]), EDGE))
    boxes = np.concatenate(others, 1)
    copied = geo.intersect(geo.shift(boxes, geo.column((dx, dy))), geo.column(box))
    if geo.area(copied)[geo.has_area(copied)].sum() > box_area(box) / 2:
        return None
    return Scroll(box, (dx, dy)), np.concatenate((boxes, copied), 1), subtract(whole, box)


def _standing(scene: Scene, view: View, box: PixelBox, anchors: Array) -> Array:
    """The pixels of the entries in `box` that stand still, except for flat colours that fill it."""
    rows = in_regions(scene, view, geo.column(box), anchors)
    rows = rows[scene.entries.look[rows] >= 0]
    if not len(rows):
        return np.empty((4, 0))
    items = gather(scene, rows, None, view.matrix)
    clips = Clips(scene, items.clip, view.matrix, shader_clips=True) if items.clip.max() >= 0 else None
    shows = place(scene, items, clips, geo.column(box))
    flat = (items.look == 0) & (items.shape < 0) & (items.clip < 0) & geo.contains(items.visible, geo.column(box))
    # A rounded background is flat but for its rim, which the scroll view's clip usually keeps out of `box`.
    edge = scene.entries.edge.take(items.row, 1)
    radius = scene.entries.radii.take(items.row, 1).max(0) * geo.scale_of(items.matrix)
    mapped, inner = geo.map_boxes(items.matrix, items.box), geo.column(box)
    across = [geo.contains(geo.inward(geo.pad(mapped, -np.outer(axis, radius))), inner) for axis in ((0, 1), (1, 0))]
    flat &= ~edge.any(0) & (items.sharp | (items.upright & (across[0] | across[1])))
    return items.visible.compress(shows & ~flat, 1)


def _unsteady(scene: Scene, view: View, box: PixelBox, anchors: Array) -> Array:
    """The bounds of moving entries whose pixels depend on where they are: meshes, and programs."""
    entries = scene.entries
    if not entries.shapes.is_mesh.any() and not entries.looks.traits() & PROGRAMS:
        return np.empty((4, 0))
    rows = in_regions(scene, view, geo.column(box), anchors)
    shape = entries.shape[rows]
    rows = rows[
        ((shape >= 0) & entries.shapes.is_mesh[shape])
        | (entries.looks.trait[entries.look[rows].clip(0)] & PROGRAMS != 0)
    ]
    return view.to_device(scene.anchors.to_stage(entries.anchor[rows], entries.bounds.take(rows, 1)))
