"""The order in which a table shows its rows, and which of them it shows."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from renderlist.base.geometry import Array

from .model import Model
from .sources import Source

# How many rows are looked through at once, and how many positions are remembered.
_LEAST_SCAN, _MOST_SCAN, _REMEMBERED = 4096, 32_768, 20_000
_NONE = np.empty(0, np.int32)


class TableModel(Model):
    """`order` lists all indices, and `mask` says for each index whether it shows. Neither array is ever changed.

    The rows that pass the mask are looked for only as far down as someone asks, and nothing is kept for each index,
    so that a new mask or order costs no pass over the rows.
    """

    __slots__ = ("_found", "_positions", "_scanned", "mask", "order", "source")

    def __init__(
        self,
        source: Source,
        key: Callable[[Any], Hashable] | None,
        order: Array | None = None,
        mask: Array | None = None,
    ) -> None:
        super().__init__(source.rows, key, source if source.is_positional else None)
        self.source, self.order, self.mask = source, order, mask
        if mask is not None:
            self.length = int(np.count_nonzero(mask))
        self._found: Array
        self._found, self._scanned = (_NONE, 0) if mask is not None or order is None else (order, self.count)
        self._positions: dict[int, int] = {}

    def index_at(self, position: int) -> int:
        if self.order is None and self.mask is None:
            return position
        if position >= len(self._found):
            self._scan(position + 1)
        if len(self._positions) > _REMEMBERED:
            self._positions = {}
        self._positions[index := int(self._found[position])] = position
        return index

    def position_of(self, index: int) -> int:
        if self.order is None and self.mask is None:
            return index
        if self.mask is not None and not self.mask[index]:
            return -1
        if index not in self._positions:
            self._positions[index] = int((self.indices_in(0, self.length) == index).argmax())
        return self._positions[index]

    def indices_in(self, start: int, end: int) -> Array:
        if self.order is None and self.mask is None:
            return super().indices_in(start, end)
        self._scan(end)
        return self._found[start:end]

    def shown_mask(self) -> Array:
        return super().shown_mask() if self.mask is None else self.mask

    def _scan(self, wanted: int) -> None:
        parts, found, end = [self._found], len(self._found), self._scanned
        while found < wanted and end < self.count:
            assert self.mask is not None
            start = end
            end += min(max(_LEAST_SCAN, start), _MOST_SCAN)
            if self.order is None:
                parts.append(np.flatnonzero(self.mask[start:end]).astype(np.int32) + start)
            else:
                parts.append((part := self.order[start:end]).compress(self.mask.take(part, mode="clip")))
            found += len(parts[-1])
        if len(parts) > 1:
            self._found, self._scanned = np.concatenate(parts), end


def reinserted(order: Array, indices: list[int], precedes: Callable[[int, int], bool]) -> Array:
    """A sorted order in which a few indices, whose values have changed, have gone to their new places."""
    order = np.delete(order, [int((order == index).argmax()) for index in indices])
    for index in indices:
        low, high = 0, len(order)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if precedes(int(order[middle]), index) else (low, middle)
        order = np.insert(order, low, index)
    return order
