"""Builds actors from ClutterScript JSON."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from renderlist import Error
from renderlist.errors import finite, suggestion

from ..actor import Actor
from ..actors import Clone
from ..errors import ScriptError
from ..stage import Stage

_TYPES: dict[str, type[Actor]] = {"ClutterActor": Actor, "ClutterStage": Stage, "ClutterClone": Clone}
_NAMES = {"pivot_point": "pivot", "pivot_point_z": "pivot_z", "z_position": "z"}
_NAMES |= {f"rotation_angle_{axis}": f"rotation_{axis}" for axis in "xyz"}
_VALUES: dict[str, Callable[[Any], Any]] = {
    "opacity": lambda value: finite(value, "opacity") / 255,
    "offscreen_redirect": lambda value: "auto" if value == "automatic-for-opacity" else value,
}


class Script(Mapping[str, Any]):
    """The objects of a ClutterScript file, by id."""

    def __init__(self, objects: dict[str, Any]) -> None:
        self._objects = objects

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Script:
        try:
            data = json.loads(Path(path).read_bytes())
        except (OSError, ValueError) as error:
            raise ScriptError(f"{path}: {error}") from None
        objects: dict[str, Any] = {}
        sources = []
        stack: list[tuple[Any, Actor | None]] = [
            (each, None) for each in reversed(data if isinstance(data, list) else [data])
        ]
        while stack:
            members, parent = stack.pop()
            if not isinstance(members, dict) or members.get("type") not in _TYPES:
                raise ScriptError(f"{path}: expected an object of type {', '.join(_TYPES)}")
            actor = objects[members.get("id", f"script-{len(objects)}")] = _TYPES[members["type"]](
                offscreen_redirect="never"
            )
            for member, value in members.items():
                name = _NAMES.get(member.replace("-", "_"), member.replace("-", "_"))
                try:
                    if name == "children":
                        stack += [(child, actor) for child in reversed(value)]
                    elif name == "source":
                        sources.append((actor, value))
                    elif name != "type":
                        setattr(actor, name, _VALUES[name](value) if name in _VALUES else value)
                except Error as error:
                    raise ScriptError(f"{path}: {actor!r}, member {member!r}: {error}") from None
            if parent is not None:
                parent.add_child(actor)
        for clone, source in sources:
            if source not in objects:
                raise ScriptError(f"{path}: {clone!r} has the unknown source {source!r}{suggestion(source, objects)}")
            setattr(clone, "source", objects[source])  # noqa: B010
        return cls(objects)

    def __getitem__(self, id: str) -> Any:
        return self._objects[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._objects)

    def __len__(self) -> int:
        return len(self._objects)
