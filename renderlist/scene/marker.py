"""The handles to a render list: markers, which owners record into, and the entries recorded in them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np

from ..base import siblings
from ..base.checks import numbers, within
from ..base.color import Color, ColorLike
from ..base.errors import InvalidValueError, StaleHandleError, UsageError
from ..base.geometry import Box
from ..base.help import describe_attributes
from ..base.matrix import UNIT, Matrix
from ..resources.filter import Filter
from ..resources.material import Blend, Material, material_from
from .clips import Clip, ClipStack
from .entries import DEAD, Entries, EntryKind
from .labels import HINTS, Static, layer_names
from .links import MarkerLink
from .nodes import Compositing, Nodes, Redirect
from .scene import Scene
from .values import (
    checked_matrix,
    property_value,
    read_clip,
    read_transform,
    stage_clip,
    stage_transform,
    stage_viewing,
)

_REDIRECTS = {member: code for code, member in enumerate(Redirect)}


@describe_attributes
class Marker(MarkerLink):
    """A node in the tree of a `RenderList`. It holds the entries that were recorded in it, and child markers.

    Its transform, opacity, visibility and clip apply to both. Setting them records nothing again, and takes constant
    time. Reading one back first applies all pending edits to the list.
    """

    __slots__ = ("_generation", "_scene", "owner")

    _parent: Marker | None
    _children: list[Marker] | None

    def __init__(self, scene: Scene, owner: Any = None) -> None:
        self.owner = owner
        """Any object of yours, by which to know the marker when `markers_at` or `on_scrap` gives it to you."""
        self._scene = scene
        self._row = scene.nodes.allocate(self)
        self._parent = None
        self._children = None
        self._key = 0.0
        self._generation = 0
        self._unplaced = False

    # The tree

    @property
    def parent(self) -> Marker | None:
        """The marker that holds this one, or None for the root and for a removed marker."""
        return self._parent

    @property
    def children(self) -> tuple[Marker, ...]:
        """The markers that this one holds, from the bottom to the top."""
        return tuple(self._children or ())

    @property
    def removed(self) -> bool:
        """Whether this marker, or one that held it, has been removed."""
        return self._row < 0

    def add_child(self, owner: Any = None, index: int | None = None) -> Marker:
        """Add and return an empty marker at `index` among the children, or on top of them by default."""
        return self._new_child(owner, self._slot(index, len(self._children or ())))

    def move(self, parent: Marker, index: int | None = None) -> None:
        """Put this marker, with its entries and children, at `index` under `parent`."""
        self._settable()
        if self._scene.nodes.compositing is not None and self.is_mask:
            raise UsageError("a mask cannot move; remove it, and add another")
        ancestor: Marker | None = parent
        while ancestor is not None and ancestor is not self:
            ancestor = ancestor._parent
        if ancestor is self or parent._scene is not self._scene:
            raise InvalidValueError("a marker cannot move below itself, or to another render list")
        index = parent._slot(index, len(parent._children or ()) - (parent is self._parent))
        self._detach()
        for marker in self._subtree():
            marker._unplaced = True
        parent._adopt(self, index)

    def remove(self) -> None:
        """Remove this marker, its entries and its children for good."""
        self._settable()
        nodes, removed = self._scene.nodes, self._scene.edits.removed
        if nodes.compositing is not None and self._parent and self.is_mask:
            self._parent._set_masked(False)
        self._detach()
        for marker in list(self._subtree()) if self._children else (self,):
            removed.append(marker._row)
            removed += nodes.helpers.pop(marker._row, ())
            nodes.markers[marker._row] = None
            marker._row, marker._parent, marker._children, marker.owner = -1, None, None, None

    @property
    def entries(self) -> list[Entry]:
        """The entries that were last recorded in this marker, in order."""
        nodes, entries = self._read(), self._scene.entries
        block = slice(nodes.first[self._row], nodes.first[self._row] + nodes.count[self._row])
        return [Entry(self, serial) for serial in entries.serial[block][entries.kind[block] != 0].tolist()]

    # Settings

    @property
    def transform(self) -> Matrix:
        """The transform from this marker's coordinates to its parent's."""
        return read_transform(self._read(), self._row)

    @transform.setter
    def transform(self, matrix: Matrix) -> None:
        stage_transform(self._scene, self._settable(), checked_matrix(matrix))

    def place(self, x: float, y: float) -> None:
        """Set the transform to a move by (x, y). This is several times faster than assigning a `Matrix`."""
        row, scene = self._row, self._scene
        if row <= 0 or row in scene.nodes.z_parts or not -1e300 < x + y < 1e300:
            self.transform = Matrix.translation(x, y)
        else:
            staged = scene.edits.transforms
            staged.data += staged.pack(row, 1.0, 0.0, 0.0, 1.0, x, y)

    @property
    def opacity(self) -> float:
        """How opaque this marker and its children are, from 0 to 1."""
        return float(self._read().opacity[self._row])

    @opacity.setter
    def opacity(self, value: float) -> None:
        staged = self._scene.edits.opacities
        if not (type(value) is float and 0 <= value <= 1):
            value = within(value, "opacity", 0, 1)
        staged.data += staged.pack(self._settable(), value)

    @property
    def visible(self) -> bool:
        """Whether this marker and its children are drawn."""
        return bool(self._read().visible[self._row])

    @visible.setter
    def visible(self, value: bool) -> None:
        staged = self._scene.edits.visibilities
        staged.data += staged.pack(self._settable(), bool(value))

    @property
    def clip(self) -> Clip | None:
        """The region, in this marker's coordinates, that it and its children are cut to, or None for no clip."""
        self._read()
        return read_clip(self._scene, self._row)

    @clip.setter
    def clip(self, clip: Clip | None) -> None:
        if clip is not None and not isinstance(clip, Clip):
            raise InvalidValueError(f"a marker's clip must be a Clip or None, not {clip!r}")
        stage_clip(self._scene, self._settable(), clip)

    @property
    def hit_box(self) -> Box:
        """The box x0, y0, x1, y1 in which `RenderList.markers_at` finds this marker. It is empty at first."""
        return tuple(self._read().hit_box[:, self._row].tolist())

    @hit_box.setter
    def hit_box(self, box: Box) -> None:
        staged = self._scene.edits.hit_boxes
        if len(box) != 4 or not -1e300 < sum(box) < 1e300:
            numbers(box, 4, "hit_box")
        staged.data += staged.pack(self._settable(), *box)

    @property
    def redirect(self) -> Redirect:
        """When this marker and its children are drawn offscreen first, and then blended as one picture."""
        return list(Redirect)[int(self._read().redirect[self._row])]

    @redirect.setter
    def redirect(self, value: Redirect | str) -> None:
        staged = self._scene.edits.redirects
        staged.data += staged.pack(self._settable(), _REDIRECTS[value if type(value) is Redirect else Redirect(value)])

    @property
    def filters(self) -> tuple[Filter, ...]:
        """The filters that are applied in turn to the picture of this marker and its children.

        A filtered picture moves in whole pixels.
        """
        return self._read().filters.get(self._row, ())

    @filters.setter
    def filters(self, filters: Iterable[Filter]) -> None:
        row, chain, known = self._settable(), tuple(filters), self._scene.nodes.filters
        if not all(isinstance(each, Filter) for each in chain):
            raise InvalidValueError(f"a marker's filters must be Filter objects, not {chain!r}")
        if chain != known.get(row, ()):
            self._scene.edits.filters.add(row)
            known[row] = chain
            if not chain:
                del known[row]

    @property
    def blend(self) -> Blend:
        """How the picture of this marker and its children combines with what is behind it."""
        return tuple(Blend)[int(self._setting("blend"))]

    @blend.setter
    def blend(self, value: Blend | str) -> None:
        row, blend = self._settable(), Blend(value)
        if blend is not self.blend:
            self._compositing().set_blend(row, blend)
            self._scene.edits.filters.add(row)

    @property
    def mask(self) -> Marker | None:
        """The child that `add_mask` made, or None if there is none or it was removed."""
        if self._setting("masked"):
            return next(child for child in reversed(self._children or ()) if child.is_mask)
        return None

    @property
    def is_mask(self) -> bool:
        """Whether this marker is its parent's `mask`."""
        return bool(self._setting("is_mask"))

    def add_mask(self, owner: Any = None) -> Marker:
        """Add and return an empty child that is not drawn: the rest of this marker shows as far as it is opaque.

        It takes the place of an earlier mask, and applies before the filters, in every view of a frame graph.
        `RenderList.markers_at` neither finds it nor is limited by it.
        """
        self._settable()
        if (old := self.mask) is not None:
            old.remove()
        mask = self.add_child(owner)
        self._compositing().is_mask[mask._row] = True
        self._set_masked(True)
        return mask

    @property
    def perspective(self) -> tuple[float, float, float] | None:
        """The eye that sees this marker and its children, as (x, y, distance), or None to use the parent's.

        The eye is in front of this marker's point (x, y), at that distance from the parent's plane.
        """
        x, y, distance = np.broadcast_to(self._setting("eye"), 3).tolist()
        return (x, y, distance) if distance else None

    @perspective.setter
    def perspective(self, eye: tuple[float, float, float] | None) -> None:
        row, checked = self._settable(), None if eye is None else numbers(eye, 3, "perspective")
        if checked is not None:
            within(checked[2], "the distance of a perspective", 1e-3)
        if checked != self.perspective:
            (settings := self._compositing()).eye[:, row] = checked or 0.0
            stage_viewing(self._scene, row, settings)

    @property
    def backface_visible(self) -> bool:
        """Whether this marker and its children are drawn while the marker is seen from behind."""
        return not self._setting("one_sided")

    @backface_visible.setter
    def backface_visible(self, value: bool) -> None:
        row = self._settable()
        if bool(value) != self.backface_visible:
            (settings := self._compositing()).one_sided[row] = not value
            stage_viewing(self._scene, row, settings)

    @property
    def layers(self) -> frozenset[str]:
        """The names by which a frame graph's `LayerFilter` knows this marker and its descendants."""
        return self._scene.labels.sets[int(self._read().layer_set[self._row])]

    @layers.setter
    def layers(self, names: str | Iterable[str]) -> None:
        staged = self._scene.edits.layer_sets
        staged.data += staged.pack(self._settable(), self._scene.labels.intern(layer_names(names)))

    @property
    def static(self) -> Static:
        """When the entries of this marker and its descendants may go into the table on the GPU.

        NEVER wins over an ALWAYS on an ancestor or a descendant.
        """
        return HINTS[int(self._read().static[self._row])]

    @static.setter
    def static(self, hint: Static | str) -> None:
        staged = self._scene.edits.hints
        staged.data += staged.pack(self._settable(), HINTS.index(Static(hint)))
        self._scene.labels.hinted = True

    def _live(self) -> int:
        if self._row < 0:
            raise StaleHandleError("this marker was removed")
        return self._row

    def _settable(self) -> int:
        if self._row <= 0:
            self._live()
            raise UsageError("the root marker cannot be changed; add a child to it")
        return self._row

    def _compositing(self) -> Compositing:
        nodes = self._scene.nodes
        nodes.compositing = nodes.compositing or Compositing(self._scene.entries.materials)
        return nodes.compositing.covering(len(nodes.markers))

    def _setting(self, column: str) -> Any:
        """This marker's value in the `Compositing` table. Without that table, all are 0."""
        row = self._live()
        return 0 if self._scene.nodes.compositing is None else getattr(self._compositing(), column)[..., row]

    def _set_masked(self, masked: bool) -> None:
        self._compositing().masked[self._row] = masked
        self._scene.edits.filters.add(self._row)

    def _read(self) -> Nodes:
        self._live()
        self._scene.update()
        return self._scene.nodes

    def _slot(self, index: int | None, count: int) -> int:
        self._live()
        if index is not None and not 0 <= index <= count:
            raise InvalidValueError(f"index must be from 0 to {count}, not {index!r}")
        return count if index is None else index

    def _new_child(self, owner: Any, index: int | None) -> Marker:
        child = Marker(self._scene, owner)
        child._unplaced = True
        self._adopt(child, index)
        return child

    def _first_children(self, owners: Sequence[siblings.Sibling]) -> list[Marker]:
        """Give a new, childless marker a child for each of many owners, whose keys are in order already."""
        scene = self._scene
        children = self._children = [Marker(scene, owner) for owner in owners]
        for child in children:
            child._parent, child._key, child._unplaced = self, child.owner._key, True
        links = np.zeros((3, len(children)))
        links[:2] = self._row
        scene.edits.links.extend(np.array([child._row for child in children]), links)
        return children

    def _adopt(self, child: Marker, index: int | None) -> None:
        children = self._children
        if children is None:
            children = self._children = []
        siblings.insert(children, len(children) if index is None else index, child)
        child._parent = self
        edits = self._scene.edits
        edits.links.data += edits.links.pack(child._row, self._row, self._row, False)
        if not self._unplaced:
            edits.placed.append(child)

    def __repr__(self) -> str:
        return "<Marker (removed)>" if self.removed else f"<Marker of {self.owner!r}>"


