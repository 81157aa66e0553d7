"""Sets the transforms and opacities of many markers at once."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..base.errors import InvalidValueError
from ..base.geometry import Array
from .marker import Marker


class MarkerArray:
    """Many markers of one list, whose transforms and opacities can be set from arrays with no Python loop.

    None of them may be removed while the array is in use.
    """

    def __init__(self, markers: Sequence[Marker]) -> None:
        self._markers = list(markers)
        self._rows = np.empty(0, np.intp)
        self._epoch = -1

    def __len__(self) -> int:
        """Return the number of markers."""
        return len(self._markers)

    def transform(self, affines: Array) -> None:
        """Set the 2D parts of the transforms from an array of shape (6, n), with the rows a, b, c, d, tx and ty."""
        if self._markers:
            if np.shape(affines) != (6, len(self)) or not np.isfinite(affines).all():
                raise InvalidValueError(f"affines must be finite and of shape (6, {len(self)})")
            self._markers[0]._scene.edits.transforms.extend(self._current_rows(), affines)

    def fade(self, opacities: Array) -> None:
        """Set the opacities from an array of shape (n,)."""
        if self._markers:
            if np.shape(opacities) != (len(self),) or not ((opacities >= 0) & (opacities <= 1)).all():
                raise InvalidValueError(f"opacities must be {len(self)} numbers from 0 to 1")
            self._markers[0]._scene.edits.opacities.extend(self._current_rows(), opacities)

    def _current_rows(self) -> Array:
        epoch = self._markers[0]._scene.nodes.epoch
        if epoch != self._epoch:
            self._rows, self._epoch = np.array([marker._settable() for marker in self._markers]), epoch
        return self._rows
