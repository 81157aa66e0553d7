"""The order in which a table shows its rows, and which of them it shows."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from renderlist.base.geometry import Array

from .model import Model
from .sources import Source

# How many rows are looked through at once, and how many positions are remembered.
_LEAST_SCAN, _MOST_SCAN, _REMEMBERED = 4096, 32_768, 20_000
_SECTIONS = 255
_NONE = np.empty(0, np.int32)


class TableModel(Model):
    """`order` lists all indices, and `mask` says for each index whether it shows. Neither array is ever changed.

    The rows that pass the mask are looked for only as far down as someone asks, so that a new mask costs little.
    A long order is cut into sections, numbered from 255 down, and `sections` has that of each index. One quick pass
    over it tells which sections a mask leaves empty, and those are not looked through.
    """

    __slots__ = ("_found", "_occupied", "_positions", "_scanned", "mask", "order", "sections", "source")

    def __init__(
        self,
        source: Source,
        key: Callable[[Any], Hashable] | None,
        order: Array | None = None,
        mask: Array | None = None,
        sections: Array | None = None,
    ) -> None:
        super().__init__(source.rows, key, source if source.is_positional else None)
        self.source, self.order, self.mask = source, order, mask
        if sections is None and order is not None and len(order) > _MOST_SCAN:
            sections = np.empty(len(order), np.uint8)
            sections[order] = np.arange(_SECTIONS, 0, -1, dtype=np.uint8).repeat(len(order) // _SECTIONS + 1)[
                : len(order)
            ]
        self.sections = sections
        self._occupied: Sequence[int] | None = None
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
            start = self._skip(end) if end else 0
            end = start + (_LEAST_SCAN if start > end else min(max(_LEAST_SCAN, start), _MOST_SCAN))
            if self.order is None:
                parts.append(np.flatnonzero(self.mask[start:end]).astype(np.int32) + start)
            else:
                parts.append((part := self.order[start:end]).compress(self.mask.take(part, mode="clip")))
            found += len(parts[-1])
        if len(parts) > 1:
            self._found, self._scanned = np.concatenate(parts), end

    def _skip(self, start: int) -> int:
        """The first place of the order, from `start` on, whose section may have a row that passes."""
        order, sections, mask = self.order, self.sections, self.mask
        if order is None or sections is None or mask is None:
            return start
        if self._occupied is None:
            if self.length * 64 < self.count:
                self._occupied = np.flatnonzero(np.bincount(sections[mask]))[::-1].tolist()
            else:
                self._occupied = range(int((sections * mask.view(np.uint8)).max()), 0, -1)
        here = int(sections[order[start]])
        wanted = next((each for each in self._occupied if each <= here), 0)
        return start if wanted == here else bisect_left(order, -wanted, start, key=lambda index: -int(sections[index]))

    def reinserted(self, indices: list[int], precedes: Callable[[int, int], bool]) -> TableModel:
        """A sorted model in which a few indices, whose values have changed, have gone to their new places."""
        assert self.order is not None
        order = np.delete(self.order, [int((self.order == index).argmax()) for index in indices])
        sections = None if self.sections is None else self.sections.copy()
        for index in indices:
            low, high = 0, len(order)
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if precedes(int(order[middle]), index) else (low, middle)
            if sections is not None:
                sections[index] = sections[order[max(low - 1, 0)]]
            order = np.insert(order, low, index)
        return TableModel(self.source, None if self.owner else self.key, order, self.mask, sections)
