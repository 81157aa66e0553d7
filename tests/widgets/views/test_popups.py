from concurrent.futures import ThreadPoolExecutor

import pytest

import clutterpy as cp
from clutterpy.testing import assert_idle, assert_no_leaks, compare
from clutterpy.widgets import (
    Button,
    Column,
    ContextMenu,
    Dialog,
    Dropdown,
    ListView,
    Menu,
    MenuItem,
    Observable,
    Separator,
    TextField,
    Toast,
    Tooltip,
)

FRUIT = ["Apple", "Banana", "Blood orange", "Blueberry", "Cherry"]


@pytest.fixture
def log():
    return []


@pytest.fixture
def button(show, log):
    button = Button("Open", on_click=lambda: log.append("button"))
    show(Column(button, align="start", padding=10))
    return button


@pytest.fixture
def menu(button, log):
    def item(text, **properties):
        return MenuItem(text, lambda: log.append(text), **properties)

    recent = MenuItem("Recent", submenu=Menu(item("One"), item("Two")))
    menu = Menu(item("New"), item("Print", enabled=False), Separator(), item("Wrap", checked=False), recent)
    button.clicked.connect(lambda: (log.clear(), menu.open(button)))
    return menu


def test_a_menu_by_pointer(menu, button, log, cp_stage, cp_driver):
    cp_driver.click(button)
    assert menu.is_open and (menu.x, menu.y) == (10, 46) and cp_stage.children[0].height == 300
    cp_driver.click(menu.items[1].to_stage(20, 10))
    assert menu.is_open
    cp_driver.click("Wrap")
    assert log == ["Wrap"] and menu.items[3].checked and not menu.is_open and button.has_focus
    cp_driver.click(button)
    cp_driver.hover("Recent")
    cp_driver.wait(0.4)
    assert "expanded" in menu.items[4].state
    cp_driver.hover("Wrap")  # on the way to the submenu
    cp_driver.hover("Two")
    cp_driver.wait(0.4)
    cp_driver.click("Two")
    assert log == ["Two"] and not menu.is_open and not menu.items[4].submenu.is_open
    cp_driver.click(button)
    cp_driver.click((20, 20))
    assert not menu.is_open and log == []
    cp_driver.settle()
    assert_idle(cp_stage)


@pytest.mark.parametrize(("direction", "on", "back"), [("ltr", "right", "left"), ("rtl", "left", "right")])
def test_a_menu_by_keys(direction, on, back, menu, button, log, cp_stage, cp_driver):
    cp_stage.text_direction, seen = direction, []
    cp_driver.press("tab")
    for key in ("enter", "down", "down", on, "down", back, "down", "up", "enter", "escape", "escape"):
        cp_driver.press(key)
        seen.append(cp_stage.key_focus.accessible_name)
    assert seen == ["New", "Wrap", "Recent", "One", "Two", "Recent", "New", "Recent", "One", "Recent", "Open"]
    cp_driver.press("enter")
    assert menu.x == (10 if direction == "ltr" else 390 - menu.width)
    cp_driver.type("w")
    cp_driver.press("enter")
    assert log == ["Wrap"]


def test_a_long_menu_scrolls_within_the_stage(button, cp_driver):
    menu = Menu(*(MenuItem(f"Item {index}") for index in range(30)))
    menu.open(button)
    cp_driver.press("end")
    assert menu.y + menu.height == 294 and menu.items[-1].to_stage(0, 30)[1] <= 294


def test_a_context_menu(show, cp_driver, log):
    view = show(ListView(FRUIT))
    menu = ContextMenu(view, MenuItem("Eat", lambda: log.extend(view.selected_items)))
    cp_driver.click("Banana", button="right", at=(30, 5))
    assert menu.is_open and menu.x == 35
    cp_driver.click("Eat")
    cp_driver.press("down", "shift+f10", "enter")
    assert log == ["Banana", "Blood orange"] and view.has_focus
    cp_driver.click((390, 290), button="right")
    assert menu.allocation.x2 <= 394 and menu.allocation.y2 <= 294
    view.destroy()
    assert menu.is_destroyed


