"""An actor that draws a line through a large array of points."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

import numpy as np

from renderlist import Color, Matrix, Painter
from renderlist.base.color import ColorLike
from renderlist.base.geometry import Array
from renderlist.base.lazy import lazy_type
from renderlist.resources.stroke import MAX_EXTENT
from renderlist.resources.trace import line_points

from ..actor import Actor
from ..core.checks import between, color
from ..core.flags import Dirty
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
else:
    ArrayLike = lazy_type("numpy.typing.ArrayLike")

_RESHAPE = Dirty.PAINT | Dirty.GEOMETRY
# A thin line is picked as if it were this wide.
_PICK_WIDTH = 6.0


class Polyline(Actor):
    """A line with round joins and ends through an (n, 2) array of points, in the actor's coordinates.

    The array is copied. A point with a NaN in it leaves a gap. Only the line itself is picked.
    """

    __slots__ = ("_points",)

    stroke = Property(color, Color(0, 0, 0), Dirty.PAINT)
    """The colour of the line."""
    stroke_width = Property(between(0.0, MAX_EXTENT), 1.0, _RESHAPE)
    """The width of the line, in pixels."""

    def __init__(self, points: ArrayLike = (), **properties: Unpack[PolylineKeywords]) -> None:
        self._points = line_points(points)
        super().__init__(**with_defaults(properties))

    @property
    def points(self) -> Array:
        """The x and y of each point, of shape (n, 2). The array is read-only; assign another to change the line."""
        return self._points

    @points.setter
    def points(self, points: ArrayLike) -> None:
        self._node.check_usable()
        self._points = line_points(points)
        self.queue_redraw()
        self.queue_relayout()

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        x, y = self._points.T
        drawn = ~np.isnan(x + y)
        right, bottom = (float(each.max(where=drawn, initial=-np.inf)) + self.stroke_width / 2 for each in (x, y))
        return max(right, 0.0), max(bottom, 0.0)

    def paint(self, painter: Painter) -> None:
        box = self.content_box
        with painter.saved():
            painter.transform(Matrix(tx=box.x1, ty=box.y1))
            painter.polyline(self._points, self.stroke, width=self.stroke_width)

    def contains(self, x: float, y: float) -> bool:
        box = self.content_box
        points = (self._points[:, 0] - (x - box.x1)) + 1j * (self._points[:, 1] - (y - box.y1))
        steps = np.nan_to_num(np.diff(points, append=points[-1:]))
        along = (-points * steps.conj()).real / np.maximum(np.abs(steps) ** 2, 1e-300)
        return bool((np.abs(points + along.clip(0, 1) * steps) <= max(self.stroke_width, _PICK_WIDTH) / 2).any())


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..actor import ActorKeywords

    class PolylineKeywords(ActorKeywords, total=False):
        stroke: Bindable[ColorLike]
        stroke_width: Bindable[float]
else:
    PolylineKeywords = dict
