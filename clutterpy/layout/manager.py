"""The base of layout managers, and what they see of a child."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from math import ceil, isfinite
from operator import itemgetter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple
from weakref import WeakSet

from renderlist import UsageError
from renderlist.base.checks import finite, within
from renderlist.base.choice import Choice

from ..animation.attachment import Attachment
from ..animation.easing import curve
from ..core.node import Node
from ..core.properties import Property, converted, length
from . import changes, sizes
from . import transition as glide
from .state import NO_EDGES, Align, Box, RequestMode, state_of, takes_room

if TYPE_CHECKING:
    from ..actor import Actor


class Orientation(Choice):
    HORIZONTAL = "horizontal"
    VERTICAL = "vertical"

    @property
    def other(self) -> Orientation:
        return ORIENTATIONS[self is Orientation.HORIZONTAL]


ORIENTATIONS = HORIZONTAL, VERTICAL = Orientation.HORIZONTAL, Orientation.VERTICAL
_FILL = Align.FILL
_MINIMUM, _NATURAL = itemgetter(0), itemgetter(1)


class Request(NamedTuple):
    """The least room that something can do with on one axis, and the room that it would like."""

    minimum: float
    natural: float


class LayoutChild:
    """A child that takes room, as a manager sees it. Its sizes include its margins."""

    __slots__ = ("_lead", "_memo", "_node", "_slot")

    def __init__(self, node: Node) -> None:
        self._node = node
        self._slot: tuple[Box, Align, Align] | None = None
        #: What a manager has worked out about the child alone. A change to the child makes another of these.
        self._memo: Any = None
        #: The axis that it decides first, its request there, and its own alignment.
        self._lead: tuple[Orientation, float, float, Align | None] | None = None

    @property
    def actor(self) -> Actor:
        return self._node.owner

    @property
    def natural_size(self) -> tuple[float, float]:
        (_, width), (_, height) = sizes.requests(self._node)
        return width, height

    def measure(self, orientation: Orientation | str, across: float | None = None) -> Request:
        """The width or height that the child asks for, given the other if that is decided."""
        return tuple.__new__(Request, sizes.measure(self._node, _axis(orientation), across))

    def expands(self, orientation: Orientation | str) -> bool:
        """Whether the child asks for a share of spare room."""
        return state_of(self._node).expands[_axis(orientation)]

    def place(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        x_align: Align | str = Align.FILL,
        y_align: Align | str = Align.FILL,
    ) -> None:
        """Give the child room. The alignments apply where it has none of its own."""
        if not (type(x) is type(y) is type(width) is type(height) is float and isfinite(x + y + width + height)):
            x, y, width, height = finite(x, "x"), finite(y, "y"), finite(width, "width"), finite(height, "height")
        self._slot = (
            (x, y, width if width > 0 else 0.0, height if height > 0 else 0.0),
            x_align if type(x_align) is Align else Align(x_align),
            y_align if type(y_align) is Align else Align(y_align),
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


class LayoutManager(Attachment):
    """Places the children of each actor whose `layout` it is. Subclasses override `measure` and `arrange`.

    Both work inside the actor's padding, and from left to right. A change to any `Property` lays out again.
    """

    __slots__ = ("_containers",)

    #: Whether places are mirrored in a right-to-left container.
    mirrors: ClassVar[bool] = True

    easing_duration = Property(length, 0.0, doc="Seconds that a child takes to reach a new place.")
    easing_mode = Property(converted(curve), curve("ease-out-cubic"))

    def __init__(self, **properties: Any) -> None:
        self._containers: WeakSet[Node] = WeakSet()
        super().__init__(**properties)

    @property
    def request_mode(self) -> RequestMode:
        """That of a container which sets none itself."""
        return RequestMode.HEIGHT_FOR_WIDTH

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        """The minimum and natural width or height, given the other if it is decided. Here, the largest child's."""
        return largest([child.measure(orientation, across) for child in children])

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        """Call `place` on each child. One that is not placed stands at its own x and y."""

    def queue_relayout(self) -> None:
        """Say that `measure` or `arrange` would now answer differently."""
        for node in self._users():
            node.check_usable()
            state = state_of(node)
            state.arranged = state.members = None
            changes.invalidate(node)

    def _users(self) -> list[Node]:
        return [node for node in self._containers if node.layout is not None and node.layout.manager is self]

    def _changed(self, name: str) -> None:
        self.queue_relayout()

    def _serve(self, node: Node) -> None:
        if not hasattr(self, "_containers"):
            raise UsageError(f"{type(self).__name__}.__init__ must call super().__init__()")
        self._containers.add(node)

    def _measure(self, node: Node, axis: int, across: float | None) -> tuple[float, float]:
        minimum, natural = self.measure(_children(node), ORIENTATIONS[axis], across)
        return within(minimum, "a layout's minimum size"), within(natural, "a layout's natural size")

    def _arrange(self, node: Node, width: float, height: float) -> dict[Node, tuple[Box, Align, Align]]:
        top, right, bottom, left = node.values.get("padding", NO_EDGES)
        width, height, children = max(width - left - right, 0.0), max(height - top - bottom, 0.0), _children(node)
        for child in children:
            child._slot = None
        self.arrange(children, width, height)
        mirrored, slots = self.mirrors and state_of(node).rtl, {}
        if not (mirrored or left or top):
            return {child._node: child._slot for child in children if child._slot is not None}
        for child in children:
            if child._slot is not None:
                (x, y, across, down), x_align, y_align = child._slot
                room = left + (width - x - across if mirrored else x), top + y, across, down
                slots[child._node] = room, x_align, y_align
        return slots

    def _ease(self, node: Node, box: Box) -> Box:
        if duration := self.easing_duration:
            return glide.ease(node, box, duration, self.easing_mode)
        state_of(node).glide = None
        return box


