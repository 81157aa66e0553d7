"""Paths as triangles. Only vertex programs need that; plain fills go through `plan.path_tiles`."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..base.geometry import Array, Box
from .path import Path
from .vertex_buffer import VertexBuffer

_UNITS = 1024  # pyclipper works on integers


def tessellate(path: Path, box: Box, tex_coords: Any = (0.0, 0.0, 1.0, 1.0)) -> VertexBuffer:
    """The triangles that fill `path`, with `tex_coords` spanning `box`."""
    import mapbox_earcut
    import pyclipper

    clipper = pyclipper.Pyclipper()
    clipper.StrictlySimple = True
    rings = [np.round(points * _UNITS).astype(np.int64).tolist() for points, _ in path.flattened()]
    rule = pyclipper.PFT_EVENODD if path._outline().even_odd else pyclipper.PFT_NONZERO
    try:
        clipper.AddPaths(rings, pyclipper.PT_SUBJECT, True)
    except pyclipper.ClipperException:  # no ring has an area
        return VertexBuffer([])
    triangles: list[Array] = [np.empty((0, 2))]
    islands = list(clipper.Execute2(pyclipper.CT_UNION, rule, rule).Childs)
    while islands:
        island = islands.pop()
        contours = [island.Contour, *(hole.Contour for hole in island.Childs)]
        islands += [inner for hole in island.Childs for inner in hole.Childs]
        points = np.concatenate(contours) / _UNITS
        ends = np.cumsum([len(contour) for contour in contours], dtype=np.uint32)
        triangles.append(points[mapbox_earcut.triangulate_float64(points, ends)])
    points = np.concatenate(triangles)
    across = (points - box[:2]) / np.maximum(np.subtract(box[2:], box[:2]), 1e-30)
    return VertexBuffer(points, tex_coords=tex_coords[:2] + across * np.subtract(tex_coords[2:], tex_coords[:2]))
