"""Talks to an X11 window manager, by ICCCM and EWMH. pyglet would make a new window for most of these."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import numpy as np

from renderlist.base.geometry import Array

from ...core.platform import Limits, WindowState

xlib: Any = import_module("pyglet.libs.x11.xlib")

_MAXIMIZED = "_NET_WM_STATE_MAXIMIZED_HORZ", "_NET_WM_STATE_MAXIMIZED_VERT"
_FULLSCREEN, _STATE = "_NET_WM_STATE_FULLSCREEN", "_NET_WM_STATE"
#: In a message, that it comes from an application; in Motif's hints, that they speak of decorations.
_APPLICATION, _DECORATIONS = 1, 2


class X11Frame:
    """Mixed in ahead of `pyglet.window.xlib.XlibWindow`."""

    _limits, _is_placed = Limits(), False
    _announced: tuple[int, int] | None = None
    #: Where the window was, while it fills a screen that has no window manager.
    _unmanaged: tuple[int, int, int, int] | None = None

    @property
    def handle(self: Any) -> tuple[int]:
        return (self._window,)

    @property
    def state(self: Any) -> WindowState:
        held = set(self._read(self._window, _STATE))
        return WindowState(
            self._atom(_FULLSCREEN) in held or self._unmanaged is not None,
            held >= set(map(self._atom, _MAXIMIZED)),
            self._atom("_NET_WM_STATE_HIDDEN") in held,
        )

    def dispatch_platform_event(self: Any, event: Any) -> None:
        if event.type == xlib.PropertyNotify and event.xproperty.atom == self._atom(_STATE):
            self.dispatch_event("on_state")
        elif event.type == xlib.ConfigureNotify:
            self._announced = (event.xconfigure.x, event.xconfigure.y) if event.xconfigure.send_event else None
            self.dispatch_event("on_state")
        super().dispatch_platform_event(event)  # type: ignore[misc]

    def set_size(self: Any, width: int, height: int) -> None:
        if not self._limits.resizable:
            self._hint((width, height))
        super().set_size(width, height)  # type: ignore[misc]

    def get_location(self: Any) -> tuple[int, int]:
        """Where the window manager says that it is. The server would say where an animation has taken it."""
        return self._announced or super().get_location()  # type: ignore[misc, no-any-return]

    def set_location(self: Any, x: int, y: int) -> None:
        self._is_placed = True
        self._hint()
        xlib.XMoveWindow(self._x_display, self._window, x, y)
        xlib.XFlush(self._x_display)

    def set_limits(self: Any, limits: Limits) -> None:
        self._limits = limits
        self._hint()

    def set_decorated(self: Any, decorated: bool) -> None:
        self._write("_MOTIF_WM_HINTS", "_MOTIF_WM_HINTS", (_DECORATIONS, 0, decorated, 0, 0))

    def set_icon_pixels(self: Any, pixels: Array | None) -> None:
        words: Any = ()
        if pixels is not None:
            words = np.append(pixels.shape[1::-1], pixels[..., [2, 1, 0, 3]].copy().view("<u4"))
        self._write("_NET_WM_ICON", "CARDINAL", words)

    def set_owner(self: Any, owner: Any) -> None:
        self._write("WM_TRANSIENT_FOR", "WINDOW", () if owner is None else (owner._window,))
        kind = "_NET_WM_WINDOW_TYPE_NORMAL" if owner is None else "_NET_WM_WINDOW_TYPE_DIALOG"
        self._write("_NET_WM_WINDOW_TYPE", "ATOM", (self._atom(kind),))

    def fill_screen(self: Any, fullscreen: bool) -> None:
        if self._read(self._get_root(), "_NET_SUPPORTING_WM_CHECK"):
            return self._ask(_STATE, fullscreen, self._atom(_FULLSCREEN), 0, _APPLICATION)  # type: ignore[no-any-return]
        # A kiosk's X server may run nothing else.
        screen, box = self.screen, self._unmanaged
        self._unmanaged = (*self.get_location(), self._width, self._height) if fullscreen else None
        if box := (screen.x, screen.y, screen.width, screen.height) if fullscreen else box:
            xlib.XMoveResizeWindow(self._x_display, self._window, *box)
            xlib.XFlush(self._x_display)

    def set_maximized(self: Any, maximized: bool) -> None:
        self._ask(_STATE, maximized, *map(self._atom, _MAXIMIZED), _APPLICATION)

    def set_minimized(self: Any, minimized: bool) -> None:
        if minimized:
            self._ask("WM_CHANGE_STATE", xlib.IconicState)
        else:
            xlib.XMapRaised(self._x_display, self._window)
            self._ask("_NET_ACTIVE_WINDOW", _APPLICATION)

    def _hint(self: Any, size: tuple[int, int] | None = None) -> None:
        resizable, least, most = self._limits
        if not resizable:
            least = most = size or (self._width, self._height)
        # With static gravity, a position is that of the content and not of the frame.
        hints = xlib.XSizeHints(flags=xlib.PWinGravity | xlib.USPosition * self._is_placed)
        hints.win_gravity = xlib.StaticGravity
        if least is not None:
            hints.flags, (hints.min_width, hints.min_height) = hints.flags | xlib.PMinSize, least
        if most is not None:
            hints.flags, (hints.max_width, hints.max_height) = hints.flags | xlib.PMaxSize, most
        xlib.XSetWMNormalHints(self._x_display, self._window, ctypes.byref(hints))
        xlib.XFlush(self._x_display)

    def _atom(self: Any, name: str) -> int:
        return int(xlib.XInternAtom(self._x_display, name.encode(), False))

    def _read(self: Any, window: int, name: str) -> list[int]:
        data, count, _ = self.get_single_property(window, self._atom(name), xlib.AnyPropertyType)
        words = ctypes.cast(data, ctypes.POINTER(ctypes.c_ulong))[:count] if data else []
        xlib.XFree(data)
        return words

    def _write(self: Any, name: str, kind: str, words: Sequence[int]) -> None:
        """With no words, the property goes."""
        if len(words):
            data = np.array(words, ctypes.c_ulong).ctypes.data_as(ctypes.POINTER(ctypes.c_ubyte))
            xlib.XChangeProperty(
                self._x_display, self._window, self._atom(name), self._atom(kind), 32, 0, data, len(words)
            )
        else:
            xlib.XDeleteProperty(self._x_display, self._window, self._atom(name))
        xlib.XFlush(self._x_display)

    def _ask(self: Any, name: str, *words: int) -> None:
        event = xlib.XEvent()
        message = event.xclient
        message.type, message.window, message.format = xlib.ClientMessage, self._window, 32
        message.message_type, message.data.l[: len(words)] = self._atom(name), words
        mask = xlib.SubstructureRedirectMask | xlib.SubstructureNotifyMask
        xlib.XSendEvent(self._x_display, self._get_root(), False, mask, ctypes.byref(event))
        xlib.XFlush(self._x_display)
