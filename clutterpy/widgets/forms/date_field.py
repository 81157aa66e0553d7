"""A field for a day."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from typing import TYPE_CHECKING, Unpack

from renderlist import InvalidValueError

from ...core.checks import optional, string
from ...core.events import KeyPressEvent
from ...core.observable import Bindable
from ...core.properties import Property, with_defaults
from ...core.signals import SignalSlot, handles
from ..button import Button
from .calendar import Calendar, DateBound, a_date, a_weekday, add_days, add_months, check_bounds
from .picker import PickerField, reformat

_SAMPLE = date(2031, 12, 25)
_FIELDS = {"%Y": "YYYY", "%y": "YY", "%m": "MM", "%d": "DD", "%b": "Mon", "%B": "Month"}


def _written(day: date, pattern: str) -> str:
    # The C library does not pad an early year, which `strptime` then refuses.
    return day.strftime(pattern.replace("%Y", f"{day.year:04}"))


def _format(value: str, name: str) -> str:
    string(value, name)
    with suppress(Exception):  # a directive that is given twice is an error of `re`
        if datetime.strptime(_written(_SAMPLE, value), value).date() == _SAMPLE:
            return value
    raise InvalidValueError(f"{name} must give the year, the month and the day, as '%d.%m.%Y' does, not {value!r}")


def _changed(field: DateField) -> None:
    if field._is_ready:
        if field.value is not None and field.value != (value := field._clamped(field.value)):
            field.value = value
        field._show_value()


class DateField(PickerField):
    """A field for a day, which the user types, steps with the arrow keys or chooses in a calendar."""

    __slots__ = ()

    value: Property[date | None, date | None] = Property(optional(a_date), None, on_change=_changed)
    """The day that is chosen, or None. One before `minimum` or after `maximum` is moved to that day."""
    minimum = DateBound(a_date, date.min, on_change=_changed)
    """The earliest day that can be chosen."""
    maximum = DateBound(a_date, date.max, on_change=_changed)
    """The latest day that can be chosen."""
    format = Property(_format, "%Y-%m-%d", on_change=reformat)
    """How the day is written and read, in the codes of `strftime`. An ISO date can always be typed too."""
    first_weekday = Property(a_weekday, 0)
    """The day that starts each week of the calendar, from 0 for Monday to 6 for Sunday."""

    changed = SignalSlot[[date | None]]()
    """Emitted with the new value when the user has changed it."""

    def __init__(
        self,
        value: Bindable[date | None] = None,
        *,
        on_change: Callable[[date | None], object] | None = None,
        **properties: Unpack[DateFieldProperties],
    ) -> None:
        opener = Button(icon="calendar", classes="flat", accessible_name="Choose a date")
        super().__init__(opener, on_change, **with_defaults(properties, value=value))
        check_bounds(self.minimum, self.maximum)
        _changed(self)

    def _clamped(self, day: date) -> date:
        return min(max(day, self.minimum), self.maximum)

    def _written_value(self) -> str:
        return "" if self.value is None else _written(self.value, self.format)

    def _show_value(self) -> None:
        hint = self.format
        for directive, letters in _FIELDS.items():
            hint = hint.replace(directive, letters)
        self._entry.placeholder = hint
        super()._show_value()

    def _parse(self, text: str) -> date | None:
        if not text:
            return None
        for pattern in (self.format, "%Y-%m-%d"):
            try:
                day = datetime.strptime(text, pattern).date()
            except ValueError:
                continue
            if day != (bound := self._clamped(day)):
                raise ValueError(
                    f"The {'earliest' if day < bound else 'latest'} date is {_written(bound, self.format)}."
                )
            return day
        raise ValueError(f"Enter a date such as {_written(_SAMPLE, self.format)}.")

    def _make_picker(self) -> Calendar:
        month = Calendar(self.value, minimum=self.minimum, maximum=self.maximum, first_weekday=self.first_weekday)
        month.activated.connect(self._picked)
        return month

    def _picked(self, day: date) -> None:
        self.close()
        if not self.is_destroyed:
            self._enter(day)

    @handles("key_pressed")
    def _step(self, event: KeyPressEvent) -> None:
        if not event.is_stopped and event.matches("up", "down", "page-up", "page-down"):
            event.stop()
            if self.validate() and not self.is_destroyed:
                add, step = add_months if "page" in event.key else add_days, 1 if "up" in event.key else -1
                self._enter(self._clamped(date.today() if self.value is None else add(self.value, step)))


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .picker import PickerFieldKeywords

    class DateFieldProperties(PickerFieldKeywords, total=False):
        minimum: Bindable[date]
        maximum: Bindable[date]
        format: Bindable[str]
        first_weekday: Bindable[int]

    class DateFieldKeywords(DateFieldProperties, total=False):
        on_change: Callable[[date | None], object] | None
else:
    DateFieldProperties = dict
