"""Moving the focus with the arrow keys, to the control that lies that way."""

from __future__ import annotations

from ..actor import Actor
from ..events import KeyPressEvent
from ..stage import Stage
from .widget import Widget

#: For each key, the axis and the sign of the way that it points.
_WAYS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}
# A step sideways counts as this many steps ahead.
_SIDEWAYS = 4.0


def follow_arrow(stage: Stage, event: KeyPressEvent) -> None:
    """Handles the keys that nobody else wanted."""
    focus = stage.key_focus
    if not isinstance(focus, Widget) or not event.matches(*_WAYS):
        return
    way = _WAYS[event.key]
    near, far, low, high = _extent(focus, *way)
    best: tuple[tuple[bool, float, float], Actor] | None = None
    for node in stage._input.focus._reachable():
        other = node.owner
        if not other.focusable or other is focus:
            continue
        start, end, side, other_side = _extent(other, *way)
        if start < (near + far) / 2 or end <= far:
            continue
        aside = max(side - high, low - other_side)
        # Up and down go row by row. Left and right keep to the row while it has anything more.
        leaves_row = aside >= 0 and way[0] == 0
        cost = (
            leaves_row,
            max(start - far, 0.0) + max(aside, 0.0) * (_SIDEWAYS if way[0] == 0 else 0.25),
            abs(side - low),
        )
        if best is None or cost < best[0]:
            best = cost, other
    if best is not None:
        event.stop()
        stage.key_focus = best[1]


def _extent(actor: Actor, axis: int, sign: int) -> tuple[float, float, float, float]:
    """The actor's box on the stage: its near and far edges along the way, and its two sides."""
    corners = actor.stage_vertices()
    along, across = [corner[axis] * sign for corner in corners], [corner[1 - axis] for corner in corners]
    return min(along), max(along), min(across), max(across)
