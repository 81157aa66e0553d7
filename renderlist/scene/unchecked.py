"""Edits for a toolkit: most take many markers or entries at once, and none checks its arguments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any

import numpy as np

from ..base import geometry as geo
from ..base import siblings
from ..base.color import Color
from ..base.geometry import Array
from ..base.matrix import Matrix
from ..resources.texture import Pixels, Texture, pixels_of, texture_from
from .entries import BOX, COLOR, MATERIAL, SPACE
from .marker import Marker
from .marker_array import MarkerArray
from .nodes import AUTO
from .painter import Painter
from .recordings import BLANK
from .render_list import RenderList

#: In place of an image handle: a box of one colour, and a box that can be picked but draws nothing.
FLAT, NO_ENTRY = 0, -1

# The tree

#: `add_child(marker, owner, index)` is `Marker.add_child` for an index that is known to be in range.
add_child: Callable[[Marker, Any, int | None], Marker] = Marker._new_child


def add_children(marker: Marker, owners: Sequence[siblings.Sibling]) -> list[Marker]:
    """Give a new, childless marker a child for each owner. The owners are siblings, in order."""
    return marker._first_children(owners)


def child_at(marker: Marker, index: int) -> Marker | None:
    """None if the marker has no children."""
    return marker._children[index] if marker._children else None


def reorder(marker: Marker, children: list[Marker], moved: Sequence[Marker]) -> bool:
    """Put a marker's children in another order, without a visit to their descendants. Returns whether that was done.

    It is not if it has other children now, or had others at the last update. Those not in `moved` keep their order.
    """
    scene, own = marker._scene, marker._children or ()
    if scene.labels.hinted or len(children) != len(own) or any([child._unplaced for child in children]):
        return False
    nodes, rows = scene.nodes, np.array([child._row for child in children])
    first, stop, opens = nodes.opens.item(marker._row) + 1, nodes.closes.item(marker._row), nodes.opens[rows]
    if len(inner := scene.order.tokens[geo.spans(opens, nodes.closes[rows] - opens + 1)]) != stop - first:
        return False
    marker._children = children
    siblings.number(children)
    scene.order.tokens = scene.order.tokens.copy()  # others tell a new order by its identity
    scene.order.tokens[first:stop] = inner
    for places, side in ((nodes.opens, 0), (nodes.closes, 1)):
        at = geo.which(inner & 1 == side)
        places[inner[at] >> 1] = at + first
    # This has their subtrees resolved and drawn again, as after any other move in the tree.
    scene.edits.filters.update([child._row for child in moved])
    return True


def owners_within(marker: Marker) -> list[Any]:
    """The owners of a marker and of all its descendants."""
    return [each.owner for each in marker._subtree()] if marker._children else [marker.owner]


# Writing many markers


def place_many(render_list: RenderList, moves: list[Any]) -> None:
    """Make transforms translations. `moves` is flat: marker, x, y, marker, x, y and so on."""
    scene, items = render_list._scene, iter(moves)
    staged, z_parts = scene.edits.transforms, scene.nodes.z_parts
    data, pack = staged.data, staged.pack
    for marker, x, y in zip(items, items, items, strict=True):
        if z_parts and marker._row in z_parts:
            marker.transform = Matrix.translation(x, y)
        else:
            data += pack(marker._row, 1.0, 0.0, 0.0, 1.0, x, y)


def pose_many(render_list: RenderList, poses: list[Any]) -> None:
    """`poses` is flat, with three items for each: marker, 2D affine, opacity. None leaves either as it is.

    A marker that is given an opacity is drawn offscreen if its parts may overlap.
    """
    scene, items = render_list._scene, iter(poses)
    transforms, opacities, redirects = scene.edits.transforms, scene.edits.opacities, scene.edits.redirects
    for marker, affine, opacity in zip(items, items, items, strict=True):
        row = marker._row
        if affine is not None and row in scene.nodes.z_parts:
            marker.transform = Matrix(*affine)
        elif affine is not None:
            transforms.data += transforms.pack(row, *affine)
        if opacity is not None:
            opacities.data += opacities.pack(row, opacity)
            redirects.data += redirects.pack(row, AUTO)


def set_size(marker: Marker, width: float, height: float) -> None:
    """Give a marker a hit box at its origin."""
    staged = marker._scene.edits.hit_boxes
    staged.data += staged.pack(marker._live(), 0.0, 0.0, width, height)


def record_boxes(render_list: RenderList, boxes: list[Any]) -> None:
    """Give markers that were never recorded a position, a hit box, and one entry that fills it.

    `boxes` is flat, with six items for each: marker, x, y, (width, height), image handle, colour.
    """
    edits, items = render_list._scene.edits, iter(boxes)
    moves, pack_move = edits.transforms.data, edits.transforms.pack
    fills, pack_fill = edits.boxes.data, edits.boxes.pack
    for marker, x, y, (width, height), image, (red, green, blue, alpha) in zip(*[items] * 6, strict=True):
        moves += pack_move(marker._row, 1.0, 0.0, 0.0, 1.0, x, y)
        fills += pack_fill(marker._row, width, height, image, red, green, blue, alpha)


def image_handle(render_list: RenderList, texture: Texture) -> int:
    """What `record_boxes` takes for a texture. It is good until the list's next update."""
    return render_list._scene.entries.materials.image_handle(pixels_of(texture))


