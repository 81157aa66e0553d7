"""Notices edits to graphs, so that their views are compiled only when something has changed.

All graphs share one stamp. An edit to any of them costs the others one compilation, and no redraw.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, MutableSequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from ..base.checks import suggestion
from ..base.errors import InvalidValueError

T = TypeVar("T")
Check = Callable[[Any, str], Any]


class Edits:
    #: Replaced by every edit.
    stamp = object()


def edited() -> None:
    Edits.stamp = object()


def is_built_in(value: object) -> bool:
    return type(value).__module__.startswith(__package__ or "")


class Watched:
    """An object whose attributes are checked as they are set."""

    _checks: ClassVar[Mapping[str, Check]] = {}

    if not TYPE_CHECKING:  # type checkers would take this to allow any attribute

        def __setattr__(self, name: str, value: Any) -> None:
            if check := self._checks.get(name):
                value = check(value, name)
            elif is_built_in(self):
                raise InvalidValueError(f"{type(self).__name__} has no {name!r}{suggestion(name, self._checks)}")
            object.__setattr__(self, name, value)
            edited()


class WatchedList(MutableSequence[T]):
    def __init__(self, items: Iterable[T], check: Callable[[Any], T]) -> None:
        self._check, self._items = check, list(map(check, items))

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._items[index] = list(map(self._check, value)) if isinstance(index, slice) else self._check(value)
        edited()

    def __delitem__(self, index: int | slice) -> None:
        del self._items[index]
        edited()

    def insert(self, index: int, value: T) -> None:
        self._items.insert(index, self._check(value))
        edited()

    def __eq__(self, other: object) -> bool:
        return self._items == other

    def __repr__(self) -> str:
        return repr(self._items)


class WatchedDict(MutableMapping[str, Any]):
    def __init__(self, items: Any, what: str, check: Check) -> None:
        if items is not None and not isinstance(items, Mapping):
            raise InvalidValueError(f"{what} must be a mapping of names to values, not {items!r}")
        self._what, self._check, self._items = what, check, dict[str, Any]()
        self.update(items or {})

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __getitem__(self, name: str) -> Any:
        return self._items[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if not isinstance(name, str):
            raise InvalidValueError(f"the names of {self._what} must be strings, not {name!r}")
        self._items[name] = self._check(value, name)
        edited()

    def __delitem__(self, name: str) -> None:
        del self._items[name]
        edited()

    def __repr__(self) -> str:
        return repr(self._items)
