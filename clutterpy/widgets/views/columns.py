"""The columns of a table or a tree."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack
from weakref import WeakSet

from renderlist import InvalidValueError

from ...actor import Actor
from ...animation.attachment import AttachedState
from ...core.checks import between, converted, flag, instance_of, optional, string
from ...core.node import Node
from ...core.observable import Bindable
from ...core.properties import Property, PropertyObject, with_defaults
from ...core.signals import report
from ...layout import Align
from .common import function
from .models.cell_values import CellType, exact_text, format_for, is_missing, type_of
from .models.limits import sequence
from .models.sources import Field, NoSuchField, Source, read_field

#: The columns that are sorted by, the most important first, each with whether it is descending.
Order: TypeAlias = tuple[tuple["TableColumn", bool], ...]
MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH = 40.0, 10_000.0
#: A cell shows this many characters of its text.
MAX_SHOWN = 100_000
#: The least width of a column that has none of its own.
SHARED_WIDTH = 96.0
# For a guess at a column's width: a character's in ems, the most that are made room for, and the padding.
_CHARACTER, _MOST_CHARACTERS, _PADDING = 0.64, 32, 28.0


def _field(value: Field, name: str) -> Field:
    if not (isinstance(value, str | int) or callable(value)):
        raise InvalidValueError(f"{name} must be a name, an index or a function, not {value!r}")
    return value


def _choices(value: Sequence[object], name: str) -> tuple[object, ...]:
    return tuple(sequence(value, name))


class TableColumn(PropertyObject):
    """One column of a `Table` or a `TreeView`: which value it shows, and how that is sorted and edited."""

    __slots__ = ("_is_inferred", "_tables")
    _state_type = AttachedState

    title = Property(string, "")
    """The text in the column's header."""
    field = Property[Field, Field](_field, "")
    """Where an item's value comes from: a key, an attribute's name, an index, or a function of the item.

    If it is not given, it is the title.
    """
    width = Property(optional(between(MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH)), None)
    """The width in pixels. With None, the column takes a share of the room that is left."""
    align = Property(converted(Align), Align.START)
    """Where the content stands in each cell."""
    format = Property[Callable[[Any], object], Callable[[Any], object]](function, str)
    """The function that makes a cell's text from its value. It is not called for a missing value."""
    create: Property[Callable[[Any], Actor] | None, Callable[[Any], Actor] | None] = Property(optional(function), None)
    """The function that makes a cell's actor from the row's item. With None, the cell shows text."""
    visible = Property(flag, True)
    """Whether the column is shown."""
    sortable = Property(flag, True)
    """Whether a click on the header sorts the rows by this column."""
    resizable = Property(flag, True)
    """Whether the user can drag the edge of the header to change the width."""
    sort_key: Property[Callable[[Any], object] | None, Callable[[Any], object] | None] = Property(
        optional(function), None
    )
    """The function that gives what to sort by for a value that is not missing. With None, the values are compared."""
    editable = Property(flag, True)
    """Whether its cells can be changed in a table that is editable."""
    choices = Property(optional(_choices), None)
    """The only values that an edit may give a cell, or None for any."""
    parse: Property[Callable[[str], object] | None, Callable[[str], object] | None] = Property(optional(function), None)
    """The function that makes a value from typed or pasted text, or raises `ValueError`.

    With None, the text is read as the column's type.
    """
    validator: Property[Callable[[Any], object] | None, Callable[[Any], object] | None] = Property(
        optional(function), None
    )
    """The function that checks a new value, and refuses it by returning a message or False."""
    editor: Property[Callable[[Any], Actor] | None, Callable[[Any], Actor] | None] = Property(optional(function), None)
    """The function that makes an editor from a cell's value: a widget that has a `value`.

    With None, the editor suits the column's type.
    """

    def __init__(
        self,
        title: Bindable[str],
        field: Bindable[Field | None] = None,
        **properties: Unpack[TableColumnKeywords],
    ) -> None:
        self._tables: WeakSet[Any] = WeakSet()
        self._is_inferred = False
        super().__init__(**with_defaults(properties, title=title, field=title if field is None else field))

    def _value_of(self, item: Any) -> Any:
        field = self._node.values["field"]
        if type(field) is int and type(item) in (tuple, list) and 0 <= field < len(item):
            return item[field]
        try:
            return read_field(item, field)
        except NoSuchField:
            raise InvalidValueError(f"the column {self.title!r} finds no {field!r} in {item!r}") from None

    def _showing(self) -> list[Any]:
        return [each for each in self._tables if not each.is_destroyed and self in each.columns]

    def _users(self) -> list[Node]:
        """It takes its thread from these."""
        return [table._node for table in self._showing()]

    def _changed(self, name: str) -> None:
        for table in self._showing():
            table._column_changed(self, name)

    def __repr__(self) -> str:
        return f"<TableColumn {self.title!r}>"


