"""Finds the rules that match an actor, at a cost that does not depend on how many others there are.

The selectors form a tree in which equal first steps are shared. An actor's ancestors have reached some of its
branches, and only the steps that lead on from those, filed under one of the actor's own facts, are tried.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from .rules import Block, Rule
from .selectors import Step

#: A rule's strength, which no other rule shares, and its declarations.
Ranked: TypeAlias = tuple[tuple[object, ...], Block]


class Branch:
    """The selectors that begin with the same steps."""

    __slots__ = ("children", "descendants", "ends")

    def __init__(self) -> None:
        #: The rules whose selectors end here.
        self.ends: list[Ranked] = []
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


def index_rules(rules: Sequence[Rule], origin: int, name: str = "") -> Steps:
    """The first steps of all their selectors. Rules are ranked by `origin`, specificity, `name` and order."""
    counts = Counter(fact for selector, _ in rules for step in selector.steps for fact in step.facts)
    root = Branch()
    first = root.descendants = Steps()
    for index, (selector, block) in enumerate(rules):
        branch = root
        for step in selector.steps:
            if step.is_child:
                steps = branch.children = branch.children or Steps()
            else:
                steps = branch.descendants = branch.descendants or Steps()
            branch = steps.add(step, counts)
        branch.ends.append(((origin, selector.specificity, name, index), block))
    return first
