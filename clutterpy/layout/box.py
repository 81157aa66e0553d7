"""Children in one line, or on top of each other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from ..core.checks import converted, flag, length, optional
from ..core.layout_state import Align
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from .child import HORIZONTAL, VERTICAL, LayoutChild, Orientation, expanding
from .manager import LayoutManager, all_get_natural, largest, largest_request, share, split
from .members import MANY, fold, resume_arranging
from .sizes import first_axis, measure
from .state import origin, state_of

_FILL, _CENTER = Align.FILL, Align.CENTER


def _across(expands: tuple[bool, bool]) -> Align:
    return _FILL if True in expands else _CENTER


#: The sums of the children's minimum and natural lengths, and whether any of many children expands.
_Totals = tuple[float, float, bool]


class BoxLayout(LayoutManager):
    """Places children in one row or column.

    Across the line, a child that expands on either axis fills the room, and any other is centred.
    """

    __slots__ = ()
    _is_incremental = True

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

    def __init__(
        self, orientation: Bindable[Orientation | str] = HORIZONTAL, **properties: Unpack[BoxLayoutKeywords]
    ) -> None:
        super().__init__(**with_defaults(properties, orientation=orientation))

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        if orientation is not self.orientation:
            return (
                largest_request(children, orientation, None)
                if across is None
                else self._measure_across(children, across)
            )
        gaps = self.spacing * max(len(children) - 1, 0)
        if self.homogeneous:
            least, most = fold(
                children,
                ("widest", across),
                (0.0, 0.0),
                lambda most, first: largest([most, *self._requests(children[first:], across)]),
            )
            return gaps + least * len(children), gaps + most * len(children)
        minimum, natural, _ = self._total_requests(children, across)
        return gaps + minimum, gaps + natural

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        vertical, spacing, reverse, align = self.orientation is VERTICAL, self.spacing, self.reverse, self.align
        room, across = (height, width) if vertical else (width, height)
        if len(children) >= MANY and self._all_get_natural(children, room, across):
            first = resume_arranging(children, (across, reverse and room))
            lengths = [natural for _, natural in self._requests(children[first:], across)]
        else:
            first, lengths = 0, self._lengths(children, room, across)
        offset = children[first - 1]._end if first else 0.0
        narrows = type(self)._narrow is not BoxLayout._narrow
        for child, size in zip(children[first:], lengths, strict=True):
            start = room - offset - size if reverse else offset
            expands = (child._node.layout or state_of(child._node)).expands
            default, along = align or self._align_across(child, expands), _FILL if expands[vertical] else _CENTER
            child._end = offset = offset + (size + spacing)
            if narrows:
                start, size = self._narrow(child, start, size)
            if vertical:
                child.place(0.0, start, across, size, default, along)
            else:
                child.place(start, 0.0, size, across, along, default)

    def _align_across(self, child: LayoutChild, expands: tuple[bool, bool]) -> Align:
        """Where a child goes across the line if neither it nor `align` says."""
        return _across(expands)

    def _total_requests(self, children: Sequence[LayoutChild], across: float | None) -> _Totals:
        def step(totals: _Totals, first: int) -> _Totals:
            minimum, natural, expands = totals
            for least, most in self._requests(children[first:], across):
                minimum, natural = minimum + least, natural + most
            if len(children) >= MANY:
                expands = expands or True in expanding(children[first:], self.orientation is VERTICAL)
            return minimum, natural, expands

        return fold(children, ("totals", across), (0.0, 0.0, False), step)

    def _all_get_natural(self, children: Sequence[LayoutChild], room: float, across: float | None) -> bool:
        """Whether there are many children, and `_lengths` would give each its natural size whatever the others are."""
        if len(children) < MANY or self.homogeneous:
            return False
        return all_get_natural(room - self.spacing * (len(children) - 1), *self._total_requests(children, across))

    def _measure_across(self, children: Sequence[LayoutChild], room: float) -> tuple[float, float]:
        """The size across a line that is `room` long."""
        other = 0 if self.orientation is VERTICAL else 1
        if len(children) == 1:  # as in most buttons
            return measure(children[0]._node, other, self._lengths(children, room, None)[0])
        if len(children) < MANY or not self._all_get_natural(children, room, None):
            lengths = zip(children, self._lengths(children, room, None), strict=True)
            return largest([measure(child._node, other, length) for child, length in lengths])

        def step(most: tuple[float, float], first: int) -> tuple[float, float]:
            pairs = zip(children[first:], self._requests(children[first:], None), strict=True)
            return largest([most, *(measure(child._node, other, natural) for child, (_, natural) in pairs)])

        return fold(children, "thickness", (0.0, 0.0), step)

    def _narrow(self, child: LayoutChild, start: float, size: float) -> tuple[float, float]:
        """The part of its share of the line in which a child is aligned."""
        return start, size

    def _requests(self, children: Sequence[LayoutChild], across: float | None) -> list[tuple[float, float]]:
        axis, other, side = (1, HORIZONTAL, "height") if self.orientation is VERTICAL else (0, VERTICAL, "width")
        requests, align = [], None if across is None else self.align
        for child in children:
            node, taken = child._node, None
            if across is not None and node.values.get(side) is None and (axis or first_axis(node)):
                taken = child._takes(other, across, align or _across((node.layout or state_of(node)).expands))
            requests.append(measure(node, axis, taken))
        return requests

    def _lengths(self, children: Sequence[LayoutChild], room: float, across: float | None) -> list[float]:
        requests, count = self._requests(children, across), len(children)
        if count > 1:
            room -= self.spacing * (count - 1)
        if self.homogeneous:
            return split(max(room, largest(requests)[0] * count), count)
        return share(room, requests, expanding(children, self.orientation is VERTICAL))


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
