"""Plays the user, the window manager and other programs, for a test that runs in a process of its own."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from importlib import import_module

import numpy as np
import pytest
from PIL import ImageGrab

import clutterpy as cp


def in_process(body, python, **environment):
    """Runs a test's body in a new interpreter. A reported error fails it."""
    code = f"""
        from {body.__module__} import {body.__name__} as test
        from tests.window.desktop import main
        main(test.body)
    """
    python(code, **{"LC_ALL": "C.UTF-8", "WAYLAND_DISPLAY": "", "XMODIFIERS": "", **environment})


def windowed(body):
    """Makes a test run on a private X display with no window manager, on the default backend."""

    def test(python, desktop):
        in_process(body, python, DISPLAY=desktop)

    test.body = body
    return test


def on_both(body):
    """The same, on each backend."""

    def test(python, desktop, backend):
        in_process(body, python, DISPLAY=desktop, CLUTTERPY_BACKEND=backend)

    test.body = body
    return test


def managed(body):
    """The same, under a window manager."""

    def test(python, managed_desktop, backend):
        in_process(body, python, DISPLAY=managed_desktop, CLUTTERPY_BACKEND=backend)

    test.body = body
    return test


def everywhere(body):
    """The same, without a window manager and with one."""

    @pytest.mark.parametrize("place", ["desktop", "managed_desktop"])
    def test(python, request, place, backend):
        in_process(body, python, DISPLAY=request.getfixturevalue(place), CLUTTERPY_BACKEND=backend)

    test.body = body
    return test


def is_sdl():
    return os.environ.get("CLUTTERPY_BACKEND") == "sdl3"


def main(body):
    import faulthandler

    faulthandler.enable()
    # A shell has its background jobs ignore Ctrl-C, and some tests press it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    faulthandler.dump_traceback_later(100, exit=True)
    if sys.platform == "linux" and os.environ.get("DISPLAY"):
        # With no window manager, keys go nowhere once a window that took the focus has gone. 1 is the pointer's window.
        xdotool("mouseup", 1, "mousemove", 899, 699, "windowfocus", 1)
    with cp.collect_errors() as errors:
        body()
    if errors:
        raise errors[0]


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], check=True, capture_output=True, text=True).stdout


def window_of(stage):
    return stage._window.platform.handle.address


def until(condition, *stages):
    deadline = time.monotonic() + 20
    while True:
        for stage in stages:
            stage.update()
        if condition():
            return
        assert time.monotonic() < deadline, f"it never happened: {[_state(stage) for stage in stages]}"
        time.sleep(0.005)


def _state(stage):
    return stage.position, stage.width, stage.height, getattr(stage.key_focus, "text", None)


def screen(x, y, width=1, height=1):
    return np.asarray(ImageGrab.grab((x, y, x + width, y + height), xdisplay=os.environ["DISPLAY"]))


def shows(x, y, color):
    return lambda: tuple(screen(x, y)[0, 0]) == color


class Client:
    """Another program on the same display."""

    def __init__(self):
        self.x = x = import_module("pyglet.libs.x11.xlib")
        self.display = x.XOpenDisplay(None)
        self.root = x.XDefaultRootWindow(self.display)
        self.window = x.XCreateSimpleWindow(self.display, self.root, 0, 0, 1, 1, 0, 0, 0)

    def atom(self, name):
        return self.x.XInternAtom(self.display, name.encode(), False)

    def put(self, window, name, kind, data):
        content = (ctypes.c_ubyte * len(data)).from_buffer_copy(data)
        self.x.XChangeProperty(self.display, window, name, self.atom(kind), 8, 0, content, len(data))
        self.x.XSync(self.display, False)

    def message(self, window, kind, *data):
        self.send(window, self._message(window, kind, data))

    def ask_manager(self, window, kind, *data):
        event = self._message(window, kind, data)
        self.x.XSendEvent(self.display, self.root, False, self.x.SubstructureRedirectMask, ctypes.byref(event))
        self.x.XSync(self.display, False)

    def _message(self, window, kind, data):
        event = self.x.XEvent()
        event.xclient.type, event.xclient.window, event.xclient.format = self.x.ClientMessage, window, 32
        event.xclient.message_type = self.atom(kind)
        event.xclient.data.l[: len(data)] = data
        return event

    def send(self, window, event):
        self.x.XSendEvent(self.display, window, False, 0, ctypes.byref(event))
        self.x.XSync(self.display, False)

    def ask_to_close(self, window):
        self.message(window, "WM_PROTOCOLS", self.atom("WM_DELETE_WINDOW"))

    def own(self, selection):
        self.x.XSetSelectionOwner(self.display, self.atom(selection), self.window, 0)
        self.x.XSync(self.display, False)

    def take(self, kind, *stages):
        event = self.x.XEvent()
        until(lambda: self.x.XCheckTypedEvent(self.display, kind, ctypes.byref(event)), *stages)
        return event

    def serve(self, kind, data, *stages):
        """Answer the next request for a selection."""
        while (request := self.take(self.x.SelectionRequest, *stages).xselectionrequest).target == self.atom("TARGETS"):
            pass  # SDL asks each new owner what it has
        self.put(request.requestor, request.property, kind, data)
        event = self.x.XEvent()
        event.xselection.type = self.x.SelectionNotify
        for name in ("requestor", "selection", "target", "property"):
            setattr(event.xselection, name, getattr(request, name))
        self.send(request.requestor, event)
        return request

    def paste(self, stage):
        x, name = self.x, self.atom("CLIPBOARD")
        x.XConvertSelection(self.display, name, self.atom("UTF8_STRING"), name, self.window, 0)
        self.take(x.SelectionNotify, stage)
        return self.read(self.window, name).decode()

    def words(self, window, name):
        return [word & 0xFFFFFFFF for word in memoryview(self.read(window, self.atom(name))).cast("L")]

    def read(self, window, name):
        kind, bits, size, rest = self.x.Atom(), ctypes.c_int(), ctypes.c_ulong(), ctypes.c_ulong()
        data = ctypes.POINTER(ctypes.c_ubyte)()
        self.x.XGetWindowProperty(self.display, window, name, 0, 1 << 24, False, 0, kind, bits, size, rest, data)
        return (
            ctypes.string_at(data, size.value * (1 if bits.value == 8 else ctypes.sizeof(size))) if kind.value else None
        )
