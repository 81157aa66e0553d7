"""Widgets that hold, list or present others."""

__all__: list[str] = []
