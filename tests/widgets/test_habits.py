"""Habits of desktop controls: whom a pop-up belongs to, and where the keyboard goes on from."""

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import widgets as w


def box(x, y, width, height, color=None, **properties):
    if color is not None:
        properties["background_color"] = color
    return cp.Actor(x=x, y=y, width=width, height=height, **properties)


def rgb(stage):
    return stage.snapshot()[..., :3].astype(int)


def test_scroll_view_follows_the_caret(scene):
    """A text area that is taller than its scroll view keeps its caret in sight while the user types."""
    area = w.TextArea(height=500)
    view = w.ScrollView(w.Column(area), width=240, height=140)
    _, driver = scene(240, 140, view)
    driver.click((50, 20))
    driver.type("\n".join(f"line {n}" for n in range(20)))
    driver.settle()
    x, y, _, height = area.caret_rectangle
    assert area.to_stage(x, y + height)[1] <= 140


def test_number_field_step_finer_than_its_decimals(scene):
    """Arrow keys still move a number field whose step is finer than the decimals it shows."""
    field = w.NumberField(1, step=0.01, decimals=1, width=160)
    _, driver = scene(200, 50, field)
    driver.click(field, at=(20, 16))
    driver.press(*["up"] * 10)
    assert field.value > 1


def test_closing_a_tab_does_not_open_a_disabled_one(scene):
    """Removing the current tab moves to an enabled tab, never to a disabled one."""
    tabs, pages = w.Tabs(width=300, height=120), [w.Button(name) for name in ("home", "draft", "locked")]
    for page in pages:
        tabs.add(page.text.title(), page, enabled=page.text != "locked")
    scene(300, 120, tabs)
    tabs.index = 1
    tabs.remove(pages[1])
    assert tabs.page.text == "home"


@pytest.mark.parametrize("switch", ["visible", "enabled"])
def test_dropdown_closes_when_its_owner_goes(scene, switch):
    """An open dropdown closes when its parent is hidden or disabled, so its value cannot be changed."""
    choice = w.Dropdown(["red", "green"], "red")
    _, driver = scene(300, 200, panel := w.Column(choice))
    driver.click(choice)
    setattr(panel, switch, False)
    driver.settle()
    was_open = choice.is_open
    driver.press("down", "enter")
    assert (was_open, choice.value) == (False, "red")


def test_dropdown_list_takes_the_style_of_its_owner(scene):
    """A dropdown's list inherits the variables and font that hold for the dropdown."""
    choice = w.Dropdown(["red", "green"], "red")
    stage, driver = scene(300, 200, w.Column(choice, id="kiosk"))
    w.StyleSheet("#kiosk { --accent: crimson; font-size: 20px }").attach(stage)
    driver.click(choice)
    driver.settle()
    option = driver.find(text="green")
    assert choice.font_size == 20
    assert (option.font_size, option.variable("--accent")) == (20, choice.variable("--accent"))


def test_toast_action_runs_once_on_a_double_click(scene):
    """A toast's action, such as Undo, runs once even if it is double-clicked."""
    calls = []
    stage, driver = scene(400, 200)
    w.Toast("Deleted", action="Undo", on_action=lambda: calls.append("undo")).open(stage)
    driver.wait(0.3)
    point = driver.find(text="Undo").to_stage(9, 9)
    driver.click(point)
    driver.wait(0.1)
    driver.click(point)
    assert calls == ["undo"]


def test_toast_over_a_dialog_does_not_dismiss_it(scene):
    """Clicking the action of a toast that lies above a dialog runs it, and does not cancel the dialog."""
    calls = []
    stage, driver = scene(500, 400)
    (dialog := w.Dialog("Edit", w.TextField("unsaved"))).open(stage)
    w.Toast("Offline", action="Retry", on_action=lambda: calls.append("retry")).open(stage)
    driver.wait(0.4)
    driver.click(driver.find(text="Retry").to_stage(9, 9))
    assert (dialog.is_open, calls) == (True, ["retry"])


