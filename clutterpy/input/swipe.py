"""A quick stroke in one direction."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Unpack

from renderlist.base.choice import Choice

from ..core.checks import length
from ..core.events import PointerEvent, PressEvent, ReleaseEvent
from ..core.properties import Property, with_defaults
from ..core.signals import SignalSlot
from .stroke import Stroke
from .trail import Trail, travel


class SwipeDirection(Choice):
    """The direction in which the pointer moved in a swipe."""

    LEFT = "left"
    """The pointer moved to the left."""
    RIGHT = "right"
    """The pointer moved to the right."""
    UP = "up"
    """The pointer moved towards the top."""
    DOWN = "down"
    """The pointer moved towards the bottom."""


class SwipeAction(Stroke):
    """Recognises a stroke that is long enough, and is still moving that way when it is let go. It moves nothing."""

    __slots__ = ("_start", "_trail", "_velocity")

    min_distance = Property(length, 24.0)
    """How far a stroke must go to be a swipe, in logical pixels of the parent's space."""
    min_speed = Property(length, 200.0)
    """How fast a stroke must still be going when it is let go, in logical pixels a second."""

    swiped = SignalSlot[[SwipeDirection]]()
    """Emitted with the direction of a stroke that counts as a swipe, just before `ended`."""

    def __init__(self, **properties: Unpack[SwipeActionKeywords]) -> None:
        self._trail: Trail | None = None
        self._start = self._velocity = 0.0, 0.0
        super().__init__(**with_defaults(properties))

    @property
    def velocity(self) -> tuple[float, float]:
        """The speeds right and down with which the last stroke was let go, in logical pixels a second."""
        return self._velocity

    def _begin(self, press: PressEvent) -> None:
        self._trail, self._start = Trail(press), press.window_position

    def _follow(self, event: PointerEvent) -> None:
        if self._trail is not None:
            self._trail.add(event)

    def _finish(self, event: ReleaseEvent) -> None:
        self._follow(event)
        trail, self._trail = self._trail, None
        if trail is None or self.actor is None:
            return
        space = self._space(self.actor)
        way = self._along(*travel(self._start, event, space))
        self._velocity = self._along(*trail.velocity(event.time, space))
        axis = int(abs(way[1]) > abs(way[0]))
        speed = self._velocity[axis] * math.copysign(1, way[axis])
        if abs(way[axis]) >= self.min_distance and speed >= self.min_speed and not event.is_stopped:
            self.swiped.emit(list(SwipeDirection)[2 * axis + (way[axis] > 0)])

    def _abandon(self) -> None:
        self._trail = None


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..core.observable import Bindable
    from .stroke import StrokeKeywords

    class SwipeActionKeywords(StrokeKeywords, total=False):
        min_distance: Bindable[float]
        min_speed: Bindable[float]
else:
    SwipeActionKeywords = dict
