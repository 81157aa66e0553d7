"""Loads PyOpenGL, and turns a missing library into one clear message."""

from __future__ import annotations

import ctypes
from typing import Any

from ..base.errors import ContextError

ADVICE = (
    "renderlist needs OpenGL 3.3. On Debian or Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri. "
    "Elsewhere, install Mesa or the GPU's driver."
)

try:
    import OpenGL.dispatch
    import OpenGL.GL
    import OpenGL.platform
    import OpenGL.raw.GL.VERSION.GL_1_1
except (ImportError, AttributeError, OSError) as error:
    raise ContextError(f"OpenGL could not be loaded ({error}). {ADVICE}") from error

# Without its accelerator PyOpenGL keeps the ImportError, whose traceback would keep every caller's variables for ever.
if (_kept := getattr(getattr(OpenGL, "_dispatch", None), "_IMPORT_ERROR", None)) is not None:
    _kept.__traceback__ = None

# PyOpenGL's stubs do not admit numpy arrays or numpy integers.
GL: Any = OpenGL.GL
#: For hot calls that take pointers: these skip the array conversion.
RAW: Any = OpenGL.raw.GL.VERSION.GL_1_1
PLATFORM: Any = OpenGL.platform.PLATFORM
dispatch: Any = OpenGL.dispatch


def reraise_interrupt(error: BaseException) -> None:
    """ctypes turns a Ctrl-C during the conversion of an argument into an error that keeps only its name."""
    if isinstance(error, ctypes.ArgumentError) and "KeyboardInterrupt" in str(error):
        raise KeyboardInterrupt from error
