import pytest

import clutterpy as cp
from clutterpy.widgets import Button, Column, Label, Observable, PageStack, Splitter, Tabs


def test_tabs_by_pointer_and_keys(show, cp_stage, cp_driver):
    told, index = [], Observable(1)
    tabs = Tabs({name: Column(Button(f"In {name}")) for name in "ABC"}, index=index, on_change=told.append)
    tabs.add("D", Label("Never"), enabled=False)
    show(tabs)
    assert cp_driver.find(role="tab-panel").accessible_name == "B"
    cp_driver.click(cp_driver.find(role="tab", text="C"))
    cp_driver.press("right", "left", "home", "tab")
    assert told == [2, 0, 2, 0] and cp_stage.key_focus.text == "In A"
    cp_driver.press("ctrl+tab")
    assert index.value == 1 and cp_stage.key_focus.text == "B" and "selected" in cp_stage.key_focus.state
    tabs.text_direction = "rtl"
    cp_driver.press("left")
    assert tabs.index == 2
    with pytest.raises(cp.InvalidValueError, match="there are 4"):
        tabs.index = 4


def test_tabs_come_and_go_and_scroll(show, cp_driver):
    tabs = show(Tabs({f"Document {index}": Label(f"Text {index}") for index in range(12)}))
    tabs.index = -1
    page = tabs.page
    cp_driver.click(cp_driver.find(role="tab", text="Document 11"))
    tabs.remove(first := tabs.pages[0])
    assert tabs.page is page and tabs.index == 10 and first.parent is None
    page.destroy()
    assert tabs.page.text == "Text 10" and len(cp_driver.find_all(role="tab")) == 10
    for each in tabs.pages:
        tabs.remove(each)
    assert tabs.page is None


@pytest.mark.parametrize(("direction", "sign"), [("ltr", 1), ("rtl", -1)])
def test_a_splitter(direction, sign, show, cp_driver):
    first, second = cp.Actor(min_width=50), cp.Actor(min_width=100)
    splitter = show(Splitter(first, second, text_direction=direction))
    handle, start = cp_driver.find(role="splitter"), first.width
    cp_driver.drag(handle, by=(sign * 40, 7))
    assert first.width == start + 40 and first.width + second.width == 391
    cp_driver.press("left")
    assert first.width == start + 40 - sign * 16 and handle.accessible_value == splitter.position
    cp_driver.press("home")
    assert first.width == 50
    cp_driver.drag(handle, by=(sign * 330, 0))
    assert second.width == 100
    splitter.vertical, splitter.position = True, 0
    cp_driver.press("down")
    assert (first.width, first.height) == (400, 16)


@pytest.mark.parametrize("transition", ["slide", "fade", "zoom", "none"])
def test_a_page_stack(transition, show, cp_stage, cp_driver):
    detail, shown = Column(Button("Detail")), []
    home = Column(Button("Other"), opener := Button("Open", on_click=lambda: stack.push(detail)))
    stack = show(PageStack(home, transition=transition))
    stack.changed.connect(shown.append)
    cp_driver.click("Open")
    assert cp_stage.key_focus.text == "Detail" and not opener.is_enabled
    cp_driver.settle()
    assert detail.stage_vertices()[::3] == ((0, 0), (400, 300)) and not cp_driver.find_all(text="Open")
    cp_driver.press("escape")
    assert opener.has_focus
    cp_driver.press("enter")  # while the page is still leaving
    cp_driver.click((200, 200), button="back")
    cp_driver.press("escape")
    cp_driver.settle()
    assert shown == [detail, home, detail, home] and detail.parent is None and home.to_stage(0, 0) == (0, 0)


def test_pages_are_replaced_and_may_be_destroyed(show, cp_driver):
    first, second, third = Label("1"), Label("2"), Label("3")
    stack = show(PageStack(first))
    stack.push(second)
    stack.replace(third)
    assert stack.pages == (first, third)
    with pytest.raises(cp.InvalidValueError, match="already in"):
        stack.push(first)
    third.destroy()
    cp_driver.settle()
    assert stack.pages == (first,) and len(stack.children) == 1 and stack.pop() is first
    with pytest.raises(cp.UsageError, match="no page"):
        stack.pop()


def test_on_change_hears_a_page_stack_change_but_not_its_first_page(show):
    told, second = [], Label("Second")
    show(PageStack(Label("First"), on_change=told.append)).push(second)
    assert told == [second]


def test_destroyed_tabs_have_no_pages():
    tabs = Tabs({"A": Label("a")})
    tabs.destroy()
    assert (tabs.pages, tabs.page) == ((), None)


@pytest.mark.parametrize("keep", [None, "first"])
@pytest.mark.parametrize("hidden", [0, 1])
def test_a_hidden_pane_gives_up_its_room_and_gets_it_back(show, cp_stage, hidden, keep):
    panes = Label("Side"), Label("Main")
    splitter = show(Splitter(*panes, position=0.25, keep=keep))
    widths, position, before = [pane.width for pane in panes], splitter.position, cp_stage.snapshot()
    panes[hidden].visible = False
    cp_stage.update()
    assert panes[1 - hidden].width == 400 and splitter.position == position
    panes[hidden].visible = True
    assert (cp_stage.snapshot() == before).all() and [pane.width for pane in panes] == widths


def test_a_splitter_starts_with_a_hidden_pane_and_lets_go_of_it(show):
    side, main = Label("Side", visible=False), Label("Main")
    splitter = show(Splitter(side, main, keep="first", kept_size=120))
    assert main.width == 400
    side.visible = True
    assert side.width == 120
    side.parent.remove_child(side)
    assert splitter._show_panes not in side.notify("visible")
