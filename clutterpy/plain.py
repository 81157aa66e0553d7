"""The mirror's short way for the commonest changes: a plain box that is new, or an actor that has only moved."""

from __future__ import annotations

from typing import TYPE_CHECKING

from renderlist import Redirect
from renderlist.color import WHITE

from .node import Dirty, Node
from .pose import TURNING

if TYPE_CHECKING:
    from .mirror import Instance, Mirror

Size = tuple[float, float]

# Looking these up in their classes would show in the loops.
_POSE, _NEW, _AUTO = Dirty.POSE, Dirty.NEW, Redirect.AUTO
_POSING = TURNING | {"translation_x", "translation_y"}
#: An actor with no other properties is a sized box, at most with a colour or a picture.
_PLAIN = frozenset(("id", "x", "y", "width", "height", "background_color", "opacity", "reactive", "source"))


def sync_moves(mirror: Mirror, dirty: list[Instance]) -> list[Instance]:
    """Place the markers of those instances that have only moved in the plane. Returns the others."""
    staged = mirror.render_list._scene.edits.transforms
    data, pack, is_flat = staged.data, staged.pack, _POSING.isdisjoint
    others: list[Instance] = []
    for node in dirty:
        if (
            node.dirty == _POSE
            and type(node) is Node
            and node.mirror is mirror
            and (marker := node.marker) is not None
            and not (node.layout or node.signals or node.motion is not None)
            and is_flat(values := node.values)
        ):
            # `Marker.place` would take as long again, to check what is known here.
            data += pack(marker._row, 1.0, 0.0, 0.0, 1.0, values.get("x") or 0.0, values.get("y") or 0.0)
            node.dirty = 0
        else:
            others.append(node)
    return others


def sync_new(mirror: Mirror, dirty: list[Instance]) -> None:
    """Set up the markers of those instances that are new, plain boxes."""
    scene = mirror.render_list._scene
    boxes, pack_box = scene.edits.boxes.data, scene.edits.boxes.pack
    moves, pack_move = scene.edits.transforms.data, scene.edits.transforms.pack
    is_plain = _PLAIN.issuperset
    looks: dict[object, int] = {}
    sizes: dict[Size, Size] = {}  # boxes of equal size share one tuple
    for node in dirty:
        if not node.dirty & _NEW or type(node) is not Node or node.mirror is not mirror:
            continue
        values, marker, actor = node.values, node.marker, node.owner
        if node.layout or node.signals or node.motion is not None or node.source or marker is None:
            continue
        width, height, color = values.get("width"), values.get("height"), values.get("background_color")
        if width is None or height is None or not is_plain(values):
            continue
        if not actor._paints:
            # An entry that shows nothing would still enlarge a layer.
            look, (red, green, blue, alpha) = 0 if color and color[3] else -1, color or WHITE
        else:
            if (key := (type(actor), id(values.get("source")))) not in looks:
                texture = actor._sole_texture()
                looks[key] = -1 if texture is None else scene.entries.looks.image_handle(texture._pixels)
            look, red, green, blue, alpha = looks[key], 255, 255, 255, 255
            if look < 0 or color is not None:
                continue
        node.dirty &= ~_NEW  # so that Ctrl-C cannot lead to a second box
        boxes += pack_box(marker._row, width, height, look, red, green, blue, alpha)
        moves += pack_move(marker._row, 1.0, 0.0, 0.0, 1.0, values.get("x") or 0.0, values.get("y") or 0.0)
        if "opacity" in values:
            marker.opacity, marker.redirect = values["opacity"], _AUTO
        size = width, height
        node.dirty, node.size = 0, sizes.setdefault(size, size)
