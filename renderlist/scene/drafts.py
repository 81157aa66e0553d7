"""Which markers may be drawn roughly because they are in motion, and when they must be exact again.

A thing is *in motion* from the second of two changes that follow closely, so a lone change is always drawn exactly.
It is *at rest* once it has not changed for `REST` seconds. Layers and scrolls keep the same time; see `plan.layers`
and `plan.snapping`.
"""

from __future__ import annotations

from time import monotonic

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from .links import MarkerLink
from .nodes import Nodes

#: Seconds. This and one frame at 60 Hz are within 100 ms.
REST = 0.06
# A longer time between two frames ends all motion.
_PAUSE = 0.1
#: A picture is shown at between these multiples of the size that it was made for.
LEAST_STRETCH, MOST_STRETCH = 0.5, 1.25
#: How a marker is drafted: its pictures are stretched or turned, or its owner recorded a sketch.
EXACT, STRETCHED, SKETCHED = range(3)
# Weights that make one number of a matrix's linear part. No ordinary change leaves the sum as it was.
_POSE = np.array((1.0, 0.31830988, 0.13533528, 1.41421356))


class Drafts:
    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        #: Whether this frame may show drafts; between frames, whether the last one could.
        self.allowed = False
        #: False if no marker is drafted.
        self.any = False
        #: When this frame began. What changed at or after `recent` is in motion if it changes again.
        self.now = self.recent = 0.0
        #: When the last frame ended, and when the work on the next began.
        self._ended = 0.0
        self._began: float | None = None
        #: The markers whose owners offered a sketch since the last frame, and whether they were taken up on it.
        self._offers: dict[MarkerLink, bool] = {}

    def begin(self, allowed: bool) -> None:
        """Start a frame. The scene must be up to date."""
        now, nodes = monotonic(), self._nodes
        self.now, self.recent, self.allowed = now, self._recent(), allowed
        for marker, sketched in self._offers.items():
            if marker._row >= 0:
                nodes.offered_at[marker._row], nodes.drafted[marker._row] = now, SKETCHED if sketched else EXACT
                self.any |= sketched
        self._offers.clear()
        self._began = None

    def end(self) -> None:
        self._ended = monotonic()

    def offer_draft(self, marker: MarkerLink) -> bool:
        """Note that a marker's content is new, and return whether a sketch of it will do."""
        nodes, row = self._nodes, marker._row
        if not self.allowed or row >= nodes.size or not nodes.count[row]:
            return False
        sketched = self._offers[marker] = bool(nodes.offered_at[row] >= self._recent())
        return sketched

    def in_motion(self, rows: Array, matrix: Array) -> Array:
        """Note how these nodes are scaled and turned on the device, and return which are in motion by that."""
        nodes, pose = self._nodes, _POSE @ matrix[:4]
        old = nodes.pose[rows]
        changed: Array = np.abs(pose - old) > 1e-9
        if not np.count_nonzero(changed):
            return changed
        nodes.pose[rows] = pose
        changed &= old != 0
        moving = changed & (nodes.changed_at[rows] >= self.recent)
        nodes.changed_at[rows[changed]] = self.now
        return np.asarray(moving)

    def at_rest(self, changed_at: Array | float) -> Array:
        """Which of the things that last changed at these times must be exact in this frame."""
        return np.asarray(changed_at < (self.now - REST if self.allowed else np.inf))

    def take_rested(self, anchor_nodes: Array) -> tuple[Array, Array]:
        """The stretched and the sketched markers that have come to rest. They count as exact from now on."""
        nodes = self._nodes
        rows = geo.which(nodes.drafted[: nodes.size])
        kind = nodes.drafted[rows]
        # A marker that is out of view, or in a kept layer, is not looked at while its anchor goes on moving.
        posed_at = np.maximum(nodes.changed_at[rows], nodes.changed_at[anchor_nodes[nodes.anchor[rows]]])
        rested = self.at_rest(np.where(kind == STRETCHED, posed_at, nodes.offered_at[rows]))
        nodes.drafted[rows[rested]], self.any = EXACT, not rested.all()
        return rows[rested & (kind == STRETCHED)], rows[rested & (kind == SKETCHED)]

    def _recent(self) -> float:
        """However long the last frame took, a change in it is recent if the next one follows soon."""
        began = self._began = self._began or monotonic()
        return min(began - REST, self.now) if began - self._ended < _PAUSE else began - REST


def can_stretch(ratio: Array) -> Array:
    return np.asarray((ratio >= LEAST_STRETCH) & (ratio <= MOST_STRETCH))
