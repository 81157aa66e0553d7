"""What a table reads and writes: rows, an array, or a dict of columns. Nothing is copied. Frames are in `frames`."""

from __future__ import annotations

import dataclasses
import datetime as dt
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, MutableMapping, MutableSequence, Sequence
from contextlib import suppress
from operator import attrgetter, itemgetter
from typing import Any, TypeAlias, TypeVar

import numpy as np

from renderlist import InvalidValueError
from renderlist.base.checks import suggestion
from renderlist.base.geometry import Array

from .cell_values import CellType, is_missing, type_of
from .limits import sequence

Field: TypeAlias = str | int | Callable[[Any], object]
_T = TypeVar("_T")
#: How many rows are looked at to find the columns, their types and their formats.
SAMPLES = 32
#: Each column has a header, which is a widget.
MAX_COLUMNS = 10_000


def read_field(item: Any, field: Any) -> Any:
    """Raises `NoSuchField` if the item has no such field."""
    if callable(field):
        return field(item)
    if isinstance(item, Mapping):
        return item.get(field)
    is_attribute = isinstance(field, str) and hasattr(item, field)
    # A record has attributes such as `size` and `name` of its own, and its fields come before those.
    if is_attribute and not (isinstance(item, np.void) or hasattr(item, "keys") or callable(getattr(item, field))):
        return getattr(item, field)
    try:
        return item[field]
    except (LookupError, TypeError, ValueError):
        if is_attribute:
            return getattr(item, field)
        if isinstance(field, int) and isinstance(item, Sequence):
            return None  # a short row, as files of values often have
        raise NoSuchField from None


def _few(fields: Collection[_T]) -> Collection[_T]:
    if len(fields) > MAX_COLUMNS:
        limit = f"a table finds at most {MAX_COLUMNS:,} by itself, so name those to show in columns"
        raise InvalidValueError(f"the data has {len(fields):,} columns; {limit}")
    return fields


class NoSuchField(LookupError):
    pass


