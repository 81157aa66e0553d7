"""Chooses the format of a window's pixels on X11, and makes its context."""

from __future__ import annotations

import ctypes
from typing import Any

from pyglet.display.xlib import XlibCanvas
from pyglet.gl import glx, glx_info, glxext_arb
from pyglet.gl.xlib import XlibContext, XlibDisplayConfig
from pyglet.libs.x11 import xlib
from pyglet.window import NoSuchConfigException

_MAJOR, _MINOR, _PROFILE, _CORE, _EMBEDDED, _ON_RESET, _LOSE = 0x2091, 0x2092, 0x9126, 1, 4, 0x8256, 0x8252


class Context(XlibContext):  # type: ignore[misc]
    """A driver reports a reset only to a context that asks. This one shares nothing, so its objects go with it."""

    def __init__(self, config: Any, is_es: bool) -> None:
        self._wanted = (_MAJOR, 3, _MINOR, 0 if is_es else 3, _PROFILE, _EMBEDDED if is_es else _CORE)
        super().__init__(config, None)

    def renew(self) -> None:
        context = self._create_glx_context(None)
        if context:
            glx.glXDestroyContext(self.x_display, self.glx_context)  # type: ignore[has-type]
            self.glx_context = context

    def _create_glx_context(self, share: None) -> Any:
        can_be_lost = self.config.glx_info.have_extension("GLX_ARB_create_context_robustness")
        for wanted in [(*self._wanted, _ON_RESET, _LOSE)] * can_be_lost + [self._wanted]:
            attributes = (ctypes.c_int * (len(wanted) + 1))(*wanted)
            context = glxext_arb.glXCreateContextAttribsARB(
                self.x_display, self.config.fbconfig, None, True, attributes
            )
            if context:
                return context
        return None


def best_config(screen: Any, wanted: Any) -> Any:
    """The same as `screen.get_best_config`, which reads every attribute of hundreds of configs to keep the first."""
    display, count = screen.display._display, ctypes.c_int()
    attributes = (ctypes.c_int * 5)(glx.GLX_DOUBLEBUFFER, wanted.double_buffer, glx.GLX_X_RENDERABLE, True, 0)
    found = glx.glXChooseFBConfig(display, screen.display.x_screen, attributes, ctypes.byref(count))
    if not found or not count.value:
        raise NoSuchConfigException

    def is_multisampled(index: int) -> bool:
        glx.glXGetFBConfigAttrib(display, found[index], glx.GLX_SAMPLE_BUFFERS, ctypes.byref(buffers := ctypes.c_int()))
        return bool(buffers.value)

    index = next((index for index in range(count.value) if not is_multisampled(index)), 0)
    first = glx.GLXFBConfig(found[index].contents)  # a copy of the pointer, since the list goes
    xlib.XFree(found)
    config = XlibDisplayConfig(XlibCanvas(screen.display, None), glx_info.GLXInfo(display), first, wanted)
    config.screen = screen
    return config
