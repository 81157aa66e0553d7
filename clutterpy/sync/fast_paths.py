"""Writes the commonest changes many at a time: an actor that has only moved, and a plain box that is new.

`Blocks` says which actors qualify. Each function hands back the others, for `MarkerWriter`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from renderlist import Color, Redirect, toolkit
from renderlist.base.color import WHITE

from ..core.flags import Blocks, Dirty, Feature
from ..core.node import Host, Instance, Node

Size = tuple[float, float]

# Looking these up in their classes would show in the loops.
_POSE, _NEW, _PAINTS = Dirty.POSE, Dirty.NEW, Feature.PAINTS
_BLOCKS_PLACEMENT, _BLOCKS_BOX = Blocks.DIRECT_PLACEMENT, Blocks.PLAIN_BOX
# Items that are gathered before they are handed over, so that 100,000 boxes add little to peak memory.
_CHUNK = 6 * 2048


def place_moved(host: Host, dirty: list[Instance]) -> list[Instance]:
    """Place the markers of those instances that have only moved in the plane. Returns the others."""
    moves: list[Any] = []
    others: list[Instance] = []
    for node in dirty:
        if node.dirty == _POSE and type(node) is Node and node.host is host and not node.features & _BLOCKS_PLACEMENT:
            values = node.values
            moves += node.marker, values.get("x") or 0.0, values.get("y") or 0.0
            node.dirty = 0
        else:
            others.append(node)
    if moves:
        toolkit.place_many(host.render_list, moves)
        host.counts["actors_moved_directly"] += len(moves) // 3
    return others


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
