"""The list that opens under a dropdown, or under a field that completes."""

from __future__ import annotations

from collections.abc import Callable

from ....core.events import MotionEvent, ReleaseEvent
from ...containers import Row
from ...label import Icon, Label
from ..common import lineage
from ..list_row import ListRow
from ..lists import ListView

_ROW_HEIGHT, _MOST_ROWS = 30, 9.5


class Options(ListView):
    """Its items are the indices of the options. The selection follows the pointer, and one click chooses."""

    __slots__ = ()

    def __init__(self, name: str, count: int, text_at: Callable[[int], str], chosen: int | None = None) -> None:
        def create(index: int) -> Row:
            text = Label(text_at(index), role="none", ellipsize=True, max_lines=1, x_expand=True)
            text.y_align = "center"
            return Row(text, Icon("check" if index == chosen else None))

        super().__init__(range(count), create=create, row_height=_ROW_HEIGHT)
        self.accessible_name = name
        self._viewport.natural_width = 0
        self._viewport.natural_height = min(len(self.items), _MOST_ROWS) * _ROW_HEIGHT + 2 * self._inset()
        self.pointer_moved.connect(self._pointer_moved)

    def _clicked(self, row: ListRow, event: ReleaseEvent) -> None:
        row.activate()

    def _row_activated(self, row: ListRow) -> None:
        self._node.emit("activated", row.item)

    def _pointer_moved(self, event: MotionEvent) -> None:
        for each in lineage(event.target):
            if isinstance(each, ListRow) and each.index >= 0:
                self.selection = [each.index]
