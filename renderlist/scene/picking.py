"""Finds what lies in a region or under a point, from the retained anchor-space bounds."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array, Box
from .scene import Scene
from .values import read_clip


def overlapping(
    bounds: Array, anchor: Array, anchors: Array, regions: Array, near: Callable[[Box], Array] | None = None
) -> Array:
    """The rows whose `bounds` meet the region of their anchor. Only `anchors` have regions.

    `near(box)`, if given, stands in for the scan of all `bounds`.
    """
    if not len(anchors):
        return np.empty(0, np.intp)
    # One comparison against constants thins the rows out before anything is gathered.
    box = geo.extent_of(regions)
    rows = near(box) if near else geo.which(geo.overlaps(bounds, box))
    of_rows = anchor[rows]
    if len(anchors) == 1:
        return np.asarray(rows[of_rows == anchors[0]])
    table = geo.repeated(geo.NOWHERE, max(int(anchors.max()), int(of_rows.max(initial=0))) + 1)
    table[:, anchors] = regions
    return np.asarray(rows[geo.overlaps(bounds.take(rows, 1), table.take(of_rows, 1))])


def to_local(scene: Scene, rows: Array, x: float, y: float) -> tuple[Array, Array, Array]:
    """A stage point in the spaces of nodes, and whether it lies on their planes in front of the eye."""
    nodes = scene.nodes
    matrix = geo.compose(scene.anchors.matrix.take(nodes.anchor[rows], 1), nodes.relative.take(rows, 1))
    local_x, local_y, nearness = geo.map_points(geo.invert(matrix)[0], x, y)
    # Rounding in the inverse must not push a point on an edge to the wrong side.
    return local_x.round(9), local_y.round(9), (nearness > 0) & (nearness < 1 / geo.NEAR)


def nodes_at(scene: Scene, x: float, y: float) -> Iterator[tuple[int, float, float]]:
    """The markers whose hit boxes show at a stage point, topmost first, each with the point in its space."""
    nodes, anchors = scene.nodes, scene.anchors
    stale = geo.which(nodes.hit_stale[: nodes.size])
    if len(stale):
        bounds = geo.map_boxes(nodes.relative.take(stale, 1), nodes.hit_box.take(stale, 1))
        nodes.hit_bounds[:, stale], nodes.hit_stale[stale] = geo.intersect(bounds, nodes.window.take(stale, 1)), False
    shown = geo.which(anchors.shown[: anchors.size] & (anchors.node[: anchors.size] >= 0))
    anchor_x, anchor_y, _ = geo.map_points(geo.invert(anchors.matrix.take(shown, 1))[0], x, y)
    points = geo.pad(np.array([anchor_x, anchor_y, anchor_x, anchor_y]), 1e-3)
    rows = overlapping(nodes.hit_bounds[:, : nodes.size], nodes.anchor, shown, points)

    local_x, local_y, valid = to_local(scene, rows, x, y)
    x0, y0, x1, y1 = nodes.hit_box.take(rows, 1)
    hits = geo.which(valid & nodes.shown[rows] & (x0 <= local_x) & (local_x < x1) & (y0 <= local_y) & (local_y < y1))
    if nodes.compositing is not None:
        hits = hits[~scene.labels.in_masks()[rows[hits]]]
    hits = hits[np.argsort(-nodes.opens[rows[hits]])]
    unclipped = {0: True}
    for row, hit_x, hit_y in zip(rows[hits].tolist(), local_x[hits].tolist(), local_y[hits].tolist(), strict=True):
        if _passes_clips(scene, row, x, y, unclipped):
            yield row, hit_x, hit_y


def _passes_clips(scene: Scene, row: int, x: float, y: float, known: dict[int, bool]) -> bool:
    chain = []
    while row not in known:
        chain.append(row)
        row = int(scene.nodes.parent[row])
    inside = known[row]
    for row in reversed(chain):
        if inside and (clip := read_clip(scene, row)):
            local_x, local_y, valid = to_local(scene, np.array([row]), x, y)
            inside = bool(valid[0]) and clip.contains(local_x[0], local_y[0])
        known[row] = inside
    return inside