@pytest.mark.parametrize("scale", [1.25, 1.5])
def test_separators_are_equally_thick_at_fractional_scale(scene, scale):
    """All one-pixel separators have the same thickness at 125% and 150%."""
    parts = [each for _ in range(6) for each in (box(0, 0, 60, 10), w.Separator(background_color="black"))]
    column = rgb(scene(60, 80, w.Column(*parts, spacing=0, width=60), scale_factor=scale)[0])[:, 20, 0]
    edges = np.flatnonzero(np.diff((column < 250).astype(int)))
    assert len(edges) == 12
    ink = [
        round(float((255 - column[a + 1 : b + 1]).sum()) / 255, 1) for a, b in zip(edges[::2], edges[1::2], strict=True)
    ]
    assert len(set(ink)) == 1, ink


def test_selection_drag_keeps_scrolling_while_held(scene):
    """Holding a selection drag below a text area keeps scrolling and selecting."""
    area = w.TextArea("\n".join(f"line {n}" for n in range(60)), width=200, height=80)
    _, driver = scene(220, 160, area)
    area.caret = 0
    driver.pointer_down(area, at=(12, 12))
    driver.hover((60, 110))
    first = area.selection[1]
    driver.wait(1, draw=True)
    assert area.selection[1] > first


def test_tooltip_on_a_disabled_button(scene):
    """A disabled button can explain itself with a tooltip."""
    button = w.Button("Save", x=60, y=60, enabled=False)
    tip = w.Tooltip(button, "Nothing to save")
    _, driver = scene(300, 200, button)
    driver.hover(button.to_stage(9, 9))
    driver.wait(0.8)
    assert tip.is_open


def open_menu(owner):
    (menu := w.Menu(w.MenuItem("Inside"))).open(owner)
    return menu


def open_tooltip(owner):
    (tip := w.Tooltip(owner, "Inside")).open()
    return tip


def open_toast(owner):
    (toast := w.Toast("Inside")).open(owner)
    return toast


@pytest.mark.parametrize(
    "show", [open_menu, open_tooltip, open_toast, lambda owner: w.Dialog("", "Inside").open(owner)]
)
def test_a_popup_follows_the_variables_of_its_owner(scene, show):
    stage, _ = scene(400, 300, panel := w.Column(button := w.Button("Go", classes="primary"), classes="kiosk"))
    w.StyleSheet(".kiosk { --accent: crimson; font-family: monospace } .other { --accent: teal }").attach(stage)
    popup = show(button)
    assert (popup.variable("--accent"), popup.font_family) == (cp.Color.parse("crimson"), button.font_family)
    panel.classes, stage.theme = "other", "dark"
    stage.update()
    assert (popup.variable("--accent"), popup.variable("--surface")) == (
        cp.Color.parse("teal"),
        panel.variable("--surface"),
    )


def test_a_dialog_does_not_take_the_colour_or_the_rank_of_its_owners_text(scene):
    scene(
        400, 300, panel := w.Column(button := w.Button("Go", classes="primary"), title := w.Label("A", classes="title"))
    )
    for owner in (button, title):
        dialog = w.Dialog("Sure?").open(owner)
        assert (dialog.color, dialog.font_size, dialog.font_weight) == (panel.color, 13, panel.font_weight)
        dialog.close()


def hide(actor):
    actor.visible = False


def remove(actor):
    actor.parent.remove_child(actor)


@pytest.mark.parametrize("show, end", [(open_menu, hide), (open_tooltip, hide), (open_tooltip, remove)])
def test_a_popup_goes_with_its_owner(scene, show, end):
    stage, _ = scene(300, 200, panel := w.Column(button := w.Button("Go")))
    popup = show(button)
    end(panel)
    stage.update()
    assert not popup.is_open and not stage._stage_host.followers


