"""Gives `help()` the descriptions of attributes.

Editors read the string under an attribute's declaration, but Python drops it. So each package has those strings, with
the types and defaults, in a `help.json` that is made with the API reference. It is read when `help()` first asks.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from functools import cache
from inspect import cleandoc
from typing import Any, SupportsIndex, TypeVar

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


class LazyDoc(str):
    """A class's docstring, which works out those of the class and its instances when they are read.

    It is a string too, since `help()` takes it as it is from a class with a metaclass, such as an enumeration.
    """

    _make: Callable[[Any], str | None]

    @classmethod
    def install(cls, kind: type, of_instance: Callable[[Any], str | None]) -> None:
        doc = cls(own := str(kind.__doc__ or ""))
        doc._make = lambda each: _with_attributes(kind, own) if each is None else of_instance(each)
        kind.__doc__ = doc

    def __get__(self, instance: object, owner: type) -> str | None:
        return self._make(instance)

    def expandtabs(self, tabsize: SupportsIndex = 8) -> str:
        """This is the first thing that `help()` does with a docstring that it has taken as it is."""
        return (self._make(None) or "").expandtabs(tabsize)


def describe_attributes(kind: Kind) -> Kind:
    """Have a class's docstring end with its fields, members or plain attributes."""
    LazyDoc.install(kind, lambda each: descriptions(kind).get(each.name) if isinstance(each, Enum) else kind.__doc__)
    return kind


class Described:
    """A descriptor whose docstring is the description of its declaration."""

    _owner: type | None = None
    _doc = ""
    name: str

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        LazyDoc.install(cls, cls._description)

    def _description(self) -> str:
        return self._doc or (descriptions(self._owner).get(self.name, "") if self._owner else "")


def _with_attributes(kind: type, doc: str) -> str:
    found = {name: text for base in kind.__mro__[::-1] for name, text in descriptions(base).items()}
    rows = [f"    {name}: {text}" for name, text in found.items() if not isinstance(getattr(kind, name, 0), Described)]
    return "\n".join([cleandoc(doc), "", "Attributes:", *rows]) if rows else doc
