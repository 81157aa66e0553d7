"""The heading of one column."""

from __future__ import annotations

from typing import Any

from ...backends.accessibility import Item
from ...core.events import Event, KeyPressEvent, MotionEvent, PressEvent, ReleaseEvent
from ...input import ClickAction, DragAction
from ...layout import BoxLayout
from ..button import Pressable
from ..label import Icon, Label
from ..widget import Widget
from .columns import MAX_COLUMN_WIDTH, MIN_COLUMN_WIDTH, ShownColumn
from .common import give_focus, key_for

# How much a key changes a width.
_STEP = 16.0


class ColumnHeader(Pressable):
    """A click sorts, and with Shift it sorts by a further column. It and its end can be dragged, or moved by keys."""

    __slots__ = ("_adds", "_arrow", "_index", "_rank", "_start", "_table", "column")

    def __init__(self, table: Any, shown: ShownColumn, index: int) -> None:
        column = self.column = shown.column
        self._table, self._index, self._start, self._adds = table, index, (0.0, 0.0), False
        self._arrow = Icon(visible=False, width=12, height=12)
        self._rank: Label | None = None
        title = Label(column.title, role="none", ellipsize=True, max_lines=1, text_align=shown.text_align)
        title.x_expand, title.y_align = shown.align != "start", "center"
        super().__init__(role="column-header", layout=BoxLayout(), min_width=0, children=[title, self._arrow])
        self.focusable = column.sortable or column.resizable or table.movable_columns
        self.toggle_class("sortable", column.sortable)
        self.toggle_class("last", shown is table._cells.columns[-1])
        self.captured.connect(self._note_shift)
        self.key_pressed.connect(self._key)
        self.focus_gained.connect(self._reveal)
        if table.movable_columns:
            move = DragAction(moves=False, axis="x")
            move.moved.connect(self._carry)
            move.ended.connect(self._put_down)
            move.cancelled.connect(self._put_down)
            self.add_action(move)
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
        descending = dict(self._table._order).get(self.column)
        return None if descending is None else "descending" if descending else "ascending"

    def _default_name(self) -> str:
        return self.column.title

    def _describe(self, item: Item) -> Item:
        # AT-SPI is given no value that is text, unless it is a field's.
        order, rank = self.accessible_value, f", key {self._rank.text}" if self._rank is not None else ""
        return item._replace(states=item.states - {"selected"}, description=f"sorted {order}{rank}" if order else "")

    def show_order(self) -> None:
        order, keys = self.accessible_value, [column for column, _ in self._table._order]
        if order or self._arrow.visible:
            self._arrow.visible, self._arrow.icon = bool(order), "arrow-down" if order == "descending" else "arrow-up"
            self.toggle_state("selected", bool(order))
        if self._rank is not None:
            self._rank.destroy()
            self._rank = None
        if order and len(keys) > 1:
            self._rank = Label(str(keys.index(self.column) + 1), role="none", classes="caption", y_align="center")
            self.insert_child(2, self._rank)

    def _place_grip(self) -> None:
        grip, mirrored = self.children[-1], self.is_right_to_left
        grip.x, grip.children[0].x = (0, 0) if mirrored else (self.width - 8, 7)
        grip.height, grip.children[0].y = self.height, (self.height - 14) // 2

    def _note_shift(self, event: Event) -> None:
        self._adds = "shift" in event.modifiers

    def _respond(self) -> None:
        adds, self._adds = self._adds, False
        if self.column.sortable:
            order = dict(self._table._order)
            descending = order.get(self.column) is False
            order = (order if adds else {}) | {self.column: descending}
            self._table.sort(list(order), descending=list(order.values()))

    def _take_focus(self) -> None:
        if not self.is_destroyed and self.focusable:
            give_focus(self)

    def _reveal(self) -> None:
        if not self._table._by_pointer:
            self._table._reveal_column(self._index)

    def _begin(self, press: PressEvent) -> None:
        self._start = press.position_in(self._table)[0], self.width

    def _drag(self, event: MotionEvent) -> None:
        travel = event.position_in(self._table)[0] - self._start[0]
        self._resize(self._start[1] + (-travel if self.is_right_to_left else travel))

    def _resize(self, width: float) -> None:
        cells = self._table._cells
        # Columns before it must keep their widths, or its edge would not follow the pointer.
        for shown, kept in zip(cells.columns[: self._index], cells.widths, strict=False):
            shown.column.width = min(kept, MAX_COLUMN_WIDTH)
        self.column.width = min(max(round(width), MIN_COLUMN_WIDTH), MAX_COLUMN_WIDTH)

    def _carry(self, event: MotionEvent) -> None:
        target = self._table._column_under(event)
        self._table._mark_drop(
            None if target == self._index else self._table._cells.span(target, target)[target > self._index]
        )

    def _put_down(self, event: ReleaseEvent | None = None) -> None:
        if not self._table.is_destroyed:
            self._table._mark_drop(None)
            if event is not None:
                self._move_to(self._table._column_under(event))

    def _move_to(self, index: int) -> None:
        table = self._table
        if index != self._index and 0 <= index < len(table._cells.columns):
            table.move_column(self.column, table.columns.index(table._cells.columns[index].column))

    def _key(self, event: KeyPressEvent) -> None:
        onwards = 1 if key_for(self, event) == "right" else -1
        if event.matches("shift+left", "shift+right") and self.column.resizable:
            event.stop()
            self._resize(self.width + onwards * _STEP)
        elif event.matches("alt+left", "alt+right") and self._table.movable_columns:
            event.stop()
            self._move_to(self._index + onwards)
        elif event.matches("shift+enter", "shift+space"):
            event.stop()
            self.activate()
        elif event.matches("down"):
            event.stop()
            give_focus(self._table)
