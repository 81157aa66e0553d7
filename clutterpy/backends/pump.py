"""Keeps frames coming while the window system has the thread.

Windows and macOS run a loop of their own while a window is moved or resized, inside our call for events. A backend
makes that call through `pump.run`, and has a timer in the system's loop call `pump.blocked`.
"""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable
from typing import Any


class Pump:
    def __init__(self) -> None:
        #: Gives every window its events and a frame.
        self.turn: Callable[[], object] = lambda: None
        #: Whether events arrive in callbacks from C, which would swallow a KeyboardInterrupt.
        self.has_callbacks = sys.platform != "linux"
        self._is_running = self._is_blocked = False
        self._error: BaseException | None = None

    def run(self, call: Callable[..., object], *arguments: Any) -> None:
        """Let the system deliver events, unless its own loop is doing so."""
        if self._is_running:
            return
        defers = (
            self.has_callbacks
            and threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        try:
            self._is_running = True
            if defers:
                signal.signal(signal.SIGINT, lambda *_: setattr(self, "_error", KeyboardInterrupt()))
            call(*arguments)
        finally:
            self._is_running = False
            if defers:
                signal.signal(signal.SIGINT, signal.default_int_handler)
        if (error := self._error) is not None:
            self._error = None
            raise error

    def blocked(self) -> None:
        """Take a turn from inside the system's loop. What it raises comes out of `run`."""
        if self._is_running and not self._is_blocked and self._error is None:
            try:
                self._is_blocked = True
                self.turn()
            except BaseException as error:
                self._error = error
            finally:
                self._is_blocked = False


pump = Pump()