def test_a_submenu_closes_when_its_item_is_disabled(scene):
    _, driver = scene(500, 200, button := w.Button("Go"))
    (menu := w.Menu(item := w.MenuItem("More", submenu=w.Menu(w.MenuItem("a"))), w.MenuItem("b"))).open(button)
    driver.press("down", "right")
    item.enabled = False
    driver.press("down")
    assert menu.is_open and not item.submenu.is_open and driver.find(text="b").has_focus


@pytest.mark.parametrize("x", [0, 290])
def test_the_double_click_that_opens_a_dialog_leaves_it_open(scene, x):
    dialog = w.Dialog("Delete?", buttons=["Delete"])
    stage, driver = scene(400, 110, button := w.Button("Go", x=x, y=58, on_click=lambda: dialog.open(stage)))
    driver.click(button, count=2)
    assert dialog.is_open
    driver.click((2, 2))
    assert not dialog.is_open


def test_the_double_click_that_opens_a_dropdown_leaves_it_open(scene):
    _, driver = scene(300, 200, choice := w.Dropdown(["red", "green"], "red"))
    driver.click(choice, count=2)
    assert choice.is_open
    driver.click(choice.to_stage(9, 9))
    assert not choice.is_open


@pytest.mark.parametrize("key, wanted", [("tab", "c"), ("shift+tab", "a"), ("down", "c"), ("up", "a")])
@pytest.mark.parametrize("end", ["enabled", "visible", "destroy", "destroy its row"])
def test_the_keyboard_goes_on_from_a_part_that_has_gone(scene, end, key, wanted):
    rows = [w.Row(w.Button(name)) for name in "xabcy"]
    stage, driver = scene(200, 260, w.Column(*rows))
    driver.click("b")
    button = rows[2].children[0]
    setattr(button, end, False) if " " not in end and end != "destroy" else (
        button if end == "destroy" else rows[2]
    ).destroy()
    driver.press(key)
    assert stage.key_focus.text == wanted


def test_the_shortcuts_round_a_disabled_part_still_work(scene):
    calls, button = [], w.Button("Send")
    _, driver = scene(300, 200, tabs := w.Tabs({"A": (page := w.Column(button)), "B": w.Label("b")}))
    page.shortcut("ctrl+r").connect(lambda: calls.append("retry"))
    driver.click(button)
    button.enabled = False
    driver.press("enter", "ctrl+r", "ctrl+tab")
    assert (calls, tabs.index) == (["retry"], 1)


def test_a_disabled_current_tab_leaves_the_row_within_reach(scene):
    tabs = w.Tabs(width=300, height=100)
    locked, first, second = (tabs.add(name, w.Label(name), enabled=name != "a") for name in "abc")
    _, driver = scene(300, 100, tabs)
    assert tabs.index == 1 and not locked.focusable
    first.enabled = False
    driver.press("tab", "space")
    assert second.has_focus and tabs.index == 2


def test_the_menu_of_a_field_works_on_its_selection(scene):
    stage, driver = scene(300, 300, field := w.TextField("some text", width=200))
    driver.click(field)
    field.selection = 0, 5
    driver.click(field, button="right")
    assert not driver.find(text="Undo").enabled
    driver.click("Cut")
    assert (field.text, stage.clipboard, field.has_focus) == ("text", "some ", True)
    driver.press("end", "shift+f10", "p", "enter")
    assert field.text == "textsome " and stage.children == [field]


def test_a_menu_of_ones_own_replaces_that_of_a_field(scene):
    _, driver = scene(300, 300, panel := w.Column(field := w.TextField("text")))
    menu = w.ContextMenu(panel, w.MenuItem("Mine"))
    driver.click(field, button="right")
    assert driver.find_all(role="menu") == [menu]


def test_the_tooltip_of_a_disabled_button_leaves_with_the_pointer(scene):
    _, driver = scene(300, 200, panel := w.Column(button := w.Button("Save"), x=60, y=60))
    tip, panel.enabled = w.Tooltip(button, "Nothing to save"), False
    driver.hover(button.to_stage(9, 9))
    driver.wait(0.6)
    assert tip.is_open
    driver.hover((5, 5))
    assert not tip.is_open


