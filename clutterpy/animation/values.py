"""What lies between two values of a property: numbers, tuples of numbers, and colours."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from renderlist import Color, InvalidValueError

from ..core.properties import Property

#: Both ends as floats or as arrays, and the function that makes a value of such a float or array.
Span = tuple[Any, Any, Callable[[Any], Any]]


def span(first: Any, last: Any) -> Span | None:
    """None if there is nothing between the two."""
    if isinstance(first, Color) and isinstance(last, Color):
        # Premultiplied, so that a fade to transparent keeps its hue.
        return np.array(first.premultiplied), np.array(last.premultiplied), _color
    if _is_number(first) and _is_number(last):
        return float(first), float(last), round if type(first) is type(last) is int else float
    tuples = [each for each in (first, last) if isinstance(each, tuple)]
    items = [item for each in (first, last) for item in (each if isinstance(each, tuple) else (each,))]
    if len({len(each) for each in tuples}) != 1 or not all(map(_is_number, items)):
        return None
    make = getattr(tuples[-1], "_make", tuple)
    number = round if all(type(item) is int for item in items) else float
    start, end = np.broadcast_arrays(np.array(first, float), np.array(last, float))
    return start, end, lambda point: make(map(number, point.tolist()))


def allowed(prop: Property[Any], point: Any, ends: Span) -> Any:
    """The value for `point`, or the nearest that the property takes: a curve may overshoot its range."""
    start, end, make = ends
    try:
        return prop.check(make(point), prop.name)
    except InvalidValueError:
        low, high = np.minimum(start, end), np.maximum(start, end)
    # A check does not tell its range. Nearly all stop at 0, and many at 1.
    with suppress(InvalidValueError):
        return prop.check(make(np.clip(point, np.minimum(low, 0.0), np.maximum(high, 1.0))), prop.name)
    return prop.check(make(np.clip(point, low, high)), prop.name)


def _is_number(value: Any) -> bool:
    return type(value) is float or type(value) is int


def _color(point: Any) -> Color:
    red, green, blue, alpha = point.tolist()
    scale = 255 / alpha if alpha > 0 else 0.0
    return Color(*[min(max(round(each), 0), 255) for each in (red * scale, green * scale, blue * scale, alpha * 255)])
