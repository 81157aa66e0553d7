"""What fills and strokes an SVG's shapes: colours, and gradients under any transform."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from renderlist import Color, Material, Matrix, Path, TextureWrap

from ..effects.gradients import Gradient, LinearGradient, RadialGradient
from ..images.svg_style import URL, declared, href, inherit, name_of
from .geometry import unit_box
from .scope import Scope, fraction, inverse, transform

MAX_STOPS = 256
_MAX_TEMPLATES = 16
# SVG mixes colour and alpha apart. In this many steps, mixing them together comes to the same.
_FADE_STEPS = 8
_WRAPS = {"repeat": TextureWrap.REPEAT, "reflect": TextureWrap.MIRROR}


class Ramp(NamedTuple):
    """A gradient in user units. `matrix` takes a point to where the x, or the distance from 0, is its offset."""

    gradient: Gradient
    matrix: Matrix
    wrap: TextureWrap


@dataclass(frozen=True, init=False)
class PlacedGradient(LinearGradient):
    """A ramp, on a primitive whose unit square `box` takes to user units."""

    ramp: Ramp

    def __init__(self, ramp: Ramp, box: Matrix) -> None:
        super().__init__(*ramp.gradient.colors, stops=ramp.gradient.stops)
        object.__setattr__(self, "ramp", ramp._replace(matrix=ramp.matrix @ box))

    def material(self, width: float = 1.0, height: float = 1.0) -> Material:
        gradient, matrix, wrap = self.ramp
        material = gradient.material()
        if material.fragment_program:
            material.uniforms["gradient_map"] = matrix[:6]
        else:
            material.layers[0].transform, material.layers[0].wrap = matrix[:6], wrap
        return material


def paint_of(name: str, scope: Scope, path: Path | None, ids: Mapping[str, Element]) -> Color | Ramp | None:
    """The "fill" or the "stroke" of a shape, or with no path, of text."""
    text = scope.style.get(name) or ("black" if name == "fill" else "none")
    opacity = fraction(scope.style, f"{name}-opacity")
    if match := URL.match(text):
        if (server := ids.get(match[1])) is not None:
            if path is None or name_of(server) not in ("linearGradient", "radialGradient"):
                raise ValueError(f"a {name_of(server)} as its {name}")
            return _gradient(server, scope, path, opacity, ids)
        text = text[match.end() :].strip() or "none"
    return None if text == "none" else scope.color(text, opacity)


def _gradient(
    element: Element, scope: Scope, path: Path, opacity: float, ids: Mapping[str, Element]
) -> Color | Ramp | None:
    chain = [element]
    while len(chain) < _MAX_TEMPLATES and (template := ids.get(href(chain[-1])[1:])) is not None:
        chain.append(template)
    own = {name: value for each in reversed(chain) for name, value in each.attrib.items()}
    stops = next(filter(None, (_stops(each, scope, opacity) for each in chain)), [])
    if len(stops) < 2:
        return stops[0][1] if stops else None
    space = transform(own.get("gradientTransform", ""))
    if own.get("gradientUnits") != "userSpaceOnUse":
        box = unit_box(path)
        if not box.a * box.d:
            return None
        space, scope = box @ space, scope._replace(viewport=(1.0, 1.0))
    if radial := name_of(element) == "radialGradient":
        x, y, dx, dy = (*(scope.length(own, each, "50%") for each in ("cx", "cy", "r")), 0.0)
        focus = scope.length(own, "fx", repr(x)) - x, scope.length(own, "fy", repr(y)) - y, scope.length(own, "fr")
        if max(map(abs, focus)) > abs(dx) / 200:
            raise ValueError("a radial gradient with a focus")
    else:
        x, y = scope.length(own, "x1"), scope.length(own, "y1")
        dx, dy = scope.length(own, "x2", "100%") - x, scope.length(own, "y2") - y
    if not (dx or dy):
        return stops[-1][1]
    wrap = _WRAPS.get(own.get("spreadMethod", ""), TextureWrap.CLAMP)
    offsets, colors = zip(*_mixed_apart(stops), strict=True)
    gradient = (RadialGradient if radial else LinearGradient)(*colors, stops=offsets)
    if wrap is not TextureWrap.CLAMP and gradient.material().fragment_program:
        raise ValueError("a repeating gradient with a hard stop")
    return Ramp(gradient, inverse(space @ Matrix(dx, dy, -dy, dx, x, y)), wrap)


def _stops(gradient: Element, scope: Scope, opacity: float) -> list[tuple[float, Color]]:
    if len(gradient) > MAX_STOPS:
        raise ValueError(f"a gradient of more than {MAX_STOPS} stops")
    stops, offset, style = [], 0.0, inherit(scope.style, declared(gradient))
    for stop in gradient:
        if name_of(stop) == "stop":
            own = declared(stop)
            offset = max(offset, fraction(own, "offset", 0.0))
            inner = scope._replace(style=inherit(style, own))
            stops.append((offset, inner.color(own.get("stop-color", "black"), opacity * fraction(own, "stop-opacity"))))
    return stops


def _mixed_apart(stops: list[tuple[float, Color]]) -> list[tuple[float, Color]]:
    found = stops[:1]
    for (start, first), (end, second) in pairwise(stops):
        steps = _FADE_STEPS if end > start and first.alpha != second.alpha and first[:3] != second[:3] else 1
        found += [(start + (end - start) * i / steps, first.mix(second, i / steps)) for i in range(1, steps)]
        found.append((end, second))
    return found
