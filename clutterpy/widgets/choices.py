"""Checkboxes, switches and radio groups."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Unpack

from renderlist import InvalidValueError

from ..core.checks import anything, flag
from ..core.events import KeyPressEvent
from ..core.observable import Bindable
from ..core.properties import DerivedProperty, Property, with_defaults
from ..core.signals import SignalSlot, handles
from ..layout import BoxLayout
from ..text.style import check_text
from .button import Checkable, Pressable
from .generic import ItemT
from .label import Icon, Label
from .widget import Widget, state_flag


def _show_text(widget: _Marked) -> None:
    if hasattr(widget, "_label"):
        widget._label.text, widget._label.visible = widget.text, bool(widget.text)


class _Marked(Pressable):
    """A mark, and text beside it."""

    __slots__ = ("_label",)

    text = Property(check_text, "", on_change=_show_text)
    """The words beside the mark."""

    def __init__(self, mark: Widget, **properties: Unpack[MarkedKeywords]) -> None:
        super().__init__(**with_defaults(properties, layout=BoxLayout()))
        text = self.text
        self._label = Label(text, role="none", wrap=True, visible=bool(text))
        self.insert_child(0, mark)
        self.insert_child(1, self._label)


def _show_mark(box: Checkbox) -> None:
    box._switch_state("indeterminate", box.indeterminate)
    box._mark.icon = "minus" if box.indeterminate else "check"


class Checkbox(Checkable, _Marked):
    """A box that the user checks and unchecks, with text beside it."""

    __slots__ = ("_mark",)

    indeterminate = Property(flag, False, on_change=_show_mark)
    """Whether it shows a dash, for a state that is neither on nor off. A click then makes it checked."""

    def __init__(self, text: Bindable[str] = "", **properties: Unpack[CheckboxKeywords]) -> None:
        self._mark = Icon("check", classes="mark", stroke_width=2.4)
        super().__init__(**with_defaults(properties, mark=self._mark, role="checkbox", text=text))

    def _respond(self) -> None:
        self._choose(self.indeterminate or not self.checked)
        if not self.is_destroyed:
            self.indeterminate = False


class Switch(Checkable, _Marked):
    """A checkbox for a setting that takes effect at once."""

    __slots__ = ()

    def __init__(self, text: Bindable[str] = "", **properties: Unpack[SwitchKeywords]) -> None:
        track = Widget(
            role="none", classes="track", layout=BoxLayout(), children=[Widget(role="none", classes="thumb")]
        )
        super().__init__(**with_defaults(properties, mark=track, role="switch", text=text))


class RadioButton(_Marked):
    """One option of a `RadioGroup`."""

    __slots__ = ()

    checked = state_flag("checked")

    def __init__(self, text: str) -> None:
        super().__init__(Widget(role="none", classes="mark"), role="radio-button", text=text)


def _options(value: Any, name: str) -> dict[Any, str]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InvalidValueError(f"{name} must be a list, or a dict from values to their texts, not {value!r}")
    pairs = list(value.items()) if isinstance(value, Mapping) else [(each, each) for each in value]
    try:
        options = {each: check_text(str(text), name) for each, text in pairs}
    except TypeError:
        raise InvalidValueError(f"each of {name} must be hashable") from None
    if len(options) < len(pairs) or None in options:
        raise InvalidValueError(f"{name} must differ from each other, and from None")
    return options


class _Options(DerivedProperty[dict[Any, str]]):
    def read(self, instance: Any) -> dict[Any, str]:
        return dict(instance._node.values.get(self.name, {}))

    def store(self, state: Any, value: dict[Any, str]) -> None:
        old, state.values[self.name] = state.values.get(self.name, {}), value
        if list(old.items()) != list(value.items()):  # dicts are equal in any order
            self.announce(state, value)


class _Chosen(Property[Any]):
    def __set__(self, instance: Any, value: Any) -> None:
        _check_choice(value, instance.options)
        instance._node.check_usable()
        self.store(instance._node, value)


def _check_choice(value: Any, options: Mapping[Any, str]) -> None:
    if value is not None and value not in list(options):
        raise InvalidValueError(f"value must be None or one of {list(options)!r}, not {value!r}")


def _build(group: RadioGroup) -> None:
    had_focus = "focus-within" in group.state
    for button in group._buttons.values():
        button.destroy()
    group._buttons = {value: RadioButton(text) for value, text in group.options.items()}
    for value, button in group._buttons.items():
        button.clicked.connect(partial(group._choose, value))
        group.add_child(button)
    if group.value not in group._buttons:
        group.value = None
    _show_choice(group, had_focus)


def _show_choice(group: RadioGroup, focus: bool = False) -> None:
    """Only one button is a stop for the Tab key: the chosen one, or else the first."""
    stop = group._buttons.get(group.value) or next(iter(group._buttons.values()), None)
    for value, button in group._buttons.items():
        button.checked, button.focusable = value == group.value, button is stop
    if stop is not None and group.stage is not None and (focus or "focus-within" in group.state):
        group.stage.key_focus = stop


def _orient(group: RadioGroup) -> None:
    group._switch_state("vertical", group.vertical)
    group.layout = BoxLayout("vertical" if group.vertical else "horizontal")


class RadioGroup(Widget, Generic[ItemT]):
    """A few options, all on view, of which the user chooses one."""

    __slots__ = ("_buttons",)

    options: Property[dict[ItemT, str], Iterable[ItemT]] = _Options(_options, {}, on_change=_build)
    """A list of the values to choose from, or a dict from each value to its text.

    A `value` that is no longer among them becomes None.
    """
    value: Property[ItemT | None, ItemT | None] = _Chosen(anything, None, on_change=_show_choice)
    """The option that is chosen, or None."""
    vertical = Property(flag, True, on_change=_orient)
    """Whether the options stand one below the other, and not side by side."""

    changed: SignalSlot[[ItemT]] = SignalSlot()
    """Emitted with the new value when the user has chosen another option."""

    def __init__(
        self,
        options: Bindable[Iterable[ItemT]] = (),
        value: Bindable[ItemT | None] = None,
        *,
        on_change: Callable[[ItemT], object] | None = None,
        **properties: Unpack[RadioGroupProperties],
    ) -> None:
        self._buttons: dict[Any, RadioButton] = {}
        super().__init__(**with_defaults(properties, role="radio-group", vertical=True, options=options))
        self.value = value
        if on_change is not None:
            self.changed.connect(on_change)

    def _choose(self, value: Any) -> None:
        if value != self.value:
            self.value = value
            if not self.is_destroyed:
                _show_choice(self, focus=True)
            self._node.emit("changed", value)

    @handles("key_pressed")
    def _key(self, event: KeyPressEvent) -> None:
        """Arrows along the group choose. The others, and those at its ends, move the focus out."""
        keys = ("up", "down") if self.vertical else ("right", "left") if self.is_right_to_left else ("left", "right")
        buttons = list(self._buttons.values())
        if event.matches(*keys) and isinstance(event.target, RadioButton) and event.target in buttons:
            index = buttons.index(event.target) + (1 if event.key == keys[1] else -1)
            if 0 <= index < len(buttons):
                event.stop()
                buttons[index].activate()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .button import CheckableKeywords, PressableKeywords
    from .widget import WidgetKeywords

    class RadioGroupProperties(WidgetKeywords, total=False):
        vertical: Bindable[bool]

    class RadioGroupKeywords(RadioGroupProperties, Generic[ItemT], total=False):
        on_change: Callable[[ItemT], object] | None

    class MarkedKeywords(PressableKeywords, total=False):
        text: Bindable[str]

    class CheckboxKeywords(CheckableKeywords, total=False):
        indeterminate: Bindable[bool]
        on_change: Callable[[bool], object] | None

    class SwitchKeywords(CheckableKeywords, total=False):
        on_change: Callable[[bool], object] | None
else:
    RadioGroupProperties = dict
    MarkedKeywords = dict
    CheckboxKeywords = dict
    SwitchKeywords = dict
