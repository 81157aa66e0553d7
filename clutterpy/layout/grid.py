"""Children in rows and columns."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from typing import TYPE_CHECKING, NamedTuple, Unpack

from renderlist import InvalidValueError

from ..core.checks import flag, length, optional
from ..core.layout_state import Align
from ..core.properties import Property, with_defaults
from .child import HORIZONTAL, VERTICAL, LayoutChild, Orientation, expanding
from .manager import LayoutManager, all_get_natural, largest, share, split
from .members import MANY, fold, remember, resume_arranging
from .sizes import measure

MAX_SPAN = 1000


def count(value: int, name: str) -> int:
    if type(value) is not int or not 1 <= value <= MAX_SPAN:
        raise InvalidValueError(f"{name} must be a whole number from 1 to {MAX_SPAN}, not {value!r}")
    return value


def cell(value: Sequence[int], name: str) -> tuple[int, int, int, int]:
    if not isinstance(value, tuple | list) or len(value) not in (2, 4) or any(type(each) is not int for each in value):
        raise InvalidValueError(
            f"{name} must be the integers (column, row) or (column, row, columns, rows), not {value!r}"
        )
    column, row, columns, rows = (*value, 1, 1)[:4]
    return column, row, count(columns, f"the columns of {name}"), count(rows, f"the rows of {name}")


#: Where something starts, and how far it extends.
_Room = tuple[float, float]
#: What a child asks of the columns or the rows: which of them, its minimum and natural size, and whether it expands.
_Demand = tuple[range, tuple[float, float], bool]


class _Rows(NamedTuple):
    """Totals over the rows of a grid that is filled row by row. The last row, which may still grow, is apart."""

    minimum: float = 0.0
    natural: float = 0.0
    expands: bool = False
    last: tuple[float, float] = 0.0, 0.0


class GridLayout(LayoutManager):
    """Places children in rows and columns. Each fills its `cell`, and those without one take the free cells in order.

    An empty row or column takes no room.
    """

    __slots__ = ()
    _is_incremental = True

    columns = Property(optional(count), None)
    """How many children without a `cell` go in a row before the next is begun. None puts them all in one row."""
    column_spacing = Property(length, 0.0)
    """The gap between columns, in logical pixels."""
    row_spacing = Property(length, 0.0)
    """The gap between rows, in logical pixels."""
    column_homogeneous = Property(flag, False)
    """Whether all columns have the same width."""
    row_homogeneous = Property(flag, False)
    """Whether all rows have the same height."""

    def __init__(self, *, spacing: float = 0, **properties: Unpack[GridLayoutProperties]) -> None:
        spacing = length(spacing, "spacing")
        super().__init__(**with_defaults(properties, column_spacing=spacing, row_spacing=spacing))

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        if per_row := self._fills_rows(children):
            columns = self._total_columns(children, per_row)
            if orientation is HORIZONTAL:
                return columns.total()
            rows = self._total_rows(children, per_row, None if across is None else columns.rooms(across))
            gaps = self.row_spacing * ((len(children) - 1) // per_row)
            return gaps + (rows.minimum + rows.last[0]), gaps + (rows.natural + rows.last[1])
        return (self._columns(children) if orientation is HORIZONTAL else self._rows(children, across)).total()

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        if (per_row := self._fills_rows(children)) and self._arrange_rows(children, per_row, width, height):
            return
        columns, rows = self._columns(children).rooms(width), self._rows(children, width).rooms(height)
        for child, (x, across), (y, down) in zip(children, columns, rows, strict=True):
            child.place(x, y, across, down)

    def _columns(self, children: Sequence[LayoutChild]) -> _Lines:
        def work_out() -> _Lines:
            requests = [measure(child._node, 0, None) for child in children]
            return _Lines(self, self._spans(children)[0], requests, expanding(children, 0), HORIZONTAL)

        return remember(children, "all columns", work_out)

    def _rows(self, children: Sequence[LayoutChild], width: float | None) -> _Lines:
        def work_out() -> _Lines:
            if width is None:
                requests = [measure(child._node, 1, None) for child in children]
            else:
                requests = [*map(_height_in, children, self._columns(children).rooms(width))]
            return _Lines(self, self._spans(children)[1], requests, expanding(children, 1), VERTICAL)

        return remember(children, ("all rows", width), work_out)

    # A long grid that is filled row by row keeps running totals, so that it can grow at its end.

    def _fills_rows(self, children: Sequence[LayoutChild]) -> int | None:
        """The number of columns, if it is such a grid."""
        if len(children) < MANY or self.row_homogeneous or not self.columns:
            return None
        has_cells = fold(
            children, "cells", False, lambda has, first: has or any(c.actor.cell for c in children[first:])
        )
        return None if has_cells else self.columns

    def _total_columns(self, children: Sequence[LayoutChild], per_row: int) -> _Lines:
        def step(known: dict[int, _Demand], first: int) -> dict[int, _Demand]:
            columns = dict(known)
            for index, child in enumerate(children[first:], first):
                column = index % per_row
                span, most, expands = columns.get(column) or (range(column, column + 1), (0.0, 0.0), False)
                most = largest([most, measure(child._node, 0, None)])
                columns[column] = span, most, expands or child.expands(HORIZONTAL)
            return columns

        spans, requests, expands = zip(*fold(children, "columns", dict[int, _Demand](), step).values(), strict=True)
        return _Lines(self, spans, requests, expands, HORIZONTAL)

    def _total_rows(self, children: Sequence[LayoutChild], per_row: int, columns: list[_Room] | None) -> _Rows:
        def step(known: _Rows, first: int) -> _Rows:
            minimum, natural, expands, last = known
            for index, child in enumerate(children[first:], first):
                if not (column := index % per_row):
                    minimum, natural, last = minimum + last[0], natural + last[1], (0.0, 0.0)
                last = largest([last, _height_in(child, columns[column] if columns else None)])
                expands = expands or child.expands(VERTICAL)
            return _Rows(minimum, natural, expands, last)

        return fold(children, ("rows", *(columns or ())), _Rows(), step)

    def _arrange_rows(self, children: Sequence[LayoutChild], per_row: int, width: float, height: float) -> bool:
        """Place the rows from the first changed one on. Returns False unless every row gets its natural height."""
        columns = self._total_columns(children, per_row).rooms(width)
        rows, room = (
            self._total_rows(children, per_row, columns),
            height - self.row_spacing * ((len(children) - 1) // per_row),
        )
        if not all_get_natural(room, rows.minimum + rows.last[0], rows.natural + rows.last[1], rows.expands):
            return False
        first = resume_arranging(children, tuple(columns), lambda count: count - count % per_row)
        y = children[first - 1]._end if first else 0.0
        for start in range(first, len(children), per_row):
            row = list(zip(children[start : start + per_row], columns, strict=False))
            size = largest([_height_in(child, column) for child, column in row])[1]
            for child, (x, across) in row:
                child.place(x, y, across, (y + size) - y)
                child._end = y + (size + self.row_spacing)
            y += size + self.row_spacing
        return True

    def _spans(self, children: Sequence[LayoutChild]) -> tuple[list[range], list[range]]:
        """The columns and the rows of each child."""
        return remember(children, "spans", lambda: _spans([child.actor.cell for child in children], self.columns))


def _spans(cells: list[tuple[int, int, int, int] | None], per_row: int | None) -> tuple[list[range], list[range]]:
    taken: set[tuple[int, int]] = set()
    for column, row, columns, rows in filter(None, cells) if None in cells else ():
        taken.update((column + x, row + y) for x in range(columns) for y in range(rows))
    across, down, index = [], [], 0
    for each in cells:
        while each is None:
            column, row = (index % per_row, index // per_row) if per_row else (index, 0)
            each, index = None if taken and (column, row) in taken else (column, row, 1, 1), index + 1
        column, row, columns, rows = each
        across.append(range(column, column + columns))
        down.append(range(row, row + rows))
    return across, down


def _height_in(child: LayoutChild, column: _Room | None) -> tuple[float, float]:
    return measure(child._node, 1, None if column is None else child._takes(HORIZONTAL, column[1], Align.FILL))


class _Lines:
    """The columns, or the rows, that hold anything: what each asks for, and which expand."""

    def __init__(
        self,
        grid: GridLayout,
        spans: Sequence[range],
        requests: Sequence[tuple[float, float]],
        expands: Sequence[bool],
        orientation: Orientation,
    ) -> None:
        vertical, self.spans = orientation is VERTICAL, spans
        self.spacing = grid.row_spacing if vertical else grid.column_spacing
        self.homogeneous = grid.row_homogeneous if vertical else grid.column_homogeneous
        self.sizes = {line: [0.0, 0.0] for line in sorted(set().union(*spans))}
        self.expanding: set[int] = set()
        wide: list[_Demand] = []
        for span, request, grows in zip(spans, requests, expands, strict=True):
            if span.stop - (line := span.start) > 1:
                wide.append((span, request, grows))
                continue
            size = self.sizes[line]
            if request[0] > size[0]:
                size[0] = request[0]
            if request[1] > size[1]:
                size[1] = request[1]
            if grows:
                self.expanding.add(line)
        self._level()
        if wide:
            for span, request, _ in wide:
                self._hold(span, request)
            self._level()
            self.expanding.update(*[span for span, _, grows in wide if grows and self.expanding.isdisjoint(span)])

    def _level(self) -> None:
        if self.homogeneous:
            most = largest([(least, most) for least, most in self.sizes.values()])
            self.sizes = {line: [*most] for line in self.sizes}

    def _hold(self, span: range, request: tuple[float, float]) -> None:
        """Widen lines until they hold a child that spans them: those that expand, or else all."""
        takers = [line for line in span if line in self.expanding] or list(span)
        for which, size in enumerate(request):
            size -= self.spacing * (len(span) - 1)
            missing = size - sum(self.sizes[line][which] for line in span)
            if missing > 0 and self.homogeneous:
                for line in span:
                    self.sizes[line][which] = max(self.sizes[line][which], ceil(size / len(span)))
            elif missing > 0:
                for line, part in zip(reversed(takers), split(missing, len(takers)), strict=True):
                    self.sizes[line][which] += part

    def _requests(self) -> list[tuple[float, float]]:
        """Under a spanning child, a line may need less at the natural size than at the minimum."""
        return [(least, most) for least, most in self.sizes.values()]

    def total(self) -> tuple[float, float]:
        gaps, requests = self.spacing * max(len(self.sizes) - 1, 0), self._requests()
        return gaps + sum(each[0] for each in requests), gaps + sum(each[1] for each in requests)

    def rooms(self, room: float) -> list[_Room]:
        """The room of each demand."""
        requests = self._requests()
        room -= self.spacing * (len(requests) - 1)
        if self.homogeneous:
            given = split(max(room, largest(requests)[0] * len(requests)), len(requests))
        else:
            given = share(room, requests, [line in self.expanding for line in self.sizes])
        starts, ends, offset = {}, {}, 0.0
        for line, size in zip(self.sizes, given, strict=True):
            starts[line], ends[line] = offset, offset + size
            offset += size + self.spacing
        return [(start := starts[span.start], ends[span.stop - 1] - start) for span in self.spans]


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..core.observable import Bindable
    from .manager import LayoutManagerKeywords

    class GridLayoutProperties(LayoutManagerKeywords, total=False):
        columns: Bindable[int | None]
        column_spacing: Bindable[float]
        row_spacing: Bindable[float]
        column_homogeneous: Bindable[bool]
        row_homogeneous: Bindable[bool]

    class GridLayoutKeywords(GridLayoutProperties, total=False):
        spacing: float
else:
    GridLayoutProperties = dict
