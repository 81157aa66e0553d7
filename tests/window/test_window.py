"""Real windows under Xvfb, with real X events."""

import asyncio
import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import clutterpy as cp
from clutterpy.app import run_async
from tests.window.desktop import Client, everywhere, is_sdl, on_both, screen, shows, until, window_of, windowed, xdotool

RED, BLUE, WHITE = (255, 0, 0), (0, 0, 255), (255, 255, 255)


def boxed(**properties):
    stage = cp.Stage(200, 150, **properties)
    box = cp.Actor(x=20, y=30, width=60, height=40, background_color=RED, reactive=True)
    stage.add_child(box)
    return stage, box


def beside(job):
    """Runs `job` in a thread. What it raises comes back from the function that is returned."""
    errors = []

    def work():
        try:
            job()
        except BaseException as error:
            errors.append(error)
            os.kill(os.getpid(), signal.SIGINT)
            raise

    thread = threading.Thread(target=work, daemon=True)
    thread.start()

    def join():
        thread.join()
        assert not errors, errors

    return join


@everywhere
def test_xdotool_clicks_drags_scrolls_and_types_in_the_main_loop():
    stage, box = boxed()
    click, log = cp.ClickAction(), []
    box.actions, box.focusable, box.cursor = [click, cp.DragAction()], True, "hand"
    click.clicked.connect(lambda event: log.append(("click", event.x, event.y)))
    box.entered.connect(lambda event: log.append("enter"))
    box.left.connect(lambda event: log.append("leave"))
    box.scrolled.connect(lambda event: log.append(("scroll", event.dx, event.dy, set(event.modifiers))))
    box.text_entered.connect(lambda event: log.append(event.text))
    stage.shortcut("ctrl+shift+s").connect(lambda: log.append(stage._window._cursor))
    stage.shortcut("escape").connect(stage.hide)
    stage.show(position=(100, 100))

    def user():
        until(shows(130, 140, RED))
        xdotool("mousemove", 130, 140, "click", 1, "keydown", "ctrl", "click", 5, "keyup", "ctrl", "click", 6)
        xdotool("key", "H", "i", "space", "question", "Return", "ctrl+shift+s")
        xdotool("mousedown", 1, "mousemove", 230, 200, "mouseup", 1)
        until(shows(230, 200, RED))
        assert shows(130, 140, WHITE)()
        xdotool("mousemove", 105, 105, "key", "Escape")

    join = beside(user)
    cp.run(stage)
    join()
    scrolls = [("scroll", 0, 48, {"ctrl"}), ("scroll", -48, 0, set())]
    assert log[:10] == ["enter", ("click", 30, 40), *scrolls, "H", "i", " ", "?", "hand", "leave"]
    assert log[-1] == "leave" and (box.x, box.y) == (120, 90)


@everywhere
def test_cursors_key_repeat_dead_keys_and_other_layouts():
    stage, keys, text = cp.Stage(100, 100), [], []
    stage.key_pressed.connect(lambda event: keys.append((event.key, event.repeat)))
    stage.key_released.connect(lambda event: keys.append(event.key))
    stage.text_entered.connect(lambda event: text.append(event.text))
    stage.show(position=(0, 0))
    xdotool("mousemove", 10, 10, "keydown", "Left")
    until(lambda: ("left", True) in keys, stage)
    xdotool("keyup", "Left")
    until(lambda: "left" in keys, stage)
    assert keys[0] == ("left", False) and set(keys[1:-1]) == {("left", True)}

    for stage.cursor in cp.Cursor:
        stage.update()
        assert stage._window._cursor is stage.cursor

    keys.clear()
    xdotool("key", "shift+Tab", "F12", "Prior", "KP_Enter")
    until(lambda: "enter" in keys, stage)
    assert [key[0] for key in keys if isinstance(key, tuple)] == ["shift", "tab", "f12", "page-up", "enter"]
    assert not text

    try:
        for layout, codes, typed, names in [("de", (21, 26, 47), "éö", ["ö"]), ("ru,us", (39,), "ы", ["s"])]:
            subprocess.run(["setxkbmap", layout], check=True)
            keys.clear()
            text.clear()
            stage.update()
            xdotool("key", *codes)
            until(lambda: names[-1] in keys, stage)  # noqa: B023
            assert "".join(text) == typed
            assert [key[0] for key in keys if isinstance(key, tuple)] == names
    finally:
        subprocess.run(["setxkbmap", "us"], check=True)


