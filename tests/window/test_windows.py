"""Windows, with the messages that the system would send. `.ci/windows` runs these under Wine."""

import ctypes
import signal
import sys
import threading
import time

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.backends.pump import pump
from tests.window.desktop import in_process, until

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

KEY_DOWN, KEY_UP, CHARACTER, COMMAND = 0x100, 0x101, 0x102, 0x112
AGAIN, RELEASED = 1 | 1 << 30, 1 | 3 << 30


def on_pyglet(body):
    def test(python):
        in_process(body, python, CLUTTERPY_BACKEND="pyglet")

    test.body = body
    return test


def shown(**properties):
    field, seen = cp.EditableText(width=200, height=40), []
    stage = cp.Stage(300, 200, children=[field], **{"position": (100, 120), "scale_factor": 1, **properties})
    stage.key_focus = field
    stage.captured.connect(seen.append)
    stage.show()
    stage.update()
    return stage, field, seen


def handle(stage):
    return ctypes.c_void_p(stage._window.platform.handle.address)


def send(stage, *messages, view=False):
    window = ctypes.c_void_p(stage._window.native._view_hwnd) if view else handle(stage)
    for message, first, second in messages:
        ctypes.windll.user32.SendMessageW(window, message, ctypes.c_size_t(first), ctypes.c_size_t(second))
    stage.update()


def taken(seen, kind, *names):
    found = [tuple(getattr(each, name) for name in names) for each in seen if isinstance(each, kind)]
    seen.clear()
    return found


@on_pyglet
def test_keys_text_and_the_clipboard():
    stage, field, seen = shown()
    send(stage, (CHARACTER, 0xD83D, 0), (CHARACTER, 0xDE00, 0))
    assert field.text.encode() == "😀".encode()
    stage.clipboard = "😀😀😀\nend"
    assert stage.clipboard == "😀😀😀\nend"
    seen.clear()
    send(stage, (KEY_DOWN, 9, 1), (KEY_DOWN, 9, AGAIN), (KEY_UP, 9, RELEASED))
    send(
        stage, (KEY_DOWN, 65, 1), (CHARACTER, 97, 1), (KEY_DOWN, 65, AGAIN), (CHARACTER, 97, 1), (KEY_UP, 65, RELEASED)
    )
    assert taken(seen, cp.KeyPressEvent, "key", "repeat") == [
        (key, again) for key in ("tab", "a") for again in (False, True)
    ]
    stage._window.native._keyboard_state[0x2A] = True  # pyglet learns of Shift from raw input
    send(stage, (KEY_DOWN, 0xBF, 1))
    stage._window.native._keyboard_state[0x2A] = False
    send(stage, (KEY_UP, 0xBF, RELEASED), (KEY_DOWN, 0xE5, 1))
    assert seen[0].matches("?") and taken(seen, cp.KeyEvent, "key") == [("?",), ("?",)]


@on_pyglet
def test_the_mouse_fingers_and_another_scale():
    from clutterpy.backends.pyglet.win32_api import user32

    stage, _, seen = shown()
    send(stage, (0x201, 1, 10 << 16 | 20), (0x202, 0, 10 << 16 | 20), view=True)
    assert taken(seen, cp.PressEvent, "x", "y") == [(20, 10)]
    place = 130 << 16 | 120  # on the desktop
    send(stage, (0x20E, 120 << 16, place), (0x20A, 120 << 16, place))
    assert taken(seen, cp.ScrollEvent, "x", "y", "dx", "dy") == [(20, 10, 48, 0), (20, 10, 0, -48)]

    user32.GetPointerType = lambda finger, kind: (
        setattr(kind._obj, "value", 2) or True
    )  # the system knows no such finger
    send(stage, (0x246, 5, place), (0x246, 6, place + 9), (0x245, 5, place + 1), (0x247, 5, place + 1), view=True)
    send(stage, (0x24C, 6, 0), view=True)
    touches = [(type(each), each.pointer_id, each.x, each.y) for each in seen if each.pointer_kind == "touch"]
    assert [each for each in touches if each[0] not in (cp.EnterEvent, cp.LeaveEvent)] == [
        *((cp.PressEvent, 5, 20, 10), (cp.PressEvent, 6, 29, 10), (cp.MotionEvent, 5, 21, 10)),
        *((cp.ReleaseEvent, 5, 21, 10), (cp.CancelEvent, 6, 29, 10)),
    ]

    stage.hide()
    other = cp.Stage(300, 200)
    other.show()
    native, size = other._window.native, (ctypes.c_int * 2)(300, 200)
    # Unanswered, this has Windows scale the window with the screen.
    assert not ctypes.windll.user32.SendMessageW(handle(other), 0x2E4, 192, size)
    box = (ctypes.c_int * 4)(0, 0, *native._client_to_window_size_dpi(600, 400))
    send(other, (0x2E0, 192 << 16 | 192, ctypes.addressof(box)))
    assert (other.scale_factor, other.width, other.height) == (2, 300, 200)


