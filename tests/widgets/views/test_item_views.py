import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pytest

import clutterpy as cp
from clutterpy.testing import assert_idle, assert_no_leaks
from clutterpy.widgets import Checkbox, GridView, Label, ListView, Observable, Table, TableColumn


@dataclass
class Task:
    id: int
    name: str
    done: bool = False


class Counted(Sequence):
    def __init__(self, count):
        self.count, self.reads = count, 0

    def __len__(self):
        return self.count

    def __getitem__(self, index):
        self.reads += 1
        return range(self.count)[index]


def tasks(count=200):
    return [Task(index, f"Task {index * 7 % count:03}") for index in range(count)]


def tick_box(task):
    return Checkbox(accessible_name=task.name, checked=task.done, on_change=lambda on: setattr(task, "done", on))


def tall(item):
    return cp.Actor(height=32 + item * 37 % 60, background_color=(item * 40 % 255, 90, 200))


def top_of(view, index):
    return view.actor_for(index).to_stage(0, 0)[1]


KINDS = {
    "list": ListView,
    "uneven list": lambda items: ListView(items, create=tall),
    "grid": lambda items: GridView(items, cell_width=80, cell_height=50),
    "table": lambda items: Table(items, [TableColumn("N", abs), TableColumn("Hex", hex)]),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_million_items_cost_what_one_screen_does(kind, show, cp_stage, cp_driver):
    def cost(count):
        view = show(KINDS[kind](items := Counted(count)))
        view.scroll_to_item(count // 2 // 60 * 60, "start")
        cp_stage.snapshot()
        recorded = copied = 0
        for _ in range(4):
            cp_driver.scroll((100, 150), dy=48)
            picture = cp_stage.snapshot()
            recorded += cp_stage.stats.actors_recorded
            copied += cp_stage.stats.pixels_copied
        assert copied
        cp_stage.queue_redraw()
        assert np.array_equal(picture, cp_stage.snapshot())
        found = len(list(view.walk())), recorded, items.reads
        view.destroy()
        return found

    few, many = cost(1000), cost(1_000_000)
    assert all(large <= small + 4 for small, large in zip(few, many, strict=True))
    assert many[0] < 90 and many[1] < 60 and many[2] < 200


def test_a_tick_stays_with_its_item_through_scrolling_and_sorting(show, cp_driver):
    items = tasks()
    table = show(Table(items, [TableColumn("Done", "done", create=tick_box), TableColumn("Name", "name")]))
    cp_driver.click(cp_driver.find(role="checkbox", text=items[1].name))
    assert table.selection == []
    cp_driver.scroll(table, dy=900)
    cp_driver.click(cp_driver.find(role="column-header", text="Name"))
    ticked = set()
    for y in range(0, 7000, 250):
        table.scroll_y = y
        ticked |= {box.accessible_name for box in cp_driver.find_all(role="checkbox") if box.checked}
    assert ticked == {items[1].name} and [task.id for task in items if task.done] == [1]


def test_a_rows_own_state_never_passes_to_another_item(show, cp_driver):
    items = list(range(100))
    view = show(ListView(items, create=lambda item: Checkbox(f"Item {item}")))
    cp_driver.click(cp_driver.find(role="checkbox", text="Item 3"))
    items[:6] = items[5::-1]
    view.refresh()
    assert [box.text for box in cp_driver.find_all(role="checkbox") if box.checked] == ["Item 3"]
    assert view.actor_for(2).has_focus
    view.scroll_y = 1000
    assert not any(box.checked for box in cp_driver.find_all(role="checkbox")) and view.has_focus


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("announced", [True, False])
def test_the_first_visible_row_stays_put_when_rows_come_and_go_above(kind, announced, show, cp_stage):
    items = list(range(2000))
    view = show(KINDS[kind](items))
    view.scroll_y = 5013
    first = items[view.visible_indices[0]]
    view.selection, top = [items.index(first) + 2], top_of(view, items.index(first))
    for edit in (lambda: items.__setitem__(slice(3, 3), range(5000, 5800)), lambda: items.__delitem__(slice(40))):
        edit()
        items.append(9000 + len(items))
        if announced:
            view.refresh()
        assert top_of(view, items.index(first)) == top and view.selected_items == [first + 2]


def test_when_the_first_row_goes_the_next_stays_and_the_top_stays_the_top(show):
    view = show(ListView(items := list(range(100))))
    items.insert(0, -1)
    view.refresh()
    assert view.scroll_y == 0
    view.scroll_y = 700
    first = view.visible_indices[0]
    top = top_of(view, first + 1)
    del items[first]
    view.refresh()
    assert top_of(view, first) == top
    view.items = []
    assert view.visible_indices == [] and view.scroll_y == 0


def test_uneven_rows_move_exactly_with_the_wheel_and_reach_both_ends(show, cp_driver):
    view, rng = show(ListView(range(100_000), create=tall)), random.Random(3)
    view.scroll_to_item(50_000, "start")
    assert top_of(view, 50_000) == 5
    for _ in range(40):
        index, step = view.visible_indices[2], rng.choice([-48, -48, -20, 31])
        before = top_of(view, index)
        cp_driver.scroll(view, dy=step)
        assert top_of(view, index) == before - step
        rows = [view.actor_for(each) for each in view.visible_indices]
        assert all(a.to_stage(0, a.height + 2) == b.to_stage(0, 0) for a, b in pairwise(rows))
    cp_driver.click((393, 296))
    assert top_of(view, 99_999) + view.actor_for(99_999).height == 295
    view.scroll_y = 0
    assert top_of(view, 0) == 5


def test_a_row_that_grows_pushes_the_next(show, cp_stage):
    view = show(ListView(range(50), create=tall))
    view.actor_for(0).height = 100
    cp_stage.snapshot()
    assert top_of(view, 1) == 107
    assert_idle(cp_stage)


@pytest.mark.parametrize(("align", "top"), [("start", 5), ("center", 130), ("end", 255), (None, 255)])
def test_scroll_to_item(align, top, show):
    view = show(ListView(range(10**9), row_height=40, create=lambda item: cp.Actor(height=40)))
    view.scroll_to_item(987_654_321, align)
    assert top_of(view, 987_654_321) == top


def test_scroll_to_item_before_there_is_a_stage(show):
    view = ListView(range(1000))
    view.scroll_to_item(500)
    assert show(view).visible_indices[0] in (499, 500)


def test_selecting_with_the_pointer(show, cp_driver):
    opened, told = [], []
    view = show(ListView([f"Row {index}" for index in range(50)], selection_mode="multiple", on_activate=opened.append))
    view.selection_changed.connect(lambda: told.append(view.selection))
    cp_driver.click("Row 1")
    cp_driver.click("Row 4", modifiers="shift")
    cp_driver.click("Row 2", modifiers="primary")
    cp_driver.click("Row 3", button="right")
    cp_driver.click("Row 6", count=2)
    assert told == [[1], [1, 2, 3, 4], [1, 3, 4], [6]] and opened == ["Row 6"]
    row = cp_driver.find(role="list-item", text="Row 6")
    assert {"selected", "current", "hover"} <= row.state


def test_selecting_with_the_keys(show, cp_driver):
    opened = []
    view = show(ListView(range(1000), selection_mode="multiple", on_activate=opened.append))
    cp_driver.press("tab", "down", "down", "shift+down", "primary+down", "primary+down", "space")
    assert view.selection == [1, 2, 4]
    cp_driver.press("end", "up", "enter", "page-up")
    assert opened == [998] and view.selection == [view.current] and 985 < view.current < 995
    assert view.current in view.visible_indices
    cp_driver.press("primary+a")
    assert len(view.selection) == 1000
    view.selection_mode = "single"
    assert view.selection == [0]


def test_the_selection_can_be_bound(show, cp_driver):
    chosen = Observable([2])
    view = show(ListView(["a", "b", "c"], selection=chosen))
    assert view.selected_items == ["c"]
    cp_driver.click("a")
    assert chosen.value == [0]
    view.items = ["z", "a"]
    assert chosen.value == [1]
    chosen.value = []
    assert view.selection == []


def test_update_keeps_the_actors_of_keyed_rows(show):
    def update(label, task):
        label.text = task.name

    view = show(ListView(tasks(5), key=lambda task: task.id, create=lambda task: Label(task.name), update=update))
    label, view.selection = view.actor_for(1), [1]
    view.items = [Task(1, "Renamed"), Task(9, "New")]
    assert view.actor_for(0) is label and label.text == "Renamed" and view.selection == [0]
    view.refresh(rebuild=True)
    assert label.is_destroyed


def test_arrays_and_unhashable_items(show, cp_driver):
    table = show(Table(np.arange(12).reshape(4, 3), [TableColumn("A", 0), TableColumn("C", 2)]))
    table.sort("C", descending=True)
    assert [cell.text for cell in cp_driver.find_all(role="cell")][:4] == ["9", "11", "6", "8"]
    table.items, table.selection = (rows := [[1, 2, 3], [4], [1, 2, 3]]), [2]
    rows.reverse()
    table.refresh()
    assert table.selection == [0] and table.visible_indices[-1] == 1


def test_a_grid_reflows_keeps_its_place_and_mirrors(show, cp_stage, cp_driver):
    grid = show(GridView(range(1000), cell_width=80, cell_height=50))
    cp_driver.click("1")
    cp_driver.press("down", "right")
    assert grid.column_count == 4 and grid.selection == [6]
    grid.scroll_to_item(600, "start")
    cp_stage.width = 300
    cp_stage.snapshot()
    assert grid.column_count == 3 and 600 in grid.visible_indices[:6]
    cp_stage.text_direction = "rtl"
    cp_stage.snapshot()
    assert grid.actor_for(600).to_stage(0, 0)[0] > grid.actor_for(601).to_stage(0, 0)[0]
    cp_driver.press("left")
    assert grid.selection == [7]


def test_a_table_sorts_by_click_and_by_key(show, cp_driver):
    items = [{"name": name, "size": size} for name, size in [("b", 10), ("C", None), ("a", 9)]]
    table = show(Table(items, ["name", "size"], selection=[0]))
    header = cp_driver.find(role="column-header", text="name")
    cp_driver.click(header)
    assert table.visible_indices == [2, 0, 1] and header.accessible_value == "ascending"
    cp_driver.press("right", "enter", "enter")
    assert table.visible_indices == [0, 2, 1] and table.sort_column.title == "size" and table.descending
    cp_driver.press("down", "down")
    assert table.selection == [2] and items[0]["name"] == "b"
    items.append({"name": "d", "size": 50})
    table.refresh()
    assert table.visible_indices == [3, 0, 2, 1]


@pytest.mark.parametrize(("direction", "sign"), [("ltr", 1), ("rtl", -1)])
def test_columns_are_resized_by_drag_and_by_key(direction, sign, show, cp_stage, cp_driver):
    table = show(Table(tasks(), ["id", "name", "done"], text_direction=direction))
    assert table.column_widths == [133, 133, 132]
    cp_driver.drag((200 + sign * 63, 17), by=(sign * 100, 0))
    assert table.column_widths == [133, 233, 96] and table.sort_column is None and table.max_scroll[0] == 64
    cp_driver.press("shift+left" if sign > 0 else "shift+right")
    assert table.columns[1].width == 217
    table.scroll_x = 30
    header, cell = cp_driver.find(role="column-header", text="name"), table.actor_for(0).children[1]
    assert header.to_stage(0, 0)[0] == cell.to_stage(0, 0)[0] and header.width == cell.width == 217


def test_one_bad_item_leaves_one_empty_row(show):
    with cp.collect_errors() as errors:
        view = show(ListView([2, 0, 4], create=lambda item: Label(str(8 // item))))
    assert {type(error) for error in errors} == {ZeroDivisionError}
    assert view.actor_for(1) is None and view.actor_for(2).text == "2"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda view: setattr(view, "items", iter([1])), "must be a sequence"),
        (lambda view: setattr(view, "items", range(10**10)), "the limit is"),
        (lambda view: setattr(view, "selection", [9]), "there are 3"),
        (lambda view: setattr(view, "selection", [0, 1]), "selection_mode is 'single'"),
        (lambda view: setattr(view, "row_height", 0), "row_height"),
        (lambda view: view.scroll_to_item(3), "there are 3"),
        (lambda view: view.sort("nmae"), "no column 'nmae'"),
        (lambda view: (view.sort("name"), setattr(view, "items", [1, 2])), "finds no 'name' in 1"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, message, show):
    view = show(Table(tasks(3), ["name"], selection=[1]))
    with pytest.raises(cp.InvalidValueError, match=message):
        mistake(view)
    assert view.selection == [1] and view.visible_indices == [0, 1, 2]


def test_scrolling_and_destroying_leave_nothing(show, cp_stage):
    def visit():
        view = show(ListView(tasks(), create=tick_box))
        view.scroll_y = 2000
        view.destroy()

    assert_no_leaks(cp_stage, visit, repeat=2)


@pytest.mark.parametrize("kind", KINDS)
def test_random_edits_agree_with_the_sequence(kind, show, cp_stage):
    rng, fresh = random.Random(kind), iter(range(300, 10**6))
    view, chosen = show(KINDS[kind](items := list(range(300)))), set()
    view.selection_mode = "multiple"
    for _ in range(40):
        place, step = rng.randint(0, len(items)), rng.randrange(7)
        if step == 0:
            items[place:place] = [next(fresh) for _ in range(rng.randrange(60))]
        elif step == 1:
            del items[place : place + rng.choice([1, 30, 400])]
        elif step == 2:
            rng.shuffle(items)
        elif step == 3:
            view.selection = rng.sample(range(len(items)), min(len(items), 5))
            chosen = set(view.selected_items)
        elif step == 4:
            cp_stage.width, cp_stage.height = rng.randint(20, 400), rng.randint(60, 300)
        else:
            view.scroll_y = rng.uniform(0, 1.2) * view.max_scroll[1]
        view.refresh()
        shown, rows = view.visible_indices, [row for row in view.walk() if hasattr(row, "item") and row.visible]
        assert [row.item for row in rows] == [items[index] for index in shown]
        assert set(view.selected_items) == chosen & set(items)
        assert all(("selected" in row.state) == (row.item in chosen) for row in rows)
        if items:  # no gap at either end
            assert shown == list(range(shown[0], shown[-1] + 1))
            assert rows[0].to_stage(0, 0)[1] <= (35 if kind == "table" else 13)
            assert shown[-1] == len(items) - 1 or rows[-1].to_stage(0, rows[-1].height)[1] >= cp_stage.height - 10


@pytest.mark.parametrize("scale", [1, 1.5])
def test_a_list_view_scrolled_very_far_does_not_jitter(show, cp_stage, scale):
    cp_stage.scale_factor = scale
    view = ListView(range(2_000_000), create=lambda n: Label(f"Row {n % 10}"), row_height=30, spacing=0, bars=False)
    show(view)

    def frames(start):
        for step in range(8):
            view.scroll_y = start + step * 0.75
            yield cp_stage.snapshot()

    near = list(frames(300))
    assert (near[0] != near[-1]).any()
    assert all(np.array_equal(*pair) for pair in zip(near, frames(30_000_000), strict=True))
    assert 1_000_000 in view.visible_indices


VIEWS = {
    "measured": ListView,
    "fixed": lambda items: ListView(items, row_height=30),
    "grid": GridView,
    "table": lambda items: Table(items, [TableColumn("Number", int)]),
}
CHANGES = {
    "spacing": lambda view: setattr(view, "spacing", view.spacing + 6),
    "width": lambda view: setattr(view.stage, "width", 160),
    "items": lambda view: view.items.insert(0, -1),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("kind", VIEWS)
def test_an_offset_given_after_a_change_is_kept_exactly(show, cp_stage, kind, change):
    view = show(VIEWS[kind](list(range(500))))
    view.scroll_y = 200
    CHANGES[change](view)
    view.scroll_y = 300
    cp_stage.update()
    assert view.scroll_y == 300


@pytest.mark.parametrize("kind", ["measured", "fixed"])
def test_new_spacing_parts_all_rows_and_keeps_the_place(show, cp_stage, kind):
    view = show(VIEWS[kind](range(500)))
    view.scroll_y = 1000
    first, most = view.visible_indices[0], view.max_scroll[1]
    top = top_of(view, first)
    view.spacing += 6
    cp_stage.update()
    assert view.scroll_y == 1000 + 6 * first and top_of(view, first) == top
    assert view.max_scroll[1] == most + 6 * 499


def test_off_stage_the_last_way_of_scrolling_wins(show):
    view = ListView(range(500))
    view.scroll_to_item(400)
    view.scroll_y = 300
    assert show(view).scroll_y == show(ListView(range(500), scroll_y=300)).scroll_y == 300
