"""An actor's transform, from its properties."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from renderlist import Matrix
from renderlist.base.geometry import Array
from renderlist.base.matrix import NO_DEPTH

#: The properties that make a transform more than a translation in the plane.
TURNING = frozenset(("scale_x", "scale_y", "rotation_z", "rotation_x", "rotation_y", "z", "translation_z"))
#: The properties that take it out of the plane.
SPATIAL = frozenset(("rotation_x", "rotation_y", "z", "translation_z"))


def pose(values: dict[str, Any], x: float, y: float, width: float, height: float) -> Matrix:
    """About the pivot, a point is rotated round x, then y, then z, then scaled; then it is translated."""
    get = values.get
    across, down = get("pivot", (0.0, 0.0))
    px, py = across * width, down * height
    x, y = x + px + get("translation_x", 0.0), y + py + get("translation_y", 0.0)
    sx, sy, angle = get("scale_x", 1.0), get("scale_y", 1.0), get("rotation_z", 0.0)
    cos, sin = 1.0, 0.0
    if angle % 90:
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    elif angle:
        cos, sin = Matrix.rotation(angle)[:2]
    a, b, c, d = sx * cos, sy * sin, -sx * sin, sy * cos
    if SPATIAL.isdisjoint(values):
        return tuple.__new__(Matrix, (a, b, c, d, x - a * px - c * py, y - b * px - d * py) + NO_DEPTH)  # noqa: RUF005
    pz = get("pivot_z", 0.0)
    return (
        Matrix(a, b, c, d, x, y, tz=get("z", 0.0) + get("translation_z", 0.0) + pz)
        @ Matrix.rotation(get("rotation_y", 0.0), "y")
        @ Matrix.rotation(get("rotation_x", 0.0), "x")
        @ Matrix.translation(-px, -py, -pz)
    )


def seen_from(view: Matrix, x: float, y: float, distance: float) -> Matrix:
    """A map to homogeneous x, y and w, changed so that the eye is `distance` from (x, y), on the side it was on."""
    x_axis, y_axis, z_axis = (view.a, view.b, view.zx), (view.c, view.d, view.zy), (view.xz, view.yz, view.zz)
    normal, foot = np.cross(x_axis, y_axis), view.apply(x, y)
    step = 1 / distance if (normal @ foot) * (normal @ z_axis) > 0 else -1 / distance
    return view._replace(xz=foot[0] * step, yz=foot[1] * step, zz=foot[2] * step)


def flat_poses(columns: Array, turning: bool) -> Array:
    """`pose` in the plane for many actors: a, b, c, d, tx, ty, of shape (6, n).

    `columns` holds x, y, the two translations, the two scales, the angle, and the pivot in pixels.
    Without `turning`, the last five are taken to change nothing.
    """
    x, y, across, down, sx, sy, angle, px, py = columns
    affines = np.zeros((6, len(x)))
    affines[4], affines[5] = x + across, y + down
    if not turning:
        affines[0] = affines[3] = 1.0
        return affines
    radians = np.radians(angle)
    cos, sin = np.cos(radians), np.sin(radians)
    # Exact quarter turns keep rectangles aligned with the pixels.
    cos[abs(cos) < 1e-12] = sin[abs(sin) < 1e-12] = 0.0
    affines[:4] = a, b, c, d = sx * cos, sy * sin, -sx * sin, sy * cos
    affines[4] += px - a * px - c * py
    affines[5] += py - b * px - d * py
    return affines
