"""The order of a column's values. It is stable, numbers come before text, and what is missing comes last."""

from __future__ import annotations

import re
import struct
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from renderlist.base.geometry import Array

from .cell_values import is_missing

_MARKED_LETTER = re.compile(r"LATIN SMALL LETTER (?:DOTLESS )?([A-Z])(?: WITH .*)?")


class _BaseLetters(dict[int, str]):
    """For `str.translate`: each small letter without its accent or stroke."""

    def __missing__(self, code: int) -> str:
        if marked := _MARKED_LETTER.fullmatch(unicodedata.name(chr(code), "")):
            base = marked[1].lower()
        else:
            base = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", chr(code)))
        self[code] = base
        return base


# Ligatures, and letters that Unicode's names and decompositions would put in the wrong place.
_BASE_LETTERS = _BaseLetters(str.maketrans({"æ": "ae", "œ": "oe", "ð": "d", "þ": "th", "й": "й", "ї": "ї"}))


def dictionary_key(text: str) -> str:
    """Case is ignored, and accents only tell apart words that are otherwise the same."""
    if text.isascii():
        return text.lower()
    folded = unicodedata.normalize("NFC", text.casefold())
    base = folded.translate(_BASE_LETTERS)
    return base if base == folded else f"{base}\0{folded}"


def _family(value: Any) -> str:
    kind: Any = type(value)
    return _family_of(kind)


@lru_cache(256)
def _family_of(kind: Any) -> str:
    """Values of one family are compared with each other, and the families go by these names."""
    if issubclass(kind, Real | Decimal | np.bool_) and kind is not np.timedelta64:
        return ""
    return "str" if issubclass(kind, str) else str(kind.__name__)


def _key(value: Any) -> Any:
    return dictionary_key(value) if isinstance(value, str) else value


def compare(one: Any, other: Any, descending: bool) -> int:
    """Below 0 if `one` comes first, above 0 if `other` does, and 0 for a tie."""
    if is_missing(one) or is_missing(other):
        return is_missing(one) - is_missing(other)
    first, second = _family(one), _family(other)
    if first == second:
        first, second = _key(one), _key(other)
    try:
        sign = bool(second < first) - bool(first < second)
    except (TypeError, ValueError):
        sign = (str(second) < str(first)) - (str(first) < str(second))
    return -sign if descending else sign


def sorted_order(values: Sequence[Any], descending: bool) -> list[int]:
    """The indices of any values, in order."""
    families: dict[str, list[int]] = defaultdict(list)
    keys = list(map(_key, values))
    missing: list[int] = []
    for index, value in enumerate(values):
        (missing if is_missing(value) else families[_family(value)]).append(index)
    order: list[int] = []
    for name in sorted(families, reverse=descending):
        try:
            order += sorted(families[name], key=keys.__getitem__, reverse=descending)
        except (TypeError, ValueError):  # values with no order of their own go by their text
            order += sorted(families[name], key=lambda index: str(keys[index]), reverse=descending)
    return order + missing


def order_of(values: Array | list[Any], descending: bool) -> Array:
    """As `sorted_order`, but at numpy's speed where the values allow it. An array may be masked."""
    if isinstance(values, np.ndarray) and (values.dtype.kind not in "biufmM" or values.itemsize > 8):
        values = values.tolist()
    array = _as_array(values) if isinstance(values, list) else values
    if array is None:
        return np.array(sorted_order(list(values), descending), np.int32)
    data, missing = np.asarray(array), getattr(array, "mask", np.False_)
    if data.dtype.kind in "fmM":
        missing = np.isnan(data) | missing if missing.ndim else np.isnan(data)
    if not missing.any():
        return _stable_order(_integers(data, descending))
    present = np.flatnonzero(~missing).astype(np.int32)
    order = present[_stable_order(_integers(data[present], descending))]
    return np.concatenate([order, np.flatnonzero(missing).astype(np.int32)])


def _as_array(values: list[Any]) -> Array | None:
    """Numbers that sort as the values do, with NaN for those that are missing."""
    if values and type(values[0]) in (int, float):
        # Unlike numpy, `struct` refuses text and None, which spares a look at each value's type.
        for code in "qd" if type(values[0]) is int else "d":
            with suppress(struct.error, OverflowError):
                array = np.frombuffer(struct.Struct(f"{len(values)}{code}").pack(*values), code)
                if code == "q" or max(np.fmax.reduce(array), -np.fmin.reduce(array)) < 2**53:
                    return array
    kinds = set(map(type, values))
    if kinds <= {int, bool, np.int64, np.int32}:
        return array if (array := np.array(values)).dtype.kind in "bi" else None
    if kinds <= {float, np.float64, np.float32, type(None)}:
        return np.array(values, float)
    if str not in kinds or not kinds <= {str, type(None), float}:
        return None
    distinct = set(values)
    keys = {value: dictionary_key(value) for value in distinct if type(value) is str}
    if not all(map(is_missing, distinct - keys.keys())):
        return None
    places = {key: place for place, key in enumerate(sorted(set(keys.values())))}
    ranks = {value: places[key] for value, key in keys.items()}
    return np.array(list(map(ranks.get, values)), float)


def _integers(data: Array, descending: bool) -> Array:
    """A new array of int64 in the same order as the data, or in the opposite one."""
    if data.dtype.kind == "f":
        keys = np.add(data, 0.0, dtype=np.float64).view(np.int64)  # adding makes -0.0 equal to 0.0
        if keys.min(initial=0) < 0:
            signs = keys >> 63
            signs &= 2**63 - 1
            keys ^= signs
    else:
        keys = data.astype(np.int64)
        if data.dtype.kind == "u":
            keys ^= -(2**63)
    return np.invert(keys, out=keys) if descending else keys


def _stable_order(keys: Array) -> Array:
    """numpy's stable argsort takes several times as long as its plain sort, so each index rides in its key's low bits.

    Keys that are too long for that lose their last bits, and the few that then tie are put right afterwards.
    """
    if len(keys) < 2:
        return np.arange(len(keys), dtype=np.int32)
    least, index_bits = keys.min(), (len(keys) - 1).bit_length()
    lost_bits = max((int(keys.max()) - int(least)).bit_length() + index_bits - 64, 0)
    packed = (keys - least).view(np.uint64)
    packed >>= lost_bits
    packed <<= index_bits
    packed |= np.arange(len(keys), dtype=np.uint32)
    packed.sort()
    order: Array = packed.astype(np.int32)
    order &= (1 << index_bits) - 1
    if lost_bits:
        packed >>= index_bits
        _settle_ties(order, packed, keys)
    return order


def _settle_ties(order: Array, shortened: Array, keys: Array) -> None:
    ties = shortened[1:] == shortened[:-1]
    if np.count_nonzero(ties) > len(ties) // 4:
        whole = keys.take(order)
        wrong = np.flatnonzero(whole[1:] < whole[:-1])
    else:
        tied = np.flatnonzero(ties)
        wrong = tied[keys[order[tied + 1]] < keys[order[tied]]]
    if len(wrong):
        groups = shortened[wrong]
        groups = groups[np.append(True, groups[1:] != groups[:-1])]
        starts, ends = shortened.searchsorted(groups), shortened.searchsorted(groups, "right")
        lengths = ends - starts
        places = np.repeat(ends - lengths.cumsum(), lengths) + np.arange(lengths.sum())
        members = order[places]
        order[places] = members[np.argsort(keys[members], kind="stable")]