def markers_by_row(scene: Scene) -> list[Marker | None]:
    """None for a row that is free or a helper."""
    return cast("list[Marker | None]", scene.nodes.markers)


def locate(marker: Marker) -> tuple[Scene, int]:
    """A marker's tables and its row in them. The row is good until the next update."""
    return marker._scene, marker._row


class Entry:
    """One recorded primitive, such as a rectangle. Recolouring, hiding and removing it take constant time.

    Once it is removed, or its marker is recorded again, using it raises `StaleHandleError`.
    """

    __slots__ = ("_generation", "_marker", "_serial")

    def __init__(self, marker: Marker, serial: int) -> None:
        self._marker, self._generation, self._serial = marker, marker._generation, serial

    @property
    def marker(self) -> Marker:
        """The marker that this entry was recorded in."""
        return self._marker

    @property
    def kind(self) -> EntryKind:
        """The kind of primitive that this entry is."""
        entries, row = self._find()
        return list(EntryKind)[int(entries.kind[row]) - 1]

    @property
    def z_index(self) -> int:
        """The number of entries that are painted before this one. Reading it scans the whole list."""
        entries, row = self._find()
        keys = self._marker._scene.order.keys(entries, np.append(np.flatnonzero(entries.kind[: entries.size]), row))
        return int((keys < keys[-1]).sum())

    @property
    def material(self) -> Material:
        """A copy of the material as it was recorded."""
        entries, row = self._find()
        return material_from(self.color, entries.materials.items[max(int(entries.material[row]), 0)])

    @property
    def modelview(self) -> Matrix:
        """The painter's transform when this was recorded, from the geometry to the marker's coordinates."""
        entries, row = self._find()
        space = int(entries.space[row])
        return UNIT if space == self._marker._row else read_transform(self._marker._scene.nodes, space)

    @property
    def clip_stack(self) -> ClipStack | None:
        """The painter's clips when this was recorded, or None. The clips of the markers apply as well."""
        entries, row = self._find()
        nodes, space = self._marker._scene.nodes, int(entries.space[row])
        return nodes.clip_stacks.get(space) or nodes.clip_stacks.get(int(nodes.clip_parent[space]))

    @property
    def geometry(self) -> Any:
        """A rectangle's x0, y0, x1, y1, a mesh's `VertexBuffer`, or a path's outline, which has `bounds`."""
        entries, row = self._find()
        shape = int(entries.shape[row])
        return tuple(entries.box[:, row].tolist()) if shape < 0 else entries.shapes.items[shape]

    @property
    def color(self) -> Color:
        """The colour of the entry's material. Setting it records nothing again."""
        entries, row = self._find()
        return Color(*entries.color[:, row].tolist())

    @color.setter
    def color(self, value: ColorLike) -> None:
        color = Color.parse(value)
        entries, row = self._edit()
        entries.color[:, row] = color

    @property
    def visible(self) -> bool:
        """Whether the entry is drawn."""
        entries, row = self._find()
        return not entries.hidden[row]

    @visible.setter
    def visible(self, value: bool) -> None:
        entries, row = self._edit()
        entries.hidden[row] = not value

    def remove(self) -> None:
        """Remove this entry from its marker for good."""
        entries, row = self._edit()
        entries.release(np.array([row]), DEAD)

    def __getitem__(self, name: str) -> Any:
        """Return this entry's value of a property from `RenderList.install_property`. It can be assigned too."""
        entries, row = self._find()
        property_value(entries, name, check=False)
        return entries.user(name)[row].item()

    def __setitem__(self, name: str, value: Any) -> None:
        entries, row = self._find()
        checked = property_value(entries, name, value)
        entries.user(name)[row] = checked

    def _find(self) -> tuple[Entries, int]:
        marker = self._marker
        if marker._row >= 0 and marker._generation == self._generation:
            scene = marker._scene
            if scene.edits.paints.data or scene.edits.links.data:
                scene.update()
            entries, first = scene.entries, int(scene.nodes.first[marker._row])
            serials = entries.serial[first : first + scene.nodes.count[marker._row]]
            index = int(serials.searchsorted(np.int32(self._serial)))
            if index < len(serials) and serials[index] == self._serial and entries.kind[first + index] != DEAD:
                return entries, first + index
        raise StaleHandleError("this entry was removed, or its marker was recorded again")

    def _edit(self) -> tuple[Entries, int]:
        entries, row = self._find()
        self._marker._scene.touch(np.array([row]))
        return entries, row
