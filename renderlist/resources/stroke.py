"""Turns a path into the outline of its stroke, with Skia's stroker."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np

from ..base.checks import within
from ..base.choice import Choice
from ..base.errors import InvalidValueError
from ..base.geometry import Array
from .outline import CLOSE, CONTROL, CURVE, LINE, MOVE

MAX_DASHES = 100_000
MAX_EXTENT = 1e7


class LineJoin(Choice):
    """The shape of a stroke at a corner."""

    MITER = "miter"
    """The edges meet in a point, or are bevelled if that would pass the miter limit."""
    ROUND = "round"
    """The corner is rounded off."""
    BEVEL = "bevel"
    """The corner is cut off straight."""


class LineCap(Choice):
    """The shape of a stroke at an open end, and at the ends of its dashes."""

    BUTT = "butt"
    """The stroke stops flat at the end point."""
    ROUND = "round"
    """The stroke ends in a half circle round the end point."""
    SQUARE = "square"
    """The stroke stops flat, half its width past the end point."""


def dash_pattern(value: Any, name: str) -> tuple[float, ...]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InvalidValueError(f"{name} must be a list of lengths, not {value!r}")
    return tuple(within(each, name, 0.0, MAX_EXTENT) for each in value)


def stroke(
    points: Array,
    kinds: Array,
    width: float,
    join: LineJoin,
    cap: LineCap,
    miter_limit: float,
    dashes: tuple[float, ...],
    dash_offset: float,
) -> tuple[Array, bytes]:
    """The points and kinds of contours whose non-zero fill is the stroke."""
    import pathops

    corner = points.min(0)
    extent = float((points.max(0) - corner).max()) + width
    if extent > MAX_EXTENT:
        raise InvalidValueError(f"a stroke can be at most {MAX_EXTENT:,.0f} units across, not {extent:g}")
    # Skia works in float32, to within a quarter of a unit. Enlarged, the result stays smooth under a zoom.
    zoom = 4096 / min(max(extent, 1e-9), 512)
    pattern, phase = None, 0.0
    if sum(dashes) > 0:
        dashes *= 1 + len(dashes) % 2
        length = np.hypot(*np.diff(points, axis=0)[kinds[1:] != MOVE].T).sum()
        if length * len(dashes) / 2 > MAX_DASHES * sum(dashes):
            raise InvalidValueError(f"the pattern {dashes} cuts this path into more than {MAX_DASHES:,} dashes")
        pattern, phase = [each * zoom for each in dashes], dash_offset % sum(dashes) * zoom

    path, rows = pathops.Path(), ((points - corner) * zoom).tolist()
    for index, kind in enumerate(kinds.tolist()):
        if kind == LINE:
            path.lineTo(*rows[index])
        elif kind == CURVE:
            path.cubicTo(*rows[index - 2], *rows[index - 1], *rows[index])
        elif kind == MOVE:
            path.moveTo(*rows[index])
        elif kind == CLOSE:
            path.close()
    cap_style, join_style = pathops.LineCap[f"{cap.name}_CAP"], pathops.LineJoin[f"{join.name}_JOIN"]
    path.stroke(width * zoom, cap_style, join_style, miter_limit, pattern, phase)
    # Only round parts and curves give conics, and looking for one takes Skia's wrapper as long as reading the path.
    if join is LineJoin.ROUND or cap is LineCap.ROUND or np.count_nonzero(kinds == CURVE):
        path.convertConicsToQuads()
    outline, outline_kinds = _read(path)
    return outline / zoom + corner, outline_kinds


def _read(path: Any) -> tuple[Array, bytes]:
    """Skia's verbs are move, line, quadratic, conic, cubic and close. A close has no point; here it gets one."""
    verbs = np.frombuffer(bytes(path.verbs), np.uint8)
    given = np.fromiter(chain.from_iterable(path.points), float).reshape(-1, 2)
    last = np.array([1, 1, 2, 2, 3, 0])[verbs].cumsum() - 1
    last = np.where(verbs == 5, np.maximum.accumulate(last * (verbs == 0)), last)
    triples = given[(last[:, None] + (-2, -1, 0)).clip(0)]
    quads = triples[verbs == 2]
    triples[verbs == 2, :2] = (quads[:, ::2] + 2 * quads[:, 1:2]) / 3
    kinds = np.full((len(verbs), 3), CONTROL, np.uint8)
    kinds[:, 2] = np.array([MOVE, LINE, CURVE, CURVE, CURVE, CLOSE])[verbs]
    used = (kinds != CONTROL) | (kinds[:, 2:] == CURVE)
    return triples[used], kinds[used].tobytes()
