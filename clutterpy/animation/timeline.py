"""Timelines: spans of time that can repeat, turn round, pause and seek. All animations derive from them.

A timeline's position is a linear function of the clock. It does nothing in a frame, and keeps one appointment: for
its next start, marker, key, turn or end. `_drive` handles those, and every edit too. It is given a position,
counted from the start of the delay, a rate, and a heading (1 or -1), which tells the two sides of a boundary
apart even when the rate is 0. A group drives its members in the same way.
"""

from __future__ import annotations

import math
from collections.abc import Generator, Iterable, Iterator, Mapping
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Self, TypedDict

from renderlist import InvalidValueError, UsageError
from renderlist.errors import suggestion, within

from ..easing import Mode, curve, linear
from ..node import Node
from ..properties import PropertyObject, State, flag, string
from ..signals import Signal, report
from .clock import EPSILON, MIN_PERIOD, Appointment, Clock
from .motion import Motion, Step, state_of

if TYPE_CHECKING:
    from asyncio import Future

_BEFORE, _WITHIN, _AFTER = -1, 0, 1
_MAX_SECONDS = 1e9


class Timing(TypedDict, total=False):
    """The keywords that every kind of timeline takes."""

    delay: float
    repeat: float
    auto_reverse: bool
    backward: bool
    markers: Mapping[str, float]


