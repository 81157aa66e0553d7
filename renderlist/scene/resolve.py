"""Passes transforms, opacity, visibility and clips down the tree, one level at a time.

A *shallow* change stops at the anchors below it, which only have to be placed again. A *deep* change
alters which anchor, layer or clip a node belongs to, and goes all the way down.
"""

from __future__ import annotations

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array
from ..base.matrix import NO_DEPTH
from ..resources.filter import CropInvariantFilter
from .anchors import Anchors
from .entries import BLUR_REACH, DEAD, Entries
from .nodes import ALWAYS, AUTO, FILTERED_LAYER, PLAIN_LAYER, Nodes
from .order import Order

SHALLOW, DEEP = 1, 2
_BLOCK = 16384
_NO_DEPTH = geo.column(NO_DEPTH)


def blocks(rows: Array) -> list[Array]:
    """`rows` in parts whose working arrays stay small. The allocator would not give back the memory of large ones."""
    return [rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)]


def wanted_layers(nodes: Nodes, rows: Array) -> Array:
    """The kind of offscreen layer that each node needs."""
    redirect = nodes.redirect[rows]
    may_overlap = nodes.self_overlapping[rows] | (nodes.closes[rows] - nodes.opens[rows] > 1)
    flattened = (redirect == ALWAYS) | ((redirect == AUTO) & (nodes.opacity[rows] < 1) & may_overlap)
    if nodes.compositing is not None:
        flattened |= nodes.compositing.covering(nodes.size).needs_layer(rows)
    return np.where(nodes.filtered[rows], FILTERED_LAYER, flattened * PLAIN_LAYER)


def resolve_nodes(nodes: Nodes, anchors: Anchors, order: Order, dirty: Array) -> Array:
    """Derive the columns of the nodes that are `dirty`, and of those below. Returns the nodes that it reached."""
    roots = geo.which(dirty != 0)
    if not len(roots):
        return roots
    rows = order.subtrees(roots[~nodes.helper[roots]])
    if len(helpers := geo.which(nodes.helper[: nodes.size])):
        reached = np.zeros(nodes.size, bool)
        reached[rows] = True
        rows = np.concatenate((rows, helpers[reached[nodes.parent[helpers]] | (dirty[helpers] != 0)]))
    done = []
    for level in geo.by_level(rows, nodes.depth):
        state = np.maximum(dirty[level], dirty[nodes.parent[level]])
        stops = nodes.is_anchor[level] & (state == SHALLOW)
        if np.count_nonzero(stops):
            anchors.dirty[nodes.anchor[level[stops]]] = True
            state[stops] = 0
        dirty[level] = state
        level = level[state != 0]
        is_anchor = nodes.is_anchor[level]
        if np.count_nonzero(is_anchor):
            _resolve_anchors(nodes, anchors, level[is_anchor])
        resolve_plain(nodes, level[~is_anchor])
        done.append(level)
    return np.concatenate(done) if done else rows


def resolve_plain(nodes: Nodes, rows: Array) -> None:
    """Derive the columns of nodes that are no anchors, from their parents' as they stand."""
    for block in blocks(rows):
        _resolve_block(nodes, block)


def _resolve_block(nodes: Nodes, rows: Array) -> None:
    at = geo.as_slice(rows)
    parent = geo.shared(nodes.parent[at])
    nodes.anchor[at] = nodes.anchor[parent]
    relative = nodes.relative[:, at] = geo.compose(nodes.relative.take(parent, 1), geo.columns(nodes.local, at))
    nodes.alpha[at] = nodes.alpha[parent] * nodes.opacity[at]
    nodes.shown[at] = nodes.shown[parent] & nodes.visible[at]
    nodes.window[:, at] = nodes.window.take(parent, 1)
    nodes.clip[at] = nodes.next_clip[at] = _clip_above(nodes, at)
    if len(clipped := geo.which(nodes.clip_kind[at] != 0)):
        rows = rows[clipped]
        own = geo.map_boxes(relative.take(clipped, 1), nodes.clip_box.take(rows, 1))
        nodes.window[:, rows], nodes.clip[rows] = geo.intersect(nodes.window.take(rows, 1), own), rows
    nodes.hit_stale[at] = True


