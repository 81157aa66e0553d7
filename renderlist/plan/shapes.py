"""The part of a shape or clip record that takes a pixel back to local space."""

from __future__ import annotations

import numpy as np

from ..base import geometry as geo
from ..base.formula import Math, Number, Numbers, formula
from ..base.formula_geometry import inverse, product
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
    out = _frames(matrix, box, radii, origin)
    return out[:20], out[20:]


@formula
def _frames(xp: Math, matrix: Numbers, box: Numbers, radii: Numbers, origin: Numbers) -> Numbers:
    (a, b, c, d, tx, ty, p, q, w, _), (x0, y0, x1, y1), (left, top) = inverse(xp, matrix), box, origin
    x, y, w = a * left + c * top + tx, b * left + d * top + ty, p * left + q * top + w
    is_tilted = (matrix[6] != 0) | (matrix[7] != 0) | (matrix[8] != 1)
    base_x, base_y = xp.where(is_tilted, (x0 + x1) / 2, x), xp.where(is_tilted, (y0 + y1) / 2, y)
    return (
        a - base_x * p, c - base_x * q, x - base_x * w, left,
        b - base_y * p, d - base_y * q, y - base_y * w, top,
        p, q, w, 0.0,
        x0 - base_x, y0 - base_y, x1 - base_x, y1 - base_y,
        *radii, base_x, base_y,
    )  # fmt: skip


@formula
def texture_maps(
    xp: Math, box: Numbers, base: Numbers, start: Numbers, span: Numbers, transform: Numbers, is_mesh: Number
) -> Numbers:
    """The affines from points measured from `base` to texture coordinates. A mesh has coordinates of its own."""
    x0, y0, x1, y1 = box
    across, down = xp.where(is_mesh, 1.0, span[0] / (x1 - x0)), xp.where(is_mesh, 1.0, span[1] / (y1 - y0))
    u = xp.where(is_mesh, 0.0, start[0] + (base[0] - x0) * across)
    v = xp.where(is_mesh, 0.0, start[1] + (base[1] - y0) * down)
    return product(xp, transform, (across, 0.0, 0.0, down, u, v))


@formula
def stretched_maps(xp: Math, affine: Numbers, box: Numbers, origin: Numbers) -> Numbers:
    """For pictures that span their true boxes: the texture coordinates at the origin, their steps, and their skew."""
    (a, b, c, d, tx, ty), (x0, y0, x1, y1) = affine, box
    determinant = a * d - b * c
    determinant = xp.where(abs(determinant) > 1e-24, determinant, np.inf)
    x, y = origin[0] - (a * x0 + c * y0 + tx), origin[1] - (b * x0 + d * y0 + ty)
    u, v = 1 / (determinant * (x1 - x0)), 1 / (determinant * (y1 - y0))
    return (d * x - c * y) * u, (a * y - b * x) * v, d * u, a * v, -c * u, -b * v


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
