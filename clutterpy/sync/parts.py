"""Markers that an actor's `paint` makes below its own, for content that changes or moves piece by piece."""

from __future__ import annotations

from renderlist import Marker

from ..core.node import Copy, Host, Node


class Part(Copy):
    """The owner of such a marker. It leaves the stage with its actor, as a copy does, but is in no list of copies.

    If the engine scraps its entries, it is `dirty` and its actor paints again.
    """

    __slots__ = ()

    def __init__(self, node: Node, host: Host, under: Marker, index: int | None = None) -> None:
        self.node, self.host, self.clone, self.dirty, self.size = node, host, None, 0, None
        self.marker = under.add_child(self, index)

    def forget(self) -> None:
        pass


class Extra(Part):
    """The owner of a marker that the toolkit adds after an actor's children, such as its mask."""

    __slots__ = ("shown",)

    def __init__(self, node: Node, host: Host, shown: object) -> None:
        self.node, self.host, self.clone, self.dirty, self.size, self.marker = node, host, None, 0, None, None
        #: What the marker was recorded from; None if it must be recorded again.
        self.shown = shown
