"""Lists as logs, lists that scroll sideways, and selecting by a drag."""

import threading

import pytest

import clutterpy as cp
from clutterpy import widgets as w


def test_a_log_follows_its_end_unless_the_user_has_left_it(show, cp_stage, cp_driver):
    log = show(w.LogView(max_lines=100))

    def feed(count):
        for _ in range(count):
            print("same", file=log)

    def fed(count):
        (thread := threading.Thread(target=feed, args=[count])).start()
        thread.join()
        cp_stage.update()
        return log.visible_indices

    assert fed(5000)[-1] == 99 and len(log.lines) == 100
    cp_driver.scroll(log, dy=-200)
    first, log.selection = log.visible_indices[0], [80]
    assert fed(30)[0] == first - 30 and log.selection == [50]
    for _ in range(2):
        cp_driver.scroll(log, dy=10_000)
    log.append("a\r\nb")
    cp_stage.update()
    assert log.actor_for(99).text == "b" and log.scroll_y == log.max_scroll[1]
    log.clear()
    assert log.lines == []


def test_any_list_can_follow_its_end(show):
    view = show(w.ListView(items := [0], follow=True))
    items += range(1, 100)
    view.refresh()
    assert view.visible_indices[-1] == 99
    view.scroll_to_item(5)
    items.append(100)
    view.refresh()
    assert 5 in view.visible_indices


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_a_list_scrolls_sideways_as_far_as_its_widest_row(direction, show, cp_driver):
    view = show(w.ListView(["a"] * 50 + ["word " * 40], sideways=True, text_direction=direction))
    assert view.max_scroll[0] == 0
    view.scroll_to_item(50)
    assert view.actor_for(50).width >= cp.Text("word " * 40, font_size=13).width > 800
    cp_driver.click(view)
    cp_driver.press("right" if direction == "ltr" else "left")
    assert view.scroll_x == 40


@pytest.mark.parametrize("make", [w.ListView, w.Table])
def test_a_mouse_drag_selects_and_scrolls_on_beyond_the_edge(make, show, cp_driver):
    view = show(make(range(100), selection_mode="multiple"))
    cp_driver.drag("3", to="1")
    cp_driver.drag("5", to="6", modifiers=["ctrl"])
    assert view.selection == [1, 2, 3, 5, 6] and view.scroll_y == 0
    cp_driver.pointer_down("2")
    cp_driver.hover((100, 299))
    cp_driver.wait(1)
    cp_driver.pointer_up()
    assert view.scroll_y > 50 and view.selection == list(range(2, view.visible_indices[-1] + 1))


def test_the_wheel_over_a_sideways_strip_scrolls_the_page(show, cp_driver):
    strip = w.ScrollView(cp.Actor(width=900, height=40), axis="x", height=50, y_expand=False)
    page = show(w.ScrollView(w.Column(strip, cp.Actor(height=600))))
    cp_driver.scroll(strip, dy=8)
    cp_driver.scroll(strip, dy=20, modifiers=["shift"])
    assert (page.scroll_y, strip.scroll_x) == (8, 20)


def test_a_tap_toggles_its_row_where_several_can_be_selected(show, cp_driver):
    view = show(w.ListView(range(9), selection_mode="multiple"))
    for text in "1231":
        cp_driver.tap(text)
    assert view.selection == [2, 3]


def test_a_line_that_never_ends_shows_in_rows_and_is_not_kept_whole():
    log = w.LogView(max_lines=2)
    for _ in range(35):
        log.write("x" * 1000)
    assert log.lines == ["x" * 10_000] * 2 and len(log._unfinished) == 5000
    log.write("x" * 5000 + "\r")
    log.write("\nend\n")
    assert log.lines == ["x" * 10_000, "end"]
