"""What pyglet's window on Windows needs before a toolkit can rely on it. Each override says what it puts right."""

from __future__ import annotations

import ctypes
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from ...core.events import CancelEvent, MotionEvent, PressEvent, ReleaseEvent
from ..pump import pump
from .imm import InputMethod
from .translator import UNICODE
from .win32_api import kernel32, opengl32, signed, user32

_KEY_DOWN, _KEY_UP, _SYSTEM_KEY_DOWN, _SYSTEM_KEY_UP = 0x100, 0x101, 0x104, 0x105
_TIMER, _WHEEL, _SIDEWAYS_WHEEL, _SIZING, _SIZE_FOR_DPI = 0x113, 0x20A, 0x20E, 0x214, 0x2E4
_ENTER_MENU, _EXIT_MENU, _ENTER_MOVE, _EXIT_MOVE = 0x211, 0x212, 0x231, 0x232
#: WM_POINTERUPDATE, WM_POINTERDOWN, WM_POINTERUP and WM_POINTERCAPTURECHANGED
_PHASES = {0x245: MotionEvent, 0x246: PressEvent, 0x247: ReleaseEvent, 0x24C: CancelEvent}
_FINGER, _CANCELLED = 2, 0x8000 << 16
_SHIFT, _RIGHT_LOGO, _TAKEN_BY_INPUT_METHOD, _PACKET = 0x10, 0x5C, 0xE5, 0xE7
#: The keys whose character depends on the layout: digits and punctuation.
_SIGN_KEYS = frozenset((*range(0x30, 0x3A), *range(0xBA, 0xC1), *range(0xDB, 0xE0), 0xE2))
#: Version 3.3, and lose the context on a reset.
_CONTEXT = 0x2091, 3, 0x2092, 3, 0x8256, 0x8252, 0
_UNICODE_TEXT, _MOVABLE = 13, 2
#: The number of the timer that runs during a move, and its milliseconds: the fewest that Windows allows.
_FRAME_TIMER, _FRAME_INTERVAL = 1, 10

Handler = Callable[[int, int, int], int | None]


