"""Matrices and boxes, many at a time.

Spaces, from the inside out:

    local    what an actor or a painter draws in
    anchor   the local space of the nearest anchor (see `scene.anchors`)
    stage    logical pixels after perspective; origin top left
    device   pixels of the target being drawn; row 0 is the top

Arrays hold one item per *column*, so that each component is contiguous:

    box         (4, n)  x0, y0, x1, y1
    affine      (6, n)  a, b, c, d, tx, ty:  x' = a x + c y + tx,  y' = b x + d y + ty
    homography  (9, n)  an affine, then p, q, w:  both are divided by p x + q y + w

A box may be inverted (x0 > x1). Mapping keeps it so, and overlap tests pad it first. That way two
antialiased edges that only nearly touch still count as meeting.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeAlias, TypeVar

import numpy as np

from .formula import FEW, formula
from .formula_geometry import inverse, product

Array: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[Any]]
Box: TypeAlias = tuple[float, float, float, float]
PixelBox: TypeAlias = tuple[int, int, int, int]

FAR = 1e15
EVERYWHERE = (-FAR, -FAR, FAR, FAR)
NOWHERE = (1e18, 1e18, -1e18, -1e18)
IDENTITY = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
FLAT = (*IDENTITY, 0.0, 0.0, 1.0)

#: What is nearer to the eye than this share of the stage's distance is not drawn.
NEAR = 0.01
#: Device pixels by which antialiasing and snapping can reach past a mapped box.
MARGIN = 2.0
# An edge exactly on a pixel centre must fall the same way however its sum was rounded.
TIE = 0.5 + 1e-6
_INSET = np.array([[1e-6], [1e-6], [-1e-6], [-1e-6]])
_OUTWARD = np.array([[-1.0], [-1.0], [1.0], [1.0]])
_compose_few, _invert = formula(product), formula(inverse)
_FLAT_W = np.array([[0.0], [0.0], [1.0]])


def column(values: Any) -> Array:
    """One box or matrix as an array that broadcasts against many."""
    return np.array(values, float)[:, None]


def which(mask: Array) -> Array:
    """`np.flatnonzero` at a third of the cost, which counts in a frame that redraws little."""
    return mask.nonzero()[0]


def _some(mask: Array) -> bool:
    """`mask.any()` for booleans, at a tenth of the cost."""
    return 1 in mask.tobytes()


def all_but(rows: Array, count: int) -> Array:
    """The others of `range(count)`."""
    taken = np.zeros(count, bool)
    taken[rows] = True
    return which(~taken)


def as_slice(rows: Array) -> Array | slice:
    """`rows`, as a slice if they are many in a row: storing through one is ten times as fast."""
    if len(rows) > 256 and rows[-1] - rows[0] == len(rows) - 1 and not np.count_nonzero(rows[1:] <= rows[:-1]):
        return slice(int(rows[0]), int(rows[-1]) + 1)
    return rows


def as_range(rows: Array) -> Array | slice:
    """`as_slice` for rows that are known to rise, however few."""
    if len(rows) and (stop := rows.item(-1) + 1) - (start := rows.item(0)) == len(rows):
        return slice(start, stop)
    return rows


def columns(array: Array, at: Array | slice) -> Array:
    """`array[:, at]`, by the quickest way."""
    return array[:, at] if isinstance(at, slice) else array.take(at, 1)


def put(array: Array, rows: Array | slice, values: Array) -> None:
    """`array[:, rows] = values`. Scattering each line on its own takes half the time, unless they are short."""
    if isinstance(rows, slice) or len(rows) < 200:
        array[:, rows] = values
    else:
        for line, new in zip(array, values, strict=True):
            line[rows] = new


def shared(rows: Array) -> Array:
    """`rows`, or just the first if all are the same, so that what is gathered by them broadcasts."""
    return rows if rows.tobytes() != (first := rows[:1]).tobytes() * len(rows) else first


def repeated(values: Any, count: int) -> Array:
    return column(values).repeat(count, 1)


def _lone_upright(matrix: Array) -> list[float] | None:
    """The values of a matrix that is the only one, and only scales and translates. Such is quick to test."""
    if matrix.shape[1] != 1:
        return None
    a, b, c, d, _, _, *w = values = matrix[:, 0].tolist()
    return values if a >= 0 and d >= 0 and not (b or c) and w in ([], [0, 0, 1]) else None


def compose(outer: Array, inner: Array) -> Array:
    """`outer` after the affine `inner`. The result is of `outer`'s kind."""
    if outer.shape[1] == 1 and (single := outer[:, 0].tolist())[:4] == [1, 0, 0, 1] and not any(single[6:8]):
        out = np.empty((len(outer), inner.shape[1]))
        out[:4], out[6:] = inner[:4], outer[6:]
        np.add(inner[4:6], outer[4:6], out=out[4:6])
        return out
    if outer.shape[1] == inner.shape[1] <= FEW:
        return _compose_few(outer, inner)
    out = np.empty((len(outer), max(outer.shape[1], inner.shape[1]) if inner.shape[1] else 0))
    axes = outer[0:2] * inner[0::2, None] + outer[2:4] * inner[1::2, None]
    axes[2] += outer[4:6]
    out[:6] = axes.reshape(6, -1)
    if len(outer) == 9:
        out[6:9] = outer[6] * inner[0::2] + outer[7] * inner[1::2]
        out[8] += outer[8]
    return out


