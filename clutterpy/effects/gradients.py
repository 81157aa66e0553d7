"""Gradients. Each is a one-row texture under a transform, so they batch with everything else."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from renderlist import Color, InvalidValueError, Layer, Material, Texture, TextureFilter
from renderlist.base.checks import finite, numbers, within
from renderlist.base.color import ColorLike

_RAMP = 256
_set = object.__setattr__


@lru_cache(maxsize=256)
def _ramp(colors: tuple[Color, ...], stops: tuple[float, ...]) -> Texture:
    # Mixing premultiplied colours keeps a fade to "transparent" from passing through grey.
    channels = np.array([color.premultiplied for color in colors]).T * 255
    places = (np.arange(_RAMP) + 0.5) / _RAMP
    row = np.column_stack([np.interp(places, stops, channel) for channel in channels])
    row[0], row[-1] = channels[:, 0], channels[:, -1]
    return Texture(row.round().astype(np.uint8)[None], premultiplied=True)


@dataclass(frozen=True, init=False)
class Gradient(ABC):
    """Colours that blend across a box. Gradients are immutable, and equal ones share their texture."""

    colors: tuple[Color, ...]
    #: Where each colour lies, from 0 to 1.
    stops: tuple[float, ...]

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

    def material(self, width: float = 1.0, height: float = 1.0) -> Material:
        """What to give a painter, for a primitive whose bounds have this size."""
        layer = Layer(_ramp(self.colors, self.stops), filter=TextureFilter.LINEAR)
        self._place(layer, within(width, "width"), within(height, "height"))
        return Material(layers=[layer])

    @abstractmethod
    def _place(self, layer: Layer, width: float, height: float) -> None: ...


@dataclass(frozen=True, init=False)
class LinearGradient(Gradient):
    """Runs from corner to corner of its box, towards `angle`: 0 is to the right, and 90 down."""

    angle: float

    def __init__(self, *colors: ColorLike, stops: Iterable[float] | None = None, angle: float = 90.0) -> None:
        super().__init__(colors, stops)
        _set(self, "angle", finite(angle, "angle"))

    def _place(self, layer: Layer, width: float, height: float) -> None:
        across, down = width * math.cos(math.radians(self.angle)), height * math.sin(math.radians(self.angle))
        length = abs(across) + abs(down) or 1.0
        layer.transform = (across / length, 0.0, down / length, 0.0, 0.5 - (across + down) / length / 2, 0.5)


@dataclass(frozen=True, init=False)
class RadialGradient(Gradient):
    """Runs outwards from `center` to `radius` (one, or x and y). Both are in fractions of the box."""

    center: tuple[float, ...]
    radius: tuple[float, ...]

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

    def _place(self, layer: Layer, width: float, height: float) -> None:
        (x, y), (across, down) = self.center, self.radius
        layer.transform, layer.radial = (1 / across, 0.0, 0.0, 1 / down, -x / across, -y / down), True
