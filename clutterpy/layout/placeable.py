"""The part of `Actor` that concerns position and size."""

from __future__ import annotations

from typing import Any, NamedTuple

from ..node import Dirty, Node
from ..properties import Property, PropertyObject, length, number, optional
from . import engine


class Allocation(NamedTuple):
    """An actor's box in its parent, before transforms."""

    x1: float
    y1: float
    x2: float
    y2: float

    @property
    def width(self) -> float:
        return self.x2 - self.x1

    @property
    def height(self) -> float:
        return self.y2 - self.y1


class Extent(Property[float]):
    """A width or height. It reads as the allocated one, and None sets it back to the natural one."""

    def __init__(self, index: int) -> None:
        check: Any = optional(length)
        super().__init__(check, -1.0, Dirty.GEOMETRY)
        self._index = index

    def __get__(self, instance: Any, owner: type) -> Any:
        return self if instance is None else engine.allocation(instance._node)[self._index]


class Placeable(PropertyObject):
    __slots__ = ()
    _node: Node

    x = Property(number, 0.0, Dirty.GEOMETRY)
    y = Property(number, 0.0, Dirty.GEOMETRY)
    width = Extent(2)
    height = Extent(3)

    @property
    def allocation(self) -> Allocation:
        x, y, width, height = engine.allocation(self._node)
        return Allocation(x, y, x + width, y + height)

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        """The natural size of what the actor itself paints. Override it; a side that is given is already decided."""
        return 0.0, 0.0

    def queue_relayout(self) -> None:
        """Say that `content_size` would now answer differently."""
        self._node.check_usable()
        engine.invalidate(self._node)

    def _geometry_changed(self, name: str) -> None:
        if self._node.box is not None:
            engine.invalidate(self._node)
