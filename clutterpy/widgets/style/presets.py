"""Gives a widget its first style in one step.

What a style means for one class is worked out once: the checked values, and what their changes put out of date.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ...actor import Actor
from ...core.flags import Dirty, features_of_values
from ...core.node import Node
from ...core.properties import Property, is_only_stored, properties_of
from ...layout.changes import is_untouched
from .cascade import Style


class Preset:
    __slots__ = ("_affects", "_checked", "_features", "_names", "_reactions", "_signals", "applied", "is_complete")

    def __init__(self, style: Style, kind: type[Actor], own: frozenset[str]) -> None:
        """`own` names the properties that were set in Python."""
        known = properties_of(kind)
        wanted = {name: value for name, value in style.values.items() if name in known and name not in own}
        #: The values of the style that it sets, and whether those are all that the widget takes.
        self.applied = {name: value for name, value in wanted.items() if is_only_stored(known[name])}
        self.is_complete = len(self.applied) == len(wanted)
        self._checked = {name: known[name].check(value, name) for name, value in self.applied.items()}
        self._names = frozenset(self._checked)
        self._features = features_of_values(self._checked)
        changed: list[Property[Any]] = [
            known[name] for name, value in self._checked.items() if value != known[name].default
        ]
        self._signals = frozenset(prop.signal_name for prop in changed)
        self._reactions: list[Callable[[Any], None]] = [*dict.fromkeys(p.on_change for p in changed if p.on_change)]
        self._affects = 0
        for prop in changed:
            self._affects |= prop.affects

    def give(self, node: Node) -> bool:
        """Store the values, and tell all that depends on them, if nobody could tell that from setting each in turn."""
        if node.motion is not None or not self._names.isdisjoint(node.values):
            return False
        if node.signals is not None and not self._signals.isdisjoint(node.signals):
            return False
        node.features |= self._features
        node.values.update(self._checked)
        node.style.applied = self.applied
        for react in self._reactions:
            react(node.owner)
        if self._affects and not node.dead and not is_untouched(node):
            if self._affects & Dirty.GEOMETRY:
                node.owner._geometry_changed("style")
            node.invalidate(self._affects)
        return True


preset_of = lru_cache(1024)(Preset)
