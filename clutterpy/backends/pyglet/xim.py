"""Input methods on X11, through the XIM server that XMODIFIERS names.

pyglet's own input context knows only dead keys and Compose. It stays in use while no text is wanted, and when the
server is missing or dies.
"""

from __future__ import annotations

import ctypes
from ctypes import POINTER, byref, c_int, c_ulong, c_ushort, c_void_p
from functools import cache
from importlib import import_module
from time import perf_counter
from typing import Any

xlib: Any = import_module("pyglet.libs.x11.xlib")

#: Who shows the pre-edit, the best first: we do; the server does, at the caret; the server does, where it likes.
_IN_PLACE, _AT_CARET, _ELSEWHERE = 0x2, 0x4, 0x8
_NO_STATUS = 0x400, 0x800
#: The feedbacks that mark the clause being converted: reverse and highlight.
_CONVERTING = 0b101
_ABSOLUTE_CARET = 10
#: Seconds within which a server answers a key.
_ANSWER_TIME = 0.05
_Handler = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, c_void_p)


class _Callback(ctypes.Structure):
    _fields_ = ("data", c_void_p), ("handler", _Handler)


class _Styles(ctypes.Structure):
    _fields_ = ("count", c_ushort), ("styles", POINTER(c_ulong))


class _Text(ctypes.Structure):
    _fields_ = ("length", c_ushort), ("feedback", POINTER(c_ulong)), ("is_wide", c_int), ("string", c_void_p)


class _Change(ctypes.Structure):
    _fields_ = ("caret", c_int), ("first", c_int), ("length", c_int), ("text", POINTER(_Text))


@cache
def _library() -> Any:
    """A handle of our own, since pyglet declares these functions for its arguments alone."""
    library = ctypes.CDLL("libX11.so.6")
    for name in ("XOpenIM", "XCreateIC", "XVaCreateNestedList", "Xutf8ResetIC"):
        getattr(library, name).restype = c_void_p
    return library


