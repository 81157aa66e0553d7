"""Touch screens on X11, through XInput 2.2. A window that listens gets no mouse events made from the touches."""

from __future__ import annotations

import ctypes
from ctypes import byref, c_double, c_int, c_ulong, c_void_p
from functools import partial
from importlib import import_module
from typing import Any

from ...core.events import MotionEvent, PressEvent, ReleaseEvent

xlib: Any = import_module("pyglet.libs.x11.xlib")

#: XI_TouchBegin, XI_TouchUpdate and XI_TouchEnd
PHASES = {18: PressEvent, 19: MotionEvent, 20: ReleaseEvent}
_ALL_MASTER_DEVICES = 1


class _Mask(ctypes.Structure):
    _fields_ = ("device", c_int), ("length", c_int), ("bits", ctypes.c_char_p)


class _DeviceEvent(ctypes.Structure):
    _fields_ = (
        *(("type", c_int), ("serial", c_ulong), ("is_sent", c_int), ("display", c_void_p), ("extension", c_int)),
        *(("phase", c_int), ("time", c_ulong), ("device", c_int), ("source", c_int), ("finger", c_int)),
        *(("root", c_ulong), ("window", c_ulong), ("child", c_ulong)),
        *(("root_x", c_double), ("root_y", c_double), ("x", c_double), ("y", c_double)),
    )


def listen_for_touches(window: Any) -> None:
    """Without the extension, a finger goes on acting as the mouse."""
    try:
        library = ctypes.CDLL("libXi.so.6")
    except OSError:
        return
    display, extension, unused, minor = window._x_display, c_int(), c_int(), c_int(2)
    if not xlib.XQueryExtension(display, b"XInputExtension", extension, unused, unused):
        return
    if library.XIQueryVersion(display, byref(c_int(2)), byref(minor)) or minor.value < 2:
        return
    bits = sum(1 << phase for phase in PHASES).to_bytes(4, "little")
    library.XISelectEvents(display, c_ulong(window._view), byref(_Mask(_ALL_MASTER_DEVICES, len(bits), bits)), 1)
    for phase in PHASES:
        # pyglet finds an event's handler by its window, in whose place these events have their extension and phase.
        event = xlib.XEvent()
        event.xcookie.extension, event.xcookie.evtype = extension.value, phase
        window.display._window_map[event.xany.window] = partial(_receive, display, window.display._window_map)


def _receive(display: Any, handlers: dict[int, Any], event: Any) -> None:
    if xlib.XGetEventData(display, event.xcookie):
        touch = _DeviceEvent.from_buffer_copy(ctypes.string_at(event.xcookie.data, ctypes.sizeof(_DeviceEvent)))
        xlib.XFreeEventData(display, event.xcookie)
        if touch.phase in PHASES and (handler := handlers.get(touch.window)) is not None:
            window = handler.__self__
            window.dispatch_event("on_touch", PHASES[touch.phase], touch.finger, touch.x, window.height - 1 - touch.y)
