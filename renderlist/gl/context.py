"""GL contexts: switching between them, replacing one that is lost, and making one with no display."""

from __future__ import annotations

import ctypes
import os
import re
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, Any

from ..base.errors import ContextError, UsageError
from ..base.help import describe_attributes
from .api import ADVICE, GL, PLATFORM, ContextLostError, pyopengl, reraise_interrupt

if TYPE_CHECKING:
    from .device import Device

_SURFACELESS, _DEVICE = 0x31DD, 0x313F  # EGL platforms
# EGL's attributes for a context that reports a reset of the GPU. Any other would go on and draw rubbish.
_REPORTS_LOSS = 0x31BD, 0x31BF
_local = threading.local()


def current_handle() -> int | None:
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


def wants_es() -> bool:
    """Whether the environment asks for OpenGL ES even where there is desktop OpenGL."""
    return os.environ.get("RENDERLIST_GL", "").lower() == "es"


@describe_attributes
class Context:
    """The OpenGL 3.3 or ES 3.0 context of a window that you made, for a `Renderer` to draw with.

    `bind` is a function that makes the context current on this thread. If the context is lost, `renew` is called to
    make another, which `bind` must bind from then on.
    """

    version: str
    """The driver's description of its OpenGL version."""
    renderer: str
    """The driver's name for the GPU or the software renderer."""
    gl_version: tuple[int, int]
    """The major and minor number of the OpenGL version."""

    def __init__(self, bind: Callable[[], object], renew: Callable[[], object] | None = None) -> None:
        self._bind, self._renew = bind, renew
        self._handle: int | None = None
        #: False from the start of a switch to this context until it is complete.
        self._is_bound = False
        #: True from when a loss is noticed until there is a new context.
        self._is_lost = False
        self._known_device: Device | None = None
        self._thread = threading.get_ident()
        self.activate()
        self._describe()

    def activate(self) -> None:
        """Make this context current, unless it is already. Only the thread that made it may do so."""
        if threading.get_ident() != self._thread:
            raise UsageError("a GL context can only be used on the thread that made it")
        if not self._is_bound or current_handle() != self._handle:
            if self._is_lost:
                return self._replace()
            try:
                self._switch()
            except ContextLostError:
                if self._renew is None or self._known_device is None:
                    raise
                self._replace()

    def forget(self) -> None:
        """Release the context. Call this just before you destroy it; its OpenGL objects go with it."""
        release_current()
        _tell_pyopengl("forget_context", self._handle)

    @property
    def _device(self) -> Device:
        if self._known_device is None:
            from .device import Device  # a window's driver is loading while the renderer is imported

            self._known_device = Device(self.is_es, self.gl_version)
        return self._known_device

    def _describe(self) -> None:
        self.version = GL.glGetString(GL.GL_VERSION).decode(errors="replace")
        self.renderer = GL.glGetString(GL.GL_RENDERER).decode(errors="replace")
        major, minor = re.findall(r"\d+", self.version)[:2]
        self.gl_version, self.is_es = (int(major), int(minor)), self.version.startswith("OpenGL ES")
        if self.gl_version < ((3, 0) if self.is_es else (3, 3)):
            raise ContextError(f"{self.renderer} only has OpenGL {self.version.removeprefix('OpenGL ')}. {ADVICE}")

    def _switch(self) -> None:
        self._is_bound = False
        release_current()
        try:
            self._bind()
        except MemoryError:
            raise
        except Exception as error:  # each window system has its own
            reraise_interrupt(error)
            if self._renew is None:
                raise
            raise ContextLostError(f"the GL context could not be made current ({_reason(error)})") from error
        if (handle := current_handle()) is None:
            raise ContextLostError("the GL context could not be made current")
        self._handle = handle
        _tell_pyopengl("make_current", handle)
        self._is_bound = True

    def _replace(self) -> None:
        """Go on in a new context. Every GL object is made again from CPU data when it is next wanted."""
        if self._renew is None:
            raise ContextError("the GL context was lost, and it was given no `renew` to make another")
        self._is_lost, self._is_bound, self._known_device = True, False, None
        self.forget()
        try:
            self._renew()
        except Exception as error:
            raise ContextError(f"the GL context was lost, and there is no other yet ({_reason(error)})") from error
        self._switch()
        self._describe()
        self._is_lost = False


