"""A month of days to choose from."""

from __future__ import annotations

import calendar
from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from renderlist import InvalidValueError

from ...backends.accessibility import Item
from ...core.checks import optional
from ...core.events import KeyPressEvent
from ...core.lifetime import ends_if_destroyed
from ...core.observable import Bindable
from ...core.properties import Property, with_defaults
from ...core.signals import SignalSlot, handles
from ...layout import BinLayout, BoxLayout, GridLayout
from ..button import Button, Pressable
from ..containers import Row
from ..label import Label
from ..views.common import key_for
from ..widget import Widget
from .picker import SHEET

_WEEKS = 6
_STEPS = (("chevrons-left", "Previous year", -12), ("chevron-left", "Previous month", -1))
_STEPS_ON = (("chevron-right", "Next month", 1), ("chevrons-right", "Next year", 12))


def a_date(value: date, name: str) -> date:
    """Of a `datetime`, the day is kept."""
    if not isinstance(value, date) or value != value:  # pandas' NaT passes for a datetime
        raise InvalidValueError(f"{name} must be a datetime.date, not {value!r}")
    return value.date() if isinstance(value, datetime) else value


def a_weekday(value: int, name: str) -> int:
    if not isinstance(value, int) or not 0 <= value <= 6:
        raise InvalidValueError(f"{name} must be from 0 for Monday to 6 for Sunday, not {value!r}")
    return int(value)


def check_bounds(minimum: date, maximum: date) -> None:
    if minimum > maximum:
        raise InvalidValueError(f"minimum ({minimum}) must not be after maximum ({maximum})")


class DateBound(Property[date, date]):
    def __set__(self, instance: Any, value: Bindable[date]) -> None:
        bounds = {"minimum": instance.minimum, "maximum": instance.maximum, self.name: self.check(value, self.name)}
        check_bounds(**bounds)
        super().__set__(instance, value)


def add_days(day: date, days: int) -> date:
    return date.fromordinal(min(max(day.toordinal() + days, 1), date.max.toordinal()))


