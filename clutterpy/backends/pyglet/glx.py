"""Hands pyglet a context that `driver` has made."""

from __future__ import annotations

from ctypes import cast
from typing import Any

from pyglet.display.xlib import XlibCanvas
from pyglet.gl import glx, glx_info
from pyglet.gl.xlib import XlibContext, XlibDisplayConfig

from .driver import Made, make_context


class Context(XlibContext):  # type: ignore[misc]
    def __init__(self, screen: Any, wanted: Any, made: Made) -> None:
        self._made, connection = made, screen.display
        info, format = glx_info.GLXInfo(connection._display), cast(made.format, glx.GLXFBConfig)
        config = XlibDisplayConfig(XlibCanvas(connection, None), info, format, wanted)
        config.screen = screen
        super().__init__(config, None)

    def renew(self) -> None:
        if context := make_context(self.config.screen.display, self._made.format, self._made.is_es):
            glx.glXDestroyContext(self.x_display, self.glx_context)  # type: ignore[has-type]
            self.glx_context = cast(context, glx.GLXContext)

    def _create_glx_context(self, share: None) -> Any:
        return cast(self._made.context, glx.GLXContext)
