"""Records many markers in one pass over arrays, for a toolkit that knows what each of them would paint."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from operator import attrgetter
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
from .revision import comparable_ones, revise_many

# All of a staged entry but its box and its colour.
_PLAIN = (0.0, 0.0, 1.0, 1.0, *(0.0,) * 6, RECTANGLE, 0, -1, 0)
#: The staged entry that each quad starts as: a plain rectangle that shows all of its texture.
BLANK = np.frombuffer(pack_entry(*(0,) * 8, *_PLAIN))[None]
_QUAD_LINES = *range(BOX.start, COLOR.stop), MATERIAL
_row = attrgetter("_row")


class Fragment(NamedTuple):
    """Entries that any marker of their list can take. They are good until the list's next update."""

    data: bytes = b""
    primitives: int = 0


class Quads(NamedTuple):
    """`counts` rectangles for each of `owners`, in turn. Those of one owner that show pictures do not overlap.

    `values` (9, n) is x0, y0, x1, y1, the colour, and the image handle, which is 0 for a flat colour.
    """

    owners: Array
    counts: Array
    values: Array


class Scaled(NamedTuple):
    """What `Painter.pixel_scale` records, for the markers with these indices. A scale of 0 waits to be seen.

    `boxes` (4, n) is x0, y0, x1, y1.
    """

    owners: Array
    boxes: Array
    scales: Array


def take_fragment(painter: Painter) -> Fragment:
    """End a recording that used no transform and no clip, and leave its marker as it was."""
    recording = painter._open[-1]
    painter._unwind(len(painter._open) - 1)
    return Fragment(bytes(recording.data), recording.primitives)


@lru_cache(maxsize=256)
def flat_fragment(width: float, height: float, color: Color, radius: float | tuple[float, ...] | None) -> Fragment:
    """A rectangle of one colour at the origin."""
    if not radius:
        return Fragment(pack_entry(0.0, 0.0, width, height, *color, *_PLAIN), 1)
    radii = corner_radii(radius, width, height)
    return Fragment(pack_entry(0.0, 0.0, width, height, *color, *_PLAIN[:4], *radii, *_PLAIN[8:]), 1)


def pixel_scales(render_list: RenderList, markers: Sequence[Marker]) -> list[float]:
    """What `Painter.pixel_scale` would answer for each marker, with 0 for None."""
    nodes, exposures = render_list._scene.nodes, render_list._exposures
    rows = np.fromiter(map(_row, markers), np.intp, len(markers))
    scales: list[float] = (nodes.scale.take(rows, mode="clip") * (rows < nodes.size)).tolist()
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


def glyph_handle(render_list: RenderList, texture: Texture) -> int:
    """The image handle of a glyph. The list may keep it after its last entry has gone."""
    materials = render_list._scene.entries.materials
    handle = materials.image_handle(pixels_of(texture))
    materials.lingers[handle] = True
    return handle


def image_serials(render_list: RenderList) -> Array:
    """By image handle, a number that stays the same for as long as the handle stands for one picture."""
    return render_list._scene.entries.materials.serial


def record_many(
    render_list: RenderList,
    markers: Sequence[Marker],
    fragments: dict[int, Fragment],
    scaled: Scaled | None,
    quads: Quads | None,
) -> None:
    """Give each marker its fragment, its scaled bounds and then its quads, as far as there are any for its index."""
    scene, count = render_list._scene, len(markers)
    edits, helpers = scene.edits, scene.nodes.helpers
    rows = np.fromiter(map(_row, markers), np.intp, count)
    paints, leading = _paints(count, fragments, scaled, quads)
    starts, sizes = paints[:2].astype(np.intp)
    ends = starts + sizes
    revised = comparable_ones(scene, rows, paints)

    # A column for each entry. The memory is laid out as the tables have it, or else as the edits do.
    if is_direct := revised is not None and np.count_nonzero(revised) == count:
        staged = BLANK.T.repeat(ends[-1], 1)
    else:
        staged = np.frombuffer(buffer := bytearray(BLANK.data) * int(ends[-1])).reshape(-1, STAGED_WIDTH).T
    if fragments:
        painted, data = np.fromiter(fragments, np.intp), b"".join([each.data for each in fragments.values()])
        staged[:, spans(starts[painted], leading[painted])] = np.frombuffer(data).reshape(-1, STAGED_WIDTH).T
    if scaled is not None:
        at = (starts + leading)[scaled.owners]
        staged[BOX, at], staged[KIND][at] = scaled.boxes, np.where(scaled.scales, RECTANGLE, DEFERRED)
    if quads is not None:
        at = spans(ends[quads.owners] - quads.counts, quads.counts)
        for line, values in zip(_QUAD_LINES, quads.values, strict=True):
            staged[line][at] = values
    staged[SPACE] = rows.repeat(sizes)

    for marker in markers:
        marker._generation += 1
    if is_direct:
        return revise_many(scene, rows, paints, staged.T)
    if revised is not None:
        revise_many(scene, rows[revised], paints[:, revised], staged.T)
        rows, paints = rows[~revised], paints[:, ~revised]
    paints[0] += len(edits.entries) // STAGED_BYTES
    del staged  # a buffer cannot grow while an array looks at it
    if edits.entries:
        edits.entries += buffer
    else:
        edits.entries = buffer
    edits.paints.extend(rows, paints)
    for row in helpers.keys() & rows.tolist() if helpers else ():
        edits.removed += helpers.pop(row)


def _paints(
    count: int, fragments: dict[int, Fragment], scaled: Scaled | None, quads: Quads | None
) -> tuple[Array, Array]:
    """The columns of `Edits.paints` for these recordings, and how many entries of each are its fragment's."""
    (leading, primitives), paints = np.zeros((2, count), np.intp), np.zeros((5, count))
    if fragments:
        painted, (data, counted) = np.fromiter(fragments, np.intp), zip(*fragments.values(), strict=True)
        leading[painted], primitives[painted] = np.fromiter(map(len, data), np.intp) // STAGED_BYTES, counted
    sizes = leading.copy()
    if scaled is not None:
        sizes[scaled.owners] += 1
        paints[4][scaled.owners] = scaled.scales
    if quads is not None:
        sizes[quads.owners] += quads.counts
        flat: Array | int = 0
        if np.count_nonzero(handles := quads.values[-1]) < len(handles):
            flat = np.bincount(quads.owners.repeat(quads.counts)[handles == 0], minlength=count)[quads.owners]
        primitives[quads.owners] += flat + (quads.counts > flat)
    paints[0], paints[1:3], paints[3] = sizes.cumsum() - sizes, sizes, primitives > 1
    return paints, leading
