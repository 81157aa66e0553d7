"""The virtual table, its columns and its header."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, Unpack
from weakref import WeakSet

from renderlist import InvalidValueError

from ...actor import Actor
from ...animation.attachment import AttachedState
from ...backends.accessibility import Item
from ...core.checks import between, converted, flag, instance_of, optional, string
from ...core.events import KeyPressEvent, MotionEvent, PressEvent
from ...core.node import Node
from ...core.observable import Bindable
from ...core.properties import Property, PropertyObject, with_defaults
from ...core.signals import SignalSlot
from ...input import ClickAction, DragAction
from ...layout import Align, BoxLayout
from ...layout.manager import split
from ..button import Pressable
from ..generic import Items, ItemT
from ..label import Icon, Label
from ..widget import Widget
from .common import function, give_focus, key_for
from .item_view import ListRow, row_height
from .model import Model, sequence
from .scroll_view import Overflow, nearest
from .selection import Selecting
from .table_rows import Cells, TableRow, text_align_of

MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH = 40.0, 10_000.0
# The least width of a column that has none of its own, and how much a key changes a width.
_SHARED_WIDTH, _STEP = 96.0, 16.0
# A column this near to the view has cells, since glyphs, rings and shadows may reach out of them.
_REACH = 64.0


Field: TypeAlias = str | int | Callable[[Any], object]


def _field(value: Field, name: str) -> Field:
    if not (isinstance(value, str | int) or callable(value)):
        raise InvalidValueError(f"{name} must be a name, an index or a function, not {value!r}")
    return value


class TableColumn(PropertyObject):
    """`field` gives an item's value: by key, attribute or index, or as a function of the item."""

    __slots__ = ("_tables",)
    _state_type = AttachedState

    title = Property(string, "")
    field = Property[Field, Field](_field, "")
    width = Property(
        optional(between(MIN_COLUMN_WIDTH, MAX_COLUMN_WIDTH)),
        None,
        doc="None takes a share of the room that is left.",
    )
    align = Property(converted(Align), Align.START)
    format = Property[Callable[[Any], object], Callable[[Any], object]](
        function, str, doc="Makes a cell's text from a value other than None."
    )
    create: Property[Callable[[Any], Actor] | None, Callable[[Any], Actor] | None] = Property(
        optional(function), None, doc="Makes a cell's actor from the item, in place of text."
    )
    sortable = Property(flag, True)
    resizable = Property(flag, True)

    def __init__(
        self,
        title: Bindable[str],
        field: Bindable[Field | None] = None,
        **properties: Unpack[TableColumnKeywords],
    ) -> None:
        self._tables: WeakSet[Table] = WeakSet()
        super().__init__(**with_defaults(properties, title=title, field=title if field is None else field))

    def _text_of(self, item: Any) -> str:
        value = self._value_of(item)
        return "" if value is None else str(self.format(value))

    def _value_of(self, item: Any) -> Any:
        field = self.field
        if type(field) is int and type(item) in (tuple, list) and 0 <= field < len(item):
            return item[field]
        if callable(field):
            return field(item)
        if isinstance(item, Mapping):
            return item.get(field)
        return getattr(item, field) if isinstance(field, str) and hasattr(item, field) else self._look_up(item)

    def _look_up(self, item: Any) -> Any:
        try:
            return item[self.field]
        except (LookupError, TypeError, ValueError):
            if isinstance(self.field, int) and isinstance(item, Sequence):
                return None  # a short row, as files of values often have
            raise InvalidValueError(f"the column {self.title!r} finds no {self.field!r} in {item!r}") from None

    def _showing(self) -> list[Table]:
        return [each for each in self._tables if not each.is_destroyed and self in each.columns]

    def _users(self) -> list[Node]:
        """It takes its thread from these."""
        return [table._node for table in self._showing()]

    def _changed(self, name: str) -> None:
        for table in self._showing():
            if name == "width":
                table._divided_for = None
                table._update()
            else:
                _columns_changed(table)

    def __repr__(self) -> str:
        return f"<TableColumn {self.title!r}>"


