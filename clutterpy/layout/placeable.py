"""The part of `Actor` that concerns position and size."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from numbers import Real
from threading import get_ident
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, overload

from renderlist import InvalidValueError
from renderlist.base.help import describe_attributes

from ..core.checks import converted, flag, instance_of, length, number, optional
from ..core.flags import Blocks, Dirty
from ..core.layout_state import Align, RequestMode
from ..core.node import Node
from ..core.observable import Bindable
from ..core.properties import Property, PropertyObject
from ..core.signals import SignalSlot
from . import changes, engine, grid
from .constraints import Constraint, refuse_cycle
from .manager import FixedLayout, LayoutManager
from .state import NO_EDGES, TextDirection, state_of

# Most positions and sizes are small whole numbers. Sharing their floats spares a plain actor a tenth of its memory.
_WHOLE_COUNT = 4096
_WHOLE = tuple(map(float, range(_WHOLE_COUNT)))
# Looking these up in their classes would show when thousands of actors move.
_POSE, _BLOCKS_DIRECT_MOVE = Dirty.POSE, Blocks.DIRECT_MOVE


@describe_attributes
class Allocation(NamedTuple):
    """A box by its edges."""

    x1: float
    y1: float
    x2: float
    y2: float

    @property
    def width(self) -> float:
        return self.x2 - self.x1

    @property
    def height(self) -> float:
        return self.y2 - self.y1


def _coordinate(value: Any, name: str) -> Any:
    if type(value) is int and abs(value) < 10**9:
        return _WHOLE[value] if 0 <= value < _WHOLE_COUNT else float(value)
    return None if value is None else number(value, name)


def _extent(value: Any, name: str) -> Any:
    if type(value) is int and 0 <= value < _WHOLE_COUNT:
        return _WHOLE[value]
    return None if value is None else length(value, name)


class Coordinate(Property[float, float | None]):
    """An x or y. It reads as the allocated one where a manager or constraint decides it, and None unsets it."""

    def __init__(self, index: int) -> None:
        super().__init__(_coordinate, 0.0, Dirty.GEOMETRY)
        self._index = index

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: PropertyObject, owner: type) -> float: ...
    def __get__(self, instance: Any, owner: type) -> Any:
        if instance is None:
            return self
        node = instance._node
        if node.layout is not None and engine.is_placed_by_others(node):
            return engine.allocation(node)[self._index]
        return (node.values if node.motion is None else node.current()).get(self.name) or 0.0

    def __set__(self, instance: Any, value: Bindable[float | None]) -> None:
        node: Node = instance._node
        host, parent = node.host, node.parent
        if (
            node.features & _BLOCKS_DIRECT_MOVE
            or host is None
            or parent is None
            or host.thread != get_ident()
            or not host.options.direct_moves
        ):
            return Property.__set__(self, instance, value)
        if type(value) is int and 0 <= value < _WHOLE_COUNT:
            value = _WHOLE[value]
        elif not (type(value) is float and -1e300 < value < 1e300):
            if value is None:
                return Property.__set__(self, instance, value)
            value = self.check(value, self.name)
        values = node.values
        if values.get(self.name) != value:
            values[self.name] = value
            if node.box is not None:
                node.box = values.get("x") or 0.0, values.get("y") or 0.0, node.box[2], node.box[3]
                if node.layout is not None:
                    node.layout.last = node.box
            if parent.layout is not None:
                changes.child_moved(parent, node)
            if node.dirty:
                node.dirty |= _POSE
            else:
                node.dirty = _POSE
                host.dirty.append(node)

    def store(self, state: Any, value: float) -> None:
        pins = state.values.get(self.name) is None and value == 0
        super().store(state, value)
        if pins:
            changes.moved(state)


class Extent(Property[float, float | None]):
    """A width or height. It reads as the allocated one, and None sets it back to the natural one."""

    def __init__(self, index: int) -> None:
        super().__init__(_extent, -1.0, Dirty.GEOMETRY)
        self._index = index

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: PropertyObject, owner: type) -> float: ...
    def __get__(self, instance: Any, owner: type) -> Any:
        return self if instance is None else engine.allocation(instance._node)[self._index]


class Constraints(Property[tuple[Constraint, ...], Constraint | Iterable[Constraint]]):
    def store(self, state: Any, value: tuple[Constraint, ...]) -> None:
        refuse_cycle(state, [each.source for each in value])
        super().store(state, value)


def _constraints(value: Constraint | Iterable[Constraint], name: str) -> tuple[Constraint, ...]:
    items = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return tuple(instance_of(Constraint)(each, f"each of {name}") for each in items)


def edges(value: float | Sequence[float], name: str) -> tuple[float, float, float, float]:
    """Top, right, bottom and left, from one to four lengths as in CSS."""
    given: Any = [value] if isinstance(value, Real) else value
    if not isinstance(given, tuple | list) or not 1 <= len(given) <= 4:
        raise InvalidValueError(f"{name} must be one to four numbers, from the top clockwise, not {value!r}")
    order = ((0, 0, 0, 0), (0, 1, 0, 1), (0, 1, 2, 1), (0, 1, 2, 3))[len(given) - 1]
    top, right, bottom, left = (length(given[index], name) for index in order)
    return top, right, bottom, left


def _needs_state(actor: Placeable) -> None:
    state_of(actor._node)


def _manager_changed(actor: Placeable) -> None:
    manager = actor.layout
    if manager is not None:
        manager._serve(actor._node)
    state_of(actor._node).manager = None if type(manager) is FixedLayout else manager
    changes.rearrange(actor._node)


def _padding_changed(actor: Placeable) -> None:
    changes.rearrange(actor._node)


def _constraints_changed(actor: Placeable) -> None:
    state_of(actor._node)
    for constraint in actor.constraints:
        constraint._nodes.add(actor._node)


def _expand_changed(actor: Placeable) -> None:
    changes.recount_expanding(actor._node)


def _floating_changed(actor: Placeable) -> None:
    changes.floating_changed(actor._node)


def _direction_changed(actor: Placeable) -> None:
    changes.inherit_direction(actor._node)


class Placeable(PropertyObject):
    __slots__ = ()
    _knows_both_sizes: ClassVar[bool] = False
    _node: Node

    x = Coordinate(0)
    y = Coordinate(1)
    width = Extent(2)
    height = Extent(3)
    min_width = Property(optional(length), None, Dirty.GEOMETRY, on_change=_needs_state)
    """Unless `width` is set."""
    min_height = Property(optional(length), None, Dirty.GEOMETRY, on_change=_needs_state)
    natural_width = Property(optional(length), None, Dirty.GEOMETRY, on_change=_needs_state)
    natural_height = Property(optional(length), None, Dirty.GEOMETRY, on_change=_needs_state)
    request_mode = Property(optional(converted(RequestMode)), None, Dirty.GEOMETRY, on_change=_needs_state)
    margin = Property(edges, NO_EDGES, Dirty.GEOMETRY, on_change=_needs_state)
    """Room outside the allocation."""
    padding = Property(edges, NO_EDGES, Dirty.PAINT, on_change=_padding_changed)
    """Room inside it, round content and children."""
    x_align = Property(optional(converted(Align)), None, Dirty.GEOMETRY)
    """None leaves it to the parent's layout."""
    y_align = Property(optional(converted(Align)), None, Dirty.GEOMETRY)
    x_expand = Property(optional(flag), None, on_change=_expand_changed)
    """None: if any visible child does."""
    y_expand = Property(optional(flag), None, on_change=_expand_changed)
    text_direction = Property(optional(converted(TextDirection)), None, on_change=_direction_changed)
    """None: that of the parent."""
    layout = Property(optional(instance_of(LayoutManager)), None, on_change=_manager_changed)
    floating = Property(flag, False, on_change=_floating_changed)
    """Stand at x and y, outside the parent's layout, size and padding."""
    cell = Property(optional(grid.cell), None, Dirty.GEOMETRY)
    """In a grid: (column, row[, columns, rows])."""
    constraints = Constraints(_constraints, (), Dirty.GEOMETRY, on_change=_constraints_changed)
    """Applied in order."""

    allocation_changed = SignalSlot[[Allocation]]()
    """Emitted in the frame in which an actor on a stage gets a new allocation."""

    @property
    def allocation(self) -> Allocation:
        """The actor's box in its parent, inside its margins and before transforms. It is always up to date."""
        x, y, width, height = engine.allocation(self._node)
        return Allocation(x, y, x + width, y + height)

    @property
    def content_box(self) -> Allocation:
        """The part of the actor inside its padding, in its own space."""
        _, _, width, height = engine.allocation(self._node)
        top, right, bottom, left = self._node.values.get("padding", NO_EDGES)
        x2, y2 = width - right, height - bottom
        return tuple.__new__(Allocation, (left, top, left if x2 < left else x2, top if y2 < top else y2))

    @property
    def is_right_to_left(self) -> bool:
        """Whether the actor's `text_direction`, its own or inherited, is "rtl"."""
        return self._node.layout is not None and self._node.layout.rtl

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        """The natural size of what the actor itself paints. Override it; a side that is given is already decided."""
        return 0.0, 0.0

    def minimum_content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        """Override it if the content can do with less than `content_size`."""
        return self.content_size(width, height)

    def _content_request(self, axis: int, width: float | None, height: float | None) -> tuple[float, float]:
        """One side of `minimum_content_size` and of `content_size`, for a class that `_knows_both_sizes`."""
        raise NotImplementedError

    def queue_relayout(self) -> None:
        """Say that `content_size` would now answer differently."""
        self._node.check_usable()
        if not changes.asks_in_vain(self._node):
            changes.invalidate(self._node)

    def _geometry_changed(self, name: str) -> None:
        node = self._node
        if name in ("x", "y"):
            return changes.moved(node)
        if name == "visible" and node.layout is not None:
            changes.recount_expanding(node)
        changes.invalidate(node)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from typing import TypedDict

    class PlaceableKeywords(TypedDict, total=False):
        x: Bindable[float | None]
        y: Bindable[float | None]
        min_width: Bindable[float | None]
        min_height: Bindable[float | None]
        natural_width: Bindable[float | None]
        natural_height: Bindable[float | None]
        request_mode: Bindable[RequestMode | str | None]
        margin: Bindable[float | Sequence[float]]
        padding: Bindable[float | Sequence[float]]
        x_align: Bindable[Align | str | None]
        y_align: Bindable[Align | str | None]
        x_expand: Bindable[bool | None]
        y_expand: Bindable[bool | None]
        text_direction: Bindable[TextDirection | str | None]
        floating: Bindable[bool]
        cell: Bindable[Sequence[int] | None]
        constraints: Bindable[Constraint | Iterable[Constraint]]
