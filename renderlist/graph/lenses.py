"""Takes a point of the window back through the views that show there."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..base.errors import GraphError
from ..base.geometry import PixelBox
from ..scene.labels import LayerRule
from .node import Node
from .steps import Schedule


class Lens(NamedTuple):
    """One step of a graph, as the pointer sees it."""

    path: str
    #: The affine from the stage to device pixels, and how many of those make a logical one.
    matrix: tuple[float, ...]
    scale: float
    box: PixelBox
    layers: tuple[LayerRule, ...]

    def to_stage(self, x: float, y: float) -> tuple[float, float]:
        a, b, c, d, tx, ty = self.matrix
        x, y, determinant = x * self.scale - tx, y * self.scale - ty, a * d - b * c
        return round((d * x - c * y) / determinant, 9), round((a * y - b * x) / determinant, 9)

    def to_window(self, x: float, y: float) -> tuple[float, float]:
        a, b, c, d, tx, ty = self.matrix
        return (a * x + c * y + tx) / self.scale, (b * x + d * y + ty) / self.scale


def lenses(
    schedule: Schedule,
    surface_name: str | None,
    size: tuple[float, float],
    scale: float,
    point: tuple[float, float] | None = None,
) -> list[Lens]:
    """The steps that draw, topmost first; with a `point`, those that show there.

    A target without a size counts as lying over the surface. One with a size could be shown anywhere, so not at all.
    """
    pixels = math.ceil(size[0] * scale - 1e-6), math.ceil(size[1] * scale - 1e-6)
    found, cleared = [], set()
    for step in reversed(schedule.on(surface_name)):
        view, camera = step.view, step.camera(pixels, (scale, scale))
        x0, y0, x1, y1 = camera.box
        outside = point is not None and not (x0 <= point[0] * scale < x1 and y0 <= point[1] * scale < y1)
        if outside or view.target in cleared or (view.target and view.target.size):
            continue
        if step.passes:
            found.append(Lens(view.path, camera.matrix, scale, camera.box, view.layers))
        if view.clears and point is not None:
            cleared.add(view.target)
    return found


def lenses_at(
    graph: Node, surface_name: str | None, size: tuple[float, float], scale: float, point: tuple[float, float] | None
) -> Sequence[Lens | None]:
    """The views of a graph, or those at a point, topmost first. None stands for the stage as it is."""
    try:
        schedule = graph._schedule()
    except GraphError:  # drawing the frame reports it
        return (None,)
    return (None,) if schedule.is_direct else lenses(schedule, surface_name, size, scale, point)
