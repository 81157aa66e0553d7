"""Vector shapes, gradients and bulk sprites."""

__all__: list[str] = []
