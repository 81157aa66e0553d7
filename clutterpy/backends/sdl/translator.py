"""Turns SDL's input events into ours. An event is 128 bytes, and its own fields start after a header of 16."""

from __future__ import annotations

import ctypes
import os
import struct
import sys
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...core import events
from ..queue import NOTCH, EventQueue
from .library import sdl

EVENT_SIZE = 128
_QUIT, _LEAVE, _BLUR, _CLOSE = 0x100, 0x20D, 0x20F, 0x210
_KEY_DOWN, _KEY_UP, _EDITING, _TEXT = range(0x300, 0x304)
_MOTION, _BUTTON_DOWN, _BUTTON_UP, _WHEEL = range(0x400, 0x404)
_FINGERS = {0x700: events.PressEvent, 0x701: events.ReleaseEvent, 0x702: events.MotionEvent, 0x703: events.CancelEvent}
_PINCH, _DROP_FILE, _DROP_COMPLETE = 0x711, 0x1000, 0x1003
#: The number of the mouse that SDL makes of a pen.
_PEN = 0xFFFFFFFE

_BUTTONS = {1: "left", 2: "middle", 3: "right", 4: "back", 5: "forward"}
_SHIFT, _NUM_LOCK = 0x3, 0x1000
_MODIFIERS = {_SHIFT: "shift", 0xC0: "ctrl", 0x300: "alt", 0xC00: "meta"}
# A key that types nothing has this bit and its scan code.
_SCANNED = 1 << 30
_SCANNED_KEYS = {
    **dict(enumerate(("caps-lock", *(f"f{number}" for number in range(1, 13)), "print", "scroll-lock", "pause"), 0x39)),
    **dict(enumerate(("insert", "home", "page-up", "delete", "end", "page-down", "right", "left", "down", "up"), 0x49)),
    **dict(enumerate(("num-lock", *"/*-+", "enter", *"1234567890."), 0x53)),
    **{0x65: "menu", 0x67: "=", 0x76: "menu"},
    **{0x5B + number: f"f{number}" for number in range(13, 25)},
    **dict(enumerate(("ctrl", "shift", "alt", "meta") * 2, 0xE0)),
}
_KEYS: dict[int, str] = {
    **{8: "backspace", 9: "tab", 13: "enter", 27: "escape", 127: "delete"},
    **{0x20000001: "tab", 0x20000004: "alt", 0x20000005: "alt"},  # what X11 calls Tab and Alt under Shift
    **{_SCANNED | code: name for code, name in _SCANNED_KEYS.items()},
}
#: The keypad without Num Lock.
_UNLOCKED = dict(
    enumerate(
        ("end", "down", "page-down", "left", "unknown", "right", "home", "up", "page-up", "insert", "delete"), 0x59
    )
)


def window_number(kind: int, event: Any) -> int:
    return int(struct.unpack_from("I", event, 52 if kind in _FINGERS else 20 if kind == _PINCH else 16)[0])


def _modifiers(bits: int) -> frozenset[str]:
    return frozenset(name for mask, name in _MODIFIERS.items() if bits & mask)


def _character(code: int) -> str:
    return chr(code) if code <= sys.maxunicode and unicodedata.category(chr(code)) != "Cc" else ""


def _key(scancode: int, code: int, bits: int) -> str:
    if scancode in _UNLOCKED and not bits & _NUM_LOCK and sys.platform != "darwin":
        return _UNLOCKED[scancode]
    if not (name := _character(code)):
        return _KEYS.get(code, "unknown")
    if bits & _SHIFT and not name.isalpha():
        shifted = _character(sdl.GetKeyFromScancode(scancode, bits & _SHIFT, False))
        name = shifted if shifted and not shifted.isalpha() else name
    return name.lower()[0]


def _string(address: int) -> bytes:
    return ctypes.string_at(address) if address else b""


