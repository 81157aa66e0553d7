"""Menus. A submenu is a floating child of its parent, so one grab holds them all."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Unpack

from renderlist import InvalidValueError

from ....actor import Actor
from ....backends.accessibility import Item
from ....core.checks import flag, instance_of, optional, point, string
from ....core.events import KeyPressEvent, MotionEvent, PressEvent, TextEvent
from ....core.lifetime import ends_if_destroyed
from ....core.observable import Bindable
from ....core.properties import Property, with_defaults
from ....input.touch import Tap, follow
from ....layout import BoxLayout
from ....text.style import check_text
from ...button import Pressable
from ...command import Command, present, run_shortcut, shortcut_text, split_mnemonic, underline
from ...containers import Column
from ...label import Icon, Label, check_icon
from ..common import (
    TypeAhead,
    an_actor,
    check_openable,
    give_focus,
    holds_focus,
    is_shown,
    key_for,
    lineage,
    stage_of,
)
from ..placement import Box, Side, box_in
from ..scroll_view import ScrollView, expect_pointer_focus
from ..selection import Selecting
from .popup import Popup

if TYPE_CHECKING:
    from ....animation import Timer

# Seconds that the pointer rests on an item before submenus follow it. It can cross other items meanwhile.
_REST = 0.2
# From an item's edge to its menu's.
_INSET = 5.0


def _show(item: MenuItem) -> None:
    item._label.text, item._hint.text, item._hint.visible = item.text, item.hint, bool(item.hint)
    item._icon.icon = "check" if item.checked else item.icon
    item._arrow.visible = item.submenu is not None
    item.toggle_state("checked", bool(item.checked))


def _menu(value: Menu, name: str) -> Menu:
    return instance_of(Menu)(value, name)


class MenuItem(Pressable):
    """One line of a `Menu`. The menu has closed by the time that `clicked` is emitted."""

    __slots__ = ("_arrow", "_hint", "_icon", "_label", "_mnemonic")

    text = Property(check_text, "", on_change=_show)
    """The words that the item shows."""
    icon = Property(optional(check_icon), None, on_change=_show)
    """The picture before the text, in any form that `Icon` takes, or None."""
    hint = Property(string, "", on_change=_show)
    """Text that is shown at the end of the line, such as the keys of a shortcut."""
    checked = Property(optional(flag), None, on_change=_show)
    """Whether it shows a check mark, which each click reverses. With None, it is not an on-off item."""
    submenu: Property[Menu | None, Menu | None] = Property(optional(_menu), None, on_change=_show)
    """The menu that opens beside the item, or None."""

    def __init__(
        self,
        text: Bindable[str] = "",
        on_click: Callable[[], object] | None = None,
        **properties: Unpack[MenuItemKeywords],
    ) -> None:
        #: The place in the text of the letter that chooses it.
        self._mnemonic: int | None = None
        self._icon, self._arrow = Icon(), Icon("chevron-right", classes="muted")
        self._label = Label(role="none", ellipsize=True, x_expand=True, y_align="center")
        self._hint = Label(role="none", classes="hint")
        parts = [self._icon, self._label, self._hint, self._arrow]
        super().__init__(
            **with_defaults(properties, role="menu-item", text=text),
            on_click=on_click,
            layout=BoxLayout(),
            children=parts,
        )

    def activate(self) -> None:
        self._node.check_usable()
        if self.submenu is None:
            super().activate()
        elif self.is_enabled and (menu := self._menu()) is not None:
            menu._expand(self, enter=True)

    def _menu(self) -> Menu | None:
        return next((each for each in lineage(self) if isinstance(each, Menu)), None)

    def _submenu_anchor(self) -> Box:
        x, y, width, height = box_in(self, stage_of(self, "item"))
        return x, y - _INSET, width, height

    def _respond(self) -> None:
        if self.checked is not None:
            self.checked = not self.checked
        if (menu := self._menu()) is not None:
            menu._root().close()

    def _describe(self, item: Item) -> Item:
        role = "menu-item-check-box" if self.checked is not None and item.role == "menu-item" else item.role
        return item._replace(role=role, description="submenu" if self.submenu else self.hint)

    def _default_name(self) -> str:
        return self.text


class CommandItem(MenuItem):
    """What a menu makes of a `Command`."""

    __slots__ = ("command",)

    def __init__(self, command: Command) -> None:
        super().__init__(on_click=command.trigger)
        self.command = command
        present(command, self)

    def _show_command(self) -> None:
        if not self.is_destroyed:
            command = self.command
            self.text, self._mnemonic = split_mnemonic(command.text)
            self.icon, self.checked, self.enabled = command.icon, command.checked, command.enabled
            self.hint = "" if command.shortcut is None else shortcut_text(command.shortcut)

    def _respond(self) -> None:
        super()._respond()
        self._show_command()  # it is the command that turns `checked` over


class Menu(Popup):
    """A pop-up list of `Command`, `MenuItem` and `Separator` objects. It takes all input while it is open."""

    __slots__ = ("_column", "_expanded", "_scroller", "_timer", "_typing")

    def __init__(self, *items: Actor | Command, **properties: Unpack[MenuKeywords]) -> None:
        self._expanded: MenuItem | None = None
        self._timer: Timer | None = None
        self._typing, self._column = TypeAhead(), Column(classes="items")
        self._scroller = ScrollView(self._column, role="none", focusable=False)
        super().__init__(**with_defaults(properties, role="menu", reactive=True), layout=BoxLayout())
        self.add_child(self._scroller)
        self.items = items
        self.pointer_moved.connect(self._pointer_moved)
        self.left.connect(self._pointer_left)
        self.text_entered.connect(self._typed)

    @property
    def items(self) -> tuple[Actor, ...]:
        """The actors in the menu, from the top. A `Command` that is assigned among them becomes a menu item."""
        return tuple(self._column.children)

    @items.setter
    def items(self, items: Iterable[Actor | Command]) -> None:
        self._node.check_usable()
        name = "each of a menu's items"
        actors = [CommandItem(item) if isinstance(item, Command) else an_actor(item, name) for item in items]
        self._expand(None)
        for old in self._column.children:
            self._column.remove_child(old)
        for item in actors:
            self._column.add_child(item)

    def open(self, anchor: Actor, *, at: tuple[float, float] | None = None) -> None:
        """Open it below an actor, or at a point of that actor's stage."""
        self._open_at(anchor, anchor, at)

    @ends_if_destroyed
    def _open_at(
        self, owner: Actor, anchor: Actor, at: tuple[float, float] | None, by_keys: bool | None = None
    ) -> None:
        self._node.check_usable()
        stage = stage_of(anchor, "anchor")
        stage._node.check_usable()
        check_openable(self)
        if self in lineage(anchor):
            raise InvalidValueError("a menu cannot be opened at one of its own items")
        spot = None if at is None else (*point(at, "at"), 0.0, 0.0)
        if by_keys is None:
            by_keys = "focus-visible" in getattr(stage.key_focus, "state", ())
        box = spot or box_in(anchor, stage)

        def place() -> Box:
            nonlocal box
            if spot is None and is_shown(anchor):  # a list's row may go while its menu is open
                box = box_in(anchor, stage)
            return box

        self._open(owner, place, Side.BELOW, gap=4 if at is None else 1)
        self._take_input()
        self._start(by_keys)

    def close(self) -> None:
        self._node.check_thread()
        self._expand(None)
        super().close()

    def _start(self, enter: bool) -> None:
        commands = [item for item in self.items if isinstance(item, MenuItem)]
        has_icons = any(item.icon is not None or item.checked is not None for item in commands)
        for item in commands:
            item._icon.visible = has_icons
            underline(item._label, item._mnemonic if enter else None)
        self._node.emit("opened")
        if self._grab is not None or enter:
            give_focus(self._choices()[0] if enter and self._choices() else self)

    def _default_name(self) -> str:
        item = self.parent._expanded if isinstance(self.parent, Menu) else None
        return "" if item is None else item.accessible_name

    def _dismiss(self) -> None:
        if isinstance(self.parent, Menu):
            self.parent._expand(None)
        self.close()

    def _orphaned(self) -> None:
        """A menu outlasts its anchor, which may be a row that its list no longer needs."""
        if isinstance(self.parent, Menu):
            self._dismiss()

    def _commands(self) -> Iterator[Command]:
        """Those that can be reached through it."""
        menus = [self]
        for menu in menus:
            for item in menu.items if not menu.is_destroyed and menu.enabled else ():
                if isinstance(item, CommandItem):
                    yield item.command
                elif isinstance(item, MenuItem) and item.enabled and item.submenu and item.submenu not in menus:
                    menus.append(item.submenu)

    def _root(self) -> Menu:
        return [each for each in lineage(self) if isinstance(each, Menu)][-1]

    def _choices(self) -> list[MenuItem]:
        return [item for item in self.items if isinstance(item, MenuItem) and item.enabled and item.visible]

    @ends_if_destroyed
    def _expand(self, item: MenuItem | None, enter: bool = False) -> None:
        """Show the submenu of `item`, and no other."""
        if self._timer is not None:
            self._timer.cancel()
        old, submenu = self._expanded, None if item is None or item.stage is None else item.submenu
        if old is not None and old is not item:
            self._expanded = None
            for child in self.children:
                if isinstance(child, Menu):
                    if holds_focus(child):
                        give_focus(old)
                    child.close()
            if not old.is_destroyed:
                old.toggle_state("expanded", False)
        if item is None or submenu is None or submenu in lineage(self):
            return
        if item is not old:
            self._expanded = item
            item.toggle_state("expanded", True)
            submenu._open(item, item._submenu_anchor, Side.END, parent=self, gap=_INSET - 2)
            submenu._start(enter)
        elif enter and submenu._choices():
            give_focus(submenu._choices()[0])

    def _pointer_moved(self, event: MotionEvent) -> None:
        found = next((each for each in lineage(event.target) if isinstance(each, MenuItem | Menu)), None)
        if isinstance(found, MenuItem) and found._menu() is self:
            if not found.has_focus and self.stage is not None:
                if self._timer is not None:
                    self._timer.cancel()
                expect_pointer_focus(self._scroller)
                give_focus(found)
                if self.stage is not None:  # a handler of the focus may have closed the menu
                    self._timer = self.stage.call_later(_REST, lambda: self._expand(found))
        elif found is not self and self._timer is not None:  # it has reached the submenu
            self._timer.cancel()

    def _pointer_left(self, event: object) -> None:
        if self.is_open and self._expanded is None and holds_focus(self):
            self._expand(None)
            give_focus(self)

    def _key(self, event: KeyPressEvent) -> None:
        choices, key, is_submenu = self._choices(), key_for(self, event), isinstance(self.parent, Menu)
        here = next((index for index, item in enumerate(choices) if item.has_focus), None)
        event.stop()
        if key in ("escape", "left") and is_submenu:
            assert isinstance(self.parent, Menu)
            self.parent._expand(None)
        elif key in ("escape", "tab"):
            self._root().close()
        elif key == "right" and here is not None:
            self._expand(choices[here], enter=True)
        elif key in ("up", "down", "home", "end") and choices:
            self._expand(None)
            step = {"down": 1, "up": -1}.get(key, 0)
            give_focus(choices[(here + step) % len(choices) if step and here is not None else -(key in ("up", "end"))])

    def _typed(self, event: TextEvent) -> None:
        event.stop()
        choices = self._choices()
        here = next((index for index, item in enumerate(choices) if item.has_focus), None)
        letter = event.text.casefold()
        marked = [
            item for item in choices if item._mnemonic is not None and item.text[item._mnemonic].casefold() == letter
        ]
        if len(marked) == 1:
            return marked[0].activate()
        if marked:
            self._expand(None)
            return give_focus(
                next((item for item in marked if here is not None and choices.index(item) > here), marked[0])
            )
        found = self._typing.find(event.text, event.time, here, len(choices), lambda index: choices[index].text)
        if found is not None:
            self._expand(None)
            give_focus(choices[found])


