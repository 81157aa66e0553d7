"""Comparing two pictures."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from renderlist import Color, InvalidValueError
from renderlist.base.checks import numbers, within
from renderlist.base.geometry import Array

from .environment import plural
from .files import read_picture

_WRONG, _FORGIVEN, _MASKED, _ABSENT = (230, 0, 70), (255, 190, 0), (190, 210, 245), (170, 60, 220)


@dataclass(frozen=True, eq=False)
class Comparison:
    """What `compare` found. It is true if the pictures match, and its `str` says how they differ."""

    expected: Array = field(repr=False)
    actual: Array = field(repr=False)
    matches: bool
    #: How many pixels differ by more than is forgiven. If the sizes differ, of those that both pictures have.
    count: int
    #: The greatest difference of a channel among those pixels, and the edges of the box that holds them.
    largest: int
    box: tuple[int, int, int, int] | None
    _wrong: Array = field(repr=False)
    _changed: Array = field(repr=False)
    _masks: list[tuple[slice, slice]] = field(repr=False)

    def __bool__(self) -> bool:
        return self.matches

    def __str__(self) -> str:
        if self.expected.shape != self.actual.shape:
            actual, expected = ("{1}x{0}".format(*each.shape) for each in (self.actual, self.expected))
            return f"the size is {actual}, expected {expected}"
        if self.box is None:
            return "the pictures match"
        x1, y1, x2, y2 = self.box
        x = int(self._wrong[y1].argmax())
        actual, expected = (str(Color(*each[y1, x])) for each in (self.actual, self.expected))
        return (
            f"{plural(self.count, 'pixel')} of {self._wrong.size:,} {'differs' if self.count == 1 else 'differ'}, "
            f"by up to {plural(self.largest, 'level')}, within {x2 - x1}x{y2 - y1} at ({x1}, {y1}); "
            f"({x}, {y1}) is {actual}, expected {expected}"
        )

    def diff(self) -> Array:
        """A pale copy with differences in red, forgiven ones in amber, masks in blue, and what one lacks in violet."""
        height, width = self._wrong.shape
        result = np.full((*np.maximum(self.expected.shape[:2], self.actual.shape[:2]), 4), (*_ABSENT, 255), np.uint8)
        source, shared = self.expected[:height, :width].astype(np.uint16), result[:height, :width, :3]
        darkness = 255 - (source[..., 0] + 2 * source[..., 1] + source[..., 2]) // 4
        shared[:] = (255 - darkness * source[..., 3] // (4 * 255))[..., None]
        for area in self._masks:
            shared[area] = _MASKED
        shared[self._changed] = _FORGIVEN
        shared[self._wrong] = _WRONG
        return result


def compare(
    expected: Any,
    actual: Any,
    *,
    tolerance: int = 0,
    max_pixels: int = 0,
    antialiasing: bool = False,
    mask: Iterable[Sequence[float]] = (),
) -> Comparison:
    """Compare two pictures, each a path, a Pillow image or a uint8 array. By default any difference counts.

    A pixel differs if a channel is off by more than `tolerance`, and `max_pixels` of them may. `antialiasing`
    forgives edges that are blended differently. `mask` holds boxes (x1, y1, x2, y2) that are not compared.
    """
    check_limits(tolerance, max_pixels)
    expected, actual = as_pixels(expected), as_pixels(actual)
    height, width = np.minimum(expected.shape[:2], actual.shape[:2])
    # One word to a pixel: most are equal, and are not looked at again.
    changed = expected.view(np.uint32)[:height, :width, 0] != actual.view(np.uint32)[:height, :width, 0]
    masks = [_area(box) for box in mask]
    for area in masks:
        changed[area] = False
    wrong, largest = np.zeros_like(changed), 0
    if (box := _box_of(changed)) is not None:
        area = slice(max(box[1] - 1, 0), min(box[3] + 1, height)), slice(max(box[0] - 1, 0), min(box[2] + 1, width))
        old, new = expected[area], actual[area]
        changed[area] &= (old[..., 3] | new[..., 3]) != 0  # what is not there has no colour
        gaps = np.maximum(old, new) - np.minimum(old, new)
        gap = _greatest(gaps)
        wrong[area] = changed[area] & (gap > tolerance)
        if antialiasing and wrong.any():
            wrong[area] &= ~_is_antialiasing(old, new, gaps, int(tolerance))
        largest = int((gap * wrong[area]).max())
    count = int(np.count_nonzero(wrong))
    matches = expected.shape == actual.shape and count <= max_pixels
    return Comparison(expected, actual, matches, count, largest, _box_of(wrong), wrong, changed, masks)


def check_limits(tolerance: int, max_pixels: int) -> None:
    if within(tolerance, "tolerance", 0, 255) % 1 or within(max_pixels, "max_pixels") % 1:
        raise InvalidValueError(f"tolerance and max_pixels are whole numbers, not {tolerance!r} and {max_pixels!r}")


def as_pixels(picture: Any) -> Array:
    if isinstance(picture, str | os.PathLike):
        return read_picture(picture)
    pixels = np.asarray(picture.convert("RGBA") if hasattr(picture, "getbands") else picture)
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] not in (3, 4) or not pixels.size:
        given = f"{pixels.dtype} {pixels.shape}" if pixels.ndim else repr(picture)
        raise InvalidValueError(f"a picture is a path, a Pillow image or uint8 (height, width, 3 or 4), not {given}")
    if pixels.shape[2] == 3:
        pixels = np.pad(pixels, ((0, 0), (0, 0), (0, 1)), constant_values=255)
    return np.ascontiguousarray(pixels)


def _is_antialiasing(old: Array, new: Array, gaps: Array, tolerance: int) -> Array:
    """Pixels that are a blend of their neighbours in one picture, and off by at most half the contrast around them.

    A flat area has no contrast, the core of a stroke is no blend, and an edge that moves by a pixel changes by more.
    """
    contrasts, blended = [], np.zeros(old.shape, bool)
    for picture in old, new:
        low, high = _around(picture, np.minimum), _around(picture, np.maximum)
        blended |= (low < picture) & (picture < high)
        contrasts.append(high - low)
    excess = gaps - np.minimum(gaps, np.minimum(*contrasts) >> 1)
    return np.asarray(_greatest(blended) & (_greatest(excess) <= tolerance))


def _around(picture: Array, extreme: np.ufunc) -> Array:
    """The least or the greatest of each pixel's three by three."""
    padded = np.pad(picture, ((1, 1), (1, 1), (0, 0)), "edge")
    rows = extreme(extreme(padded[:-2], padded[1:-1]), padded[2:])
    return np.asarray(extreme(extreme(rows[:, :-2], rows[:, 1:-1]), rows[:, 2:]))


def _greatest(channels: Array) -> Array:
    # Many times faster than a reduction along so short an axis.
    red, green, blue, alpha = np.moveaxis(channels, 2, 0)
    return np.asarray(np.maximum(np.maximum(red, green), np.maximum(blue, alpha)))


def _box_of(flags: Array) -> tuple[int, int, int, int] | None:
    rows = np.flatnonzero(flags.any(axis=1))
    if not len(rows):
        return None
    columns = np.flatnonzero(flags.any(axis=0))
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def _area(box: Sequence[float]) -> tuple[slice, slice]:
    x1, y1, x2, y2 = np.clip(numbers(box, 4, "each box of mask"), 0, 2**30)
    return slice(int(y1), int(np.ceil(y2))), slice(int(x1), int(np.ceil(x2)))
