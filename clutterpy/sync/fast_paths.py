"""The mirror's short way for the commonest changes: a plain box that is new, or an actor that has only moved."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from renderlist import Marker, Redirect
from renderlist.base.color import WHITE

from ..core.node import Dirty, Node
from ..core.transform import TURNING

if TYPE_CHECKING:
    from .scene_sync import Instance, Mirror

Size = tuple[float, float]

# Looking these up in their classes would show in the loops.
_POSE, _NEW, _AUTO = Dirty.POSE, Dirty.NEW, Redirect.AUTO
# Looks, as `Edits.boxes` takes them
_FLAT, _NO_ENTRY = 0, -1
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


def sync_new(mirror: Mirror, dirty: list[Instance]) -> Iterator[Instance]:
    """Set up the markers of those instances that are new, plain boxes. Yields the others, each in its turn."""
    scene, is_plain = mirror.render_list._scene, _PLAIN.issuperset
    looks: dict[object, int | None] = {}
    sizes: dict[Size, Size] = {}  # boxes of equal size share one tuple

    def stage_box(node: Node, marker: Marker, values: dict[str, Any]) -> None:
        width, height, color = values.get("width"), values.get("height"), values.get("background_color")
        if width is None or height is None:
            return
        look: int | None = _FLAT
        if node.owner._paints:
            if color is not None:
                return
            if (key := (type(node.owner), id(values.get("source")))) not in looks:
                texture = node.owner._sole_texture()
                looks[key] = None if texture is None else scene.entries.looks.image_handle(texture._pixels)
            if (look := looks[key]) is None:
                return
        elif color is None or not color[3]:  # an entry that shows nothing would still enlarge a layer
            look = _NO_ENTRY
        red, green, blue, alpha = color or WHITE
        boxes, moves, size = scene.edits.boxes, scene.edits.transforms, (width, height)
        if "opacity" in values:
            marker.opacity, marker.redirect = values["opacity"], _AUTO
        moves.data += moves.pack(marker._row, 1.0, 0.0, 0.0, 1.0, values.get("x") or 0.0, values.get("y") or 0.0)
        node.dirty &= ~_NEW  # so that Ctrl-C cannot lead to a second box
        boxes.data += boxes.pack(marker._row, width, height, look, red, green, blue, alpha)
        node.dirty, node.size = 0, sizes.setdefault(size, size)

    for node in dirty:
        if (
            node.dirty & _NEW
            and type(node) is Node
            and node.mirror is mirror
            and node.marker is not None
            and not (node.layout or node.signals or node.motion is not None or node.source)
            and is_plain(node.values)
        ):
            try:  # noqa: SIM105
                stage_box(node, node.marker, node.values)
            except Exception:  # a subclass has let a bad value in, which the long way will report
                pass
        if node.dirty:
            yield node
            looks.clear()  # its paint may have written to a texture
