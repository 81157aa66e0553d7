"""Finds the entries that can touch what is being drawn. The view goes to each anchor's space, not the reverse."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ..base import geometry as geo
from ..base.formula import FEW
from ..base.geometry import Array
from ..scene.drafts import EXACT, STRETCHED, can_stretch
from ..scene.entries import DEFERRED
from ..scene.picking import overlapping
from ..scene.scene import Scene
from .view import View

# In a list this short, taking every entry between the boxes to the device is quicker than a scan for each box.
_MAX_SCANNED_ONCE = 8192


def in_regions(
    scene: Scene, view: View, regions: Array, among: Array | bool = True, rows: Array | None = None
) -> Array:
    """The entries near the device box that `regions` gives for their anchor. `among` selects anchors.

    With `rows`, no other entry is looked at.
    """
    entries = scene.entries
    active = geo.which(geo.has_area(geo.intersect(regions, view.reach)) & among)
    if not len(active):
        return active
    regions = geo.intersect(geo.pad(regions, geo.MARGIN), view.window).take(active, 1)
    regions = _to_local(view.matrix.take(active, 1), regions)
    if rows is not None:
        return np.asarray(rows[overlapping(entries.bounds.take(rows, 1), entries.anchor[rows], active, regions)])
    return overlapping(entries.bounds, entries.anchor, active, regions, entries.near)


def in_boxes(scene: Scene, view: View, boxes: Sequence[Sequence[float]]) -> Array:
    """The entries near any of a few device boxes. The list must have no layers."""
    entries = scene.entries
    if len(boxes) > 2 and entries.size <= _MAX_SCANNED_ONCE:
        rows = in_regions(scene, view, geo.column(geo.hull(boxes)))
        seen = geo.map_boxes(view.matrix.take(geo.shared(entries.anchor[rows]), 1), entries.bounds.take(rows, 1))
        return rows.compress(
            np.logical_or.reduce(geo.overlaps(seen, geo.pad(np.array(boxes).T, geo.MARGIN)[:, :, None]))
        )
    found = [in_regions(scene, view, geo.column(box)) for box in boxes]
    return found[0] if len(found) == 1 else geo.distinct(np.concatenate(found))


def _to_local(matrix: Array, boxes: Array) -> Array:
    if matrix.shape[1] <= FEW:
        found = []
        for (a, b, c, d, tx, ty, *w), box in zip(matrix.T.tolist(), boxes.T.tolist(), strict=True):
            if w != [0, 0, 1] or not abs(det := a * d - b * c) > 1e-24:
                break
            inverse = d / det, -b / det, -c / det, a / det, (c * ty - d * tx) / det, (b * tx - a * ty) / det
            found.append(geo.map_box(inverse, box))
        else:
            return np.array(found).reshape(-1, 4).T
    inverses, exists = geo.invert(matrix)
    # A plane seen edge-on has no inverse, but a mesh can stand out of it.
    return np.where(exists, geo.map_boxes(inverses, boxes), geo.column(geo.EVERYWHERE))


def unculled(scene: Scene, regions: Array) -> Array:
    """Every entry that shows and whose layer is being drawn."""
    anchors, entries = scene.anchors, scene.entries
    active = geo.has_area(regions) & anchors.seen[: anchors.size]
    return geo.which((entries.bounds[0, : entries.size] < geo.NOWHERE[0]) & active[entries.anchor[: entries.size]])


def out_of_date(
    scene: Scene, view: View, rows: Array, limits: Callable[[], Array], moving: Array | None
) -> tuple[Array, Array]:
    """The markers that must record again before `rows` can be drawn; and their `exposures`.

    Drafts are allowed if `moving` is given. It says which anchors are being scaled or turned.
    """
    nodes, entries = scene.nodes, scene.entries
    marker, deferred = entries.marker[rows], entries.kind[rows] == DEFERRED
    suspect = deferred | (nodes.scale[marker] != 0)
    if not np.count_nonzero(suspect):
        return marker[:0], np.empty((5, 0))
    markers = marker[suspect]
    markers = geo.distinct(markers[geo.run_starts(markers)])
    (matrix, scale), recorded = _seen_at(scene, view, markers), nodes.scale[markers]
    wanted, stretched = (scale != recorded) & (recorded != 0), None
    if moving is not None and np.count_nonzero(stretched := _stretch(scene, markers, matrix, wanted, moving)):
        wanted &= ~(stretched & can_stretch(scale / np.maximum(recorded, 1e-9)))
    wanted[markers.searchsorted(marker[deferred])] = True
    if not np.count_nonzero(wanted):
        return marker[:0], np.empty((5, 0))
    found = exposures(scene, view, markers[wanted], limits())
    if stretched is not None:
        # A step above the scale stays sharp, serves for long, and shares its glyphs with other labels.
        found[0] = np.where(stretched[wanted], 2.0 ** np.ceil(np.log2(found[0])), found[0])
    return markers[wanted], found


def _stretch(scene: Scene, markers: Array, matrix: Array, rescaled: Array, moving: Array) -> Array:
    """Draft those of the markers that are in motion. Returns which are drafted, now or from earlier frames."""
    nodes, drafts = scene.nodes, scene.drafts
    fresh = drafts.in_motion(markers, matrix) | moving[nodes.anchor[markers]]
    if np.count_nonzero(fresh):
        fresh &= (rescaled | (nodes.scale[markers] == 0) | ~geo.is_upright(matrix)) & (nodes.drafted[markers] == EXACT)
        nodes.drafted[markers[fresh]], nodes.changed_at[markers[fresh]] = STRETCHED, drafts.now
        drafts.any = True
    return np.asarray(nodes.drafted[markers] == STRETCHED)


def is_rescaled(scene: Scene, view: View, markers: Array) -> Array:
    """Which markers are seen at another scale than their entries were made for."""
    return np.asarray(_seen_at(scene, view, markers)[1] != scene.nodes.scale[markers])


def _seen_at(scene: Scene, view: View, markers: Array) -> tuple[Array, Array]:
    matrix = geo.compose(
        view.matrix.take(geo.shared(scene.nodes.anchor[markers]), 1), scene.nodes.relative.take(markers, 1)
    )
    return matrix, np.maximum(geo.scale_of(matrix).round(6), 1e-6)


def exposures(scene: Scene, view: View, markers: Array, limits: Array) -> Array:
    """For each marker (5, n): its device scale, then the box of its space that `limits` shows."""
    nodes, anchor, (matrix, scale) = scene.nodes, scene.nodes.anchor[markers], _seen_at(scene, view, markers)
    clips = geo.pad(geo.map_boxes(view.matrix[:, anchor], nodes.window[:, markers]), geo.MARGIN)
    seen = geo.intersect(geo.intersect(geo.pad(limits, geo.MARGIN), view.window)[:, anchor], clips)
    return np.vstack((scale, _to_local(matrix, geo.pad(seen, 2 * geo.MARGIN))))
