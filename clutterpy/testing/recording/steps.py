"""What a recording is made of. A step's `window` is an index into the stages that were shown."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...actor import Actor, Point


class Name(NamedTuple):
    """One way to find an actor: by a string, or else by keywords of `find`; with a number, of `find_all`."""

    query: str | dict[str, str]
    number: int | None = None
    #: The point of the actor's own space, where the middle will not do.
    at: Point | None = None
    is_id: bool = False


class Place(NamedTuple):
    """Where the pointer was: the names, best first, and the point of the window for when none can be used."""

    names: list[Name]
    point: Point


@dataclass(kw_only=True)
class Step:
    window: int = 0
    #: The seconds to wait before it.
    pause: float = 0.0


@dataclass
class Stroke(Step):
    """A press, and what followed up to its release."""

    place: Place
    button: str
    modifiers: frozenset[str]
    is_touch: bool
    began: float
    count: int = 1
    path: list[Point] = field(default_factory=list)
    #: When it last moved, and when it ended.
    moved: float = 0.0
    ended: float | None = None
    drop: Place | None = None
    #: Whether other steps came while it was held. Its motion and its end are then steps of their own.
    is_split: bool = False


@dataclass
class Move(Step):
    stroke: Stroke
    point: Point


@dataclass
class Lift(Step):
    stroke: Stroke


@dataclass
class Hover(Step):
    place: Place


@dataclass
class Scroll(Step):
    place: Place
    dx: float
    dy: float
    modifiers: frozenset[str]


@dataclass
class Key(Step):
    keys: str
    focus: Actor | None


@dataclass
class Typed(Step):
    text: str
    focus: Actor | None


@dataclass
class Edit(Step):
    """What the steps before it left in a field. It stands in for them if the field turns out to hold a password."""

    focus: Actor
    before: str
    after: str
    #: Set if the program put it there, as the keys of a keypad on the screen do.
    names: list[Name] | None = None
    #: Whether the program then emptied the field.
    is_taken: bool = False


@dataclass
class Clipboard(Step):
    text: str
    focus: Actor | None


@dataclass
class Resize(Step):
    size: Point


@dataclass
class Drop(Step):
    point: Point
    paths: list[str]


@dataclass
class Close(Step):
    pass


@dataclass
class Outcome(Step):
    """A property that the session changed."""

    actor: Actor
    names: list[Name]
    attribute: str
    value: str | int | bool


def corners(path: list[Point], slack: float = 8.0) -> list[Point]:
    """The ends of a path, and the points at which it strays from the straight line by more than `slack`."""
    kept, spans, points = {0, len(path) - 1}, [(0, len(path) - 1)], np.array(path) @ (1, 1j)
    while spans:
        first, last = spans.pop()
        if last - first > 1:
            way, offsets = points[last] - points[first], points[first:last] - points[first]
            along = (offsets / way).real.clip(0, 1) if way else 0
            if (gaps := abs(offsets - along * way)).max() > slack:
                kept.add(middle := first + int(gaps.argmax()))
                spans += (first, middle), (middle, last)
    return [path[index] for index in sorted(kept)]
