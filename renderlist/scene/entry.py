"""A handle to one recorded entry."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.checks import suggestion
from ..base.choice import Choice
from ..base.color import Color, ColorLike
from ..base.errors import InvalidValueError, StaleHandleError
from ..base.matrix import NO_DEPTH, UNIT, Matrix
from ..resources.material import Material
from ..resources.path import Outline
from .clips import Clip, ClipStack
from .entries import DEAD, Entries
from .nodes import Nodes
from .scene import Scene

if TYPE_CHECKING:
    from .marker import Marker


class EntryKind(Choice):
    RECTANGLE = "rectangle"
    POLYGON = "polygon"
    PATH = "path"
    VERTEX_BUFFER = "vertex-buffer"
    #: Only bounds: scrapped, or not recorded yet. The owner is told when they come into view.
    DEFERRED = "deferred"


def read_transform(nodes: Nodes, row: int) -> Matrix:
    return Matrix._make((*nodes.local[:, row].tolist(), *nodes.lifts.get(row, NO_DEPTH)))


def read_clip(scene: Scene, row: int) -> Clip | None:
    nodes = scene.nodes
    if not nodes.clip_kind[row]:
        return None
    outline = scene.entries.shapes.items.get(int(nodes.clip_shape[row]))
    assert outline is None or isinstance(outline, Outline)
    return Clip(tuple(nodes.clip_box[:, row].tolist()), tuple(nodes.clip_radii[:, row].tolist()), outline)


def property_value(entries: Entries, name: str, value: Any = None, *, check: bool = True) -> Any:
    """`value` in the type of the installed property `name`."""
    if name not in entries.properties:
        raise InvalidValueError(f"no entry property {name!r} is installed{suggestion(name, entries.properties)}")
    dtype = entries.properties[name].dtype
    if check and not (np.ndim(value) == 0 and np.can_cast(np.asarray(value).dtype, dtype, "safe")):
        raise InvalidValueError(
            f"the entry property {name!r} takes {type(dtype.type().item()).__name__}, not {value!r}"
        )
    return value


class Entry:
    """One primitive. Recolouring, hiding, restoring and removing it cost O(1), whatever its kind.

    The handle goes stale when the entry is removed or its marker is recorded again.
    `entry[name]` is the value of an installed property.
    """

    __slots__ = ("_generation", "_marker", "_serial")

    def __init__(self, marker: Marker, serial: int) -> None:
        self._marker, self._generation, self._serial = marker, marker._generation, serial

    @property
    def marker(self) -> Marker:
        return self._marker

    @property
    def kind(self) -> EntryKind:
        entries, row = self._find()
        return list(EntryKind)[int(entries.kind[row]) - 1]

    @property
    def z_index(self) -> int:
        """How many entries of the list are painted before this one. Costs O(entries)."""
        entries, row = self._find()
        keys = self._marker._scene.order.keys(entries, np.append(np.flatnonzero(entries.kind[: entries.size]), row))
        return int((keys < keys[-1]).sum())

    @property
    def material(self) -> Material:
        """A copy of the material as it was recorded."""
        entries, row = self._find()
        return Material._of(self.color, entries.looks.items[max(int(entries.look[row]), 0)])

    @property
    def modelview(self) -> Matrix:
        """The painter's matrix when this was recorded: from the geometry to the marker's space."""
        entries, row = self._find()
        space = int(entries.space[row])
        return UNIT if space == self._marker._row else read_transform(self._marker._scene.nodes, space)

    @property
    def clip_stack(self) -> ClipStack | None:
        """The painter's clips when this was recorded. Those of the markers apply as well."""
        entries, row = self._find()
        nodes, space = self._marker._scene.nodes, int(entries.space[row])
        return nodes.clip_stacks.get(space) or nodes.clip_stacks.get(int(nodes.clip_parent[space]))

    @property
    def geometry(self) -> Any:
        """x0, y0, x1, y1 of a rectangle; otherwise the `VertexBuffer`, or the outline with its `bounds`."""
        entries, row = self._find()
        shape = int(entries.shape[row])
        return tuple(entries.box[:, row].tolist()) if shape < 0 else entries.shapes.items[shape]

    @property
    def color(self) -> Color:
        entries, row = self._find()
        return Color(*entries.color[:, row].tolist())

    @color.setter
    def color(self, value: ColorLike) -> None:
        color = Color.parse(value)
        entries, row = self._edit()
        entries.color[:, row] = color

    @property
    def visible(self) -> bool:
        entries, row = self._find()
        return not entries.hidden[row]

    @visible.setter
    def visible(self, value: bool) -> None:
        entries, row = self._edit()
        entries.hidden[row] = not value

    def remove(self) -> None:
        entries, row = self._edit()
        entries.strip(np.array([row]), DEAD)

    def __getitem__(self, name: str) -> Any:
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
