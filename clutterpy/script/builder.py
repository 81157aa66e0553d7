"""Turns definitions into objects: all are made, then given their members, then joined up step by step."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from renderlist import Error, InvalidValueError
from renderlist.base.checks import suggestion

from ..core.properties import PropertyObject
from ..stage import Stage
from . import graphics, limits, values, widgets
from .catalog import KINDS, kind_of_class, replacement
from .document import blame
from .model import Definition, Kind, Place, Step
from .wiring import Wire, read_signals


class Builder:
    """Builds one file. It is the `BuildContext` that members are given, and its methods are described there."""

    def __init__(self, file: str, folder: Path, types: Mapping[str, type]) -> None:
        self.file, self.folder = file, folder
        self.kinds = KINDS | {name: kind_of_class(cls) for name, cls in types.items()}
        self.stage: Stage | None = None
        self.by_id: dict[str, Definition] = {}
        #: The signals that wait for handlers.
        self.wires: list[Wire] = []
        self.place: Place = None, None
        self._steps: list[list[tuple[Place, Callable[[], object]]]] = [[] for _ in Step]

    def build(self, definitions: list[Definition]) -> None:
        with self.blamed():
            for definition in definitions:
                self._identify(definition)
            limits.check(self, definitions)
            made = [each for each in definitions if each.kind.build is None]
            built = [(each, each.kind.build) for each in definitions if each.kind.build is not None]
            for definition in made:
                self.place, kind = (definition, None), definition.kind
                definition.object = kind.make_from(self, definition) if kind.make_from else (kind.make or kind.cls)()
            self.stage = next((each.object for each in made if isinstance(each.object, Stage)), None)
            for definition, _ in built:
                self._read(definition)
            for definition, build in built:
                self.place = definition, None
                definition.object = build(self, definition)
            for definition in made:
                self._read(definition)
            for step in self._steps:
                for self.place, call in step:
                    call()

    def later(self, step: Step | None, function: Callable[..., object], *arguments: Any) -> None:
        if step is None:
            function(*arguments)
        else:
            self._steps[step].append((self.place, lambda: function(*arguments)))

    def find(self, value: Any, cls: type | tuple[type, ...] = object) -> Definition:
        if isinstance(value, dict):
            if value.keys() != {"id"}:
                raise InvalidValueError(f"{value.get('id', value)!r} has no member 'type'")
            value = value["id"]
        if isinstance(value, str):
            if value not in self.by_id:
                raise InvalidValueError(f"there is no object {value!r}{suggestion(value[:100], self.by_id)}")
            value = self.by_id[value]
        if not isinstance(value, Definition):
            raise values.expected("an object or its id", value)
        if not issubclass(value.kind.cls, cls):
            wanted = (cls[0] if isinstance(cls, tuple) else cls).__name__
            raise InvalidValueError(f"{value} is a {value.type}, which is no {wanted}")
        return value

    def find_all(self, value: Any, cls: type) -> list[Definition]:
        return [self.find(each, cls) for each in (value if isinstance(value, list) else [value])]

    def definition_of(self, target: object) -> Definition:
        definition = Definition(type(target).__name__, getattr(target, "id", None), {}, None, 1, target)
        definition.kind = kind_of_class(type(target))
        if not isinstance(target, PropertyObject):
            raise values.expected("an actor or an effect", target)
        return definition

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except RecursionError:
            with blame(self.file, *self.place):
                raise InvalidValueError("its value nests too deeply") from None
        except (Error, OSError):
            with blame(self.file, *self.place):
                raise
        except Exception as error:
            definition = self.place[0]
            if definition is None or not hasattr(definition, "kind") or not definition.kind.is_users:
                raise
            try:
                with blame(self.file, *self.place):
                    raise InvalidValueError(f"{type(error).__name__}: {error}")
            except Error as located:
                raise located from error

    def _identify(self, definition: Definition) -> None:
        self.place = definition, "id"
        if definition.id is not None:
            if not isinstance(definition.id, str):
                raise values.expected("a string", definition.id)
            if self.by_id.setdefault(definition.id, definition) is not definition:
                raise InvalidValueError("another object has this id")
        self.place = definition, "type"
        name = definition.type
        if not isinstance(name, str):
            raise values.expected("the name of a type", name)
        if name in widgets.TYPES and name not in self.kinds:
            self.kinds[name] = widgets.kind_of_widget(name)
        if name in graphics.TYPES and name not in self.kinds:
            self.kinds[name] = graphics.kind_named(name)
        if name not in self.kinds:
            meant = next((each for each in self.kinds if each.lower() == name.lower()), name[:100])
            known = [*self.kinds, *widgets.TYPES, *graphics.TYPES]
            close = suggestion(meant, known) or "; pass your own classes as types={name: class}"
            raise InvalidValueError(replacement(name) or f"unknown type {name!r}{close}")
        is_editable = self.kinds[name] is KINDS["ClutterText"] and definition.members.get("editable") in (True,)
        definition.kind = KINDS["ClutterEntry"] if is_editable else self.kinds[name]

    def _read(self, definition: Definition) -> None:
        for name, value in definition.members.items():
            self.place = definition, name
            self._apply(definition, name, value)
        self.place = definition, None
        if definition.kind.finish is not None:
            self.later(Step.TREE, definition.kind.finish, self, definition)

    def _apply(self, definition: Definition, name: str, value: Any) -> None:
        kind: Kind = definition.kind
        if name == "signals":
            return self.later(Step.SIGNALS, lambda: self.wires.extend(read_signals(self, definition, value)))
        member = kind.member(name.partition("::")[0] + "::" if "::" in name else name)
        if member is None:
            raise InvalidValueError(f"{definition.type} has no such property{suggestion(name[:100], kind.names())}")
        try:
            member(self, definition, value)
        except InvalidValueError:
            # Only the property can tell whether a string is meant as text or as an id.
            if name in kind.members or not isinstance(value, str) or value not in self.by_id:
                raise
            member(self, definition, self.by_id[value])
