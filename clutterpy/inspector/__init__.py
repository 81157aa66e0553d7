"""Looking inside a running scene: a window that F12 opens, and explanations for use from code."""

from .explain import Paint, dump, explain_pixel
from .inspector import Inspector

__all__ = ["Inspector", "Paint", "dump", "explain_pixel"]