def drop_down(menu: Menu, anchor: Actor, by_keys: bool) -> None:
    """Open a menu. With `by_keys`, its first item has the focus and its mnemonics show."""
    menu._open_at(anchor, anchor, None, by_keys)


class ContextMenu(Menu):
    """A menu that a right click on `target` opens, as do the Menu key and Shift+F10 while the focus is in it."""

    __slots__ = ("_target",)

    def __init__(self, target: Actor, *items: Actor | Command, **properties: Unpack[ContextMenuKeywords]) -> None:
        self._target = an_actor(target, "target")
        super().__init__(*items, **with_defaults(properties))
        target.reactive = True
        target.pressed.connect(self._target_pressed)
        target.key_pressed.connect(self._target_key)
        target.destroyed.connect(self.destroy)

    @property
    def target(self) -> Actor:
        """The actor on which a right click opens the menu."""
        return self._target

    def _may_open(self, source: Actor | None) -> bool:
        return not self.is_destroyed and self.enabled and not self.is_open and source is not None

    def _target_pressed(self, event: PressEvent) -> None:
        if event.button == "right" and self._may_open(event.target):
            event.stop()
            self.open(self._target, at=(event.x, event.y))
        elif event.pointer_kind == "touch":
            follow(self._target, event, Tap(held=self._target_held))

    def _target_held(self, event: PressEvent) -> None:
        if self._may_open(event.target):
            self.open(self._target, at=(event.x, event.y))

    def _target_key(self, event: KeyPressEvent) -> None:
        if event.matches("menu", "shift+f10") and self._may_open(focus := event.target) and focus is not None:
            event.stop()
            if isinstance(focus, Selecting) and (index := focus.current) is not None:
                focus.scroll_to_item(index)
                focus = focus.actor_for(index) or focus
            self._open_at(event.target or focus, focus, None)
        elif not self.is_destroyed:
            run_shortcut(self._commands(), event)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ...label import IconLike
    from ...widget import WidgetCommonKeywords

    class MenuKeywords(WidgetCommonKeywords, total=False):
        children: Iterable[Actor]

    class MenuItemKeywords(WidgetCommonKeywords, total=False):
        icon: Bindable[IconLike | None]
        hint: Bindable[str]
        checked: Bindable[bool | None]
        submenu: Bindable[Menu | None]

    class ContextMenuKeywords(MenuKeywords, total=False):
        pass
else:
    MenuKeywords = dict
    MenuItemKeywords = dict
    ContextMenuKeywords = dict
