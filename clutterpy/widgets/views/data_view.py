"""A table's dealings with its data: finding the columns, sorting and filtering."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, Unpack

import numpy as np

from renderlist.base.geometry import Array
from renderlist.base.lazy import lazy_type

from ...core.lifetime import ends_if_destroyed
from ...core.observable import Bindable
from ...core.properties import Property, State, with_defaults
from ...core.signals import SignalSlot
from ..generic import Items, ItemT
from .column_view import ColumnView
from .columns import Order, ShownColumn, TableColumn, check_columns, inferred_columns
from .common import Contents, index_in
from .list_row import ListRow
from .models import chosen
from .models.limits import check_count, sequence
from .models.model import Model
from .models.sources import SAMPLES, ArraySource, ColumnSource, Source, is_frame, table_data
from .models.table_model import TableModel
from .queries import as_array, checked_mask, passing, precedence, sorted_indices

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
else:
    ArrayLike = lazy_type("numpy.typing.ArrayLike")

# When more rows than this have changed, all are sorted again.
_MOST_REINSERTED = 24


class Frame(Protocol):
    """A data frame of pandas, Polars, Arrow or another library that narwhals knows."""

    @property
    def columns(self) -> object: ...
    @property
    def shape(self) -> tuple[int, int]: ...


TableData: TypeAlias = Frame | Mapping[Any, Any]


def source_of(data: Any) -> Source:
    if is_frame(data):
        from .models.frames import FrameSource

        return FrameSource(data)
    if isinstance(data, Mapping):
        return ColumnSource(data)
    if isinstance(data, np.ndarray) and data.ndim == (1 if data.dtype.names else 2):
        return ArraySource(data)
    return Source(sequence(data, "items"))


class _Columns(Property[tuple[TableColumn, ...], Iterable[TableColumn | str]]):
    def store(self, state: State, value: tuple[TableColumn, ...]) -> None:
        view = state.owner
        for column in value:
            view._model.source.check_field(column.field)
        view._infers = False
        super().store(state, value)


class DataView(ColumnView[ItemT]):
    """Sorting and filtering change what is shown, and leave `items` and its indices as they are."""

    __slots__ = ("_filter", "_infers", "_next_columns")
    _model: TableModel

    items: Property[Any, Items[ItemT] | TableData] = Contents(table_data, (), on_change=lambda view: view.refresh())
    """The data that it shows. It is not copied, so call `refresh` after changing it in place."""
    columns = _Columns(check_columns, (), on_change=lambda view: view._columns_changed())
    """The columns, in the order shown. A string stands for a column with that title and field."""

    filter_changed = SignalSlot[[]]()
    """Emitted when a filter has been set or removed."""

    def __init__(
        self, items: Bindable[Items[ItemT] | TableData] = (), **properties: Unpack[DataViewKeywords[ItemT]]
    ) -> None:
        given: object = properties.get("columns", ())
        #: Whether the columns follow from the data.
        self._infers = isinstance(given, tuple) and not given
        self._filter: Array | Callable[[Any], object] | str | None = None
        #: The columns that go with the model that was made last.
        self._next_columns: tuple[TableColumn, ...] = ()
        super().__init__(items, **with_defaults(properties))  # type: ignore[arg-type]

    @property
    def row_count(self) -> int:
        """How many rows pass the filter."""
        self._catch_up()
        return self._model.length

    @property
    def shown_indices(self) -> Array:
        """The indices of the rows that pass the filter, in the order shown."""
        self._catch_up()
        check_count(self._model.length, "list")
        return self._model.indices_in(0, self._model.length).astype(np.intp)

    def values(self, column: TableColumn | str) -> Array:
        """Return a new array of a column's values in the rows that pass the filter, in the order shown."""
        indices = self.shown_indices
        return as_array(self.column(column), self._model.source)[indices]

    @ends_if_destroyed
    def set_data(self, items: Items[ItemT] | TableData, columns: Iterable[TableColumn | str] | None = None) -> None:
        """Show other data, from its top and with no filter. Without `columns`, there is one for each field."""
        self._node.check_usable()
        source = source_of(table_data(items, "items"))
        new = inferred_columns(source, ()) if columns is None else check_columns(columns, "columns")
        model = self._model_for(source, new, self._order, None)
        was_filtered, self._filter, self._infers = self._filter is not None, None, columns is None
        self._node.values["items"] = items
        self._adopt(model)
        self.scroll_x = self.scroll_y = 0
        self._update()
        self._adopted()
        self._node.emit("notify items", items)
        if was_filtered:
            self._node.emit("filter_changed")

    @ends_if_destroyed
    def filter(self, test: ArrayLike | Callable[[ItemT], object] | str | None) -> None:
        """Show only the rows that pass a test, or with None, all of them.

        The test is an array with a boolean for each row, a function of the item, or text that one of the cells must
        contain.
        """
        self._node.check_usable()
        self._catch_up()
        old = self._model
        rule: Any = test
        if not (test is None or callable(test) or isinstance(test, str)):
            rule = checked_mask(old.source.aligned(test), old.count)
        model = TableModel(old.source, self.key, old.order, passing(rule, old.source, self.columns), old.sections)
        self._filter = rule
        self._rearrange(model)
        self.scroll_y = 0
        self._update()
        self._adopted()
        self._node.emit("filter_changed")

    @ends_if_destroyed
    def refresh_row(self, index: int) -> None:
        """Show a change that was made to one row. It moves to its place in the order, and is not filtered again."""
        self._node.check_usable()
        self._catch_up()
        index = index_in(index, "index", self._model.count)
        self._model.source.reset()
        self._rows_changed([index], self.columns)

    # Following the data

    @property
    def _source(self) -> Source | None:
        return self._model.source if isinstance(self._model, TableModel) else None

    def _count_items(self) -> int:
        source = self._source
        return len(self.items if source is None else source.rows)

    def _new_model(self) -> Model:
        source, rule = self._source, self._filter
        if source is not None and source.data is self.items:
            source.reset()
        else:
            source = source_of(self.items)
        if isinstance(rule, np.ndarray):
            # A mask belongs to the rows that it was made for. Rows that are added after them show.
            count = len(source.rows)
            rule = (
                np.append(rule, np.ones(count - len(rule), bool))
                if source is self._source and count >= len(rule)
                else None
            )
        columns = (
            inferred_columns(source, self.columns)
            if self._infers and (len(source.rows) or source.is_positional)
            else self.columns
        )
        return self._model_for(source, columns, self._order, rule)

    def _model_for(self, source: Source, columns: tuple[TableColumn, ...], order: Order, rule: Any) -> TableModel:
        for column in columns:
            source.check_field(column.field)
        kept = tuple(each for each in order if each[0] in columns)
        model = TableModel(source, self.key, sorted_indices(source, kept), passing(rule, source, columns))
        self._next_columns = columns
        return model

    def _adopt(self, model: Model, *, rebuild: bool = False, anchored: bool = False) -> None:
        assert isinstance(model, TableModel)
        columns, order, source = self._next_columns, self._order, model.source
        if model.mask is None and isinstance(self._filter, np.ndarray):
            self._filter = None
            self._node.defer(self._tell_filter)
        is_other = columns != self.columns or self._source is None
        was_updating, self._updating = self._updating, True
        try:
            self._node.values["columns"], self._order = columns, tuple(each for each in order if each[0] in columns)
            if is_other or source is not self._source or self._model.count < SAMPLES:
                shown, cells = self._columns_for(source), self._cells
                if is_other or [each.align for each in shown] != [each.align for each in cells.columns]:
                    self._make_headers(shown)
                else:
                    cells.columns, self._divided_for = shown, None
        finally:
            self._updating = was_updating
        super()._adopt(model, rebuild=rebuild, anchored=anchored)
        if is_other:
            self._tell_columns(order != self._order)

    def _tell_columns(self, is_unsorted: bool) -> None:
        self._node.emit("notify columns", self.columns)
        if is_unsorted:
            self._node.emit("sort_changed")

    def _tell_filter(self) -> None:
        self._node.emit("filter_changed")

    def _columns_for(self, source: Source | None) -> list[ShownColumn]:
        return [ShownColumn(column, source) for column in self.columns if column.visible]

    def _new_columns(self) -> list[ShownColumn]:
        return self._columns_for(self._source)

    def _follow(self, model: Model, grown: int) -> None:
        super()._follow(model, grown)
        self._drop_hidden(model)

    def _rearrange(self, model: Model) -> None:
        if getattr(model, "mask", None) is not self._model.mask:
            self._drop_hidden(model)
        super()._rearrange(model)

    def _drop_hidden(self, model: Model) -> None:
        """What cannot be seen must not stay selected, or a command would act on it unawares."""
        if model.length < model.count:
            mask, before = model.shown_mask(), len(self._selected)
            self._selected, self._current, self._origin = (
                chosen.within(each, mask) for each in (self._selected, self._current, self._origin)
            )
            self._untold |= len(self._selected) != before

    def _show_in_order(self, order: Order) -> None:
        self._catch_up()
        old = self._model
        old.source.reset()
        model = TableModel(old.source, self.key, sorted_indices(old.source, order), old.mask)
        if model.owner is None:  # the items may have moved unannounced
            self._next_columns = self.columns
            self._adopt(model)
        else:
            self._rearrange(model)
            self._rebind(self._rows.values(), rebuild=False)

    def _rebind(self, rows: Iterable[ListRow], *, rebuild: bool) -> None:
        self._updating = True
        try:
            for row in list(rows):
                self._bind(row, row.index, rebuild)
        finally:
            self._updating = False

    def _rows_changed(self, indices: list[int], columns: Sequence[TableColumn]) -> None:
        """These rows have new values in these columns."""
        old, changed = self._model, set(indices)
        if old.owner is None:
            self._selected, self._current, self._origin = (
                chosen.rekeyed(each, old, indices) for each in (self._selected, self._current, self._origin)
            )
        # A column that is a function may read any field.
        if old.order is not None and any(each in columns or callable(each.field) for each, _ in self._order):
            if len(indices) > _MOST_REINSERTED:
                self._rearrange(TableModel(old.source, self.key, sorted_indices(old.source, self._order), old.mask))
            else:
                self._rearrange(old.reinserted(indices, precedence(old.source, self._order)))
        self._rebind((row for row in self._rows.values() if row.index in changed), rebuild=True)
        self._update()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .column_view import ColumnViewKeywords

    class DataViewKeywords(ColumnViewKeywords[ItemT], total=False):
        pass
else:
    DataViewKeywords = dict
