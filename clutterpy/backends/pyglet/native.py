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
from renderlist.gl.context import release_current, wants_es

from . import driver

_VERSIONS = {"GL": 1, "X11": 6, "Xext": 6, "Xinerama": 1, "Xrandr": 2, "Xrender": 1, "Xxf86vm": 1}
_LIBRARIES = {name: f"lib{name}.so.{version}" for name, version in _VERSIONS.items()}
#: The thread that makes the first window's context, until that window takes it.
_loading: list[driver.Loading] = []


def load_driver() -> None:
    """Start on the first window's context, unless the program has a connection of pyglet's that it may be using."""
    if sys.platform == "linux" and os.environ.get("DISPLAY") and "pyglet.display" not in sys.modules:
        with _explained(), _libraries_by_name():
            thread = driver.Loading(import_module("pyglet.display").get_display(), wants_es())
        _loading.append(thread)  # first, since `start` blocks and can be interrupted
        thread.start()


def display() -> Any:
    """pyglet's connection to the window system."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        wayland = ' On Wayland, use backend="sdl3".' if os.environ.get("WAYLAND_DISPLAY") else ""
        raise ContextError(
            f"there is no display to open a window on: DISPLAY is not set. stage.snapshot() needs none.{wayland}"
        )
    with _explained():
        _native_class()
        for thread in _loading:
            thread.wait()
        return import_module("pyglet.display").get_display()


def open_native(width: int, height: int, **settings: Any) -> Any:
    """An invisible window. Set its `sink` to hear of its events, and call `bind` to make its context current."""
    connection = display()
    release_current()
    with _explained():
        context = _context(connection.get_default_screen())
        settings |= {"config": context.config, "context": context, "visible": False, "resizable": True}
        return _native_class()(width, height, file_drops=True, **settings)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # pyglet has a type for each thing that can be missing
        cause = str(error).rstrip(".") or type(error).__name__
        advice = f"The display {os.environ['DISPLAY']} must be running, with GLX. " if sys.platform == "linux" else ""
        raise ContextError(f"no OpenGL 3.3 window could be opened ({cause}). {advice}{ADVICE}") from error


def _context(screen: Any) -> Any:
    """It shares nothing, and so takes all its objects with it when the window closes."""
    gl = import_module("pyglet.gl")
    # A frame is blitted to the window, which a multisampled one may refuse.
    desktop = gl.Config(double_buffer=True, sample_buffers=0, major_version=3, minor_version=3, forward_compatible=True)
    if sys.platform != "linux":
        return screen.get_best_config(desktop).create_context(None)
    from .glx import Context

    made = _loading.pop().made if _loading else None
    return Context(screen, desktop, made or driver.make(screen.display, wants_es()))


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


class _Quiet:
    """Stands between the platform's fixes and pyglet's window."""

    _enable_event_queue = False
    sink: Callable[..., None] | None = None

    def dispatch_event(self, name: str, *args: Any) -> None:
        if self.sink is not None:
            self.sink(name, *args)

    def bind(self) -> None:
        # On Windows pyglet skips a context that it thinks is current, though a headless stage has bound its own since.
        vars(import_module("pyglet.gl"))["current_context"] = None
        super().switch_to()  # type: ignore[misc]

    def switch_to(self) -> None:
        """pyglet binds on every resize, which fails while a headless stage's context is current."""
        if self.sink is None:
            self.bind()

    def _create_projection(self) -> None:
        """The renderer has its own."""


@cache
def _native_class() -> Any:
    # Otherwise importing pyglet.window opens a hidden window of its own.
    pyglet.options.shadow_window = False
    bases: list[Any]
    with _libraries_by_name():
        if sys.platform == "win32":
            from .win32 import Win32Fixes
            from .win32_frame import Win32Frame

            bases = [Win32Fixes, Win32Frame]
        elif sys.platform == "darwin":
            from .cocoa import CocoaFixes
            from .cocoa_loop import loop

            loop()
            bases = [CocoaFixes]
        else:
            from .x11 import X11Fixes
            from .x11_frame import X11Frame

            bases = [X11Fixes, X11Frame]
        bases += _Quiet, import_module("pyglet.window").Window

    class Native(*bases):  # type: ignore[misc]
        pass

    return Native