def check_columns(value: Any, name: str) -> tuple[TableColumn, ...]:
    if not isinstance(value, Iterable) or isinstance(value, str):
        raise InvalidValueError(f"{name} must be a list of TableColumn objects or of names, not {value!r}")
    given = (TableColumn(each) if isinstance(each, str) else each for each in value)
    columns = tuple(instance_of(TableColumn)(each, f"each of {name}") for each in given)
    if len(set(columns)) < len(columns):
        raise InvalidValueError(f"{name} holds a column twice")
    return columns


def inferred_columns(source: Source, old: Sequence[TableColumn]) -> tuple[TableColumn, ...]:
    """A column for each field. Those that it had before keep their order and all that was set on them."""
    fields = source.fields()
    columns = [column for column in old if fields.pop(column.field, None) is not None]
    for field, title in fields.items():
        columns.append(TableColumn(title, field))
        columns[-1]._is_inferred = True
    return tuple(columns)


def samples_of(column: TableColumn, source: Source) -> list[Any]:
    values = []
    for index in source.sample_indices():
        with suppress(Exception):  # it is reported when the cell is shown
            values.append(column._value_of(source.rows[index]))
    return values


def type_in(column: TableColumn, source: Source, samples: Sequence[Any] | None = None) -> CellType:
    if column.choices is not None:
        return CellType("choice", column.choices)
    return source.cell_type(column.field) or type_of(samples_of(column, source) if samples is None else samples)


class ShownColumn:
    """A column as one view shows it. Where the data has types, they decide what the column leaves open."""

    __slots__ = ("_characters", "_format", "_is_number", "align", "column", "create")

    def __init__(self, column: TableColumn, source: Source | None = None) -> None:
        self.column, self.align, self.create, self._format = column, column.align, column.create, column.format
        self._characters, self._is_number = 0, False
        if source is not None and (source.is_columnar or column._is_inferred):
            samples, given = samples_of(column, source), column._node.values
            cell_type = type_in(column, source, samples)
            if "align" not in given and cell_type.is_number and self.create is None:
                self.align, self._is_number = Align.END, True
            if "format" not in given:
                self._format = exact_text if column.choices else format_for(cell_type, samples)
            self._characters = len(column.title) + 2  # for the arrow
            with suppress(Exception):
                texts = [str(self._format(value)) for value in samples if not is_missing(value)]
                self._characters = max([self._characters, *map(len, texts)])

    @property
    def text_align(self) -> str:
        if self._is_number:  # its digits run from left to right in every language
            return "right"
        return "start" if self.align == "fill" else self.align.value

    def least_width(self, font_size: float) -> float:
        """For when it has no width of its own."""
        if not self._characters:
            return SHARED_WIDTH
        return round(min(max(self._characters, 6), _MOST_CHARACTERS) * _CHARACTER * font_size + _PADDING)

    def text_of(self, item: Any) -> str:
        try:
            value = self.column._value_of(item)
            return "" if type(value) is not str and is_missing(value) else str(self._format(value))[:MAX_SHOWN]
        except Exception as error:  # one bad value leaves one empty cell
            report(error)
            return ""


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from typing import TypedDict

    class TableColumnKeywords(TypedDict, total=False):
        width: Bindable[float | None]
        align: Bindable[Align | str]
        format: Bindable[Callable[[Any], object]]
        create: Bindable[Callable[[Any], Actor] | None]
        visible: Bindable[bool]
        sortable: Bindable[bool]
        resizable: Bindable[bool]
        sort_key: Bindable[Callable[[Any], object] | None]
        editable: Bindable[bool]
        choices: Bindable[Sequence[object] | None]
        parse: Bindable[Callable[[str], object] | None]
        validator: Bindable[Callable[[Any], object] | None]
        editor: Bindable[Callable[[Any], Actor] | None]
else:
    TableColumnKeywords = dict
