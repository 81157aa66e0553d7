"""Storage: tables of numpy columns, writes staged for them, and pools of shared objects."""

from __future__ import annotations

import struct
from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, Generic, TypeVar

import numpy as np

from .geometry import Array

MIN_CAPACITY = 16


class Column:
    """Declares a column of a `Table`. A tuple as the default makes it (len(default), rows)."""

    def __init__(self, dtype: Any, default: Any = 0) -> None:
        self.dtype = np.dtype(dtype)
        self.default = np.array(default, dtype)[..., None]

    def filled(self, rows: int) -> Array:
        # Zeroed memory costs nothing until it is written, and many columns never are.
        array = np.zeros((*self.default.shape[:-1], rows), self.dtype)
        if self.default.any():
            array[...] = self.default
        return array


def column_of(dtype: Any, default: Any = 0) -> Array:
    """Declare a column in a `Table` subclass. Instances see an array under the same name."""
    return Column(dtype, default)  # type: ignore[return-value]


class Table:
    """Columns of equal length, indexed by row along their last axis. `size` rows are in use."""

    def __init__(self) -> None:
        self.size = 0
        self.capacity = MIN_CAPACITY
        self._columns: dict[str, Column] = {}
        for name in dir(type(self)):
            if isinstance(declared := getattr(type(self), name), Column):
                self.add_column(name, declared)

    def add_column(self, name: str, declared: Column) -> None:
        self._columns[name] = declared
        setattr(self, name, declared.filled(self.capacity))

    def resize(self, size: int) -> None:
        """Extend the rows in use, with defaults."""
        if size > self.capacity:
            self._rebuild(slice(0, self.size), self.size, max(size + min(size // 8, 2048), self.capacity * 3 // 2))
        self.size = size

    def keep(self, rows: Array) -> None:
        """Keep only `rows`, renumbered from 0, and give back the memory of the rest."""
        self._rebuild(rows, len(rows), max(MIN_CAPACITY, len(rows) * 3 // 2))
        self.size = len(rows)

    def reset(self, rows: Any) -> None:
        for name, declared in self._columns.items():
            getattr(self, name)[..., rows] = declared.default

    def _rebuild(self, rows: Array | slice, count: int, capacity: int) -> None:
        for name, declared in self._columns.items():
            array = declared.filled(capacity)
            array[..., :count] = getattr(self, name)[..., rows]
            setattr(self, name, array)
        self.capacity = capacity


@cache
def _packer(width: int) -> Callable[..., bytes]:
    return struct.Struct(f"{width + 1}d").pack


class Staged:
    """Writes of one row number and `width` values each, kept as bytes until the frame needs them.

    A scalar store into numpy costs several times as much, and tuples take five times the memory.
    """

    __slots__ = ("data", "pack", "width")

    def __init__(self, width: int) -> None:
        self.width = width
        self.pack = _packer(width)
        self.data = bytearray()

    def __len__(self) -> int:
        return len(self.data) // (8 * self.width + 8)

    def rows(self) -> list[tuple[float, ...]]:
        return list(struct.iter_unpack(f"{self.width + 1}d", self.data))

    def extend(self, rows: Array, values: Array) -> None:
        self.data += np.vstack((rows, values), dtype=float).T.tobytes()

    def take(self) -> tuple[Array, Array]:
        """The rows, in the order written, and their values (width, n). Empties the stage."""
        table = np.frombuffer(self.data).reshape(-1, self.width + 1).T
        self.data = bytearray()
        return table[0].astype(np.intp), table[1:]


T = TypeVar("T", bound=Hashable)


class Pool(Table, Generic[T]):
    """Gives equal objects one small integer, and forgets those that no row refers to."""

    users = column_of(np.int64)
    #: Never the same for two objects that had one handle; 0 for a free handle.
    serial = column_of(np.int64)

    def __init__(self) -> None:
        super().__init__()
        self.handles: dict[T, int] = {}
        self.items: dict[int, T] = {}
        self.version = 0
        self._free: list[int] = []

    def intern(self, item: T) -> int:
        handle = self.handles.get(item)
        if handle is None:
            if self._free:
                handle = self._free.pop()
            else:
                handle = self.size
                self.resize(handle + 1)
            self.handles[item], self.items[handle] = handle, item
            self.version += 1
            self.serial[handle] = self.version
            self._added(handle, item)
        return handle

    def count(self, handles: Array, change: int) -> None:
        """Add `change` users to each handle. Handles may repeat; -1 is skipped."""
        np.add.at(self.users, handles[handles >= 0], change)

    def sweep(self) -> None:
        unused = ((self.users[: self.size] == 0) & (self.serial[: self.size] != 0)).nonzero()[0]
        if len(unused):
            for handle in unused.tolist():
                del self.handles[self.items.pop(handle)]
                self._dropped(handle)
                self._free.append(handle)
            self.reset(unused)
            self.version += 1

    def _added(self, handle: int, item: T) -> None:
        """Fill the columns that a subclass derives from its items."""

    def _dropped(self, handle: int) -> None:
        """Undo what `_added` did outside the columns."""
