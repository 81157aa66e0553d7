"""A stage's time."""

from __future__ import annotations


class Clock:
    """Moved on by the main loop in a window, and by `Stage.advance` anywhere."""

    def __init__(self) -> None:
        self.now = 0.0

    def advance(self, seconds: float) -> None:
        self.now += seconds

    def timeout(self) -> float | None:
        """Seconds until the clock must be advanced again: 0 while something moves, None when nothing waits."""
        return None

    def close(self) -> None:
        """Cancel all that waits on this clock."""
