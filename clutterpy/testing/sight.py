"""Where actors show in the window, through the cameras, viewports and layer filters of a frame graph."""

from __future__ import annotations

import math

from renderlist.graph.lenses import Lens
from renderlist.toolkit import apply_edits, is_admitted

from ..actor import Actor
from ..core.node import host_of
from ..stage import Stage
from ..sync.picking import Picker
from .survey import Box, bounds_of, extent, overlap


def views(stage: Stage, point: tuple[float, float] | None = None) -> list[Lens]:
    """The different ways in which the window, or a point of it, shows the stage; topmost first."""
    scale = stage.scale_factor
    whole = 0, 0, math.ceil(stage.width * scale - 1e-6), math.ceil(stage.height * scale - 1e-6)
    direct = Lens("", (scale, 0, 0, scale, 0, 0), scale, whole, ())
    return list(
        dict.fromkeys(
            lens._replace(path="") if lens else direct for lens in host_of(stage).service(Picker).lenses(point)
        )
    )


def seen_by(lens: Lens, pixels: Box) -> Box | None:
    """The bounds of the part of the stage that a view shows in a box of device pixels."""
    box = overlap(pixels, lens.box)
    return box and bounds_of(box, lambda x, y: lens.to_stage(x / lens.scale, y / lens.scale))


def pixels_of(actor: Actor, stage: Stage, lens: Lens, margin: float) -> Box | None:
    """The device pixels of a view that an actor and its descendants cover. The margin grows with the zoom."""
    apply_edits(stage.render_list)
    box = extent(actor, lambda each: (marker := each._node.marker) is not None and is_admitted(marker, lens.layers))
    if box is None:
        return None
    reach = margin * max(abs(lens.matrix[0]) + abs(lens.matrix[2]), lens.scale)
    edges = zip(bounds_of(box, lens.to_window), (-reach, -reach, reach, reach), strict=True)
    x1, y1, x2, y2 = (round(edge * lens.scale + outset, 4) for edge, outset in edges)
    return overlap(lens.box, (math.floor(x1), math.floor(y1), math.ceil(x2), math.ceil(y2)))
