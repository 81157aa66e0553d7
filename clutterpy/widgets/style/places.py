"""Keeps `:first-child` and its kin true. A stage has this only once one of its sheets asks about places."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from operator import attrgetter
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from renderlist.base import siblings

from ...actor import Actor
from ...core.node import Node
from .selectors import Place

# Among more children than this, filling a parent one by one would take quadratic time, so they wait for the frame.
_AT_ONCE = 32
_owner = attrgetter("owner")


class Places:
    def __init__(self, restyle: Callable[[Actor], None]) -> None:
        self._restyle = restyle
        self._watched: WeakSet[Actor] = WeakSet()
        self._waiting: WeakSet[Actor] = WeakSet()
        #: The rows of virtual lists, each with the place that it was styled for.
        self._rows: WeakKeyDictionary[Any, tuple[int, int]] = WeakKeyDictionary()
        #: The children that were last counted by type, and for each the number of its type before and after it.
        self._counted: list[int] = []
        self._ranks: list[tuple[int, int]] = []

    def states_of(self, node: Node, asked: Iterable[tuple[str, Place]]) -> set[str]:
        """The names of those places that a node is in. From now on, its parent is listened to."""
        assert node.parent is not None and node.parent.children is not None
        parent, children = node.parent.owner, node.parent.children
        if parent not in self._watched:
            self._watched.add(parent)
            for signal in (parent.child_added, parent.child_removed):
                signal.connect(partial(self.changed, parent))
        # A row of a virtual list counts among all the items, and not among the few rows that exist.
        listed: tuple[int, int] | None = getattr(node.owner, "place_in_list", None)
        if listed and node.host is not None:
            self._rows[node.owner] = listed
            if self._follow_rows not in node.host.followers:
                node.host.followers.append(self._follow_rows)
        index, count = listed or (siblings.index_of(children, node), len(children))
        found = set()
        for name, place in asked:
            others = self._of_type(children)[index] if place.of_type and not listed else (index, count - index - 1)
            if place.matches(*others):
                found.add(name)
        return found

    def changed(self, parent: Actor, *_: object) -> None:
        """The children of an actor have come, gone or changed places."""
        if parent not in self._watched:
            return
        if len(parent._node.children or ()) <= _AT_ONCE:
            return self._restyle_children(parent)
        if (host := parent._node.host) is not None:
            self._waiting.add(parent)
            host.root.defer(self._catch_up)

    def _follow_rows(self) -> None:
        """A row is given another item with no change to the tree."""
        for row, place in list(self._rows.items()):
            if row.stage is None or row.place_in_list != place:
                del self._rows[row]
                self._restyle(row)

    def _catch_up(self) -> None:
        while self._waiting:
            self._restyle_children(self._waiting.pop())

    def _restyle_children(self, parent: Actor) -> None:
        for child in parent.children:
            if child._node.style is not None and child.stage is not None:
                self._restyle(child)

    def _of_type(self, children: list[Node]) -> list[tuple[int, int]]:
        kinds = [*map(id, map(type, map(_owner, children)))]
        if kinds != self._counted:
            totals, seen, ranks = Counter(kinds), Counter[int](), []
            for kind in kinds:
                seen[kind] += 1
                ranks.append((seen[kind] - 1, totals[kind] - seen[kind]))
            self._ranks, self._counted = ranks, kinds
        return self._ranks
