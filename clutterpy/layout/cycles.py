"""Refuses constraints, and changes to the tree, that would make an actor's box depend on itself."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING
from weakref import ref

from renderlist import InvalidValueError

from ..core.node import Node

if TYPE_CHECKING:
    from ..core.forward import Actor

#: The constraints that have a source. While there are none, reparenting need not look for cycles through them.
sourced: set[ref[object]] = set()


def refuse_cycle(node: Node, sources: Iterable[Actor | None]) -> None:
    """Raise if the box of any source depends on the node's."""
    for source in sources:
        if source is not None and _depends(source._node, node):
            raise InvalidValueError(f"constraining {node.owner!r} to {source!r} would make a cycle")


def refuse_parent(child: Node, parent: Node) -> None:
    """Raise if the parent is constrained to what would be inside it."""
    if sourced and child.parent is not parent and _depends(parent, child):
        raise InvalidValueError(f"adding {child.owner!r} to {parent.owner!r} would make a cycle of constraints")


def _depends(node: Node, other: Node) -> bool:
    stack, seen = [node], set()
    while stack:
        each = stack.pop()
        if each is other:
            return True
        if each not in seen:
            seen.add(each)
            stack += [rule.source._node for rule in each.values.get("constraints", ()) if rule.source is not None]
            stack += [each.parent] if each.parent is not None else []
    return False
