"""A field for a number."""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Unpack

from renderlist import InvalidValueError

from ..core.checks import optional
from ..core.events import KeyPressEvent
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from ..core.signals import handles
from ..layout import BoxLayout
from .button import Button
from .fields import TextField, leaves_field
from .ranges import LARGEST, Bound, Ranged, exact, positive

_MAX_DECIMALS = 15


def _decimals(value: int, name: str) -> int:
    if type(value) is not int or not 0 <= value <= _MAX_DECIMALS:
        raise InvalidValueError(f"{name} must be a whole number from 0 to {_MAX_DECIMALS}, or None, not {value!r}")
    return value


@lru_cache(64)
def _places_of(step: float) -> int:
    return max(-int(exact(step).normalize().as_tuple().exponent), 0)


def _reformat(field: NumberField) -> None:
    if field._is_ready:
        field._show_value()


class NumberField(Ranged):
    """A field for a number, which the user types or steps with buttons and the arrow keys.

    What is typed becomes the value on Enter, or when the focus leaves. Escape takes it back.
    """

    __slots__ = ("_entry", "_less", "_more", "_written")

    minimum = Bound(-LARGEST)
    """The lowest value that it can have."""
    maximum = Bound(LARGEST)
    """The highest value that it can have."""
    step = Property[float, float](positive, 1, on_change=_reformat)
    """How much a button or an arrow key changes the value."""
    decimals = Property(optional(_decimals), None, on_change=_reformat)
    """How many digits are shown after the decimal point. With None, as many as `step` has."""

    def __init__(
        self,
        value: Bindable[float] = 0,
        *,
        on_change: Callable[[float], object] | None = None,
        **properties: Unpack[NumberFieldProperties],
    ) -> None:
        self._entry = entry = TextField(role="none", max_length=40, x_expand=True)
        self._less, self._more = (
            Button(icon=icon, role="none", classes="flat", focusable=False, on_click=partial(self._press, steps))
            for icon, steps in (("minus", -1), ("plus", 1))
        )
        self._written = ""
        parts = {"layout": BoxLayout(), "children": [entry, self._less, self._more], "x_expand": False}
        super().__init__(value, on_change, **with_defaults(properties, role="number-field", **parts))
        entry.changed.connect(lambda text: self._switch_state("invalid", self._typed() is None and text not in "-+."))
        entry.focus_lost.connect(self._commit)

    @property
    def text(self) -> str:
        """The text that the field shows."""
        return self._entry.text

    @property
    def _places(self) -> int:
        return _places_of(self.step) if (decimals := self.decimals) is None else decimals

    @property
    def _is_whole(self) -> bool:
        return not self._places

    def _rounded(self, value: float) -> Decimal:
        context = Context(prec=60, rounding=ROUND_HALF_UP)
        return context.plus(context.quantize(exact(value), Decimal(10) ** -self._places))  # plus drops the sign of -0

    def _typed(self) -> float | None:
        try:
            value = float(self.text.replace("−", "-"))
        except ValueError:
            return None
        return value if math.isfinite(value) else None

    def _show_value(self) -> None:
        value = self.value
        is_plain = type(value) is int and self._is_whole
        self._entry.text = self._written = str(value) if is_plain else f"{self._rounded(value):f}"
        for button, enabled in (self._less, self.value > self.minimum), (self._more, self.value < self.maximum):
            if button.enabled != enabled:
                button.enabled = enabled
        self._switch_state("invalid", False)

    def _enter(self, value: float) -> None:
        super()._enter(float(self._rounded(self._clamped(value))))

    def _commit(self) -> None:
        """Untouched text is left alone: the value may have more decimals than it shows."""
        if not self.is_destroyed and self.text != self._written:
            if (value := self._typed()) is not None:
                self._enter(value)
            if not self.is_destroyed:
                self._show_value()

    def _step_by(self, steps: int) -> None:
        self._commit()
        if not self.is_destroyed:
            # A step finer than the decimals would be rounded away.
            step = max(exact(self.step), Decimal(10) ** -self._places)
            self._enter(float(exact(self.value) + steps * step))

    def _finish_editing(self) -> None:
        self._commit()

    def _press(self, steps: int) -> None:
        self._focus_entry()
        self._step_by(steps)

    @handles("focus_gained")
    def _focus_entry(self) -> None:
        if self.stage is not None:
            self.stage.key_focus = self._entry

    @handles("key_pressed")
    def _key(self, event: KeyPressEvent) -> None:
        steps = {"up": 1, "down": -1, "page-up": 10, "page-down": -10}
        if event.matches(*steps):
            event.stop()
            self._step_by(steps[event.key])
        elif leaves_field(event):
            self._commit()
        elif event.matches("escape") and self.text != self._written:
            event.stop()
            self._show_value()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .ranges import RangedKeywords

    class NumberFieldProperties(RangedKeywords, total=False):
        step: Bindable[float]
        decimals: Bindable[int | None]

    class NumberFieldKeywords(NumberFieldProperties, total=False):
        on_change: Callable[[float], object] | None
else:
    NumberFieldProperties = dict
