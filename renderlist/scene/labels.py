"""What markers pass down to all below them without changing how they look: layers, and the static hint.

A subtree is one slice of the paint order, so membership is found for all markers at once, and kept until the
tree or a label changes. A list without labels pays nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from ..base import geometry as geo
from ..base.choice import Choice
from ..base.errors import InvalidValueError
from ..base.geometry import Array
from .nodes import Edits, Nodes
from .order import Order

_MAX_KEPT = 64


class Static(Choice):
    """A hint on when entries may go into the table on the GPU, which `RenderOptions.gpu_draws` turns on."""

    AUTO = "auto"
    """They go in once they have been left alone for four frames."""
    NEVER = "never"
    """They are kept out of the table."""
    ALWAYS = "always"
    """They go in at once. Moving the marker or actor sets the hint back to AUTO."""


HINTS = tuple(Static)
_ALWAYS = HINTS.index(Static.ALWAYS)


class LayerRule(NamedTuple):
    """Admits what is in one of `any_of`, unless that is empty, and in none of `none_of`."""

    any_of: frozenset[str]
    none_of: frozenset[str]


def layer_names(value: Any, name: str = "layers") -> frozenset[str]:
    names = (value,) if isinstance(value, str) or not isinstance(value, Iterable) else tuple(value)
    if not all(isinstance(each, str) and each for each in names):
        raise InvalidValueError(f"{name} must be a name, or several, not {value!r}")
    return frozenset(names)


class Labels:
    def __init__(self, nodes: Nodes, order: Order) -> None:
        self._nodes, self._order = nodes, order
        #: `Nodes.layer_set` is an index into this.
        self.sets: list[frozenset[str]] = [frozenset()]
        self._handles = {self.sets[0]: 0}
        #: Whether any marker was ever given a hint.
        self.hinted = False
        #: Called during an update with each `Marker` that stopped being ALWAYS.
        self.on_demoted: Callable[[Any], object] | None = None
        self._kept: dict[object, Array] = {}
        self._tokens: Array | None = None

    def intern(self, names: frozenset[str]) -> int:
        if names not in self._handles:
            self._handles[names] = len(self.sets)
            self.sets.append(names)
        return self._handles[names]

    def changed(self) -> None:
        self._tokens = None

    def admitted(self, rules: tuple[LayerRule, ...]) -> Array:
        """For each marker, whether it satisfies all the rules. A mask does: like a clip, it applies in any view."""

        def find() -> Array:
            admitted = np.ones(self._nodes.size, bool)
            for any_of, none_of in rules:
                if any_of:
                    admitted &= self._in_layers(any_of)
                if none_of:
                    admitted &= ~self._in_layers(none_of)
            if self._nodes.compositing is not None:
                admitted[geo.which(self.in_masks())] = True
            return admitted

        return self._remember(rules, find)

    def in_masks(self) -> Array:
        """For each marker, whether it or an ancestor is a mask. The list must have a `Compositing` table."""
        nodes = self._nodes

        def find() -> Array:
            assert nodes.compositing is not None
            is_mask = np.zeros(nodes.capacity, bool)
            is_mask[: nodes.size] = nodes.compositing.covering(nodes.size).is_mask[: nodes.size]
            return self._within(is_mask)

        return self._remember("masks", find)

    def under(self, hint: Static) -> Array:
        """For each marker, whether it or an ancestor has this hint."""
        return self._remember(hint, lambda: self._within(self._nodes.static == HINTS.index(hint)))

    def demote(self, edits: Edits) -> None:
        """Reset to AUTO the ALWAYS markers that these edits move, unless the edits also set their hint."""
        nodes = self._nodes
        moves = np.array(np.frombuffer(edits.transforms.data)).reshape(-1, 7).T
        moves = moves[:, moves[0] < nodes.size]
        rows = moves[0].astype(np.intp)
        others = np.array([*edits.z_parts, *(marker._row for marker in edits.placed)], np.intp)
        rows = np.concatenate((rows[(nodes.local[:, rows] != moves[1:]).any(0)], others))
        rows = rows[(rows > 0) & (rows < nodes.size)]
        if not len(rows := rows[nodes.static[rows] == _ALWAYS]):
            return
        for row in set(rows.tolist()) - {int(row) for row, _ in edits.hints.rows()}:
            nodes.static[row] = 0
            self.changed()
            if self.on_demoted and (marker := nodes.markers[row]):
                self.on_demoted(marker)

    def _remember(self, key: object, find: Callable[[], Array]) -> Array:
        if self._tokens is not self._order.tokens or len(self._kept) > _MAX_KEPT:
            self._tokens, self._kept = self._order.tokens, {}
        if key not in self._kept:
            self._kept[key] = find()
        return self._kept[key]

    def _in_layers(self, names: frozenset[str]) -> Array:
        return self._within(np.array([not names.isdisjoint(each) for each in self.sets])[self._nodes.layer_set])

    def _within(self, is_root: Array) -> Array:
        nodes, length = self._nodes, len(self._order.tokens)
        roots = geo.which(is_root & (nodes.opens >= 0))
        steps = np.bincount(nodes.opens[roots], minlength=length) - np.bincount(nodes.closes[roots], minlength=length)
        return np.asarray((steps.cumsum() > 0)[nodes.opens[: nodes.size]])
