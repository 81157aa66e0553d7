"""Checks for properties. `check(value, name)` returns the value to store, or raises.

The annotation of a check's `value` is the type that its property takes, and the result's is the type that it gives.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import StrEnum
from math import inf
from typing import Any, TypeAlias, TypeVar, overload

from renderlist import Color, InvalidValueError
from renderlist.base.checks import finite, numbers, within
from renderlist.base.color import ColorLike

S = TypeVar("S")
T = TypeVar("T")
E = TypeVar("E", bound=StrEnum)
Check: TypeAlias = Callable[[S, str], T]

number: Check[float, float] = finite


def length(value: float, name: str) -> float:
    if (type(value) is float or type(value) is int) and 0 <= value < 1e300:
        return float(value)
    return within(value, name)


def between(low: float, high: float = inf) -> Check[float, float]:
    return lambda value, name: within(value, name, low, high)


def anything(value: T, name: str) -> T:
    return value


def fraction(value: float, name: str) -> float:
    return value if type(value) is float and 0.0 <= value <= 1.0 else within(value, name, 0.0, 1.0)


def flag(value: bool, name: str) -> bool:
    if value is True or value is False:
        return value
    if isinstance(value, str) or getattr(value, "size", 1) != 1 or value not in (True, False):
        raise InvalidValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def string(value: str, name: str) -> str:
    if not isinstance(value, str):
        raise InvalidValueError(f"{name} must be a string, not {value!r}")
    return value


def point(value: Sequence[float], name: str) -> tuple[float, float]:
    x, y = numbers(value, 2, name)
    return x, y


@overload
def converted(convert: type[E]) -> Check[E | str, E]: ...  # type: ignore[overload-overlap]
@overload
def converted(convert: Callable[[S], T]) -> Check[S, T]: ...
def converted(convert: Callable[[Any], T]) -> Check[Any, T]:
    """A check from a converter, such as an enum, that raises `InvalidValueError`."""
    # Calling an enum takes ten times as long as looking its member up.
    members: dict[str, T] = {each.value: each for each in getattr(convert, "__members__", {}).values()}

    def check(value: Any, name: str) -> T:
        if (type(value) is str or type(value) is convert) and value in members:
            return members[value]
        try:
            return convert(value)
        except ValueError as error:  # an array that is compared with an enum's values gives a plain one
            raise InvalidValueError(f"{name}: {error}") from None

    return check


color: Check[ColorLike, Color] = converted(Color.parse)


def instance_of(kind: type[T]) -> Check[T, T]:
    def check(value: Any, name: str) -> T:
        if not isinstance(value, kind):
            article = "an" if kind.__name__[0] in "AEIO" else "a"
            raise InvalidValueError(f"{name} must be {article} {kind.__name__}, not {value!r}")
        return value

    return check


def optional(check: Check[S, T]) -> Check[S | None, T | None]:
    return lambda value, name: None if value is None else check(value, name)


def corners(value: float | Sequence[float], name: str) -> float | tuple[float, ...]:
    """One radius, or four from the top left clockwise."""
    if isinstance(value, tuple | list):
        return tuple(within(radius, name) for radius in numbers(value, 4, name))
    return within(value, name)
