import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.widgets.accessibility import describe


class Item:
    def __init__(self, name, *children, size=0):
        self.name, self.size, self.children = name, size, list(children) if name.isupper() else None

    def __str__(self):
        return self.name


def roots():
    return [Item("A", Item("x", size=2), Item("B", Item("y"), Item("z"), size=1)), Item("C"), Item("w")]


def outline(items):
    return "".join(item.name + (f"({outline(item.children)})" if item.children else "") for item in items)


def shown(tree):
    return "".join(map(str, tree.shown_items))


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_keys_and_clicks_open_and_close(direction, show, cp_stage, cp_driver):
    tree = show(w.TreeView(roots(), text_direction=direction))
    inwards, outwards = ("right", "left") if direction == "ltr" else ("left", "right")
    cp_driver.click("A")
    cp_driver.press(inwards, inwards, "down", "enter")
    cp_driver.type("z")
    assert shown(tree) == "AxByzCw" and tree.selection == [4]
    items, _, focus = describe(cp_stage)
    assert items[focus][:2] == ("tree-item", "z") and items[focus].description == "level 3"
    cp_driver.press(outwards)
    assert tree.selection == [2]
    cp_driver.click((16 if direction == "ltr" else 384, 18))
    assert shown(tree) == "ACw" and tree.selection == [0]
    cp_driver.click("A", count=2)
    assert shown(tree) == "AxByzCw"


def test_children_are_read_when_they_are_needed_and_only_rows_in_view_are_made(show):
    reads = []

    def children_of(path):
        reads.append(path)
        return [f"{path}/{n}" for n in range(5000)] if path != "/1" else 1 / 0

    tree = show(w.TreeView([""], children_of=children_of, has_children=lambda path: True))
    assert reads == []
    tree.reveal("", "/4000", "/4000/7")
    assert reads == ["", "/4000"] and tree.selected_items == ["/4000/7"] and tree.parent_of("/4000/7") == "/4000"
    assert tree.current in tree.visible_indices and len(list(tree.walk())) < 80
    with cp.collect_errors() as errors:
        tree.expand("/1")
    assert len(errors) == 1 and len(tree.shown_items) == 10_001


def test_a_refresh_keeps_what_is_open_selected_and_checked(show):
    tree = show(w.TreeView(items := roots(), checkable=True, key=str))
    tree.expand_all()
    tree.reveal(z := items[0].children[1].children[1])
    tree.set_checked(z)
    tree.items = [Item("new"), *roots()]
    assert shown(tree) == "newAxByzCw" and tree.selection == [5] and list(map(str, tree.checked_items)) == ["z"]
    with pytest.raises(cp.InvalidValueError, match="not in the tree"):
        tree.expand(Item("q"))


def test_checks_pass_down_and_add_up(show, cp_driver):
    tree, heard = show(w.TreeView(items := roots(), checkable=True)), []
    tree.check_changed.connect(lambda item: heard.append(item.name))
    cp_driver.click((39, 18))
    tree.expand(items[0], recursive=True)
    assert "".join(map(str, tree.checked_items)) == "AxByz"
    cp_driver.click("y")
    cp_driver.press("space")
    assert "".join(map(str, tree.checked_items)) == "xz" and tree.is_checked(items[0]) is None and heard == ["A", "y"]


def test_rows_are_moved_by_drag_and_by_key(show, cp_driver):
    tree, heard = show(w.TreeView(items := roots(), reorderable=True)), []
    tree.moved.connect(lambda item, parent, index: heard.append((str(item), str(parent), index)))
    tree.expand_all()
    cp_driver.drag("A", to="y")
    assert outline(items) == "A(xB(yz))Cw"
    cp_driver.drag("B", to="C")
    assert outline(items) == "A(x)C(B(yz))w" and shown(tree) == "AxCByzw"
    cp_driver.drag("w", to=(100, 8))
    assert outline(items) == "wA(x)C(B(yz))"
    cp_driver.press("alt+down", "alt+right", "alt+up", "alt+left")
    assert outline(items) == "A(x)wC(B(yz))" and heard[0] == ("B", "C", 0) and len(heard) == 6
    tree.move = lambda item, parent, index: False
    cp_driver.press("alt+up")
    assert shown(tree) == "AxwCByz"


def test_columns_sort_each_level(show, cp_driver):
    tree = show(w.TreeView(roots(), ["name", "size"]))
    tree.expand_all()
    cp_driver.click("name", count=2)
    assert shown(tree) == "wCAxBzy" and tree.actor_for(3).accessible_name == "x, 2"
