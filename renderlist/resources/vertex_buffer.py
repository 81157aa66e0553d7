"""Vertex buffers: immutable triangles."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..base.choice import Choice
from ..base.errors import InvalidValueError
from ..base.geometry import EVERYWHERE, Array, Box


class VertexMode(Choice):
    """How the vertices of a `VertexBuffer` form triangles."""

    TRIANGLES = "triangles"
    """Every three vertices form a triangle of their own."""
    TRIANGLE_STRIP = "triangle-strip"
    """Each vertex forms a triangle with the two before it."""
    TRIANGLE_FAN = "triangle-fan"
    """Each vertex forms a triangle with the one before it and the first."""


def rows_of(values: Any, widths: tuple[int, ...], what: str, count: int | None = None, gaps: bool = False) -> Array:
    """`values` as finite floats of shape (count, one of `widths`). With `gaps`, they may be NaN too."""
    shape = f"({'n' if count is None else count}, {' or '.join(map(str, widths))})"
    try:
        array = np.array(values, float)
    except (TypeError, ValueError) as error:
        raise InvalidValueError(f"{what} must be numbers of shape {shape}: {error}") from None
    if array.shape == (0,):
        array = array.reshape(0, widths[0])
    if array.ndim != 2 or array.shape[1] not in widths or count not in (None, len(array)):
        raise InvalidValueError(f"{what} must have shape {shape}, not {array.shape}")
    if np.isinf(array).any() if gaps else not np.isfinite(array).all():
        raise InvalidValueError(f"{what} must be finite")
    return array


def color_rows(colors: Any, count: int) -> Array:
    """`colors` as RGBA from 0 to 255, of shape (count, 4)."""
    array = rows_of(colors, (3, 4), "colors", count)
    if ((array < 0) | (array > 255)).any():
        raise InvalidValueError("colors must be from 0 to 255")
    return array if array.shape[1] == 4 else np.column_stack((array, np.full(count, 255.0)))


class Triangles(NamedTuple):
    """The data of a vertex buffer."""

    #: float32 (n, 9): x, y, z, u, v and premultiplied r, g, b, a
    vertices: Array
    #: uint32, three for each triangle
    indices: Array
    opaque: bool
    #: EVERYWHERE if any vertex lies off the plane.
    bounds: Box


class VertexBuffer:
    """A mesh of triangles, with optional colours (0 to 255) and texture coordinates. Edges are not antialiased.

    `positions` has shape (n, 2) or (n, 3). The data is copied, and is uploaded once however often it is drawn.
    Without `tex_coords`, textures span the bounds of the positions.
    """

    __slots__ = ("__weakref__", "_triangles")

    def __init__(
        self,
        positions: Any,
        *,
        colors: Any = None,
        tex_coords: Any = None,
        indices: Any = None,
        mode: VertexMode | str = VertexMode.TRIANGLES,
    ) -> None:
        points = rows_of(positions, (2, 3), "positions")
        count = len(points)
        low, high = (points[:, :2].min(0), points[:, :2].max(0)) if count else (np.zeros(2), np.zeros(2))
        vertices = np.zeros((count, 9), np.float32)
        vertices[:, : points.shape[1]] = points
        if tex_coords is None:
            vertices[:, 3:5] = (points[:, :2] - low) / np.maximum(high - low, 1e-30)
        else:
            vertices[:, 3:5] = rows_of(tex_coords, (2,), "tex_coords", count)
        vertices[:, 5:] = 1.0 if colors is None else color_rows(colors, count) / 255
        vertices[:, 5:8] *= vertices[:, 8:]
        self._triangles = Triangles(
            vertices,
            _triangle_indices(indices, count, VertexMode(mode)),
            opaque=bool((vertices[:, 8] == 1).all()),
            bounds=EVERYWHERE if vertices[:, 2].any() else (low[0], low[1], high[0], high[1]),
        )

    def __len__(self) -> int:
        """Return the number of vertices."""
        return len(self._triangles.vertices)


def triangles_of(buffer: VertexBuffer) -> Triangles:
    return buffer._triangles


def _triangle_indices(indices: Any, count: int, mode: VertexMode) -> Array:
    order = np.arange(count) if indices is None else np.asarray(indices).ravel()
    if len(order) and (order.dtype.kind not in "iu" or order.min() < 0 or order.max() >= count):
        raise InvalidValueError(f"indices must be integers from 0 to {count - 1}")
    if mode is VertexMode.TRIANGLES:
        if len(order) % 3:
            raise InvalidValueError(f"triangles need a multiple of 3 vertices, not {len(order)}")
        return order.astype(np.uint32)
    first = order[:-2] if mode is VertexMode.TRIANGLE_STRIP else np.repeat(order[:1], len(order[2:]))
    return np.column_stack((first, order[1:-1], order[2:])).astype(np.uint32).ravel()
