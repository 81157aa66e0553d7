"""Actors with content of their own."""

from .clone import Clone

__all__ = ["Clone"]
