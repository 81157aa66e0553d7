"""Ordered children in a plain list, where a child finds its own index by bisection.

`list.index` would take 0.1 ms among 10,000. Each child carries a key that rises along the list.
"""

from __future__ import annotations

from bisect import bisect_left
from operator import attrgetter
from typing import Protocol, TypeVar


class Sibling(Protocol):
    _key: float


S = TypeVar("S", bound=Sibling)
key_of = attrgetter("_key")


def index_of(children: list[S], child: S) -> int:
    return bisect_left(children, child._key, key=key_of)


def insert(children: list[S], index: int, child: S) -> None:
    """Insert at `index`, which is from 0 to `len(children)`."""
    if index == len(children):
        child._key = children[-1]._key + 1.0 if children else 0.0
    elif index == 0:
        child._key = children[0]._key - 1.0
    else:
        low, high = children[index - 1]._key, children[index]._key
        child._key = (low + high) / 2
        if not low < child._key < high:
            children.insert(index, child)
            _spread(children, index)
            return
    children.insert(index, child)


def number(children: list[S]) -> None:
    """Give keys to children that were put in the list without `insert`."""
    for index, child in enumerate(children):
        child._key = float(index)


def _spread(children: list[S], index: int) -> None:
    """Space out the keys of the smallest stretch round `index` that has room."""
    reach = 2
    while True:
        first, last = max(index - reach, 0), min(index + reach, len(children) - 1)
        low = children[first]._key - (first == 0)
        step = (children[last]._key + (last == len(children) - 1) - low) / (last - first)
        if step > 2**-10 or last - first == len(children) - 1:
            break
        reach *= 2
    for offset, child in enumerate(children[first : last + 1]):
        child._key = low + offset * max(step, 2**-10)