class Win32Fixes:
    """Mixed in ahead of `pyglet.window.win32.Win32Window`."""

    #: The symbol that each key was pressed as, so that its release has the same; and where each finger is.
    _symbols_down: dict[int, int]
    _fingers: dict[int, tuple[int, int]]

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        self._symbols_down, self._fingers = {}, {}
        self.input_method = InputMethod(self)
        super().__init__(*args, **kwargs)
        self.input_method.place(None)
        self._upgrade_context()

    def _get_window_proc(self: Any, handlers: dict[int, Handler]) -> Any:
        handlers |= dict.fromkeys(_PHASES, self._pointer)
        if handlers is self._event_handlers:
            handlers |= dict.fromkeys((_KEY_DOWN, _KEY_UP, _SYSTEM_KEY_DOWN, _SYSTEM_KEY_UP), self._key)
            handlers |= dict.fromkeys((_ENTER_MENU, _EXIT_MENU, _ENTER_MOVE, _EXIT_MOVE, _TIMER), self._system_loop)
            handlers |= dict.fromkeys((_WHEEL, _SIDEWAYS_WHEEL), self._wheel) | self.input_method.handlers
            # pyglet would start its own loop, and keep the size in pixels on a screen of another scale.
            del handlers[_SIZING], handlers[_SIZE_FOR_DPI]
        return super()._get_window_proc(handlers)  # type: ignore[misc]

    def dispatch_event(self: Any, name: str, *args: Any) -> None:
        """pyglet counts rows from 1 here, and gives no modifiers with motion."""
        if name == "on_mouse_motion":
            self.dispatch_event("on_modifiers", self._get_modifiers())
        if name.startswith("on_mouse_") or name == "on_touch":
            row = 3 if name == "on_touch" else 1
            args = (*args[:row], args[row] - 1, *args[row + 1 :])
        super().dispatch_event(name, *args)  # type: ignore[misc]

    def close(self: Any) -> None:
        """During a move this is called from the window's own procedure, which must not be freed meanwhile."""
        self._procedures = self._window_class, self._view_window_class
        super().close()  # type: ignore[misc]

    def set_vsync(self: Any, vsync: bool) -> None:
        """pyglet leaves it to the compositor, and then does not wait for that."""
        self.context.set_vsync(vsync)

    def renew_context(self: Any) -> None:
        opengl32.wglDeleteContext(self.context._context)
        self.context._context = opengl32.wglCreateContext(self._dc)
        self._upgrade_context()

    def _upgrade_context(self: Any) -> None:
        """pyglet makes an old kind of context, which a driver never reports as lost."""
        self.bind()
        if address := opengl32.wglGetProcAddress(b"wglCreateContextAttribsARB"):
            create = ctypes.CFUNCTYPE(*[ctypes.c_void_p] * 4)(address)
            if context := create(self._dc, None, (ctypes.c_int * len(_CONTEXT))(*_CONTEXT)):
                old, self.context._context = self.context._context, context
                self.bind()
                opengl32.wglDeleteContext(old)
        self.set_vsync(self._vsync)

    def forget_keys(self: Any) -> None:
        self._symbols_down.clear()

    def _get_modifiers(self: Any, details: int = 0) -> int:
        """pyglet knows only the left logo key, and a Shift that comes from a real keyboard."""
        key, bits = import_module("pyglet.window.key"), super()._get_modifiers(details)  # type: ignore[misc]
        for code, bit in (_SHIFT, key.MOD_SHIFT), (_RIGHT_LOGO, key.MOD_WINDOWS):
            bits |= bit if user32.GetKeyState(code) & 0x8000 else 0
        return int(bits)

    def _key(self: Any, message: int, code: int, details: int) -> None:
        """pyglet drops repeats, and names a key by what it types without Shift."""
        if code in (_SHIFT, _TAKEN_BY_INPUT_METHOD, _PACKET):  # Shift comes by raw input, a packet as a character
            return
        bits = self._get_modifiers(details)
        if message in (_KEY_DOWN, _SYSTEM_KEY_DOWN):
            symbol = self._symbols_down.setdefault(code, _symbol(code, shifted=bool(bits & 1)))
            self.dispatch_event("on_key_press", symbol, bits)
        elif code in self._symbols_down:
            self.dispatch_event("on_key_release", self._symbols_down.pop(code), bits)

    def _wheel(self: Any, message: int, turn: int, place: int) -> int:
        """pyglet has no sideways wheel, and gives no modifiers."""
        notches = signed(turn >> 16) / 120
        self.dispatch_event("on_modifiers", self._get_modifiers())
        self.dispatch_event(
            "on_mouse_scroll", *self._in_window(place), *((0, notches) if message == _WHEEL else (notches, 0))
        )
        return 0

    def _pointer(self: Any, message: int, details: int, place: int) -> int | None:
        """Windows makes mouse events of what is left unhandled, such as a pen."""
        finger, phase, kind = details & 0xFFFF, _PHASES[message], ctypes.c_int()
        if phase is PressEvent:
            if not user32.GetPointerType(finger, ctypes.byref(kind)) or kind.value != _FINGER:
                return None
        elif finger not in self._fingers:
            return None
        point = self._fingers.pop(finger) if phase is CancelEvent else self._in_window(place)
        if phase is ReleaseEvent:
            del self._fingers[finger]
            phase = CancelEvent if details & _CANCELLED else phase
        elif phase is not CancelEvent:
            self._fingers[finger] = point
        self.dispatch_event("on_touch", phase, finger, *point)
        return 0

    def _in_window(self: Any, place: int) -> tuple[int, int]:
        """A point of the desktop, as pyglet would give it."""
        point = (ctypes.c_int * 2)(signed(place), signed(place >> 16))
        user32.ScreenToClient(self._view_hwnd, point)
        return point[0], self._height - point[1]

    def _system_loop(self: Any, message: int, timer: int, _: int) -> None:
        """Windows has the thread until a move, a resize or the window's menu ends."""
        if message in (_ENTER_MENU, _ENTER_MOVE):
            user32.SetTimer(self._hwnd, _FRAME_TIMER, _FRAME_INTERVAL, None)
        elif message != _TIMER:
            user32.KillTimer(self._hwnd, _FRAME_TIMER)
        elif timer == _FRAME_TIMER:
            pump.blocked()

    def set_clipboard_text(self: Any, text: str) -> None:
        """pyglet counts characters as UTF-16 units, which cuts text short. Other programs expect CR LF."""
        data = (text.replace("\r\n", "\n").replace("\n", "\r\n") + "\0").encode("utf-16-le", "replace")
        with self._clipboard() as is_open:
            if is_open:
                user32.EmptyClipboard()
                memory = kernel32.GlobalAlloc(_MOVABLE, len(data))
                ctypes.memmove(kernel32.GlobalLock(memory), data, len(data))
                kernel32.GlobalUnlock(memory)
                user32.SetClipboardData(_UNICODE_TEXT, memory)

    def get_clipboard_text(self: Any) -> str:
        """pyglet reads past the end of text that has no terminator."""
        with self._clipboard() as is_open:
            if not (is_open and (memory := user32.GetClipboardData(_UNICODE_TEXT))):
                return ""
            data = ctypes.string_at(kernel32.GlobalLock(memory), kernel32.GlobalSize(memory))
            kernel32.GlobalUnlock(memory)
        return data.decode("utf-16-le", "replace").partition("\0")[0].replace("\r\n", "\n")

    @contextmanager
    def _clipboard(self: Any) -> Iterator[bool]:
        """A clipboard manager holds it for a moment after each change."""
        for _ in range(20):
            if is_open := bool(user32.OpenClipboard(self._hwnd)):
                break
            time.sleep(0.01)
        try:
            yield is_open
        finally:
            if is_open:
                user32.CloseClipboard()


def _symbol(code: int, shifted: bool) -> int:
    if code in _SIGN_KEYS:
        keyboard, typed = (ctypes.c_ubyte * 256)(), ctypes.create_unicode_buffer(8)
        keyboard[_SHIFT] = 0x80 * shifted
        # The last argument keeps a dead key from being remembered.
        if user32.ToUnicode(code, 0, keyboard, typed, len(typed), 4) and typed.value:
            return UNICODE + ord(typed.value[0])
    return int(import_module("pyglet.libs.win32.winkey").keymap.get(code, 0))
