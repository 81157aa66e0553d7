"""Vector shapes and bulk sprites."""

from renderlist import FillRule
from renderlist.resources.stroke import LineCap, LineJoin

from .shape import Shape
from .sprites import Sprites

__all__ = ["FillRule", "LineCap", "LineJoin", "Shape", "Sprites"]
