"""Lets `run_async` sleep while its stages are idle, although any other task may change them at any time.

Whatever changes a stage first compares the stage's thread with its own. During a sleep that comparison also rings
an alarm, so a change costs nothing more at any other time.
"""

from __future__ import annotations

import asyncio
import sys
import time
from collections.abc import Sequence
from importlib import import_module
from threading import get_ident

from .pyglet.window import Window, wait

#: Seconds. What changes with no check of the thread, such as a node of a frame graph, is seen after this at most.
_LONGEST_SLEEP = 1.0


class _Alarm(int):
    """Stands for the identifier of a sleeping stage's thread."""

    windows: Sequence[Window]
    rung: asyncio.Event
    caught_up = False

    def __ne__(self, other: object) -> bool:
        if int(self) != other:
            return True
        if not self.caught_up:
            self.caught_up = True
            self.rung.set()
            # An animation that is about to start must start now, not when the sleep began.
            now = time.monotonic()
            for window in self.windows:
                if window.ticked is not None:
                    window.ticked += window.stage._clock.skip(max(now - window.ticked, 0.0))
        return False


def can_sleep(windows: Sequence[Window]) -> bool:
    """Streaming textures, and the sources of clones that are on no stage, change with no check of the thread."""
    mirrors = [window.stage._mirror for window in windows]
    return sys.platform == "linux" and not any(
        mirror.copy_count or mirror.render_list._scene.entries.looks.images.streaming for mirror in mirrors
    )


async def sleep(windows: Sequence[Window], seconds: float) -> None:
    """Sleep until a window has an event, a call is posted or a stage is used, or else for `seconds`."""
    loop, watched = asyncio.get_running_loop(), list(import_module("pyglet.app").platform_event_loop.select_devices)
    if any(device.poll() for device in watched):
        return wait(0)
    alarm = _Alarm(get_ident())
    alarm.windows, alarm.rung = list(windows), asyncio.Event()
    timer = loop.call_later(min(seconds, _LONGEST_SLEEP), alarm.rung.set)
    try:
        for window in alarm.windows:
            window.stage._mirror.thread = alarm
        for device in watched:
            loop.add_reader(device.fileno(), alarm.rung.set)
        await alarm.rung.wait()
    finally:
        timer.cancel()
        for device in watched:
            loop.remove_reader(device.fileno())
        for window in alarm.windows:
            window.stage._mirror.thread = int(alarm)
    wait(0)
