"""How a type of the file is described: what makes the object, and what each of its members does."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, TypeAlias

from renderlist import InvalidValueError

from ..core.properties import Property
from . import values
from .document import Definition
from .values import Convert

if TYPE_CHECKING:
    from .builder import Builder

Member: TypeAlias = Callable[["Builder", Definition, Any], None]


class Step(IntEnum):
    """What is done once all objects have their plain members, in this order."""

    TREE = 0
    LINKS = 1
    LAYOUT = 2
    POSE = 3
    SIGNALS = 4


@dataclass(frozen=True)
class Sets:
    """A member that sets one property. Only these can be animated."""

    name: str
    convert: Convert = values.same

    def __call__(self, builder: Builder, definition: Definition, value: Any) -> None:
        setattr(definition.object, self.name, self.convert(value))


@dataclass(frozen=True)
class Notes:
    """A member that is kept in the definition's notes, for a later step."""

    name: str
    convert: Convert

    def __call__(self, builder: Builder, definition: Definition, value: Any) -> None:
        definition.notes[self.name] = self.convert(value)


def notes(**converters: Convert) -> dict[str, Member]:
    return {name.replace("_", "-"): Notes(name.replace("_", "-"), convert) for name, convert in converters.items()}


def sets(**converters: Convert) -> dict[str, Member]:
    return {name.replace("_", "-"): Sets(name, convert) for name, convert in converters.items()}


def refers(name: str, kind: type, step: Step | None = None) -> Member:
    """A member that sets a property to another object."""

    def apply(builder: Builder, definition: Definition, value: Any) -> None:
        target = None if value is None else builder.find(value, kind)
        builder.later(step, lambda: setattr(definition.object, name, target and target.object))

    return apply


def refused(reason: str) -> Member:
    def apply(builder: Builder, definition: Definition, value: Any) -> None:
        raise InvalidValueError(reason)

    return apply


@dataclass(frozen=True)
class Kind:
    """`make`, or else `cls`, gives the object before its members are read, and `finish` runs after them.

    An object that cannot be changed once it is made comes from `build` instead, which reads the notes.
    """

    cls: type
    members: Mapping[str, Member] = field(default_factory=dict)
    #: Clutter's names for signals that have another here.
    signals: Mapping[str, str] = field(default_factory=dict)
    make: Callable[[], Any] | None = None
    finish: Callable[[Builder, Definition], None] | None = None
    build: Callable[[Builder, Definition], Any] | None = None
    is_users: bool = False

    def member(self, name: str) -> Member | None:
        """Beyond Clutter's members, any public property of the class can be set."""
        if name in self.members:
            return self.members[name]
        attribute = name.replace("-", "_")
        found = None if attribute.startswith("_") else getattr(self.cls, attribute, None)
        if isinstance(found, Property) or (self.is_users and isinstance(found, property) and found.fset):
            return Sets(attribute, _plain)
        return None

    def names(self) -> list[str]:
        return [*self.members, *filter(self.member, (name.replace("_", "-") for name in dir(self.cls)))]


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, dict):
        return values.string(value) if "translatable" in value else {key: _plain(each) for key, each in value.items()}
    if type(value) in (int, float):
        values.number(value)
    return value.object if isinstance(value, Definition) else value
