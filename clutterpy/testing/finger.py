"""A finger that a test holds on the screen."""

from __future__ import annotations

from collections.abc import Callable
from typing import Self

from renderlist import InvalidValueError, UsageError
from renderlist.base.checks import numbers
from renderlist.base.help import describe_attributes

from ..actor import Actor, Point
from ..core import events

_Kind = type[events.PressEvent | events.MotionEvent | events.ReleaseEvent | events.CancelEvent]


@describe_attributes
class Finger:
    """A finger that `Driver.touch` has put down. It stays until `lift`, `cancel` or the end of its `with` block."""

    def __init__(
        self, id: int, point: Point, send: Callable[[events.Event], None], aim: Callable[[Actor | str | Point], Point]
    ) -> None:
        self._send, self._aim = send, aim
        self.id = id
        """The number that the finger's events have as their `pointer_id`."""
        self.position = point
        """The point of the window at which the finger is, in logical pixels."""
        self.is_down = True
        """Whether the finger still touches the screen."""
        self._tell(events.PressEvent)

    def __enter__(self) -> Self:
        """Lift the finger at the end of the `with` block, if it is still down."""
        return self

    def __exit__(self, *exception: object) -> None:
        if self.is_down:
            self.lift()

    def move(self, to: Actor | str | Point | None = None, *, by: Point | None = None) -> None:
        """Move the finger `to` a target or `by` an offset, in one step and no time."""
        __tracebackhide__ = True
        if (to is None) == (by is None):
            raise InvalidValueError("move needs either `to` or `by`")
        if to is None:
            dx, dy = numbers(by, 2, "by")
            to = self.position[0] + dx, self.position[1] + dy
        self._check_down()
        self.position = self._aim(to)
        self._tell(events.MotionEvent)

    def lift(self) -> None:
        """Take the finger off the screen, at the point where it is."""
        self._tell(events.ReleaseEvent)
        self.is_down = False

    def cancel(self) -> None:
        """Lose the touch, as when the system takes it for a gesture of its own."""
        self._tell(events.CancelEvent)
        self.is_down = False

    def _check_down(self) -> None:
        if not self.is_down:
            raise UsageError("this finger has left the screen; touch again for another")

    def _tell(self, kind: _Kind) -> None:
        self._check_down()
        self._send(kind(*self.position, pointer_id=self.id, pointer_kind=events.PointerKind.TOUCH))
