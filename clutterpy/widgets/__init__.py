"""Controls, containers and themes. They are ordinary actors, built on the public API."""

__all__: list[str] = []
