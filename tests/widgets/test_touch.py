"""Widgets under a finger."""

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.testing import Driver


@pytest.fixture
def show():
    with (
        cp.Stage(300, 200, layout=cp.BinLayout(x_align="fill", y_align="fill")) as stage,
        cp.collect_errors() as errors,
    ):

        def show(actor):
            stage.add_child(actor)
            return Driver(stage)

        yield show
    assert not errors


def page(*widgets):
    return w.ScrollView(w.Column(*widgets, cp.Actor(height=1000)))


def test_a_tap_clicks_a_button_and_leaves_no_hover_or_tooltip(show):
    clicks = []
    driver = show(w.Column(button := w.Button("Save", on_click=lambda: clicks.append(1))))
    tip = w.Tooltip(button, "Saves")
    with driver.touch(button):
        assert "pressed" in button.state
    driver.wait(1)
    assert clicks == [1] and not {"hover", "pressed"} & button.state and not tip.is_open


def test_a_swipe_from_a_button_scrolls_and_does_not_click(show):
    clicks = []
    driver = show(view := page(cp.Actor(height=120), button := w.Button("Save", on_click=lambda: clicks.append(1))))
    driver.swipe(button, "up")
    assert view.scroll_y == 100
    driver.settle()
    assert view.scroll_y > 300 and clicks == [] and not {"hover", "pressed"} & button.state


@pytest.mark.parametrize("mode", ["single", "multiple"])
def test_a_finger_scrolls_a_list_and_a_tap_selects(show, mode):
    driver = show(view := w.ListView([f"row {n}" for n in range(100)], selection_mode=mode))
    driver.swipe(view, "up", distance=60, fling=False)
    assert view.scroll_y == pytest.approx(60) and not view.selection
    driver.tap("row 4")
    assert list(view.selection) == [4]


def test_taps_work_a_dropdown_and_a_submenu(show):
    chosen = []
    driver = show(w.Column(dropdown := w.Dropdown(["tea", "milk", "water"])))
    driver.tap(dropdown)
    driver.wait(0.3)
    driver.tap("water")
    assert dropdown.value == "water"
    driver.wait(0.3)
    w.Menu(w.MenuItem("More", submenu=w.Menu(w.MenuItem("Deep", on_click=lambda: chosen.append(1))))).open(dropdown)
    for text in ("More", "Deep"):
        driver.wait(0.3)
        driver.tap(text)
    assert chosen == [1]


def test_two_fingers_move_two_sliders(show):
    sliders = [w.Slider(0.5, maximum=1, width=200) for _ in range(2)]
    driver = show(w.Column(*sliders))
    with driver.touch(sliders[0]) as one, driver.touch(sliders[1]) as other:
        one.move(by=(-200, 0))
        other.move(by=(200, 0))
    assert [each.value for each in sliders] == [0, 1]
