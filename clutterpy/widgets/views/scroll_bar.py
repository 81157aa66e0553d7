"""The bars of a scroll view."""

from __future__ import annotations

from collections.abc import Callable

from ...core.events import MotionEvent, PointerEvent, PressEvent
from ..widget import Widget
from .handle import TrackHandleBase

THICKNESS = 12.0
_MARGIN, _SHORTEST = 3.0, 28.0


def _stay(position: float) -> None:
    """What moving a destroyed bar does."""


class ScrollBar(TrackHandleBase):
    """It lies over the content. A press on the track brings the thumb there; either can then be dragged."""

    __slots__ = ("_grip", "_move", "_place", "_thumb", "axis")

    def __init__(self, axis: int, move: Callable[[float], None]) -> None:
        self.axis, self._move = axis, move
        #: The part of the content that shows, and how far along it is; both from 0 to 1.
        self._place = 1.0, 0.0
        self._grip: float | None = None
        self._thumb = Widget(role="none", classes="thumb", x=_MARGIN, y=_MARGIN, width=6, height=6)
        name = "Vertical scroll bar" if axis else "Horizontal scroll bar"
        super().__init__(role="scroll-bar", accessible_name=name, visible=False, reactive=True, children=[self._thumb])
        self.toggle_state("vertical", bool(axis))
        self.allocation_changed.connect(lambda box: self.show(*self._place))
        self.pressed.connect(self._press)
        self.pointer_moved.connect(self._drag)
        self.released.connect(self._release)
        self.pointer_cancelled.connect(self._release)

    @property
    def accessible_value(self) -> float:
        return self._place[1]

    def move_to(self, position: float) -> None:
        self._move(position)

    def show(self, share: float, along: float) -> None:
        self._place = share, along
        if self.visible and (stage := self.stage) is not None:
            length, travel = self._lengths()
            offset = round(self._turned(along) * travel * stage.scale_factor) / stage.scale_factor
            if self.axis:
                self._thumb.height, self._thumb.translation_y = length, offset
            else:
                self._thumb.width, self._thumb.translation_x = length, offset

    def _break_cycles(self) -> None:
        super()._break_cycles()
        self._move = _stay

    def _lengths(self) -> tuple[float, float]:
        """That of the thumb, and how far it can go."""
        track = max((self.height if self.axis else self.width) - 2 * _MARGIN, 0.0)
        length = min(max(round(track * self._place[0]), _SHORTEST), track * 0.95)
        return length, track - length

    def _turned(self, along: float) -> float:
        return 1 - along if self.is_right_to_left and not self.axis else along

    def _pointer(self, event: PointerEvent) -> float:
        return event.position_in(self)[self.axis] - _MARGIN

    def _press(self, event: PressEvent) -> None:
        if event.button == "left":
            event.stop()
            length, travel = self._lengths()
            grip = self._pointer(event) - self._turned(self._place[1]) * travel
            self._grip = grip if 0 <= grip <= length else length / 2
            self.toggle_state("pressed", True)
            if grip != self._grip:
                self._drag(event)

    def _drag(self, event: MotionEvent | PressEvent) -> None:
        if isinstance(event, MotionEvent) and "left" not in event.buttons:
            return self._release(None)
        if self._grip is not None and (travel := self._lengths()[1]):
            self.move_to(self._turned(min(max((self._pointer(event) - self._grip) / travel, 0.0), 1.0)))

    def _release(self, event: PointerEvent | None) -> None:
        self._grip = None
        self.toggle_state("pressed", False)
