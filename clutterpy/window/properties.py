"""The part of `Stage` that concerns its window."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from renderlist import InvalidValueError, Texture
from renderlist.base.checks import numbers, within
from renderlist.base.choice import Choice
from renderlist.base.geometry import Array

from ..backends import get_backend
from ..core.checks import converted, flag, optional
from ..core.node import Host, Node
from ..core.platform import Screen
from ..core.properties import Property, PropertyObject, State
from ..core.signals import SignalSlot
from ..frames import Frames
from ..input.dispatcher import Dispatcher
from ..sync.scene_sync import SceneSync

if TYPE_CHECKING:
    from ..backends.window import Window
    from ..core.forward import Stage

#: No desktop is larger, and X11 has 16 bits for a coordinate.
_FURTHEST = 32767


class Theme(Choice):
    """The set of colours that widgets have by default."""

    LIGHT = "light"
    """Dark text on light surfaces."""
    DARK = "dark"
    """Light text on dark surfaces."""
    SYSTEM = "system"
    """Whichever of the two the desktop is set to. A stage with no window takes the light one."""


def _position(value: Sequence[float], name: str) -> tuple[int, int]:
    x, y = (round(min(max(each, -_FURTHEST), _FURTHEST)) for each in numbers(value, 2, name))
    return x, y


def _limit(value: Sequence[float] | str, name: str) -> tuple[float, float] | str:
    if isinstance(value, str) and value == "layout":
        return "layout"
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise InvalidValueError(f"{name} must be (width, height), 'layout' or None, not {value!r}")
    width, height = (side if side == math.inf and name == "maximum_size" else within(side, name) for side in value)
    return width, height


def _icon(value: str | os.PathLike[str] | bytes | Array | Texture, name: str) -> Texture:
    from PIL import Image

    from ..backends.controls import ICON_SIDE
    from ..images.decoding import decode

    if not isinstance(value, str | os.PathLike | bytes | Image.Image):
        return value if isinstance(value, Texture) else Texture(value)
    picture = decode(value, ICON_SIDE)
    drawing = picture.drawing
    return picture.frames[0] if drawing is None else drawing.texture(ICON_SIDE / max(drawing.size))


def _owner(value: Stage, name: str) -> Stage:
    if not isinstance(value, Windowed):
        raise InvalidValueError(f"{name} must be a Stage, not {value!r}")
    value._node.check_usable()
    return value


class _Owner(Property["Stage | None", "Stage | None"]):
    def store(self, state: State, value: Stage | None) -> None:
        above = value
        while above is not None:
            if above is state.owner:
                raise InvalidValueError("a stage cannot be its own owner, nor that of its owner")
            above = above.owner
        super().store(state, value)


def _tell_window(stage: Windowed) -> None:
    if (window := stage._window) is not None:
        window.controls.follow_stage()


def _theme_changed(stage: Windowed) -> None:
    stage._ask_desktop()


class Windowed(PropertyObject):
    """These properties may be set before the stage is shown. While it is, they follow what the user does."""

    __slots__ = ()
    _node: Node
    _stage_host: Host
    _frames: Frames
    _input: Dispatcher
    _sync: SceneSync
    _desktop_is_dark: bool

    fullscreen = Property(flag, False, on_change=_tell_window)
    """Whether the window fills the screen that it is on, with no frame."""
    maximized = Property(flag, False, on_change=_tell_window)
    """Whether the window is as large as the desktop allows. The desktop then decides the stage's size."""
    minimized = Property(flag, False, on_change=_tell_window)
    """Whether the window is put away in the task bar or the Dock. No frames are drawn meanwhile."""
    resizable = Property(flag, True, on_change=_tell_window)
    """Whether the user can resize the window."""
    decorated = Property(flag, True, on_change=_tell_window)
    """Whether the window has a title bar and a frame."""
    position = Property(optional(_position), None, on_change=_tell_window)
    """Where the stage's top left corner is on the desktop, in the units of `Screen`. None lets the desktop choose."""
    minimum_size = Property(optional(_limit), None, on_change=_tell_window)
    """The least width and height of the window in logical pixels, or "layout" for the least that its children need.

    None sets no limit.
    """
    maximum_size = Property(optional(_limit), None, on_change=_tell_window)
    """The greatest width and height of the window in logical pixels, or "layout" for its children's natural size.

    None sets no limit, nor does `math.inf` for one side.
    """
    icon = Property(optional(_icon), None, on_change=_tell_window)
    """The window's icon: a picture's file or bytes, a Pillow image, an array or a texture. None is the system's."""
    owner = _Owner(optional(_owner), None, on_change=_tell_window)
    """The stage of which this one is a dialog. The window stays above its owner's, and closes with it."""
    modal = Property(flag, False)
    """Whether the `owner` gets no input while this stage is shown."""
    theme = Property(converted(Theme), Theme.LIGHT, on_change=_theme_changed)
    """Whether the widgets on the stage are light or dark, or follow the desktop."""

    closed = SignalSlot[[]]()
    """Emitted when the window has closed, whether the user or the program closed it."""

    @property
    def is_shown(self) -> bool:
        """Whether the stage has a window now."""
        return self._window is not None

    @property
    def resolved_theme(self) -> Theme:
        """The theme in use, which is light or dark even if `theme` is "system". `notify("theme")` tells of changes."""
        if (theme := self.theme) is Theme.SYSTEM:
            return Theme.DARK if self._desktop_is_dark else Theme.LIGHT
        return theme

    @property
    def screen(self) -> Screen | None:
        """The screen that the window is on, or None while the stage has no window."""
        self._node.check_usable()
        return None if self._window is None else self._window.platform.screen

    @staticmethod
    def screens() -> list[Screen]:
        """Return the desktop's screens, the primary one first. Raises `ContextError` if there is no display."""
        return sorted(get_backend().screens(), key=lambda screen: not screen.is_primary)

    def show(
        self,
        *,
        position: tuple[int, int] | None = None,
        resizable: bool = True,
        vsync: bool = True,
        backend: str | None = None,
    ) -> None:
        """Open the stage's window. `run` does this, and keeps it up to date; without `run`, call `update`.

        `position` and `resizable=False` set those properties. `backend`, "pyglet" or "sdl3", is for all windows from
        now on.
        """
        self._node.check_usable()
        if position is not None:
            position = _position(position, "position")
        if backend is not None:
            from ..backends.window import choose_backend

            choose_backend(backend)
        if self._window is None:
            self.position = position or self.position
            self.resizable = self.resizable and bool(resizable)
            get_backend().prepare()
            from ..backends.window import Window

            self._ask_desktop(is_opening=True)
            self._sync.flush()
            self._frames.window = self._frames.output = Window(self._stage_host, vsync=vsync)

    def hide(self) -> None:
        """Close the window, and its dialogs. The stage is headless again, and its clock stands still."""
        self._node.check_thread()
        if (window := self._window) is not None:
            self._frames.window = self._frames.output = None
            window.close()
            if not self._node.dead:
                self._input.leave()
            if not self._node.dead:
                self.minimized = False
            self._node.emit("closed")

    @property
    def _window(self) -> Window | None:
        return self._frames.window

    def _ask_desktop(self, is_opening: bool = False) -> None:
        """A headless stage does not, so that the pictures of tests are the same on every machine."""
        if self.theme is Theme.SYSTEM and (is_opening or self._window is not None):
            from ..backends import appearance

            if _tell_stages not in appearance.listeners:
                appearance.listeners.append(_tell_stages)
            if self._desktop_is_dark != appearance.is_dark():
                self._desktop_is_dark = not self._desktop_is_dark  # type: ignore[misc]
                self._node.emit("notify theme", Theme.SYSTEM)


def _tell_stages() -> None:
    from ..backends.window import open_windows

    for window in list(open_windows):
        stage: Any = window.host.stage
        stage.post(stage._ask_desktop)
