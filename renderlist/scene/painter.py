"""The painter: immediate-mode calls that are recorded into a render list."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..base.checks import numbers, within
from ..base.color import TRANSPARENT, WHITE, Color
from ..base.errors import InvalidValueError, UsageError
from ..base.geometry import EVERYWHERE, NOWHERE, Box, meet, subtract
from ..resources.material import PLAIN, LayerState, Material, MaterialKey, freeze
from ..resources.path import Path, corner_radii, outline_of
from ..resources.stroke import MAX_EXTENT
from ..resources.tessellate import tessellate
from ..resources.texture import Texture, pixels_of
from ..resources.trace import line_points, trace_of
from ..resources.vertex_buffer import VertexBuffer, color_rows, rows_of, triangles_of
from . import entries as layout
from .clips import Clip
from .entries import DEFERRED, PATH, POLYGON, RECTANGLE, VERTEX_BUFFER, pack_entry
from .painter_state import PainterState
from .painter_state import Source as Source

_WHOLE = (0.0, 0.0, 1.0, 1.0)
_SQUARE = (0.0, 0.0, 0.0, 0.0)


class Painter(PainterState):
    """Records primitives, such as rectangles and paths, into the markers of a `RenderList`.

    An actor's `paint` is given a painter that is ready to use. Elsewhere, paint inside `with painter.marker():`. Each
    recording starts with a white source, no transform, no clip and no depth test. A primitive is filled with its
    `source` argument, or else with `painter.source`: a colour, a `Texture` or a `Material`.
    """

    # What is in view

    def pixel_scale(self, x: float, y: float, width: float, height: float) -> float | None:
        """Return the number of device pixels to a unit of the marker, for content that is made at that scale.

        None means that the given rectangle has not been in view yet, so paint nothing. You are asked to paint again, by
        `paint` or the list's `on_scrap`, when it comes into view and whenever it is seen at another scale.
        """
        recording, render_list = self._recording, self._lists[-1]
        if render_list.on_scrap is None:
            return 1.0
        nodes, row = recording.scene.nodes, recording.marker._row
        exposure = render_list._exposures.get(recording.marker)
        known = exposure[0] if exposure else nodes.scale.item(row) if row < nodes.size else 0.0
        recording.scale = known
        # The bounds stay in the list either way: at this scale, there may be nothing to paint.
        self._add_entry(RECTANGLE if known else DEFERRED, _box(x, y, width, height), TRANSPARENT, PLAIN, counts=False)
        return known or None

    def in_view(self, x: float, y: float, width: float, height: float) -> bool:
        """Return whether this recording was asked for because the rectangle has come into view.

        If not, you are asked to paint again, by `paint` or the list's `on_scrap`, once it does. Use this to put off
        costly work.
        """
        render_list = self._lists[-1]
        if render_list.on_scrap is None or self._recording.marker in render_list._exposures:
            return True
        self._add_entry(DEFERRED, _box(x, y, width, height), TRANSPARENT, PLAIN, counts=False)
        return False

    def visible_part(self, x: float, y: float, width: float, height: float) -> Box | None:
        """Return the part of a rectangle that is worth painting now, as x0, y0, x1, y1, or None if no part is.

        That is what was last in view, and half as much again on each side, in the marker's coordinates. You are asked
        to paint again, by `paint` or the list's `on_scrap`, when the rest comes into view.
        """
        recording, render_list, whole = self._recording, self._lists[-1], _box(x, y, width, height)
        if render_list.on_scrap is None:
            return whole
        parts = recording.scene.nodes.parts
        if exposure := render_list._exposures.get(recording.marker):
            _, x0, y0, x1, y1 = exposure
            across, down = (x1 - x0) / 2, (y1 - y0) / 2
            parts[recording.marker._row] = x0 - across, y0 - down, x1 + across, y1 + down
        part = meet(whole, parts.get(recording.marker._row, NOWHERE))
        for rest in subtract(whole, part):
            self._add_entry(DEFERRED, rest, TRANSPARENT, PLAIN, counts=False)
        return part if part[0] < part[2] and part[1] < part[3] else None

    def may_draft(self) -> bool:
        """Return whether a rough picture will do, because a window shows new content here in frame after frame.

        If so, you are asked for the exact picture, by `paint` or the list's `on_scrap`, as soon as the changes stop.
        """
        recording, render_list = self._recording, self._lists[-1]
        if render_list.on_scrap is None or render_list._exposures:
            return False
        return recording.scene.drafts.offer_draft(recording.marker)

    # Primitives

    def rectangle(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        source: Source | None = None,
        *,
        corner_radius: float | Sequence[float] = 0,
        tex_coords: Sequence[float] = _WHOLE,
        border: float = 0,
        blur: float = 0,
    ) -> None:
        """Fill a rectangle. Upright and with square corners, it covers the pixels whose centres it holds.

        `corner_radius` is one radius, or four from the top left clockwise. `tex_coords` is u0, v0, u1, v1.
        `border` fills only a band that wide inside the edge. `blur` softens the shape with a Gaussian of
        that standard deviation, as for a shadow.
        """
        box = _box(x, y, width, height)
        color, material = self._resolve(source)
        radii = (
            _SQUARE if type(corner_radius) is int and not corner_radius else corner_radii(corner_radius, width, height)
        )
        if tex_coords is not _WHOLE:
            tex_coords = numbers(tex_coords, 4, "tex_coords")
        if border or blur:
            border, blur = within(border, "border"), within(blur, "blur")
            if material.vertex_program:
                raise InvalidValueError("a rectangle with a vertex program can have no border and no blur")
        if material.vertex_program:
            mesh = tessellate(Path().rectangle(x, y, width, height, radii), box, tex_coords)
            self._add_entry(RECTANGLE, EVERYWHERE, color, material, mesh)
        else:
            self._add_entry(RECTANGLE, box, color, material, None, (*tex_coords, *radii, border, blur))

    def rectangles(
        self,
        rectangles: Any,
        source: Source | None = None,
        *,
        colors: Any = None,
        corner_radius: Any = 0,
        tex_coords: Any = None,
        textures: Sequence[Texture] = (),
        texture_index: Any = None,
        disjoint: bool = False,
        rotations: Any = None,
    ) -> None:
        """Fill many rectangles, from an (n, 4) array of x, y, width, height. Each is an entry.

        `colors` (n, 3 or 4) replaces the source's colour; `corner_radius` may have shape (n,) and `tex_coords`
        (n, 4). Rectangle i shows `textures[texture_index[i]]`, or `textures[i]`, in place of the source's layers.
        `disjoint` promises that they do not overlap, which spares a faded marker its offscreen layer.
        `rotations`, one number or (n,), turns each about its centre, clockwise in degrees; at most 200,000 at a time.
        """
        boxes = rows_of(rectangles, (4,), "rectangles")
        count = len(boxes)
        radius = None
        if np.ndim(corner_radius) or corner_radius:
            radius = rows_of(
                np.reshape(corner_radius, (-1, 1)), (1,), "corner_radius", count if np.ndim(corner_radius) else 1
            )
        if np.count_nonzero(boxes[:, 2:] < 0) or (radius is not None and radius.min(initial=0) < 0):
            raise InvalidValueError("rectangles must have no negative width, height or corner radius")
        color, material = self._resolve(source)
        if material.vertex_program:
            raise InvalidValueError("rectangles() takes no vertex program; use a VertexBuffer")
        recording, rows = self._recording, np.zeros((count, layout.STAGED_WIDTH))
        rows[:, layout.BOX] = boxes
        rows[:, 2:4] += boxes[:, :2]
        rows[:, layout.COLOR] = color if colors is None else color_rows(colors, count).round()
        rows[:, layout.TEX_COORDS] = _WHOLE if tex_coords is None else rows_of(tex_coords, (4,), "tex_coords", count)
        if radius is not None:
            rows[:, layout.RADII] = np.minimum(radius, boxes[:, 2:].min(1, keepdims=True) / 2)
        rows[:, layout.MATERIAL] = self._material_handles(material, textures, texture_index, count)
        rows[:, layout.KIND], rows[:, layout.SHAPE], rows[:, layout.SPACE] = RECTANGLE, -1, recording.space()
        if rotations is not None and count:
            from .turning import turned_spaces

            half = boxes[:, 2:] / 2
            rows[:, layout.SPACE] = turned_spaces(recording, boxes[:, :2] + half, rotations)
            rows[:, :2], rows[:, 2:4] = -half, half
        recording.data += rows.data
        recording.primitives += min(count, 1) if disjoint else count

    def polygon(self, points: Any, source: Source | None = None, *, colors: Any = None, tex_coords: Any = None) -> None:
        """Fill the polygon through an (n, 2) array of points.

        With `colors` or `tex_coords` for each point, or (n, 3) points, it is a fan of triangles from the first
        point, and is not antialiased.
        """
        array = rows_of(points, (2, 3), "points")
        if len(array) < 3:
            raise InvalidValueError(f"a polygon needs at least 3 points, not {len(array)}")
        if colors is None and tex_coords is None and array.shape[1] == 2:
            self._fill(POLYGON, Path().polygon(array), source)
        else:
            self._mesh(POLYGON, VertexBuffer(array, colors=colors, tex_coords=tex_coords, mode="triangle-fan"), source)

    def polyline(self, points: Any, source: Source | None = None, *, width: float = 1.0) -> None:
        """Draw a line with round joins and ends through an (n, 2) array of points. A point with a NaN leaves a gap.

        Where x only rises or only falls, as in a chart, the number of points hardly matters.
        """
        trace = trace_of(line_points(points), within(width, "width", 0.0, MAX_EXTENT), self.may_draft())
        color, material = self._resolve(source)
        if material.vertex_program:
            raise InvalidValueError("polyline() takes no vertex program; fill a stroked Path")
        if trace is not None:
            self._add_entry(PATH, trace.bounds, color, material, trace)

    def vertex_buffer(self, buffer: VertexBuffer, source: Source | None = None) -> None:
        """Draw the triangles of a `VertexBuffer`. Their colours multiply the source's."""
        if not isinstance(buffer, VertexBuffer):
            raise InvalidValueError(f"expected a VertexBuffer, not {buffer!r}")
        self._mesh(VERTEX_BUFFER, buffer, source)

    def fill(self, path: Path, source: Source | None = None) -> None:
        """Fill a path, with antialiased edges. A texture is stretched over the path's bounds."""
        if not isinstance(path, Path):
            raise InvalidValueError(f"expected a Path, not {path!r}")
        self._fill(PATH, path, source)

    def _resolve(self, source: Source | None) -> tuple[Color, MaterialKey]:
        recording = self._recording
        if source is None:
            source = recording.source
        if isinstance(source, Color):
            color, material = source, PLAIN
        elif isinstance(source, Material):
            color, material = freeze(source)
        elif isinstance(source, Texture):
            color, material = WHITE, recording.scene.entries.materials.image_key(pixels_of(source))
        else:
            color, material = Color.parse(source), PLAIN
        if self._framebuffers and any(layer.pixels.scene in self._lists for layer in material.layers):
            raise UsageError("a framebuffer's texture cannot be used before its pop_framebuffer")
        return color, material._replace(depth_test=True) if recording.depth_test else material

    def _material_handles(self, material: MaterialKey, textures: Sequence[Texture], index: Any, count: int) -> Any:
        materials = self._recording.scene.entries.materials
        intern = materials.intern
        if not len(textures):
            return intern(material)
        index = np.arange(len(textures)) if index is None else np.asarray(index)
        if index.shape != (count,) or (
            count and (index.dtype.kind not in "iu" or not 0 <= index.min() <= index.max() < len(textures))
        ):
            raise InvalidValueError(f"each of the {count} rectangles needs one of the {len(textures)} textures")
        if material is PLAIN:
            return np.array([materials.image_handle(pixels_of(each)) for each in textures])[index.astype(np.intp)]
        settings, rest = material.layers[0][1:] if material.layers else (), material[1:]
        handles = [intern(MaterialKey((LayerState(pixels_of(each), *settings),), *rest)) for each in textures]
        return np.array(handles)[index.astype(np.intp)]

    def _fill(self, kind: int, path: Path, source: Source | None) -> None:
        color, material = self._resolve(source)
        outline = outline_of(path)
        if material.vertex_program:
            self._add_entry(kind, EVERYWHERE, color, material, tessellate(path, outline.bounds))
        else:
            self._add_entry(kind, outline.bounds, color, material, outline)

    def _mesh(self, kind: int, buffer: VertexBuffer, source: Source | None) -> None:
        color, material = self._resolve(source)
        bounds = EVERYWHERE if material.vertex_program else triangles_of(buffer).bounds
        self._add_entry(kind, bounds, color, material, buffer)

    def _add_entry(
        self,
        kind: int,
        box: Sequence[float],
        color: Color,
        material: MaterialKey,
        shape: Any = None,
        detail: Sequence[float] = (*_WHOLE, *_SQUARE, 0.0, 0.0),
        counts: bool = True,
    ) -> None:
        recording = self._recording
        entries = recording.scene.entries
        material_handle = 0 if material is PLAIN else entries.materials.intern(material)
        shape_handle = -1 if shape is None else entries.shapes.intern(shape)
        recording.data += pack_entry(*box, *color, *detail, kind, material_handle, shape_handle, recording.space())
        recording.primitives += counts


def _box(x: float, y: float, width: float, height: float) -> tuple[float, float, float, float]:
    try:
        if width >= 0 and height >= 0 and -1e300 < x + y + width + height < 1e300:
            return x, y, x + width, y + height
    except TypeError:
        pass
    x0, y0, x1, y1 = Clip.rectangle(x, y, width, height).box  # raises an error that names the argument
    return x0, y0, x1, y1
