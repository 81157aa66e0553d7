"""Finding where a person could point at an actor: a part of it that is in view, and that nothing covers."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import product

from renderlist.base.checks import numbers
from renderlist.base.geometry import box_area
from renderlist.graph.lenses import Lens

from ..actor import Actor, Point
from ..core.node import host_of
from ..input.dispatcher import Dispatcher
from ..stage import Stage
from ..sync.picking import Picker
from .environment import CheckError
from .sight import seen_by, views
from .survey import extent, is_shown, lineage, name_of, overlap, survey

# Where a pointer tries to reach an actor, in fractions of what shows of it: the middle first.
_SPOTS = sorted(product((0.5, 0.3, 0.7, 0.1, 0.9, 0.02, 0.98), repeat=2), key=lambda spot: math.dist(spot, (0.5, 0.5)))


def aim(stage: Stage, actor: Actor, at: Point | None, verb: str) -> Point:
    """A point of the window at which the pointer reaches the actor. A failure says why there is none."""
    __tracebackhide__ = True
    if actor.stage is not stage:
        raise CheckError(f"cannot {verb} {name_of(actor)}: it is not on the stage")
    len(stage.render_list)
    cover = None
    for point, lens in _spots(stage, actor, at):
        if (obstacle := _obstacle(stage, actor, point, lens)) is None:
            holder = host_of(stage).service(Dispatcher).state.top.owner
            if verb == "hover over" or holder in lineage(actor) or actor in lineage(holder):
                return point
            raise CheckError(f"cannot {verb} {name_of(actor)}: {name_of(holder)} has grabbed the input")
        cover = cover or (obstacle if obstacle is not stage else None)
    if cover is not None:
        reason = f"it is covered by {name_of(cover)}"
    elif not is_shown(actor):
        reason = "it is hidden"
    elif not actor.width or not actor.height:
        reason = f"its size is {actor.width:g}x{actor.height:g}"
    else:
        reason = "it is outside the stage or clipped away" + ("" if at is None else f" at {at}")
    raise CheckError(f"cannot {verb} {name_of(actor)}: {reason}")


def _spots(stage: Stage, actor: Actor, at: Point | None) -> Iterator[tuple[Point, Lens]]:
    """The points of the window at which to try for an actor. The largest view comes first, and not a minimap."""
    whole = next(survey(actor)).box or extent(actor)
    for lens in sorted(views(stage), key=lambda lens: -box_area(lens.box)):
        seen = seen_by(lens, lens.box)
        if at is not None:
            points = [actor.to_stage(*numbers(at, 2, "at"))]
        elif box := seen if actor is stage else overlap(whole, seen):
            points = [(box[0] + (box[2] - box[0]) * u, box[1] + (box[3] - box[1]) * v) for u, v in _SPOTS]
        else:
            continue
        yield from ((lens.to_window(*point), lens) for point in points)


def _obstacle(stage: Stage, actor: Actor, point: Point, lens: Lens) -> Actor | None:
    """What takes the pointer from the actor, or hides it. The stage, if the view lacks the actor at that point."""
    cover = None
    for node, through in host_of(stage).service(Picker).hits(*point, False):
        each = node.owner
        family = lineage(each)
        if actor in family and (through is None or through.matrix == lens.matrix):
            return cover
        opaque = each.background_color.alpha == 255 and all(member.opacity == 1 for member in family)
        if cover is None and actor not in family and (each.reactive or opaque):
            cover = each
    return stage
