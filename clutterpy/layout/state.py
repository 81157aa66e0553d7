"""Questions about one node that all of layout asks."""

from __future__ import annotations

from renderlist.base.choice import Choice

from ..core.flags import Feature
from ..core.layout_state import LayoutState
from ..core.node import Node

#: Top, right, bottom, left
NO_EDGES = (0.0, 0.0, 0.0, 0.0)


class TextDirection(Choice):
    """The direction in which text is read, and in which layout places children."""

    LTR = "ltr"
    """From left to right, as in English."""
    RTL = "rtl"
    """From right to left, as in Arabic and Hebrew."""


def state_of(node: Node) -> LayoutState[Node]:
    if node.layout is None:
        node.layout = LayoutState()
        node.features |= Feature.HAS_LAYOUT_STATE
        node.layout.derived = node.box is not None  # a plain leaf's box assumes that it has no children
    return node.layout


def origin(node: Node) -> tuple[float, float]:
    """The x and y that were set. If a batched transition moves them, the next tick forgets what was made of them."""
    values = node.values
    if node.motion is not None:
        node.current()
        if node.host is not None and node in node.host.moving:
            node.host.sampled.add(node)
    return values.get("x") or 0.0, values.get("y") or 0.0


def takes_room(node: Node) -> bool:
    """Whether the parent measures and places a node."""
    values = node.values
    return not values.get("floating") and values.get("visible", True) is not False


def both_edges(edges: tuple[float, ...], axis: int) -> float:
    return edges[0] + edges[2] if axis else edges[1] + edges[3]


def report(node: Node, error: Exception) -> None:
    """On a stage the next frame raises the error, and layout goes on. Off one, whoever asked gets it."""
    if node.host is None:
        raise error
    node.host.failed(error)
