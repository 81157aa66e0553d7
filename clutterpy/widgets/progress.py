"""Widgets that show work going on."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

from renderlist import Painter, Path

from ..animation import PropertyTransition
from ..layout import BinLayout, LayoutChild, LayoutManager
from ..properties import Property, flag, fraction, number, optional
from .observable import Observable
from .widget import Widget

_SWEEP_SECONDS, _SWEEP_LENGTH = 1.4, 0.35
_TURN_SECONDS = 0.9


class _Stretch(LayoutManager):
    """Gives its children the same part of the width."""

    __slots__ = ()

    start = Property(fraction, 0.0)
    end = Property(fraction, 0.0)

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        for child in children:
            child.place(self.start * width, 0.0, (self.end - self.start) * width, height)


def _part(value: Any, name: str) -> float:
    return min(max(number(value, name), 0.0), 1.0)


def _show_progress(bar: ProgressBar) -> None:
    value, head = bar.value, bar._sweep * (1 + _SWEEP_LENGTH)
    bar._stretch.start = 0.0 if value is not None else _part(head - _SWEEP_LENGTH, "start")
    bar._stretch.end = _part(head if value is None else value, "end")


def _run(bar: ProgressBar) -> None:
    bar._switch_state("indeterminate", bar.value is None)
    wanted, running = bar.value is None and bar.visible and bar.stage is not None, bar.transitions.get("_sweep")
    if running is not None and not wanted:
        running.cancel()
    elif wanted and running is None:
        bar._sweep = 0.0
        PropertyTransition(bar, "_sweep", 1.0, duration=_SWEEP_SECONDS, mode="linear", repeat=math.inf).start()
    _show_progress(bar)


class ProgressBar(Widget):
    __slots__ = ("_stretch",)

    value = Property[float | None](
        optional(_part), 0.0, on_change=_run, doc="From 0 to 1, or None if the end is not known."
    )
    _sweep = Property(fraction, 0.0, on_change=_show_progress)

    def __init__(self, value: float | Observable[Any] | None = 0.0, **properties: Any) -> None:
        self._stretch = _Stretch()
        defaults = {"role": "progress-bar", "layout": self._stretch, "children": [Widget(role="none", classes="fill")]}
        super().__init__(value=value, **defaults | properties)
        self.notify("visible").connect(lambda visible: _run(self))

    @property
    def accessible_value(self) -> float | None:
        return self.value

    def stage_changed(self) -> None:
        super().stage_changed()
        if not self.is_destroyed:
            _run(self)


@cache
def _arc(degrees: float) -> Path:
    """On a square of 20, round its centre."""
    return Path().arc(0, 0, 8.75, -90, degrees - 90).stroked(2.5, cap="round")


class _Rotor(Widget):
    __slots__ = ()

    def paint(self, painter: Painter) -> None:
        with painter.saved():
            painter.translate(self.width / 2, self.height / 2)
            painter.scale(min(self.width, self.height) / 20)
            painter.fill(_arc(360), self.color.with_alpha(self.color.alpha // 5))
            painter.fill(_arc(100), self.color)


def _spin(spinner: Spinner, *_: object) -> None:
    rotor = spinner._rotor
    if not rotor.is_destroyed:
        rotor.visible, rotor.rotation_z = spinner.spinning, 0.0
        if spinner.spinning and spinner.visible and spinner.stage is not None:
            PropertyTransition(rotor, "rotation_z", 360, duration=_TURN_SECONDS, mode="linear", repeat=math.inf).start()


class Spinner(Widget):
    """A turning arc in the widget's `color`. It is recorded once, however long it turns."""

    __slots__ = ("_rotor",)

    spinning = Property(flag, True, on_change=_spin, doc="If False it shows nothing, but keeps its room.")

    def __init__(self, **properties: Any) -> None:
        self._rotor = _Rotor(role="none", pivot=(0.5, 0.5))
        layout = BinLayout(x_align="fill", y_align="fill")
        super().__init__(**{"role": "progress-bar", "layout": layout, "children": [self._rotor], **properties})
        self.notify("visible").connect(lambda visible: _spin(self))

    def stage_changed(self) -> None:
        super().stage_changed()
        _spin(self)