@on_both
def test_resizing_minimising_and_a_headless_stage_beside_the_window():
    (stage, box), (headless, _) = boxed(title="Première"), boxed()
    stage.show(position=(0, 0))
    until(shows(30, 40, RED), stage)
    assert np.array_equal(screen(0, 0, 200, 150), headless.snapshot()[..., :3])

    # The headless context is the current one as this arrives.
    xdotool("windowsize", window_of(stage), 320, 90)
    until(lambda: (stage.width, stage.height) == (320, 90), stage)
    until(shows(319, 89, WHITE), stage)
    headless.width, headless.height = 320, 90
    assert np.array_equal(screen(0, 0, 320, 90), headless.snapshot()[..., :3])
    assert np.array_equal(stage.snapshot(), headless.snapshot())

    stage.width, stage.title = 0, "Deuxième\0"
    assert stage.update() and stage.snapshot().shape == (90, 0, 4)
    until(lambda: not stage.update())
    assert stage.width == 0 and xdotool("getwindowname", window_of(stage)) == "Deuxième\n"
    stage.width, stage.height = 150.5, 200
    until(shows(150, 199, WHITE), stage)
    assert (stage.width, stage.height) == (150.5, 200)

    stage.width = 1e6
    with pytest.raises(cp.InvalidValueError, match="at most 16384"):
        stage.update()
    stage.width = 200
    stage.update()

    xdotool("windowunmap", "--sync", window_of(stage))
    stage.update()
    box.background_color = BLUE
    assert not stage.update()
    xdotool("windowmap", window_of(stage))
    until(shows(30, 40, BLUE), stage)

    stage.hide()
    until(shows(30, 40, (0, 0, 0)))
    assert tuple(stage.snapshot()[40, 30, :3]) == BLUE
    stage.show(position=(300, 0))
    until(shows(330, 40, BLUE), stage)


@on_both
def test_the_stage_follows_the_screens_resolution():
    client = Client()
    client.put(client.root, client.atom("RESOURCE_MANAGER"), "STRING", b"Xft.dpi:\t144\n")
    try:
        (stage, box), (fixed, _), presses = boxed(), boxed(scale_factor=1), []
        stage.show(position=(0, 0))
        fixed.show(position=(500, 0))
    finally:
        client.put(client.root, client.atom("RESOURCE_MANAGER"), "STRING", b"")
    box.pressed.connect(lambda event: presses.append((event.x, event.y)))
    until(shows(299, 224, WHITE), stage, fixed)
    assert (stage.scale_factor, stage.width, stage.height, fixed.scale_factor) == (1.5, 200, 150, 1)
    assert np.array_equal(screen(0, 0, 300, 225), stage.snapshot()[..., :3])
    xdotool("mousemove", 117, 102, "click", 1, "windowsize", window_of(stage), 450, 301)
    until(lambda: stage.width == 300, stage)
    assert presses == [(78, 68)] and stage.snapshot().shape == (301, 450, 4)
    stage.hide()
    assert stage.scale_factor == 1


@everywhere
def test_the_clipboard_and_dropped_files_cross_between_programs():
    (stage, box), other, client, dropped = boxed(), cp.Stage(50, 50), Client(), []
    stage.show(position=(0, 0))
    other.show(position=(300, 0))
    stage.clipboard = "naïve 🙂"
    assert (stage.clipboard, other.clipboard, client.paste(stage)) == ("naïve 🙂",) * 3

    client.own("CLIPBOARD")
    join = beside(lambda: client.serve("UTF8_STRING", "día".encode() + b"\xff"))
    assert stage.clipboard == "día\ufffd"
    join()

    def in_pieces():
        request = client.serve("INCR", b"9999")
        for piece in (b"one \xc3", b"\xa9 two", b""):
            until(lambda: client.read(request.requestor, request.property) is None)
            client.put(request.requestor, request.property, "UTF8_STRING", piece)

    if not is_sdl():  # there it is SDL's work
        join = beside(in_pieces)
        assert stage.clipboard == "one é two"
        join()

    box.files_dropped.connect(lambda event: dropped.append((event.x, event.y, event.paths)))
    client.own("XdndSelection")
    for kind, accepted in ("image/png", 0), ("text/uri-list", 1):
        client.message(window_of(stage), "XdndEnter", client.window, 5 << 24, client.atom(kind))
        client.message(window_of(stage), "XdndPosition", client.window, 0, 30 << 16 | 40)
        client.take(client.x.ClientMessage, stage)
        client.message(window_of(stage), "XdndDrop", client.window)
        if accepted:
            client.serve(kind, b"file:///a/two%20words.png\r\nfile:///a/%C3%A9\r\n", stage)
        reply = client.take(client.x.ClientMessage, stage).xclient
        assert (reply.message_type, reply.data.l[1]) == (client.atom("XdndFinished"), accepted)
    assert dropped == [(30, 40, (Path("/a/two words.png"), Path("/a/é")))]


