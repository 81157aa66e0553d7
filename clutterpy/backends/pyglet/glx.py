"""Chooses the format of a window's pixels on X11."""

from __future__ import annotations

import ctypes
from typing import Any

from pyglet.display.xlib import XlibCanvas
from pyglet.gl import glx, glx_info
from pyglet.gl.xlib import XlibDisplayConfig
from pyglet.libs.x11 import xlib
from pyglet.window import NoSuchConfigException


def best_config(screen: Any, wanted: Any) -> Any:
    """The same as `screen.get_best_config`, which reads every attribute of hundreds of configs to keep the first."""
    display, count = screen.display._display, ctypes.c_int()
    attributes = (ctypes.c_int * 5)(glx.GLX_DOUBLEBUFFER, wanted.double_buffer, glx.GLX_X_RENDERABLE, True, 0)
    found = glx.glXChooseFBConfig(display, screen.display.x_screen, attributes, ctypes.byref(count))
    if not found or not count.value:
        raise NoSuchConfigException
    first = glx.GLXFBConfig(found[0].contents)  # a copy of the pointer, since the list goes
    xlib.XFree(found)
    config = XlibDisplayConfig(XlibCanvas(screen.display, None), glx_info.GLXInfo(display), first, wanted)
    config.screen = screen
    return config
