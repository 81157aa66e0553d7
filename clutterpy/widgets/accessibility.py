"""Tells screen readers about the widgets of a shown stage, and does what they ask.

While none is listening, a frame costs one comparison here.
"""

from __future__ import annotations

import math
import sys
from functools import partial
from importlib.util import find_spec
from itertools import count
from typing import TYPE_CHECKING, Any

from ..actor import Actor
from ..backends.accessibility import Bridge, Item
from ..input.state import input_of
from ..stage import Stage
from .roles import NAMED_BY_TEXT, Role
from .widget import Widget

if TYPE_CHECKING:
    from ..animation.clock import Timer
    from ..core.platform import PlatformWindow

ROOT = 0
# Changes are gathered for this long, so that an animation does not describe the stage in every frame.
_DELAY = 0.1
_TOLD_STATES = frozenset(
    ("checked", "indeterminate", "selected", "current", "expanded", "invalid", "read-only", "vertical", "disabled")
)
_keys = count(1)


def describe(stage: Stage) -> tuple[dict[int, Item], dict[int, Widget], int]:
    """The visible widgets that have a role: what to say of each, the widgets, and the key of the focused one."""
    widgets: dict[int, Widget] = {}
    children: dict[int, list[int]] = {ROOT: []}
    focus = ROOT
    stack: list[tuple[Actor, int]] = [(stage, ROOT)]
    while stack:
        actor, key = stack.pop()
        if isinstance(actor, Widget) and actor.role is not Role.NONE:
            is_name = actor.role is Role.LABEL and key != ROOT and widgets[key].role in NAMED_BY_TEXT
            if not is_name:
                children[key].append(key := _key_of(actor))
                widgets[key], children[key] = actor, []
        if actor.has_focus:
            focus = key
        below = (node.owner for node in reversed(actor._node.children or ()) if node.style is not None)
        stack += ((child, key) for child in below if child.visible)
    if focus != ROOT and widgets[focus].has_focus and (inner := _key_of(widgets[focus]._focused_part())) in widgets:
        focus = inner
    items = {key: _item(widget, tuple(children[key]), key == focus) for key, widget in widgets.items()}
    items[ROOT] = Item("window", stage.title, _bounds(stage), tuple(children[ROOT]))
    return items, widgets, focus


def _key_of(widget: Widget) -> int:
    element = widget._element
    if element.accessible_key is None or element.accessible_key[0] != widget._incarnation:
        element.accessible_key = widget._incarnation, next(_keys)
    return element.accessible_key[1]


def _bounds(actor: Any) -> tuple[float, ...]:
    xs, ys = zip(*actor.stage_vertices(), strict=True)
    return tuple(edge * actor.stage.scale_factor for edge in (min(xs), min(ys), max(xs), max(ys)))


def _item(widget: Widget, children: tuple[int, ...], has_focus: bool) -> Item:
    actions = set()
    if widget.focusable or has_focus or widget.role in (Role.NUMBER_FIELD, Role.RADIO_BUTTON):
        actions.add("focus")
    if type(widget).activate is not Widget.activate:
        actions.add("click")
    states, limits = widget.state & _TOLD_STATES, (0.0, 1.0) if widget.role is Role.PROGRESS_BAR else None
    item = Item(widget.role.value, widget.accessible_name, _bounds(widget), children, states, frozenset(actions))
    item = widget._describe(item._replace(value=widget.accessible_value, limits=limits))
    return item._replace(actions=frozenset()) if "disabled" in states else item


def perform(widget: Widget, action: str, value: object = None) -> None:
    """Do what a screen reader asks, if the pointer or the keyboard could do it now."""
    is_nan = isinstance(value, float) and math.isnan(value)
    if (state := input_of(widget._node)) is not None and state.accepts(widget._node) and not is_nan:
        widget._perform(action, value)


def serve(stage: Stage) -> None:
    if find_spec("accesskit") is not None:
        _Server(stage)


class _Server:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._bridge: Bridge | None = None
        self._is_connected = False
        self._timer: Timer | None = None
        self._widgets: dict[int, Widget] = {}
        stage.frame_drawn.connect(self._changed)
        stage.focus_changed.connect(self._changed)
        # Windows and macOS want the bridge before the window shows, and gone before the window is.
        stage._node.signal("window_opening").connect(self._open)
        stage._node.signal("window_closing").connect(self._close)

    def _open(self, window: PlatformWindow) -> None:
        if sys.platform != "linux":
            self._connect(window)

    def _connect(self, window: PlatformWindow) -> None:
        self._is_connected = True  # a failure is reported once, not in every frame
        self._bridge = Bridge(window, partial(self._stage.post, self._changed), self._asked)

    def _changed(self, *_: object) -> None:
        stage = self._stage
        if (host := stage._node.host) is None or host.window is None:
            return
        if not self._is_connected:
            self._connect(host.window)
        if self._bridge is not None and self._bridge.is_heard and self._timer is None:
            self._timer = stage.call_later(_DELAY, self._send)

    def _send(self) -> None:
        self._timer = None
        if self._bridge is not None:
            items, self._widgets, focus = describe(self._stage)
            self._bridge.update(items, ROOT, focus)

    def _asked(self, key: int, action: str, value: object) -> None:
        """Called on the bridge's thread."""
        if (widget := self._widgets.get(key)) is not None:
            # By then a row may show another item.
            self._stage.post(lambda: perform(widget, action, value) if _key_of(widget) == key else None)

    def _close(self) -> None:
        if self._bridge is not None:
            self._bridge.close()
        self._bridge, self._widgets, self._is_connected = None, {}, False
