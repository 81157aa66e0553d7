"""Checks of numbers, and hints for names that are misspelt."""

from __future__ import annotations

import math
from collections.abc import Iterable
from numbers import Rational, Real
from typing import Any

from .errors import InvalidValueError


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence ending that offers the nearest known name, or nothing."""
    from difflib import get_close_matches

    close = get_close_matches(name, list(known), n=1)
    return f"; did you mean {close[0]!r}?" if close else ""


def finite(value: Any, what: str) -> float:
    """`value` as a float, refusing NaN, infinities and anything that is not a number."""
    kind = type(value)
    if (kind is float or kind is int) and -1e300 < value < 1e300:
        return float(value)
    if isinstance(value, Real):
        # A narrow numpy float cannot be compared with 1e300, and a huge integer cannot be made a float.
        wide: Any = value if isinstance(value, Rational) else float(value)
        if -1e300 < wide < 1e300:
            return float(value)
    raise InvalidValueError(f"{what} must be a finite number, not {value!r}")


def within(value: Any, what: str, low: float = 0.0, high: float = math.inf) -> float:
    """`value` as a float from `low` to `high`."""
    number = finite(value, what)
    if low <= number <= high:
        return number
    limits = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
    raise InvalidValueError(f"{what} must be {limits}, not {value!r}")


def numbers(value: Any, count: int, what: str) -> tuple[float, ...]:
    """`value` as a tuple of exactly `count` finite floats."""
    items = () if isinstance(value, str) or not isinstance(value, Iterable) else tuple(value)
    if len(items) != count:
        raise InvalidValueError(f"{what} must be {count} numbers, not {value!r}")
    return tuple(finite(item, what) for item in items)
