"""Children in one line, or on top of each other."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..core.properties import Property, converted, flag, length, optional
from .manager import HORIZONTAL, VERTICAL, LayoutChild, LayoutManager, Orientation, largest, share, split
from .sizes import measure
from .state import Align, origin, state_of

_FILL, _CENTER = Align.FILL, Align.CENTER


def _across(expands: tuple[bool, bool]) -> Align:
    return _FILL if True in expands else _CENTER


class BoxLayout(LayoutManager):
    """A row or a column. Across it, a child that expands on either axis fills; any other is centred."""

    __slots__ = ()

    orientation = Property(converted(Orientation), HORIZONTAL)
    spacing = Property(length, 0.0)
    homogeneous = Property(flag, False, doc="Give every child the same room.")
    reverse = Property(flag, False, doc="Pack from the far end, the first child outermost.")
    align = Property(optional(converted(Align)), None, doc="Across the line, for children with no alignment of theirs.")

    def __init__(self, orientation: Orientation | str = HORIZONTAL, **properties: Any) -> None:
        super().__init__(orientation=orientation, **properties)

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        if orientation is not self.orientation:
            if across is None:
                return largest([child.measure(orientation) for child in children])
            lengths = zip(children, self._lengths(children, across, None), strict=True)
            return largest([child.measure(orientation, length) for child, length in lengths])
        requests = self._requests(children, across)
        if self.homogeneous:
            requests = [largest(requests)] * len(requests)
        gaps = self.spacing * max(len(children) - 1, 0)
        return gaps + sum(each[0] for each in requests), gaps + sum(each[1] for each in requests)

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        vertical, spacing, reverse, align = self.orientation is VERTICAL, self.spacing, self.reverse, self.align
        room, across = (height, width) if vertical else (width, height)
        offset = 0.0
        for child, size in zip(children, self._lengths(children, room, across), strict=True):
            start = room - offset - size if reverse else offset
            expands = state_of(child._node).expands
            default, along = _across(expands), _FILL if expands[vertical] else _CENTER
            offset += size + spacing
            start, size = self._narrow(child, start, size)
            if vertical:
                child.place(0.0, start, across, size, align or default, along)
            else:
                child.place(start, 0.0, size, across, along, align or default)

    def _narrow(self, child: LayoutChild, start: float, size: float) -> tuple[float, float]:
        """The part of its share of the line in which a child is aligned."""
        return start, size

    def _requests(self, children: Sequence[LayoutChild], across: float | None) -> list[tuple[float, float]]:
        axis, other, align = int(self.orientation is VERTICAL), self.orientation.other, self.align
        requests, side = [], "height" if axis else "width"
        for child in children:
            node, taken = child._node, None
            if across is not None and node.values.get(side) is None:
                taken = child._takes(other, across, align or _across(state_of(node).expands))
            requests.append(measure(node, axis, taken))
        return requests

    def _lengths(self, children: Sequence[LayoutChild], room: float, across: float | None) -> list[float]:
        orientation, requests = self.orientation, self._requests(children, across)
        room -= self.spacing * (len(children) - 1)
        if self.homogeneous:
            return split(max(room, largest(requests)[0] * len(children)), len(children))
        axis = orientation is VERTICAL
        return share(room, requests, [state_of(child._node).expands[axis] for child in children])


class BinLayout(LayoutManager):
    """Layers. On each axis a child fills the room if it expands, and is centred if not; an x or y pins it there."""

    __slots__ = ()
    mirrors = False

    x_align = Property(optional(converted(Align)), None, doc="For children with no alignment of theirs.")
    y_align = Property(optional(converted(Align)), None)

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        for child in children:
            values, (x, y) = child._node.values, origin(child._node)
            x_rest, y_rest = self.x_align or Align.CENTER, self.y_align or Align.CENTER
            if values.get("x") is not None:
                x_rest = Align.END if child.actor.is_right_to_left else Align.START
            if values.get("y") is not None:
                y_rest = Align.START
            x_align = Align.FILL if child.expands(HORIZONTAL) else x_rest
            child.place(x, y, width - x, height - y, x_align, Align.FILL if child.expands(VERTICAL) else y_rest)
