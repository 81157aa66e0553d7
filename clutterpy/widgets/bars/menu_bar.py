"""The row of menus at the top of a window."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Unpack

from renderlist import InvalidValueError

from ...actor import Actor
from ...backends.accessibility import Item
from ...core.checks import string
from ...core.events import Event, KeyPressEvent, KeyReleaseEvent, MotionEvent, PressEvent, ReleaseEvent
from ...core.lifetime import ends_if_destroyed
from ...core.properties import with_defaults
from ...layout import BoxLayout
from ..command import Command, add_scope, split_mnemonic, underline
from ..containers import Separator
from ..label import Label
from ..views.common import holds_focus, is_shown, key_for, lineage
from ..views.popups.menu import Menu, MenuItem, drop_down
from ..widget import Widget
from .bar import CommandBar


class MenuTitle(Widget):
    """It opens its menu on the press, and never takes the focus."""

    __slots__ = ("label", "menu", "mnemonic")

    def __init__(self, title: str, menu: Menu) -> None:
        text, self.mnemonic = split_mnemonic(title)
        self.label, self.menu = Label(text, role="none", ellipsize=True), menu
        super().__init__(role="menu-item", reactive=True, layout=BoxLayout(), children=[self.label])

    @property
    def letter(self) -> str | None:
        return None if self.mnemonic is None else self.label.text[self.mnemonic].lower()

    def activate(self) -> None:
        if isinstance(self.parent, MenuBar):
            self.parent._open(self, by_keys=True)

    def _describe(self, item: Item) -> Item:
        return item._replace(description="submenu" if self.letter is None else f"Alt+{self.letter.upper()}")


class MenuBar(CommandBar):
    """The row of menus at the top of a window.

    `menus` maps each title to a `Menu`, or to a list of items in which None is a separator. In a title, "&" marks the
    letter that opens the menu with Alt.
    """

    __slots__ = ("_is_dragging", "_opened")

    def __init__(
        self,
        menus: Mapping[str, Menu | Iterable[Command | Actor | None]] | None = None,
        **properties: Unpack[MenuBarKeywords],
    ) -> None:
        if not isinstance(menus := {} if menus is None else menus, Mapping):
            raise InvalidValueError(f"menus must be a dict from titles to lists of commands, not {menus!r}")
        self._opened: MenuTitle | None = None
        #: Whether the press that opened a menu is still held.
        self._is_dragging = False
        super().__init__(**with_defaults(properties, role="menu-bar", reactive=True), layout=BoxLayout())
        for title, items in menus.items():
            self.add(title, items)

    @property
    def menus(self) -> tuple[Menu, ...]:
        """The menus, in the order of their titles."""
        return tuple(title.menu for title in self._titles())

    def add(self, title: str, items: Menu | Iterable[Command | Actor | None]) -> Menu:
        """Add a menu at the end, and return it. Destroying the menu takes it out; disabling it dims its title."""
        self._node.check_usable()
        string(title, "a menu's title")
        if isinstance(items, str) or not isinstance(items, Menu | Iterable):
            raise InvalidValueError(f"the items of {title!r} must be a Menu or a list, not {items!r}")
        menu = items if isinstance(items, Menu) else Menu(*(Separator() if each is None else each for each in items))
        part = MenuTitle(title, menu)
        menu.accessible_name = menu.accessible_name or part.label.text
        for name in ("enabled", "visible"):
            setattr(part, name, getattr(menu, name))
            menu.notify(name).connect(partial(setattr, part, name))
        part.pressed.connect(partial(self._title_pressed, part))
        part.destroyed.connect(menu.destroy)
        menu.destroyed.connect(part.destroy)
        menu.closed.connect(partial(self._closed, part))
        menu.captured.connect(partial(self._in_menu, part))
        self.add_child(part)
        for command in menu._commands():
            add_scope(command, self)
        return menu

    def _titles(self) -> list[MenuTitle]:
        return [each for each in self.children if isinstance(each, MenuTitle)]

    def _usable(self) -> list[MenuTitle]:
        return [each for each in self._titles() if each.is_enabled and is_shown(each)]

    def _commands(self) -> Iterator[Command]:
        return (command for menu in self.menus for command in menu._commands())

    @ends_if_destroyed
    def _open(self, title: MenuTitle, by_keys: bool) -> None:
        if self._opened is not None and self._opened is not title:
            self._opened.menu.close()
        if title in self._usable() and not title.menu.is_open:
            self._opened = title
            title.toggle_state("expanded", True)
            self._show_mnemonics(by_keys)
            drop_down(title.menu, title, by_keys)

    def _closed(self, title: MenuTitle) -> None:
        if self._opened is title and not title.is_destroyed:
            self._opened = None
            title.toggle_state("expanded", False)
            self._show_mnemonics(False)

    def _show_mnemonics(self, shown: bool) -> None:
        for title in self._titles():
            underline(title.label, title.mnemonic if shown else None)

    def _title_pressed(self, title: MenuTitle, event: PressEvent) -> None:
        if event.button == "left":
            event.stop()
            self._is_dragging = True
            self._open(title, by_keys=False)

    def _watch(self, event: Event) -> None:
        if isinstance(event, KeyPressEvent | KeyReleaseEvent | PressEvent) and self._opened is None:
            holds_alt = isinstance(event, KeyPressEvent) and event.key == "alt"
            self._show_mnemonics(holds_alt and self._hears_keys())

    def _title_for(self, event: KeyPressEvent) -> MenuTitle | None:
        if set(event.modifiers) == {"alt"}:
            return next((each for each in self._usable() if each.letter == event.key), None)
        return None

    def _unhandled(self, event: KeyPressEvent) -> None:
        super()._unhandled(event)
        title = next(iter(self._usable()), None) if event.matches("f10") else self._title_for(event)
        if title is not None and not event.is_stopped and self._hears_keys():
            event.stop()
            self._open(title, by_keys=True)

    def _in_menu(self, title: MenuTitle, event: Event) -> None:
        """While a menu is open all input goes to it, so it is there that the bar looks for its own."""
        if self._opened is not title or self.stage is None:
            return
        if isinstance(event, KeyPressEvent):
            self._key_in_menu(title, event)
        elif isinstance(event, PressEvent):
            self._is_dragging = False
        elif isinstance(event, MotionEvent | ReleaseEvent):
            hit = [*lineage(self.stage.actor_at(*event.window_position, reactive_only=True))]
            other = next((each for each in self._usable() if each in hit and each is not title), None)
            if isinstance(event, MotionEvent) and other is not None:
                event.stop()
                self._open(other, by_keys=False)
            elif isinstance(event, ReleaseEvent) and self._is_dragging:
                self._is_dragging = False
                if (item := next((each for each in hit if isinstance(each, MenuItem)), None)) is not None:
                    item.activate()

    def _key_in_menu(self, title: MenuTitle, event: KeyPressEvent) -> None:
        other, titles, focus = self._title_for(event), self._usable(), event.target
        if event.matches("left", "right") and title in titles:
            in_submenu = any(isinstance(each, Menu) and holds_focus(each) for each in title.menu.children)
            is_onward = key_for(self, event) == "right"
            # Inside the menu, the same keys open and close submenus.
            if not (isinstance(focus, MenuItem) and focus.submenu is not None if is_onward else in_submenu):
                other = titles[(titles.index(title) + (1 if is_onward else -1)) % len(titles)]
        if other is not None:
            event.stop()
            self._open(other, by_keys=True)
        elif event.matches("f10"):
            event.stop()
            title.menu.close()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..widget import WidgetCommonKeywords

    class MenuBarKeywords(WidgetCommonKeywords, total=False):
        pass
else:
    MenuBarKeywords = dict
