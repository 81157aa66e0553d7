"""Carries a clock's moving tracks to the picture.

A track that only moves or fades its actor, and that nobody observes, is *direct*: it is entered in the `Columns`,
and costs no Python until it ends. Every other track is *pushed*: stored like a value that the user has set.
Pushing is always right; both ways give the same picture.
"""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING
from weakref import WeakSet

from ..core.node import Dirty, Node
from ..core.signals import invoke
from ..core.transform import SPATIAL
from ..layout import engine
from ..sync.animation_columns import CHANNELS, Columns
from .easing import takes_arrays
from .track import UNKNOWN, Track

if TYPE_CHECKING:
    from ..sync.scene_sync import Mirror
    from .clock import Clock
    from .motion import Motion

_PLACING = Dirty.POSE | Dirty.GEOMETRY
_AFFECTS = dict.fromkeys(CHANNELS, Dirty.POSE) | {"opacity": Dirty.OPACITY, "x": Dirty.GEOMETRY, "y": Dirty.GEOMETRY}
# Tracks are pushed before each callback within a step, so that it sees the layout of its own instant. With more
# objects than this, that could multiply a frame's cost, and the layout it sees may be up to a frame old.
_FEW = 64
_FRAME = 1 / 60

# Entering one actor can resize another, whose pivot must then be entered again.
_MAX_ROUNDS = 4


class _Local(threading.local):
    def __init__(self) -> None:
        self.strays: WeakSet[Motion] = WeakSet()


_local = _Local()


def strays() -> WeakSet[Motion]:
    """This thread's animated objects that are not told when their stage changes, and so must be asked."""
    return _local.strays


class Motor:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        #: The objects whose tracks must be sorted into direct and pushed again.
        self.stale: dict[Motion, None] = {}
        self.pushed: dict[Motion, list[Track]] = {}
        self.columns = Columns()
        self._mirror: Mirror | None = None
        self._pushed_at = 0.0

    @property
    def is_moving(self) -> bool:
        return bool(self.stale or self.pushed or self.columns.count)

    def forget(self, motion: Motion) -> None:
        self._withdraw(motion)
        self.stale.pop(motion, None)
        motion.motor = None

    def gather_strays(self) -> None:
        if known := strays():
            for motion in list(known):
                if not motion.timelines:
                    known.discard(motion)
                for timeline in list(motion.timelines):
                    timeline._follow(motion)

    def catch_up(self) -> None:
        behind = self.clock.now - self._pushed_at
        work = len(self.pushed) + len(self.stale) + (0 if self._mirror is None else len(self._mirror.sampled))
        if behind >= _FRAME or (behind and work <= _FEW):
            self.push()

    def push(self) -> None:
        """Store the present values of the tracks that are not direct."""
        self._pushed_at = self.clock.now
        self._sort()
        if self._mirror is not None:
            engine.moves_advanced(self._mirror)
        self._push(list(self.pushed))

    def write(self) -> None:
        """Write the present values of the direct tracks. It comes after `push` and the callbacks of a step."""
        for _ in range(_MAX_ROUNDS):
            if self.stale:
                self._push(self._sort(), again=False)
        if self._mirror is not None:
            # What is still stale may hold markers that are gone.
            for motion in list(self.stale):
                self._withdraw(motion)
            self.columns.write(self.clock.now, self._mirror.render_list)

    def _push(self, motions: list[Motion], again: bool = True) -> None:
        now = self.clock.now
        for motion in motions:
            for track in self.pushed.get(motion, ()):
                prop = track.prop
                if track.rate and motion.tracks.get(prop.name) is track and (again or track.shown is UNKNOWN):
                    value = motion.state.values[prop.name] = track.value(now)
                    if track.shown is UNKNOWN or value != track.shown:
                        track.shown = value
                        invoke(prop.announce, motion.state, value)

    def _sort(self) -> list[Motion]:
        stale = list(self.stale)
        for motion in stale:
            self._withdraw(motion)
        for motion in stale:
            self.stale.pop(motion, None)
            moving = [track for track in motion.tracks.values() if track.rate]
            if moving and isinstance(motion.state, Node):
                moving = self._enter(motion, motion.state, moving)
            if moving:
                self.pushed[motion] = moving
        return stale

    def _withdraw(self, motion: Motion) -> None:
        self.pushed.pop(motion, None)
        if motion.ticket:
            self.columns.withdraw(motion.ticket)
            motion.ticket, motion.posed = 0, False
            assert isinstance(motion.state, Node)
            engine.stop_moving(motion.state)

    def _enter(self, motion: Motion, node: Node, moving: list[Track]) -> list[Track]:
        """Enter the direct tracks of an actor in the columns, and return the others."""
        mirror, values = node.mirror, node.values
        if mirror is None or node.marker is None or mirror.stage._clock is not self.clock:
            return moving
        markers = [node.marker]
        for copy in node._copies or ():
            if copy.mirror is not mirror:
                return moving
            if copy.clone is None and copy.marker is not None:  # a clone ignores its source's own pose and opacity
                markers.append(copy.marker)

        posing, fading, pushed = [], [], []
        for track in moving:
            prop = track.prop
            if (
                _AFFECTS.get(prop.name) != prop.affects
                or prop.on_change is not None
                or (node.signals and prop.signal_name in node.signals)
                or type(track.base) is not float
                or not takes_arrays(track.curve)
            ):
                pushed.append(track)
            elif prop.name == "opacity":
                fading.append(track)
            else:
                posing.append(track)
        travels = any(track.prop.affects == Dirty.GEOMETRY for track in posing)
        # If one track has the mirror work out the transform in each frame, it may as well do so for all.
        if posing and (
            not SPATIAL.isdisjoint(values)
            or (pushed and any(track.prop.affects & _PLACING for track in pushed))
            or (travels and not engine.is_freely_placed(node))
        ):
            pushed += posing
            posing = []
        if not posing and not fading:
            return pushed

        x = y = px = py = 0.0
        if posing and "pivot" in values:
            x, y, width, height = engine.allocation(node)
            px, py = values["pivot"][0] * width, values["pivot"][1] * height
        elif posing:
            x, y = engine.position(node)
        if posing and travels:
            engine.start_moving(node)
        if fading and not node.dirty & Dirty.OPACITY:
            node.invalidate(Dirty.OPACITY)  # has the mirror set the redirect, now that there is an opacity
        get = values.get
        across, down = get("translation_x", 0.0), get("translation_y", 0.0)
        channels = 1.0, x, y, across, down, get("scale_x", 1.0), get("scale_y", 1.0), get("rotation_z", 0.0), px, py
        direct = posing + fading
        for track in direct:
            track.shown = UNKNOWN
        motion.ticket = self.columns.enter(channels, direct, markers if posing else [], markers if fading else [])
        motion.posed = bool(posing)
        self._mirror = mirror
        return pushed
