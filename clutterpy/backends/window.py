"""A pyglet window that shows a stage."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

import pyglet

from renderlist import ContextError, RenderList
from renderlist.gl import Context, Renderer

from .presenter import Presenter

if TYPE_CHECKING:
    from ..stage import Stage


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))


def _open(width: int, height: int, **settings: Any) -> Any:
    if not has_display():
        raise ContextError("there is no display to open a window on: DISPLAY is not set. stage.snapshot() needs none.")
    # Otherwise importing pyglet.window opens a hidden window of its own.
    pyglet.options.shadow_window = False
    Context.release_current()
    try:
        base: Any = import_module("pyglet.window").Window

        class Native(base):  # type: ignore[misc]
            """pyglet's own projection would be set in whichever context is current, so it is left out."""

            def _create_projection(self) -> None:
                pass

            def _on_internal_resize(self, width: int, height: int) -> None:
                self.dispatch_event("on_resize", width, height)

            def _on_internal_scale(self, scale: float, dpi: int) -> None:
                self.dispatch_event("on_scale", scale, dpi)

        config = import_module("pyglet.gl").Config(
            double_buffer=True, major_version=3, minor_version=3, forward_compatible=True
        )
        return Native(width, height, config=config, visible=False, **settings)
    except Exception as error:  # pyglet has a type for each thing that can be missing
        raise ContextError(f"no OpenGL 3.3 window could be opened ({error}). Run 'clutterpy doctor'.") from error


class Window:
    def __init__(
        self, stage: Stage, render_list: RenderList, *, position: tuple[int, int] | None, resizable: bool, vsync: bool
    ) -> None:
        self._stage = stage
        size = max(round(stage.width), 1), max(round(stage.height), 1)
        self.native = native = _open(*size, caption=stage.title, resizable=resizable, vsync=vsync)
        self._context = Context(native.switch_to)
        self.renderer = Renderer(render_list, self._context)
        self._presenter = Presenter(native, self.renderer)
        self._follows_screen = "scale_factor" not in stage._node.values
        self._asked: object = None
        self._title = stage.title
        #: Whether the window system has lost what the window showed.
        self.exposed = True
        if self._follows_screen:
            stage.scale_factor = native.scale
        self.follow_stage()
        if position is not None:
            native.set_location(*position)
        native.set_visible(True)
        native.push_handlers(
            on_resize=self._resized, on_scale=self._rescaled, on_expose=self._expose, on_close=self._closing
        )

    def poll(self) -> None:
        """Handle the events that are waiting."""
        self.native.dispatch_events()

    def wake(self) -> None:
        """End `wait`, from any thread."""
        import_module("pyglet.app").platform_event_loop.notify()

    @property
    def clipboard(self) -> str:
        return str(self.native.get_clipboard_text())

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self.native.set_clipboard_text(text)

    def follow_stage(self) -> None:
        """Give the window the stage's size and title."""
        stage, native = self._stage, self.native
        if stage.title != self._title:
            self._title = stage.title
            native.set_caption(stage.title)
        if self._asked != (size := (stage.width, stage.height, stage.scale_factor)):
            self._asked = size
            # On macOS a window is measured in points, elsewhere in pixels.
            points = size[2] * native.get_size()[0] / max(native.get_framebuffer_size()[0], 1)
            native.set_size(*(max(-int((1e-6 - side * points) // 1), 1) for side in size[:2]))

    def present(self) -> None:
        self._presenter.present(whole=self.exposed)
        self.exposed = False

    def close(self) -> None:
        self._context.forget()
        self.native.close()

    def _resized(self, *_: object) -> bool:
        stage = self._stage
        width, height = self.native.get_framebuffer_size()
        self.renderer.scale = stage.scale_factor
        if (width, height) != self.renderer.size and not stage.is_destroyed:
            stage.width, stage.height = width / stage.scale_factor, height / stage.scale_factor
            self._asked = stage.width, stage.height, stage.scale_factor
        return self._expose()

    def _rescaled(self, scale: float, dpi: int) -> bool:
        if self._follows_screen:
            self._stage.scale_factor = scale
        return self._expose()

    def _expose(self) -> bool:
        self.exposed = True
        return True

    def _closing(self) -> bool:
        self._stage.hide()
        return True


def wait(timeout: float | None) -> None:
    """Sleep until a window has an event, and handle it; or until `timeout` seconds have passed."""
    import_module("pyglet.app").platform_event_loop.step(timeout)
