"""SVG files as actors, and stages as SVG files."""

__all__: list[str] = []
