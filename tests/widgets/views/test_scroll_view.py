import pytest

import clutterpy as cp
from clutterpy.testing import assert_cost, assert_idle
from clutterpy.widgets import Button, Column, Label, ScrollView, TextField


def page(width=None, height=1000):
    return cp.Actor(width=width, height=height, background_gradient=cp.LinearGradient("red", "blue"))


def buttons(count=30, **properties):
    return Column(*(Button(f"B{index}", **properties) for index in range(count)))


def test_the_wheel_scrolls_within_the_content_and_records_nothing(show, cp_stage, cp_driver):
    view = show(ScrollView(page()))
    cp_driver.scroll(view, dy=48)
    cp_stage.snapshot()
    with assert_cost(cp_stage, actors_recorded=0, pixels_redrawn=400 * 300 // 4):
        cp_driver.scroll(view, dy=48)
    assert view.scroll_y == 96 and view.content.to_stage(0, 0) == (0, -96)
    cp_driver.scroll(view, dy=5000)
    assert view.scroll_y == 700 and view.max_scroll == (0, 700)
    assert_idle(cp_stage)


def test_offsets_are_clamped_for_observers_and_drawn_on_device_pixels(show, cp_stage):
    view, heard = show(ScrollView(page(), scroll_y=120)), []
    assert view.content.to_stage(0, 0) == (0, -120)
    view.notify("scroll_y").connect(heard.append)
    view.scroll_y = 9999
    assert set(heard) == {700}
    cp_stage.scale_factor, view.scroll_y = 2, 10.4
    assert view.content.to_stage(0, 0) == (0, -10.5)
    view.content.height = 100
    cp_stage.snapshot()
    assert view.scroll_y == 0 and not view.focusable
    with pytest.raises(cp.InvalidValueError):
        view.scroll_y = float("nan")


def test_scrolling_can_be_eased(show, cp_stage):
    view = show(ScrollView(page()))
    with view.easing(1, "linear"):
        view.scroll_y = 400
    cp_stage.advance(0.5)
    assert view.content.to_stage(0, 0) == (0, -200)


def test_a_drag_scrolls_without_clicking_and_a_flick_glides(show, cp_driver):
    clicks = []
    view = show(ScrollView(buttons(60, on_click=lambda: clicks.append(1))))
    cp_driver.drag((200, 250), by=(0, -100))
    assert view.scroll_y == pytest.approx(100)
    cp_driver.drag((200, 250), by=(0, -100), fling=True)
    cp_driver.settle()
    assert 300 < view.scroll_y < 500 and not clicks
    view.drag, before = False, view.scroll_y
    cp_driver.drag((200, 250), by=(0, -100))
    assert view.scroll_y == before


def test_the_bar_is_dragged_and_its_track_jumps(show, cp_driver):
    view = show(ScrollView(page()))
    bar = cp_driver.find(role="scroll-bar")
    cp_driver.drag((394, 20), by=(-50, 103))
    assert view.scroll_y == pytest.approx(350) and bar.accessible_value == pytest.approx(0.5)
    cp_driver.click((394, 295))
    assert view.scroll_y == 700 and "pressed" not in bar.state


def test_keys(show, cp_driver):
    view = show(ScrollView(page(900), axis="both"))
    seen = []
    for key in ("tab", "down", "page-down", "right", "end", "shift+space", "home", "left"):
        cp_driver.press(key)
        seen.append((view.scroll_x, view.scroll_y))
    assert seen == [(0, 0), (0, 40), (0, 310), (40, 310), (40, 700), (40, 430), (40, 0), (0, 0)]


def test_the_focus_is_brought_into_view_through_nested_views(show, cp_stage, cp_driver):
    inner = ScrollView(buttons(), height=150)
    show(ScrollView(Column(page(height=600), inner, TextField())))
    cp_driver.press("shift+tab")
    for _ in range(12):
        cp_driver.press("shift+tab")
        focus = cp_stage.key_focus
        assert cp_stage.actor_at(*focus.to_stage(5, 2), reactive_only=True) is focus
        assert cp_stage.actor_at(*focus.to_stage(5, 30), reactive_only=True) is focus


def test_a_click_on_a_half_hidden_control_does_not_move_it(show, cp_driver):
    view = show(ScrollView(buttons()))
    cp_driver.click((100, 295))
    assert cp_driver.find(role="button", text="B7").has_focus and view.scroll_y == 0


def test_the_wheel_passes_outwards_at_the_end(show, cp_driver):
    inner = ScrollView(page(height=250), height=200)
    outer = show(ScrollView(Column(inner, page())))
    cp_driver.scroll((100, 100), dy=60)
    cp_driver.scroll((100, 100), dy=60)
    assert (inner.scroll_y, outer.scroll_y) == (50, 60)


def test_right_to_left_starts_at_the_right(show, cp_driver):
    view = show(ScrollView(page(900), axis="both", text_direction="rtl"))
    assert view.content.to_stage(900, 0) == (400, 0)
    assert cp_driver.find(text="Vertical scroll bar").x == 0
    cp_driver.press("tab", "left")
    cp_driver.scroll(view, dx=-10)
    assert view.scroll_x == 50 and view.content.to_stage(900, 0) == (450, 0)


def test_text_wraps_and_a_hidden_view_keeps_its_place(show, cp_stage):
    view = show(ScrollView(Label("many words " * 400, wrap=True)))
    assert view.content.width == 400
    view.scroll_y, view.visible = 200, False
    cp_stage.snapshot()
    view.visible = True
    cp_stage.snapshot()
    assert view.scroll_y == 200


def test_a_disabled_view_stays_still(show, cp_driver):
    view = show(ScrollView(page(), enabled=False))
    cp_driver.scroll((100, 100), dy=48)
    cp_driver.drag((100, 200), by=(0, -50))
    assert view.scroll_y == 0