def add_months(day: date, months: int) -> date:
    """The 31st becomes the last day of a shorter month."""
    year, month = divmod(min(max(day.year * 12 + day.month - 1 + months, 12), date.max.year * 12 + 11), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


class Day(Pressable):
    __slots__ = ("day", "label")

    def __init__(self) -> None:
        self.day, self.label = date.min, Label(role="none")
        super().__init__(role="list-item", focusable=False, layout=BinLayout(), children=[self.label])

    @property
    def _incarnation(self) -> int:
        return self.day.toordinal()

    def _describe(self, item: Item) -> Item:
        return item._replace(states=item.states | {"selectable"})

    def _default_name(self) -> str:
        day = self.day
        return f"{calendar.day_name[day.weekday()]} {day.day} {calendar.month_name[day.month]} {day.year}"


def _changed(month: Calendar) -> None:
    if month._is_ready:
        if month.value is not None and month.value != (value := month._clamped(month.value)):
            month.value = value
        month._go(month.value or month._current)


class Calendar(Widget):
    """A month of days, from which the user chooses one.

    The names of months and days are those of the `locale` module's `LC_TIME`.
    """

    __slots__ = ("_current", "_days", "_is_ready", "_names", "_steps", "_title")
    _default_sheet = SHEET

    value = Property(optional(a_date), None, on_change=_changed)
    """The day that is chosen, or None. One before `minimum` or after `maximum` is moved to that day."""
    minimum = DateBound(a_date, date.min, on_change=_changed)
    """The earliest day that can be chosen."""
    maximum = DateBound(a_date, date.max, on_change=_changed)
    """The latest day that can be chosen."""
    first_weekday = Property(a_weekday, 0, on_change=_changed)
    """The day that starts each week of the calendar, from 0 for Monday to 6 for Sunday."""

    changed = SignalSlot[[date]]()
    """Emitted with the new value when the user has chosen another day."""
    activated = SignalSlot[[date]]()
    """Emitted with the day that the user has chosen, even if it was the value already."""

    def __init__(
        self,
        value: Bindable[date | None] = None,
        *,
        on_change: Callable[[date], object] | None = None,
        **properties: Unpack[CalendarProperties],
    ) -> None:
        self._is_ready, self._current = False, date.today()
        self._title = Label(classes="month", x_expand=True, text_align="center")
        self._steps = {
            months: Button(
                icon=icon, accessible_name=name, classes="flat", focusable=False, on_click=partial(self._turn, months)
            )
            for icon, name, months in (*_STEPS, *_STEPS_ON)
        }
        self._names = [Label(role="none", classes="weekday", text_align="center") for _ in range(7)]
        self._days = [Day() for _ in range(7 * _WEEKS)]
        for cell in self._days:
            cell.clicked.connect(partial(self._click, cell))
        buttons = [*self._steps.values()]
        days = Widget(
            role="none",
            classes="days",
            layout=GridLayout(columns=7, column_homogeneous=True),
            children=[*self._names, *self._days],
        )
        parts = [Row(*buttons[:2], self._title, *buttons[2:], classes="header"), days]
        defaults = {"role": "grid", "value": value, "focusable": True, "reactive": True, "x_expand": False}
        super().__init__(
            **with_defaults(properties, **defaults), layout=BoxLayout("vertical", align="fill"), children=parts
        )
        check_bounds(self.minimum, self.maximum)
        self._is_ready = True
        _changed(self)
        if on_change is not None:
            self.changed.connect(on_change)

    @property
    def current(self) -> date:
        """The day that the keys move from. Its month is the one that shows."""
        return self._current

    def _clamped(self, day: date) -> date:
        return min(max(day, self.minimum), self.maximum)

    def _column_of(self, day: date) -> int:
        return (day.weekday() - self.first_weekday) % 7

    @ends_if_destroyed
    def _go(self, day: date) -> None:
        day = self._current = self._clamped(day)
        first, today = day.replace(day=1), date.today()
        self._title.text = f"{calendar.month_name[day.month]} {day.year}"
        for column, label in enumerate(self._names):
            label.text = calendar.day_abbr[(self.first_weekday + column) % 7][:2]
        for offset, cell in enumerate(self._days, -self._column_of(first)):
            cell.day = add_days(first, offset)
            exists = (cell.day - first).days == offset
            cell.label.text, cell.enabled = str(cell.day.day) * exists, exists and cell.day == self._clamped(cell.day)
            cell.toggle_state("selected", exists and cell.day == self.value)
            cell.toggle_state("current", exists and cell.day == day)
            cell.classes = ["outside"] * (cell.day.month != day.month) + ["today"] * (cell.day == today)
        for months, button in self._steps.items():
            button.enabled = self._clamped(add_months(day, months)).replace(day=1) != first

    def _turn(self, months: int) -> None:
        self._go(add_months(self._current, months))

    def _click(self, cell: Day) -> None:
        self._choose(cell.day)

    def _choose(self, day: date) -> None:
        if day != self.value:
            self.value = day
            self._node.emit("changed", day)
        else:
            self._go(day)
        self._node.emit("activated", day)

    @handles("key_pressed")
    def _key(self, event: KeyPressEvent) -> None:
        day, column = self._current, self._column_of(self._current)
        days = {"left": -1, "right": 1, "up": -7, "down": 7, "home": -column, "end": 6 - column}
        if event.matches(*days):
            event.stop()
            self._go(add_days(day, days[key_for(self, event)]))
        elif event.matches("page-up", "page-down", "shift+page-up", "shift+page-down"):
            event.stop()
            self._turn((12 if event.modifiers else 1) * (1 if event.key == "page-down" else -1))
        elif event.matches("enter", "space"):
            event.stop()
            if not event.repeat:
                self._choose(day)

    def _focused_part(self) -> Widget:
        return next(cell for cell in self._days if cell.day == self._current and cell.label.text)

    def _default_name(self) -> str:
        return self._title.text


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..widget import WidgetCommonKeywords

    class CalendarProperties(WidgetCommonKeywords, total=False):
        minimum: Bindable[date]
        maximum: Bindable[date]
        first_weekday: Bindable[int]

    class CalendarKeywords(CalendarProperties, total=False):
        on_change: Callable[[date], object] | None
else:
    CalendarProperties = dict
