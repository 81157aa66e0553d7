"""Change over time."""

__all__: list[str] = []
