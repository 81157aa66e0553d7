"""Timelines that drive the properties of one object."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, Self, Unpack

import numpy as np

from renderlist import InvalidValueError, Path, UsageError
from renderlist.base.checks import finite, numbers, within

from ..core.properties import Property, PropertyObject, State, find_property
from .clock import EPSILON, Step
from .easing import DEFAULT_MODE, Curve, Mode, Spring, curve
from .motion import Motion, state_of
from .timeline import Timeline, Timing
from .track import UNKNOWN, MorphTrack, Track

DEFAULT_DURATION = 0.25


def default_duration(duration: float | None, mode: Mode) -> float:
    return duration if duration is not None else mode.duration if isinstance(mode, Spring) else DEFAULT_DURATION


def property_of(target: PropertyObject, name: str) -> Property[Any]:
    state_of(target)
    return find_property(target, name)


def can_drive(prop: Property[Any]) -> bool:
    """Not if it has its own way of storing something other than a number, as a text or an image's source has."""
    kind = type(prop)
    return type(prop.default) is float or (kind.__set__ is Property.__set__ and kind.store is Property.store)


class Transition(Timeline):
    """The base of the timelines that drive properties.

    Setting a property, or starting another transition of it, takes it over. A transition that has lost all its
    properties is cancelled.
    """

    __slots__ = ("_motion", "_tracks")
    _owner: State
    #: That of the owner, from each start on.
    _motion: Motion
    _tracks: list[Track]

    @property
    def target(self) -> Any:
        """The object that is animated."""
        return self._owner.owner

    @property
    def properties(self) -> tuple[str, ...]:
        """The names of the properties that are animated."""
        return tuple(track.prop.name for track in self._tracks if not (track.lost and self._live))

    def _add_track(self, prop: Property[Any]) -> Track:
        if not can_drive(prop):
            raise InvalidValueError(f"{prop.name} cannot be animated; set it from a timer, a marker or a state")
        self._tracks.append(track := self._path_track(prop) if type(prop.default) is Path else Track(prop))
        return track

    def _path_track(self, prop: Property[Any]) -> Track:
        return MorphTrack(prop) if self._owner.values.get("morphs") is True else Track(prop)

    def _aim(self, track: Track, step: Step) -> None:
        """Give a track its ends, as it is about to take its property for the first time in a run."""
        raise NotImplementedError

    def _present(self, track: Track) -> Any:
        """The value that was set or reached; failing that the default, or what layout has decided."""
        state = self._owner
        value = state.current().get(track.prop.name)
        return track.prop.__get__(state.owner, type(state.owner)) if value is None else value

    def _carry_on(self, track: Track, step: Step, velocity: Any = None) -> None:
        """Set a spring off at `velocity`; by default at that of the track which it takes over from."""
        if velocity is None and (old := self._motion.tracks.get(track.prop.name)) is not None and old is not track:
            velocity = old.velocity(step.time)
        if velocity is not None and track.ends is not None and np.shape(velocity) in ((), np.shape(track.base)):
            track.kick = velocity * self._duration

    def _subject(self) -> str:
        return f" of {', '.join(self.properties) or 'nothing'} on {self.target!r}"

    def _reset(self, again: bool) -> None:
        self._motion = Motion.of(self._owner)
        for track in self._tracks:
            track.lost = False
            if not again:
                track.first = UNKNOWN

    def _open(self, sense: int, step: Step) -> None:
        for track in self._tracks:
            if not track.lost:
                if track.first is UNKNOWN:
                    self._aim(track, step)
                self._motion.claim(track, self, step)

    def _hold_start(self, holds: bool, taken: set[object], step: Step) -> None:
        sense = self._sense(0)
        for track in self._tracks:
            # Of several in a group that drive one property, only the first to begin has a say.
            if (key := (self._owner, track.prop.name)) not in taken and holds:
                if track.first is UNKNOWN:
                    self._aim(track, step)
                self._motion.claim(track, self, step)
                self._motion.play(track, self._place(0.0 if sense > 0 else self._duration, 0.0, -sense)[0], 0.0, step)
            taken.add(key)

    def _show(self, local: float, rate: float, sense: int, step: Step) -> None:
        if self._tracks:
            place, rate = self._place(local, rate, sense)
            motion = self._motion
            for track in self._tracks:
                # Another member of the group may have had the property, and a seek have taken it back.
                if step.seeking and not track.lost and track.prop.name not in motion.tracks:
                    motion.claim(track, self, step)
                if motion.tracks.get(track.prop.name) is track:
                    motion.play(track, place, rate, step)

    def _place(self, local: float, rate: float, sense: int) -> tuple[float, float]:
        """The tracks' place from 0 to 1, and its rate."""
        return (local / self._duration, rate / self._duration) if self._duration else (float(sense > 0), 0.0)

    def _hide(self, step: Step) -> None:
        for track in self._tracks:
            self._motion.release(track, step)

    def _lose(self, track: Track, step: Step) -> None:
        track.lost = True
        if all(each.lost for each in self._tracks):
            self._abandon(step)


