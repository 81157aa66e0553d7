"""Reads SVG path data: the `d` attribute."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ..base.errors import InvalidValueError

_SPACE = re.compile(r"[\s,]*")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_FLAG = re.compile("[01]")
# What each argument is: an x, a y, another number, or a flag.
_ARGUMENTS = {"M": "xy", "L": "xy", "H": "x", "V": "y", "C": "xyxyxy", "S": "xyxy", "Q": "xyxy", "T": "xy"}
_ARGUMENTS |= {"A": "nnnffxy", "Z": ""}
_ARGUMENTS |= {letter.lower(): arguments for letter, arguments in _ARGUMENTS.items()}


def _error(data: str, at: int, expected: str) -> InvalidValueError:
    found = repr(data[at : at + 12]) if at < len(data) else "the end"
    return InvalidValueError(f"SVG path data: expected {expected} at character {at + 1}, found {found}")


def _commands(data: str) -> Iterator[tuple[str, list[float]]]:
    def skip(at: int) -> int:
        return space.end() if (space := _SPACE.match(data, at)) else at

    at, letter = skip(0), ""
    if data[at : at + 1] not in "Mm":
        raise _error(data, at, "'M'")
    while at < len(data):
        if data[at] in _ARGUMENTS:
            letter, at = data[at], skip(at + 1)
        elif letter in "Zz" or not _NUMBER.match(data, at):
            raise _error(data, at, "a command")
        else:
            letter = {"M": "L", "m": "l"}.get(letter, letter)
        values = []
        for argument in _ARGUMENTS[letter]:
            match = (_FLAG if argument == "f" else _NUMBER).match(data, at)
            if match is None:
                raise _error(data, at, "0 or 1" if argument == "f" else "a number")
            values.append(float(match[0]))
            at = skip(match.end())
        yield letter, values


def read(data: str, path: Any) -> None:
    """Build `data` on an empty `Path`."""
    if not isinstance(data, str):
        raise InvalidValueError(f"SVG path data must be a string, not {data!r}")
    before, handle = "M", [0.0, 0.0]
    for letter, values in _commands(data):
        x, y = path.current_point or (0.0, 0.0)
        if letter.islower():
            origin = {"x": x, "y": y}
            values = [value + origin.get(axis, 0.0) for value, axis in zip(values, _ARGUMENTS[letter], strict=True)]
        command = letter.upper()
        if command in "ST":
            smooth = before in ("CS" if command == "S" else "QT")
            values[:0] = (2 * x - handle[0], 2 * y - handle[1]) if smooth else (x, y)
        before, handle = command, values[-4:-2]
        if command == "M":
            path.move_to(*values)
        elif command in "LHV":
            path.line_to(x if command == "V" else values[0], y if command == "H" else values[-1])
        elif command in "CS":
            path.curve_to(*values)
        elif command in "QT":
            path.quad_to(*values)
        elif command == "A":
            path.arc_to(*values[5:], values[:2], rotation=values[2], large=bool(values[3]), clockwise=bool(values[4]))
        else:
            path.close()
