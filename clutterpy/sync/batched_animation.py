"""Chooses the transitions that can be computed in arrays and written straight to markers."""

from __future__ import annotations

from renderlist import Marker

from ..animation.easing import takes_arrays
from ..animation.motion import Motion
from ..animation.track import UNKNOWN, Track
from ..core.flags import Blocks, Dirty
from ..core.node import Host, Node
from ..core.transform import SPATIAL
from ..layout import changes, engine
from .animation_columns import CHANNELS, AnimationColumns

_AFFECTS = dict.fromkeys(CHANNELS, Dirty.POSE) | {"opacity": Dirty.OPACITY, "x": Dirty.GEOMETRY, "y": Dirty.GEOMETRY}


class BatchedAnimation:
    """The scheduler's `Batch`, for one stage."""

    def __init__(self, host: Host) -> None:
        self._host, self._columns = host, AnimationColumns()

    def __len__(self) -> int:
        return self._columns.count

    @property
    def observed(self) -> int:
        return len(self._host.sampled)

    def advanced(self) -> None:
        changes.moves_advanced(self._host)

    def write(self, now: float) -> None:
        self._columns.write(now, self._host.render_list)
        self._host.counts["actors_batched"] = self._columns.count

    def clear(self) -> None:
        self._columns = AnimationColumns()
        for node in list(self._host.moving):
            changes.stop_moving(node)
        self._host.moving.clear()

    def withdraw(self, motion: Motion) -> None:
        assert isinstance(motion.state, Node)
        self._columns.withdraw(motion.ticket)
        motion.ticket, motion.posed = 0, False
        changes.stop_moving(motion.state)

    def enter(self, motion: Motion, tracks: list[Track]) -> list[Track]:
        node = motion.state
        if (
            not isinstance(node, Node)
            or not self._host.options.batched_animation
            or not (markers := self._markers(node))
        ):
            return tracks
        posing, fading, pushed = _sort_tracks(node, tracks)
        if not posing and not fading:
            return pushed

        values = node.values
        x = y = px = py = 0.0
        if posing and "pivot" in values:
            x, y, width, height = engine.allocation(node)
            px, py = values["pivot"][0] * width, values["pivot"][1] * height
        elif posing:
            x, y = engine.position(node)
        if _travels(posing):
            changes.start_moving(node)
        if fading and not node.dirty & Dirty.OPACITY:
            node.invalidate(Dirty.OPACITY)  # so that the marker's redirect is set, now that there is an opacity
        get = values.get
        across, down = get("translation_x", 0.0), get("translation_y", 0.0)
        channels = 1.0, x, y, across, down, get("scale_x", 1.0), get("scale_y", 1.0), get("rotation_z", 0.0), px, py
        batched = posing + fading
        for track in batched:
            track.shown = UNKNOWN
        motion.ticket = self._columns.enter(channels, batched, markers if posing else [], markers if fading else [])
        motion.posed = bool(posing)
        return pushed

    def _markers(self, node: Node) -> list[Marker]:
        """The markers that show a node's pose and opacity; none unless all are on this stage."""
        if node.host is not self._host or node.marker is None:
            return []
        markers = [node.marker]
        for copy in node.copies or ():
            if copy.host is not self._host:
                return []
            if copy.clone is None and copy.marker is not None:  # a clone ignores its source's own pose and opacity
                markers.append(copy.marker)
        return markers


def _sort_tracks(node: Node, tracks: list[Track]) -> tuple[list[Track], list[Track], list[Track]]:
    """Those that the batch can write to the transform, those for the opacity, and those that must be pushed."""
    posing, fading, pushed = [], [], []
    for track in tracks:
        prop = track.prop
        if (
            _AFFECTS.get(prop.name) != prop.affects
            or prop.on_change is not None
            or (node.signals and node.is_watched(prop.signal_name))
            or type(track.base) is not float
            or not takes_arrays(track.curve)
        ):
            pushed.append(track)
        elif prop.name == "opacity":
            fading.append(track)
        else:
            posing.append(track)
    # If one pushed track has the transform written in each frame, that write covers the others too.
    if posing and (
        not SPATIAL.isdisjoint(node.values)
        or (pushed and any(track.prop.affects & Dirty.PLACEMENT for track in pushed))
        or (node.features & Blocks.BATCHED_TRAVEL and _travels(posing))
    ):
        return [], fading, pushed + posing
    return posing, fading, pushed


def _travels(tracks: list[Track]) -> bool:
    return any(track.prop.affects == Dirty.GEOMETRY for track in tracks)
