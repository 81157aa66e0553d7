"""Input methods on Windows. The stage shows the pre-edit, and the system only the candidates."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .win32_api import imm32, user32

_START, _END, _COMPOSITION, _SET_CONTEXT = 0x10D, 0x10E, 0x10F, 0x281
#: The parts of a composition.
_PREEDIT, _ATTRIBUTES, _CARET, _RESULT = 0x8, 0x10, 0x80, 0x800
#: The attributes of the clause that is being converted.
_TARGET = 1, 3
_SHOW_PREEDIT, _DEFAULT_CONTEXT, _AT_POINT, _BESIDE_BOX = 1 << 31, 0x10, 0x2, 0x80
_NOTIFY_COMPOSITION, _CANCEL = 0x15, 4


class InputMethod:
    def __init__(self, window: Any) -> None:
        self._window = window
        self._caret: tuple[int, int, int, int] | None = None
        self._is_discarding = False
        self.handlers = {_START: self._started, _END: self._ended, _COMPOSITION: self._changed, _SET_CONTEXT: self._set}

    def place(self, caret: tuple[int, int, int, int] | None) -> None:
        """Compose beside the caret; with None, stop."""
        if caret is None or self._caret is None:
            imm32.ImmAssociateContextEx(self._window._hwnd, None, 0 if caret is None else _DEFAULT_CONTEXT)
        self._caret = caret
        if caret is not None:
            x, y, width, height = caret
            place = x, y, x, y, x + width, y + height
            with self._context() as context:
                # Some input methods go by the one, and some by the other.
                imm32.ImmSetCandidateWindow(context, (ctypes.c_int * 8)(0, _BESIDE_BOX, *place))
                imm32.ImmSetCompositionWindow(context, (ctypes.c_int * 7)(_AT_POINT, *place))

    def discard(self) -> None:
        """Korean input methods answer by committing the text, which the stage has done already."""
        try:
            self._is_discarding = True
            with self._context() as context:
                imm32.ImmNotifyIME(context, _NOTIFY_COMPOSITION, _CANCEL, 0)
        finally:
            self._is_discarding = False

    @contextmanager
    def _context(self) -> Iterator[int]:
        context = imm32.ImmGetContext(self._window._hwnd)
        try:
            yield context
        finally:
            imm32.ImmReleaseContext(self._window._hwnd, context)

    def _set(self, message: int, is_active: int, parts: int) -> int:
        return int(user32.DefWindowProcW(self._window._hwnd, message, is_active, parts & 0xFFFFFFFF & ~_SHOW_PREEDIT))

    def _started(self, *_: int) -> int:
        self.place(self._caret)
        return 0

    def _ended(self, *_: int) -> int:
        self._window.dispatch_event("on_preedit", "")
        return 0

    def _changed(self, message: int, _: int, parts: int) -> int:
        if self._is_discarding:
            return 0
        with self._context() as context:
            if parts & _RESULT:
                self._ended()
                self._window.dispatch_event("on_text", _text(_read(context, _RESULT)))
            units = _read(context, _PREEDIT) if parts & _PREEDIT or not parts & _RESULT else b""
            marked = [index for index, mark in enumerate(_read(context, _ATTRIBUTES)) if mark in _TARGET]
            caret = imm32.ImmGetCompositionStringW(context, _CARET, None, 0) if parts & _CARET else -1

        def offset(unit: int) -> int:
            return len(_text(units[: 2 * unit]))

        clause = (offset(marked[0]), offset(marked[-1] + 1)) if marked else None
        self._window.dispatch_event("on_preedit", _text(units), offset(caret) if caret >= 0 else None, clause)
        return 0


def _read(context: int, part: int) -> bytes:
    buffer = ctypes.create_string_buffer(max(imm32.ImmGetCompositionStringW(context, part, None, 0), 0))
    imm32.ImmGetCompositionStringW(context, part, buffer, len(buffer))
    return buffer.raw


def _text(units: bytes) -> str:
    return units.decode("utf-16-le", "replace")
