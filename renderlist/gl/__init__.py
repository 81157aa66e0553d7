"""The only part of renderlist that calls OpenGL. Importing it loads the GL libraries, but makes no context."""

from typing import TYPE_CHECKING

from ..base.lazy import lazy_names
from .context import Context, headless_context

if TYPE_CHECKING:
    from .overlay import Overlay
    from .renderer import Renderer
else:
    __getattr__, __dir__ = lazy_names(__name__, overlay=["Overlay"], renderer=["Renderer"])

__all__ = ["Context", "Overlay", "Renderer", "headless_context"]
