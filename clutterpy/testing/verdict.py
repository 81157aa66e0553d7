"""Judging a picture by its golden, by the digests of what was painted, and by the renderers that drew the two."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from renderlist.base.geometry import Array

from .capture import Capture
from .causes import Cause, Change, explain
from .compare import Area, Comparison, compare, compare_by
from .digests import changed_bands
from .edges import around, gaps_of, greatest
from .record import Record

#: The levels by which two renderers may differ. Each offscreen pass rounds again, and a shader may magnify that: Mesa's
#: drivers are up to 5 apart after a chain of effects, and 8 where a map of normals is lit.
ROUNDING = 12
#: The share of the pixels of meshes and of unfiltered textures that may fall on the other side of an edge.
_MAX_FLIPPED = 0.02


class Verdict(NamedTuple):
    comparison: Comparison
    #: Why it failed, as far as is known.
    causes: list[Cause]


def judge(expected: Array, old: Record | None, taken: Capture, limits: dict[str, Any]) -> Verdict:
    """`limits` holds those of `compare` that were set. With any of them, or with no digests, only pixels count."""
    new = taken.record
    # A masked actor may have been larger when the golden was taken.
    masks = [
        *new["masks"].values(),
        *(box for name, box in (old["masks"] if old else {}).items() if name in new["masks"]),
    ]
    changed = _changed(old, new) if expected.shape == taken.pixels.shape else None
    if old is None or changed is None or limits or old["renderer"] == new["renderer"]:
        comparison = compare(expected, taken.pixels, mask=masks, **limits)
    else:

        def forgiven(before: Array, after: Array, area: Area) -> Array:
            flips = int(_MAX_FLIPPED * np.count_nonzero(taken.jagged))
            return np.asarray(~changed[area] & _is_rounding(before, after, taken.jagged[area], flips))

        comparison = compare_by(forgiven, expected, taken.pixels, masks)
    return Verdict(comparison, [] if comparison or old is None else _causes(old, taken, comparison, changed))


def _changed(old: Record | None, new: Record) -> Array | None:
    """The pixels on which something else may have been painted. None if that is not known."""
    if old is None or not old.get("digests") or not new["digests"]:
        return None
    width, height = new["size"]
    rows = changed_bands(old["digests"]["rows"], new["digests"]["rows"], height)
    columns = changed_bands(old["digests"]["columns"], new["digests"]["columns"], width)
    # A change shows in both, unless two digests happen to be equal.
    return np.outer(rows | ~rows.any(), columns | ~columns.any()) & (rows.any() or columns.any())


def _is_rounding(old: Array, new: Array, jagged: Array, flips: int) -> Array:
    # Dividing by a small alpha magnifies a rounding error, so colours are compared as they were drawn.
    old, new = _premultiplied(old), _premultiplied(new)
    near = greatest(gaps_of(old, new)) <= ROUNDING
    if 0 < np.count_nonzero(jagged & ~near) <= flips:
        near |= jagged & _is_among_neighbours(old, new) & _is_among_neighbours(new, old)
    return np.asarray(near)


def _premultiplied(pixels: Array) -> Array:
    result = pixels.copy()
    result[..., :3] = (pixels[..., :3] * pixels[..., 3:].astype(np.uint16) + 127) // 255
    return result


def _is_among_neighbours(picture: Array, other: Array) -> Array:
    nearest = picture.clip(around(other, np.minimum), around(other, np.maximum))
    return greatest(gaps_of(picture, nearest)) <= ROUNDING


def _causes(old: Record, taken: Capture, comparison: Comparison, changed: Array | None) -> list[Cause]:
    before, now = old.get("renderer"), taken.record["renderer"]
    is_other, is_slight = before and now and before != now, comparison.largest <= ROUNDING
    drivers = f"the golden was drawn by {before}, and this picture by {now}"
    if changed is not None and not (changed & comparison._wrong).any():
        if is_other and is_slight:
            blame = "the limits that are set leave no room for the driver's rounding, which is forgiven if none is set"
        else:
            blame = "this is a fault of the driver or the toolkit"
            blame += ", unless a masked actor paints outside its box" * bool(old["masks"])
        sentences = (
            f"what was painted there has not changed, so {blame}",
            drivers if is_other else f"both were drawn by {now}",
        )
        return [Cause(sentences[0], [Change("driver", "", str(before), now)]), Cause(sentences[1], [])]
    found = explain(old, taken.record, taken.defaults)
    if not found and (names := taken.actors_under(comparison._wrong)):
        found = [Cause(f"no recorded property changed; what is painted differs at {', '.join(names)}", [])]
    if is_other and is_slight and changed is not None:
        found.append(Cause(f"no rounding is forgiven where what is painted has changed; {drivers}", []))
    return found
