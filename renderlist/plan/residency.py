"""Decides where the images being drawn live: in the atlas, or in textures of their own.

An image enters the atlas when it is first drawn, and entries never hold its place, so a repack changes
only the table here. Mipmap levels are images like any other, which lets reduced pictures batch too.
"""

from __future__ import annotations

import numpy as np

from ..base.geometry import Array, distinct
from ..base.options import Stats
from ..resources.atlas import MAX_SIDE, Atlas
from ..resources.filter import Surface
from ..resources.texture import Pixels
from ..scene.draw_cache import BARRIERS
from ..scene.entries import DEFERRED
from ..scene.scene import Scene

LEVELS = 16


class Residency:
    """Keys are `image * LEVELS + level`. The tables end in a place for the image -1, which is none."""

    def __init__(self, scene: Scene, limit: int) -> None:
        self._scene, self._images = scene, scene.entries.materials.images
        self.atlas = Atlas(limit)
        self.surface = Surface(self.atlas.size, self.atlas.size)
        self._resident: dict[int, Pixels] = {}
        self._slots = np.zeros((LEVELS, 4), np.int16)  # x, y, width and height; -1 where not resident
        self._used = np.zeros(1, np.int64)
        self._serial = np.empty(0, np.int64)
        self._version = -1
        self._clock = 0
        self._evicted: set[int] = set()

    def fits(self, sizes: Array) -> Array:
        return np.asarray(np.maximum(sizes[0], sizes[1]) <= min(MAX_SIDE, self.atlas.limit // 2))

    def pixels(self, key: int) -> Pixels:
        return self._images.items[key // LEVELS].level(key % LEVELS)

    def find(self, image: Array, keys: Array) -> Array:
        """The atlas slots (4, n) of the `keys` of these images; -1 for those that are not in it."""
        self._clock += 1
        self._used[image] = self._clock
        return self._slots.take(keys, 0).T

    def place(self, keys: Array, stats: Stats) -> Array:
        """As `find`, for all that a plan wants in the atlas. Those that are missing are added, if there is room."""
        slots = self._slots.take(keys, 0).T
        if not np.count_nonzero(slots[0] < 0):
            return slots
        missing = {key: self.pixels(key) for key in distinct(keys[slots[0] < 0]).tolist()}
        if not all([self.atlas.add(pixels) for pixels in sorted(missing.values(), key=lambda p: -p.height)]):
            needed = {key: self.pixels(key) for key in distinct(keys).tolist()}
            others = sorted(self._resident.keys() - needed, key=lambda key: -self._used[key // LEVELS])
            self.atlas.repack(needed.values(), [self._resident[key] for key in others])
            stats.atlas_repacks += 1
            self._evicted |= {key // LEVELS for key in others if self._resident[key] not in self.atlas.slots}
            missing, self._resident, self._slots[:-LEVELS] = self._resident | needed, {}, -1
            if self.surface.width != self.atlas.size:
                self.surface = Surface(self.atlas.size, self.atlas.size)
        for key, pixels in missing.items():
            if pixels in self.atlas.slots:
                self._resident[key], self._slots[key] = (
                    pixels,
                    (*self.atlas.slots[pixels], pixels.width, pixels.height),
                )
        return self._slots.take(keys, 0).T

    def sync(self) -> None:
        """Forget the images that no entry uses any more."""
        images = self._images
        if self._version == images.version:
            return
        self._version = images.version
        more = images.capacity - len(self._serial)
        if more:
            self._serial = np.append(self._serial, np.zeros(more, np.int64))
            self._used = np.append(self._used, np.zeros(more, np.int64))
            added = np.full((more * LEVELS, 4), -1, np.int16)
            self._slots = np.concatenate((self._slots[:-LEVELS], added, self._slots[-LEVELS:]))
        keys = (np.flatnonzero(self._serial != images.serial)[:, None] * LEVELS + np.arange(LEVELS)).ravel()
        keys = keys[self._slots[keys, 0] >= 0]
        for key in keys.tolist():
            del self.atlas.slots[self._resident.pop(key)]
        self._slots[keys], self._serial[:] = -1, images.serial

    def scrap(self, owners_listen: bool) -> int:
        """Reduce the entries of evicted images to their bounds, which frees the pixels. Returns how many."""
        if not self._evicted:
            return 0
        evicted, self._evicted = np.array([*self._evicted], np.intp), set()
        if not owners_listen:
            return 0
        entries, materials = self._scene.entries, self._scene.entries.materials
        evicted = evicted[(self._slots[:, 0].reshape(-1, LEVELS)[evicted] < 0).all(1)]
        lost = np.append(np.isin(materials.image, evicted) & (materials.trait & BARRIERS == 0), False)
        lost[[*materials.readers]] = False  # they decide how the layers round them are drawn
        rows = np.flatnonzero(lost[entries.material[: entries.size]])
        entries.release(rows, DEFERRED)
        materials.sweep()
        return len(rows)
