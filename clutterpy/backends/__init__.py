"""All that touches OpenGL or a window system. Each window backend is a folder, and follows `core.platform`."""

from __future__ import annotations

import os
from functools import cache

from renderlist import InvalidValueError

from ..core.platform import Backend

NAMES = "pyglet", "sdl3"
VARIABLE = "CLUTTERPY_BACKEND"

#: The backend that opens windows. The first window chooses it, unless it was set before.
current: Backend | None = None


def default_name() -> str:
    return _checked(os.environ.get(VARIABLE) or NAMES[0], VARIABLE)


def get_backend() -> Backend:
    global current
    if current is None:
        current = _load(default_name())
    return current


def backend_named(name: str) -> Backend:
    return _load(_checked(name, "backend"))


def _checked(name: str, source: str) -> str:
    spelled = name.strip().lower() if isinstance(name, str) else ""
    if (spelled := {"sdl": "sdl3"}.get(spelled, spelled)) not in NAMES:
        raise InvalidValueError(f"{source} must be 'pyglet' or 'sdl3', not {name!r}")
    return spelled


@cache
def _load(name: str) -> Backend:
    if name == "sdl3":
        from .sdl.backend import SdlBackend

        return SdlBackend()
    from .pyglet.backend import PygletBackend

    return PygletBackend()
