"""The picture of one actor, for notebooks."""

from __future__ import annotations

from ..actor import Actor
from .capture import capture
from .environment import CheckError
from .notebook import Shown, shown
from .survey import extent

#: The longest side of the stage that is made for an actor that has none.
MAX_SIDE = 4096


def portrait(actor: Actor) -> Shown | None:
    """None if there is nothing to see. The notebook then shows the actor's `repr`."""
    if actor.is_destroyed:
        return None
    if actor.stage is None and (box := extent(actor)) and max(box[2] - box[0], box[3] - box[1]) > MAX_SIDE:
        return None
    try:
        with capture(actor, (), 0) as taken:
            return shown(taken.pixels, taken.stage.scale_factor if taken.stage else 1.0)
    except CheckError:
        return None
