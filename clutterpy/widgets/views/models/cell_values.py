"""The values in a table's cells: which are missing, what type a column has, and how they turn to text and back."""

from __future__ import annotations

import datetime as dt
import math
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from enum import Enum
from functools import lru_cache, partial
from numbers import Integral, Number
from typing import Any, Literal, NamedTuple

import numpy as np

Kind = Literal["text", "integer", "real", "decimal", "boolean", "date", "datetime", "time", "choice", "other"]

_MOST_DECIMALS = 6
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,'’ \u00a0\u202f])\d{3}(\1\d{3})*(\.\d*)?")
# The wide forms that a Chinese or Japanese keyboard types, and the true minus sign.
_NARROW = {0xFF01 + offset: 0x21 + offset for offset in range(94)} | {ord("−"): ord("-")}
_YEAR_FIRST = re.compile(r"\A(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)")
_EXPECTED = {
    "integer": "a whole number",
    "real": "a number",
    "decimal": "a number",
    "boolean": "True or False",
    "date": "a date such as 2025-12-31",
    "datetime": "a date and time such as 2025-12-31 23:59",
    "time": "a time such as 23:59",
}
_KINDS: tuple[tuple[Any, Kind], ...] = (
    (bool | np.bool_, "boolean"),
    (str, "text"),
    (np.timedelta64, "other"),  # numpy counts it among the integers
    (Integral, "integer"),
    (float | np.floating, "real"),
    (Decimal, "decimal"),
    (dt.datetime, "datetime"),
    (dt.date, "date"),
    (dt.time, "time"),
)


class CellType(NamedTuple):
    kind: Kind
    choices: tuple[Any, ...] = ()
    #: Whether the choices are also the order to sort in.
    is_ordered: bool = False

    @property
    def is_number(self) -> bool:
        return self.kind in ("integer", "real", "decimal")


@lru_cache(256)
def _missing_test(kind: type) -> Callable[[Any], object] | None:
    # pandas' two are known by name, so that it need not be imported.
    if kind.__name__ in ("NoneType", "NAType", "NaTType", "MaskedConstant"):
        return lambda value: True
    if issubclass(kind, Decimal):
        return Decimal.is_nan
    return (lambda value: value != value) if issubclass(kind, Number | np.datetime64) else None


def is_missing(value: Any) -> bool:
    """None, NaN, NaT, pandas' NA, or a masked entry."""
    kind: Any = type(value)
    return (test := _missing_test(kind)) is not None and bool(test(value))


def plain(value: Any) -> Any:
    """A Python value for one of numpy's, where nothing is lost by that."""
    if isinstance(value, np.datetime64):
        coarse = value.astype("M8[us]") if np.datetime_data(value.dtype)[0] in ("ns", "ps", "fs", "as") else value
        return coarse.item() if coarse == value and isinstance(coarse.item(), dt.date) else value
    if isinstance(value, np.floating):
        return float(str(value))  # the float32 0.1 stays 0.1
    return value.item() if isinstance(value, np.generic) and not isinstance(value, np.timedelta64) else value


def type_of(values: Sequence[Any]) -> CellType:
    """That of a column, from some of its values."""
    present = [plain(value) for value in values if not is_missing(value)]
    if present and isinstance(present[0], Enum):
        return CellType("choice", tuple(type(present[0])))
    kinds = {next((kind for types, kind in _KINDS if isinstance(value, types)), "other") for value in present}
    if kinds == {"integer", "real"}:
        return CellType("real")
    return CellType(kinds.pop() if len(kinds) == 1 else "other" if "other" in kinds else "text")  # type: ignore[arg-type]


