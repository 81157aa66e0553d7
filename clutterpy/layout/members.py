"""The children that a manager lays out, kept from one layout to the next.

A change to a child drops only that child and those after it. Managers keep running totals over the rest, so a long
container that grows at its end is not measured or arranged from the start again.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from renderlist.base import siblings

from ..core.node import Node
from .child import LayoutChild
from .state import state_of

T = TypeVar("T")
#: With fewer children, keeping totals costs more than it spares.
MANY = 16
# A window that is being resized asks for ever new totals.
_MAX_TOTALS, _MAX_CHECKPOINTS = 12, 4


class Members(list[LayoutChild]):
    __slots__ = ("_first", "_mirror_width", "_placed", "_placed_for", "_placing_for", "is_complete", "totals")

    def __init__(self) -> None:
        self.is_complete = False
        #: For each key, pairs of a count of members and the total over that many, by rising count.
        self.totals: dict[Hashable, list[tuple[int, Any]]] | None = None
        #: How many members still have their slots from the last arrangement, and what those slots depend on.
        self._placed = self._first = 0
        self._placed_for: Hashable = None
        self._placing_for: Hashable = None
        self._mirror_width: float | None = None

    def changed(self, child: Node) -> None:
        self.is_complete, key = False, siblings.key_of
        if self and key(self[-1]._node) >= key(child):
            kept = bisect_left(self, key(child), key=lambda member: key(member._node))
            del self[kept:]
            self._placed = min(self._placed, kept)
            for checkpoints in self.totals.values() if self.totals else ():
                while checkpoints and checkpoints[-1][0] > kept:
                    checkpoints.pop()

    removed = changed

    def checkpoints(self, key: Hashable) -> list[tuple[int, Any]]:
        if (totals := self.totals) is None:
            totals = self.totals = {}
        checkpoints = totals[key] = totals.pop(key, [])
        if len(totals) > _MAX_TOTALS:
            del totals[next(iter(totals))]
        return checkpoints

    def begin_arranging(self, mirror_width: float | None) -> None:
        self._first, self._placing_for, self._mirror_width = 0, None, mirror_width

    def end_arranging(self, container: Node) -> tuple[int, list[LayoutChild]]:
        """The index among all children from which slots may have changed, and the members from there on."""
        self._placed, self._placed_for = len(self), self._placing_for
        if not self._first:
            return 0, self
        first = min(self._first, len(self))
        return self._index_after(container, first), self[first:]

    def _index_after(self, container: Node, count: int) -> int:
        return siblings.index_of(container.children or [], self[count - 1]._node) + 1 if count else 0


def members_of(container: Node) -> Members:
    state = container.layout or state_of(container)
    if not isinstance(members := state.children, Members):
        members = state.children = Members()
    if not members.is_complete:
        rest = container.children or []
        if members:
            rest = rest[members._index_after(container, len(members)) :]
        for node in rest:
            if not (values := node.values).get("floating") and values.get("visible") is not False:
                members.append(LayoutChild(node))
        members.is_complete = True
    return members


def fold(children: Sequence[LayoutChild], key: Hashable, start: T, step: Callable[[T, int], T]) -> T:
    """A total over all children. `step(total, first)` takes that of `children[:first]` to that of all.

    `key` names everything else that the total depends on.
    """
    if len(children) < MANY or type(children) is not Members:
        return step(start, 0)
    checkpoints, length = children.checkpoints(key), len(children)
    count, total = checkpoints[-1] if checkpoints else (0, start)
    if count < length:
        total = step(total, count)
        checkpoints[:] = [*checkpoints[1 - _MAX_CHECKPOINTS :], (length, total)]
    return total


def remember(children: Sequence[LayoutChild], key: Hashable, work_out: Callable[[], T]) -> T:
    """Something that depends on all the children, and is worked out again after any change to them."""
    if len(children) < MANY or type(children) is not Members:
        return work_out()
    checkpoints = children.checkpoints(key)
    if not checkpoints or checkpoints[0][0] != len(children):
        checkpoints[:] = [(len(children), work_out())]
    result: T = checkpoints[0][1]
    return result


def resume_arranging(
    children: Sequence[LayoutChild], key: Hashable, back_up: Callable[[int], int] | None = None
) -> int:
    """The first child that `arrange` must place. Those before it keep their slots.

    `key` names all that a slot depends on, other than the child and those before it. `back_up(count)` is asked how
    many of `count` unchanged children really stay, if later children can move them.
    """
    if type(children) is not Members:
        return 0
    children._placing_for = key, children._mirror_width
    first = children._placed if children._placing_for == children._placed_for else 0
    children._first = back_up(first) if first and back_up is not None else first
    return children._first
