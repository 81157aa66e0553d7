"""Starts SDL, and hands its events to their windows. `core.platform.Backend` explains the methods."""

from __future__ import annotations

import ctypes
import math
import os
import select
import socket
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress
from time import perf_counter

from renderlist import ContextError

from ...core.platform import PlatformWindow, Screen, WindowRequest
from ..pump import pump
from .library import last_error, load, sdl
from .screens import screens
from .translator import EVENT_SIZE, window_number
from .window import SdlWindow
from .x11 import drop_repeated_clicks, input_method_on_x11

_VIDEO, _TAKE, _WAKE, _LAST_EVENT, _EXPOSED, _QUIT = 0x20, 2, 0x8000, 0xFFFF, 0x204, 0x100
#: Variables of the environment with these names take precedence.
_HINTS = {
    "SDL_NO_SIGNAL_HANDLERS": "1",
    "SDL_QUIT_ON_LAST_WINDOW_CLOSE": "0",
    "SDL_IME_IMPLEMENTED_UI": "composition",
    "SDL_TOUCH_MOUSE_EVENTS": "0",
    "SDL_MOUSE_TOUCH_EVENTS": "0",
    "SDL_PEN_TOUCH_EVENTS": "0",
    # The defaults of these suit games.
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
    "SDL_VIDEO_ALLOW_SCREENSAVER": "1",
    "SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR": "0",
}
#: Seconds. Ctrl-C does not end SDL's own wait.
_LONGEST_WAIT = 0.25
_Watch = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_void_p)


class SdlBackend:
    def __init__(self) -> None:
        # First, so that SDL finds the OpenGL library that the renderer calls, and not one that was installed with it.
        from renderlist.gl.context import release_current

        release_current()
        load()
        for name, value in _HINTS.items():
            sdl.SetHint(name.encode(), value.encode())
        if sys.platform == "linux":
            # SDL would prefer XWayland on some desktops, and open unseen windows where there is no display.
            sdl.SetHint(
                b"SDL_VIDEO_DRIVER", b"wayland,x11,kmsdrm" if os.environ.get("WAYLAND_DISPLAY") else b"x11,kmsdrm"
            )
        with input_method_on_x11() as self._has_server:
            is_ready = sdl.Init(_VIDEO)
        if not is_ready:
            raise ContextError(
                f"there is no display to open a window on (SDL: {last_error()}). stage.snapshot() needs none."
            )
        self._windows: dict[int, SdlWindow] = {}
        self._event = ctypes.create_string_buffer(EVENT_SIZE)
        self._has_news = self._is_waking = False
        self._connection: int | None = None
        self._alarm, self._bell = socket.socketpair()
        for end in (self._alarm, self._bell):
            end.setblocking(False)
        self._watch = _Watch(self._heard)
        if sys.platform != "linux":
            sdl.AddEventWatch(self._watch, None)
        elif sdl.GetCurrentVideoDriver() == b"x11":
            pump.has_callbacks = True
            drop_repeated_clicks()

    def prepare(self) -> None:
        """SDL loads the driver with its first window."""

    def open_window(self, request: WindowRequest) -> PlatformWindow:
        window = SdlWindow(request, self._windows, self._poll, self._wake)
        window.composes_passwords = self._has_server and sdl.GetCurrentVideoDriver() == b"x11"
        self._connection = self._connection or window.connection()
        return window

    def screens(self) -> Sequence[Screen]:
        self._poll()
        return screens()

    def wait(self, timeout: float | None) -> None:
        deadline = math.inf if timeout is None else perf_counter() + timeout
        while not (self.has_events() or self._was_woken()) and (left := deadline - perf_counter()) > 0:
            if (descriptors := self.descriptors()) is not None:
                select.select(descriptors, (), (), min(left, 86400.0))
            else:
                pump.run(sdl.WaitEventTimeout, None, math.ceil(min(left, _LONGEST_WAIT) * 1000))
        self._has_news = False

    def descriptors(self) -> Sequence[int] | None:
        # SDL repeats keys by a timer of its own on Wayland, and may hear an input method over D-Bus.
        if self._connection is None or any(window.translator.is_typing for window in self._windows.values()):
            return None
        return self._connection, self._alarm.fileno()

    def has_events(self) -> bool:
        self._poll()
        return self._has_news or any(each.events or each.reshaped for each in self._windows.values())

    def _poll(self) -> None:
        pump.run(sdl.PumpEvents)
        event = self._event
        while sdl.PeepEvents(event, 1, _TAKE, 0, _LAST_EVENT) > 0:
            (kind,) = struct.unpack_from("I", event)
            windows = [self._windows.get(window_number(kind, event))]
            for window in filter(None, self._windows.values() if kind == _QUIT else windows):
                window.receive(kind, event)
                self._has_news |= window.exposed and not window.minimized
        for window in self._windows.values():
            window.translator.caught_up()

    def _wake(self) -> None:
        with suppress(BlockingIOError):  # it is full of earlier calls
            self._bell.send(b"!")
        if not self._is_waking:
            self._is_waking = True
            sdl.PushEvent(struct.pack("I", _WAKE).ljust(EVENT_SIZE, b"\0"))

    def _was_woken(self) -> bool:
        self._is_waking = False
        with suppress(BlockingIOError):
            return bool(self._alarm.recv(1 << 20))
        return False

    def _heard(self, _: int, address: int) -> bool:
        """While the system moves or resizes a window, SDL keeps saying that it is exposed, and marks that with a 1."""
        if struct.unpack("I16xi", ctypes.string_at(address, 24)) == (_EXPOSED, 1):
            pump.blocked()
        return True
