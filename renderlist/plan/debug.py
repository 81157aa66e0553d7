"""What the debug views draw over the picture."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..base import geometry as geo
from ..base.geometry import Array, PixelBox
from ..scene.scene import Scene
from .clips import Clips
from .commands import Mode, Plan, solid_plan
from .damage import Region

_ON_CPU, _IN_SHADER, _BY_MASK = (0.0, 0.8, 0.2, 1.0), (0.0, 0.4, 1.0, 1.0), (1.0, 0.0, 0.0, 1.0)
_DAMAGED = (0.4, 0.0, 0.4, 0.4)
_FILL = 0.15


def damage_overlay(region: Region) -> Plan:
    return solid_plan(region.boxes, region.box, _DAMAGED, Mode.BLEND)


def clip_overlay(scene: Scene, used: Array, matrix: Array, shader_clips: bool, box: PixelBox) -> Iterator[Plan]:
    """The bounds of what the clip nodes `used`, and those behind them, let through."""
    if not np.count_nonzero(used >= 0):
        return
    clips = Clips(scene, used, matrix, shader_clips)
    soft = clips.soft >= 0
    for color, which in ((_ON_CPU, ~soft), (_IN_SHADER, soft & ~clips.masked), (_BY_MASK, clips.masked)):
        x0, y0, x1, y1 = boxes = clips.box[:, :-1].compress((which & geo.has_area(clips.box))[:-1], 1)
        edges = np.hstack(([x0, y0, x1, y0 + 1], [x0, y1 - 1, x1, y1], [x0, y0, x0 + 1, y1], [x1 - 1, y0, x1, y1]))
        for parts, strength in ((boxes, _FILL), (edges, 1.0)):
            parts = geo.intersect(parts, geo.column(box))
            if (parts := parts.compress(geo.has_area(parts), 1)).size:
                yield solid_plan(parts, box, tuple(channel * strength for channel in color), Mode.BLEND)