class Source:
    """A sequence of rows, each a mapping, a sequence or an object."""

    #: Whether it is made of columns, whose types then decide how all columns look.
    is_columnar = False
    #: Whether a row is known by its index, since reading it twice gives two objects.
    is_positional = False

    def __init__(self, data: Any) -> None:
        self.data = data
        #: Counts the times that it has been told of a change.
        self.version = 0

    @property
    def rows(self) -> Sequence[Any]:
        # A pandas series is indexed by its labels, and its array by position.
        return self.data.array if hasattr(self.data, "iloc") else self.data  # type: ignore[no-any-return]

    def reset(self) -> None:
        """Forget what was read, since the data may have changed."""
        self.version += 1

    def sample_indices(self) -> list[int]:
        """The first rows, which are seen first, and others from all over."""
        count, half = len(self.rows), SAMPLES // 2
        spread = (step * (count - 1) // half for step in range(1, half + 1))
        return list(range(count)) if count <= SAMPLES else sorted({*range(half), *spread})

    def fields(self) -> dict[Field, str]:
        """The title of each column that the data has."""
        fields: dict[Any, None] = {}
        for index in self.sample_indices():
            fields |= dict.fromkeys(_few(_fields_of(self.rows[index])))
        return {_as_field(name): "Value" if name is _itself else str(name) for name in _few(fields)}

    def check_field(self, field: Field) -> None:
        """Raise if it is known that no row has a field."""

    def cell_type(self, field: Field) -> CellType | None:
        """None if only the values tell."""
        return None

    def column(self, field: Field) -> Array | list[Any] | None:
        """All values of a field, if there is a quicker way than to ask each row. An array may be masked."""
        rows = self.data
        if type(rows) in (list, tuple) and rows and not callable(field):
            with suppress(LookupError, TypeError, AttributeError):  # a row of another kind, or a short one
                if type(rows[0]) is dict or (isinstance(rows[0], tuple | list) and isinstance(field, int)):
                    return list(map(itemgetter(field), rows))
                if isinstance(field, str) and field in _fields_of(rows[0]) and not hasattr(rows[0], "keys"):
                    return None if isinstance(rows[0], np.void) else list(map(attrgetter(field), rows))
        return None

    def search(self, field: Field, text: str) -> Array | None:
        """Which rows have some lower-case text in a field, if there is a quicker way than to ask each."""
        return None

    def can_write(self, field: Field) -> bool:
        return not callable(field)

    def write(self, field: Any, indices: Sequence[int], values: Sequence[Any]) -> None:
        """A row that cannot be changed, such as a tuple, is replaced in the list."""
        for index, value in zip(indices, values, strict=True):
            if (row := _with_value(self.rows[index], field, value)) is not None:
                getattr(self.data, "iloc", self.data)[index] = row

    def saved(self, field: Any, indices: Sequence[int]) -> Any:
        """Some cells for `restore`, if writing back the values that were read would lose something."""
        return None

    def restore(self, field: Any, indices: Sequence[int], saved: Any) -> None:
        raise NotImplementedError

    @property
    def labels(self) -> Any:
        """What names the rows, and goes with them when they are moved: the index of a pandas frame."""
        return None

    def relabelled(self, labels: Any, indices: Sequence[int]) -> Sequence[int]:
        """Where some rows are now that had these `labels` once; -1 for those that are not found."""
        return indices

    def aligned(self, mask: Any) -> Any:
        """A filter's mask in the order of the rows, if it has their labels in another."""
        return mask


def _itself(item: Any) -> Any:
    return item


@dataclasses.dataclass(frozen=True)
class _Lookup:
    """The field for a key that is neither a name nor an index, such as a date."""

    key: Hashable

    def __call__(self, item: Any) -> Any:
        return item.get(self.key)


def _as_field(name: Any) -> Field:
    return name if isinstance(name, str | int) or name is _itself else _Lookup(name)


def _fields_of(row: Any) -> Sequence[Any]:
    if callable(getattr(row, "keys", None)):
        return list(row.keys())
    if dataclasses.is_dataclass(row):
        return [each.name for each in dataclasses.fields(row)]
    if names := getattr(row, "_fields", None) or (isinstance(row, np.void) and row.dtype.names):
        return names
    if isinstance(row, tuple | list | np.ndarray):
        return range(len(row))
    return [name for name in getattr(row, "__dict__", ()) if name[0] != "_"] or [_itself] * (row is not None)


def _with_value(row: Any, field: Any, value: Any) -> Any:
    """Change a row and return None, or return another to take its place."""
    if isinstance(row, tuple) and hasattr(row, "_replace"):
        return row._replace(**{row._fields[field] if isinstance(field, int) else field: value})  # type: ignore[attr-defined]
    if isinstance(row, tuple | MutableSequence) and isinstance(field, int):
        cells = row if isinstance(row, MutableSequence) else list(row)
        cells.extend([None] * (field + 1 - len(cells)))
        cells[field] = value
        return None if cells is row else tuple(cells)
    if isinstance(row, np.void | np.ndarray):
        row[field] = fitted(value, row.dtype[field] if row.dtype.names else row.dtype)
    elif isinstance(row, MutableMapping) or (hasattr(row, "keys") and hasattr(row, "__setitem__")):
        row[field] = value
    else:
        try:
            setattr(row, field, value)
        except dataclasses.FrozenInstanceError:
            return dataclasses.replace(row, **{field: value})
    return None


def fitted(value: Any, dtype: np.dtype[Any]) -> Any:
    """A value for an array, which would otherwise cut it short or wrap it round without a word."""
    kind = dtype.kind
    if kind == "O":
        return value
    if is_missing(value):
        if kind in "biu":
            raise ValueError("This column cannot have empty cells")
        return np.array("NaT" if kind in "mM" else np.nan if kind in "fc" else "", dtype)[()]
    if kind == "M" and isinstance(value, dt.datetime) and value.tzinfo is not None:
        raise ValueError("This column has no time zone")
    if kind in "mM" and hasattr(value, "to_numpy"):  # numpy would drop the nanoseconds of pandas' times
        value = value.to_numpy()
    try:
        with np.errstate(over="raise"):
            stored = np.array(value, dtype)[()]
    except (OverflowError, FloatingPointError):
        raise ValueError(f"{value} is out of this column's range") from None
    except UnicodeError:
        raise ValueError("This column holds only ASCII") from None
    if kind in "US" and len(stored) < len(value):
        raise ValueError(f"This column holds at most {len(stored)} characters")
    if (kind in "iu" and stored != value) or (kind == "M" and stored.astype("M8[us]") != np.array(value, "M8[us]")):
        raise ValueError(f"This column cannot hold {value}")
    return stored


def type_of_dtype(dtype: np.dtype[Any]) -> CellType | None:
    if dtype.kind == "O":
        return None
    return type_of([np.zeros((), dtype)[()]]) if dtype.kind != "S" else CellType("text")


def _write_array(array: Array, indices: Sequence[int], values: Sequence[Any]) -> None:
    for index, value in zip(indices, values, strict=True):
        array[index] = np.ma.masked if hasattr(array, "mask") and is_missing(value) else fitted(value, array.dtype)


class ArraySource(Source):
    """An array with two dimensions, or with named fields."""

    is_positional = True

    def fields(self) -> dict[Field, str]:
        return {name: str(name) for name in _few(self.data.dtype.names or range(self.data.shape[1]))}

    def cell_type(self, field: Field) -> CellType | None:
        return None if (array := self.column(field)) is None else type_of_dtype(array.dtype)

    def column(self, field: Field) -> Array | None:
        data, names = self.data, self.data.dtype.names
        if isinstance(field, int) and -(count := len(names or ()) or data.shape[1]) <= field < count:
            array = data[names[field]] if names else data[:, field]
        elif names and field in names:
            array = data[field]
        else:
            return None
        return array if array.ndim == 1 else None

    def can_write(self, field: Field) -> bool:
        return self.data.flags.writeable and self.column(field) is not None

    def write(self, field: Any, indices: Sequence[int], values: Sequence[Any]) -> None:
        array = self.column(field)
        assert array is not None
        _write_array(array, indices, values)


class Record(Mapping[Any, Any]):
    """A row of data that is kept by columns. It is read by key or by attribute, and only what is asked for."""

    __slots__ = ("_index", "_source", "_version")

    def __init__(self, source: ColumnSource, index: int) -> None:
        self._source, self._index, self._version = source, index, source.version

    def __getitem__(self, name: Any) -> Any:
        return self._source.cell(self._source.name_of(name), self._index)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._source.names:
            raise AttributeError(f"the row has no column {name!r}")
        return self[name]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._source.names)

    def __len__(self) -> int:
        return len(self._source.names)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Record):  # both would read today's values, which says nothing of a change
            return (self._source, self._index, self._version) == (other._source, other._index, other._version)
        return super().__eq__(other)

    def __repr__(self) -> str:
        return repr(dict(self))


