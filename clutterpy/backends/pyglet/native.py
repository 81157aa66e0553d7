"""Opens pyglet windows that draw nothing themselves and handle no events themselves."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

import pyglet

from renderlist import ContextError
from renderlist.gl.api import ADVICE
from renderlist.gl.context import release_current

_VERSIONS = {"GL": 1, "X11": 6, "Xext": 6, "Xinerama": 1, "Xrandr": 2, "Xrender": 1, "Xxf86vm": 1}
_LIBRARIES = {name: f"lib{name}.so.{version}" for name, version in _VERSIONS.items()}


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))


def open_native(width: int, height: int, **settings: Any) -> Any:
    """An invisible window. Set its `sink` to hear of its events, and call `bind` to make its context current."""
    if not has_display():
        raise ContextError("there is no display to open a window on: DISPLAY is not set. stage.snapshot() needs none.")
    release_current()
    try:
        kind = _native_class()
        config = _best_config()
        # A context that shares nothing takes all its objects with it when the window closes.
        context = config.create_context(None)
        return kind(width, height, config=config, context=context, visible=False, file_drops=True, **settings)
    except Exception as error:  # pyglet has a type for each thing that can be missing
        cause = str(error).rstrip(".") or type(error).__name__
        advice = f"The display {os.environ['DISPLAY']} must be running, with GLX. " if sys.platform == "linux" else ""
        raise ContextError(f"no OpenGL 3.3 window could be opened ({cause}). {advice}{ADVICE}") from error


def _best_config() -> Any:
    wanted = import_module("pyglet.gl").Config(
        double_buffer=True, major_version=3, minor_version=3, forward_compatible=True
    )
    screen = import_module("pyglet.display").get_display().get_default_screen()
    if sys.platform == "linux":
        from .glx import best_config

        return best_config(screen, wanted)
    return screen.get_best_config(wanted)


@contextmanager
def _libraries_by_name() -> Iterator[None]:
    """pyglet starts a process to look for each library. Meanwhile it tries the usual file names first."""
    loader = import_module("pyglet.lib").loader
    search, own = loader.find_library, vars(loader).copy()
    if sys.platform == "linux":
        loader.find_library = lambda name: _LIBRARIES.get(name) or search(name)
    try:
        yield
    finally:
        loader.__dict__ = own


@cache
def _native_class() -> Any:
    # Otherwise importing pyglet.window opens a hidden window of its own.
    pyglet.options.shadow_window = False
    with _libraries_by_name():
        bases: list[Any] = [import_module("pyglet.window").Window]
    if sys.platform == "linux":
        from .x11 import X11Fixes

        bases.insert(0, X11Fixes)

    class Native(*bases):  # type: ignore[misc]
        _enable_event_queue = False
        sink: Callable[..., None] | None = None

        def dispatch_event(self, name: str, *args: Any) -> None:
            if self.sink is not None:
                self.sink(name, *args)

        def bind(self) -> None:
            super().switch_to()

        def switch_to(self) -> None:
            """pyglet binds on every resize, which fails while a headless stage's context is current."""
            if self.sink is None:
                self.bind()

        def _create_projection(self) -> None:
            """The renderer has its own."""

    return Native
