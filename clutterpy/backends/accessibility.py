"""Hands a description of a window to screen readers, through AccessKit: AT-SPI, UI Automation or NSAccessibility."""

from __future__ import annotations

import ctypes
import re
import sys
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from ..core.platform import PlatformWindow

#: How much of a field's text is told.
MAX_TEXT = 20_000
# The lines of a field are nodes too. They are numbered after its key, above all keys.
_LINE_BITS = 20
_LINES = 1 << 62
#: Where AccessKit's name for a role is not ours.
_ROLES = {
    "toggle-button": "button",
    "checkbox": "check-box",
    "progress-bar": "progress-indicator",
    "text-field": "text-input",
    "text-area": "multiline-text-input",
    "password-field": "password-input",
    "number-field": "spin-button",
    "dropdown": "combo-box",
    "list": "list-box",
    "grid": "list-box",
    "list-item": "list-box-option",
}
_TWO_STATE = "toggle-button", "checkbox", "radio-button", "switch", "menu-item-check-box"
_HIDE, _SHOW = 0, 5
_ACTIONS = "focus", "click", "increment", "decrement", "set-value"


class Item(NamedTuple):
    role: str
    name: str
    #: x0, y0, x1 and y1 in the window's pixels.
    bounds: tuple[float, ...]
    children: tuple[int, ...]
    states: frozenset[str] = frozenset()
    actions: frozenset[str] = frozenset()
    value: str | float | None = None
    limits: tuple[float, float] | None = None
    #: In a field, the offsets of the selection's anchor and of the caret.
    selection: tuple[int, int] | None = None
    description: str = ""
    #: An item's position in its list, from 0; and how many items a list has, in view or not.
    place: int | None = None
    length: int | None = None


