"""Telling an edge that another rasteriser has blended differently from one that has changed."""

from __future__ import annotations

import numpy as np

from renderlist.base.geometry import Array

#: An area is wide if a square that reaches this far from its middle fits in it. No glyph or small icon is.
_WIDE = 10
#: The levels by which an area's colour may vary among three by three pixels, as in a gradient.
_SMOOTH = 8
#: How far a blended pixel may be from the areas on its two sides, and how far around it the differences must cancel.
_NEAR, _AROUND = 5, 12
#: The pixels around a difference that bear on whether it is antialiasing.
REACH = 2 * _WIDE + _NEAR + 1


def is_antialiasing(old: Array, new: Array, differs: Array, tolerance: int) -> Array:
    """Those of the pixels `differs` that lie on an edge between two wide areas, and are off as a rasteriser's may be.

    Each is a blend of its neighbours, and off by at most half the contrast. A hairline, a glyph or a small icon is no
    wide area. One that runs along such an edge is off in one direction all along, and so is an edge that has moved.
    """
    at, found = differs.nonzero(), np.zeros_like(differs)
    before, after = old[at], new[at]
    gaps = gaps_of(before, after)
    low, high = around(old, np.minimum), around(old, np.maximum)
    smooth = (greatest(high - low) <= _SMOOTH) & ~differs
    ranges = (low[at], high[at]), (around(new, np.minimum)[at], around(new, np.maximum)[at])
    blended = [(low < each) & (each < high) for (low, high), each in zip(ranges, (before, after), strict=True)]
    contrast = np.minimum(*(high - low for low, high in ranges))
    kept = greatest(blended[0] | blended[1]) & _is_within(gaps, contrast >> 1, tolerance)
    if kept.any():
        low, high = (each[at] for each in _colors_of_wide_areas(old, smooth))
        kept &= _is_within(gaps, (high - np.minimum(low, high)) >> 1, tolerance)
        for each in before, after:
            kept &= greatest(gaps_of(each, each.clip(low, high))) <= max(tolerance, _SMOOTH)
    if kept.any():
        # Nearby, the same channel must be off by a quarter as much in the other direction.
        least = np.minimum(old, new)
        darker, lighter = (around(each - least, np.maximum, _AROUND)[at] for each in (old, new))
        kept &= ~greatest((gaps > tolerance) & (np.minimum(darker, lighter) <= gaps >> 2))
    found[at] = kept
    return found


def _colors_of_wide_areas(picture: Array, smooth: Array) -> tuple[Array, Array]:
    """The least and the greatest near each pixel. An area goes on past the edge of the picture."""
    middles = around(np.pad(smooth, _WIDE, "edge"), np.minimum, _WIDE - 1)
    wide = around(middles, np.maximum, _WIDE - 1)[_WIDE:-_WIDE, _WIDE:-_WIDE]
    inside = (wide * np.uint32(0xFFFFFFFF))[..., None].view(np.uint8)
    return around(picture | ~inside, np.minimum, _NEAR), around(picture & inside, np.maximum, _NEAR)


def _is_within(gaps: Array, allowed: Array, tolerance: int) -> Array:
    return greatest(gaps - np.minimum(gaps, allowed)) <= tolerance


def gaps_of(first: Array, second: Array) -> Array:
    return np.asarray(np.maximum(first, second) - np.minimum(first, second))


def around(picture: Array, extreme: np.ufunc, reach: int = 1) -> Array:
    """The least or the greatest in the square that reaches this far from each pixel."""
    result = np.pad(picture, [(reach, reach)] * 2 + [(0, 0)] * (picture.ndim - 2), "edge")
    for _ in range(2):
        covered = 1
        while covered <= 2 * reach:
            step = min(covered, 2 * reach + 1 - covered)
            result, covered = extreme(result[:-step], result[step:]), covered + step
        result = result.swapaxes(0, 1)
    return result


def greatest(channels: Array) -> Array:
    # Many times faster than a reduction along so short an axis.
    red, green, blue, alpha = np.moveaxis(channels, -1, 0)
    return np.asarray(np.maximum(np.maximum(red, green), np.maximum(blue, alpha)))
