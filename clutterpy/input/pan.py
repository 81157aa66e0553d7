"""Panning, and the momentum that follows a flick."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Unpack

from renderlist.base.checks import finite

from ..core.checks import between, flag, optional
from ..core.events import PointerEvent, PressEvent, ReleaseEvent
from ..core.properties import Property, with_defaults
from ..core.signals import SignalSlot
from ..core.transform import pose
from ..layout import engine
from .stroke import Stroke, an_actor
from .trail import Trail, travel

if TYPE_CHECKING:
    from ..animation.clock import Timer
    from ..core.forward import Actor

# Logical pixels a second: the least that starts momentum, where it ends, and the most.
_FLICK, _REST, _FASTEST = 50.0, 8.0, 8000.0


class PanAction(Stroke):
    """Slides `content` with the pointer, by changing its translation, as a map is dragged about."""

    __slots__ = ("_momentum_timer", "_trail", "_velocity")

    content = Property(optional(an_actor), None)
    """The actor that is slid. With None, the action only emits its signals."""
    confined = Property(flag, True)
    """Whether the content stops where its edges meet those of its parent.

    If a `PinchAction` on the same actor has the same content, the pinch is confined too, and the edges are those of
    the upright box round the content as it is scaled and turned.
    """
    momentum = Property(flag, True)
    """Whether the content glides on when it is let go while moving."""
    friction = Property(between(0.1, 1000), 3.0)
    """How quickly a glide slows down. It covers its first speed, in pixels a second, divided by this."""

    panned = SignalSlot[[float, float]]()
    """Emitted at each step of a pan or a glide, with the distances right and down in the actor's space."""
    stopped = SignalSlot[[]]()
    """Emitted when the pan has ended, and so has any glide after it."""

    def __init__(self, **properties: Unpack[PanActionKeywords]) -> None:
        self._momentum_timer: Timer | None = None
        self._trail: Trail | None = None
        self._velocity = 0.0, 0.0
        super().__init__(**with_defaults(properties))

    @property
    def is_gliding(self) -> bool:
        """Whether the content is still moving after it was let go."""
        return self._momentum_timer is not None

    @property
    def velocity(self) -> tuple[float, float]:
        """The speeds right and down, in logical pixels a second in the actor's space.

        They are those of the pointer during a pan, of the release in `ended`, and of the glide afterwards.
        """
        if self._trail is None or self.actor is None or self.actor.stage is None:
            return self._velocity
        return self._along(*self._trail.velocity(self.actor.stage.time, self.actor))

    def pan_by(self, dx: float, dy: float) -> tuple[float, float]:
        """Pan as the pointer would, for the wheel or keys. Returns how far the content could go.

        `pan_by(0, 0)` brings zoomed content back within its bounds, after the program has scaled it.
        """
        self._node.check_usable()
        dx, dy = self._along(finite(dx, "dx"), finite(dy, "dy"))
        content = self.content
        if content is not None and not content.is_destroyed:
            x, y = content.translation_x + dx, content.translation_y + dy
            if self.confined and any(each._zooms(content) for each in (self._host and self._host.input) or ()):
                x, y = confined_translation(content, x, y)
            elif self.confined and (view := content.parent) is not None:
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
        self._trail = Trail(press)

    def _follow(self, event: PointerEvent) -> None:
        if self._trail is not None:
            self.pan_by(*travel(self._trail.add(event), event, self.actor))

    def _finish(self, event: ReleaseEvent) -> None:
        self._follow(event)
        (vx, vy), self._trail = self.velocity, None
        speed = math.hypot(vx, vy)
        rate = _FASTEST / max(speed, _FASTEST)
        self._velocity = vx * rate, vy * rate
        if self.momentum and speed >= _FLICK and self.actor is not None and self.actor.stage is not None:
            self._momentum_timer = self.actor.stage.call_each_frame(self._slide)

    def _abandon(self) -> None:
        self._trail = None

    def on_release(self, event: ReleaseEvent) -> None:
        panning = self.is_active
        super().on_release(event)
        if panning and not self.is_gliding:
            self._velocity = 0.0, 0.0
            self.stopped.emit()

    def on_cancel(self) -> None:
        panning = self.is_active
        super().on_cancel()
        if panning:
            self.stopped.emit()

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
        if self.is_gliding:
            self._velocity = vx * kept, vy * kept
        if kept == last or (reach > 1e-6 and not dx and not dy):
            self._stop_momentum()

    def _stop_momentum(self) -> None:
        timer, self._momentum_timer = self._momentum_timer, None
        if timer is not None:
            timer.cancel()
            self._velocity = 0.0, 0.0
            if not self._releasing:
                self.stopped.emit()


def confined_translation(content: Actor, x: float, y: float) -> tuple[float, float]:
    """The nearest translation at which the box round the scaled and turned content covers its parent."""
    if (view := content.parent) is None:
        return x, y
    left, top, width, height = box = engine.allocation(content._node)
    matrix = pose(content._node.current() | {"translation_x": 0.0, "translation_y": 0.0}, *box)
    xs, ys, _ = zip(*(matrix.apply(across, down) for across in (0, width) for down in (0, height)), strict=True)
    return (
        _confined(x, min(xs), max(xs), view.width, left + width / 2),
        _confined(y, min(ys), max(ys), view.height, top + height / 2),
    )


def _confined(shift: float, start: float, end: float, room: float, home: float) -> float:
    """On an axis where the content is too small to cover the room, it stays inside, centred where layout put it."""
    if end - start < room:
        shift = home - (start + end) / 2
    least, most = sorted((0.0 - start, room - end))
    return min(max(shift, least), most)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..core.observable import Bindable
    from .stroke import StrokeKeywords

    class PanActionKeywords(StrokeKeywords, total=False):
        content: Bindable[Actor | None]
        confined: Bindable[bool]
        momentum: Bindable[bool]
        friction: Bindable[float]
else:
    PanActionKeywords = dict
