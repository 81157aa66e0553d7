"""What only the SDL backend has: Wayland, and its own events for fingers."""

import os
import struct
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

import clutterpy as cp
from tests.window.desktop import in_process, shows, until, xdotool

RED = 255, 0, 0


def on_wayland(body):
    def test(python, weston):
        in_process(body, python, CLUTTERPY_BACKEND="sdl3", **weston)

    test.body = body
    return test


def with_a_seat(body):
    def test(python, weston_with_a_seat):
        in_process(body, python, CLUTTERPY_BACKEND="sdl3", **weston_with_a_seat)

    test.body = body
    return test


def on_screen():
    """The part of weston's picture that is not black."""
    folder = Path(os.environ["XDG_RUNTIME_DIR"])
    subprocess.run(["weston-screenshooter"], cwd=folder, check=True, env=os.environ | {"XDG_PICTURES_DIR": str(folder)})
    (path,) = folder.glob("*.png")
    with Image.open(path) as picture:
        colors = picture.convert("RGB")
    path.unlink()
    return np.asarray(colors.crop(colors.getbbox()))


def push(layout, *fields):
    from clutterpy.backends.sdl.library import sdl

    assert sdl.PushEvent(struct.pack(layout, *fields).ljust(128, b"\0"))


@on_wayland
def test_a_window_on_wayland_is_sharp_and_takes_fingers():
    boxes = [
        cp.Actor(x=x, y=10, width=30, height=30, background_color="blue", actions=[cp.DragAction()]) for x in (10, 60)
    ]
    stage = cp.Stage(200, 100, background_color=RED, children=[*boxes, cp.Text("Sharp", y=70)], decorated=False)
    stage.show()
    platform = stage._window.platform

    def is_shown():
        return np.array_equal(on_screen(), stage.snapshot()[..., :3])

    until(is_shown, stage)
    assert (platform._driver, stage.scale_factor, stage.width, stage.position) == ("wayland", 2, 200, None)
    assert stage.screens() == [stage.screen] and stage.screen[1:7] == (0, 0, 400, 300, 2, 60)

    # Two fingers with the same number, on two devices. The second is lost.
    def finger(kind, device, x, y):
        push("I12xQQff12xI", 0x700 + kind, device, 7, x / 200, y / 100, platform._number)

    down, up, move, cancel = range(4)
    for step in (down, 1, 25, 25), (down, 2, 75, 25), (move, 1, 25, 50), (move, 2, 150, 25):
        finger(*step)
    stage.update()
    assert [(round(box.x), round(box.y)) for box in boxes] == [(10, 35), (135, 10)]
    finger(up, 1, 25, 50)
    finger(cancel, 2, 150, 25)
    scrolls = []
    stage.scrolled.connect(lambda event: scrolls.append((event.dy, set(event.modifiers))))
    push("I12xfI", 0x711, 2.0, platform._number)
    stage.update()
    assert not any(box.actions[0].is_active for box in boxes) and scrolls == [(-240, {"ctrl"})]

    stage.width = 150
    until(is_shown, stage)
    assert stage.width == 150
    for name in ("fullscreen", "maximized"):
        setattr(stage, name, True)
        until(lambda: (stage.width, stage.height) == (400, 300) and is_shown(), stage)
        setattr(stage, name, False)
        until(lambda: (stage.width, stage.height) == (150, 100) and is_shown(), stage)

    dialog = cp.Stage(50, 50, owner=stage)
    dialog.call_later(0.1, stage.hide)
    cp.run(stage, dialog)
    assert not dialog.is_shown and dialog.time >= 0.1


@with_a_seat
def test_the_mouse_and_the_keyboard_on_wayland():
    field, presses = cp.EditableText(x=20, y=30, width=300, height=40), []
    stage = cp.Stage(background_color=RED, children=[field], fullscreen=True)
    stage.captured.connect(lambda event: isinstance(event, cp.PressEvent) and presses.append((event.x, event.y)))
    stage.show()
    until(shows(799, 599, RED), stage)
    assert stage._window.platform._driver == "wayland"
    xdotool("mousemove", 100, 80, "click", 1)
    until(lambda: stage.key_focus is field, stage)
    xdotool("key", "H", "i", "question", "ctrl+a", "ctrl+c", "End", "ctrl+v")
    until(lambda: field.text == "Hi?Hi?", stage)
    assert presses == [(50, 40)]

    # Here it is the program that repeats a key, so the loop must not sleep through that.
    field.notify("text").connect(lambda text: text or stage.hide())
    xdotool("keydown", "BackSpace")
    try:
        cp.run(stage)
    finally:
        xdotool("keyup", "BackSpace")
