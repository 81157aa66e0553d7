"""Moving the focus with the arrow keys, to the control that lies that way."""

from __future__ import annotations

from typing import NamedTuple

from ..actor import Actor
from ..core.events import KeyPressEvent
from ..stage import Stage
from .widget import Widget

#: For each key, the axis and the sign of the way that it points.
_WAYS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}


class _Extent(NamedTuple):
    """A box on the stage: its edges along the way, and across it."""

    near: float
    far: float
    low: float
    high: float

    def aside_from(self, other: _Extent) -> float:
        return max(self.low - other.high, other.low - self.high, 0.0)

    def is_abreast_of(self, other: _Extent) -> bool:
        return self.low < other.high and other.low < self.high


def follow_arrow(stage: Stage, event: KeyPressEvent) -> None:
    """Handles the keys that nobody else wanted."""
    focus = stage.key_focus
    if not isinstance(focus, Widget) or not event.matches(*_WAYS):
        return
    axis, sign = _WAYS[event.key]
    here = _extent(focus, axis, sign)
    others = (node.owner for node in stage._input.focus._reachable() if node.owner.focusable)
    boxes = {other: _extent(other, axis, sign) for other in others}
    ahead = {
        other: box for other, box in boxes.items() if box.near >= (here.near + here.far) / 2 and box.far > here.far
    }
    if axis == 0:  # left and right keep to the row while it has anything more
        ahead = {other: box for other, box in ahead.items() if box.is_abreast_of(here)} or ahead
    if not ahead:
        return
    nearest = min(ahead.values(), key=lambda box: max(box.near - here.far, 0.0) + box.aside_from(here))
    # Controls in one row differ in height, so the one that lines up best wins, and not the tallest.
    row = [other for other, box in ahead.items() if box.near <= (nearest.near + nearest.far) / 2 <= box.far]
    edge = "high" if axis and focus.is_right_to_left else "low"
    event.stop()
    stage.key_focus = min(
        row, key=lambda other: (ahead[other].aside_from(here), abs(getattr(ahead[other], edge) - getattr(here, edge)))
    )


def _extent(actor: Actor, axis: int, sign: int) -> _Extent:
    corners = actor.stage_vertices()
    along, across = [corner[axis] * sign for corner in corners], [corner[1 - axis] for corner in corners]
    return _Extent(min(along), max(along), min(across), max(across))
