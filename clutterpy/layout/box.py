"""Children in one line, or on top of each other."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

from ..core.checks import converted, flag, length, optional
from ..core.layout_state import Align
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from .child import HORIZONTAL, ORIENTATIONS, VERTICAL, LayoutChild, Orientation, expanding
from .manager import LayoutManager, all_get_natural, largest, largest_request, share, split
from .members import MANY, fold, resume_arranging
from .sizes import first_axis, measure
from .state import origin, state_of

_FILL, _CENTER = Align.FILL, Align.CENTER

#: A box layout's axis, and its `spacing`, `homogeneous`, `reverse` and `align`.
Line = tuple[int, float, bool, bool, Align | None]
#: The sums of the children's minimum and natural lengths, and whether any of many children expands.
_Totals = tuple[float, float, bool]


class BoxLayout(LayoutManager):
    """Places children in one row or column.

    Across the line, a child that expands on either axis fills the room, and any other is centred.
    """

    __slots__ = ()
    _is_incremental = True
    #: Whether the class keeps these properties, with these defaults.
    _keeps_properties: ClassVar[bool] = True

    orientation = Property(converted(Orientation), HORIZONTAL)
    """Whether the children form a row, which is "horizontal", or a column."""
    spacing = Property(length, 0.0)
    """The gap between neighbouring children, in logical pixels."""
    homogeneous = Property(flag, False)
    """Whether every child gets the same room along the line."""
    reverse = Property(flag, False)
    """Whether the children are placed from the far end, so that the first is at the right or the bottom."""
    align = Property(optional(converted(Align)), None)
    """How children with no alignment of their own are placed across the line. None fills or centres them."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._keeps_properties = BoxLayout._properties.items() <= cls._properties.items()

    def __init__(
        self, orientation: Bindable[Orientation | str] = HORIZONTAL, **properties: Unpack[BoxLayoutKeywords]
    ) -> None:
        keywords: Any = properties
        if orientation is not HORIZONTAL or not self._keeps_properties:
            keywords["orientation"] = orientation
        super().__init__(**keywords)

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        axis, spacing, homogeneous, _, _ = line = line_of(self)
        if orientation is not ORIENTATIONS[axis]:
            if across is None:
                return largest_request(children, orientation, None)
            return _measure_across(line, children, across)
        gaps = spacing * (len(children) - 1) if children else 0.0
        if homogeneous:
            least, most = fold(
                children,
                ("widest", across),
                (0.0, 0.0),
                lambda most, first: largest([most, *_requests(line, children[first:], across)]),
            )
            return gaps + least * len(children), gaps + most * len(children)
        minimum, natural, _ = _total_requests(line, children, across)
        return gaps + minimum, gaps + natural

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        axis, spacing, _, reverse, align = line = line_of(self)
        room, across = (height, width) if axis else (width, height)
        if len(children) >= MANY and _all_get_natural(line, children, room, across):
            first = resume_arranging(children, (across, reverse and room))
            lengths = [natural for _, natural in _requests(line, children[first:], across)]
        else:
            first, lengths = 0, lengths_in(line, children, room, across)
        offset = children[first - 1]._end if first else 0.0
        narrows = type(self)._narrow is not BoxLayout._narrow
        for child, size in zip(children[first:], lengths, strict=True):
            start = room - offset - size if reverse else offset
            expands = (child._node.layout or state_of(child._node)).expands
            default, along = align or self._align_across(child, expands), _FILL if expands[axis] else _CENTER
            child._end = offset = offset + (size + spacing)
            if narrows:
                start, size = self._narrow(child, start, size)
            if axis:
                child.place(0.0, start, across, size, default, along)
            else:
                child.place(start, 0.0, size, across, along, default)

    def _align_across(self, child: LayoutChild, expands: tuple[bool, bool]) -> Align:
        """Where a child goes across the line if neither it nor `align` says."""
        return _FILL if True in expands else _CENTER

    def _narrow(self, child: LayoutChild, start: float, size: float) -> tuple[float, float]:
        """The part of its share of the line in which a child is aligned."""
        return start, size


def line_of(layout: BoxLayout) -> Line:
    """Its properties, read from its state unless a subclass has replaced any."""
    if not layout._keeps_properties:
        return layout.orientation is VERTICAL, layout.spacing, layout.homogeneous, layout.reverse, layout.align
    get: Any = layout._node.values.get
    return get("orientation") is VERTICAL, get("spacing", 0.0), get("homogeneous"), get("reverse"), get("align")


