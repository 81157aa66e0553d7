"""Effects on the picture of an actor and its children."""

__all__: list[str] = []