def test_a_dropdown_by_pointer(show, cp_driver, log):
    fruit = Observable(None)
    dropdown = Dropdown(FRUIT, value=fruit, placeholder="Fruit", on_change=log.append)
    show(Column(dropdown, align="start"))
    width = dropdown.width
    cp_driver.click(dropdown)
    assert "expanded" in dropdown.state
    cp_driver.click("Blood orange")
    assert log == [fruit.value] == [dropdown.accessible_value] == ["Blood orange"] and not dropdown.is_open
    assert dropdown.width == width and not dropdown.children[0].is_truncated and dropdown.has_focus
    fruit.value = "Apple"
    assert dropdown.index == 0 and len(log) == 1
    with pytest.raises(cp.InvalidValueError, match="one of the options"):
        dropdown.value = "Kiwi"
    dropdown.options = ["Kiwi"]
    assert fruit.value is None
    dropdown.options, fruit.value = {1: "One", 2: "Two"}, 2
    assert dropdown.accessible_value == "Two"


def test_a_dropdown_by_keys(show, cp_stage, cp_driver, log):
    dropdown = Dropdown(FRUIT, value="Banana", on_change=log.append)
    show(Column(dropdown, Button("Next")))
    cp_driver.press("tab", "space", "down", "escape", "enter", "end", "up", "enter", "alt+down")
    cp_driver.type("blood o")
    cp_driver.press("enter")
    cp_driver.wait(2)
    cp_driver.type("c")
    assert log == ["Blueberry", "Blood orange", "Cherry"] and dropdown.has_focus
    cp_driver.press("enter")
    dropdown.destroy()
    cp_stage.snapshot()
    assert len(cp_stage.children) == 1


def test_a_dropdown_of_many_options_opens_at_its_value(show, cp_stage, cp_driver):
    dropdown = Dropdown(range(100_000), value=70_000, format="{:,}".format)
    show(Column(dropdown))
    cp_driver.click(dropdown)
    cp_driver.click("70,001")
    assert dropdown.value == 70_001
    with pytest.raises(cp.InvalidValueError, match="one of the options"):
        Dropdown(FRUIT, value="Kiwi")


def test_a_tooltip(button, cp_stage, cp_driver):
    tooltip = Tooltip(button, "Opens a file, " * 8)
    cp_driver.hover(button)
    cp_driver.wait(0.4)
    assert not tooltip.is_open
    cp_driver.wait(0.2)
    assert cp_driver.find(role="tooltip").accessible_name == tooltip.text and tooltip.y == 48 and tooltip.width < 300
    cp_driver.click(button)
    cp_driver.wait(1)
    assert not tooltip.is_open
    cp_driver.leave()
    cp_stage.key_focus = None
    cp_driver.press("tab")
    cp_driver.wait(0.6)
    assert tooltip.is_open
    cp_driver.press("escape")
    assert not tooltip.is_open
    tooltip.open()
    button.destroy()
    assert tooltip.is_destroyed and len(cp_stage.children) == 1


def test_a_dialog_keeps_input_inside(button, cp_stage, cp_driver, log):
    field = TextField(accessible_name="Name")
    dialog = Dialog("Rename", "Give it a name.", field, buttons=["Cancel", "Save"], on_close=log.append)
    cp_driver.press("tab")
    dialog.open(button)
    seen = []
    for _ in range(4):
        seen.append(cp_stage.key_focus.accessible_name)
        cp_driver.press("tab")
    assert seen == ["Name", "Cancel", "Save", "Name"] and cp_driver.find(role="dialog").accessible_name == "Rename"
    cp_driver.press("escape")
    assert button.has_focus and len(cp_stage.children) == 1
    dialog.open(cp_stage)
    cp_driver.type("Ada\n")
    dialog.open(cp_stage)
    cp_driver.click("Cancel")
    dialog.open(cp_stage)
    cp_driver.click((12, 12))
    assert log == [None, "Save", "Cancel", None] and field.text == "Ada"
    dialog.dismissible = False
    dialog.open(cp_stage)
    cp_driver.press("escape")
    cp_driver.click((12, 12))
    assert dialog.is_open
    dialog.destroy()
    cp_driver.click(button)
    assert log[-1] == "button" and len(cp_stage.children) == 1


def test_escape_closes_only_the_innermost(button, cp_stage, cp_driver):
    dropdown = Dropdown(FRUIT)
    dialog = Dialog("Choose", dropdown, "Long text. " * 300)
    dialog.open(cp_stage)
    assert dialog.height <= 300 and dialog.width <= 400
    cp_stage.key_focus = dropdown
    cp_driver.press("enter", "escape")
    assert dialog.is_open and not dropdown.is_open and dropdown.has_focus


