"""The only part of renderlist that calls OpenGL. Importing it loads the GL libraries, but makes no context."""

from .context import Context, headless_context
from .renderer import Renderer

__all__ = ["Context", "Renderer", "headless_context"]
