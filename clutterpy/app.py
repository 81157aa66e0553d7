"""The main loop, on its own or inside asyncio."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter, sleep
from typing import TYPE_CHECKING

from renderlist import InvalidValueError, UsageError

from .animation.clock import FRAME, Clock
from .backends import get_backend
from .frames import Frames
from .input.dispatcher import Dispatcher
from .stage import Stage

if TYPE_CHECKING:
    from .backends.window import Window

_in_turn = False
#: When the next frame was due, as of the last turn.
_due = 0.0
#: While a test drives a program, this is called with its stages in place of the main loop.
stand_in: Callable[..., None] | None = None


def run(stage: Stage, *others: Stage, backend: str | None = None) -> None:
    """Show the stages, and keep every window up to date until the last is closed. While nothing changes, this sleeps.

    Ctrl-C closes the stages' windows and raises `KeyboardInterrupt`. `backend` is "pyglet" or "sdl3"; by default, the
    environment variable CLUTTERPY_BACKEND, or else pyglet.
    """
    if stand_in is not None:
        return stand_in(stage, *others)
    from .backends.window import open_windows

    with _showing(backend, stage, *others):
        while open_windows:
            earliest, latest = _turn(open_windows)
            if open_windows:
                # Events gather meanwhile, so a fast mouse does not make more frames than can be seen.
                sleep(max(earliest - perf_counter(), 0.0))
                get_backend().wait(None if latest == math.inf else max(latest - perf_counter(), 0.0))


async def run_async(stage: Stage, *others: Stage, backend: str | None = None) -> None:
    """Do what `run` does, as an asyncio coroutine. Other tasks may use the stages, and handlers may be `async def`.

    Cancelling it closes the stages' windows.
    """
    if stand_in is not None:
        return stand_in(stage, *others)
    import asyncio

    from .backends import idle
    from .backends.window import open_windows

    with _showing(backend, stage, *others):
        while open_windows:
            following = perf_counter() + _period(open_windows)
            earliest, latest = _turn(open_windows)
            if open_windows and latest > following and idle.can_sleep(open_windows):
                await idle.sleep(open_windows, latest - perf_counter())
                following = earliest
            # After a slow frame, other tasks still get time for more than one step each.
            await asyncio.sleep(max(following - perf_counter(), FRAME / 8))


@contextmanager
def _showing(backend: str | None, *stages: Stage) -> Iterator[None]:
    from .backends.pump import pump
    from .backends.window import choose_backend, open_windows, update_all

    if _in_turn:
        raise UsageError("the main loop is already running; stage.show() opens another window in it")
    for stage in stages:
        if not isinstance(stage, Stage):
            raise InvalidValueError(f"only a Stage can be run, not {stage!r}")
        stage._node.check_usable()
    if backend is not None:
        choose_backend(backend)
    try:
        pump.turn = lambda: _turn(open_windows)
        for stage in stages:
            stage.show()
        yield
    finally:
        pump.turn = update_all
        for stage in stages:
            if not stage.is_destroyed:
                stage.hide()


def _turn(windows: list[Window]) -> tuple[float, float]:
    """Give each window its events and a frame. Returns the earliest and the latest time for the next turn."""
    global _in_turn, _due
    began, busy, failed = perf_counter(), False, set()
    was_in_turn, _in_turn = _in_turn, True  # a turn is taken inside another while a window is dragged
    try:
        # Every clock first: what a handler starts after a long sleep, on any stage, must start now.
        for window in list(windows):
            try:
                if window.ticked is not None and window.is_open:
                    seconds, window.ticked = max(began - window.ticked, 0.0), began
                    window.host.service(Frames).tick(seconds)
            except Exception as error:
                window.host.service(Frames).report_once(error)
        for window in list(windows):
            try:
                busy |= window.is_open and window.host.stage.update()
            except Exception as error:
                window.host.service(Frames).report_once(error)
                failed.add(window)
            if window.ticked is None:  # the first frame is slow, and no animation should lose its start to that
                window.ticked = perf_counter()
    finally:
        _in_turn = was_in_turn
    latest = math.inf
    for window in windows:
        host = window.host
        # A frame that failed is tried again when something else happens, not over and over.
        drawable = window not in failed and not window.platform.minimized
        if window.has_events or host.service(Dispatcher).is_pending or (drawable and host.stage.needs_frame):
            latest = began
        elif (timeout := host.service(Clock).timeout()) is not None:
            latest = min(latest, (window.ticked or began) + timeout)
    if not (busy or failed or latest <= began):
        return began, latest
    # A sleep ends a little late. Counting from when the frame was due keeps that from slowing the rate.
    period = _period(windows)
    _due = (_due if 0 <= began - _due < period / 4 else began) + period
    return _due, latest


def _period(windows: list[Window]) -> float:
    """The seconds between two frames on the fastest screen that has a window."""
    return min((window.period for window in windows), default=FRAME)
