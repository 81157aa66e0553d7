"""Splits the job of a target that cannot be drawn by one plan: at its masks, and at its see-through layers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from ..resources.filter import Surface
from ..scene.scene import Scene
from .commands import RECORD_SIZE, Batch, Binding, Flag, Mode, Plan, Stream, Sublist
from .target import Job


def without_masks(scene: Scene, job: Job) -> tuple[Job, Job]:
    """The job for the content of some layers, and that for their masks."""
    nodes, anchors = scene.nodes, scene.anchors
    assert nodes.compositing is not None
    masks = geo.which(nodes.compositing.is_mask[: nodes.size])
    opens, closes = np.sort(nodes.opens[masks]), np.sort(nodes.closes[masks])

    def is_masking(place: Array, anchor: Array) -> Array:
        """Whether more masks hold each place in the paint order than hold its layer."""
        both = np.array((place, nodes.opens[anchors.node[anchors.layer[anchor]]]))
        own, layers = opens.searchsorted(both, "right") - closes.searchsorted(both)
        return np.asarray(own > layers)

    rows, layers = _places(scene, job)
    rows = is_masking(rows, scene.entries.anchor[job.rows])
    layers = is_masking(layers, anchors.parent[job.composites.anchors] if job.composites else layers)
    return _part(job, ~rows, ~layers), _part(job, rows, layers)


def runs(scene: Scene, job: Job, see_through: Array) -> Iterator[tuple[int | None, Job]]:
    """The job in paint order, in parts that each start with a see-through layer; only the first has none."""
    if job.composites is None or not np.count_nonzero(breaks := see_through[job.composites.anchors]):
        yield None, job
        return
    rows, layers = _places(scene, job)
    order = np.argsort(layers[breaks])
    starts = layers[breaks][order]
    rows, layers = starts.searchsorted(rows, "right"), starts.searchsorted(layers, "right")
    for number, layer in enumerate((None, *job.composites.anchors[breaks][order].tolist())):
        yield layer, _part(job, rows == number, layers == number)


def masking_plan(mask: Surface, boxes: Array) -> Plan:
    """A plan that keeps as much of what is in `boxes` as the same pixels of `mask` are opaque."""
    stream, record, pieces = Stream(), np.zeros((4 * RECORD_SIZE, 1)), np.zeros((8, boxes.shape[1]))
    record[:4], record[6] = 1.0, Flag.TEXTURED
    record[10:16, 0] = 1 / mask.width, 1 / mask.height, 0, 0, mask.width, mask.height
    pieces[:4], pieces[4], pieces[7] = boxes, stream.add(record)[0], 1.0
    batch = Batch(Mode.KEEP_COVERED, stream.add_pieces(pieces), boxes.shape[1], Flag.TEXTURED, binding=Binding(mask))
    return Plan(geo.bounding(boxes), stream, [Sublist("start", {"painter": [batch]})])


def _places(scene: Scene, job: Job) -> tuple[Array, Array]:
    """Where the job's entries and its layers lie in the paint order."""
    layers = job.composites.anchors if job.composites else np.empty(0, np.intp)
    return scene.order.keys(scene.entries, job.rows) >> 32, scene.nodes.opens[scene.anchors.node[layers]]


def _part(job: Job, rows: Array, layers: Array) -> Job:
    composites = job.composites.take(geo.which(layers)) if job.composites and np.count_nonzero(layers) else None
    return replace(job, rows=job.rows[rows], composites=composites)
