"""One property of one object on its way from one value to another.

Between two appointments of its timeline, a track's value is a function of the clock alone:

    u = clamp(place + rate * (now - since), 0, 1)
    value = base + gain * curve(u) + kick * coast(u)

Getters work that out for one track, and `AnimationColumns` for all at once. Nothing is accumulated, so the two agree.
"""

from __future__ import annotations

from typing import Any, Protocol

from renderlist import InvalidValueError
from renderlist.resources.path import morph_between

from ..core.properties import Property
from ..core.signals import report
from .clock import Clock, Step
from .easing import Curve, Spring, coast, linear
from .values import allowed, span

#: Stands for a value that is not known, and equals none.
UNKNOWN: Any = object()
_NEAR = 1e-9


class Driver(Protocol):
    """The transition that a track belongs to."""

    _clock: Clock | None

    def _root(self) -> object: ...

    def _lose(self, track: Track, step: Step) -> None: ...


class Track:
    __slots__ = (
        "base",
        "curve",
        "ends",
        "first",
        "gain",
        "kick",
        "last",
        "lost",
        "place",
        "prop",
        "rate",
        "shown",
        "since",
        "transition",
    )

    #: Set only while the track drives its property, so that a finished transition is part of no reference cycle.
    transition: Driver

    def __init__(self, prop: Property[Any]) -> None:
        self.prop = prop
        self.place = self.rate = self.since = 0.0
        #: Whether the user, or a transition of another group, has taken the property.
        self.lost = False
        #: The last value that was announced.
        self.shown = self.first = UNKNOWN

    def aim(self, first: Any, last: Any, curve: Curve) -> None:
        self.first, self.last, self.curve = first, last, curve
        self.kick: Any = 0.0
        ends = self.ends = (first, last, float) if type(first) is type(last) is float else span(first, last)
        self.base: Any = None if ends is None else ends[0]
        self.gain: Any = None if ends is None else ends[1] - ends[0]

    def value(self, now: float) -> Any:
        u = self.place + self.rate * (now - self.since)
        if u <= _NEAR:
            return self.first
        if u >= 1 - _NEAR:
            return self.last
        if self.ends is not None:
            point = self._point(u)
            try:
                return allowed(self.prop, point, self.ends)
            except InvalidValueError:
                pass  # the property takes only certain numbers
        return self.last if self._eased(u) >= 0.5 else self.first

    def velocity(self, now: float) -> Any:
        """In the units of `base`, each second."""
        u = self.place + self.rate * (now - self.since)
        if self.first is UNKNOWN or self.ends is None or not self.rate or not 0 <= u <= 1:
            return 0.0
        before, after = max(u - 1e-5, 0.0), min(u + 1e-5, 1.0)
        return (self._point(after) - self._point(before)) / (after - before) * self.rate

    def _point(self, u: float) -> Any:
        point = self.base + self.gain * self._eased(u)
        return point + self.kick * float(coast(self.curve, u)) if type(self.curve) is Spring else point

    def _eased(self, u: float) -> float:
        try:
            return float(self.curve(u))
        except Exception as error:
            self.curve = linear  # so that a faulty function is reported once, and the property still arrives
            report(error)
            return u


class MorphTrack(Track):
    """A track from one `Path` to another. What it eases is the fraction of the way between them."""

    __slots__ = ()

    def aim(self, first: Any, last: Any, curve: Curve) -> None:
        super().aim(0.0, 1.0, curve)
        self.first, self.last, self.ends = first, last, (0.0, 1.0, morph_between(first, last))
