"""The base of layout managers, and the ways in which they share out room."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from math import ceil
from typing import TYPE_CHECKING, Any, ClassVar, Unpack
from weakref import WeakSet, ref

from renderlist import UsageError
from renderlist.base.help import describe_attributes

from ..animation.attachment import Attachment
from ..animation.easing import curve
from ..core.checks import converted, length
from ..core.layout_state import Rect, RequestMode, Slot
from ..core.node import Node
from ..core.properties import Property
from . import changes, sizes, transition
from .child import ORIENTATIONS, LayoutChild, Orientation, axis_of
from .members import MANY, fold, members_of
from .state import NO_EDGES, state_of

_HEIGHT_FOR_WIDTH = RequestMode.HEIGHT_FOR_WIDTH
# Rounding in a sum must not make text wrap.
_SLACK = 1e-6
_set = object.__setattr__


@describe_attributes
class LayoutManager(Attachment):
    """Places the children of each actor whose `layout` it is. Subclasses override `measure` and `arrange`.

    Both work inside the actor's padding, and from left to right. A change to any `Property` lays out again.
    """

    __slots__ = ("_container", "_more_containers")

    mirrors: ClassVar[bool] = True
    """Whether the places that `arrange` gives are mirrored in a right-to-left container."""

    #: Whether `measure` and `arrange` can go on from what they did for the unchanged children at the front.
    _is_incremental: ClassVar[bool] = True
    #: Whether it overrides `request_mode`.
    _picks_mode = False

    easing_duration = Property(length, 0.0)
    """The seconds that a child takes to glide to a new place. With 0, it jumps there."""
    easing_mode = Property(converted(curve), curve("ease-out-cubic"))
    """The easing mode with which a child glides to a new place, such as "ease-out-cubic"."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._picks_mode = cls.request_mode is not LayoutManager.request_mode
        # An override may reorder or filter the children before it passes them on.
        if "_is_incremental" not in vars(cls):
            owners = [next(base for base in cls.__mro__ if name in vars(base)) for name in ("measure", "arrange")]
            cls._is_incremental = all(vars(base).get("_is_incremental", False) for base in owners)

    def __init__(self, **properties: Unpack[LayoutManagerKeywords]) -> None:
        #: Most managers serve one actor, and a weak set costs more than all the rest of them.
        self._container: ref[Node] | None
        self._more_containers: WeakSet[Node] | None
        _set(self, "_container", None)
        _set(self, "_more_containers", None)
        keywords: Any = properties
        super().__init__(**keywords)

    @property
    def request_mode(self) -> RequestMode:
        """Which side of the container is decided first, unless the container has a `request_mode` of its own."""
        return _HEIGHT_FOR_WIDTH

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        """Return the minimum and natural width or height that the children need together.

        `across` is the other side, if that is decided. Unless it is overridden, this gives the largest child's.
        """
        return largest_request(children, orientation, across)

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        """Give each child its room by calling its `place`. One that is not placed stands at its own x and y."""

    def queue_relayout(self) -> None:
        """Have the containers laid out again, because `measure` or `arrange` would now answer differently."""
        for node in self._users():
            node.check_usable()
            if not changes.asks_in_vain(node):
                changes.start_over(node)

    def _users(self) -> list[Node]:
        first = None if self._container is None else self._container()
        users = [first] if first is not None and first.layout is not None and first.layout.manager is self else []
        if self._more_containers:
            users += [node for node in self._more_containers if node.layout and node.layout.manager is self]
        return users

    def _changed(self, name: str) -> None:
        self.queue_relayout()

    def _serve(self, node: Node) -> None:
        if not hasattr(self, "_container"):
            raise UsageError(f"{type(self).__name__}.__init__ must call super().__init__()")
        if self._container is None:
            _set(self, "_container", ref(node))
        elif self._container() is not node:
            if self._more_containers is None:
                self._more_containers = WeakSet()
            self._more_containers.add(node)

    def _measure(self, node: Node, axis: int, across: float | None) -> tuple[float, float]:
        members = members_of(node)
        minimum, natural = self.measure(members if self._is_incremental else members[:], ORIENTATIONS[axis], across)
        if type(minimum) is type(natural) is float and 0 <= minimum <= natural < 1e300:
            return minimum, natural
        return length(minimum, "a layout's minimum size"), length(natural, "a layout's natural size")

    def _arrange(self, node: Node, width: float, height: float) -> tuple[int, dict[Node, Slot]]:
        top, right, bottom, left = node.values.get("padding", NO_EDGES)
        width, height, members = width - left - right, height - top - bottom, members_of(node)
        width, height = width if width > 0 else 0.0, height if height > 0 else 0.0
        mirrored = self.mirrors and node.layout is not None and node.layout.rtl
        members.begin_arranging(width if mirrored else None)
        if self._is_incremental:
            self.arrange(members, width, height)
        else:
            for child in members:
                child._slot = None
            self.arrange(members[:], width, height)
        first, placed = members.end_arranging(node)
        if not (mirrored or left or top):
            return first, {child._node: child._slot for child in placed if child._slot is not None}
        slots = {}
        for child in placed:
            if child._slot is not None:
                (x, y, across, down), x_align, y_align = child._slot
                room = left + (width - x - across if mirrored else x), top + y, across, down
                slots[child._node] = room, x_align, y_align
        return first, slots

    @property
    def _eases(self) -> bool:
        return self.easing_duration > 0

    def _ease(self, node: Node, box: Rect) -> Rect:
        if duration := self.easing_duration:
            return transition.ease(node, box, duration, self.easing_mode)
        state_of(node).transition = None
        return box


