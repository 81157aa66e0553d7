"""Plays the user, the window manager and other programs, for a test that runs in a process of its own."""

import ctypes
import os
import subprocess
import time
from importlib import import_module

import numpy as np
from PIL import ImageGrab

import clutterpy as cp


def windowed(body):
    """Makes a test run in a new interpreter on the private display. A reported error fails it."""

    def test(python, desktop):
        code = f"""
            from {body.__module__} import {body.__name__} as test
            from tests.window.desktop import main
            main(test.body)
        """
        python(code, DISPLAY=desktop, LC_ALL="C.UTF-8")

    test.body = body
    return test


def main(body):
    import faulthandler

    faulthandler.dump_traceback_later(100, exit=True)
    xdotool("mousemove", 899, 699)
    with cp.collect_errors() as errors:
        body()
    if errors:
        raise errors[0]


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], check=True, capture_output=True, text=True).stdout


def window_of(stage):
    return stage._window.native._window


def until(condition, *stages):
    deadline = time.monotonic() + 20
    while True:
        for stage in stages:
            stage.update()
        if condition():
            return
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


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
        event = self.x.XEvent()
        event.xclient.type, event.xclient.window, event.xclient.format = self.x.ClientMessage, window, 32
        event.xclient.message_type = self.atom(kind)
        event.xclient.data.l[: len(data)] = data
        self.send(window, event)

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
        request = self.take(self.x.SelectionRequest, *stages).xselectionrequest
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

    def read(self, window, name):
        kind, bits, size, rest = self.x.Atom(), ctypes.c_int(), ctypes.c_ulong(), ctypes.c_ulong()
        data = ctypes.POINTER(ctypes.c_ubyte)()
        self.x.XGetWindowProperty(self.display, window, name, 0, 1 << 24, False, 0, kind, bits, size, rest, data)
        return ctypes.string_at(data, size.value) if kind.value else None
