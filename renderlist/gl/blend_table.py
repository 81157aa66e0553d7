"""Predicts the pixel that a driver leaves when it draws one colour over another.

Drivers round in their own ways, so the rule is not assumed. It is read from a picture of every alpha over every level.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ..base.geometry import Array
from ..plan.commands import Mode, Plan, solid_plan

SIDE = 256


class BlendTable:
    """`draw` draws plans into a new screen of `SIDE` pixels each way, and returns its pixels."""

    def __init__(self, draw: Callable[[Sequence[Plan]], Array]) -> None:
        level, whole = np.arange(SIDE), (0, 0, SIDE, SIDE)
        none, full = level * 0, level * 0 + 255
        columns, rows = np.array((level, none, level + 1, full + 1)), np.array((none, level, full + 1, level + 1))
        greys = np.array((level, level, level, full))
        # Red has none of the colour, and so gives the table. The other channels, whose levels are scattered, check it.
        colors = np.array((none, full, level * 167 % SIDE, full))
        shares = colors * level / 255
        pixels = draw([solid_plan(columns, whole, greys / 255), solid_plan(rows, whole, shares / 255, Mode.BLEND)])
        kept = pixels[..., 0]
        added = pixels.astype(np.int16) - np.dstack((kept, kept, kept, kept[:, -1:].repeat(SIDE, 1)))
        #: For each alpha, what it leaves of each level under it. Empty if the driver does not round that on its own.
        self._kept = list(map(bytes, kept)) if (added == shares.round().T[:, None]).all() else []

    def blend(self, color: bytes, under: bytes) -> bytes | None:
        """The result for a colour with straight alpha over an opaque pixel, or None if that cannot be told."""
        if not self._kept:
            return None
        red, green, blue, alpha = color
        left = under.translate(self._kept[alpha])
        return bytes(
            [(own * alpha + 127) // 255 + rest for own, rest in zip((red, green, blue, 255), left, strict=True)]
        )
