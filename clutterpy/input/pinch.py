"""Zooming and turning with two fingers, or with Ctrl and the wheel."""

from __future__ import annotations

import cmath
import math
from typing import TYPE_CHECKING, Unpack

from ..core.checks import between, flag, length, optional
from ..core.events import MotionEvent, PointerEvent, PressEvent, ReleaseEvent, ScrollEvent, through_lens
from ..core.properties import Property, with_defaults
from ..core.signals import SignalSlot
from .action import THRESHOLD, Action, status
from .pan import PanAction, confined_translation
from .stroke import Stroke, an_actor
from .swipe import SwipeAction

if TYPE_CHECKING:
    from ..core.forward import Actor

_Point = tuple[float, float]
#: This much scrolling, five notches, doubles or halves the size.
_DOUBLING = 240.0
_a_scale = between(1e-6, 1e6)


class _Finger(Action):
    """Follows one press for a pinch."""

    __slots__ = ("_pinch", "applied", "point")

    def __init__(self, pinch: PinchAction) -> None:
        super().__init__()
        self._pinch, self._host = pinch, pinch._host
        #: Where it is in the window, and where it was when the pinch last took a step.
        self.point = self.applied = 0.0, 0.0

    def on_press(self, event: PressEvent) -> bool:
        # Of nested pinches, the innermost is meant.
        if event.pointer_kind != "touch" or any(isinstance(each, _Finger) for each in self._rivals()):
            return False
        self.point = event.window_position
        self._pinch._add(self)
        return True

    def on_motion(self, event: MotionEvent) -> None:
        self.point = event.window_position
        self._pinch._follow(event)

    def on_release(self, event: ReleaseEvent) -> None:
        self.point = event.window_position
        self._pinch._lift(self, event)

    def on_cancel(self) -> None:
        self._pinch._lift(self, None)

    def take_over(self) -> None:
        for other in filter(self._outlasts, self._rivals()):
            other.cancel()

    def _rivals(self) -> list[Action]:
        return [each for each in self._contest or () if each is not self]

    def _outlasts(self, other: Action) -> bool:
        """A second finger turns these into a pinch. One that is dragging a child or a slider stays with that."""
        return isinstance(other, PanAction | SwipeAction) or (isinstance(other, Stroke) and other._host is self._host)

    def _yield_to(self, claimant: Action) -> None:
        if not self._outlasts(claimant):
            self.cancel()
        elif len(self._pinch._fingers) == 2:
            claimant.cancel()


