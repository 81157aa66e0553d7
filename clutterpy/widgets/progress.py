"""Widgets that show work going on."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Unpack

from renderlist import Painter, Path

from ..animation import PropertyTransition
from ..core.checks import flag, fraction, number, optional
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from ..core.signals import Signal
from ..layout import BinLayout, LayoutChild, LayoutManager
from .widget import Widget

_SWEEP_SECONDS, _SWEEP_LENGTH = 1.4, 0.35
_TURN_SECONDS = 0.9


class _Moving(Widget):
    """Moves only while it can be seen, so that one on a hidden page lets the stage sleep."""

    __slots__ = ("_watched",)

    def __init__(self, **properties: Unpack[MovingKeywords]) -> None:
        self._watched: list[Signal[[Any]]] = []
        super().__init__(**with_defaults(properties))

    def stage_changed(self) -> None:
        super().stage_changed()
        if self._wants_to_move:
            self._watch()

    @property
    def _is_seen(self) -> bool:
        return self.stage is not None and all(node.owner.visible for node in self._node.lineage())

    @property
    def _wants_to_move(self) -> bool:
        raise NotImplementedError

    def _watch(self, *_: object) -> None:
        for signal in self._watched:
            signal.disconnect(self._watch)
        lineage = [node.owner for node in self._node.lineage()] if self._node.host and self._wants_to_move else []
        self._watched = [signal for each in lineage for signal in (each.notify("visible"), each.child_removed)]
        for signal in self._watched:
            signal.connect(self._watch)
        if not self._node.dead:
            self._run()

    def _run(self) -> None:
        """Start or stop moving."""
        raise NotImplementedError


def _keep_going(actor: Widget, name: str, end: float, seconds: float, wanted: bool) -> None:
    running = actor.transitions.get(name)
    if running is not None and not wanted:
        running.cancel()
    elif wanted and running is None:
        setattr(actor, name, 0.0)
        PropertyTransition(actor, name, end, duration=seconds, mode="linear", repeat=math.inf).start()


class _Stretch(LayoutManager):
    """Gives its children the same part of the width."""

    __slots__ = ()

    start = Property(fraction, 0.0)
    end = Property(fraction, 0.0)

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        # Never less than a dot, which its round ends need.
        length = max((self.end - self.start) * width, min(height, width)) if self.end > self.start else 0.0
        for child in children:
            child.place(min(self.start * width, width - length), 0.0, length, height)


def _part(value: float, name: str) -> float:
    return min(max(number(value, name), 0.0), 1.0)


def _show_progress(bar: ProgressBar) -> None:
    value, head = bar.value, bar._sweep * (1 + _SWEEP_LENGTH)
    bar._stretch.start = 0.0 if value is not None else _part(head - _SWEEP_LENGTH, "start")
    bar._stretch.end = _part(head if value is None else value, "end")


class ProgressBar(_Moving):
    """A bar that shows how much of some work is done."""

    __slots__ = ("_stretch",)

    value = Property[float | None, float | None](optional(_part), 0.0, on_change=methodcaller("_watch"))
    """The share that is done, from 0 to 1. With None, the bar shows only that work goes on."""
    _sweep = Property(fraction, 0.0, on_change=_show_progress)

    def __init__(self, value: Bindable[float | None] = 0.0, **properties: Unpack[ProgressBarKeywords]) -> None:
        self._stretch = _Stretch()
        defaults = {"role": "progress-bar", "layout": self._stretch, "children": [Widget(role="none", classes="fill")]}
        super().__init__(**with_defaults(properties, value=value, **defaults))

    @property
    def accessible_value(self) -> float | None:
        return self.value

    @property
    def _wants_to_move(self) -> bool:
        return self.value is None

    def _run(self) -> None:
        self._switch_state("indeterminate", self.value is None)
        _keep_going(self, "_sweep", 1.0, _SWEEP_SECONDS, self.value is None and self._is_seen)
        _show_progress(self)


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


class Spinner(_Moving):
    """A turning arc in the widget's `color`, which shows that work goes on."""

    __slots__ = ("_rotor",)

    spinning = Property(flag, True, on_change=methodcaller("_watch"))
    """Whether it turns. While it does not, it shows nothing but keeps its room."""

    def __init__(self, **properties: Unpack[SpinnerKeywords]) -> None:
        self._rotor = _Rotor(role="none", pivot=(0.5, 0.5))
        layout = BinLayout(x_align="fill", y_align="fill")
        super().__init__(**with_defaults(properties, role="progress-bar", layout=layout, children=[self._rotor]))

    @property
    def _wants_to_move(self) -> bool:
        return self.spinning

    def _run(self) -> None:
        self._rotor.visible = self.spinning
        _keep_going(self._rotor, "rotation_z", 360.0, _TURN_SECONDS, self.spinning and self._is_seen)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .widget import WidgetKeywords

    class MovingKeywords(WidgetKeywords, total=False):
        pass

    class ProgressBarKeywords(WidgetKeywords, total=False):
        _sweep: Bindable[float]

    class SpinnerKeywords(WidgetKeywords, total=False):
        spinning: Bindable[bool]
else:
    MovingKeywords = dict
    ProgressBarKeywords = dict
    SpinnerKeywords = dict
