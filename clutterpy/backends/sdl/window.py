"""A window through SDL. `core.platform.PlatformWindow` explains the members."""

from __future__ import annotations

import ctypes
import math
import sys
from collections.abc import Callable
from ctypes import byref, c_int, c_void_p
from functools import cache
from typing import Any

from renderlist import ContextError
from renderlist.base.geometry import Array
from renderlist.gl.api import ADVICE
from renderlist.gl.context import release_current, wants_es

from ...core.events import Cursor
from ...core.platform import Handle, Limits, PlatformWindow, Screen, WindowRequest, WindowState
from .library import encoded, last_error, sdl
from .screens import screen_of
from .translator import Translator
from .x11 import sub_buffer_copier

#: A window's flags.
_FULLSCREEN, _OPENGL, _OCCLUDED, _HIDDEN, _RESIZABLE = 0x1, 0x2, 0x4, 0x8, 0x20
_MINIMIZED, _MAXIMIZED, _FOCUSED, _DENSE = 0x40, 0x80, 0x200, 0x2000
#: A window's events, and those of them that concern the pointer or closing and not its shape.
_WINDOW_EVENTS, _INPUT_EVENTS = range(0x202, 0x21A), (0x20C, 0x20D, 0x210)
_MOVED = 0x205
#: The numbers of the attributes for the major and minor version, the flags and the profile; and their values.
_ATTRIBUTES, _DESKTOP, _EMBEDDED = (17, 18, 19, 20), (3, 3, 2, 1), (3, 0, 0, 4)
_DEPTH_BITS, _COLOR_BITS, _ON_RESET = 6, (0, 1, 2), 24
_RGBA, _HIDDEN_PASSWORD = 0x16762004, 5
_CURSORS = {
    **dict(text=1, wait=2, crosshair=3, move=9, hand=11),
    **{"not-allowed": 10, "resize-horizontal": 7, "resize-vertical": 8},
    **{"resize-top-left": 12, "resize-top-right": 14, "resize-bottom-right": 16, "resize-bottom-left": 18},
}


