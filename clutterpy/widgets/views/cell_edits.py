"""Changes to a table's cells: checking them, and making them so that they can be taken back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from .cell_values import CellType, is_missing, parse, plain, type_of
from .columns import TableColumn, type_in
from .model import Model
from .sources import Source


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
    if column.validate is not None:
        verdict = plain(column.validate(value))
        if verdict is False or (isinstance(verdict, str) and verdict):
            raise ValueError(verdict or "This value is not allowed")


def is_same(old: Any, new: Any) -> bool:
    if is_missing(old) or is_missing(new):
        return is_missing(old) and is_missing(new)
    old, new = plain(old), plain(new)
    return isinstance(old, type(new)) and plain(old == new) is True


class Edit:
    """One step for an undo stack. It finds its rows by their keys, since a list may have changed in between."""

    def __init__(self, source: Source, key: Callable[[Any], Hashable] | None, changes: Sequence[Change]) -> None:
        self.source, self._key, self.changes = source, key, changes
        self._remember(self._model())

    def apply(self, forwards: bool) -> None:
        """Write all the new values or all the old ones. If one cannot be written, none is."""
        model = self._model()
        found = model.find(self._keys, model.count - self._count)
        self.changes = [each._replace(row=found[each.row]) for each in self.changes if each.row in found]
        columns: dict[TableColumn, list[Change]] = defaultdict(list)
        for change in self.changes:
            columns[change.column].append(change)
        begun = []
        try:
            for column, changes in columns.items():
                begun.append(column)
                self._write(column, changes, forwards)
        except Exception:
            for column in begun:
                rows = self.source.rows
                made = [
                    c
                    for c in columns[column]
                    if not is_same(column._value_of(rows[c.row]), c.old if forwards else c.new)
                ]
                self._write(column, made, not forwards)
            raise
        finally:
            self._remember(self._model())

    def _model(self) -> Model:
        source = self.source
        return Model(source.rows, None, source) if source.is_positional else Model(source.rows, self._key)

    def _remember(self, model: Model) -> None:
        self._keys, self._count = model.keys_of({change.row for change in self.changes}), model.count

    def _write(self, column: TableColumn, changes: list[Change], forwards: bool) -> None:
        if changes:
            values = [each.new if forwards else each.old for each in changes]
            self.source.write(column.field, [each.row for each in changes], values)
