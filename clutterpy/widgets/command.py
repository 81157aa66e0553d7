"""Something that the user can do, shared by menus, toolbars and a shortcut."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Protocol, Unpack
from weakref import WeakSet

from ..actor import Actor
from ..core.checks import flag, instance_of, optional
from ..core.events import KeyPressEvent, parse_shortcut
from ..core.node import Node
from ..core.observable import Bindable
from ..core.properties import Property, PropertyObject, with_defaults
from ..core.signals import SignalSlot
from ..input.routing import heard_signal
from ..text.style import Span, check_text
from .label import Label, check_icon
from .widget import Widget

_MARK = re.compile(r"&(&|(?=\w))")
_MODIFIERS = {"ctrl": "⌃", "alt": "⌥", "shift": "⇧", "meta": "⌘"}
_KEY_NAMES = {"escape": "Esc", "delete": "Del", "insert": "Ins"}


def shortcut_text(keys: str) -> str:
    """A combination as this system's menus write it."""
    key, held = parse_shortcut(keys)
    name = _KEY_NAMES.get(key) or (key.upper() if len(key) == 1 else key.replace("-", " ").title())
    if sys.platform == "darwin":
        return "".join(sign for each, sign in _MODIFIERS.items() if each in held) + name
    return "+".join([*(each.title() for each in _MODIFIERS if each in held), name])


def split_mnemonic(text: str) -> tuple[str, int | None]:
    """The text without its marks, and the place of the first letter that followed an "&"."""
    mark = next((each for each in _MARK.finditer(text) if not each[1]), None)
    return _MARK.sub(r"\1", text), None if mark is None else len(_MARK.sub(r"\1", text[: mark.start()]))


def underline(label: Label, place: int | None) -> None:
    if place is not None or label.spans:
        label.spans = () if place is None else (Span(place, place + 1, underline=True),)


def _shortcut(value: str, name: str) -> str:
    parse_shortcut(value)
    return value


class Presenter(Protocol):
    """A widget that shows a command."""

    _node: Node

    def _show_command(self) -> None: ...


class Command(PropertyObject):
    """An action of the application, such as Save, with its text, icon and shortcut.

    Every menu item and tool button that shows it follows its properties. Its shortcut works in the window of a menu bar
    or a toolbar that holds it, and wherever it is attached.
    """

    __slots__ = ("_presenters", "_scopes")

    text = Property(check_text, "")
    """The command's name. "&" marks the letter that chooses it in a menu, as in "&Save"; "&&" is an ampersand."""
    icon = Property(optional(check_icon), None)
    """The command's picture, in any form that `Icon` takes, or None."""
    shortcut = Property(optional(_shortcut), None)
    """The keys that trigger it, such as "primary+s", or None. "primary" is Ctrl, or Command on macOS."""
    enabled = Property(flag, True)
    """Whether it can be triggered. While it cannot, its menu items and buttons are dimmed."""
    checked = Property(optional(flag), None)
    """Whether it is turned on, which each trigger reverses. With None, it is not an on-off command."""

    triggered = SignalSlot[[]]()
    """Emitted when it is run by a menu item, a button, its shortcut or `trigger`."""

    def __init__(
        self,
        text: Bindable[str] = "",
        on_trigger: Callable[[], object] | None = None,
        **properties: Unpack[CommandKeywords],
    ) -> None:
        self._presenters: WeakSet[Presenter] = WeakSet()
        #: The actors through which it reaches stages.
        self._scopes: WeakSet[Actor] = WeakSet()
        super().__init__(**with_defaults(properties, text=text))
        if on_trigger is not None:
            self.triggered.connect(on_trigger)

    def trigger(self) -> None:
        """Run the command, unless it is disabled. A field that is being typed into takes its new value first."""
        for stage in {each.stage for each in self._scopes if each.stage is not None}:
            finish_editing(stage.key_focus)
        if self.enabled:
            if self.checked is not None:
                self.checked = not self.checked
            self._node.emit("triggered")

    def attach(self, actor: Actor) -> None:
        """Make the shortcut work while the focus is on or in `actor`, which may be a stage."""
        if self._key not in instance_of(Actor)(actor, "actor").key_pressed:
            actor.key_pressed.connect(self._key)
            self._scopes.add(actor)

    def detach(self, actor: Actor) -> None:
        """Undo `attach` for this actor."""
        if self._key in instance_of(Actor)(actor, "actor").key_pressed:
            actor.key_pressed.disconnect(self._key)
            self._scopes.discard(actor)

    def __repr__(self) -> str:
        return f"<Command {self.text!r}>"

    def _key(self, event: KeyPressEvent) -> None:
        run_shortcut([self], event)

    def _changed(self, name: str) -> None:
        for presenter in list(self._presenters):
            if (post := presenter._node.poster()) is not None:  # an observable was set on another thread
                post(presenter._show_command)
            else:
                presenter._show_command()


def present(command: Command, presenter: Presenter) -> None:
    """Have a widget show a command, now and after each change."""
    command._presenters.add(presenter)
    presenter._show_command()


def add_scope(command: Command, actor: Actor) -> None:
    """Have a command finish the editing on this actor's stage before it runs."""
    command._scopes.add(actor)


def finish_editing(focus: Actor | None) -> None:
    for each in [node.owner for node in focus._node.lineage()] if focus is not None else ():
        if isinstance(each, Widget) and not each.is_destroyed:
            each._finish_editing()


def run_shortcut(commands: Iterable[Command], event: KeyPressEvent) -> None:
    """Trigger the first enabled command that has this key. A plain character belongs to whatever takes text."""
    is_plain = (len(event.key) == 1 or event.key == "space") and set(event.modifiers) <= {"shift"}
    if event.is_stopped or (is_plain and event.target and heard_signal(event.target._node, "text_entered")):
        return
    if matching := [each for each in commands if each.shortcut is not None and event.matches(each.shortcut)]:
        finish_editing(event.target)  # which may enable one
    if (command := next((each for each in matching if each.enabled), None)) is not None:
        event.stop()
        command.trigger()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from typing import TypedDict

    from .label import IconLike

    class CommandKeywords(TypedDict, total=False):
        icon: Bindable[IconLike | None]
        shortcut: Bindable[str | None]
        enabled: Bindable[bool]
        checked: Bindable[bool | None]
else:
    CommandKeywords = dict
