"""The scene record that lies beside a golden: JSON, with one actor to a line, in paint order.

    {"format": 2, "renderer": "llvmpipe ...", "size": [640, 480], "scale": 1, "complete": true,
     "masks": {"1 clock": [x1, y1, x2, y2]}, "digests": {"rows": "...", "columns": "..."}, "actors": [
    {"depth": 0, "type": "Stage", "id": null, "box": [x, y, width, height], "properties": {...}, "digest": "..."},
    ...

The size and masks are in the picture's pixels, and boxes in the parent's space. Properties at their defaults are left
out, and so is the digest of an actor that painted nothing. `digests` are those of the picture's bands; see `digests`.
The picture of an array has neither them nor a renderer. Format 1 has no renderer, size or digest of any kind.
This is a stored format: a change to it takes a new number, and the old numbers go on being read.
"""

from __future__ import annotations

import dataclasses
import json
import os
import zlib
from collections.abc import Collection, Mapping
from enum import Enum
from pathlib import Path, PurePath
from typing import Any

import numpy as np

import renderlist
from renderlist import Color, InvalidValueError, Texture
from renderlist.resources.outline import Outline
from renderlist.toolkit import outline_of

from ..actor import Actor
from ..core.properties import PropertyObject, properties_of
from .survey import Box, name_of, overlap, shorten, survey, text_of

FORMAT = 2
MAX_ACTORS = 1000
_MAX_TEXT, _MAX_ITEMS, _MAX_NESTING = 120, 16, 4
# These do not show, or have their own place in a record.
_UNRECORDED = frozenset(
    ("x", "y", "width", "height", "id", "reactive", "focusable", "cursor", "title", "options", "frame_graph")
) | {"scale_factor"}
# What shows, or names an actor, without being a `Property`.
_ATTRIBUTES = "role", "state", "has_focus", "selection", "frame"

Record = dict[str, Any]


def take(
    root: Actor, areas: Collection[Box], masked: Collection[Actor] = (), digests: Mapping[Actor, str] | None = None
) -> tuple[Record, dict[str, dict[str, Any]]]:
    """The record of the actors that touch these areas of the stage, and the defaults of each type among them."""
    rows: list[dict[str, Any]] = []
    defaults: dict[str, dict[str, Any]] = {}
    # The way down to the present actor, of which the first `written` have their rows.
    path: list[Actor] = []
    written, skip_below, complete = 0, None, True
    for actor, depth, box in survey(root):
        if skip_below is not None and depth > skip_below:
            continue
        path[depth:], written = [actor], min(written, depth)
        skip_below = depth if actor in masked else None
        if skip_below is not None or (depth and not any(overlap(box, area) for area in areas)):
            continue
        if len(rows) + depth - written >= MAX_ACTORS:
            complete = False
            break
        for level in range(written, depth + 1):
            kind = type(path[level])
            if kind.__name__ not in defaults:
                defaults[kind.__name__] = {name: plain(each.default) for name, each in properties_of(kind).items()}
            rows.append(_row(path[level], level))
            if digests and path[level] in digests:
                rows[-1]["digest"] = digests[path[level]]
        written = depth + 1
    scale = 1 if root.stage is None else plain(root.stage.scale_factor)
    return empty() | {"scale": scale, "complete": complete, "actors": rows}, defaults


def empty() -> Record:
    """The record of a picture that came as an array."""
    head = {"format": FORMAT, "renderer": None, "size": None, "scale": 1, "complete": True}
    return head | {"masks": {}, "digests": None, "actors": []}


def dumps(record: Record) -> str:
    head = json.dumps({key: value for key, value in record.items() if key != "actors"}, ensure_ascii=False)
    rows = ",\n".join(json.dumps(row, ensure_ascii=False) for row in record["actors"])
    # A lone surrogate has no UTF-8 form, and this spelling of one is JSON's too.
    return f'{head[:-1]}, "actors": [\n{rows}\n]}}\n'.encode(errors="backslashreplace").decode()


