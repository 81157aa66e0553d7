"""The rows of a table. A row has cells for the columns in view, and makes the others when someone asks for them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from ...actor import Actor
from ...core.checks import length
from ...core.properties import Property
from ...core.signals import report
from ...layout import BinLayout, LayoutChild, LayoutManager, Orientation, changes
from ...layout.child import HORIZONTAL
from ...layout.manager import largest
from ..label import Label
from ..widget import Widget
from .columns import ShownColumn
from .common import an_actor, put_after
from .item_view import ItemView
from .list_row import ItemLabel, ListRow, _same

# How far above and below a cell its clip reaches.
_TALL = 10_000.0


class Cells(LayoutManager):
    """One manager lays out the header and every row."""

    __slots__ = ("columns", "edges", "frozen", "is_mirrored", "offset", "shown")

    widths = Property[tuple[float, ...], Iterable[float]](lambda value, name: tuple(value), ())
    #: The widths follow from the table's own, so what it asks for must not follow from them.
    least_width = Property(length, 0.0)

    def __init__(self) -> None:
        super().__init__()
        self.columns: Sequence[ShownColumn] = ()
        #: Where each column starts, and where the last one ends.
        self.edges = [0.0]
        #: The indices of the columns that rows must have cells for, in order.
        self.shown: tuple[int, ...] = ()
        #: How many columns stay where they are, and how far the others have been scrolled under them.
        self.frozen, self.offset, self.is_mirrored = 0, 0.0, False

    def divide(self, widths: Sequence[float]) -> None:
        self.edges, self.widths = list(accumulate(widths, initial=0.0)), widths

    def column_at(self, x: float) -> int:
        """The index of the column that is seen at a distance from the start of a row, or of the nearest."""
        x -= self.offset * (x - self.offset < self.edges[self.frozen])
        return min(max(bisect_right(self.edges, x) - 1, 0), len(self.widths) - 1)

    def span(self, first: int, last: int) -> tuple[float, float]:
        """From where to where some columns are seen, as distances from the start of a row."""
        edges, seam = self.edges, self.edges[self.frozen] + self.offset
        start = edges[first] + self.offset if first < self.frozen else max(edges[first], seam)
        return start, edges[last + 1] + self.offset if last < self.frozen else max(edges[last + 1], seam)

    def pin(self, cell: Actor, index: int) -> None:
        """Keep a frozen cell in its place, and cut another off where it passes under those."""
        width, covered = self.widths[index], self.span(index, index)[0] - self.edges[index]
        shift = covered if index < self.frozen else 0.0
        cell.translation_x = -shift if self.is_mirrored else shift
        if covered > shift:
            cell.clip = 0.0 if self.is_mirrored else covered, -_TALL, max(width - covered, 0.0), 2 * _TALL
        elif cell.clip is not None:
            cell.clip = None

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        if orientation is HORIZONTAL:
            return self.least_width, self.least_width
        widths = self.widths
        return largest([child.measure(orientation, widths[index]) for child, index in self._paired(children)])

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        edges, widths = self.edges, self.widths
        for child, index in self._paired(children):
            y_align = "center" if isinstance(child.actor, Label) else "fill"
            child.place(edges[index], 0, widths[index], height, "fill", y_align)

    def _paired(self, children: Sequence[LayoutChild]) -> Iterable[tuple[LayoutChild, int]]:
        """Each child with the index of its column."""
        row = children[0].actor.parent if children else None
        return zip(children, row.indices if isinstance(row, TableRow) else range(len(self.widths)), strict=False)


class CellLabel(ItemLabel):
    """For `:nth-child` and its kin, a cell counts among all the columns, and not among the cells that exist."""

    __slots__ = ("place_in_list",)
    place_in_list: tuple[int, int]


class CellBox(Widget):
    """Holds what a column's `create` has made."""

    __slots__ = ("place_in_list",)
    place_in_list: tuple[int, int]


