"""The parts of `Actor` and `Stage` that concern time."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from renderlist.errors import within

from ..easing import Mode, curve
from ..node import Node
from ..properties import PropertyObject
from .clock import MIN_PERIOD, Clock, Timer


class Animatable(PropertyObject):
    __slots__ = ()

    def easing(self, seconds: float = 0.25, mode: Mode = "ease-out-cubic") -> AbstractContextManager[None]:
        """For now, properties set in the block arrive at once."""
        within(seconds, "seconds"), curve(mode)
        return nullcontext()


class Timed(PropertyObject):
    __slots__ = ()
    _clock: Clock

    def advance(self, seconds: float) -> None:
        """Move the stage's clock on."""
        self._node.check_usable()
        self._clock.advance(within(seconds, "seconds"))

    @property
    def time(self) -> float:
        """Seconds on the stage's clock."""
        return self._clock.now

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        """Call `callback()` once, after `seconds` on the stage's clock."""
        self._node.check_usable()
        return Timer(self._clock, callback, within(seconds, "seconds"), False)

    def call_every(self, seconds: float, callback: Callable[[], object]) -> Timer:
        """Call `callback()` each time that `seconds` have passed, until the timer is cancelled."""
        self._node.check_usable()
        return Timer(self._clock, callback, within(seconds, "seconds", MIN_PERIOD), True)

    def call_each_frame(self, callback: Callable[[float], object]) -> Timer:
        """Call `callback(seconds since the last frame)` at every step of the clock, until the timer is cancelled."""
        self._node.check_usable()
        return Timer(self._clock, callback, None, True)


def stage_changed(node: Node) -> None:
    """Called for a node with `motion` after it has joined or left a stage."""


def node_destroyed(node: Node) -> None:
    """Called for a node with `motion` as it is destroyed."""
