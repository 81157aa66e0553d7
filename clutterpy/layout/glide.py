"""Eases a child from the box that it had to the one that its manager now gives it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..node import Node
from .changes import forget_box
from .depth import new_epoch
from .state import Box, state_of


class Glide:
    """A child's way from `start` to `target`. It is at rest when it has no timer."""

    __slots__ = ("began", "shown", "start", "target", "timer")

    def __init__(self, box: Box) -> None:
        self.start = self.shown = self.target = box
        self.began = 0.0
        self.timer: Any = None


def ease(node: Node, target: Box, duration: float, curve: Callable[[float], float]) -> Box:
    """The box to show now. A child that is new to its parent or its stage starts at its target."""
    state = state_of(node)
    glide = state.glide
    if glide is None or node.mirror is None or node.size is None or state.slot is None:
        state.glide = None if state.slot is None else Glide(target)
        return target
    stage = node.mirror.stage
    share = min((stage.time - glide.began) / duration, 1.0) if glide.timer is not None else 1.0
    progress = float(curve(share)) if share < 1.0 else 1.0
    x, y, width, height = (a + (b - a) * progress for a, b in zip(glide.start, glide.target, strict=True))
    glide.shown = (x, y, max(width, 0.0), max(height, 0.0)) if share < 1.0 else glide.target
    if target != glide.target:
        glide.start, glide.target, glide.began = glide.shown, target, stage.time
        if glide.timer is None:

            def step(_: float) -> None:
                if node.layout is not state or state.glide is not glide or stage.time - glide.began >= duration:
                    glide.timer.cancel()
                    glide.timer = None
                new_epoch()
                forget_box(node)

            glide.timer = stage.call_each_frame(step)
    return glide.shown
