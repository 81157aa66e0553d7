"""Cuts large upright items so that only their rims and corners pay for edges, shadows and rounded clips.

Two bands, one as wide and one as tall as the item allows, hold the pixels that it covers whole. Their cross is three
*plain* pieces, and what is left is eight more. The cross of a border is its hole, and is not drawn at all.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base import geometry as geo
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
    visible = items.visible.take(which, 1)
    wide, tall, hollow, usable = _bands(entries, items, which)
    if clips is not None:
        clip = np.where(hollow, -1, items.clip[which])  # a hole is empty under any clip
        usable &= ~clips.masked[clip]
        clip_wide, clip_tall = clips.bands(clip)
        wide, tall = geo.intersect(wide, clip_wide), geo.intersect(tall, clip_tall)

    lines = np.empty((6, 2, len(which)))
    lines[0], lines[5] = visible[:2], visible[2:]
    lines[1], lines[4] = (wide[0], tall[1]), (wide[2], tall[3])
    lines[2], lines[3] = (tall[0], wide[1]), (tall[2], wide[3])
    lines[1:5] = np.minimum(np.maximum(lines[1:5], lines[0]), lines[5])
    lines[2] = np.minimum(np.maximum(lines[2], lines[1]), lines[4])
    lines[3] = np.minimum(np.maximum(lines[3], lines[2]), lines[4])
    width, height = np.maximum(lines[4] - lines[1], 0)
    hollow_it = hollow & (width * height >= _MIN_HOLE) & options.hollow_borders
    cut_it = ~hollow & (width * height >= _MIN_PLAIN) & options.box_cutting
    chosen = geo.which(usable & (hollow_it | cut_it))
    if not len(chosen):
        return None
    hollow = hollow[chosen]
    stats.entries_hollowed += int(np.count_nonzero(hollow))
    stats.entries_cut += int(np.count_nonzero(~hollow))
    boxes = lines.reshape(12, -1).take(chosen, 1)[_PARTS].transpose(0, 2, 1)
    item, part = (geo.has_area(boxes) & ~(hollow[:, None] & _IS_PLAIN)).nonzero()
    return Cut(which[chosen], which[chosen[item]], boxes[:, item, part], _IS_PLAIN[part])


def _bands(entries: Entries, items: Items, which: Array) -> tuple[Array, Array, Array, Array]:
    """The wide and the tall band of each item; which are holes; and which can be relied on."""
    rows, styled, sharp = np.maximum(items.row[which], 0), items.styled[which], items.sharp[which]
    matrix = items.matrix.take(which, 1)
    scale = np.abs(matrix[0:4:3])
    (border, blur), radius = entries.edge.take(rows, 1) * styled, entries.radii.take(rows, 1).max(0) * styled
    fade = BLUR_REACH * np.maximum(blur, _LEAST_BLUR / np.maximum(scale[0], 1e-9)) * (blur > 0)
    rim, box = (border + fade) * scale, geo.map_boxes(matrix, items.box.take(which, 1))
    if np.count_nonzero(sharp):
        # A square border lies on whole pixels, and is at least one wide.
        rim = np.where(sharp, np.maximum(np.floor(border * scale.max(0) + 0.5), 1) * (border > 0), rim)
        box = np.where(sharp, items.outer.take(which, 1), box)
    inner = geo.inward(geo.pad(box, -rim))
    between = geo.inward(geo.pad(box, -np.maximum((radius + fade) * scale, rim)))
    wide, tall = inner.copy(), between.copy()
    wide[1::2], tall[1::2] = between[1::2], inner[1::2]
    return wide, tall, border > 0, (border == 0) | (blur == 0)
