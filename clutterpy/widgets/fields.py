"""Fields for typing text and numbers."""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Unpack

from renderlist import InvalidValueError, Painter

from ..actors.editable_text import EditableText
from ..backends.accessibility import Item
from ..core.checks import optional
from ..core.events import KeyPressEvent
from ..core.flags import Dirty
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from ..core.signals import handles
from ..layout import Allocation, BoxLayout
from .button import Button
from .label import check_icon, paint_icon
from .ranges import LARGEST, Bound, Ranged, exact, positive
from .widget import Widget, state_flag

_ICON_SIZE = 16
_MAX_DECIMALS = 15


class FramedText(Widget, EditableText):
    """An `EditableText` in a frame."""

    __slots__ = ()

    invalid = state_flag("invalid", doc="Marks the text as wrong.")

    def __init__(
        self,
        text: Bindable[str] = "",
        *,
        on_change: Callable[[str], object] | None = None,
        on_submit: Callable[[str], object] | None = None,
        **properties: Unpack[FramedTextKeywords],
    ) -> None:
        super().__init__(**with_defaults(properties, text=text))
        self._switch_state("read-only", self.read_only)
        self.notify("read_only").connect(partial(self._switch_state, "read-only"))
        if on_change is not None:
            self.changed.connect(on_change)
        if on_submit is not None:
            self.submitted.connect(on_submit)

    @property
    def accessible_value(self) -> str:
        return self._shown()[0]

    def _describe(self, item: Item) -> Item:
        return item._replace(
            role="password-field" if self.password else item.role,
            actions=item.actions if self.read_only else item.actions | {"set-value"},
            selection=(self._to_shown(self._editor.anchor), self._to_shown(self.caret)),
        )

    def _perform(self, action: str, value: object) -> None:
        if action == "set-value" and isinstance(value, str):
            self.select_all()
            if not self.is_destroyed:
                self.insert(value)
        else:
            super()._perform(action, value)

    def _default_name(self) -> str:
        return self.placeholder


def _icon_changed(field: TextField) -> None:
    field._toggle_mark("with-icon", field.icon is not None)


class TextField(FramedText):
    """One line of text. Coming to it with the keyboard selects all of it."""

    __slots__ = ()

    icon = Property(optional(check_icon), None, Dirty.PAINT, on_change=_icon_changed, doc="Shown before the text.")

    def __init__(self, text: Bindable[str] = "", **properties: Unpack[TextFieldKeywords]) -> None:
        super().__init__(text, **with_defaults(properties, role="text-field"))
        self.focus_gained.connect(self._arrive)
        self.focus_lost.connect(self._depart)

    @property
    def content_box(self) -> Allocation:
        """As high as the line, in the middle of the field."""
        x1, y1, x2, y2 = super().content_box
        spare = 0.0 if self.multiline else max(y2 - y1 - self._line_height(), 0.0) // 2
        return Allocation(x1, y1 + spare, x2, y2)

    def paint(self, painter: Painter) -> None:
        if self.icon is not None:
            box = self.content_box
            x = (box.x2 + self.width) / 2 - 2 if self.is_right_to_left else box.x1 / 2 + 2
            color = self.placeholder_color or self.color
            paint_icon(painter, self.icon, (x, self.height / 2), _ICON_SIZE, color, mirrored=self.is_right_to_left)
        super().paint(painter)

    def _arrive(self) -> None:
        if self._element.styler is not None and self._element.styler.by_keyboard:
            self.select_all()

    def _depart(self) -> None:
        if not self.is_destroyed:
            self.caret = self.caret


class TextArea(FramedText):
    """Many lines of text, which wrap and scroll."""

    __slots__ = ()

    def __init__(self, text: Bindable[str] = "", **properties: Unpack[TextAreaKeywords]) -> None:
        super().__init__(text, **with_defaults(properties, role="text-area", multiline=True))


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
    """A number to type or to step. What is typed counts on Enter, or when the focus leaves; Escape takes it back."""

    __slots__ = ("_entry", "_less", "_more", "_written")

    minimum = Bound(-LARGEST)
    maximum = Bound(LARGEST)
    step = Property[float, float](positive, 1, on_change=_reformat, doc="For the buttons and the arrow keys.")
    decimals = Property(optional(_decimals), None, on_change=_reformat, doc="None: as many as `step` has.")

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
        """What the field shows."""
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
            self._enter(float(exact(self.value) + steps * exact(self.step)))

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
        elif event.matches("enter"):  # it goes on, to a dialog's default button
            self._commit()
        elif event.matches("escape") and self.text != self._written:
            event.stop()
            self._show_value()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from renderlist import Path

    from ..actors.editable_text import EditableTextKeywords
    from .ranges import RangedKeywords
    from .widget import WidgetKeywords

    class NumberFieldProperties(RangedKeywords, total=False):
        step: Bindable[float]
        decimals: Bindable[int | None]

    class NumberFieldKeywords(NumberFieldProperties, total=False):
        on_change: Callable[[float], object] | None

    class FramedTextKeywords(EditableTextKeywords, WidgetKeywords, total=False):
        invalid: Bindable[bool]

    class TextAreaKeywords(FramedTextKeywords, total=False):
        on_change: Callable[[str], object] | None
        on_submit: Callable[[str], object] | None

    class TextFieldKeywords(FramedTextKeywords, total=False):
        icon: Bindable[str | Path | None]
        on_change: Callable[[str], object] | None
        on_submit: Callable[[str], object] | None
