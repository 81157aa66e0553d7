"""One transform at a time, in plain Python: numpy is slower for so little."""

from __future__ import annotations

import math
from typing import NamedTuple

from .help import describe_attributes


def _cos_sin(degrees: float) -> tuple[float, float]:
    # Exact quarter turns keep rectangles aligned with the pixels.
    if degrees % 90 == 0:
        return ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))[int(degrees // 90) % 4]
    angle = math.radians(degrees)
    return math.cos(angle), math.sin(angle)


@describe_attributes
class Matrix(NamedTuple):
    """An affine transform of 3D space. The first six values are its 2D part.

        x' = a x + c y + xz z + tx
        y' = b x + d y + yz z + ty
        z' = zx x + zy y + zz z + tz

    `first @ second` applies `second`, then `first`. z points at the viewer.
    """

    a: float = 1.0
    """How much of x goes into the new x. Without a rotation, it is the horizontal scale."""
    b: float = 0.0
    """How much of x goes into the new y."""
    c: float = 0.0
    """How much of y goes into the new x."""
    d: float = 1.0
    """How much of y goes into the new y. Without a rotation, it is the vertical scale."""
    tx: float = 0.0
    """The distance by which points move to the right."""
    ty: float = 0.0
    """The distance by which points move down."""
    xz: float = 0.0
    """How much of z goes into the new x."""
    yz: float = 0.0
    """How much of z goes into the new y."""
    zx: float = 0.0
    """How much of x goes into the new z."""
    zy: float = 0.0
    """How much of y goes into the new z."""
    zz: float = 1.0
    """How much of z goes into the new z."""
    tz: float = 0.0
    """The distance by which points move towards the viewer."""

    @staticmethod
    def translation(x: float, y: float, z: float = 0.0) -> Matrix:
        """Make a transform that moves points by (x, y, z)."""
        return Matrix(tx=x, ty=y, tz=z)

    @staticmethod
    def scaling(x: float, y: float | None = None, z: float = 1.0) -> Matrix:
        """Make a transform that scales about the origin. Without `y`, both x and y are scaled by `x`."""
        return Matrix(a=x, d=x if y is None else y, zz=z)

    @staticmethod
    def rotation(degrees: float, axis: str = "z") -> Matrix:
        """Make a transform that turns about the axis "x", "y" or "z". About z, it turns clockwise on the screen."""
        cos, sin = _cos_sin(degrees)
        return {
            "x": lambda: Matrix(d=cos, zy=sin, yz=-sin, zz=cos),
            "y": lambda: Matrix(a=cos, zx=-sin, xz=sin, zz=cos),
            "z": lambda: Matrix(cos, sin, -sin, cos),
        }[axis]()

    @property
    def is_flat(self) -> bool:
        """Whether this is a 2D transform, which neither reads nor changes z."""
        return self[6:] == NO_DEPTH

    def apply(self, x: float, y: float, z: float = 0.0) -> tuple[float, float, float]:
        """Return the point (x, y, z) after this transform."""
        a, b, c, d, tx, ty, xz, yz, zx, zy, zz, tz = self
        return a * x + c * y + xz * z + tx, b * x + d * y + yz * z + ty, zx * x + zy * y + zz * z + tz

    def __matmul__(self, other: Matrix) -> Matrix:
        """Return the transform that applies `other` first, and then this one."""
        a, b, c, d, tx, ty, xz, yz, zx, zy, zz, tz = self
        a2, b2, c2, d2, tx2, ty2, xz2, yz2, zx2, zy2, zz2, tz2 = other
        # Adding 0.0 leaves no negative zero.
        return Matrix(
            a * a2 + c * b2 + xz * zx2 + 0.0,
            b * a2 + d * b2 + yz * zx2 + 0.0,
            a * c2 + c * d2 + xz * zy2 + 0.0,
            b * c2 + d * d2 + yz * zy2 + 0.0,
            a * tx2 + c * ty2 + xz * tz2 + tx,
            b * tx2 + d * ty2 + yz * tz2 + ty,
            a * xz2 + c * yz2 + xz * zz2 + 0.0,
            b * xz2 + d * yz2 + yz * zz2 + 0.0,
            zx * a2 + zy * b2 + zz * zx2 + 0.0,
            zx * c2 + zy * d2 + zz * zy2 + 0.0,
            zx * xz2 + zy * yz2 + zz * zz2 + 0.0,
            zx * tx2 + zy * ty2 + zz * tz2 + tz,
        )


UNIT = Matrix()
#: The last six values of a 2D transform.
NO_DEPTH = UNIT[6:]