def viewed(view: Array, inner: Array) -> Array:
    """The affine `view` after the homography `inner`."""
    out = inner.copy()
    xs, ys, ws = inner[0:6:2], inner[1:6:2], inner[6:9]
    out[0:6:2] = view[0] * xs + view[2] * ys + view[4] * ws
    out[1:6:2] = view[1] * xs + view[3] * ys + view[5] * ws
    return out


def invert(matrix: Array) -> tuple[Array, Array]:
    """The inverses of homographies, and which exist. The others are zero."""
    out = _invert(matrix)
    return out[:9], out[9] != 0


def in_perspective(matrix: Array) -> Array:
    """Which homographies are not affine. Affine ones in front of the eye always have w = 1."""
    return np.asarray((matrix[6] != 0) | (matrix[7] != 0) | (matrix[8] != 1))


def is_flat(matrix: Array) -> bool:
    """Whether none of the homographies is `in_perspective`."""
    return not _some(matrix[6:] != _FLAT_W)


def map_points(matrix: Array, x: Any, y: Any) -> tuple[Array, Array, Array]:
    """x, y and w of points under homographies. x and y mean nothing unless w is positive."""
    w = matrix[6] * x + matrix[7] * y + matrix[8]
    safe = np.where(w > 1e-12, w, 1.0)
    return (matrix[0] * x + matrix[2] * y + matrix[4]) / safe, (matrix[1] * x + matrix[3] * y + matrix[5]) / safe, w


def map_boxes(matrix: Array, box: Array) -> Array:
    """The bounds of boxes under affines or homographies."""
    lone = _lone_upright(matrix)
    if lone and lone[0] == lone[3] == 1 and not (lone[4] or lone[5]):
        return box.astype(float)
    flat = lone or len(matrix) == 6 or is_flat(matrix)
    if flat and 0 < matrix.shape[1] == box.shape[1] <= FEW:
        return np.array(list(map(map_box, matrix.T.tolist(), box.T.tolist()))).T
    if lone or (flat and _keeps_sides(matrix)):
        return scale_boxes(matrix, box)
    plus, minus = np.maximum(matrix[:4], 0.0), np.minimum(matrix[:4], 0.0)
    x0, y0, x1, y1 = box
    low = plus[0:2] * x0 + minus[0:2] * x1 + plus[2:4] * y0 + minus[2:4] * y1 + matrix[4:6]
    high = plus[0:2] * x1 + minus[0:2] * x0 + plus[2:4] * y1 + minus[2:4] * y0 + matrix[4:6]
    out = np.concatenate((low, high))
    if not flat:
        count = out.shape[1]
        tilted = which(np.broadcast_to(in_perspective(matrix), count))
        matrix, box = np.broadcast_to(matrix, (9, count))[:, tilted], np.broadcast_to(box, (4, count))[:, tilted]
        x, y, w = map_points(matrix, box[[0, 2, 0, 2]], box[[1, 1, 3, 3]])
        bounds = np.array([x.min(0), y.min(0), x.max(0), y.max(0)]).clip(-FAR, FAR)
        bounds[:, w.min(0) <= 1e-9] = column(EVERYWHERE)
        bounds[:, (w.max(0) <= 0) | (box[0] - box[2] > FAR)] = column(NOWHERE)
        out[:, tilted] = bounds
    return out


