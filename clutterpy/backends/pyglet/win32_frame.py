"""A window's frame and state on Windows. pyglet hides the window for most of these, and cannot undo the others."""

from __future__ import annotations

import ctypes
from typing import Any

from renderlist.base.geometry import Array

from ...core.platform import Limits, WindowState
from .win32_api import user32

_STYLE, _OWNER, _SET_ICON = -16, -8, 0x80
_POPUP, _CAPTION, _MENU, _SIZING_FRAME, _MINIMIZE_BOX, _MAXIMIZE_BOX = (
    1 << 31,
    3 << 22,
    1 << 19,
    1 << 18,
    1 << 17,
    1 << 16,
)
_FRAME = _POPUP | _CAPTION | _MENU | _SIZING_FRAME | _MINIMIZE_BOX | _MAXIMIZE_BOX
_MAXIMIZED_STYLE = 1 << 24
_MAXIMIZE, _MINIMIZE, _RESTORE = 3, 6, 9
#: SWP_NOZORDER, SWP_NOACTIVATE and SWP_FRAMECHANGED
_REFRAME = 0x34
#: In a WINDOWPLACEMENT's flags, that a minimized window was maximized.
_WAS_MAXIMIZED = 2


class Win32Frame:
    """Mixed in ahead of `pyglet.window.win32.Win32Window`."""

    _is_decorated = _is_resizable = True
    _is_owned = False
    _icon: int | None = None
    #: While it fills the screen, the WINDOWPLACEMENT to go back to.
    _placement: Any = None

    @property
    def handle(self: Any) -> tuple[int]:
        return (self._hwnd,)

    @property
    def state(self: Any) -> WindowState:
        is_minimized, placement = bool(user32.IsIconic(self._hwnd)), self._placement or self._read_placement()
        is_maximized = placement[2] == _MAXIMIZE or (is_minimized and bool(placement[1] & _WAS_MAXIMIZED))
        return WindowState(self._placement is not None, is_maximized, is_minimized)

    def set_limits(self: Any, limits: Limits) -> None:
        is_resizable, self._minimum_size, self._maximum_size = limits
        if is_resizable != self._is_resizable:
            self._is_resizable = is_resizable
            self._reframe()

    def set_decorated(self: Any, decorated: bool) -> None:
        self._is_decorated = decorated
        self._reframe()

    def set_owner(self: Any, owner: Any) -> None:
        user32.SetWindowLongPtrW(self._hwnd, _OWNER, None if owner is None else owner._hwnd)
        self._is_owned = owner is not None
        self._reframe()

    def set_icon_pixels(self: Any, pixels: Array | None) -> None:
        old, self._icon = self._icon, None
        if pixels is not None:
            height, width = pixels.shape[:2]
            mask, colors = bytes((width + 15) // 16 * 2 * height), pixels[..., [2, 1, 0, 3]].tobytes()
            self._icon = user32.CreateIcon(None, width, height, 1, 32, mask, colors)
        for is_large in (False, True):
            user32.SendMessageW(self._hwnd, _SET_ICON, is_large, self._icon)
        if old is not None:
            user32.DestroyIcon(old)

    def fill_screen(self: Any, fullscreen: bool) -> None:
        placement = self._placement
        if fullscreen and placement is None:
            screen, self._placement = self.get_window_screen(), self._read_placement()
            self._restyle(without=_MAXIMIZED_STYLE)
            user32.SetWindowPos(self._hwnd, None, screen.x, screen.y, screen.width, screen.height, _REFRAME)
        elif not fullscreen and placement is not None:
            self._placement = None
            self._reframe()
            user32.SetWindowPlacement(self._hwnd, placement)
        self.dispatch_event("on_state")

    def set_maximized(self: Any, maximized: bool) -> None:
        if self._placement is not None:
            self._placement[2] = _MAXIMIZE if maximized else _RESTORE
        else:
            user32.ShowWindow(self._hwnd, _MAXIMIZE if maximized else _RESTORE)

    def set_minimized(self: Any, minimized: bool) -> None:
        if minimized or user32.IsIconic(self._hwnd):
            user32.ShowWindow(self._hwnd, _MINIMIZE if minimized else _RESTORE)

    def _read_placement(self: Any) -> Any:
        placement = (ctypes.c_int * 11)(44)
        user32.GetWindowPlacement(self._hwnd, placement)
        return placement

    def _restyle(self: Any, without: int = 0) -> None:
        style = _MENU | (0 if self._is_owned else _MINIMIZE_BOX)
        if self._is_decorated and self._placement is None:
            style |= _CAPTION | (_SIZING_FRAME | _MAXIMIZE_BOX if self._is_resizable else 0)
        else:
            style |= _POPUP
        self._ws_style = style
        user32.SetWindowLongW(
            self._hwnd, _STYLE, user32.GetWindowLongW(self._hwnd, _STYLE) & ~_FRAME & ~without | style
        )

    def _reframe(self: Any) -> None:
        """The content stays where it is, and as large."""
        corner, size = self.get_location(), (self._width, self._height)
        self._restyle()
        box = *self._client_to_window_pos(*corner), *self._client_to_window_size_dpi(*size)
        stays = 3 if user32.IsZoomed(self._hwnd) or user32.IsIconic(self._hwnd) else 0  # SWP_NOSIZE and SWP_NOMOVE
        user32.SetWindowPos(self._hwnd, None, *box, _REFRAME | stays)
