"""SVG files as actors, and stages as SVG files."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if TYPE_CHECKING:
    from .drawing import Drawing, DrawingWarning
else:
    __getattr__, __dir__ = lazy_names(__name__, drawing=["Drawing", "DrawingWarning"])

__all__ = ["Drawing", "DrawingWarning"]
