"""Sorting and filtering the rows of a source by its columns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from renderlist import InvalidValueError
from renderlist.base.geometry import Array

from .columns import Order, TableColumn, type_in
from .models.cell_values import exact_text, is_missing
from .models.limits import check_count
from .models.ordering import compare, order_of
from .models.sources import Source


def column_values(column: TableColumn, source: Source) -> Array | list[Any]:
    rows = source.rows
    check_count(len(rows), "sort")
    values = source.column(column.field)
    return [column._value_of(rows[index]) for index in range(len(rows))] if values is None else values


def _key_for(column: TableColumn, source: Source) -> Callable[[Any], Any] | None:
    key = column.sort_key
    if key is None and (cell_type := source.cell_type(column.field)) and cell_type.is_ordered:
        key = {choice: place for place, choice in enumerate(cell_type.choices)}.get
    return key and (lambda value: None if is_missing(value) else key(value))


def sorted_indices(source: Source, order: Order) -> Array | None:
    """Each sort is stable, so the most important column goes last."""
    indices = None
    for column, descending in reversed(order):
        values = column_values(column, source)
        if (key := _key_for(column, source)) is not None:
            values = list(map(key, values))
        if indices is None:
            indices = order_of(values, descending)
        else:
            values = [values[index] for index in indices.tolist()] if isinstance(values, list) else values[indices]
            indices = indices[order_of(values, descending)]
    return indices


def precedence(source: Source, order: Order) -> Callable[[int, int], bool]:
    keys = [(column._value_of, _key_for(column, source) or (lambda value: value), way) for column, way in order]

    def precedes(one: int, other: int) -> bool:
        first, second = source.rows[one], source.rows[other]
        signs = (compare(key(value(first)), key(value(second)), descending) for value, key, descending in keys)
        return next((sign < 0 for sign in signs if sign), one < other)

    return precedes


def checked_mask(value: Any, count: int) -> Array:
    mask = np.array(np.ma.filled(value, False) if isinstance(value, np.ndarray) else value)
    if mask.dtype == object and mask.ndim == 1:  # a comparison with a missing value is missing, and does not pass
        cells = [False if is_missing(each) else each for each in mask.tolist()]
        mask = np.array(cells)
    if mask.shape != (count,) or (mask.dtype != bool and count):
        found = f"{mask.dtype} of shape {mask.shape}" if mask.ndim else repr(value)
        raise InvalidValueError(
            f"a filter is a function, text, or a boolean for each of the {count:,} rows, not {found}"
        )
    return mask.astype(bool, copy=False)


def passing(rule: Any, source: Source, columns: Sequence[TableColumn]) -> Array | None:
    if rule is None or isinstance(rule, np.ndarray):
        return rule
    rows = source.rows
    check_count(count := len(rows), "filter")
    if callable(rule):
        return np.fromiter((bool(rule(rows[index])) for index in range(count)), bool, count)
    if not (text := rule.lower()):
        return None
    mask = np.zeros(count, bool)
    for column in columns:
        if column.visible and type_in(column, source).kind in ("text", "choice"):
            found = source.search(column.field, text)
            if found is None:
                found = np.fromiter(
                    (text in exact_text(each).lower() for each in column_values(column, source)), bool, count
                )
            mask |= found
    return mask


def as_array(column: TableColumn, source: Source) -> Array:
    """All values of a column. Missing numbers are NaN, missing times NaT, and other missing values None."""
    values = column_values(column, source)
    if not isinstance(values, list):
        if not hasattr(values, "mask"):
            return values
        return (
            np.ma.filled(values, values.dtype.type("NaT"))
            if values.dtype.kind in "mM"
            else np.ma.filled(values.astype(float), np.nan)
        )
    values = [None if is_missing(value) else value for value in values]
    if type_in(column, source).is_number:
        with suppress(TypeError, ValueError):  # text among the numbers
            return array if (array := np.array(values)).dtype.kind in "iuf" else np.array(values, float)
    return np.fromiter(values, object, len(values))
