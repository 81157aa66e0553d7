"""A table's current cell and its range of cells, which is the selected rows across a span of columns."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from renderlist import InvalidValueError, Painter
from renderlist.base.help import describe_attributes

from ...core.checks import flag
from ...core.events import KeyPressEvent, PressEvent, ReleaseEvent
from ...core.lifetime import ends_if_destroyed
from ...core.observable import Bindable
from ...core.properties import Property, with_defaults
from ...core.signals import SignalSlot
from ..generic import Items, ItemT
from ..widget import Widget
from .columns import ShownColumn, TableColumn
from .common import index_in, key_for, stage_of
from .data_view import DataView, TableData
from .list_row import ListRow
from .models import chosen, spreadsheet
from .models.chosen import Chosen
from .table_rows import Cells, TableRow

MAX_CELLS = 10_000_000
# To copy more than one row in this many, it is quicker to read the whole column.
_READ_WHOLE = 50


@describe_attributes
class Cell(NamedTuple):
    """One cell of a table."""

    row: int
    """The index of the cell's item in the table's `items`, however the rows are sorted."""
    column: TableColumn
    """The column that the cell is in."""


class RangeRow(TableRow):
    """It paints its part of the range, and the ring round the current cell."""

    __slots__ = ("_marked", "_range", "_ring")

    def __init__(self, view: CellView, shared: Cells) -> None:
        self._range: tuple[int, int] | None = None
        self._ring: int | None = None
        self._marked: object = None
        super().__init__(view, shared)

    def mark(self, columns: tuple[int, int] | None, current: int | None) -> None:
        self._range, self._ring, shared = columns, current, self._shared
        is_plain = columns is None and current is None
        state = None if is_plain else (columns, current, shared.widths, shared.frozen, shared.offset, self.indices)
        if state != self._marked:
            self._marked = state
            for index, cell in self._cells.items():
                cell.toggle_state("selected", columns is not None and columns[0] <= index <= columns[1])
                cell.toggle_state("current", index == current)
            self.queue_redraw()

    def complete(self) -> None:
        super().complete()
        self.mark(self._range, self._ring)

    def paint(self, painter: Painter) -> None:
        if self._range is not None:
            painter.rectangle(*self._box(*self._range), self.accent_color)
        if self._ring is not None and (box := self._box(self._ring, self._ring))[2] >= 4:
            painter.rectangle(*box, self.outline_color, border=2, corner_radius=3)
        super().paint(painter)

    def _box(self, first: int, last: int) -> tuple[float, float, float, float]:
        start, end = self._shared.span(first, last)
        return self.width - end if self.is_right_to_left else start, 0.0, end - start, self.height


def cursor_changed(view: CellView) -> None:
    view._drop_rows()
    view._update()


class CellView(DataView[ItemT]):
    """Rows are selected as in any list. With `selects_cells`, columns are too."""

    __slots__ = ("_across", "_has_cursor", "_told_cells")
    _default_sheet = "views/data/table.css"

    selects_cells = Property(flag, False, on_change=cursor_changed)
    """Whether the user selects cells, and not whole rows. That is always so in an editable table."""

    cell_selection_changed = SignalSlot[[]]()
    """Emitted when the current cell or the range of selected cells has changed."""

    def __init__(
        self, items: Bindable[Items[ItemT] | TableData] = (), **properties: Unpack[CellViewKeywords[ItemT]]
    ) -> None:
        #: Among the columns shown: where the range begins and ends, and that of the current cell.
        self._across = 0, 0, 0
        self._has_cursor = False
        self._told_cells: object = None
        super().__init__(items, **with_defaults(properties))

    @property
    def current_cell(self) -> Cell | None:
        """The cell that the arrow keys move from, or None.

        Assign an index and a column, or its title, to select that cell and scroll to it.
        """
        index = self.current
        if index is None or not (self._has_cursor and self._cells.columns):
            return None
        return Cell(index, self._cells.columns[self._across[2]].column)

    @current_cell.setter
    def current_cell(self, cell: tuple[int, TableColumn | str] | None) -> None:
        if cell is None:
            self.current = None
        else:
            self.select_cells(cell, cell)

    @property
    def selected_columns(self) -> list[TableColumn]:
        """The columns of the selected cells, whose rows are those in `selection`."""
        columns = [shown.column for shown in self._cells.columns]
        return columns[self._span[0] : self._span[1] + 1] if self._has_cursor else columns

    @ends_if_destroyed
    def select_cells(self, first: tuple[int, TableColumn | str], last: tuple[int, TableColumn | str]) -> None:
        """Select the block of cells between two corners, each an index and a column.

        `last` becomes the current cell.
        """
        self._node.check_usable()
        if not self._has_cursor:
            raise InvalidValueError("a table has no current cell unless it is editable or selects_cells is true")
        (start, left), (end, right) = self._place_of(first), self._place_of(last)
        if start != end and self.selection_mode != "multiple":
            raise InvalidValueError(f"cannot select several rows: selection_mode is '{self.selection_mode}'")
        self._origin, self._across = self._model.keys_of([self._model.index_at(start)]), (left, right, right)
        self._go(end, ["shift"])
        self.scroll_to_item(last[0])
        self._reveal_column(right)

    def select_all(self) -> None:
        if self.selection_mode == "multiple":
            self._across = 0, max(len(self._cells.columns) - 1, 0), self._across[2]
        super().select_all()

    def copy(self, *, headers: bool = False) -> None:
        """Put the selected cells on the clipboard, in the order shown and as a spreadsheet reads them."""
        stage, indices, columns = stage_of(self, "a table that copies"), self._selected_rows(), self.selected_columns
        if indices and columns:
            rows = zip(*(spreadsheet.texts_of(self._values_in(column, indices)) for column in columns), strict=True)
            titles = spreadsheet.texts_of(column.title for column in columns)
            stage.clipboard = spreadsheet.to_text([*[titles] * headers, *rows])

    def _values_in(self, column: TableColumn, indices: list[int]) -> Any:
        model = self._model
        whole = model.source.column(column.field) if len(indices) * _READ_WHOLE > model.count > _READ_WHOLE else None
        if isinstance(whole, list):
            return [whole[index] for index in indices]
        if whole is not None and whole.dtype.kind in "biuf":
            return whole[indices]
        return [column._value_of(model.items[index]) for index in indices]

    @property
    def _span(self) -> tuple[int, int]:
        return min(self._across[:2]), max(self._across[:2])

    @property
    def _wants_cursor(self) -> bool:
        return self.selects_cells

    def _is_shown(self, index: int, column: TableColumn) -> bool:
        model = self._model
        return index < model.count and model.position_of(index) >= 0 and column in self.columns and column.visible

    def _place_of(self, cell: Any) -> tuple[int, int]:
        """The position of a cell's row, and the index of its column among those shown."""
        if not isinstance(cell, tuple | list) or len(cell) != 2:
            raise InvalidValueError(f"a cell is an index and a column, such as (0, 'Name'), not {cell!r}")
        self._catch_up()
        position, column = (
            self._model.position_of(index_in(cell[0], "the row", self._model.count)),
            self.column(cell[1]),
        )
        if position < 0 or not column.visible:
            raise InvalidValueError(f"the cell {cell!r} is hidden")
        return position, [shown.column for shown in self._cells.columns].index(column)

    def _selected_rows(self) -> list[int]:
        """Their indices, in the order shown."""
        self._catch_up()
        model, selected = self._model, self._selected or self._current
        if (count := len(selected) * len(self.selected_columns)) > MAX_CELLS:
            raise InvalidValueError(f"{count:,} cells are selected; the limit for this is {MAX_CELLS:,}")
        if len(selected) < 2 or (model.order is None and model.mask is None):
            return [index for index in sorted(selected) if model.position_of(index) >= 0]
        indices = model.indices_in(0, model.length)
        return indices[chosen.mask_of(selected, model.count)[indices]].tolist()  # type: ignore[no-any-return]

    # Showing them

    def _drop_rows(self) -> None:
        super()._drop_rows()
        self._has_cursor = self._wants_cursor

    def _make_headers(self, columns: list[ShownColumn]) -> None:
        old, new = [each.column for each in self._cells.columns], [each.column for each in columns]
        here = self._across[2]
        here = new.index(old[here]) if old and old[here] in new else max(min(here, len(new) - 1), 0)
        if old != new:
            self._across = here, here, here
        super()._make_headers(columns)

    def _new_row(self) -> ListRow:
        return RangeRow(self, self._cells) if self._has_cursor else TableRow(self, self._cells)

    def _suits(self, row: ListRow, position: int) -> bool:
        return ("odd" in row.classes) == position % 2

    def _mark(self, row: ListRow) -> None:
        super()._mark(row)
        if not self._suits(row, position := self._model.position_of(row.index)):
            row.toggle_class("odd", bool(position % 2))
        if self._has_cursor:
            self._mark_cells(row)

    def _mark_cells(self, row: ListRow) -> None:
        if isinstance(row, RangeRow) and self._cells.columns:
            current = self._across[2] if row.index in self._current else None
            row.mark(self._span if row.index in self._selected else None, current)

    def _slide(self, x: float, y: float) -> None:
        super()._slide(x, y)
        if self._has_cursor and (self._selected or self._current):
            for row in self._rows.values():
                self._mark_cells(row)

    def _adopted(self) -> None:
        is_other = self._untold
        super()._adopted()
        if self._has_cursor and not self.is_destroyed:
            before, self._told_cells = self._told_cells, (self._across, *self._current)
            if is_other or (before != self._told_cells and (self._current or before)):
                self._node.emit("cell_selection_changed")

    def _focused_part(self) -> Widget:
        row = super()._focused_part()
        if isinstance(row, RangeRow):
            row.complete()
            return row._cells.get(self._across[2], row)
        return row

    # The pointer and the keys

    @property
    def _taps_toggle(self) -> bool:
        return super()._taps_toggle and not self._has_cursor

    def _aim(self, column: int, modifiers: Collection[str]) -> None:
        extends = "shift" in modifiers and self.selection_mode == "multiple" and bool(self._origin)
        self._across = self._across[0] if extends else column, column, column

    def _point_at(
        self, x: float, y: float, modifiers: Collection[str], toggles: bool = False, onto: Chosen | None = None
    ) -> None:
        if self._has_cursor and self._cells.columns:
            self._aim(self._cells.column_at(self._from_start(x)), modifiers)
        super()._point_at(x, y, modifiers, toggles, onto)

    def _clicked(self, row: ListRow, event: ReleaseEvent) -> None:
        # With the primary key, a click adds a row to the columns that are selected.
        if (
            self._has_cursor
            and self._cells.columns
            and ("shift" in event.modifiers or not (event.modifiers and self._selected))
        ):
            self._aim(self._column_under(event), event.modifiers)
        super()._clicked(row, event)

    def _row_pressed(self, row: ListRow, event: PressEvent) -> None:
        if self._has_cursor and self._cells.columns and event.button == "right" and row.index >= 0:
            column = self._column_under(event)
            if row.index not in self._selected or not self._span[0] <= column <= self._span[1]:
                self._aim(column, ())
                return self._go(self._model.position_of(row.index))
        super()._row_pressed(row, event)

    def _key(self, event: KeyPressEvent) -> None:
        if event.target is not self:
            return super()._key(event)
        if event.matches("primary+c", "ctrl+insert") and self._selected:
            self.copy()
            # A table of rows leaves the keys to the program too, which may have its own idea of a copy.
            return event.stop() if self._has_cursor else None
        if not (self._has_cursor and self._cells.columns and self._model.length) or "alt" in event.modifiers:
            return super()._key(event)
        key, here, last = key_for(self, event), self._across[2], len(self._cells.columns) - 1
        shift, is_far = {"shift"} & set(event.modifiers), bool(set(event.modifiers) - {"shift"})
        position = -1 if self.current is None else self._model.position_of(self.current)
        if key in ("left", "right", "home", "end") and position >= 0:
            column = {"left": 0 if is_far else here - 1, "right": last if is_far else here + 1, "home": 0, "end": last}[
                key
            ]
            if is_far and key in ("home", "end"):
                position = 0 if key == "home" else self._model.length - 1
            event.stop()
            self._move_to(position, min(max(column, 0), last), shift)
        else:
            if key in ("up", "down", "page-up", "page-down") and not is_far:
                self._aim(here, shift)
                self._select(self._selected)
            if not self.is_destroyed:
                super()._key(event)
            if key == "down":  # only Tab leaves the cells, and Up, for the header
                event.stop()

    @ends_if_destroyed
    def _move_to(self, position: int, column: int, modifiers: Collection[str] = ()) -> None:
        index = self._model.index_at(position)
        self._aim(column, modifiers)
        self._go(position, modifiers)
        if index < self._model.count and self._model.position_of(index) >= 0:
            self.scroll_to_item(index)
            self._reveal_column(column)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .column_view import ColumnViewKeywords

    class CellViewKeywords(ColumnViewKeywords[ItemT], total=False):
        selects_cells: Bindable[bool]
        current_cell: tuple[int, TableColumn | str] | None
else:
    CellViewKeywords = dict
