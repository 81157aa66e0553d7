"""Timelines that play other timelines: together, or one after another."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Unpack

from renderlist import InvalidValueError, UsageError
from renderlist.base.checks import within

from .clock import Step
from .playhead import Playhead
from .timeline import Timeline, Timing

MAX_DEPTH = 64


class _Composite(Timeline):
    __slots__ = ("_depth", "_members", "_plan", "_running")

    def __init__(self, members: list[Timeline], offsets: Iterable[float], timing: Timing) -> None:
        if len(set(members)) < len(members):
            raise InvalidValueError("a timeline can be in a group only once")
        for member in members:
            if member._parent is not None or member._live:
                raise UsageError(f"{member!r} is already {'running' if member._parent is None else 'in a group'}")
        self._depth: int = 1 + max((each._depth for each in members if isinstance(each, _Composite)), default=0)
        if self._depth > MAX_DEPTH:
            raise InvalidValueError(f"groups can be nested only {MAX_DEPTH} deep")
        self._members, self._running = tuple(members), 0
        # In the order in which they take their properties, so that the last to begin has the last word.
        self._plan = sorted(zip(offsets, members, strict=False), key=lambda pair: pair[0] + pair[1]._delay)
        duration = max((offset + member.total_duration for offset, member in self._plan), default=0.0)
        if duration == math.inf and timing.get("backward"):
            raise InvalidValueError("a group with an endless member cannot run backward")
        super().__init__(duration, **timing)
        for member in members:
            member._parent = self
            self._has_hold |= member._has_hold

    @property
    def members(self) -> tuple[Timeline, ...]:
        """The timelines that it plays, in the order in which they were given."""
        return self._members

    def _may_last(self, duration: float) -> bool:
        return True

    def _subject(self) -> str:
        telling = [each for each in self._members if each.is_endless] or self._members
        more = len(self._members) - len(telling[:3])
        return f" of {', '.join(map(repr, telling[:3])) or 'nothing'}{f' and {more} more' if more else ''}"

    def _family(self) -> Iterator[Playhead]:
        for member in self._members:
            yield from member._family()
        yield self

    def _beginnings(self, offset: float, holds: bool) -> Iterator[tuple[float, Timeline, bool]]:
        # A group that runs backward winds all its members to their ends as it begins.
        for start, member in () if self._backward else self._plan:
            yield from member._beginnings(offset + self._delay + start, holds or self._hold)

    def _reset(self, again: bool) -> None:
        self._running = len(self._members)

    def _open(self, sense: int, step: Step) -> None:
        # Wind the members back to just outside the pass.
        seeking, step.seeking = step.seeking, True
        self._drive_members(0.0 if sense > 0 else self._duration, 0.0, -sense, -sense, step)
        step.seeking = seeking

    def _show(self, local: float, rate: float, sense: int, step: Step) -> None:
        way = (1 if local >= self._local else -1) if step.seeking and local != self._local else sense
        self._drive_members(local, rate, sense, way, step)

    def _drive_members(self, local: float, rate: float, sense: int, way: int, step: Step) -> None:
        for offset, member in self._plan[::way]:
            if member._live:
                member._drive(local - offset, rate, sense, step)

    def _member_left(self, step: Step) -> None:
        self._running -= 1
        if not self._running or (self.is_endless and self._passes == 1 and not self._has_endless_member()):
            self._abandon(step)

    def _has_endless_member(self) -> bool:
        return any(each._live and each.is_endless for each in self._members)


def _flatten(members: tuple[Timeline | Iterable[Timeline], ...]) -> list[Timeline]:
    flat = [each for member in members for each in (member if isinstance(member, Iterable) else (member,))]
    for each in flat:
        if not isinstance(each, Timeline):
            raise InvalidValueError(f"a group holds timelines and transitions, not {each!r}")
    return flat


class TransitionGroup(_Composite):
    """Plays its members together, each `stagger` seconds later than the one before. It lasts until all are over."""

    __slots__ = ()

    def __init__(self, *members: Timeline | Iterable[Timeline], stagger: float = 0.0, **timing: Unpack[Timing]) -> None:
        flat, stagger = _flatten(members), within(stagger, "stagger", 0, 1e6)
        super().__init__(flat, [index * stagger for index in range(len(flat))], timing)


class TransitionSequence(_Composite):
    """Plays its members one after another. A plain `Timeline` among them is a pause."""

    __slots__ = ()

    def __init__(self, *members: Timeline | Iterable[Timeline], **timing: Unpack[Timing]) -> None:
        flat = _flatten(members)
        for member in flat[:-1]:
            if member.is_endless:
                raise InvalidValueError(f"nothing can come after {member!r}")
        super().__init__(flat, accumulate((member.total_duration for member in flat), initial=0.0), timing)
