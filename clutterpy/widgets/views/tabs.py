"""Pages, of which a row of tabs shows one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Unpack

from renderlist import InvalidValueError

from ...actor import Actor
from ...core.events import KeyPressEvent
from ...core.properties import Property, State, with_defaults
from ...core.signals import SignalSlot
from ...layout import BinLayout, BoxLayout
from ..button import Button
from ..containers import Row, Separator
from ..widget import Widget
from .common import an_actor, give_focus, holds_focus, index_in, key_for
from .scroll_view import ScrollView

if TYPE_CHECKING:
    from ..button import ButtonKeywords


class Tab(Button):
    __slots__ = ("panel",)
    panel: Widget


class _Index(Property[int, int]):
    def store(self, state: State, value: int) -> None:
        super().store(state, index_in(value, self.name, max(len(state.owner._tabs), 1)))


def _whole(value: int, name: str) -> int:
    if not isinstance(value, Integral):
        raise InvalidValueError(f"{name} must be a whole number, not {value!r}")
    return int(value)


class Tabs(Widget):
    """`pages` maps titles to actors. Hidden pages stay in the tree, and keep their state."""

    __slots__ = ("_indicator", "_panels", "_row", "_strip", "_tabs")

    index = _Index(_whole, 0, on_change=lambda tabs: tabs._show(eased=True), doc="That of the page that shows.")

    #: With the new index, when the user has chosen another tab.
    changed = SignalSlot[[int]]()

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
        return tuple(tab.panel.children[0] for tab in self._tabs)

    @property
    def page(self) -> Actor | None:
        return self.pages[self.index] if self._tabs else None

    def add(self, title: str, page: Actor, **properties: Unpack[ButtonKeywords]) -> Button:
        """Add a page at the end, and return its tab, which takes `properties` such as `icon` and `enabled`."""
        self._node.check_usable()
        an_actor(page, "page")
        tab = Tab(title, **with_defaults(properties, role="tab"))
        panel = Widget(role="tab-panel", accessible_name=title, layout=BinLayout(x_align="fill", y_align="fill"))
        self._panels.add_child(panel)
        try:
            panel.add_child(page)
        except InvalidValueError:
            panel.destroy()
            raise
        tab.panel = panel
        panel.child_removed.connect(lambda child: self._drop(tab))
        tab.clicked.connect(lambda: self._choose(self._tabs.index(tab)))
        tab.allocation_changed.connect(lambda box: self._point(eased=False))
        self._tabs.append(tab)
        self._row.insert_child(-1, tab)
        self._show(eased=False)
        return tab

    def remove(self, page: Actor) -> None:
        """Take a page and its tab out. Destroying the page does the same."""
        self._node.check_usable()
        if page not in self.pages or page.parent is None:
            raise InvalidValueError(f"{page!r} is not a page of {self!r}")
        page.parent.remove_child(page)

    def _drop(self, tab: Tab) -> None:
        place, focused = self._tabs.index(tab), tab.has_focus
        del self._tabs[place]
        tab.panel.destroy()
        tab.destroy()
        self.index = max(min(self.index - (place < self.index), len(self._tabs) - 1), 0)
        self._show(eased=False)
        if focused and self._tabs:
            give_focus(self._tabs[self.index])

    def _show(self, eased: bool) -> None:
        focused = False
        for place, tab in enumerate(self._tabs):
            chosen = place == self.index
            focused |= not chosen and (tab.has_focus or holds_focus(tab.panel))
            # The row is one stop for Tab; the arrows move within it.
            tab.panel.visible = tab.focusable = chosen
            tab.toggle_state("selected", chosen)
        self._indicator.visible = bool(self._tabs)
        if self.stage is not None and self._tabs:
            self._point(eased)
            if eased:
                self._strip.scroll_into_view(self._tabs[self.index])
            if focused:
                give_focus(self._tabs[self.index])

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
            if self._tabs[place].enabled and self._tabs[place].visible:
                event.stop()
                return self._choose(place)

    def _key_in_row(self, event: KeyPressEvent) -> None:
        if event.matches("left", "right", "home", "end"):
            ways = {"left": (self.index, -1), "right": (self.index, 1), "home": (-1, 1), "end": (0, -1)}
            self._step(event, *ways[key_for(self, event)])

    def _key(self, event: KeyPressEvent) -> None:
        if event.matches("ctrl+tab", "ctrl+page-down"):
            self._step(event, self.index, 1)
        elif event.matches("ctrl+shift+tab", "ctrl+page-up"):
            self._step(event, self.index, -1)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ...core.observable import Bindable
    from ..widget import WidgetCommonKeywords

    class TabsProperties(WidgetCommonKeywords, total=False):
        index: Bindable[int]

    class TabsKeywords(TabsProperties, total=False):
        on_change: Callable[[int], object] | None
