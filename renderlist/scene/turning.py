"""Gives each of many entries a space of its own, in one pass over arrays, so that each can be turned."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..base import geometry as geo
from ..base.errors import InvalidValueError
from ..base.geometry import Array
from ..base.matrix import Matrix
from .recording import Recording

#: Each takes a row of the node table, which is several times the size of its entry.
MAX_TURNED = 200_000


def turned_spaces(recording: Recording, centres: Array, rotations: Any) -> Array:
    """A helper node for each of `centres` (n, 2): the painter's modelview, moved there and turned clockwise."""
    modelview, count = recording.modelview, len(centres)
    if count > MAX_TURNED:
        raise InvalidValueError(f"at most {MAX_TURNED:,} rectangles can be turned in one call, not {count:,}")
    degrees = _angles(rotations, count)
    if not modelview.is_flat:
        return _spaces_in_depth(recording, centres, degrees)
    recording.space()  # for the helpers of the clips
    spaces = recording.spaces = recording.spaces or {}
    nodes, edits, parent = recording.scene.nodes, recording.scene.edits, recording.marker._live()
    clip_parent = spaces.get(recording.clip_stack, parent)

    kept = max(len(nodes.free) - count, 0)
    taken, nodes.free[kept:] = nodes.free[kept:], []
    first, fresh = len(nodes.markers), count - len(taken)
    nodes.markers += [None] * fresh
    taken += range(first, first + fresh)
    # No modelview or clip is ever looked up under a row's own number.
    spaces.update(zip(taken, taken, strict=True))
    recording.repeats = False

    # Exact quarter turns keep rectangles aligned with the pixels.
    angles = np.radians(degrees % 360)
    cos, sin = (np.where(degrees % 90 == 0, each.round(), each) for each in (np.cos(angles), np.sin(angles)))
    rows = np.array(taken, np.intp)
    edits.links.extend(rows, np.broadcast_to(geo.column((parent, clip_parent, True)), (3, count)))
    edits.transforms.extend(rows, geo.compose(geo.column(modelview[:6]), np.array((cos, sin, -sin, cos, *centres.T))))
    return rows


def _angles(rotations: Any, count: int) -> Array:
    try:
        degrees = np.broadcast_to(np.asarray(rotations, float).squeeze(), count)
    except (TypeError, ValueError):
        raise InvalidValueError(f"rotations must be one number, or one for each of the {count} rectangles") from None
    if not np.isfinite(degrees).all():
        raise InvalidValueError("rotations must be finite")
    return degrees


def _spaces_in_depth(recording: Recording, centres: Array, degrees: Array) -> Array:
    """A node with a 3D part is an anchor, and those are made one at a time."""
    modelview, rows = recording.modelview, []
    for (x, y), angle in zip(centres.tolist(), degrees.tolist(), strict=True):
        recording.modelview = modelview @ Matrix.translation(x, y) @ Matrix.rotation(angle)
        rows.append(recording.space())
    recording.modelview = modelview
    return np.array(rows)
