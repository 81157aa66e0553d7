"""Finds the large pieces of one colour that a software renderer can write straight into the picture.

Fills come before all drawing, so nothing may lie under one but other fills. A translucent piece that lies within one
fill, such as the stripe of a table, gives the same colour in all its pixels, and so is a fill too.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array, PixelBox
from .items import Items

Fill = tuple[PixelBox, bytes]
#: Gives the pixel that is left when a colour with straight alpha is drawn over a pixel, or None if it is not known.
Blender = Callable[[bytes, bytes], bytes | None]

# Each fill is a call of its own, and is compared with all the pieces before it.
_MAX_FILLS = 24
# Pieces that come later than this are seldom free of others, and would be compared with all of those.
_MAX_INDEX = 1250


def find(items: Items, source: Array, boxes: Array, plain: Array, large: Array, blend: Blender) -> dict[int, Fill]:
    """The fill for each of the `large` pieces that can have one, in order."""
    large = large[: large.searchsorted(_MAX_INDEX)]
    item = source[large]
    is_even = plain[large] | (items.sharp[item] & ~items.styled[item] & (items.clip[item] < 0))
    is_even &= (items.material[item] == 0) & (items.row[item] >= 0) & (items.opacity[item] == 1)
    if not len(large := large[is_even][:_MAX_FILLS]):
        return {}
    own, earlier = boxes.take(large, 1), np.arange(large[-1])
    under = geo.overlaps(boxes[:, : len(earlier)], own[:, :, None]) & (earlier < large[:, None])
    below: list[list[int]] = [[] for _ in large]
    for index, piece in zip(*(each.tolist() for each in under.nonzero()), strict=True):
        below[index].append(piece)
    found: dict[int, Fill] = {}
    colors = map(bytes, items.color.take(source[large], 1).T.tolist())
    for piece, box, color, lower in zip(large.tolist(), own.astype(int).T.tolist(), colors, below, strict=True):
        if not all(each in found for each in lower):
            continue
        if color[3] == 255:
            found[piece] = box, color
        elif lower:
            outer, ground = found[lower[-1]]
            if geo.meet(outer, box) == tuple(box) and (mixed := blend(color, ground)):
                found[piece] = box, mixed
    return found
