"""Lines, points and bars on a pair of axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack
from weakref import ref

import numpy as np

from renderlist import Color, InvalidValueError, Painter
from renderlist.base.checks import finite
from renderlist.base.help import describe_attributes
from renderlist.base.lazy import lazy_type

from ....backends.accessibility import Item
from ....core.checks import flag, string
from ....core.events import KeyPressEvent, MotionEvent
from ....core.lifetime import ends_if_destroyed
from ....core.properties import Property, with_defaults
from ....core.signals import SignalSlot, handles
from ....input import PanAction, PinchAction
from ....layout import BoxLayout, FlowLayout
from ...label import Label
from ...widget import Widget
from .plot_axes import Range, Scale, padded, value_text
from .plot_marks import View, paint_bars, paint_dots, paint_line
from .plot_parts import LegendEntry, PlotArea, PlotAxes, Spot
from .plot_series import Series
from .plot_zoom import Zoomable, update_soon

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .plot_series import SeriesKeywords
else:
    ArrayLike = lazy_type("numpy.typing.ArrayLike")
    SeriesKeywords = dict

_SHADES = 8
# What a key zooms by, and what share of the view it pans by.
_ZOOM, _PAN = 1.5, 0.1
# The share of the room between two bars that a group of them fills.
_BAR = 0.8


@describe_attributes
class PlotPoint(NamedTuple):
    """One point of a series in a `Plot`."""

    series: Series
    """The series that the point belongs to."""
    place: int
    """The point's index in the arrays that were given."""
    x: float
    """The point's value in `series.x`."""
    y: float
    """The point's value in `series.y`."""