class Bridge:
    """`wanted()` asks for an `update`; `asked(key, action, value)` passes a request on. Any thread may call them."""

    def __init__(
        self, window: PlatformWindow, wanted: Callable[[], None], asked: Callable[[int, str, object], None]
    ) -> None:
        self._kit: Any = import_module("accesskit")
        self._window, self._wanted, self._asked = window, wanted, asked
        #: Whether a screen reader is listening. Until then the adapter is left alone: it holds a lock while it
        #: waits for the interpreter to call `_activated`.
        self.is_heard = False
        self._sent: Mapping[int, Item] = {}
        self._adapter = self._attach()

    def update(self, items: Mapping[int, Item], root: int, focus: int) -> None:
        """Send the items that have changed."""
        kit = self._kit

        def changes() -> Any:
            update, sent, self._sent = kit.TreeUpdate(focus), self._sent, items
            if not sent:
                tree = kit.Tree(root)
                tree.toolkit_name = "clutterpy"
                update.tree = tree
            for key, item in items.items():
                if sent.get(key) != item:
                    update.nodes.extend(self._nodes(key, item))
            return update

        adapter, window = self._adapter, self._window
        if self.is_heard and sys.platform == "linux":
            (x, y), (width, height) = window.position or (0, 0), window.size
            bounds = kit.Rect(x, y, x + width, y + height)
            adapter.set_root_window_bounds(bounds, bounds)
            adapter.update_if_active(changes)
            adapter.update_window_focus_state(window.is_active)
        elif self.is_heard:
            _announce(adapter.update_if_active(changes))
            if sys.platform == "darwin":  # on Windows the adapter watches the focus itself
                _announce(adapter.update_view_focus_state(window.is_active))

    def close(self) -> None:
        self.is_heard, self._adapter = False, None

    def _attach(self) -> Any:
        kit, handlers = self._kit, (self._activated, self._requested)
        if sys.platform == "darwin":
            address, class_name = self._window.handle
            _forward_focus(kit, class_name)
            return kit.macos.SubclassingAdapter.for_window(address, *handlers)
        if sys.platform != "win32":
            return kit.unix.Adapter(*handlers, self._deactivated)
        # It refuses a window that is visible, as one is whose first widget comes late.
        user32, window = vars(ctypes)["WinDLL"]("user32"), ctypes.c_void_p(self._window.handle.address)
        was_visible = user32.ShowWindow(window, _HIDE)
        try:
            return kit.windows.SubclassingAdapter(window.value, *handlers)
        finally:
            if was_visible:
                user32.ShowWindow(window, _SHOW)

    def _activated(self) -> None:
        self._sent, self.is_heard = {}, self._adapter is not None
        self._wanted()

    def _deactivated(self) -> None:
        self.is_heard = False

    def _requested(self, request: Any) -> None:
        for action in _ACTIONS:
            if request.action == _member(self._kit.Action, action):
                self._asked(request.target, action, request.data and request.data[1])

    def _nodes(self, key: int, item: Item) -> list[tuple[int, Any]]:
        kit, states = self._kit, item.states
        node = kit.Node(_member(kit.Role, _ROLES.get(item.role, item.role)))
        node.set_bounds(kit.Rect(*item.bounds))
        (node.set_value if item.role == "label" else node.set_label)(_clean(item.name))
        for action in item.actions:
            node.add_action(_member(kit.Action, action))
        if item.role in _TWO_STATE or "checked" in states:
            toggled = "mixed" if "indeterminate" in states else str("checked" in states)
            node.set_toggled(_member(kit.Toggled, toggled))
        if item.description:
            node.set_description(_clean(item.description))
        if item.place is not None:
            node.set_position_in_set(item.place)
        if item.length is not None:
            node.set_size_of_set(item.length)
        if states & {"selected", "selectable"} or item.role == "tab":
            node.set_selected("selected" in states)
        if "multiple" in states:
            node.set_multiselectable()
        if "expanded" in states or item.role == "dropdown":
            node.set_expanded("expanded" in states)
        if "disabled" in states:
            node.set_disabled()
        if "read-only" in states:
            node.set_read_only()
        if "invalid" in states:
            node.set_invalid(kit.Invalid.TRUE)
        if item.role in ("slider", "scroll-bar", "splitter"):
            node.set_orientation(kit.Orientation.VERTICAL if "vertical" in states else kit.Orientation.HORIZONTAL)
        if item.role == "dialog":
            node.set_modal()
        if item.role in ("alert", "status"):
            node.set_live(kit.Live.POLITE)
        if item.limits is not None:
            node.set_min_numeric_value(item.limits[0])
            node.set_max_numeric_value(item.limits[1])
        lines = []
        if isinstance(item.value, str):
            node.set_value(text := _clean(item.value))
            if item.selection is not None:
                lines = self._lines(key, node, text, item.selection)
        elif item.value is not None:
            node.set_numeric_value(item.value)
        node.set_children([*(line for line, _ in lines), *item.children])
        return [(key, node), *lines]

    def _lines(self, key: int, field: Any, text: str, selection: tuple[int, int]) -> list[tuple[int, Any]]:
        ends: dict[int, Any] = {}
        kit, start, lines = self._kit, 0, []
        for index, line in enumerate(re.split("(?<=\n)", text)):
            node, line_key = kit.Node(kit.Role.TEXT_RUN), _LINES + (key << _LINE_BITS) + index
            node.set_value(line)
            node.set_character_lengths([len(each.encode()) for each in line])
            node.set_word_lengths([len(word) for word in re.findall(r"(?=(?s:.))\S{0,200}\s{0,50}", line)] or [0])
            lines.append((line_key, node))
            ends |= {end: kit.TextPosition(line_key, min(end - start, len(line))) for end in selection if end >= start}
            start += len(line)
        field.set_text_selection(kit.TextSelection(*(ends[end] for end in selection)))
        return lines


@cache
def _forward_focus(kit: Any, class_name: str) -> None:
    """The keyboard's focus is not on the view that holds the tree."""
    kit.macos.add_focus_forwarder_to_window_class(class_name)


def _announce(events: Any) -> None:
    if events is not None:
        events.raise_events()


def _member(enum: Any, name: str) -> Any:
    return getattr(enum, name.upper().replace("-", "_"))


def _clean(text: str) -> str:
    """D-Bus carries neither a null nor half a surrogate pair."""
    return text[:MAX_TEXT].encode(errors="replace").decode().replace("\0", " ")
