"""Turns a line of text into paths, for a gradient or an outline: one for each colour in it, and one round them all.

The glyphs of a line are merged first. So an outline runs only round their outside, however their contours overlap.
"""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache
from typing import Any

import numpy as np
import pyclipper

from renderlist import Color, Path
from renderlist.base.geometry import Array

from . import raster
from .fonts import Font
from .painting import Ink
from .paragraph import Line
from .shaping import Run

# pyclipper works on integers: this many to a device pixel.
_GRID = 256
_TOLERANCE = 0.03
#: Stands for the text's own colour or gradient. It is told from a span's white by its identity.
_OWN = Color(255, 255, 255)


@lru_cache(maxsize=1024)
def _rings(font: Font, glyph: int, size: float) -> list[Array]:
    """A glyph's contours on the grid, with y down, and turned so that the outer ones have a positive area."""
    unit = size * font.unit
    contours = raster.outline(font, glyph).flattened(max(_TOLERANCE / unit, 1e-3))
    rings = [points * (unit * _GRID, -unit * _GRID) for points, _ in contours if len(points) > 2]
    area = sum(float((x * np.roll(y, -1) - y * np.roll(x, -1)).sum()) for x, y in (ring.T for ring in rings))
    return rings if area > 0 else [ring[::-1] for ring in rings]


def _combined(rings: list[Any], without: list[Any] | None = None) -> list[Any]:
    clipper = pyclipper.Pyclipper()
    try:
        clipper.AddPaths(rings, pyclipper.PT_SUBJECT, True)
        if without:
            clipper.AddPaths(without, pyclipper.PT_CLIP, True)
    except pyclipper.ClipperException:  # no ring has an area
        return []
    return list(clipper.Execute(pyclipper.CT_DIFFERENCE, pyclipper.PFT_NONZERO, pyclipper.PFT_NONZERO))


def _path(rings: list[Any]) -> Path:
    path = Path()
    for ring in rings:
        path.polygon(np.divide(ring, _GRID))
    return path


class Tracing(Ink):
    """An ink whose plain glyphs and rules are paths. Colour glyphs stay pictures."""

    __slots__ = ("_rings", "border", "fills")

    def __init__(self, line: Line, scale: float, outline_width: float, is_hollow: bool) -> None:
        #: By colour; None is the text's own.
        self._rings: dict[Color | None, list[Any]] = defaultdict(list)
        super().__init__(line, scale, _OWN)
        for left, top, width, height, color in self.rules:
            corners = np.array(((0, 0), (width, 0), (width, height), (0, height))) + (left, top)  # noqa: RUF005
            self._rings[None if color is _OWN else color].append((corners * _GRID).tolist())
        merged = {color: _combined(rings) for color, rings in self._rings.items()}
        self._rings.clear()
        self.fills = {color: _path(rings) for color, rings in merged.items() if rings}
        self.border: Path | None = None
        if outline_width and (body := [ring for rings in merged.values() for ring in rings]):
            offset = pyclipper.PyclipperOffset(arc_tolerance=_TOLERANCE * _GRID)
            offset.AddPaths(body, pyclipper.JT_ROUND, pyclipper.ET_CLOSEDPOLYGON)
            wider = offset.Execute(outline_width * scale * _GRID)
            # Under an opaque fill it stays solid, since two antialiased edges in one place would leave a seam.
            is_hollow = is_hollow or any(color and color.alpha < 255 for color in merged)
            self.border = _path(_combined(wider, body) if is_hollow else wider)

    def _place(self, run: Run, scale: float, color: Color, numbers: list[float]) -> None:
        font, size, pen = run.item.font, run.item.style.font_size * scale, run.x
        if any(number >= 0 and raster.is_colored(font, number) for number in run.glyphs):
            return super()._place(run, scale, color, numbers)
        rings = self._rings[None if color is _OWN else color]
        for number, advance, dx, dy in zip(run.glyphs, run.advances, run.x_offsets, run.y_offsets, strict=True):
            corner = (pen + dx) * scale * _GRID, round(dy * scale) * _GRID
            pen += advance
            if number >= 0:
                rings += [(ring + corner).round().astype(np.int64).tolist() for ring in _rings(font, number, size)]
        return None


#: A repaint, as for a new colour or a caret, does not trace its lines again.
tracing = lru_cache(maxsize=64)(Tracing)
