"""The actors that an SVG's groups and shapes become. Each is allocated its bounds, and is picked by its shape."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from renderlist import Clip, Color, FillRule, Matrix, Painter, Path
from renderlist.base.color import WHITE
from renderlist.base.matrix import UNIT
from renderlist.resources.stroke import MAX_EXTENT

from ..actor import Actor
from ..core.transform import TURNING
from ..images.svg_style import URL
from ..layout.engine import allocation
from ..shapes.shape import Shape
from .geometry import unit_box
from .paints import PlacedGradient, Ramp, paint_of
from .scope import Scope, inverse, is_similarity, scale_of

_JOINS, _CAPS = ("round", "bevel"), ("round", "square")


class Group(Actor):
    """It is hit only where one of its children is."""

    __slots__ = ()

    def contains(self, x: float, y: float) -> bool:
        return topmost(self, x, y) is not None


class Figure(Shape):
    """A shape whose path may be under a further transform, which makes its stroke wider one way than the other."""

    __slots__ = ("_hits", "_is_filled_last", "_stretch")

    def __init__(self, path: Path, stretch: Matrix, hits: str, is_filled_last: bool, **properties: Any) -> None:
        self._stretch, self._hits, self._is_filled_last = stretch, hits, is_filled_last
        super().__init__(path, **properties)

    def paint(self, painter: Painter) -> None:
        if self._stretch is not UNIT:
            painter.transform(self._stretch)
        super().paint(painter)
        if self._is_filled_last and isinstance(fill := self.fill, Color) and fill.alpha == 255:
            painter.fill(self.path, fill)

    def contains(self, x: float, y: float) -> bool:
        if self._stretch is not UNIT:
            x, y, _ = inverse(self._stretch).apply(x, y)
        return self._hits != "none" and (
            (self._hits == "inside" and self.path.contains(x, y)) or super().contains(x, y)
        )


def figure(path: Path, scope: Scope, ids: Mapping[str, Element]) -> Figure:
    """The actor for a path in user units, at its place on the page."""
    style, matrix = scope.style, scope.matrix
    fill, stroke = paint_of("fill", scope, path, ids), paint_of("stroke", scope, path, ids)
    scale, width = scale_of(matrix), scope.length(style, "stroke-width", "1")
    stroke = stroke if width > 0 else None
    is_filled_last = bool(fill and stroke and has_stroke_under(scope))
    if is_filled_last and not (isinstance(fill, Color) and fill.alpha == 255):
        raise ValueError("a stroke under a fill that is not one opaque colour")

    placed = path.transformed(matrix)
    x0, y0, x1, y1 = placed.bounds
    cap, join = style.get("stroke-linecap"), style.get("stroke-linejoin")
    reach = width / 2 * (math.sqrt(2) if cap == "square" else 1) if stroke else 0.0
    across, down = reach * math.hypot(matrix.a, matrix.c), reach * math.hypot(matrix.b, matrix.d)
    x, y = x0 - across, y0 - down
    own, stretch = Matrix(tx=-x, ty=-y) @ matrix, UNIT
    if stroke and not is_similarity(matrix):
        own, stretch = Matrix.scaling(scale), own @ Matrix.scaling(1 / scale)
    placed = path.transformed(own)
    placed.fill_rule = FillRule.EVEN_ODD if style.get("fill-rule") == "evenodd" else FillRule.NON_ZERO

    pen: dict[str, Any] = {}
    if stroke:
        pen = {"join": join if join in _JOINS else "miter", "cap": cap if cap in _CAPS else "butt"}
        pen["miter_limit"] = max(scope.length(style, "stroke-miterlimit", "4"), 1.0)
        if (dashes := style.get("stroke-dasharray", "none")) != "none":
            pen["dashes"] = [
                scale * scope.measure(each, "stroke-dasharray") for each in dashes.replace(",", " ").split()
            ]
            pen["dash_offset"] = scale * scope.length(style, "stroke-dashoffset")
    # A stroke that is past the engine's limits must be found now, while it can still be rasterised.
    is_vast = stroke and max(x1 - x0, y1 - y0, width * scale) > MAX_EXTENT / 100
    outline = placed.stroked(width * scale, **pen) if isinstance(stroke, Ramp) or "dashes" in pen or is_vast else placed
    events = style.get("pointer-events", "")
    return Figure(
        placed,
        stretch,
        "none" if events == "none" else "inside" if fill or events in ("all", "fill", "visible") else "painted",
        is_filled_last,
        x=x,
        y=y,
        width=x1 + across - x,
        height=y1 + down - y,
        fill=_placed(fill, own, placed),
        stroke=_placed(stroke, own, outline),
        stroke_width=max(width, 0.0) * scale,
        **{f"stroke_{name}" if name in ("join", "cap") else name: value for name, value in pen.items()},
    )


def silhouette(outline: Path) -> Shape:
    """For a mask: a path on the page, filled."""
    x0, y0, x1, y1 = outline.bounds
    return Shape(outline.transformed(Matrix(tx=-x0, ty=-y0)), fill=WHITE, x=x0, y=y0, width=x1 - x0, height=y1 - y0)


def is_white(actor: Actor) -> bool:
    """Whether its alpha is also its luminance."""
    if not isinstance(actor, Shape):
        return isinstance(actor, Group)
    return all(
        isinstance(each, Color) and (not each.alpha or each[:3] == WHITE[:3]) for each in (actor.fill, actor.stroke)
    )


def has_stroke_under(scope: Scope) -> bool:
    order = [*scope.style.get("paint-order", "").split(), "fill", "stroke"]
    return order.index("stroke") < order.index("fill")


def has_markers(scope: Scope) -> bool:
    return any(URL.match(scope.style.get(f"marker-{place}", "")) for place in ("start", "mid", "end"))


def _placed(paint: Color | Ramp | None, own: Matrix, path: Path) -> Color | PlacedGradient | None:
    return PlacedGradient(paint, inverse(own) @ unit_box(path)) if isinstance(paint, Ramp) else paint


def group(children: list[Actor]) -> Group:
    """Takes actors that stand on the page, and moves them so that the group's box is their bounds."""
    xs, ys = zip(*[corner for child in children for corner in _corners(child)] or [(0.0, 0.0)], strict=True)
    # At whole units, text and pictures inside stay on the grid of pixels that they were made for.
    x, y = math.floor(min(xs) + 1e-9), math.floor(min(ys) + 1e-9)
    for child in children:
        child.x, child.y = child.x - x, child.y - y
    return Group(x=x, y=y, width=max(max(xs) - x, 0.0), height=max(max(ys) - y, 0.0), children=children)


def _corners(actor: Actor) -> Iterable[tuple[float, float]]:
    if not TURNING.isdisjoint(actor._node.values):
        return actor.stage_vertices()
    x, y, width, height = allocation(actor._node)
    return (x, y), (x + width, y + height)


def topmost(parent: Actor, x: float, y: float) -> Actor | None:
    """The actor under `parent` that is painted last at a point of its space."""
    for child in reversed(parent.children):
        values, (left, top, width, height) = child._node.current(), allocation(child._node)
        if TURNING.isdisjoint(values):
            point = x - left - values.get("translation_x", 0.0), y - top - values.get("translation_y", 0.0)
        else:
            point = child.from_stage(*parent.to_stage(x, y)) or (-1.0, -1.0)
        is_inside = 0 <= point[0] < width and 0 <= point[1] < height
        if not (is_inside or child._node.children) or not child.visible:
            continue
        if isinstance(clip := values.get("clip"), Clip) and not clip.contains(*point):
            continue
        if found := topmost(child, *point):
            return found
        if is_inside and not isinstance(child, Group) and child.contains(*point):
            return child
    return None
