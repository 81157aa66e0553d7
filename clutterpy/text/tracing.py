"""Turns a line of text into paths, for a gradient or an outline: one for each colour in it, and one round them all.

The glyphs of a line are merged first. So an outline runs only round their outside, however their contours overlap.
"""

from __future__ import annotations

import math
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
# Curves stray by this many device pixels at most, or by one part in _FINEST of a huge glyph.
_TOLERANCE, _FINEST = 0.03, 20_000
_FEW = 8
#: Stands for the text's own colour or gradient. It is told from a span's white by its identity.
_OWN = Color(255, 255, 255)


@lru_cache(maxsize=1024)
def _glyph(font: Font, glyph: int, size: float, outset: float) -> list[Array]:
    """A glyph's rings on the grid, with y down, grown by `outset`. They do not overlap, and holes run backwards."""
    if outset:
        return _grown(_glyph(font, glyph, size, 0.0), outset)
    unit = size * font.unit
    contours = raster.outline(font, glyph).flattened(max(_TOLERANCE, size / _FINEST) / unit)
    rings = [(points * (unit * _GRID, -unit * _GRID)).round().astype(np.int64).tolist() for points, _ in contours]
    return [np.array(ring) for ring in _combined(rings)]


def _grown(rings: list[Array], outset: float) -> list[Array]:
    offset = pyclipper.PyclipperOffset(arc_tolerance=max(_TOLERANCE, outset / _FINEST) * _GRID)
    offset.AddPaths([ring.tolist() for ring in rings], pyclipper.JT_ROUND, pyclipper.ET_CLOSEDPOLYGON)
    return [np.array(ring) for ring in offset.Execute(outset * _GRID)]


def _union(shapes: list[list[Any]]) -> list[Any]:
    """Neighbours are merged first. All at once, the crossings of wide outlines would take quadratic time."""
    if len(shapes) <= _FEW:
        return _combined([ring for shape in shapes for ring in shape])
    step = math.ceil(len(shapes) / _FEW)
    return _union([_union(shapes[start : start + step]) for start in range(0, len(shapes), step)])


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

    __slots__ = ("_grown", "_outset", "_shapes", "border", "fills")

    def __init__(self, line: Line, scale: float, outline_width: float, is_hollow: bool) -> None:
        #: The rings of each glyph and rule, by colour, where None is the text's own; and those of their outlines.
        self._shapes: dict[Color | None, list[list[Any]]] = defaultdict(list)
        self._grown: list[list[Any]] = []
        self._outset = outline_width * scale
        super().__init__(line, scale, _OWN)
        for left, top, width, height, color in self.rules:
            rings = [np.array(((0, 0), (width, 0), (width, height), (0, height))) * _GRID]
            self._add(rings, _grown(rings, self._outset), left, top, color)
        merged = {color: _union(shapes) for color, shapes in self._shapes.items()}
        self.fills = {color: _path(rings) for color, rings in merged.items() if rings}
        self.border: Path | None = None
        if wider := _union(self._grown):
            # Under an opaque fill it stays solid, since two antialiased edges in one place would leave a seam.
            if is_hollow or any(color and color.alpha < 255 for color in merged):
                wider = _combined(wider, [ring for rings in merged.values() for ring in rings])
            self.border = _path(wider)
        self._shapes, self._grown = {}, []

    def _place(self, run: Run, scale: float, color: Color, numbers: list[float]) -> None:
        font, size, pen = run.item.font, run.item.style.font_size * scale, run.x
        if any(number >= 0 and raster.is_colored(font, number) for number in run.glyphs):
            return super()._place(run, scale, color, numbers)
        for number, advance, dx, dy in zip(run.glyphs, run.advances, run.x_offsets, run.y_offsets, strict=True):
            if number >= 0:
                rings, grown = (_glyph(font, number, size, outset) for outset in (0.0, self._outset))
                self._add(rings, grown, (pen + dx) * scale, round(dy * scale), color)
            pen += advance
        return None

    def _add(self, rings: list[Array], grown: list[Array], x: float, y: float, color: Color) -> None:
        corner = round(x * _GRID), round(y * _GRID)
        self._shapes[None if color is _OWN else color].append([(ring + corner).tolist() for ring in rings])
        if self._outset:
            self._grown.append([(ring + corner).tolist() for ring in grown])


#: A repaint, as for a new colour or a caret, does not trace its lines again.
tracing = lru_cache(maxsize=64)(Tracing)
