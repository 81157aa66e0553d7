"""Constraints: rules that take an actor's position or size from another actor."""

from __future__ import annotations

from math import ceil, floor
from typing import TYPE_CHECKING, Any, Unpack
from weakref import WeakSet, ref

from renderlist import InvalidValueError
from renderlist.base.checks import numbers
from renderlist.base.choice import Choice

from ..animation.attachment import Attachment
from ..core.checks import converted, flag, fraction, number
from ..core.flags import Feature
from ..core.layout_state import Rect
from ..core.node import Node
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from . import engine
from .changes import forget_box, note_disturbance
from .cycles import refuse_cycle, sourced
from .state import state_of
from .trampoline import new_epoch

if TYPE_CHECKING:
    from ..core.forward import Actor


class AlignAxis(Choice):
    """The axes on which an `AlignConstraint` moves its actor."""

    X = "x"
    """Only the horizontal position is changed."""
    Y = "y"
    """Only the vertical position is changed."""
    BOTH = "both"
    """Both the horizontal and the vertical position are changed."""


class BindCoordinate(Choice):
    """What a `BindConstraint` copies from its source."""

    X = "x"
    """The position of the left edge."""
    Y = "y"
    """The position of the top edge."""
    WIDTH = "width"
    """The width and nothing else."""
    HEIGHT = "height"
    """The height and nothing else."""
    POSITION = "position"
    """Both x and y."""
    SIZE = "size"
    """Both the width and the height."""
    ALL = "all"
    """The position and the size."""


class Edge(Choice):
    """One of the four sides of a box."""

    LEFT = "left"
    """The side with the least x."""
    TOP = "top"
    """The side with the least y."""
    RIGHT = "right"
    """The side with the greatest x."""
    BOTTOM = "bottom"
    """The side with the greatest y."""


_EDGES = {edge: index for index, edge in enumerate(Edge)}
_BOUND = dict(zip(BindCoordinate, ((0,), (1,), (2,), (3,), (0, 1), (2, 3), (0, 1, 2, 3)), strict=True))


def _actor(value: Actor | None, name: str) -> Actor | None:
    if value is not None:
        if not isinstance(getattr(value, "_node", None), Node):
            raise InvalidValueError(f"{name} must be an Actor, not {value!r}")
        value._node.check_usable()
    return value


class _Source(Property["Actor | None", "Actor | None"]):
    def store(self, state: Any, value: Actor | None) -> None:
        for node in state.owner._users():
            refuse_cycle(node, [value])
        super().store(state, value)


def _source_changed(constraint: Constraint) -> None:
    if constraint.source is not None:
        _followers(constraint.source._node)
        sourced.add(ref(constraint, sourced.discard))


class Constraint(Attachment):
    """A rule that adjusts the box that layout gave an actor, from that of another. Subclasses override `constrain`."""

    __slots__ = ("_nodes",)

    source = _Source(_actor, None, on_change=_source_changed)
    """The actor to follow, which may be any but the constrained one and its descendants. None turns the rule off."""
    enabled = Property(flag, True)
    """Whether the constraint is applied."""

    def __init__(self, source: Bindable[Actor | None] = None, **properties: Unpack[ConstraintKeywords]) -> None:
        self._nodes: WeakSet[Node] = WeakSet()
        super().__init__(**with_defaults(properties, source=source))

    def constrain(self, box: Rect, source: Rect) -> Rect:
        """Return the actor's new x, y, width and height from its own and its source's, all in its parent's space."""
        return box

    def _users(self) -> list[Node]:
        return [node for node in self._nodes if not node.dead and self in node.values.get("constraints", ())]

    def _changed(self, name: str) -> None:
        new_epoch()
        for node in self._users():
            if note_disturbance(node):
                forget_box(node)

    def _constrain(self, node: Node, box: Rect) -> Rect:
        source = self.source
        if source is None or source._node.dead or not self.enabled:
            return box
        x, y, width, height = numbers(self.constrain(box, self._locate(node, source._node)), 4, "a constrained box")
        return x, y, max(width, 0.0), max(height, 0.0)

    def _locate(self, node: Node, source: Node) -> Rect:
        """The source's allocation in the space of the node's parent. Transforms do not count."""
        follow(node, source)
        x, y, width, height = engine.allocation(source)
        if source.parent is not node.parent:
            ours, theirs = list(node.lineage())[1:], list(source.lineage())
            while ours and theirs and ours[-1] is theirs[-1]:
                del ours[-1], theirs[-1]
            x = y = 0.0
            for sign, between in ((1, theirs), (-1, ours)):
                for each in between:
                    follow(node, each)
                    across, down = engine.position(each)
                    x, y = x + sign * across, y + sign * down
        return x, y, width, height


