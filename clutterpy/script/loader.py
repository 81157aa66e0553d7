"""`Script`: the objects of a ClutterScript file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from renderlist.base.checks import suggestion

from ..core.errors import ScriptError
from ..stage import Stage
from . import wiring
from .builder import Builder
from .document import MAX_BYTES, parse


class UnknownIdError(ScriptError, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])


class Script(Mapping[str, Any]):
    """The objects of a scene file in ClutterScript's JSON format, by id. Loading runs no code from the file.

    `types` maps further type names to classes, which are made with no arguments. `handlers`, if given, goes to
    `connect_signals`.
    """

    def __init__(
        self,
        text: str | bytes,
        *,
        types: Mapping[str, type] | None = None,
        handlers: object = None,
        name: str = "<script>",
        folder: str | os.PathLike[str] = ".",
    ) -> None:
        """Load from text. `name` appears in errors, and images are looked for in `folder`."""
        builder, definitions = Builder(name, Path(folder).absolute(), types or {}), parse(text, name)
        builder.build(definitions)
        self._name, self._wires = name, builder.wires
        self._objects = {id: definition.object for id, definition in builder.by_id.items()}
        self._all = tuple(definition.object for definition in definitions)
        if handlers is not None:
            self.connect_signals(handlers)

    @classmethod
    def from_file(
        cls, path: str | os.PathLike[str], *, types: Mapping[str, type] | None = None, handlers: object = None
    ) -> Script:
        """Load a file. The images that it names are found from its own folder."""
        try:
            with open(os.fspath(path), "rb") as file:
                data = file.read(MAX_BYTES + 1)
        except (OSError, ValueError) as error:
            raise ScriptError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
        return cls(data, types=types, handlers=handlers, name=str(path), folder=Path(path).parent)

    @property
    def objects(self) -> tuple[Any, ...]:
        """All the objects in the order of the file, those without an id too."""
        return self._all

    @property
    def stage(self) -> Stage | None:
        """The file's first stage, or None if it has none."""
        return next((each for each in self._all if isinstance(each, Stage)), None)

    def connect_signals(self, handlers: object) -> None:
        """Connect the file's signals to the items of a mapping, or the public attributes of an object or module.

        If a handler is missing, nothing is connected. After a call that succeeds, further calls do nothing.
        """
        wiring.connect(self._name, self._wires, handlers, self._quit)
        self._wires = []

    def _quit(self, *arguments: object) -> None:
        for each in self._all:
            if isinstance(each, Stage):
                each.destroy()

    def __getitem__(self, id: str) -> Any:
        """Return the object with that id. An unknown id raises a `ScriptError` that is also a `KeyError`."""
        if id not in self._objects:
            raise UnknownIdError(f"{self._name}: there is no object {id!r}{suggestion(str(id), self._objects)}")
        return self._objects[id]

    def __contains__(self, id: object) -> bool:
        return id in self._objects

    def __iter__(self) -> Iterator[str]:
        """Iterate over the ids, in the order of the file."""
        return iter(self._objects)

    def __len__(self) -> int:
        """Return the number of objects that have an id."""
        return len(self._objects)

    def __repr__(self) -> str:
        return f"<Script {self._name!r}>"
