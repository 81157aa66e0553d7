"""The parts of a plot: the area with the data, the axes round it, and the legend's entries."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from renderlist import Color, Painter

from ....layout import BoxLayout
from ...button import Checkable
from ...label import Label
from ...widget import Widget
from .plot_axes import Scale, ticks
from .plot_marks import View
from .plot_series import Series

# The least room for each tick down and across, and the gap between a tick's text and the area.
_TICK_HEIGHT, _TICK_WIDTH, _GAP = 32.0, 48.0, 6.0


class PlotArea(Widget):
    """It paints the grid in its `accent_color`, and then has the data painted."""

    __slots__ = ("lines", "paint_data", "view")

    def __init__(self, paint_data: Callable[[Painter, View], None]) -> None:
        self.paint_data: Callable[[Painter, View], None] | None = paint_data
        self.view: View | None = None
        #: Where the grid's lines cross each axis.
        self.lines: tuple[Sequence[float], Sequence[float]] = (), ()
        super().__init__(role="none", floating=True, reactive=True, clip_to_allocation=True)

    def paint(self, painter: Painter) -> None:
        if (view := self.view) is not None and self.paint_data is not None:
            thickness = max(round(view.scale), 1) / view.scale
            boxes = [(min(x, view.width - thickness), 0.0, thickness, view.height) for x in self.lines[0]]
            boxes += [(0.0, min(y, view.height - thickness), view.width, thickness) for y in self.lines[1]]
            if boxes:
                painter.rectangles(boxes, self.accent_color)
            with np.errstate(over="ignore", invalid="ignore"):
                self.paint_data(painter, view)
        super().paint(painter)

    def _break_cycles(self) -> None:
        super()._break_cycles()
        self.paint_data = None


class PlotAxes(Widget):
    """Holds the area, and gives it the room that the ticks' texts leave. Numbers rise to the right in any language."""

    __slots__ = ("_labels", "area")

    def __init__(self, area: PlotArea) -> None:
        self.area = area
        self._labels: tuple[dict[str, Label], dict[str, Label]] = {}, {}
        super().__init__(role="none", reactive=True, x_expand=True, y_expand=True, children=[area])
        self.text_direction = "ltr"

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return 340.0, 200.0

    def minimum_content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return 0.0, 0.0

    def show(self, view: View, scales: Sequence[Scale], names: Sequence[str]) -> None:
        """`view` has the size of this whole widget."""
        line = round(self.font_size * 1.25)
        top, height = line // 2, max(round(view.height - line // 2 - line - _GAP), 1)
        down = ticks(view.y, height / _TICK_HEIGHT, scales[1])
        if height < 1.5 * line:  # two texts would lie on each other
            del down[1:]
        labels = self._labels_for(1, [text for _, text in down])
        # In steps, so that the area keeps still while the digits change.
        left = -(-max([0.0, *(label.width for label in labels)]) // 16) * 16 + _GAP
        view = view._replace(width=max(round(view.width - left - _GAP), 1), height=height)
        ys = self._snapped(view.down(np.array([value for value, _ in down])), view.scale)
        for label, y in zip(labels, ys, strict=True):
            label.x, label.y = round(left - _GAP - label.width), round(top + y - label.height / 2)
        room = _TICK_WIDTH if scales[0] != "category" else 16.0
        for _ in range(3):  # long texts need fewer ticks
            across = ticks(view.x, view.width / room, scales[0], names)
            needed = max([0, *(len(text) for _, text in across)]) * self.font_size * 0.62 + 12
            if needed <= room:
                break
            room = min(needed, max(view.width / 2, 1.0))
        if view.width < 1.5 * needed:
            del across[1:]
        xs = self._snapped(view.across(np.array([value for value, _ in across])), view.scale)
        for label, x in zip(self._labels_for(0, [text for _, text in across]), xs, strict=True):
            start = min(left + x - label.width / 2, left + view.width + _GAP - label.width)
            label.x, label.y = round(max(start, 0)), top + height + _GAP
        area = self.area
        area.x, area.y, area.width, area.height = left, top, view.width, view.height
        if (view, lines := (xs if scales[0] != "category" else [], ys)) != (area.view, area.lines):
            area.view, area.lines = view, lines
            area.queue_redraw()

    def _snapped(self, places: Any, scale: float) -> list[float]:
        return (np.floor(places * scale + 1e-6) / scale).tolist()  # type: ignore[no-any-return]

    def _labels_for(self, axis: int, texts: list[str]) -> list[Label]:
        """A label keeps its text while the plot is panned, and so only moves."""
        keys = [f"{texts[:place].count(text)} {text}" for place, text in enumerate(texts)]
        labels = self._labels[axis]
        spare = [labels.pop(key) for key in list(labels) if key not in keys]
        for key, text in zip(keys, texts, strict=True):
            if key not in labels:
                if not spare:
                    spare.append(Label(role="none", classes="tick", floating=True))
                    self.add_child(spare[0])
                labels[key] = spare.pop()
                labels[key].text = text
        for label in spare:
            label.destroy()
        return [labels[key] for key in keys]


class LegendEntry(Checkable):
    """A click hides its series, or shows it again."""

    __slots__ = ("_label", "_swatch", "series")

    def __init__(self, series: Series) -> None:
        self.series = series
        self._swatch = Widget(role="none", classes=f"swatch {series._kind}")
        self._label = Label(role="none", ellipsize=True, max_lines=1, y_align="center")
        super().__init__(role="checkbox", layout=BoxLayout(), children=[self._swatch, self._label])
        self.changed.connect(lambda on: setattr(series, "visible", on))

    def show(self, color: Color) -> None:
        self._label.text, self._swatch.background_color, self.checked = self.series.name, color, self.series.visible


class Spot(Widget):
    """The ring round the point that the read-out tells of."""

    __slots__ = ()
