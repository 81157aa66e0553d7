"""For controls that a finger works otherwise than a mouse, without a further action in their `actions`."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..core.events import MotionEvent, PressEvent, ReleaseEvent
from .action import THRESHOLD, Action
from .dispatcher import Dispatcher

if TYPE_CHECKING:
    from ..animation.clock import Timer
    from ..core.forward import Actor

_HOLD_TIME = 0.5


def follow(actor: Actor, event: PressEvent, action: Action) -> None:
    """From a handler of `pressed`, offer this one press to an action, as if it were the actor's."""
    node = actor._node
    pointer = node.host and node.host.service(Dispatcher).pointer_of(event)
    if pointer and pointer.buttons and action._contest is None:
        action._host = node
        pointer.offer(action, event)


class Tap(Action):
    """Tells of a press that nothing claimed and that stayed where it was: when it lifts, or has been held long."""

    __slots__ = ("_held", "_start", "_tapped", "_timer")

    def __init__(
        self, tapped: Callable[[ReleaseEvent], object] | None = None, held: Callable[[PressEvent], object] | None = None
    ) -> None:
        super().__init__()
        self._tapped, self._held, self._start = tapped, held, (0.0, 0.0)
        self._timer: Timer | None = None

    def on_press(self, event: PressEvent) -> bool:
        self._start = event.window_position
        if self._held is not None and self.actor is not None and self.actor.stage is not None:
            self._timer = self.actor.stage.call_later(_HOLD_TIME, lambda: self._hold(event))
        return True

    def on_motion(self, event: MotionEvent) -> None:
        if math.dist(self._start, event.window_position) > THRESHOLD:
            self.cancel()

    def on_release(self, event: ReleaseEvent) -> None:
        self.on_cancel()
        if self._tapped is not None and not event.is_stopped:
            self.claim()
            self._tapped(event)

    def on_cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _hold(self, event: PressEvent) -> None:
        if self._held is not None and self._is_usable:
            self.claim()
            self.cancel()
            self._held(event)
