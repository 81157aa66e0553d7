"""One line, set of points or set of bars in a plot."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, Unpack
from weakref import ref

import numpy as np

from renderlist import InvalidValueError
from renderlist.base.geometry import Array
from renderlist.base.lazy import lazy_type

from ....animation.attachment import AttachedState
from ....core import checks
from ....core.node import Node
from ....core.properties import Property, PropertyObject, with_defaults
from .plot_axes import Range, Scale, read_values
from .plot_marks import View

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
else:
    ArrayLike = lazy_type("numpy.typing.ArrayLike")

# How far to each side of the pointer a point is looked for.
_NEAR = 16.0


def _extent(values: Array) -> Range | None:
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    return (float(low), float(high)) if low <= high else None


class Series(PropertyObject):
    """One line, set of points or set of bars. `Plot.line`, `Plot.points` and `Plot.bars` make it, and copy the data."""

    __slots__ = ("_by_x", "_extents", "_kind", "_names", "_plot", "_rises", "_scales", "_shade", "_spacing", "_x", "_y")
    _state_type = AttachedState

    name = Property(checks.string, "")
    """What the legend calls it. A series without a name is not in the legend."""
    color = Property(checks.optional(checks.color), None)
    """The colour that it is drawn in. With None, it takes the next of the theme's colours."""
    size = Property(checks.between(0.5, 24.0), 1.5)
    """The width of the line, or of each point, in pixels."""
    visible = Property(checks.flag, True)
    """Whether it is drawn."""

    def __init__(
        self,
        kind: Literal["line", "points", "bars"],
        x: ArrayLike,
        y: ArrayLike | None,
        **properties: Unpack[SeriesKeywords],
    ) -> None:
        if kind not in ("line", "points", "bars"):
            raise InvalidValueError(f"kind must be 'line', 'points' or 'bars', not {kind!r}")
        self._kind, self._shade = kind, 0
        self._plot: ref[Any] | None = None
        self._read(x, y)
        super().__init__(**with_defaults(properties))

    @property
    def x(self) -> Array:
        """The x values as read-only floats, with NaN for a missing one.

        A time is its seconds since 1970, and a name is its index among the plot's names.
        """
        return self._x

    @property
    def y(self) -> Array:
        """The y values as read-only floats, with NaN for a missing one."""
        return self._y

    def set_data(self, x: ArrayLike, y: ArrayLike | None = None) -> None:
        """Replace the data. A single array is taken as y, and x then counts from 0."""
        self._node.check_usable()
        self._read(x, y)
        if (plot := self._owner) is not None:
            plot._data_changed()

    def remove(self) -> None:
        """Take the series out of its plot."""
        self._node.check_usable()
        if (plot := self._owner) is not None:
            self._plot = None
            plot._series.remove(self)
            plot._data_changed()

    @property
    def _owner(self) -> Any:
        plot = None if self._plot is None else self._plot()
        return None if plot is None or plot.is_destroyed else plot

    def _users(self) -> list[Node]:
        """It takes its thread from these."""
        return [] if self._owner is None else [self._owner._node]

    def _changed(self, name: str) -> None:
        if (plot := self._owner) is not None:
            plot._data_changed()

    def _read(self, x: Any, y: Any) -> None:
        down, y_scale, _ = read_values(x if y is None else y, "y")
        across, x_scale, names = read_values(np.arange(len(down)) if y is None else x, "x")
        if y_scale == "category":
            raise InvalidValueError("y must be numbers or times, not text")
        if len(across) != len(down):
            raise InvalidValueError(f"x has {len(across):,} values and y has {len(down):,}")
        scales: tuple[Scale, Scale] = x_scale, y_scale
        if self._owner is not None:
            self._owner._check_scales(scales, len(across), self)
        down.flags.writeable = False
        self._y, self._scales, self._names = down, scales, names
        self._place(across)

    def _place(self, x: Array) -> None:
        x.flags.writeable = False
        self._x, self._rises = x, bool((x[1:] >= x[:-1]).all()) and not np.isnan(x[:1]).any()
        self._extents = _extent(x), _extent(self._y)
        self._by_x: tuple[Array, Array, Array | None] | None = None
        #: The least distance between two bars.
        self._spacing = 1.0
        if self._kind == "bars" and (gaps := np.diff(self._sorted[0])).any():
            self._spacing = float(gaps[gaps > 0].min())

    def _use_names(self, places: dict[str, int]) -> None:
        """Number its categories as the whole plot does."""
        if self._scales[0] == "category":
            numbers = np.array([*(places.get(name, np.nan) for name in self._names), np.nan])
            if (numbers[:-1] != np.arange(len(self._names))).any():
                self._place(numbers[np.nan_to_num(self._x, nan=-1).astype(int)])
            self._names = list(places)

    @property
    def _own_names(self) -> list[str]:
        return [self._names[int(place)] for place in np.unique(self._x) if place == place] if self._names else []

    @property
    def _sorted(self) -> tuple[Array, Array, Array | None]:
        """x in rising order without its gaps, y in the same order, and that order unless it is the given one."""
        if self._rises:
            return self._x, self._y, None
        if self._by_x is None:
            order = np.argsort(self._x)[: np.count_nonzero(~np.isnan(self._x))]
            self._by_x = self._x[order], self._y[order], order
        return self._by_x

    def _nearest(self, view: View, across: float, down: float, shift: float) -> tuple[float, int] | None:
        """The distance of the point in view that best answers to a pointer, and its place in `_sorted`."""
        x, y, _ = self._sorted
        sides = view.value_at(across - _NEAR, 0)[0] - shift, view.value_at(across + _NEAR, 0)[0] - shift
        part = view._replace(x=sides).part_of(x)
        dx, dy = view.across(x[part] + shift), view.down(y[part])
        is_seen = (dx >= 0) & (dx <= view.width) & (dy >= 0) & (dy <= view.height)
        # A bar is pointed at anywhere along its height.
        distances = np.where(is_seen, np.hypot(dx - across, (dy - down) * (self._kind != "bars")), np.inf)
        if not is_seen.any() or (self._kind == "points" and distances.min() > _NEAR):
            return None
        return float(distances.min()), part.start + int(distances.argmin())

    def __repr__(self) -> str:
        return f"<Series {self.name!r}: {self._kind} of {len(self._x):,}>"


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from typing import TypedDict

    from renderlist.base.color import ColorLike

    from ....core.observable import Bindable

    class SeriesKeywords(TypedDict, total=False):
        name: Bindable[str]
        color: Bindable[ColorLike | None]
        size: Bindable[float]
        visible: Bindable[bool]
else:
    SeriesKeywords = dict
