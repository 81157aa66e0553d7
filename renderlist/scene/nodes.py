"""The node table: one row for each coordinate space.

A marker is a node. So is each modelview and each clip that a painter used while recording; those
*helpers* are children of the marker, have no place in the paint order, and go when it is recorded again.
"""

from __future__ import annotations

import numpy as np

from ..base.choice import Choice
from ..base.geometry import EVERYWHERE, IDENTITY, Array
from ..base.table import Staged, Table, column_of
from ..resources.filter import Filter
from ..resources.material import Blend, MaterialKey
from .clips import ClipStack
from .draw_cache import Materials
from .links import MarkerLink

NO_CLIP, BOX_CLIP, PATH_CLIP = range(3)
NEVER, AUTO, ALWAYS = range(3)
NO_LAYER, PLAIN_LAYER, FILTERED_LAYER = range(3)


class Redirect(Choice):
    """When an actor or marker is drawn offscreen with its children first, and then blended as one picture."""

    NEVER = "never"
    """Fading applies to each part on its own, so overlapping parts show through one another."""
    AUTO = "auto"
    """It is drawn offscreen while it is faded and its parts may overlap."""
    ALWAYS = "always"
    """It is always drawn offscreen, and blend modes and backdrop filters in it see nothing behind it."""


class Compositing(Table):
    """The settings of markers that most lists never use, by node row. Such lists do not have this table."""

    blend = column_of(np.uint8)  # an index into `Blend`
    material = column_of(np.int32)  # the one that has that blend
    is_mask = column_of(bool)
    masked = column_of(bool)  # a child is its mask
    one_sided = column_of(bool)
    eye = column_of(float, (0, 0, 0))  # the point that it faces, and its distance; 0 for none

    def __init__(self, materials: Materials) -> None:
        super().__init__()
        self._materials = materials

    def covering(self, size: int) -> Compositing:
        """Itself, with at least this many rows."""
        if size > self.size:
            self.resize(size)
        return self

    def set_blend(self, row: int, blend: Blend) -> None:
        materials, handle = self._materials, self._materials.intern(MaterialKey(blend=blend))
        materials.users[handle] += handle != 0
        materials.users[self.material[row]] -= self.material[row] != 0
        self.blend[row], self.material[row] = tuple(Blend).index(blend), handle

    def needs_layer(self, rows: Array) -> Array:
        return np.asarray((self.blend[rows] != 0) | self.masked[rows])

    def needs_anchor(self, row: int) -> bool:
        """Only an anchor knows how it lies in three dimensions."""
        return row < self.size and bool(self.one_sided[row] or self.eye[2, row])

    def release(self, rows: Array) -> None:
        held = self.material[rows]
        self._materials.count(held[held != 0], -1)
        self.reset(rows)


