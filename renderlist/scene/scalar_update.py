"""The scalar path of an update, for when all that happened is that a few plain leaves moved.

The general path makes some 300 numpy calls however little changed. This one must leave the same columns behind.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base.geometry import FAR, Array, column, map_box, meet
from .anchors import Anchors
from .entries import Entries
from .nodes import Nodes

MAX_LEAVES = 6
_MAX_ENTRIES = 4


def move_leaf(nodes: Nodes, anchors: Anchors, entries: Entries, row: int, local: Sequence[float]) -> Array | None:
    """Give a marker a new 2D transform, and return the damage. None, with nothing changed, if it is no plain leaf."""
    first, count, anchor = nodes.first.item(row), nodes.count.item(row), nodes.anchor.item(row)
    is_leaf = nodes.closes.item(row) - nodes.opens.item(row) == 1 and row not in nodes.helpers
    if not is_leaf or count > _MAX_ENTRIES or nodes.is_anchor.item(row) or nodes.clip_kind.item(row):
        return None
    matrix = anchors.matrix[:, anchor].tolist()
    if anchors.layer.item(anchor) or matrix[6:] != [0, 0, 1]:
        return None
    a, b, c, d, tx, ty = nodes.relative[:, nodes.parent.item(row)].tolist()
    relative = [axis for x, y in (local[0:2], local[2:4], local[4:6]) for axis in (a * x + c * y, b * x + d * y)]
    relative[4:] = relative[4] + tx, relative[5] + ty
    window, extent = nodes.window[:, row].tolist(), anchors.extent[:, anchor].tolist()
    moved: dict[int, Sequence[float]] = {}
    touched: list[Sequence[float]] = []
    for entry in range(first, first + count):
        old = entries.bounds[:, entry].tolist()
        if old[0] < FAR:
            new = moved[entry] = meet(map_box(relative, entries.box[:, entry].tolist()), window)
            if entries.edge.item(1, entry) or meet(new, extent) != new:
                return None
            touched += old, new
    nodes.local[:, row], nodes.relative[:, row], nodes.hit_stale[row] = local, relative, True
    if entries.journal:
        entries.journal.note(np.arange(first, first + count))
    for entry, bounds in moved.items():
        entries.set_bounds(slice(entry, entry + 1), column(bounds))
    window = anchors.window[:, anchor].tolist()
    return np.array([meet(map_box(matrix, box), window) for box in touched]).reshape(-1, 4).T
