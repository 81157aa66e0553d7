"""Events, focus and actions."""

__all__: list[str] = []
