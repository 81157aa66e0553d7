"""Windows' own functions. The handles are ours, since pyglet declares the shared ones for its arguments alone."""

from __future__ import annotations

import ctypes
from ctypes import c_int, c_size_t, c_ssize_t, c_uint, c_void_p
from typing import Any

_TYPES = {"p": c_void_p, "i": c_int, "u": c_uint, "n": c_ssize_t, "z": c_size_t}


def _library(name: str, **signatures: str) -> Any:
    """A signature has a letter of `_TYPES` for the result, and one for each argument."""
    library = vars(ctypes)["WinDLL"](name)
    for function, signature in signatures.items():
        bound = getattr(library, function)
        bound.restype, *arguments = (_TYPES[letter] for letter in signature)
        bound.argtypes = arguments
    return library


user32 = _library(
    "user32",
    ClientToScreen="ipp",
    CloseClipboard="i",
    CreateIcon="ppiiuupp",
    DefWindowProcW="npuzn",
    DestroyIcon="ip",
    EmptyClipboard="i",
    GetClipboardData="pu",
    GetKeyState="ii",
    GetPointerType="iup",
    GetWindowLongW="upi",
    GetWindowPlacement="ipp",
    IsIconic="ip",
    IsZoomed="ip",
    KillTimer="ipz",
    OpenClipboard="ip",
    ScreenToClient="ipp",
    SendMessageW="npuzp",
    SetClipboardData="pup",
    SetTimer="zpzup",
    SetWindowLongPtrW="npip",
    SetWindowLongW="ipiu",
    SetWindowPlacement="ipp",
    SetWindowPos="ippiiiiu",
    ShowWindow="ipi",
    ToUnicode="iuuppiu",
)
kernel32 = _library("kernel32", GlobalAlloc="puz", GlobalLock="pp", GlobalSize="zp", GlobalUnlock="ip")
opengl32 = _library("opengl32", wglCreateContext="pp", wglDeleteContext="ip", wglGetProcAddress="pp")
imm32 = _library(
    "imm32",
    ImmAssociateContextEx="ippu",
    ImmGetCompositionStringW="ipupu",
    ImmGetContext="pp",
    ImmNotifyIME="ipuuu",
    ImmReleaseContext="ipp",
    ImmSetCandidateWindow="ipp",
    ImmSetCompositionWindow="ipp",
)


def signed(word: int) -> int:
    """The low 16 bits of a message's argument."""
    return ctypes.c_short(word & 0xFFFF).value