class PropertyTransition(Transition):
    """Animates the property `name` of `target` to the value `to`.

    It starts at `from_` if that is given, and else at the value that the property has when the delay is over. With a
    `Spring` as the mode, the duration is the spring's, and `velocity`, in units a second, can set it off. Values with
    nothing between them, such as strings, change half way.
    """

    __slots__ = ("_from", "_to", "_velocity")

    def __init__(
        self,
        target: PropertyObject,
        name: str,
        to: Any,
        *,
        from_: Any = UNKNOWN,
        duration: float | None = None,
        mode: Mode = DEFAULT_MODE,
        velocity: float | Sequence[float] | None = None,
        **timing: Unpack[Timing],
    ) -> None:
        prop = property_of(target, name)
        super().__init__(default_duration(duration, mode), mode, owner=target, **timing)
        self._to = prop.check(to, name)
        self._from = from_ if from_ is UNKNOWN else prop.check(from_, name)
        self._velocity: Any = None
        if velocity is not None:
            if not isinstance(mode, Spring):
                raise InvalidValueError(f"velocity needs a Spring as the mode, not {mode!r}")
            many = isinstance(self._to, tuple)
            self._velocity = (
                np.array(numbers(velocity, len(self._to), "velocity")) if many else finite(velocity, "velocity")
            )
        self._tracks = []
        self._add_track(prop)

    def _aim(self, track: Track, step: Step) -> None:
        track.aim(self._present(track) if self._from is UNKNOWN else self._from, self._to, self._curve)
        if type(self._curve) is Spring and (self._from is UNKNOWN or self._velocity is not None):
            self._carry_on(track, step, self._velocity)


