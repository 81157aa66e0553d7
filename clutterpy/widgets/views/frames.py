"""Data frames as a table's source. narwhals reads them all; writing in place needs each library's own calls."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from typing import Any

import narwhals as nw
import numpy as np

from renderlist import InvalidValueError
from renderlist.base.geometry import Array

from .cell_values import CellType, Kind, is_missing
from .sources import ColumnSource, Field, fitted

# Each edit of an immutable column adds two chunks, and reading slows down with their number.
_MOST_CHUNKS = 200
_KINDS: dict[Any, Kind] = {
    nw.String: "text",
    nw.Boolean: "boolean",
    nw.Decimal: "decimal",
    nw.Date: "date",
    nw.Datetime: "datetime",
    nw.Time: "time",
}


class FrameSource(ColumnSource):
    """`names` gives each column's place in the frame. The levels of a pandas index that says something come first."""

    def __len__(self) -> int:
        return len(self.data)

    def reset(self) -> None:
        self.version += 1
        try:
            self._frame: Any = nw.from_native(self.data, eager_only=True)
        except (TypeError, ValueError) as error:
            hint = "collect() it first" if hasattr(self.data, "collect") else str(error).splitlines()[0]
            raise InvalidValueError(f"a table cannot show this {type(self.data).__name__}: {hint}") from None
        self._is_pandas = self._frame.implementation.is_pandas_like()
        self._readers: dict[Any, Any] = {}
        self._singles: set[Any] = set()
        columns = {name: place for place, name in enumerate(self._frame.columns)}
        self._levels: dict[Any, int] = {}
        if self._is_pandas and (any((index := self.data.index).names) or index.dtype.kind not in "iu") and len(index):
            names = (name or "index" + f" {level}" * (index.nlevels > 1) for level, name in enumerate(index.names))
            self._levels = {name: level for level, name in enumerate(names) if name not in columns}
        self.names = dict.fromkeys(self._levels) | columns

    def cell(self, name: Any, index: int) -> Any:
        if (reader := self._readers.get(name)) is None:
            # While a pandas series is held, each write to its frame copies the column. Its array is safe to hold.
            series = self._series(name)
            reader = self._readers[name] = series.to_native().array if self._is_pandas else series.to_native()
            if series.dtype == nw.Float32:
                self._singles.add(name)
        value = reader[index]
        value = value.as_py() if hasattr(value, "as_py") else value.to_list() if hasattr(value, "to_list") else value
        # As a Python float, the 0.1 of such a column would read 0.10000000149.
        return np.float32(value) if type(value) is float and name in self._singles else value

    def cell_type(self, field: Field) -> CellType | None:
        if not self.has(field):
            return None
        series = self._series(self.name_of(field))
        dtype = series.dtype
        if dtype == nw.Enum:
            return CellType("choice", tuple(dtype.categories), True)
        if dtype == nw.Categorical:
            if self._is_pandas:
                return CellType("choice", tuple((native := series.to_native()).cat.categories), native.cat.ordered)
            return CellType("text")  # these take any text, and add it to their categories
        if dtype.is_integer() or dtype.is_float():
            return CellType("integer" if dtype.is_integer() else "real")
        return next((CellType(kind) for each, kind in _KINDS.items() if dtype == each), None)

    def column(self, field: Field) -> Array | list[Any] | None:
        if not self.has(field):
            return None
        series = self._series(self.name_of(field))
        dtype = series.dtype
        if dtype.is_float() or dtype.is_integer() or dtype in (nw.Boolean, nw.Date, nw.Datetime, nw.Duration):
            has_gaps = not dtype.is_float() and series.null_count()
            present = (series.drop_nulls() if has_gaps else series).to_numpy()
            if present.dtype.kind in "biufmM":
                if not has_gaps:
                    return present  # type: ignore[no-any-return]
                missing, whole = series.is_null().to_numpy(), np.zeros(len(series), present.dtype)
                whole[~missing] = present
                return np.ma.array(whole, mask=missing)
        if self._is_pandas:
            return series.to_native().to_numpy(object, na_value=None).tolist()  # type: ignore[no-any-return]
        return series.to_list()  # type: ignore[no-any-return]

    def search(self, field: Field, text: str) -> Array | None:
        series = self._series(self.name_of(field)) if self.has(field) else None
        if series is None or series.dtype not in (nw.String, nw.Categorical, nw.Enum):
            return None
        texts = series if series.dtype == nw.String else series.cast(nw.String)
        found = texts.str.to_lowercase().str.contains(text, literal=True).fill_null(False) & ~series.is_null()
        return np.asarray(found.to_numpy(), bool)

    def can_write(self, field: Field) -> bool:
        return self.has(field) and self.name_of(field) not in self._levels

    def write(self, field: Any, indices: Sequence[int], values: Sequence[Any]) -> None:
        name = self.name_of(field)
        dtype = self._series(name).dtype
        if dtype == nw.Datetime and dtype.time_zone:
            values = [
                _in_zone(value, self.cell(name, index), dtype) for index, value in zip(indices, values, strict=True)
            ]
        if self._is_pandas:
            self._write_pandas(self.names[name], indices, values)
        else:
            self._splice(name, indices, values)
        self._frame = nw.from_native(self.data, eager_only=True)
        self._readers = {}

    def _series(self, name: Any) -> Any:
        if name in self._levels:
            return nw.from_native(self.data.index.get_level_values(self._levels[name]).to_series(), series_only=True)
        return self._frame.get_column(name)

    def _write_pandas(self, place: int, indices: Sequence[int], values: Sequence[Any]) -> None:
        if isinstance(dtype := self.data.dtypes.iloc[place], np.dtype):
            values = [fitted(value, dtype) for value in values]
        if len(indices) == 1:
            self.data.iat[indices[0], place] = values[0]
        else:
            self.data.iloc[list(indices), place] = nw.get_native_namespace(self._frame).array(values, dtype=dtype)

    def _splice(self, name: Any, indices: Sequence[int], values: Sequence[Any]) -> None:
        """Their columns cannot be changed, so a new one is made of slices of the old. Arrow needs a new table too."""
        library, old = nw.get_native_namespace(self._frame), self._series(name).to_native()
        is_polars = self._frame.implementation.is_polars()
        values = [float(value) if isinstance(value, np.floating) else value for value in values]
        new = library.Series(name, values, old.dtype) if is_polars else library.chunked_array([values], old.type)

        def joined(*parts: Any) -> Any:
            if is_polars:
                return library.concat(parts, rechunk=False)
            return library.chunked_array([chunk for part in parts for chunk in part.chunks], old.type)

        if len(indices) == 1 and (old.n_chunks() if is_polars else old.num_chunks) < _MOST_CHUNKS:
            column = joined(old[: indices[0]], new, old[indices[0] + 1 :])
        else:
            taken = np.arange(len(old))
            taken[list(indices)] = np.arange(len(indices)) + len(old)
            column = joined(old, new).gather(taken).rechunk() if is_polars else joined(old, new).take(taken)
        if is_polars:
            self.data.replace_column(self.names[name], column)
        else:
            self.data = self.data.set_column(self.names[name], self.data.field(self.names[name]), column)


def _in_zone(value: Any, old: Any, dtype: Any) -> Any:
    """A time that is typed without a zone is in that of its column."""
    if is_missing(value) or not isinstance(value, dt.datetime) or value.tzinfo is not None:
        return value
    from zoneinfo import ZoneInfo

    return value.replace(tzinfo=ZoneInfo(dtype.time_zone) if is_missing(old) else old.tzinfo)