class MarkerBatch(MarkerArray):
    """A `MarkerArray` whose markers can come and go without a visit to the others."""

    def splice(self, added: list[Marker], keep: Array | None) -> None:
        """Append markers, and then keep those of all that the mask `keep` names. None keeps all."""
        self._rows = np.concatenate((self._rows, np.array([marker._row for marker in added], np.intp)))
        self._markers += added
        if keep is not None:
            self._markers, self._rows = list(compress(self._markers, keep.tolist())), self._rows[keep]

    def stage_boxes(self) -> Array:
        """The stage bounds of the markers' hit boxes, unclipped: x0, y0, x1, y1, of shape (4, n)."""
        if not self._markers:
            return np.empty((4, 0))
        scene = self._markers[0]._scene
        scene.update()
        nodes, rows = scene.nodes, self._current_rows()
        matrix = geo.compose(scene.anchors.matrix.take(nodes.anchor[rows], 1), nodes.relative.take(rows, 1))
        x0, y0, x1, y1 = nodes.hit_box.take(rows, 1)
        corners = np.array([geo.map_points(matrix, x, y)[:2] for x in (x0, x1) for y in (y0, y1)])
        return np.concatenate((corners.min(0), corners.max(0)))


# Recording


def end_recording(painter: Painter) -> bool:
    """Abandon whatever the painter still has open. Returns whether there was anything."""
    if not painter._open:
        return False
    painter._unwind()
    return True


def glyphs(painter: Painter, boxes: Array, colors: Array, textures: list[Texture]) -> None:
    """As `Painter.rectangles` with `disjoint` and a texture for each."""
    recording = painter._recording
    if recording.depth_test or type(recording.source) is not Color:
        return painter.rectangles(boxes, colors=colors, textures=textures, disjoint=True)
    rows = BLANK.repeat(len(boxes), 0)
    rows[:, BOX], rows[:, COLOR], rows[:, SPACE] = boxes, colors, recording.space()
    rows[:, 2:4] += boxes[:, :2]
    materials = recording.scene.entries.materials
    handles = {each: materials.image_handle(pixels_of(each)) for each in dict.fromkeys(textures)}
    materials.lingers[list(handles.values())] = True
    rows[:, MATERIAL] = np.fromiter(map(handles.__getitem__, textures), float, len(textures))
    recording.data += rows.data
    recording.primitives += 1


def white_texture(coverage: Array) -> Texture:
    """White with the alpha of a uint8 array of shape (height, width), which must not be empty."""
    height, width = coverage.shape
    return texture_from(Pixels(width, height, coverage.repeat(4).reshape(height, width, 4)))


def expect_small_edit(painter: Painter) -> None:
    """Say that this recording is likely to repeat most of the last one, so that only the difference is redrawn."""
    painter._recording.repeats = True
