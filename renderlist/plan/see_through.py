"""Finds the layers that must be drawn over what lies behind them, because something in them reads it.

A *reader* is an entry or a layer with a blend mode or a backdrop filter. A layer that holds one is *see-through*,
unless it was asked for with `Redirect.ALWAYS`. So fading a group, or giving it a shadow, does not change what its
readers see. The picture of a see-through layer depends on what is behind it, and is never kept.
"""

from __future__ import annotations

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from ..scene.nodes import ALWAYS, PLAIN_LAYER
from ..scene.scene import Scene
from .view import View

# Device pixels by which rounding can move a layer's edge.
_SLACK = 2


class SeeThrough:
    """Each array has an element for each anchor."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._clock, self._epoch = -1, scene.anchors.epoch
        #: The see-through layers, as rows and as flags.
        self.layers, self.flags = np.empty(0, np.intp), np.zeros(0, bool)
        #: Those in which a pixel depends on no other, so that only their damaged part need be drawn.
        self.pixelwise = self.flags
        #: The other see-through layers, and all that hold one of those.
        self.spreads = self.flags
        #: How far round itself a layer reads, on the stage; and how many see-through layers deep that goes.
        self._reach = self._depth = np.zeros(0)

    def follow(self) -> None:
        """Catch up with the scene, which must be up to date, and damage the layers that change their kind."""
        scene, anchors = self._scene, self._scene.anchors
        if self._clock == anchors.clock:
            return
        before = self.layers
        self._find()
        changed = np.setxor1d(before, self.layers)
        if self._epoch != anchors.epoch and len(before) + len(self.layers):
            changed = anchors.layers
        # The two ways to draw a layer round differently.
        if len(changed := np.intersect1d(changed, anchors.layers)):
            anchors.content_changed(changed)
            scene.touch_layers(changed)
            scene.update()
            self._find()
        self._clock, self._epoch = anchors.clock, anchors.epoch

    def margin(self, view: View, layers: Array) -> Array:
        """The device pixels that these layers read beyond those that they draw."""
        a, b, c, d, _, _ = view.camera.matrix
        return np.asarray(np.ceil(self._reach[layers] * max(np.hypot(a, b), np.hypot(c, d))) + self._depth[layers])

    def boxes_read(self, view: View) -> Array:
        """The device boxes that must be drawn whole or not at all."""
        anchors, layers = self._scene.anchors, self.layers[~self.pixelwise[self.layers]]
        filters = anchors.outset[layers] * geo.scale_of(view.matrix[:, layers])
        boxes = geo.pad(
            view.to_device(anchors.box[:, layers]), self.margin(view, layers) + filters + 2 * geo.MARGIN + 1
        )
        return boxes.compress(anchors.seen[layers], 1)

    def _find(self) -> None:
        nodes, anchors = self._scene.nodes, self._scene.anchors
        reach, depth = np.full(anchors.size, -1.0), np.zeros(anchors.size)
        self.flags = np.zeros(anchors.size, bool)
        self.pixelwise = self.flags.copy()
        if len(anchors.layers) and self._scene.entries.materials.readers:
            self._note_readers(reach)
            for layers in reversed(geo.by_level(anchors.layers, anchors.layer_depth)):
                layers = layers[(reach[layers] >= 0) & (nodes.redirect[anchors.node[layers]] != ALWAYS)]
                self.flags[layers] = True
                depth[layers] += _SLACK * (reach[layers] > 0)
                filters = anchors.outset[layers] * geo.scale_of(anchors.matrix[:, layers])
                hosts = anchors.layer[anchors.parent[layers]]
                np.maximum.at(reach, hosts, reach[layers] + filters)
                np.maximum.at(depth, hosts, depth[layers])
            plain = (anchors.layer_kind == PLAIN_LAYER) & ~anchors.crop_sensitive
            self.pixelwise = self.flags & (reach == 0) & plain[: anchors.size]
        self.layers, self._reach, self._depth = geo.which(self.flags), reach, depth
        # What a filter in a see-through layer finds at the edge of its host depends on how that is cropped.
        self.spreads = self.flags & ~self.pixelwise
        hosts = geo.which(self.spreads)
        while len(hosts := geo.distinct(anchors.layer[anchors.parent[hosts[hosts != 0]]])):
            anchors.crop_sensitive[hosts[hosts != 0]] = anchors.any_crop_sensitive = True
            self.pixelwise[hosts], self.spreads[hosts] = False, True

    def _note_readers(self, reach: Array) -> None:
        """Raise the reach of each layer to that of the readers in it. Neither clips nor the view have a say."""
        nodes, anchors, entries = self._scene.nodes, self._scene.anchors, self._scene.entries
        outsets = np.full(entries.materials.size + 1, -1.0)
        outsets[[*entries.materials.readers]] = [*entries.materials.readers.values()]
        rows = geo.which((outsets >= 0)[entries.material[: entries.size]])
        rows = rows[nodes.shown[entries.space[rows]] & anchors.shown[entries.anchor[rows]] & ~entries.hidden[rows]]
        if len(rows):
            anchor = entries.anchor[rows]
            scale = geo.scale_of(geo.compose(anchors.matrix[:, anchor], nodes.relative[:, entries.space[rows]]))
            np.maximum.at(reach, anchors.layer[anchor], outsets[entries.material[rows]] * scale)
        if nodes.compositing is not None:
            layers = anchors.layers[anchors.shown[anchors.layers]]
            layers = layers[outsets[nodes.compositing.material[anchors.node[layers]]] >= 0]
            np.maximum.at(reach, anchors.layer[anchors.parent[layers]], 0.0)
