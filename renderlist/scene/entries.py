"""The entry table: one row for each recorded primitive.

A marker's entries are one block of rows, in the order they were drawn. A new recording takes over the
block if it fits, and otherwise goes at the end. The table is compacted once most rows are dead.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence

import numpy as np

from ..base.choice import Choice
from ..base.geometry import NOWHERE, Array, as_slice, overlaps, spans, which
from ..base.table import MIN_CAPACITY, Column, Pool, Table, column_of
from ..resources.path import Outline
from ..resources.vertex_buffer import VertexBuffer, triangles_of
from . import coarse_bounds
from .draw_cache import Materials
from .nodes import Edits, Nodes

# A DEFERRED entry is only bounds. Its owner is asked to record when they come into view.
DEAD, RECTANGLE, POLYGON, PATH, VERTEX_BUFFER, DEFERRED = range(6)

# A staged entry is this many doubles:
BOX, COLOR, TEX_COORDS, RADII, EDGE = slice(0, 4), slice(4, 8), slice(8, 12), slice(12, 16), slice(16, 18)
KIND, MATERIAL, SHAPE, SPACE, STAGED_WIDTH = range(18, 23)
pack_entry = struct.Struct(f"{STAGED_WIDTH}d").pack
STAGED_BYTES = 8 * STAGED_WIDTH

#: A blurred edge is drawn out to this many standard deviations.
BLUR_REACH = 3.0
_JOURNAL_ROWS = 2**23
_NO_ROWS = np.empty(0, np.intp)


class Shapes(Pool[Outline | VertexBuffer]):
    """The outlines and vertex buffers that entries and clips refer to."""

    is_mesh = column_of(bool)
    opaque = column_of(bool)
    even_odd = column_of(bool)

    def _added(self, handle: int, item: Outline | VertexBuffer) -> None:
        if isinstance(item, VertexBuffer):
            self.is_mesh[handle], self.opaque[handle] = True, triangles_of(item).opaque
        else:
            self.even_odd[handle] = item.even_odd


class Journal:
    """The rows that changed, for the GPU table. It is `lost` when rows or anchors are renumbered."""

    def __init__(self) -> None:
        self.rows: list[Array] = []
        self.lost = False
        self._room = _JOURNAL_ROWS

    def note(self, rows: Array) -> None:
        # The journal must stay bounded even if no frame ever reads it.
        self._room -= len(rows) + 16
        if self._room < 0:
            self.rows, self.lost = [], True
        elif len(rows):
            self.rows.append(rows)

    def take(self) -> list[Array]:
        rows, self.rows, self._room = self.rows, [], _JOURNAL_ROWS
        return rows


class EntryKind(Choice):
    """The kind of primitive that an `Entry` is."""

    RECTANGLE = "rectangle"
    """A rectangle, which may have round corners, a border or a blur. Glyphs and images are rectangles."""
    POLYGON = "polygon"
    """A polygon from `Painter.polygon`."""
    PATH = "path"
    """A filled path, or a line from `Painter.polyline`."""
    VERTEX_BUFFER = "vertex-buffer"
    """A mesh of triangles from `Painter.vertex_buffer`."""
    DEFERRED = "deferred"
    """The bounds of something that is not recorded now. `RenderList.on_scrap` is called when they are seen."""


class Entries(Table):
    kind = column_of(np.uint8)
    box = column_of(float, (0, 0, 0, 0))  # local; for paths and meshes, their bounds
    color = column_of(np.uint8, (0, 0, 0, 0))  # straight alpha
    tex_coords = column_of(np.float32, (0, 0, 0, 0))
    radii = column_of(np.float32, (0, 0, 0, 0))
    edge = column_of(np.float32, (0, 0))  # border width and blur deviation
    styled = column_of(bool)  # has radii or an edge
    material = column_of(np.intp, -1)
    shape = column_of(np.int32, -1)
    space = column_of(np.intp)  # the node that gives modelview and clip stack
    marker = column_of(np.intp)
    serial = column_of(np.int32)  # index in its recording
    hidden = column_of(bool)

    anchor = column_of(np.intp)
    bounds = column_of(float, NOWHERE)  # anchor space, cut to the clips; NOWHERE if it cannot show
    # See `coarse_bounds`. It is maintained from its first use on. A new row's zeros may pass; the exact test follows.
    coarse = column_of(np.int16, (0, 0, 0, 0))

    def __init__(self, nodes: Nodes) -> None:
        super().__init__()
        self._nodes = nodes
        self.materials = Materials()
        self.shapes = Shapes()
        self.properties: dict[str, Column] = {}
        self.live = 0
        self.journal: Journal | None = None
        #: Whether `near` may use the coarse bounds, and how many rows they have rejected.
        self.use_coarse, self.coarse_rejected = True, 0
        self._has_coarse = False

    def install(self, name: str, declared: Column) -> None:
        self.properties[name] = declared
        self.add_column(f"user {name}", declared)

    def user(self, name: str) -> Array:
        return np.asarray(getattr(self, f"user {name}"))

    def of(self, markers: Array) -> Array:
        """The rows in the blocks of `markers`."""
        return spans(self._nodes.first[markers], self._nodes.count[markers]) if len(markers) else _NO_ROWS

    def set_bounds(self, rows: Array | slice, bounds: Array) -> None:
        self._put(rows, bounds, (self.bounds, BOX))
        if self._has_coarse:
            self.coarse[:, rows] = coarse_bounds.quantize(bounds)

    def near(self, box: Sequence[float]) -> Array:
        """The rows whose bounds meet `box`, whichever anchor's space they are in."""
        bounds = self.bounds[:, : self.size]
        if self.use_coarse and self.size >= coarse_bounds.MIN_ENTRIES:
            if not self._has_coarse:
                for coarse, exact in zip(self.coarse, bounds, strict=True):
                    coarse[: self.size] = coarse_bounds.quantize(exact)
                self._has_coarse = True
            if (rows := coarse_bounds.candidates(self.coarse[:, : self.size], box)) is not None:
                self.coarse_rejected += self.size - len(rows)
                return rows.compress(overlaps(self.bounds.take(rows, 1), box))
        return which(overlaps(bounds, box))

    def release(self, rows: Array, kind: int) -> None:
        """Release the entries' materials and shapes, leaving them DEAD or DEFERRED."""
        if self.journal:
            self.journal.note(rows)
        self.materials.count(self.material[rows], -1)
        self.shapes.count(self.shape[rows], -1)
        if kind == DEAD:
            self.live -= int(np.count_nonzero(self.kind[rows]))
            self.set_bounds(rows, self._columns["bounds"].default)
        self.kind[rows], self.material[rows], self.shape[rows] = kind, -1, -1

    def store(self, markers: Array, paints: Array, edits: Edits) -> None:
        """Give `markers`, whose old entries are dead, the staged entries that `paints` describes."""
        staged = np.frombuffer(edits.entries).reshape(-1, STAGED_WIDTH)
        rows = self.store_rows(markers, paints, staged)
        for name, declared in self.properties.items():
            user = declared.filled(len(staged))
            for start, stop, given in edits.properties:
                if name in given:
                    user[start:stop] = given[name]
            self.user(name)[rows] = user[spans(*paints[:2].astype(np.intp))]

    def store_rows(self, markers: Array, paints: Array, staged: Array) -> Array:
        """`store`, without the user's properties. Returns the rows."""
        nodes = self._nodes
        source, count = paints[:2].astype(np.intp)
        fresh = np.where(count > nodes.count[markers], count, 0)
        first = np.where(fresh, self.size + fresh.cumsum() - fresh, nodes.first[markers])
        self.resize(self.size + int(fresh.sum()))
        nodes.first[markers], nodes.count[markers] = first, count
        nodes.split[markers], nodes.self_overlapping[markers], nodes.scale[markers] = paints[2:]

        rows = spans(first, count)
        if len(rows) != len(staged) or np.count_nonzero(source != count.cumsum() - count):
            staged = staged.take(spans(source, count), 0)
        at, values = as_slice(rows), staged.T
        styled = (values[RADII.start : EDGE.stop] != 0).any(0)
        self._put(at, values, (self.box, BOX), (self.color, COLOR), (self.tex_coords, TEX_COORDS))
        if np.count_nonzero(styled) or np.count_nonzero(self.styled[at]):  # the other rows hold zeros already
            self._put(at, values, (self.radii, RADII), (self.edge, EDGE))
            self.styled[at] = styled
        self.kind[at], material, shape, self.space[at] = values[KIND:].astype(np.int32, order="C")
        self.material[at], self.shape[at], self.hidden[at] = material, shape, False
        self.marker[at], self.serial[at] = markers.repeat(count), rows - first.repeat(count)
        self.materials.count(material, 1)
        self.shapes.count(shape, 1)
        self.live += len(rows)
        return rows

    @staticmethod
    def _put(at: Array | slice, values: Array, *columns: tuple[Array, slice]) -> None:
        """Scattering each line of a column on its own takes half the time of scattering them together."""
        for column, part in columns:
            for line, new in zip(column, values[part], strict=True):
                line[at] = new

    def store_boxes(self, markers: Array, values: Array) -> None:
        """Give markers that have no entries yet the one rectangle each that `Edits.boxes` describes."""
        nodes, start = self._nodes, self.size
        self.resize(start + len(markers))
        rows = slice(start, self.size)
        nodes.first[markers], nodes.count[markers], nodes.split[markers] = np.arange(start, self.size), 1, 1
        self.box[2:, rows], self.material[rows], self.color[:, rows] = values[:2], values[2], values[3:]
        self.kind[rows], self.tex_coords[2:, rows] = RECTANGLE, 1
        self.space[rows] = self.marker[rows] = markers
        self.materials.count(self.material[rows], 1)
        self.live += len(markers)

    def compact(self) -> None:
        if self.size <= 2 * self.live + MIN_CAPACITY and self.capacity <= 4 * self.live + 4 * MIN_CAPACITY:
            return
        if self.journal:
            self.journal.lost = True
        nodes, alive = self._nodes, self.kind[: self.size] != DEAD
        before = np.concatenate(([0], np.cumsum(alive)))
        first, count, split = (values[: nodes.size] for values in (nodes.first, nodes.count, nodes.split))
        start = before[first]
        count[:], split[:] = before[first + count] - start, before[first + split] - start
        first[:] = start
        self.keep(np.flatnonzero(alive))
