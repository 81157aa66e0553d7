"""Cuts large upright items so that only their rims and corners pay for edges, shadows and rounded clips.

Two bands, one as wide and one as tall as the item allows, hold the pixels that it covers whole. Their cross is three
*plain* pieces, and what is left is eight more. The cross of a border is its hole, and is not drawn at all.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base import geometry as geo
from ..base.formula import Math, Number, Numbers, either, formula, largest
from ..base.formula_geometry import common, inner_pixels, upright_box
from ..base.geometry import Array
from ..base.options import RenderOptions, Stats
from ..scene.entries import BLUR_REACH, Entries
from .clips import Clips
from .items import Items

# A smaller cross does not repay the further quads.
_MIN_HOLE = 48 * 48
_MIN_PLAIN = 64 * 48
# The shader widens a narrower blur to this many pixels.
_LEAST_BLUR = 0.3
# The lines of the cut: 0 and 5 are the item's edges, 1 and 4 those of the band that spans it, 2 and 3 the other's.
_CROSS = (1, 2, 4, 3), (2, 1, 3, 2), (2, 3, 3, 4)
_CORNERS = (0, 0, 2, 2), (3, 0, 5, 2), (0, 3, 2, 5), (3, 3, 5, 5)
_SIDES = (2, 0, 3, 1), (0, 2, 1, 3), (4, 2, 5, 3), (2, 4, 3, 5)
_PARTS = np.array((*_CROSS, *_CORNERS, *_SIDES)).T * 2 + np.array([[0], [1], [0], [1]])
_EVERYWHERE = geo.column(geo.EVERYWHERE)
_IS_PLAIN = np.arange(_PARTS.shape[1]) < len(_CROSS)


class Cut(NamedTuple):
    """The items that were cut; and for each piece, in order: its item, its box, and whether it is plain."""

    items: Array
    source: Array
    boxes: Array
    plain: Array


def cut(entries: Entries, items: Items, clips: Clips | None, options: RenderOptions, stats: Stats) -> Cut | None:
    """None if no item is worth cutting."""
    has_edge = items.styled if clips is None else items.styled | (items.clip >= 0)
    which = geo.which(has_edge)
    if len(which):
        which = which[(geo.area(items.visible.take(which, 1)) >= _MIN_HOLE) & items.upright[which]]
        which = which[items.shape[which] < 0]
    if not len(which):
        return None
    rows, styled = np.maximum(items.row[which], 0), items.styled[which]
    edge, radii = entries.edge.take(rows, 1) * styled, entries.radii.take(rows, 1) * styled
    hollow = edge[0] > 0
    usable, bands = ~hollow | (edge[1] == 0), (_EVERYWHERE.repeat(len(which), 1),) * 2
    if clips is not None:
        clip = np.where(hollow, -1, items.clip[which])  # a hole is empty under any clip
        usable, bands = usable & ~clips.masked[clip], clips.bands(clip)
    own = [each.take(which, -1) for each in (items.matrix, items.box, items.outer, items.visible, items.sharp)]
    lines = _lines(*own, edge, radii, *bands)
    least = np.where(
        hollow, _MIN_HOLE if options.hollow_borders else np.inf, _MIN_PLAIN if options.box_cutting else np.inf
    )
    chosen = geo.which(usable & (lines[12] >= least))
    if not len(chosen):
        return None
    hollow, which = hollow[chosen], which[chosen]
    hollowed = int(np.count_nonzero(hollow))
    stats.entries_hollowed += hollowed
    stats.entries_cut += len(which) - hollowed
    boxes = lines.take(chosen, 1).take(_PARTS, 0).transpose(0, 2, 1).reshape(4, -1)
    kept = geo.which(geo.has_area(boxes) & ~(hollow[:, None] & _IS_PLAIN).ravel())
    item, part = divmod(kept, len(_IS_PLAIN))
    return Cut(which, which[item], boxes.take(kept, 1), _IS_PLAIN[part])


@formula
def _lines(
    xp: Math,
    matrix: Numbers,
    box: Numbers,
    outer: Numbers,
    visible: Numbers,
    sharp: Number,
    edge: Numbers,
    radii: Numbers,
    clip_wide: Numbers,
    clip_tall: Numbers,
) -> Numbers:
    """The x and y of each line of an item's cut; and the area between its rims."""
    (border, blur), radius, scale = edge, largest(xp, radii), (abs(matrix[0]), abs(matrix[3]))
    fade = BLUR_REACH * xp.maximum(blur, _LEAST_BLUR / xp.maximum(scale[0], 1e-9)) * (blur > 0)
    # A square border lies on whole pixels, and is at least one wide.
    whole = xp.maximum(xp.floor(border * xp.maximum(*scale) + 0.5), 1) * (border > 0)
    rim = [xp.where(sharp, whole, (border + fade) * each) for each in scale]
    corner = [xp.maximum((radius + fade) * each, least) for each, least in zip(scale, rim, strict=True)]
    box = either(xp, sharp, outer, upright_box(xp, matrix, box))
    wide = common(xp, inner_pixels(xp, box, rim[0], corner[1]), clip_wide)
    tall = common(xp, inner_pixels(xp, box, corner[0], rim[1]), clip_tall)
    across, down = (
        _in_order(xp, visible[::2], wide[::2], tall[::2]),
        _in_order(xp, visible[1::2], tall[1::2], wide[1::2]),
    )
    area = xp.maximum(across[4] - across[1], 0) * xp.maximum(down[4] - down[1], 0)
    return *[each for pair in zip(across, down, strict=True) for each in pair], area


def _in_order(xp: Math, ends: Numbers, spanning: Numbers, other: Numbers) -> Numbers:
    """The six lines along one axis, each kept between those outside it."""
    (start, stop), lowest, highest = ends, xp.minimum, xp.maximum
    first, last = lowest(highest(spanning[0], start), stop), lowest(highest(spanning[1], start), stop)
    second = lowest(highest(other[0], first), last)
    return start, first, second, lowest(highest(other[1], second), last), last, stop
