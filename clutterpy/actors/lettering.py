"""Records text that has a gradient or an outline, as paths."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from renderlist import Color, Material, Matrix, Painter, Path

from ..effects.gradients import Gradient, material_across
from ..text.layout import Layout, PlacedLine, Rectangle
from ..text.painting import Fill, PlacedInk, Range, backgrounds_of, paint_glyphs
from ..text.tracing import tracing

_FEW_LINES = 100
# A tracing is made of integers, which a larger scale could overflow.
_MAX_SCALE = 1e4


class Look(NamedTuple):
    """`box` is x0, y0, x1, y1 of what a gradient lies across."""

    fill: Color | Gradient
    box: Rectangle
    outline_color: Color
    outline_width: float


def lines_box(layout: Layout, x: float, y: float) -> Rectangle:
    """x0, y0, x1, y1 of the lines, wherever they are aligned. A long text is not asked for each of them."""
    left, right = 0.0, max(layout.width, layout.box_width)
    if layout.line_count <= _FEW_LINES:
        ends = [(placed.x, placed.x + placed.line.width) for placed in layout.lines() if placed.line.width]
        left, right = min(ends, default=(0.0,))[0], max((end for _, end in ends), default=0.0)
    return x + left, y, x + right, y + layout.height


def paint_lettering(
    painter: Painter,
    lines: Iterable[PlacedLine],
    origin: tuple[float, float],
    scale: float,
    look: Look,
    across: Range | None,
    highlights: Iterable[Fill],
) -> None:
    """As `paint_lines`. The outlines of all lines lie under the glyphs of all."""
    scale = min(scale, _MAX_SCALE)
    fill, (x0, x1), (left, top) = look.fill, across or (-np.inf, np.inf), origin
    is_hollow = any(color.alpha < 255 for color in (fill.colors if isinstance(fill, Gradient) else (fill,)))
    width, traced = look.outline_width if look.outline_color.alpha else 0.0, []
    for placed in lines:
        line = placed.line.to_paint(x0 - left - placed.x, x1 - left - placed.x) if placed.line.indirect else placed.line
        x, y = round((left + placed.x) * scale), round((top + placed.baseline) * scale)
        traced.append((tracing(line, scale, width, is_hollow), x, y))
    inks: list[PlacedInk] = [*traced]
    for rectangle in (*backgrounds_of(inks, scale), *highlights):
        painter.rectangle(*rectangle)

    parts: list[tuple[Path, Color | Gradient, int, int]] = []
    parts += [(ink.border, look.outline_color, x, y) for ink, x, y in traced if ink.border is not None]
    parts += [(path, color or fill, x, y) for ink, x, y in traced for color, path in ink.fills.items()]
    for path, paint, x, y in parts:
        box = (np.multiply(look.box, scale) - (x, y, x, y)).tolist()
        source: Color | Material = material_across(paint, box, path.bounds) if isinstance(paint, Gradient) else paint
        with painter.saved():
            painter.transform(Matrix(1 / scale, 0.0, 0.0, 1 / scale, x / scale, y / scale))
            painter.fill(path, source)
    paint_glyphs(painter, inks, scale, across and (x0 * scale, x1 * scale))
