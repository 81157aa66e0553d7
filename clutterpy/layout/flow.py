"""Children in lines that wrap."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, nan
from typing import Any, NamedTuple

from ..core.properties import Property, converted, flag, length, optional
from .manager import HORIZONTAL, VERTICAL, LayoutChild, LayoutManager, Orientation, largest
from .state import Align, RequestMode

# Sums of fractions must not cost a pixel or a line.
_SLACK = 1e-6


class _Item(NamedTuple):
    """What no size of the container changes about a child."""

    settings: tuple[Orientation, bool]
    minimum: float
    natural: float
    x_align: Align
    y_align: Align
    #: The last room along the line, and how thick the child is in it.
    thickness: list[float]


#: A child, where it starts along its line, and its room there.
Line = list[tuple[LayoutChild, float, float]]


class FlowLayout(LayoutManager):
    """Rows that wrap at the container's width, or columns that wrap at its height."""

    __slots__ = ()

    orientation = Property(converted(Orientation), HORIZONTAL)
    column_spacing = Property(length, 0.0)
    row_spacing = Property(length, 0.0)
    snap_to_grid = Property(flag, False, doc="Divide each line into equal cells that hold the largest child.")
    homogeneous = Property(flag, False, doc="Have every child fill its cell.")
    min_column_width = Property(length, 0.0, doc="With the next three, bounds for the cells that children snap to.")
    max_column_width = Property(optional(length), None)
    min_row_height = Property(length, 0.0)
    max_row_height = Property(optional(length), None)

    def __init__(self, orientation: Orientation | str = HORIZONTAL, *, spacing: float = 0, **properties: Any) -> None:
        spacing = length(spacing, "spacing")
        super().__init__(**{"orientation": orientation, "column_spacing": spacing, "row_spacing": spacing} | properties)

    @property
    def request_mode(self) -> RequestMode:
        return RequestMode.WIDTH_FOR_HEIGHT if self.orientation is VERTICAL else RequestMode.HEIGHT_FOR_WIDTH

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        if not children:
            return 0.0, 0.0
        if orientation is self.orientation:
            requests = [child.measure(orientation) for child in children]
            natural = self._cell(children) * len(children) if self.snap_to_grid else sum(each[1] for each in requests)
            return largest(requests)[0], natural + self._spacing(orientation) * (len(children) - 1)
        lines = self._lines(children, self.measure(children, self.orientation, None)[1] if across is None else across)
        total = sum(map(self._thickness, lines)) + self._spacing(orientation) * (len(lines) - 1)
        return total, total

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        vertical, offset = self.orientation is VERTICAL, 0.0
        for line in self._lines(children, height if vertical else width):
            thickness = self._thickness(line)
            near, thick = float(ceil(offset - _SLACK)), float(ceil(thickness - _SLACK))
            for child, start, room in line:
                start, room = float(ceil(start - _SLACK)), float(ceil(room - _SLACK)) if room > 0 else 0.0
                item = child._memo
                box = (near, start, thick, room) if vertical else (start, near, room, thick)
                child._slot = box, item.x_align, item.y_align
            offset += thickness + self._spacing(self.orientation.other)

    def _spacing(self, orientation: Orientation) -> float:
        return self.row_spacing if orientation is VERTICAL else self.column_spacing

    def _align(self, child: LayoutChild, orientation: Orientation) -> Align:
        if self.homogeneous or child.expands(orientation):
            return Align.FILL
        actor, parent = child.actor, child.actor.parent
        contrary = (
            orientation is HORIZONTAL and parent is not None and parent.is_right_to_left != actor.is_right_to_left
        )
        return Align.END if contrary else Align.START

    def _cell(self, children: Sequence[LayoutChild]) -> float:
        natural = largest([child.measure(self.orientation) for child in children])[1]
        if self.orientation is VERTICAL:
            return max(min(natural, self.max_row_height or natural), self.min_row_height)
        return max(min(natural, self.max_column_width or natural), self.min_column_width)

    def _thickness(self, line: Line) -> float:
        along, most = self.orientation, 0.0
        for child, _, room in line:
            last = child._memo.thickness
            if last[0] != room:
                taken = child._takes(along, ceil(room - _SLACK), self._align(child, along))
                last[:] = room, child.measure(along.other, taken).natural
            if last[1] > most:
                most = last[1]
        return most

    def _items(self, children: Sequence[LayoutChild]) -> list[_Item]:
        settings = self.orientation, self.homogeneous
        for child in children:
            if child._memo is None or child._memo.settings != settings:
                aligns = self._align(child, HORIZONTAL), self._align(child, VERTICAL)
                child._memo = _Item(settings, *child.measure(settings[0]), *aligns, [nan, 0.0])
        return [child._memo for child in children]

    def _lines(self, children: Sequence[LayoutChild], room: float) -> list[Line]:
        spacing, items = self._spacing(self.orientation), self._items(children)
        if self.snap_to_grid:
            count = max(int((room + spacing + _SLACK) // (self._cell(children) + spacing or 1.0)), 1)
            pitch = (room + spacing) / count
            rows = (children[first : first + count] for first in range(0, len(children), count))
            return [[(child, index * pitch, pitch - spacing) for index, child in enumerate(row)] for row in rows]
        lines: list[Line] = []
        start = 0.0
        for child, item in zip(children, items, strict=True):
            size = item.natural if item.natural <= room else max(item.minimum, room)
            if not lines or start + size > room + _SLACK:
                lines.append([])
                start = 0.0
            lines[-1].append((child, start, size))
            start += size + spacing
        return lines