class SdlWindow:
    has_input_method = True

    def __init__(
        self, request: WindowRequest, windows: dict[int, SdlWindow], poll: Callable[[], None], wake: Callable[[], None]
    ) -> None:
        self._windows, self._poll, self._wake = windows, poll, wake
        #: Whether the input method cannot be told of a password, and must be turned off.
        self.composes_passwords = False
        self.exposed = True
        self.reshaped = self.minimized = self.is_active = False
        self._driver = sdl.GetCurrentVideoDriver().decode()
        self._cursor, self._limits, self._is_password = Cursor.DEFAULT, Limits(), False
        self.native, self._context = _open(request)
        self._interval = int(request.vsync)
        sdl.GL_SetSwapInterval(self._interval)
        self.swap_part = sub_buffer_copier() if self._driver == "x11" else None
        self.translator = Translator(
            lambda: self.density / request.scale(),
            lambda: (self.size[0] / request.scale(), self.size[1] / request.scale()),
        )
        self.events = self.translator.queue
        self._number = sdl.GetWindowID(self.native)
        windows[self._number] = self

    @property
    def size(self) -> tuple[int, int]:
        return self._pair(sdl.GetWindowSizeInPixels)

    @property
    def handle(self) -> Handle:
        if self._driver == "x11":
            return Handle(sdl.GetNumberProperty(sdl.GetWindowProperties(self.native), b"SDL.window.x11.window", 0))
        return Handle(self._pointer("cocoa.window" if sys.platform == "darwin" else "win32.hwnd") or 0, "SDL3Window")

    @property
    def position(self) -> tuple[int, int] | None:
        return None if self._driver == "wayland" else self._pair(sdl.GetWindowPosition)

    @property
    def density(self) -> float:
        return float(sdl.GetWindowPixelDensity(self.native) or 1.0)

    @property
    def state(self) -> WindowState:
        flags = sdl.GetWindowFlags(self.native)
        return WindowState(*(bool(flags & flag) for flag in (_FULLSCREEN, _MAXIMIZED, _MINIMIZED)))

    @property
    def screen(self) -> Screen:
        return screen_of(sdl.GetDisplayForWindow(self.native) or sdl.GetPrimaryDisplay())

    @property
    def screen_scale(self) -> float:
        return float(sdl.GetWindowDisplayScale(self.native) or 1.0)

    @property
    def clipboard(self) -> str:
        text = ctypes.string_at(address := sdl.GetClipboardText()).decode(errors="replace")
        sdl.free(address)
        return text.replace("\r\n", "\n") if sys.platform == "win32" else text

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        sdl.SetClipboardText(encoded(text))

    def connection(self) -> int | None:
        """The file descriptor on which the window system sends events."""
        if self._driver == "x11":
            return int(ctypes.CDLL("libX11.so.6").XConnectionNumber(c_void_p(self._pointer("x11.display"))))
        if self._driver == "wayland":
            return int(
                ctypes.CDLL("libwayland-client.so.0").wl_display_get_fd(c_void_p(self._pointer("wayland.display")))
            )
        return None

    def receive(self, kind: int, event: Any) -> None:
        if kind in _WINDOW_EVENTS and kind not in _INPUT_EVENTS:
            flags = sdl.GetWindowFlags(self.native)
            self.reshaped, self.exposed = True, self.exposed or kind != _MOVED
            self.minimized, self.is_active = bool(flags & (_MINIMIZED | _HIDDEN | _OCCLUDED)), bool(flags & _FOCUSED)
            if self.minimized:
                self.events.cancel_presses(fingers_too=True)
        elif kind == _INPUT_EVENTS[0]:  # SDL has one cursor for all windows
            self.set_cursor(self._cursor)
        self.translator.receive(kind, event)

    def show(self) -> None:
        sdl.ShowWindow(self.native)

    def poll(self) -> None:
        self._poll()

    def wake(self) -> None:
        self._wake()

    def set_size(self, width: int, height: int) -> None:
        sdl.SetWindowSize(self.native, *self._in_units(width, height))
        sdl.SyncWindow(self.native)

    def set_title(self, title: str) -> None:
        sdl.SetWindowTitle(self.native, encoded(title))

    def set_cursor(self, cursor: Cursor) -> None:
        self._cursor = cursor
        if cursor is Cursor.NONE:
            sdl.HideCursor()
        else:
            sdl.SetCursor(_system_cursor(_CURSORS.get(cursor.value, 0)))
            sdl.ShowCursor()

    def set_position(self, position: tuple[int, int]) -> None:
        sdl.SetWindowPosition(self.native, *position)

    def set_limits(self, limits: Limits) -> None:
        # SDL refuses a minimum above the maximum that it has.
        sdl.SetWindowMaximumSize(self.native, 0, 0)
        sdl.SetWindowMinimumSize(self.native, *self._in_units(*limits.minimum or (0, 0)))
        sdl.SetWindowMaximumSize(self.native, *self._in_units(*limits.maximum or (0, 0)))
        sdl.SetWindowResizable(self.native, limits.resizable)

    def set_decorated(self, decorated: bool) -> None:
        sdl.SetWindowBordered(self.native, decorated)

    def set_icon(self, pixels: Array | None) -> None:
        """SDL cannot take an icon away, so that makes it transparent."""
        data, (height, width) = (bytes(4), (1, 1)) if pixels is None else (pixels.tobytes(), pixels.shape[:2])
        surface = sdl.CreateSurfaceFrom(width, height, _RGBA, data, 4 * width)
        sdl.SetWindowIcon(self.native, surface)
        sdl.DestroySurface(surface)

    def set_owner(self, owner: PlatformWindow | None) -> None:
        sdl.SetWindowParent(self.native, None if owner is None else owner.native)

    def set_fullscreen(self, fullscreen: bool) -> None:
        sdl.SetWindowFullscreen(self.native, fullscreen)

    def set_maximized(self, maximized: bool) -> None:
        (sdl.MaximizeWindow if maximized else sdl.RestoreWindow)(self.native)

    def set_minimized(self, minimized: bool) -> None:
        (sdl.MinimizeWindow if minimized else sdl.RestoreWindow)(self.native)

    def set_text_input(self, caret: tuple[int, int, int, int] | None, is_password: bool) -> None:
        translator, caret = self.translator, None if is_password and self.composes_passwords else caret
        if translator.is_taking_text and (caret is None or is_password != self._is_password):
            sdl.StopTextInput(self.native)
            translator.is_taking_text = translator.is_composing = False
        if caret is not None:
            sdl.SetTextInputArea(self.native, (c_int * 4)(*self._in_units(*caret)), 0)
            if not translator.is_taking_text:
                properties = sdl.CreateProperties()
                sdl.SetNumberProperty(properties, b"SDL.textinput.type", _HIDDEN_PASSWORD if is_password else 0)
                sdl.StartTextInputWithProperties(self.native, properties)
                sdl.DestroyProperties(properties)
                translator.is_taking_text, self._is_password = True, is_password

    def discard_composition(self) -> None:
        if self.translator.is_composing:
            self.translator.is_composing = False
            sdl.ClearComposition(self.native)

    def make_current(self) -> None:
        # SDL skips the context that it thinks is current, though another may have been bound since.
        sdl.GL_MakeCurrent(None, None)
        if not sdl.GL_MakeCurrent(self.native, self._context):
            raise ContextError(f"the window's OpenGL context cannot be used (SDL: {last_error()})")

    def renew_context(self) -> None:
        sdl.GL_MakeCurrent(None, None)
        if not (context := _create_context(self.native)):
            raise ContextError(f"the window's OpenGL context was lost, and no other can be made (SDL: {last_error()})")
        sdl.GL_SetSwapInterval(self._interval)
        sdl.GL_DestroyContext(self._context)
        self._context = context

    def swap(self) -> None:
        sdl.GL_SwapWindow(self.native)

    def close(self) -> None:
        del self._windows[self._number]
        sdl.GL_DestroyContext(self._context)
        sdl.DestroyWindow(self.native)
        self._poll()  # with no window left, nothing else would send the request

    def _pair(self, function: Any) -> tuple[int, int]:
        function(self.native, byref(x := c_int()), byref(y := c_int()))
        return x.value, y.value

    def _pointer(self, name: str) -> int | None:
        return sdl.GetPointerProperty(sdl.GetWindowProperties(self.native), f"SDL.window.{name}".encode(), None) or None

    def _in_units(self, *pixels: int) -> list[int]:
        return [math.ceil(each / self.density - 0.01) for each in pixels]


