"""A plot's axes: the numbers that stand for its data, and where the ticks go. Times are seconds since 1970."""

from __future__ import annotations

import datetime as dt
import math
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np

from renderlist import InvalidValueError
from renderlist.base.geometry import Array

from ..models.cell_values import is_missing

Range: TypeAlias = tuple[float, float]
Scale: TypeAlias = Literal["number", "time", "category"]
#: Values further out than this are left out, like infinite ones, so that their differences are finite.
LARGEST = 1e300
_DAY = 86_400
_TIME_STEPS = (
    1,
    2,
    5,
    15,
    30,
    60,
    120,
    300,
    900,
    1800,
    3600,
    10_800,
    21_600,
    43_200,
    _DAY,
    2 * _DAY,
    7 * _DAY,
    14 * _DAY,
)
# The years 1 to 9999.
_FIRST_TIME, _LAST_TIME = -62_135_596_800, 253_402_300_799


def _as_on_the_clock(values: Any) -> Any:
    """A column of times in a zone, as they read there. numpy would get UTC from Polars and Arrow."""
    dtype = getattr(values, "dtype", None)
    if getattr(dtype, "tz", None):
        return getattr(values, "dt", values).tz_localize(None)
    if getattr(dtype, "time_zone", None):
        return values.dt.replace_time_zone(None)
    return values.to_pylist() if getattr(getattr(values, "type", None), "tz", None) else values


def read_values(values: Any, name: str) -> tuple[Array, Scale, list[str]]:
    """A new array of floats with NaN for what is missing, what they stand for, and the names of any categories."""
    array = np.asarray(_as_on_the_clock(values))
    if array.ndim != 1:
        found = f"of shape {array.shape}" if array.ndim else type(values).__name__
        raise InvalidValueError(f"{name} must be a sequence with one dimension, not {found}")
    if array.dtype.kind in "OU":
        cells = [None if is_missing(each) else each for each in array.tolist()]
        first = next((each for each in cells if each is not None), None)
        if isinstance(first, str) or type(first).__name__ in ("Period", "Interval"):  # pandas' groups
            places = {
                each: place for place, each in enumerate(each for each in dict.fromkeys(cells) if each is not None)
            }
            return np.array(list(map(places.get, cells)), float), "category", list(map(str, places))
        if isinstance(first, dt.date):  # a time in a zone is shown as it reads there
            cells = [each.replace(tzinfo=None) if isinstance(each, dt.datetime) else each for each in cells]
        try:
            array = np.array(cells, "M8[us]" if isinstance(first, dt.date) else float)
        except (TypeError, ValueError) as error:
            raise InvalidValueError(f"{name} must be numbers, times or names: {error}") from None
    scale: Scale = "time" if array.dtype.kind == "M" else "number"
    if array.dtype.kind in "mM":
        array = (array - np.datetime64(0, "s") if scale == "time" else array) / np.timedelta64(1, "s")
    elif array.dtype.kind not in "biuf":
        raise InvalidValueError(f"{name} must be numbers, times or names, not {array.dtype}")
    numbers = array.astype(float)
    numbers[np.abs(numbers) > LARGEST] = np.nan
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):
        numbers[values.mask] = np.nan
    return numbers, scale, []


def check_range(value: Sequence[Any], name: str) -> Range:
    ends, scale, _ = read_values(value, name)
    if scale == "category" or len(ends) != 2 or not is_usable(*ends):
        raise InvalidValueError(f"{name} must be two numbers or times, the lower first, or None; not {value!r}")
    return float(ends[0]), float(ends[1])


def is_usable(low: float, high: float) -> bool:
    """Whether floats can tell apart the pixels of a range."""
    return -LARGEST <= low < high <= LARGEST and high - low > max(abs(low), abs(high), 1 / LARGEST) * 1e-13


def padded(low: float, high: float, share: float) -> Range:
    if not is_usable(low, high):
        reach = abs(low) * 0.05 if abs(low) > 1e-290 else 0.5
        return low - reach, high + reach
    return low - (high - low) * share, high + (high - low) * share


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-9))


def _multiples(span: Range, step: float) -> list[float]:
    return [count * step for count in range(math.ceil(span[0] / step - 1e-9), math.floor(span[1] / step + 1e-9) + 1)]


def ticks(span: Range, most: float, scale: Scale, names: Sequence[str] = ()) -> list[tuple[float, str]]:
    """About `most` round values in a range or fewer, each with its text."""
    least = (span[1] - span[0]) / max(most, 1.5)
    if scale == "category":
        places = _multiples(span, max(_round_step(least), 1))
        return [(place, names[int(place)]) for place in places if 0 <= place < len(names)]
    if scale == "time" and span[0] >= _FIRST_TIME and span[1] <= _LAST_TIME:
        return _time_ticks(span, least)
    step, largest = _round_step(least), max(map(abs, span))
    power = math.floor(math.log10(step) + 1e-9)
    digits = math.floor(math.log10(largest)) - power
    if (largest >= 1e9 and digits < 6) or largest >= 1e15 or largest < 1e-5:
        return [(value, _signed(f"{value:.{digits + 1}g}")) for value in _multiples(span, step)]
    form = f"z{',' * (largest >= 1e4)}.{max(-power, 0)}f"
    return [(value, _signed(format(value, form))) for value in _multiples(span, step)]


def _signed(text: str) -> str:
    return text.replace("-", "−")


def _moment(seconds: float) -> dt.datetime:
    return dt.datetime(1970, 1, 1) + dt.timedelta(seconds=seconds)


def _time_ticks(span: Range, least: float) -> list[tuple[float, str]]:
    if least > _TIME_STEPS[-1]:
        months = least / (30.4 * _DAY)
        step = next((each for each in (1, 2, 3, 6) if each >= months), None) or 12 * round(
            max(_round_step(months / 12), 1)
        )
        first, last = (each.year * 12 + each.month - 1 for each in map(_moment, span))
        days = [
            dt.datetime(month // 12, month % 12 + 1, 1) for month in range(-(-first // step) * step, last + 1, step)
        ]
        marks = [((day - _moment(0)).total_seconds(), day.isoformat()[: 7 if step < 12 else 4]) for day in days]
        return [mark for mark in marks if mark[0] >= span[0]]
    seconds = _round_step(least) if least < 1 else next(each for each in _TIME_STEPS if each >= least)
    marks = []
    for value in _multiples(span, seconds):
        day, clock = _moment(value).isoformat(timespec="microseconds").split("T")
        length = 5 if seconds >= 60 else 8 if seconds >= 1 else 9 + math.ceil(-math.log10(seconds) - 1e-9)
        marks.append((value, day if value % _DAY == 0 else clock[:length]))
    return marks


def value_text(value: float, scale: Scale, names: Sequence[str] = ()) -> str:
    """For the read-out."""
    if scale == "category":
        return names[int(value)]
    if scale == "time" and _FIRST_TIME <= value <= _LAST_TIME:
        return str(_moment(value)).removesuffix(" 00:00:00")
    return _signed(f"{value:z,.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:z.6g}")
