"""Composing Korean with a real fcitx5, on a private bus and display."""

import os
import signal
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest

import clutterpy as cp
from tests.window.conftest import need, running
from tests.window.desktop import Client, in_process, is_sdl, on_both, until, xdotool

PROFILE = """
[Groups/0]
Name=Default
Default Layout=us
DefaultIM=hangul
[Groups/0/Items/0]
Name=keyboard-us
[Groups/0/Items/1]
Name=hangul
[GroupOrder]
0=Default
"""


def with_fcitx(in_place, body):
    def test(python, managed_desktop, backend, tmp_path):
        need("fcitx5", "xprop")
        if not Path("/usr/share/fcitx5/inputmethod/hangul.conf").exists():
            pytest.skip("needs fcitx5-hangul")
        (folder := tmp_path / "fcitx5/conf").mkdir(parents=True)
        (folder.parent / "profile").write_text(PROFILE)
        (folder.parent / "config").write_text("[Behavior]\nActiveByDefault=True\nShowInputMethodInformation=False\n")
        (folder / "xim.conf").write_text(f"UseOnTheSpot={in_place}\n")
        variables = {"DISPLAY": managed_desktop, "XMODIFIERS": "@im=fcitx", "LC_ALL": "C.UTF-8"}
        command = ["fcitx5", "--disable=all", "--enable=xcb,xim,keyboard,hangul,classicui"]
        with running(command, lambda: True, HOME=str(tmp_path), XDG_CONFIG_HOME=str(tmp_path), **variables) as server:
            in_process(body, python, CLUTTERPY_BACKEND=backend, SERVER=str(server.pid), **variables)

    test.body = body
    return test


def fields():
    client = Client()
    until(lambda: client.x.XGetSelectionOwner(client.display, client.atom("@server=fcitx")))
    first, second = cp.EditableText(x=40, y=30, width=200), cp.EditableText(y=100, width=200, password=True)
    stage = cp.Stage(300, 200, children=[first, second], position=(200, 100))
    stage.key_focus = first
    stage.show()
    until(lambda: stage._window.platform.is_active, stage)
    return stage, first, second


def press(stage, keys, outcome):
    for key in keys.split():
        xdotool("key", key)
        # SDL tells the server of the caret at once, so keys that come faster than frames can be answered out of order.
        for _ in range(5 if is_sdl() else 0):
            stage.update()
            time.sleep(0.01)
    until(outcome, stage)


@partial(with_fcitx, True)
def test_korean_is_composed_in_place():
    (stage, field, password), preedits, keys = fields(), [""], []
    field.preedit_changed.connect(lambda event: preedits.append(event.text))
    stage.captured.connect(lambda event: isinstance(event, cp.KeyPressEvent) and keys.append(event.key))
    press(stage, "g k s", lambda: preedits[-1] == "한")
    press(stage, "BackSpace", lambda: preedits[-1] == "하")
    assert (field.text, keys) == ("", [])
    press(stage, "s r m f space", lambda: field.text == "한글 ")

    # The stage commits what is being composed as the focus leaves, and the input method must not do so again.
    press(stage, "r k", lambda: preedits[-1] == "가")
    stage.key_focus = password
    stage.update()
    press(stage, "p w", lambda: password.text == "pw")
    stage.key_focus = field
    stage.update()
    press(stage, "s k space", lambda: field.text.endswith("나 "))
    assert field.text == "한글 가나 "

    if not is_sdl():  # which does not notice
        os.kill(int(os.environ["SERVER"]), signal.SIGKILL)
        until(lambda: not stage._window.native.input_method._context, stage)
        press(stage, "a", lambda: field.text.endswith(" a"))


@partial(with_fcitx, False)
def test_the_servers_own_window_is_at_the_caret():
    stage, field, _ = fields()

    def popup():
        found = subprocess.run(["xdotool", "search", "--onlyvisible", "--name", "Fcitx5"], capture_output=True).stdout
        lines = xdotool("getwindowgeometry", "--shell", int(found.split()[0])).split() if found else ()
        return [int(line[2:]) for line in lines if line[:2] in ("X=", "Y=")]

    for field.x, field.y in (40, 30), (120, 60):
        stage.update()
        x, y, _, height = stage.text_input.caret
        corner = 200 + x, 100 + y + height
        press(stage, "g k s", lambda: popup() == pytest.approx(corner, abs=height))  # noqa: B023
        press(stage, "space", lambda: field.text.endswith("한 ") and not popup())


@on_both
def test_dead_keys_work_with_no_server_and_after_the_logo_key():
    os.environ["XMODIFIERS"] = "@im=absent"
    subprocess.run(["setxkbmap", "de"], check=True)
    try:
        stage = cp.Stage(100, 100, children=[field := cp.EditableText()])
        stage.key_focus = field
        stage.show(position=(0, 0))
        xdotool("windowfocus", "--sync", stage._window.platform.handle.address)
        until(lambda: stage._window.platform.is_active, stage)
        press(stage, "21 26 133 21 26 alt+x 38", lambda: field.text.endswith("a"))
    finally:
        subprocess.run(["setxkbmap", "us"], check=True)
    assert field.text == "ééa", field.text
