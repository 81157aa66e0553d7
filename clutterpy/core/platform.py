"""What a window backend provides. `clutterpy.backends.pyglet` is one.

A backend knows no stages. It measures in device pixels from the top left, and only queues what happens: users'
handlers run later, outside the platform's callbacks.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from .events import Cursor, Event


class WindowRequest(NamedTuple):
    size: tuple[int, int]
    title: str
    position: tuple[int, int] | None
    resizable: bool
    vsync: bool
    #: Gives the device pixels to a logical one, by which the positions in events are divided.
    scale: Callable[[], float]


class PlatformWindow(Protocol):
    """A window with an OpenGL 3.3 context of its own. It opens invisible."""

    #: What `poll` has gathered. The caller takes them out.
    events: deque[Event]
    #: The backend sets these two, and the caller clears them: the size or the screen has changed; the window system
    #: has lost what the window showed.
    reshaped: bool
    exposed: bool
    minimized: bool
    #: Whether it has the keyboard.
    is_active: bool
    clipboard: str

    @property
    def native(self) -> object:
        """The backend's own object for the window."""

    @property
    def size(self) -> tuple[int, int]: ...

    @property
    def position(self) -> tuple[int, int]: ...

    @property
    def screen_scale(self) -> float: ...

    def show(self) -> None: ...

    def poll(self) -> None: ...

    def wake(self) -> None:
        """End `Backend.wait`. Any thread may call this."""

    def set_size(self, width: int, height: int) -> None: ...

    def set_title(self, title: str) -> None: ...

    def set_cursor(self, cursor: Cursor) -> None: ...

    def make_current(self) -> None: ...

    def swap(self) -> None:
        """Show the whole of the default framebuffer."""

    @property
    def can_swap_part(self) -> bool: ...

    def swap_part(self, x: int, y: int, width: int, height: int) -> None:
        """Show a part of the default framebuffer, and keep the rest of the window. `y` counts from the bottom."""

    def close(self) -> None: ...


class Backend(Protocol):
    def open_window(self, request: WindowRequest) -> PlatformWindow:
        """Raises `ContextError` if there is no display, or no OpenGL 3.3 on it."""

    def wait(self, timeout: float | None) -> None:
        """Sleep until a window has an event or is woken, or until `timeout` seconds have passed."""

    def descriptors(self) -> Sequence[int] | None:
        """The file descriptors that become readable when `wait` would end; None if the platform has none."""

    def has_events(self) -> bool:
        """Whether events were read from those descriptors already, and wait to be polled."""
