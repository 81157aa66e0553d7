"""What layout remembers about an actor. `clutterpy.layout` is the only writer.

An actor without a `LayoutState` stands at its own x and y, and no other actor's box depends on it, except through
the state of its parent. Axis 0 is horizontal and axis 1 vertical. `N` is the type of a node.
"""

from __future__ import annotations

from typing import Any, Generic, Protocol, TypeAlias, TypeVar
from weakref import WeakSet

from renderlist.base.choice import Choice

N = TypeVar("N")
N_contra = TypeVar("N_contra", contravariant=True)
#: x, y, width, height
Rect: TypeAlias = tuple[float, float, float, float]


class Align(Choice):
    """Where an actor goes in room that is larger than its natural size."""

    FILL = "fill"
    """The actor is stretched to fill the room."""
    START = "start"
    """The actor goes to the top, or to the side on which text starts."""
    CENTER = "center"
    """The actor goes to the middle of the room."""
    END = "end"
    """The actor goes to the bottom, or to the side on which text ends."""


class RequestMode(Choice):
    """Which of an actor's width and height is decided first, so that the other can depend on it."""

    HEIGHT_FOR_WIDTH = "height-for-width"
    """The width is decided first, as for text that wraps."""
    WIDTH_FOR_HEIGHT = "width-for-height"
    """The height is decided first, as for columns that wrap."""


#: The room that a manager gives a child, and the alignments for a child that has none of its own.
Slot: TypeAlias = tuple[Rect, Align, Align]


class Arranger(Protocol[N]):
    """A layout manager, as the engine calls it."""

    _picks_mode: bool

    @property
    def request_mode(self) -> RequestMode: ...

    @property
    def _eases(self) -> bool: ...

    def _measure(self, node: N, axis: int, across: float | None) -> tuple[float, float]: ...

    def _arrange(self, node: N, width: float, height: float) -> tuple[int, dict[N, Slot]]:
        """The index of the first child whose slot may have changed, and the slots from there on."""

    def _ease(self, node: N, box: Rect) -> Rect: ...


class ChildCache(Protocol[N_contra]):
    """What a container has worked out about its children."""

    def changed(self, child: N_contra) -> None: ...

    def removed(self, child: N_contra) -> None: ...


class LayoutState(Generic[N]):
    __slots__ = (
        "announced",
        "arranged",
        "checked",
        "children",
        "derived",
        "expanding",
        "expands",
        "fitted",
        "followers",
        "last",
        "manager",
        "rtl",
        "sizes",
        "slot",
        "transition",
    )

    def __init__(self) -> None:
        #: Minimum and natural sizes, by axis and the size across.
        self.sizes: dict[tuple[int, float | None], tuple[float, float]] = {}
        #: Whether any of `sizes` came from the children.
        self.derived = False
        #: None for fixed positions.
        self.manager: Arranger[N] | None = None
        #: `Members` under a manager, and `ChildExtents` at fixed positions.
        self.children: ChildCache[N] | None = None
        #: The size in which the manager last placed the children; None if it must do so again.
        self.arranged: tuple[float, float] | None = None
        #: The size and alignments of the last slot, and the box that the actor takes in such a one at the origin.
        self.fitted: tuple[tuple[float, float, Align, Align], Rect] | None = None
        self.slot: Slot | None = None
        #: The epoch in which the box was last found to agree with all it depends on.
        self.checked: object = None
        #: How many children expand on each axis, and what this actor adds to its parent's count.
        self.expanding = (0, 0)
        self.expands = (False, False)
        self.rtl = False
        #: The actors whose constraints read this one's box.
        self.followers: WeakSet[N] | None = None
        #: Its `BoxTransition`, under a manager that eases.
        self.transition: Any = None
        #: The last box in its present parent, from which easing can start.
        self.last: Rect | None = None
        #: The box last announced by `allocation_changed`.
        self.announced: Rect | None = None
