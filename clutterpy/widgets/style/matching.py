"""Finds the rules that match an actor, at a cost that does not depend on how many others there are.

The selectors form a tree in which equal first steps are shared. An actor's ancestors have reached some of its
branches, and only the steps that lead on from those, filed under one of the actor's own facts, are tried.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from .selectors import Selector, Step


class Branch:
    """The selectors that begin with the same steps."""

    __slots__ = ("children", "descendants", "ends")

    def __init__(self) -> None:
        #: The indices of the selectors that end here.
        self.ends: list[int] = []
        #: The next steps, for a child and for any descendant.
        self.children: Steps | None = None
        self.descendants: Steps | None = None


class Steps:
    """Steps that can come next, each filed under its rarest fact. Sets of them are compared by identity."""

    __slots__ = ("_by_fact",)

    def __init__(self) -> None:
        self._by_fact: dict[str, dict[Step, Branch]] = {}

    def add(self, step: Step, counts: Counter[str]) -> Branch:
        fact = min(sorted(step.facts), key=counts.__getitem__, default="")
        return self._by_fact.setdefault(fact, {}).setdefault(step, Branch())

    def matching(self, facts: frozenset[str]) -> Iterator[Branch]:
        if (universal := self._by_fact.get("")) is not None:
            yield from (branch for step, branch in universal.items() if step.matches(facts))
        for fact in facts:
            if fact in self._by_fact:
                yield from (branch for step, branch in self._by_fact[fact].items() if step.matches(facts))


def index_selectors(selectors: Sequence[Selector]) -> Steps:
    """The first steps of all selectors."""
    counts = Counter(fact for selector in selectors for step in selector.steps for fact in step.facts)
    root = Branch()
    first = root.descendants = Steps()
    for index, selector in enumerate(selectors):
        branch = root
        for step in selector.steps:
            if step.is_child:
                steps = branch.children = branch.children or Steps()
            else:
                steps = branch.descendants = branch.descendants or Steps()
            branch = steps.add(step, counts)
        branch.ends.append(index)
    return first
