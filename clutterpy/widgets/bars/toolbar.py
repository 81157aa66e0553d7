"""A row of buttons for commands. Those that do not fit go into a menu."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Unpack

from ...actor import Actor
from ...core.checks import flag
from ...core.events import Event, KeyPressEvent, PressEvent
from ...core.lifetime import ends_if_destroyed
from ...core.properties import Property, with_defaults
from ...layout import BinLayout, BoxLayout, LayoutChild, Orientation
from ...layout.child import HORIZONTAL
from ..button import Button
from ..command import Command, add_scope, present, shortcut_text, split_mnemonic
from ..containers import Separator
from ..views.common import an_actor, give_focus, key_for, lineage
from ..views.popups.menu import Menu
from ..views.popups.tooltip import Tooltip
from .bar import CommandBar


class ToolButton(Button):
    __slots__ = ("_labelled", "_tip", "command")

    def __init__(self, command: Command, labelled: bool) -> None:
        super().__init__(classes="flat", focusable=False, on_click=command.trigger)
        self.command, self._labelled, self._tip = command, labelled, Tooltip(self, "", side="below")
        present(command, self)

    def _show_command(self) -> None:
        if self.is_destroyed:
            return
        command, text = self.command, split_mnemonic(self.command.text)[0]
        self.icon, self.text = command.icon, text if self._labelled or command.icon is None else ""
        self.accessible_name, self.role = text, "button" if command.checked is None else "toggle-button"
        keys = "" if command.shortcut is None else f" ({shortcut_text(command.shortcut)})"
        self._tip.text = text.rstrip(".…") + keys if keys or not self.text else ""
        self.toggle_state("checked", bool(command.checked))
        self.enabled = command.enabled
        self._tell_bar()

    def _break_cycles(self) -> None:
        super()._break_cycles()
        del self._tip

    def _tell_bar(self) -> None:
        for each in lineage(self):
            if isinstance(each, Toolbar):
                return each._choose_stop()


class _Slot(Actor):
    """Holds what may overflow. While that is left out, the slot still asks for its width.

    It is `holder` that is hidden then, since the part's own `visible` is the program's.
    """

    __slots__ = ("holder", "part")

    def __init__(self, part: Actor) -> None:
        self.part, self.holder = part, Actor(layout=BinLayout(), children=[part], x_align="fill", y_align="fill")
        super().__init__(layout=BinLayout(), children=[self.holder], y_align="fill")
        part.notify("visible").connect(self._follow_part)

    def show(self, shown: bool, width: float) -> None:
        self.natural_width, self.holder.visible = None if shown else width, shown

    def _follow_part(self, visible: bool) -> None:
        self.visible = visible


class _Overflowing(BoxLayout):
    """The last child is the slot of the button that opens the menu. Slots are left out from the end."""

    __slots__ = ("widths",)

    def __init__(self) -> None:
        #: The slots that the last arrangement left out, with the widths that they asked for.
        self.widths: dict[Actor, float] = {}
        super().__init__()

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        if orientation is not HORIZONTAL:
            return super().measure(children, orientation, None)
        staying = [child for child in children[:-1] if not isinstance(child.actor, _Slot)]
        natural = super().measure(children[:-1], orientation, None)[1]
        return min(super().measure([*staying, children[-1]], orientation, None)[0], natural), natural

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        def room(child: LayoutChild) -> float:
            return child.measure(HORIZONTAL)[isinstance(child.actor, _Slot)] + self.spacing

        *kept, more = children
        excess = sum(map(room, kept)) - self.spacing - width
        if excess > 0:
            excess += room(more)
            for child in [child for child in reversed(kept) if isinstance(child.actor, _Slot)]:
                is_last_line = child is kept[-1] and isinstance(getattr(child.actor, "part", None), Separator)
                if excess <= 0 and not is_last_line:
                    break
                kept.remove(child)
                excess -= room(child)
            kept.append(more)
        super().arrange(kept, width, height)
        left_out = [child for child in children if child not in kept]
        for child in left_out:
            child.place(0.0, 0.0, child.natural_size[0], height)
        self.widths = {child.actor: child.natural_size[0] for child in left_out}
        if isinstance(bar := more.actor.parent, Toolbar):
            bar._node.defer(bar._hide_overflow)


def _relabel(bar: Toolbar) -> None:
    for button in bar._buttons():
        if isinstance(button, ToolButton):
            button._labelled = bar.labels
            button._show_command()


class Toolbar(CommandBar):
    """A row of buttons for commands. Those that do not fit go into a menu at its end.

    Among `items`, a `Command` becomes a button and None a separator. Any other actor is shown as it is.

    A click leaves the focus where it is. The buttons are one stop for Tab, and the arrows move among them.
    """

    __slots__ = ("_line", "_menu", "_more", "_stop")

    labels = Property(flag, False, on_change=_relabel)
    """Whether a button with an icon shows its text too."""

    def __init__(self, *items: Command | Actor | None, **properties: Unpack[ToolbarKeywords]) -> None:
        self._line, self._menu = _Overflowing(), Menu(accessible_name="More")
        self._more = Button(icon="more", classes="flat", accessible_name="More", focusable=False, on_click=self._open)
        self._stop: Button | None = None
        defaults = {"role": "toolbar", "reactive": True, "y_expand": False}
        super().__init__(**with_defaults(properties, **defaults), layout=self._line, children=[_Slot(self._more)])
        for item in items:
            self.add(item)
        self.captured.connect(self._spare_focus)
        self.key_pressed.connect(self._key)
        self.destroyed.connect(self._menu.destroy)

    @property
    def overflow(self) -> tuple[Command, ...]:
        """The commands that do not fit, and are in the menu at its end."""
        return tuple(each for each in self._left_out() if each is not None)

    def add(self, item: Command | Actor | None) -> Actor:
        """Add an item at the end, and return its actor. Hiding or destroying that takes it out."""
        self._node.check_usable()
        part: Actor
        if isinstance(item, Command):
            part = ToolButton(item, self.labels)
            add_scope(item, self)
        else:
            part = Separator(vertical=True) if item is None else an_actor(item, "each of a toolbar's items")
        if part is item:
            self.insert_child(-1, part)
        else:
            self.insert_child(-1, slot := _Slot(part))
            part.destroyed.connect(slot.destroy)
        self._choose_stop()
        return part

    def _slots(self) -> list[_Slot]:
        return [each for each in self.children if isinstance(each, _Slot) and not each.part.is_destroyed]

    def _buttons(self) -> list[Button]:
        return [each.part for each in self._slots() if isinstance(each.part, Button)]

    def _usable(self) -> list[Button]:
        parts = [slot.part for slot in self._slots() if slot.visible and slot.holder.visible]
        return [each for each in parts if isinstance(each, Button) and each.enabled]

    def _commands(self) -> Iterable[Command]:
        return [each.command for each in self._buttons() if isinstance(each, ToolButton)]

    def _left_out(self) -> list[Command | None]:
        self._more.allocation  # noqa: B018 (reading it runs the layout)
        slots = [each for each in self._slots()[:-1] if each in self._line.widths]
        return [each.part.command if isinstance(each.part, ToolButton) else None for each in slots]

    def _hide_overflow(self) -> None:
        widths = self._line.widths
        for slot in self._slots():
            slot.show(slot not in widths, widths.get(slot, 0.0))
        self._choose_stop()

    def _choose_stop(self, wanted: Button | None = None) -> None:
        usable, wanted = self._usable(), wanted or self._stop
        self._stop = wanted if wanted in usable else next(iter(usable), None)
        for button in self._buttons():
            button.focusable = button is self._stop

    def _spare_focus(self, event: Event) -> None:
        if isinstance(event, PressEvent) and self._stop is not None and event.target is self._stop:
            self._stop.focusable = False
            self._node.defer(self._choose_stop)

    @ends_if_destroyed
    def _open(self) -> None:
        items, old = self._left_out(), self._menu.items
        while items and items[0] is None:
            del items[0]
        self._menu.items = [Separator() if each is None else each for each in items]
        for each in old:
            each.destroy()
        self._menu.open(self._more)

    def _key(self, event: KeyPressEvent) -> None:
        usable = self._usable()
        if (
            event.matches("left", "right", "home", "end")
            and isinstance(button := event.target, Button)
            and button in usable
        ):
            here = usable.index(button)
            place = {"left": here - 1, "right": here + 1, "home": 0, "end": len(usable) - 1}[key_for(self, event)]
            if 0 <= place < len(usable):
                event.stop()
                self._choose_stop(usable[place])
                give_focus(usable[place])

    def _break_cycles(self) -> None:
        super()._break_cycles()
        self._line.widths = {}


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ...core.observable import Bindable
    from ..widget import WidgetCommonKeywords

    class ToolbarKeywords(WidgetCommonKeywords, total=False):
        labels: Bindable[bool]
else:
    ToolbarKeywords = dict
