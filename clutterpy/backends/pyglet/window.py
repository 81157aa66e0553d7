"""A window through pyglet. `core.platform.PlatformWindow` explains the members."""

from __future__ import annotations

import ctypes
import math
import os
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from renderlist.base.geometry import Array

from ...core.events import Cursor
from ...core.platform import Handle, Limits, PlatformWindow, Screen, WindowRequest, WindowState
from ..pump import pump
from .native import open_native
from .screens import screen_at
from .translator import Translator

_CURSORS = {
    Cursor.DEFAULT: None,
    Cursor.MOVE: "size",
    Cursor.NOT_ALLOWED: "no",
    Cursor.RESIZE_HORIZONTAL: "size_left_right",
    Cursor.RESIZE_VERTICAL: "size_up_down",
    Cursor.RESIZE_TOP_LEFT: "size_up_left",
    Cursor.RESIZE_TOP_RIGHT: "size_up_right",
    Cursor.RESIZE_BOTTOM_LEFT: "size_down_left",
    Cursor.RESIZE_BOTTOM_RIGHT: "size_down_right",
}


class PygletWindow:
    def __init__(self, request: WindowRequest, wake: Callable[[], None]) -> None:
        self._request, self._wake = request, wake
        self._translator = Translator(self._locate)
        self.events = self._translator.queue
        self.exposed = True
        self.reshaped = self.minimized = self.is_active = False
        self.has_input_method = sys.platform != "linux" or os.environ.get("XMODIFIERS", "") not in ("", "@im=none")
        self._cursors: dict[Cursor, Any] = {}
        self.swap_part: Callable[[int, int, int, int], None] | None = None
        width, height = request.size
        self.native = open_native(width, height, caption=_caption(request.title), vsync=request.vsync)

    @property
    def size(self) -> tuple[int, int]:
        width, height = self.native.get_framebuffer_size()
        return width, height

    @property
    def position(self) -> tuple[int, int]:
        x, y = self.native.get_location()
        return x, y

    @property
    def handle(self) -> Handle:
        return Handle(*self.native.handle)

    @property
    def density(self) -> float:
        return self.screen_scale if sys.platform == "darwin" else 1.0

    @property
    def state(self) -> WindowState:
        return WindowState(*self.native.state)

    @property
    def screen(self) -> Screen:
        (x, y), (width, height) = self.position, self.size
        return screen_at(x + width / self.density / 2, y + height / self.density / 2)

    @property
    def screen_scale(self) -> float:
        return float(self.native.scale)

    @property
    def clipboard(self) -> str:
        return str(self.native.get_clipboard_text())

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self.native.set_clipboard_text(text)

    def show(self) -> None:
        self.swap_part = _sub_buffer_copier(self.native)
        self.native.sink = self._receive
        self.native.set_visible(True)

    def poll(self) -> None:
        pump.run(self.native.dispatch_events)

    def wake(self) -> None:
        self._wake()

    def set_size(self, width: int, height: int) -> None:
        self.native.set_size(math.ceil(width / self.density), math.ceil(height / self.density))

    def set_title(self, title: str) -> None:
        self.native.set_caption(_caption(title))

    def set_cursor(self, cursor: Cursor) -> None:
        native = self.native
        native.set_mouse_visible(cursor is not Cursor.NONE)
        if cursor is not Cursor.NONE:
            if cursor not in self._cursors:
                self._cursors[cursor] = native.get_system_mouse_cursor(_CURSORS.get(cursor, cursor.value))
            native.set_mouse_cursor(self._cursors[cursor])

    def set_position(self, position: tuple[int, int]) -> None:
        self.native.set_location(*position)

    def set_limits(self, limits: Limits) -> None:
        self.native.set_limits(limits)

    def set_decorated(self, decorated: bool) -> None:
        self.native.set_decorated(decorated)

    def set_icon(self, pixels: Array | None) -> None:
        self.native.set_icon_pixels(pixels)

    def set_owner(self, owner: PlatformWindow | None) -> None:
        self.native.set_owner(None if owner is None else owner.native)

    def set_fullscreen(self, fullscreen: bool) -> None:
        self.native.fill_screen(fullscreen)

    def set_maximized(self, maximized: bool) -> None:
        self.native.set_maximized(maximized)

    def set_minimized(self, minimized: bool) -> None:
        self.native.set_minimized(minimized)

    def set_text_input(self, caret: tuple[int, int, int, int] | None, is_password: bool) -> None:
        self.native.input_method.place(None if is_password else caret)

    def discard_composition(self) -> None:
        self.native.input_method.discard()
        self._translator.forget_composition()

    def make_current(self) -> None:
        self.native.bind()

    def renew_context(self) -> None:
        self.native.renew_context()

    def swap(self) -> None:
        self.native.flip()

    def close(self) -> None:
        self.native.sink = None
        self.native.close()

    def _locate(self, x: float, y: float) -> tuple[float, float]:
        scale = self._request.scale()
        return x / scale, (self.native.height - 1 - y) / scale

    def _receive(self, name: str, *args: Any) -> None:
        if name in ("on_activate", "on_deactivate"):
            self.is_active, self.exposed = name == "on_activate", True  # screen readers are told after a frame
        if name in ("_on_internal_resize", "_on_internal_scale", "on_resize", "on_scale"):
            self.reshaped = self.exposed = True
        elif name in ("on_move", "on_state"):
            self.reshaped = True
        elif name == "on_expose":
            self.exposed = True
        elif name in ("on_show", "on_hide"):
            self.reshaped = self.exposed = True
            self.minimized = name == "on_hide"
            if self.minimized:
                self.events.cancel_presses(fingers_too=True)
        elif (translate := getattr(self._translator, name, None)) is not None:
            translate(*args)
            if sys.platform != "darwin" and name == "on_deactivate":
                self.native.forget_keys()
            elif sys.platform == "linux" and name == "on_file_drop":
                self.native.finish_drop(accepted=True)


def _caption(title: str) -> str:
    return title.encode(errors="replace").decode().replace("\0", "")


def _sub_buffer_copier(native: Any) -> Callable[[int, int, int, int], None] | None:
    context = native.context
    if sys.platform != "linux" or not context.config.glx_info.have_extension("GLX_MESA_copy_sub_buffer"):
        return None
    arguments = [ctypes.c_void_p, ctypes.c_ulong, *[ctypes.c_int] * 4]
    copy = import_module("pyglet.gl.lib").link_GLX("glXCopySubBufferMESA", None, arguments)
    return lambda *box: copy(context.x_display, context.glx_window, *box)