def exact_text(value: Any) -> str:
    """Text that loses nothing, for an editor or the clipboard."""
    if type(value) is str:
        return value
    if is_missing(value):
        return ""
    value = plain(value)
    if isinstance(value, Enum):
        return value.name
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def format_for(cell_type: CellType, samples: Sequence[Any]) -> Callable[[Any], str]:
    """A format that suits a column. Its numbers get equally many decimals, so that they line up."""
    present = [plain(value) for value in samples if not is_missing(value)]
    if cell_type.kind == "datetime":
        return partial(_moment_text, all(_is_midnight(value) for value in present))
    if cell_type.kind != "real":
        return exact_text
    sizes = sorted(abs(value) for value in present if isinstance(value, float) and math.isfinite(value))
    needed = max(map(_decimals_in, sizes), default=0)
    if needed <= _MOST_DECIMALS:
        return partial(_real_text, needed, True)
    typical = sizes[len(sizes) // 2] or sizes[-1]
    return partial(_real_text, min(max(3 - math.floor(math.log10(typical)), 2), _MOST_DECIMALS), False)


def _decimals_in(value: float) -> int:
    return max(-int(Decimal(f"{value:.15g}").as_tuple().exponent), 0)


def _real_text(decimals: int, is_exact: bool, value: Any) -> str:
    value = plain(value)
    if not isinstance(value, float) or not math.isfinite(value):
        return exact_text(value)
    if is_exact:  # a value that the samples did not foresee is not rounded to their length
        decimals = max(decimals, min(_decimals_in(value), _MOST_DECIMALS))
    fits = not value or 0.5 * 10.0**-decimals <= abs(value) < 1e15
    return f"{value:z.{decimals}f}" if fits else f"{value:.4g}"


def _is_midnight(value: Any) -> bool:
    return isinstance(value, dt.datetime) and value.time() == dt.time()


def _moment_text(dates_only: bool, value: Any) -> str:
    value = plain(value)
    return str(value.date()) if dates_only and _is_midnight(value) else exact_text(value)


def abridged(text: str) -> str:
    """For a message about text that was pasted, and may have any length."""
    return text if len(text) <= 60 else text[:59] + "…"


def parse(text: str, cell_type: CellType) -> Any:
    """The value that some text stands for; None if it is blank. A `ValueError` says what was expected."""
    kind, word = cell_type.kind, text.strip()
    if kind == "text":
        return text
    if not word:
        return None
    if kind == "choice":
        exact = [choice for choice in cell_type.choices if exact_text(choice) == text]
        if found := exact or [each for each in cell_type.choices if exact_text(each).casefold() == word.casefold()]:
            return found[0]
        names = ", ".join(map(exact_text, cell_type.choices[:8])) + "…" * (len(cell_type.choices) > 8)
        raise ValueError(f"{abridged(text)!r} is not one of {names}")
    if kind == "other":
        raise ValueError("Values of this type cannot be typed")
    word = (_plain_number if cell_type.is_number else _plain_date)(word.translate(_NARROW))
    try:
        value = _PARSERS[kind](word.replace("_", "?"))  # Python would read "1_0" as ten
    except (ValueError, KeyError, ArithmeticError):
        raise ValueError(f"{abridged(text)!r} is not {_EXPECTED[kind]}") from None
    if kind == "real" and math.isinf(value) and "inf" not in word.lower():
        raise ValueError(f"{abridged(word)} is out of this column's range")
    if kind == "real" and word.lstrip("+-").isdecimal() and Decimal(word) != Decimal(repr(value)):
        raise ValueError(f"{abridged(word)} has more digits than this column holds")
    if kind in ("datetime", "time") and re.search(r"[.,]\d{6}0*[1-9]", word):
        raise ValueError("Times are entered to the microsecond at most")
    return value


def _plain_number(word: str) -> str:
    """Accountants put a negative number in brackets."""
    word = f"-{word[1:-1]}" if word[0] + word[-1] == "()" else word
    return word.replace(grouped[1], "") if (grouped := _GROUPED.fullmatch(word)) else word


def _plain_date(word: str) -> str:
    """Only with the year first is it certain which is the month."""
    return _YEAR_FIRST.sub(lambda date: f"{date[1]}-{date[3]:0>2}-{date[4]:0>2}", word)


_PARSERS: dict[str, Callable[[str], Any]] = {
    "integer": lambda word: int(re.sub(r"\.0*$", "", word)),
    "real": float,
    "decimal": Decimal,
    "boolean": lambda word: _TRUTHS[word.casefold()],
    "date": dt.date.fromisoformat,
    "datetime": dt.datetime.fromisoformat,
    "time": dt.time.fromisoformat,
}