class Timeline:
    """Counts `duration` seconds, `1 + repeat` times, on the clock of its owner's stage.

    `repeat` may be `math.inf`. With `auto_reverse` every other pass runs the other way; with `backward` the first
    runs from the end to the start. Awaiting a timeline gives True once it completes, or False if it is cancelled.
    """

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
        "_waiters",
    )

    def __init__(
        self,
        duration: float,
        mode: Mode = "linear",
        *,
        owner: PropertyObject | None = None,
        delay: float = 0.0,
        repeat: float = 0,
        auto_reverse: bool = False,
        backward: bool = False,
        markers: Mapping[str, float] | None = None,
    ) -> None:
        self._duration = duration if self._may_last(duration) else within(duration, "duration", 0, _MAX_SECONDS)
        self._delay = 0.0 if delay == 0 else within(delay, "delay", 0, _MAX_SECONDS)
        self._passes = 1.0 if repeat == 0 else _passes(repeat, self._duration)
        self._auto_reverse = auto_reverse is not False and flag(auto_reverse, "auto_reverse")
        self._backward = backward is not False and flag(backward, "backward")
        self._curve = curve(mode)
        self._owner: State | None = None if owner is None else state_of(owner)
        self._parent: Timeline | None = None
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
        self._speed, self._heading, self._phase, self._pass = 1.0, 1, _BEFORE, 0
        if markers:
            for name, seconds in markers.items():
                self.add_marker(name, seconds)

    # What it is

    @property
    def duration(self) -> float:
        """Seconds in one pass."""
        return self._duration

    @property
    def delay(self) -> float:
        return self._delay

    @property
    def total_duration(self) -> float:
        """Seconds in the delay and all passes; infinite if it is endless."""
        return self._delay + self._duration * self._passes

    @property
    def is_endless(self) -> bool:
        return self.total_duration == math.inf

    @property
    def is_playing(self) -> bool:
        """Whether it has been started, and is neither paused nor over. It may be waiting for a stage."""
        return self._live and self._outcome is None and not self._root()._paused

    @property
    def is_paused(self) -> bool:
        return self._live and self._root()._paused

    @property
    def elapsed(self) -> float:
        """Seconds since the end of the delay, over all passes."""
        return min(max(self._position() - self._delay, 0.0), self._duration * self._passes)

    @property
    def progress(self) -> float:
        """The place within the present pass, from 0 to 1, after easing."""
        if not self._duration:
            return float(self._phase == _AFTER)
        return self._eased(self._within(self._pass, self.elapsed) / self._duration)

    @property
    def speed(self) -> float:
        """Its seconds to one of the clock's."""
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._check_free()
        self._speed = within(speed, "speed", 1e-6, 1000)
        self._steer()

    @property
    def markers(self) -> dict[str, float]:
        """A copy of the markers' names and times, in order."""
        return dict(self._markers or {})

    def add_marker(self, name: str, seconds: float) -> None:
        """Have `marker_reached` emitted with `name` whenever a pass comes to `seconds`."""
        added = {string(name, "a marker's name"): within(seconds, f"marker {name!r}", 0, self._duration)}
        self._markers = dict(sorted((self.markers | added).items(), key=itemgetter(1)))
        self._root()._steer()

    def remove_marker(self, name: str) -> None:
        self._marker(name)
        self._markers = {other: seconds for other, seconds in self.markers.items() if other != name}

    # Signals

    @property
    def started(self) -> Signal[[]]:
        """Emitted when the delay is over."""
        return self._signal("started")

    @property
    def new_frame(self) -> Signal[[float]]:
        """Emitted with `progress` at each step of the clock, and at the end."""
        if self._clock is not None and self._rate and self._phase == _WITHIN:
            self._clock.watched[self] = None
        return self._signal("new_frame")

    @property
    def marker_reached(self) -> Signal[[str]]:
        return self._signal("marker_reached")

    @property
    def repeated(self) -> Signal[[]]:
        """Emitted between two passes."""
        return self._signal("repeated")

    @property
    def completed(self) -> Signal[[]]:
        return self._signal("completed")

    @property
    def cancelled(self) -> Signal[[]]:
        return self._signal("cancelled")

    # Control

    def start(self, owner: PropertyObject | None = None) -> Self:
        """Play from the beginning. A timeline that animates no object needs an `owner`: an actor or a stage."""
        self._launch(owner, 1, False).run()
        return self

    def pause(self) -> None:
        self._check_free()
        self._paused = self._live
        self._steer()

    def resume(self) -> None:
        self._check_free()
        self._paused = False
        self._steer()

    def seek(self, to: float | str) -> None:
        """Go to a marker, or to an `elapsed` time, passing no marker on the way. If not started, it waits paused."""
        self._check_free()
        if isinstance(to, str):
            into = self._duration - self._marker(to) if self._sense(self._pass) < 0 else self._marker(to)
            to = into + (self._pass and self._pass * self._duration)
        at = self._delay + within(to, "the time to seek", 0, self._duration * self._passes + EPSILON)
        step = Step(self._clock) if self._live else self._launch(None, 1, True)
        step.seeking = True
        self._move(at, step)
        step.run()

    def reverse(self) -> Self:
        """Turn round and play on, to complete where it began. If it is not running, play it from its end."""
        self._check_free()
        if self._live:
            self._heading, self._paused = -self._heading, False
            self._steer()
        else:
            self._launch(None, -self._heading, False, again=True).run()
        return self

    def finish(self) -> None:
        """Jump to the end and complete, if it is running."""
        self._check_free()
        if self._live:
            if self.is_endless and self._heading > 0:
                raise UsageError(f"{self!r} has no end; cancel it instead")
            self._paused, step = False, Step(self._clock, seeking=True)
            self._move(self.total_duration if self._heading > 0 else 0.0, step)
            step.run()

    def cancel(self) -> None:
        """Stop where it is, if it is running. A member of a group leaves the others running."""
        if self._live:
            if self._clock is not None and (state := self._root()._owner) is not None and _is_alive(state):
                state.check_usable()
            step = Step(self._clock)
            self._abandon(step)
            step.run()

    def __await__(self) -> Generator[Any, None, bool]:
        import asyncio

        if not self._live and self._outcome is None and self._parent is None:
            self.start()
        if self._outcome is not None:
            return self._outcome
        future: Future[bool] = asyncio.get_running_loop().create_future()
        self._waiters = [*(each for each in self._waiters or () if not each.done()), future]
        return (yield from future)

    def __repr__(self) -> str:
        length = "endless" if self.is_endless else f"{self.total_duration:g} s"
        return f"<{type(self).__name__}{self._subject()}, {length}>"

    # What subclasses supply

    def _subject(self) -> str:
        return "" if self._owner is None else f" on {self._owner.owner!r}"

    def _may_last(self, duration: float) -> bool:
        """Whether a duration needs no further check. A group can be endless."""
        return type(duration) is float and 0 <= duration <= _MAX_SECONDS

    def _family(self) -> Iterable[Timeline]:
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

    def _root(self) -> Timeline:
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

    def _launch(self, owner: PropertyObject | None, heading: int, paused: bool, again: bool = False) -> Step:
        self._check_free()
        state = self._owner if owner is None else state_of(owner)
        if state is not self._owner and type(self)._show is not Timeline._show and self._owner is not None:
            raise UsageError(f"{self!r} already belongs to the object that it animates")
        if state is None and all(each._owner is None for each in self._family()):
            raise UsageError(f"{self!r} needs a clock: pass an actor or a stage to start()")
        if heading < 0 and self._duration == math.inf:
            raise UsageError(f"{self!r} has no end to play from")
        for each in self._family():
            if (target := state if each is self else each._owner) is not None:
                target.check_usable()
        step = Step(self._clock)
        if self._live:
            self._close(False, step)
        self._owner, self._paused = state, paused
        for each in self._family():
            each._live, each._outcome, each._phase, each._pass = True, None, _BEFORE, 0
            each._reset(again)
            if each._owner is not None:
                Motion.of(each._owner).timelines[each] = None
        self._heading, self._at = heading, 0.0
        if heading < 0:
            self._phase, self._at = _AFTER, self._delay + self._duration * (1 if self.is_endless else self._passes)
        self._attach(self._find_clock(), step)
        self._move(self._at, step)
        return step

    def _find_clock(self) -> Clock | None:
        for each in self._family():
            if each._live and each._owner is not None and (clock := Motion.of(each._owner).clock()) is not None:
                return clock
        return None

    def _attach(self, clock: Clock | None, step: Step) -> None:
        if self._clock is not None:
            self._clock.timelines.pop(self, None)
        if clock is not None:
            clock.timelines[self] = None
        step.clock, step.time = clock, 0.0 if clock is None else clock.now

    def _follow(self, motion: Motion) -> None:
        """Move to another clock, or to none, if `motion`'s object has."""
        root = self._root()
        if self._live and motion.clock() is not root._clock and (clock := root._find_clock()) is not root._clock:
            if clock is None and not isinstance(motion.state, Node) and not root.is_endless:
                # Nothing would tell an effect that its actor is destroyed, so it must not wait.
                step = Step(root._clock, seeking=True)
                root._paused = True
                root._move(root.total_duration if root._heading > 0 else 0.0, step)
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
        phase = _BEFORE if ahead < 0 else _AFTER if ahead > length else _WITHIN
        was = self._phase
        if phase == _WITHIN or phase != was:
            index = 0 if self._passes == 1 else int(min(max(ahead, 0.0) // duration, self._passes - 1))
            # The way the position has gone. A seek can go against the heading.
            way = heading if phase == was else 1 if phase > was else -1
            self._phase = phase
            if was != _WITHIN:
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
            if phase == _WITHIN:
                sense = self._sense(index)
                self._pass_to(self._within(index, at - self._delay), rate * sense, heading * sense, step)
            else:
                self._end_pass(way, step)
                self._hide(step)
                if self._signals and "new_frame" in self._signals:
                    step.calls.append((self._signals["new_frame"].emit, (self.progress,)))
                if self._parent is not None and not step.seeking and self._live:
                    self._conclude(True, step)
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
        if self._phase != _WITHIN:
            self._stop = self._delay if self._phase == _BEFORE else self.total_duration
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
        yield from self.markers.values()

    def _unschedule(self) -> None:
        if self._clock is not None:
            self._clock.watched.pop(self, None)
            if self._appointment is not None:
                self._clock.unschedule(self._appointment)
                self._appointment = None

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

    def _signal(self, name: str) -> Signal[...]:
        if self._signals is None:
            self._signals = {}
        return self._signals.setdefault(name, Signal())

    def _marker(self, name: str) -> float:
        if name not in self.markers:
            raise InvalidValueError(f"{self!r} has no marker {name!r}{suggestion(str(name), self.markers)}")
        return self.markers[name]

    def _check_free(self) -> None:
        if self._parent is not None:
            raise UsageError(f"{self!r} is in a group; control the group instead")
        if self._owner is not None and self._live:
            self._owner.check_usable()


def _passes(repeat: float, duration: float) -> float:
    if repeat != math.inf and within(repeat, "repeat (use math.inf for ever)", 0, 1e9) % 1:
        raise InvalidValueError(f"repeat must be a whole number or math.inf, not {repeat!r}")
    if not MIN_PERIOD <= duration < math.inf:
        raise InvalidValueError(f"a timeline that repeats must last at least {MIN_PERIOD} s and end, not {duration!r}")
    return float(repeat) + 1


def _is_alive(state: State) -> bool:
    return not (isinstance(state, Node) and state.dead)


def _resolve(future: Future[bool], outcome: bool) -> None:
    if not future.done():
        future.set_result(outcome)
