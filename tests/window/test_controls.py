"""A stage's properties about its window, under a real window manager."""

import math
import os
import subprocess

import numpy as np
import pytest

import clutterpy as cp
from tests.window.desktop import Client, managed, on_both, screen, shows, until, window_of, xdotool

RED, WHITE = (255, 0, 0), (255, 255, 255)


def xprop(stage, name):
    command = ["xprop", "-notype", "-id", str(window_of(stage)), name]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def size(stage):
    return stage.width, stage.height


def fills(stage, x, y, width, height):
    """Waits until the stage has that box, and shows in its corners."""
    until(lambda: (stage.position, size(stage)) == ((x, y), (width, height)), stage)
    until(lambda: (screen(x, y, width, height) == RED).all(), stage)


@managed
def test_states_and_places_go_both_ways():
    stage, heard, client = cp.Stage(200, 150, background_color=RED, position=(100, 120)), [], Client()
    stage.notify("maximized").connect(heard.append)
    stage.show()
    fills(stage, 100, 120, 200, 150)
    (only,) = stage.screens()
    assert only == stage.screen and (*only[1:6], only.is_primary) == (0, 0, 900, 700, 1, True)

    stage.position = 300, 200
    fills(stage, 300, 200, 200, 150)
    stage.fullscreen = True
    fills(stage, 0, 0, 900, 700)
    stage.width = 50  # the desktop decides
    fills(stage, 0, 0, 900, 700)
    stage.fullscreen = False
    fills(stage, 300, 200, 200, 150)
    stage.maximized = True
    until(lambda: stage.width == 900, stage)
    sides = [client.atom(f"_NET_WM_STATE_MAXIMIZED_{side}") for side in ("HORZ", "VERT")]
    client.ask_manager(window_of(stage), "_NET_WM_STATE", 0, *sides)
    fills(stage, 300, 200, 200, 150)
    until(lambda: heard == [True, False], stage)

    stage.minimized = True
    until(lambda: not shows(310, 210, RED)() and stage._window.platform.state.minimized, stage)
    stage.minimized = False
    fills(stage, 300, 200, 200, 150)

    # The release of this press goes elsewhere.
    moves = []
    stage.pointer_moved.connect(moves.append)
    xdotool("mousemove", 320, 220, "mousedown", 1, "mousemove", 325, 225)
    until(lambda: moves and moves[-1].buttons, stage)
    xdotool("windowminimize", window_of(stage))
    until(lambda: stage.minimized, stage)
    xdotool("mouseup", 1, "windowactivate", window_of(stage))
    fills(stage, 300, 200, 200, 150)
    assert not stage.minimized
    xdotool("mousemove", 340, 240)
    until(lambda: moves[-1].x == 40, stage)
    assert not moves[-1].buttons

    # The user drags it by the title bar, and frames go on.
    xdotool("mousemove", 380, 192, "mousedown", 1)
    until(lambda: xdotool("mousemove_relative", 2, 1) or shows(505, 300, RED)(), stage)
    stage.background_color = WHITE
    until(shows(400, 300, WHITE), stage)
    xdotool("mouseup", 1)
    until(lambda: stage.position[0] > 305, stage)
    stage.background_color, stage.decorated = RED, False
    until(lambda: "0, 0, 0, 0" in xprop(stage, "_NET_FRAME_EXTENTS"), stage)
    stage.hide()

    kiosk = cp.Stage(background_color=RED, fullscreen=True, resizable=False)
    kiosk.show()
    fills(kiosk, 0, 0, 900, 700)


