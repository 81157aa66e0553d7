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
    """The order in which a view draws entries. FRONT_TO_BACK and MATERIAL change the picture where entries overlap."""

    STATE = "state"
    """Entries are grouped into few draw calls, as far as that leaves the picture unchanged."""
    BACK_TO_FRONT = "back-to-front"
    """Entries are drawn strictly in paint order."""
    FRONT_TO_BACK = "front-to-back"
    """Entries are drawn in the reverse of paint order."""
    MATERIAL = "material"
    """Entries are grouped by program and texture, even if they overlap. This suits blends that ignore order."""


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
            # A deferred entry has no material yet, and may turn out to have the pass.
            wanted = np.append(np.zeros(entries.materials.size, bool), True)
            wanted[[material for material in entries.materials.techniques if self._passes(scene, material)]] = True
            kept = wanted[entries.material[rows]]
            if scene.nodes.compositing is not None:  # a mask applies to every pass
                kept |= scene.labels.in_masks()[entries.marker[rows]]
            rows = rows.compress(kept)
        return rows

    def arrange(self, scene: Scene, items: Items) -> Items:
        """The items in the order of drawing, each once for every pass that it has."""
        materials = scene.entries.materials
        if self.by_material and materials.techniques:
            chosen = {material: found for material in materials.techniques if (found := self._passes(scene, material))}
            count, first = np.ones(materials.size, np.intp), np.arange(materials.size)
            count[[*chosen]] = lengths = np.array([*map(len, chosen.values())], np.intp)
            first[[*chosen]] = materials.size + lengths.cumsum() - lengths
            table = np.array([*range(materials.size), *(material for found in chosen.values() for material in found)])
            material = table[geo.spans(first[items.material], count[items.material])]
            items = items.take(np.arange(len(items)).repeat(count[items.material]))
            items.material = material
        if self.sort is Sort.FRONT_TO_BACK:
            return items.take(np.arange(len(items))[::-1])
        if self.sort is Sort.MATERIAL:
            return items.take(np.lexsort((materials.image[items.material], materials.pipeline[items.material])))
        return items

    def _passes(self, scene: Scene, material: int) -> list[int]:
        """The materials of the matching passes of the first technique that has any."""
        for keys, passes in scene.entries.materials.techniques[material]:
            found = [handle for own, handle in passes if own >= (self.pass_keys or frozenset())]
            if found and keys >= (self.technique_keys or frozenset()):
                return found
        return []


EVERYTHING = Selection()
