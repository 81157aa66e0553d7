"""Lets `run_async` sleep while its stages are idle, although any other task may change them at any time."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Sequence

from renderlist import toolkit

from ..animation.clock import Clock
from . import get_backend
from .window import Window

#: Seconds. What changes with no check of the thread, such as a node of a frame graph, is seen after this at most.
_LONGEST_SLEEP = 1.0


def can_sleep(windows: Sequence[Window]) -> bool:
    """Streaming textures, and the sources of clones that are on no stage, change without touching a stage."""
    return get_backend().descriptors() is not None and not any(
        window.host.copies or toolkit.has_streaming_textures(window.host.render_list) for window in windows
    )


async def sleep(windows: Sequence[Window], seconds: float) -> None:
    """Sleep until a window has an event, a call is posted or a stage is used, or else for `seconds`."""
    backend, loop, windows, woken = get_backend(), asyncio.get_running_loop(), list(windows), asyncio.Event()
    if backend.has_events():
        return backend.wait(0)

    def wake_up() -> None:
        woken.set()
        # An animation that is about to start must start now, not when the sleep began.
        now = time.perf_counter()
        for window in windows:
            if window.ticked is not None:
                window.ticked += window.host.service(Clock).skip(max(now - window.ticked, 0.0))

    descriptors, timer = backend.descriptors() or (), loop.call_later(min(seconds, _LONGEST_SLEEP), woken.set)
    try:
        for window in windows:
            window.host.on_touch(wake_up)
        for descriptor in descriptors:
            loop.add_reader(descriptor, woken.set)
        await woken.wait()
    finally:
        timer.cancel()
        for descriptor in descriptors:
            loop.remove_reader(descriptor)
        for window in windows:
            window.host.cancel_on_touch(wake_up)
    backend.wait(0)
