"""Stands in for AppKit, so that pyglet's own Cocoa views and application run on any system.

It sends them the messages that Apple documents. That a real Mac does the same is assumed, not tested.
"""

import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType, SimpleNamespace
from unittest.mock import MagicMock, patch

import pyglet

from clutterpy.backends.pump import pump
from clutterpy.backends.pyglet import backend, native, window
from clutterpy.core.platform import WindowRequest

SHIFT, COMMAND, LEFT_COMMAND = 1 << 17, 1 << 20, 8
WIDTH, HEIGHT, SCALE = 200, 100, 2


class Subclass:
    """Keeps the methods that are added to an Objective-C class."""

    def __init__(self, *names):
        self.methods = {}

    def method(self, encoding):
        return lambda function: self.methods.setdefault(function.__name__, function)


class Application(MagicMock):
    """`run` delivers the events in `queue`. Then it tells the observer that it is idle, until it is stopped."""

    def run(self):
        self.stop_.reset_mock()
        for _ in range(100):
            while self.queue:
                self.queue.pop(0)()
            self.idle()
            if self.stop_.called:
                return
        raise AssertionError("it would wait")


def package(name, folder, **members):
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(members, __path__=[str(Path(pyglet.__file__).parent / folder)])


def point(x, y):
    return SimpleNamespace(x=x, y=y)


class Mac:
    """`platform` is a window of the pyglet backend, on a Retina screen. This changes the process for good."""

    def __init__(self):
        self.application = application = Application(queue=[], isRunning=lambda: False, _get_child_mock=MagicMock)
        classes = {"NSApplication": SimpleNamespace(sharedApplication=lambda: application)}
        self.cocoa = cocoa = MagicMock(
            ObjCSubclass=Subclass,
            ObjCClass=lambda name: classes.setdefault(name, MagicMock()),
            cfstring_to_string=lambda text: text,
            NSMakeRect=lambda x, y, width, height: SimpleNamespace(origin=point(x, y), size=(width, height)),
            **dict.fromkeys(("NSRectEncoding", "NSSizeEncoding", "NSRangeEncoding", "PyObjectEncoding"), b"?"),
            **dict(NSAlphaShiftKeyMask=1 << 16, NSShiftKeyMask=SHIFT, NSControlKeyMask=1 << 18),
            **dict(NSAlternateKeyMask=1 << 19, NSCommandKeyMask=COMMAND, NSFunctionKeyMask=1 << 23),
            NSLeftCommandKeyMask=LEFT_COMMAND,
        )
        package("pyglet.window", "window")
        package("pyglet.window.cocoa", "window/cocoa")
        package("pyglet.libs.darwin", "libs/darwin", cocoapy=cocoa, __getattr__=lambda name: self._member(name))
        package("pyglet.app", "app", windows=[])
        sys.modules["pyglet.libs.darwin.cocoapy"], app = cocoa, sys.modules["pyglet.app"]
        pyglet.app, sys.platform, pump.has_callbacks = app, "darwin", True

        from clutterpy.backends.pyglet import cocoa as fixes
        from clutterpy.backends.pyglet import cocoa_loop

        def importing(name):
            module = import_module(name)
            if name == "pyglet.app":  # as its real __init__ does
                app.platform_event_loop = import_module("pyglet.app.cocoa").CocoaPlatformEventLoop()
            return module

        self.core = MagicMock(CFAbsoluteTimeGetCurrent=lambda: 0.0)
        with patch.multiple(cocoa_loop, import_module=importing, _core_foundation=lambda: self.core):
            cocoa_loop.loop()
        application.idle = lambda: self.core.CFRunLoopObserverCreate.call_args.args[4](None, 0, None)
        self.tick = lambda: self.core.CFRunLoopTimerCreate.call_args.args[5](None, None)

        class Window:
            scale, height = SCALE, HEIGHT * SCALE

            def __init__(self):
                self._nswindow, self._nsview = MagicMock(inLiveResize=lambda: False), MagicMock()
                self.context, self.set_caption, self._caption = None, MagicMock(), ""
                app.windows.append(self)

            def set_visible(self, visible):
                pass

        made = type("Native", (fixes.CocoaFixes, native._Quiet, Window), {})()
        with patch.object(window, "open_native", return_value=made):
            self.backend = backend.PygletBackend()
            self.platform = self.backend.open_window(WindowRequest((1, 1), "", True, lambda: SCALE))
        self.platform.show()

        def instance(module, name, **members):
            owner = getattr(import_module(module), f"{name}_Implementation")
            methods = getattr(owner, name).methods
            return type(name, (), methods | {key: staticmethod(value) for key, value in members.items()})()

        self.view = instance(
            "pyglet.window.cocoa.pyglet_view",
            "PygletView",
            convertPoint_fromView_=lambda place, _: place,
            convertRectToBacking_=lambda box: SimpleNamespace(origin=point(box.origin.x * SCALE, box.origin.y * SCALE)),
        )
        self.text_view = instance(
            "pyglet.window.cocoa.pyglet_textview",
            "PygletTextView",
            nextResponder=lambda: self.view,
            performKeyEquivalent_=lambda event: False,
            setString_=lambda text: None,
            empty_string="",
        )
        self.delegate = instance("pyglet.app.cocoa", "_AppDelegate")
        self.view._window = self.text_view._window = made

    def _member(self, name):
        if name == "quartzkey" or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.cocoa, name)

    def event(self, **answers):
        answers = {"modifierFlags": 0, "isARepeat": False, "hasPreciseScrollingDeltas": False, **answers}
        event = SimpleNamespace(**{name: (lambda value=value: value) for name, value in answers.items()})
        self.application.currentEvent = lambda: event
        return event

    def press(self, code, characters, effect=None, **answers):
        """`effect` is what the text system makes of the key. By default it inserts the characters."""
        self.text_view.interpretKeyEvents_ = lambda _: (effect or (lambda: self.text_view.insertText_(characters)))()
        self.text_view.keyDown_(self.event(keyCode=code, charactersIgnoringModifiers=characters, **answers))

    def release(self, code, characters):
        self.text_view.keyUp_(self.event(keyCode=code, charactersIgnoringModifiers=characters))

    def mark(self, text, start, length):
        self.text_view.string = lambda: text
        selected = SimpleNamespace(location=start, length=length)
        self.text_view.setMarkedText_selectedRange_replacementRange_(text, selected, None)

    def taken(self, *names):
        """The window's events: for each its class, and those of these attributes that it has."""
        events, found = self.platform.events, []
        while events:
            event = events.popleft()
            found.append((type(event).__name__[:-5], *(getattr(event, name) for name in names if hasattr(event, name))))
        return found
