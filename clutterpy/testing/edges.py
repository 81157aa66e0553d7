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


def is_antialiasing(old: Array, new: Array, tolerance: int) -> Array:
    """The pixels that lie on an edge between two wide areas, and are off as another rasteriser's might be.

    Each is a blend of its neighbours, and off by at most half the contrast. A hairline, a glyph or a small icon is no
    wide area. One that runs along such an edge is off in one direction all along, and so is an edge that has moved.
    """
    gaps, contrasts, blended = gaps_of(old, new), [], np.zeros(old.shape, bool)
    for picture in old, new:
        low, high = around(picture, np.minimum), around(picture, np.maximum)
        blended |= (low < picture) & (picture < high)
        contrasts.append(high - low)
    differs = greatest(gaps) > tolerance
    found = differs & greatest(blended) & _is_within(gaps, np.minimum(*contrasts) >> 1, tolerance)
    if found.any():
        smooth = (greatest(np.maximum(*contrasts)) <= _SMOOTH) & ~differs
        # An area goes on past the edge of the picture.
        middles = around(np.pad(smooth, _WIDE, "edge"), np.minimum, _WIDE - 1)
        wide = around(middles, np.maximum, _WIDE - 1)[_WIDE:-_WIDE, _WIDE:-_WIDE]
        outside = (~wide * np.uint8(255))[..., None]
        low, high = around(old | outside, np.minimum, _NEAR), around(old & ~outside, np.maximum, _NEAR)
        found &= _is_within(gaps, (high - np.minimum(low, high)) >> 1, tolerance)
        for picture in old, new:
            found &= greatest(gaps_of(picture, picture.clip(low, high))) <= max(tolerance, _SMOOTH)
    if found.any():
        found &= ~_is_one_sided(old, new, gaps > tolerance)
    return np.asarray(found)


def _is_within(gaps: Array, allowed: Array, tolerance: int) -> Array:
    return greatest(gaps - np.minimum(gaps, allowed)) <= tolerance


def _is_one_sided(old: Array, new: Array, differs: Array) -> Array:
    """Where a channel differs, and nowhere around by a quarter as much in the other direction."""
    least = np.minimum(old, new)
    darker, lighter = (around(each - least, np.maximum, _AROUND) for each in (old, new))
    return greatest(differs & (np.minimum(darker, lighter) <= gaps_of(old, new) >> 2))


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
    red, green, blue, alpha = np.moveaxis(channels, 2, 0)
    return np.asarray(np.maximum(np.maximum(red, green), np.maximum(blue, alpha)))