def _resolve_anchors(nodes: Nodes, anchors: Anchors, rows: Array) -> None:
    own, up = nodes.anchor[rows], nodes.anchor[nodes.parent[rows]]
    anchors.parent[own], anchors.level[own] = up, anchors.level[up] + 1
    anchors.dirty[own] = anchors.stale[own] = True
    anchors.extent[:, own] = geo.column(geo.NOWHERE)
    copy_anchor_settings(nodes, anchors, rows)
    nodes.relative[:, rows], nodes.window[:, rows] = geo.column(geo.IDENTITY), geo.column(geo.EVERYWHERE)
    nodes.alpha[rows], nodes.shown[rows], nodes.hit_stale[rows] = 1.0, True, True
    # Clips start afresh in a layer. A plain layer's own clip cuts the finished picture, so that its content
    # shows no fringe. A filtered layer's own clip cuts the content, so that a shadow can fall outside.
    kind = nodes.layer_kind[rows]
    outer = nodes.next_clip[rows] = np.where(kind == FILTERED_LAYER, -1, _clip_above(nodes, rows))
    nodes.clip[rows] = np.where(kind == PLAIN_LAYER, -1, np.where(nodes.clip_kind[rows], rows, outer))


def copy_anchor_settings(nodes: Nodes, anchors: Anchors, rows: Array) -> None:
    """Copy the 3D part of these anchor nodes, and what their filters imply, into their anchors' columns."""
    own = nodes.anchor[rows]
    anchors.z_part[:, own], anchors.outset[own], anchors.has_variant_filter[own] = _NO_DEPTH, 0.0, False
    if len(is_3d := rows[nodes.is_3d[rows]]):
        anchors.z_part[:, nodes.anchor[is_3d]] = np.array([nodes.z_parts[row] for row in is_3d.tolist()]).T
    for row in rows[nodes.filtered[rows]].tolist():
        anchor = nodes.anchor[row]
        for each in nodes.filters[row]:
            anchors.outset[anchor] += each.outset
            if not isinstance(each, CropInvariantFilter):
                anchors.has_variant_filter[anchor] = True


def _clip_above(nodes: Nodes, rows: Array | slice) -> Array:
    above = geo.shared(nodes.clip_parent[rows])
    # A helper's clip parent may be a helper of the same level, which is not resolved yet but always has a clip.
    return np.where(nodes.helper[above], above, nodes.clip[above])


def local_bounds(entries: Entries, rows: Array | slice) -> Array:
    box, blur = geo.columns(entries.box, rows), entries.edge[1][rows]
    return geo.pad(box, BLUR_REACH * blur) if np.count_nonzero(blur) else box


def resolve_entries(nodes: Nodes, entries: Entries, rows: Array) -> tuple[Array, Array]:
    """Derive the anchors and bounds of entries, and return both."""
    if entries.journal:
        entries.journal.note(rows)
    at = geo.as_slice(rows)
    space = geo.as_slice(entries.space[at])
    bounds = geo.map_boxes(geo.columns(nodes.relative, space), local_bounds(entries, at))
    bounds = geo.intersect(bounds, geo.columns(nodes.window, space))
    unseen = ~nodes.shown[space] | (nodes.alpha[space] == 0) | entries.hidden[at] | (entries.kind[at] == DEAD)
    if np.count_nonzero(unseen):
        bounds[:, unseen] = geo.column(geo.NOWHERE)
    anchor = entries.anchor[at] = nodes.anchor[space].copy()
    entries.set_bounds(at, bounds)
    return anchor, bounds
