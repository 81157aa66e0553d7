"""Opens pyglet's windows, and waits for their events. `core.platform.Backend` explains the methods."""

from __future__ import annotations

import sys
import threading
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from ...core.platform import PlatformWindow, Screen, WindowRequest
from ..pump import pump
from .native import load_driver
from .screens import screens
from .window import PygletWindow


class PygletBackend:
    def __init__(self) -> None:
        self._woken = threading.Event()

    def prepare(self) -> None:
        load_driver()

    def open_window(self, request: WindowRequest) -> PlatformWindow:
        return PygletWindow(request, self._wake)

    def screens(self) -> Sequence[Screen]:
        return screens(anew=True)

    def wait(self, timeout: float | None) -> None:
        # A second at most elsewhere: only a wait on X11 is ended by Ctrl-C.
        longest = 86400.0 if sys.platform == "linux" else 1.0
        if self._woken.is_set():  # on Windows a poll may have taken the notice
            timeout = 0.0
        pump.run(_loop().step, longest if timeout is None else min(timeout, longest))
        self._woken.clear()

    def descriptors(self) -> Sequence[int] | None:
        return [device.fileno() for device in _loop().select_devices] if sys.platform == "linux" else None

    def has_events(self) -> bool:
        return any(device.poll() for device in _loop().select_devices)

    def _wake(self) -> None:
        if not self._woken.is_set():  # each notice is a byte in a pipe, which would block when full
            self._woken.set()
            _loop().notify()


def _loop() -> Any:
    if sys.platform == "darwin":
        from .cocoa_loop import loop

        return loop()
    return import_module("pyglet.app").platform_event_loop
