"""Reads `linear-gradient()`, `radial-gradient()` and `conic-gradient()`."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from renderlist import Color, InvalidValueError, Material

from ...effects.gradients import ConicGradient, Gradient, LinearGradient, RadialGradient
from .basics import color
from .tokens import Token, expected, is_numeric, is_word, shown, split, words

_DEGREES = {"deg": 1.0, "turn": 360.0, "rad": 180 / math.pi, "grad": 0.9}
_SIDES = {"left": (0, -1), "right": (0, 1), "top": (1, -1), "bottom": (1, 1)}
_REACHES = "farthest-corner", "farthest-side", "closest-corner", "closest-side"


@dataclass(frozen=True, init=False)
class _Diagonal(LinearGradient):
    """Runs between two corners, with its middle through the other two, whatever the shape of the box."""

    def material(self, width: float = 1.0, height: float = 1.0) -> Material:
        return super().material()


@dataclass(frozen=True, init=False)
class _Circle(RadialGradient):
    reach: str

    def material(self, width: float = 1.0, height: float = 1.0) -> Material:
        width, height = width or 1.0, height or 1.0
        across, down = (each * side for each, side in zip(self.radius, (width, height), strict=True))
        pick = max if self.reach.startswith("farthest") else min
        radius = math.hypot(across, down) if self.reach.endswith("corner") else pick(across, down)
        radii = max(radius / width, 1e-6), max(radius / height, 1e-6)
        x, y = self.center
        return RadialGradient(*self.colors, stops=self.stops, center=(x, y), radius=radii).material()


def gradient(token: Token) -> Gradient:
    makers = {"linear-gradient": _linear, "radial-gradient": _radial, "conic-gradient": _conic}
    if token.type != "function" or token.lower_name not in makers:
        raise expected("linear-gradient(), radial-gradient() or conic-gradient()", [token])
    groups = [words(group) for group in split(token.arguments)]
    if not all(groups):
        raise expected("colours with commas between", [token])
    start, make = groups[0][:1], makers[token.lower_name]
    has_shape = is_numeric(start[0]) or is_word(start, "to", "at", "from", "circle", "ellipse", *_REACHES)
    colors, stops = _stops(groups[has_shape:], _turns if make is _conic else _fraction)
    return make(groups[0] if has_shape else [], colors, stops)


def _degrees(token: Token) -> float | None:
    unit = getattr(token, "lower_unit", "")
    return float(token.value * _DEGREES.get(unit, 1.0)) if unit in _DEGREES or token.serialize() == "0" else None


def _turns(token: Token) -> float:
    return _fraction(token) if (degrees := _degrees(token)) is None else degrees / 360


def _fraction(token: Token) -> float:
    if token.type != "percentage" and not (token.type == "number" and token.value == 0):
        raise InvalidValueError(f"{shown([token])} is not supported in a gradient; give a percentage")
    return float(token.value / 100)


def _stops(groups: list[list[Token]], place_of: Callable[[Token], float]) -> tuple[list[Color], list[float]]:
    colors, places = list[Color](), dict[int, float]()
    for group in groups:
        shade = color([each for each in group if not is_numeric(each)] or group)
        for place in [place_of(each) for each in group if is_numeric(each)] or [math.nan]:
            if not math.isnan(place):
                places[len(colors)] = place
            colors.append(shade)
    if len(colors) < 2:
        raise InvalidValueError("a gradient needs at least two colours")
    # A stop never lies before an earlier one, and those with no place are spread evenly.
    known = dict(sorted(({0: 0.0, len(colors) - 1: 1.0} | places).items()))
    stops = np.interp(range(len(colors)), list(known), list(accumulate(known.values(), max))).tolist()
    kept = [(stop, shade) for stop, shade in zip(stops, colors, strict=True) if 0 <= stop <= 1]
    for end in [0.0] * (stops[0] < 0) + [1.0] * (stops[-1] > 1):
        channels = (round(float(np.interp(end, stops, each))) for each in zip(*colors, strict=True))
        kept.insert(len(kept) if end else 0, (end, Color(*channels)))
    kept *= 2 if len(kept) == 1 else 1
    return [shade for _, shade in kept], [stop for stop, _ in kept]


def _linear(shape: list[Token], colors: list[Color], stops: list[float]) -> Gradient:
    if len(shape) == 1 and (degrees := _degrees(shape[0])) is not None:
        return LinearGradient(*colors, stops=stops, angle=degrees - 90)
    way = dict(_SIDES[each.lower_value] for each in shape[1:] if is_word([each], *_SIDES))
    if shape and not (is_word(shape[:1], "to") and 0 < len(way) == len(shape) - 1):
        raise expected("an angle, or a direction such as to bottom right", [shape[0]])
    angle = math.degrees(math.atan2(way.get(1, 0), way.get(0, 0))) if way else 90.0
    return (_Diagonal if len(way) == 2 else LinearGradient)(*colors, stops=stops, angle=angle)


def _radial(shape: list[Token], colors: list[Color], stops: list[float]) -> Gradient:
    at = next((index for index, each in enumerate(shape) if is_word([each], "at")), len(shape))
    names = [each.lower_value for each in shape[:at] if is_word([each], "circle", "ellipse", *_REACHES)]
    sizes = [_fraction(each) for each in shape[:at] if not is_word([each], *names)]
    if len(sizes) not in (0, 2) or (sizes and "circle" in names) or len(shape) > at + 3:
        raise InvalidValueError(
            "expected circle or ellipse, a size such as closest-side, and at with one or two places"
        )
    center = _center(shape[at + 1 :])
    reach = next((name for name in names if name in _REACHES), _REACHES[0])
    pick = max if reach.startswith("farthest") else min
    stretch = math.sqrt(2) if reach.endswith("corner") and "circle" not in names else 1.0
    across, down = (max(each, 1e-6) for each in sizes or [pick(abs(c), abs(1 - c)) * stretch for c in center])
    kind = _Circle if "circle" in names else RadialGradient
    made = kind(*colors, stops=stops, center=center, radius=(across, down))
    if kind is _Circle:
        object.__setattr__(made, "reach", reach)
    return made


def _conic(shape: list[Token], colors: list[Color], stops: list[float]) -> Gradient:
    degrees = _degrees(shape[1]) if len(shape) > 1 and is_word(shape[:1], "from") else None
    place = shape if degrees is None else shape[2:]
    if place and not (is_word(place[:1], "at") and 2 <= len(place) <= 3):
        raise expected("from with an angle, and at with one or two places", place)
    return ConicGradient(*colors, stops=stops, center=_center(place[1:]), angle=(degrees or 0.0) - 90)


def _center(places: list[Token]) -> tuple[float, float]:
    center = [0.5, 0.5]
    for index, each in enumerate(places):
        if is_word([each], *_SIDES):
            axis, sign = _SIDES[each.lower_value]
            center[axis] = (sign + 1) / 2
        elif not is_word([each], "center"):
            center[index] = _fraction(each)
    return center[0], center[1]
