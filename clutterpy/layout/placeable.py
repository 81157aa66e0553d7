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
from .cycles import refuse_cycle
from .manager import FixedLayout, LayoutManager
from .state import NO_EDGES, TextDirection, state_of

if TYPE_CHECKING:
    from .constraints import Constraint

# Most positions and sizes are small whole numbers. Sharing their floats spares a plain actor a tenth of its memory.
_WHOLE_COUNT = 4096
_WHOLE = tuple(map(float, range(_WHOLE_COUNT)))
# Looking these up in their classes would show when thousands of actors move.
_POSE, _BLOCKS_DIRECT_MOVE = Dirty.POSE, Blocks.DIRECT_MOVE


@describe_attributes
class Allocation(NamedTuple):
    """A rectangle given by its edges, in logical pixels, such as the one that layout gives an actor."""

    x1: float
    """The position of the left edge."""
    y1: float
    """The position of the top edge."""
    x2: float
    """The position of the right edge."""
    y2: float
    """The position of the bottom edge."""

    @property
    def width(self) -> float:
        """The distance from the left edge to the right one."""
        return self.x2 - self.x1

    @property
    def height(self) -> float:
        """The distance from the top edge to the bottom one."""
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


class Constraints(Property["tuple[Constraint, ...]", "Constraint | Iterable[Constraint]"]):
    def store(self, state: Any, value: tuple[Constraint, ...]) -> None:
        refuse_cycle(state, [each.source for each in value])
        super().store(state, value)


def _constraints(value: Constraint | Iterable[Constraint], name: str) -> tuple[Constraint, ...]:
    from .constraints import Constraint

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
    node, manager = actor._node, actor.layout
    if manager is not None:
        manager._serve(node)
        # A bare group is drawn without being measured, but an eased layout must know the box that it leaves.
        if (host := node.host) is not None and host.unmeasured:
            for child in host.unmeasured.intersection(node.children or ()):
                engine.allocation(child)
    state_of(node).manager = None if type(manager) is FixedLayout else manager
    changes.rearrange(node)


def _padding_changed(actor: Placeable) -> None:
    changes.padding_changed(actor._node)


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
    #: Whether `content_size` may be other than this class's own.
    _overrides_content_size: ClassVar[bool] = False
    _knows_both_sizes: ClassVar[bool] = False
    _node: Node

    x = Coordinate(0)
    """The position of the actor's left edge in its parent, in logical pixels.

    Where a layout manager or a constraint places the actor, it reads as their result. Assigning None unsets it.
    """
    y = Coordinate(1)
    """The position of the actor's top edge in its parent, in logical pixels.

    Where a layout manager or a constraint places the actor, it reads as their result. Assigning None unsets it.
    """
    width = Extent(2)
    """The actor's width in logical pixels. It reads as what layout has given, which may be more than was set.

    Until it is set, and after None is assigned, the actor asks for the width of its content.
    """
    height = Extent(3)
    """The actor's height in logical pixels. It reads as what layout has given, which may be more than was set.

    Until it is set, and after None is assigned, the actor asks for the height of its content.
    """
    min_width = Property(optional(length), None, Dirty.GEOMETRY, on_change=_needs_state)
    """The least width that layout may give the actor while `width` is not set. None leaves it to the content."""
    min_height = Property(optional(length), None, Dirty.GEOMETRY, on_change=_needs_state)
    """The least height that layout may give the actor while `height` is not set. None leaves it to the content."""
    natural_width = Property(optional(length), None, Dirty.GEOMETRY, on_change=_needs_state)
    """The width that the actor asks for while `width` is not set. None leaves it to the content."""
    natural_height = Property(optional(length), None, Dirty.GEOMETRY, on_change=_needs_state)
    """The height that the actor asks for while `height` is not set. None leaves it to the content."""
    request_mode = Property(optional(converted(RequestMode)), None, Dirty.GEOMETRY, on_change=_needs_state)
    """Which of the width and the height is decided first. None leaves it to the actor's `layout`, or else the width."""
    margin = Property(edges, NO_EDGES, Dirty.GEOMETRY, on_change=_needs_state)
    """The room kept free round the actor, in logical pixels: one to four numbers from the top clockwise, as in CSS."""
    padding = Property(edges, NO_EDGES, Dirty.PAINT, on_change=_padding_changed)
    """The room between the actor's edges and its content and children: one to four numbers, as for `margin`."""
    x_align = Property(optional(converted(Align)), None, Dirty.GEOMETRY)
    """Where the actor goes horizontally in the room that it is given. None leaves it to the parent's layout."""
    y_align = Property(optional(converted(Align)), None, Dirty.GEOMETRY)
    """Where the actor goes vertically in the room that it is given. None leaves it to the parent's layout."""
    x_expand = Property(optional(flag), None, on_change=_expand_changed)
    """Whether the actor asks for a share of spare width. With None, it does if any visible child does."""
    y_expand = Property(optional(flag), None, on_change=_expand_changed)
    """Whether the actor asks for a share of spare height. With None, it does if any visible child does."""
    text_direction = Property(optional(converted(TextDirection)), None, on_change=_direction_changed)
    """Whether text and layout run from left to right or from right to left. None takes the parent's direction."""
    layout = Property(optional(instance_of(LayoutManager)), None, on_change=_manager_changed)
    """The layout manager that places the actor's children. With None, each stands at its own `x` and `y`."""
    floating = Property(flag, False, on_change=_floating_changed)
    """Whether the actor stands at its `x` and `y` whatever the parent's layout and padding, and takes no room there."""
    cell = Property(optional(grid.cell), None, Dirty.GEOMETRY)
    """The actor's place in a `GridLayout`: (column, row), or (column, row, columns, rows) to span several.

    With None, it takes the next free cell.
    """
    constraints = Constraints(_constraints, (), Dirty.GEOMETRY, on_change=_constraints_changed)
    """The rules that adjust the actor's position or size from those of other actors, applied in order after layout."""

    allocation_changed = SignalSlot[[Allocation]]()
    """Emitted in the frame in which an actor on a stage gets a new allocation."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._overrides_content_size = cls.content_size is not Placeable.content_size or bool(cls.__dictoffset__)

    @property
    def allocation(self) -> Allocation:
        """The box that layout has given the actor in its parent, before transforms. It is always up to date."""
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
        """Return the natural size of what the actor itself paints. Override it in an actor that paints.

        A side that is given is already decided, as the width is when text is asked how tall it wraps.
        """
        return 0.0, 0.0

    def minimum_content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        """Return the least size of what the actor paints. Override it if that is less than `content_size`."""
        return self.content_size(width, height)

    def _content_request(self, axis: int, width: float | None, height: float | None) -> tuple[float, float]:
        """One side of `minimum_content_size` and of `content_size`, for a class that `_knows_both_sizes`."""
        raise NotImplementedError

    def queue_relayout(self) -> None:
        """Have the actor laid out again, because `content_size` would now answer differently."""
        self._node.check_usable()
        if not changes.asks_in_vain(self._node):
            changes.invalidate(self._node)

    def _start_announcing(self) -> None:
        """`allocation_changed` has gained a handler. A box that the last frame showed already is no news to it."""
        node = self._node
        # A group that was never measured would not hear of its children's changes.
        box = None if node.dirty or node.motion is not None else node.box or engine.allocation(node)
        if box is not None and not node.dirty:
            state_of(node).announced = box
        elif node.host is not None:
            state_of(node).announced, node.host.unsettled[node] = None, None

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
