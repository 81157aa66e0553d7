"""The virtual list and grid."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from ...actor import Actor
from ...core.checks import optional
from ...core.observable import Bindable
from ...core.properties import Property, with_defaults
from ...layout import BinLayout
from ..generic import Items, ItemT
from .item_view import ListRow, row_height
from .scroll_bar import THICKNESS
from .selection import Selecting


def _update(view: Selecting) -> None:
    view._update()


class ListView(Selecting[ItemT]):
    """One item to a row. A row shows `str(item)`, or the actor that `create(item)` returns."""

    __slots__ = ()

    row_height = Property(optional(row_height), None, on_change=_update, doc="None lets each row have its own.")

    def __init__(self, items: Bindable[Items[ItemT]] = (), **properties: Unpack[ListViewKeywords[ItemT]]) -> None:
        super().__init__(items, **with_defaults(properties, role="list"))

    def _inset(self) -> float:
        return 4.0

    def _lines(self, room: float) -> tuple[float, int, float | None]:
        return room, 1, self.row_height

    def _gutter(self) -> float:
        # By the estimate, which measuring does not change: narrower rows may be taller.
        overflows = self._heights.count * self._heights.estimate - self.spacing + 8 > self._viewport.height
        return THICKNESS - self._inset() if self.bars and overflows else 0.0


class GridCell(ListRow):
    __slots__ = ()

    def _fitted(self, content: Actor) -> Actor:
        return content


class GridView(Selecting[ItemT]):
    """Items in as many columns as fit. The columns share the width."""

    __slots__ = ()

    cell_width = Property(row_height, 120.0, on_change=_update, doc="The least width of a column.")
    cell_height = Property(row_height, 120.0, on_change=_update)

    def __init__(self, items: Bindable[Items[ItemT]] = (), **properties: Unpack[GridViewKeywords[ItemT]]) -> None:
        super().__init__(items, **with_defaults(properties, role="grid"))

    @property
    def column_count(self) -> int:
        return self._lines(self._viewport.width)[1]

    def _inset(self) -> float:
        return max(self.spacing, THICKNESS)

    def _lines(self, room: float) -> tuple[float, int, float | None]:
        columns = (room - 2 * self._inset() + self.spacing) // (self.cell_width + self.spacing)
        return room, max(int(columns), 1), self.cell_height

    def _new_row(self) -> ListRow:
        cell = GridCell(self, pivot=(0.5, 0.5), layout=BinLayout(x_align="fill", y_align="fill"))
        cell.toggle_class("text", self.create is None)
        return cell


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from collections.abc import Callable

    from .selection import SelectingKeywords

    class GridViewKeywords(SelectingKeywords[ItemT], total=False):
        cell_width: Bindable[float]
        cell_height: Bindable[float]
        on_activate: Callable[[ItemT], object] | None

    class ListViewKeywords(SelectingKeywords[ItemT], total=False):
        row_height: Bindable[float | None]
        on_activate: Callable[[ItemT], object] | None