class Translator:
    """`unit` gives the logical pixels to one of SDL's, and `size` the window's logical size."""

    def __init__(self, unit: Callable[[], float], size: Callable[[], tuple[float, float]]) -> None:
        self.queue = EventQueue()
        #: While no text is wanted SDL sends none, and it is made from the keys.
        self.is_taking_text = self.is_composing = False
        self._unit, self._size = unit, size
        #: The modifiers as of the last event that gave them. SDL's own record runs ahead of its queue.
        self._bits = 0
        self._down: dict[int, str] = {}
        self._fingers: dict[tuple[int, int], int] = {}
        self._pointer = 0.0, 0.0
        self._dropped: list[Path] = []

    @property
    def is_typing(self) -> bool:
        return self.is_composing or bool(self._down)

    def caught_up(self) -> None:
        """With SDL's queue empty, its record of the modifiers is right. They also change without the focus."""
        self._bits = sdl.GetModState() & 0xFFFF

    def receive(self, kind: int, event: Any) -> None:
        if kind in (_KEY_DOWN, _KEY_UP):
            self._key(*struct.unpack_from("24xIIH2x??", event))
        elif kind in (_EDITING, _TEXT):
            address, start, length = struct.unpack_from("16xIPii", event)[1:]
            self._text(kind, _string(address).decode(errors="replace"), start, length)
        elif _MOTION <= kind <= _WHEEL:
            self._mouse(kind, event)
        elif kind in _FINGERS:
            self._finger(_FINGERS[kind], *struct.unpack_from("16xQQff", event))
        elif kind == _PINCH and not self._fingers:  # the fingers of a touch screen make their own pinch
            self.queue.add_pinch(*self._pointer, *struct.unpack_from("16xf", event))
        elif kind in (_DROP_FILE, _DROP_COMPLETE):
            self._drop(kind, *struct.unpack_from("20xffPP", event))
        elif kind == _LEAVE:  # the motion that follows an entry says where it is
            self.queue.append(events.LeaveEvent(*self._pointer))
        elif kind == _BLUR:
            self.queue.cancel_presses()
        elif kind in (_CLOSE, _QUIT):
            self.queue.append(events.CloseEvent())

    def _key(self, scancode: int, code: int, bits: int, is_down: bool, repeat: bool) -> None:
        modifiers, self._bits = _modifiers(bits), bits
        if not is_down:
            if scancode in self._down:
                self.queue.append(events.KeyReleaseEvent(self._down.pop(scancode), modifiers=modifiers))
            return
        name = self._down.setdefault(scancode, _key(scancode, code, bits))
        self.queue.append(events.KeyPressEvent(name, repeat=repeat, modifiers=modifiers - {name}))
        if not (self.is_taking_text or modifiers - {"shift"}) and len(name) == 1:
            typed = name if code & _SCANNED else _character(sdl.GetKeyFromScancode(scancode, bits, False))
            self._text(_TEXT, typed, 0, 0)

    def _text(self, kind: int, text: str, start: int, length: int) -> None:
        if kind == _EDITING and (text or self.is_composing):
            self.is_composing = bool(text)
            caret, clause = (start + max(length, 0), (start, start + length)) if start >= 0 else (None, None)
            self.queue.append(events.PreeditEvent(text, caret, clause if length > 0 else None))
        elif text := "".join(each for each in text if unicodedata.category(each) != "Cc"):
            modifiers = _modifiers(self._bits)
            # On X11 a shortcut comes with its letter. AltGr and Option type another than the key's own.
            if not (modifiers - {"shift"} and text.lower() in self._down.values()):
                self.queue.append(events.TextEvent(text, modifiers=modifiers))

    def _mouse(self, kind: int, event: Any) -> None:
        mouse, button = struct.unpack_from("20xIB", event)
        x, y = (each * self._unit() for each in struct.unpack_from("ff", event, 36 if kind == _WHEEL else 28))
        self._pointer = x, y
        about: Any = {"modifiers": _modifiers(self._bits), "pointer_kind": "pen" if mouse == _PEN else "mouse"}
        if kind == _MOTION:
            self.queue.add_pointer(events.MotionEvent(x, y, **about))
        elif kind == _WHEEL:
            right, up = struct.unpack_from("24xff", event)
            self.queue.append(events.ScrollEvent(x, y, right * NOTCH, 0.0 - up * NOTCH, **about))
        elif button in _BUTTONS:
            make = events.PressEvent if kind == _BUTTON_DOWN else events.ReleaseEvent
            self.queue.add_pointer(make(x, y, _BUTTONS[button], **about))

    def _finger(self, kind: type[events.PointerEvent], device: int, finger: int, x: float, y: float) -> None:
        """SDL numbers the fingers of each device apart, and gives their places as fractions of the window."""
        if kind is events.PressEvent:
            self._fingers[device, finger] = max(self._fingers.values(), default=0) + 1
        if (number := self._fingers.get((device, finger))) is not None:
            if kind in (events.ReleaseEvent, events.CancelEvent):
                del self._fingers[device, finger]
            (width, height), modifiers = self._size(), _modifiers(self._bits)
            self.queue.add_pointer(
                kind(x * width, y * height, pointer_id=number, pointer_kind="touch", modifiers=modifiers)
            )

    def _drop(self, kind: int, x: float, y: float, source: int, path: int) -> None:
        if kind == _DROP_FILE:
            self._dropped.append(Path(os.fsdecode(_string(path))))
        elif self._dropped:
            self.queue.append(events.FileDropEvent(x * self._unit(), y * self._unit(), self._dropped))
            self._dropped = []
