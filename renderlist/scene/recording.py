"""One marker's entries while they are being painted. Nothing shows in the list until `commit`."""

from __future__ import annotations

from typing import Any

from ..base.color import WHITE, Color
from ..base.matrix import UNIT, Matrix
from ..resources.material import Material
from ..resources.texture import Texture
from .clips import ClipStack
from .entries import STAGED_BYTES
from .marker import Marker
from .values import stage_clip, stage_transform


class Recording:
    """The entries so far, and the painter's state, which starts afresh in every marker."""

    # Class-level defaults keep the start of a recording cheap; most draw one rectangle.
    source: Material | Texture | Color = WHITE
    modelview: Matrix = UNIT
    clip_stack: ClipStack | None = None
    depth_test = False
    matrices: tuple[Matrix, ...] = ()
    split: int | None = None
    primitives = 0
    scale = 0.0
    properties: tuple[tuple[int, dict[str, Any]], ...] = ()
    spaces: dict[Any, int] | None = None
    #: Whether it is likely to repeat most of the marker's last recording. See `revision`.
    repeats = False

    def __init__(self, marker: Marker) -> None:
        self.marker = marker
        self.scene = marker._scene
        self.data = bytearray()
        self.scene.open_recordings += 1

    def __len__(self) -> int:
        return len(self.data) // STAGED_BYTES

    def space(self) -> int:
        """The node that stands for the current modelview and clip stack."""
        stack, modelview = self.clip_stack, self.modelview
        if stack is None and modelview is UNIT:
            return self.marker._row
        if self.spaces is None:
            self.spaces = {}
        missing = []
        for tail in stack or ():
            if tail in self.spaces:
                break
            missing.append(tail)
        for tail in reversed(missing):
            row = self.spaces[tail] = self._helper(tail.modelview, tail.parent)
            stage_clip(self.scene, row, tail.clip)
            self.scene.nodes.clip_stacks[row] = tail
        if stack is not None and stack.modelview == modelview:
            return self.spaces[stack]
        if (modelview, stack) not in self.spaces:
            self.spaces[modelview, stack] = self._helper(modelview, stack)
        return self.spaces[modelview, stack]

    def commit(self) -> None:
        scene, marker = self.scene, self.marker
        row, edits, helpers = marker._row, scene.edits, scene.nodes.helpers
        if row < 0:
            return self.abandon()
        marker._generation += 1
        scene.open_recordings -= 1
        first, count = len(edits.entries) // STAGED_BYTES, len(self.data) // STAGED_BYTES
        split = count if self.split is None else self.split
        edits.paints.data += edits.paints.pack(row, first, count, split, self.primitives > 1, self.scale)
        edits.entries += self.data
        if self.properties:
            stops = [*(start for start, _ in self.properties[1:]), count]
            for (start, values), stop in zip(self.properties, stops, strict=True):
                edits.properties.append((first + start, first + stop, values))
        if helpers:
            edits.removed += helpers.pop(row, ())
        if self.spaces:
            helpers[row] = list(self.spaces.values())
        return None

    def abandon(self) -> None:
        self.scene.open_recordings -= 1
        self.scene.edits.removed += (self.spaces or {}).values()

    def _helper(self, modelview: Matrix, clips: ClipStack | None) -> int:
        row = self.scene.nodes.allocate(None)
        links, parent = self.scene.edits.links, self.marker._live()
        links.data += links.pack(row, parent, (self.spaces or {}).get(clips, parent), True)
        stage_transform(self.scene, row, modelview)
        return row
