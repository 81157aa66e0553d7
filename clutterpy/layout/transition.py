"""Eases a child from the box that it had to the one that its manager now gives it."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from ..animation.clock import Timer
from ..core.layout_state import Rect
from ..core.node import Node
from .changes import forget_box
from .state import state_of
from .trampoline import new_epoch


class BoxTransition:
    """A child's way from `start` to `target`. It is at rest when it has no timer."""

    __slots__ = ("began", "start", "target", "timer")

    def __init__(self, box: Rect) -> None:
        self.start = self.target = box
        self.began = -inf
        self.timer: Timer | None = None

    def at(self, time: float, duration: float, curve: Callable[[float], float]) -> Rect:
        if time - self.began >= duration - 1e-9:
            return self.target
        progress = float(curve(max(time - self.began, 0.0) / duration))
        x, y, width, height = (a + (b - a) * progress for a, b in zip(self.start, self.target, strict=True))
        return x, y, max(width, 0.0), max(height, 0.0)


def ease(node: Node, target: Rect, duration: float, curve: Callable[[float], float]) -> Rect:
    """The box to show now. A child that is new to its parent or its stage starts at its target."""
    state, host = state_of(node), node.host
    if state.last is None or host is None or state.slot is None or (node.size is None and node not in host.unmeasured):
        state.transition = None
        return target
    transition = state.transition or BoxTransition(state.last)
    state.transition = transition

    def step(_: float) -> None:
        if (
            state.transition is not transition
            or node.host is not host
            or host.now() - transition.began >= duration - 1e-9
        ):
            assert transition.timer is not None
            transition.timer.cancel()
            transition.timer, transition.began = None, -inf
        new_epoch()
        forget_box(node)

    if target != transition.target:
        began = host.now() if host.changed_at is None else host.changed_at
        transition.start, transition.target, transition.began = transition.at(began, duration, curve), target, began
        if transition.timer is None and host.now() - began < duration:
            transition.timer = host.stage.call_each_frame(step)
    return transition.at(host.now(), duration, curve)
