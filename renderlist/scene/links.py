"""The marker tree, as the tables see it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Self

from ..base import siblings


class MarkerLink:
    """The base of `Marker`: its row in the node table, and its place in the tree."""

    __slots__ = ("_children", "_key", "_parent", "_row", "_unplaced")

    #: -1 once it is removed.
    _row: int
    _parent: MarkerLink | None
    _children: list[Any] | None  # of the subclass; lists are invariant
    #: See `siblings`.
    _key: float
    #: Whether it is new or has moved, and the paint order does not show that yet.
    _unplaced: bool

    def _detach(self) -> None:
        assert self._parent and self._parent._children
        del self._parent._children[siblings.index_of(self._parent._children, self)]

    def _subtree(self) -> Iterator[Self]:
        stack = [self]
        while stack:
            marker = stack.pop()
            stack += marker._children or ()
            yield marker