def only_scales(matrix: Array) -> bool:
    """Whether all these homographies are upright, and none mirrors."""
    return _keeps_sides(matrix) and is_flat(matrix)


def _keeps_sides(matrix: Array) -> bool:
    return not (_some(matrix[1:3] != 0) or _some(matrix[0:4:3] < 0))


def scale_boxes(matrix: Array, box: Array) -> Array:
    """`map_boxes` for matrices that `only_scales` holds for."""
    out: Array = box.reshape(2, 2, -1) * matrix[0:4:3]
    out += matrix[4:6]
    return out.reshape(4, -1)


def stretch(matrix: Array, x: Any = 0.0, y: Any = 0.0) -> Array:
    """How much homographies stretch a length along the local x and y (2, n), at a local point."""
    across, down = matrix[0:4:2], matrix[1:4:2]
    if is_flat(matrix):
        return np.asarray(np.sqrt(across * across + down * down))
    to_x, to_y, w = map_points(matrix, x, y)
    across, down = across - to_x * matrix[6:8], down - to_y * matrix[6:8]
    return np.asarray(np.sqrt(across * across + down * down) / np.maximum(w, NEAR))


def scale_of(matrix: Array) -> Array:
    """The larger `stretch` at the local origin."""
    if lone := _lone_upright(matrix):
        return np.array([max(lone[0], lone[3])])
    both = stretch(matrix)
    return np.asarray(np.maximum(both[0], both[1]))


def is_upright(matrix: Array) -> Array:
    """Which homographies only scale, mirror and translate."""
    if _lone_upright(matrix) or (not _some(matrix[1:3] != 0) and is_flat(matrix)):
        return ~np.zeros(matrix.shape[1], bool)
    return np.asarray((np.abs(matrix[1]) + np.abs(matrix[2]) < 1e-12) & ~in_perspective(matrix))


def is_aligned(matrix: Array) -> Array:
    """Which homographies keep the sides of a box along the axes."""
    upright = is_upright(matrix)
    return upright if np.count_nonzero(upright) == len(upright) else np.asarray(upright | is_quarter_turn(matrix))


def is_quarter_turn(matrix: Array) -> Array:
    return np.asarray((np.abs(matrix[0]) + np.abs(matrix[3]) < 1e-12) & ~in_perspective(matrix))


def intersect(first: Array, second: Array) -> Array:
    out: Array = np.minimum(first, second)
    np.maximum(first[:2], second[:2], out=out[:2])
    return out


def grow(into: Array, rows: Array, box: Array) -> None:
    """Enlarge the boxes `into[:, rows]` to hold `box`. Rows may repeat."""
    if len(rows) and len(shared(rows)) == 1:
        own = into[:, rows.item(0)]
        own[:] = hull((own.tolist(), extent_of(box)))
        return
    for side, extreme in enumerate((np.minimum, np.minimum, np.maximum, np.maximum)):
        extreme.at(into[side], rows, box[side])


def bounding(box: Array) -> PixelBox:
    x0, y0, x1, y1 = extent_of(box)
    return int(x0), int(y0), int(x1), int(y1)


def extent_of(box: Array) -> Box:
    """The box that holds some."""
    if box.shape[1] <= 4 * FEW:
        x0, y0, x1, y1 = box.tolist()
        return min(x0), min(y0), max(x1), max(y1)
    return *np.minimum.reduce(box[:2], 1).tolist(), *np.maximum.reduce(box[2:], 1).tolist()


def pad(box: Array, amount: Any) -> Array:
    """`amount` is one number, a row of them, or a row for each axis."""
    if type(amount) is not np.ndarray:
        return np.asarray(box + _outward_by(amount))
    return box + _OUTWARD * amount if amount.ndim == 1 else np.concatenate((box[:2] - amount, box[2:] + amount))


@lru_cache(16)
def _outward_by(amount: float) -> Array:
    return np.asarray(_OUTWARD * amount)


def shift(box: Array, offset: Array) -> Array:
    return np.concatenate((box[:2] + offset, box[2:] + offset))


def outward(box: Array) -> Array:
    """The pixels that boxes touch."""
    out = box + _INSET
    np.floor(low := out[:2], low)
    np.ceil(high := out[2:], high)
    return np.asarray(out)


