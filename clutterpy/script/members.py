"""The common sorts of member, from which the tables of types are put together."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from renderlist import InvalidValueError

from .model import BuildContext, Definition, Member, Sets, Step
from .values import Convert, names_file


@dataclass(frozen=True)
class Notes:
    """A member that is kept in the definition's notes, for a later step."""

    name: str
    convert: Convert

    def __call__(self, context: BuildContext, definition: Definition, value: Any) -> None:
        definition.notes[self.name] = self.convert(value)


class SetsFile(Sets):
    """A member that may name a file, which is found from the scene's folder."""

    def __call__(self, context: BuildContext, definition: Definition, value: Any) -> None:
        super().__call__(context, definition, context.folder / value if names_file(value) else value)


def notes(**converters: Convert) -> dict[str, Member]:
    return {name.replace("_", "-"): Notes(name.replace("_", "-"), convert) for name, convert in converters.items()}


def sets(**converters: Convert) -> dict[str, Member]:
    return {name.replace("_", "-"): Sets(name, convert) for name, convert in converters.items()}


def refers(name: str, kind: type, step: Step | None = None) -> Member:
    """A member that sets a property to another object."""

    def apply(context: BuildContext, definition: Definition, value: Any) -> None:
        target = None if value is None else context.find(value, kind)
        context.later(step, lambda: setattr(definition.object, name, target and target.object))

    return apply


def refused(reason: str) -> Member:
    def apply(context: BuildContext, definition: Definition, value: Any) -> None:
        raise InvalidValueError(reason)

    return apply