def load(path: Path) -> Record:
    try:
        record: Record = json.loads(path.read_bytes())
        if record["format"] not in (1, FORMAT):
            raise ValueError(f"its format is {record['format']!r}, and this version of clutterpy reads 1 and {FORMAT}")
        if record["format"] == 1 or record["digests"] is None:
            record.update(renderer=None, size=None, digests=None)
        else:
            record["renderer"], record["size"] = str(record["renderer"]), [int(side) for side in record["size"]]
            record["digests"] = {bands: str(record["digests"][bands]) for bands in ("rows", "columns")}
        record["masks"] = {name: [int(box[edge]) for edge in range(4)] for name, box in record["masks"].items()}
        record["scale"], depth = plain(float(record["scale"])), -1
        for index, row in enumerate(record["actors"]):
            if row["depth"] not in range(min(index, 1), depth + 2):
                raise ValueError(f"actor {index + 1} has no parent")
            depth = row["depth"] = int(row["depth"])
            row["box"] = [plain(float(row["box"][side])) for side in range(4)]
            row["type"], row["properties"] = str(row["type"]), dict(row["properties"])
            if "id" in row:
                row["id"] = str(row["id"])
    except (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        reason = f"it has no {error}" if isinstance(error, KeyError) else getattr(error, "strerror", None) or error
        raise InvalidValueError(f"cannot read {path.name}: {reason}") from None
    return record


def plain(value: Any, nesting: int = 0) -> Any:
    """A short JSON value that stands for `value`, and is the same in every run and on every machine."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Enum):
        return value.value if isinstance(value.value, str) else value.name
    if value is None or isinstance(value, bool | int):
        return value
    if isinstance(value, float):
        value = round(value, 3)
        return int(value) if value.is_integer() else value if np.isfinite(value) else str(value)
    if isinstance(value, str):
        return value if len(value) <= _MAX_TEXT else f"{shorten(value, _MAX_TEXT - 12)} ({_digest(ascii(value))})"
    if isinstance(value, Color):
        return str(value)
    if isinstance(value, Actor):
        return name_of(value)
    if isinstance(value, os.PathLike):
        return PurePath(os.fsdecode(value)).name
    if isinstance(value, bytes):
        return f"bytes {zlib.crc32(value):08x}"
    if isinstance(value, Outline | renderlist.Path):
        points = np.round((value if isinstance(value, Outline) else outline_of(value)).bounds, 2)
        return "a path within ({:g}, {:g}, {:g}, {:g})".format(*points + 0.0)
    if isinstance(value, Texture):
        return f"Texture {value.width}x{value.height}"
    return _composite(value, nesting + 1) if nesting < _MAX_NESTING else type(value).__name__


def _composite(value: Any, nesting: int) -> Any:
    kind = type(value).__name__
    if isinstance(value, PropertyObject):
        return {"type": kind, **_properties(value, nesting)}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = [each for each in dataclasses.fields(value) if each.repr and not each.name.startswith("_")]
        members = {each.name: plain(getattr(value, each.name), nesting) for each in fields}
        return {"type": kind, **{name: each for name, each in members.items() if each is not None}}
    if isinstance(value, Mapping | set | frozenset | tuple | list):
        if len(value) > 1000:
            return f"{len(value)} items"
        items = [plain(each, nesting) for each in (value.items() if isinstance(value, Mapping) else value)]
        if isinstance(value, set | frozenset):
            items.sort(key=str)
        return items if len(items) <= _MAX_ITEMS else f"{len(items)} items ({_digest(json.dumps(items))})"
    return kind


def _properties(owner: PropertyObject, nesting: int = 0) -> dict[str, Any]:
    found = {}
    for name, declared in sorted(properties_of(owner).items()):
        if name.startswith("_") or (isinstance(owner, Actor) and name in _UNRECORDED):
            continue
        value = getattr(owner, name)
        if value is not declared.default:
            if name == "source" and isinstance(value, str):
                value = PurePath(value)  # the folders differ from one machine to the next
            if (value := plain(value, nesting)) != plain(declared.default, nesting):
                found[name] = value
    return found


def _row(actor: Actor, depth: int) -> dict[str, Any]:
    properties = _properties(actor)
    for name in _ATTRIBUTES:
        if name not in properties_of(actor) and (value := plain(getattr(actor, name, None))) and value != [0, 0]:
            properties[name] = value
    if text := text_of(actor):
        properties["text"] = plain(text)
    if getattr(actor, "password", False):
        properties.pop("value", None)
    # The picture of one actor goes wherever the actor does.
    x, y = actor.allocation[:2] if depth else (0.0, 0.0)
    row = {"depth": depth, "type": type(actor).__name__} | ({} if actor.id is None else {"id": actor.id})
    return row | {"box": [plain(each) for each in (x, y, actor.width, actor.height)], "properties": properties}


def _digest(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
