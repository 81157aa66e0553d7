"""Checks the values that handles and painters take, stages them as rows, and reads them back."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..base.checks import suggestion
from ..base.errors import InvalidValueError
from ..base.matrix import NO_DEPTH, Matrix
from ..resources.path import Outline
from .clips import Clip
from .entries import Entries
from .nodes import BOX_CLIP, NO_CLIP, PATH_CLIP, Compositing, Nodes
from .scene import Scene


def stage_transform(scene: Scene, row: int, matrix: Matrix) -> None:
    edits, z_parts, z_part = scene.edits, scene.nodes.z_parts, matrix[6:]
    edits.transforms.data += edits.transforms.pack(row, *matrix[:6])
    if z_part != NO_DEPTH:
        z_parts[row] = z_part
        edits.z_parts.add(row)
    elif row in z_parts:
        if not (scene.nodes.compositing and scene.nodes.compositing.needs_anchor(row)):
            del z_parts[row]
            edits.z_parts.add(row)
        elif z_parts[row] != NO_DEPTH:
            z_parts[row] = NO_DEPTH
            edits.z_parts.add(row)


def stage_viewing(scene: Scene, row: int, settings: Compositing) -> None:
    """Note a new perspective or sidedness. A 3D part, even one that does nothing, keeps a node an anchor."""
    z_parts = scene.nodes.z_parts
    if z_parts.setdefault(row, NO_DEPTH) == NO_DEPTH and not settings.needs_anchor(row):
        del z_parts[row]
    scene.edits.z_parts.add(row)


def stage_clip(scene: Scene, row: int, clip: Clip | None) -> None:
    staged = scene.edits.clips
    if clip is None:
        staged.data += staged.pack(row, NO_CLIP, *(0,) * 8, -1)
    elif clip.outline is None:
        staged.data += staged.pack(row, BOX_CLIP, *clip.box, *clip.radii, -1)
    else:
        staged.data += staged.pack(row, PATH_CLIP, *clip.box, *clip.radii, scene.entries.shapes.intern(clip.outline))


def checked_matrix(matrix: Matrix) -> Matrix:
    if not isinstance(matrix, Matrix) or not -1e300 < sum(matrix) < 1e300:
        raise InvalidValueError(f"a transform must be a finite Matrix, not {matrix!r}")
    return matrix


def read_transform(nodes: Nodes, row: int) -> Matrix:
    return Matrix._make((*nodes.local[:, row].tolist(), *nodes.z_parts.get(row, NO_DEPTH)))


def read_clip(scene: Scene, row: int) -> Clip | None:
    nodes = scene.nodes
    if not nodes.clip_kind[row]:
        return None
    outline = scene.entries.shapes.items.get(int(nodes.clip_shape[row]))
    assert outline is None or isinstance(outline, Outline)
    return Clip(tuple(nodes.clip_box[:, row].tolist()), tuple(nodes.clip_radii[:, row].tolist()), outline)


def property_value(entries: Entries, name: str, value: Any = None, *, check: bool = True) -> Any:
    """`value` in the type of the installed property `name`."""
    if name not in entries.properties:
        raise InvalidValueError(f"no entry property {name!r} is installed{suggestion(name, entries.properties)}")
    dtype = entries.properties[name].dtype
    if check and not (np.ndim(value) == 0 and np.can_cast(np.asarray(value).dtype, dtype, "safe")):
        raise InvalidValueError(
            f"the entry property {name!r} takes {type(dtype.type().item()).__name__}, not {value!r}"
        )
    return value
