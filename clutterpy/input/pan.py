"""Panning, and the momentum that follows a flick."""

from __future__ import annotations

import math
from collections import deque
from typing import TYPE_CHECKING, Unpack

from renderlist.base.checks import finite

from ..core.checks import between, flag, optional
from ..core.events import PointerEvent, PressEvent, ReleaseEvent, through_lens
from ..core.properties import Property, with_defaults
from ..core.signals import SignalSlot
from .stroke import Stroke, an_actor

if TYPE_CHECKING:
    from ..animation.clock import Timer
    from ..core.forward import Actor

# The speed at release is the mean over this many seconds before it.
_MEMORY = 0.1
# Logical pixels a second: the least that starts momentum, where it ends, and the most.
_FLICK, _REST, _FASTEST = 50.0, 8.0, 8000.0


class PanAction(Stroke):
    """Slides `content` with the pointer, by its translation. With no content there is only the `panned` signal."""

    __slots__ = ("_momentum_timer", "_samples", "_velocity")

    content = Property(optional(an_actor), None)
    confined = Property(flag, True, doc="Whether the content stops where its edges meet those of its parent.")
    momentum = Property(flag, True, doc="Whether it glides on after a flick.")
    friction = Property(between(0.1, 1000), 3.0, doc="A glide covers its first speed divided by this.")

    #: dx and dy in the actor's space, from the pointer or from a glide.
    panned = SignalSlot[[float, float]]()
    #: The pan has ended, and so has its glide.
    stopped = SignalSlot[[]]()

    def __init__(self, **properties: Unpack[PanActionKeywords]) -> None:
        self._momentum_timer: Timer | None = None
        self._samples: deque[tuple[float, float, float]] = deque(maxlen=256)
        self._velocity = 0.0, 0.0
        super().__init__(**with_defaults(properties))

    @property
    def is_gliding(self) -> bool:
        return self._momentum_timer is not None

    def pan_by(self, dx: float, dy: float) -> tuple[float, float]:
        """Pan as the pointer would, for the wheel or keys. Returns how far the content could go."""
        self._node.check_usable()
        dx, dy = self._along(finite(dx, "dx"), finite(dy, "dy"))
        content = self.content
        if content is not None and not content.is_destroyed:
            x, y = content.translation_x + dx, content.translation_y + dy
            if self.confined and (view := content.parent) is not None:
                box = content.allocation
                x = min(max(x, view.width - box.x2), -box.x1) if dx and box.width > view.width else x - dx
                y = min(max(y, view.height - box.y2), -box.y1) if dy and box.height > view.height else y - dy
            dx, dy = round(x - content.translation_x, 9), round(y - content.translation_y, 9)
            content.translation_x, content.translation_y = x, y
        if dx or dy:
            self.panned.emit(dx, dy)
        return dx, dy

    def cancel(self) -> None:
        """Give up the pan, or end its glide."""
        super().cancel()
        self._stop_momentum()

    def on_press(self, event: PressEvent) -> bool:
        if self.is_gliding:  # a press that catches moving content clicks nothing in it
            self.claim()
            self._stop_momentum()
        return super().on_press(event)

    def _space(self, actor: Actor) -> Actor:
        return actor

    def _begin(self, press: PressEvent) -> None:
        self._samples.clear()
        self._samples.append((press.time, *press.window_position))

    def _follow(self, event: PointerEvent) -> None:
        _, x, y = self._samples[-1]
        self._samples.append((event.time, *event.window_position))
        self.pan_by(*self._travel(x, y, event))

    def _finish(self, event: ReleaseEvent) -> None:
        self._follow(event)
        time, x, y = next(sample for sample in self._samples if event.time - sample[0] <= _MEMORY + 1e-9)
        dx, dy = self._along(*self._travel(x, y, event))
        speed = math.hypot(dx, dy) / (event.time - time) if event.time > time else 0.0
        if self.momentum and speed >= _FLICK and self.actor is not None and self.actor.stage is not None:
            rate = min(speed, _FASTEST) / math.hypot(dx, dy)
            self._velocity = dx * rate, dy * rate
            self._momentum_timer = self.actor.stage.call_each_frame(self._slide)

    def on_release(self, event: ReleaseEvent) -> None:
        panning = self.is_active
        super().on_release(event)
        if panning and not self.is_gliding:
            self.stopped.emit()

    def on_cancel(self) -> None:
        panning = self.is_active
        super().on_cancel()
        if panning:
            self.stopped.emit()

    def _travel(self, x: float, y: float, event: PointerEvent) -> tuple[float, float]:
        """Both ends are mapped now, so an actor that pans itself, or the camera, does not feed back."""
        actor, (x, y) = self.actor, through_lens(event, x, y)
        start, end = (None, None) if actor is None else (actor.from_stage(x, y), actor.from_stage(event.x, event.y))
        return (0.0, 0.0) if start is None or end is None else (end[0] - start[0], end[1] - start[1])

    def _slide(self, seconds: float) -> None:
        """Speed decays exponentially, and the step is its exact integral, so the frame rate does not matter."""
        if seconds <= 0:
            return
        vx, vy = self._velocity
        last = _REST / math.hypot(vx, vy)
        kept = max(math.exp(-self.friction * seconds), last)
        reach = (1 - kept) / self.friction
        dx, dy = self.pan_by(vx * reach, vy * reach) if self._is_usable else (0.0, 0.0)
        # An axis that has met an edge keeps its speed, so that the other slows down as it would have.
        self._velocity = vx * kept, vy * kept
        if kept == last or (reach > 1e-6 and not dx and not dy):
            self._stop_momentum()

    def _stop_momentum(self) -> None:
        timer, self._momentum_timer = self._momentum_timer, None
        if timer is not None:
            timer.cancel()
            if not self._releasing:
                self.stopped.emit()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..core.observable import Bindable
    from .stroke import StrokeKeywords

    class PanActionKeywords(StrokeKeywords, total=False):
        content: Bindable[Actor | None]
        confined: Bindable[bool]
        momentum: Bindable[bool]
        friction: Bindable[float]
