"""Refuses, before anything is built, scenes that are circular or would take too long."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from renderlist import InvalidValueError

from ..actor import Actor
from ..actors import Clone
from ..layout import Constraint
from .document import MAX_DEPTH, Definition
from .values import sequence

if TYPE_CHECKING:
    from .builder import Builder

#: Actors that clones may show, each counted once for every way in which it is shown.
MAX_COPIES = 250_000
Links = dict[Definition, list[tuple[str, Definition]]]


def check(builder: Builder, definitions: list[Definition]) -> None:
    """Also gives each child definition its parent."""
    actors = [each for each in definitions if issubclass(each.kind.cls, Actor)]
    shows: Links = {}
    follows: Links = {}
    for actor in actors:
        builder.place = actor, "children"
        for value in sequence(actor.members.get("children", [])):
            child = builder.find(value, Actor)
            if child.parent is not None:
                raise InvalidValueError(f"{child} is already a child of {child.parent}")
            child.parent = actor
            shows.setdefault(actor, []).append(("children", child))
        builder.place = actor, "source"
        if issubclass(actor.kind.cls, Clone) and actor.members.get("source") is not None:
            shows.setdefault(actor, []).append(("source", builder.find(actor.members["source"], Actor)))
        builder.place = actor, "constraints"
        for constraint in builder.find_all(actor.members.get("constraints", []), Constraint):
            builder.place = constraint, "source"
            if constraint.members.get("source") is not None:
                follows.setdefault(actor, []).append(("constraints", builder.find(constraint.members["source"], Actor)))

    _fold(builder, follows, lambda depths: max(depths) + 1, MAX_DEPTH, f"constraints chain more than {MAX_DEPTH} deep")
    _fold(builder, shows, lambda depths: max(depths) + 1, MAX_DEPTH, f"actors nest more than {MAX_DEPTH} deep")
    most, excess = len(actors) + MAX_COPIES, f"clones would show more than {MAX_COPIES:,} actors"
    counts = _fold(builder, shows, lambda counts: sum(counts) + 1, most, excess)
    if sum(counts.get(actor, 1) for actor in actors if actor.parent is None) > most:
        builder.place = None, None
        raise InvalidValueError(excess)


def _fold(
    builder: Builder, links: Links, combine: Callable[[list[int]], int], most: int, excess: str
) -> dict[Definition, int]:
    """A number for each definition, from the numbers of those that it links to. One with no links has 1."""
    results: dict[Definition, int] = {}
    opened: set[Definition] = set()
    stack = list(links)
    while stack:
        top = stack[-1]
        if top not in opened:
            opened.add(top)
            for member, other in links[top]:
                if other in opened and other not in results:
                    builder.place = top, member
                    raise InvalidValueError(f"{other} would make a cycle")
                if other in links and other not in opened:
                    stack.append(other)
        elif stack.pop() not in results:
            results[top] = combine([results.get(other, 1) for _, other in links[top]])
            if results[top] > most:
                builder.place = top, links[top][-1][0]
                raise InvalidValueError(excess)
    return results