def _reason(error: Exception) -> str:
    """What the driver said, on one line. PyOpenGL's own text lists every argument."""
    if (call := getattr(error, "baseOperation", None)) is not None:
        return f"{getattr(call, '__name__', call)} failed with {getattr(error, 'err', None)!r}"
    return " ".join(f"{type(error).__name__}: {error}".split())


def headless_context() -> Context:
    """Return this thread's context for drawing without a display. Renderers share it and its compiled shaders."""
    context: Context | None = getattr(_local, "context", None)
    if context is None:
        try:
            release_current()
            offscreen = _Egl() if sys.platform == "linux" else _Native()
            context = _local.context = Context(offscreen.bind, offscreen.renew)
        except ContextError:
            raise
        except Exception as error:  # PyOpenGL raises a different type for each missing piece
            raise ContextError(f"no headless OpenGL context ({_reason(error)}). {ADVICE}") from error
    return context


class _Egl:
    def __init__(self) -> None:
        self._egl: Any = pyopengl("EGL")
        self._handle: object = None
        self._create()

    def bind(self) -> None:
        egl = self._egl
        egl.eglMakeCurrent(self._egl_display, egl.EGL_NO_SURFACE, egl.EGL_NO_SURFACE, self._handle)

    def renew(self) -> None:
        handle, self._handle = self._handle, self._egl.EGL_NO_CONTEXT
        with suppress(self._egl.EGLError):  # it may have gone with its display
            self._egl.eglDestroyContext(self._egl_display, handle)
        self._create()

    def _create(self) -> None:
        egl = self._egl
        try:
            display = egl.eglGetPlatformDisplay(_SURFACELESS, egl.EGL_DEFAULT_DISPLAY, None)
            egl.eglInitialize(display, None, None)
        except egl.EGLError:
            # Drivers other than Mesa offer their GPUs as devices instead.
            device, count = egl.EGLDeviceEXT(), egl.EGLint()
            pyopengl("EGL.EXT.device_enumeration").eglQueryDevicesEXT(1, ctypes.pointer(device), ctypes.pointer(count))
            display = egl.eglGetPlatformDisplay(_DEVICE, device, None)
            egl.eglInitialize(display, None, None)
        self._egl_display = display
        major, minor = egl.EGL_CONTEXT_MAJOR_VERSION, egl.EGL_CONTEXT_MINOR_VERSION
        core = egl.EGL_CONTEXT_OPENGL_PROFILE_MASK, egl.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
        # Some drivers give no more than is asked for, and the GPU table needs 4.3.
        kinds = [] if wants_es() else [(egl.EGL_OPENGL_API, (major, each, minor, 3, *core)) for each in (4, 3)]
        refusal: Exception = RuntimeError("eglCreateContext failed")
        for api, version in (*kinds, (egl.EGL_OPENGL_ES_API, (major, 3))):
            for wanted in ((*version, *_REPORTS_LOSS, egl.EGL_NONE), (*version, egl.EGL_NONE)):
                try:
                    egl.eglBindAPI(api)
                    attributes = (egl.EGLint * len(wanted))(*wanted)
                    if handle := egl.eglCreateContext(display, egl.EGLConfig(), egl.EGL_NO_CONTEXT, attributes):
                        self._handle = handle
                        return
                except egl.EGLError as error:
                    refusal = error.with_traceback(None)
        raise refusal


class _Native:
    """Windows and macOS."""

    def __init__(self) -> None:
        self._keep = ExitStack()
        self._bind: Callable[[], object]
        self.renew()

    def bind(self) -> None:
        self._bind()

    def renew(self) -> None:
        self._keep.close()
        if sys.platform == "win32":
            self._bind = pyopengl("WGL.offscreen").OffscreenContext(1, 1).make_current
        else:
            cgl: Any = pyopengl("CGL")
            handle = self._keep.enter_context(cgl.headless_context(profile="core3"))
            self._bind = lambda: cgl.library().CGLSetCurrentContext(handle)
