"""What pyglet's X11 window needs before a toolkit can rely on it. Each override says what it puts right."""

from __future__ import annotations

import ctypes
import select
import time
from importlib import import_module
from typing import Any

from .xim import InputMethod
from .xinput import listen_for_touches

xlib: Any = import_module("pyglet.libs.x11.xlib")

_ATOM = 4
_LEFT_TAB, _TAB = 0xFE20, 0xFF09
#: Seconds to wait for the program that owns the clipboard, and the most bytes to take from it.
_PATIENCE, _LONGEST_PASTE = 2.0, 64 << 20


class X11Fixes:
    """Mixed in ahead of `pyglet.window.xlib.XlibWindow`."""

    pressed_keys: set[int]
    #: The symbol that each key code was pressed as, so that its release has the same.
    _symbols_down: dict[int, int]

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        self._symbols_down = {}
        super().__init__(*args, **kwargs)
        self.input_method = InputMethod(self)
        listen_for_touches(self)

    def _map(self: Any) -> None:
        """pyglet waits for the window by throwing events away, those of other windows too."""
        xlib.XSelectInput(self._x_display, self._window, self._default_event_mask)
        xlib.XMapRaised(self._x_display, self._window)
        xlib.XSync(self._x_display, False)
        self._mapped = True

    def _unmap(self) -> None:
        """The same; and a window is only unmapped to be destroyed."""

    def close(self: Any) -> None:
        """With no window left, nothing else would send the request."""
        if self._window:
            self.input_method.close()
            super().close()  # type: ignore[misc]
            xlib.XSync(self._x_display, False)

    def renew_context(self: Any) -> None:
        self.context.renew()

    def dispatch_events(self: Any) -> None:
        """pyglet takes keys before earlier clicks, and leaves requests for the clipboard unanswered."""
        self.display.select()
        self.input_method.tell_caret()

    def dispatch_platform_event(self: Any, event: Any) -> None:
        if event.type == xlib.SelectionRequest:
            self._give_clipboard(event.xselectionrequest)
        else:
            super().dispatch_platform_event(event)  # type: ignore[misc]

    def dispatch_platform_event_view(self: Any, event: Any) -> None:
        """pyglet gives no modifiers with motion and scrolling."""
        if event.type == xlib.LeaveNotify and event.xcrossing.mode == xlib.NotifyGrab and event.xcrossing.state >> 8:
            return  # a window manager is looking at the press, and will pass it on
        if event.type in (xlib.MotionNotify, xlib.ButtonPress):
            self.dispatch_event("on_modifiers", self._translate_modifiers(event.xbutton.state))
        super().dispatch_platform_event_view(event)  # type: ignore[misc]

    def _event_text_symbol(self: Any, event: Any) -> tuple[str | None, int | None]:
        """pyglet drops repeats, reports the keys of a composition, and fails on text of several characters."""
        self.pressed_keys = set()
        key, symbol, buffer = event.xkey, xlib.KeySym(), ctypes.create_string_buffer(256)
        code = key.keycode
        xlib.XLookupString(key, buffer, len(buffer), ctypes.byref(symbol), None)
        self.input_method.tell_caret(key_follows=True)
        plain, composing = symbol.value, xlib.XFilterEvent(event, self._window)
        if event.type == xlib.KeyRelease:
            return None, self._symbols_down.pop(code, None)
        if composing:
            return None, None
        text, status = "", ctypes.c_int()
        if self._x_ic:
            size = xlib.Xutf8LookupString(self._x_ic, key, buffer, len(buffer), ctypes.byref(symbol), status)
            if status.value == xlib.XBufferOverflow:  # an input method can commit a whole paragraph
                buffer = ctypes.create_string_buffer(size + 1)
                size = xlib.Xutf8LookupString(self._x_ic, key, buffer, len(buffer), ctypes.byref(symbol), status)
            text = buffer.raw[:size].decode(errors="replace")
        if not code:  # the result of a composition
            # pyglet would drop it under Ctrl or Alt, which may be what made the input method commit.
            self.dispatch_event("on_modifiers", 0)
            self.dispatch_event("on_text", text)
            return None, None
        if plain == _LEFT_TAB:
            plain = _TAB
        elif 0xFF < plain < 0xFD00 or plain > 0xFFFF:
            # Shortcuts are written in Latin letters, so under another script the key takes a Latin layout's name.
            others = (xlib.XKeycodeToKeysym(self._x_display, code, column) for column in (0, 2, 4, 6))
            plain = next((other for other in others if 0x20 < other < 0x7F), plain)
        return text, self._symbols_down.setdefault(code, plain)

    def forget_keys(self: Any) -> None:
        self._symbols_down.clear()

    def _event_drag_enter(self: Any, event: Any) -> None:
        """pyglet fails on a source that offers three types or fewer."""
        source, flags, *offered = event.xclient.data.l
        self._xdnd_source, self._xdnd_version, self._xdnd_format = source, flags >> 24, None
        files = self._xdnd_atoms["text/uri-list"]
        if flags & 1:
            data, count, _ = self.get_single_property(source, self._xdnd_atoms["XdndTypeList"], _ATOM)
            offered = ctypes.cast(data, ctypes.POINTER(xlib.Atom))[:count]
            xlib.XFree(data)
        if files in offered:
            self._xdnd_format = files

    def _event_drag_drop(self: Any, event: Any) -> None:
        """pyglet fails on a drop that is not of files."""
        if self._xdnd_format:
            super()._event_drag_drop(event)  # type: ignore[misc]
        else:
            self.finish_drop(accepted=False)

    def finish_drop(self: Any, accepted: bool) -> None:
        """pyglet tells the root window, so the source goes on waiting."""
        reply = xlib.XEvent()
        message = reply.xclient
        message.type, message.window, message.format = xlib.ClientMessage, self._xdnd_source, 32
        message.message_type = self._xdnd_atoms["XdndFinished"]
        message.data.l[:3] = self._window, accepted, self._xdnd_atoms["XdndActionCopy"] * accepted
        if self._xdnd_source:
            xlib.XSendEvent(self._x_display, self._xdnd_source, False, 0, ctypes.byref(reply))

    def set_clipboard_text(self: Any, text: str) -> None:
        xlib.XSetSelectionOwner(self._x_display, self._clipboard_atom, self._window, xlib.CurrentTime)
        xlib.XSync(self._x_display, False)
        self._copied = text

    def get_clipboard_text(self: Any) -> str:
        """pyglet spins for ever if the owner is silent or another of our windows, and cannot take long text."""
        display, atom = self._x_display, self._clipboard_atom
        owner = xlib.XGetSelectionOwner(display, atom)
        if not owner:
            return ""
        if (ours := self.display._window_map.get(owner)) is not None:
            return str(getattr(ours.__self__, "_copied", ""))
        xlib.XConvertSelection(display, atom, self._utf8_atom, atom, self._window, xlib.CurrentTime)
        reply = self._await(xlib.SelectionNotify)
        if reply is None or not reply.xselection.property:
            return ""
        kind, data = self._take_property()
        if kind == self._incr_atom:
            data = bytearray()
            while len(data) < _LONGEST_PASTE and self._await(xlib.PropertyNotify) is not None:
                kind, piece = self._take_property()
                if kind and not piece:
                    break
                data += piece
        return str(data.decode(errors="replace"))

    def _take_property(self: Any) -> tuple[int, bytes]:
        data, size, kind = self.get_single_property(self._window, self._clipboard_atom, xlib.AnyPropertyType)
        content = ctypes.string_at(data, size) if data else b""
        xlib.XFree(data)
        if kind:
            xlib.XDeleteProperty(self._x_display, self._window, self._clipboard_atom)
        return kind, content

    def _await(self: Any, kind: int) -> Any:
        event, deadline = xlib.XEvent(), time.monotonic() + _PATIENCE
        while not xlib.XCheckTypedWindowEvent(self._x_display, self._window, kind, ctypes.byref(event)):
            if (left := deadline - time.monotonic()) <= 0:
                return None
            select.select([self.display], [], [], left)
        return event

    def _give_clipboard(self: Any, request: Any) -> None:
        """pyglet counts characters as bytes, which cuts text short."""
        reply = xlib.XEvent()
        answer = reply.xselection
        answer.type, answer.requestor, answer.time = xlib.SelectionNotify, request.requestor, request.time
        answer.selection, answer.target = request.selection, request.target
        content: Any = None
        if request.target == self._target_atom:
            kind, bits, content = _ATOM, 32, (xlib.Atom * 2)(self._target_atom, self._utf8_atom)
        elif request.target == self._utf8_atom:
            data = getattr(self, "_copied", "").encode(errors="replace")
            if len(data) < 4 * xlib.XExtendedMaxRequestSize(self._x_display) - 64:
                kind, bits, content = self._utf8_atom, 8, (ctypes.c_ubyte * len(data)).from_buffer_copy(data)
        if content is not None:
            answer.property = request.property or request.target
            pointer = ctypes.cast(content, ctypes.POINTER(ctypes.c_ubyte))
            xlib.XChangeProperty(
                self._x_display, request.requestor, answer.property, kind, bits, 0, pointer, len(content)
            )
        xlib.XSendEvent(self._x_display, request.requestor, False, 0, ctypes.byref(reply))
        xlib.XFlush(self._x_display)
