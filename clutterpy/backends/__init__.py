"""All that touches OpenGL or a window system. Each window backend is a folder, and follows `core.platform`."""

from __future__ import annotations

from ..core.platform import Backend

#: The backend that opens windows. The first window chooses it, unless it was set before.
current: Backend | None = None


def get_backend() -> Backend:
    global current
    if current is None:
        from .pyglet.backend import PygletBackend

        current = PygletBackend()
    return current
