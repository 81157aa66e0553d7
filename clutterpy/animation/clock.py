"""A stage's time, and its timers.

`advance` visits every appointment at its own time and in order, so the size of a step changes nothing but how
often the picture is brought up to date. That happens last, in the scheduler.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable
from threading import get_ident
from typing import Any, Protocol, TypeAlias

from renderlist import InvalidValueError, UsageError

from ..core.signals import invoke

#: Seconds from one frame to the next, where no screen says otherwise.
FRAME = 1 / 60
#: Seconds. Sixty steps of 1/60 must reach an appointment at 1, whichever way they round.
EPSILON = 1e-9
#: The shortest time, in seconds, after which anything may repeat.
MIN_PERIOD = 0.001
MAX_APPOINTMENTS_PER_STEP = 1_000_000
_INSTANT = 1e-6

#: Time, serial number, callback (None once it is off), and whether it was made for the instant of its making.
Appointment: TypeAlias = list[Any]


class Playing(Protocol):
    """A timeline, as its clock sees it."""

    def _cancel(self) -> None: ...

    def _steer(self) -> None: ...

    def _tell_progress(self) -> None: ...


class Animator(Protocol):
    """What carries the values of transitions to their objects. `Scheduler` explains the methods."""

    @property
    def is_moving(self) -> bool: ...

    def refresh(self, motion: Any) -> None: ...

    def forget(self, motion: Any) -> None: ...

    def poll_stages(self) -> None: ...

    def catch_up(self) -> None: ...

    def push(self) -> None: ...

    def write(self) -> None: ...

    def reset(self) -> None: ...


class Timer:
    """A callback that waits on a stage's clock."""

    __slots__ = ("_appointment", "_callback", "_clock", "_count", "_origin", "_repeats", "_seconds")

    def __init__(self, clock: Clock, callback: Callable[..., object], seconds: float | None, repeats: bool) -> None:
        if not callable(callback):
            raise InvalidValueError(f"a timer's callback must be callable, not {callback!r}")
        self._clock, self._seconds, self._repeats = clock, seconds, repeats
        self._callback: Callable[..., object] | None = callback
        self._origin, self._count = clock.now, 1
        self._appointment: Appointment | None = None
        clock.timers[self] = None
        if seconds is None:
            clock.frame_timers[self] = None
        else:
            self._appointment = clock.schedule(clock.now + seconds, self._fire)

    @property
    def is_active(self) -> bool:
        """Whether the callback will be called again."""
        return self._callback is not None

    @property
    def is_endless(self) -> bool:
        """Whether it goes on until it is cancelled."""
        return self._repeats

    def cancel(self) -> None:
        """Make no further call. Cancelling again does nothing."""
        if self._clock.thread != get_ident() and self._callback is not None:
            raise UsageError(f"{self!r} is on a stage that another thread owns; post to the stage instead")
        self._callback = None
        self._clock.timers.pop(self, None)
        self._clock.frame_timers.pop(self, None)
        if self._appointment is not None:
            self._clock.unschedule(self._appointment)
            self._appointment = None

    def _fire(self) -> None:
        callback = self._callback
        assert callback is not None and self._seconds is not None
        if self._repeats:
            self._count += 1
            self._appointment = self._clock.schedule(self._origin + self._count * self._seconds, self._fire)
        else:
            self.cancel()
        self._clock.call(callback)

    def __repr__(self) -> str:
        name = getattr(self._callback, "__qualname__", "a callback")
        when = "each frame" if self._seconds is None else f"{'every' if self._repeats else 'after'} {self._seconds:g} s"
        return f"<Timer calling {name} {when}>" if self.is_active else "<Timer (ended)>"


