"""Works out allocations, lazily.

An actor with no set size is as large as its content and its children reach. Nothing measures that until it is
needed, and a child that moves within the reach of the others only adds itself to a list.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..node import Dirty, Node

if TYPE_CHECKING:
    from ..mirror import Mirror

Box = tuple[float, float, float, float]


class LayoutState:
    """How far a node's children reach, not counting those in `pending`."""

    __slots__ = ("pending", "reach")

    def __init__(self, reach: tuple[float, float]) -> None:
        self.reach = reach
        self.pending: set[Node] = set()


def settle(mirror: Mirror) -> None:
    """The layout phase of a frame. Fixed positions need none."""


def position(node: Node) -> tuple[float, float]:
    """Where a node is in its parent, without measuring it."""
    values = node.current()
    return values.get("x", 0.0), values.get("y", 0.0)


def size_is_known(node: Node) -> bool:
    """Whether `allocation` would be answered without visiting children."""
    return node.box is not None or not node.children or _is_sized(node)


def allocation(node: Node) -> Box:
    """x, y, width and height in the parent."""
    stack = [node]
    while node.box is None:
        top = stack[-1]
        if not _is_sized(top) and (unknown := [each for each in _needs(top) if each.box is None]):
            stack += unknown
        else:
            stack.pop().box = _measure(top)
    return node.box


def invalidate(node: Node) -> None:
    """Note that a node's position or size may have changed."""
    stack = [node]
    while stack:
        node = stack.pop()
        old, node.box = node.box, None
        node.invalidate(Dirty.GEOMETRY)
        if old is not None:
            if node.parent is not None and _child_changed(node.parent, node, old):
                stack.append(node.parent)
            if node.clones:
                stack += node.clones


def child_added(parent: Node, child: Node) -> None:
    if _child_changed(parent, child, None):
        invalidate(parent)


def child_removed(parent: Node, child: Node) -> None:
    changed = _child_changed(parent, child, child.box)
    if parent.layout is not None:
        parent.layout.pending.discard(child)
    if changed:
        invalidate(parent)


def _child_changed(parent: Node, child: Node, old: Box | None) -> bool:
    """Update the parent's reach. Returns whether the parent's own box is newly in doubt."""
    if (state := parent.layout) is not None:
        if old is None or (old[0] + old[2] < state.reach[0] and old[1] + old[3] < state.reach[1]):
            state.pending.add(child)
        else:
            parent.layout = None
    return parent.box is not None and not _is_sized(parent)


def _is_sized(node: Node) -> bool:
    values = node.values
    return values.get("width") is not None and values.get("height") is not None


def _needs(node: Node) -> list[Node]:
    children = node.layout.pending if node.layout else node.children or ()
    return [*children, node.source] if node.source else [*children]


def _measure(node: Node) -> Box:
    values = node.current()
    width, height = values.get("width"), values.get("height")
    if width is None or height is None:
        natural = node.owner.content_size(width, height)
        if node.children:
            right, bottom = node.layout.reach if node.layout else (0.0, 0.0)
            for child in node.layout.pending if node.layout else node.children:
                x, y, across, down = allocation(child)
                right, bottom = max(right, x + across), max(bottom, y + down)
            node.layout = LayoutState((right, bottom))
            natural = max(natural[0], right), max(natural[1], bottom)
        width, height = natural[0] if width is None else width, natural[1] if height is None else height
    return values.get("x", 0.0), values.get("y", 0.0), width, height