def lengths_in(line: Line, children: Sequence[LayoutChild], room: float, across: float | None) -> list[float]:
    """Each child's share of a line that is `room` long."""
    axis, spacing, homogeneous, _, _ = line
    requests, count = _requests(line, children, across), len(children)
    if count > 1:
        room -= spacing * (count - 1)
    if homogeneous:
        return split(max(room, largest(requests)[0] * count), count)
    # Most lines have room for all, and nothing that would take the rest.
    naturals, total = [], 0.0
    for child, (_, natural) in zip(children, requests):  # noqa: B905
        total += natural
        if total > room or (child._node.layout or state_of(child._node)).expands[axis]:
            return share(room, requests, expanding(children, axis))
        naturals.append(natural)
    return naturals


def _requests(line: Line, children: Sequence[LayoutChild], across: float | None) -> list[tuple[float, float]]:
    axis, _, _, _, align = line
    requests, side = [], "height" if axis else "width"
    for child in children:
        node, taken = child._node, None
        if across is not None and node.values.get(side) is None and (axis or first_axis(node)):
            default = align or (_FILL if True in (node.layout or state_of(node)).expands else _CENTER)
            taken = child._takes(HORIZONTAL if axis else VERTICAL, across, default)
        requests.append(measure(node, axis, taken))
    return requests


def _total_requests(line: Line, children: Sequence[LayoutChild], across: float | None) -> _Totals:
    def step(totals: _Totals, first: int) -> _Totals:
        minimum, natural, expands = totals
        for least, most in _requests(line, children[first:], across):
            minimum, natural = minimum + least, natural + most
        if len(children) >= MANY:
            expands = expands or True in expanding(children[first:], line[0])
        return minimum, natural, expands

    return fold(children, ("totals", across), (0.0, 0.0, False), step)


def _all_get_natural(line: Line, children: Sequence[LayoutChild], room: float, across: float | None) -> bool:
    """Whether `lengths_in` would give each of many children its natural size, whatever the others are."""
    _, spacing, homogeneous, _, _ = line
    room -= spacing * (len(children) - 1)
    return not homogeneous and all_get_natural(room, *_total_requests(line, children, across))


def _measure_across(line: Line, children: Sequence[LayoutChild], room: float) -> tuple[float, float]:
    """The size across a line that is `room` long."""
    other = 1 - line[0]
    if len(children) >= MANY and _all_get_natural(line, children, room, None):
        return fold(children, "thickness", (0.0, 0.0), partial(_thickest, line, children))
    least = most = 0.0
    for child, size in zip(children, lengths_in(line, children, room, None)):  # noqa: B905
        minimum, natural = measure(child._node, other, size)
        least, most = minimum if minimum > least else least, natural if natural > most else most
    return least, most


def _thickest(
    line: Line, children: Sequence[LayoutChild], most: tuple[float, float], first: int
) -> tuple[float, float]:
    pairs = zip(children[first:], _requests(line, children[first:], None), strict=True)
    return largest([most, *(measure(child._node, 1 - line[0], natural) for child, (_, natural) in pairs)])


class BinLayout(LayoutManager):
    """Places children on top of each other, each in the whole of the container.

    On each axis, a child fills the room if it expands, and is centred if not. Setting its `x` or `y` pins it there.
    """

    __slots__ = ()
    _is_incremental = True
    mirrors = False

    x_align = Property(optional(converted(Align)), None)
    """The horizontal alignment of children that have none of their own and do not expand. None centres them."""
    y_align = Property(optional(converted(Align)), None)
    """The vertical alignment of children that have none of their own and do not expand. None centres them."""

    def __init__(self, **properties: Unpack[BinLayoutKeywords]) -> None:
        super().__init__(**with_defaults(properties))

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        for child in children[resume_arranging(children, (width, height)) :]:
            values, (x, y) = child._node.values, origin(child._node)
            x_rest, y_rest = self.x_align or Align.CENTER, self.y_align or Align.CENTER
            if values.get("x") is not None:
                x_rest = Align.END if child.actor.is_right_to_left else Align.START
            if values.get("y") is not None:
                y_rest = Align.START
            x_align = Align.FILL if child.expands(HORIZONTAL) else x_rest
            child.place(x, y, width - x, height - y, x_align, Align.FILL if child.expands(VERTICAL) else y_rest)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .manager import LayoutManagerKeywords

    class BinLayoutKeywords(LayoutManagerKeywords, total=False):
        x_align: Bindable[Align | str | None]
        y_align: Bindable[Align | str | None]

    class BoxLayoutKeywords(LayoutManagerKeywords, total=False):
        spacing: Bindable[float]
        homogeneous: Bindable[bool]
        reverse: Bindable[bool]
        align: Bindable[Align | str | None]
else:
    BinLayoutKeywords = dict
    BoxLayoutKeywords = dict
