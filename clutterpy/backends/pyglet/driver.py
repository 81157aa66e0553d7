"""Makes GLX contexts, the first of them on a thread of its own.

Loading the driver and its shader compiler is a tenth of a program's start-up, and none of it is Python. So it goes on
while the stage is laid out and the rest of pyglet is imported, which is why this module does without `pyglet.gl`.
"""

from __future__ import annotations

import ctypes
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_uint, c_ulong, c_void_p
from functools import cache
from importlib import import_module
from threading import Event, Thread
from typing import Any, NamedTuple

_DOUBLE_BUFFER, _X_RENDERABLE, _SAMPLE_BUFFERS = 5, 0x8012, 100000
_MAJOR, _MINOR, _PROFILE, _CORE, _EMBEDDED, _ON_RESET, _LOSE = 0x2091, 0x2092, 0x9126, 1, 4, 0x8256, 0x8252
_VERTEX_SHADER = 0x8B31
#: The result and the arguments of each function.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "glXChooseFBConfig": (POINTER(c_void_p), c_void_p, c_int, c_void_p, c_void_p),
    "glXGetFBConfigAttrib": (c_int, c_void_p, c_void_p, c_int, c_void_p),
    "glXQueryExtensionsString": (c_char_p, c_void_p, c_int),
    "glXCreateContextAttribsARB": (c_void_p, c_void_p, c_void_p, c_void_p, c_int, c_void_p),
    "glXMakeContextCurrent": (c_int, c_void_p, c_ulong, c_ulong, c_void_p),
    "glCreateShader": (c_uint, c_uint),
    "glShaderSource": (None, c_uint, c_int, c_void_p, c_void_p),
    "glCompileShader": (None, c_uint),
    "glDeleteShader": (None, c_uint),
}


class Made(NamedTuple):
    """The addresses of a pixel format and of a context that has it."""

    format: int
    context: int
    is_es: bool


@cache
def _function(name: str) -> Any:
    find = CFUNCTYPE(c_void_p, c_char_p)(("glXGetProcAddressARB", ctypes.CDLL("libGL.so.1")))
    return CFUNCTYPE(*_SIGNATURES[name])(find(name.encode()))


def make(connection: Any, wants_es: bool) -> Made:
    """A context for a window: of OpenGL 3.3 if there is that, and else of ES 3.0."""
    chosen = _choose_format(connection)
    for is_es in (True,) if wants_es else (False, True):
        if context := make_context(connection, chosen, is_es):
            return Made(chosen, context, is_es)
    raise RuntimeError("Could not create GL context")


def make_context(connection: Any, format: int, is_es: bool) -> int | None:
    """A driver reports a reset only to a context that asks. This one shares nothing, so its objects go with it."""
    display, context = connection._display, None
    version = _MAJOR, 3, _MINOR, 0 if is_es else 3, _PROFILE, _EMBEDDED if is_es else _CORE
    extensions = _function("glXQueryExtensionsString")(display, connection.x_screen) or b""
    can_be_lost = b"GLX_ARB_create_context_robustness" in extensions.split()
    for wanted in [(*version, _ON_RESET, _LOSE)] * can_be_lost + [version]:
        attributes = (c_int * (len(wanted) + 1))(*wanted)
        context = context or _function("glXCreateContextAttribsARB")(display, format, None, True, attributes)
    return context


def _choose_format(connection: Any) -> int:
    """pyglet would read every attribute of hundreds of formats, to keep the first."""
    display, count, buffers = connection._display, c_int(), c_int()
    attributes = (c_int * 5)(_DOUBLE_BUFFER, True, _X_RENDERABLE, True, 0)
    found = _function("glXChooseFBConfig")(display, connection.x_screen, attributes, byref(count))
    if not found or not count.value:
        raise RuntimeError("the display has no pixel format for OpenGL")
    formats: list[int] = found[: count.value]
    ctypes.CDLL("libX11.so.6").XFree(found)
    for each in formats:  # a frame is blitted to the window, which a multisampled one may refuse
        _function("glXGetFBConfigAttrib")(display, each, _SAMPLE_BUFFERS, byref(buffers))
        if not buffers.value:
            return each
    return formats[0]


class Loading(Thread):
    """Makes the first window's context and input method. Nothing else may use the connection until `wait` returns."""

    def __init__(self, connection: Any, wants_es: bool) -> None:
        super().__init__(name="clutterpy-driver")
        self.connection, self._wants_es = connection, wants_es
        self.made: Made | None = None
        self._done = Event()

    def run(self) -> None:
        try:
            self._load_driver()
            self._open_input_method()
        finally:
            self._done.set()

    def wait(self) -> None:
        """After Ctrl-C in `join`, Python would take the thread for finished, and not even wait for it at exit."""
        if self.is_alive():
            self._done.wait()
            self.join()

    def _open_input_method(self) -> None:
        """pyglet would do this for its first window. It reads the thousands of lines of the Compose table."""
        xlib = import_module("pyglet.libs.x11.xlib")
        xlib.XSetLocaleModifiers(b"@im=none")
        self.connection._x_im = xlib.XOpenIM(self.connection._display, None, None, None)

    def _load_driver(self) -> None:
        try:
            self.made = make(self.connection, self._wants_es)
        except (OSError, RuntimeError):  # the window will try again, and say what is wrong
            return
        display, bind = self.connection._display, _function("glXMakeContextCurrent")
        if bind(display, 0, 0, self.made.context):
            # A driver sets its compiler up when it gets its first shader.
            source = b"#version %s\nvoid main() {}" % (b"300 es" if self.made.is_es else b"330 core")
            shader = _function("glCreateShader")(_VERTEX_SHADER)
            _function("glShaderSource")(shader, 1, byref(c_char_p(source)), None)
            _function("glCompileShader")(shader)
            _function("glDeleteShader")(shader)
            bind(display, 0, 0, None)
