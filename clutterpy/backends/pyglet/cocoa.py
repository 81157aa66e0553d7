"""What pyglet's window on macOS needs before a toolkit can rely on it. `Translator` puts its keys and wheel right."""

from __future__ import annotations

import ctypes
import io
from functools import cache
from importlib import import_module
from typing import Any

from renderlist.base.geometry import Array

from ...core.platform import Limits, WindowState
from ..pump import pump
from ..queue import NOTCH
from .cocoa_loop import loop

cocoa: Any = import_module("pyglet.libs.darwin.cocoapy")

#: Bits of a window's style.
_TITLED, _CLOSABLE, _MINIATURIZABLE, _RESIZABLE, _FULLSCREEN = 1, 2, 4, 8, 1 << 14
_MAY_FILL_SCREEN, _ABOVE, _LARGEST = 1 << 7, 1, (1e6, 1e6)


@cache
def _extend_views() -> None:
    """Gives pyglet's views the methods for a pinch and for pre-edit, which they lack."""
    views = import_module("pyglet.window.cocoa.pyglet_view")
    texts = import_module("pyglet.window.cocoa.pyglet_textview").PygletTextView_Implementation.PygletTextView

    @views.PygletView_Implementation.PygletView.method("v@")  # type: ignore[untyped-decorator]
    def magnifyWithEvent_(view: Any, event: Any) -> None:
        view._window.dispatch_event("on_magnify", *views.getMousePosition(view, event), 1 + event.magnification())

    @texts.method(b"v@" + 2 * cocoa.NSRangeEncoding)  # type: ignore[untyped-decorator]
    def setMarkedText_selectedRange_replacementRange_(view: Any, text: Any, selected: Any, replaced: Any) -> None:
        # The unseen text view holds the text too, and so answers the input method's questions about it.
        selector, types = "setMarkedText:selectedRange:replacementRange:", [ctypes.c_void_p, *[cocoa.NSRange] * 2]
        cocoa.send_super(view, selector, text, selected, replaced, superclass_name="NSTextView", argtypes=types)
        whole = cocoa.cfstring_to_string(view.string()) or ""
        units = whole.encode("utf-16-le")
        ends = selected.location, selected.location + selected.length
        start, end = (len(units[: 2 * unit].decode("utf-16-le", "replace")) for unit in ends)
        view._window.dispatch_event("on_preedit", whole, end, (start, end))


class InputMethod:
    def __init__(self, window: Any) -> None:
        self._window, self._view = window, window._nsview._textview
        self._view.setAlphaValue_(0.0)
        self._view.setAccessibilityElement_(False)

    def place(self, caret: tuple[int, int, int, int] | None) -> None:
        """Compose beside the caret; with None, take only the keyboard's Latin letters."""
        latin = ctypes.c_void_p.in_dll(cocoa.appkit, "NSAllRomanInputSourcesLocaleIdentifier")
        allowed = cocoa.ObjCClass("NSArray").arrayWithObject_(latin) if caret is None else None
        self._view.setAllowedInputSourceLocales_(allowed)
        if caret is not None:
            x, y, _, height = (each / self._window.scale for each in caret)
            # It has no width, so that it takes no clicks.
            self._view.setFrame_(cocoa.NSMakeRect(x, self._window.height / self._window.scale - y - height, 0, height))

    def discard(self) -> None:
        self._view.inputContext().discardMarkedText()
        self._view.setString_(self._view.empty_string)


