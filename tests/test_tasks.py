"""The programs of the task pages do what the pages say."""

import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import clutterpy as cp
from clutterpy import cli, testing
from tests.manual import DOCS, examples


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Runs a page, and gives its variables and a driver."""
    monkeypatch.chdir(tmp_path)

    def run(name, **replaced):
        namespace = stack.enter_context(examples(DOCS / "tasks" / f"{name}.md", draws=False))
        namespace |= replaced
        return SimpleNamespace(**namespace), "stage" in namespace and testing.Driver(namespace["stage"])

    with ExitStack() as stack:
        yield run


def test_the_main_window_asks_before_it_loses_a_change(program):
    app, driver = program("main-window")
    driver.type("Hi")
    assert app.stage.title == "Untitled*"
    assert app.stage.dispatch(cp.CloseEvent()) and app.stage.dispatch(cp.CloseEvent())
    driver.click("Cancel")
    assert not driver.find_all(role="dialog")
    driver.press("primary+q")
    driver.click(driver.find(text="Save", role="button", within=driver.find(role="dialog")))
    driver.press("enter")
    assert (Path("notes.md").read_text(), app.stage.title, app.save_file.enabled) == ("Hi", "notes.md", False)

    driver.press("f9")
    assert app.editor.read_only
    app.read(Path("missing.md"))
    assert driver.find(role="dialog").title == "Cannot open missing.md" and app.editor.text == "Hi"


def test_the_chart_and_the_export_follow_the_table(program):
    app, driver = program("data-frame")
    app.table.set_value(0, "Amount", 1e6)
    driver.type("oslo", into=app.search)
    oslo = app.orders[app.orders.city == "Oslo"]
    assert app.orders.amount[0] == 1e6 and list(app.bars.y) == pytest.approx([0, oslo.amount.sum(), 0, 0])
    app.export(Path("out.csv"))
    assert list(pd.read_csv("out.csv").amount) == list(oslo.amount)

    driver.type("!", into=app.search)
    assert app.summary.text == "0 orders, €0"


@pytest.mark.parametrize(
    ("ending", "message", "progress"),
    [("none", "Done", 1), ("cancel", "Cancelled after 3 of 20", 0.15), ("error", "Failed", 0.1)],
)
def test_background_work_ends_in_three_ways(program, ending, message, progress):
    reached, go_on = threading.Event(), threading.Event()

    def convert(name):
        if name == "photo-3.jpg":
            reached.set()
            assert go_on.wait(30) and ending != "error"

    app, driver = program("background-work", convert=convert)
    driver.click("Start")
    assert reached.wait(30)
    driver.wait(0.02)
    assert driver.find(text="Progress").value == 0.1 and not driver.find(text="Start", role="button").enabled
    if ending == "cancel":
        driver.click("Cancel")
    go_on.set()
    app.executor.shutdown()
    driver.wait(0.02)
    assert (app.message.value, app.progress.value, app.is_running.value) == (message, progress, False)


def test_the_kiosk_goes_home_when_it_is_left_alone(program):
    app, driver = program("kiosk")
    driver.tap(app.welcome)
    app.stage.advance(20)
    driver.tap("whales")
    app.stage.advance(20)
    assert driver.find(text="Whales") and not app.film.playing
    page = app.pages.page
    app.stage.advance(12)
    assert app.pages.page is app.welcome and app.film.playing and page.stage is None

    def visit():
        app.welcome.activate()
        app.stage.advance(1)
        app.go_home()
        app.stage.advance(1)

    testing.assert_no_leaks(app.stage, visit, repeat=2)


def test_the_overlay_and_the_game_share_the_events(python, display, tmp_path):
    code = f"""
        import os
        from tests.manual import DOCS, check, examples

        os.chdir({str(tmp_path)!r})
        with examples(DOCS / "tasks" / "game-overlay.md", check) as app:
            send = lambda *event: app["pyglet"].event.EventDispatcher.dispatch_event(app["window"], *event)
            for x, y in (500, 40), (26, 270), (200, 210):
                send("on_mouse_press", x, y, 1, 0)
                send("on_mouse_release", x, y, 1, 0)
            send("on_key_press", app["key"].BACKSPACE, 0)
            send("on_text", "!")
            print(app["goal"], app["name"].value)
    """
    assert python(code, DISPLAY=display) == "(500, 40) Veg!\n"


def test_the_goldens_are_written_and_a_change_fails_them(program, pytester):
    pytester.chdir()
    program("goldens-in-ci")
    del sys.modules["signup"]  # Each run imports it anew.
    pytester.runpytest("--cp-update").assert_outcomes(passed=2)
    assert len(list(pytester.path.glob("goldens/test_signup/*.png"))) == 3

    source = pytester.path / "signup.py"
    source.write_text(source.read_text().replace("Sign up", "Join"))
    result = pytester.runpytest("--cp-fail-unused", "--cp-summary", "summary.md")
    result.assert_outcomes(failed=2)
    assert "Join" in Path("summary.md").read_text("utf-8")
    assert cli.main(["accept"]) == 0
    pytester.runpytest().assert_outcomes(passed=2)


def test_the_shipped_program_finds_its_sheet_from_any_folder(program, monkeypatch, tmp_path):
    app, _ = program("shipping")
    monkeypatch.chdir(tmp_path.parent)
    driver = testing.Driver(app.tally.build())
    driver.click("Add one")
    assert (driver.find("count").text, driver.find("count").font_size) == ("1", 48)


def test_the_first_program_keeps_three_widgets_equal(program):
    app, driver = program("from-qt-or-kivy")
    driver.click("Boil")
    driver.wait(0.6)
    assert app.celsius.value == 100 and driver.find(text="100 °C is 212 °F")