class Clock:
    """Moved on by the main loop in a window, and by `Stage.advance` anywhere."""

    def __init__(self, make_scheduler: Callable[[Clock], Animator]) -> None:
        self.now, self.thread = 0.0, get_ident()
        self.timers: dict[Timer, None] = {}
        self.frame_timers: dict[Timer, None] = {}
        #: The timelines, other than members of groups, that have begun and not ended.
        self.timelines: dict[Playing, None] = {}
        #: Those that are moving and have a `new_frame` signal.
        self.watched: dict[Playing, None] = {}
        self.scheduler = make_scheduler(self)
        self._heap: list[Appointment] = []
        self._held: list[Appointment] = []
        self._serial = self._cancelled = 0
        self._advancing = self._in_instant = False

    def schedule(self, time: float, callback: Callable[[], None]) -> Appointment:
        self._serial += 1
        instant = self._advancing and time < self.now + _INSTANT
        appointment = [time, self._serial, callback, instant]
        # A callback that keeps asking to be called at once must not stop time: its chain waits for the next step.
        if instant and self._in_instant:
            self._held.append(appointment)
        else:
            heapq.heappush(self._heap, appointment)
        return appointment

    def unschedule(self, appointment: Appointment) -> None:
        if appointment[2] is not None:
            appointment[2] = None
            self._cancelled += 1
            if self._cancelled > len(self._heap) // 2 + 16:
                self._heap[:] = [each for each in self._heap if each[2] is not None]
                heapq.heapify(self._heap)
                self._cancelled = 0

    def call(self, callback: Callable[..., object], *args: Any) -> None:
        """Run a user's callback, which may look at anything."""
        self.scheduler.catch_up()
        invoke(callback, *args)

    def advance(self, seconds: float) -> None:
        if self._advancing:
            raise UsageError("a stage cannot be advanced from one of its own timers or transitions")
        self._advancing = True
        try:
            waiting = list(self.frame_timers)
            self.scheduler.poll_stages()
            self._run_until(self.now + seconds)
            self.scheduler.push()
            for timeline in list(self.watched):
                if timeline in self.watched:
                    timeline._tell_progress()
            for timer in waiting:
                if timer._callback is not None:
                    invoke(timer._callback, seconds)
            self.scheduler.write()
        finally:
            self._advancing = self._in_instant = False
            while self._held:
                heapq.heappush(self._heap, self._held.pop())

    def timeout(self) -> float | None:
        """Seconds until the clock must be advanced again: 0 while something moves, None when nothing waits."""
        self.scheduler.poll_stages()
        if self.frame_timers or self.watched or self.scheduler.is_moving:
            return 0.0
        heap = self._heap
        while heap and heap[0][2] is None:
            heapq.heappop(heap)
        return max(heap[0][0] - self.now, 0.0) if heap else None

    def skip(self, seconds: float) -> float:
        """Let time pass in which nothing happens: no more than is left to the next appointment. Returns how much."""
        if self._advancing:
            return 0.0
        if (timeout := self.timeout()) is not None:
            seconds = min(seconds, timeout)
        self.now += seconds
        return seconds

    def close(self) -> None:
        """Cancel all that waits on this clock."""
        for timer in list(self.timers):
            timer.cancel()
        for timeline in list(self.timelines):
            timeline._cancel()
        self.scheduler.reset()

    def recover(self) -> None:
        """Make again the appointments that an interrupt has lost."""
        for timer in self.timers:
            if timer._seconds is not None and (timer._appointment is None or timer._appointment[2] is None):
                timer._appointment = self.schedule(timer._origin + timer._count * timer._seconds, timer._fire)
        for timeline in list(self.timelines):
            timeline._steer()

    def _run_until(self, end: float) -> None:
        heap = self._heap
        allowed = MAX_APPOINTMENTS_PER_STEP + len(heap)
        while heap and heap[0][0] <= end + EPSILON:
            if (allowed := allowed - 1) < 0:
                raise UsageError(
                    f"timers and transitions repeat over {MAX_APPOINTMENTS_PER_STEP:,} times in one step; "
                    f"the clock has stopped at {self.now:g} s"
                )
            appointment = heapq.heappop(heap)
            time, _, callback, self._in_instant = appointment
            if callback is not None:
                appointment[2] = None
                self.now = max(self.now, min(time, end))
                callback()
        self.now, self._in_instant = end, False


class Step:
    """One edit of timelines at one instant. Users' callbacks wait in `calls` until all is consistent again."""

    __slots__ = ("calls", "clock", "seeking", "time")

    def __init__(self, clock: Clock | None, seeking: bool = False) -> None:
        self.clock, self.seeking = clock, seeking
        self.time = 0.0 if clock is None else clock.now
        self.calls: list[tuple[Callable[..., object], tuple[Any, ...]]] = []

    def run(self) -> None:
        for callback, args in self.calls:
            (invoke if self.clock is None else self.clock.call)(callback, *args)