def inward(box: Array) -> Array:
    """The pixels that boxes cover whole."""
    return np.concatenate((np.ceil(box[:2] - 1e-6), np.floor(box[2:] + 1e-6)))


def snap(edges: Array) -> Array:
    """Edges moved so that boxes hold exactly the pixels whose centres they covered."""
    return np.asarray(np.ceil(edges - TIE))


def has_area(box: Array) -> Array:
    return np.asarray((box[0] < box[2]) & (box[1] < box[3]))


def area(box: Array) -> Array:
    return np.asarray((box[2] - box[0]) * (box[3] - box[1]))


def overlaps(first: Any, second: Any) -> Array:
    return np.asarray((first[0] < second[2]) & (first[2] > second[0]) & (first[1] < second[3]) & (first[3] > second[1]))


def contains(outer: Array, inner: Array) -> Array:
    return np.asarray((outer[0] <= inner[0]) & (outer[1] <= inner[1]) & (outer[2] >= inner[2]) & (outer[3] >= inner[3]))


def spans(start: Array, count: Array) -> Array:
    """`range(start, start + count)` for each pair, joined."""
    end = count.cumsum()
    return np.asarray(np.arange(end[-1] if len(end) else 0) + (start - end + count).repeat(count))


def run_starts(*keys: Array) -> Array:
    """Where each run of items that agree in every key begins."""
    changed = np.empty(len(keys[0]), bool)
    changed[:1] = True
    later = np.not_equal(keys[0][1:], keys[0][:-1], changed[1:])
    for key in keys[1:]:
        later |= key[1:] != key[:-1]
    return changed.nonzero()[0]


def distinct(rows: Array) -> Array:
    """`np.unique`, at a fraction of the cost, and without its import of `numpy.ma`."""
    rows = rows.copy()
    rows.sort()
    return np.asarray(rows[run_starts(rows)])


def count_runs(key: Array) -> int:
    """`len(run_starts(key))`, at half the cost."""
    return int(np.count_nonzero(key[1:] != key[:-1])) + bool(len(key))


def by_level(rows: Array, level: Array) -> list[Array]:
    """`rows` in groups of equal `level[rows]`, lowest first, so that parents come before children."""
    levels = level[rows]
    if len(shared(levels)) <= 1:
        return [rows] if len(rows) else []
    order = levels.argsort(kind="stable")
    rows, starts = rows[order], run_starts(levels[order]).tolist()
    return [rows[start:stop] for start, stop in pairwise([*starts, len(rows)])]


# One box at a time, in plain Python

N = TypeVar("N", int, float)


def map_box(affine: Sequence[float], box: Sequence[float]) -> Box:
    (a, b, c, d, tx, ty), (x0, y0, x1, y1) = affine[:6], box
    ax, bx = (a * x0, a * x1) if a >= 0 else (a * x1, a * x0), (b * x0, b * x1) if b >= 0 else (b * x1, b * x0)
    cy, dy = (c * y0, c * y1) if c >= 0 else (c * y1, c * y0), (d * y0, d * y1) if d >= 0 else (d * y1, d * y0)
    return ax[0] + cy[0] + tx, bx[0] + dy[0] + ty, ax[1] + cy[1] + tx, bx[1] + dy[1] + ty


def meet(first: Sequence[N], second: Sequence[N]) -> tuple[N, N, N, N]:
    (x0, y0, x1, y1), (left, top, right, bottom) = first, second
    return (
        left if left > x0 else x0, top if top > y0 else y0, right if right < x1 else x1, bottom if bottom < y1 else y1
    )  # fmt: skip


def hull(boxes: Iterable[Sequence[N]]) -> tuple[N, N, N, N]:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def box_area(box: Sequence[N]) -> N:
    x0, y0, x1, y1 = box
    return (x1 - x0) * (y1 - y0) if x0 < x1 and y0 < y1 else 0


def subtract(box: tuple[N, N, N, N], hole: Sequence[N]) -> list[tuple[N, N, N, N]]:
    """`box` without `hole`, in up to four parts."""
    x0, y0, x1, y1 = box
    left, top, right, bottom = meet(box, hole)
    if left >= right or top >= bottom:
        return [box] if x0 < x1 and y0 < y1 else []
    parts = (x0, y0, x1, top), (x0, top, left, bottom), (right, top, x1, bottom), (x0, bottom, x1, y1)
    return [part for part in parts if part[0] < part[2] and part[1] < part[3]]
