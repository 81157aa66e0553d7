"""Clicks, double clicks and long presses."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Unpack

from ..core.checks import length
from ..core.events import MotionEvent, PressEvent, ReleaseEvent
from ..core.properties import Property, with_defaults
from ..core.signals import SignalSlot
from .action import THRESHOLD, Action, status

if TYPE_CHECKING:
    from ..animation.clock import Timer


class ClickAction(Action):
    """Recognises a press and a release on the same actor. Of nested actors that have one, the innermost is clicked."""

    __slots__ = ("_start", "_timer")

    is_held = status()
    """Whether the actor is pressed, so that a release now would click. It cannot be set."""
    long_press_time = Property(length, 0.5)
    """The seconds for which a press must be held still to emit `long_pressed`."""

    clicked = SignalSlot[[ReleaseEvent]]()
    """Emitted when a press on the actor is released over it."""
    double_clicked = SignalSlot[[ReleaseEvent]]()
    """Emitted after `clicked`, on the second click of a quick series."""
    long_pressed = SignalSlot[[PressEvent]]()
    """Emitted when a press has been held still for `long_press_time`. If this has a handler, no click follows."""

    def __init__(self, **properties: Unpack[ClickActionKeywords]) -> None:
        self._timer: Timer | None = None
        self._start = 0.0, 0.0
        super().__init__(**with_defaults(properties))

    def on_press(self, event: PressEvent) -> bool:
        actor = self.actor
        if actor is None or actor.stage is None or event.target is None or not event.target.is_enabled:
            return False
        if any(isinstance(other, ClickAction) and other.actor is not actor for other in self._contest or ()):
            return False
        self._start = event.window_position
        if self.long_pressed:
            self._timer = actor.stage.call_later(self.long_press_time, lambda: self._held_long(event))
        self._tell("is_held", True)
        return True

    def on_motion(self, event: MotionEvent) -> None:
        if math.dist(self._start, event.window_position) > THRESHOLD:
            self._stop_timer()

    def on_release(self, event: ReleaseEvent) -> None:
        over = self._host in self._over
        self.on_cancel()
        if over and self.actor is not None and not event.is_stopped:
            self.clicked.emit(event)
            if event.click_count == 2 and self.actor is not None:
                self.double_clicked.emit(event)

    def on_cancel(self) -> None:
        self._stop_timer()
        self._tell("is_held", False)

    def _pointer_crossed(self) -> None:
        self._tell("is_held", self._host in self._over)

    def _held_long(self, event: PressEvent) -> None:
        self._timer = None
        if self.is_held and self._is_usable:
            self.claim()
            self.cancel()
            self.long_pressed.emit(event)

    def _stop_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..core.observable import Bindable
    from .action import ActionKeywords

    class ClickActionKeywords(ActionKeywords, total=False):
        long_press_time: Bindable[float]
else:
    ClickActionKeywords = dict