def test_toasts_stack_wait_for_the_pointer_and_leave(button, cp_stage, cp_driver, log):
    first, second = Toast("Saved", duration=1), Toast("Deleted", action="Undo", on_action=lambda: log.append("undo"))
    first.open(button)
    second.open(cp_stage)
    cp_driver.wait(0.3)
    assert first.to_stage(0, first.height)[1] < second.to_stage(0, 0)[1] and second.to_stage(0, second.height)[1] == 280
    cp_driver.hover(first)
    cp_driver.wait(1.5)
    assert [each.accessible_name for each in cp_driver.find_all(role="alert")] == ["Saved", "Deleted"]
    cp_driver.click("Undo")
    assert log == ["undo"] and not second.is_open
    cp_driver.leave()
    cp_driver.settle()
    assert len(cp_stage.children) == 1
    cp_stage.key_focus = button
    for index in range(9):
        (last := Toast(f"{index}", duration=None)).open(cp_stage)
    assert len(cp_driver.find_all(role="alert")) == 4
    cp_driver.press("shift+tab", "escape")
    assert not last.is_open and button.has_focus


def test_popups_leave_nothing(button, cp_stage, cp_driver):
    def use():
        for popup in (Menu(MenuItem("A")), Dialog("A"), Toast("A")):
            popup.open(button)
            cp_stage.update()
            popup.close()
        cp_stage.advance(1)

    assert_no_leaks(cp_stage, use, repeat=2)
    with pytest.raises(cp.InvalidValueError, match="must be on a stage"):
        Menu().open(Button())


@pytest.mark.parametrize("kind", ["menu", "submenu", "dropdown", "tooltip"])
@pytest.mark.parametrize("by", ["x", "translation_x"])
def test_a_popup_follows_its_anchor_in_the_same_frame_and_then_rests(cp_stage, cp_driver, kind, by):
    anchor = Dropdown(["One", "Two"])
    cp_stage.add_child(holder := cp.Actor(x=100, y=100, children=[anchor]))
    if "menu" in kind:
        Menu(item := MenuItem("More", submenu=Menu(MenuItem("One")))).open(anchor)
        if kind == "submenu":
            item.activate()
    else:
        (anchor if kind == "dropdown" else Tooltip(anchor, "Help")).open()
    cp_driver.settle()
    before = cp_stage.snapshot()
    setattr(holder, by, getattr(holder, by) + 50)
    assert compare(before[:, :-50], cp_stage.snapshot()[:, 50:], tolerance=1)
    assert not cp_stage.needs_frame


def test_a_menu_stays_where_it_is_when_its_anchor_goes(cp_stage):
    cp_stage.add_child(anchor := Button("More", x=100, y=100))
    (menu := Menu(MenuItem("One"))).open(anchor)
    box = menu.allocation
    anchor.destroy()
    cp_stage.update()
    assert menu.is_open and menu.allocation == box


def test_a_dropdown_takes_the_arguments_of_a_radio_group():
    assert Dropdown({"a": 1, "b": 2}.keys(), "b").index == Dropdown(map(str, range(3)), "1").index == 1


def test_a_toast_tells_once_that_it_has_opened(cp_stage):
    toast, told = Toast("Saved"), []
    toast.opened.connect(lambda: told.append(toast.is_open))
    toast.open(cp_stage)
    toast.open(cp_stage)
    assert told == [True]


@pytest.mark.parametrize("kind", [Menu, Dialog, Toast, Tooltip, Dropdown])
def test_another_thread_cannot_half_close_a_popup(cp_stage, cp_driver, kind):
    cp_stage.add_child(dropdown := Dropdown(FRUIT))
    if kind in (Tooltip, Dropdown):
        (popup := dropdown if kind is Dropdown else Tooltip(dropdown, "Help")).open()
    else:
        (popup := Menu(MenuItem("One")) if kind is Menu else kind("Hello")).open(dropdown)
    with ThreadPoolExecutor(1) as other, pytest.raises(cp.UsageError, match="another thread"):
        other.submit(popup.close).result()
    assert popup.is_open
    popup.close()
    cp_driver.settle()
    assert list(cp_stage.children) == [dropdown]
