"""Transitions of position, scale, rotation and opacity as arrays, written straight to the markers.

Each object that is entered gets a rising number, its ticket, which every row that belongs to it carries. Entering
and withdrawing are only noted; the next frame applies them all with a few array operations.
"""

from __future__ import annotations

import numpy as np

from renderlist import Marker, RenderList, toolkit
from renderlist.base.geometry import Array

from ..animation.easing import Curve, Spring, coast
from ..animation.track import Track
from ..core.transform import flat_poses

#: The rows of the object table, after the ticket, that transitions can write. The pivot, in pixels, follows them.
CHANNELS = {
    name: row
    for row, name in enumerate(
        ("opacity", "x", "y", "translation_x", "translation_y", "scale_x", "scale_y", "rotation_z")
    )
}
_OBJECT_WIDTH = 1 + len(CHANNELS) + 2
_UNTURNED = np.array([[1.0], [1.0], [0.0]])
# ticket, curve, channel, place, rate, since, base, gain, kick
_TRACK_WIDTH = 9
# A stage that is advanced and never drawn has its writes applied after this many, so that they do not pile up.
_MAX_UNAPPLIED = 200_000


class _Outputs:
    """Markers, each with its object's ticket, that can come and go without a visit to the others."""

    def __init__(self) -> None:
        self.markers = toolkit.MarkerBatch(())
        self.added: list[Marker] = []
        self.added_tickets: list[int] = []
        #: For each marker, its object's column.
        self.sources: Array | slice = slice(None)
        self._tickets = np.empty(0)

    def splice(self, tickets: Array, alive: Array) -> None:
        """`tickets` are those of all objects, old and new, and `alive` says which of them stay."""
        self._tickets = np.concatenate((self._tickets, self.added_tickets))
        sources = tickets.searchsorted(self._tickets)
        keep = None if (stays := alive[sources]).all() else stays
        self.markers.splice(self.added, keep)
        self.added, self.added_tickets = [], []
        if keep is not None:
            self._tickets, sources = self._tickets[keep], sources[keep]
        sources = (alive.cumsum() - 1)[sources]
        self.sources = slice(None) if np.array_equal(sources, np.arange(alive.sum())) else sources


class AnimationColumns:
    def __init__(self) -> None:
        self.count = 0
        self._objects = np.empty((_OBJECT_WIDTH, 0))
        self._tracks = np.empty((_TRACK_WIDTH, 0))
        self._posed, self._faded = _Outputs(), _Outputs()
        self._new_objects: list[float] = []
        self._new_tracks: list[float] = []
        self._withdrawn: list[int] = []
        self._curves: dict[Curve, int] = {}
        # The tracks are sorted by curve. For each curve, its run; for each track, its column and cell of `_objects`.
        self._runs: list[tuple[Curve, slice]] = []
        self._owners = self._cells = np.empty(0, np.intp)
        self._turning = False
        self._serial = self._unapplied = 0

    def enter(self, values: tuple[float, ...], tracks: list[Track], posed: list[Marker], faded: list[Marker]) -> int:
        """Add an object, given its channels and pivot. Returns its ticket."""
        self.count += 1
        ticket = self._serial = self._serial + 1
        self._new_objects.append(ticket)
        self._new_objects += values
        for each in tracks:
            curve, channel = self._curves.setdefault(each.curve, len(self._curves)), CHANNELS[each.prop.name]
            self._new_tracks += (
                ticket,
                curve,
                channel,
                each.place,
                each.rate,
                each.since,
                each.base,
                each.gain,
                each.kick,
            )
        for outputs, markers in ((self._posed, posed), (self._faded, faded)):
            if markers:
                outputs.added += markers
                outputs.added_tickets += [ticket] * len(markers)
        return ticket

    def withdraw(self, ticket: int) -> None:
        self.count -= 1
        self._withdrawn.append(ticket)

    def write(self, now: float, render_list: RenderList) -> None:
        if self._new_objects or self._withdrawn:
            self._splice()
        if not self.count:
            return
        self._unapplied += self.count
        if self._unapplied > _MAX_UNAPPLIED:
            self._unapplied = 0
            toolkit.apply_edits(render_list)
        _, _, _, place, rate, since, base, gain, kick = self._tracks
        u = (place + rate * (now - since)).clip(0.0, 1.0)
        points = np.empty_like(u)
        for curve, run in self._runs:
            points[run] = base[run] + gain[run] * (curve(u[run]) * (u[run] > 0))
            if isinstance(curve, Spring):
                points[run] += kick[run] * coast(curve, u[run])
        objects = self._objects
        objects.reshape(-1)[self._cells] = points
        if len(self._posed.markers):
            self._posed.markers.transform(flat_poses(objects[2:, self._posed.sources], self._turning))
        if len(self._faded.markers):
            self._faded.markers.fade(objects[1, self._faded.sources].clip(0.0, 1.0))

    def _splice(self) -> None:
        objects = np.hstack((self._objects, np.array(self._new_objects).reshape(-1, _OBJECT_WIDTH).T))
        tracks = np.hstack((self._tracks, np.array(self._new_tracks).reshape(-1, _TRACK_WIDTH).T))
        alive = np.ones(objects.shape[1], bool)
        alive[objects[0].searchsorted(self._withdrawn)] = False
        self._new_objects, self._new_tracks, self._withdrawn = [], [], []
        self._posed.splice(objects[0], alive)
        self._faded.splice(objects[0], alive)

        owners = np.concatenate((self._owners, objects[0].searchsorted(tracks[0, len(self._owners) :])))
        order = np.flatnonzero(alive[owners])
        order = order[tracks[1].take(order).argsort(kind="stable")]
        self._tracks = tracks = tracks.take(order, 1, mode="clip")
        self._owners = (alive.cumsum() - 1)[owners[order]]
        self._objects = objects = np.ascontiguousarray(objects.compress(alive, 1))
        channels = tracks[2].astype(np.intp)
        self._cells = (channels + 1) * self.count + self._owners
        turns = CHANNELS["scale_x"]
        self._turning = bool((channels >= turns).any() or (objects[1 + turns : 4 + turns] != _UNTURNED).any())

        edges = tracks[1].searchsorted(np.arange(len(self._curves) + 1)).tolist()
        runs = zip(self._curves, edges, edges[1:], strict=False)
        self._runs = [(curve, slice(start, stop)) for curve, start, stop in runs if stop > start]
        if len(self._runs) < len(self._curves):
            self._curves = {}
            for number, (curve, run) in enumerate(self._runs):
                self._curves[curve] = tracks[1, run] = number
