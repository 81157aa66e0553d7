"""What a file dialog is asked for, whoever shows it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from renderlist import InvalidValueError
from renderlist.base.choice import Choice

from ...core.checks import string


class FileMode(Choice):
    """What a `FileDialog` asks for."""

    OPEN = "open"
    """A file that exists, or several."""
    SAVE = "save"
    """The name of a file to write."""
    FOLDER = "folder"
    """A folder that exists."""


class Request(NamedTuple):
    mode: FileMode
    title: str
    folder: Path
    name: str
    #: Patterns such as "*.csv", by the name of their kind of file.
    filters: dict[str, tuple[str, ...]]
    multiple: bool
    #: The system's number for the window that asks; 0 if it has none.
    window: int = 0


def check_filters(value: Mapping[str, str | Iterable[str]] | None) -> dict[str, tuple[str, ...]]:
    if not isinstance(value := {} if value is None else value, Mapping):
        raise InvalidValueError(f"filters must be a dict such as {{'Tables': '*.csv *.tsv'}}, not {value!r}")
    filters = {}
    for name, given in value.items():
        patterns = given.replace(";", " ").split() if isinstance(given, str) else given
        if not isinstance(patterns, Iterable) or not (patterns := tuple(patterns)):
            raise InvalidValueError(f"the filter {name!r} needs a pattern such as '*.csv', not {given!r}")
        checked = (string(each, "a filter's pattern") for each in patterns)
        filters[string(name, "a filter's name")] = tuple("*" + each if each[:1] == "." else each for each in checked)
    return filters


def passes(name: str, patterns: Iterable[str]) -> bool:
    """Case is ignored: cameras and Windows write ".JPG"."""
    return any(fnmatchcase(name.lower(), each.lower()) for each in patterns)


def with_suffix(path: Path, patterns: tuple[str, ...]) -> Path:
    """A name without a suffix gets that of the first pattern."""
    suffix = patterns[0][1:] if patterns and patterns[0].startswith("*.") else ""
    return path if path.suffix or not path.name or set(suffix) & set("*?[/") else path.with_name(path.name + suffix)
