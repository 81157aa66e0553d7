"""ClutterScript's ways of writing values. Each converter takes what the file has, and returns what a property takes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from renderlist import Color, InvalidValueError
from renderlist.base.checks import suggestion

from ..animation.easing import curve

Convert = Callable[[Any], Any]

MAX_NUMBER = 1e9
# At 96 dots an inch. An em is the line height of the default font, 12 points.
_UNITS = {"": 1.0, "px": 1.0, "pt": 96 / 72, "mm": 96 / 25.4, "cm": 96 / 2.54, "em": 19.2}
_LENGTH = re.compile(r"([-+]?(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+))\s*([a-z]*)")
_FAMILIES = ("quad", "cubic", "quart", "quint", "sine", "expo", "circ", "elastic", "back", "bounce")
_MODES = dict(
    enumerate(["linear", *(f"ease-{way}-{each}" for each in _FAMILIES for way in ("in", "out", "in-out"))], 1)
)


def expected(what: str, value: Any) -> InvalidValueError:
    return InvalidValueError(f"expected {what}, not {value!r}")


def same(value: Any) -> Any:
    return value


def number(value: Any) -> float:
    if type(value) not in (int, float):
        raise expected("a number, without quotes" if isinstance(value, str) else "a number", value)
    if not abs(value) <= MAX_NUMBER:
        raise expected(f"a number within ±{MAX_NUMBER:,.0f}", value)
    return float(value)


def integer(value: Any) -> int:
    if not number(value).is_integer():
        raise expected("a whole number", value)
    return int(value)


def boolean(value: Any) -> bool:
    if value not in (True, False):
        raise expected("true or false", value)
    return bool(value)


def string(value: Any) -> str:
    if isinstance(value, dict) and "string" in value:
        value = record(value, ("string",), ("translatable", "context", "domain"))["string"]
    if not isinstance(value, str):
        raise expected("a string", value)
    return value


def names_file(value: Any) -> bool:
    """Where a string may also be an id or the name of an icon, that of a file is told by its dot."""
    return isinstance(value, str) and "." in value and "<" not in value


def pixels(value: Any) -> float:
    if not isinstance(value, str):
        return number(value)
    match = _LENGTH.fullmatch(value.strip().lower())
    if match is None or match[2] not in _UNITS:
        raise expected("a number, or a length in px, pt, mm, cm or em", value)
    if re.search(r",[0-9]{3}$", match[1]):
        raise InvalidValueError(
            f"the comma in {value!r} could mark thousands or a fraction; leave it out, or use a point"
        )
    return number(float(match[1].replace(",", ".")) * _UNITS[match[2]])


def size(value: Any) -> float | None:
    """-1 stands for the natural size."""
    length = pixels(value)
    if length < 0 and length != -1:
        raise expected("a size of at least 0, or -1 for none", value)
    return None if length == -1 else length


def seconds(value: Any) -> float:
    if number(value) < 0:
        raise expected("milliseconds, at least 0", value)
    return number(value) / 1000


def opacity(value: Any) -> float:
    if not 0 <= number(value) <= 255:
        raise expected("a number from 0 to 255", value)
    return number(value) / 255


def color(value: Any) -> Color:
    if isinstance(value, dict):
        channels = {"red": 0, "green": 0, "blue": 0, "alpha": 255}
        value = [*(channels | record(value, (), channels)).values()]
    return Color.parse(tuple(map(integer, value)) if isinstance(value, list) else string(value))


def sequence(value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise expected("an array", value)
    return value


def record(value: Any, required: Iterable[str], optional: Iterable[str] = ()) -> dict[str, Any]:
    """A plain JSON object with just these members."""
    if not isinstance(value, dict):
        raise expected("an object with no 'type'", value)
    members, known = {name.replace("_", "-"): each for name, each in value.items()}, [*required, *optional]
    for name in members:
        if name not in known:
            raise InvalidValueError(f"{name!r} is unknown here{hint(name, known)}")
    for name in required:
        if name not in members:
            raise InvalidValueError(f"{name!r} is missing from {value!r}")
    return members


def fields(*names: str, each: Convert = pixels) -> Convert:
    """Numbers in an array, or by name in an object."""

    def convert(value: Any) -> tuple[Any, ...]:
        if isinstance(value, dict):
            value = [record(value, (), names).get(name, 0) for name in names]
        if not isinstance(value, list) or len(value) != len(names):
            raise expected(f"[{', '.join(names)}]", value)
        return tuple(map(each, value))

    return convert


point = fields("x", "y")
rectangle = fields("x", "y", "width", "height")


def choice(*names: str, **renamed: Any) -> Convert:
    """An enumeration, by its short name, its C name or its number. Keywords give what their names turn into."""
    options: Mapping[str, Any] = {name: name for name in names} | {k.replace("_", "-"): v for k, v in renamed.items()}

    def convert(value: Any) -> Any:
        if type(value) is int and 0 <= value < len(options):
            return [*options.values()][value]
        if isinstance(value, str):
            name = value.strip().lower().replace("_", "-")
            if name.startswith(("clutter-", "pango-")):
                name = max((each for each in options if name.endswith(f"-{each}")), key=len, default=name)
            if name in options:
                return options[name]
        raise InvalidValueError(f"{value!r} is not valid{hint(str(value), options)}")

    return convert


def hint(name: str, known: Iterable[str]) -> str:
    known = list(known)
    return suggestion(name[:100], known) or (f"; choose from {', '.join(known)}" if 0 < len(known) <= 12 else "")


def mode(value: Any) -> Any:
    """An easing mode: "easeInCubic", "ease-in-cubic", "CLUTTER_EASE_IN_CUBIC" or its number."""
    if type(value) is int and value in _MODES:
        return _MODES[value]
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", string(value)).lower().replace("_", "-").removeprefix("clutter-")
    curve(name)
    return name


gravity = choice(
    none=(0.0, 0.0),
    north=(0.5, 0.0),
    north_east=(1.0, 0.0),
    east=(1.0, 0.5),
    south_east=(1.0, 1.0),
    south=(0.5, 1.0),
    south_west=(0.0, 1.0),
    west=(0.0, 0.5),
    north_west=(0.0, 0.0),
    center=(0.5, 0.5),
)
