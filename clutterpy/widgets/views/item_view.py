"""The base of the list, the grid and the table: actors for the items in view, and for no others.

Items stand in *lines*: one to a line in a list, several in a grid. See `model` for *index* and *position*.
An actor of the user's only ever shows one key, so no state can pass from one item to another.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Unpack

from renderlist import InvalidValueError
from renderlist.base.checks import within

from ...actor import Actor
from ...backends.accessibility import Item
from ...core.checks import flag, optional
from ...core.events import PressEvent, ReleaseEvent
from ...core.lifetime import ends_if_destroyed
from ...core.observable import Bindable
from ...core.properties import Property, with_defaults
from ...core.signals import report
from ...layout import Align
from ..generic import Items, ItemT
from .common import Contents, comes_before, function, give_focus, holds_focus, index_in, put_after, put_first
from .heights import Heights
from .list_row import NOTHING, ListRow
from .models.limits import sequence
from .models.model import Model
from .scroll_view import Scrolling, nearest

#: Rows are made for no more height than this, however tall the view, and for no more items than this.
MAX_VIEW_HEIGHT, MAX_ROWS = 8192.0, 4000
MIN_ROW_HEIGHT = 4.0
_NATURAL_SIZE = 280.0, 240.0
_MAX_ROUNDS = 64


def _refresh(view: ItemView) -> None:
    view.refresh()


def _restart(view: ItemView) -> None:
    view._drop_rows()
    view.refresh()


class ItemView(Scrolling, Generic[ItemT]):
    """Shows a sequence. Only `len` and indexing are asked of it, and only for the items in view."""

    __slots__ = (
        "_end",
        "_filled_for",
        "_gap",
        "_heights",
        "_model",
        "_per_line",
        "_pitch",
        "_rows",
        "_spare",
        "_top",
    )

    items: Property[Sequence[ItemT], Items[ItemT]] = Contents(sequence, (), on_change=_refresh)
    """The items that it shows. They are not copied, so call `refresh` after changing them in place."""
    key: Property[Callable[[ItemT], Hashable] | None, Callable[[ItemT], Hashable] | None] = Property(
        optional(function), None, on_change=_refresh
    )
    """The function that gives what identifies an item across a `refresh`. With None, that is the item itself."""
    create: Property[Callable[[ItemT], Actor] | None, Callable[[ItemT], Actor] | None] = Property(
        optional(function), None, on_change=_restart
    )
    """The function that makes the actor for an item. With None, the item is shown as text."""
    update: Property[Callable[[Any, ItemT], object] | None, Callable[[Any, ItemT], object] | None] = Property(
        optional(function), None
    )
    """The function that `refresh` calls with an actor that `create` made and its item, to bring it up to date."""
    follow = Property(flag, False)
    """Whether a view that is scrolled to its end stays there as items are added."""

    def __init__(self, items: Bindable[Items[ItemT]] = (), **properties: Unpack[ItemViewKeywords[ItemT]]) -> None:
        self._model, self._heights = Model((), None), Heights(0, 1.0)
        self._per_line, self._gap = 1, 0.0
        self._filled_for: object = None
        #: The offset that the last update left, if that shows the end.
        self._end: float | None = 0.0
        #: The height of a line and its gap; None while lines are measured.
        self._pitch: float | None = None
        #: The rows in view, by position, in order.
        self._rows: dict[int, ListRow] = {}
        self._spare: list[ListRow] = []
        #: The position that the next update must put first, and the distance from the top of the view to its line.
        self._top: tuple[int, float] | None = None
        super().__init__(Actor(width=0, height=0), **with_defaults(properties, focusable=True, items=items))
        self._overflow.axis = "both"
        self._viewport.natural_width, self._viewport.natural_height = _NATURAL_SIZE
        self.notify("spacing").connect(self._resized)

    @property
    def visible_indices(self) -> list[int]:
        """The indices of the items that are in view, from the top."""
        self._update()
        return [row.index for row in self._rows.values()]

    def actor_for(self, index: int) -> Actor | None:
        """Return the actor that shows the item at `index`, or None while that is out of view."""
        self._update()
        row = self._rows.get(self._model.position_of(index_in(index, "index", self._model.count)))
        return None if row is None else self._content_of(row)

    def refresh(self, *, rebuild: bool = False) -> None:
        """Show the changes that were made to `items` in place.

        The selection and the place in view stay with their items, as `key` identifies them. With `rebuild`, `create` is
        called again for every item in view.
        """
        self._node.check_usable()
        if self._updating:
            return self._refresh_soon(rebuild)
        self._adopt(self._new_model(), rebuild=rebuild, anchored=True)
        self._update()
        self._adopted()

    @ends_if_destroyed
    def scroll_to_item(self, index: int, align: Align | str | None = None) -> None:
        """Scroll an item to the "start", "center" or "end" of the view, or with None, just far enough to show it."""
        self._node.check_usable()
        share = None if align is None else {Align.CENTER: 0.5, Align.END: 1.0}.get(Align(align), 0.0)
        self._update()
        position = self._model.position_of(index_in(index, "index", self._model.count))
        if position < 0:
            raise InvalidValueError(f"the item at index {index} is hidden by the filter")
        if self.stage is None:
            self._top, self._end = (position, 0.0), None
            return
        self._pan.cancel()
        for _ in range(4):  # each try measures the lines on the way
            line, inset, room = position // self._per_line, self._inset(), self._viewport.height
            top, height = self._heights.top(line), self._heights[line] - self.spacing + 2 * inset
            y = nearest(top, height, self.scroll_y, room) if share is None else top - share * (room - height)
            if (y := min(max(y, 0.0), self._range()[1])) == self.scroll_y:
                break
            self.scroll_y = y

    # For subclasses

    def _inset(self) -> float:
        """The room round the rows."""
        return 0.0

    def _gutter(self) -> float:
        """Further room at the end of the rows, for the bar."""
        return 0.0

    def _lines(self, room: float) -> tuple[float, int, float | None]:
        """For a viewport's width: that of the sheet, the items to a line, and a line's height if it is fixed."""
        raise NotImplementedError

    def _new_row(self) -> ListRow:
        return ListRow(self)

    def _new_model(self) -> Model:
        return Model(sequence(self.items, "items"), self.key)

    def _count_items(self) -> int:
        """How many there are now, which a change that was not announced makes differ from the model."""
        return len(self.items)

    def _text_of(self, item: Any) -> str:
        return str(item)

    def _content_of(self, row: ListRow) -> Actor | None:
        return next(iter(row.children), None)

    def _suits(self, row: ListRow, position: int) -> bool:
        """Whether a spare row already has the style that it would need at a position."""
        return True

    def _mark(self, row: ListRow) -> None:
        """Give a row the states of its item."""

    def _clicked(self, row: ListRow, event: ReleaseEvent) -> None:
        """A row has been clicked."""

    def _row_pressed(self, row: ListRow, event: PressEvent) -> None:
        """A button has gone down on a row."""

    def _row_activated(self, row: ListRow) -> None:
        """A screen reader has chosen a row."""

    def _describe_row(self, row: ListRow, item: Item) -> Item:
        return item

    def _focus_row(self, row: ListRow) -> None:
        """A screen reader has moved to a row."""

    def _follow(self, model: Model, grown: int) -> None:
        """Find what is known of the old model's items in a new one."""

    def _adopted(self) -> None:
        """Tell users' handlers of what `_follow` found."""

    # Following the sequence

    def _refresh_soon(self, rebuild: bool) -> None:
        self._node.defer(partial(self.refresh, rebuild=rebuild))

    def _forget_caches(self) -> None:
        super()._forget_caches()
        self._node.defer(self._refill)

    def _break_cycles(self) -> None:
        super()._break_cycles()
        self._rows, self._spare = {}, []

    def _refill(self) -> None:
        self._drop_rows()
        self._update()

    def _adopt(self, model: Model, *, rebuild: bool = False, anchored: bool = False) -> None:
        grown, y = model.count - self._model.count, self.scroll_y
        keys = {row.index: row.key for row in self._rows.values()}
        found = model.find(keys, grown, everywhere=False) or model.find(keys, grown)
        found = {old: new for old, new in found.items() if model.position_of(new) >= 0}
        self._follow(model, grown)
        old, self._rows, self._model = self._rows, {}, model
        if self._top is not None and self._top[0] >= model.length:
            self._top = None
        # At the very top, the view stays there, and shows what has been put first.
        if y > 0 and old and self._top is None:
            kept = next((position for position, row in old.items() if anchored and row.index in found), None)
            position = next(iter(old)) if kept is None else kept
            offset = self._heights.top(position // self._per_line) - y
            self._top = position if kept is None else model.position_of(found[old[kept].index]), offset
        known, self._heights = self._heights, Heights(-(-model.length // self._per_line), self._heights.estimate)
        self._updating = True
        try:
            for position, row in old.items():
                if row.index in found:
                    self._rows[place := model.position_of(found[row.index])] = row
                    self._heights[place // self._per_line] = known[position // self._per_line]
                    self._bind(row, found[row.index], rebuild)
                else:
                    self._release(row)
            self._hide_spare_rows()
        finally:
            self._updating = False

    def _rearrange(self, model: Model) -> None:
        """Show the same items in another order, or others among them. The offset stays."""
        old, self._rows, self._model = self._rows, {}, model
        self._heights, self._top = Heights(-(-model.length // self._per_line), self._heights.estimate), None
        rows, previous = {row.index: row for row in old.values()}, None
        self._updating = True
        try:
            for position in old:
                if position < model.length and (row := rows.pop(model.index_at(position), None)) is not None:
                    put_after(self._sheet, row, previous)
                    previous = self._rows[position] = row
                    self._mark(row)
            for row in rows.values():
                self._release(row)
            self._hide_spare_rows()
        finally:
            self._updating = False

    def _drop_rows(self) -> None:
        if holds_focus(self._sheet):
            give_focus(self)
        self._rows, self._spare = {}, []
        for row in self._sheet.children:
            row.destroy()

    # Filling the view

    def _conditions(self) -> object:
        return self._count_items(), self._viewport.width, self.spacing

    def _before_scrolling(self) -> None:
        """A pending change moves the offset to keep the place in view. It must move the old one, not the new."""
        if self._updating:
            return
        if self.stage is None:
            self._show(range(0))
        elif self._filled_for != self._conditions():
            self._update()
        self._top = None

    def _follow_unannounced(self) -> None:
        self._adopt(self._new_model(), anchored=True)
        self._updating = True
        self._node.defer(self._adopted)

    def _fill(self, y: float) -> float:
        if self._count_items() != self._model.count:
            self._follow_unannounced()
        width, per_line, height = self._lines(self._viewport.width)
        gap, inset, room = self.spacing, self._inset(), min(self._viewport.height, MAX_VIEW_HEIGHT)
        self._divide(per_line, None if height is None else height + gap, y)
        heights, (anchor, offset) = self._heights, self._anchor(y, room)
        most = max(heights.total - gap + 2 * inset, 0.0) - self._viewport.height
        stuck_to_end = self._top is None and y > 0 and y >= most - 1e-6 and not self._shows(anchor)
        stuck_to_start, self._top = self._top is None and y <= 0, None
        if self._end is not None and y >= self._end and self.follow:
            stuck_to_start, stuck_to_end = False, True
        for _ in range(_MAX_ROUNDS):
            total = max(heights.total - gap + 2 * inset, 0.0)
            most = max(total - self._viewport.height, 0.0)
            y = 0.0 if stuck_to_start else most if stuck_to_end else min(max(heights.top(anchor) - offset, 0.0), most)
            first, last = heights.line_at(y - inset + gap), heights.line_at(y - inset + room - 1e-6)
            self._show(range(first * per_line, min((last + 1) * per_line, self._model.length))[:MAX_ROWS])
            self._size_rows(width, height)
            if height is not None or not self._measure(gap):
                break
            heights = self._heights
        for position, row in self._rows.items():
            row.stand_at(inset + heights.top(position // per_line))
        self._sheet.width, self._sheet.height = width, total
        self._filled_for, self._end = self._conditions(), y - 1e-6 if y >= most - 1e-6 else None
        return y

    def _divide(self, per_line: int, pitch: float | None, y: float) -> None:
        widened, self._gap = self.spacing - self._gap, self.spacing
        if widened or (per_line, pitch) != (self._per_line, self._pitch):
            # Lines that stay measured keep their estimate, and so their rows.
            kept = pitch is None and self._pitch is None and self._heights.estimate >= MIN_ROW_HEIGHT
            estimate = self._heights.estimate + widened if kept else pitch or 1.0
            if self._top is None and y > 0 and self._rows:
                line = self._heights.line_at(y)
                reach = self._heights[line] + widened if kept else pitch or 0.0
                self._top = line * self._per_line, max(self._heights.top(line) - y, -reach)
            self._per_line, self._pitch = per_line, pitch
            self._heights = Heights(-(-self._model.length // per_line), estimate)
        if pitch is None and self._heights.estimate < MIN_ROW_HEIGHT and self._model.length:
            # The first row stands for all that have not been seen.
            self._show(range(1))
            self._size_rows(self._lines(self._viewport.width)[0], None)
            self._heights = Heights(self._model.length, max(self._rows[0].height, MIN_ROW_HEIGHT) + self.spacing)

    def _shows(self, line: int) -> bool:
        """Whether a line has a row, and the view's end was in sight before: then nothing need be guessed."""
        return line * self._per_line in self._rows and self._model.length - 1 in self._rows

    def _anchor(self, y: float, room: float) -> tuple[int, float]:
        """A line that must not move as others are measured, and its distance from the top of the view."""
        heights = self._heights
        if self._top is not None:
            return min(self._top[0] // self._per_line, max(heights.count - 1, 0)), self._top[1]
        first, last = heights.line_at(y), heights.line_at(y + room)
        shown = (position // self._per_line for position in self._rows)
        line = next((line for line in shown if first <= line <= last), first)
        return line, heights.top(line) - y

    def _show(self, positions: range) -> None:
        if list(self._rows) == list(positions):
            return
        old = self._rows
        for position in [each for each in old if each not in positions]:
            self._release(old.pop(position))
        self._rows = rows = {}
        moved: set[ListRow] = set()
        previous = kept = None
        for position in positions:
            row = rows[position] = old.get(position) or self._take_row(position)
            if position not in old:
                moved.add(row)
                if row._node.parent is None:
                    put_after(self._sheet, row, previous)
                if not row._node.values.get("visible", True):
                    row.visible = True
                self._bind(row, self._model.index_at(position), True)
            elif comes_before(row, kept):
                moved.add(row)
            else:
                kept = row
            previous = row
        # The tree keeps the order shown, for Tab and for screen readers.
        if self._rows is rows:
            put_first(self._sheet, rows.values(), moved)
        self._hide_spare_rows()
        while len(self._spare) > 2 * self._per_line:
            self._spare.pop().destroy()

    def _take_row(self, position: int) -> ListRow:
        for index, row in enumerate(self._spare):
            if self._suits(row, position):
                return self._spare.pop(index)
        # With one row more than it shows, a striped view always has one that suits.
        return self._spare.pop() if self._spare[1:] else self._new_row()

    def _hide_spare_rows(self) -> None:
        """Last, so that a row which passes straight from one item to another is never hidden."""
        for row in self._spare:
            row.visible = False

    def _bind(self, row: ListRow, index: int, rebuild: bool) -> None:
        row.index = index
        try:
            item = self._model.items[index]
            row.key = self._model.key_of(index, item)
            row.show(item, rebuild)
            row.item = item
        except Exception as error:  # one bad item leaves one empty row
            report(error)
            row.blank()
        self._mark(row)

    def _release(self, row: ListRow) -> None:
        for action in row._node.input or ():
            action.cancel()
        row.clear()
        row.index, row.item, row.key = -1, NOTHING, None
        row.releases += 1
        self._spare.append(row)

    def _size_rows(self, width: float, height: float | None) -> None:
        inset, gap, count, mirrored = self._inset(), self.spacing, self._per_line, self.is_right_to_left
        pitch = max(width - 2 * inset - self._gutter() + gap, gap * count) / count
        for position, row in self._rows.items():
            column = position % count
            start, end = round(column * pitch), round((column + 1) * pitch) - gap if count > 1 else pitch - gap
            row.span(width - inset - end if mirrored else inset + start, max(end - start, 0.0), height)

    def _measure(self, gap: float) -> bool:
        """Returns whether any row has another height than was thought."""
        heights, changed = self._heights, False
        for line, row in self._rows.items():
            if abs((pitch := max(row.height, MIN_ROW_HEIGHT) + gap) - heights[line]) > 1e-6:
                heights[line], changed = pitch, True
        return changed

    def _row_resized(self, row: ListRow) -> None:
        if self._pitch is None and row.index >= 0:
            known = self._heights[self._model.position_of(row.index)] - self.spacing
            if abs(max(row.height, MIN_ROW_HEIGHT) - known) > 1e-6:
                self._resized(None)


def row_height(value: float, name: str) -> float:
    return within(value, name, MIN_ROW_HEIGHT, MAX_VIEW_HEIGHT)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .scroll_view import ScrollingKeywords

    class ItemViewKeywords(ScrollingKeywords, Generic[ItemT], total=False):
        key: Bindable[Callable[[ItemT], Hashable] | None]
        create: Bindable[Callable[[ItemT], Actor] | None]
        update: Bindable[Callable[[Any, ItemT], object] | None]
        follow: Bindable[bool]
else:
    ItemViewKeywords = dict