@on_both
def test_an_idle_loop_sleeps_and_a_broken_frame_is_reported_once():
    from clutterpy import app

    class Broken(cp.Actor):
        def paint(self, painter):
            raise KeyError(time.monotonic())

    class Shaded(cp.Actor):
        def paint(self, painter):
            painter.source = cp.Material(fragment_program="not GLSL")
            painter.rectangle(0, 0, 10, 10)

    (stage, box), turns, frames, seen = boxed(), [], [], []
    turn, app._turn = app._turn, lambda windows: (turns.append(1), turn(windows))[1]
    stage.frame_drawn.connect(lambda: frames.append(stage.timings))
    stage.show(position=(0, 0))

    def sleeps():
        before = len(turns), len(frames)
        time.sleep(0.2)
        return before == (len(turns), len(frames))

    def call(job):
        done = threading.Event()
        stage.post(job)
        stage.post(done.set)
        assert done.wait(20)

    def break_it():
        stage.add_child(broken := Broken(width=10, height=10))
        stage.call_later(0.2, stage.call_each_frame(lambda seconds: broken.queue_redraw()).cancel)

    def break_a_shader():
        stage.add_child(shaded := Shaded(width=10, height=10))
        with shaded.easing(0.1):
            shaded.x = 100

    def user():
        until(shows(30, 40, RED))
        until(sleeps)
        for use in (stage.update, stage.hide, stage.destroy, lambda: cp.run(stage), cp.Stage().show):
            with pytest.raises(cp.UsageError, match="thread"):
                use()
        # The clock has caught up before anything else runs, so what starts now is not already over.
        call(lambda: seen.append(stage.time))
        call(lambda: setattr(box, "background_color", BLUE))
        until(shows(30, 40, BLUE))
        call(break_it)
        call(break_a_shader)
        until(sleeps)
        call(lambda: setattr(stage, "width", 1e6))
        until(sleeps)
        os.kill(os.getpid(), signal.SIGINT)

    join = beside(user)
    with cp.collect_errors() as errors, pytest.raises(KeyboardInterrupt):
        cp.run(stage)
    join()
    assert sorted(type(error).__name__ for error in errors) == ["InvalidValueError", "KeyError", "ShaderError"]
    assert seen[0] > 0.1 and not stage.is_shown and frames[0].draw > 0 and frames[0].total > frames[0].draw


@on_both
def test_several_windows_close_one_by_one_while_they_move():
    (first, box), (second, button), client, log = boxed(), boxed(), Client(), []
    first.call_each_frame(lambda seconds: setattr(box, "rotation_z", box.rotation_z + 1))
    with box.easing(1000, "linear"):
        box.x = 100
    first.closed.connect(lambda: log.append("first"))
    second.closed.connect(lambda: log.append("second"))
    button.pressed.connect(lambda event: second.destroy())

    @first.close_requested.connect
    def ask(event):
        if not log:
            event.stop()
            with pytest.raises(cp.UsageError, match="already running"):
                cp.run(second)
            second.show(position=(300, 0))
            log.append("refused")
            client.ask_to_close(window_of(first))

    first.closed.connect(lambda: xdotool("mousemove", 330, 40, "click", 1, "mousemove", 335, 45))
    first.show(position=(0, 0))
    first.call_later(0.05, lambda: client.ask_to_close(window_of(first)))
    cp.run(first)
    assert log == ["refused", "first", "second"] and second.is_destroyed
    assert box.rotation_z > 0 and first.snapshot().shape == (150, 200, 4)


