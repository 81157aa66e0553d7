"""Buttons, and the base of all that is worked by a click."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Unpack

from ..core.checks import optional
from ..core.events import KeyPressEvent, KeyReleaseEvent
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from ..core.signals import SignalSlot, handles
from ..input import ClickAction
from ..layout import Align, BoxLayout, LayoutChild
from ..layout.box import lengths_in, line_of
from ..layout.child import expanding
from ..text.style import check_text
from .label import Icon, Label, check_icon
from .widget import Widget, state_flag

_FILL, _CENTER = Align.FILL, Align.CENTER


class Pressable(Widget):
    """A widget that a click, Space or Enter activates. It has no look and no children of its own."""

    __slots__ = ()

    clicked = SignalSlot[[]]()
    """Emitted when the user has clicked it or pressed Space or Enter on it, and by `activate`."""

    def __init__(
        self, *, on_click: Callable[[], object] | None = None, **properties: Unpack[PressableProperties]
    ) -> None:
        super().__init__(**with_defaults(properties, role="button", focusable=True, reactive=True))
        self._add_own_action_later()
        if on_click is not None:
            self.clicked.connect(on_click)

    def activate(self) -> None:
        """Act as if clicked, unless it is disabled."""
        self._node.check_usable()
        if self.is_enabled:
            self._respond()
            self._node.emit("clicked")

    def _make_own_action(self) -> ClickAction:
        click = ClickAction()
        click.notify("is_held").connect(self._hold)
        click.clicked.connect(lambda event: self.activate())
        return click

    def _respond(self) -> None:
        """What a click changes before `clicked` is emitted."""

    @handles("focus_lost")
    def _hold(self, held: bool = False) -> None:
        if not self.is_destroyed:
            self._switch_state("pressed", held)

    @handles("key_pressed")
    def _key_down(self, event: KeyPressEvent) -> None:
        if event.target is self and event.matches("space", "enter"):
            event.stop()
            if event.key == "space":
                self._hold(not event.repeat or "pressed" in self.state)
            elif not event.repeat:
                self.activate()
        elif event.key == "escape" and "pressed" in self.state:
            event.stop()
            self._hold(False)

    @handles("key_released")
    def _key_up(self, event: KeyReleaseEvent) -> None:
        if event.key == "space" and event.target is self and "pressed" in self.state:
            event.stop()
            self._hold(False)
            if not self.is_destroyed:
                self.activate()


class _Centred(BoxLayout):
    """A row that keeps its children together in the middle, on whole pixels."""

    __slots__ = ()

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        if True in expanding(children, 0):
            return super().arrange(children, width, height)
        _, spacing, _, _, _ = line = line_of(self)
        lengths = lengths_in(line, children, width, height)
        x = max(width - sum(lengths) - spacing * (len(children) - 1), 0.0) // 2
        for child, length in zip(children, lengths, strict=True):
            child.place(x, 0.0, length, height, _FILL, _CENTER)
            x += length + spacing


def _show(button: Button) -> None:
    if not hasattr(button, "_label"):
        return
    text, icon = button.text, button.icon
    has_words = bool(text) or icon is None
    button._label.text, button._label.visible = text, has_words
    _show_icon(button, icon, has_words)


def _show_icon(button: Button, icon: IconLike | None, has_words: bool) -> None:
    button._toggle_mark("icon-only", not has_words)
    if button._icon is not None:
        button._icon.icon, button._icon.visible = icon, icon is not None
    elif icon is not None:
        button._icon = Icon(icon)
        button.insert_child(0, button._icon)


class Button(Pressable):
    """A button that shows text, an icon or both. The classes "primary", "flat" and "danger" give the usual looks."""

    __slots__ = ("_icon", "_label")

    text = Property(check_text, "", on_change=_show)
    """The words on the button."""
    icon = Property(optional(check_icon), None, on_change=_show)
    """The picture before the text, in any form that `Icon` takes, or None."""

    def __init__(self, text: Bindable[str] = "", **properties: Unpack[ButtonKeywords]) -> None:
        super().__init__(**with_defaults(properties, layout=_Centred(), text=text))
        self._icon: Icon | None = None
        text, icon = self.text, self.icon
        has_words = bool(text) or icon is None
        self._label = Label(text, role="none", ellipsize=True, visible=has_words)
        self.add_child(self._label)
        if icon is not None:
            _show_icon(self, icon, has_words)

    def _default_name(self) -> str:
        icon = self.icon if isinstance(self.icon, str) else getattr(self.icon, "name", "")
        return super()._default_name() or icon.replace("-", " ")


class Checkable(Pressable):
    """What a click turns on and off."""

    __slots__ = ()

    checked = state_flag("checked")
    """Whether it is turned on."""

    changed = SignalSlot[[bool]]()
    """Emitted with the new value of `checked` when the user has changed it."""

    def __init__(
        self, *, on_change: Callable[[bool], object] | None = None, **properties: Unpack[CheckableKeywords]
    ) -> None:
        super().__init__(**with_defaults(properties))
        if on_change is not None:
            self.changed.connect(on_change)

    def _respond(self) -> None:
        self._choose(not self.checked)

    def _choose(self, checked: bool) -> None:
        self.checked = checked
        self._node.emit("changed", checked)


class Toggle(Checkable, Button):
    """A button that stays down until it is clicked again."""

    __slots__ = ()

    def __init__(self, text: Bindable[str] = "", **properties: Unpack[ToggleKeywords]) -> None:
        super().__init__(**with_defaults(properties, role="toggle-button", text=text))


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .label import IconLike
    from .widget import WidgetKeywords

    class PressableProperties(WidgetKeywords, total=False):
        pass

    class PressableKeywords(WidgetKeywords, total=False):
        on_click: Callable[[], object] | None

    class ButtonKeywords(PressableKeywords, total=False):
        icon: Bindable[IconLike | None]

    class CheckableKeywords(PressableKeywords, total=False):
        checked: Bindable[bool]

    class ToggleKeywords(ButtonKeywords, CheckableKeywords, total=False):
        on_change: Callable[[bool], object] | None
else:
    PressableProperties = dict
    ButtonKeywords = dict
    CheckableKeywords = dict
    ToggleKeywords = dict
