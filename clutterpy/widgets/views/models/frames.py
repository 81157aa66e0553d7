"""Data frames as a table's source. narwhals reads them all; writing in place needs each library's own calls."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from numbers import Number
from typing import Any

import narwhals as nw
import numpy as np

from renderlist import InvalidValueError
from renderlist.base.geometry import Array

from .cell_values import CellType, Kind, exact_text, is_missing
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
        self._is_pandas = nw.dependencies.is_pandas_like_dataframe(self.data)
        self._is_arrow = nw.dependencies.is_pyarrow_table(self.data)
        self._readers: dict[Any, Any] = {}
        self._singles: set[Any] = set()
        given = list(self.data.columns) if self._is_pandas else self.data.column_names if self._is_arrow else None
        columns = _distinct(self._frame().columns if given is None else given)
        #: Whether some columns cannot be asked for by their names.
        self._by_place = given is not None and list(columns) != given
        self._levels: dict[Any, int] = {}
        if self._is_pandas:
            index = self.data.index
            if any(name is not None for name in index.names) or (index.dtype.kind not in "iu" and len(index)):
                for level, name in enumerate(index.names):
                    name = "index" + f" {level}" * (index.nlevels > 1) if name is None else name
                    if name not in columns:
                        self._levels[name] = level
        self.names = dict.fromkeys(self._levels) | columns

    @property
    def labels(self) -> Any:
        return self.data.index if self._is_pandas else None

    def relabelled(self, labels: Any, indices: Sequence[int]) -> Sequence[int]:
        now = self.labels
        if now is labels or now[: len(labels)].equals(labels):
            return indices
        if not (now.is_unique and labels.is_unique):
            return [-1] * len(indices)
        return now.get_indexer(labels.take(indices)).tolist()  # type: ignore[no-any-return]

    def aligned(self, mask: Any) -> Any:
        if not (self._is_pandas and hasattr(mask, "iloc") and len(mask) == len(self)):
            return mask
        if mask.index.equals(self.data.index) or not mask.index.is_unique:
            return mask
        places = mask.index.get_indexer(self.data.index)
        return mask.iloc[places] if (places >= 0).all() else mask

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
        if self._is_pandas and series.dtype != nw.String:  # each category once; the code of a missing value is -1
            categorical = series.to_native().array
            passes = [text in exact_text(each).lower() for each in categorical.categories]
            return np.asarray(np.take([*passes, False], categorical.codes))
        texts = series if series.dtype == nw.String else series.cast(nw.String)
        found = texts.str.to_lowercase().str.contains(text, literal=True).fill_null(False) & ~series.is_null()
        return np.asarray(found.to_numpy(), bool)

    def can_write(self, field: Field) -> bool:
        return self.has(field) and self.name_of(field) not in self._levels

    def write(self, field: Any, indices: Sequence[int], values: Sequence[Any]) -> None:
        series = self._series(name := self.name_of(field))
        if series.dtype == nw.Datetime:
            values = [_in_zone(value, series) for value in values]
        native = series.to_native()
        dtype = native.type if self._is_arrow else native.dtype
        del series, native  # or pandas would copy the column
        self._put(name, indices, self._converted(values, dtype))

    def saved(self, field: Any, indices: Sequence[int]) -> Any:
        """As the library keeps them, since Python's times have no nanoseconds."""
        native = self._series(self.name_of(field)).to_native()
        if self._is_pandas:
            return native.array.take(indices)
        parts = native[indices[0] : indices[0] + 1], [0]  # taking from many chunks would join them first
        native, indices = parts if len(indices) == 1 else (native, list(indices))
        return native.take(indices) if self._is_arrow else native.gather(indices)

    def restore(self, field: Any, indices: Sequence[int], saved: Any) -> None:
        self._put(self.name_of(field), indices, saved)

    def _frame(self) -> Any:
        try:
            return nw.from_native(self.data, eager_only=True)
        except (TypeError, ValueError) as error:
            hint = "collect() it first" if hasattr(self.data, "collect") else str(error).splitlines()[0]
            raise InvalidValueError(f"a table cannot show this {type(self.data).__name__}: {hint}") from None

    def _series(self, name: Any) -> Any:
        if name in self._levels:
            native = self.data.index.get_level_values(self._levels[name]).to_series()
        elif self._by_place:
            native = self.data.iloc[:, self.names[name]] if self._is_pandas else self.data.column(self.names[name])
        else:
            native = self.data.column(name) if self._is_arrow else self.data[name]
        return nw.from_native(native, series_only=True)

    @property
    def _library(self) -> Any:
        return nw.get_native_namespace(self._series(next(iter(self.names))))

    def _converted(self, values: Sequence[Any], dtype: Any) -> Any:
        """A column of the values. Each library has its own errors, and rounds some values without any."""
        library = self._library
        if isinstance(dtype, np.dtype):
            array = np.fromiter((fitted(value, dtype) for value in values), dtype, len(values))
            return library.Series(array, dtype=dtype).array
        values = [
            None if is_missing(each) else float(each) if isinstance(each, np.floating) else each for each in values
        ]
        with suppress(Exception), np.errstate(over="raise"):
            if any(isinstance(each, Decimal) and each.is_infinite() for each in values):
                raise OverflowError  # Polars would panic
            if self._is_pandas:
                column = stored = library.array(values, dtype=dtype)
            elif self._is_arrow:
                stored = (column := library.chunked_array([values], dtype)).to_pylist()
            else:
                stored = (column := library.Series("", values, dtype)).to_list()
            if all(map(_is_kept, values, stored)):
                return column
        if (half := len(values) // 2) > 0:  # to name the value
            self._converted(values[:half], dtype)
            self._converted(values[half:], dtype)
        raise ValueError(f"This column cannot hold {exact_text(values[0]) or 'empty cells'}")

    def _put(self, name: Any, indices: Sequence[int], new: Any) -> None:
        place, self._readers = self.names[name], {}
        if not self._is_pandas:
            self._splice(name, indices, new)
        elif len(indices) > 1 or str(new.dtype) == "object":
            self.data.iloc[list(indices), place] = new
        elif _can_be_sliced(old := self.data.iloc[:, place].array, new):
            self.data.isetitem(place, old._concat_same_type([old[: indices[0]], new, old[indices[0] + 1 :]]))
        else:
            self.data.iat[indices[0], place] = new[0]

    def _splice(self, name: Any, indices: Sequence[int], new: Any) -> None:
        """Their columns cannot be changed, so a new one is made of slices of the old. Arrow needs a new table too."""
        library, old, is_polars = self._library, self._series(name).to_native(), not self._is_arrow
        new = new.cast(old.dtype if is_polars else old.type)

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


def _distinct(names: Sequence[Any]) -> dict[Any, int]:
    """The place of each name. A second "a" becomes "a (2)", and NaN, which no lookup would find, becomes text."""
    places: dict[Any, int] = {}
    given, counts = set(names), dict[Any, int]()
    for place, name in enumerate(names):
        first = name = str(name) if name is not None and is_missing(name) else name
        while name in places or (name is not first and name in given):
            counts[first] = counts.get(first, 1) + 1
            name = f"{first} ({counts[first]})"
        places[name] = place
    return places


def _can_be_sliced(old: Any, new: Any) -> bool:
    """pandas keeps text in Arrow's chunks, and would join them all to set one value."""
    is_arrow = getattr(old.dtype, "storage", None) == "pyarrow" and old.dtype == new.dtype
    return bool(is_arrow and old.__arrow_array__().num_chunks < _MOST_CHUNKS)


def _is_kept(value: Any, stored: Any) -> bool:
    if value is None or is_missing(stored):
        return value is None
    if isinstance(stored, float | np.floating):  # fewer digits are what a narrow float is for
        return bool(np.isfinite(stored)) or value == stored
    if isinstance(value, dt.datetime) and isinstance(stored, dt.datetime) and value.tzinfo and stored.tzinfo:
        return value.astimezone(dt.UTC) == stored.astimezone(dt.UTC)
    return not isinstance(value, Number | dt.datetime | dt.time | dt.timedelta) or bool(value == stored)


def _in_zone(value: Any, series: Any) -> Any:
    """A time that is typed without a zone is in that of its column."""
    if is_missing(value) or not isinstance(value, dt.datetime):
        return value
    if not (name := series.dtype.time_zone):
        if value.tzinfo is not None:
            raise ValueError("This column has no time zone")
    elif value.tzinfo is None:
        from zoneinfo import ZoneInfo

        offset = name.removeprefix("UTC")
        zone = dt.time.fromisoformat("00:00" + offset).tzinfo if offset.startswith(("+", "-")) else ZoneInfo(name)
        naive, value = value, value.replace(tzinfo=zone)
        if value.astimezone(dt.UTC).astimezone(zone).replace(tzinfo=None) != naive:
            raise ValueError(f"The clocks of {name} skip {naive}")
    return value
