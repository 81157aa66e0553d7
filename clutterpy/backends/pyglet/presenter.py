"""Copies finished frames to a window: only what changed, where the platform keeps the rest."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from renderlist.gl import Renderer

# A swap waits for the display's refresh and a partial copy does not, so large changes are swapped.
_LARGEST_PART = 0.5


class Presenter:
    def __init__(self, native: Any, renderer: Renderer) -> None:
        self._native, self._renderer = native, renderer
        self._copy_part = _sub_buffer_copier(native)

    def present(self, whole: bool) -> None:
        renderer, box = self._renderer, self._renderer.redrawn
        if box is None and not whole:
            return
        if box is not None and self._copy_part and renderer.options.partial_present and not whole:
            (x0, y0, x1, y1), (width, height) = box, renderer.size
            if (x1 - x0) * (y1 - y0) <= _LARGEST_PART * width * height:
                renderer.present(box)
                self._copy_part(x0, height - y1, x1 - x0, y1 - y0)
                return
        renderer.present()
        self._native.flip()


def _sub_buffer_copier(native: Any) -> Callable[[int, int, int, int], None] | None:
    context = native.context
    if sys.platform != "linux" or not context.config.glx_info.have_extension("GLX_MESA_copy_sub_buffer"):
        return None
    arguments = [ctypes.c_void_p, ctypes.c_ulong, *[ctypes.c_int] * 4]
    copy = import_module("pyglet.gl.lib").link_GLX("glXCopySubBufferMESA", None, arguments)
    return lambda *box: copy(context.x_display, context.glx_window, *box)
