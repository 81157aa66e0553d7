"""The mechanism of timelines.

A timeline's position is a linear function of the clock. It does nothing in a frame, and keeps one appointment: for
its next start, marker, key, turn or end. `_drive` handles those, and every edit too. It is given a position,
counted from the start of the delay, a rate, and a heading (1 or -1), which tells the two sides of a boundary
apart even when the rate is 0. A group drives its members in the same way.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ..core.node import Node
from ..core.properties import State
from ..core.signals import Signal, report
from .clock import EPSILON, Appointment, Clock, Step
from .easing import Curve, linear
from .motion import Motion

if TYPE_CHECKING:
    from asyncio import Future

#: Where a position is, against the span of the passes. Each outer one equals the heading that leads to it.
BEFORE, WITHIN, AFTER = -1, 0, 1


class Playhead:
    """The private side of a `Timeline`, which checks and sets these."""

    __slots__ = (
        "__weakref__",
        "_appointment",
        "_at",
        "_auto_reverse",
        "_backward",
        "_clock",
        "_curve",
        "_delay",
        "_duration",
        "_heading",
        "_live",
        "_local",
        "_markers",
        "_outcome",
        "_owner",
        "_parent",
        "_pass",
        "_passes",
        "_paused",
        "_phase",
        "_rate",
        "_signals",
        "_since",
        "_speed",
        "_stop",
        "_target",
        "_waiters",
    )

    _duration: float
    _delay: float
    _passes: float
    _auto_reverse: bool
    _backward: bool
    _curve: Curve
    _owner: State | None
    #: The object that `_owner` belongs to, which that may hold only weakly.
    _target: object

    def __init__(self) -> None:
        self._parent: Playhead | None = None
        self._clock: Clock | None = None
        self._appointment: Appointment | None = None
        self._signals: dict[str, Signal[...]] | None = None
        self._waiters: list[Future[bool]] | None = None
        self._markers: dict[str, float] | None = None
        #: True once completed, False once cancelled.
        self._outcome: bool | None = None
        self._live = self._paused = False
        #: The position `_at` the time `_since`; the place within the pass then; the position of the appointment.
        self._at = self._since = self._rate = self._local = self._stop = 0.0
        self._speed, self._heading, self._phase, self._pass = 1.0, 1, BEFORE, 0

    @property
    def _end(self) -> float:
        return self._delay + self._duration * self._passes

    def _elapsed(self) -> float:
        return min(max(self._position() - self._delay, 0.0), self._duration * self._passes)

    def _progress(self) -> float:
        if not self._duration:
            return float(self._phase == AFTER)
        return self._eased(self._within(self._pass, self._elapsed()) / self._duration)

    # What subclasses supply

    def _family(self) -> Iterable[Playhead]:
        """Itself and, for a group, all that is in it."""
        return (self,)

    def _reset(self, again: bool) -> None:
        """Get ready for a run; with `again`, between the same values as the last."""

    def _open(self, sense: int, step: Step) -> None:
        """A pass is about to begin: at the start if `sense` is 1, else at the end."""

    def _show(self, local: float, rate: float, sense: int, step: Step) -> None:
        """Be at `local` seconds within a pass, moving at `rate`."""

    def _hide(self, step: Step) -> None:
        """Stop driving properties."""

    def _stops(self) -> Iterable[float]:
        """The times within a pass, other than markers, at which `_show` must be called."""
        return ()

    # The mechanism

    def _root(self) -> Playhead:
        timeline = self
        while timeline._parent is not None:
            timeline = timeline._parent
        return timeline

    def _eased(self, fraction: float) -> float:
        try:
            return float(self._curve(fraction))
        except Exception as error:
            self._curve = linear  # so that a faulty function is reported once
            report(error)
            return fraction

    def _position(self) -> float:
        return self._at if self._clock is None else self._at + self._rate * (self._clock.now - self._since)

    def _sense(self, index: int) -> int:
        return -1 if self._backward ^ (self._auto_reverse and index % 2 == 1) else 1

    def _within(self, index: int, elapsed: float) -> float:
        into = min(max(elapsed - index * self._duration if index else elapsed, 0.0), self._duration)
        return into if self._sense(index) > 0 else self._duration - into

    def _attach(self, clock: Clock | None, step: Step) -> None:
        if self._clock is not None:
            self._clock.timelines.pop(self, None)
        if clock is not None:
            clock.timelines[self] = None
        step.clock, step.time = clock, 0.0 if clock is None else clock.now

    def _find_clock(self) -> Clock | None:
        for each in self._family():
            if each._live and each._owner is not None and (clock := Motion.of(each._owner).clock()) is not None:
                return clock
        return None

    def _follow(self, motion: Motion) -> None:
        """Move to another clock, or to none, if `motion`'s object has."""
        root = self._root()
        if self._live and motion.clock() is not root._clock and (clock := root._find_clock()) is not root._clock:
            if clock is None and not isinstance(motion.state, Node) and root._end < math.inf:
                # Nothing would tell an effect that its actor is destroyed, so it must not wait.
                step = Step(root._clock, seeking=True)
                root._paused = True
                root._move(root._end if root._heading > 0 else 0.0, step)
                root._close(False, step)
            else:
                at, step = root._position(), Step(None)
                root._attach(clock, step)
                root._move(at, step)
            step.run()

    def _steer(self) -> None:
        if self._live:
            step = Step(self._clock)
            self._move(self._position(), step)
            step.run()

    def _move(self, at: float, step: Step) -> None:
        """Drive a timeline that is in no group."""
        rate = 0.0 if self._paused or step.clock is None else self._speed * self._heading
        self._drive(at, rate, self._heading, step)

    def _keep_appointment(self) -> None:
        step = Step(self._clock)
        step.time = self._since + (self._stop - self._at) / self._rate
        self._appointment = None
        self._drive(self._stop, self._rate, self._heading, step)
        step.run()

    def _drive(self, at: float, rate: float, heading: int, step: Step) -> None:
        self._unschedule()
        self._at, self._rate, self._heading, self._since, self._clock = at, rate, heading, step.time, step.clock
        duration, length = self._duration, self._duration * self._passes
        ahead = at - self._delay + EPSILON * heading
        phase = BEFORE if ahead < 0 else AFTER if ahead > length else WITHIN
        was = self._phase
        if phase == WITHIN or phase != was:
            index = 0 if self._passes == 1 else int(min(max(ahead, 0.0) // duration, self._passes - 1))
            # The way the position has gone. A seek can go against the heading.
            way = heading if phase == was else 1 if phase > was else -1
            try:
                self._phase = phase
                if was != WITHIN:
                    self._outcome = None
                    self._pass = index
                    self._emit("started", step)
                    self._begin_pass(way, step, turning=False)
                elif index != self._pass:
                    way = 1 if index > self._pass else -1
                    self._end_pass(way, step)
                    self._pass = index
                    self._emit("repeated", step)
                    self._begin_pass(way, step, turning=self._auto_reverse)
                if phase == WITHIN:
                    sense = self._sense(index)
                    self._pass_to(self._within(index, at - self._delay), rate * sense, heading * sense, step)
                else:
                    self._end_pass(way, step)
                    self._hide(step)
                    if self._signals and "new_frame" in self._signals:
                        step.calls.append((self._signals["new_frame"].emit, (self._progress(),)))
                    if self._parent is not None and not step.seeking and self._live:
                        self._conclude(True, step)
            except BaseException:
                self._phase = was  # so that `Clock.recover` crosses the boundary again
                raise
        if phase == heading and self._parent is None and not self._paused:
            self._close(True, step)
        elif rate and phase != heading and step.clock is not None and self._live:
            self._schedule(step.clock)

    def _begin_pass(self, way: int, step: Step, turning: bool) -> None:
        sense = way * self._sense(self._pass)
        # From just outside, so that a marker on the edge is met; but not twice in a turn.
        self._local = (0.0 if sense > 0 else self._duration) - (0 if turning else sense)
        self._open(sense, step)

    def _end_pass(self, way: int, step: Step) -> None:
        sense = way * self._sense(self._pass)
        self._pass_to(self._duration if sense > 0 else 0.0, 0.0, sense, step)

    def _pass_to(self, local: float, rate: float, sense: int, step: Step) -> None:
        self._show(local, rate, sense, step)
        if self._markers:
            for name, seconds in list(self._markers.items())[::sense]:
                if (seconds - self._local) * sense > EPSILON >= (seconds - local) * sense:
                    self._emit("marker_reached", step, name)
        self._local = local

    def _schedule(self, clock: Clock) -> None:
        # What starts comes after what ends at the same time.
        later = EPSILON / 2
        if self._phase != WITHIN:
            self._stop = self._delay if self._phase == BEFORE else self._end
        else:
            if self._signals and "new_frame" in self._signals:
                clock.watched[self] = None
            sense, later = self._heading * self._sense(self._pass), 0.0
            distance = self._duration - self._local if sense > 0 else self._local
            for seconds in self._all_stops() if self._markers else self._stops():
                if EPSILON < (seconds - self._local) * sense < distance:
                    distance = (seconds - self._local) * sense
            self._stop = self._at + distance * self._heading
        if self._stop != math.inf:
            time = self._since + (self._stop - self._at) / self._rate
            self._appointment = clock.schedule(time + later, self._keep_appointment)

    def _all_stops(self) -> Iterator[float]:
        yield from self._stops()
        yield from (self._markers or {}).values()

    def _unschedule(self) -> None:
        if self._clock is not None:
            self._clock.watched.pop(self, None)
            if self._appointment is not None:
                self._clock.unschedule(self._appointment)
                self._appointment = None

    def _tell_progress(self) -> None:
        if self._signals:
            self._signals["new_frame"].emit(self._progress())

    def _cancel(self) -> None:
        step = Step(self._clock)
        self._abandon(step)
        step.run()

    def _abandon(self, step: Step) -> None:
        """Cancel, and with it each group that is left with no running member."""
        if self._live:
            self._close(False, step)
            if self._parent is not None:
                self._parent._member_left(step)

    def _member_left(self, step: Step) -> None:
        """For groups."""

    def _close(self, outcome: bool, step: Step) -> None:
        """End the run. Members that have not completed share the outcome."""
        if self._clock is not None:
            self._clock.timelines.pop(self, None)
        for each in self._family():
            if each._live:
                each._unschedule()
                each._hide(step)
                each._at, each._rate, each._clock, each._live = each._position(), 0.0, None, False
                if each._owner is not None:
                    motion = Motion.of(each._owner)
                    del motion.timelines[each]
                    motion.retire()
                if each._outcome is None:
                    each._conclude(outcome, step)

    def _conclude(self, outcome: bool, step: Step) -> None:
        self._outcome = outcome
        if self._signals and (signal := self._signals.get("completed" if outcome else "cancelled")):
            step.calls.append((signal.emit, ()))
        if self._waiters:
            step.calls += [(_resolve, (future, outcome)) for future in self._waiters]
            self._waiters = None

    def _emit(self, name: str, step: Step, *args: Any) -> None:
        if self._signals and not step.seeking and (signal := self._signals.get(name)):
            step.calls.append((signal.emit, args))


def _resolve(future: Future[bool], outcome: bool) -> None:
    if not future.done():
        future.set_result(outcome)
