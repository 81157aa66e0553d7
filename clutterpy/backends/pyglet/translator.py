"""Turns pyglet's input events into ours, and keeps them until the stage takes them."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path

from ...core import events
from ..queue import NOTCH, EventQueue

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
#: Added to a character past Latin-1 to make its symbol.
UNICODE = 0x1000000
_MODIFIER_KEYS = "shift", "ctrl", "alt", "meta"
#: The keys behind those of pyglet's caret motions that are not numbered as their key.
_MOTION_KEYS = {
    1: ("right",),
    2: ("left",),
    3: ("left", "home"),
    4: ("right", "end"),
    5: ("up", "home"),
    6: ("down", "end"),
}


def _key(symbol: int) -> str:
    if 0x20 <= symbol <= 0xFF or UNICODE + 0x20 <= symbol <= UNICODE + sys.maxunicode:
        return chr(symbol % UNICODE).lower()[0]
    return _KEYS.get(symbol, "unknown")


class Translator:
    """Its `on_` methods have the names and arguments of pyglet's, or of our additions to its windows.

    `locate` maps a window point to the stage.
    """

    def __init__(self, locate: Callable[[float, float], tuple[float, float]]) -> None:
        self.queue = EventQueue()
        self._locate = locate
        self._is_mac = sys.platform == "darwin"
        self._modifiers: frozenset[str] = frozenset()
        #: The keys that are down, in the order of their presses, and their names.
        self._down: dict[int | None, str] = {}
        #: Whether the last key press has yet to be followed by its text or caret motion.
        self._fresh = False
        #: On macOS a key's press comes after what it did: its text, or a change to the pre-edit.
        self._typed: events.TextEvent | None = None
        self._is_composing = self._was_swallowed = False

    def on_modifiers(self, bits: int) -> None:
        self._modifiers = frozenset(name for bit, name in _MODIFIERS.items() if bits & bit)

    def on_mouse_motion(self, x: float, y: float, *_: object) -> None:
        self.queue.add_pointer(events.MotionEvent(*self._locate(x, y), modifiers=self._modifiers))

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, bits: int) -> None:
        self.on_modifiers(bits)
        self.on_mouse_motion(x, y)

    def on_mouse_press(self, x: float, y: float, button: int, bits: int) -> None:
        self._button(events.PressEvent, x, y, button, bits)

    def on_mouse_release(self, x: float, y: float, button: int, bits: int) -> None:
        self._button(events.ReleaseEvent, x, y, button, bits)

    def on_mouse_scroll(self, x: float, y: float, right: float, up: float) -> None:
        notch = -NOTCH if self._is_mac else NOTCH  # there pyglet counts towards the left and the bottom
        dx, dy = 0.0 + right * notch, 0.0 - up * notch
        self.queue.append(events.ScrollEvent(*self._locate(x, y), dx, dy, modifiers=self._modifiers))

    def on_magnify(self, x: float, y: float, factor: float) -> None:
        self.queue.add_pinch(*self._locate(x, y), factor)

    def on_touch(self, kind: type[events.PointerEvent], finger: int, x: float, y: float) -> None:
        place = self._locate(x, y)
        self.queue.add_pointer(kind(*place, pointer_id=finger, pointer_kind="touch", modifiers=self._modifiers))

    def on_mouse_enter(self, x: float, y: float) -> None:
        self.queue.append(events.EnterEvent(*self._locate(x, y)))

    def on_mouse_leave(self, x: float, y: float) -> None:
        self.queue.append(events.LeaveEvent(*self._locate(x, y)))

    def on_file_drop(self, x: float, y: float, paths: Sequence[str]) -> None:
        # pyglet measures a drop from one row lower than it does the pointer.
        self.queue.append(events.FileDropEvent(*self._locate(x, y - 1), [Path(path) for path in paths if path]))

    def on_key_press(self, symbol: int | None, bits: int) -> None:
        """On macOS `symbol` is None for a key outside ASCII, which is then named by what it typed."""
        self.on_modifiers(bits)
        typed, self._typed = self._typed if self.queue and self.queue[-1] is self._typed else None, None
        name = _key(symbol) if symbol is not None else "unknown" if typed is None else typed.text.lower()[0]
        was_swallowed, self._was_swallowed = self._was_swallowed, False
        if self._is_mac and (was_swallowed or self._is_composing) and name not in _MODIFIER_KEYS:
            return
        repeat, self._fresh = symbol in self._down and not self._is_mac, True
        self._down[symbol] = name
        press = events.KeyPressEvent(name, repeat=repeat, modifiers=self._modifiers)
        self.queue.insert(len(self.queue) - (typed is not None), press)
        if self._is_mac and "meta" in self._modifiers and name not in _MODIFIER_KEYS:
            self.on_key_release(symbol, bits)  # AppKit sends no release under Command

    def on_key_release(self, symbol: int | None, bits: int) -> None:
        self.on_modifiers(bits)
        self._typed, self._was_swallowed = None, False
        name = self._down.pop(symbol, None)
        # X11 gives the modifiers from before the release.
        if symbol is not None and _key(symbol) not in self._down.values():
            self._modifiers -= {_key(symbol)}
        if name is not None:
            self.queue.append(events.KeyReleaseEvent(name, modifiers=self._modifiers))
        if self._is_mac and name == "meta":
            for other in [key for key, held in self._down.items() if held not in _MODIFIER_KEYS]:
                self.on_key_release(other, bits)

    def on_text(self, text: str) -> None:
        was_composing, is_repeat = self._is_composing, False
        if self._is_mac and was_composing:
            self.on_preedit("")
        elif self._last_key in (text.lower(), {"\r": "enter"}.get(text, "")):
            is_repeat = self._repeat()
        self._was_swallowed = was_composing
        text = "".join(character for character in text if unicodedata.category(character) != "Cc")
        if text and "meta" not in self._modifiers:
            self.queue.append(event := events.TextEvent(text, modifiers=self._modifiers))
            self._typed = event if self._is_mac and not is_repeat else None

    def on_text_motion(self, motion: int = 0) -> None:
        self._was_swallowed = False
        if not self._is_mac or self._last_key in _MOTION_KEYS.get(motion, (_key(motion),)):
            self._repeat()

    on_text_motion_select = on_text_motion

    def on_preedit(self, text: str, caret: int | None = None, clause: tuple[int, int] | None = None) -> None:
        if text or self._is_composing:
            self._is_composing, self._was_swallowed = bool(text), True
            self.queue.append(events.PreeditEvent(text, caret, clause))

    def forget_composition(self) -> None:
        self._is_composing = self._was_swallowed = False

    def on_deactivate(self) -> None:
        """The releases of the keys and buttons that are down will go to another window."""
        for symbol in list(self._down)[::-1]:
            self.on_key_release(symbol, 0)
        self.queue.cancel_presses()

    def on_close(self) -> None:
        self.queue.append(events.CloseEvent())

    @property
    def _last_key(self) -> str | None:
        return next(reversed(self._down.values()), None)

    def _repeat(self) -> bool:
        """pyglet's own windows show a key's repeats only as text or caret motion with no press of its own."""
        name, is_repeat, self._fresh = self._last_key, self._is_mac or not self._fresh, False
        if name is not None and is_repeat:
            self.queue.append(events.KeyPressEvent(name, repeat=True, modifiers=self._modifiers))
        return is_repeat

    def _button(self, kind: type[events.ButtonEvent], x: float, y: float, button: int, bits: int) -> None:
        self.on_modifiers(bits)
        if button in _BUTTONS:
            self.queue.add_pointer(kind(*self._locate(x, y), _BUTTONS[button], modifiers=self._modifiers))
