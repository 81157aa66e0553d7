"""macOS, replayed: pyglet's own Cocoa code is run against a stand-in for AppKit."""

import signal
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

import pytest

from tests.window.desktop import in_process

A, UMLAUT, LEFT, RIGHT, ENTER, COMMAND_KEY = 0x00, 0x29, 0x7B, 0x7C, 0x24, 0x37


def replayed(body):
    def test(python):
        in_process(body, python, DISPLAY="")

    test.body = body
    return test


@replayed
def test_keys_and_input_methods():
    from tests.window.appkit import COMMAND, LEFT_COMMAND, Mac

    mac, fields = Mac(), ("key", "repeat", "text")
    mac.press(UMLAUT, "ö")
    mac.press(A, "a")
    mac.press(A, "a", isARepeat=True)
    mac.release(UMLAUT, "ö")
    mac.release(A, "a")
    assert mac.taken(*fields) == [
        *(("KeyPress", "ö", False), ("Text", "ö"), ("KeyPress", "a", False), ("Text", "a")),
        *(("KeyPress", "a", True), ("Text", "a"), ("KeyRelease", "ö"), ("KeyRelease", "a")),
    ]
    mac.press(LEFT, "", lambda: mac.text_view.moveLeft_(None))
    for is_repeat in (False, True):
        mac.press(RIGHT, "", lambda: mac.text_view.moveWordRight_(None), isARepeat=is_repeat)
    assert mac.taken(*fields) == [
        ("KeyPress", "left", False),
        ("KeyPress", "right", False),
        ("KeyPress", "right", True),
    ]

    # No key is released under Command.
    mac.view.flagsChanged_(mac.event(keyCode=COMMAND_KEY, modifierFlags=COMMAND | LEFT_COMMAND))
    for _ in range(2):
        mac.press(ENTER, "\r", lambda: None, modifierFlags=COMMAND)
    mac.view.flagsChanged_(mac.event(keyCode=COMMAND_KEY))
    assert mac.taken(*fields) == [
        ("KeyPress", "meta", False),
        *[("KeyPress", "enter", False), ("KeyRelease", "enter")] * 2,
        *(("KeyRelease", name) for name in ("meta", "left", "right")),
    ]

    mac.press(A, "a", lambda: mac.mark("𠮷あ", 2, 1))
    mac.release(A, "a")
    mac.press(ENTER, "\r", lambda: mac.text_view.insertText_("吉亜"))
    mac.release(ENTER, "\r")
    assert mac.taken("text", "clause") == [("Preedit", "𠮷あ", (1, 2)), ("Preedit", "", None), ("Text", "吉亜")]
    with patch("ctypes.c_void_p"):
        mac.platform.set_text_input((40, 20, 2, 30), False)
    box = mac.platform.native._nsview._textview.setFrame_.call_args.args[0]
    assert (box.origin.x, box.origin.y, box.size) == (20, 75, (0, 15))


@replayed
def test_the_pointer_the_loop_and_the_window():
    from clutterpy.backends.accessibility import Bridge, Item
    from clutterpy.backends.pump import pump
    from clutterpy.core.platform import Limits
    from tests.window.appkit import SHIFT, Mac, point

    mac, here = Mac(), {"locationInWindow": point(20, 69.5)}
    mac.view.mouseDown_(mac.event(**here))
    mac.view.scrollWheel_(mac.event(deltaX=0.0, deltaY=1.0, modifierFlags=SHIFT, **here))  # towards the top
    trackpad = {"hasPreciseScrollingDeltas": True, "scrollingDeltaX": 12.0, "scrollingDeltaY": -6.0}
    mac.view.scrollWheel_(mac.event(deltaX=1.0, deltaY=-0.5, **trackpad, **here))
    mac.view.magnifyWithEvent_(mac.event(magnification=1.0, **here))
    files = MagicMock(count=lambda: 1, objectAtIndex_=lambda _: SimpleNamespace(fileSystemRepresentation=lambda: b"/a"))
    board = SimpleNamespace(readObjectsForClasses_options_=lambda *_: files)
    mac.view.performDragOperation_(mac.event(draggingLocation=point(20, 70), draggingPasteboard=board))
    assert mac.taken("x", "y", "dx", "dy", "modifiers") == [
        *(("Press", 20, 30, set()), ("Scroll", 20, 30, 0, -48, {"shift"}), ("Scroll", 20, 30, -12, 6, set())),
        *(("Scroll", 20, 30, 0, -240, {"ctrl"}), ("FileDrop", 20, 30, set())),
    ]

    # Command+Q only asks, and the wait ends with that event. Ctrl-C is Python's.
    answers, turns, queue = [], [], mac.application.queue
    mac.backend.wait(0)
    queue.append(lambda: answers.append(mac.delegate.applicationShouldTerminate_(None)))
    mac.backend.wait(None)
    assert (answers, mac.taken()) == ([0], [("Close",)])
    queue.append(lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        mac.platform.poll()
    mac.platform.wake()
    mac.platform.poll()
    mac.backend.wait(None)
    assert not mac.application.terminate_.called
    assert not mac.application.nextEventMatchingMask_untilDate_inMode_dequeue_.called

    pump.turn = lambda: turns.append(mac.platform.poll())
    queue.append(lambda: [mac.tick() for _ in range(3)])  # a resize
    mac.platform.poll()
    assert len(turns) == 3

    window = mac.platform.native._nswindow
    window.configure_mock(styleMask=lambda: 15, isZoomed=lambda: False, isMiniaturized=lambda: False)
    mac.platform.set_limits(Limits(False, (100, 60), None))
    mac.platform.set_fullscreen(True)
    mac.platform.set_maximized(False)
    assert mac.cocoa.NSSize.call_args_list[0].args == (50, 30) and window.setStyleMask_.call_args.args == (7,)
    assert window.toggleFullScreen_.called and not window.zoom_.called

    kit = pytest.importorskip("accesskit")
    with patch.object(kit, "macos", create=True) as macos:
        bridge, attach = Bridge(mac.platform, lambda: None, print), macos.SubclassingAdapter.for_window
        attach.call_args.args[1]()
        bridge.update({0: Item("window", "Title", (0, 0, 1, 1), ())}, 0, 0)
        assert attach.call_args.args[0] is window.ptr.value
        assert attach.return_value.update_if_active.return_value.raise_events.called
