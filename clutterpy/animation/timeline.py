"""Timelines: spans of time that can repeat, turn round, pause and seek. All animations derive from them."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator, Mapping
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Self, TypedDict

from renderlist import InvalidValueError, UsageError
from renderlist.base.checks import suggestion, within

from ..core.checks import flag, string
from ..core.properties import PropertyObject
from ..core.signals import Signal
from .clock import EPSILON, MIN_PERIOD, Step
from .easing import Mode, curve
from .motion import Motion, state_of
from .playhead import AFTER, BEFORE, WITHIN, Playhead

if TYPE_CHECKING:
    from asyncio import Future

_MAX_SECONDS = 1e9


class Timing(TypedDict, total=False):
    """The keywords that every kind of timeline takes."""

    delay: float
    repeat: float
    auto_reverse: bool
    backward: bool
    hold: bool
    markers: Mapping[str, float]


class Timeline(Playhead):
    """Counts `duration` seconds, `1 + repeat` times, on the clock of its owner's stage.

    `repeat` may be `math.inf`. With `auto_reverse` every other pass runs the other way; with `backward` the first
    runs from the end to the start. With `hold`, a transition, or each in a group, shows its start value while it waits
    to begin. Awaiting a timeline gives True once it completes, or False if it is cancelled.
    """

    __slots__ = ("_has_hold", "_hold")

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
        hold: bool = False,
        markers: Mapping[str, float] | None = None,
    ) -> None:
        self._duration = duration if self._may_last(duration) else within(duration, "duration", 0, _MAX_SECONDS)
        self._delay = 0.0 if delay == 0 else within(delay, "delay", 0, _MAX_SECONDS)
        self._passes = 1.0 if repeat == 0 else _passes(repeat, self._duration)
        self._auto_reverse = auto_reverse is not False and flag(auto_reverse, "auto_reverse")
        self._backward = backward is not False and flag(backward, "backward")
        self._hold = self._has_hold = hold is not False and flag(hold, "hold")
        self._curve = curve(mode)
        self._owner, self._target = None if owner is None else state_of(owner), owner
        super().__init__()
        if markers:
            for name, seconds in markers.items():
                self.add_marker(name, seconds)

    # What it is

    @property
    def duration(self) -> float:
        """The seconds that one pass takes. A timeline that repeats makes several passes."""
        return self._duration

    @property
    def delay(self) -> float:
        """The seconds that it waits after `start` before the first pass begins."""
        return self._delay

    @property
    def total_duration(self) -> float:
        """The seconds of the delay and all passes together, which is infinite if the timeline is endless."""
        return self._end

    @property
    def is_endless(self) -> bool:
        """Whether it never completes, because it or one of its members repeats for ever."""
        return self.total_duration == math.inf

    @property
    def is_playing(self) -> bool:
        """Whether it has been started, and is neither paused nor over. It may be waiting for a stage."""
        return self._live and self._outcome is None and not self._root()._paused

    @property
    def is_paused(self) -> bool:
        """Whether it has been started and is now paused, itself or with its group."""
        return self._live and self._root()._paused

    @property
    def elapsed(self) -> float:
        """The seconds that it has played since the end of the delay, over all passes."""
        return self._elapsed()

    @property
    def progress(self) -> float:
        """How far the present pass has come, from 0 to 1, after its easing mode has been applied."""
        return self._progress()

    @property
    def speed(self) -> float:
        """How fast it plays: at 2, it takes half as long on the stage's clock."""
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        self._check_free()
        self._speed = within(speed, "speed", 1e-6, 1000)
        self._steer()

    @property
    def markers(self) -> dict[str, float]:
        """A copy of the named times at which `marker_reached` is emitted, in seconds from the start of a pass."""
        return dict(self._markers or {})

    def add_marker(self, name: str, seconds: float) -> None:
        """Have `marker_reached` emitted with `name` whenever a pass comes to `seconds`."""
        self._check_thread()
        added = {string(name, "a marker's name"): within(seconds, f"marker {name!r}", 0, self._duration)}
        self._markers = dict(sorted((self.markers | added).items(), key=itemgetter(1)))
        self._root()._steer()

    def remove_marker(self, name: str) -> None:
        """Remove the marker of that name. Raises `InvalidValueError` if there is none."""
        self._check_thread()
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
        if self._clock is not None and self._rate and self._phase == WITHIN:
            self._clock.watched[self] = None
        return self._signal("new_frame")

    @property
    def marker_reached(self) -> Signal[[str]]:
        """Emitted with a marker's name whenever a pass comes to its time."""
        return self._signal("marker_reached")

    @property
    def repeated(self) -> Signal[[]]:
        """Emitted between two passes."""
        return self._signal("repeated")

    @property
    def completed(self) -> Signal[[]]:
        """Emitted when it has played to its end, or `finish` has taken it there."""
        return self._signal("completed")

    @property
    def cancelled(self) -> Signal[[]]:
        """Emitted when it is stopped early: by `cancel`, by losing its properties, or with its destroyed owner."""
        return self._signal("cancelled")

    # Control

    def start(self, owner: PropertyObject | None = None) -> Self:
        """Play from the beginning. A timeline that animates no object needs an `owner`: an actor or a stage."""
        self._launch(owner, 1, False).run()
        return self

    def pause(self) -> None:
        """Hold the timeline where it is, until `resume` is called."""
        self._check_free()
        self._paused = self._live
        self._steer()

    def resume(self) -> None:
        """Play on from where it was paused."""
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
            self._check_thread()
            self._cancel()

    def __await__(self) -> Generator[Any, None, bool]:
        """Wait for the end, starting it if it never was started. Gives True if it completed, and False if cancelled."""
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

    def _subject(self) -> str:
        return "" if self._owner is None else f" on {self._owner.owner!r}"

    def _may_last(self, duration: float) -> bool:
        """Whether a duration needs no further check. A group can be endless."""
        return type(duration) is float and 0 <= duration <= _MAX_SECONDS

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
        self._owner, self._target, self._paused = state, state and state.owner, paused
        for each in self._family():
            each._live, each._outcome, each._phase, each._pass = True, None, BEFORE, 0
            each._reset(again)
            if each._owner is not None:
                Motion.of(each._owner).timelines[each] = None
        self._heading, self._at = heading, 0.0
        if heading < 0:
            self._phase, self._at = AFTER, self._delay + self._duration * (1 if self.is_endless else self._passes)
        self._attach(self._find_clock(), step)
        if self._has_hold and heading > 0:
            taken: set[object] = set()
            for _, timeline, holds in sorted(self._beginnings(0.0, False), key=itemgetter(0)):
                timeline._hold_start(holds, taken, step)
        self._move(self._at, step)
        return step

    def _beginnings(self, offset: float, holds: bool) -> Iterator[tuple[float, Timeline, bool]]:
        """Itself or, for a group, all that is in it: when each begins, and whether it holds its start until then."""
        yield offset + self._delay, self, holds or self._hold

    def _hold_start(self, holds: bool, taken: set[object], step: Step) -> None:
        """Add its properties to `taken`. With `holds`, show the start values of those that were not in it."""

    def _signal(self, name: str) -> Signal[...]:
        if self._signals is None:
            self._signals = {}
        return self._signals.setdefault(name, Signal())

    def _marker(self, name: str) -> float:
        if name not in self.markers:
            raise InvalidValueError(f"{self!r} has no marker {name!r}{suggestion(str(name), self.markers)}")
        return self.markers[name]

    def _check_thread(self) -> None:
        if self._live and self._clock is not None and (state := self._root()._owner) is not None and not state.dead:
            state.check_usable()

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
