"""Graphs as JSON. Loading makes only the built-in nodes and those of the `types` that it is given."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from inspect import signature
from pathlib import Path
from typing import Any

from ..base.checks import suggestion
from ..base.color import Color
from ..base.errors import GraphError, InvalidValueError
from ..base.writing import write_atomically
from . import nodes
from .node import Node, check_place, child_path
from .resources import Attachment, Camera, RenderTarget

FORMAT, VERSION = "renderlist-frame-graph", 1
_MAX_BYTES = 16 * 2**20
_CAMERA = ("x", "y", "zoom", "rotation")
_BUILT_IN = {
    name: kind
    for name, kind in vars(nodes).items()
    if isinstance(kind, type) and issubclass(kind, Node) and not name.startswith("_")
}


def to_json(graph: Node) -> str:
    """Return a graph, with its cameras and targets, as JSON text. What nodes share stays shared once loaded."""
    graph.views()
    writer = _Writer()
    root = writer.node(graph, child_path("", type(graph).__name__, 0, graph.id), ())
    cameras = {name: {key: getattr(camera, key) for key in _CAMERA} for camera, name in writer.cameras.items()}
    targets = {name: {"attachments": each.attachments, "size": each.size} for each, name in writer.targets.items()}
    document = {"format": FORMAT, "version": VERSION, "cameras": cameras, "targets": targets, "root": root}
    return json.dumps(document, indent=2) + "\n"


def from_json(text: str | bytes, *, types: Iterable[type[Node]] = ()) -> Node:
    """Return the graph that `to_json` wrote. `types` lists your own classes of node that it may hold."""
    if len(text) > _MAX_BYTES:
        raise GraphError(f"a saved graph is at most {_MAX_BYTES // 2**20} MiB")
    try:
        document = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text)
    except (ValueError, RecursionError) as error:
        raise GraphError(f"this is not JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise GraphError(f'this is not a frame graph: it has no "format": "{FORMAT}"')
    if document.get("version") != VERSION:
        raise GraphError(f"the graph is of version {document.get('version')!r}, and only {VERSION} can be read")
    with _at("the document"):
        _members(document, ("format", "version", "cameras", "targets", "root"), ("root",))
    graph = _Reader(document, types).node(document["root"], "", 0, ())
    graph.views()
    return graph


def save(graph: Node, path: str | os.PathLike[str]) -> None:
    """Write a graph to a JSON file. If that fails, an earlier file is left as it was."""
    write_atomically(path, to_json(graph).encode("ascii"))


def load(path: str | os.PathLike[str], *, types: Iterable[type[Node]] = ()) -> Node:
    """Read a graph from a file that `save` wrote. `types` lists your own classes of node that it may hold."""
    try:
        with Path(path).open("rb") as file:
            return from_json(file.read(_MAX_BYTES + 1), types=types)
    except (OSError, GraphError) as error:
        raise GraphError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


@contextmanager
def _at(path: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise GraphError(f"{path}: {error}") from error


def _members(data: Any, known: Iterable[str] | None = None, needed: Iterable[str] = ()) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise InvalidValueError(f"expected an object, not {data!r:.60}")
    if known is not None and (unknown := sorted(data.keys() - known)):
        raise InvalidValueError(f"there is no {unknown[0]!r}{suggestion(unknown[0], known)}")
    if missing := [name for name in needed if name not in data]:
        raise InvalidValueError(f"{missing[0]!r} is missing")
    return data


class _Writer:
    def __init__(self) -> None:
        self.cameras: dict[Camera, str] = {}
        self.targets: dict[RenderTarget, str] = {}
        self._visits = 0

    def node(self, node: Node, path: str, above: tuple[Node, ...]) -> dict[str, Any]:
        self._visits += 1
        check_place(node, path, above, self._visits)
        data: dict[str, Any] = {"type": type(node).__name__}
        if node.id is not None:
            data["id"] = node.id
        if not node.enabled:
            data["enabled"] = False
        with _at(path):
            data |= {name: self._value(getattr(node, name)) for name in node.fields}
        if isinstance(node, nodes.ForEachSublist) and not node.adaptive:
            data.pop("adaptive", None)  # so that earlier releases can read the file
        if node.children:
            data["children"] = [
                self.node(child, child_path(path, type(child).__name__, index, child.id), (*above, node))
                for index, child in enumerate(node.children)
            ]
        return data

    def _value(self, value: Any) -> Any:
        if isinstance(value, Camera):
            return {"$camera": self.cameras.setdefault(value, f"camera{len(self.cameras) + 1}")}
        if isinstance(value, RenderTarget):
            return {"$target": self.targets.setdefault(value, f"target{len(self.targets) + 1}")}
        if isinstance(value, Attachment):
            return {**self._value(value.target), "attachment": value.name}
        if isinstance(value, Color):
            return "#" + bytes(value).hex()
        if isinstance(value, Mapping):
            return {name: self._value(each) for name, each in value.items()}
        if isinstance(value, list | tuple | set | frozenset):
            return [self._value(each) for each in (value if isinstance(value, list | tuple) else sorted(value))]
        if value is None or isinstance(value, str | int | float):
            return value
        raise InvalidValueError(f"{value!r} cannot be saved")


class _Reader:
    def __init__(self, document: dict[str, Any], types: Iterable[type[Node]]) -> None:
        self._types, self._visits = _BUILT_IN | {kind.__name__: kind for kind in types}, 0
        self._shared: dict[str, dict[str, Any]] = {"camera": {}, "target": {}}
        with _at("the document"):
            cameras, targets = (_members(document.get(name, {})) for name in ("cameras", "targets"))
        for name, data in cameras.items():
            with _at(f"cameras[{name!r}]"):
                self._shared["camera"][name] = Camera(**_members(data, _CAMERA, ("x", "y")))
        for name, data in targets.items():
            with _at(f"targets[{name!r}]"):
                names = _members(data, ("attachments", "size")).get("attachments", [])
                if not isinstance(names, list):
                    raise InvalidValueError(f"attachments must be a list of names, not {names!r}")
                self._shared["target"][name] = RenderTarget(*names, size=data.get("size"))

    def node(self, data: Any, parent: str, index: int, above: tuple[Node, ...]) -> Node:
        given = data if isinstance(data, dict) else {}
        name = str(given.get("type", "?"))
        path = child_path(parent, name, index, given.get("id"))
        with _at(path):
            _members(data, needed=("type",))
            if (kind := self._types.get(name)) is None:
                hint = suggestion(name, self._types) or "; pass your own classes as `types`"
                raise InvalidValueError(f"there is no node of type {name!r}{hint}")
            needed = [
                each.name
                for each in signature(kind).parameters.values()
                if each.default is each.empty and each.name in kind.fields
            ]
            _members(data, ("type", "id", "enabled", "children", *kind.fields), needed)
            node = kind(**{field: self._value(data[field]) for field in kind.fields if field in data})
            node.id, node.enabled = data.get("id"), data.get("enabled", True)
            if not isinstance(children := data.get("children", []), list):
                raise InvalidValueError(f"children must be a list, not {children!r:.60}")
        self._visits += 1
        check_place(node, path, above, self._visits)
        node.children = [self.node(child, path, index, (*above, node)) for index, child in enumerate(children)]
        return node

    def _value(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._value(each) for each in value]
        if not isinstance(value, dict):
            return value
        for kind, known in self._shared.items():
            if f"${kind}" in value:
                if (name := str(value[f"${kind}"])) not in known:
                    raise InvalidValueError(f"there is no {kind} {name!r}{suggestion(name, known)}")
                return known[name][value["attachment"]] if "attachment" in value else known[name]
        return {name: self._value(each) for name, each in value.items()}
