"""Where a popup goes beside its anchor, so that it stays on the stage."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from renderlist.base.choice import Choice

if TYPE_CHECKING:
    from ...actor import Actor

#: x, y, width, height
Box: TypeAlias = tuple[float, float, float, float]
#: The least distance between a popup and the stage's edge.
EDGE = 6.0


class Side(Choice):
    """The side of its anchor on which a pop-up opens, if there is room."""

    BELOW = "below"
    """Under the anchor."""
    ABOVE = "above"
    """Over the anchor."""
    START = "start"
    """To the left of the anchor, or to its right in right-to-left text."""
    END = "end"
    """To the right of the anchor, or to its left in right-to-left text."""


def box_in(actor: Actor, space: Actor) -> Box:
    """The bounds of an actor's allocation in the space of another actor of its tree."""
    xs, ys = zip(*(space.from_stage(*corner) or (0.0, 0.0) for corner in actor.stage_vertices()), strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def place(
    size: tuple[float, float],
    anchor: Box,
    room: tuple[float, float],
    side: Side = Side.BELOW,
    *,
    gap: float = 0.0,
    centered: bool = False,
    scrolls: bool = True,
) -> Box:
    """The box of a popup, from left to right. It flips if the other side is better, slides, and at last shrinks."""
    away = int(side in (Side.BELOW, Side.ABOVE))
    box = [0.0, 0.0, *(max(min(size[axis], room[axis] - 2 * EDGE), 0.0) for axis in (0, 1))]
    start, end = anchor[away] - gap, anchor[away] + anchor[2 + away] + gap
    before, after = start - EDGE, room[away] - EDGE - end
    forward = side in (Side.BELOW, Side.END)
    if box[2 + away] > (after if forward else before):
        forward = after >= before
    # A popup that scrolls is cut short rather than cover its anchor.
    if scrolls and away and (available := after if forward else before) >= room[1] / 3:
        box[3] = min(box[3], available)
    box[away] = end if forward else start - box[2 + away]
    along = 1 - away
    box[along] = anchor[along] + centered * (anchor[2 + along] - box[2 + along]) / 2
    x, y = (round(max(min(box[axis], room[axis] - EDGE - box[2 + axis]), EDGE)) for axis in (0, 1))
    return x, y, box[2], box[3]
