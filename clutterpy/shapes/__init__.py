"""Vector shapes, bulk sprites and particles."""

from typing import TYPE_CHECKING

from renderlist import FillRule
from renderlist.base.lazy import lazy_names
from renderlist.resources.stroke import LineCap, LineJoin

if TYPE_CHECKING:
    from .particles import Particles
    from .polyline import Polyline
    from .shape import Shape
    from .sprites import Sprites
else:
    __getattr__, __dir__ = lazy_names(
        __name__, particles=["Particles"], polyline=["Polyline"], shape=["Shape"], sprites=["Sprites"]
    )

__all__ = ["FillRule", "LineCap", "LineJoin", "Particles", "Polyline", "Shape", "Sprites"]
