"""The size that an actor's children and content ask for, whatever size it has been given."""

from __future__ import annotations

from ..core.node import Node
from .sizes import _measure_inside
from .state import NO_EDGES, both_edges, state_of
from .trampoline import call_bounded


def needed(node: Node, axis: int, across: float | None) -> tuple[float, float]:
    """The minimum and natural size on an axis, with padding, given the size on the other if that is decided."""
    padding = node.values.get("padding", NO_EDGES)
    inside = None if across is None else max(across - both_edges(padding, 1 - axis), 0.0)
    least, most = call_bounded(_measure_inside, node, state_of(node), axis, inside, True)
    return least + both_edges(padding, axis), most + both_edges(padding, axis)
