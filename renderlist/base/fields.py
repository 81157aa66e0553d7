"""Bases that give a dataclass its `repr`, equality and hash.

`dataclass` compiles each of those anew for every class, which every program would wait for as it starts. So a class
that is imported then derives from one of these, and is declared with `repr=False` and `eq=False`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from functools import lru_cache
from operator import attrgetter
from typing import Any


@lru_cache(256)
def _values_of(kind: Any) -> Callable[[Any], object]:
    return attrgetter(*(each.name for each in fields(kind) if each.compare))


class ShownByFields:
    __slots__ = ()

    def __repr__(self: Any) -> str:
        shown = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
        return f"{type(self).__qualname__}({shown})"


class EqualByFields(ShownByFields):
    """For a class whose objects can change, and so have no hash."""

    __slots__ = ()

    def __eq__(self: Any, other: Any) -> bool:
        if other.__class__ is not (kind := self.__class__):
            return NotImplemented
        values = _values_of(kind)
        return values(self) == values(other)


class HashedByFields(EqualByFields):
    __slots__ = ()

    def __hash__(self: Any) -> int:
        return hash(_values_of(self.__class__)(self))
