"""Motion along a path, at an even speed."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Unpack

import numpy as np

from renderlist import InvalidValueError, Path

from ..core.checks import flag
from ..core.properties import PropertyObject
from .clock import Step
from .easing import Curve, Mode, takes_arrays
from .timeline import Timing
from .track import Track
from .transitions import Transition, default_duration, property_of

# Pixels. At this tolerance an oriented actor turns by under a degree at a time on a circle of radius 100.
_TOLERANCE = 0.002


class _Route:
    """A path as straight pieces. Each table has both ends of every piece, so a corner or a gap is a jump."""

    def __init__(self, pieces: bytes) -> None:
        x0, y0, x1, y1 = np.frombuffer(pieces).reshape(-1, 4).T
        reached = np.concatenate(([0.0], np.hypot(x1 - x0, y1 - y0).cumsum()))
        self.fractions = (reached / reached[-1]).repeat(2)[1:-1]
        self.tables = {
            "x": np.column_stack((x0, x1)).ravel(),
            "y": np.column_stack((y0, y1)).ravel(),
            "rotation_z": np.degrees(np.unwrap(np.arctan2(y1 - y0, x1 - x0))).repeat(2),
        }


# Actors on equal paths share a route, and so are evaluated together.
_route = lru_cache(maxsize=64)(_Route)


@dataclass(frozen=True)
class _Along:
    """How far one property is from its first value."""

    route: _Route
    name: str
    mode: Curve

    @property
    def takes_arrays(self) -> bool:
        return takes_arrays(self.mode)

    def __call__(self, t: Any) -> Any:
        table = self.route.tables[self.name]
        return np.interp(self.mode(t), self.route.fractions, table) - table[0]


class PathTransition(Transition):
    """Moves an actor's `x` and `y` along a `Path`, or through a list of points.

    With `orient`, `rotation_z` follows the direction of the path.
    """

    __slots__ = ("_route",)

    def __init__(
        self,
        target: PropertyObject,
        path: Path | Any,
        *,
        orient: bool = False,
        duration: float | None = None,
        mode: Mode = "linear",
        **timing: Unpack[Timing],
    ) -> None:
        names = ("x", "y", "rotation_z") if flag(orient, "orient") else ("x", "y")
        props = [property_of(target, name) for name in names]
        super().__init__(default_duration(duration, mode), mode, owner=target, **timing)
        contours = (path if isinstance(path, Path) else Path().polyline(path)).flattened(_TOLERANCE)
        lines = [np.vstack((points, points[:1])) if closed else points for points, closed in contours]
        pieces = np.vstack([np.empty((0, 4)), *(np.hstack((line[:-1], line[1:])) for line in lines)])
        pieces = pieces[abs(pieces[:, :2] - pieces[:, 2:]).max(1) > 1e-9]
        if not len(pieces):
            raise InvalidValueError("a path to follow must have some length")
        self._route = _route(pieces.tobytes())
        self._tracks = []
        for prop in props:
            self._add_track(prop)

    def _aim(self, track: Track, step: Step) -> None:
        table = self._route.tables[track.prop.name]
        track.aim(float(table[0]), float(table[-1]), _Along(self._route, track.prop.name, self._curve))
        track.gain = 1.0
