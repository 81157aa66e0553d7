"""Anchors: the nodes whose descendants are stored relative to them.

Moving, fading or hiding an anchor rewrites its own row, whatever lies below. Three kinds of node are anchors:
large groups, from their first move on; nodes with a 3D transform, so that all other matrices stay affine;
and offscreen layers. Row 0 is the root, which is also layer 0: the target itself.
"""

from __future__ import annotations

import math

import numpy as np

from ..base import geometry as geo
from ..base.geometry import EVERYWHERE, FLAT, NOWHERE, Array
from ..base.matrix import NO_DEPTH
from ..base.table import MIN_CAPACITY, Table, column_of
from .nodes import FILTERED_LAYER, Nodes

_UNIT = (1.0, 0, 0, 0, 0, 1.0, 0, 0, 0, 0, 1.0, 0, 0, 0, 0, 1.0)
# Where the fields of a Matrix go in a 4x4 that is stored row by row
_PLANE, _Z_PART = [0, 4, 1, 5, 3, 7], [2, 6, 8, 9, 10, 11]


def eye_distance(height: float) -> float:
    """How far the eye is from the stage's centre: a vertical field of view of 60 degrees."""
    return max(height, 1.0) / 2 / math.tan(math.radians(30))


class Anchors(Table):
    node = column_of(np.int32, -1)
    parent = column_of(np.int32)
    level = column_of(np.int32)
    z_part = column_of(float, NO_DEPTH)
    world = column_of(float, _UNIT)  # 4x4, row by row, before perspective
    matrix = column_of(float, FLAT)  # anchor space to stage
    distance = column_of(float, 1.0)  # the w that was divided out of an affine `matrix`
    alpha = column_of(float, 1.0)  # from the layer down
    shown = column_of(bool, True)
    seen = column_of(bool, True)  # shown, and not faded out
    window = column_of(float, EVERYWHERE)  # bounds of the clips from the layer down, on the stage
    extent = column_of(float, NOWHERE)  # holds its own entries, in anchor space; may be too large
    box = column_of(float, NOWHERE)  # where they can show on the stage; for a layer, where it can
    dirty = column_of(bool)

    layer = column_of(np.int32)
    layer_depth = column_of(np.int32)
    # For layers only
    layer_kind = column_of(np.uint8)
    layer_alpha = column_of(float, 1.0)
    layer_window = column_of(float, EVERYWHERE)
    outset = column_of(float)
    output = column_of(float, NOWHERE)  # the layer's picture on the stage, before outer clips
    version = column_of(np.int64)  # changes with the content
    stale = column_of(bool)
    # The stage box that holds all changes to the content after the version `since`, which the last frame saw.
    changed = column_of(float, EVERYWHERE)
    since = column_of(np.int64, -2)
    has_mesh = column_of(bool)
    has_backdrop = column_of(bool)
    has_variant_filter = column_of(bool)  # one that is no `CropInvariantFilter`
    # Its pixels depend on how its surface is cropped: it, or a layer within it, has one of the three above.
    crop_sensitive = column_of(bool)

    def __init__(self, nodes: Nodes) -> None:
        super().__init__()
        self._nodes = nodes
        self._free: list[int] = []
        #: Rises whenever a place or an extent may have changed.
        self.clock = 0
        #: Rises when rows are renumbered.
        self.epoch = 0
        self.resize(1)
        self.node[0] = 0
        self.layers = np.empty(0, np.intp)
        #: Whether any row is `crop_sensitive`. Most frames need not look at the column.
        self.any_crop_sensitive = False
        self.projection = np.eye(4)[[0, 1, 3]]
        self._eye = np.array((0.0, 0.0, 1.0))

    def __len__(self) -> int:
        return self.size - len(self._free)

    def project(self, width: float, height: float) -> None:
        """Set the perspective for a stage of this size."""
        self.projection[:, 2] = np.array([width / 2, height / 2, 1.0]) / -eye_distance(height)
        self._eye[:] = width / 2, height / 2, eye_distance(height)
        self.dirty[0] = True

    def allocate(self, nodes: Array) -> Array:
        reused = [self._free.pop() for _ in range(min(len(nodes), len(self._free)))]
        start = self.size
        self.resize(start + len(nodes) - len(reused))
        rows = np.array([*reused, *range(start, self.size)], np.intp)
        self.node[rows] = nodes
        return rows

    def release(self, rows: Array) -> None:
        self.reset(rows)
        self._free += rows.tolist()
        self.layers = geo.which(self.layer_kind[: self.size])

    def compact(self) -> Array | None:
        """Close the gaps if most rows are free. Returns each old row's new number."""
        if len(self._free) <= 2 * len(self) + MIN_CAPACITY:
            return None
        alive = self.node[: self.size] >= 0
        new: Array = np.maximum(np.cumsum(alive) - 1, 0).astype(np.int32)
        self.keep(geo.which(alive))
        self.epoch += 1
        self.parent[:], self.layer[:], self._free = new[self.parent], new[self.layer], []
        self.layers = geo.which(self.layer_kind[: self.size])
        return new

    def content_changed(self, rows: Array, boxes: Array | None = None) -> None:
        """Mark as stale the layers that hold these anchors' entries; only within stage `boxes`, if those are given."""
        if not len(self.layers):
            return
        layers = self.layer[rows]
        while len(inside := geo.which(layers)):
            layers = layers[inside]
            self.stale[layers] = True
            if boxes is None:
                self.changed[:, layers] = geo.column(EVERYWHERE)
                layers = geo.distinct(layers)
            else:
                geo.grow(self.changed, layers, boxes := boxes.take(inside, 1))
                # A filter spreads a change, and a new crop may alter any pixel.
                boxes[:, (self.layer_kind[layers] == FILTERED_LAYER) | self.crop_sensitive[layers]] = geo.column(
                    EVERYWHERE
                )
            layers = self.layer[self.parent[layers]]

    def forget_changes(self) -> None:
        """Call this once a frame has seen them."""
        if len(self.layers):
            self.changed[:, self.layers], self.since[self.layers] = geo.column(NOWHERE), self.version[self.layers]

    def to_stage(self, rows: Array, box: Array) -> Array:
        """Where boxes in these anchors' spaces can show."""
        rows = geo.shared(rows) if len(rows) == box.shape[1] > 1 else rows
        return geo.intersect(geo.map_boxes(self.matrix.take(rows, 1), box), self.window.take(rows, 1))

    def place(self) -> Array:
        """Recompute the dirty anchors and those below them. Returns the rows."""
        dirty = self.dirty[: self.size]
        if not np.count_nonzero(dirty):
            return np.empty(0, np.intp)
        own = geo.which(dirty)
        was_shown = None if self._nodes.compositing is None else self.shown.copy()
        for rows in geo.by_level(geo.which(self.node[: self.size] > 0), self.level):
            rows = rows[dirty[rows] | dirty[self.parent[rows]]]
            if len(rows):
                dirty[rows] = True
                self._place(rows)
        moved = geo.which(dirty)
        dirty[:] = False
        self.layers = geo.which(self.layer_kind[: self.size])
        if len(self.layers):
            self.changed[:, moved] = geo.column(EVERYWHERE)
            self.content_changed(self.parent[own])
            if was_shown is not None:  # turning a layer over hides the faces in it
                self.content_changed(moved[(self.shown[moved] != was_shown[moved]) & self.shown[self.layer[moved]]])
            # Under perspective, a picture changes with its place.
            self.content_changed(moved[self.world[8:12, moved][[0, 1, 3]].any(0) | self.world[[2, 6]][:, moved].any(0)])
        return moved

    def carried_by(
        self, mover: int, moved: Array, altered: Array, old_matrix: Array
    ) -> tuple[tuple[float, float], Array, Array] | None:
        """After `place`: the offset by which an anchor has moved; None if it has changed in another way.

        Also, for each row that `moved`: whether it is below that anchor, and whether it or another above it was
        `altered` itself.
        """
        below = np.zeros(len(altered), bool)
        below[mover], altered[mover] = True, False
        for rows in geo.by_level(moved, self.level) if len(moved) > 1 else ():
            below[rows] |= below[self.parent[rows]]
            altered[rows] |= altered[self.parent[rows]]
        carried = moved[~altered[moved]]
        change = self.matrix.take(carried, 1) - (old := old_matrix.take(carried, 1))
        x, y = change[4:6, 0].tolist()
        change[4:6] -= change[4:6, :1]
        if np.abs(change).max() >= 1e-9 or geo.in_perspective(old).any():
            return None
        return (x, y), below[moved], altered[moved]

    def measure(self) -> Array:
        """Bring the boxes up to date. Returns the layers whose whole picture may have changed with their content."""
        self.clock += 1
        rows = np.arange(self.size)
        self.box[:, : self.size] = box = self.to_stage(rows, self.extent[:, : self.size])
        if not len(self.layers):
            return self.layers
        self.crop_sensitive = self.has_mesh | self.has_backdrop | self.has_variant_filter
        self.crop_sensitive[0] = False  # the target itself is never cropped
        self.any_crop_sensitive = True in self.crop_sensitive
        old_output = self.output.copy() if self.any_crop_sensitive else None
        self.output[:] = geo.column(NOWHERE)
        inside = geo.which(self.layer[rows])
        geo.grow(self.output, self.layer[inside], box[:, inside])
        for layers in reversed(geo.by_level(self.layers, self.layer_depth)):
            # A filtered layer is moved to whole pixels, hence the 1.
            reach = self.outset[layers] * geo.scale_of(self.matrix[:, layers]) + (
                self.layer_kind[layers] == FILTERED_LAYER
            )
            self.output[:, layers] = output = geo.pad(self.output[:, layers], reach)
            self.box[:, layers] = box = geo.intersect(output, self.layer_window[:, layers])
            hosts = self.layer[self.parent[layers]]
            geo.grow(self.output, hosts, box)
            if old_output is not None:
                self.crop_sensitive[hosts[self.crop_sensitive[layers]]] = True
        stale = self.layers[self.stale[self.layers]]
        self.version[stale] = self.clock + 1 + np.arange(len(stale))
        self.clock += len(stale)
        self.stale[stale] = False
        whole = self.layer_kind[stale] == FILTERED_LAYER
        if old_output is not None:
            whole |= self.crop_sensitive[stale] & (self.output[:, stale] != old_output[:, stale]).any(0)
        return np.asarray(stale[whole])

    def _place(self, rows: Array) -> None:
        nodes, node, up = self._nodes, self.node[rows], self.parent[rows]
        above = nodes.parent[node]
        self._transform(rows, up, nodes.relative.take(above, 1), node)

        opacity = nodes.alpha[above] * nodes.opacity[node]
        shown = self.shown[up] & nodes.shown[above] & nodes.visible[node]
        if nodes.compositing is not None and np.count_nonzero(one_sided := nodes.compositing.one_sided[node]):
            shown &= ~(one_sided & self._from_behind(self.world.take(rows, 1).T.reshape(-1, 4, 4)))
        self.shown[rows] = shown
        seen = self.seen[rows] = shown & self.seen[up] & (opacity > 0)
        clips = nodes.window.take(above, 1)
        # A plane that is scaled to nothing maps even "everywhere" to a line, but a 3D child can stand out of it.
        window = np.where(clips[0] == EVERYWHERE[0], self.window.take(up, 1), self.to_stage(up, clips))
        alpha = self.alpha[up] * opacity
        kind = self.layer_kind[rows] = nodes.layer_kind[node]
        is_layer = kind != 0
        self.layer[rows] = np.where(is_layer, rows, self.layer[up])
        self.layer_depth[rows] = self.layer_depth[up] + is_layer
        if np.count_nonzero(is_layer):
            self.layer_alpha[rows], self.layer_window[:, rows] = alpha, window
            alpha[is_layer], window[:, is_layer] = 1.0, geo.column(EVERYWHERE)
        clipped = geo.which(nodes.clip_kind[node])
        if len(clipped):
            own = geo.map_boxes(self.matrix[:, rows[clipped]], nodes.clip_box[:, node[clipped]])
            window[:, clipped] = geo.intersect(window[:, clipped], own)
        window[:, ~seen] = geo.column(NOWHERE)
        self.alpha[rows], self.window[:, rows] = alpha, window

    def _transform(self, rows: Array, up: Array, between: Array, node: Array) -> None:
        """Compose the parent anchor's world, the affine `between` the two, and the anchor's own transform."""
        step, own = both = np.zeros((2, len(rows), 16))
        both[..., ::5] = 1.0
        step[:, _PLANE] = between.T
        own[:, _PLANE], own[:, _Z_PART] = self._nodes.local.take(node, 1).T, self.z_part.take(rows, 1).T
        outer = self.world.take(up, 1).T.reshape(-1, 4, 4) @ step.reshape(-1, 4, 4)
        own = own.reshape(-1, 4, 4)
        if self._nodes.compositing is not None:
            self._move_eyes(outer, own, self._nodes.compositing.covering(self._nodes.size).eye.take(node, 1))
        world = outer @ own
        self.world[:, rows] = world.reshape(-1, 16).T
        matrix = (self.projection @ world).reshape(-1, 12).T[[0, 4, 1, 5, 3, 7, 8, 9, 11]]
        matrix[6:8][np.abs(matrix[6:8]) < 1e-15] = 0.0
        facing = (matrix[6] == 0) & (matrix[7] == 0) & (matrix[8] > geo.NEAR)
        distance = self.distance[rows] = np.where(facing, matrix[8], 1.0)
        self.matrix[:, rows] = matrix / distance

    def _move_eyes(self, outer: Array, own: Array, eyes: Array) -> None:
        """Give the nodes that have an eye of their own the view from it, by changing the spaces `outer` they lie in.

        Such a space keeps its plane, and its z axis is bent so that the node's eye falls on the stage's.
        """
        if len(which := geo.which(eyes[2])):
            x, y, distance = eyes.take(which, 1)
            foot = own[which] @ np.column_stack((x, y, 0 * x, 0 * x + 1))[..., None]
            foot[:, 2] = 0.0
            distance = np.where(self._from_behind(outer[which]), -distance, distance)
            outer[which, :3, 2] = (self._eye - (outer[which] @ foot)[:, :3, 0]) / distance[:, None]

    def _from_behind(self, world: Array) -> Array:
        """Which of these spaces (n, 4, 4) have the eye on the other side of their plane than their z axis."""
        x_axis, y_axis, z_axis, origin = world[:, :3].transpose(2, 0, 1)
        normal = np.cross(x_axis, y_axis)
        return np.asarray((normal * z_axis).sum(1) * (normal * (self._eye - origin)).sum(1) < 0)
