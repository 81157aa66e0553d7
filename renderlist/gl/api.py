"""OpenGL's functions and constants, as attributes of `GL`; and one clear message if the library is missing.

PyOpenGL finds the library, but importing its bindings would be a fifth of a program's start-up. So the functions in
`signatures` are bound here, each on its first use, and take the arguments that PyOpenGL's do. Any other name is
PyOpenGL's own.
"""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_uint, c_void_p, create_string_buffer
from functools import cache, partial
from importlib import import_module
from typing import Any

import numpy as np

from ..base.errors import ContextError
from . import constants
from .signatures import ARGUMENTS, OBJECTS, RESULTS

_ADVICE = {
    "win32": "Install the driver from the GPU's maker. In a virtual machine or a remote session, put Mesa's "
    "opengl32.dll beside python.exe.",
    "darwin": "Every Mac since 2011 has it; a virtual machine needs graphics acceleration turned on.",
    "linux": "On Debian or Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri. "
    "Elsewhere, install Mesa or the GPU's driver.",
}
ADVICE = f"renderlist needs OpenGL 3.3 or OpenGL ES 3.0. {_ADVICE.get(sys.platform, _ADVICE['linux'])}"
#: The longest name that GLSL allows, with room for an index after it.
_LONGEST_NAME = 1040

try:
    import OpenGL.platform

    PLATFORM: Any = OpenGL.platform.PLATFORM
    if PLATFORM.GL is None:
        raise ImportError("the library was not found")
except (ImportError, AttributeError, OSError) as error:
    raise ContextError(f"OpenGL could not be loaded ({error}). {ADVICE}") from error


class GLError(RuntimeError):
    """OpenGL refused a call. `err` is its code for the reason."""

    def __init__(self, function: str, err: int) -> None:
        super().__init__(f"{function} failed with error {err:#06x}")
        self.err = err


class ContextLostError(ContextError):
    """The GPU was reset or taken away, and the context's objects are gone."""


def pyopengl(module: str) -> Any:
    """Import a module of PyOpenGL's bindings."""
    found = import_module(f"OpenGL.{module}")
    # Without its accelerator PyOpenGL keeps the ImportError, whose traceback would keep every caller's variables.
    if (kept := getattr(sys.modules.get("OpenGL._dispatch"), "_IMPORT_ERROR", None)) is not None:
        kept.__traceback__ = None
    return found


def _failure(function: str, code: int) -> Exception:
    return ContextLostError("the GL context was lost") if code == constants.GL_CONTEXT_LOST else GLError(function, code)


@cache
def _bound(name: str) -> Any:
    """The C function, which raises `GLError` if it fails."""
    exported = getattr(PLATFORM.GL, name, None)
    address = ctypes.cast(exported or PLATFORM.getExtensionProcedure(name.encode()), c_void_p).value
    if not address:
        raise ContextError(f"this driver has no {name}. {ADVICE}")
    function = PLATFORM.functionTypeFor(PLATFORM.GL)(RESULTS.get(name), *ARGUMENTS[name])(address)
    if name != "glGetError":
        get_error = _bound("glGetError")

        def check(result: object, *_: object) -> object:
            if code := get_error():
                raise _failure(name, code)
            return result

        function.errcheck = check
    return function


def _generate(function: str, count: int) -> Any:
    names = np.zeros(count, np.uint32)
    _bound(function)(count, names)
    return int(names[0]) if count == 1 else names


def _integer(function: str, *arguments: int) -> int:
    values = (c_int * 4)()  # a box is the most that is asked for by mistake
    _bound(function)(*arguments, values)
    return int(values[0])


def _log(kind: str, name: int) -> bytes:
    text = create_string_buffer(_integer(f"glGet{kind}iv", name, constants.GL_INFO_LOG_LENGTH) + 1)
    _bound(f"glGet{kind}InfoLog")(name, len(text), None, text)
    return text.value


def _active_uniform(program: int, index: int) -> tuple[bytes, int, int]:
    name, size, kind = create_string_buffer(_LONGEST_NAME), c_int(), c_uint()
    _bound("glGetActiveUniform")(program, index, len(name), None, byref(size), byref(kind), name)
    return name.value, size.value, kind.value


def _uniform_location(program: int, name: str | bytes) -> int:
    return int(_bound("glGetUniformLocation")(program, name.encode() if isinstance(name, str) else name))


def _shader_source(shader: int, source: str) -> None:
    text = source.encode()
    _bound("glShaderSource")(shader, 1, byref(c_char_p(text)), byref(c_int(len(text))))


#: The functions that take strings, or return what C writes through a pointer.
_WRAPPED: dict[str, Callable[..., Any]] = {
    **{f"glGen{kind}": partial(_generate, f"glGen{kind}") for kind in OBJECTS},
    **{name: partial(_integer, name) for name in ("glGetIntegerv", "glGetProgramiv", "glGetShaderiv")},
    "glGetActiveUniform": _active_uniform,
    "glGetProgramInfoLog": partial(_log, "Program"),
    "glGetShaderInfoLog": partial(_log, "Shader"),
    "glGetUniformLocation": _uniform_location,
    "glShaderSource": _shader_source,
}


class _Api:
    def __init__(self) -> None:
        vars(self).update({name: value for name, value in vars(constants).items() if name.startswith("GL_")})
        vars(self).update(_WRAPPED, GLError=GLError)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith(("gl", "GL_")):
            raise AttributeError(name)
        found = vars(self)[name] = _bound(name) if name in ARGUMENTS else getattr(pyopengl("GL"), name)
        return found


GL: Any = _Api()


def reraise_interrupt(error: BaseException) -> None:
    """ctypes turns what is raised during the conversion of an argument into an error that keeps only its name."""
    for kind in (KeyboardInterrupt, MemoryError):
        if isinstance(error, ctypes.ArgumentError) and kind.__name__ in str(error):
            raise kind from error
