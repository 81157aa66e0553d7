"""The mirror's short way for the commonest changes: a plain box that is new, or an actor that has only moved."""

from __future__ import annotations

from typing import TYPE_CHECKING

from renderlist import Redirect
from renderlist.scene.recording import record_box

from .node import Dirty, Node
from .pose import TURNING

if TYPE_CHECKING:
    from .mirror import Instance, Mirror

Size = tuple[float, float]

_POSING = TURNING | {"translation_x", "translation_y"}
#: An actor with no other properties is a sized box, at most with a colour or a picture.
_PLAIN = frozenset(("id", "x", "y", "width", "height", "background_color", "opacity", "reactive", "source"))


def sync_moves(mirror: Mirror, dirty: list[Instance]) -> None:
    """Place the markers of those instances that have only moved in the plane."""
    staged = mirror.render_list._scene.edits.transforms
    data, pack, is_flat = staged.data, staged.pack, _POSING.isdisjoint
    for node in dirty:
        if (
            node.dirty == Dirty.POSE
            and type(node) is Node
            and node.mirror is mirror
            and node.marker is not None
            and not (node.layout or node.signals or node.motion is not None)
            and is_flat(values := node.values)
        ):
            # `Marker.place` would take as long again, to check what is known here.
            data += pack(node.marker._row, 1.0, 0.0, 0.0, 1.0, values.get("x") or 0.0, values.get("y") or 0.0)
            node.dirty = 0


def sync_new(node: Node, sizes: dict[Size, Size]) -> bool:
    """Set up the marker of a new node if that is a plain box, and say whether it was.

    Boxes of equal size share one tuple through `sizes`.
    """
    values, marker = node.values, node.marker
    if node.layout or node.signals or node.motion is not None or node.source or marker is None:
        return False
    width, height = values.get("width"), values.get("height")
    if width is None or height is None or not _PLAIN.issuperset(values):
        return False
    fill, actor, size = values.get("background_color"), node.owner, (width, height)
    if actor._paints:
        if fill is not None or (fill := actor._sole_texture()) is None:
            return False
    elif fill is not None and not fill[3]:  # an entry that shows nothing would still enlarge a layer
        fill = None
    record_box(marker, width, height, fill)
    if "opacity" in values:
        marker.opacity, marker.redirect = values["opacity"], Redirect.AUTO
    marker.place(values.get("x") or 0.0, values.get("y") or 0.0)
    node.dirty, node.size = 0, sizes.setdefault(size, size)
    return True
