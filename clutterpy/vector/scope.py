"""Where an element of an SVG stands: its transform, its inherited style and its viewport; and the reading of values.

Elements are converted to *page* coordinates, which are the pixels of the drawing at its natural size.
"""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from tinycss2 import color4

from renderlist import Color, Matrix

from ..images.svg_style import LENGTH, NUMBER, UNITS, Style, declared, font_size, inherit

_ACROSS, _DOWN = {"x", "x1", "x2", "cx", "fx", "dx", "rx", "width"}, {"y", "y1", "y2", "cy", "fy", "dy", "ry", "height"}


class Scope(NamedTuple):
    #: From user units to the page.
    matrix: Matrix
    style: Style
    #: The size that percentages refer to.
    viewport: tuple[float, float]

    def enter(self, element: Element) -> Scope:
        """The scope of an element's own geometry, and of its children."""
        own = declared(element)
        inner = Scope(self.matrix, inherit(self.style, own), self.viewport)
        if own.get("transform", "none") == "none":
            return inner
        matrix = transform(own["transform"])
        if "transform-origin" in own:
            x, y = inner._origin(own["transform-origin"].split())
            matrix = Matrix(tx=x, ty=y) @ matrix @ Matrix(tx=-x, ty=-y)
        return inner.under(matrix)

    def under(self, matrix: Matrix) -> Scope:
        return Scope(self.matrix @ matrix, self.style, self.viewport)

    def length(self, values: Style, name: str, default: str = "0") -> float:
        """An attribute or a property, in user units."""
        return self.measure(values.get(name, "").strip() or default, name)

    def measure(self, text: str, name: str) -> float:
        width, height = self.viewport
        whole = width if name in _ACROSS else height if name in _DOWN else math.hypot(width, height) / math.sqrt(2)
        size, match = font_size(self.style), LENGTH.fullmatch(text)
        unit = match and ({"%": whole / 100, "em": size, "ex": size / 2}.get(match[2]) or UNITS.get(match[2]))
        if not match or not unit or not NUMBER.fullmatch(match[1]):
            raise ValueError(f"{name}={text[:40]!r}")
        return float(match[1]) * unit

    def view(self, element: Element, width: float, height: float) -> Scope:
        """The scope inside an `svg` or a `symbol` of that size."""
        box = numbers(element.get("viewBox", ""))
        if len(box) != 4 or min(box[2:]) <= 0:
            return self._replace(viewport=(width, height))
        x, y, across, down = box
        aspect, sx, sy = element.get("preserveAspectRatio", ""), width / across, height / down
        if "none" not in aspect:
            sx = sy = max(sx, sy) if "slice" in aspect else min(sx, sy)
        left = (width - across * sx) * (0.0 if "xMin" in aspect else 1.0 if "xMax" in aspect else 0.5)
        top = (height - down * sy) * (0.0 if "YMin" in aspect else 1.0 if "YMax" in aspect else 0.5)
        return Scope(self.matrix @ Matrix(sx, 0.0, 0.0, sy, left - x * sx, top - y * sy), self.style, (across, down))

    def color(self, text: str, opacity: float = 1.0) -> Color:
        *channels, alpha = _color(self.style.get("color", "black") if text.lower() == "currentcolor" else text)
        return Color.parse([round(255 * min(max(each, 0.0), 1.0)) for each in (*channels, alpha * opacity)])

    def _origin(self, words: list[str]) -> tuple[float, float]:
        x, y = [*words, "center", "center"][:2]
        if x in ("top", "bottom") or y in ("left", "right"):
            x, y = y, x
        named = {"left": "0", "top": "0", "center": "50%", "right": "100%", "bottom": "100%"}
        return self.measure(named.get(x, x), "x"), self.measure(named.get(y, y), "y")


def numbers(text: str) -> list[float]:
    return [float(each) for each in NUMBER.findall(text)]


def fraction(values: Style, name: str, default: float = 1.0) -> float:
    """An opacity or an offset, from 0 to 1."""
    text = values.get(name, "").strip()
    found = numbers(text)
    return min(max(found[0] / (100 if text.endswith("%") else 1), 0.0), 1.0) if found else default


@lru_cache(maxsize=1024)
def transform(text: str) -> Matrix:
    import svgelements

    try:
        found = svgelements.Matrix(text)
        values = [found.a, found.b, found.c, found.d, found.e, found.f]
        if all(isinstance(each, int | float) and math.isfinite(each) for each in values):
            return Matrix(*map(float, values))
    except (TypeError, ValueError, LookupError, AttributeError):  # it checks neither the count nor the units
        pass
    raise ValueError(f"transform={text[:40]!r}")


@lru_cache(maxsize=1024)
def _color(text: str) -> tuple[float, ...]:
    color = color4.parse_color(text)
    if not isinstance(color, color4.Color) or color.space not in ("srgb", "hsl", "hwb"):
        raise ValueError(f"the colour {text[:40]!r}")
    return (*(each or 0.0 for each in color.to("srgb").coordinates), color.alpha)


def scale_of(matrix: Matrix) -> float:
    """By how much it enlarges lengths, on average."""
    return math.sqrt(abs(matrix.a * matrix.d - matrix.b * matrix.c))


def is_similarity(matrix: Matrix) -> bool:
    """Whether it keeps circles round."""
    a, b, c, d = matrix[:4]
    return min(math.hypot(a - d, b + c), math.hypot(a + d, b - c)) <= 1e-3 * scale_of(matrix)


def inverse(matrix: Matrix) -> Matrix:
    a, b, c, d, x, y = matrix[:6]
    if not (det := a * d - b * c):
        raise ValueError("a transform that flattens it")
    return Matrix(d / det, -b / det, -c / det, a / det, (c * y - d * x) / det, (b * x - a * y) / det)
