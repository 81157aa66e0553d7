"""What a window backend provides. `clutterpy.backends.pyglet` and `clutterpy.backends.sdl` are the two.

A backend knows no stages. It measures in device pixels from the top left, and only queues what happens: users'
handlers run later, outside the platform's callbacks.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from renderlist.base.geometry import Array
from renderlist.base.help import describe_attributes

from .events import Cursor, Event

Size = tuple[int, int]


@describe_attributes
class Screen(NamedTuple):
    """A monitor. Its position and size are in the desktop's units: points on macOS and Wayland, and else pixels."""

    name: str
    """What the system calls the monitor."""
    x: int
    """The position of its left edge on the desktop."""
    y: int
    """The position of its top edge on the desktop."""
    width: int
    """Its width, in the desktop's units."""
    height: int
    """Its height, in the desktop's units."""
    scale_factor: float
    """The number of device pixels to a logical one on this monitor."""
    refresh_rate: float | None
    """The frames that it shows each second, or None if the system does not say."""
    is_primary: bool
    """Whether it is the desktop's main monitor."""


class WindowState(NamedTuple):
    fullscreen: bool = False
    maximized: bool = False
    minimized: bool = False


class Limits(NamedTuple):
    """The sizes that the user may give a window."""

    resizable: bool = True
    minimum: Size | None = None
    maximum: Size | None = None


class Handle(NamedTuple):
    """What screen readers attach to: an HWND, or an NSWindow and the name of its class."""

    address: int
    class_name: str = ""


class WindowRequest(NamedTuple):
    size: tuple[int, int]
    title: str
    vsync: bool
    #: Gives the device pixels to a logical one, by which the positions in events are divided.
    scale: Callable[[], float]


class PlatformWindow(Protocol):
    """A window with a context of its own, OpenGL 3.3 or else ES 3.0. It opens invisible, decorated and resizable.

    The `set_` methods are requests, which the desktop may grant later or never.
    """

    #: The backend sets these two, and the caller clears them: the size, place, state or screen has changed; the
    #: window system has lost what the window showed.
    reshaped: bool
    exposed: bool
    #: Whether it cannot be seen, for whatever reason.
    minimized: bool
    #: Whether it has the keyboard.
    is_active: bool
    clipboard: str
    #: Whether `set_text_input` is of any use.
    has_input_method: bool
    #: Shows a box (x, y from the bottom, width, height) of the default framebuffer, and keeps the rest of the window.
    #: None where the system cannot.
    swap_part: Callable[[int, int, int, int], None] | None

    @property
    def events(self) -> deque[Event]:
        """What `poll` has gathered. The caller takes them out."""

    @property
    def native(self) -> object:
        """The backend's own object for the window."""

    @property
    def size(self) -> tuple[int, int]: ...

    @property
    def handle(self) -> Handle: ...

    @property
    def position(self) -> tuple[int, int] | None:
        """The content's top left corner on the desktop; None where programs are not told."""

    @property
    def density(self) -> float:
        """Device pixels to a unit of the desktop."""

    @property
    def state(self) -> WindowState: ...

    @property
    def screen(self) -> Screen: ...

    @property
    def screen_scale(self) -> float: ...

    def show(self) -> None: ...

    def poll(self) -> None: ...

    def wake(self) -> None:
        """End `Backend.wait`. Any thread may call this."""

    def set_size(self, width: int, height: int) -> None: ...

    def set_title(self, title: str) -> None: ...

    def set_cursor(self, cursor: Cursor) -> None: ...

    def set_position(self, position: tuple[int, int]) -> None: ...

    def set_limits(self, limits: Limits) -> None: ...

    def set_decorated(self, decorated: bool) -> None: ...

    def set_icon(self, pixels: Array | None) -> None:
        """`pixels` is uint8 (height, width, 4), top row first, straight alpha."""

    def set_owner(self, owner: PlatformWindow | None) -> None:
        """Make it a dialog, which stays over another window of the same backend."""

    def set_fullscreen(self, fullscreen: bool) -> None: ...

    def set_maximized(self, maximized: bool) -> None: ...

    def set_minimized(self, minimized: bool) -> None: ...

    def set_text_input(self, caret: tuple[int, int, int, int] | None, is_password: bool) -> None:
        """Turn the input method on, beside a box (x, y, width, height), or off. Plain typing makes text either way."""

    def discard_composition(self) -> None: ...

    def make_current(self) -> None: ...

    def renew_context(self) -> None:
        """Replace a context that was lost. No context is current."""

    def swap(self) -> None:
        """Show the whole of the default framebuffer."""

    def close(self) -> None: ...


class Backend(Protocol):
    def prepare(self) -> None:
        """A window is about to be opened. Start what can go on in the background meanwhile."""

    def open_window(self, request: WindowRequest) -> PlatformWindow:
        """Raises `ContextError` if there is no display, or no OpenGL 3.3 on it."""

    def screens(self) -> Sequence[Screen]: ...

    def wait(self, timeout: float | None) -> None:
        """Sleep until a window has an event or is woken, or until `timeout` seconds have passed."""

    def descriptors(self) -> Sequence[int] | None:
        """The file descriptors that become readable when `wait` would end; None if the platform has none."""

    def has_events(self) -> bool:
        """Whether events were read from those descriptors already, and wait to be polled."""
