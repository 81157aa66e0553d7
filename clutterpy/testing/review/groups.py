"""Sorting failures by their causes, so that one change is one decision.

Goldens share a group only if all their causes agree. One with a second change stands apart, or accepting the first
would let the second in unseen.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..causes import Change
from ..environment import plural
from .failure import Failure
from .shades import Pair, origins_of, pairs_in

_MAX_TITLED = 3
_UNKNOWN = "no cause is known"
_STRUCTURE = {
    "added": "a {} is new",
    "removed": "a {} is gone",
    "reordered": "the children of a {} are in another order",
    "reparented": "a {} has another parent",
}


@dataclass
class Group:
    title: str
    #: Each is a lone golden, or the variants of one.
    cards: list[list[Failure]]

    @property
    def failures(self) -> list[Failure]:
        return [failure for card in self.cards for failure in card]


def by_cause(failures: Iterable[Failure]) -> list[Group]:
    """The largest group comes first."""
    cards: dict[tuple[bool, str], list[Failure]] = defaultdict(list)
    for failure in sorted(failures, key=lambda each: each.base):
        cards[bool(failure.group), failure.group or failure.base].append(failure)
    changes = (change for card in cards.values() for failure in card for change in failure.changes)
    origins = origins_of(pair for change in changes for pair in pairs_in(change.old, change.new))
    alike: dict[tuple[frozenset[str | Pair], object], list[list[Failure]]] = defaultdict(list)
    for name, card in cards.items():
        causes = frozenset(cause for failure in card for cause in _causes(failure, origins))
        # That nothing is known of two failures does not make them alike.
        alike[causes, name if _UNKNOWN in causes else None].append(card)
    groups = [Group(_title(causes, members, origins), members) for (causes, _), members in alike.items()]
    return sorted(groups, key=lambda group: -len(group.failures))


def _causes(failure: Failure, origins: dict[Pair, Pair]) -> Iterator[str | Pair]:
    if "expected" not in failure.images:
        yield "the golden cannot be read" if failure.golden else "there is no golden yet"
    elif not failure.changes:
        yield _UNKNOWN
    others = []
    for change in failure.changes:
        # One colour of a theme is a background here and a border there, so the property does not count.
        if pairs := pairs_in(change.old, change.new):
            yield from map(origins.__getitem__, pairs)
        else:
            others.append(change)
    # What follows from other changes is no cause: a new font resizes labels, and they push their neighbours.
    kinds = {each.what for each in others} - {"painted", "driver", "opacity"}
    following = {"moved", "resized"} if kinds - {"moved", "resized"} else {"moved"} if "resized" in kinds else set()
    yield from (_sentence(each) for each in others if each.what not in following)


def _title(causes: frozenset[str | Pair], cards: list[list[Failure]], origins: dict[Pair, Pair]) -> str:
    names: dict[Pair, set[str]] = defaultdict(set)
    shaded: set[Pair] = set()
    for change in {change for card in cards for failure in card for change in failure.changes}:
        for pair in pairs_in(change.old, change.new):
            names[origins[pair]].add(change.what)
            shaded |= {origins[pair]} - {pair}
    parts = []
    for pair, found in sorted(names.items()):
        subject = ", ".join(sorted(found)) if len(found) <= 2 else f"{len(found)} properties"
        parts.append(f"{subject} changed from {pair[0]} to {pair[1]}" + ", with shades" * (pair in shaded))
    parts += sorted(cause for cause in causes if isinstance(cause, str))
    if len(parts) > _MAX_TITLED:
        parts[_MAX_TITLED:] = [f"and {plural(len(parts) - _MAX_TITLED, 'more change')}"]
    return "; ".join(parts)


def _sentence(change: Change) -> str:
    what, kind, old, new = change
    if what in _STRUCTURE:
        return re.sub(r"\ba (?=[AEIOU])", "an ", _STRUCTURE[what].format(kind))
    if what == "moved":
        return f"moved {new}"
    if what == "resized":
        return _growth(old, new)
    if what == "painted":
        return f"{kind or 'an actor'} paints something else"
    if what == "driver":
        return "the same scene is drawn differently" + f" by {new} than by {old}" * (old != new)
    return f"{what} changed from {old} to {new}"


def _growth(old: str, new: str) -> str:
    """Buttons of every width grow alike when their padding does."""
    try:
        steps = [round(float(b) - float(a), 3) for a, b in zip(old.split("x"), new.split("x"), strict=True)]
    except ValueError:
        steps = []
    ways = zip(steps, (("narrower", "wider"), ("shorter", "taller")), strict=False)
    return " and ".join(f"{abs(step):g} px {way[step > 0]}" for step, way in ways if step) or "resized"
