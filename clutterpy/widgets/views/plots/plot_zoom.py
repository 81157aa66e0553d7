"""The ranges that a plot shows, and how the pointer changes them."""

from __future__ import annotations

import math
from collections.abc import Sequence

from renderlist.base.checks import within

from ....core.checks import flag, optional
from ....core.events import PressEvent, ScrollEvent
from ....core.lifetime import ends_if_destroyed
from ....core.properties import Property
from ...widget import Widget
from .plot_axes import Range, check_range, is_usable
from .plot_marks import View
from .plot_parts import PlotAxes

# The pixels of wheel that double the size.
_DOUBLING = 200.0


def update_soon(plot: Zoomable) -> None:
    plot._node.defer(plot._update)


class Zoomable(Widget):
    __slots__ = ("_axes",)
    _axes: PlotAxes

    x_range = Property(optional(check_range), None, on_change=update_soon)
    """The lowest and highest values on the x axis. With None, it fits the data. Panning and zooming set it."""
    y_range = Property(optional(check_range), None, on_change=update_soon)
    """The lowest and highest values on the y axis. With None, it fits the data. Panning and zooming set it."""
    interactive = Property(flag, True, on_change=update_soon)
    """Whether the user can pan and zoom."""

    @property
    def shown_range(self) -> tuple[Range, Range]:
        """The lowest and highest values now on the x axis, and those on the y axis."""
        return self.x_range or self._fitted(0), self.y_range or self._fitted(1)

    @ends_if_destroyed
    def fit(self) -> None:
        """Show all of the data, now and as it changes."""
        self.x_range = self.y_range = None

    def zoom(self, factor: float) -> None:
        """Magnify the view about its middle. A factor below 1 zooms out."""
        self._node.check_usable()
        factor = within(factor, "factor", 1e-6, 1e6)
        self._zoom((factor, factor), (0.5, 0.5))

    @property
    def _view(self) -> View | None:
        return self._axes.area.view

    def _fitted(self, axis: int) -> Range:
        """The range that shows all the data."""
        raise NotImplementedError

    def _update(self, *_: object) -> None:
        raise NotImplementedError

    def _set_range(self, name: str, low: float, high: float) -> None:
        if is_usable(low, high) and not self.is_destroyed:
            setattr(self, name, (low, high))

    def _shift(self, shares: Sequence[float]) -> None:
        for name, (low, high), share in zip(("x_range", "y_range"), self.shown_range, shares, strict=True):
            if share:
                self._set_range(name, low + (high - low) * share, high + (high - low) * share)

    def _zoom(self, factors: Sequence[float], about: Sequence[float]) -> None:
        for name, (low, high), factor, share in zip(
            ("x_range", "y_range"), self.shown_range, factors, about, strict=True
        ):
            if factor != 1:
                middle = low + (high - low) * share
                self._set_range(name, middle + (low - middle) / factor, middle + (high - middle) / factor)

    def _shares_at(self, x: float, y: float) -> tuple[float, float]:
        """How far along each axis a point of the area is."""
        area = self._axes.area
        return x / max(area.width, 1.0), 1 - y / max(area.height, 1.0)

    def _pan(self, dx: float, dy: float) -> None:
        if (view := self._view) is not None:
            self._shift((-dx / view.width, dy / view.height))

    def _pinched(self, factor: float, degrees: float, center: tuple[float, float]) -> None:
        self._zoom((factor, factor), self._shares_at(*center))

    def _wheel(self, event: ScrollEvent) -> None:
        """Over an axis' ticks it zooms that axis alone, and with Shift it zooms x."""
        if self.interactive:
            event.stop()
            across, up = self._shares_at(*event.position_in(self._axes.area))
            is_x_only = "shift" in event.modifiers
            travel = (event.dy or event.dx) if is_x_only else event.dy
            factor = math.pow(2, min(max(-travel / _DOUBLING, -4), 4))
            if not is_x_only:
                self._pan(-event.dx, 0)
            if not self.is_destroyed:
                self._zoom((factor if across >= 0 else 1, factor if up >= 0 and not is_x_only else 1), (across, up))

    def _pressed(self, event: PressEvent) -> None:
        if event.click_count == 2 and event.button == "left" and self.interactive:
            self.fit()
