"""The anchors as one camera sees them. This is kept from frame to frame until an anchor or the camera changes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array, PixelBox
from ..scene.anchors import Anchors
from ..scene.nodes import FILTERED_LAYER


class Camera(NamedTuple):
    """The affine (a, b, c, d, tx, ty) from the stage to the target, and the pixels of the target that it fills."""

    matrix: tuple[float, ...]
    box: PixelBox


class Shift(NamedTuple):
    """These anchors are drawn `offset` from their place, which is at most half a device pixel. See `snapping`."""

    anchors: tuple[int, ...]
    offset: tuple[float, float]


class View:
    """Each array has a column for each anchor."""

    def __init__(self, anchors: Anchors, camera: Camera, shift: Shift | None = None) -> None:
        self.camera, self.shift, self.version, size = camera, shift, anchors.clock, anchors.size
        self.affine, self.box = geo.column(camera.matrix), geo.column(camera.box)
        self.is_identity = camera.matrix == geo.IDENTITY
        #: From the stage to the device. It differs from `affine` in filtered layers, which move in whole pixels.
        self.views = self.affine.repeat(size, 1)
        self.matrix = anchors.matrix[:, :size]
        window = anchors.window[:, :size]
        snapped = len(anchors.layers) and np.count_nonzero(anchors.layer_kind[anchors.layers] == FILTERED_LAYER)
        self._is_uniform = not (snapped or shift)
        if not self._is_uniform:
            offsets = np.zeros((2, size))
            if shift:
                offsets[:, shift.anchors] = geo.column(shift.offset)
            if snapped:
                self._snap_layers(anchors, offsets)
            self.views[4:6] += offsets
        if snapped or shift or not self.is_identity:
            self.matrix, window = geo.viewed(self.views, self.matrix), geo.map_boxes(self.views, window)
        #: The device box outside which an anchor's entries cannot show, given its clips.
        self.window = geo.pad(window, geo.MARGIN)
        self.reach = geo.intersect(
            geo.pad(geo.map_boxes(self.matrix, anchors.extent[:, :size]), geo.MARGIN), self.window
        )

    def views_of(self, rows: Array) -> Array:
        """The `views` of these anchors, or one for all."""
        return self.affine if self._is_uniform else self.views.take(rows, 1)

    def to_device(self, boxes: Array) -> Array:
        return boxes if self.is_identity else geo.map_boxes(self.affine, boxes)

    def _snap_layers(self, anchors: Anchors, offsets: Array) -> None:
        views = self.views
        for layers in geo.by_level(anchors.layers, anchors.layer_depth):
            views[:, layers] = views[:, anchors.layer[anchors.parent[layers]]]
            layers = layers[
                (anchors.layer_kind[layers] == FILTERED_LAYER) & ~geo.in_perspective(anchors.matrix[:, layers])
            ]
            origin = geo.viewed(views[:, layers], anchors.matrix[:, layers])[4:6] + offsets[:, layers]
            views[4:6, layers] += geo.snap(origin) - origin
        self.views = views[:, anchors.layer[: anchors.size]]
