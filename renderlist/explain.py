"""Answers questions about a render list, for people. It changes nothing, and no frame runs any of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from .base import geometry as geo
from .base.checks import finite, within
from .base.geometry import Array
from .base.help import describe_attributes
from .base.options import DrawCall
from .graph.lenses import Lens
from .resources.material import Blend, Combine, MaterialKey, TextureWrap
from .resources.path import Outline
from .resources.vertex_buffer import triangles_of
from .scene.clips import Clip
from .scene.entries import BLUR_REACH, DEFERRED
from .scene.marker import Entry, Marker, locate, markers_by_row
from .scene.picking import overlapping, to_local
from .scene.render_list import RenderList, scene_of
from .scene.scene import Scene
from .scene.values import read_clip

__all__ = ["Touch", "dump", "entries_at"]

# An entry paints a pixel if it holds the centre or a point near a corner, and covers it if it holds the very corners.
_PROBES = (0.5, 0.5), *product((0.15, 0.85), repeat=2), *product((0.001, 0.999), repeat=2)
_MAX_INDENT, _MAX_NAMES = 40, 4
_REASONS = {
    "first": "it is the first",
    "view": "another view of the frame graph starts",
    "layer": "the target changes to or from an offscreen layer",
    "clip": "barrier: a clip needs a mask",
    "vertex program": "barrier: a vertex program starts or ends",
    "depth test": "barrier: the depth test is switched",
    "backdrop": "barrier: what is behind is read",
    "depth range": "barrier: the depth buffer is used up",
    "pass": "another pass starts",
    "mode": "the depth or colour writes differ",
    "mesh": "a mesh is a call of its own",
    "program": "the program differs",
    "blend": "the blend mode differs",
    "uniforms": "the uniforms differ",
    "texture": "the texture differs",
    "shader": "cheap and costly pieces are drawn apart",
}


@describe_attributes
class Touch(NamedTuple):
    """An entry that paints a pixel, as `entries_at` reports it."""

    entry: Entry
    """The entry that paints the pixel."""
    covered: bool
    """Whether an opaque entry above this one hides it at that pixel."""


def entries_at(render_list: RenderList, x: float, y: float, *, scale: float = 1.0) -> list[Touch]:
    """Return the entries that paint the device pixel at a point of the stage, topmost first.

    Shapes, clips and the alpha of textures count. What programs, filters and masks make of an entry does not.
    """
    scale = within(scale, "scale", 1e-3)
    direct = Lens("", (scale, 0, 0, scale, 0, 0), scale, (0, 0, 0, 0), ())
    return entries_through(render_list, [direct], finite(x, "x"), finite(y, "y"))


def entries_through(render_list: RenderList, lenses: Sequence[Lens], x: float, y: float) -> list[Touch]:
    """As `entries_at`, for a point of the surface and the views that show there, topmost first."""
    if not (0 <= x < render_list.width and 0 <= y < render_list.height):
        return []
    scene = scene_of(render_list)
    scene.update()
    found, covered = [], False
    for lens in lenses:
        left, top = np.floor(x * lens.scale), np.floor(y * lens.scale)
        points = [lens.to_stage((left + dx) / lens.scale, (top + dy) / lens.scale) for dx, dy in _PROBES]
        rows = _near(scene, points)
        if scene.nodes.compositing is not None:
            rows = rows[~scene.labels.in_masks()[scene.entries.marker[rows]]]
        for row in rows[scene.labels.admitted(lens.layers)[scene.entries.marker[rows]]].tolist():
            if any(_alpha(scene, row, point, points[0]) for point in points[:5]):
                found.append(Touch(_entry(scene, row), covered))
                above = _lineage(found[-1].entry.marker) if scene.nodes.compositing else []
                if not (covered or any(each.mask or each.blend is not Blend.OVER for each in above)):
                    covered = all(_alpha(scene, row, point, points[0]) == 1 for point in points)
    return found


def _lineage(marker: Marker) -> list[Marker]:
    markers = [marker]
    while (parent := markers[-1].parent) is not None:
        markers.append(parent)
    return markers


def _near(scene: Scene, points: list[tuple[float, float]]) -> Array:
    """The rows of the entries whose bounds reach these stage points, topmost first."""
    anchors, entries = scene.anchors, scene.entries
    shown = geo.which(anchors.shown[: anchors.size] & (anchors.node[: anchors.size] >= 0))
    inverse = geo.invert(anchors.matrix.take(shown, 1))[0]
    xs, ys, _ = np.array([geo.map_points(inverse, *point) for point in points]).transpose(1, 0, 2)
    regions = np.array([xs.min(0), ys.min(0), xs.max(0), ys.max(0)])
    rows = overlapping(entries.bounds[:, : entries.size], entries.anchor, shown, regions)
    rows = rows[(entries.kind[rows] != DEFERRED) & ~entries.hidden[rows]]
    return np.asarray(rows[np.argsort(-scene.order.keys(entries, rows))])


def dump(
    render_list: RenderList, calls: Sequence[DrawCall] = (), *, name: Callable[[Marker], str] | None = None
) -> str:
    """Return a text that lists the markers and entries in paint order, and then `calls` from `Renderer.explain`.

    `name` says what to call a marker. The list must not have been edited since the calls were made.
    """
    scene = scene_of(render_list)
    scene.update()
    entries, name = scene.entries, name or _owner
    rows = geo.which(entries.kind[: entries.size])
    rank = dict(zip(rows[np.argsort(scene.order.keys(entries, rows))].tolist(), range(len(rows)), strict=True))
    lines = [f"render list {render_list.width:g}x{render_list.height:g}, {len(rows)} entries"]
    stack: list[tuple[Marker | int, int]] = [(render_list.root, -1)]
    while stack:
        item, depth = stack.pop()
        indent = "  " * min(depth + 1, _MAX_INDENT)
        if isinstance(item, int):
            lines.append(f"{indent}#{rank[item]} {_describe_entry(scene, item)}")
            continue
        if depth >= 0:
            lines.append(indent + ", ".join([name(item), *_settings(item)]))
        _, node = locate(item)
        first, count, split = (int(each[node]) for each in (scene.nodes.first, scene.nodes.count, scene.nodes.split))
        before = [row for row in range(first, first + min(split, count)) if row in rank]
        after = [row for row in range(first + split, first + count) if row in rank]
        inside: list[Marker | int] = [*before, *item.children, *after]
        stack += ((each, depth + 1) for each in reversed(inside))
    if calls:
        lines += ["", f"frame, {len(calls)} draw calls", *_frame(scene, calls, rank, name)]
    return "\n".join(lines)


def _frame(
    scene: Scene, calls: Sequence[DrawCall], rank: dict[int, int], name: Callable[[Marker], str]
) -> Iterator[str]:
    before = None
    for number, call in enumerate(calls, 1):
        why = _REASONS.get(call.reason, call.reason)
        if before is None or call.reason in ("view", "layer") or call.view != before.view:
            yield f"  view {call.view}"
            before = None
        if before is None or call.sublist != before.sublist:
            yield "    GPU table" if call.sublist < 0 else f"    sublist {call.sublist}"
        box = "({}, {}, {}, {})".format(*call.box)
        quads = f"{call.quads} quad{'s' * (call.quads > 1)} " if call.quads else ""
        yield f"      call {number}, {call.render_pass} pass, {quads}in {box}: {why}"
        if rows := sorted((row for row in call.rows if row in rank), key=rank.__getitem__):
            markers = list(dict.fromkeys(scene.entries.marker[rows].tolist()))
            names = [name(marker) for row in markers[:_MAX_NAMES] if (marker := markers_by_row(scene)[row])]
            more = f" and {len(markers) - _MAX_NAMES} more" if len(markers) > _MAX_NAMES else ""
            yield f"        {_ranges([rank[row] for row in rows])} of {', '.join(names)}{more}"
        elif call.sublist >= 0:
            yield "        the pictures of offscreen layers"
        before = call


def _ranges(numbers: list[int]) -> str:
    runs = [[pair[1] for pair in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return " ".join(f"#{run[0]}" + f"-{run[-1]}" * (len(run) > 1) for run in runs)


def _owner(marker: Marker) -> str:
    return "marker" if marker.owner is None else repr(marker.owner)


def _entry(scene: Scene, row: int) -> Entry:
    marker = markers_by_row(scene)[int(scene.entries.marker[row])]
    assert marker is not None
    return Entry(marker, int(scene.entries.serial[row]))


def _settings(marker: Marker) -> Iterator[str]:
    matrix = marker.transform
    if matrix.tx or matrix.ty:
        yield f"at ({matrix.tx:g}, {matrix.ty:g})"
    if matrix._replace(tx=0.0, ty=0.0) != type(matrix)():
        yield "transformed"
    if not marker.visible:
        yield "hidden"
    if marker.opacity != 1:
        yield f"opacity {marker.opacity:g}"
    if (clip := marker.clip) is not None:
        yield f"{'path' if clip.outline else 'rounded' if any(clip.radii) else 'box'} clip"
    traits = {
        f"blend {marker.blend.value}": marker.blend is not Blend.OVER,
        "the mask of its parent": marker.is_mask,
        "own perspective": marker.perspective,
        "back hidden": not marker.backface_visible,
    }
    yield from (name for name, found in traits.items() if found)
    scene, row = locate(marker)
    if scene.nodes.layer_kind[row]:
        yield "offscreen layer" + f" with {len(marker.filters)} filters" * bool(marker.filters)


def _describe_entry(scene: Scene, row: int) -> str:
    entries, entry = scene.entries, _entry(scene, row)
    material = entries.materials.items[max(int(entries.material[row]), 0)]
    border, blur = entries.edge[:, row]
    traits = {
        "rounded": entries.radii[:, row].any(),
        f"border {border:g}": border,
        f"blur {blur:g}": blur,
        "texture "
        + " + ".join(f"{each.pixels.width}x{each.pixels.height}" for each in material.layers): material.layers,
        f"blend {material.blend.value}": material.blend is not Blend.OVER,
        "fragment program": material.fragment_program,
        "vertex program": material.vertex_program,
        "depth test": material.depth_test,
        "backdrop": material.backdrop,
        "clipped": entry.clip_stack,
        "hidden": entries.hidden[row],
    }
    box = "({:g}, {:g}, {:g}, {:g})".format(*entries.box[:, row])
    return ", ".join([f"{entry.kind.value} {box} {entry.color}", *(text for text, there in traits.items() if there)])


def _alpha(scene: Scene, row: int, point: tuple[float, float], centre: tuple[float, float]) -> float:
    """How much an entry paints at a stage point. Only 0 and 1 are exact."""
    nodes, entries = scene.nodes, scene.entries
    material, alpha = entries.materials.items[int(entries.material[row])], 1.0
    space = node = int(entries.space[row])
    while node:
        alpha *= nodes.opacity[node] * nodes.visible[node] * (0.5 if nodes.filtered[node] else 1.0)
        if clip := read_clip(scene, node):
            local = _local(scene, node, point, centre, clip.outline is None and not any(clip.radii))
            alpha *= local is not None and clip.contains(*local)
        node = int(nodes.clip_parent[node])
    shape = int(entries.shape[row])
    if shape >= 0 and entries.shapes.is_mesh[shape]:
        point = centre  # triangles are not antialiased
    square = not entries.styled[row] and shape < 0
    if not alpha or (local := _local(scene, space, point, centre, square)) is None:
        return 0.0
    coverage, uv = _coverage(scene, row, *local)
    if material.vertex_program or material.fragment_program or material.backdrop:
        return 0.5 * alpha * (coverage or bool(material.vertex_program))
    unusual = material.blend is not Blend.OVER or material.depth_test
    return float(
        alpha * coverage * entries.color[3, row] / 255 * _texel_alpha(material, uv) * (0.5 if unusual else 1.0)
    )


def _local(
    scene: Scene, node: int, point: tuple[float, float], centre: tuple[float, float], square: bool
) -> tuple[float, float] | None:
    """A point in a node's space. An upright box with square corners goes by the pixel's centre alone."""
    rows = np.array([node])
    matrix = geo.compose(scene.anchors.matrix.take(scene.nodes.anchor[rows], 1), scene.nodes.relative.take(rows, 1))
    if square and (geo.is_upright(matrix) | geo.is_quarter_turn(matrix))[0]:
        point = centre
    x, y, valid = to_local(scene, rows, *point)
    return (float(x[0]), float(y[0])) if valid[0] else None


def _coverage(scene: Scene, row: int, x: float, y: float) -> tuple[float, Array]:
    """Whether the entry's shape holds a point of its space, and the texture coordinates there."""
    entries, point = scene.entries, np.array([x, y])
    box, corners = entries.box[:, row], entries.tex_coords[:, row]
    shape = entries.shapes.items.get(int(entries.shape[row]))
    if shape is not None and not isinstance(shape, Outline):
        vertices, indices, _, _ = triangles_of(shape)
        a, b, c = vertices[indices].reshape(-1, 3, 9).transpose(1, 2, 0)
        weights = np.array([(p[0] - x) * (q[1] - y) - (q[0] - x) * (p[1] - y) for p, q in ((b, c), (c, a), (a, b))])
        area = weights.sum(0)
        hits = geo.which((weights * area >= 0).all(0) & (area != 0))
        if not len(hits):
            return 0.0, point
        vertex = np.array([a, b, c])[:, :, hits[-1]].T @ weights[:, hits[-1]] / area[hits[-1]]
        return round(float(vertex[8]), 4), vertex[3:5]
    uv = corners[:2] + (corners[2:] - corners[:2]) * (point - box[:2]) / np.maximum(box[2:] - box[:2], 1e-30)
    if shape is not None:
        return float(shape.contains(x, y)), uv
    border, blur = entries.edge[:, row].tolist()

    def holds(outset: float) -> bool:
        edges = box + np.array([-outset, -outset, outset, outset])
        radii = np.maximum(entries.radii[:, row] + (outset if entries.radii[:, row].any() else 0), 0)
        return Clip(tuple(edges.tolist()), tuple(radii.tolist())).contains(x, y)

    reach = BLUR_REACH * blur
    if not holds(reach) or (border and holds(-border - reach)):
        return 0.0, uv
    return (0.5 if blur and (border or not holds(-reach)) else 1.0), uv


def _texel_alpha(material: MaterialKey, uv: Array) -> float:
    if all(layer.pixels.opaque for layer in material.layers):
        return 1.0
    layer = material.layers[0]
    if len(material.layers) > 1 or layer.combine is not Combine.MODULATE or layer.pixels.data is None:
        return 0.5
    uv = np.append(uv, 1) @ np.reshape(layer.transform, (3, 2))
    if layer.radial:
        uv = np.array([np.hypot(*uv), 0.5])
    if layer.wrap is not TextureWrap.CLAMP:
        uv = uv % 1 if layer.wrap is TextureWrap.REPEAT else 1 - abs(uv % 2 - 1)
    size = np.array([layer.pixels.width, layer.pixels.height])
    column, line = np.clip(uv * size, 0, size - 1).astype(int)
    return float(layer.pixels.data[line, column, 3] / 255)
