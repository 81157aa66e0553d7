"""The draft of a fast scroll: the group is drawn at the nearest whole pixel, so that its pixels can be copied."""

from __future__ import annotations

import math

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from ..scene.damage import Move
from ..scene.scene import Scene
from .view import Camera, Shift

# In device pixels a frame. In a slower scroll, steps of whole pixels would look uneven.
_MIN_SPEED = 1.5


class ScrollSnap:
    """Follows the last anchor that moved alone."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._node, self._epoch, self._moved_at = 0, scene.nodes.epoch, 0.0
        #: The device offset from where the anchor is to where it is drawn; and that offset in the frame before.
        self.offset = self._drawn = 0.0, 0.0

    @property
    def is_draft(self) -> bool:
        return self.offset != (0, 0)

    @property
    def step(self) -> tuple[float, float]:
        """What this frame adds to the anchor's own move."""
        return self.offset[0] - self._drawn[0], self.offset[1] - self._drawn[1]

    def follow(self, camera: Camera) -> None:
        """Choose the offset, once a frame, and damage what changes by it."""
        scene, drafts, move = self._scene, self._scene.drafts, self._scene.damage.move
        if self._epoch != scene.nodes.epoch or not scene.nodes.is_anchor[self._node]:
            scene.damage.everything |= self.is_draft
            self._node, self._epoch, self.offset = 0, scene.nodes.epoch, (0.0, 0.0)
        self._drawn = self.offset
        if move is not None and move.node == self._node:
            is_fast = drafts.allowed and self._moved_at >= drafts.recent and _speed(camera, move) >= _MIN_SPEED
            self._moved_at, self.offset = drafts.now, self._to_whole_pixel(camera) if is_fast else (0.0, 0.0)
            return
        # A layer that has formed round the anchor would keep the draft in its picture.
        is_in_layer = scene.anchors.layer[scene.anchors.parent[scene.nodes.anchor[self._node]]] != 0
        if self.is_draft and (move is not None or is_in_layer or drafts.at_rest(self._moved_at)):
            scene.damage.add(scene.anchors.box.take(self._anchors(), 1))
            self.offset = self._drawn = 0.0, 0.0
        if move is not None:
            self._node, self._moved_at = move.node, drafts.now

    def shift(self) -> Shift | None:
        return Shift(tuple(self._anchors().tolist()), self.offset) if self.is_draft else None

    def _anchors(self) -> Array:
        nodes, anchors = self._scene.nodes, self._scene.anchors
        node = anchors.node[: anchors.size]
        place = nodes.opens[np.where(nodes.helper[node], nodes.parent[node], node)]
        return geo.which((node > 0) & (place >= nodes.opens[self._node]) & (place < nodes.closes[self._node]))

    def _to_whole_pixel(self, camera: Camera) -> tuple[float, float]:
        *_, left, top, _, _, w = self._scene.anchors.matrix[:, self._scene.nodes.anchor.item(self._node)].tolist()
        a, b, c, d, tx, ty = camera.matrix
        origin = a * left + c * top + tx * w, b * left + d * top + ty * w
        x, y = (math.ceil(each - geo.TIE) - each for each in origin)
        return (x, y) if abs(x) + abs(y) > 1e-8 else (0.0, 0.0)


def _speed(camera: Camera, move: Move) -> float:
    (a, b, c, d, _, _), (x, y) = camera.matrix, move.offset
    return max(abs(a * x + c * y), abs(b * x + d * y))
