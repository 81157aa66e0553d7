"""Where actors go, and how large they are."""

from .placeable import Allocation

__all__ = ["Allocation"]
