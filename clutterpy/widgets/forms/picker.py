"""The base of the fields whose value is typed, or chosen in a pop-up."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

from ...backends.accessibility import Item
from ...core.checks import string
from ...core.events import KeyPressEvent
from ...core.lifetime import ends_if_destroyed
from ...core.properties import Property, with_defaults
from ...core.signals import handles
from ...layout import BoxLayout
from ...stage import Stage
from ..button import Pressable
from ..fields import TextField, leaves_field
from ..views.common import first_focusable, give_focus, stage_of
from ..views.placement import Side, box_in
from ..views.popups.opener import PopupOpener
from ..views.popups.popup import Popup
from ..widget import Widget

SHEET = "forms/data/forms.css"


class PickerPopup(Popup):
    """Unlike a menu, it has several stops for Tab."""

    __slots__ = ()
    _default_sheet = SHEET

    def open(self, field: Widget, stage: Stage) -> None:
        self._open(field, lambda: box_in(field, stage), Side.BELOW, gap=4, scrolls=False)
        self._take_input()

    def _key(self, event: KeyPressEvent) -> None:
        if event.matches("escape", "enter", "alt+up", "f4"):
            event.stop()
            self.close()


def reformat(field: PickerField) -> None:
    if field._is_ready:
        field._show_value()


class PickerField(PopupOpener):
    """What is typed counts on Enter, or when the focus leaves. If it means nothing, it stays and `error` says why."""

    __slots__ = ("_entry", "_is_ready", "_popup", "_written")
    _default_sheet = SHEET
    value: Any

    error = Property(string, "", on_change=lambda field: field.toggle_state("invalid", bool(field.error)))
    """The message that says why the typed text was refused. It is empty if nothing is wrong."""

    def __init__(
        self, opener: Pressable, on_change: Callable[[Any], object] | None, **properties: Unpack[PickerFieldKeywords]
    ) -> None:
        self._is_ready, self._written = False, ""
        self._popup = None
        self._entry = TextField(role="none", max_length=80, x_expand=True)
        defaults = {"role": "text-field", "x_expand": False}
        super().__init__(**with_defaults(properties, **defaults), layout=BoxLayout(), children=[self._entry, opener])
        opener.focusable = False
        opener.clicked.connect(self.open)
        self._entry.focus_lost.connect(self._finish_editing)
        self._entry.changed.connect(self._typed)
        self._is_ready = True
        self._show_value()
        if on_change is not None:
            self._node.signal("changed").connect(on_change)

    @property
    def text(self) -> str:
        """The text that the field shows."""
        return self._entry.text

    @property
    def accessible_value(self) -> str:
        return self.text

    def validate(self) -> bool:
        """Take what has been typed as the value, or else set `error`. Return whether there is no error."""
        self._node.check_usable()
        self._finish_editing()
        return not self.error

    @ends_if_destroyed
    def open(self) -> None:
        """Show the pop-up for choosing a value."""
        self._node.check_usable()
        stage = stage_of(self, "a field that opens")
        if self._popup is not None:
            return
        give_focus(self._entry)
        self._finish_editing()
        self._node.check_usable()
        picker = self._make_picker()
        popup = self._popup = PickerPopup(role="none", reactive=True, layout=BoxLayout(), children=[picker])
        popup.closed.connect(self._closed)
        popup.open(self, stage)
        self.toggle_state("expanded", True)
        give_focus(first_focusable(popup) or popup)

    def _parse(self, text: str) -> Any:
        """Raises `ValueError`, with a message for the user."""
        raise NotImplementedError

    def _written_value(self) -> str:
        raise NotImplementedError

    def _make_picker(self) -> Widget:
        raise NotImplementedError

    def _show_value(self) -> None:
        self._entry.text = self._written = self._written_value()
        self.error = ""

    @ends_if_destroyed
    def _enter(self, value: Any) -> None:
        """Take a value from the user."""
        if self.is_destroyed:  # its pop-up closes only before the next frame
            return
        if value != self.value:
            self.value = value
            self._node.emit("changed", value)
        else:
            self._show_value()

    def _finish_editing(self) -> None:
        if not self.is_destroyed and self.text != self._written:
            try:
                value = self._parse(self.text.strip())
            except ValueError as error:
                self.error = str(error)
            else:
                self._enter(value)

    def _may_accept(self) -> bool:
        return self.validate()

    def _typed(self, text: str) -> None:
        self.error = ""

    @handles("focus_gained")
    def _focus_entry(self) -> None:
        give_focus(self._entry)

    @handles("key_pressed")
    def _key(self, event: KeyPressEvent) -> None:
        if event.matches("alt+down", "f4"):
            event.stop()
            self.open()
        elif event.matches("escape") and self.text != self._written:
            event.stop()
            self._show_value()
        elif leaves_field(event) and not self.validate() and event.key == "enter":
            event.stop()

    def _describe(self, item: Item) -> Item:
        item = self._entry._describe(item._replace(actions=item.actions | {"focus"}))
        return item._replace(description=self.error)

    def _perform(self, action: str, value: object) -> None:
        self._entry._perform(action, value)
        self._finish_editing()

    def _default_name(self) -> str:
        return self._entry.placeholder


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ...core.observable import Bindable
    from ..widget import WidgetCommonKeywords

    class PickerFieldKeywords(WidgetCommonKeywords, total=False):
        error: Bindable[str]
else:
    PickerFieldKeywords = dict
