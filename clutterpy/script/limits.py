"""Refuses, before anything is built, scenes that are circular or would take too long."""

from __future__ import annotations

from collections.abc import Callable

from renderlist import InvalidValueError

from ..actor import Actor
from ..actors import Clone
from ..layout import Constraint
from .document import MAX_DEPTH
from .model import BuildContext, Definition
from .values import names_file, sequence

#: The most actors that clones may show. An actor counts once for each clone path that leads to it.
MAX_COPIES = 250_000
#: The most actors of the types that each hold a parsed file, a thread or large arrays, however short their definition.
MAX_HEAVY, _HEAVY = 256, ("Drawing", "Lottie", "Particles", "Video")
Links = dict[Definition, list[tuple[str, Definition]]]


def check(context: BuildContext, definitions: list[Definition]) -> None:
    """Raise if the scene has a cycle or exceeds a limit. This also sets each child definition's `parent`."""
    actors = [each for each in definitions if issubclass(each.kind.cls, Actor)]
    heavy = [each for each in actors if each.type in _HEAVY and each.kind.cls.__module__.startswith("clutterpy.")]
    if len(heavy) > MAX_HEAVY:
        context.place = heavy[MAX_HEAVY], None
        raise InvalidValueError(f"a file may have at most {MAX_HEAVY} actors of the types {', '.join(_HEAVY)}")
    shows: Links = {}
    follows: Links = {}
    for actor in actors:
        context.place = actor, "children"
        for value in sequence(actor.members.get("children", [])):
            child = context.find(value, object if actor.type in ("Menu", "Toolbar") else Actor)
            if not issubclass(child.kind.cls, Actor):  # a command, which several may share
                continue
            if child.parent is not None:
                raise InvalidValueError(f"{child} is already a child of {child.parent}")
            child.parent = actor
            shows.setdefault(actor, []).append(("children", child))
        context.place = actor, "source"
        if issubclass(actor.kind.cls, Clone) and actor.members.get("source") is not None:
            shows.setdefault(actor, []).append(("source", context.find(actor.members["source"], Actor)))
        context.place = actor, "mask"
        if "mask" in actor.kind.members and (mask := actor.members.get("mask")) is not None and not names_file(mask):
            shows.setdefault(actor, []).append(("mask", context.find(mask)))
        context.place = actor, "constraints"
        for constraint in context.find_all(actor.members.get("constraints", []), Constraint):
            context.place = constraint, "source"
            if constraint.members.get("source") is not None:
                follows.setdefault(actor, []).append(("constraints", context.find(constraint.members["source"], Actor)))

    _fold(context, follows, lambda depths: max(depths) + 1, MAX_DEPTH, f"constraints chain more than {MAX_DEPTH} deep")
    _fold(context, shows, lambda depths: max(depths) + 1, MAX_DEPTH, f"actors nest more than {MAX_DEPTH} deep")
    most, excess = len(actors) + MAX_COPIES, f"clones would show more than {MAX_COPIES:,} actors"
    counts = _fold(context, shows, lambda counts: sum(counts) + 1, most, excess)
    if sum(counts.get(actor, 1) for actor in actors if actor.parent is None) > most:
        context.place = None, None
        raise InvalidValueError(excess)


def _fold(
    context: BuildContext, links: Links, combine: Callable[[list[int]], int], most: int, excess: str
) -> dict[Definition, int]:
    """Compute a number for each definition by combining the numbers of those that it links to. A leaf counts as 1.

    Raises on a cycle, and with the message `excess` when a number is above `most`.
    """
    results: dict[Definition, int] = {}
    opened: set[Definition] = set()
    stack = list(links)
    while stack:
        top = stack[-1]
        if top not in opened:
            opened.add(top)
            for member, other in links[top]:
                if other in opened and other not in results:
                    context.place = top, member
                    raise InvalidValueError(f"{other} would make a cycle")
                if other in links and other not in opened:
                    stack.append(other)
        elif stack.pop() not in results:
            results[top] = combine([results.get(other, 1) for _, other in links[top]])
            if results[top] > most:
                context.place = top, links[top][-1][0]
                raise InvalidValueError(excess)
    return results
