"""Reads what a render list shows as a flat sequence in paint order, and copies parts of that to a new list.

A `Section` is followed by its entries and by its children's sections, so any subtree is a slice. Everything is given
on the stage. A frame must have been drawn since the last edit. No frame runs any of this.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from ..base import geometry as geo
from ..base.color import Color
from ..base.geometry import NOWHERE, Array, Box
from ..base.matrix import UNIT, Matrix
from ..resources.material import MaterialKey
from ..resources.outline import Outline
from ..resources.vertex_buffer import VertexBuffer
from .clips import ClipStack
from .entries import DEAD, DEFERRED
from .marker import Marker, markers_by_row
from .painter import Painter
from .render_list import RenderList, scene_of
from .scene import Scene
from .values import read_transform


class Primitive(NamedTuple):
    """An entry. `matrix` takes `box` or `shape` to the stage, and is None under perspective."""

    matrix: Matrix | None
    bounds: Box
    box: Box
    shape: Outline | VertexBuffer | None
    color: Color
    material: MaterialKey
    tex_coords: tuple[float, ...]
    radii: tuple[float, ...]
    border: float
    blur: float
    kind: int
    #: The painter's state, in its marker's space.
    modelview: Matrix
    clip_stack: ClipStack | None


@dataclass(slots=True, eq=False, repr=False)
class Section:
    """A marker. `stop` is the index after the last of its contents, and `bounds` holds all that they paint."""

    marker: Marker
    parent: Section | None
    matrix: Matrix | None
    stop: int = 0
    bounds: Box = NOWHERE


Item: TypeAlias = Primitive | Section


def read(render_list: RenderList) -> list[Item]:
    """What is hidden or off the stage is left out. The first item is the root's section."""
    scene = scene_of(render_list)
    scene.update()
    nodes, markers = scene.nodes, markers_by_row(scene)
    rows, bounds = _shown(scene, (0.0, 0.0, render_list.width, render_list.height))
    owned: dict[int, list[tuple[int, Primitive]]] = {}
    for row, owner, primitive in zip(
        rows.tolist(), scene.entries.marker[rows].tolist(), _primitives(scene, rows, bounds), strict=True
    ):
        owned.setdefault(owner, []).append((row, primitive))
    needed = {0}
    for row in owned:
        while row not in needed:
            needed.add(row)
            row = int(nodes.parent[row])
    matrices = dict(zip(needed, _matrices(scene, np.array(list(needed))), strict=True))

    items: list[Item] = []
    section: Section | None = None
    # None ends a section.
    pending: list[Marker | Primitive | None] = [markers[0]]
    while pending:
        if isinstance(item := pending.pop(), Marker):
            items.append(section := Section(item, section, matrices[item._row]))
            own, split = owned.get(item._row, []), nodes.first[item._row] + nodes.split[item._row]
            pending += None, *(primitive for row, primitive in reversed(own) if row >= split)
            pending += [child for child in reversed(item.children) if child._row in needed]
            pending += [primitive for row, primitive in reversed(own) if row < split]
            continue
        assert section is not None
        if item is not None:
            items.append(item)
            section.bounds = geo.hull((section.bounds, item.bounds))
            continue
        section.stop, row = len(items), section.marker._row
        if row in nodes.filters:
            section.bounds = tuple(scene.anchors.output[:, nodes.anchor[row]].tolist())
        if section.parent is not None:
            section.parent.bounds, section = geo.hull((section.parent.bounds, section.bounds)), section.parent
    return items


def _shown(scene: Scene, stage: Box) -> tuple[Array, Array]:
    """The rows of the entries that can show, and their bounds on the stage."""
    nodes, anchors, entries = scene.nodes, scene.anchors, scene.entries
    kind = entries.kind[: entries.size]
    rows = geo.which((kind != DEAD) & (kind != DEFERRED) & ~entries.hidden[: entries.size])
    rows = rows[geo.has_area(entries.bounds[:, rows]) & anchors.seen[entries.anchor[rows]]]
    anchor = entries.anchor[rows]
    bounds = geo.intersect(geo.map_boxes(anchors.matrix[:, anchor], entries.bounds[:, rows]), anchors.window[:, anchor])
    # A filter can bring into view what lies outside it.
    layer, is_filtered = anchors.layer[anchor], np.zeros(len(rows), bool)
    while nodes.filters and layer.any():
        is_filtered |= np.isin(anchors.node[layer], list(nodes.filters))
        layer = np.where(layer > 0, anchors.layer[anchors.parent[layer]], 0)
    kept = geo.has_area(bounds) & (geo.overlaps(bounds, stage) | is_filtered)
    return rows[kept], bounds[:, kept]