class ColumnHeader(Pressable):
    """A click sorts. Its end can be dragged, and Shift with an arrow does the same."""

    __slots__ = ("_arrow", "_column", "_start", "_table")

    def __init__(self, table: Table, column: TableColumn) -> None:
        self._table, self._column, self._start = table, column, (0.0, 0.0)
        self._arrow = Icon(visible=False, width=12, height=12)
        align = text_align_of(column)
        title = Label(column.title, role="none", ellipsize=True, max_lines=1, text_align=align, y_align="center")
        title.x_expand = column.align != "start"
        super().__init__(role="column-header", layout=BoxLayout(), min_width=0, children=[title, self._arrow])
        self.focusable = column.sortable or column.resizable
        self.toggle_class("sortable", column.sortable)
        self.toggle_class("last", column is table.columns[-1])
        self.key_pressed.connect(self._key)
        self.focus_gained.connect(self._reveal)
        if column.resizable:
            drag = DragAction(moves=False, axis="x", threshold=0)
            drag.began.connect(self._begin)
            drag.moved.connect(self._drag)
            line = Widget(role="none", classes="line", x=7, y=9, width=1, height=14)
            grip = Widget(role="none", classes="grip", floating=True, width=8, height=32, children=[line])
            grip.actions = [drag, ClickAction()]  # the click keeps a press on the grip from sorting
            self.add_child(grip)
            self.allocation_changed.connect(lambda box: self._place_grip())
            self.restyled.connect(lambda: self._node.defer(self._place_grip))

    @property
    def accessible_value(self) -> str | None:
        table = self._table
        return None if table.sort_column is not self._column else "descending" if table.descending else "ascending"

    def _describe(self, item: Item) -> Item:
        # AT-SPI is given no value that is text, unless it is a field's.
        order = self.accessible_value
        return item._replace(states=item.states - {"selected"}, description=f"sorted {order}" if order else "")

    def show_order(self) -> None:
        order = self.accessible_value
        self._arrow.visible, self._arrow.icon = bool(order), "arrow-down" if order == "descending" else "arrow-up"
        self.toggle_state("selected", bool(order))

    def _place_grip(self) -> None:
        grip, mirrored = self.children[-1], self.is_right_to_left
        grip.x, grip.children[0].x = (0, 0) if mirrored else (self.width - 8, 7)
        grip.height, grip.children[0].y = self.height, (self.height - 14) // 2

    def _respond(self) -> None:
        table = self._table
        if self._column.sortable:
            table.sort(self._column, descending=table.sort_column is self._column and not table.descending)

    def _reveal(self) -> None:
        table = self._table
        if not table._by_pointer:
            start = sum(table.column_widths[: table.columns.index(self._column)])
            table.scroll_x = nearest(start, self.width, table.scroll_x, table._viewport.width)

    def _begin(self, press: PressEvent) -> None:
        self._start = press.position_in(self._table)[0], self.width

    def _drag(self, event: MotionEvent) -> None:
        travel = event.position_in(self._table)[0] - self._start[0]
        self._resize(self._start[1] + (-travel if self.is_right_to_left else travel))

    def _resize(self, width: float) -> None:
        table = self._table
        # Columns before it must keep their widths, or its edge would not follow the pointer.
        for column, kept in zip(table.columns[: table.columns.index(self._column)], table.column_widths, strict=False):
            column.width = kept
        self._column.width = min(max(round(width), MIN_COLUMN_WIDTH), MAX_COLUMN_WIDTH)

    def _key(self, event: KeyPressEvent) -> None:
        if event.matches("shift+left", "shift+right") and self._column.resizable:
            event.stop()
            self._resize(self.width + (_STEP if key_for(self, event) == "right" else -_STEP))
        elif event.matches("down"):
            event.stop()
            give_focus(self._table)


def _columns(value: Any, name: str) -> tuple[TableColumn, ...]:
    if not isinstance(value, Iterable) or isinstance(value, str):
        raise InvalidValueError(f"{name} must be a list of TableColumn objects or of names, not {value!r}")
    given = (TableColumn(each) if isinstance(each, str) else each for each in value)
    columns = tuple(instance_of(TableColumn)(each, f"each of {name}") for each in given)
    if len(set(columns)) < len(columns):
        raise InvalidValueError(f"{name} holds a column twice")
    return columns


def _columns_changed(table: Table) -> None:
    table._divided_for = None
    for header in table._header.children:
        header.destroy()
    for column in table.columns:
        column._tables.add(table)
        table._header.add_child(ColumnHeader(table, column))
    table._drop_rows()
    table.sort(table.sort_column if table.sort_column in table.columns else None, descending=table.descending)