class KeyframeTransition(Transition):
    """Takes a property through `keys`: `{fraction of the duration: value}`, or rows of fraction, value and mode.

    A key's mode, by default `mode`, eases the way to it. With no key at 0, the property starts where it is.
    """

    __slots__ = ("_curves", "_from_present", "_times", "_values")

    def __init__(
        self,
        target: PropertyObject,
        name: str,
        keys: Mapping[float, Any] | Iterable[Sequence[Any]],
        *,
        duration: float = DEFAULT_DURATION,
        mode: Mode = "linear",
        **timing: Unpack[Timing],
    ) -> None:
        prop = property_of(target, name)
        super().__init__(duration, owner=target, **timing)
        rows: list[tuple[float, Any, Curve]] = []
        default = curve(mode)
        for key in keys.items() if isinstance(keys, Mapping) else keys:
            if not isinstance(key, tuple | list) or len(key) not in (2, 3):
                raise InvalidValueError(f"a key is a fraction, a value and perhaps a mode, not {key!r}")
            fraction = within(key[0], "a key's fraction", 0, 1)
            rows.append((fraction, prop.check(key[1], name), curve(key[2]) if len(key) == 3 else default))
        if not rows:
            raise InvalidValueError("a keyframe transition needs at least one key")
        rows.sort(key=itemgetter(0))
        if rows[0][0] > 0:
            rows.insert(0, (0.0, UNKNOWN, default))
        if rows[-1][0] < 1:
            rows.append((1.0, rows[-1][1], default))
        self._times = [row[0] * self._duration for row in rows]
        self._values = [row[1] for row in rows]
        self._curves = [row[2] for row in rows]
        self._from_present = self._values[0] is UNKNOWN
        self._tracks = []
        self._add_track(prop)

    def _aim(self, track: Track, step: Step) -> None:
        if self._from_present:
            self._values[0] = self._present(track)
        track.aim(self._values[0], self._values[1], self._curves[1])

    def _place(self, local: float, rate: float, sense: int) -> tuple[float, float]:
        times = self._times
        end = min(max(bisect_right(times, local + EPSILON * sense), 1), len(times) - 1)
        self._tracks[0].aim(self._values[end - 1], self._values[end], self._curves[end])
        width = times[end] - times[end - 1]
        return ((local - times[end - 1]) / width, rate / width) if width else (float(sense > 0), 0.0)

    def _stops(self) -> Iterable[float]:
        before, after = (bisect_right(self._times, self._local + EPSILON * side) for side in (-1, 1))
        return self._times[max(before - 1, 0) : after + 1]


class Easing(Transition):
    """The transition of the properties that are set within `with obj.easing(...)`."""

    __slots__ = ("_is_open",)

    def __init__(self, target: PropertyObject, duration: float, mode: Mode, delay: float) -> None:
        super().__init__(duration, mode, owner=target, delay=delay)
        self._tracks = []
        self._is_open = False

    def __enter__(self) -> Self:
        if self._live or self._outcome is not None:
            raise UsageError("the result of easing() serves for one with block")
        motion = Motion.of(self._owner)
        if self._duration and motion.clock() is None:
            # All that a launch comes to off stage, where whole scenes are set going.
            self._live, motion.timelines[self] = True, None
        else:
            self._launch(None, 1, False)
            motion = Motion.of(self._owner)
        self._motion, self._is_open = motion, True
        motion.blocks += (self,)
        return self

    def __exit__(self, *exception: object) -> None:
        motion = Motion.of(self._owner)
        # Blocks in coroutines can end in any order.
        self._is_open = False
        motion.blocks = () if motion.blocks == (self,) else tuple(each for each in motion.blocks if each is not self)
        motion.retire()
        if self._tracks and self._tracks[0].lost and all(track.lost for track in self._tracks):
            self.cancel()

    def _take(self, prop: Property[Any], value: Any) -> bool:
        """Ease a property that is being set, if it has anywhere to go."""
        if not self._live:
            return False
        motion, step = self._motion, Step(self._clock)
        track = self._path_track(prop) if type(prop.default) is Path else Track(prop)
        first, old = self._present(track), motion.tracks.get(prop.name)
        track.aim(first, value, self._curve)
        springs = type(self._curve) is Spring
        if track.ends is None or (first == value and not (springs and old is not None)):
            return False
        if springs:
            self._carry_on(track, step)
        if old is not None and old.transition is self:
            self._tracks.remove(old)
        self._tracks.append(track)
        # The property is taken at once, even if it waits for the delay.
        motion.claim(track, self, step)
        elapsed = self._position() - self._delay
        if elapsed < -EPSILON or not self._duration:
            motion.play(track, 0.0, 0.0, step)
        else:
            motion.play(track, elapsed / self._duration, self._rate / self._duration, step)
        if step.calls:
            step.run()
        return True

    def _aim(self, track: Track, step: Step) -> None:
        track.aim(self._present(track), track.last, self._curve)

    def _lose(self, track: Track, step: Step) -> None:
        if self._is_open:
            track.lost = True
        else:
            super()._lose(track, step)