class TableRow(ListRow):
    __slots__ = ("_cells", "_pinned", "_shared", "indices")
    has_cells = True

    def __init__(self, view: ItemView, shared: Cells) -> None:
        self._shared = shared
        self._cells: dict[int, Widget] = {}
        #: The columns that it has cells for.
        self.indices: tuple[int, ...] = ()
        self._pinned: object = None
        super().__init__(view, role="row", layout=shared)

    def show(self, item: Any, rebuild: bool) -> None:
        columns = self._shared.columns
        if (rebuild or not self._cells) and self.indices != self._shared.shown:
            self._keep_cells(self._shared.shown)
        for index, cell in self._cells.items():
            if type(cell) is CellLabel:
                cell.show_text(columns[index].text_of(item))
            else:
                self._fill_made(cell, columns[index], item, rebuild)
        if (skipped := len(columns) - len(self._cells)) and (host := self._node.host) is not None:
            host.counts["cells_skipped"] += skipped

    def pin(self) -> None:
        shared = self._shared
        if self._pinned != (state := (shared.frozen, shared.offset, shared.is_mirrored, shared.widths, self.indices)):
            self._pinned = state
            for index, cell in self._cells.items():
                shared.pin(cell, index)

    def follow_columns(self) -> None:
        """Have cells for the columns that are now in view. A complete row stays so, as its cells may be in use."""
        if len(self._cells) < len(self._shared.columns):
            self._fill_in(self._shared.shown)

    def complete(self) -> None:
        """Have a cell for every column, until the row is used for another item."""
        self._fill_in(tuple(range(len(self._shared.columns))))

    def clear(self) -> None:
        for cell in self._cells.values():
            if cell._node.children:
                self._empty(cell)

    def blank(self) -> None:
        self._cells, self.indices, self._pinned = {}, (), self._pinned and ()
        super().blank()

    @property
    def _incarnation(self) -> int:
        # Screen readers ask this before they look at the cells, and are told of them all.
        self.complete()
        return self.releases

    def _default_name(self) -> str:
        self.complete()
        return ", ".join(name for cell in self.children if isinstance(cell, Widget) and (name := cell.accessible_name))

    def _fill_in(self, indices: tuple[int, ...]) -> None:
        if self.index >= 0 and self._cells and indices != self.indices and not self.is_destroyed:
            for index, cell in self._keep_cells(indices).items():
                assert isinstance(cell, Label)  # a column with `create` is never left out
                cell.text = self._shared.columns[index].text_of(self.item)
            if self._pinned is not None:
                self.pin()

    def _fill_made(self, cell: Widget, column: ShownColumn, item: Any, rebuild: bool) -> None:
        if column.create is not None and (rebuild or not cell.children or not _same(item, self.item)):
            self._empty(cell)
            try:
                cell.add_child(an_actor(column.create(item), "what create returns"))
            except Exception as error:  # one bad value leaves one empty cell
                report(error)

    def _cell_for(self, index: int, spare: Widget | None) -> Widget:
        return _cell_for(self._shared.columns[index], spare)

    def _keep_cells(self, indices: tuple[int, ...]) -> dict[int, Widget]:
        """Have cells for just these columns. Returns those that are new to their columns."""
        old, wanted, new, previous = self._cells, set(indices), {}, None
        spare = [cell for index, cell in old.items() if index not in wanted]
        self._cells, self.indices = {}, indices
        for index in indices:
            if (cell := old.get(index)) is None:
                column = self._shared.columns[index]
                cell = new[index] = self._cell_for(index, spare.pop() if spare and column.create is None else None)
                if isinstance(cell, CellLabel | CellBox):
                    cell.place_in_list = index, len(self._shared.columns)
                put_after(self, cell, previous)
            previous = self._cells[index] = cell
        for cell in spare:
            cell.destroy()
        changes.start_over(self._node)
        return new

    def _empty(self, cell: Actor) -> None:
        if cell.children:
            self._give_up_focus()
            cell.children[0].destroy()


def _cell_for(column: ShownColumn, spare: Widget | None) -> Widget:
    if column.create is not None:
        layout = BinLayout(x_align=column.align, y_align="center")
        return CellBox(role="cell", classes="cell", layout=layout, min_width=0)
    align = column.text_align
    if isinstance(spare, Label):
        spare.text_align = align
        return spare
    return CellLabel(role="cell", classes="cell", text_align=align, min_width=0)