class AlignConstraint(Constraint):
    """Aligns the actor with its source, as to centre it there."""

    __slots__ = ()

    axis = Property(converted(AlignAxis), AlignAxis.BOTH)
    """Whether the actor is aligned horizontally, vertically or both ways."""
    factor = Property(fraction, 0.5)
    """Where the actor goes in its source: 0 is the left or top, 0.5 the middle, and 1 the right or bottom."""

    def __init__(
        self,
        source: Bindable[Actor | None] = None,
        axis: Bindable[AlignAxis | str] = "both",
        factor: Bindable[float] = 0.5,
        **properties: Unpack[AlignConstraintKeywords],
    ) -> None:
        super().__init__(source, **with_defaults(properties, axis=axis, factor=factor))

    def constrain(self, box: Rect, source: Rect) -> Rect:
        x, y, width, height = box
        if self.axis is not AlignAxis.Y:
            x = source[0] + (source[2] - width) * self.factor
        if self.axis is not AlignAxis.X:
            y = source[1] + (source[3] - height) * self.factor
        return _whole_pixels(x, y, width, height)


class BindConstraint(Constraint):
    """Copies a coordinate, or several, from the source, and adds `offset` to each."""

    __slots__ = ()

    coordinate = Property(converted(BindCoordinate), BindCoordinate.ALL)
    """Which parts of the source's position and size are copied."""
    offset = Property(number, 0.0)
    """The logical pixels that are added to each value that is copied."""

    def __init__(
        self,
        source: Bindable[Actor | None] = None,
        coordinate: Bindable[BindCoordinate | str] = "all",
        offset: Bindable[float] = 0,
        **properties: Unpack[BindConstraintKeywords],
    ) -> None:
        super().__init__(source, **with_defaults(properties, coordinate=coordinate, offset=offset))

    def constrain(self, box: Rect, source: Rect) -> Rect:
        bound = _BOUND[self.coordinate]
        return _whole_pixels(*(source[index] + self.offset if index in bound else box[index] for index in range(4)))


class _SnapEdge(Property[Edge, Edge | str]):
    def store(self, state: Any, value: Edge) -> None:
        _check_parallel(value, state.values[self.name])
        super().store(state, value)


class SnapConstraint(Constraint):
    """Moves the actor's `from_edge` to the source's `to_edge`, plus `offset`. The opposite edge stays."""

    __slots__ = ()

    from_edge = _SnapEdge(converted(Edge), Edge.RIGHT)
    """The edge of the constrained actor that is moved."""
    to_edge = _SnapEdge(converted(Edge), Edge.RIGHT)
    """The edge of the source that it is moved to. The two must be parallel."""
    offset = Property(number, 0.0)
    """How far to the right of or below the source's edge it goes, in logical pixels."""

    def __init__(
        self,
        source: Bindable[Actor | None],
        from_edge: Bindable[Edge | str],
        to_edge: Bindable[Edge | str],
        offset: Bindable[float] = 0,
        **properties: Unpack[SnapConstraintKeywords],
    ) -> None:
        super().__init__(source, **with_defaults(properties, from_edge=from_edge, to_edge=to_edge, offset=offset))
        _check_parallel(self.from_edge, self.to_edge)

    def constrain(self, box: Rect, source: Rect) -> Rect:
        edges = _edges(box)
        edges[_EDGES[self.from_edge]] = _edges(source)[_EDGES[self.to_edge]] + self.offset
        return edges[0], edges[1], edges[2] - edges[0], edges[3] - edges[1]


def _check_parallel(first: Edge, second: Edge) -> None:
    if (_EDGES[first] - _EDGES[second]) % 2:
        raise InvalidValueError(f"a {first} edge cannot snap to a {second} edge; they must be parallel")


def _edges(box: Rect) -> list[float]:
    return [box[0], box[1], box[0] + box[2], box[1] + box[3]]


def _whole_pixels(x: float, y: float, width: float, height: float) -> Rect:
    left, top = floor(x + 1e-6), floor(y + 1e-6)
    return left, top, ceil(x + width - 1e-6) - left, ceil(y + height - 1e-6) - top


def follow(node: Node, source: Node) -> None:
    _followers(source).add(node)


def _followers(source: Node) -> WeakSet[Node]:
    state = state_of(source)
    if state.followers is None:
        state.followers = WeakSet()
        source.features |= Feature.FOLLOWED
    return state.followers


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from typing import TypedDict

    class ConstraintKeywords(TypedDict, total=False):
        enabled: Bindable[bool]

    class AlignConstraintKeywords(ConstraintKeywords, total=False):
        pass

    class BindConstraintKeywords(ConstraintKeywords, total=False):
        pass

    class SnapConstraintKeywords(ConstraintKeywords, total=False):
        pass
else:
    ConstraintKeywords = dict
    AlignConstraintKeywords = dict
    BindConstraintKeywords = dict
    SnapConstraintKeywords = dict
