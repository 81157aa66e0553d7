"""The base of the table and the tree: a header, and rows that have a cell for each column."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from renderlist import InvalidValueError
from renderlist.base.checks import suggestion

from ...actor import Actor
from ...core.checks import flag, optional
from ...core.events import PointerEvent
from ...core.lifetime import ends_if_destroyed
from ...core.observable import Bindable
from ...core.properties import Property, with_defaults
from ...core.signals import SignalSlot
from ...layout.manager import split
from ..generic import Items, ItemT
from ..widget import Widget
from .column_header import ColumnHeader
from .columns import Order, ShownColumn, TableColumn, check_columns
from .common import give_focus, index_in
from .item_view import row_height
from .list_row import ListRow
from .scroll_view import Overflow, nearest
from .selection import Selecting
from .table_rows import Cells, TableRow

# A column this near to the view has cells, since glyphs, rings and shadows may reach out of them.
_REACH = 64.0
# Frozen columns leave at least this much of the view to the others.
_UNFROZEN = 48.0


def _count(value: int, name: str) -> int:
    if type(value) is not int or value < 0:
        raise InvalidValueError(f"{name} must be a whole number from 0, not {value!r}")
    return value


def _divide_again(view: ColumnView) -> None:
    view._divided_for = None
    view._update()


class ColumnView(Selecting[ItemT]):
    """Columns that can be sorted, resized, hidden, moved and frozen."""

    __slots__ = ("_cells", "_divided_for", "_header", "_made_columns", "_marks", "_order", "_pinned")

    columns: Property[tuple[TableColumn, ...], Iterable[TableColumn | str]] = Property(
        check_columns, (), on_change=lambda view: view._columns_changed()
    )
    """The columns, in the order shown. A string stands for a column with that title and field."""
    row_height = Property[float | None, float | None](
        optional(row_height), 34.0, on_change=lambda table: table._update()
    )
    """The height of every row in pixels. With None, each row is as high as its content."""
    frozen_columns = Property(_count, 0, on_change=_divide_again)
    """How many of the first columns stay in place while the others scroll sideways."""
    movable_columns = Property(flag, False, on_change=lambda view: view._show_columns())
    """Whether the user can reorder the columns by dragging their headers."""

    sort_changed = SignalSlot[[]]()
    """Emitted when the columns that the rows are sorted by, or their directions, have changed."""

    def __init__(self, items: Bindable[Items[ItemT]] = (), **properties: Unpack[ColumnViewKeywords[ItemT]]) -> None:
        for name in ("create", "update"):
            if name in properties:
                raise InvalidValueError(f"a {type(self).__name__} has no {name}; give create to a TableColumn")
        self._order: Order = ()
        self._cells = Cells()
        #: The width of the viewport and the size of the font that the columns were last given their shares for.
        self._divided_for: tuple[float, float] | None = None
        #: The columns with `create`. Their actors may hold state or take the focus, so they are never left out.
        self._made_columns: list[int] = []
        #: The lines that are drawn over the rows, by their classes.
        self._marks: dict[str, Widget] = {}
        self._pinned: object = None
        self._header = Widget(role="row", layout=self._cells)
        (overflow := Overflow()).axis = "x"
        strip = Widget(role="none", classes="header", layout=overflow, clip_to_allocation=True, children=[self._header])
        super().__init__(items, **with_defaults(properties))
        self.insert_child(0, strip)

    @property
    def sort_order(self) -> list[tuple[TableColumn, bool]]:
        """The columns that are sorted by, the most important first, each with whether it is descending."""
        return list(self._order)

    @property
    def sort_column(self) -> TableColumn | None:
        """The column that the rows are sorted by first, or None if they are not sorted."""
        return self._order[0][0] if self._order else None

    @property
    def descending(self) -> bool:
        """Whether the rows are sorted by `sort_column` from the greatest value down."""
        return bool(self._order) and self._order[0][1]

    @property
    def column_widths(self) -> list[float]:
        """The width in pixels that each column has now, which is 0 for a hidden one."""
        widths = dict(zip((shown.column for shown in self._cells.columns), self._widths(), strict=True))
        return [widths.get(column, 0.0) for column in self.columns]

    def column(self, title: TableColumn | str) -> TableColumn:
        """Return the column that has this title."""
        found = next((each for each in self.columns if title is each or title == each.title), None)
        if found is None:
            hint = suggestion(title, [each.title for each in self.columns]) if isinstance(title, str) else ""
            raise InvalidValueError(f"{self!r} has no column {title!r}{hint}")
        return found

    def move_column(self, column: TableColumn | str, index: int) -> None:
        """Move a column to another index in `columns`."""
        self._node.check_usable()
        columns, found = list(self.columns), self.column(column)
        columns.remove(found)
        columns.insert(index_in(index, "index", len(self.columns)), found)
        Property.store(ColumnView.columns, self._node, tuple(columns))

    @ends_if_destroyed
    def sort(
        self,
        column: TableColumn | str | Sequence[TableColumn | str] | None,
        *,
        descending: bool | Sequence[bool] = False,
    ) -> None:
        """Sort the rows by a column or its title, or by a list of them. None brings back the order of `items`."""
        self._node.check_usable()
        given: Any = () if column is None else column if isinstance(column, list | tuple) else [column]
        ways: Any = descending if isinstance(descending, list | tuple) else [descending] * len(given)
        if len(ways) != len(given):
            raise InvalidValueError(f"descending has {len(ways)} values for {len(given)} columns")
        order = tuple(
            {self.column(each): flag(way, "descending") for each, way in zip(given, ways, strict=True)}.items()
        )
        self._sort(order)

    # For subclasses

    def _show_in_order(self, order: Order) -> None:
        """Put the rows in an order. If that raises, nothing may have changed."""
        raise NotImplementedError

    def _new_columns(self) -> list[ShownColumn]:
        return [ShownColumn(column) for column in self.columns if column.visible]

    # The columns

    def _sort(self, order: Order) -> None:
        changed = order != self._order
        self._show_in_order(order)
        self._order = order
        self._show_order()
        self._update()
        self._adopted()
        if changed:
            self._node.emit("sort_changed")

    def _show_order(self) -> None:
        for header in self._header.children:
            assert isinstance(header, ColumnHeader)
            header.show_order()

    def _column_changed(self, column: TableColumn, name: str) -> None:
        if name == "width":
            _divide_again(self)
        elif name not in ("editable", "parse", "validator", "editor"):
            self._show_columns()
            if name in ("field", "sort_key") and column in dict(self._order):
                self._sort(self._order)

    def _columns_changed(self) -> None:
        self._show_columns()
        if (order := tuple(each for each in self._order if each[0] in self.columns)) != self._order:
            self._sort(order)

    def _show_columns(self) -> None:
        self._make_headers(self._new_columns())
        self._update()

    def _make_headers(self, columns: list[ShownColumn]) -> None:
        focused = next(
            (each.column for each in self._header.children if isinstance(each, ColumnHeader) and each.has_focus), None
        )
        if focused is not None:
            give_focus(self)
        self._drop_rows()
        for header in self._header.children:
            header.destroy()
        for column in self.columns:
            column._tables.add(self)
        self._cells.columns, self._divided_for, self._pinned = columns, None, self._pinned and ()
        self._divide_columns()
        for index, shown in enumerate(columns):
            self._header.add_child(header := ColumnHeader(self, shown, index))
            if shown.column is focused:
                self._node.defer(header._take_focus)
        self._show_order()

    def _least_widths(self) -> list[float]:
        size = self.font_size
        return [shown.column.width or shown.least_width(size) for shown in self._cells.columns]

    def _widths(self) -> list[float]:
        least, given = self._least_widths(), [shown.column.width for shown in self._cells.columns]
        shares = iter(split(max(self._viewport.width - sum(least), 0.0), given.count(None)))
        return [width or each + next(shares) for width, each in zip(given, least, strict=True)]

    def _divide_columns(self) -> None:
        cells = self._cells
        cells.least_width = sum(self._least_widths())
        cells.divide(self._widths())
        fitting = max(bisect_right(cells.edges, self._viewport.width - _UNFROZEN) - 1, 0)
        cells.frozen = min(self.frozen_columns, fitting)
        self._made_columns = [index for index, shown in enumerate(cells.columns) if shown.create is not None]

    def _from_start(self, x: float) -> float:
        """A distance from the sheet's left edge as one from the start of the rows, or the other way round."""
        return self._sheet.width - x if self.is_right_to_left else x

    def _column_under(self, event: PointerEvent) -> int:
        return self._cells.column_at(self._from_start(event.position_in(self._sheet)[0]))

    def _reveal_column(self, index: int) -> None:
        self._update()
        cells = self._cells
        if cells.frozen <= index < len(cells.widths):
            seam = cells.edges[cells.frozen]
            self.scroll_x = nearest(
                cells.edges[index] - seam, cells.widths[index], self.scroll_x, self._viewport.width - seam
            )

    def _mark_drop(self, x: float | None) -> None:
        """Show where a dragged column would go."""
        self._rule("drop-mark", None if x is None else min(max(x - self.scroll_x - 1, 0), self._viewport.width - 2), 2)

    def _rule(self, name: str, x: float | None, width: float) -> None:
        """Draw a line down the view at a distance from its start, or take it away."""
        if x is not None:
            box = self._viewport.width - x - width if self.is_right_to_left else x, 0, width, self._viewport.height
        self._put_mark(name, None if x is None else box)

    def _put_mark(self, name: str, box: tuple[float, float, float, float] | None) -> None:
        if box is None:
            if name in self._marks:
                self._marks.pop(name).destroy()
            return
        if name not in self._marks:
            self._marks[name] = Widget(role="none", classes=name, floating=True)
            self._viewport.add_child(self._marks[name])
        mark = self._marks[name]
        mark.x, mark.y, mark.width, mark.height = box

    # Filling the view

    def _forget_caches(self) -> None:
        super()._forget_caches()
        self._divided_for, self._pinned = None, self._pinned and ()

    def _fill(self, y: float) -> float:
        if self._count_items() != self._model.count:  # new items may bring new columns
            self._follow_unannounced()
        cells, room = self._cells, self._viewport.width
        if (conditions := (room, self.font_size)) != self._divided_for:
            self._divide_columns()
            self._divided_for = conditions
        before, cells.shown = cells.shown, self._columns_in_view(room)
        if cells.shown != before:
            for row in self._rows.values():
                assert isinstance(row, TableRow)
                row.follow_columns()
        return super()._fill(y)

    def _columns_in_view(self, room: float) -> tuple[int, ...]:
        edges, frozen, host = self._cells.edges, self._cells.frozen, self._node.host
        count = len(edges) - 1
        # The height of a row that is measured depends on all its cells.
        if host is None or not host.options.column_culling or self.row_height is None:
            return tuple(range(count))
        x = max(min(self.scroll_x, edges[-1] - room), 0.0)
        first = max(bisect_right(edges, x + edges[frozen] - _REACH) - 1, 0)
        last = min(bisect_left(edges, x + room + _REACH), count)
        return tuple(sorted({*range(frozen), *range(first, last), *self._made_columns}))

    def _lines(self, room: float) -> tuple[float, int, float | None]:
        return max(self._cells.edges[-1], room), 1, self.row_height

    def _new_row(self) -> ListRow:
        return TableRow(self, self._cells)

    def _content_of(self, row: ListRow) -> Actor:
        assert isinstance(row, TableRow)
        row.complete()
        return row

    def _slide(self, x: float, y: float) -> None:
        super()._slide(x, y)
        self._header.translation_x = x
        if self._cells.frozen or self._pinned is not None:
            self._pin(abs(x))

    def _pin(self, offset: float) -> None:
        cells = self._cells
        cells.offset, cells.is_mirrored = offset * bool(cells.frozen), self.is_right_to_left
        for row in self._rows.values():
            assert isinstance(row, TableRow)
            row.pin()
        if self._pinned != (state := (cells.frozen, cells.offset, cells.is_mirrored, cells.widths)):
            self._pinned = state
            for index, header in enumerate(self._header.children):
                cells.pin(header, index)
        self._rule("seam", cells.edges[cells.frozen] - 1 if cells.frozen else None, 1)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Hashable
    from typing import Generic

    from .scroll_view import ScrollingKeywords
    from .selection import SelectionMode

    class ColumnViewKeywords(ScrollingKeywords, Generic[ItemT], total=False):
        key: Bindable[Callable[[ItemT], Hashable] | None]
        follow: Bindable[bool]
        selection: Bindable[Collection[int]]
        selection_mode: Bindable[SelectionMode | str]
        columns: Bindable[Iterable[TableColumn | str]]
        row_height: Bindable[float | None]
        frozen_columns: Bindable[int]
        movable_columns: Bindable[bool]
        current: int | None
        on_activate: Callable[[ItemT], object] | None
else:
    ColumnViewKeywords = dict
