"""Comparing two pictures."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from renderlist import Color, InvalidValueError
from renderlist.base.checks import numbers, within
from renderlist.base.geometry import Array
from renderlist.base.help import describe_attributes

from .edges import REACH, gaps_of, greatest, is_antialiasing
from .environment import plural
from .files import read_picture
from .notebook import Shown, as_picture, captioned, side_by_side

#: The rows and the columns of a part of a picture.
Area = tuple[slice, slice]

_WRONG, _FORGIVEN, _MASKED, _ABSENT = (230, 0, 70), (255, 190, 0), (190, 210, 245), (170, 60, 220)


@describe_attributes
@dataclass(frozen=True, eq=False)
class Comparison:
    """The result of `compare`. It is true if the pictures match, and its `str` says how they differ."""

    expected: Array = field(repr=False)
    """The expected picture, as a uint8 array of the shape (height, width, 4)."""
    actual: Array = field(repr=False)
    """The picture that was compared with the expected one, as a uint8 array of the shape (height, width, 4)."""
    matches: bool
    """Whether the pictures have the same size, and differ by no more than the limits allow."""
    count: int
    """How many pixels differ by more than is forgiven. If the sizes differ, only pixels that both have count."""
    largest: int
    """The greatest difference of a channel among the pixels that count, in levels from 0 to 255."""
    box: tuple[int, int, int, int] | None
    """The edges (x1, y1, x2, y2) of the smallest box around the pixels that count, or None if there are none."""
    _wrong: Array = field(repr=False)
    _changed: Array = field(repr=False)
    _masks: list[Area] = field(repr=False)

    def __bool__(self) -> bool:
        """Whether the pictures match."""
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
        """Return a picture of the differences, on a pale copy of the expected picture.

        Pixels that differ are red, forgiven ones amber, masked ones blue, and those that only one picture has violet.
        """
        height, width = self._wrong.shape
        result = np.full((*np.maximum(self.expected.shape[:2], self.actual.shape[:2]), 4), (*_ABSENT, 255), np.uint8)
        source, shared = self.expected[:height, :width].astype(np.uint16), result[:height, :width, :3]
        darkness = 255 - (source[..., 0] + 2 * source[..., 1] + source[..., 2]) // 4
        shared[:] = (255 - darkness * source[..., 3] // (4 * 255))[..., None]
        for area in self._masks:
            shared[area] = _MASKED
        shared[self._changed] = _FORGIVEN
        shared[self._wrong] = _WRONG
        return as_picture(result)

    def _repr_png_(self) -> Shown:
        return side_by_side(self.expected, self.actual, self.diff())

    def _repr_html_(self) -> str:
        return captioned(str(self), expected=self.expected, actual=self.actual, difference=self.diff())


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
    forgives edges between wide areas that are blended differently. `mask` holds boxes (x1, y1, x2, y2) that are not
    compared.
    """
    check_limits(tolerance, max_pixels)

    def forgiven(old: Array, new: Array, area: Area) -> Array:
        near = greatest(gaps_of(old, new)) <= tolerance
        return near | is_antialiasing(old, new, ~near, int(tolerance)) if antialiasing and not near.all() else near

    return compare_by(forgiven, as_pixels(expected), as_pixels(actual), mask, max_pixels)


def compare_by(
    forgiven: Callable[[Array, Array, Area], Array],
    expected: Array,
    actual: Array,
    mask: Iterable[Sequence[float]],
    max_pixels: int = 0,
) -> Comparison:
    """`forgiven` gets an area of the two pictures around all their differences, and says which pixels do not count."""
    height, width = np.minimum(expected.shape[:2], actual.shape[:2])
    # One word to a pixel: most are equal, and are not looked at again.
    changed = expected.view(np.uint32)[:height, :width, 0] != actual.view(np.uint32)[:height, :width, 0]
    masks = [_area(box) for box in mask]
    for area in masks:
        changed[area] = False
    wrong, largest = np.zeros_like(changed), 0
    if (box := _box_of(changed)) is not None:
        x1, y1, x2, y2 = box
        area = slice(max(y1 - REACH, 0), min(y2 + REACH, height)), slice(max(x1 - REACH, 0), min(x2 + REACH, width))
        old, new = expected[area], actual[area]
        changed[area] &= (old[..., 3] | new[..., 3]) != 0  # what is not there has no colour
        wrong[area] = changed[area] & ~forgiven(old, new, area)
        largest = int((greatest(gaps_of(old, new)) * wrong[area]).max())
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


def _box_of(flags: Array) -> tuple[int, int, int, int] | None:
    rows = np.flatnonzero(flags.any(axis=1))
    if not len(rows):
        return None
    columns = np.flatnonzero(flags.any(axis=0))
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1


def _area(box: Sequence[float]) -> Area:
    x1, y1, x2, y2 = np.clip(numbers(box, 4, "each box of mask"), 0, 2**30)
    return slice(int(y1), int(np.ceil(y2))), slice(int(x1), int(np.ceil(x2)))
