"""GL contexts: switching between them, and making one with no display."""

from __future__ import annotations

import ctypes
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from ..base.errors import ContextError, UsageError
from .api import ADVICE, GL, PLATFORM, pyopengl
from .device import Device

_SURFACELESS, _DEVICE = 0x31DD, 0x313F  # EGL platforms
_local = threading.local()


def _current() -> int | None:
    handle = PLATFORM.GetCurrentContext() or None
    # Most platforms give an integer, and a cast costs more than the call.
    return handle if handle is None or type(handle) is int else ctypes.cast(handle, ctypes.c_void_p).value


def _tell_pyopengl(news: str, handle: int | None) -> None:
    """Its bindings keep a table for each context, if anyone has loaded them."""
    if "OpenGL.GL" in sys.modules:
        getattr(pyopengl("dispatch"), news)(handle)


def _release_glx() -> None:
    """PyOpenGL would import all its bindings of GLX for this."""
    if (glx := getattr(PLATFORM, "GLX", None)) is not None:
        pointer = ctypes.c_void_p
        if display := ctypes.CFUNCTYPE(pointer)(("glXGetCurrentDisplay", glx))():
            ctypes.CFUNCTYPE(ctypes.c_int, pointer, ctypes.c_ulong, pointer)(("glXMakeCurrent", glx))(display, 0, None)


def release_current() -> None:
    """Leave this thread with no context. GLX and EGL each refuse to bind while the other has one."""
    if sys.platform == "linux":
        _release_glx()
        PLATFORM.releaseCurrentContext()
    _tell_pyopengl("make_current", None)


class Context:
    """An OpenGL 3.3 context that someone else made. `bind` makes it current on this thread."""

    def __init__(self, bind: Callable[[], object]) -> None:
        self._bind = bind
        self._handle: int | None = None
        #: False from the start of a switch to this context until it is complete.
        self._is_bound = False
        self._known_device: Device | None = None
        self._thread = threading.get_ident()
        self.activate()
        #: The driver's own descriptions.
        self.version, self.renderer = (GL.glGetString(name).decode() for name in (GL.GL_VERSION, GL.GL_RENDERER))
        major, minor = self.version.split()[0].split(".")[:2]
        self.gl_version = int(major), int(minor)
        if self.gl_version < (3, 3):
            raise ContextError(f"{self.renderer} only has OpenGL {self.version}. {ADVICE}")

    def activate(self) -> None:
        if threading.get_ident() != self._thread:
            raise UsageError("a GL context can only be used on the thread that made it")
        if not self._is_bound or _current() != self._handle:
            self._is_bound = False
            release_current()
            self._bind()
            self._handle = _current()
            _tell_pyopengl("make_current", self._handle)
            self._is_bound = self._handle is not None

    def forget(self) -> None:
        """Call this just before the context is destroyed. Its GL objects go with it."""
        release_current()
        _tell_pyopengl("forget_context", self._handle)

    @property
    def _device(self) -> Device:
        if self._known_device is None:
            self._known_device = Device()
        return self._known_device


def headless_context() -> Context:
    """This thread's context for drawing without a display. Renderers share it, and so its compiled shaders."""
    context: Context | None = getattr(_local, "context", None)
    if context is None:
        try:
            release_current()
            context = _local.context = Context(_egl() if sys.platform == "linux" else _native())
        except ContextError:
            raise
        except Exception as error:  # PyOpenGL raises a different type for each missing piece
            raise ContextError(f"no headless OpenGL context ({type(error).__name__}). {ADVICE}") from error
    return context


def _egl() -> Callable[[], object]:
    egl: Any = pyopengl("EGL")
    try:
        display = egl.eglGetPlatformDisplay(_SURFACELESS, egl.EGL_DEFAULT_DISPLAY, None)
        egl.eglInitialize(display, None, None)
    except egl.EGLError:
        # Drivers other than Mesa offer their GPUs as devices instead.
        device, count = egl.EGLDeviceEXT(), egl.EGLint()
        pyopengl("EGL.EXT.device_enumeration").eglQueryDevicesEXT(1, ctypes.pointer(device), ctypes.pointer(count))
        display = egl.eglGetPlatformDisplay(_DEVICE, device, None)
        egl.eglInitialize(display, None, None)
    egl.eglBindAPI(egl.EGL_OPENGL_API)

    def create(major: int) -> Any:
        attributes = (
            *(egl.EGL_CONTEXT_MAJOR_VERSION, major, egl.EGL_CONTEXT_MINOR_VERSION, 3),
            *(egl.EGL_CONTEXT_OPENGL_PROFILE_MASK, egl.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, egl.EGL_NONE),
        )
        return egl.eglCreateContext(display, egl.EGLConfig(), egl.EGL_NO_CONTEXT, (egl.EGLint * 7)(*attributes))

    # Some drivers give no more than is asked for, and the GPU table needs 4.3.
    try:
        handle = create(4) or create(3)
    except egl.EGLError:
        handle = create(3)
    return lambda: egl.eglMakeCurrent(display, egl.EGL_NO_SURFACE, egl.EGL_NO_SURFACE, handle)


def _native() -> Callable[[], object]:
    if sys.platform == "win32":
        return pyopengl("WGL.offscreen").OffscreenContext(1, 1).make_current  # type: ignore[no-any-return]
    cgl: Any = pyopengl("CGL")
    _local.keep = ExitStack()
    handle = _local.keep.enter_context(cgl.headless_context(profile="core3"))
    return lambda: cgl.library().CGLSetCurrentContext(handle)
