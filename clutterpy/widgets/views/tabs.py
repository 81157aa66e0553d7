"""Pages, of which a row of tabs shows one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Unpack

from renderlist import InvalidValueError

from ...actor import Actor
from ...core.checks import flag
from ...core.events import KeyPressEvent, MotionEvent, PressEvent
from ...core.lifetime import ends_if_destroyed
from ...core.properties import Property, State, with_defaults
from ...core.signals import SignalSlot
from ...input import DragAction
from ...layout import BinLayout, BoxLayout
from ..button import Button
from ..containers import Row, Separator
from ..widget import Widget
from .common import an_actor, give_focus, holds_focus, index_in, key_for
from .scroll_view import ScrollView

if TYPE_CHECKING:
    from ..button import ButtonKeywords
else:
    ButtonKeywords = dict


class Tab(Button):
    __slots__ = ("closer", "mover", "panel")
    panel: Widget
    closer: Button | None
    mover: DragAction | None

    def show_closer(self, shown: bool) -> None:
        if self.closer is not None:
            self.closer.visible = shown
            self._toggle_mark("closable", shown)

    def _break_cycles(self) -> None:
        super()._break_cycles()
        self.mover = None

    def _default_name(self) -> str:
        return self.text or super()._default_name()


class _Index(Property[int, int]):
    def store(self, state: State, value: int) -> None:
        super().store(state, index_in(value, self.name, max(len(state.owner._tabs), 1)))


def _is_usable(tab: Tab) -> bool:
    return tab.enabled and tab.visible


def _whole(value: int, name: str) -> int:
    if not isinstance(value, Integral):
        raise InvalidValueError(f"{name} must be a whole number, not {value!r}")
    return int(value)


class Tabs(Widget):
    """A row of tabs, each of which shows a page.

    `pages` maps titles to actors. Hidden pages stay in the tree, and keep their state.
    """

    __slots__ = ("_closable", "_grip", "_indicator", "_panels", "_row", "_strip", "_tabs")

    index = _Index(_whole, 0, on_change=lambda tabs: tabs._show(eased=True))
    """The index of the page that shows."""
    closable = Property(flag, False, on_change=lambda tabs: tabs._equip())
    """Whether each tab has a button that closes it."""
    reorderable = Property(flag, False, on_change=lambda tabs: tabs._equip())
    """Whether the user can drag the tabs into another order."""

    changed = SignalSlot[[int]]()
    """Emitted with the new index when the user has chosen another tab."""
    close_requested = SignalSlot[[Actor]]()
    """Emitted with a page when the user asks to close its tab.

    Without a handler, the page is removed. A handler calls `remove` itself, or keeps the page.
    """
    reordered = SignalSlot[[int, int]]()
    """Emitted with the old index and the new one when the user has moved a tab."""

    def __init__(
        self,
        pages: Mapping[str, Actor] | None = None,
        *,
        on_change: Callable[[int], object] | None = None,
        **properties: Unpack[TabsProperties],
    ) -> None:
        if not isinstance(pages := {} if pages is None else pages, Mapping):
            raise InvalidValueError(f"pages must be a dict from titles to actors, not {pages!r}")
        for page in pages.values():
            an_actor(page, "a page")
        self._tabs: list[Tab] = []
        #: The tabs that were told whether they can be closed.
        self._closable: dict[Tab, bool] = {}
        self._grip = 0.0
        self._indicator = Widget(role="none", classes="indicator", floating=True, width=0, height=2)
        self._row = Row(self._indicator, role="tab-list", classes="tabs")
        self._strip = ScrollView(self._row, axis="x", bars=False, role="none", focusable=False, y_expand=False)
        self._strip.x_expand = False
        self._panels = Actor(layout=BinLayout(x_align="fill", y_align="fill"), x_expand=True, y_expand=True)
        defaults = {"role": "group", "x_expand": True, "y_expand": True}
        parts = [self._strip, Separator(), self._panels]
        index = properties.pop("index", 0)
        super().__init__(
            **with_defaults(properties, **defaults), layout=BoxLayout("vertical", align="fill"), children=parts
        )
        for title, page in pages.items():
            self.add(title, page)
        self.index = index
        self._row.key_pressed.connect(self._key_in_row)
        self.key_pressed.connect(self._key)
        if on_change is not None:
            self.changed.connect(on_change)

    @property
    def pages(self) -> tuple[Actor, ...]:
        """All the pages, in the order of their tabs."""
        return () if self.is_destroyed else tuple(tab.panel.children[0] for tab in self._tabs)

    @property
    def page(self) -> Actor | None:
        """The page that shows, or None if there are no pages."""
        return pages[self.index] if (pages := self.pages) else None

    def add(
        self, title: str, page: Actor, *, closable: bool | None = None, **properties: Unpack[ButtonKeywords]
    ) -> Button:
        """Add a page at the end, and return its tab, which takes `properties` such as `icon` and `enabled`."""
        self._node.check_usable()
        an_actor(page, "page")
        closable = None if closable is None else flag(closable, "closable")
        tab = Tab(title, **with_defaults(properties, role="tab"))
        panel = Widget(role="tab-panel", accessible_name=title, layout=BinLayout(x_align="fill", y_align="fill"))
        self._panels.add_child(panel)
        try:
            panel.add_child(page)
        except InvalidValueError:
            panel.destroy()
            raise
        tab.panel, tab.closer, tab.mover = panel, None, None
        if closable is not None:
            self._closable[tab] = closable
        panel.child_removed.connect(lambda child: self._drop(tab))
        tab.clicked.connect(lambda: self._choose(self._tabs.index(tab)))
        tab.allocation_changed.connect(lambda box: self._point(eased=False))
        self._tabs.append(tab)
        self._row.insert_child(-1, tab)
        for name in ("enabled", "visible"):
            tab.notify(name).connect(lambda on: self._show(eased=False))
        self._equip([tab])
        if _is_usable(tab) and not any(map(_is_usable, self._tabs[:-1])):
            self.index = len(self._tabs) - 1
        self._show(eased=False)
        return tab

    def remove(self, page: Actor) -> None:
        """Take a page and its tab out. Destroying the page does the same."""
        self._node.check_usable()
        if page not in self.pages or page.parent is None:
            raise InvalidValueError(f"{page!r} is not a page of {self!r}")
        page.parent.remove_child(page)

    @ends_if_destroyed
    def move(self, page: Actor, index: int) -> None:
        """Give a page's tab another place in the row. The page that shows stays."""
        self._node.check_usable()
        if page not in self.pages:
            raise InvalidValueError(f"{page!r} is not a page of {self!r}")
        index, tabs = index_in(index, "index", len(self._tabs)), self._tabs
        shown, old = tabs[self.index], self.pages.index(page)
        tabs.insert(index, tabs.pop(old))
        # It is the others that move, since the tab may be in the user's hand.
        for place in range(old, index, 1 if index > old else -1):
            self._row.insert_child(place, tabs[place])
        self.index = tabs.index(shown)
        self._show(eased=False)

    def _equip(self, tabs: list[Tab] | None = None) -> None:
        for tab in tabs or self._tabs:
            closable = self._closable.get(tab, self.closable)
            if closable and tab.closer is None:
                close = partial(self._close, tab)
                tab.closer = Button(icon="close", classes="flat close", focusable=False, on_click=close)
                tab.closer.accessible_name = f"Close {tab.text}"
                tab.add_child(tab.closer)
                tab.pressed.connect(partial(self._middle_click, tab))
            tab.show_closer(closable)
            if self.reorderable and tab.mover is None:
                tab.mover = DragAction(moves=False, axis="x")
                tab.mover.began.connect(partial(self._pick_up, tab))
                tab.mover.moved.connect(partial(self._carry, tab))
                tab.mover.notify("is_active").connect(partial(self._put_down, tab))
                tab.add_action(tab.mover)
            if tab.mover is not None:
                tab.mover.enabled = self.reorderable

    def _can_close(self, tab: Tab) -> bool:
        return tab.enabled and self._closable.get(tab, self.closable)

    def _middle_click(self, tab: Tab, event: PressEvent) -> None:
        if event.button == "middle" and self._can_close(tab):
            event.stop()
            self._close(tab)

    @ends_if_destroyed
    def _close(self, tab: Tab) -> None:
        page, shown = tab.panel.children[0], self.page
        if self.close_requested:
            self.close_requested.emit(page)
        else:
            self.remove(page)
        if not self.is_destroyed and self._tabs and self.page is not shown:
            self._node.emit("changed", self.index)

    def _pick_up(self, tab: Tab, press: PressEvent) -> None:
        self._grip = press.position_in(tab)[0]
        self._choose(self._tabs.index(tab))

    def _carry(self, tab: Tab, event: MotionEvent) -> None:
        sign, width = -1 if self.is_right_to_left else 1, tab.width
        left = event.position_in(self._row)[0] - self._grip
        here, boxes = self._tabs.index(tab), [each.allocation for each in self._tabs]
        # It passes a neighbour when its leading edge passes that one's middle.
        ahead = [sign * (left + width / 2 - (box.x1 + box.x2) / 2) for box in boxes]
        on = sum(each + width / 2 > 0 for each in ahead[here + 1 :])
        self._reorder(here, here + (on or -sum(each - width / 2 < 0 for each in ahead[:here])))
        if not tab.is_destroyed:
            left = min(max(left, min(box.x1 for box in boxes)), max(box.x2 for box in boxes) - width)
            tab.translation_x = self._indicator.translation_x = round(left - tab.allocation.x1)

    def _put_down(self, tab: Tab, is_held: bool) -> None:
        for each in (tab, self._indicator):
            if not is_held and not each.is_destroyed:
                with each.easing(0.12):
                    each.translation_x = 0

    def _reorder(self, old: int, new: int) -> None:
        if old != new and 0 <= new < len(self._tabs):
            self.move(self.pages[old], new)
            self._node.emit("reordered", old, new)

    def _nearest_usable(self, index: int) -> int:
        """That tab, or else the nearest that is enabled and visible."""
        places = sorted(range(len(self._tabs)), key=lambda place: (abs(place - index), place > index))
        return next((place for place in places if _is_usable(self._tabs[place])), index)

    @ends_if_destroyed
    def _drop(self, tab: Tab) -> None:
        place = self._tabs.index(tab)
        # A focus inside the page has gone with it, but the panel has yet to hear of that.
        focused = tab.has_focus or "focus-within" in tab.panel.state
        del self._tabs[place]
        self._closable.pop(tab, None)
        tab.panel.destroy()
        tab.destroy()
        index = max(min(self.index - (place < self.index), len(self._tabs) - 1), 0)
        self.index = self._nearest_usable(index) if place == self.index else index
        self._show(eased=False)
        if focused and self._tabs:
            give_focus(self._tabs[self.index])

    def _show(self, eased: bool) -> None:
        focused, stop = False, self._nearest_usable(self.index)
        for place, tab in enumerate(self._tabs):
            chosen = place == self.index
            focused |= not chosen and (tab.has_focus or holds_focus(tab.panel))
            # The row is one stop for Tab; the arrows move within it.
            tab.panel.visible, tab.focusable = chosen, place == stop
            tab.toggle_state("selected", chosen)
        self._indicator.visible = bool(self._tabs)
        if self.stage is not None and self._tabs:
            self._point(eased)
            if eased:
                self._strip.scroll_into_view(self._tabs[self.index])
            if focused:
                give_focus(self._tabs[stop])

    def _point(self, eased: bool) -> None:
        if self._tabs:
            box, indicator = self._tabs[self.index].allocation, self._indicator
            indicator.y = self._row.height - 2
            if eased:
                with indicator.easing(0.2):
                    indicator.x, indicator.width = box.x1, box.width
            else:
                indicator.x, indicator.width = box.x1, box.width

    def _choose(self, index: int) -> None:
        give_focus(self._tabs[index])
        if index != self.index:
            self.index = index
            self._node.emit("changed", index)

    def _step(self, event: KeyPressEvent, start: int, step: int) -> None:
        count = len(self._tabs)
        for place in ((start + step * turn) % count for turn in range(1, count + 1)):
            if _is_usable(self._tabs[place]):
                event.stop()
                return self._choose(place)

    def _key_in_row(self, event: KeyPressEvent) -> None:
        if event.matches("left", "right", "home", "end"):
            ways = {"left": (self.index, -1), "right": (self.index, 1), "home": (-1, 1), "end": (0, -1)}
            self._step(event, *ways[key_for(self, event)])
        elif event.matches("delete") and isinstance(tab := event.target, Tab) and self._can_close(tab):
            event.stop()
            self._close(tab)

    def _key(self, event: KeyPressEvent) -> None:
        if event.matches("ctrl+tab", "ctrl+page-down"):
            self._step(event, self.index, 1)
        elif event.matches("ctrl+shift+tab", "ctrl+page-up"):
            self._step(event, self.index, -1)
        elif event.matches("ctrl+shift+page-up", "ctrl+shift+page-down") and self.reorderable and self._tabs:
            event.stop()
            self._reorder(self.index, self.index + (1 if event.key == "page-down" else -1))
        elif event.matches("primary+w", "ctrl+f4") and self._tabs and self._can_close(self._tabs[self.index]):
            event.stop()
            self._close(self._tabs[self.index])


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ...core.observable import Bindable
    from ..widget import WidgetCommonKeywords

    class TabsProperties(WidgetCommonKeywords, total=False):
        index: Bindable[int]
        closable: Bindable[bool]
        reorderable: Bindable[bool]

    class TabsKeywords(TabsProperties, total=False):
        on_change: Callable[[int], object] | None
else:
    TabsProperties = dict
