"""What drags, pans and swipes share: a press that becomes a gesture once it has moved far enough."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Unpack

from renderlist import InvalidValueError
from renderlist.base.choice import Choice

from ..core.checks import converted, length
from ..core.events import MotionEvent, PressEvent, ReleaseEvent
from ..core.properties import Property, with_defaults
from ..core.signals import SignalSlot
from .action import THRESHOLD, Action, status
from .interactive import Interactive

if TYPE_CHECKING:
    from ..core.forward import Actor


class DragAxis(Choice):
    """The directions in which a drag, a pan or a swipe may go."""

    BOTH = "both"
    """It may go in any direction."""
    X = "x"
    """It goes only left and right."""
    Y = "y"
    """It goes only up and down."""


def an_actor(value: Actor, name: str) -> Actor:
    if not isinstance(value, Interactive):
        raise InvalidValueError(f"{name} must be an Actor, not {value!r}")
    return value._node.owner


class Stroke(Action):
    """After `began` comes exactly one of `ended` and `cancelled`."""

    __slots__ = ("_press",)

    axis = Property(converted(DragAxis), DragAxis.BOTH)
    """The directions that the gesture follows. A stroke that starts mostly across them is left to other actions."""
    threshold = Property(length, THRESHOLD)
    """How far the pointer must move before the gesture begins, in logical pixels of the window."""
    is_active = status()
    """Whether the gesture has begun and has yet to end. It cannot be set."""

    began = SignalSlot[[PressEvent]]()
    """Emitted with the press, once the pointer has moved further than `threshold` from it."""
    ended = SignalSlot[[ReleaseEvent]]()
    """Emitted when a gesture that has begun is released."""
    cancelled = SignalSlot[[]]()
    """Emitted in place of `ended` when the gesture is cut short, as by `cancel` or by hiding the actor."""

    def __init__(self, **properties: Unpack[StrokeKeywords]) -> None:
        self._press: PressEvent | None = None
        super().__init__(**with_defaults(properties))

    def on_press(self, event: PressEvent) -> bool:
        self._press = event
        return True

    def on_motion(self, event: MotionEvent) -> None:
        press = self._press
        if press is not None and not self.is_active and self._has_begun(press, event):
            self.claim()
            if self._press is None:  # a pinch did not yield
                return
            self._tell("is_active", True)
            self.began.emit(press)
            if self.is_active and self._is_usable:
                self._begin(press)
        if self.is_active and self._is_usable:
            self._follow(event)

    def on_release(self, event: ReleaseEvent) -> None:
        self._press = None
        if self.is_active:
            try:
                self._finish(event)
            finally:
                self._tell("is_active", False)
                self.ended.emit(event)

    def on_cancel(self) -> None:
        self._press = None
        if self.is_active:
            self._abandon()
            self._tell("is_active", False)
            self.cancelled.emit()

    def _has_begun(self, press: PressEvent, event: MotionEvent) -> bool:
        if self.actor is None or math.dist(press.window_position, event.window_position) <= self.threshold:
            return False
        space = self._space(self.actor)
        (x0, y0), (x1, y1) = press.position_in(space), event.position_in(space)
        return math.hypot(*self._along(x1 - x0, y1 - y0)) >= max(abs(x1 - x0), abs(y1 - y0))

    def _along(self, dx: float, dy: float) -> tuple[float, float]:
        return 0.0 if self.axis == "y" else dx, 0.0 if self.axis == "x" else dy

    def _space(self, actor: Actor) -> Actor:
        """The actor in whose space the axes lie."""
        return actor.parent or actor

    def _begin(self, press: PressEvent) -> None:
        raise NotImplementedError

    def _follow(self, event: MotionEvent) -> None:
        raise NotImplementedError

    def _finish(self, event: ReleaseEvent) -> None:
        raise NotImplementedError

    def _abandon(self) -> None:
        """The gesture was cancelled."""


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..core.observable import Bindable
    from .action import ActionKeywords

    class StrokeKeywords(ActionKeywords, total=False):
        axis: Bindable[DragAxis | str]
        threshold: Bindable[float]
else:
    StrokeKeywords = dict
