"""Checks and questions about the tree that several views share."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from numbers import Integral
from typing import Any

from renderlist import InvalidValueError
from renderlist.base import siblings

from ...actor import Actor
from ...core.checks import instance_of
from ...core.events import KeyPressEvent
from ...core.properties import Property, S, State, T
from ...input.state import input_of
from ...stage import Stage
from ...sync import tree_edits
from ..widget import Widget

an_actor = instance_of(Actor)
_TURNED = {"left": "right", "right": "left"}
# Seconds after which typing starts a new word.
_PAUSE = 1.0


class Contents(Property[T, S]):
    """A property whose every assignment counts as a change: comparing sequences is slow, and arrays refuse it."""

    def store(self, state: State, value: T) -> None:
        old, state.values[self.name] = state.values.get(self.name, self.default), value
        try:
            self.announce(state, value)
        except Exception:  # such as from a user's key
            state.values[self.name] = old
            raise


class TypeAhead:
    """Finds the entry whose text starts with what is being typed."""

    __slots__ = ("_time", "_typed")

    def __init__(self) -> None:
        self._typed, self._time = "", -_PAUSE

    def is_typing(self, time: float) -> bool:
        return time - self._time < _PAUSE

    def find(self, text: str, time: float, start: int | None, count: int, text_of: Callable[[int], str]) -> int | None:
        """The same letter again and again goes round the entries that start with it."""
        if text.isspace() and not self.is_typing(time):
            return None
        self._typed, self._time = self._typed * self.is_typing(time) + text.casefold(), time
        repeats = len(set(self._typed)) == 1
        prefix, first = self._typed[:1] if repeats else self._typed, 0 if start is None else start + repeats
        indices = ((first + step) % count for step in range(count))
        return next((index for index in indices if text_of(index).casefold().startswith(prefix)), None)


def function(value: Any, name: str) -> Callable[..., Any]:
    if not callable(value):
        raise InvalidValueError(f"{name} must be callable, not {value!r}")
    return value  # type: ignore[no-any-return]


def index_in(value: Any, name: str, count: int) -> int:
    """An index from 0, given one that may count from the end."""
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise InvalidValueError(f"{name} must be a whole number, not {value!r}")
    if not -count <= int(value) < count:
        raise InvalidValueError(f"{name} is {value}, but there are {count:,} to choose from")
    return int(value) % count


def stage_of(actor: Actor, name: str) -> Stage:
    if (stage := an_actor(actor, name).stage) is None:
        raise InvalidValueError(f"{name} must be on a stage, and {actor!r} is not")
    return stage


def check_openable(popup: Actor) -> None:
    if not (popup.enabled and popup.visible):
        raise InvalidValueError(f"{popup!r} cannot be opened: it is hidden or disabled")


def lineage(actor: Actor | None) -> Iterator[Actor]:
    while actor is not None:
        yield actor
        actor = actor.parent


def put_after(parent: Actor, child: Actor, previous: Actor | None) -> None:
    """Make `child` the next after `previous`, or the first. If it is that already, nothing changes."""
    nodes = parent._node.children or []
    index = 0 if previous is None else siblings.index_of(nodes, previous._node) + 1
    if nodes[index : index + 1] != [child._node]:
        parent.insert_child(index - (child.parent is parent and comes_before(child, previous)), child)


def put_first(parent: Actor, children: Collection[Actor], moved: Collection[Actor]) -> None:
    """Make these the first children of `parent`, which has them all. Only those that are `moved` are out of order."""
    nodes = [child._node for child in children]
    if not moved or (parent._node.children or [])[: len(nodes)] == nodes:
        return
    if not tree_edits.reorder(parent._node, nodes, [child._node for child in moved]):
        previous = None
        for child in children:
            if child in moved:
                put_after(parent, child, previous)
            previous = child


def comes_before(actor: Actor, sibling: Actor | None) -> bool:
    return sibling is not None and siblings.key_of(actor._node) < siblings.key_of(sibling._node)


def is_shown(actor: Actor) -> bool:
    return actor.stage is not None and all(each.visible for each in lineage(actor))


def holds_focus(actor: Actor) -> bool:
    return actor.stage is not None and actor in lineage(actor.stage.key_focus)


def give_focus(actor: Actor) -> None:
    """Focus an actor, unless it is hidden, disabled, off stage or outside a grab."""
    if (state := input_of(actor._node)) is not None and state.accepts(actor._node):
        state.host.stage.key_focus = actor


def first_focusable(root: Actor) -> Actor | None:
    return next((each for each in root.walk() if each.focusable and each.is_enabled and is_shown(each)), None)


def first_refusing(root: Actor) -> Widget | None:
    """The first usable widget under `root` whose content may not be accepted, such as a field with an error."""
    widgets = [each for each in root.walk() if isinstance(each, Widget) and is_shown(each)]
    return next(
        (each for each in widgets if not each.is_destroyed and each.is_enabled and not each._may_accept()), None
    )


def key_for(actor: Actor, event: KeyPressEvent) -> str:
    """The key, with left and right exchanged in right-to-left text, so that "right" always means onwards."""
    return _TURNED.get(event.key, event.key) if actor.is_right_to_left else event.key