class FixedLayout(LayoutManager):
    """Each child stands at its own x and y, at its natural size. An actor without a `layout` does the same."""

    __slots__ = ()
    mirrors = False

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        axis = _axis(orientation)
        minimum, natural = sizes.Reach([child._node for child in children]).measure()[2 * axis : 2 * axis + 2]
        return minimum, natural


def _axis(orientation: Orientation | str) -> int:
    return int(orientation is not HORIZONTAL and (orientation is VERTICAL or Orientation(orientation) is VERTICAL))


def _children(node: Node) -> list[LayoutChild]:
    state = state_of(node)
    if state.members is None:
        state.members = [LayoutChild(child) for child in node.children or () if takes_room(child)]
    return state.members.copy()


def largest(requests: Sequence[tuple[float, float]]) -> tuple[float, float]:
    if len(requests) == 1:
        return requests[0][0], requests[0][1]
    return max(map(_MINIMUM, requests), default=0.0), max(map(_NATURAL, requests), default=0.0)


def split(room: float, count: int) -> list[float]:
    """Equal shares in whole pixels. The first take the remainder."""
    each, rest = divmod(max(room, 0.0), count or 1)
    return [each + min(max(rest - index, 0.0), 1.0) for index in range(count)]


def share(room: float, requests: Sequence[tuple[float, float]], expanding: Sequence[bool]) -> list[float]:
    """Minimums come first; then natural sizes, smallest shortfall first; the rest goes to those that expand."""
    if len(requests) == 1:  # as in most buttons and frames
        natural = requests[0][1]
        if natural <= room and not expanding[0]:
            return [natural]
    given = [minimum for minimum, _ in requests]
    spare = max(room - sum(given), 0.0)
    shortfalls = [natural - minimum for minimum, natural in requests]
    if sum(shortfalls) <= spare + 1e-6:  # rounding must not make text wrap
        given = [natural for _, natural in requests]
        spare = room - sum(given)
    else:
        for served, index in enumerate(sorted(range(len(given)), key=lambda index: max(shortfalls[index], 0.0))):
            part = min(ceil(spare / (len(given) - served)), shortfalls[index], spare) if spare else 0.0
            given[index] += part
            spare -= part
    if takers := [*compress(range(len(expanding)), expanding)]:
        for index, part in zip(takers, split(spare, len(takers)), strict=True):
            given[index] += part
    return given
