"""Writes the commonest changes many at a time: an actor that has only moved, turned or faded, and a new plain box.

`Blocks` says which actors qualify. Each function hands back the others, for `MarkerWriter`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from renderlist import Color, Redirect, toolkit
from renderlist.base.color import WHITE
from renderlist.base.matrix import NO_DEPTH

from ..core.flags import Blocks, Dirty, Feature
from ..core.node import Host, Instance, Node
from ..core.transform import TURNING, pose

Size = tuple[float, float]

# Looking these up in their classes would show in the loops.
_POSE, _NEW, _PAINTS = Dirty.POSE, Dirty.NEW, Feature.PAINTS
_BLOCKS_PLACEMENT, _BLOCKS_BOX = Blocks.DIRECT_PLACEMENT, Blocks.PLAIN_BOX
_OPACITY, _TRANSFORMED = Dirty.OPACITY, Feature.TRANSFORMED
_PASSING = frozenset((_POSE, _OPACITY, _POSE | _OPACITY))
_BLOCKS_POSE = Feature.OFFSET | Feature.ANIMATED | Feature.IS_CLONE
# Items that are gathered before they are handed over, so that 100,000 boxes add little to peak memory.
_CHUNK = 6 * 2048


def place_moved(host: Host, dirty: list[Instance]) -> list[Instance]:
    """Write those instances that have only moved, turned or grown in the plane, or faded. Returns the others."""
    moves: list[Any] = []
    poses: list[Any] = []
    others: list[Instance] = []
    for node in dirty:
        if node.dirty == _POSE and type(node) is Node and node.host is host and not node.features & _BLOCKS_PLACEMENT:
            values = node.values
            moves += node.marker, values.get("x") or 0.0, values.get("y") or 0.0
            node.dirty = 0
        elif node.dirty in _PASSING and type(node) is Node and node.host is host and (matrix := _flat_pose(node)):
            opacity = node.values.get("opacity") if node.dirty & _OPACITY else None
            poses += node.marker, matrix if node.dirty & _POSE else None, opacity
            node.dirty = 0
        else:
            others.append(node)
    if moves:
        toolkit.place_many(host.render_list, moves)
        host.counts["actors_moved_directly"] += len(moves) // 3
    if poses:
        toolkit.pose_many(host.render_list, poses)
        host.counts["actors_posed_directly"] += len(poses) // 3
    return others


def _flat_pose(node: Node) -> tuple[float, ...] | None:
    """The affine transform of an actor whose box is as it was last written. None if it needs more than that."""
    values, size, box = node.values, node.size, node.box
    if size is None or node.features & _BLOCKS_POSE or (box is None and node.layout is not None):
        return None
    if "offscreen_redirect" in values or ("shadow_color" in values and "clip_to_allocation" in values):
        return None
    x, y = box[:2] if box else (values.get("x") or 0.0, values.get("y") or 0.0)
    if not node.features & _TRANSFORMED or values.keys().isdisjoint(TURNING):
        return 1.0, 0.0, 0.0, 1.0, x + values.get("translation_x", 0.0), y + values.get("translation_y", 0.0)
    matrix = pose(values, x, y, size[0], size[1])
    return matrix[:6] if matrix[6:] == NO_DEPTH and -1e300 < sum(matrix) < 1e300 else None


def record_plain_boxes(host: Host, dirty: list[Instance]) -> Iterator[Instance]:
    """Record those instances that are new, plain boxes. Yields the others, each in its turn."""
    boxes: list[Any] = []
    images: dict[object, int | None] = {}
    sizes: dict[Size, Size] = {}  # boxes of equal size share one tuple

    def hand_over() -> None:
        toolkit.record_boxes(host.render_list, boxes)
        host.counts["boxes_recorded_directly"] += len(boxes) // 6
        boxes.clear()

    def image_of(node: Node, color: object) -> int | None:
        """What fills the box, as `record_boxes` takes it; None if it must be painted."""
        if not node.features & _PAINTS:
            if type(color) is Color:  # an entry that shows nothing would still enlarge a layer
                return toolkit.FLAT if color[3] else toolkit.NO_ENTRY
            return toolkit.NO_ENTRY if color is None else None
        if color is not None:
            return None
        if (key := (type(node.owner), id(node.values.get("source")))) not in images:
            texture = node.owner._sole_texture()
            images[key] = None if texture is None else toolkit.image_handle(host.render_list, texture)
        return images[key]

    for node in dirty:
        if node.dirty & _NEW and type(node) is Node and node.host is host and not node.features & _BLOCKS_BOX:
            get, marker = node.values.get, node.marker
            width, height, color, opacity = get("width"), get("height"), get("background_color"), get("opacity")
            if (
                type(width) is type(height) is float
                and (opacity is None or (type(opacity) is float and 0 <= opacity <= 1))
                and marker is not None
                and (image := image_of(node, color)) is not None
            ):
                if opacity is not None:
                    marker.opacity, marker.redirect = opacity, Redirect.AUTO
                node.dirty, node.size = 0, (size := sizes.setdefault((width, height), (width, height)))
                boxes += marker, get("x") or 0.0, get("y") or 0.0, size, image, color or WHITE
                if len(boxes) >= _CHUNK:
                    hand_over()
        if node.dirty:
            # Its paint may remove those boxes, or write to a texture.
            if boxes:
                hand_over()
            yield node
            images.clear()
    if boxes:
        hand_over()