class Plot(Zoomable):
    """A chart of lines, points and bars, with axes and a legend.

    A drag pans, the wheel or a pinch zooms, and a double click shows all the data again. A small label, the read-out,
    gives the values of the point that is nearest to the pointer.
    """

    __slots__ = (
        "_colors",
        "_legend",
        "_names",
        "_pointer",
        "_read",
        "_readout",
        "_series",
        "_spot",
        "_titles",
    )
    _default_sheet = "views/plots/data/plot.css"

    title = Property(string, "", on_change=update_soon)
    """The heading above the plot."""
    x_label = Property(string, "", on_change=update_soon)
    """The name of the x axis."""
    y_label = Property(string, "", on_change=update_soon)
    """The name of the y axis."""
    legend = Property(flag, True, on_change=update_soon)
    """Whether a legend lists the series that have names."""

    point_changed = SignalSlot[[PlotPoint | None]]()
    """Emitted with the new value of `point` when the read-out moves to another point or goes away."""

    def __init__(self, **properties: Unpack[PlotKeywords]) -> None:
        for name in ("children", "layout"):
            if name in properties:
                raise InvalidValueError(f"a Plot makes its own {name}")
        self._series: list[Series] = []
        self._names: list[str] = []
        self._colors: dict[Series, Color] = {}
        #: The series that the read-out tells of, and the point's place in its sorted arrays.
        self._read: tuple[Series, int] | None = None
        self._pointer: tuple[float, float] | None = None
        self._axes = PlotAxes(area := PlotArea(self._paint_data))
        self._spot = Spot(role="none", visible=False, floating=True, width=11, height=11)
        self._readout = Label(role="none", classes="readout", visible=False, floating=True)
        self._axes.add_child(self._spot)
        self._axes.add_child(self._readout)
        self._legend = Widget(role="none", classes="legend", layout=FlowLayout(), visible=False)
        self._titles = title, x_label, y_label = [
            Label(role="none", classes=name, visible=False, ellipsize=True, max_lines=1)
            for name in ("heading", "x-label", "y-label")
        ]
        y_label.text_align = "left"  # over its axis, which is never mirrored
        defaults = {"role": "image", "focusable": True, "reactive": True, "x_expand": True, "y_expand": True}
        parts = [title, self._legend, y_label, self._axes, x_label]
        super().__init__(
            layout=BoxLayout(orientation="vertical"), children=parts, **with_defaults(properties, **defaults)
        )
        area.actions = pan, pinch = PanAction(momentum=False), PinchAction(wheel=False)
        pan.panned.connect(self._pan)
        pinch.pinched.connect(self._pinched)
        area.pointer_moved.connect(self._hovered)
        area.left.connect(self._left)
        self._axes.scrolled.connect(self._wheel)
        self._axes.pressed.connect(self._pressed)
        self._axes.allocation_changed.connect(self._update)
        self.restyled.connect(self._redraw)
        self.focus_lost.connect(self._blurred)

    @property
    def series(self) -> list[Series]:
        """The series that have been added, in that order."""
        return list(self._series)

    @property
    def point(self) -> PlotPoint | None:
        """The point whose values the read-out shows, or None."""
        if self._read is None:
            return None
        series, place = self._read
        x, y, order = series._sorted
        return PlotPoint(series, place if order is None else int(order[place]), float(x[place]), float(y[place]))

    def line(self, x: ArrayLike, y: ArrayLike | None = None, **properties: Unpack[SeriesKeywords]) -> Series:
        """Add a line, and return its series. A single array is taken as y. A missing value leaves a gap."""
        return self._add(Series("line", x, y, **properties))

    def points(self, x: ArrayLike, y: ArrayLike | None = None, **properties: Unpack[SeriesKeywords]) -> Series:
        """Add separate points, as for a scatter plot, and return their series. A single array is taken as y."""
        return self._add(Series("points", x, y, **with_defaults(properties, size=5.0)))

    def bars(self, x: ArrayLike, y: ArrayLike | None = None, **properties: Unpack[SeriesKeywords]) -> Series:
        """Add bars that stand on 0, and return their series. The bars of several series stand side by side."""
        return self._add(Series("bars", x, y, **properties))

    @ends_if_destroyed
    def clear(self) -> None:
        """Remove all series, and fit whatever comes next."""
        self._node.check_usable()
        for series in self._series:
            series._plot = None
        self._series = []
        self._data_changed()
        self.fit()

    def position_of(self, x: float, y: float) -> tuple[float, float]:
        """Return where a point of the data lies, in pixels in this widget's space."""
        self._update()
        if (view := self._view) is None:
            raise InvalidValueError("a plot has no positions until it is on a stage")
        across, down = view.across(np.float64(finite(x, "x"))), view.down(np.float64(finite(y, "y")))  # type: ignore[arg-type]
        return self.from_stage(*self._axes.area.to_stage(float(across), float(down))) or (0.0, 0.0)

    def stage_changed(self) -> None:
        super().stage_changed()
        if self.stage is not None:
            self._redraw()

    # The data

    @property
    def _shown(self) -> list[Series]:
        return [series for series in self._series if series.visible and None not in series._extents]

    @property
    def _scales(self) -> tuple[Scale, Scale]:
        return next((series._scales for series in self._series if len(series.x)), ("number", "number"))

    def _add(self, series: Series) -> Series:
        self._node.check_usable()
        self._check_scales(series._scales, len(series.x), series)
        taken = {each._shade for each in self._series}
        series._plot, series._shade = ref(self), min(set(range(len(taken) + 1)) - taken)
        self._series.append(series)
        self._data_changed()
        return series

    def _check_scales(self, scales: tuple[Scale, Scale], count: int, new: Series) -> None:
        words = {"number": "numbers", "time": "times", "category": "names"}
        for series in self._series:
            for axis, mine, its in zip("xy", scales, series._scales, strict=True):
                if mine != its and count and len(series.x) and series is not new:
                    raise InvalidValueError(
                        f"{axis} holds {words[mine]}, but the plot's other series have {words[its]}"
                    )

    def _data_changed(self) -> None:
        names = dict.fromkeys(name for series in self._series for name in series._own_names)
        self._names, places = list(names), {name: place for place, name in enumerate(names)}
        for series in self._series:
            series._use_names(places)
        self._redraw()
        self._tell_of(None)

    def _bar_span(self, series: Series) -> Range:
        """From where to where a series' bars reach beside their values."""
        bars = [each for each in self._shown if each._kind == "bars"]
        if series not in bars:
            return 0.0, 0.0
        width = min(each._spacing for each in bars) * _BAR / len(bars)
        start = (bars.index(series) - len(bars) / 2) * width
        return start, start + width

    def _fitted(self, axis: int) -> Range:
        ends: list[float] = []
        for series in self._shown:
            low, high = series._extents[axis] or (0.0, 0.0)
            start, end = (0.0, 0.0) if axis else self._bar_span(series)
            ends += [low + start, high + end, *[0.0] * (axis == 1 and series._kind == "bars")]
        if not ends:
            return 0.0, 1.0
        kinds = {series._kind for series in self._shown}
        low, high = padded(min(ends), max(ends), 0.05 if axis else 0.0 if kinds == {"line"} else 0.03)
        return 0.0 if axis and "bars" in kinds and min(ends) == 0 else low, high

    # Showing it

    def _redraw(self, *_: object) -> None:
        self._axes.area.queue_redraw()
        update_soon(self)

    def _fit_pixels(self) -> None:
        update_soon(self)

    def _forget_caches(self) -> None:
        super()._forget_caches()
        update_soon(self)

    def _break_cycles(self) -> None:
        super()._break_cycles()
        self._read = None

    def _update(self, *_: object) -> None:
        if (stage := self.stage) is None:
            return
        for label, text in zip(self._titles, (self.title, self.x_label, self.y_label), strict=True):
            label.text, label.visible = text, bool(text)
        self._colors = {
            each: each.color or self.variable(f"--series-{each._shade % _SHADES + 1}") for each in self._series
        }
        self._show_legend()
        axes = self._axes
        for action in axes.area.actions:
            action.enabled = self.interactive
        axes.show(View(*self.shown_range, axes.width, axes.height, stage.scale_factor), self._scales, self._names)
        if self._pointer is not None:
            self._point_at(*self._pointer)
        if not self.is_destroyed:
            self._show_readout()

    def _show_legend(self) -> None:
        named = [series for series in self._series if series.name and self.legend]
        entries = {entry.series: entry for entry in self._legend.children if isinstance(entry, LegendEntry)}
        for place, series in enumerate(named):
            if (entry := entries.pop(series, None)) is None:
                self._legend.insert_child(place, entry := LegendEntry(series))
            entry.show(self._colors[series])
        for entry in entries.values():
            entry.destroy()
        self._legend.visible = bool(named)

    def _paint_data(self, painter: Painter, view: View) -> None:
        for series in self._shown:
            if (color := self._colors.get(series)) is None:
                continue
            if series._kind == "bars":
                paint_bars(painter, view, *series._sorted[:2], *self._bar_span(series), color)
            elif series._kind == "line":
                paint_line(painter, view, series.x, series.y, series._rises, color, series.size)
            else:
                x, y, _ = series._by_x or (series.x, series.y, None)
                paint_dots(painter, view, x, y, series._rises or series._by_x is not None, color, series.size)

    # The read-out

    @property
    def accessible_value(self) -> str:
        """The read-out's text."""
        if (point := self.point) is None:
            return ""
        x, y = value_text(point.x, self._scales[0], self._names), value_text(point.y, self._scales[1])
        lines = point.series.name, f"{self.x_label or 'x'}: {x}", f"{self.y_label or 'y'}: {y}"
        return "\n".join(filter(None, lines))

    def _default_name(self) -> str:
        return self.title or "Plot"

    def _describe(self, item: Item) -> Item:
        parts = []
        for series in self._shown:
            low, high = (value_text(end, self._scales[1]) for end in series._extents[1] or ())
            parts.append(f"{series.name or 'Data'}: {series._kind}, {len(series.x):,} values from {low} to {high}")
        return item._replace(description="; ".join(parts) or "No data")

    def _tell_of(self, read: tuple[Series, int] | None) -> None:
        if read != self._read:
            self._read = read
            self._show_readout()
            self._node.emit("point_changed", self.point)

    def _show_readout(self) -> None:
        point, view, axes, label = self.point, self._view, self._axes, self._readout
        is_seen = False
        if point is not None and view is not None:
            x = float(view.across(np.array(point.x + sum(self._bar_span(point.series)) / 2)))
            y = float(view.down(np.array(point.y)))
            is_seen = -0.5 <= x <= view.width + 0.5 and -0.5 <= y <= view.height + 0.5
        self._spot.visible = label.visible = is_seen
        if is_seen and point is not None:
            x, y = x + axes.area.x, y + axes.area.y
            self._spot.x, self._spot.y = x - 5.5, y - 5.5
            self._spot.background_color = self._colors.get(point.series, self.color)
            # Screen readers speak what the keys move to.
            label.text, label.role = self.accessible_value, "alert" if self._pointer is None else "none"
            label.x = round(max(x + 12 if x + 12 + label.width <= axes.width else x - 12 - label.width, 0))
            label.y = round(max(min(y - label.height - 8, axes.height - label.height), 0))
            if axes.children[-1] is not label:
                axes.insert_child(len(axes.children) - 1, label)

    def _point_at(self, across: float, down: float) -> None:
        found = []
        if (view := self._view) is not None:
            with np.errstate(over="ignore", invalid="ignore"):
                for series in self._shown:
                    if near := series._nearest(view, across, down, sum(self._bar_span(series)) / 2):
                        found.append((near[0], (series, near[1])))
        self._tell_of(min(found, key=lambda each: each[0])[1] if found else None)

    def _hovered(self, event: MotionEvent) -> None:
        if event.buttons:
            return self._left()
        self._pointer = event.position_in(self._axes.area)
        self._point_at(*self._pointer)

    def _left(self, *_: object) -> None:
        if not self.is_destroyed:
            self._pointer = None
            self._tell_of(None)

    def _blurred(self) -> None:
        """A read-out that the keys have placed goes with the focus."""
        if self._pointer is None:
            self._left()

    @ends_if_destroyed
    def _step(self, along: int, other: int) -> None:
        """Move the read-out along its series, by at least a pixel, or to another series."""
        shown, (span, heights), point = self._shown, self.shown_range, self.point
        if not shown or (view := self._view) is None:
            return
        series = shown[0] if point is None else shown[(shown.index(point.series) + other) % len(shown)]
        x, y, _ = series._sorted
        present = np.flatnonzero(~np.isnan(y))
        if not len(present):
            return
        wanted = span[0] if point is None else point.x + along * (span[1] - span[0]) / view.width
        place = int(x.searchsorted(wanted, "right")) - 1 if along < 0 and point else int(x.searchsorted(wanted))
        rank = present.searchsorted(place, "right") - 1 if along < 0 and point else present.searchsorted(place)
        place = int(present[min(max(int(rank), 0), len(present) - 1)])
        self._pointer = None
        for name, (low, high), value in ("x_range", span, x[place]), ("y_range", heights, y[place]):
            if not low <= value <= high:
                self._set_range(name, value - (high - low) / 2, value + (high - low) / 2)
        self._tell_of((series, place))

    @handles("key_pressed")
    def _key(self, event: KeyPressEvent) -> None:
        arrows: dict[str, Any] = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}
        if event.target is not self:
            return
        if event.key in arrows and set(event.modifiers) == {"shift"}:
            self._step(*arrows[event.key])
        elif event.matches("escape") and self._read is not None:
            self._left()
        elif self.interactive and event.matches(*arrows):
            self._shift([_PAN * way for way in arrows[event.key]])
        elif self.interactive and event.matches("+", "=", "-"):
            self.zoom(1 / _ZOOM if event.key == "-" else _ZOOM)
        elif self.interactive and event.matches("home", "0"):
            self.fit()
        else:
            return
        event.stop()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ....core.observable import Bindable
    from ...widget import WidgetCommonKeywords

    class PlotKeywords(WidgetCommonKeywords, total=False):
        x_range: Bindable[Sequence[Any] | None]
        y_range: Bindable[Sequence[Any] | None]
        interactive: Bindable[bool]
        title: Bindable[str]
        x_label: Bindable[str]
        y_label: Bindable[str]
        legend: Bindable[bool]
else:
    PlotKeywords = dict
