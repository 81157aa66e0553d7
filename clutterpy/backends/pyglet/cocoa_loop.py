"""Waits for events on macOS by running the application until it has nothing left to do.

pyglet's own wait takes events one at a time through ctypes, which it avoids itself on Apple silicon.
"""

from __future__ import annotations

import ctypes
import signal
from ctypes import c_bool, c_double, c_long, c_ulong, c_void_p
from functools import cache
from importlib import import_module
from time import perf_counter
from typing import Any

from ..pump import pump

_BEFORE_WAITING, _CANCEL_TERMINATION = 1 << 5, 0
#: Seconds between two frames while AppKit tracks the pointer, and to a timer's firing when it is not needed.
_INTERVAL, _NEVER = 1 / 60, 1e9
_Observer = ctypes.CFUNCTYPE(None, c_void_p, c_ulong, c_void_p)
_Timer = ctypes.CFUNCTYPE(None, c_void_p, c_void_p)


def _core_foundation() -> Any:
    core = ctypes.CDLL("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation")
    for name, result, *arguments in (
        ("CFAbsoluteTimeGetCurrent", c_double),
        ("CFRunLoopGetMain", c_void_p),
        ("CFRunLoopObserverCreate", c_void_p, c_void_p, c_ulong, c_bool, c_long, _Observer, c_void_p),
        ("CFRunLoopTimerCreate", c_void_p, c_void_p, c_double, c_double, c_ulong, c_long, _Timer, c_void_p),
        ("CFRunLoopAddObserver", None, c_void_p, c_void_p, c_void_p),
        ("CFRunLoopAddTimer", None, c_void_p, c_void_p, c_void_p),
        ("CFRunLoopTimerSetNextFireDate", None, c_void_p, c_double),
    ):
        function = getattr(core, name)
        function.restype, function.argtypes = result, arguments
    return core


@cache
def loop() -> Loop:
    # On its import pyglet.app has these signals end the process at once.
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    app = import_module("pyglet.app")
    for number, handler in handlers.items():
        signal.signal(number, handler)
    return Loop(app)


class Loop:
    def __init__(self, app: Any) -> None:
        cocoa, self._core = import_module("pyglet.libs.darwin.cocoapy"), _core_foundation()
        self._pyglet, self._application = app.platform_event_loop, app.platform_event_loop.NSApp
        #: When the step in progress ends, and whether a window has had an event or was woken since the last.
        self._deadline: float | None = None
        self.has_news = False
        self._callbacks = _Observer(self._idle), _Timer(lambda *_: None), _Timer(lambda *_: pump.blocked())
        core, (idle, alarm, tick) = self._core, self._callbacks
        main, usual, tracking = core.CFRunLoopGetMain(), cocoa.NSDefaultRunLoopMode, cocoa.NSEventTrackingRunLoopMode
        core.CFRunLoopAddObserver(main, core.CFRunLoopObserverCreate(None, _BEFORE_WAITING, True, 0, idle, None), usual)
        self._alarm = core.CFRunLoopTimerCreate(None, 0, _NEVER, 0, 0, alarm, None)
        core.CFRunLoopAddTimer(main, self._alarm, usual)
        # AppKit is in that mode while a window is resized or a menu is open.
        core.CFRunLoopAddTimer(main, core.CFRunLoopTimerCreate(None, 0, _INTERVAL, 0, 0, tick, None), tracking)

        delegate = import_module("pyglet.app.cocoa")._AppDelegate_Implementation._AppDelegate

        @delegate.method("Q@")  # type: ignore[untyped-decorator]
        def applicationShouldTerminate_(_: Any, sender: Any) -> int:
            """Command+Q asks each window to close, and any may refuse."""
            for window in list(app.windows):
                window.dispatch_event("on_close")
            return _CANCEL_TERMINATION

    def step(self, timeout: float) -> None:
        """Deliver the events that are waiting. If there are none, wait for one."""
        if self._application.isRunning():  # another toolkit's loop is delivering them
            return
        self._core.CFRunLoopTimerSetNextFireDate(self._alarm, self._core.CFAbsoluteTimeGetCurrent() + timeout + 1e-4)
        try:
            self._deadline = perf_counter() + timeout
            self._application.run()
        finally:
            # A wake that a poll has taken must still end the wait after it.
            self._deadline, self.has_news = None, self.has_news and not timeout

    def notify(self) -> None:
        self.has_news = True
        self._pyglet.notify()

    def _idle(self, *_: object) -> None:
        if self._deadline is not None and (self.has_news or perf_counter() >= self._deadline):
            self._deadline = None
            self._application.stop_(None)
            self._pyglet.notify()  # it only stops after an event
