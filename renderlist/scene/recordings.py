"""Records many markers in one pass over arrays, for a toolkit that knows what each of them would paint."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ..base.color import Color
from ..base.geometry import Array, Box, spans
from ..resources.path import corner_radii
from ..resources.texture import Texture, pixels_of
from .entries import BOX, COLOR, DEFERRED, KIND, MATERIAL, RECTANGLE, SPACE, STAGED_BYTES, STAGED_WIDTH, pack_entry
from .marker import Marker
from .painter import Painter
from .render_list import RenderList
from .revision import revise_many

# All of a staged entry but its box and its colour.
_PLAIN = (0.0, 0.0, 1.0, 1.0, *(0.0,) * 6, RECTANGLE, 0, -1, 0)
#: The staged entry that each quad starts as: a plain rectangle that shows all of its texture.
BLANK = np.frombuffer(pack_entry(*(0,) * 8, *_PLAIN))[None]


class Fragment(NamedTuple):
    """Entries that any marker of their list can take. They are good until the list's next update."""

    data: bytes = b""
    primitives: int = 0


class Quads(NamedTuple):
    """Rectangles in the order of their `owners`. Those of one owner that have textures do not overlap.

    `boxes` (4, n) is x, y, width and height, and `colors` is (n, 4). Quad i shows `textures[texture_index[i]]`.
    """

    owners: Array
    boxes: Array
    colors: Array
    textures: Sequence[Texture | None]
    texture_index: Array


class Scaled(NamedTuple):
    """What `Painter.pixel_scale` records, for the markers with these indices. A scale of 0 waits to be seen."""

    owners: Array
    boxes: Array
    scales: Array


def take_fragment(painter: Painter) -> Fragment:
    """End a recording that used no transform and no clip, and leave its marker as it was."""
    recording = painter._open[-1]
    painter._unwind(len(painter._open) - 1)
    return Fragment(bytes(recording.data), recording.primitives)


def flat_fragment(width: float, height: float, color: Color, radius: float | Sequence[float] | None) -> Fragment:
    """A rectangle of one colour at the origin."""
    if not radius:
        return Fragment(pack_entry(0.0, 0.0, width, height, *color, *_PLAIN), 1)
    radii = corner_radii(radius, width, height)
    return Fragment(pack_entry(0.0, 0.0, width, height, *color, *_PLAIN[:4], *radii, *_PLAIN[8:]), 1)


def pixel_scales(render_list: RenderList, markers: Sequence[Marker]) -> list[float]:
    """What `Painter.pixel_scale` would answer for each marker, with 0 for None."""
    nodes, exposures = render_list._scene.nodes, render_list._exposures
    known, size = nodes.scale.item, nodes.size
    scales = [known(marker._row) if marker._row < size else 0.0 for marker in markers]
    if exposures:
        return [exposures[each][0] if each in exposures else scale for each, scale in zip(markers, scales, strict=True)]
    return scales


@contextmanager
def exposed(render_list: RenderList, marker: Marker, scale: float, window: Box) -> Iterator[None]:
    """Have the painter take it that a frame sees this part of a marker, at this scale. The next frame checks that."""
    before, render_list._exposures = render_list._exposures, {marker: [scale, *window]}
    try:
        yield
    finally:
        render_list._exposures = before


def open_marker(painter: Painter) -> Marker:
    return painter._recording.marker


def record_many(
    render_list: RenderList,
    markers: Sequence[Marker],
    fragments: Sequence[Fragment],
    scaled: Scaled | None,
    quads: Quads | None,
) -> None:
    """Give each marker its fragment, then its scaled bounds if it has any, and then its quads."""
    scene, count = render_list._scene, len(markers)
    edits, helpers, materials = scene.edits, scene.nodes.helpers, scene.entries.materials
    rows = np.array([marker._row for marker in markers], np.intp)
    data, counted = zip(*fragments, strict=True)
    leading, primitives = np.fromiter(map(len, data), np.intp, count) // STAGED_BYTES, np.array(counted)
    sizes = leading.copy()
    if scaled is not None:
        sizes[scaled.owners] += 1
    if quads is not None:
        sizes += (trailing := np.bincount(quads.owners, minlength=count))
    ends = sizes.cumsum()
    buffer = bytearray(BLANK.data) * int(ends[-1])
    starts, staged = ends - sizes, np.frombuffer(buffer).reshape(-1, STAGED_WIDTH)

    if shared := b"".join(data):
        staged[spans(starts, leading)] = np.frombuffer(shared).reshape(-1, STAGED_WIDTH)
    paints = np.zeros((5, count))
    if scaled is not None:
        at = (starts + leading)[scaled.owners]
        staged[at, BOX], staged[at, KIND] = _corners(scaled.boxes).T, np.where(scaled.scales, RECTANGLE, DEFERRED)
        paints[4, scaled.owners] = scaled.scales
    if quads is not None:
        handles = np.array([materials.image_handle(pixels_of(each)) if each else 0 for each in quads.textures], np.intp)
        at, material = spans(ends - trailing, trailing), handles[quads.texture_index]
        staged[at, BOX], staged[at, COLOR], staged[at, MATERIAL] = _corners(quads.boxes).T, quads.colors, material
        flat = np.bincount(quads.owners[material == 0], minlength=count)
        primitives += flat + (trailing > flat)
    staged[:, SPACE] = rows.repeat(sizes)

    paints[:4] = starts, sizes, sizes, primitives > 1
    for marker in markers:
        marker._generation += 1
    if np.count_nonzero(revised := revise_many(scene, rows, paints, staged)):
        rows, paints = rows[~revised], paints[:, ~revised]
    if len(rows):
        paints[0] += len(edits.entries) // STAGED_BYTES
        del staged  # a buffer cannot grow while an array looks at it
        if edits.entries:
            edits.entries += buffer
        else:
            edits.entries = buffer
        edits.paints.extend(rows, paints)
        for row in helpers.keys() & rows.tolist() if helpers else ():
            edits.removed += helpers.pop(row)


def _corners(boxes: Array) -> Array:
    return np.concatenate((boxes[:2], boxes[:2] + boxes[2:]))
