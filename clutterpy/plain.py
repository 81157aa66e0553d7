"""The mirror's short way for the commonest changes: a plain box that is new, or an actor that has only moved."""

from __future__ import annotations

from renderlist import Redirect
from renderlist.color import TRANSPARENT
from renderlist.scene.recording import record_box

from .node import Dirty, Node
from .pose import TURNING

Size = tuple[float, float]

_POSING = TURNING | {"translation_x", "translation_y"}
#: An actor with no other properties is a sized box, at most with a colour or a picture.
_PLAIN = frozenset(("id", "x", "y", "width", "height", "background_color", "opacity", "reactive", "source"))


def sync_plain(node: Node, sizes: dict[Size, Size]) -> bool:
    """Bring the node's marker up to date if this is such a change, and say whether it was.

    Boxes of equal size share one tuple through `sizes`.
    """
    values, bits, marker = node.values, node.dirty, node.marker
    if node.layout or node.signals or node.motion is not None or marker is None:
        return False
    if bits == Dirty.POSE:
        if not _POSING.isdisjoint(values):
            return False
    else:
        width, height = values.get("width"), values.get("height")
        if not bits & Dirty.NEW or width is None or height is None or node.source or not _PLAIN.issuperset(values):
            return False
        fill, actor, size = values.get("background_color"), node.owner, (width, height)
        if actor._paints and (fill or not (fill := actor._sole_texture())):
            return False
        record_box(marker, width, height, None if fill == TRANSPARENT else fill)
        if "opacity" in values:
            marker.opacity, marker.redirect = values["opacity"], Redirect.AUTO
        node.size = sizes.setdefault(size, size)
    node.dirty = 0
    marker.place(values.get("x") or 0.0, values.get("y") or 0.0)
    return True
