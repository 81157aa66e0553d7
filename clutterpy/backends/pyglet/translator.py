"""Turns pyglet's input events into ours, and keeps them until the stage takes them."""

from __future__ import annotations

import unicodedata
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

from ...core import events
from ...core.events import Event

#: Logical pixels for one notch of a wheel.
_NOTCH = 48.0
_BUTTONS = {1: "left", 2: "middle", 4: "right", 8: "back", 16: "forward"}
_MODIFIERS = {1: "shift", 2: "ctrl", 4: "alt", 32: "meta", 64: "meta", 128: "alt"}
# pyglet names keys by their X keysyms on every platform.
_KEYS = {
    **{0xFF08: "backspace", 0xFF09: "tab", 0xFF0D: "enter", 0xFF13: "pause", 0xFF14: "scroll-lock", 0xFF1B: "escape"},
    **{0xFF61: "print", 0xFF63: "insert", 0xFF67: "menu", 0xFF7F: "num-lock", 0xFFE5: "caps-lock", 0xFFFF: "delete"},
    **dict(enumerate(("home", "left", "up", "right", "down", "page-up", "page-down", "end"), 0xFF50)),
    **dict(enumerate(("shift", "shift", "ctrl", "ctrl"), 0xFFE1)),
    **dict(enumerate(("alt", "alt", "alt", "alt", "meta", "meta", "meta", "meta"), 0xFFE7)),
    **{0xFFBD + number: f"f{number}" for number in range(1, 25)},
    # The keypad
    **dict(enumerate(("home", "left", "up", "right", "down", "page-up", "page-down", "end"), 0xFF95)),
    **{0xFF80 + ord(character): character for character in "*+,-./0123456789="},
    **{0xFF8D: "enter", 0xFF9E: "insert", 0xFF9F: "delete"},
}


def _key(symbol: int) -> str:
    return chr(symbol).lower() if 0x20 <= symbol <= 0xFF else _KEYS.get(symbol, "unknown")


class Translator:
    """Its `on_` methods have the names and arguments of pyglet's. `locate` maps a window point to the stage."""

    def __init__(self, locate: Callable[[float, float], tuple[float, float]]) -> None:
        self.queue: deque[Event] = deque()
        self._locate = locate
        self._modifiers: frozenset[str] = frozenset()
        self._down: list[int] = []
        #: Whether the last key press has yet to be followed by its text or caret motion.
        self._fresh = False

    def on_modifiers(self, bits: int) -> None:
        self._modifiers = frozenset(name for bit, name in _MODIFIERS.items() if bits & bit)

    def on_mouse_motion(self, x: float, y: float, *_: object) -> None:
        if self.queue and isinstance(self.queue[-1], events.MotionEvent):
            self.queue.pop()  # each one costs a pick, and a mouse can send a thousand a second
        self.queue.append(events.MotionEvent(*self._locate(x, y), modifiers=self._modifiers))

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, bits: int) -> None:
        self.on_modifiers(bits)
        self.on_mouse_motion(x, y)

    def on_mouse_press(self, x: float, y: float, button: int, bits: int) -> None:
        self._button(events.PressEvent, x, y, button, bits)

    def on_mouse_release(self, x: float, y: float, button: int, bits: int) -> None:
        self._button(events.ReleaseEvent, x, y, button, bits)

    def on_mouse_scroll(self, x: float, y: float, right: float, up: float) -> None:
        self.queue.append(
            events.ScrollEvent(*self._locate(x, y), right * _NOTCH, 0.0 - up * _NOTCH, modifiers=self._modifiers)
        )

    def on_mouse_enter(self, x: float, y: float) -> None:
        self.queue.append(events.EnterEvent(*self._locate(x, y)))

    def on_mouse_leave(self, x: float, y: float) -> None:
        self.queue.append(events.LeaveEvent(*self._locate(x, y)))

    def on_file_drop(self, x: float, y: float, paths: Sequence[str]) -> None:
        # pyglet measures a drop from one row lower than it does the pointer.
        self.queue.append(events.FileDropEvent(*self._locate(x, y - 1), [Path(path) for path in paths if path]))

    def on_key_press(self, symbol: int, bits: int) -> None:
        self.on_modifiers(bits)
        repeat, self._fresh = symbol in self._down, True
        if not repeat:
            self._down.append(symbol)
        self.queue.append(events.KeyPressEvent(_key(symbol), repeat=repeat, modifiers=self._modifiers))

    def on_key_release(self, symbol: int, bits: int) -> None:
        self.on_modifiers(bits)
        if symbol in self._down:
            self._down.remove(symbol)
            self.queue.append(events.KeyReleaseEvent(_key(symbol), modifiers=self._modifiers))

    def on_text(self, text: str) -> None:
        if self._down and _key(self._down[-1]) in (text.lower(), {"\r": "enter", " ": "space"}.get(text)):
            self.on_text_motion()
        text = "".join(character for character in text if unicodedata.category(character) != "Cc")
        if text and "meta" not in self._modifiers:
            self.queue.append(events.TextEvent(text, modifiers=self._modifiers))

    def on_text_motion(self, *_: object) -> None:
        """On Windows and macOS, a key's repeats are only seen as text or caret motion with no press before it."""
        if self._down and not self._fresh:
            self.queue.append(events.KeyPressEvent(_key(self._down[-1]), repeat=True, modifiers=self._modifiers))
        self._fresh = False

    on_text_motion_select = on_text_motion

    def on_deactivate(self) -> None:
        """The releases of the keys that are down will go to another window."""
        for symbol in self._down[::-1]:
            self.on_key_release(symbol, 0)

    def on_close(self) -> None:
        self.queue.append(events.CloseEvent())

    def _button(self, kind: type[events.ButtonEvent], x: float, y: float, button: int, bits: int) -> None:
        self.on_modifiers(bits)
        if button in _BUTTONS:
            self.queue.append(kind(*self._locate(x, y), _BUTTONS[button], modifiers=self._modifiers))
