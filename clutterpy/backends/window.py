"""Shows a stage in any backend's window, and keeps the two the same size."""

from __future__ import annotations

import math

from renderlist import InvalidValueError, RenderList, UsageError
from renderlist.gl import Context, Renderer

from .. import backends
from ..animation.clock import FRAME
from ..core import events
from ..core.events import Cursor
from ..core.node import Host
from ..core.platform import WindowRequest
from .controls import LONGEST_SIDE, Controls
from .pump import pump

#: What a window still hears under a modal dialog, so that nothing stays held or hovered.
_ENDINGS = events.ReleaseEvent, events.CancelEvent, events.LeaveEvent, events.KeyReleaseEvent
# A swap waits for the display's refresh and a partial one does not, so large changes are swapped whole.
_LARGEST_PART = 0.5

#: They share one connection to the window system, and so one thread.
open_windows: list[Window] = []


def choose_backend(name: str) -> None:
    backend = backends.backend_named(name)
    if open_windows and backend is not backends.current:
        raise UsageError(f"the backend cannot become {name!r} while a window of another is open; hide that first")
    backends.current = backend


def update_all() -> None:
    for window in list(open_windows):
        if window.is_open:
            window.host.stage.update()


pump.turn = update_all


class Window:
    def __init__(self, host: Host, *, vsync: bool) -> None:
        if open_windows and not open_windows[0].host.is_on_own_thread:
            raise UsageError("all windows must belong to one thread, and another thread has one open")
        self.host: Host = host
        stage = host.stage
        #: When the main loop last moved the stage's clock.
        self.ticked: float | None = None
        self._title, self._cursor = stage.title, Cursor.DEFAULT
        #: The screen's scale, as long as the stage follows it.
        self._scale: float | None = None
        #: The size in pixels that the stage and the window last agreed on, and the stage's size and scale then.
        self._size = self._presented_size = self._device_size()
        self._asked: object = None
        request = WindowRequest(self._size, stage.title, vsync, lambda: stage.scale_factor)
        self.platform = platform = backends.get_backend().open_window(request)
        self.controls = Controls(host, platform)
        #: The seconds between two refreshes of its screen, once the main loop has asked.
        self._period: float | None = None
        try:
            self._context = Context(platform.make_current, renew=self._renew_context)
            self.renderer = Renderer(host.render_list, self._context)
            if "scale_factor" not in host.root.values:
                stage.scale_factor = self._scale = platform.screen_scale
            self.controls.follow_limits(resized=True)
            self._follow_size()
            self.controls.follow_stage()
            host.root.emit("window_opening", platform)
            platform.show()
        except BaseException:
            host.root.emit("window_closing")
            platform.close()
            raise
        host.window = platform
        open_windows.append(self)
        self.controls.is_shown = platform.reshaped = True
        for window in (self, *self.dialogs):
            window.controls.follow_stage()

    @property
    def is_open(self) -> bool:
        return self.host.window is self.platform

    @property
    def native(self) -> object:
        """The backend's own object for the window."""
        return self.platform.native

    @property
    def has_events(self) -> bool:
        return self.platform.reshaped or bool(self.platform.events)

    @property
    def period(self) -> float:
        if self._period is None:
            rate = self.platform.screen.refresh_rate
            self._period = 1 / rate if rate and 20 <= rate <= 1000 else FRAME
        return self._period

    @property
    def dialogs(self) -> list[Window]:
        return [window for window in open_windows if window.host.stage.owner is self.host.stage]

    def use(self, render_list: RenderList) -> None:
        self.renderer = Renderer(render_list, self._context)

    def poll(self) -> None:
        """Handle the events that are waiting."""
        platform = self.platform
        platform.poll()
        if platform.reshaped and self.is_open:
            self._follow_window()
        stage, had_events = self.host.stage, bool(platform.events)
        while platform.events and self.is_open:
            event = platform.events.popleft()
            if isinstance(event, _ENDINGS) or not any(each.host.stage.modal for each in self.dialogs):
                stage.dispatch(event)
        if had_events and platform.has_input_method and self.is_open:
            self.controls.follow_caret()
        if self.controls.has_limits and self.is_open:
            self.controls.follow_limits(resized=self._asked != (stage.width, stage.height, stage.scale_factor))

    def follow_stage(self) -> None:
        """Give the window the stage's size and title, and the input method its caret."""
        stage, platform = self.host.stage, self.platform
        if stage.title != self._title:
            self._title = stage.title
            platform.set_title(stage.title)
        self._follow_size()
        if platform.has_input_method:
            self.controls.follow_caret()
        # The frame is laid out already, so it is the next poll that may resize the stage.
        platform.reshaped |= self.controls.has_limits and self.controls.has_new_limits

    def _follow_size(self) -> None:
        stage, platform = self.host.stage, self.platform
        if self._asked != (asked := (stage.width, stage.height, stage.scale_factor)):
            self._size, self._asked = self._device_size(), asked
            if self._size == platform.size:
                return
            if self.controls.is_shown and (stage.fullscreen or stage.maximized):
                platform.reshaped = True  # the desktop decides the size, and the stage goes back to it
            else:
                platform.set_size(*self._size)
                platform.exposed = True

    def show_cursor(self, cursor: Cursor) -> None:
        if cursor is not self._cursor:
            self._cursor = cursor
            self.platform.set_cursor(cursor)

    def present(self) -> None:
        """Copy the frame to the window: only what changed, where the platform keeps the rest."""
        whole, self.platform.exposed = self.platform.exposed, False
        if whole or not self._present_part():
            self._present_whole()
        if self._presented_size != self._size:  # Mesa only resizes the window's buffer at a swap
            self._presented_size = self._size
            self._present_whole()

    def close(self) -> None:
        self.host.window = None
        open_windows.remove(self)
        for dialog in self.dialogs:
            dialog.host.stage.hide()
        self.host.root.emit("window_closing")
        self._context.forget()
        self.platform.close()
        if self.host.stage.scale_factor == self._scale:  # so that the next window follows its own screen
            del self.host.root.values["scale_factor"]

    def _renew_context(self) -> None:
        self.platform.renew_context()
        self.platform.exposed = True

    def _present_whole(self) -> None:
        self.renderer.present()
        self.platform.swap()

    def _present_part(self) -> bool:
        """Returns whether that was enough."""
        renderer = self.renderer
        if (box := renderer.redrawn) is None:
            return True
        (x0, y0, x1, y1), (width, height) = box, renderer.size
        is_small = (x1 - x0) * (y1 - y0) <= _LARGEST_PART * width * height
        if not (is_small and renderer.options.partial_present and (swap_part := self.platform.swap_part)):
            return False
        renderer.present(box)
        swap_part(x0, height - y1, x1 - x0, y1 - y0)
        return True

    def _device_size(self) -> tuple[int, int]:
        stage = self.host.stage
        width, height = (max(math.ceil(side * stage.scale_factor - 1e-6), 1) for side in (stage.width, stage.height))
        if max(width, height) > LONGEST_SIDE:
            raise InvalidValueError(f"a window can be at most {LONGEST_SIDE} pixels a side, not {width} x {height}")
        return width, height

    def _follow_window(self) -> None:
        """Give the stage the size, place and state that the user has given the window."""
        stage, platform = self.host.stage, self.platform
        platform.reshaped, self._period = False, None
        width, height = size = platform.size
        if stage.scale_factor == self._scale != platform.screen_scale:
            stage.scale_factor = self._scale = platform.screen_scale
        if size != self._size and width and height and not stage.is_destroyed:
            scale = stage.scale_factor
            self._size, self._asked = (width, height), (width / scale, height / scale, scale)
            stage.width = width / scale
            if not stage.is_destroyed:
                stage.height = height / scale
        if self.is_open:
            self.controls.follow_window()
