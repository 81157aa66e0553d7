"""The loader's vocabulary: an object of the file, its type, and what that type's members may ask of the builder."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from ..core.properties import Property
from ..stage import Stage
from . import values
from .values import Convert


@dataclass(eq=False, repr=False)
class Definition:
    """An object of the file. In `members`, the objects defined inline are definitions too."""

    type: Any
    id: Any
    members: dict[str, Any]
    outer: Definition | None
    depth: int
    kind: Kind = field(init=False)
    object: Any = None
    parent: Definition | None = None
    #: Values that members store for the later steps, which need the whole scene.
    notes: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        if self.id is not None:
            return f"object {self.id!r}"
        outer = self.outer
        while outer is not None and outer.id is None:
            outer = outer.outer
        return f"an unnamed {self.type}" + ("" if outer is None else f" in {outer.id!r}")


class Step(IntEnum):
    """What is done once all objects have their plain members, in this order."""

    TREE = 0
    LINKS = 1
    LAYOUT = 2
    POSE = 3
    SIGNALS = 4


#: The object and the member that an error message names.
Place: TypeAlias = tuple[Definition | None, str | None]


class BuildContext(Protocol):
    """What the code for a type or a member may use while a file is being built."""

    #: Relative paths in the file start here.
    folder: Path
    #: The file's first stage, whose clock its timelines use.
    stage: Stage | None
    #: What is being read now. Set it before a check, so that an error names the right member.
    place: Place

    def later(self, step: Step | None, function: Callable[..., object], *arguments: Any) -> None:
        """Call a function at that step, or at once for None. An error names the member that is being read now."""

    def find(self, value: Any, cls: type | tuple[type, ...] = object) -> Definition:
        """The definition that a value holds inline or names by id. Its class must derive from `cls`."""

    def find_all(self, value: Any, cls: type) -> list[Definition]:
        """Like `find`, for one value or a list of them."""

    def definition_of(self, target: object) -> Definition:
        """A definition for an object from outside the file, so that the file's member names apply to it."""

    def blamed(self) -> AbstractContextManager[None]:
        """Turn errors in the block into a `ScriptError` that names `place`."""


#: Applies one member's value from the file to an object.
Member: TypeAlias = Callable[[BuildContext, Definition, Any], None]


@dataclass(frozen=True)
class Sets:
    """A member that sets one property. Only these can be animated."""

    name: str
    convert: Convert = values.same

    def __call__(self, context: BuildContext, definition: Definition, value: Any) -> None:
        setattr(definition.object, self.name, self.convert(value))


@dataclass(frozen=True)
class Kind:
    """A type that a file can name.

    `make`, or else `cls`, creates the object before its members are read, and `finish` runs after them. An object
    that cannot be changed once it is made comes from `build` instead, which reads the definition's notes.
    """

    cls: type
    members: Mapping[str, Member] = field(default_factory=dict)
    #: Maps Clutter's name for a signal to ours, where they differ.
    signals: Mapping[str, str] = field(default_factory=dict)
    make: Callable[[], Any] | None = None
    finish: Callable[[BuildContext, Definition], None] | None = None
    build: Callable[[BuildContext, Definition], Any] | None = None
    #: Stands in for `make` where the constructor needs some of the members.
    make_from: Callable[[BuildContext, Definition], Any] | None = None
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
