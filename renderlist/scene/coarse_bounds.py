"""A 16-bit copy of the entries' bounds, a quarter of their size. A long list is culled against this first.

Scanning the exact bounds of 100,000 entries would also push all else that a frame needs out of the processor's cache.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array

#: With fewer entries, the exact scan is as quick.
MIN_ENTRIES = 20_000
#: The exact scan is also as quick if more than this share of the entries pass the coarse test.
MAX_SHARE = 1 / 16
# Steps of 4 units reach 131,000 each way. Bounds farther out are clamped, so they all pass or fail together.
_STEP = 4
_LIMIT = 32767


def quantize(bounds: Array) -> Array:
    """The rounding is monotonic, so boxes that overlapped still touch."""
    coarse = bounds * (1 / _STEP)
    return np.asarray(np.fmax(np.fmin(coarse, _LIMIT, out=coarse), -_LIMIT, out=coarse).astype(np.int16))


def candidates(coarse: Array, box: Sequence[float]) -> Array | None:
    """The rows that may meet `box`. None if they are too many to be worth picking out."""
    x0, y0, x1, y1 = quantize(np.array(box)).tolist()
    passed = coarse[0] <= x1
    passed &= coarse[2] >= x0
    passed &= coarse[1] <= y1
    passed &= coarse[3] >= y0
    return geo.which(passed) if np.count_nonzero(passed) <= MAX_SHARE * len(passed) else None
