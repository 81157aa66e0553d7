"""Gradients. Most are a one-row texture under a transform, so they batch with everything else.

A texture would smear a hard stop, and has no angles. Those gradients are worked out in a fragment program.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from renderlist import Color, InvalidValueError, Layer, Material, Matrix, Texture, TextureFilter
from renderlist.base.checks import finite, numbers, within
from renderlist.base.color import ColorLike
from renderlist.base.geometry import Array
from renderlist.base.help import describe_attributes

_RAMP, _FINE_RAMP = 256, 4096
#: A gradient with more changes of colour than this does not fit in a program's uniforms, and reads a fine ramp.
MAX_EXACT_CHANGES = 64
# A change of more levels than this, within two texels, is an edge.
_EDGE_LEVELS = 16
_LINEAR, _RADIAL, _CONIC = range(3)
_set = object.__setattr__

# The colour is the first plus a share of each change. No change is narrower than a pixel, which antialiases edges.
_PROGRAM = """
uniform vec2 gradient_map[3];
uniform vec4 gradient_ends[2];
#if CHANGES
uniform vec4 gradient_changes[CHANGES];
uniform vec2 gradient_places[CHANGES];  // the middle and the width of each
#endif
float passed(float distance, float width) { return clamp(distance / width + 0.5, 0.0, 1.0); }
vec4 fragment(vec4 color, vec2 uv) {
    vec2 point = gradient_map[0] * uv.x + gradient_map[1] * uv.y + gradient_map[2];
#if KIND == 0
    float along = point.x;
    vec2 slope = vec2(1.0, 0.0);
#elif KIND == 1
    float along = length(point);
    vec2 slope = point / max(along, 1e-12);
#else
    float along = fract(atan(point.y, point.x + 1e-12) / 6.2831853);
    vec2 slope = vec2(-point.y, point.x) / max(dot(point, point) * 6.2831853, 1e-12);
#endif
    float pixel = clamp(length(vec2(dot(slope, dFdx(point)), dot(slope, dFdy(point)))), 1e-9, 1.0);
#if CHANGES
    vec4 shade = gradient_ends[0];
    for (int i = 0; i < CHANGES; i++) {
        shade += gradient_changes[i] * passed(along - gradient_places[i].x, max(gradient_places[i].y, pixel));
    }
#else
    vec4 shade = textureLod(layer0, vec2(along, 0.5), 0.0);
    color = vec4(1.0);
#endif
#if KIND == 2
    shade += (gradient_ends[0] - gradient_ends[1]) * (passed(along, pixel) + passed(along - 1.0, pixel) - 1.0);
#endif
    shade = clamp(shade, 0.0, 1.0);
    return color * vec4(min(shade.rgb, shade.a), shade.a);
}
"""


@lru_cache(maxsize=256)
def _ramp(colors: tuple[Color, ...], stops: tuple[float, ...], size: int = _RAMP) -> Texture:
    # Mixing premultiplied colours keeps a fade to "transparent" from passing through grey.
    channels = np.array([color.premultiplied for color in colors]).T * 255
    places = (np.arange(size) + 0.5) / size
    row = np.column_stack([np.interp(places, stops, channel) for channel in channels])
    row[0], row[-1] = channels[:, 0], channels[:, -1]
    return Texture(row.round().astype(np.uint8)[None], premultiplied=True)


@lru_cache(maxsize=256)
def _changes(colors: tuple[Color, ...], stops: tuple[float, ...]) -> tuple[Array, Array]:
    """For each pair of neighbours that differ, the difference (n, 4), and its middle and width (n, 2)."""
    steps, widths = np.diff([color.premultiplied for color in colors], axis=0), np.diff(stops)
    differs = steps.any(1)
    return steps[differs], np.column_stack((stops[:-1] + widths / 2, widths))[differs]


@lru_cache(maxsize=64)
def _program(kind: int, changes: int) -> str:
    return f"#define KIND {kind}\n#define CHANGES {changes}{_PROGRAM}"


@dataclass(frozen=True, init=False)
class Gradient(ABC):
    """Colours that blend across a box. Gradients are immutable, and equal ones share their texture."""

    colors: tuple[Color, ...]
    """The colours, in order from the gradient's start to its end."""
    stops: tuple[float, ...]
    """Where each colour lies, from 0 at the start to 1 at the end. Unless given, the stops are evenly spaced."""
    _kind = _LINEAR

    def __init__(self, colors: tuple[ColorLike, ...], stops: Iterable[float] | None) -> None:
        if len(colors) < 2:
            raise InvalidValueError(f"a gradient needs at least 2 colours, each as an argument, not {colors!r}")
        places = numbers(np.linspace(0, 1, len(colors)) if stops is None else stops, len(colors), "stops")
        if list(places) != sorted(places) or places[0] < 0 or places[-1] > 1:
            raise InvalidValueError(f"stops must rise from 0 to 1, not {stops!r}")
        _set(self, "colors", tuple(map(Color.parse, colors)))
        _set(self, "stops", places)

    @property
    def _opaque(self) -> bool:
        return all(color.alpha == 255 for color in self.colors)

    @cached_property
    def _is_computed(self) -> bool:
        """Whether it is conic, or has an edge that a ramp would smear."""
        if self._kind == _CONIC:
            return True
        if all(after - before >= 2 / _RAMP for before, after in pairwise(self.stops)):
            return False
        steps, places = _changes(self.colors, self.stops)
        is_steep = (places[:, 1] < 2 / _RAMP) & (np.abs(steps).max(1) * 255 > _EDGE_LEVELS)
        return bool((is_steep | (places[:, 1] == 0)).any())

    def material(self, width: float = 1.0, height: float = 1.0) -> Material:
        """Return the material with which a `Painter` draws the gradient across a shape of this size."""
        transform = self._transform(within(width, "width"), within(height, "height"))
        if self._is_computed:
            return self._computed(transform)
        ramp, radial = _ramp(self.colors, self.stops), self._kind == _RADIAL
        return Material(layers=[Layer(ramp, filter=TextureFilter.LINEAR, transform=transform, radial=radial)])

    def _computed(self, transform: tuple[float, ...]) -> Material:
        steps, places = _changes(self.colors, self.stops)
        uniforms = {"gradient_map": transform, "gradient_ends": [self.colors[end].premultiplied for end in (0, -1)]}
        if len(steps) > MAX_EXACT_CHANGES:
            ramp = Layer(_ramp(self.colors, self.stops, _FINE_RAMP), filter=TextureFilter.LINEAR)
            return Material(layers=[ramp], fragment_program=_program(self._kind, 0), uniforms=uniforms)
        # Powers of two keep the number of programs small.
        room = 1 << max(len(steps) - 1, 1).bit_length()
        padding = (0, room - len(steps)), (0, 0)
        lists = {"gradient_changes": np.pad(steps, padding), "gradient_places": np.pad(places, padding)}
        return Material(fragment_program=_program(self._kind, room), uniforms=uniforms | lists)

    @abstractmethod
    def _transform(self, width: float, height: float) -> tuple[float, ...]:
        """From fractions of the box to the point whose x, distance or angle is the place in the gradient."""


