"""What layout remembers about an actor.

An actor without a `LayoutState` is plain: it stands at its own x and y, and no other actor's box depends on it,
except through the state of its parent. Axis 0 is horizontal and axis 1 vertical.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias
from weakref import WeakSet

from renderlist.base.choice import Choice

from ..core.node import Node

if TYPE_CHECKING:
    from .manager import LayoutChild, LayoutManager
    from .sizes import Reach
    from .transition import Glide

#: x, y, width, height
Box: TypeAlias = tuple[float, float, float, float]
#: Top, right, bottom, left
NO_EDGES = (0.0, 0.0, 0.0, 0.0)


class Align(Choice):
    """Where an actor goes in room that is larger than its natural size."""

    FILL = "fill"
    START = "start"
    CENTER = "center"
    END = "end"


class RequestMode(Choice):
    """Which side of an actor is decided first."""

    HEIGHT_FOR_WIDTH = "height-for-width"
    WIDTH_FOR_HEIGHT = "width-for-height"


class TextDirection(Choice):
    LTR = "ltr"
    RTL = "rtl"


class LayoutState:
    __slots__ = (
        "arranged",
        "checked",
        "derived",
        "expanding",
        "expands",
        "fitted",
        "followers",
        "glide",
        "last",
        "manager",
        "members",
        "reach",
        "rtl",
        "sizes",
        "slot",
        "told",
    )

    def __init__(self) -> None:
        #: Minimum and natural sizes, by axis and the size across.
        self.sizes: dict[tuple[int, float | None], tuple[float, float]] = {}
        #: Whether any of `sizes` came from the children.
        self.derived = False
        #: None for fixed positions, whose measure is kept in `reach`.
        self.manager: LayoutManager | None = None
        self.reach: Reach | None = None
        #: The size in which the manager last placed the children; None if it must do so again.
        self.arranged: tuple[float, float] | None = None
        #: The children as the manager sees them, kept until one of them changes.
        self.members: list[LayoutChild] | None = None
        #: The size and alignments of the last slot, and the box that the actor takes in such a one at the origin.
        self.fitted: tuple[tuple[float, float, Align, Align], Box] | None = None
        #: The room that the parent's manager gave, and its default alignments.
        self.slot: tuple[Box, Align, Align] | None = None
        #: The epoch in which the box was last found to agree with all it depends on.
        self.checked: object = None
        #: How many children expand on each axis, and what this actor adds to its parent's count.
        self.expanding = (0, 0)
        self.expands = (False, False)
        self.rtl = False
        #: The actors whose constraints read this one's box.
        self.followers: WeakSet[Node] | None = None
        self.glide: Glide | None = None
        #: The last box in its present parent, from which easing can start.
        self.last: Box | None = None
        #: The box last announced by `allocation_changed`.
        self.told: Box | None = None


def state_of(node: Node) -> LayoutState:
    if node.layout is None:
        node.layout = LayoutState()
        node.layout.derived = node.box is not None  # a plain leaf's box assumes that it has no children
    return node.layout


def origin(node: Node) -> tuple[float, float]:
    """The x and y that were set. If they are moving unseen, the next tick tells whoever keeps them."""
    values = node.values
    if node.motion is not None:
        node.current()
        if node.mirror is not None and node in node.mirror.moving:
            node.mirror.sampled.add(node)
    return values.get("x") or 0.0, values.get("y") or 0.0


def takes_room(node: Node) -> bool:
    """Whether the parent measures and places a node."""
    return bool(node.values.get("visible", True)) and not node.values.get("floating")


def both_edges(edges: tuple[float, ...], axis: int) -> float:
    return edges[0] + edges[2] if axis else edges[1] + edges[3]


def report(node: Node, error: Exception) -> None:
    """On a stage the next frame raises the error, and layout goes on. Off one, whoever asked gets it."""
    if node.mirror is None:
        raise error
    node.mirror.errors.append(error)