def _matrices(scene: Scene, rows: Array) -> list[Matrix | None]:
    nodes = scene.nodes
    found = geo.compose(scene.anchors.matrix.take(nodes.anchor[rows], 1), nodes.relative.take(rows, 1))
    tilted = geo.in_perspective(found).tolist()
    return [None if is_tilted else Matrix(*each) for each, is_tilted in zip(found[:6].T.tolist(), tilted, strict=True)]


def _primitives(scene: Scene, rows: Array, bounds: Array) -> list[Primitive]:
    nodes, entries, found = scene.nodes, scene.entries, []
    columns = (each[:, rows].T.tolist() for each in (entries.box, entries.color, entries.tex_coords, entries.radii))
    handles = (each[rows].tolist() for each in (entries.kind, entries.material, entries.shape, entries.space))
    matrices, edges = _matrices(scene, entries.space[rows]), entries.edge[:, rows].T.tolist()
    for matrix, seen, edge, box, color, uv, radii, kind, material, shape, space in zip(
        matrices, bounds.T.tolist(), edges, *columns, *handles, strict=True
    ):
        modelview, stack = UNIT, None
        if nodes.helper[space]:
            modelview = read_transform(nodes, space)
            stack = nodes.clip_stacks.get(space) or nodes.clip_stacks.get(int(nodes.clip_parent[space]))
        look = Color(*color), entries.materials.items[material], tuple(uv), tuple(radii), edge[0], edge[1]
        outline = entries.shapes.items.get(shape)
        found.append(Primitive(matrix, tuple(seen), tuple(box), outline, *look, kind, modelview, stack))
    return found


def outline_arrays(outline: Outline) -> tuple[Array, Array]:
    """Its points and their kinds, as `resources.outline` describes them."""
    return outline._points, outline._kinds


def excerpt(
    items: Sequence[Item], part: range, parent: Section | None, box: Box, size: tuple[float, float]
) -> tuple[RenderList, Box]:
    """A list that shows a box of `items[part]`, and the box of the stage that it covers, which may be larger.

    The part starts inside `parent`. Of the sections round it, only the transforms apply.
    """
    above = []
    while parent is not None and parent.parent is not None:
        above.append(parent.marker)
        parent = parent.parent
    chosen, index = list[int](), part.start
    while index < part.stop:
        item = items[index]
        # All that is under a filter can reach the box.
        if isinstance(item, Section) and item.marker.filters and geo.box_area(geo.meet(item.bounds, box)):
            chosen += range(index, min(item.stop, part.stop))
            index = item.stop
        elif geo.box_area(geo.meet(item.bounds, box)):
            chosen.append(index)
            index += 1
        else:
            index = item.stop if isinstance(item, Section) else index + 1
    # Perspective depends on the size of the stage, and on the place in it.
    if any(not each.transform.is_flat for each in above) or any(_has_depth(items[each]) for each in chosen):
        box = 0.0, 0.0, *size
    copy = RenderList(box[2] - box[0], box[3] - box[1])
    painter, marker = Painter(copy), copy.root.add_child()
    marker.place(-box[0], -box[1])
    for each in reversed(above):
        _copy_view(each, marker := marker.add_child())
    painter.push_marker(marker)
    stops: list[int] = []
    for index in chosen:
        while stops and stops[-1] <= index:
            stops.pop()
            painter.pop_marker()
        if isinstance(item := items[index], Section):
            painter.push_marker(_copy_marker(item.marker, painter._recording.marker, is_first=not stops))
            stops.append(item.stop)
        else:
            _copy_entry(item, painter)
    for _ in range(len(stops) + 1):
        painter.pop_marker()
    return copy, box


def _has_depth(item: Item) -> bool:
    if isinstance(item, Section):
        return not item.marker.transform.is_flat
    return not item.modelview.is_flat or isinstance(item.shape, VertexBuffer)


def _copy_view(source: Marker, copy: Marker) -> None:
    copy.transform, copy.perspective = source.transform, source.perspective


def _copy_marker(source: Marker, under: Marker, is_first: bool) -> Marker:
    copy = under.add_mask() if source.is_mask and not is_first else under.add_child()
    if source.parent is not None:
        _copy_view(source, copy)
        copy.opacity, copy.clip, copy.filters = source.opacity, source.clip, source.filters
        copy.redirect, copy.blend = source.redirect, source.blend
        if source.mask is not None:
            copy.add_mask()  # it hides everything, unless its contents follow and replace it
    return copy


def _copy_entry(entry: Primitive, painter: Painter) -> None:
    painter.modelview, painter.clip_stack = entry.modelview, entry.clip_stack
    detail = *entry.tex_coords, *entry.radii, entry.border, entry.blur
    painter._add_entry(entry.kind, entry.box, entry.color, entry.material, entry.shape, detail)
