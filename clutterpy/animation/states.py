"""Named states, and the transitions between them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from renderlist import InvalidValueError
from renderlist.base.checks import suggestion, within
from renderlist.base.help import describe_attributes

from ..core.checks import string
from ..core.properties import PropertyObject
from ..core.signals import Signal
from .easing import DEFAULT_MODE, Mode, curve
from .groups import TransitionGroup
from .timeline import Timeline
from .transitions import PropertyTransition, Transition, can_drive, default_duration, property_of

Values = Mapping[Any, Mapping[str, Any]]


class _Rule(NamedTuple):
    duration: float
    mode: Mode
    delay: float = 0.0
    stagger: float = 0.0
    animation: Callable[[], Timeline] | None = None


@describe_attributes
class StateMachine:
    """Animates objects between named sets of values, given as `{state: {object: {property: value}}}`."""

    __slots__ = ("__weakref__", "_rules", "_state", "_states", "_timeline", "arrived", "changed")

    def __init__(
        self,
        states: Mapping[str, Values] | None = None,
        *,
        state: str | None = None,
        duration: float | None = None,
        mode: Mode = DEFAULT_MODE,
    ) -> None:
        self.changed: Signal[[str]] = Signal()
        """Emitted with a state's name as the machine sets off for it."""
        self.arrived: Signal[[str]] = Signal()
        """Emitted with a state's name when the objects have reached its values."""
        self._states: dict[str, dict[tuple[PropertyObject, str], Any]] = {}
        self._rules: dict[tuple[str | None, str | None], _Rule] = {}
        self._state: str | None = None
        self._timeline: Timeline | None = None
        self.add_transition(None, None, duration=duration, mode=mode)
        for name, values in (states or {}).items():
            self.add_state(name, values)
        if state is not None:
            self.jump(state)

    @property
    def states(self) -> tuple[str, ...]:
        """The names of the states, in the order in which they were added."""
        return tuple(self._states)

    @property
    def state(self) -> str | None:
        """The state that it is in or on its way to. Setting it is the same as `go`."""
        return self._state

    @state.setter
    def state(self, name: str) -> None:
        self.go(name)

    @property
    def timeline(self) -> Timeline | None:
        """The animation that the last `go` started, or None before the first and after a `jump`."""
        return self._timeline

    def add_state(self, name: str, values: Values) -> None:
        """Define a state, or define it anew. Properties that it does not name are left alone by it."""
        if not isinstance(values, Mapping) or not all(isinstance(each, Mapping) for each in values.values()):
            raise InvalidValueError(f"state {name!r} must be {{object: {{property: value}}}}, not {values!r}")
        self._states[string(name, "a state's name")] = {
            (target, key): property_of(target, key).check(value, key)
            for target, properties in values.items()
            for key, value in properties.items()
        }

    def add_transition(
        self,
        source: str | None,
        target: str | None,
        *,
        duration: float | None = None,
        mode: Mode | None = None,
        delay: float = 0.0,
        stagger: float = 0.0,
        animation: Callable[[], Timeline] | None = None,
    ) -> None:
        """Say how to get from `source` to `target`. None stands for any state; the closest match is used.

        Each object sets off `stagger` seconds after the one before. `animation()` makes a timeline to play as well,
        and the properties that it drives are left to it.
        """
        for name in (source, target):
            if name is not None:
                self._values(name)
        if animation is not None and not callable(animation):
            raise InvalidValueError(f"animation must be a function that returns a timeline, not {animation!r}")
        usual = self._rules.get((None, None))
        if usual is not None and duration is None and not hasattr(mode, "duration"):
            duration = usual.duration
        mode = mode if mode is not None else DEFAULT_MODE if usual is None else usual.mode
        curve(mode)
        duration = within(default_duration(duration, mode), "duration")
        self._rules[source, target] = _Rule(
            duration, mode, within(delay, "delay"), within(stagger, "stagger"), animation
        )

    def go(self, name: str) -> Timeline:
        """Set off for a state from wherever the objects are. If they are on their way there, they carry on."""
        values = self._values(name)
        if name == self._state and self._timeline is not None and self._timeline.is_playing:
            return self._timeline
        for target, _ in values:  # before the state changes
            target._node.check_usable()
        pairs = (self._state, name), (None, name), (self._state, None), (None, None)
        rule = next(self._rules[pair] for pair in pairs if pair in self._rules)
        members: list[Timeline] = [] if rule.animation is None else [TransitionGroup(rule.animation())]
        for each in members[0]._family() if members else ():
            if isinstance(each, Transition):
                for key in each.properties:
                    values.pop((each.target, key), None)
        turns: dict[PropertyObject, int] = {}
        at_once = {pair: values.pop(pair) for pair in list(values) if not can_drive(property_of(*pair))}
        for (target, key), value in values.items():
            delay = turns.setdefault(target, len(turns)) * rule.stagger
            members.append(PropertyTransition(target, key, value, duration=rule.duration, mode=rule.mode, delay=delay))
        timeline = TransitionGroup(members, delay=rule.delay)

        @timeline.completed.connect
        def arrive() -> None:
            if self._timeline is timeline:
                self.arrived.emit(name)

        for (target, key), value in at_once.items():
            setattr(target, key, value)
        old, self._timeline = self._timeline, timeline
        self._enter(name)
        if self._timeline is not timeline:  # a handler has gone elsewhere
            timeline._outcome = False
        elif any(each._owner is not None for each in timeline._family()):
            timeline.start()  # first, so that springs keep their velocity
        else:
            timeline._outcome = True
            arrive()
        if old is not None:
            old.cancel()
        return timeline

    def jump(self, name: str) -> None:
        """Give the objects a state's values at once, with no animation."""
        values, old = self._values(name), self._timeline
        self._timeline = None
        for (target, key), value in values.items():
            setattr(target, key, value)
        if old is not None:
            old.cancel()
        self._enter(name)
        if self._state == name:
            self.arrived.emit(name)

    def _enter(self, name: str) -> None:
        if name != self._state:
            self._state = name
            self.changed.emit(name)

    def _values(self, name: str) -> dict[tuple[PropertyObject, str], Any]:
        """A copy of a state's values, less those of destroyed actors."""
        if name not in self._states:
            raise InvalidValueError(f"there is no state {name!r}{suggestion(str(name), self._states)}")
        items = self._states[name].items()
        return {key: value for key, value in items if not key[0]._node.dead}
