"""Children in lines that wrap."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, inf, nan
from typing import TYPE_CHECKING, NamedTuple, Unpack

from ..core.checks import converted, flag, length, optional
from ..core.layout_state import Align, RequestMode
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from .child import HORIZONTAL, VERTICAL, LayoutChild, Orientation
from .manager import LayoutManager, largest_request
from .members import fold, resume_arranging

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


class _Lines(NamedTuple):
    """The index of the last line's first child; the number of lines before it; their thickness together; its own."""

    last_start: int = 0
    gaps: int = 0
    before_last: float = 0.0
    last: float = 0.0


#: A child, where it starts along its line, and its room there.
Line = list[tuple[LayoutChild, float, float]]


class FlowLayout(LayoutManager):
    """Places children in rows that wrap at the container's width, or in columns that wrap at its height."""

    __slots__ = ()
    _is_incremental = True

    orientation = Property(converted(Orientation), HORIZONTAL)
    """Whether the children fill rows, which is "horizontal", or columns."""
    column_spacing = Property(length, 0.0)
    """The horizontal gap between children, in logical pixels."""
    row_spacing = Property(length, 0.0)
    """The vertical gap between children, in logical pixels."""
    snap_to_grid = Property(flag, False)
    """Whether each line is divided into equal cells that hold the largest child."""
    homogeneous = Property(flag, False)
    """Whether every child is stretched to fill its cell."""
    min_column_width = Property(length, 0.0)
    """With `snap_to_grid` in rows, the least width that a cell asks for, in logical pixels."""
    max_column_width = Property(optional(length), None)
    """With `snap_to_grid` in rows, the greatest width that a cell asks for. None sets no limit."""
    min_row_height = Property(length, 0.0)
    """With `snap_to_grid` in columns, the least height that a cell asks for, in logical pixels."""
    max_row_height = Property(optional(length), None)
    """With `snap_to_grid` in columns, the greatest height that a cell asks for. None sets no limit."""

    def __init__(
        self,
        orientation: Bindable[Orientation | str] = HORIZONTAL,
        *,
        spacing: float = 0,
        **properties: Unpack[FlowLayoutProperties],
    ) -> None:
        spacing = length(spacing, "spacing")
        super().__init__(
            **with_defaults(properties, orientation=orientation, column_spacing=spacing, row_spacing=spacing)
        )

    @property
    def request_mode(self) -> RequestMode:
        """Which side of the container is decided first: the width for rows, and the height for columns."""
        return RequestMode.WIDTH_FOR_HEIGHT if self.orientation is VERTICAL else RequestMode.HEIGHT_FOR_WIDTH

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        if not children:
            return 0.0, 0.0
        along = self.orientation
        if self.snap_to_grid:
            length = self._cell(children) * len(children)
        else:
            length = fold(
                children,
                "length",
                0.0,
                lambda total, first: sum((i.natural for i in self._items(children[first:])), total),
            )
        length += self._spacing(along) * (len(children) - 1)
        if orientation is along:
            return largest_request(children, along, None)[0], length
        room = length if across is None else across
        if room >= length and not self.snap_to_grid:
            total = fold(
                children,
                "one line",
                0.0,
                lambda most, first: max(most, self._thickness(self._lines(children[first:], inf)[0])),
            )
        else:
            total = self._measure_across(children, room)
        return total, total

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        vertical = self.orientation is VERTICAL
        length, cell = height if vertical else width, self._cell(children) if self.snap_to_grid else 0.0
        # Later children may join the line of the last unchanged one, so that line is placed again.
        index = resume_arranging(children, (length, cell), lambda count: children[count - 1]._end[0])
        offset = children[index]._end[1] if index else 0.0
        for line in self._lines(children[index:], length, cell):
            thickness, line_start = self._thickness(line), (index, offset)
            near, thick = float(ceil(offset - _SLACK)), float(ceil(thickness - _SLACK))
            index += len(line)
            for child, start, room in line:
                child._end = line_start
                start, room = float(ceil(start - _SLACK)), float(ceil(room - _SLACK)) if room > 0 else 0.0
                item = child._memo
                box = (near, start, thick, room) if vertical else (start, near, room, thick)
                child._slot = box, item.x_align, item.y_align
            offset += thickness + self._spacing(self.orientation.other)

    def _measure_across(self, children: Sequence[LayoutChild], room: float) -> float:
        """The size across all the lines."""
        cell = self._cell(children) if self.snap_to_grid else 0.0

        def step(known: _Lines, _: int) -> _Lines:
            *full, last = self._lines(children[known.last_start :], room, cell)
            before = sum(map(self._thickness, full), known.before_last)
            return _Lines(len(children) - len(last), known.gaps + len(full), before, self._thickness(last))

        lines = fold(children, ("depth", room, cell), _Lines(), step)
        return lines.before_last + lines.last + self._spacing(self.orientation.other) * lines.gaps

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
        natural = largest_request(children, self.orientation, None)[1]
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

    def _lines(self, children: Sequence[LayoutChild], room: float, cell: float = 0.0) -> list[Line]:
        spacing, items = self._spacing(self.orientation), self._items(children)
        if self.snap_to_grid:
            count = max(int((room + spacing + _SLACK) // (cell + spacing or 1.0)), 1)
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


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .manager import LayoutManagerKeywords

    class FlowLayoutProperties(LayoutManagerKeywords, total=False):
        column_spacing: Bindable[float]
        row_spacing: Bindable[float]
        snap_to_grid: Bindable[bool]
        homogeneous: Bindable[bool]
        min_column_width: Bindable[float]
        max_column_width: Bindable[float | None]
        min_row_height: Bindable[float]
        max_row_height: Bindable[float | None]

    class FlowLayoutKeywords(FlowLayoutProperties, total=False):
        spacing: float
else:
    FlowLayoutProperties = dict