@on_both
def test_the_loop_runs_inside_asyncio():
    stage, box = boxed()

    @box.pressed.connect
    async def fetch(event):
        await asyncio.sleep(0.01)
        box.background_color = BLUE
        raise LookupError("late")

    async def main():
        stage.show(position=(0, 0))
        loop = asyncio.create_task(run_async(stage))
        await asyncio.to_thread(xdotool, "mousemove", 30, 40, "click", 1)
        await asyncio.to_thread(until, shows(30, 40, BLUE))
        box.x = 120
        await asyncio.to_thread(until, shows(130, 40, BLUE))
        loop.cancel()
        await asyncio.wait([loop])
        assert not stage.is_shown
        stage.call_later(0.02, stage.hide)
        await run_async(stage)

    with cp.collect_errors() as errors:
        asyncio.run(main())
    assert [str(error) for error in errors] == ["late"]


def test_no_display_is_a_clear_error(python):
    code = """
        import clutterpy as cp
        stage = cp.Stage(10, 10)
        try:
            cp.run(stage)
        except cp.ContextError as error:
            print(error, stage.snapshot().shape)
    """
    assert "DISPLAY is not set" in python(code, DISPLAY="")


@on_both
def test_an_idle_loop_sleeps_inside_asyncio_until_it_is_needed():
    from clutterpy import app
    from clutterpy.backends import idle

    (stage, box), turns = boxed(), []
    turn, app._turn = app._turn, lambda windows: (turns.append(1), turn(windows))[1]
    idle._LONGEST_SLEEP = 1000
    box.pressed.connect(lambda event: setattr(box, "background_color", BLUE))

    def sleeps():
        before = len(turns)
        time.sleep(0.2)
        return before == len(turns)

    async def then(condition):
        await asyncio.to_thread(until, condition)
        await asyncio.to_thread(until, sleeps)

    async def main():
        stage.show(position=(0, 0))
        loop = asyncio.create_task(run_async(stage))
        await then(shows(30, 40, RED))
        await asyncio.to_thread(xdotool, "mousemove", 30, 40, "click", 1)
        await then(shows(30, 40, BLUE))
        box.x = 120
        await then(shows(130, 40, BLUE))
        await asyncio.to_thread(stage.post, lambda: setattr(stage, "background_color", RED))
        await then(shows(5, 5, RED))
        with pytest.raises(cp.UsageError):
            await asyncio.to_thread(setattr, box, "x", 0)

        asleep = stage.time
        with box.easing(0.1) as move:
            box.x = 20
        assert stage.time >= asleep + 0.15 and box.x == 120  # the time asleep is not taken from the transition
        assert await move
        await then(shows(30, 40, BLUE))

        video = cp.Texture(np.full((2, 2, 3), 255, np.uint8), streaming=True)
        stage.add_child(cp.Image(video, width=10, height=10))
        await asyncio.to_thread(until, shows(5, 5, WHITE))
        video.write(np.full((2, 2, 3), BLUE, np.uint8))
        await asyncio.to_thread(until, shows(5, 5, BLUE))
        stage.hide()
        await loop

    asyncio.run(main())


@windowed
def test_pyglet_reads_xinput_events_and_fills_a_screen_that_has_no_manager():
    """Xvfb has no touch screen. The mouse's events in XInput have the same form, so they stand in."""
    from clutterpy.backends.pyglet import native

    native.display()
    from clutterpy.backends.pyglet import xinput

    xinput.PHASES = {4: cp.PressEvent, 5: cp.ReleaseEvent}
    (stage, _), seen = boxed(), []
    stage.captured.connect(lambda event: isinstance(event, cp.ButtonEvent) and seen.append(event))
    stage.show(position=(100, 100))
    xdotool("mousemove", 130, 140, "click", 3)
    until(lambda: len(seen) == 2, stage)
    assert [(type(each), each.x, each.y, each.pointer_id, each.pointer_kind) for each in seen] == [
        (kind, 30, 40, 3, "touch") for kind in (cp.PressEvent, cp.ReleaseEvent)
    ]
    for stage.fullscreen, box in (True, ((0, 0), 900)), (False, ((100, 100), 200)):
        until(lambda: (stage.position, stage.width) == box, stage)  # noqa: B023
