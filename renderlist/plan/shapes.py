"""The part of a shape or clip record that takes a pixel back to local space."""

from __future__ import annotations

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from ..scene.nodes import PLAIN_LAYER
from ..scene.scene import Scene

# An origin this near keeps float32 exact to well under a thousandth of a pixel.
ORIGIN_REACH = 2048.0


def origin_near(box: Array, visible: Array) -> Array:
    """A pixel to measure from (2, n): the box's corner, so that it moves with the box, unless that is far off."""
    return np.asarray(np.maximum(box[:2], visible[:2] - ORIGIN_REACH))


def local_frames(matrix: Array, box: Array, radii: Array, origin: Array) -> tuple[Array, Array]:
    """The first 20 values of shape records, and the local points that they measure from.

    The large parts of the coordinates are cancelled here, in float64.
    """
    inverse = geo.invert(matrix)[0]
    a, b, c, d, _, _, p, q, _ = inverse
    x, y, w = (
        inverse[i] * origin[0] + inverse[j] * origin[1] + inverse[k] for i, j, k in ((0, 2, 4), (1, 3, 5), (6, 7, 8))
    )
    base = np.where(geo.in_perspective(matrix), (box[:2] + box[2:]) / 2, (x, y))
    out = np.zeros((20, matrix.shape[1]))
    out[0], out[1], out[2], out[3] = a - base[0] * p, c - base[0] * q, x - base[0] * w, origin[0]
    out[4], out[5], out[6], out[7] = b - base[1] * p, d - base[1] * q, y - base[1] * w, origin[1]
    out[8], out[9], out[10] = p, q, w
    out[12:16], out[16:20] = geo.shift(box, -base), radii
    return out, base


def beyond_layer_clip(scene: Scene, rows: Array) -> Array:
    """Which way to push each edge (4, n) that lies on or outside the clip of the entry's layer; 0 for the others.

    The clip will antialias there. If the entries did too, the lower ones would show through the upper as a fringe.
    """
    nodes, anchors, entries = scene.nodes, scene.anchors, scene.entries
    anchor = entries.anchor[rows]
    layer = anchors.layer[anchor]
    node = anchors.node[layer]
    clip, box = nodes.clip_box.take(node, 1), entries.box.take(rows, 1)
    x, y, before = geo.map_points(anchors.matrix.take(layer, 1), clip[[0, 2, 0, 2]], clip[[1, 1, 3, 3]])
    matrix = geo.compose(anchors.matrix.take(anchor, 1), nodes.relative.take(entries.space[rows], 1))
    x, y, after = geo.map_points(geo.invert(matrix)[0], x, y)
    outward = geo.column((-1, -1, 1, 1))
    beyond = (box - np.array([x.min(0), y.min(0), x.max(0), y.max(0)])) * outward > -1e-6
    cut = (nodes.layer_kind[node] == PLAIN_LAYER) & (nodes.clip_kind[node] != 0)
    return np.asarray(outward * (beyond & cut & (np.minimum(before, after).min(0) > 0)))
