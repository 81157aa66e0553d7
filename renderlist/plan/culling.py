"""Finds the entries that can touch what is being drawn. The view goes to each anchor's space, not the reverse."""

from __future__ import annotations

import numpy as np

from .. import geometry as geo
from ..geometry import Array
from ..scene.entries import DEFERRED
from ..scene.picking import overlapping
from ..scene.scene import Scene


def in_regions(scene: Scene, views: Array, matrix: Array, regions: Array) -> Array:
    """The entries near the device box that `regions` gives for their anchor."""
    anchors, entries, size = scene.anchors, scene.entries, scene.anchors.size
    window = geo.pad(geo.map_boxes(views, anchors.window[:, :size]), geo.MARGIN)
    regions = geo.intersect(geo.pad(regions, geo.MARGIN), window)
    active = np.flatnonzero(
        geo.has_area(regions) & geo.overlaps(geo.map_boxes(matrix, anchors.extent[:, :size]), regions)
    )
    inverse, exists = geo.invert(matrix[:, active])
    # A plane seen edge-on has no inverse, but a mesh can stand out of it.
    local = np.where(exists, geo.map_boxes(inverse, regions[:, active]), geo.column(geo.EVERYWHERE))
    return overlapping(entries.bounds[:, : entries.size], entries.anchor, active, local)


def unculled(scene: Scene, regions: Array) -> Array:
    """Every entry that shows and whose layer is being drawn."""
    anchors, entries = scene.anchors, scene.entries
    active = geo.has_area(regions) & anchors.seen[: anchors.size]
    return np.flatnonzero((entries.bounds[0, : entries.size] < geo.NOWHERE[0]) & active[entries.anchor[: entries.size]])


def out_of_date(scene: Scene, rows: Array, matrix: Array, rescale: bool) -> tuple[Array, Array]:
    """The markers that must record again before `rows` can be drawn, and their device scales."""
    nodes, entries = scene.nodes, scene.entries
    marker, deferred = entries.marker[rows], entries.kind[rows] == DEFERRED
    suspect = deferred | (nodes.scale[marker] != 0) if rescale else deferred
    if not suspect.any():
        return marker[:0], np.empty(0)
    markers = np.unique(marker[suspect])
    scale = geo.scale_of(geo.compose(matrix.take(nodes.anchor[markers], 1), nodes.relative.take(markers, 1)))
    scale = scale.round(6).clip(1e-6)
    wanted = np.isin(markers, marker[deferred]) | (scale != nodes.scale[markers])
    return markers[wanted], scale[wanted]
