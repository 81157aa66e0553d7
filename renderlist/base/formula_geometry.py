"""What `geometry` does to arrays of matrices and boxes, for use in a formula."""

from __future__ import annotations

import math

from .formula import Math, Number, Numbers


def product(_: Math, outer: Numbers, inner: Numbers) -> Numbers:
    """As `compose`."""
    (a, b, c, d, tx, ty, *w), (e, f, g, h, x, y) = outer, inner
    affine = a * e + c * f, b * e + d * f, a * g + c * h, b * g + d * h, a * x + c * y + tx, b * x + d * y + ty
    return (*affine, w[0] * e + w[1] * f, w[0] * g + w[1] * h, w[0] * x + w[1] * y + w[2]) if w else affine


def inverse(xp: Math, matrix: Numbers) -> Numbers:
    """As `invert`: the nine values, and whether they exist."""
    a, b, c, d, tx, ty, p, q, w = matrix
    adjugate = (
        d * w - ty * q, ty * p - b * w, tx * q - c * w, a * w - tx * p, c * ty - tx * d, tx * b - a * ty,
        b * q - d * p, c * p - a * q, a * d - c * b,
    )  # fmt: skip
    determinant = a * adjugate[0] + c * adjugate[1] + tx * adjugate[6]
    exists = abs(determinant) > 1e-24
    determinant = xp.where(exists, determinant, math.inf)
    return *[each / determinant for each in adjugate], exists


def upright_box(xp: Math, matrix: Numbers, box: Numbers) -> Numbers:
    """As `map_boxes`, for an upright matrix and a box that is not inverted."""
    (a, _, _, d, tx, ty, *_), (left, top, right, bottom) = matrix, box
    x0, y0, x1, y1 = left * a + tx, top * d + ty, right * a + tx, bottom * d + ty
    return xp.minimum(x0, x1), xp.minimum(y0, y1), xp.maximum(x0, x1), xp.maximum(y0, y1)


def inner_pixels(xp: Math, box: Numbers, across: Number, down: Number) -> Numbers:
    """As `inward`, for a box less a rim."""
    x0, y0, x1, y1 = box
    low = xp.ceil(x0 + across - 1e-6), xp.ceil(y0 + down - 1e-6)
    return *low, xp.floor(x1 - across + 1e-6), xp.floor(y1 - down + 1e-6)


def common(xp: Math, first: Numbers, second: Numbers) -> Numbers:
    """As `intersect`."""
    (x0, y0, x1, y1), (left, top, right, bottom) = first, second
    return xp.maximum(x0, left), xp.maximum(y0, top), xp.minimum(x1, right), xp.minimum(y1, bottom)
