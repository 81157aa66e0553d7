"""Children in rows and columns."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil
from typing import Any

from renderlist import InvalidValueError

from ..core.properties import Property, flag, length, optional
from .manager import HORIZONTAL, VERTICAL, LayoutChild, LayoutManager, Orientation, largest, share, split
from .sizes import measure
from .state import Align, state_of

MAX_SPAN = 1000


def count(value: Any, name: str) -> int:
    if type(value) is not int or not 1 <= value <= MAX_SPAN:
        raise InvalidValueError(f"{name} must be a whole number from 1 to {MAX_SPAN}, not {value!r}")
    return value


def cell(value: Any, name: str) -> tuple[int, int, int, int]:
    if not isinstance(value, tuple | list) or len(value) not in (2, 4) or any(type(each) is not int for each in value):
        raise InvalidValueError(
            f"{name} must be the integers (column, row) or (column, row, columns, rows), not {value!r}"
        )
    column, row, columns, rows = (*value, 1, 1)[:4]
    return column, row, count(columns, f"the columns of {name}"), count(rows, f"the rows of {name}")


class GridLayout(LayoutManager):
    """Each child fills its `cell`. Children without one take the free cells, row by row. Empty lines take no room."""

    __slots__ = ()

    columns = Property(optional(count), None, doc="Where children without a cell start a new row.")
    column_spacing = Property(length, 0.0)
    row_spacing = Property(length, 0.0)
    column_homogeneous = Property(flag, False)
    row_homogeneous = Property(flag, False)

    def __init__(self, *, spacing: float = 0, **properties: Any) -> None:
        spacing = length(spacing, "spacing")
        super().__init__(**{"column_spacing": spacing, "row_spacing": spacing} | properties)

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        spans, rooms = self._spans(children), None
        if orientation is VERTICAL and across is not None:
            rooms = _Lines(self, children, spans[HORIZONTAL], HORIZONTAL, None).rooms(across)
        return _Lines(self, children, spans[orientation], orientation, rooms).total()

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        spans = self._spans(children)
        columns = _Lines(self, children, spans[HORIZONTAL], HORIZONTAL, None).rooms(width)
        rows = _Lines(self, children, spans[VERTICAL], VERTICAL, columns).rooms(height)
        for child, (x, across), (y, down) in zip(children, columns, rows, strict=True):
            child.place(x, y, across, down)

    def _spans(self, children: Sequence[LayoutChild]) -> dict[Orientation, list[range]]:
        """The columns and the rows of each child."""
        cells = [child.actor.cell for child in children]
        taken: set[tuple[int, int]] = set()
        for column, row, columns, rows in filter(None, cells) if None in cells else ():
            taken.update((column + x, row + y) for x in range(columns) for y in range(rows))
        spans: dict[Orientation, list[range]] = {HORIZONTAL: [], VERTICAL: []}
        index, per_row = 0, self.columns
        for each in cells:
            while each is None:
                free = (index % per_row, index // per_row) if per_row else (index, 0)
                each, index = None if free in taken else (*free, 1, 1), index + 1
            spans[HORIZONTAL].append(range(each[0], each[0] + each[2]))
            spans[VERTICAL].append(range(each[1], each[1] + each[3]))
        return spans


class _Lines:
    """The columns, or the rows, that hold anything: what each asks for, and which expand."""

    def __init__(
        self,
        grid: GridLayout,
        children: Sequence[LayoutChild],
        spans: list[range],
        orientation: Orientation,
        widths: list[tuple[float, float]] | None,
    ) -> None:
        vertical = orientation is VERTICAL
        self.spans, self.spacing = spans, grid.row_spacing if vertical else grid.column_spacing
        self.homogeneous = grid.row_homogeneous if vertical else grid.column_homogeneous
        self.sizes = {line: [0.0, 0.0] for line in sorted({line for span in spans for line in span})}
        self.expanding: set[int] = set()
        wide = []
        for index, (child, span) in enumerate(zip(children, spans, strict=True)):
            width = None if widths is None else child._takes(HORIZONTAL, widths[index][1], Align.FILL)
            request = measure(child._node, int(vertical), width)
            expands = state_of(child._node).expands[vertical]
            if len(span) > 1:
                wide.append((span, request, expands))
                continue
            size = self.sizes[span[0]]
            if request[0] > size[0] or request[1] > size[1]:
                size[:] = map(max, size, request)
            if expands:
                self.expanding.add(span[0])
        self._level()
        for span, request, _ in wide:
            self._hold(span, request)
        self._level()
        self.expanding.update(*[span for span, _, expands in wide if expands and self.expanding.isdisjoint(span)])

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

    def rooms(self, room: float) -> list[tuple[float, float]]:
        """Where each child starts, and how far it extends."""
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
        return [(starts[span[0]], ends[span[-1]] - starts[span[0]]) for span in self.spans]
