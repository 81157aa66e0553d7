"""What a virtual view knows of its sequence: keys, the order shown, and the selection.

An *index* counts in the sequence, and a *position* in the order shown.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from renderlist import InvalidValueError
from renderlist.base.geometry import Array

MAX_ITEMS = 1_000_000_000
#: The most items that are selected, sorted or searched at once.
MAX_VISITED = 10_000_000
# How far from its old place a row is looked for, when it does not matter if it is lost.
_NEAR = 500


def sequence(value: Any, name: str) -> Sequence[Any]:
    if isinstance(value, str | Mapping) or not (hasattr(value, "__len__") and hasattr(value, "__getitem__")):
        raise InvalidValueError(f"{name} must be a sequence, such as a list, not {type(value).__name__!r}")
    if len(value) > MAX_ITEMS:
        raise InvalidValueError(f"{name} holds {len(value):,} items; the limit is {MAX_ITEMS:,}")
    return value  # type: ignore[no-any-return]


def check_count(count: int, verb: str) -> None:
    if count > MAX_VISITED:
        raise InvalidValueError(f"cannot {verb} {count:,} items; the limit is {MAX_VISITED:,}")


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


def sorted_order(values: Sequence[Any], descending: bool) -> list[int]:
    """Stable. Numbers come before text, which ignores case; None and NaN come last in both directions."""
    kinds: dict[str, list[int]] = defaultdict(list)
    names = {kind: "" if issubclass(kind, Real) else kind.__name__ for kind in set(map(type, values))}
    keys = [value.casefold() if isinstance(value, str) else value for value in values]
    missing = []
    for index, value in enumerate(values):
        name = names[type(value)]
        if value is None or (not name and value != value):
            missing.append(index)
        else:
            kinds[name].append(index)
    order: list[int] = []
    for name in sorted(kinds, reverse=descending):
        try:
            order += sorted(kinds[name], key=keys.__getitem__, reverse=descending)
        except TypeError:  # values with no order of their own go by their text
            order += sorted(kinds[name], key=lambda index: str(keys[index]), reverse=descending)
    return order + missing


class Model:
    """One state of a sequence. When the sequence changes, the view makes a new model and finds its rows in it."""

    __slots__ = ("_order", "_positions", "count", "items", "key")

    def __init__(self, items: Sequence[Any], key: Callable[[Any], Hashable] | None) -> None:
        self.items, self.key, self.count = items, key or own_key, len(items)
        self._order: Array | None = None
        self._positions: Array | None = None

    def sort(self, value: Callable[[Any], Any], descending: bool) -> None:
        check_count(self.count, "sort")
        values = [value(self.items[index]) for index in range(self.count)]
        self._order = np.array(sorted_order(values, descending), np.int64)
        self._positions = np.empty_like(self._order)
        self._positions[self._order] = np.arange(self.count)

    def index_at(self, position: int) -> int:
        return position if self._order is None else int(self._order[position])

    def position_of(self, index: int) -> int:
        return index if self._positions is None else int(self._positions[index])

    def keys_of(self, indices: Iterable[int]) -> dict[int, Hashable]:
        key, items = self.key, self.items
        return {index: key(items[index]) for index in indices}

    def find(self, wanted: Mapping[int, Hashable], grown: int, *, everywhere: bool = True) -> dict[int, int]:
        """The new index for each old one whose key is still there. `grown` is the change of the count.

        Appending, and inserting or removing in one place, are recognised without a search.
        """
        key, items, count = self.key, self.items, self.count
        found: dict[int, int] = {}
        taken: set[int] = set()
        lost: dict[Hashable, deque[int]] = defaultdict(deque)
        for old, name in wanted.items():
            for index in (old, old + grown):
                if 0 <= index < count and index not in taken and key(items[index]) == name:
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
                if (name := key(items[index])) in lost and index not in taken:
                    found[lost[name].popleft()] = index
                    taken.add(index)
                    if not lost[name]:
                        del lost[name]
                        if not lost:
                            return found
        return found
