"""Carries a clock's moving tracks to the picture.

A track that only moves or fades its actor, and that nobody observes, is *batched*: it is computed in arrays, and
costs no Python until it ends. Every other track is *pushed*: stored like a value that the user has set.
Pushing is always right; both ways give the same picture.
"""

from __future__ import annotations

from typing import Protocol

from ..core.signals import invoke
from .clock import FRAME, Clock
from .motion import Motion, polled_animations
from .track import UNKNOWN, Track

# Tracks are pushed before each callback within a step, so that it sees the layout of its own instant. With more
# objects than this, that could multiply a frame's cost, and the layout it sees may be up to a frame old.
_FEW = 64
# Batching one actor can resize another, whose pivot must then be read again.
_MAX_ROUNDS = 4


class Batch(Protocol):
    """Writes batched tracks straight to the render list."""

    def __len__(self) -> int:
        """How many objects it animates."""

    @property
    def observed(self) -> int:
        """How many of them layout has read since the last `advanced`."""

    def enter(self, motion: Motion, tracks: list[Track]) -> list[Track]:
        """Take those of an object's moving tracks that can be batched, and return the others."""

    def withdraw(self, motion: Motion) -> None: ...

    def advanced(self) -> None:
        """Tell layout that time has passed."""

    def write(self, now: float) -> None: ...

    def clear(self) -> None: ...


class Scheduler:
    def __init__(self, clock: Clock, batch: Batch) -> None:
        self._clock, self._batch = clock, batch
        #: The objects with moving tracks, and those of them whose tracks must be sorted into batched and pushed again.
        self._moving: dict[Motion, None] = {}
        self._stale: dict[Motion, None] = {}
        self._pushed: dict[Motion, list[Track]] = {}
        self._pushed_at = 0.0

    @property
    def is_moving(self) -> bool:
        return bool(self._stale or self._pushed or len(self._batch))

    def refresh(self, motion: Motion) -> None:
        """Have an object's tracks sorted again."""
        self._moving[motion] = self._stale[motion] = None

    def forget(self, motion: Motion) -> None:
        """None of an object's tracks moves on this clock any more."""
        self._withdraw(motion)
        self._stale.pop(motion, None)
        self._moving.pop(motion, None)
        motion.running_on = None

    def reset(self) -> None:
        """Empty the batch, whose markers are gone or which is switched off, and sort all tracks again."""
        self._batch.clear()
        for motion in self._moving:
            motion.ticket, motion.posed = 0, False
        self._pushed, self._stale = {}, dict(self._moving)

    def poll_stages(self) -> None:
        """Move the timelines of `polled_animations` to the clocks that they now belong on."""
        if known := polled_animations():
            for motion in list(known):
                if not motion.timelines:
                    known.discard(motion)
                for timeline in list(motion.timelines):
                    timeline._follow(motion)

    def catch_up(self) -> None:
        """Push before a user's callback, if that is cheap or overdue."""
        behind = self._clock.now - self._pushed_at
        if behind >= FRAME or (behind and len(self._pushed) + len(self._stale) + self._batch.observed <= _FEW):
            self.push()

    def push(self) -> None:
        """Store the present values of the tracks that are not batched."""
        self._pushed_at = self._clock.now
        self._sort()
        self._batch.advanced()
        self._push(list(self._pushed))

    def write(self) -> None:
        """Write the present values of the batched tracks. It comes after `push` and the callbacks of a step."""
        for _ in range(_MAX_ROUNDS):
            if self._stale:
                self._push(self._sort(), again=False)
        # What is still stale may hold markers that are gone.
        for motion in list(self._stale):
            self._withdraw(motion)
        self._batch.write(self._clock.now)

    def _push(self, motions: list[Motion], again: bool = True) -> None:
        now = self._clock.now
        for motion in motions:
            for track in self._pushed.get(motion, ()):
                prop = track.prop
                if track.rate and motion.tracks.get(prop.name) is track and (again or track.shown is UNKNOWN):
                    value = motion.state.values[prop.name] = track.value(now)
                    if track.shown is UNKNOWN or value != track.shown:
                        track.shown = value
                        invoke(prop.announce, motion.state, value)

    def _sort(self) -> list[Motion]:
        stale = list(self._stale)
        for motion in stale:
            self._withdraw(motion)
        for motion in stale:
            self._stale.pop(motion, None)
            moving = [track for track in motion.tracks.values() if track.rate]
            if moving and (moving := self._batch.enter(motion, moving)):
                self._pushed[motion] = moving
        return stale

    def _withdraw(self, motion: Motion) -> None:
        self._pushed.pop(motion, None)
        if motion.ticket:
            self._batch.withdraw(motion)
