"""A window that shows a stage, and keeps the two the same size.

The platform's events only ever go into a queue. Users' handlers run from `poll`, outside pyglet's callbacks.
"""

from __future__ import annotations

import math
import sys
import threading
from importlib import import_module
from typing import TYPE_CHECKING, Any

from renderlist import InvalidValueError, RenderList, UsageError
from renderlist.gl import Context, Renderer

from ...input.interactive import Cursor
from .native import has_display, open_native
from .presenter import Presenter
from .translator import Translator

if TYPE_CHECKING:
    from ...stage import Stage

__all__ = ["Window", "has_display", "open_windows", "wait"]

_LONGEST_SIDE = 16384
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

#: They share one connection to the window system, and so one thread.
open_windows: list[Window] = []
_woken = threading.Event()


def _device_size(stage: Stage) -> tuple[int, int]:
    width, height = (max(math.ceil(side * stage.scale_factor - 1e-6), 1) for side in (stage.width, stage.height))
    if max(width, height) > _LONGEST_SIDE:
        raise InvalidValueError(f"a window can be at most {_LONGEST_SIDE} pixels a side, not {width} x {height}")
    return width, height


class Window:
    def __init__(
        self, stage: Stage, render_list: RenderList, *, position: tuple[int, int] | None, resizable: bool, vsync: bool
    ) -> None:
        if open_windows and open_windows[0].stage._mirror.thread != threading.get_ident():
            raise UsageError("all windows must belong to one thread, and another thread has one open")
        self.stage: Stage = stage
        #: Whether the window system has lost what the window showed.
        self.exposed = True
        self.minimized = False
        #: Whether it has the keyboard.
        self.is_active = False
        #: When the main loop last moved the stage's clock.
        self.ticked: float | None = None
        self._translator = Translator(self._locate)
        self._title, self._cursor = stage.title, Cursor.DEFAULT
        self._cursors: dict[Cursor, Any] = {}
        #: The screen's scale, as long as the stage follows it.
        self._scale: float | None = None
        #: The size in pixels that the stage and the window last agreed on, and what it stood for.
        self._size = _device_size(stage)
        self._asked: object = None
        self._reshaped = False
        self._presented_size = self._size
        self.native = native = open_native(*self._size, caption=self._caption(), resizable=resizable, vsync=vsync)
        try:
            self._context = Context(native.bind)
            self.renderer = Renderer(render_list, self._context)
            self._presenter = Presenter(native, self.renderer)
            if "scale_factor" not in stage._node.values:
                stage.scale_factor = self._scale = native.scale
            self.follow_stage()
            if position is not None:
                native.set_location(*position)
            native.sink = self._receive
            native.set_visible(True)
        except BaseException:
            native.close()
            raise
        open_windows.append(self)

    @property
    def has_events(self) -> bool:
        return self._reshaped or bool(self._translator.queue)

    @property
    def clipboard(self) -> str:
        return str(self.native.get_clipboard_text())

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self.native.set_clipboard_text(text)

    def poll(self) -> None:
        """Handle the events that are waiting."""
        self.native.dispatch_events()
        if self._reshaped:
            self._follow_window()
        stage, queue = self.stage, self._translator.queue
        while queue and stage._window is self:
            stage.dispatch(queue.popleft())

    def wake(self) -> None:
        """End `wait`, from any thread."""
        if not _woken.is_set():  # each notice is a byte in a pipe, which would block when full
            _woken.set()
            import_module("pyglet.app").platform_event_loop.notify()

    def follow_stage(self) -> None:
        """Give the window the stage's size and title."""
        stage, native = self.stage, self.native
        if stage.title != self._title:
            self._title = stage.title
            native.set_caption(self._caption())
        if self._asked != (asked := (stage.width, stage.height, stage.scale_factor)):
            self._size, self._asked = _device_size(stage), asked
            if self._size != tuple(native.get_framebuffer_size()):
                unit = native.scale if sys.platform == "darwin" else 1  # macOS measures a window in points
                native.set_size(*(math.ceil(side / unit) for side in self._size))
                self.exposed = True

    def show_cursor(self, cursor: Cursor) -> None:
        if cursor is not self._cursor:
            self._cursor, native = cursor, self.native
            native.set_mouse_visible(cursor is not Cursor.NONE)
            if cursor is not Cursor.NONE:
                if cursor not in self._cursors:
                    self._cursors[cursor] = native.get_system_mouse_cursor(_CURSORS.get(cursor, cursor.value))
                native.set_mouse_cursor(self._cursors[cursor])

    def present(self) -> None:
        whole, self.exposed = self.exposed, False
        self._presenter.present(whole=whole)
        if self._presented_size != self._size:  # Mesa only resizes the window's buffer at a swap
            self._presented_size = self._size
            self._presenter.present(whole=True)

    def close(self) -> None:
        open_windows.remove(self)
        self._context.forget()
        self.native.sink = None
        self.native.close()
        if self.stage.scale_factor == self._scale:  # so that the next window follows its own screen
            del self.stage._node.values["scale_factor"]

    def _caption(self) -> str:
        return self._title.encode(errors="replace").decode().replace("\0", "")

    def _locate(self, x: float, y: float) -> tuple[float, float]:
        scale = self.stage.scale_factor
        return x / scale, (self.native.height - 1 - y) / scale

    def _receive(self, name: str, *args: Any) -> None:
        if name in ("on_activate", "on_deactivate"):
            self.is_active, self.exposed = name == "on_activate", True  # screen readers are told after a frame
        if name in ("_on_internal_resize", "_on_internal_scale", "on_resize", "on_scale"):
            self._reshaped = self.exposed = True
        elif name in ("on_expose", "on_show", "on_hide"):
            self.exposed = True
            self.minimized = name == "on_hide"
        elif (translate := getattr(self._translator, name, None)) is not None:
            translate(*args)
            if sys.platform == "linux" and name == "on_deactivate":
                self.native.forget_keys()
            elif sys.platform == "linux" and name == "on_file_drop":
                self.native.finish_drop(accepted=True)

    def _follow_window(self) -> None:
        """Give the stage the size that the user has given the window."""
        stage, native, self._reshaped = self.stage, self.native, False
        width, height = size = tuple(native.get_framebuffer_size())
        if stage.scale_factor == self._scale != native.scale:
            stage.scale_factor = self._scale = native.scale
        if size != self._size and width and height and not stage.is_destroyed:
            scale = stage.scale_factor
            self._size, self._asked = (width, height), (width / scale, height / scale, scale)
            stage.width = width / scale
            if not stage.is_destroyed:
                stage.height = height / scale


def wait(timeout: float | None) -> None:
    """Sleep until a window has an event or is woken, or until `timeout` seconds have passed."""
    # A second at most elsewhere: only a wait on X11 is ended by Ctrl-C.
    longest = 86400.0 if sys.platform == "linux" else 1.0
    import_module("pyglet.app").platform_event_loop.step(longest if timeout is None else min(timeout, longest))
    _woken.clear()
