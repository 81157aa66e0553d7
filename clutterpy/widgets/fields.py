"""Fields for typing text."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from renderlist import InvalidValueError, Painter

from ..actors.editable_text import EditableText
from ..animation import Timer
from ..backends.accessibility import Item
from ..core.checks import optional, string
from ..core.events import Event, KeyPressEvent, MotionEvent
from ..core.flags import Dirty
from ..core.observable import Bindable
from ..core.properties import Property, properties_of, with_defaults
from ..core.signals import handles
from ..input.state import input_of
from ..layout import Allocation
from ..text.layout import Caret
from ..text.style import Span
from .label import check_icon, paint_icon
from .roles import Role
from .validation import check_filter, check_validator, fault_in, filtered
from .widget import Widget, state_flag

_ICON_SIZE = 16
# Room that is kept round the caret in a scroll view, and the seconds between the steps of a held drag.
_CLEARANCE, _DRAG_STEP = 8.0, 0.05


def _beyond(start: float, length: float, room: float) -> float:
    """How far to scroll so that a span lies in the room."""
    return start - _CLEARANCE if start < 0 else start + length + _CLEARANCE - room if start + length > room else 0.0


def _error_changed(field: FramedText) -> None:
    field.invalid = bool(field.error)


def _validator_changed(field: FramedText) -> None:
    if field._hold_back_enter not in field.captured:
        field.captured.connect(field._hold_back_enter)


class FramedText(Widget, EditableText):
    """An `EditableText` in a frame."""

    # Most fields never need these, so they start unset.
    __slots__ = ("_drag_timer", "_is_edited")
    _drag_timer: Timer | None
    _is_edited: bool

    invalid = state_flag("invalid")
    """Whether the field is marked as holding wrong text."""
    error = Property(string, "", on_change=_error_changed)
    """The message that says why the text is wrong, or an empty string. Assigning it also sets `invalid`."""
    validator = Property(optional(check_validator), None, on_change=_validator_changed)
    """The function that checks the text, and refuses it by returning a message or False, or raising `ValueError`."""
    input_filter = Property(optional(check_filter), None)
    """What is kept of typed or pasted text: a regular expression, or a function that returns the part to keep."""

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

    def validate(self) -> bool:
        """Call the validator now and set `error`. Return whether there is no error."""
        self._node.check_usable()
        error = self.error if self.validator is None else fault_in(self.text, self.validator)
        self.error = error
        return not error

    def _insert(self, text: str, run: str | None) -> None:
        input_filter = self.input_filter
        kept = filtered(text, input_filter) if text and input_filter is not None else text
        if kept or not text:
            super()._insert(kept, run)

    def _assign(self, text: str, spans: tuple[Span, ...]) -> None:
        is_new = text != self._editor.text
        super()._assign(text, spans)
        if is_new and "error" in self._node.values:
            self._review()

    def _edited(self) -> None:
        super()._edited()
        values = self._node.values
        if "validator" in values or "error" in values:
            self._is_edited = True
            self._review()
        self._caret_went()

    def _review(self) -> None:
        """An error goes as soon as it is mended, but none appears while the user is still typing."""
        if not self.is_destroyed and self.error:
            self.error = fault_in(self.text, self.validator)

    @handles("focus_lost")
    def _finish_editing(self) -> None:
        if getattr(self, "_is_edited", False) and not self.is_destroyed:
            self._is_edited = False
            self.validate()

    def _may_accept(self) -> bool:
        return self.validator is None or self.validate()

    def _hold_back_enter(self, event: Event) -> None:
        if isinstance(event, KeyPressEvent) and not self.preedit:
            submits = event.matches("primary+enter") or (not self.multiline and event.matches("enter", "shift+enter"))
            if submits and self.validator is not None and not self.validate():
                event.stop()

    def _select(self, anchor: int, caret: Caret) -> None:
        super()._select(anchor, caret)
        self._caret_went()

    def _caret_went(self) -> None:
        node = self._node.parent
        while node is not None and "scroll_y" not in properties_of(node.owner):
            node = node.parent
        if node is not None:
            self._node.defer(self._follow_caret)

    def _follow_caret(self) -> None:
        """Scroll the views that it lies in."""
        node = self._node.parent
        while node is not None:
            view: Any = node.owner
            if "scroll_y" in properties_of(view) and self.has_focus:
                x, y, width, height = self.caret_rectangle
                left, top = view.from_stage(*self.to_stage(x, y)) or (0.0, 0.0)
                dx, dy = _beyond(left, width, view.width), _beyond(top, height, view.height)
                if dx or dy:
                    view.scroll_by(-dx if view.is_right_to_left else dx, dy)
            node = node.parent

    @handles("pointer_moved", "released", "pointer_cancelled", "focus_lost")
    def _keep_selecting(self, event: Event | None = None) -> None:
        """While a selection is dragged past an edge, the text goes on scrolling under the still pointer."""
        if (timer := getattr(self, "_drag_timer", None)) is not None:
            timer.cancel()
            self._drag_timer = None
        if isinstance(event, MotionEvent) and event.is_stopped and "left" in event.buttons and self.stage is not None:
            (x, y), box = event.position_in(self), self.content_box
            if not (box.x1 <= x <= box.x2 and box.y1 <= y <= box.y2):
                self._drag_timer = self.stage.call_later(_DRAG_STEP, partial(self._drag_again, event))

    def _drag_again(self, event: MotionEvent) -> None:
        self._drag_timer = None
        if self.has_focus:
            before = self.caret
            self._control_text(event)
            if not self.is_destroyed and self.caret != before:
                self._keep_selecting(event)

    def _describe(self, item: Item) -> Item:
        return item._replace(
            description=self.error or item.description,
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


def _completions(
    value: Iterable[str] | Callable[[str], Iterable[str]], name: str
) -> tuple[str, ...] | Callable[[str], Iterable[str]]:
    if callable(value):
        return value
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InvalidValueError(f"{name} must be a list of strings, or a function that returns one, not {value!r}")
    return tuple(string(each, f"each of {name}") for each in value)


class TextField(FramedText):
    """A field for one line of text. Moving to it with the keyboard selects all of it."""

    __slots__ = ("_keeps_selection", "_suggestions")
    _keeps_selection: bool
    #: The list of completions, while it is open.
    _suggestions: Widget | None

    icon = Property(optional(check_icon), None, Dirty.PAINT, on_change=_icon_changed)
    """The picture before the text, in any form that `Icon` takes, or None."""
    completions = Property(optional(_completions), None)
    """The texts that are offered as the user types, or a function that returns them for the text so far."""

    def __init__(self, text: Bindable[str] = "", **properties: Unpack[TextFieldKeywords]) -> None:
        super().__init__(text, **with_defaults(properties, role="text-field"))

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

    @handles("focus_gained")
    def _arrive(self) -> None:
        if getattr(self, "_keeps_selection", False):
            self._keeps_selection = False
        elif self._element.styler is not None and self._element.styler.by_keyboard:
            self.select_all()

    @handles("focus_lost")
    def _depart(self) -> None:
        if not self.is_destroyed:
            # A menu's commands, such as Copy, act on the selection.
            state = input_of(self._node)
            self._keeps_selection = state is not None and getattr(state.top.owner, "role", None) is Role.MENU
            if not self._keeps_selection:
                self.caret = self.caret

    def _edited(self) -> None:
        super()._edited()
        if "completions" in self._node.values and self.text:
            self._complete()

    @handles("key_pressed")
    def _offer_on_down(self, event: KeyPressEvent) -> None:
        if event.key == "down" and not event.is_stopped and event.matches("down", "alt+down"):
            self._complete()
            if suggestions_of(self) is not None:
                event.stop()

    def _complete(self) -> None:
        if (
            (host := self._node.host) is not None
            and self.has_focus
            and self.completions is not None
            and not self.read_only
        ):
            host.root.emit("completion wanted", self)

    def _focused_part(self) -> Widget:
        suggestions = suggestions_of(self)
        return self if suggestions is None or (part := suggestions._focused_part()) is suggestions else part


def suggestions_of(field: TextField) -> Widget | None:
    return getattr(field, "_suggestions", None)


def set_suggestions(field: TextField, options: Widget | None) -> None:
    field._suggestions = options


def leaves_field(event: KeyPressEvent) -> bool:
    """Whether a key goes on to a default button or a shortcut, which must find what was typed."""
    if event.key in ("ctrl", "alt", "meta", "shift"):
        return False
    held = set(event.modifiers) - {"shift"}
    # Ctrl with Alt is how Windows tells of AltGr, which types.
    return event.key == "enter" or len(held) == 1 or (event.key[0] == "f" and event.key[1:].isdigit())


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from re import Pattern

    from ..actors.editable_text import EditableTextKeywords
    from .label import IconLike
    from .widget import WidgetKeywords

    class FramedTextKeywords(EditableTextKeywords, WidgetKeywords, total=False):
        invalid: Bindable[bool]
        error: Bindable[str]
        validator: Bindable[Callable[[Any], object] | None]
        input_filter: Bindable[str | Pattern[str] | Callable[[str], str] | None]

    class TextFieldKeywords(FramedTextKeywords, total=False):
        icon: Bindable[IconLike | None]
        completions: Bindable[Iterable[str] | Callable[[str], Iterable[str]] | None]
        on_change: Callable[[str], object] | None
        on_submit: Callable[[str], object] | None
else:
    FramedTextKeywords = dict
    TextFieldKeywords = dict
