"""Reads SVG path data: the `d` attribute."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from ..base.checks import numbers
from ..base.errors import InvalidValueError
from .outline import CONTROL, CURVE, LINE

_GAP, _NUMBER = r"[\s,]*+", r"(?>[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
CUBIC = bytes((CONTROL, CONTROL, CURVE))
# Points are added this many at a time, so that data past a path's limit is refused before the rest is read.
_CHUNK = 4096
# What each argument is: an x, a y, another number, or a flag.
_ARGUMENTS = {"M": "xy", "L": "xy", "H": "x", "V": "y", "C": "xyxyxy", "S": "xyxy", "Q": "xyxy", "T": "xy"}
_ARGUMENTS |= {"A": "nnnffxy", "Z": ""}
_ARGUMENTS |= {letter.lower(): arguments for letter, arguments in _ARGUMENTS.items()}


def as_cubic(x0: float, y0: float, x1: float, y1: float, x: float, y: float) -> tuple[float, ...]:
    """The control points and the end of the cubic curve that equals a quadratic one."""
    return (x0 + 2 * x1) / 3, (y0 + 2 * y1) / 3, (x + 2 * x1) / 3, (y + 2 * y1) / 3, x, y


def _error(data: str, at: int, expected: str) -> InvalidValueError:
    found = repr(data[at : at + 12]) if at < len(data) else "the end"
    return InvalidValueError(f"SVG path data: expected {expected} at character {at + 1}, found {found}")


@cache
def _reader(arguments: str) -> Callable[[str, int], re.Match[str] | None]:
    """What matches these arguments, and the gaps round them."""
    return re.compile(_GAP + "".join(f"({'[01]' if each == 'f' else _NUMBER}){_GAP}" for each in arguments)).match


def _end_of(arguments: str, data: str, at: int) -> int | None:
    return match.end() if (match := _reader(arguments)(data, at)) else None


def _missing(arguments: str, data: str, at: int) -> InvalidValueError:
    """The error for the first of the arguments that is not there."""
    read = next(count for count in range(len(arguments)) if _end_of(arguments[: count + 1], data, at) is None)
    return _error(data, _end_of(arguments[:read], data, at) or at, "0 or 1" if arguments[read] == "f" else "a number")


def _commands(data: str) -> Iterator[tuple[str, list[float]]]:
    at, letter = _end_of("", data, 0) or 0, ""
    if data[at : at + 1] not in "Mm":
        raise _error(data, at, "'M'")
    while at < len(data):
        if data[at] in _ARGUMENTS:
            letter, at = data[at], at + 1
        elif letter in "Zz" or not _reader("n")(data, at):
            raise _error(data, at, "a command")
        elif letter in "Mm":
            letter = "L" if letter == "M" else "l"
        if (match := _reader(_ARGUMENTS[letter])(data, at)) is None:
            raise _missing(_ARGUMENTS[letter], data, at)
        at = match.end()
        yield letter, list(map(float, match.groups()))


def read(data: str, path: Any) -> None:
    """Build `data` on an empty `Path`. Lines and curves in a row are added at once."""
    if not isinstance(data, str):
        raise InvalidValueError(f"SVG path data must be a string, not {data!r}")
    before, handle, x, y = "M", [0.0, 0.0], 0.0, 0.0
    points: list[float] = []
    kinds = bytearray()
    for command, values in _commands(data):
        if command.islower():
            origin, command = {"x": x, "y": y}, command.upper()
            values = [value + origin.get(axis, 0.0) for value, axis in zip(values, _ARGUMENTS[command], strict=True)]
        if command in "ST":
            smooth = before in ("CS" if command == "S" else "QT")
            values[:0] = (2 * x - handle[0], 2 * y - handle[1]) if smooth else (x, y)
        before, handle = command, values[-4:-2]
        if command in "CSQT":
            points += values if command in "CS" else as_cubic(x, y, *values)
            kinds += CUBIC
        elif command in "LHV":
            points += x if command == "V" else values[0], y if command == "H" else values[-1]
            kinds.append(LINE)
        else:
            _flush(path, points, kinds)
            if command == "M":
                path.move_to(*values)
            elif command == "A":
                large, clockwise = bool(values[3]), bool(values[4])
                path.arc_to(*values[5:], values[:2], rotation=values[2], large=large, clockwise=clockwise)
            else:
                path.close()
        x, y = points[-2:] or path.current_point
        if len(kinds) >= _CHUNK:
            _flush(path, points, kinds)
    _flush(path, points, kinds)


def _flush(path: Any, points: list[float], kinds: bytearray) -> None:
    if kinds:
        if not sum(map(abs, points)) < 1e300:
            numbers(points, len(points), "a point")
        path._add(np.array(points), kinds)
        points.clear()
        kinds.clear()
