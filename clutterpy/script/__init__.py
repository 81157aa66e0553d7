"""The ClutterScript loader."""

from .loader import Script

__all__ = ["Script"]