def material_across(gradient: Gradient, box: Sequence[float], bounds: Sequence[float]) -> Material:
    """For a primitive with these `bounds`, a gradient that lies across `box`. Both are x0, y0, x1, y1."""
    material = gradient.material(box[2] - box[0], box[3] - box[1])
    if tuple(box) == tuple(bounds):
        return material
    width, height = box[2] - box[0] or 1.0, box[3] - box[1] or 1.0
    x0, y0, x1, y1 = bounds
    part = Matrix((x1 - x0) / width, 0.0, 0.0, (y1 - y0) / height, (x0 - box[0]) / width, (y0 - box[1]) / height)
    if material.fragment_program:
        material.uniforms["gradient_map"] = (Matrix(*material.uniforms["gradient_map"]) @ part)[:6]
    else:
        material.layers[0].transform = (Matrix(*material.layers[0].transform) @ part)[:6]
    return material


@describe_attributes
@dataclass(frozen=True, init=False)
class LinearGradient(Gradient):
    """Colours that blend in a straight line across a box, towards `angle`: 0 is to the right, and 90 down."""

    angle: float
    """The direction in which the colours run, in degrees: 0 is to the right, and 90 down."""

    def __init__(self, *colors: ColorLike, stops: Iterable[float] | None = None, angle: float = 90.0) -> None:
        super().__init__(colors, stops)
        _set(self, "angle", finite(angle, "angle"))

    def _transform(self, width: float, height: float) -> tuple[float, ...]:
        across, down = width * math.cos(math.radians(self.angle)), height * math.sin(math.radians(self.angle))
        length = abs(across) + abs(down) or 1.0
        return across / length, 0.0, down / length, 0.0, 0.5 - (across + down) / length / 2, 0.5


@describe_attributes
@dataclass(frozen=True, init=False)
class RadialGradient(Gradient):
    """Colours that blend outwards from `center` to `radius` (one, or x and y), both in fractions of the box."""

    center: tuple[float, ...]
    """Where the first colour lies, as fractions of the box's width and height."""
    radius: tuple[float, ...]
    """How far from the centre the gradient ends, as fractions of the box's width and height."""
    _kind = _RADIAL

    def __init__(
        self,
        *colors: ColorLike,
        stops: Iterable[float] | None = None,
        center: tuple[float, float] = (0.5, 0.5),
        radius: float | tuple[float, float] = 0.5,
    ) -> None:
        super().__init__(colors, stops)
        radii = numbers(radius if isinstance(radius, Iterable) else (radius, radius), 2, "radius")
        _set(self, "center", numbers(center, 2, "center"))
        _set(self, "radius", tuple(within(each, "radius", 1e-6) for each in radii))

    def _transform(self, width: float, height: float) -> tuple[float, ...]:
        (x, y), (across, down) = self.center, self.radius
        return 1 / across, 0.0, 0.0, 1 / down, -x / across, -y / down


@describe_attributes
@dataclass(frozen=True, init=False)
class ConicGradient(Gradient):
    """Colours that blend clockwise round `center`, starting at `angle`: 0 is to the right, and -90 up."""

    center: tuple[float, ...]
    """The point round which the colours run, as fractions of the box's width and height."""
    angle: float
    """The direction in which the first colour lies, in degrees: 0 is to the right, and -90 up."""
    _kind = _CONIC

    def __init__(
        self,
        *colors: ColorLike,
        stops: Iterable[float] | None = None,
        center: tuple[float, float] = (0.5, 0.5),
        angle: float = -90.0,
    ) -> None:
        super().__init__(colors, stops)
        _set(self, "center", numbers(center, 2, "center"))
        _set(self, "angle", finite(angle, "angle"))

    def _transform(self, width: float, height: float) -> tuple[float, ...]:
        longest, (x, y) = max(width, height) or 1.0, self.center
        turn, aspect = Matrix.rotation(-self.angle), Matrix.scaling(width / longest, height / longest)
        return (turn @ aspect @ Matrix.translation(-x, -y))[:6]