def _open(request: WindowRequest) -> tuple[int, int]:
    """The window and its context."""
    cause = ""
    for values in [_EMBEDDED] if wants_es() else [_DESKTOP, _EMBEDDED]:
        sdl.GL_MakeCurrent(None, None)
        release_current()
        for attribute, value in (
            *zip(_ATTRIBUTES, values, strict=True),
            (_DEPTH_BITS, 0),
            *((each, 8) for each in _COLOR_BITS),
        ):
            sdl.GL_SetAttribute(attribute, value)
        window = sdl.CreateWindow(encoded(request.title), *request.size, _OPENGL | _HIDDEN | _RESIZABLE | _DENSE)
        if window and (context := _create_context(window)):
            return window, context
        cause = cause or last_error()
        sdl.DestroyWindow(window)
    raise ContextError(f"no OpenGL 3.3 window could be opened (SDL: {cause}). {ADVICE}")


def _create_context(window: int) -> Any:
    """A driver reports a reset only to a context that asks, and an old one refuses such a context."""
    for can_be_lost in (True, False):
        sdl.GL_SetAttribute(_ON_RESET, can_be_lost)
        if context := sdl.GL_CreateContext(window):
            return context
    return None


@cache
def _system_cursor(number: int) -> Any:
    return sdl.CreateSystemCursor(number)