class Table(Selecting[ItemT]):
    """A list with columns. Sorting changes the order shown, and leaves `items` and its indices as they are."""

    __slots__ = ("_cells", "_divided_for", "_header", "_made_columns", "_order")

    columns: Property[tuple[TableColumn, ...], Iterable[TableColumn | str]] = Property(
        _columns, (), on_change=_columns_changed
    )
    row_height = Property[float | None, float | None](
        optional(row_height), 34.0, on_change=lambda table: table._update()
    )

    sort_changed = SignalSlot[[]]()

    def __init__(
        self,
        items: Bindable[Items[ItemT]] = (),
        columns: Bindable[Iterable[TableColumn | str]] = (),
        **properties: Unpack[TableKeywords[ItemT]],
    ) -> None:
        for name in ("create", "update"):
            if name in properties:
                raise InvalidValueError(f"a Table has no {name}; give create to a TableColumn")
        self._order: tuple[TableColumn | None, bool] = None, False
        self._cells = Cells()
        #: The width of the viewport that the columns were last given their shares of.
        self._divided_for: float | None = None
        #: The columns with `create`. Their actors may hold state or take the focus, so they are never left out.
        self._made_columns: list[int] = []
        self._header = Widget(role="row", layout=self._cells)
        super().__init__(items, **with_defaults(properties, role="table", columns=columns))
        (overflow := Overflow()).axis = "x"
        strip = Widget(role="none", classes="header", layout=overflow, clip_to_allocation=True)
        strip.add_child(self._header)
        self.insert_child(0, strip)

    @property
    def sort_column(self) -> TableColumn | None:
        return self._order[0]

    @property
    def descending(self) -> bool:
        return self._order[1]

    @property
    def column_widths(self) -> list[float]:
        """The widths that the columns have now."""
        given = [column.width for column in self.columns]
        spare = self._viewport.width - sum(width or 0.0 for width in given)
        shares = iter(split(spare, given.count(None)))
        return [max(next(shares), _SHARED_WIDTH) if width is None else width for width in given]

    def sort(self, column: TableColumn | str | None, *, descending: bool = False) -> None:
        """Order the rows by a column or its title. None gives the order of `items`."""
        self._node.check_usable()
        found = next((each for each in self.columns if column is each or column == each.title), None)
        if found is None and column is not None:
            raise InvalidValueError(f"{self!r} has no column {column!r}")
        order = found, flag(descending, "descending") and found is not None
        model, changed = self._sorted(*order), order != self._order
        self._order = order
        for header in self._header.children:
            assert isinstance(header, ColumnHeader)
            header.show_order()
        self._adopt(model)
        self._update()
        self._adopted()
        if changed:
            self._node.emit("sort_changed")

    def _sorted(self, column: TableColumn | None, descending: bool) -> Model:
        model = Model(sequence(self.items, "items"), self.key)
        if column is not None:
            model.sort(column._value_of, descending)
        return model

    def _new_model(self) -> Model:
        return self._sorted(*self._order)

    def _forget_caches(self) -> None:
        super()._forget_caches()
        self._divided_for = None

    def _fill(self, y: float) -> float:
        cells, room = self._cells, self._viewport.width
        if room != self._divided_for:
            cells.columns = columns = self.columns
            cells.least_width = sum(column.width or _SHARED_WIDTH for column in columns)
            cells.divide(self.column_widths)
            self._made_columns = [index for index, column in enumerate(columns) if column.create is not None]
            self._divided_for = room
        before, cells.shown = cells.shown, self._columns_in_view(room)
        if cells.shown != before:
            for row in self._rows.values():
                assert isinstance(row, TableRow)
                row.follow_columns()
        return super()._fill(y)

    def _columns_in_view(self, room: float) -> tuple[int, ...]:
        edges, host = self._cells.edges, self._node.host
        count = len(edges) - 1
        # The height of a row that is measured depends on all its cells.
        if host is None or not host.options.column_culling or self.row_height is None:
            return tuple(range(count))
        x = max(min(self.scroll_x, edges[-1] - room), 0.0)
        first, last = max(bisect_right(edges, x - _REACH) - 1, 0), min(bisect_left(edges, x + room + _REACH), count)
        return tuple(sorted({*range(first, last), *self._made_columns}))

    def _lines(self, room: float) -> tuple[float, int, float | None]:
        return max(self._cells.edges[-1], room), 1, self.row_height

    def _new_row(self) -> ListRow:
        return TableRow(self, self._cells)

    def _content_of(self, row: ListRow) -> Actor:
        assert isinstance(row, TableRow)
        row.complete()
        return row

    def _suits(self, row: ListRow, position: int) -> bool:
        return ("odd" in row.classes) == position % 2

    def _mark(self, row: ListRow) -> None:
        super()._mark(row)
        if not self._suits(row, position := self._model.position_of(row.index)):
            row.toggle_class("odd", bool(position % 2))

    def _slide(self, x: float, y: float) -> None:
        super()._slide(x, y)
        self._header.translation_x = x


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from collections.abc import Collection, Hashable
    from typing import TypedDict

    from .scroll_view import ScrollingKeywords
    from .selection import SelectionMode

    class TableColumnKeywords(TypedDict, total=False):
        width: Bindable[float | None]
        align: Bindable[Align | str]
        format: Bindable[Callable[[Any], object]]
        create: Bindable[Callable[[Any], Actor] | None]
        sortable: Bindable[bool]
        resizable: Bindable[bool]

    class TableKeywords(ScrollingKeywords, Generic[ItemT], total=False):
        key: Bindable[Callable[[ItemT], Hashable] | None]
        selection: Bindable[Collection[int]]
        selection_mode: Bindable[SelectionMode | str]
        row_height: Bindable[float | None]
        current: int | None
        on_activate: Callable[[ItemT], object] | None