class PinchAction(Action):
    """Scales, turns and moves `content` so that it stays under two fingers.

    After `began` comes exactly one of `ended` and `cancelled`. Each step of Ctrl and the wheel is a whole pinch.
    """

    __slots__ = ("_center", "_fingers", "_rotation", "_scale")

    content = Property(optional(an_actor), None)
    """The actor that is scaled, turned and moved. With None, the action only emits its signals."""
    rotates = Property(flag, True)
    """Whether the content turns with the fingers, as well as being scaled."""
    min_scale = Property(_a_scale, 0.01)
    """The least `scale_x` that a pinch gives the content."""
    max_scale = Property(_a_scale, 100.0)
    """The greatest `scale_x` that a pinch gives the content."""
    wheel = Property(flag, True)
    """Whether the wheel zooms too while Ctrl is held, which is also what a trackpad's pinch sends."""
    threshold = Property(length, THRESHOLD)
    """How far a finger must move before the pinch begins, in logical pixels of the window."""
    is_active = status()
    """Whether the gesture has begun and has yet to end. It cannot be set."""

    began = SignalSlot[[PointerEvent]]()
    """Emitted when the pinch begins, with the event that began it."""
    pinched = SignalSlot[[float, float, tuple[float, float]]]()
    """Emitted at each step, with the step's factor of scale, its degrees clockwise, and the new `center`."""
    ended = SignalSlot[[PointerEvent]]()
    """Emitted when a finger is lifted from the pinch, and after each step of the wheel."""
    cancelled = SignalSlot[[]]()
    """Emitted when the pinch is cut short, as by `cancel` or by hiding the actor."""

    def __init__(self, **properties: Unpack[PinchActionKeywords]) -> None:
        self._fingers: list[_Finger] = []
        self._scale, self._rotation, self._center = 1.0, 0.0, (0.0, 0.0)
        super().__init__(**with_defaults(properties))

    @property
    def scale(self) -> float:
        """How many times further apart the fingers are than when the pinch began."""
        return self._scale

    @property
    def rotation(self) -> float:
        """The degrees that the fingers have turned clockwise since the pinch began. It may pass 180."""
        return self._rotation

    @property
    def center(self) -> tuple[float, float]:
        """The point half way between the fingers, in the actor's space."""
        return self._center

    def cancel(self) -> None:
        """Give up the pinch that is under way, if any. The content stays as it is."""
        self._node.check_usable()
        for finger in list(self._fingers):
            finger.cancel()

    @property
    def _is_confined(self) -> bool:
        others = (self._host and self._host.input) or ()
        return any(isinstance(each, PanAction) and each.confined and each.content is self.content for each in others)

    def _zooms(self, content: Actor) -> bool:
        return content is self.content

    def _follower(self) -> Action | None:
        return _Finger(self) if len(self._fingers) < 2 else None

    def _add(self, finger: _Finger) -> None:
        self._fingers.append(finger)
        for each in self._fingers:
            each.applied = each.point
        if len(self._fingers) == 2:
            self._fingers[0].take_over()

    def _lift(self, finger: _Finger, release: ReleaseEvent | None) -> None:
        try:
            if release is not None and self.is_active:
                self._follow(release)
        finally:
            self._fingers = [each for each in self._fingers if each is not finger]
            self._end(release)

    def _follow(self, event: PointerEvent) -> None:
        if len(fingers := list(self._fingers)) < 2:
            return
        if not self.is_active and any(math.dist(each.applied, each.point) > self.threshold for each in fingers):
            for each in fingers:
                each.claim()
            self._begin(event, _middle(*(through_lens(event, *each.applied) for each in fingers)))
        if not self.is_active or self.actor is None:
            return
        before = [through_lens(event, *each.applied) for each in fingers]
        after = [through_lens(event, *each.point) for each in fingers]
        space = self.actor.parent or self.actor
        old, new = _span(space, *before), _span(space, *after)
        if old and new and before != after:  # fingers on one spot have no angle
            for each in fingers:
                each.applied = each.point
            self._step(abs(new / old), math.degrees(cmath.phase(new / old)), _middle(*before), _middle(*after))

    def _on_wheel(self, event: ScrollEvent) -> None:
        if self.wheel and event.modifiers == {"ctrl"} and event.dy and not self.is_active:
            event.stop()
            self._begin(event, point := (event.x, event.y))
            try:
                self._step(2 ** min(max(-event.dy / _DOUBLING, -16), 16), 0.0, point, point)
            finally:
                self._end(event)

    def _begin(self, event: PointerEvent, point: _Point) -> None:
        self._scale, self._rotation = 1.0, 0.0
        self._center = (self.actor and self.actor.from_stage(*point)) or (0.0, 0.0)
        self._tell("is_active", True)
        self.began.emit(event)

    def _end(self, event: PointerEvent | None) -> None:
        if self.is_active:
            self._tell("is_active", False)
            if event is None:
                self.cancelled.emit()
            else:
                self.ended.emit(event)

    def _step(self, factor: float, degrees: float, start: _Point, end: _Point) -> None:
        """The centre has moved from `start` to `end`, which are on the stage."""
        self._scale, self._rotation = self._scale * factor, self._rotation + degrees
        if self.content is not None and not self.content.is_destroyed:
            self._transform(self.content, factor, degrees, start, end)
        if self.actor is not None:
            self._center = self.actor.from_stage(*end) or self._center
            self.pinched.emit(factor, degrees, self._center)

    def _transform(self, content: Actor, factor: float, degrees: float, start: _Point, end: _Point) -> None:
        if (parent := content.parent) is None or (held := content.from_stage(*start)) is None:
            return
        size = abs(content.scale_x)
        factor = min(max(size * factor, min(self.min_scale, size)), max(self.max_scale, size)) / size
        content.scale_x, content.scale_y = content.scale_x * factor, content.scale_y * factor
        if self.rotates and degrees:
            content.rotation_z += degrees
        if (now := parent.from_stage(*content.to_stage(*held))) and (wanted := parent.from_stage(*end)):
            x, y = content.translation_x + wanted[0] - now[0], content.translation_y + wanted[1] - now[1]
            if self._is_confined:
                x, y = confined_translation(content, x, y)
            content.translation_x, content.translation_y = x, y


def _middle(one: _Point, other: _Point) -> _Point:
    return (one[0] + other[0]) / 2, (one[1] + other[1]) / 2


def _span(space: Actor, one: _Point, other: _Point) -> complex:
    """From one point of the stage to another, in an actor's space."""
    start, end = space.from_stage(*one), space.from_stage(*other)
    return 0j if start is None or end is None else complex(*end) - complex(*start)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..core.observable import Bindable
    from .action import ActionKeywords

    class PinchActionKeywords(ActionKeywords, total=False):
        content: Bindable[Actor | None]
        rotates: Bindable[bool]
        min_scale: Bindable[float]
        max_scale: Bindable[float]
        wheel: Bindable[bool]
        threshold: Bindable[float]
else:
    PinchActionKeywords = dict