class FixedLayout(LayoutManager):
    """Each child stands at its own x and y, at its natural size. An actor without a `layout` does the same."""

    __slots__ = ()
    mirrors = False

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        axis = axis_of(orientation)
        minimum, natural = sizes.ChildExtents([child._node for child in children]).measure()[2 * axis : 2 * axis + 2]
        return minimum, natural


def largest(requests: Sequence[tuple[float, float]]) -> tuple[float, float]:
    least = most = 0.0
    for minimum, natural in requests:
        if minimum > least:
            least = minimum
        if natural > most:
            most = natural
    return least, most


def largest_request(
    children: Sequence[LayoutChild], orientation: Orientation, across: float | None
) -> tuple[float, float]:
    axis = axis_of(orientation)
    if len(children) < MANY:
        return largest([sizes.measure(child._node, axis, across) for child in children])

    def step(most: tuple[float, float], first: int) -> tuple[float, float]:
        return largest([most, *[sizes.measure(child._node, axis, across) for child in children[first:]]])

    return fold(children, ("largest", orientation, across), (0.0, 0.0), step)


def split(room: float, count: int) -> list[float]:
    """Equal shares in whole pixels. The first take the remainder."""
    each, rest = divmod(max(room, 0.0), count or 1)
    if not rest:
        return [each] * count
    return [each + min(max(rest - index, 0.0), 1.0) for index in range(count)]


def all_get_natural(room: float, minimum: float, natural: float, expands: bool) -> bool:
    """Whether `share` gives every request its natural size, from their sums and whether any of them expands."""
    return natural - minimum <= max(room - minimum, 0.0) + _SLACK and not (expands and room > natural)


def share(room: float, requests: Sequence[tuple[float, float]], expanding: Sequence[bool]) -> list[float]:
    """Minimums come first; then natural sizes, smallest shortfall first; the rest goes to those that expand."""
    given, least, most, shortfall = [], 0.0, 0.0, 0.0
    for minimum, natural in requests:
        given.append(natural)
        least, most, shortfall = least + minimum, most + natural, shortfall + (natural - minimum)
    spare = room - least if room > least else 0.0
    if shortfall <= spare + _SLACK:
        spare = room - most
    else:
        given = [minimum for minimum, _ in requests]
        shortfalls = [natural - minimum for minimum, natural in requests]
        for served, index in enumerate(sorted(range(len(given)), key=lambda index: max(shortfalls[index], 0.0))):
            part = min(ceil(spare / (len(given) - served)), shortfalls[index], spare) if spare else 0.0
            given[index] += part
            spare -= part
    if spare > 0 and True in expanding:
        takers = [*compress(range(len(expanding)), expanding)]
        for index, part in zip(takers, split(spare, len(takers)), strict=True):
            given[index] += part
    return given


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypedDict

    from ..core.observable import Bindable

    class LayoutManagerKeywords(TypedDict, total=False):
        easing_duration: Bindable[float]
        easing_mode: Bindable[str | Callable[[float], float]]
else:
    LayoutManagerKeywords = dict
