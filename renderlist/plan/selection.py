"""Which entries a view draws, by which of their materials' passes, and in what order."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..base import geometry as geo
from ..base.choice import Choice
from ..base.geometry import Array
from ..resources.material import Keys
from ..scene.labels import LayerRule
from ..scene.scene import Scene
from .items import Items


class Sort(Choice):
    """The first two give the picture of paint order. The others change it wherever entries overlap."""

    #: By GL state, as far as the picture allows.
    STATE = "state"
    #: Strictly in paint order.
    BACK_TO_FRONT = "back-to-front"
    FRONT_TO_BACK = "front-to-back"
    #: By program and texture, whatever overlaps: the fewest draw calls, for blends in which order is nothing.
    MATERIAL = "material"


class Selection(NamedTuple):
    layers: tuple[LayerRule, ...] = ()
    technique_keys: Keys | None = None
    pass_keys: Keys | None = None
    sort: Sort = Sort.STATE
    #: Put each piece in the pass of its class, even where that does not pay: the graph shows passes on their own.
    strict: bool = False
    #: False if the view's blend lets what is behind an opaque entry show.
    covers: bool = True

    @property
    def by_material(self) -> bool:
        return self.technique_keys is not None or self.pass_keys is not None

    def keep(self, scene: Scene, rows: Array) -> Array:
        """Those of `rows` that the view draws."""
        entries = scene.entries
        if self.layers:
            rows = rows.compress(scene.labels.admitted(self.layers)[entries.marker[rows]])
        if self.pass_keys is not None:
            # A deferred entry has no look yet, and may turn out to have the pass.
            wanted = np.append(np.zeros(entries.looks.size, bool), True)
            wanted[[look for look in entries.looks.techniques if self._passes(scene, look)]] = True
            rows = rows.compress(wanted[entries.look[rows]])
        return rows

    def arrange(self, scene: Scene, items: Items) -> Items:
        """The items in the order of drawing, each once for every pass that it has."""
        looks = scene.entries.looks
        if self.by_material and looks.techniques:
            chosen = {look: found for look in looks.techniques if (found := self._passes(scene, look))}
            count, first = np.ones(looks.size, np.intp), np.arange(looks.size)
            count[[*chosen]] = lengths = np.array([*map(len, chosen.values())], np.intp)
            first[[*chosen]] = looks.size + lengths.cumsum() - lengths
            table = np.array([*range(looks.size), *(look for found in chosen.values() for look in found)])
            look = table[geo.spans(first[items.look], count[items.look])]
            items = items.take(np.arange(len(items)).repeat(count[items.look]))
            items.look = look
        if self.sort is Sort.FRONT_TO_BACK:
            return items.take(np.arange(len(items))[::-1])
        if self.sort is Sort.MATERIAL:
            return items.take(np.lexsort((looks.image[items.look], looks.pipeline[items.look])))
        return items

    def _passes(self, scene: Scene, look: int) -> list[int]:
        """The looks of the matching passes of the first technique that has any."""
        for keys, passes in scene.entries.looks.techniques[look]:
            found = [handle for own, handle in passes if own >= (self.pass_keys or frozenset())]
            if found and keys >= (self.technique_keys or frozenset()):
                return found
        return []


EVERYTHING = Selection()
