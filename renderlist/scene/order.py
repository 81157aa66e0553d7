"""Paint order.

The marker tree is kept as one int32 array in which row r opens as 2r and closes as 2r + 1. A subtree is
then a slice, and an entry's place is that of its marker's opening or closing, then its own row. Recording
again leaves the array alone. All structural edits of a frame are spliced in at once.
"""

from __future__ import annotations

from array import array

import numpy as np

from ..base.geometry import Array, spans, which
from ..base.siblings import index_of, key_of
from .entries import Entries
from .links import MarkerLink
from .nodes import Nodes


class Order:
    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self.tokens = np.array([0, 1], np.int32)
        self._index()

    def splice(self, placed: list[MarkerLink], removed: Array) -> Array:
        """Take out the rows `removed`, and put new and moved subtrees in place. Returns their roots."""
        nodes = self._nodes
        roots = sorted({m for m in placed if m._parent and not m._parent._unplaced}, key=key_of)
        places = self._places(roots)
        tokens = array("i")
        lengths = [_walk(root, tokens) for root in roots]
        added = np.array(tokens, np.int32)
        root_rows = np.array([root._row for root in roots], np.intp)
        opening = added & 1 == 0
        depths = np.cumsum(np.where(opening, 1, -1)) + np.repeat(nodes.depth[nodes.parent[root_rows]], lengths)
        added_rows = added[opening] >> 1
        nodes.depth[added_rows] = depths[opening]

        gone = np.concatenate((removed, added_rows))
        gone = gone[nodes.opens[gone] >= 0]
        self.tokens[nodes.opens[gone]] = self.tokens[nodes.closes[gone]] = -1
        merged = np.insert(self.tokens, np.repeat(np.array(places, np.intp), lengths), added)
        self.tokens = merged.compress(merged >= 0)
        self._index()
        return root_rows

    def renumber(self, new: Array) -> None:
        self.tokens = new[self.tokens >> 1] * 2 + (self.tokens & 1)

    def subtrees(self, roots: Array) -> Array:
        """The markers `roots` and all below them, each once."""
        start, stop = self._nodes.opens[roots], self._nodes.closes[roots]
        if (stop - start == 1).all():
            return roots
        by_start = np.argsort(start)
        start, stop = start[by_start], stop[by_start]
        outermost = stop == np.maximum.accumulate(stop)
        tokens = self.tokens[spans(start[outermost], (stop - start)[outermost])]
        return np.asarray(tokens[tokens & 1 == 0] >> 1, np.intp)

    def keys(self, entries: Entries, rows: Array) -> Array:
        """Integers that sort entries into paint order."""
        nodes, marker = self._nodes, entries.marker[rows]
        place = nodes.opens[marker]
        if len(after := which(rows >= nodes.first[marker] + nodes.split[marker])):
            place[after] = nodes.closes[marker[after]]
        return np.asarray(place.astype(np.int64) << 32 | rows)

    def _places(self, roots: list[MarkerLink]) -> list[int]:
        """For each root, the index of the old token that it goes in front of."""
        nodes, places = self._nodes, dict[object, int]()
        for root in reversed(roots):
            assert root._parent and root._parent._children
            siblings = root._parent._children
            index = index_of(siblings, root) + 1
            if index == len(siblings):
                places[root] = nodes.closes[root._parent._row]
            else:
                after = siblings[index]
                places[root] = places[after] if after._unplaced else nodes.opens[after._row]
        return [places[root] for root in roots]

    def _index(self) -> None:
        nodes = self._nodes
        position = np.full(2 * nodes.size, -1, np.int32)
        position[self.tokens] = np.arange(len(self.tokens), dtype=np.int32)
        nodes.opens[: nodes.size], nodes.closes[: nodes.size] = position[0::2], position[1::2]


def _walk(root: MarkerLink, tokens: array[int]) -> int:
    """Append the tokens of a subtree, and return how many there were."""
    start, append = len(tokens), tokens.append
    stack = [(iter((root,)), -1)]
    while True:
        for marker in stack[-1][0]:
            marker._unplaced = False
            append(token := 2 * marker._row)
            if marker._children:
                stack.append((iter(marker._children), token + 1))
                break
            append(token + 1)
        else:
            closing = stack.pop()[1]
            if not stack:
                return len(tokens) - start
            append(closing)
