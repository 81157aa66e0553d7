"""The parts of `Actor` and `Stage` that concern time."""

from __future__ import annotations

from renderlist.errors import within

from ..node import Node
from ..properties import PropertyObject
from .clock import Clock


class Animatable(PropertyObject):
    __slots__ = ()


class Timed(PropertyObject):
    __slots__ = ()
    _clock: Clock

    def advance(self, seconds: float) -> None:
        """Move the stage's clock on."""
        self._node.check_usable()
        self._clock.advance(within(seconds, "seconds"))


def stage_changed(node: Node) -> None:
    """Called for a node with `motion` after it has joined or left a stage."""


def node_destroyed(node: Node) -> None:
    """Called for a node with `motion` as it is destroyed."""