class CocoaFixes:
    """Mixed in ahead of `pyglet.window.cocoa.CocoaWindow`."""

    _is_decorated = _is_resizable = True

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        _extend_views()
        super().__init__(*args, **kwargs)
        self.input_method = InputMethod(self)
        self._nswindow.setCollectionBehavior_(_MAY_FILL_SCREEN)

    def dispatch_events(self: Any) -> None:
        loop().step(0.0)

    def renew_context(self: Any) -> None:
        self._context = self.config.create_context(None)
        self._context.attach(self.canvas)
        self.set_vsync(self._vsync)

    def _poll_app_events(self: Any) -> None:
        pump.run(self.dispatch_events)

    def dispatch_event(self: Any, name: str, *args: Any) -> None:
        loop().has_news = True
        if name == "on_file_drop":  # in points, while the pointer is in pixels
            args = args[0] * self.scale, args[1] * self.scale, args[2]
        elif name in ("on_mouse_motion", "on_mouse_scroll"):  # pyglet gives no modifiers with these
            event = cocoa.ObjCClass("NSApplication").sharedApplication().currentEvent()
            self.dispatch_event("on_modifiers", import_module("pyglet.window.cocoa.pyglet_view").getModifiers(event))
            if name == "on_mouse_scroll" and event.hasPreciseScrollingDeltas():  # a trackpad goes by points
                args = *args[:2], event.scrollingDeltaX() / NOTCH, -event.scrollingDeltaY() / NOTCH
        super().dispatch_event(name, *args)  # type: ignore[misc]
        if name == "on_expose" and self._nswindow is not None and self._nswindow.inLiveResize():
            pump.blocked()

    @property
    def handle(self: Any) -> tuple[int, str]:
        return self._nswindow.ptr.value, "PygletWindow"

    @property
    def state(self: Any) -> WindowState:
        window = self._nswindow
        # AppKit calls every window zoomed that cannot be resized.
        is_resizable, is_fullscreen = (bool(window.styleMask() & bit) for bit in (_RESIZABLE, _FULLSCREEN))
        is_maximized = is_resizable and not is_fullscreen and bool(window.isZoomed())
        return WindowState(is_fullscreen, is_maximized, bool(window.isMiniaturized()))

    def get_location(self: Any) -> tuple[int, int]:
        """pyglet measures from the top of the window's own screen, and fails if it is on none."""
        box = self._nswindow.contentRectForFrameRect_(self._nswindow.frame())
        return round(box.origin.x), round(_desktop_top() - box.origin.y - box.size.height)

    def set_location(self: Any, x: int, y: int) -> None:
        height = self._nswindow.contentRectForFrameRect_(self._nswindow.frame()).size.height
        self._nswindow.setFrameOrigin_(cocoa.NSPoint(x, _desktop_top() - y - height))

    def set_limits(self: Any, limits: Limits) -> None:
        self._is_resizable, least, most = limits
        self._nswindow.setContentMinSize_(cocoa.NSSize(*(side / self.scale for side in least or (1, 1))))
        self._nswindow.setContentMaxSize_(cocoa.NSSize(*(side / self.scale for side in most or _LARGEST)))
        self._restyle()

    def set_decorated(self: Any, decorated: bool) -> None:
        self._is_decorated = decorated
        self._restyle()

    def set_owner(self: Any, owner: Any) -> None:
        if (parent := self._nswindow.parentWindow()) is not None:
            parent.removeChildWindow_(self._nswindow)
        if owner is not None:
            owner._nswindow.addChildWindow_ordered_(self._nswindow, _ABOVE)

    def set_icon_pixels(self: Any, pixels: Array | None) -> None:
        """Windows have none here, so it is the application's, in the Dock."""
        from PIL import Image

        image = None
        if pixels is not None:
            Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
            data = cocoa.ObjCClass("NSData").dataWithBytes_length_(file.getvalue(), file.tell())
            image = cocoa.ObjCClass("NSImage").alloc().initWithData_(data).autorelease()
        cocoa.ObjCClass("NSApplication").sharedApplication().setApplicationIconImage_(image)

    def fill_screen(self: Any, fullscreen: bool) -> None:
        if fullscreen != self.state.fullscreen:
            self._nswindow.toggleFullScreen_(None)

    def set_maximized(self: Any, maximized: bool) -> None:
        if maximized != self.state.maximized:
            self._nswindow.zoom_(None)

    def set_minimized(self: Any, minimized: bool) -> None:
        (self._nswindow.miniaturize_ if minimized else self._nswindow.deminiaturize_)(None)

    def _restyle(self: Any) -> None:
        window = self._nswindow
        style = _MINIATURIZABLE | (_TITLED | _CLOSABLE) * self._is_decorated | _RESIZABLE * self._is_resizable
        # AppKit raises if the bit for a full screen is changed here.
        if (style := style | window.styleMask() & _FULLSCREEN) != window.styleMask():
            responder = window.firstResponder()
            window.setStyleMask_(style)
            window.makeFirstResponder_(responder)
            self.set_caption(self._caption)


def _desktop_top() -> float:
    return float(cocoa.ObjCClass("NSScreen").screens().objectAtIndex_(0).frame().size.height)
