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
_PLANE, _Z_PART = np.array([0, 4, 1, 5, 3, 7]), np.array([2, 6, 8, 9, 10, 11])
_DEPTH_TERMS = np.array([2, 6, 8, 9, 11])
# Where those of a homography are in a 3x4
_HOMOGRAPHY = np.array([0, 4, 1, 5, 3, 7, 8, 9, 11])


def eye_distance(height: float) -> float:
    """How far the eye is from the stage's centre: a vertical field of view of 60 degrees."""
    return max(height, 1.0) / 2 / math.tan(math.radians(30))


class Anchors(Table):
    node = column_of(np.intp, -1)
    parent = column_of(np.intp)
    level = column_of(np.intp)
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

    layer = column_of(np.intp)
    layer_depth = column_of(np.intp)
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
            at = geo.as_range(self.layers)
            self.changed[:, at], self.since[at] = geo.column(NOWHERE), self.version[at]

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
            self.changed[:, geo.as_range(moved)] = geo.column(EVERYWHERE)
            self.content_changed(self.parent[own])
            if was_shown is not None:  # turning a layer over hides the faces in it
                self.content_changed(moved[(self.shown[moved] != was_shown[moved]) & self.shown[self.layer[moved]]])
            # Under perspective, a picture changes with its place.
            if np.count_nonzero(depth := self.world.take(_DEPTH_TERMS, 0).take(moved, 1)):
                self.content_changed(moved[depth.any(0)])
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
        if np.count_nonzero(np.abs(change) >= 1e-9) or not geo.is_flat(old):
            return None
        return (x, y), below[moved], altered[moved]

    def measure(self) -> Array:
        """Bring the boxes up to date. Returns the layers whose whole picture may have changed with their content."""
        self.clock += 1
        size = self.size
        box = geo.intersect(geo.map_boxes(self.matrix[:, :size], self.extent[:, :size]), self.window[:, :size])
        self.box[:, :size] = box
        if not len(self.layers):
            return self.layers
        self.crop_sensitive = self.has_mesh | self.has_backdrop | self.has_variant_filter
        self.crop_sensitive[0] = False  # the target itself is never cropped
        self.any_crop_sensitive = bool(np.count_nonzero(self.crop_sensitive))
        old_output = self.output.copy() if self.any_crop_sensitive else None
        self.output[:] = geo.column(NOWHERE)
        self.output[:, geo.as_range(self.layers)] = box.take(self.layers, 1)
        if len(inside := geo.which((self.layer[:size] != 0) & (self.layer_kind[:size] == 0))):
            geo.grow(self.output, self.layer[inside], box.take(inside, 1))
        for layers in reversed(geo.by_level(self.layers, self.layer_depth)):
            at, output = geo.as_range(layers), self.output.take(layers, 1)
            if np.count_nonzero(filtered := self.layer_kind[at] == FILTERED_LAYER):
                # A filtered layer is moved to whole pixels, hence the 1.
                reach = self.outset[at] * geo.scale_of(self.matrix.take(layers, 1)) + filtered
                self.output[:, at] = output = geo.pad(output, reach)
            self.box[:, at] = box = geo.intersect(output, self.layer_window.take(layers, 1))
            hosts = self.layer[self.parent[at]]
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
        nodes, node, up, at = self._nodes, self.node[rows], self.parent[rows], geo.as_range(rows)
        above = nodes.parent[node]
        matrix = self._transform(at, up, nodes.relative.take(above, 1), node)

        opacity = nodes.alpha[above] * nodes.opacity[node]
        shown = self.shown[up] & nodes.shown[above] & nodes.visible[node]
        if nodes.compositing is not None and np.count_nonzero(one_sided := nodes.compositing.one_sided[node]):
            shown &= ~(one_sided & self._from_behind(self.world.take(rows, 1).T.reshape(-1, 4, 4)))
        self.shown[at] = shown
        seen = self.seen[at] = shown & self.seen[up] & (opacity > 0)
        clips, window = nodes.window.take(above, 1), self.window.take(up, 1)
        # A plane that is scaled to nothing maps even "everywhere" to a line, but a 3D child can stand out of it.
        if np.count_nonzero(is_clipped := clips[0] != EVERYWHERE[0]):
            window = np.where(is_clipped, self.to_stage(up, clips), window)
        alpha = self.alpha[up] * opacity
        kind = self.layer_kind[at] = nodes.layer_kind[node]
        is_layer = kind != 0
        self.layer[at] = np.where(is_layer, rows, self.layer[up])
        self.layer_depth[at] = self.layer_depth[up] + is_layer
        if np.count_nonzero(is_layer):
            self.layer_alpha[at], self.layer_window[:, at] = alpha, window
            alpha[is_layer], window = 1.0, np.where(is_layer, geo.column(EVERYWHERE), window)
        if np.count_nonzero(has_clip := nodes.clip_kind[node]):
            own = geo.map_boxes(matrix, nodes.clip_box.take(node, 1))
            window = np.where(has_clip, geo.intersect(window, own), window)
        if np.count_nonzero(seen) < len(rows):
            window[:, ~seen] = geo.column(NOWHERE)
        self.alpha[at], self.window[:, at] = alpha, window

    def _transform(self, at: Array | slice, up: Array, between: Array, node: Array) -> Array:
        """Compose the parent anchor's world, the affine `between` the two, and the anchor's own transform.

        Returns the new `matrix` of these rows.
        """
        both = np.zeros((2, len(node), 16))
        both[..., ::5] = 1.0
        step, own = both[0], both[1]
        step[:, _PLANE] = between.T
        own[:, _PLANE], own[:, _Z_PART] = self._nodes.local.take(node, 1).T, geo.columns(self.z_part, at).T
        outer = self.world.take(up, 1).T.reshape(-1, 4, 4) @ step.reshape(-1, 4, 4)
        own = own.reshape(-1, 4, 4)
        if self._nodes.compositing is not None:
            self._move_eyes(outer, own, self._nodes.compositing.covering(self._nodes.size).eye.take(node, 1))
        world = outer @ own
        self.world[:, at] = world.reshape(-1, 16).T
        matrix: Array = (self.projection @ world).reshape(-1, 12).T.take(_HOMOGRAPHY, 0)
        is_level = np.abs(matrix[6:8]) < 1e-15
        matrix[6:8][is_level] = 0.0
        distance = self.distance[at] = np.where(is_level[0] & is_level[1] & (matrix[8] > geo.NEAR), matrix[8], 1.0)
        matrix /= distance
        self.matrix[:, at] = matrix
        return matrix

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
