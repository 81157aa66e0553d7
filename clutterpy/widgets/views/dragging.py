"""Drags over the rows of a view. The view scrolls while the pointer is held at or beyond its edge."""

from __future__ import annotations

from itertools import takewhile
from typing import TYPE_CHECKING

from ...core.events import MotionEvent, PressEvent, ReleaseEvent
from ...input.stroke import Stroke
from .common import lineage
from .item_view import ItemView
from .list_row import ListRow

if TYPE_CHECKING:
    from ...animation.clock import Timer

# Within this distance of an edge it starts to scroll, by this many pixels a second for each pixel further out.
_EDGE, _RATE = 8.0, 16.0


class RowDrag(Stroke):
    """It belongs on a view's sheet, where it comes before the view's own panning. It leaves fingers to that."""

    __slots__ = ("_point", "_timer")

    def __init__(self) -> None:
        self._point = 0.0, 0.0
        self._timer: Timer | None = None
        super().__init__()

    def on_press(self, event: PressEvent) -> bool:
        inner = list(takewhile(lambda actor: actor is not self.actor, lineage(event.target)))
        is_on_row = bool(inner) and isinstance(inner[-1], ListRow) and not any(actor.focusable for actor in inner)
        if event.pointer_kind == "touch" or not is_on_row or (view := self._view) is None:
            return False
        return self._accepts(view, event) and super().on_press(event)

    def _accepts(self, view: ItemView, event: PressEvent) -> bool:
        raise NotImplementedError

    def _start(self, view: ItemView, press: PressEvent) -> None:
        raise NotImplementedError

    def _reach(self, view: ItemView, x: float, y: float) -> None:
        """The pointer is now nearest to this point of the sheet."""
        raise NotImplementedError

    def _stop(self, view: ItemView, is_dropped: bool) -> None:
        raise NotImplementedError

    @property
    def _view(self) -> ItemView | None:
        return next((each for each in lineage(self.actor) if isinstance(each, ItemView)), None)

    def _begin(self, press: PressEvent) -> None:
        if (view := self._view) is not None:
            self._start(view, press)

    def _follow(self, event: MotionEvent) -> None:
        if (view := self._view) is not None:
            self._point = event.position_in(view._viewport)
            if self._timer is None and any(self._beyond(view)) and view.stage is not None:
                self._timer = view.stage.call_each_frame(self._scroll)
            self._aim(view)

    def _beyond(self, view: ItemView) -> tuple[float, float]:
        sizes = view._viewport.width, view._viewport.height
        x, y = (min(at - _EDGE, 0) + max(at - size + _EDGE, 0) for at, size in zip(self._point, sizes, strict=True))
        return -x if view.is_right_to_left else x, y

    def _aim(self, view: ItemView) -> None:
        (x, y), viewport, sheet = self._point, view._viewport, view._sheet
        x, y = min(max(x, 0.0), viewport.width - 1), min(max(y, 0.0), viewport.height - 1)
        self._reach(view, *sheet.from_stage(*viewport.to_stage(x, y)) or (0.0, 0.0))

    def _scroll(self, seconds: float) -> None:
        if seconds <= 0 or (view := self._view) is None:
            return
        dx, dy = self._beyond(view)
        if not view.scroll_by(dx * _RATE * seconds, dy * _RATE * seconds):
            self._rest()
        elif not view.is_destroyed:
            self._aim(view)

    def _rest(self) -> None:
        timer, self._timer = self._timer, None
        if timer is not None:
            timer.cancel()

    def _finish(self, event: ReleaseEvent) -> None:
        self._rest()
        if (view := self._view) is not None:
            self._stop(view, True)

    def _abandon(self) -> None:
        self._rest()
        if (view := self._view) is not None:
            self._stop(view, False)
