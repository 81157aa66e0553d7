"""Widgets under a finger."""

import gc
import weakref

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


def test_a_finger_scrolls_over_a_field_and_only_a_tap_gives_it_the_focus(show):
    driver = show(view := page(cp.Actor(height=120), field := w.TextField("one two six")))
    driver.swipe(field, "up", distance=40, fling=False)
    assert view.scroll_y == pytest.approx(40) and not field.has_focus
    x, y, _, _ = field.range_rectangles(5, 6)[0]
    driver.tap(field, at=(x, y + 5))
    assert field.has_focus and field.selection == (5, 5)
    driver.tap(field, at=(x, y + 5), count=2)
    assert field.selected_text == "two"
    with driver.touch(field, at=(x - 25, y + 5)) as finger:
        driver.wait(0.6)
        assert field.selected_text == "one"
        finger.move(by=(150, 0))
    assert field.selected_text == "one two six"


def test_a_finger_scrolls_a_long_text(show):
    driver = show(area := w.TextArea("line\n" * 100))
    before = area.range_rectangles(0, 1)[0][1]
    driver.swipe(area, "up", distance=50, fling=False)
    assert area.range_rectangles(0, 1)[0][1] == pytest.approx(before - 50) and not area.selected_text
    driver.swipe(area, "up")
    area.destroy()
    driver.settle()


def test_a_finger_scrolls_across_a_slider_and_a_tap_sets_it(show):
    driver = show(view := page(cp.Actor(height=120), slider := w.Slider(0, maximum=100, width=200)))
    driver.swipe(slider, "up", distance=40, fling=False)
    assert view.scroll_y == pytest.approx(40) and slider.value == 0 and "pressed" not in slider.state
    driver.tap(slider)
    assert slider.value == pytest.approx(50)


def test_a_long_press_opens_a_context_menu_and_a_tap_still_clicks(show):
    log = []
    driver = show(w.Column(button := w.Button("File", on_click=lambda: log.append("click"))))
    menu = w.ContextMenu(button, w.MenuItem("Rename", on_click=lambda: log.append("rename")))
    driver.tap(button)
    with driver.touch(button):
        driver.wait(0.8)
    assert menu.is_open and log == ["click"]
    driver.tap("Rename")
    assert log == ["click", "rename"]


def test_a_field_that_was_touched_and_composed_in_is_freed_without_the_collector(show):
    driver = show(area := w.TextArea("line\n" * 100))
    gc.disable()
    try:
        driver.tap(area)
        driver.swipe(area, "down")
        driver.compose("ni")
        driver.wait(3)
        area.destroy()
        driver.stage.update()
        left, area = weakref.ref(area), None
        assert left() is None
    finally:
        gc.enable()


def test_a_lost_touch_lets_go_of_a_scroll_bar(show):
    driver = show(page())
    finger = driver.touch(bar := driver.find(role="scroll-bar"))
    assert "pressed" in bar.state
    finger.cancel()
    assert "pressed" not in bar.state
