"""What a layout manager sees of a child."""

from __future__ import annotations

from collections.abc import Sequence
from math import isfinite
from typing import TYPE_CHECKING, Any, NamedTuple

from renderlist.base.checks import finite
from renderlist.base.choice import Choice
from renderlist.base.help import describe_attributes

from ..core.layout_state import Align, Slot
from ..core.node import Node
from . import sizes
from .state import state_of

if TYPE_CHECKING:
    from ..core.forward import Actor


class Orientation(Choice):
    """One of the two directions in which things are lined up or measured."""

    HORIZONTAL = "horizontal"
    """From side to side, which concerns x and the width."""
    VERTICAL = "vertical"
    """From top to bottom, which concerns y and the height."""

    @property
    def other(self) -> Orientation:
        """The orientation at right angles to this one."""
        return ORIENTATIONS[self is Orientation.HORIZONTAL]


ORIENTATIONS = HORIZONTAL, VERTICAL = Orientation.HORIZONTAL, Orientation.VERTICAL
_FILL, _ALIGNS = Align.FILL, {each.value: each for each in Align}


@describe_attributes
class Request(NamedTuple):
    """The least room that something can do with on one axis, and the room that it would like."""

    minimum: float
    """The least size that it can do with, in logical pixels."""
    natural: float
    """The size that it would like, in logical pixels."""


class LayoutChild:
    """A child as a layout manager sees it, in `measure` and `arrange`. Its sizes include its margins."""

    __slots__ = ("_end", "_lead", "_memo", "_node", "_slot")

    def __init__(self, node: Node) -> None:
        self._node = node
        self._slot: Slot | None = None
        #: How far the manager had got after placing it, so that it can go on from there.
        self._end: Any = None
        #: What a manager has worked out about the child alone. A change to the child makes another of these.
        self._memo: Any = None
        #: The axis that it decides first, its request there, and its own alignment.
        self._lead: tuple[Orientation, float, float, Align | None] | None = None

    @property
    def actor(self) -> Actor:
        """The child itself. A manager may read its properties, but not its allocation."""
        return self._node.owner

    @property
    def natural_size(self) -> tuple[float, float]:
        """The width and height that the child would like if it had all the room."""
        (_, width), (_, height) = sizes.requests(self._node)
        return width, height

    def measure(self, orientation: Orientation | str, across: float | None = None) -> Request:
        """Return the width or height that the child asks for. `across` is its other side, if that is decided."""
        return tuple.__new__(Request, sizes.measure(self._node, axis_of(orientation), across))

    def expands(self, orientation: Orientation | str) -> bool:
        """Whether the child asks for a share of spare room."""
        return (self._node.layout or state_of(self._node)).expands[axis_of(orientation)]

    def place(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        x_align: Align | str = Align.FILL,
        y_align: Align | str = Align.FILL,
    ) -> None:
        """Give the child a rectangle of room. The alignments apply where it has none of its own."""
        if not (type(x) is type(y) is type(width) is type(height) is float and isfinite(x + y + width + height)):
            x, y, width, height = finite(x, "x"), finite(y, "y"), finite(width, "width"), finite(height, "height")
        self._slot = (
            (x, y, width if width > 0 else 0.0, height if height > 0 else 0.0),
            x_align if type(x_align) is Align else _align(x_align),
            y_align if type(y_align) is Align else _align(y_align),
        )

    def _takes(self, orientation: Orientation, room: float | None, default: Align) -> float | None:
        """How much of `room` the child will take, if it decides that side first."""
        if room is None:
            return None
        if (lead := self._lead) is None:
            node = self._node
            axis = sizes.first_axis(node)
            own = node.values.get("y_align" if axis else "x_align")
            lead = self._lead = ORIENTATIONS[axis], *sizes.measure(node, axis, None), own
        first, minimum, natural, own = lead
        if first is not orientation:
            return None
        taken = room if room < natural or (own or default) is _FILL else natural
        return taken if taken > minimum else minimum


def expanding(children: Sequence[LayoutChild], axis: int) -> list[bool]:
    """Whether each child asks for a share of spare room."""
    return [(child._node.layout or state_of(child._node)).expands[axis] for child in children]


def axis_of(orientation: Orientation | str) -> int:
    if orientation is HORIZONTAL:
        return 0
    return 1 if orientation is VERTICAL or Orientation(orientation) is VERTICAL else 0


def _align(name: str) -> Align:
    return (type(name) is str and _ALIGNS.get(name)) or Align(name)
