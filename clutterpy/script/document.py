"""From a file's text to the definitions of its objects. Nothing is built here."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from renderlist import Error

from ..core.errors import ScriptError
from .model import Definition

MAX_BYTES = 32 << 20
MAX_OBJECTS = 200_000
MAX_DEPTH = 400
TOO_DEEP = f"objects nest more than {MAX_DEPTH} deep"

_MAX_MESSAGE = 400
# Strings are matched too, so that what looks like a comment inside one is left alone.
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]++|\\.)*+"?|/\*.*?(\*/|\Z)|//[^\r\n]*', re.DOTALL)


@contextmanager
def blame(file: str, definition: Definition | None = None, member: str | None = None) -> Iterator[None]:
    """Turn the package's errors into a `ScriptError` that says where in the file they arose."""
    try:
        yield
    except ScriptError:
        raise
    except (Error, OSError) as error:
        place = (
            "" if definition is None else f"{definition}: " if member is None else f"{definition}, member {member!r}: "
        )
        raise ScriptError(f"{file}: {_shortened(place + str(error))}") from None


def _shortened(message: str) -> str:
    return message if len(message) <= _MAX_MESSAGE else f"{message[: _MAX_MESSAGE - 100]} ... {message[-100:]}"


def parse(text: str | bytes, file: str) -> list[Definition]:
    """The definitions, in the order of the file."""
    if not isinstance(text, str | bytes | bytearray):
        kind = type(text).__name__
        raise ScriptError(f"{file}: expected JSON as a string or bytes, not {kind}; Script.from_file takes a path")
    if len(text) > MAX_BYTES:
        raise ScriptError(f"{file}: it is larger than {MAX_BYTES >> 20} MiB")
    try:
        text = text.removeprefix("\ufeff") if isinstance(text, str) else text.decode(json.detect_encoding(text))
        if "/" in text:
            text = _STRING_OR_COMMENT.sub(_blank_comment, text)
        if not text.strip():
            raise ScriptError(f"{file}: it is empty")
        return _collect(json.loads(text, strict=False), file)
    except UnicodeDecodeError as error:
        raise ScriptError(f"{file}: byte {error.start} is not valid {error.encoding}; save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        trailing = error.doc[: error.pos].rstrip().endswith(",") and error.doc[error.pos : error.pos + 1] in ("]", "}")
        problem = "a comma comes before this closing bracket" if trailing else error.msg
        raise ScriptError(f"{file}: line {error.lineno}, column {error.colno}: not JSON: {problem}") from None
    except ValueError:
        raise ScriptError(f"{file}: a number has too many digits") from None
    except RecursionError:
        raise ScriptError(f"{file}: {TOO_DEEP}") from None


def _blank_comment(match: re.Match[str]) -> str:
    """Spaces take a comment's place, so that errors keep their lines and columns."""
    if match[1] == "":
        raise json.JSONDecodeError("this comment is never closed", match.string, match.start())
    return match[0] if match[0][0] == '"' else re.sub(r"[^\n]", " ", match[0])


def _collect(data: Any, file: str) -> list[Definition]:
    if isinstance(data, dict) and data.keys().isdisjoint(("type", "id", "children")):
        # An object may hold the definitions under names that mean nothing.
        data = [each for value in data.values() for each in (value if isinstance(value, list) else [value])]
    roots, found = data if isinstance(data, list) else [data], list[Definition]()
    for index, each in enumerate(roots):
        if not isinstance(each, dict) or "type" not in each:
            name = f"object {each['id']!r}" if isinstance(each, dict) and "id" in each else f"item {index + 1}"
            raise ScriptError(f"{file}: {_shortened(name)} must be an object with a member 'type'")
    stack: list[tuple[Any, Any, Definition | None]] = [(roots, index, None) for index in reversed(range(len(roots)))]
    while stack:
        holder, key, outer = stack.pop()
        value = holder[key]
        if isinstance(value, dict) and "type" in value:
            value = {name.replace("_", "-"): member for name, member in value.items()}
            depth = 1 if outer is None else outer.depth + 1
            outer = holder[key] = Definition(value.pop("type"), value.pop("id", None), value, outer, depth)
            found.append(outer)
            if depth > MAX_DEPTH:
                raise ScriptError(f"{file}: {TOO_DEEP}")
            if len(found) > MAX_OBJECTS:
                raise ScriptError(f"{file}: it has more than {MAX_OBJECTS:,} objects")
        keys = reversed(value) if isinstance(value, dict) else reversed(range(len(value)))
        stack += [(value, each, outer) for each in keys if isinstance(value[each], dict | list)]
    return found