class InputMethod:
    def __init__(self, window: Any) -> None:
        self._window, self._plain = window, window._x_ic
        self._server = self._context = c_void_p()
        self._caret: tuple[int, int, int, int] | None = None
        self._has_moved, self._busy_until = False, 0.0
        #: The pre-edit's characters, each with its feedback.
        self._preedit: list[tuple[str, int]] = []
        self._callbacks: dict[str, _Callback] = {}

    def place(self, caret: tuple[int, int, int, int] | None) -> None:
        """Compose beside the caret; with None, stop."""
        if caret is None:
            self.discard()
        is_starting, self._caret = self._caret is None, caret
        if caret is not None and is_starting and not self._context:
            self._connect()
        if self._context:
            self._has_moved = caret is not None
            self._use(self._plain if caret is None else ctypes.cast(self._context, xlib.XIC))
            self.tell_caret()

    def tell_caret(self, key_follows: bool = False) -> None:
        """Not while the server is answering keys: what Xlib hears while it waits for this call, it queues backwards."""
        window, now = self._window, perf_counter()
        if self._has_moved and self._context and self._caret and now > self._busy_until and not window.display.poll():
            x, y, _, height = self._caret
            self._has_moved, spot = False, xlib.XPoint(x, min(y + height, 32767))
            attributes = c_void_p(_library().XVaCreateNestedList(0, b"spotLocation", byref(spot), None))
            _library().XSetICValues(self._context, b"preeditAttributes", attributes, None)
            xlib.XFree(attributes)
        if key_follows:
            self._busy_until = now + _ANSWER_TIME

    def discard(self) -> None:
        """A server may answer by committing the text, which the stage has done already."""
        window, event = self._window, xlib.XEvent()
        if self._context and window._x_ic is not self._plain:
            xlib.XFree(_library().Xutf8ResetIC(self._context))
            self._preedit = []
            while window.display.poll():
                xlib.XPeekEvent(window._x_display, event)
                if event.type != xlib.KeyPress or event.xkey.keycode:
                    break
                xlib.XNextEvent(window._x_display, event)
                xlib.XFilterEvent(event, window._window)
                text = ctypes.create_string_buffer(4096)
                xlib.Xutf8LookupString(window._x_ic, event.xkey, text, len(text), None, c_int())

    def close(self) -> None:
        self._use(self._plain)
        context, server = self._context, self._server
        self._server, self._context, self._caret = c_void_p(), c_void_p(), None
        if context:
            _library().XDestroyIC(context)
        if server:
            _library().XCloseIM(server)

    def _use(self, context: Any) -> None:
        window = self._window
        if context and ctypes.cast(context, c_void_p).value != ctypes.cast(window._x_ic, c_void_p).value:
            xlib.XUnsetICFocus(window._x_ic)
            window._x_ic = context
            if window._active:
                xlib.XSetICFocus(context)

    def _connect(self) -> None:
        if not self._plain:
            return
        library, offered = _library(), POINTER(_Styles)()
        library.XSetLocaleModifiers(b"")
        self._server = server = c_void_p(library.XOpenIM(self._window._x_display, None, None, None))
        if not server:
            return
        library.XSetIMValues(server, b"destroyCallback", self._callback(self._died), None)
        library.XGetIMValues(server, b"queryInputStyle", byref(offered), None)
        styles = offered[0].styles[: offered[0].count] if offered else []
        xlib.XFree(offered)
        for style in (who | status for who in (_IN_PLACE, _AT_CARET, _ELSEWHERE) for status in _NO_STATUS):
            if style in styles and not self._context:
                self._context = self._create(style)
        if not self._context:
            self.close()

    def _create(self, style: int) -> c_void_p:
        library, window, spot = _library(), c_ulong(self._window._window), xlib.XPoint()
        pairs: list[Any] = [b"spotLocation", byref(spot)] if style & _AT_CARET else []
        if style & _IN_PLACE:
            for name, handler in {
                "Start": self._started,
                "Done": self._ended,
                "Draw": self._drawn,
                "Caret": self._moved,
            }.items():
                pairs += f"preedit{name}Callback".encode(), self._callback(handler)
        attributes = c_void_p(library.XVaCreateNestedList(0, *pairs, None))
        values = [b"inputStyle", c_ulong(style), b"clientWindow", window, b"focusWindow", window]
        context = library.XCreateIC(self._server, *values, b"preeditAttributes" if pairs else None, attributes, None)
        xlib.XFree(attributes)
        return c_void_p(context)

    def _callback(self, method: Any) -> Any:
        callback = _Callback(None, _Handler(lambda source, _, data: method(data) or 0))
        return byref(self._callbacks.setdefault(method.__name__, callback))

    def _died(self, _: int) -> None:
        """Xlib has freed the server's context. The next field that takes the focus looks for another server."""
        if self._server:
            self._server, self._context, self._window._x_ic = c_void_p(), c_void_p(), self._plain
            xlib.XSetICFocus(self._plain)
            self._ended(0)

    def _started(self, _: int) -> int:
        return -1  # there is no limit to the length

    def _ended(self, _: int) -> None:
        self._preedit = []
        self._tell(0)

    def _drawn(self, address: int) -> None:
        change, new = _Change.from_address(address), []
        old = slice(change.first, change.first + change.length)
        if change.text:
            text = change.text[0]
            if not text.string:  # only the feedback changes
                old = slice(change.first, change.first + text.length)
                characters = "".join(character for character, _ in self._preedit[old])
            elif text.is_wide:
                characters = ctypes.wstring_at(text.string, text.length)
            else:
                characters = ctypes.string_at(text.string).decode(errors="replace")
            marks = text.feedback[: text.length] if text.feedback else []
            new = list(zip(characters, marks + [0] * len(characters), strict=False))
        self._preedit[old] = new
        self._tell(change.caret)

    def _moved(self, address: int) -> None:
        position, direction = (c_int * 2).from_address(address)
        if direction == _ABSOLUTE_CARET:
            self._tell(position)

    def _tell(self, caret: int) -> None:
        marked = [index for index, (_, mark) in enumerate(self._preedit) if mark & _CONVERTING]
        text = "".join(character for character, _ in self._preedit)
        self._window.dispatch_event("on_preedit", text, max(caret, 0), (marked[0], marked[-1] + 1) if marked else None)
