"""Guesses what the next frame will show, from the actors' boxes alone.

The renderer has the last word: it asks for whatever was left out or recorded at another scale than it is seen at.
A wrong guess therefore costs time, and never a pixel.
"""

from __future__ import annotations

from renderlist.base.geometry import NOWHERE, Box, meet

from ..core.flags import Feature
from ..core.node import Host, Node
from ..core.transform import TURNING

# The bounds of text reach about this far out of its actor.
_REACH = 16.0
_MOVED = Feature.TRANSFORMED | Feature.ANIMATED


class Windows(dict[Node | None, Box | None]):
    """The part of each node's own space that is in view. None under a scale or a rotation, which are not followed."""

    def __init__(self, host: Host) -> None:
        self[None] = 0.0, 0.0, host.stage.width, host.stage.height
        self.scale = round(host.stage.scale_factor, 6)

    def __missing__(self, node: Node) -> Box | None:
        missing = [node]
        while (parent := missing[-1].parent) is not None and parent not in self:
            missing.append(parent)
        window = self[parent]
        for each in reversed(missing):
            window = self[each] = window and window_within(each, window)
        return window


def window_within(node: Node, outer: Box) -> Box | None:
    """The window of a node, given that of its parent."""
    values = node.values if node.motion is None else node.current()
    x, y = node.box[:2] if node.box else (values.get("x") or 0.0, values.get("y") or 0.0)
    if node.features & Feature.TRANSFORMED:
        if not TURNING.isdisjoint(values):
            return None
        x, y = x + values.get("translation_x", 0.0), y + values.get("translation_y", 0.0)
    if not (values.get("visible", True) and values.get("opacity", 1.0)):
        return NOWHERE
    window = outer[0] - x, outer[1] - y, outer[2] - x, outer[3] - y
    if node.size and values.get("clip_to_allocation"):
        x0, y0, x1, y1 = window = meet(window, (0.0, 0.0, *node.size))
        return window if x0 < x1 and y0 < y1 else NOWHERE
    return window


def scale_to_use(windows: Windows, node: Node, known: float) -> float:
    """The scale to record a node's text at, given the one that it was last seen at; 0 if it can wait.

    One that was seen before is kept up to date near the view too, as a recycled row must be.
    """
    outer = windows[node.parent]
    if outer is None or node.size is None:
        return known
    (x0, y0, x1, y1), (width, height), box = outer, node.size, node.box
    if box and known and x0 <= box[0] <= x1 and y0 <= box[1] <= y1:
        return known
    if (
        box
        and (y1 + y1 - y0 + _REACH < box[1] or box[1] + height + _REACH < y0 + y0 - y1)
        and not node.features & _MOVED
    ):
        return 0.0  # far above or below, as most of a long page is
    if (window := window_within(node, outer)) is None:
        return known
    x0, y0, x1, y1 = window
    if x0 <= width + _REACH and y0 <= height + _REACH and x1 >= -_REACH and y1 >= -_REACH:
        return known or windows.scale
    across, down = (x1 - x0) / 2, (y1 - y0) / 2
    return known if x0 - across <= width and y0 - down <= height and x1 + across >= 0 and y1 + down >= 0 else 0.0