class Nodes(Table):
    # What was set. Helpers take their clip from `clip_parent`; for markers it is the parent.
    parent = column_of(np.intp)
    clip_parent = column_of(np.int32)
    helper = column_of(bool)
    local = column_of(float, IDENTITY)
    is_3d = column_of(bool)  # has a 3D part, in `z_parts`
    opacity = column_of(float, 1.0)
    visible = column_of(bool, True)
    clip_kind = column_of(np.uint8)
    clip_box = column_of(float, (0, 0, 0, 0))
    clip_radii = column_of(np.float32, (0, 0, 0, 0))
    clip_shape = column_of(np.int32, -1)
    hit_box = column_of(float, (0, 0, 0, 0))
    redirect = column_of(np.uint8)
    filtered = column_of(bool)  # has filters, in `filters`
    layer_set = column_of(np.int32)  # for this and `static`, see `labels`
    static = column_of(np.uint8)

    # What was recorded: a block of entries, of which the first `split` come before the children.
    first = column_of(np.int32)
    count = column_of(np.int32)
    split = column_of(np.int32)
    self_overlapping = column_of(bool)  # the entries may overlap one another
    scale = column_of(float)  # the device scale that the entries are made for; 0 for any

    # Place in the paint order (see `order`); -1 before there is one.
    opens = column_of(np.int32, -1)
    closes = column_of(np.int32, -1)
    depth = column_of(np.int32)

    # Derived by `resolve`, from the anchor down. An anchor's own node is the identity.
    promoted = column_of(bool)
    is_anchor = column_of(bool)
    layer_kind = column_of(np.uint8)
    anchor = column_of(np.intp)
    relative = column_of(float, IDENTITY)
    alpha = column_of(float, 1.0)
    shown = column_of(bool, True)
    window = column_of(float, EVERYWHERE)  # bounds of the clips, in anchor space
    clip = column_of(np.intp, -1)  # the innermost clip that content sees, up to its layer
    next_clip = column_of(np.int32, -1)  # for a node with a clip: the next one out
    hit_bounds = column_of(float, (0, 0, 0, 0))  # anchor space; computed when a pick needs it
    hit_stale = column_of(bool)

    # See `drafts`.
    drafted = column_of(np.uint8)
    pose = column_of(float)  # stands for the scale and turn that it was last seen at; 0 before that
    changed_at = column_of(float)  # of its pose
    offered_at = column_of(float)  # of a sketch

    def __init__(self) -> None:
        super().__init__()
        self.markers: list[MarkerLink | None] = []
        self.z_parts: dict[int, tuple[float, ...]] = {}
        self.filters: dict[int, tuple[Filter, ...]] = {}
        self.compositing: Compositing | None = None
        self.helpers: dict[int, list[int]] = {}
        self.clip_stacks: dict[int, ClipStack] = {}
        #: The part of a marker that `Painter.visible_part` last chose.
        self.parts: dict[int, tuple[float, ...]] = {}
        self.free: list[int] = []
        #: Rises when rows are renumbered.
        self.epoch = 0

    def allocate(self, marker: MarkerLink | None) -> int:
        """A row number. Its columns exist from the next update on."""
        if self.free:
            row = self.free.pop()
            self.markers[row] = marker
            return row
        self.markers.append(marker)
        return len(self.markers) - 1

    def release(self, rows: list[int]) -> None:
        self.reset(np.array(rows))
        if self.compositing is not None:
            self.compositing.covering(self.size).release(np.array(rows))
        for side in (self.z_parts, self.filters, self.clip_stacks, self.parts):
            for row in rows if side else ():
                side.pop(row, None)
        self.free += rows

    def compact(self) -> Array:
        """Close the gaps. Returns each old row's new number, and -1 at index -1."""
        alive = np.ones(self.size, bool)
        alive[self.free] = False
        rows = np.flatnonzero(alive)
        new = np.append(np.cumsum(alive) - 1, -1).astype(np.int32)
        if self.compositing is not None:
            self.compositing.covering(self.size).keep(rows)
        self.keep(rows)
        for links in (self.parent, self.clip_parent, self.clip, self.next_clip):
            links[: self.size] = new[links[: self.size]]
        self.markers = [self.markers[row] for row in rows.tolist()]
        for row, marker in enumerate(self.markers):
            if marker is not None:
                marker._row = row
        self.z_parts = {int(new[row]): value for row, value in self.z_parts.items()}
        self.filters = {int(new[row]): value for row, value in self.filters.items()}
        self.clip_stacks = {int(new[row]): value for row, value in self.clip_stacks.items()}
        self.parts = {int(new[row]): value for row, value in self.parts.items()}
        self.helpers = {int(new[row]): new[value].tolist() for row, value in self.helpers.items()}
        self.free = []
        self.epoch += 1
        return new


class Edits:
    """Everything that was done to a render list since its last update."""

    def __init__(self) -> None:
        self.links = Staged(3)  # parent, clip parent, is a helper
        self.transforms = Staged(6)
        self.opacities = Staged(1)
        self.visibilities = Staged(1)
        self.clips = Staged(10)  # kind, box, radii, shape
        self.hit_boxes = Staged(4)
        self.redirects = Staged(1)
        self.layer_sets = Staged(1)
        self.hints = Staged(1)
        #: For markers that were never recorded, a hit box and its fill: width, height, material (-1 for none), colour.
        self.boxes = Staged(7)
        self.paints = Staged(5)  # first of `entries`, count, split, self-overlapping, scale
        self.entries = bytearray()
        #: (first, last) of `entries`, then the values of the user's properties for them.
        self.properties: list[tuple[int, int, dict[str, object]]] = []
        self.z_parts: set[int] = set()
        self.filters: set[int] = set()
        self.placed: list[MarkerLink] = []
        self.removed: list[int] = []
        self.touched_entries: list[Array] = []

    def __bool__(self) -> bool:
        return bool(self.transforms.data) or not self.only_moves()

    def only_moves(self) -> bool:
        """Whether nothing but 2D transforms was set."""
        return not (
            self.links.data
            or self.boxes.data
            or self.paints.data
            or self.opacities.data
            or self.visibilities.data
            or self.clips.data
            or self.hit_boxes.data
            or self.redirects.data
            or self.layer_sets.data
            or self.hints.data
            or self.z_parts
            or self.filters
            or self.removed
            or self.touched_entries
        )