@on_pyglet
def test_an_input_method_composes_in_place():
    from clutterpy.backends.pyglet.win32_api import imm32

    stage, field, seen = shown()
    context, form = ctypes.c_void_p(imm32.ImmGetContext(handle(stage))), (ctypes.c_int * 8)()
    x, y, _, height = map(round, stage.text_input.caret)
    assert ctypes.windll.imm32.ImmGetCandidateWindow(context, 0, form) and (*form[2:4], form[7]) == (x, y, y + height)
    parts = {0x8: "𠮷田さん".encode("utf-16-le"), 0x10: bytes((0, 0, 0, 1, 1)), 0x800: "吉".encode("utf-16-le")}

    def read(context, part, buffer, size):
        if part == 0x80:
            return 3
        if buffer is not None:
            buffer.raw = parts[part]
        return len(parts[part])

    imm32.ImmGetCompositionStringW = read
    send(stage, (0x10D, 0, 0), (0x10F, 0, 0x98))
    assert taken(seen, cp.PreeditEvent, "text", "caret", "clause") == [("𠮷田さん", 2, (2, 4))] and field.text == ""
    send(stage, (0x10F, 0, 0x800), (0x10E, 0, 0))
    assert field.text == "吉"
    stage.key_focus = None
    stage.update()
    assert not imm32.ImmGetContext(handle(stage))


@on_pyglet
def test_frames_go_on_while_the_window_is_moved_and_ctrl_c_ends_the_loop():
    (stage, field, _), post, times = shown(), ctypes.windll.user32.PostMessageW, []
    window, has_ended = handle(stage), threading.Event()

    @stage.frame_drawn.connect
    def count():
        if pump._is_blocked:
            times.append(stage.time)
            if len(times) == 10:
                post(window, KEY_DOWN, 0x1B, 1)  # Escape ends the move
        elif times and not has_ended.is_set():
            has_ended.set()
            move.cancel()
            threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()

    time.monotonic = lambda: 0.0  # it is too coarse for frames before Python 3.13
    move = cp.PropertyTransition(field, "x", 1000, duration=60)
    move.start()
    stage.call_later(0.05, lambda: post(window, COMMAND, 0xF010, 0))
    with pytest.raises(KeyboardInterrupt):
        cp.run(stage)
    assert len(set(times)) >= 10


@on_pyglet
def test_states_limits_and_dialogs():
    user32, (stage, _, _) = ctypes.windll.user32, shown(icon=np.full((16, 16, 4), 255, np.uint8))

    def has(position, *size):
        until(lambda: (stage.position, stage.width, stage.height) == (position, *size), stage)
        assert stage._window.platform.size == size == stage.snapshot().shape[1::-1]

    has((100, 120), 300, 200)
    assert user32.SendMessageW(handle(stage), 0x7F, 1, 0) and stage.screen in stage.screens()
    stage.fullscreen = True
    has(stage.screen[1:3], *stage.screen[3:5])
    stage.fullscreen = False
    has((100, 120), 300, 200)
    stage.maximized = True
    until(lambda: stage.width > 300, stage)
    send(stage, (COMMAND, 0xF120, 0))  # restore
    has((100, 120), 300, 200)
    assert not stage.maximized
    send(stage, (COMMAND, 0xF020, 0))  # minimize
    until(lambda: stage.minimized, stage)
    stage.minimized = False
    has((100, 120), 300, 200)
    assert not user32.IsIconic(handle(stage))

    stage.minimum_size, stage.decorated = (320, 100), False
    has((100, 120), 320, 200)
    user32.SendMessageW(handle(stage), 0x24, 0, limits := (ctypes.c_int * 10)())
    user32.GetWindowRect(handle(stage), box := (ctypes.c_int * 4)())
    assert (list(box), limits[6]) == ([100, 120, 420, 320], 320)
    dialog = cp.Stage(100, 60, owner=stage, scale_factor=1, resizable=False)
    dialog.show()
    until(lambda: dialog.position == (210, 190), dialog)
    assert user32.GetWindow(handle(dialog), 4) == handle(stage).value
    assert not user32.GetWindowLongW(handle(dialog), -16) & 1 << 18


@on_pyglet
def test_vsync_a_lost_context_and_the_dark_theme():
    import winreg
    from unittest.mock import patch

    from tests.engine.loss import lose_context

    with patch.object(winreg, "OpenKey"), patch.object(winreg, "QueryValueEx", return_value=(0, 4)):
        stage, _, _ = shown(theme="system")
        until(lambda: stage.resolved_theme == "dark", stage)
    before = stage.snapshot()
    assert stage._window.native.context.get_vsync()
    with lose_context(after=3) as loss:
        stage.queue_redraw()
        assert np.array_equal(stage.snapshot(), before) and loss.replacements == 1


@on_pyglet
def test_screen_readers_are_offered_the_window_however_late_its_first_widget():
    from unittest.mock import patch

    from clutterpy.backends.accessibility import Bridge

    early, late = cp.Stage(children=[w.Button("Save")]), cp.Stage()
    for stage in (early, late):
        with patch.object(Bridge, "update", autospec=True, side_effect=Bridge.update) as update:
            stage.show()
            stage.add_child(w.Checkbox("On"))
            stage.update()
            assert ctypes.windll.user32.IsWindowVisible(handle(stage))
            send(stage, (0x3D, 0, -4))  # WM_GETOBJECT, for the content
            until(lambda: stage.advance(0.1) or update.called, stage)  # noqa: B023
            assert "On" in [item.name for item in update.call_args.args[0]._sent.values()]
        stage.hide()