class ColumnSource(Source):
    """A dict of equally long sequences. It is its own sequence of rows."""

    is_columnar = is_positional = True

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.names: Mapping[Any, Any] = {}
        self.reset()

    def __len__(self) -> int:
        return min(map(len, self.data.values()), default=0)

    def __getitem__(self, index: int) -> Record:
        return Record(self, index)

    @property
    def rows(self) -> Any:
        return self

    def reset(self) -> None:
        super().reset()
        lengths = {name: len(sequence(values, f"the column {name!r}")) for name, values in self.data.items()}
        if len(set(lengths.values())) > 1:
            short, long = min(lengths, key=lengths.__getitem__), max(lengths, key=lengths.__getitem__)
            counts = f"{short!r} has {lengths[short]:,} values and {long!r} has {lengths[long]:,}"
            raise InvalidValueError(f"the columns must be equally long, but {counts}")
        # A pandas series is indexed by its labels, and its array by position.
        self.names = {name: each.array if hasattr(each, "iloc") else each for name, each in self.data.items()}

    def name_of(self, field: Any) -> Any:
        name = field.key if isinstance(field, _Lookup) else field
        if name in self.names:
            return name
        if isinstance(name, int) and -len(self.names) <= name < len(self.names):
            return list(self.names)[name]
        raise KeyError(name)

    def has(self, field: Field) -> bool:
        """Whether a field is a column of the data, and not a user's function."""
        return isinstance(field, _Lookup) or not callable(field)

    def cell(self, name: Any, index: int) -> Any:
        value = self.names[name][index]
        return value.as_py() if hasattr(value, "as_py") else value

    def fields(self) -> dict[Field, str]:
        titles = {
            name: " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)
            for name in _few(self.names)
        }
        return {_as_field(name): title for name, title in titles.items()}

    def check_field(self, field: Field) -> None:
        try:
            if self.has(field):
                self.name_of(field)
        except KeyError:
            hint = suggestion(str(field), list(map(str, self.names))) or "; set_data() changes data and columns at once"
            raise InvalidValueError(f"the data has no column {field!r}{hint}") from None

    def cell_type(self, field: Field) -> CellType | None:
        values = self.names[self.name_of(field)] if self.has(field) else None
        return type_of_dtype(values.dtype) if isinstance(values, np.ndarray) and values.ndim == 1 else None

    def column(self, field: Field) -> Array | list[Any] | None:
        if not self.has(field):
            return None
        values = self.data[self.name_of(field)]
        if hasattr(values, "to_numpy") and (array := np.asarray(values)).dtype.kind in "biufmM":
            return array
        if isinstance(values, np.ndarray) and values.ndim == 1:
            return values
        return values.to_pylist() if hasattr(values, "to_pylist") else list(values)

    def can_write(self, field: Field) -> bool:
        values = self.data[self.name_of(field)] if self.has(field) else None
        return values.flags.writeable if isinstance(values, np.ndarray) else hasattr(values, "__setitem__")

    def write(self, field: Any, indices: Sequence[int], values: Sequence[Any]) -> None:
        column = self.data[self.name_of(field)]
        if isinstance(column, np.ndarray):
            return _write_array(column, indices, values)
        for index, value in zip(indices, values, strict=True):
            getattr(column, "iloc", column)[index] = value


def is_frame(data: Any) -> bool:
    return hasattr(type(data), "columns") and (hasattr(data, "shape") or hasattr(data, "collect"))


def table_data(value: Any, name: str) -> Any:
    return value if isinstance(value, Mapping) or is_frame(value) else sequence(value, name)
