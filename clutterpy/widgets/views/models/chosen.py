"""Sets of selected items: a mapping from each index to its key. A large one is a mask, and reads its keys late."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeAlias

import numpy as np

from renderlist.base.geometry import Array

from .limits import check_count
from .model import Model

Chosen: TypeAlias = Mapping[int, Hashable]
_FEW = 1000


class Many(Mapping[int, Hashable]):
    """`model` is the sequence as it was when they were chosen. The mask is never changed."""

    __slots__ = ("_count", "mask", "model")

    def __init__(self, model: Model, mask: Array, count: int) -> None:
        self.model, self.mask, self._count = model, mask, count

    def __contains__(self, index: object) -> bool:
        return isinstance(index, int) and 0 <= index < len(self.mask) and bool(self.mask[index])

    def __getitem__(self, index: int) -> Hashable:
        return self.model.key_at(index)

    def __iter__(self) -> Iterator[int]:
        return iter(np.flatnonzero(self.mask).tolist())

    def __len__(self) -> int:
        return self._count


def _masked(model: Model, mask: Array) -> Chosen:
    count = int(np.count_nonzero(mask))
    return Many(model, mask, count) if count > _FEW else model.keys_of(np.flatnonzero(mask).tolist())


def mask_of(chosen: Chosen, count: int) -> Array:
    if isinstance(chosen, Many):
        return chosen.mask
    mask = np.zeros(count, bool)
    mask[list(chosen)] = True
    return mask


def between(model: Model, start: int, end: int) -> Chosen:
    """The items from one position up to another."""
    check_count(end - start, "select")
    if end - start <= _FEW:
        return model.keys_of(map(model.index_at, range(start, end)))
    if end - start == model.length:
        return Many(model.snapshot(), model.shown_mask(), model.length)
    mask = np.zeros(model.count, bool)
    mask[model.indices_in(start, end)] = True
    return Many(model.snapshot(), mask, end - start)


def joined(one: Chosen, other: Chosen) -> Chosen:
    for each in (one, other):
        if isinstance(each, Many):
            return _masked(each.model, mask_of(one, len(each.mask)) | mask_of(other, len(each.mask)))
    return {**one, **other}


def without(chosen: Chosen, index: int) -> Chosen:
    if isinstance(chosen, Many):
        return _masked(chosen.model, chosen.mask & ~mask_of({index: None}, len(chosen.mask)))
    return {each: key for each, key in chosen.items() if each != index}


def within(chosen: Chosen, mask: Array) -> Chosen:
    if isinstance(chosen, Many):
        return _masked(chosen.model, chosen.mask & mask)
    return {index: key for index, key in chosen.items() if mask[index]}


def differ(one: Chosen, other: Chosen) -> bool:
    if one is other or len(one) != len(other):
        return one is not other
    if isinstance(one, Many) and isinstance(other, Many) and len(one.mask) == len(other.mask):
        return not np.array_equal(one.mask, other.mask)
    return one.keys() != other.keys()


def followed(chosen: Chosen, model: Model, grown: int) -> Chosen:
    """Those that are still in a new model, by their new indices."""
    if isinstance(chosen, Many):
        if model.continues(chosen.model):
            if model.count == len(chosen.mask):
                return chosen
            mask = np.zeros(model.count, bool)
            mask[: len(chosen.mask)] = chosen.mask[: model.count]
            return _masked(model.snapshot(), mask)
        if model.owner is not None:
            return {}
        chosen = chosen.model.keys_of(chosen)
    found = model.find(chosen, grown)
    return {found[old]: key for old, key in chosen.items() if old in found}


def rekeyed(chosen: Chosen, model: Model, indices: Iterable[int]) -> Chosen:
    """The same indices, after some of the items have been replaced or changed where they are."""
    if isinstance(chosen, Many):
        return Many(model.snapshot(), chosen.mask, len(chosen))
    return {**chosen, **model.keys_of(index for index in indices if index in chosen)}