# Splitters and tabs


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
@pytest.mark.parametrize("keep", ["first", "second"])
def test_a_pane_keeps_its_size(scene, keep, direction):
    panes = {"first": w.Widget(), "second": w.Widget()}
    splitter = w.Splitter(*panes.values(), keep=keep, kept_size=120, width=409, height=50, text_direction=direction)
    stage, driver = scene(700, 50, splitter)
    for width, wanted in (409, 120), (609, 120), (89, 80), (409, 120):
        splitter.width = width
        stage.update()
        assert panes[keep].width == wanted and splitter.position == panes["first"].width / (width - 9)
    driver.drag(driver.find(role="splitter"), by=(30 if (keep == "first") == (direction == "ltr") else -30, 0))
    splitter.width = 650
    assert panes[keep].width == splitter.kept_size == 150


def test_a_kept_size_can_come_from_the_position(scene):
    stage, _ = scene(
        700, 50, splitter := w.Splitter(first := w.Widget(), w.Widget(), keep="first", position=0.25, width=409)
    )
    splitter.width = 609
    stage.update()
    assert first.width == 100


@pytest.mark.parametrize("make", [w.ListView, w.TextArea])
def test_a_flat_view_has_no_frame(scene, make):
    stage, _ = scene(99, 50, w.Splitter(make(classes="flat"), make(), width=99, height=50), theme="dark")
    pixels = rgb(stage)
    assert (pixels[:, :40] == pixels[25, 20]).all() and (pixels[0, 70] != pixels[25, 70]).any()


def test_a_flat_splitter_is_only_a_line_but_can_be_dragged(scene):
    _, driver = scene(
        101, 50, w.Splitter(first := w.ListView(), second := w.ListView(), classes="flat", width=101, height=50)
    )
    driver.drag((48, 25), by=(10, 0))
    assert (first.width, second.width) == (60, 40)


def titled(**properties):
    return w.Tabs(
        {name: w.Button(name.lower()) for name in ("One", "Two", "Three")}, width=400, height=100, **properties
    )


def test_tabs_close_by_button_middle_click_and_key(scene):
    changes = []
    _, driver = scene(400, 100, tabs := titled(closable=True, on_change=changes.append))
    tabs.add("Home", w.Label("home"), closable=False)
    driver.click("Close Two")
    driver.click(driver.find(text="Three", role="tab"), button="middle")
    driver.click("one")
    driver.press("ctrl+w", "ctrl+w", "delete")
    assert [page.text for page in tabs.pages] == ["home"] and changes == [0] and driver.find(role="tab").has_focus


def test_a_handler_decides_whether_a_tab_closes(scene):
    asked = []
    _, driver = scene(400, 100, tabs := titled(closable=True))
    tabs.close_requested.connect(asked.append)
    driver.click("Close One")
    assert asked == [tabs.pages[0]] and len(tabs.pages) == 3


@pytest.mark.parametrize("direction, sign", [("ltr", 1), ("rtl", -1)])
def test_tabs_are_reordered_by_dragging_and_by_key(scene, direction, sign):
    moves = []
    _, driver = scene(400, 100, tabs := titled(reorderable=True, text_direction=direction))
    tabs.reordered.connect(lambda *move: moves.append(move))
    driver.drag(tab := driver.find(text="One", role="tab"), by=(sign * 150, 0))
    driver.settle()
    assert [page.text for page in tabs.pages] == ["two", "three", "one"] and tab.translation_x == 0
    driver.press("ctrl+shift+page-up")
    assert [each.text for each in driver.find_all(role="tab")] == ["Two", "One", "Three"]
    assert tabs.page.text == "one" and moves == [(0, 1), (1, 2), (2, 1)]
