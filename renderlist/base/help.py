"""Gives `help()` the descriptions of attributes.

Editors read the string under an attribute's declaration, but Python drops it. So each package has those strings, with
the types and defaults, in a `help.json` that is made with the API reference. It is read when `help()` first asks.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from inspect import cleandoc
from typing import Any, TypeVar

Kind = TypeVar("Kind", bound=type)


@cache
def _read(package: str) -> dict[str, dict[str, str]]:
    import json
    import pkgutil

    data = pkgutil.get_data(package, "help.json") if package in ("clutterpy", "renderlist") else None
    return dict(json.loads(data or "{}"))


def descriptions(kind: type) -> dict[str, str]:
    """Those of the attributes that one of our classes declares itself."""
    return _read(kind.__module__.partition(".")[0]).get(f"{kind.__module__}.{kind.__name__}", {})


class LazyDoc:
    """A `__doc__` that is worked out when it is read, from the instance if there is one."""

    def __init__(self, make: Callable[[Any], str | None]) -> None:
        self._make = make

    def __get__(self, instance: object, owner: type) -> str | None:
        return self._make(instance)


def describe_attributes(kind: Kind) -> Kind:
    """Have a class's docstring end with its fields, members or plain attributes."""
    own = kind.__doc__
    kind.__doc__ = LazyDoc(lambda _: _with_attributes(kind, own))  # type: ignore[assignment]
    return kind


class Described:
    """A descriptor whose docstring is the description of its declaration."""

    _owner: type | None = None
    _doc = ""
    name: str

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        own = cls.__doc__
        cls.__doc__ = LazyDoc(lambda each: _with_attributes(cls, own) if each is None else each._description())  # type: ignore[assignment]

    def _description(self) -> str:
        return self._doc or (descriptions(self._owner).get(self.name, "") if self._owner else "")


def _with_attributes(kind: type, doc: str | None) -> str | None:
    found = {name: text for base in kind.__mro__[::-1] for name, text in descriptions(base).items()}
    rows = [f"    {name}: {text}" for name, text in found.items() if not isinstance(getattr(kind, name, 0), Described)]
    return "\n".join([cleandoc(doc or ""), "", "Attributes:", *rows]) if rows else doc
