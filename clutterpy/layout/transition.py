"""Eases a child from the box that it had to the one that its manager now gives it."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Any

from ..core.node import Node
from .changes import forget_box
from .state import Box, state_of
from .trampoline import new_epoch


class Glide:
    """A child's way from `start` to `target`. It is at rest when it has no timer."""

    __slots__ = ("began", "start", "target", "timer")

    def __init__(self, box: Box) -> None:
        self.start = self.target = box
        self.began = -inf
        self.timer: Any = None

    def at(self, time: float, duration: float, curve: Callable[[float], float]) -> Box:
        if time - self.began >= duration - 1e-9:
            return self.target
        progress = float(curve(max(time - self.began, 0.0) / duration))
        x, y, width, height = (a + (b - a) * progress for a, b in zip(self.start, self.target, strict=True))
        return x, y, max(width, 0.0), max(height, 0.0)


def ease(node: Node, target: Box, duration: float, curve: Callable[[float], float]) -> Box:
    """The box to show now. A child that is new to its parent or its stage starts at its target."""
    state, mirror = state_of(node), node.mirror
    if state.last is None or mirror is None or node.size is None or state.slot is None:
        state.glide = None
        return target
    stage, glide = mirror.stage, state.glide or Glide(state.last)
    state.glide = glide

    def step(_: float) -> None:
        if state.glide is not glide or node.mirror is not mirror or stage.time - glide.began >= duration - 1e-9:
            glide.timer.cancel()
            glide.timer, glide.began = None, -inf
        new_epoch()
        forget_box(node)

    if target != glide.target:
        began = stage.time if mirror.changed_at is None else mirror.changed_at
        glide.start, glide.target, glide.began = glide.at(began, duration, curve), target, began
        if glide.timer is None and stage.time - began < duration:
            glide.timer = stage.call_each_frame(step)
    return glide.at(stage.time, duration, curve)
