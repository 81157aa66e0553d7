"""What SDL leaves undone on X11."""

from __future__ import annotations

import ctypes
import os
import struct
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import CFUNCTYPE, c_char_p, c_int, c_ulong, c_void_p
from functools import cache
from operator import itemgetter
from typing import Any

from .library import sdl

_BUTTON_EVENTS, _EXTENSION_EVENT, _WHEEL = (4, 5), 35, range(4, 8)
#: XGenericEventCookie; and where an XIDeviceEvent has its device, its source and its button.
_COOKIE, _DEVICE_OFFSET = struct.Struct("iLiPiiIP"), struct.calcsize("iLiPiiL")


@contextmanager
def input_method_on_x11() -> Iterator[bool]:
    """Gives whether the server that XMODIFIERS names is running.

    If it is not, SDL must start without that name, or it has no dead keys and garbles all that is not ASCII.
    """
    named = os.environ.get("XMODIFIERS", "") if sys.platform == "linux" and os.environ.get("DISPLAY") else ""
    if not named.startswith("@im=") or _is_running(named.removeprefix("@im=")):
        yield named.startswith("@im=")
        return
    try:
        os.environ["XMODIFIERS"] = "@im=none"
        yield False
    finally:
        os.environ["XMODIFIERS"] = named


def _is_running(server: str) -> bool:
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = c_void_p
    if not (display := c_void_p(xlib.XOpenDisplay(None))):
        return False
    owner = xlib.XGetSelectionOwner(display, c_ulong(xlib.XInternAtom(display, os.fsencode(f"@server={server}"), 0)))
    xlib.XCloseDisplay(display)
    return bool(owner)


@cache
def drop_repeated_clicks() -> object:
    """SDL hears a button from its device and from the pointer, and counts both if a window manager holds the click.

    Only the pointer's report is in order with its motion. That one is kept, under the device's number, which pens need.
    """

    def is_wanted(context: int, event: int) -> bool:
        kind, phase, data = itemgetter(0, 5, 7)(_COOKIE.unpack(ctypes.string_at(event, _COOKIE.size)))
        if kind != _EXTENSION_EVENT or phase not in _BUTTON_EVENTS or not data:
            return True
        fields = (c_int * 3).from_address(data + _DEVICE_OFFSET)
        device, source, button = fields
        if button in _WHEEL:
            return True
        fields[0] = source
        return bool(device != source)

    sdl.SetX11EventHook(hook := CFUNCTYPE(ctypes.c_bool, c_void_p, c_void_p)(is_wanted), None)
    return hook


def sub_buffer_copier() -> Callable[[int, int, int, int], None] | None:
    """For the current context, if it is one of Mesa's through GLX."""

    def function(name: str, *types: Any) -> Any:
        return CFUNCTYPE(*types)(sdl.GL_GetProcAddress(name.encode()) or 0)

    if not (get_display := function("glXGetCurrentDisplay", c_void_p)) or not (display := get_display()):
        return None
    if b"GLX_MESA_copy_sub_buffer" not in (
        function("glXQueryExtensionsString", c_char_p, c_void_p, c_int)(display, 0) or b""
    ):
        return None
    drawable = function("glXGetCurrentDrawable", c_ulong)()
    copy = function("glXCopySubBufferMESA", None, c_void_p, c_ulong, *[c_int] * 4)
    return lambda *box: copy(display, drawable, *box)