@managed
def test_limits_icons_and_dialogs():
    content, client = cp.Actor(min_width=180, min_height=90), Client()
    stage = cp.Stage(100, 100, layout=cp.BinLayout(), padding=10, children=[content], background_color=RED)
    stage.minimum_size, stage.maximum_size = "layout", (400, math.inf)
    stage.icon = np.array([[(1, 2, 3, 255), (255, 0, 0, 128)]], np.uint8)
    stage.show(position=(50, 50))
    fills(stage, 50, 50, 200, 110)
    assert client.words(window_of(stage), "_NET_WM_ICON") == [2, 1, 0xFF010203, 0x80FF0000]
    xdotool("windowsize", window_of(stage), 800, 20)
    fills(stage, 50, 50, 400, 110)
    content.min_height = 180
    fills(stage, 50, 50, 400, 200)
    stage.width = 10
    fills(stage, 50, 50, 200, 200)
    stage.minimum_size = stage.maximum_size = None
    stage.resizable, stage.width = False, 300
    fills(stage, 50, 50, 300, 200)
    hints = xprop(stage, "WM_NORMAL_HINTS")
    assert "minimum size: 300 by 200" in hints and "maximum size: 300 by 200" in hints

    dialog, log = cp.Stage(100, 60, owner=stage, modal=True, background_color=RED), []
    stage.pressed.connect(lambda event: log.append("owner"))
    dialog.pressed.connect(lambda event: log.append("dialog"))
    dialog.closed.connect(lambda: log.append("closed"))
    dialog.show()
    fills(dialog, 150, 120, 100, 60)
    assert client.words(window_of(dialog), "WM_TRANSIENT_FOR") == [window_of(stage)]

    def click(x, y, target):
        xdotool("mousemove", x, y, "mousedown", 1)
        until(lambda: target._window.platform.is_active, stage, dialog)
        xdotool("mouseup", 1)

    click(60, 60, stage)
    click(160, 130, dialog)
    until(lambda: log, stage, dialog)
    dialog.modal = False
    click(60, 60, stage)
    until(lambda: "owner" in log, stage, dialog)
    stage.hide()
    assert log == ["dialog", "owner", "closed"] and not dialog.is_shown


@on_both
def test_a_lost_context_and_opengl_es():
    from tests.engine.loss import lose_context

    stage = cp.Stage(60, 40, background_color=RED, children=[cp.Text("Aa")])
    expected = stage.snapshot()[..., :3]
    for os.environ["RENDERLIST_GL"] in ("", "es"):
        stage.show(position=(0, 0))
        assert stage._window._context.is_es == bool(os.environ["RENDERLIST_GL"])
        until(lambda: np.array_equal(screen(0, 0, 60, 40), expected), stage)
        stage.background_color = WHITE
        until(shows(59, 39, WHITE), stage)
        with lose_context(after=3) as loss:
            stage.background_color = RED
            until(lambda: np.array_equal(screen(0, 0, 60, 40), expected), stage)
        assert loss.replacements == 1
        stage.hide()
        until(shows(0, 39, (0, 0, 0)))


def test_a_headless_stage_keeps_the_properties_and_refuses_wrong_ones(stage, tmp_path):
    from PIL import Image

    Image.new("RGB", (600, 300), "red").save(tmp_path / "icon.png")
    stage.icon, stage.position, stage.theme, stage.minimum_size = tmp_path / "icon.png", (1.6, -3), "system", (900, 0)
    stage.update()
    assert (stage.icon.width, stage.position, stage.resolved_theme, stage.screen) == (256, (2, -3), "light", None)
    assert stage.width == 200
    with cp.Stage(owner=stage) as dialog:
        for name, value, message in [
            ("owner", dialog, "its own owner"),
            ("owner", cp.Actor(), "must be a Stage"),
            ("minimum_size", "natural", "'layout' or None"),
            ("minimum_size", (math.inf, 1), "minimum_size"),
            ("maximum_size", (-1, 1), "maximum_size"),
            ("position", (math.nan, 0), "position"),
            ("fullscreen", "yes", "fullscreen"),
            ("icon", tmp_path / "none.png", "none.png"),
        ]:
            with pytest.raises(cp.Error, match=message):
                setattr(stage, name, value)
    with pytest.raises(cp.InvalidValueError, match="backend must be 'pyglet' or 'sdl3', not 'qt'"):
        cp.run(stage, backend="qt")


def test_choosing_a_backend(python, desktop, sdl3):
    code = """
        import os, pytest, clutterpy as cp
        first, second, library = cp.Stage(9, 9), cp.Stage(9, 9), os.environ.get("CLUTTERPY_SDL3", "")
        with pytest.raises(cp.InvalidValueError, match="CLUTTERPY_BACKEND must be"):
            first.show()
        os.environ["CLUTTERPY_SDL3"] = "no-such-library"
        with pytest.raises(cp.ContextError, match="needs the SDL3 library .*no-such-library"):
            first.show(backend="sdl3")
        os.environ["CLUTTERPY_SDL3"] = library
        first.show(backend="pyglet")
        with pytest.raises(cp.UsageError, match="while a window of another is open"):
            cp.run(second, backend="sdl3")
        first.hide()
        second.frame_drawn.connect(lambda: (print(type(second._window.platform).__name__), second.hide()))
        cp.run(second, backend="sdl3")
    """
    assert python(code, DISPLAY=desktop, WAYLAND_DISPLAY="", CLUTTERPY_BACKEND="tk") == "SdlWindow\n"
