"""Gives widgets the lengths that are percentages, once layout has told the sizes that those refer to."""

from __future__ import annotations

from typing import Any

from ...core.layout_state import Align
from ...core.node import Host, Node
from ...core.properties import properties_of
from .basics import MAX_LENGTH, Share

_SIDES = "width", "height"


class Shares:
    """It follows layout only while some widget of the stage has such a length."""

    def __init__(self, host: Host) -> None:
        self._host = host
        #: Each with the lengths that it was last given.
        self._nodes: dict[Node, dict[str, Any]] = {}

    def track(self, node: Node) -> None:
        """A widget's style has changed, and has or had shares."""
        if self not in self._host.followers:
            self._host.followers.append(self)
        self._nodes[node] = {}
        node.defer(self)

    def __call__(self) -> None:
        """All is read before anything is set, so that layout runs only once."""
        rooms: dict[tuple[Node, int], float | None] = {}
        changes = []
        for node, given in list(self._nodes.items()):
            if node.host is not self._host or not node.style.style.shares:
                self._nodes.pop(node, None)
                continue
            for name, share in node.style.style.shares.items():
                if name in properties_of(node.owner) and name not in node.style.own:
                    value = _resolved(name, share, _basis(node, name, rooms))
                    if name not in given or given[name] != value:
                        changes.append((node, given, name, value))
        for node, given, name, value in changes:
            if node.host is self._host and self._nodes.get(node) is given:  # a handler may have restyled it
                properties_of(node.owner)[name].__set__(node.owner, value)
                given[name] = value
        if not self._nodes and self in self._host.followers:
            self._host.followers.remove(self)


def _basis(node: Node, name: str, rooms: dict[tuple[Node, int], float | None]) -> float | None:
    """What a percentage in a property refers to."""
    actor = node.owner
    if name == "corner_radius":
        return min(actor.width, actor.height)
    if name.startswith("translation"):
        return actor.height if name.endswith("y") else actor.width
    assert node.parent is not None
    holder, axis = node.parent, int(name.endswith("height"))
    if name == "spacing":
        holder, axis = node, int(getattr(actor.layout, "orientation", None) == "vertical")
    if (holder, axis) not in rooms:
        rooms[holder, axis] = getattr(holder.owner.content_box, _SIDES[axis]) if _is_definite(holder, axis) else None
    room = rooms[holder, axis]
    if room is None or name.startswith("natural"):
        return room
    # Padding can push its parent wider. The nearest side that is set puts an end to that.
    limits = (each.values.get(_SIDES[axis]) for each in holder.lineage())
    return min(room, next((each for each in limits if each is not None), room))


def _is_definite(start: Node, axis: int) -> bool:
    """Whether a side is decided from outside. A share of one that follows the content would feed on itself."""
    for node in start.lineage():
        values, slot = node.values, node.layout and node.layout.slot
        if values.get(_SIDES[axis]) is not None or values.get(f"natural_{_SIDES[axis]}") is not None:
            return True
        if values.get("constraints"):
            return True
        if node.parent is not None and getattr(node.parent.owner.layout, "axis", None) in ("xy"[axis], "both"):
            return False  # it scrolls that way
        if (
            not slot
            or (values.get("y_align" if axis else "x_align") or (slot[2] if axis else slot[1])) is not Align.FILL
        ):
            return False
    return False


def _resolved(name: str, value: Any, basis: float | None) -> Any:
    if isinstance(value, tuple):
        return tuple(_resolved(name, each, basis) for each in value)
    if not isinstance(value, Share):
        return value
    if basis is None and name.startswith("natural"):
        return None
    least = -MAX_LENGTH if name.startswith("translation") else 0.0
    # Whole pixels keep edges sharp, and let a layout that depends a little on them come to rest.
    return float(min(max((value.fraction * (basis or 0.0) + value.pixels + 1e-6) // 1, least), MAX_LENGTH))
