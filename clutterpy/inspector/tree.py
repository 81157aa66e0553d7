"""The actor tree as numbered rows. Its cost goes by the branches that are open, not by their children."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple
from weakref import WeakSet

from ..actor import Actor
from ..testing.survey import lineage


class _Run(NamedTuple):
    """Siblings whose rows follow one another."""

    parent: Actor
    start: int
    stop: int
    depth: int


class Tree:
    def __init__(self, root: Actor) -> None:
        self._root = root
        self.opened = WeakSet([root])

    def rows(self, start: int, stop: int) -> tuple[list[tuple[Actor, int]], int]:
        """The actors of these rows with their depths, and how many rows there are."""
        found, count = [(self._root, 0)][start:stop], 1
        for run in self._runs():
            low, high = (min(max(run.start + edge - count, run.start), run.stop) for edge in (start, stop))
            found += ((actor, run.depth) for actor in run.parent.children[low:high])
            count += run.stop - run.start
        return found, count

    def reveal(self, actor: Actor) -> int:
        """Open the way to an actor, and return its row."""
        self.opened.update(lineage(actor)[1:])
        count = 1
        for run in self._runs():
            if run.parent is actor.parent and (index := run.parent.children.index(actor)) < run.stop:
                return count + index - run.start
            count += run.stop - run.start
        return 0

    def _runs(self) -> list[_Run]:
        branches: dict[Actor, list[int]] = defaultdict(list)
        for actor in self.opened:
            if actor.parent is not None:
                branches[actor.parent].append(actor.parent.children.index(actor))
        for indices in branches.values():
            indices.sort(reverse=True)
        runs, stack = [], [(self._root, 0, 1)] if self._root in self.opened else []
        while stack:
            parent, start, depth = stack.pop()
            stop = branches[parent].pop() + 1 if branches[parent] else None
            runs.append(_Run(parent, start, stop or len(parent.children), depth))
            if stop is not None:
                stack += (parent, stop, depth), (parent.children[stop - 1], 0, depth + 1)
        return runs
