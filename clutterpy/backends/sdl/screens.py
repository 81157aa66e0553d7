"""SDL's displays."""

from __future__ import annotations

import ctypes
import struct

from ...core.platform import Screen
from .library import sdl

#: SDL_DisplayMode, as far as its pixel density and its refresh rate.
_MODE = struct.Struct("16xff")


def screens() -> list[Screen]:
    address = sdl.GetDisplays(ctypes.byref(count := ctypes.c_int()))
    displays = list((ctypes.c_uint32 * count.value).from_address(address)) if address else []
    sdl.free(address)
    return [screen_of(display) for display in displays]


def screen_of(display: int) -> Screen:
    sdl.GetDisplayBounds(display, box := (ctypes.c_int * 4)())
    mode = sdl.GetCurrentDisplayMode(display)
    density, rate = _MODE.unpack(ctypes.string_at(mode, _MODE.size)) if mode else (1.0, 0.0)
    name, scale = (sdl.GetDisplayName(display) or b"").decode(errors="replace"), sdl.GetDisplayContentScale(display)
    x, y, width, height = box
    return Screen(name, x, y, width, height, scale * density, rate or None, display == sdl.GetPrimaryDisplay())
