"""What an object carries while it is animated."""

from __future__ import annotations

import threading
from typing import Any, Protocol
from weakref import WeakSet

from renderlist import InvalidValueError

from ..core.node import Node, showing_host
from ..core.properties import Property, PropertyObject, State
from .clock import Clock, Step
from .track import UNKNOWN, Driver, Track


class _Local(threading.local):
    def __init__(self) -> None:
        self.polled: WeakSet[Motion] = WeakSet()


_local = _Local()


def polled_animations() -> WeakSet[Motion]:
    """This thread's animated effects, constraints and clone sources.

    They get no `stage_changed`, so each tick checks their stage.
    """
    return _local.polled


class Owned(Protocol):
    """A timeline that shares the life of an object."""

    def _follow(self, motion: Motion) -> None: ...

    def _abandon(self, step: Step) -> None: ...


class EasingBlock(Protocol):
    def _take(self, prop: Property[Any], value: Any) -> bool: ...


class Motion:
    """`tracks` holds the properties that are being driven; `timelines`, all that share the object's life."""

    __slots__ = ("__weakref__", "blocks", "posed", "running_on", "stamp", "state", "ticket", "timelines", "tracks")

    def __init__(self, state: State) -> None:
        self.state = state
        self.tracks: dict[str, Track] = {}
        self.timelines: dict[Owned, None] = {}
        #: The `with easing()` blocks that are open, innermost last.
        self.blocks: tuple[EasingBlock, ...] = ()
        #: The clock whose scheduler shows the tracks, while any of them moves.
        self.running_on: Clock | None = None
        #: What names its rows while it is animated in a batch, or else 0; and whether those write its transform.
        self.ticket, self.posed = 0, False
        #: The time at which the tracks' values were last written to the state.
        self.stamp = -1.0

    @staticmethod
    def of(state: State) -> Motion:
        motion: Any = state.motion
        if motion is None:
            state.set_motion(motion := Motion(state))
            if not isinstance(state, Node) or state.copies:
                motion.invalidate()
        return motion  # type: ignore[no-any-return]

    def clock(self) -> Clock | None:
        """That of the object's stage, or else of a stage on which a clone shows it."""
        state = self.state
        if not isinstance(state, Node):
            if (stage := state.owner.stage) is None or stage.is_destroyed:
                return None
            state = stage._node
        return None if (host := showing_host(state)) is None else host.service(Clock)

    def invalidate(self) -> None:
        if self.running_on is not None:
            self.running_on.scheduler.refresh(self)
        if not isinstance(self.state, Node) or (self.state.copies is not None and self.state.host is None):
            polled_animations().add(self)

    def drives(self, name: str) -> bool:
        return name in self.tracks

    def intercept(self, prop: Property[Any], value: Any) -> bool:
        if self.blocks and self.blocks[-1]._take(prop, value):
            return True
        if (track := self.tracks.get(prop.name)) is not None:
            # Storing the value would say nothing if a getter had just written the same one back.
            transition = track.transition
            step = Step(transition._clock)
            self.state.values[prop.name] = value
            self.drop(track)
            self._announce(track, value, step)
            transition._lose(track, step)
            step.run()
            return True
        return False

    def write_back(self, values: dict[str, Any]) -> None:
        if self.running_on is not None and self.stamp != (now := self.running_on.now):
            self.stamp = now
            for name, track in self.tracks.items():
                if track.rate:
                    values[name] = track.value(now)

    def claim(self, track: Track, transition: Driver, step: Step) -> None:
        """Make `track` the one that drives its property."""
        name = track.prop.name
        old = self.tracks.get(name)
        track.transition = transition
        self.tracks[name] = track
        if old is None:
            track.shown = self.state.values.get(name, track.prop.default)
        elif old is not track:
            track.shown, loser = old.shown, old.transition
            del old.transition
            if loser._root() is not transition._root():
                loser._lose(old, step)

    def play(self, track: Track, place: float, rate: float, step: Step) -> None:
        """Put a claimed track at `place`, to move on at `rate`."""
        track.place, track.rate, track.since = place, rate, step.time
        if rate and step.clock is not None:
            if self.running_on is not None and self.running_on is not step.clock:
                self.running_on.scheduler.forget(self)
            self.running_on, self.stamp = step.clock, -1.0
            step.clock.scheduler.refresh(self)
        elif self.running_on is not None:
            self._halted(self.running_on)
        value = self.state.values[track.prop.name] = track.value(step.time)
        if value is not track.shown:
            self._announce(track, value, step)

    def release(self, track: Track, step: Step) -> None:
        """Let go of a track's property, which stays as it is now."""
        if self.tracks.get(track.prop.name) is track:
            if track.rate and self.running_on is not None:
                value = self.state.values[track.prop.name] = track.value(self.running_on.now)
                self._announce(track, value, step)
            self.drop(track)

    def drop(self, track: Track) -> None:
        del self.tracks[track.prop.name], track.transition
        if self.running_on is not None:
            self._halted(self.running_on)

    def _halted(self, clock: Clock) -> None:
        for track in self.tracks.values():
            if track.rate:
                return clock.scheduler.refresh(self)
        clock.scheduler.forget(self)

    def retire(self) -> None:
        """Leave the object if nothing is going on, so that its properties are plain and fast again."""
        if not self.timelines and not self.blocks and self.state.motion is self:
            self.state.set_motion(None)

    def _announce(self, track: Track, value: Any, step: Step) -> None:
        state, prop = self.state, track.prop
        if track.shown is UNKNOWN or track.shown != value:
            track.shown = value
            if not isinstance(state, Node) or state.signals or prop.on_change is not None:
                step.calls.append((announce, (state, prop)))
            elif not state.dead:
                state.changed(prop)


def announce(state: State, prop: Property[Any]) -> None:
    if not state.dead:
        prop.announce(state, state.current()[prop.name])


def state_of(target: object) -> State:
    if not isinstance(target, PropertyObject) or not hasattr(target, "stage"):
        raise InvalidValueError(f"only objects with properties and a stage can animate, not {target!r}")
    target._node.check_usable()
    return target._node
