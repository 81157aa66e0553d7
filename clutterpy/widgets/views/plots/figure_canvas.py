"""matplotlib's side of a `FigureView`: a canvas that draws with Agg, and timers on the stage's clock."""

from __future__ import annotations

from typing import Any
from weakref import WeakSet, ref

from matplotlib import backend_bases
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Figure

from ....animation.clock import Timer
from ....core.events import Event
from ....core.signals import invoke


class _Timer(backend_bases.TimerBase):
    """The hooks with underscores are those that matplotlib asks a backend to fill in."""

    def __init__(self, view: ref[Any], interval: Any, callbacks: Any) -> None:
        self._view, self._is_started = view, False
        self._running: Timer | None = None
        super().__init__(interval, callbacks)

    def follow_stage(self) -> None:
        """It runs while it is started and its view is on a stage."""
        if self._running is not None:
            self._running.cancel()
        view, self._running = self._view(), None
        if self._is_started and view is not None and not view.is_destroyed and (stage := view.stage) is not None:
            self._running = stage.call_every(self.interval / 1000, self._fire)

    def _fire(self) -> None:
        if self.single_shot:
            self.stop()
        self._on_timer()  # type: ignore[attr-defined]

    def _timer_start(self) -> None:
        self._is_started = True
        self.follow_stage()

    def _timer_stop(self) -> None:
        self._is_started = False
        self.follow_stage()

    def _timer_set_interval(self) -> None:
        self.follow_stage()


class Canvas(FigureCanvasAgg):
    """It holds its view weakly, since a figure is full of cycles and outlives its widget."""

    def __init__(self, figure: Figure, view: Any) -> None:
        self._view, self._is_drawing, self._pointer = ref(view), False, (None, None)
        self._timers: WeakSet[_Timer] = WeakSet()
        super().__init__(figure)
        figure.stale_callback = self._gone_stale

    def release(self, dpi: float) -> None:
        self.follow_stage()
        if self.figure.canvas is self:
            self.figure.stale_callback = None
            self.figure.set_dpi(dpi)
            invoke(self.callbacks.process, "close_event", backend_bases.CloseEvent("close_event", self))

    def draw_idle(self, *args: Any, **kwargs: Any) -> None:
        view = self._view()
        if view is not None and not (view.is_destroyed or self._is_drawing or self.is_saving()):
            post = view._node.poster()
            view.redraw() if post is None else post(self.draw_idle)

    def draw_at(self, size: tuple[int, int], dpi: float) -> None:
        figure = self.figure
        if (self.get_width_height(), figure.dpi) != (size, dpi):
            self._is_drawing = True
            try:
                figure.set_dpi(dpi)
                # A hair more, as Agg rounds the pixels down.
                figure.set_size_inches((size[0] + 1e-6) / dpi, (size[1] + 1e-6) / dpi, forward=False)
                self.callbacks.process("resize_event", backend_bases.ResizeEvent("resize_event", self))
            finally:
                self._is_drawing = False
        self.draw()

    def draw(self) -> None:
        self._is_drawing = True
        try:
            super().draw()  # type: ignore[no-untyped-call]
        finally:
            self._is_drawing = False
        self.blit()

    def blit(self, bbox: Any = None) -> None:
        if (view := self._view()) is not None and not self.is_saving():
            view._show(self.buffer_rgba())  # type: ignore[no-untyped-call]

    def new_timer(self, interval: Any = None, callbacks: Any = None) -> backend_bases.TimerBase:
        self._timers.add(timer := _Timer(self._view, interval, callbacks))
        return timer

    def follow_stage(self) -> None:
        for timer in list(self._timers):
            timer.follow_stage()

    def point(self, name: str, pixel: Any, event: Event, **details: Any) -> None:
        self._pointer, held = pixel, {str(each).replace("meta", "super") for each in event.modifiers}
        self.callbacks.process(name, backend_bases.MouseEvent(name, self, *pixel, modifiers=held, **details))

    def cross(self, name: str, pixel: Any) -> None:
        self.callbacks.process(name, backend_bases.LocationEvent(name, self, *pixel))

    def press(self, name: str, key: str) -> None:
        self.callbacks.process(name, backend_bases.KeyEvent(name, self, key, *self._pointer))  # type: ignore[arg-type]

    def _gone_stale(self, figure: Any, is_stale: bool) -> None:
        if is_stale:
            self.draw_idle()
