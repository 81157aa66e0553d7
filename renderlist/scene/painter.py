"""The painter: immediate-mode calls that are recorded into a render list."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np

from ..base.checks import finite, numbers, within
from ..base.color import TRANSPARENT, WHITE, Color, ColorLike
from ..base.errors import InvalidValueError, UsageError
from ..base.geometry import EVERYWHERE, NOWHERE, Box, meet, subtract
from ..base.matrix import Matrix
from ..resources.material import PLAIN, LayerState, Material, MaterialKey, freeze
from ..resources.path import Path, corner_radii, outline_of
from ..resources.stroke import MAX_EXTENT
from ..resources.tessellate import tessellate
from ..resources.texture import Pixels, Texture, pixels_of, texture_from
from ..resources.trace import line_points, trace_of
from ..resources.vertex_buffer import VertexBuffer, color_rows, rows_of, triangles_of
from . import entries as layout
from .clips import Clip, ClipStack
from .entries import DEFERRED, PATH, POLYGON, RECTANGLE, VERTEX_BUFFER, pack_entry
from .marker import Marker
from .recording import Recording
from .render_list import RenderList, seal
from .revision import try_revise
from .values import checked_matrix, property_value

Source: TypeAlias = Material | Texture | ColorLike

_WHOLE = (0.0, 0.0, 1.0, 1.0)
_SQUARE = (0.0, 0.0, 0.0, 0.0)


class Painter:
    """Records primitives, such as rectangles and paths, into the markers of a `RenderList`.

    An actor's `paint` is given a painter that is ready to use. Elsewhere, paint inside `with painter.marker():`. Each
    recording starts with a white source, no transform, no clip and no depth test. A primitive is filled with its
    `source` argument, or else with `painter.source`: a colour, a `Texture` or a `Material`.
    """

    def __init__(self, render_list: RenderList) -> None:
        self._lists = [render_list]
        self._open: list[Recording] = []
        self._framebuffers: list[tuple[int, Texture]] = []

    # Markers

    def push_marker(self, marker: Marker | None = None) -> Marker:
        """Start to record a marker's entries afresh. By default, the marker is a new top child of the current one."""
        current = self._open[-1] if self._open else None
        if marker is None:
            marker = (self._lists[-1].root if current is None else current.marker).add_child()
        elif marker._row < 0 or marker._scene is not self._lists[-1]._scene:
            marker._live()
            raise InvalidValueError("this marker belongs to another render list")
        if current is not None:
            if any(recording.marker is marker for recording in self._open):
                raise UsageError("this marker is already being recorded")
            if marker._parent is current.marker and current.split is None:
                self.paint_children()
        self._open.append(Recording(marker))
        return marker

    def pop_marker(self) -> Marker:
        """Put what was painted since `push_marker` in the place of the marker's old entries."""
        recording = self._recording
        if self._framebuffers and self._framebuffers[-1][0] == len(self._open) - 1:
            raise UsageError("pop_framebuffer must come before this pop_marker")
        self._open.pop()
        if not (recording.repeats and try_revise(recording)):
            recording.commit()
        return recording.marker

    @contextmanager
    def marker(self, marker: Marker | None = None) -> Iterator[Marker]:
        """Record a marker in a `with` block, as `push_marker` and `pop_marker` do. An error keeps its old entries."""
        depth = len(self._open)
        pushed = self.push_marker(marker)
        try:
            yield pushed
            if len(self._open) != depth + 1:
                raise UsageError("markers or framebuffers were pushed and popped unevenly")
        except BaseException:
            self._unwind(depth)
            if marker is None and not pushed.removed:
                pushed.remove()
            raise
        self.pop_marker()

    def _unwind(self, depth: int = 0) -> None:
        """Abandon the open markers and framebuffers beyond the first `depth`. Their textures stay transparent."""
        while len(self._open) > depth:
            self._open.pop().abandon()
        while self._framebuffers and self._framebuffers[-1][0] >= depth:
            # Someone may hold the texture, and its list may be half updated.
            pixels = pixels_of(self._framebuffers[-1][1])
            pixels.scene = seal(RenderList(pixels.scene.width, pixels.scene.height))
            self._framebuffers.pop()
            self._lists.pop()

    def paint_children(self) -> None:
        """Put the children at this point, so that what is painted later covers them. By default they come last."""
        if self._recording.split is not None:
            raise UsageError("the children have already been placed")
        self._recording.split = len(self._recording)

    # Framebuffers

    def push_framebuffer(self, width: float, height: float, scale: float = 1.0) -> Texture:
        """Paint into a new, transparent texture from now on, and return it. It has `scale` pixels to a unit.

        The texture is ready at `pop_framebuffer`. It is drawn on the GPU, once, when it is first seen.
        """
        nested = RenderList(width, height)
        size = (max(math.ceil(side * within(scale, "scale", 1e-3)), 1) for side in (nested.width, nested.height))
        texture = texture_from(Pixels(next(size), next(size), None, scene=nested))
        self._framebuffers.append((len(self._open), texture))
        self._lists.append(nested)
        self._open.append(Recording(nested.root))
        return texture

    def pop_framebuffer(self) -> Texture:
        """Finish the texture that `push_framebuffer` began, and return it."""
        if not self._framebuffers or self._framebuffers[-1][0] != len(self._open) - 1:
            raise UsageError("pop_framebuffer has no matching push_framebuffer")
        self._open.pop().commit()
        seal(self._lists[-1])
        self._lists.pop()
        return self._framebuffers.pop()[1]

    @contextmanager
    def framebuffer(self, width: float, height: float, scale: float = 1.0) -> Iterator[Texture]:
        """Paint into a new texture in a `with` block, as `push_framebuffer` and `pop_framebuffer` do."""
        depth = len(self._open)
        try:
            yield self.push_framebuffer(width, height, scale)
            self.pop_framebuffer()
        finally:
            self._unwind(depth)

    # State

    @property
    def source(self) -> Material | Texture | Color:
        """The colour, texture or material that fills a primitive which is given no `source` of its own."""
        return self._recording.source

    @source.setter
    def source(self, source: Source) -> None:
        self._recording.source = source if isinstance(source, Material | Texture) else Color.parse(source)

    @property
    def depth_test(self) -> bool:
        """Whether primitives hide one another by their real z. Each unbroken run of them starts afresh."""
        return self._recording.depth_test

    @depth_test.setter
    def depth_test(self, enabled: bool) -> None:
        self._recording.depth_test = bool(enabled)

    def properties(self, **values: Any) -> None:
        """Give the entries painted from now on these values of properties from `RenderList.install_property`."""
        recording = self._recording
        for name, value in values.items():
            property_value(recording.scene.entries, name, value)
        earlier = recording.properties[-1][1] if recording.properties else {}
        recording.properties += ((len(recording), earlier | values),)

    @property
    def modelview(self) -> Matrix:
        """The transform that is applied to what is painted next."""
        return self._recording.modelview

    @modelview.setter
    def modelview(self, matrix: Matrix) -> None:
        self._recording.modelview = checked_matrix(matrix)

    def transform(self, matrix: Matrix) -> None:
        """Apply `matrix` to what is painted next, inside the transforms that are already in force."""
        self.modelview @= checked_matrix(matrix)

    def translate(self, x: float, y: float, z: float = 0.0) -> None:
        """Move what is painted next by (x, y, z)."""
        self.transform(Matrix.translation(*numbers((x, y, z), 3, "a translation")))

    def scale(self, x: float, y: float | None = None) -> None:
        """Scale what is painted next about the origin. Without `y`, both directions are scaled by `x`."""
        self.transform(Matrix.scaling(*numbers((x, x if y is None else y), 2, "a scale")))

    def rotate(self, degrees: float, axis: str = "z") -> None:
        """Turn what is painted next about the axis "x", "y" or "z". About z, it turns clockwise round the origin."""
        if axis not in ("x", "y", "z"):
            raise InvalidValueError(f"axis must be 'x', 'y' or 'z', not {axis!r}")
        self.transform(Matrix.rotation(finite(degrees, "degrees"), axis))

    def push_matrix(self) -> None:
        """Save the current transform, for `pop_matrix` to bring back."""
        self._recording.matrices += (self._recording.modelview,)

    def pop_matrix(self) -> None:
        """Bring back the transform that the matching `push_matrix` saved."""
        recording = self._recording
        if not recording.matrices:
            raise UsageError("pop_matrix has no matching push_matrix")
        recording.modelview, recording.matrices = recording.matrices[-1], recording.matrices[:-1]

    @property
    def clip_stack(self) -> ClipStack | None:
        """The clips that are in force, or None. The value is immutable, and assigning it later brings them back."""
        return self._recording.clip_stack

    @clip_stack.setter
    def clip_stack(self, stack: ClipStack | None) -> None:
        if stack is not None and not isinstance(stack, ClipStack):
            raise InvalidValueError(f"clip_stack must be a ClipStack or None, not {stack!r}")
        self._recording.clip_stack = stack

    def push_clip(self, clip: Clip | Path) -> None:
        """Cut what is painted next to `clip`, under the current transform, as well as to the earlier clips."""
        if not isinstance(clip, Clip | Path):
            raise InvalidValueError(f"a clip must be a Clip or a Path, not {clip!r}")
        recording = self._recording
        shape = Clip.path(clip) if isinstance(clip, Path) else clip
        recording.clip_stack = ClipStack(shape, recording.modelview, recording.clip_stack)

    def pop_clip(self) -> None:
        """Remove the clip that was pushed last."""
        if self._recording.clip_stack is None:
            raise UsageError("pop_clip has no matching push_clip")
        self._recording.clip_stack = self._recording.clip_stack.parent

    @contextmanager
    def saved(self) -> Iterator[None]:
        """Restore the transform, clips, source and depth test at the end of a `with` block."""
        recording = self._recording
        state = recording.modelview, recording.clip_stack, recording.source, recording.depth_test
        try:
            yield
        finally:
            recording.modelview, recording.clip_stack, recording.source, recording.depth_test = state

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
        `rotations` (n,) turns each about its centre, clockwise in degrees.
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
            from .turning import MAX_TURNED, turned_spaces

            if count > MAX_TURNED:
                raise InvalidValueError(f"at most {MAX_TURNED:,} rectangles can be turned in one call, not {count:,}")
            degrees, half = rows_of(np.reshape(rotations, (-1, 1)), (1,), "rotations", count)[:, 0], boxes[:, 2:] / 2
            rows[:, layout.SPACE] = turned_spaces(recording, boxes[:, :2] + half, degrees)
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

    @property
    def _recording(self) -> Recording:
        try:
            return self._open[-1]
        except IndexError:
            raise UsageError("painting needs an open marker: use 'with painter.marker():'") from None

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
