"""The virtual table. Its bases know the columns, the data and the current cell; here the cells are edited."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack
from weakref import ref

from renderlist import InvalidValueError

from ...actor import Actor
from ...core.checks import flag, instance_of, optional
from ...core.events import Event, KeyPressEvent, ReleaseEvent, TextEvent
from ...core.lifetime import ends_if_destroyed
from ...core.observable import Bindable
from ...core.properties import DerivedProperty, Property, with_defaults
from ...core.signals import SignalSlot, handles
from ..generic import Items, ItemT
from .cell_edits import Change, Edit, is_same, parsed, type_for, validate
from .cell_view import Cell as Cell
from .cell_view import CellView, cursor_changed
from .columns import Order, type_in
from .columns import TableColumn as TableColumn
from .common import give_focus, holds_focus, index_in, stage_of
from .data_view import TableData
from .list_row import ListRow
from .models import spreadsheet
from .models.cell_values import CellType, exact_text, is_missing
from .models.model import Model
from .undo import UndoStack

if TYPE_CHECKING:
    from .cell_editor import CellEditor

MAX_CHANGES = 1_000_000
# What the libraries raise for a value that a column cannot hold.
_REFUSALS = ValueError, TypeError, OverflowError, AttributeError


class _History(DerivedProperty[UndoStack, UndoStack | None]):
    def read(self, instance: Table) -> UndoStack:
        return instance._node.values.get(self.name) or instance._own_stack


def _apply(reference: ref[Table], edit: Edit, forwards: bool) -> None:
    """A shared stack may outlive the table, or its data; the data is changed all the same."""
    table = reference()
    if table is None or table.is_destroyed or table._source is not edit.source:
        return edit.apply(forwards)
    table._close_editor()
    table._catch_up()
    edit.apply(forwards)
    if edit.changes:
        table._show_edit(edit, reveal=True)
    else:
        table._reject(f"This cannot be {'redone' if forwards else 'undone'}, since the data has changed")


class Table(CellView[ItemT]):
    """Shows a data frame, an array, a dict of columns or a sequence of rows, which the user can sort and edit.

    Without `columns`, it makes one for each field of the data. An index is a row's place in `items`, however the rows
    are sorted or filtered.
    """

    __slots__ = ("_editor", "_own_stack")

    editable = Property(flag, False, on_change=cursor_changed)
    """Whether the user can change the data."""
    undo_stack = _History(optional(instance_of(UndoStack)), None)  # type: ignore[arg-type]
    """The stack that records the edits. Unless one is assigned, the table has its own."""

    edited = SignalSlot[[list[Cell]]]()
    """Emitted with the cells that an edit, an undo or a redo has changed."""
    rejected = SignalSlot[[str]]()
    """Emitted with the reason when something that the user typed, pasted or deleted is refused.

    Without a handler, the table shows the reason itself.
    """

    def __init__(
        self,
        items: Bindable[Items[ItemT] | TableData] = (),
        columns: Bindable[Iterable[TableColumn | str]] = (),
        **properties: Unpack[TableKeywords[ItemT]],
    ) -> None:
        self._editor: CellEditor | None = None
        self._own_stack = UndoStack()
        ranges = {"selection_mode": "multiple"} if properties.get("editable") or properties.get("selects_cells") else {}
        super().__init__(items, **with_defaults(properties, role="table", columns=columns, **ranges))

    @property
    def is_editing(self) -> bool:
        """Whether an editor is open on a cell."""
        return self._editor is not None

    def value_at(self, index: int, column: TableColumn | str) -> Any:
        """Return the value of a cell, given its item's index and its column or that column's title."""
        self._catch_up()
        return self.column(column)._value_of(self._model.items[index_in(index, "index", self._model.count)])

    def set_value(self, index: int, column: TableColumn | str, value: object) -> None:
        """Change a cell as an edit does: the value is validated, and the step can be undone."""
        self._node.check_usable()
        self._close_editor()
        self._read_anew()
        found, old = self.column(column), self.value_at(index, column)
        if not self._model.source.can_write(found.field):
            raise InvalidValueError(f"the column {found.title!r} cannot be changed")
        try:
            self._change("Edit", [Change(index_in(index, "index", self._model.count), found, old, value)])
        except _REFUSALS as error:
            raise InvalidValueError(f"the column {found.title!r} refuses {value!r}: {error}") from None

    def edit(self) -> None:
        """Open the editor on the current cell, if that can be edited.

        A cell that holds a boolean is reversed instead.
        """
        self._node.check_usable()
        self._open_editor(None)

    def cut(self) -> None:
        """Put the selected cells on the clipboard, and empty them if the table is editable."""
        self.copy()
        self._attempt(self._clear, "Cut")

    def clear_cells(self) -> None:
        """Empty the selected cells."""
        self._node.check_usable()
        self._attempt(self._clear, "Delete")

    def paste(self) -> None:
        """Paste the clipboard's cells, starting at the first selected cell. A single value fills all selected cells."""
        self._attempt(self._paste, stage_of(self, "a table that pastes").clipboard)

    # Changing cells

    @property
    def _wants_cursor(self) -> bool:
        return self.selects_cells or self.editable

    def _can_edit(self, column: TableColumn) -> bool:
        return self.editable and column.editable and self._model.source.can_write(column.field)

    def _read_anew(self) -> None:
        """The program may have moved or replaced columns unannounced, and an edit must not land in another."""
        self._catch_up()
        self._model.source.reset()
        for column in self.columns:
            self._model.source.check_field(column.field)

    def _change(self, text: str, changes: Sequence[Change]) -> None:
        changes = [change for change in changes if not is_same(change.old, change.new)]
        for change in changes:
            validate(change.column, change.new)
        if changes:
            edit, stack = Edit(self._model.source, self.key, changes), self.undo_stack
            edit.apply(True)
            self._close_editor()
            if not self.is_destroyed:
                self._show_edit(edit, reveal=False, then=lambda: _record(stack, text, ref(self), edit))

    @ends_if_destroyed
    def _show_edit(self, edit: Edit, *, reveal: bool, then: Callable[[], None] | None = None) -> None:
        cells, data = [Cell(change.row, change.column) for change in edit.changes], edit.source.data
        is_replaced, self._node.values["items"] = data is not self.items, data
        try:
            self._rows_changed(list({cell.row for cell in cells}), list({cell.column for cell in cells}))
        finally:
            if then is not None:
                then()
        if is_replaced:
            self._node.emit("notify items", data)
        if reveal and cells and self._has_cursor and self._is_shown(*cells[0]):
            self.current_cell = cells[0]
        self._node.emit("edited", cells)

    def _attempt(self, work: Callable[[str], None], text: str) -> None:
        self._finish_editing()
        if not self.is_destroyed and self._editor is None and self.editable:
            try:
                self._read_anew()
                work(text)
            except _REFUSALS as error:
                self._reject(str(error))

    def _reject(self, message: str) -> None:
        if self.rejected:
            self._node.emit("rejected", message)
        elif self._editor is None and self.stage is not None:
            from .popups.toast import Toast

            toast = Toast(message, icon="warning")
            toast.closed.connect(toast.destroy)
            toast.open(self.stage)

    def _fill_cells(self, name: str, indices: Sequence[int], columns: Sequence[TableColumn], texts: Any) -> None:
        """Give cells the values of some rows of texts; of None, to empty them. One refusal stops it all."""
        source, changes = self._model.source, []
        if (count := len(indices) * len(columns)) > MAX_CHANGES:
            raise ValueError(f"{count:,} cells are too many to change at once; the limit is {MAX_CHANGES:,}")
        for across, column in enumerate(columns):
            if not self._can_edit(column):
                raise ValueError(f"The column {column.title} cannot be changed")
            of_column = type_in(column, source)
            for index, row in zip(indices, texts, strict=False):
                if across < len(row):
                    old, text = column._value_of(source.rows[index]), row[across]
                    # What is copied and pasted back stays what it was, even if its text does not say all.
                    if text == exact_text(old).replace("\r\n", "\n") and column.parse is None:
                        continue
                    try:
                        new = None if text is None else parsed(column, text, type_for(column, source, old, of_column))
                    except ValueError as error:
                        raise ValueError(f"{column.title}: {error}") from None
                    if text or not is_missing(old):
                        changes.append(Change(index, column, old, new))
        self._change(name, changes)

    def _clear(self, name: str) -> None:
        indices, columns = self._selected_rows(), self.selected_columns
        self._fill_cells(name, indices, columns, [[None] * len(columns)] * len(indices))

    def _paste(self, text: str) -> None:
        rows, indices, columns = spreadsheet.from_text(text), self._selected_rows(), self.selected_columns
        if not (rows and indices and columns):
            return
        if len(rows) == len(rows[0]) == 1:
            return self._fill_cells("Paste", indices, columns, [rows[0] * len(columns)] * len(indices))
        model, width, start = self._model, max(map(len, rows)), self._model.position_of(indices[0])
        columns = [shown.column for shown in self._cells.columns[self._span[0] :]]
        if width > len(columns) or start + len(rows) > model.length:
            room = f"{model.length - start:,} by {len(columns)}"
            raise ValueError(f"{len(rows):,} by {width} cells do not fit here, where there is room for {room}")
        if len(indices) != len(rows):
            indices = model.indices_in(start, start + len(rows)).tolist()
        self._fill_cells("Paste", indices, columns[:width], rows)

    # The editor

    @ends_if_destroyed
    def _open_editor(self, typed: TextEvent | None) -> None:
        cell = self.current_cell
        if self._editor is not None or cell is None or self.stage is None or not self._can_edit(cell.column):
            return
        if self._model.position_of(cell.row) < 0:
            return
        value = self.value_at(*cell)
        cell_type: CellType = type_for(cell.column, self._model.source, value)
        if cell.column.editor is None and cell.column.parse is None:
            if cell_type.kind == "other":
                return
            if cell_type.kind == "boolean" and typed is None:
                change = Change(cell.row, cell.column, value, is_missing(value) or not value)
                return self._attempt(lambda text: self._change(text, [change]), "Edit")
        from .cell_editor import CellEditor

        self.current_cell = cell
        editor = self._editor = CellEditor(cell.row, self._cells.columns[self._across[2]], cell_type, value)
        editor.key = self._model.key_at(cell.row)
        editor.captured.connect(self._editor_key)
        if not editor.takes_text and hasattr(editor.control, "options"):
            editor.control.changed.connect(lambda value: self._node.defer(self._finish_editing))
        self._sheet.add_child(editor)
        self._place_editor()
        editor.begin(typed)

    def _place_editor(self) -> None:
        if (editor := self._editor) is not None:
            position, (start, end) = self._model.position_of(editor.row), self._cells.span(*[self._across[2]] * 2)
            editor.x, editor.width = min(self._from_start(start), self._from_start(end)), end - start
            editor.y, editor.height = self._heights.top(position), self._heights[position] - self.spacing

    def _finish_editing(self) -> None:
        """Write what the editor holds and close it; or leave it open, to say why that cannot be."""
        if (editor := self._editor) is None:
            return
        try:
            if not editor.is_untouched:
                new = editor.read()
                self._read_anew()
                self._change("Edit", [Change(editor.row, editor.column, self.value_at(editor.row, editor.column), new)])
        except _REFUSALS as error:
            if not editor.is_destroyed:
                self._refuse(editor, str(error))
        else:
            self._close_editor()

    def _may_accept(self) -> bool:
        self._finish_editing()
        return self._editor is None

    def _refuse(self, editor: CellEditor, message: str) -> None:
        self.scroll_to_item(editor.row)
        room = self._viewport.width
        editor.refuse(message, editor.y - self.scroll_y > self._viewport.height / 2, min(room, 360.0))
        if (label := editor.message) is not None:
            left = self._viewport.from_stage(*editor.to_stage(0, 0)) or (0.0, 0.0)
            label.x = max(
                min(editor.width - label.width if self.is_right_to_left else 0, room - left[0] - label.width), -left[0]
            )
        self._reject(message)

    def _close_editor(self) -> None:
        editor, self._editor = self._editor, None
        if editor is not None:
            if holds_focus(editor) or editor.has_popup:
                if editor.has_popup:
                    editor.control.close()
                give_focus(self)
            editor.destroy()

    @ends_if_destroyed
    def _editor_key(self, event: Event) -> None:
        editor = self._editor
        if editor is None or not isinstance(event, KeyPressEvent) or editor.has_popup:
            return
        steps = {"enter": (1, 0), "shift+enter": (-1, 0), "tab": (0, 1), "shift+tab": (0, -1)}
        if editor.takes_text and not editor.control.multiline:
            steps |= {"down": (1, 0), "up": (-1, 0)}
        if event.matches("escape"):
            event.stop()
            self._close_editor()
        elif step := next((step for keys, step in steps.items() if event.matches(keys)), None):
            event.stop()
            # The next cell is the one that is next now, before the edit has sorted its row away.
            model, count = self._model, len(self._cells.columns)
            place = (model.position_of(editor.row) + step[0]) * count + self._across[2] + step[1]
            row, across = divmod(place, count) if 0 <= place < model.length * count else (-1, self._across[2])
            cell = Cell(editor.row if row < 0 else model.index_at(row), self._cells.columns[across].column)
            self._finish_editing()
            if self._editor is None and not self.is_destroyed and self._is_shown(*cell):
                self.current_cell = cell

    def _focus_moved(self, focus: Actor | None) -> None:
        if self._editor is None:
            super()._focus_moved(focus)
        else:
            self._node.defer(self._finish_if_left)

    def _finish_if_left(self) -> None:
        if (editor := self._editor) is not None and not (holds_focus(editor) or editor.has_popup):
            self._finish_editing()

    def _go(self, position: int, *arguments: Any, **keywords: Any) -> None:
        """The editor's cell stays the current one until its value has been taken."""
        if (editor := self._editor) is not None:
            index, across = self._model.index_at(position), self._across
            self._across = (self._place_of((editor.row, editor.column))[1],) * 3
            self._finish_editing()
            if self.is_destroyed or index >= self._model.count or (position := self._model.position_of(index)) < 0:
                return None
            if self._editor is not None:
                return editor.begin(None)
            self._across = across
        super()._go(position, *arguments, **keywords)

    def _follow(self, model: Model, grown: int) -> None:
        # First, since the table picks a current row of the old model when it gets the focus back.
        if (editor := self._editor) is not None:
            found = model.find({editor.row: editor.key}, grown).get(editor.row)
            if found is None or model.position_of(found) < 0:
                self._close_editor()
            else:
                editor.row = found
        super()._follow(model, grown)
        if (old := self._source) is not None and getattr(model, "source", None) is not old:
            self._own_stack.clear()

    def _rearrange(self, model: Model) -> None:
        if self._editor is not None and model.position_of(self._editor.row) < 0:
            self._close_editor()
        super()._rearrange(model)

    def _show_in_order(self, order: Order) -> None:
        self._finish_editing()
        super()._show_in_order(order)

    def _drop_rows(self) -> None:
        self._close_editor()
        super()._drop_rows()

    def _slide(self, x: float, y: float) -> None:
        super()._slide(x, y)
        if self._editor is not None:
            self._place_editor()

    def _break_cycles(self) -> None:
        super()._break_cycles()
        self._editor = None

    # The pointer and the keys

    def _clicked(self, row: ListRow, event: ReleaseEvent) -> None:
        super()._clicked(row, event)
        if event.click_count == 2 and not event.modifiers and not self.is_destroyed:
            self._open_editor(None)

    @handles("text_entered")
    def _typed(self, event: TextEvent) -> None:
        if event.target is self and self.editable and event.text.strip():
            event.stop()
            self._open_editor(event)

    def _key(self, event: KeyPressEvent) -> None:
        if event.target is not self or not self.editable:
            return super()._key(event)
        cell, stack = self.current_cell, self.undo_stack
        commands: dict[tuple[str, ...], Callable[[], None]] = {
            ("primary+v", "shift+insert"): self.paste,
            ("primary+x", "shift+delete"): self.cut,
            ("delete", "backspace"): self.clear_cells,
        }
        # With nothing to take back, the keys are left to the program's own commands.
        if stack.can_undo:
            commands["primary+z",] = stack.undo
        if stack.can_redo:
            commands["primary+shift+z", "ctrl+y"] = stack.redo
        if cell is not None and self._can_edit(cell.column):
            commands["enter", "f2", "space"] = self.edit
        if (command := next((each for keys, each in commands.items() if event.matches(*keys)), None)) is None:
            return super()._key(event)
        event.stop()
        command()


def _record(stack: UndoStack, text: str, table: ref[Table], edit: Edit) -> None:
    stack.push(text, partial(_apply, table, edit, True), partial(_apply, table, edit, False))


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from collections.abc import Collection, Hashable
    from typing import Generic

    from .scroll_view import ScrollingKeywords
    from .selection import SelectionMode

    class TableKeywords(ScrollingKeywords, Generic[ItemT], total=False):
        key: Bindable[Callable[[ItemT], Hashable] | None]
        follow: Bindable[bool]
        selection: Bindable[Collection[int]]
        selection_mode: Bindable[SelectionMode | str]
        row_height: Bindable[float | None]
        frozen_columns: Bindable[int]
        movable_columns: Bindable[bool]
        selects_cells: Bindable[bool]
        editable: Bindable[bool]
        undo_stack: Bindable[UndoStack | None]
        current: int | None
        current_cell: tuple[int, TableColumn | str] | None
        on_activate: Callable[[ItemT], object] | None
else:
    TableKeywords = dict
