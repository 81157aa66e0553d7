"""Effects that bend an actor's picture on a mesh."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING, Unpack

import numpy as np

from renderlist import Color, Filter, InvalidValueError
from renderlist.base.checks import within
from renderlist.base.color import TRANSPARENT, ColorLike
from renderlist.base.geometry import Array

from ..core.checks import color, fraction, length, number
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from .effect import MAX_REACH, Effect, given
from .filters import Warp

_MAX_CELLS = 512
# Triangles have hard edges. With a margin of empty picture round the actor, its edges are filtered instead.
_MARGIN = 2.0
# A reach that grows in steps lets an animation use the same surfaces again.
_REACH_STEP = 32


def _cells(value: int, name: str) -> int:
    return round(within(value, name, 1, _MAX_CELLS))


@lru_cache(maxsize=8)
def _triangles(columns: int, rows: int) -> Array:
    corners = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
    return np.asarray(corners + np.array([0, 1, columns + 1, columns + 1, 1, columns + 2])).reshape(-1, 3)


class DeformEffect(Effect):
    """Lays the actor's allocation on a grid, whose points `deform` moves. Picking does not follow them."""

    __slots__ = ()

    columns = Property(_cells, 64)
    """How many cells the grid has from left to right. More cells give smoother curves."""
    rows = Property(_cells, 64)
    """How many cells the grid has from top to bottom."""
    back_color = Property(color, TRANSPARENT)
    """The colour that is laid over the picture where it is seen from behind."""

    def __init__(
        self,
        columns: Bindable[int | None] = None,
        rows: Bindable[int | None] = None,
        back_color: Bindable[ColorLike | None] = None,
        **properties: Unpack[DeformEffectKeywords],
    ) -> None:
        super().__init__(**given(columns=columns, rows=rows, back_color=back_color), **with_defaults(properties))

    def deform(self, x: Array, y: Array, width: float, height: float) -> tuple[Array | float, ...]:
        """Given the arrays of the grid's points, return `x, y`, or `x, y, z`, or `x, y, z, light`.

        Parts with a larger z cover the others. `light` runs from 0, black, to 1, unchanged.
        """
        return x, y

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        across = np.linspace(-_MARGIN, width + _MARGIN, self.columns + 1)
        down = np.linspace(-_MARGIN, height + _MARGIN, self.rows + 1)
        start = np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)
        result = self.deform(start[:, 0].copy(), start[:, 1].copy(), width, height)
        points = np.tile([0.0, 0.0, 0.0, 1.0], (len(start), 1))
        try:
            points[:, : len(result)] = np.column_stack([np.broadcast_to(each, len(start)) for each in result])
            valid = len(result) >= 2 and np.isfinite(points).all()
        except (TypeError, ValueError):
            valid = False
        if not valid:
            raise InvalidValueError(f"{type(self).__name__}.deform must return 2 to 4 finite arrays, each as long as x")
        reach = float(np.hypot(*(points[:, :2] - start).T).max()) + _MARGIN
        reach = min(math.ceil(reach / _REACH_STEP) * _REACH_STEP, MAX_REACH)
        triangles = _triangles(self.columns, self.rows)
        triangles = triangles[np.argsort(points[triangles, 2].sum(1), kind="stable")]
        return (Warp(start, points[:, :2], points[:, 3].clip(0, 1), triangles, self.back_color, reach),)


class PageTurnEffect(DeformEffect):
    """Turns the actor over like a page, round a cylinder of `radius`, as `period` goes from 0 to 1.

    `angle` points at the side that lifts first: 0 is the right edge, and 45 the bottom right corner.
    """

    __slots__ = ()

    period = Property(fraction, 0.0)
    """How far the page has turned, from 0 for flat to 1 for turned right over."""
    angle = Property(number, 0.0)
    """The side that lifts first, in degrees clockwise: 0 is the right edge, and 45 the bottom right corner."""
    radius = Property(length, 24.0)
    """The radius of the page's curl, in pixels."""
    back_color = Property(color, Color(255, 255, 255, 216))
    """The colour that is laid over the back of the page."""

    def __init__(
        self,
        period: Bindable[float | None] = None,
        angle: Bindable[float | None] = None,
        radius: Bindable[float | None] = None,
        **properties: Unpack[PageTurnEffectKeywords],
    ) -> None:
        super().__init__(**given(period=period, angle=angle, radius=radius), **with_defaults(properties))

    def deform(self, x: Array, y: Array, width: float, height: float) -> tuple[Array | float, ...]:
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        radius, along = max(self.radius, 1e-3), x * cos + y * sin
        fold = along.max() - self.period * np.ptp(along)
        lifted = (along - fold).clip(0)
        turn = (lifted / radius).clip(0, math.pi)
        # Past half a turn, the page lies flat again and runs back.
        shift = radius * np.sin(turn) - (lifted - radius * turn) - lifted
        return x + shift * cos, y + shift * sin, lifted, 1 - 0.3 * np.sin(turn) ** 2

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        return super().filters(width, height) if self.period else ()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .effect import EffectKeywords

    class DeformEffectKeywords(EffectKeywords, total=False):
        pass

    class PageTurnEffectKeywords(EffectKeywords, total=False):
        columns: Bindable[int]
        rows: Bindable[int]
        back_color: Bindable[ColorLike]
else:
    DeformEffectKeywords = dict
    PageTurnEffectKeywords = dict
