"""Finds the pictures of many glyphs in one render list, without a Python call for any that it has met lately."""

from __future__ import annotations

import numpy as np

from renderlist import RenderList, toolkit
from renderlist.base.geometry import Array, distinct

from . import raster
from .fonts import Font
from .painting import SMALLEST_SIZE

#: The rows of what is found. A glyph with no ink has no width. COLORED is whether it has colours of its own.
_KEY, _SERIAL, HANDLE, COLORED, _LEFT, _TOP, WIDTH, _HEIGHT, _ROWS = range(9)
BOX = slice(_LEFT, _ROWS)
_SLOTS, _MOST_STRIKES = 4096, 256
# The keys of two strikes lie this far apart. The remainder, a golden section of the slots, keeps their ASCII apart.
_STRIDE = (1 << 26) + 2531
# Glyph numbers are raised, since that of a blank is -1.
_RAISE = 4


class GlyphTable:
    """A cache with one slot for each key. It holds no picture alive: a handle is checked by its serial number."""

    def __init__(self, render_list: RenderList) -> None:
        self._list = render_list
        self._slots = np.zeros((_SLOTS, _ROWS))
        self._numbers: dict[tuple[Font, float], int] = {}

    def first_keys(self, strikes: list[tuple[Font, float]]) -> list[int]:
        """For each font at a size, the key of glyph 0. A glyph's key is that, plus its key in the `Strike`."""
        if len(self._numbers) > _MOST_STRIKES:
            self._slots[:] = 0
            self._numbers.clear()
        return [self._numbers.setdefault(strike, len(self._numbers) + 1) * _STRIDE + _RAISE for strike in strikes]

    def find(self, keys: Array) -> Array:
        """A column for each key, from the last `first_keys`. The handles are good until the list's next update."""
        found = self._slots.take(keys & (_SLOTS - 1), 0)
        serials = toolkit.image_serials(self._list).take(found[:, HANDLE].astype(np.intp))
        if len(missed := ((found[:, _KEY] != keys) | (found[:, _SERIAL] != serials)).nonzero()[0]):
            wanted = distinct(keys := keys[missed])
            rows = self._slots[wanted & (_SLOTS - 1)] = self._look_up(wanted.tolist())
            found[missed] = rows[wanted.searchsorted(keys)]
        return found.T

    def _look_up(self, keys: list[int]) -> Array:
        strikes, last, strike = list(self._numbers), 0, None
        rows: list[tuple[int, ...]] = []
        for key in keys:
            number, own = divmod(key, _STRIDE)
            if number != last:
                font, size = strikes[(last := number) - 1]
                strike = raster.cache.strike(font, size) if size > SMALLEST_SIZE else None
            if strike is not None and (glyph := strike[own - _RAISE]):
                rows.append((key, 0, toolkit.glyph_handle(self._list, glyph.texture), glyph.colored, *glyph[1:5]))
            else:
                rows.append((key, *(0,) * (_ROWS - 1)))
        table = np.array(rows, float)
        table[:, _SERIAL] = toolkit.image_serials(self._list).take(table[:, HANDLE].astype(np.intp))
        return table
