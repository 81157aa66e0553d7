"""The part of `Actor` that concerns input."""

from __future__ import annotations

from ..node import Node
from ..properties import Property, PropertyObject, flag


class Interactive(PropertyObject):
    __slots__ = ()
    _node: Node

    reactive = Property(flag, False, doc="Whether pointer events can reach this actor.")

    def contains(self, x: float, y: float) -> bool:
        """Whether a point of the allocation, in the actor's own space, hits it. Override it for other shapes."""
        return True


def left_stage(node: Node) -> None:
    """Called for a node with `input` state just before it leaves its stage, or is destroyed."""
