"""The part of SDL3 that the backend calls. `sdl.GetError` is SDL_GetError, bound on its first use."""

from __future__ import annotations

import ctypes
import os
import sys
from ctypes import c_bool, c_char_p, c_float, c_int, c_int64, c_uint32, c_uint64, c_void_p
from functools import cache
from typing import Any

from renderlist import ContextError

VARIABLE = "CLUTTERPY_SDL3"
_NAME, _FOLDERS, _ADVICE = {
    "win32": ("SDL3.dll", ["Library/bin"], "Put SDL3.dll from libsdl.org beside python.exe"),
    "darwin": ("libSDL3.0.dylib", ["lib", "/opt/homebrew/lib", "/usr/local/lib"], "Install it with brew install sdl3"),
}.get(sys.platform, ("libSDL3.so.0", ["lib"], "Install your system's package (on Debian 13, libsdl3-0)"))

_TYPES = {
    **{"v": None, "b": c_bool, "i": c_int, "u": c_uint32, "I": c_int64, "U": c_uint64},
    **{"f": c_float, "s": c_char_p, "p": c_void_p},
}
#: A letter for the result, and one for each argument.
_SIGNATURES = {
    **{"Init": "bu", "SetHint": "bss", "GetError": "s", "GetCurrentVideoDriver": "s", "free": "vp"},
    **{"PumpEvents": "v", "PeepEvents": "ipiiuu", "PushEvent": "bp", "WaitEventTimeout": "bpi", "AddEventWatch": "bpp"},
    **{"GetDisplays": "pp", "GetPrimaryDisplay": "u", "GetDisplayName": "su", "GetDisplayBounds": "bup"},
    **{"GetDisplayContentScale": "fu", "GetCurrentDisplayMode": "pu", "GetDisplayForWindow": "up"},
    **{"CreateWindow": "psiiU", "DestroyWindow": "vp", "GetWindowID": "up", "GetWindowFlags": "Up"},
    **{"GetWindowProperties": "up", "GetPointerProperty": "pusp", "GetNumberProperty": "IusI"},
    **{"CreateProperties": "u", "SetNumberProperty": "busI", "DestroyProperties": "vu"},
    **{"GetWindowSizeInPixels": "bppp", "GetWindowPosition": "bppp"},
    **{"GetWindowPixelDensity": "fp", "GetWindowDisplayScale": "fp"},
    **dict.fromkeys(("ShowWindow", "SyncWindow", "MaximizeWindow", "MinimizeWindow", "RestoreWindow"), "bp"),
    **dict.fromkeys(("SetWindowSize", "SetWindowPosition", "SetWindowMinimumSize", "SetWindowMaximumSize"), "bpii"),
    **dict.fromkeys(("SetWindowResizable", "SetWindowBordered", "SetWindowFullscreen"), "bpb"),
    **{"SetWindowTitle": "bps", "SetWindowIcon": "bpp", "SetWindowParent": "bpp"},
    **{"CreateSurfaceFrom": "piiupi", "DestroySurface": "vp"},
    **{"CreateSystemCursor": "pi", "SetCursor": "bp", "ShowCursor": "b", "HideCursor": "b", "GetMouseState": "upp"},
    **{"GetClipboardText": "p", "SetClipboardText": "bs", "GetKeyFromScancode": "uiub"},
    **{"StartTextInputWithProperties": "bpu", "StopTextInput": "bp", "SetTextInputArea": "bppi"},
    **{"SetX11EventHook": "vpp", "ClearComposition": "bp", "GetModState": "u"},
    **{"GL_SetAttribute": "bii", "GL_CreateContext": "pp", "GL_DestroyContext": "bp", "GL_MakeCurrent": "bpp"},
    **{"GL_SetSwapInterval": "bi", "GL_SwapWindow": "bp", "GL_GetProcAddress": "ps"},
}


@cache
def load() -> ctypes.CDLL:
    """The library that CLUTTERPY_SDL3 names; or else that of a conda environment, or the system's."""
    near = [path for folder in _FOLDERS if os.path.exists(path := os.path.join(sys.prefix, folder, _NAME))]
    try:
        # Windows searches PATH only with this mode.
        return ctypes.CDLL(os.environ.get(VARIABLE) or [*near, _NAME][0], winmode=0)
    except OSError as error:
        raise ContextError(
            f"the sdl3 backend needs the SDL3 library ({error}). {_ADVICE}, or conda-forge's sdl3, "
            f"or set {VARIABLE} to the library's file."
        ) from error


class _Library:
    def __getattr__(self, name: str) -> Any:
        if name not in _SIGNATURES:
            raise AttributeError(name)
        try:
            function = getattr(load(), f"SDL_{name}")
        except AttributeError:
            raise ContextError(f"the library has no SDL_{name}: the sdl3 backend needs SDL 3.2 or later") from None
        function.restype, *arguments = (_TYPES[letter] for letter in _SIGNATURES[name])
        function.argtypes = arguments
        setattr(self, name, function)
        return function


sdl: Any = _Library()


def last_error() -> str:
    return str(sdl.GetError().decode(errors="replace").rstrip("."))


def encoded(text: str) -> bytes:
    return text.replace("\0", "").encode(errors="replace")
