"""Where a pointer has lately been, and so how fast it is going."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

from ..core.events import PointerEvent, through_lens

if TYPE_CHECKING:
    from ..core.forward import Actor

# A speed is the mean over this many seconds.
_MEMORY = 0.1


def travel(start: tuple[float, float], event: PointerEvent, space: Actor | None) -> tuple[float, float]:
    """From an earlier point of the window to an event's, in an actor's space.

    Both ends are mapped now, so an actor that moves itself, or the camera, does not feed back.
    """
    if space is None:
        return 0.0, 0.0
    first, last = space.from_stage(*through_lens(event, *start)), space.from_stage(event.x, event.y)
    return (0.0, 0.0) if first is None or last is None else (last[0] - first[0], last[1] - first[1])


class Trail:
    def __init__(self, press: PointerEvent) -> None:
        self._samples = deque([(press.time, press.window_position)], maxlen=256)
        self._last = press

    def add(self, event: PointerEvent) -> tuple[float, float]:
        """Returns the point of the window before this one."""
        before, self._last = self._samples[-1][1], event
        self._samples.append((event.time, event.window_position))
        return before

    def velocity(self, now: float, space: Actor | None) -> tuple[float, float]:
        for time, point in self._samples:
            if 0 < now - time <= _MEMORY + 1e-9:
                dx, dy = travel(point, self._last, space)
                return dx / (now - time), dy / (now - time)
        return 0.0, 0.0
