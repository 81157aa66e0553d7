"""What a virtual view knows of its sequence: keys, the order shown, and the selection.

An *index* counts in the sequence, and a *position* in the order shown.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from operator import is_
from typing import Any

import numpy as np

from renderlist.base.geometry import Array

from .limits import MAX_VISITED

# How far from its old place a row is looked for, when it does not matter if it is lost.
_NEAR = 500
# The most items that are read from a sequence of the user's own to remember how it was.
_MOST_READ = 100_000


class _Identity:
    """The key of an item that has no hash. It keeps the item, so that its id is not used again."""

    __slots__ = ("item",)

    def __init__(self, item: object) -> None:
        self.item = item

    def __hash__(self) -> int:
        return id(self.item)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and other.item is self.item


def own_key(item: Any) -> Hashable:
    try:
        hash(item)
    except TypeError:
        return _Identity(item)
    return item  # type: ignore[no-any-return]


class Model:
    """One state of a sequence. When the sequence changes, the view makes a new model and finds its rows in it.

    The rows of an array or a frame are new objects whenever they are read, so they are known by `owner` and index.
    """

    __slots__ = ("count", "items", "key", "length", "owner")

    def __init__(self, items: Sequence[Any], key: Callable[[Any], Hashable] | None, owner: object = None) -> None:
        # A pandas series is indexed by its labels, and its array by position.
        self.items: Sequence[Any] = getattr(items, "array", items) if hasattr(type(items), "iloc") else items
        self.key = key or own_key
        #: How many items there are, and how many of them are shown.
        self.count = self.length = len(items)
        if owner is None and isinstance(items, np.ndarray) and (items.ndim > 1 or items.dtype.names):
            owner = items
        self.owner = None if owner is None or key is not None else _Identity(owner)

    def index_at(self, position: int) -> int:
        return position

    def position_of(self, index: int) -> int:
        """-1 for an item that is not shown."""
        return index

    def indices_in(self, start: int, end: int) -> Array:
        """The indices from one position up to another."""
        return np.arange(start, end)

    def shown_mask(self) -> Array:
        return np.broadcast_to(True, self.count)

    def key_of(self, index: int, item: Any) -> Hashable:
        return self.key(item) if self.owner is None else (self.owner, index)

    def key_at(self, index: int) -> Hashable:
        return self.key_of(index, self.items[index])

    def keys_of(self, indices: Iterable[int]) -> dict[int, Hashable]:
        return {index: self.key_at(index) for index in indices}

    def snapshot(self) -> Model:
        """A model that still gives today's keys after the sequence has been changed."""
        items: Any = self.items
        if self.owner is not None or isinstance(items, tuple | range):
            return self
        if isinstance(items, list | np.ndarray):
            return Model(items.copy(), self.key)  # type: ignore[arg-type]
        return Model([items[index] for index in range(self.count)], self.key) if self.count <= _MOST_READ else self

    def continues(self, earlier: Model) -> bool:
        """Whether it is plain that every index means what it did in a snapshot."""
        if self.owner is not None or earlier.owner is not None:
            return self.owner == earlier.owner
        if self.items is earlier.items:
            return self.key == earlier.key
        return isinstance(self.items, list) and self.count >= earlier.count and all(map(is_, self.items, earlier.items))

    def find(self, wanted: Mapping[int, Hashable], grown: int, *, everywhere: bool = True) -> dict[int, int]:
        """The new index for each old one whose key is still there. `grown` is the change of the count.

        Appending, and inserting or removing in one place, are recognised without a search.
        """
        key_at, count = self.key_at, self.count
        if self.owner is not None:
            return {old: old for old, name in wanted.items() if old < count and name == (self.owner, old)}
        found: dict[int, int] = {}
        taken: set[int] = set()
        lost: dict[Hashable, deque[int]] = defaultdict(deque)
        for old, name in wanted.items():
            for index in (old, old + grown):
                if 0 <= index < count and index not in taken and key_at(index) == name:
                    found[old] = index
                    taken.add(index)
                    break
            else:
                lost[name].append(old)
        if not lost:
            return found
        first = min(olds[0] for olds in lost.values())
        ranges = [range(max(first + shift - _NEAR, 0), min(first + shift + _NEAR, count)) for shift in (0, grown)]
        if everywhere and count <= MAX_VISITED:
            ranges.append(range(count))
        for indices in ranges:
            for index in indices:
                if (name := key_at(index)) in lost and index not in taken:
                    found[lost[name].popleft()] = index
                    taken.add(index)
                    if not lost[name]:
                        del lost[name]
                        if not lost:
                            return found
        return found
