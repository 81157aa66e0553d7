"""A rough copy of the entries' bounds, a quarter of their size, through which a long list is scanned first.

Scanning the exact bounds of 100,000 entries would also push all else that a frame needs out of the processor's cache.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array

#: With fewer entries, the exact scan is as quick.
MIN_ENTRIES = 20_000
#: So it is if more than this share of them pass.
MAX_SHARE = 1 / 16
# Steps of 4 units reach 131,000 each way. What lies farther out is all alike to the sieve, and passes it together.
_STEP = 4
_LIMIT = 32767


def roughen(bounds: Array) -> Array:
    """No edge overtakes another by this, so boxes that met still touch."""
    rough = bounds * (1 / _STEP)
    return np.asarray(np.fmax(np.fmin(rough, _LIMIT, out=rough), -_LIMIT, out=rough).astype(np.int16))


def sift(rough: Array, box: Sequence[float]) -> Array | None:
    """The rows that may meet `box`. None if they are too many to be worth picking out."""
    x0, y0, x1, y1 = roughen(np.array(box)).tolist()
    passed = rough[0] <= x1
    passed &= rough[2] >= x0
    passed &= rough[1] <= y1
    passed &= rough[3] >= y0
    return geo.which(passed) if np.count_nonzero(passed) <= MAX_SHARE * len(passed) else None
