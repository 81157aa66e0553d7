"""The main loop."""

from __future__ import annotations

import logging
import time

from .stage import Stage

_FRAME = 1 / 60
_log = logging.getLogger("clutterpy")


def run(stage: Stage) -> None:
    """Show the stage, and keep it up to date until its window is closed. While nothing changes, this sleeps."""
    from .backends.window import wait

    stage.show()
    last = time.monotonic()
    while stage.is_shown:
        now = time.monotonic()
        try:
            stage.advance(now - last)
            stage.update()
        except Exception:
            _log.exception("error in a frame")
        last = now
        if stage.is_shown:
            timeout = 0.0 if stage.needs_frame else stage._clock.timeout()
            wait(None if timeout is None else max(timeout, now + _FRAME - time.monotonic()))
