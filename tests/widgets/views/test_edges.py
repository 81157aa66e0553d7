"""The views when they are empty, hidden, combined, or taken apart by their own handlers."""

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.testing import assert_idle

MAKERS = {
    "scroll": w.ScrollView,
    "list": w.ListView,
    "grid": w.GridView,
    "table": w.Table,
    "table with columns": lambda: w.Table([], ["a"]),
    "dropdown": w.Dropdown,
    "tabs": w.Tabs,
    "splitter": lambda: w.Splitter(cp.Actor(), cp.Actor()),
    "pages": w.PageStack,
}


@pytest.mark.parametrize("kind", MAKERS)
def test_an_empty_view_takes_any_input_and_any_size(kind, show, cp_stage, cp_driver):
    view = show(MAKERS[kind]())
    cp_driver.press("tab", "down", "end", "enter", "space", "page-down", "ctrl+a", "ctrl+tab", "escape")
    cp_driver.type("a")
    cp_driver.click((200, 150))
    cp_driver.scroll((200, 150), dy=48)
    assert view.allocation == (0, 0, 400, 300) and len(cp_stage.children) == 1
    view.width = view.height = 0
    cp_driver.settle()
    assert_idle(cp_stage, 0.1)


def test_a_row_can_remove_its_own_item_or_the_view(show, cp_driver):
    def remove(item):
        items.remove(item)
        view.refresh()

    items = list("abcd")
    view = show(w.ListView(items, create=lambda item: w.Button(item, on_click=lambda: remove(item))))
    cp_driver.click(cp_driver.find(role="button", text="b"))
    assert [each.text for each in cp_driver.find_all(role="button")] == list("acd") and view.has_focus
    view.create = None
    view.selection_changed.connect(view.destroy)
    cp_driver.click("c")
    assert view.is_destroyed


@pytest.mark.parametrize("make", [w.ListView, w.GridView])
def test_a_list_in_a_hidden_tab_keeps_its_place_and_follows_its_items(make, show, cp_stage):
    view = make(items := list(range(1000)))
    tabs = show(w.Tabs({"List": view, "Other": w.Label()}))
    view.scroll_to_item(600, "start")
    top, tabs.index = view.actor_for(600).to_stage(0, 0)[1], 1
    cp_stage.snapshot()
    items[:0] = range(-6, 0)
    view.refresh()
    tabs.index = 0
    cp_stage.snapshot()
    assert view.actor_for(606).to_stage(0, 0)[1] == top


def test_a_list_without_a_limit_on_its_height_stays_small(show):
    view = w.ListView(range(10**6))
    show(w.ScrollView(w.Column(view, cp.Actor(height=500))))
    assert len(view.visible_indices) < 10


def test_the_focus_comes_back_from_a_dialog_that_a_menu_opened(show, cp_stage, cp_driver):
    menu = w.Menu(w.MenuItem("About", lambda: w.Dialog("About").open(cp_stage)))
    button = w.Button("Help", on_click=lambda: menu.open(button))
    show(w.Column(button))
    cp_driver.press("tab", "enter", "enter")
    assert cp_stage.key_focus.text == "OK"
    cp_driver.press("enter")
    assert button.has_focus and len(cp_stage.children) == 1


def test_a_disabled_menu_or_dialog_does_not_open(show, cp_stage):
    show(w.Label())
    for popup in (w.Menu(enabled=False), w.Dialog(enabled=False)):
        with pytest.raises(cp.InvalidValueError, match="hidden or disabled"):
            popup.open(cp_stage)
        assert not popup.is_open and len(cp_stage.children) == 1


def test_a_view_moves_to_another_stage(show):
    view = show(w.ListView(range(100), scroll_y=340))
    first = view.visible_indices[0]
    with cp.Stage(400, 300, layout=cp.BinLayout(), children=[view], theme="dark") as other:
        other.snapshot()
        assert view.visible_indices[0] == first > 0


def test_handlers_may_destroy_what_calls_them(show, cp_stage, cp_driver):
    dropdown = w.Dropdown(["a", "b"], on_change=lambda value: dropdown.destroy())
    menu = w.Menu(w.MenuItem("Quit", lambda: menu.destroy()))
    toast = w.Toast("Done", action="Undo", on_action=lambda: toast.destroy())
    show(w.Column(dropdown))
    cp_driver.press("tab", "enter", "enter")
    menu.open(cp_stage, at=(10, 10))
    cp_driver.click("Quit")
    toast.open(cp_stage)
    cp_driver.click("Undo")
    cp_driver.settle()
    assert dropdown.is_destroyed and menu.is_destroyed and toast.is_destroyed and len(cp_stage.children) == 1
