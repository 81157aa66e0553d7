"""Changes to a table's cells: checking them, and making them so that they can be taken back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from numbers import Number
from typing import Any, NamedTuple

from .columns import TableColumn, type_in
from .models.cell_values import CellType, exact_text, is_missing, parse, plain, type_of
from .models.model import Model
from .models.sources import Source


class Change(NamedTuple):
    row: int
    column: TableColumn
    old: Any
    new: Any


def type_for(column: TableColumn, source: Source, value: Any, of_column: CellType | None = None) -> CellType:
    """The type that a cell's next value must have. In a column of mixed values, that of the one that it has."""
    cell_type = of_column or type_in(column, source)
    if cell_type.kind in ("text", "other") and not is_missing(value) and source.cell_type(column.field) is None:
        return type_of([value])
    return cell_type


def parsed(column: TableColumn, text: str, cell_type: CellType) -> Any:
    if column.parse is not None:
        return column.parse(text)
    return parse(text, cell_type)


def validate(column: TableColumn, value: Any) -> None:
    if column.choices is not None and not is_missing(value) and value not in column.choices:
        raise ValueError(f"{value!r} is not one of the choices")
    if column.validator is not None:
        verdict = plain(column.validator(value))
        if verdict is False or (isinstance(verdict, str) and verdict):
            raise ValueError(verdict or "This value is not allowed")


def is_same(old: Any, new: Any) -> bool:
    if is_missing(old) or is_missing(new):
        return is_missing(old) and is_missing(new)
    old, new = plain(old), plain(new)
    return isinstance(old, type(new)) and plain(old == new) is True


class Edit:
    """One step for an undo stack. It finds its rows by their keys, since a list may have changed in between.

    Rows of a frame or an array have no keys, so there it changes nothing unless its cells are as it left them.
    """

    def __init__(self, source: Source, key: Callable[[Any], Hashable] | None, changes: Sequence[Change]) -> None:
        self.source, self._key, self.changes = source, key, changes
        self._saved = {
            column: source.saved(column.field, [each.row for each in changes])
            for column, changes in self._by_column().items()
        }
        #: The keys that an edit adds to dicts, and that its undo takes out again.
        self._added = [
            (row, each.column.field)
            for each in changes
            if each.old is None and isinstance(row := source.rows[each.row], dict) and each.column.field not in row
        ]
        self._left: list[Any] | None = None
        self._remember()

    def apply(self, forwards: bool) -> None:
        """Write all the new values or all the old ones. If one cannot be written, none is."""
        self.source.reset()
        self.changes = self._still_there() if self.source.is_positional else self._found_by_key()
        columns, begun = self._by_column(), []
        try:
            for column, changes in columns.items():
                begun.append(column)
                self._write(column, changes, forwards)
            for row, field in () if forwards else self._added:
                if row.get(field) is None:
                    row.pop(field, None)
        except Exception:
            for column in begun:
                rows, changes = self.source.rows, columns[column]
                made = [c for c in changes if not is_same(column._value_of(rows[c.row]), c.old if forwards else c.new)]
                self._write(column, made if self._saved[column] is None or not made else changes, not forwards)
            raise
        finally:
            self._remember()
            self._left = self._values(self.changes) if self.source.is_positional else None

    def _by_column(self) -> dict[TableColumn, list[Change]]:
        columns: dict[TableColumn, list[Change]] = defaultdict(list)
        for change in self.changes:
            columns[change.column].append(change)
        return columns

    def _values(self, changes: Sequence[Change]) -> list[Any]:
        rows = self.source.rows
        return [change.column._value_of(rows[change.row]) for change in changes]

    def _still_there(self) -> Sequence[Change]:
        if self._left is None or not self.changes:
            return self.changes
        rows = self.source.relabelled(self._labels, [change.row for change in self.changes])
        if min(rows) >= 0 and max(rows) < len(self.source.rows):
            changes = [change._replace(row=row) for change, row in zip(self.changes, rows, strict=True)]
            with suppress(LookupError, ValueError):  # a column has gone
                if all(map(_is_unchanged, self._left, self._values(changes))):
                    return changes
        return []

    def _found_by_key(self) -> Sequence[Change]:
        model = Model(self.source.rows, self._key)
        found = model.find(self._keys, model.count - self._count)
        return [each._replace(row=found[each.row]) for each in self.changes if each.row in found]

    def _remember(self) -> None:
        self._labels = self.source.labels
        if not self.source.is_positional:
            model = Model(self.source.rows, self._key)
            self._keys, self._count = model.keys_of({change.row for change in self.changes}), model.count

    def _write(self, column: TableColumn, changes: list[Change], forwards: bool) -> None:
        rows = [each.row for each in changes]
        if rows and not forwards and self._saved[column] is not None:
            self.source.restore(column.field, rows, self._saved[column])
        elif rows:
            self.source.write(column.field, rows, [each.new if forwards else each.old for each in changes])


def _is_unchanged(old: Any, new: Any) -> bool:
    # By their text, since a cell may hold an array, and a column of whole numbers may have become one of floats.
    return exact_text(old) == exact_text(new) or (isinstance(new, Number) and plain(old == new) is True)
