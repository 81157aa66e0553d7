"""What an object carries while it is animated, and the `Step` in which animations are edited."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from renderlist import InvalidValueError

from ..core.node import Node
from ..core.properties import Property, PropertyObject, State
from ..core.signals import invoke
from .scheduler import strays
from .track import UNKNOWN, Track

if TYPE_CHECKING:
    from ..stage import Stage
    from .clock import Clock
    from .playhead import Playhead
    from .scheduler import Motor
    from .transitions import Easing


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


class Motion:
    """`tracks` holds the properties that are being driven; `timelines`, all that share the object's life."""

    __slots__ = ("__weakref__", "block", "motor", "posed", "stamp", "state", "ticket", "timelines", "tracks")

    def __init__(self, state: State) -> None:
        self.state = state
        self.tracks: dict[str, Track] = {}
        self.timelines: dict[Playhead, None] = {}
        self.block: Easing | None = None
        #: The motor that shows the tracks, and the name of their rows in its columns; 0 if there are none.
        self.motor: Motor | None = None
        self.ticket = 0
        self.posed = False
        #: The time at which the tracks' values were last written to the state.
        self.stamp = -1.0

    @staticmethod
    def of(state: State) -> Motion:
        motion: Any = state.motion
        if motion is None:
            motion = state.motion = Motion(state)
            if not isinstance(state, Node) or state._copies:
                motion.touch()
        return motion  # type: ignore[no-any-return]

    def clock(self) -> Clock | None:
        """That of the object's stage, or else of a stage on which a clone shows it."""
        state = self.state
        if isinstance(state, Node):
            return None if (stage := showing_stage(state)) is None else stage._clock
        stage = state.owner.stage
        return None if stage is None or stage._node.dead else stage._clock

    def touch(self) -> None:
        if self.motor is not None:
            self.motor.stale[self] = None
        if not isinstance(self.state, Node) or (self.state._copies is not None and self.state.mirror is None):
            strays().add(self)

    def intercept(self, prop: Property[Any], value: Any) -> bool:
        if self.block is not None and self.block._take(prop, value):
            return True
        if (track := self.tracks.get(prop.name)) is not None:
            # Storing the value would say nothing if a getter had just written the same one back.
            step = Step(track.transition._clock)
            self.state.values[prop.name] = value
            self.drop(track)
            self._announce(track, value, step)
            track.transition._lose(track, step)
            step.run()
            return True
        return False

    def write_back(self, values: dict[str, Any]) -> None:
        if self.motor is not None and self.stamp != (now := self.motor.clock.now):
            self.stamp = now
            for name, track in self.tracks.items():
                if track.rate:
                    values[name] = track.value(now)

    def claim(self, track: Track, step: Step) -> None:
        """Make `track` the one that drives its property."""
        name = track.prop.name
        old = self.tracks.get(name)
        self.tracks[name] = track
        if old is None:
            track.shown = self.state.values.get(name, track.prop.default)
        elif old is not track:
            track.shown = old.shown
            if old.transition._root() is not track.transition._root():
                old.transition._lose(old, step)

    def play(self, track: Track, place: float, rate: float, step: Step) -> None:
        """Put a claimed track at `place`, to move on at `rate`."""
        track.place, track.rate, track.since = place, rate, step.time
        if rate and step.clock is not None:
            motor = step.clock.motor
            if self.motor is not None and self.motor is not motor:
                self.motor.forget(self)
            self.motor, self.stamp = motor, -1.0
            motor.stale[self] = None
        elif self.motor is not None:
            self._halted(self.motor)
        value = self.state.values[track.prop.name] = track.value(step.time)
        if value is not track.shown:
            self._announce(track, value, step)

    def release(self, track: Track, step: Step) -> None:
        """Let go of a track's property, which stays as it is now."""
        if self.tracks.get(track.prop.name) is track:
            if track.rate and self.motor is not None:
                value = self.state.values[track.prop.name] = track.value(self.motor.clock.now)
                self._announce(track, value, step)
            self.drop(track)

    def drop(self, track: Track) -> None:
        del self.tracks[track.prop.name]
        if self.motor is not None:
            self._halted(self.motor)

    def _halted(self, motor: Motor) -> None:
        for track in self.tracks.values():
            if track.rate:
                motor.stale[self] = None
                return
        motor.forget(self)

    def retire(self) -> None:
        """Leave the object if nothing is going on, so that its properties are plain and fast again."""
        if not self.timelines and self.block is None and self.state.motion is self:
            self.state.motion = None

    def _announce(self, track: Track, value: Any, step: Step) -> None:
        state, prop = self.state, track.prop
        if track.shown is UNKNOWN or track.shown != value:
            track.shown = value
            if not isinstance(state, Node) or state.signals or prop.on_change is not None:
                step.calls.append((announce, (state, prop)))
            elif not state.dead:
                state.changed(prop)


def showing_stage(node: Node) -> Stage | None:
    """The node's stage, or else one on which a clone shows it."""
    mirror = node.mirror or (node._copies[0].mirror if node._copies else None)
    return None if mirror is None else mirror.stage


def announce(state: State, prop: Property[Any]) -> None:
    if not (isinstance(state, Node) and state.dead):
        prop.announce(state, state.current()[prop.name])


def state_of(target: object) -> State:
    if not isinstance(target, PropertyObject) or not hasattr(target, "stage"):
        raise InvalidValueError(f"only objects with properties and a stage can animate, not {target!r}")
    target._node.check_usable()
    return target._node
