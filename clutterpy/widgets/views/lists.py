"""The virtual list and grid."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Unpack

from ...actor import Actor
from ...core.checks import flag, optional
from ...core.observable import Bindable
from ...core.properties import Property, with_defaults
from ...layout import BinLayout
from ...layout.sizes import natural_size
from ..generic import Items, ItemT
from .item_view import row_height
from .list_row import ListRow
from .models.model import Model
from .scroll_bar import THICKNESS
from .selection import Selecting


def _update(view: Selecting) -> None:
    view._update()


def _natural_width(row: ListRow) -> float:
    _, right, _, left = row.padding
    return math.ceil(left + sum(natural_size(child._node)[0] for child in row.children) + right)


class ListView(Selecting[ItemT]):
    """Shows items one to a row, and scrolls. Only the rows in view have actors.

    A row shows `str(item)`, or the actor that `create(item)` returns.
    """

    __slots__ = ("_widest",)

    row_height = Property(optional(row_height), None, on_change=_update)
    """The height of every row in pixels. With None, each row is as high as its content."""
    sideways = Property(flag, False, on_change=_update)
    """Whether rows that are too wide scroll sideways, instead of being cut short."""

    def __init__(self, items: Bindable[Items[ItemT]] = (), **properties: Unpack[ListViewKeywords[ItemT]]) -> None:
        #: The natural width of the widest row that has been in view.
        self._widest = 0.0
        super().__init__(items, **with_defaults(properties, role="list"))

    def _inset(self) -> float:
        return 4.0

    def _lines(self, room: float) -> tuple[float, int, float | None]:
        width = max(room, self._widest + 2 * self._inset() + self._gutter()) if self._widest else room
        return width, 1, self.row_height

    def _adopt(self, model: Model, *, rebuild: bool = False, anchored: bool = False) -> None:
        if model.count < self._model.count or rebuild:
            self._widest = 0.0
        super()._adopt(model, rebuild=rebuild, anchored=anchored)

    def _fill(self, y: float) -> float:
        if not self.sideways:
            self._widest = 0.0
            return super()._fill(y)
        y = super()._fill(y)
        widest = max(map(_natural_width, self._rows.values()), default=0.0)
        if widest > self._widest:
            self._widest = widest
            y = super()._fill(y)
        return y

    def _gutter(self) -> float:
        # By the estimate, which measuring does not change: narrower rows may be taller.
        overflows = self._heights.count * self._heights.estimate - self.spacing + 8 > self._viewport.height
        return THICKNESS - self._inset() if self.bars and overflows else 0.0


class GridCell(ListRow):
    __slots__ = ()

    def _fitted(self, content: Actor) -> Actor:
        return content


class GridView(Selecting[ItemT]):
    """Shows items in as many columns as fit, and scrolls. Only the items in view have actors."""

    __slots__ = ()

    cell_width = Property(row_height, 120.0, on_change=_update)
    """The least width of a column, in pixels. The columns share out what is left over."""
    cell_height = Property(row_height, 120.0, on_change=_update)
    """The height of each item, in pixels."""

    def __init__(self, items: Bindable[Items[ItemT]] = (), **properties: Unpack[GridViewKeywords[ItemT]]) -> None:
        super().__init__(items, **with_defaults(properties, role="grid"))

    @property
    def column_count(self) -> int:
        """How many columns fit at the present width."""
        return self._lines(self._viewport.width)[1]

    def _inset(self) -> float:
        return max(self.spacing, THICKNESS)

    def _lines(self, room: float) -> tuple[float, int, float | None]:
        columns = (room - 2 * self._inset() + self.spacing) // (self.cell_width + self.spacing)
        return room, max(int(columns), 1), self.cell_height

    @property
    def _sweeps(self) -> bool:
        return False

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
        sideways: Bindable[bool]
        on_activate: Callable[[ItemT], object] | None
else:
    GridViewKeywords = dict
    ListViewKeywords = dict
