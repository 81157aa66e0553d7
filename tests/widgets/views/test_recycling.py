"""Scrolling an item view touches only the rows and columns that come into view."""

import dataclasses
import gc
import weakref

import pytest

import clutterpy as cp
from clutterpy.widgets import Checkbox, Dialog, GridView, ListView, ScrollView, StyleSheet, Table, TableColumn, Tabs
from clutterpy.widgets.accessibility import describe
from clutterpy.widgets.style.styler import Styler
from tests.pictures import assert_same


def wide_table(count, reads=None, **properties):
    def column(index):
        def value(item):
            if reads is not None:
                reads.append(index)
            return f"{item}:{index}"

        return TableColumn(f"C{index}", value, align=("start", "end", "center")[index % 3])

    return Table(range(1000), [column(index) for index in range(count)], **properties)


KINDS = {
    "list": lambda: ListView(range(1000), row_height=34, spacing=0),
    "measured list": lambda: ListView(range(1000)),
    "grid": lambda: GridView(range(1000), cell_width=150, cell_height=26),
    "table": lambda: wide_table(3),
}


@pytest.mark.parametrize("step", [34, -34, 3 * 34, -3 * 34, 41 * 34])
@pytest.mark.parametrize("kind", KINDS)
def test_recycled_rows_are_not_restyled_and_keep_the_order_shown(kind, step, show, cp_stage):
    view, styler = show(KINDS[kind]()), Styler.of(cp_stage)
    for y in (5000, 5010, 5020, 5030, 5040, 5074):  # by now there are as many rows as can show
        view.scroll_y = y
        cp_stage.snapshot()
    visits, actors = styler.visits, set(view.walk())
    for _ in range(4):
        view.scroll_y += step
        picture = cp_stage.snapshot()
        rows = [row for row in view.walk() if hasattr(row, "item") and row.visible]
        assert [row.item for row in rows] == view.visible_indices
    assert styler.visits == visits and set(view.walk()) == actors
    y = view.scroll_y
    view.destroy()
    show(KINDS[kind]()).scroll_y = y
    assert_same(picture, cp_stage.snapshot())


def test_scrolling_costs_the_same_with_any_number_of_columns(show, cp_stage):
    def cost(count):
        table = show(wide_table(count, reads := []))
        cp_stage.snapshot()
        reads.clear()
        table.scroll_y = 3 * 34
        cp_stage.snapshot()
        stats = cp_stage.stats
        table.destroy()
        return (len(reads), stats.actors_recorded, stats.actors_laid_out), stats.cells_skipped

    (few, skipped), (many, more) = cost(6), cost(60)
    assert few == many and (skipped, more) == (3 * 1, 3 * 55)


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_leaving_out_columns_changes_no_pixel(direction, show, cp_stage):
    def pictures(culling):
        cp_stage.options = dataclasses.replace(cp_stage.options, column_culling=culling)
        table = show(wide_table(14, text_direction=direction))
        for x, y in ((0, 0), (170, 0), (260, 50), (5000, 50), (700, 900), (610, 880), (0, 880)):
            table.scroll_x, table.scroll_y = x, y
            yield cp_stage.snapshot()
        for column in table.columns:
            column.width = 40
        yield cp_stage.snapshot()
        table.destroy()

    for culled, whole in zip(list(pictures(True)), pictures(False), strict=True):
        assert_same(culled, whole)


def test_whoever_asks_finds_the_cells_that_are_out_of_view(show, cp_stage, cp_driver):
    table = show(wide_table(12))
    cells = list(table.actor_for(2).children)
    table.scroll_x = 500
    assert [cell.text for cell in cells] == [f"2:{index}" for index in range(12)]
    assert cells[11].allocation.x1 == 11 * 96

    table.scroll_x, table.scroll_y = 0, 3400
    assert cp_driver.find(role="cell", text="101:11").parent is table.actor_for(101)

    table.scroll_y = 6800
    names = {item.name for item in describe(cp_stage)[0].values()}
    assert {"201:11", ", ".join(f"201:{index}" for index in range(12))} <= names


def test_a_made_cell_keeps_its_state_while_it_is_out_of_view(show, cp_driver):
    table = wide_table(12)
    table.columns = [TableColumn("Done", create=lambda item: Checkbox(f"Box {item}")), *table.columns]
    show(table)
    box = next(each for each in table.walk() if isinstance(each, Checkbox))
    box.checked = True
    table.scroll_x = 800
    table.scroll_x = 0
    assert cp_driver.find(role="checkbox", text="Box 0") is box and box.checked


def test_a_bad_value_empties_only_its_cell_when_its_column_comes_into_view(show):
    table = wide_table(12)
    table.columns = [*table.columns, TableColumn("Bad", lambda item: 1 // (item - 1))]
    show(table)
    with cp.collect_errors() as errors:
        table.scroll_x = 5000
    assert [type(error) for error in errors] == [ZeroDivisionError]
    assert [[cell.text for cell in table.actor_for(index).children[-2:]] for index in range(2)] == [
        ["0:11", "-1"],
        ["1:11", ""],
    ]


@pytest.mark.parametrize("kind", KINDS)
def test_the_labels_of_recycled_rows_are_not_laid_out(kind, show, cp_stage):
    view = show(KINDS[kind]())
    for y in (3400, 3400 + 2 * 34):
        view.scroll_y = y
        cp_stage.snapshot()
    stats = cp_stage.stats
    assert stats.relayouts_skipped == stats.labels_batched == {"table": 6, "grid": 4}.get(kind, 2)


@pytest.mark.parametrize("rule", ["", "Label { x-align: end }", "Label { font-size: 40px }"])
@pytest.mark.parametrize("kind", [ListView, GridView, Table])
def test_a_recycled_label_looks_like_a_new_one(kind, rule, show, cp_stage):
    StyleSheet(rule).attach(cp_stage)
    items = ["i", "", "Wide words that are cut short", "два", "a\nb", "l", "W"] * 200

    def view():
        if kind is Table:
            return Table(items, [TableColumn("A", str, width=60), TableColumn("B", len)])
        return ListView(items, row_height=50) if kind is ListView else GridView(items, cell_width=16, cell_height=40)

    recycled = show(view())
    for y in range(0, 900, 110):
        recycled.scroll_y = y
        cp_stage.snapshot()
    cp_stage.width = 250
    picture, y = cp_stage.snapshot(), recycled.scroll_y
    recycled.destroy()
    show(view()).scroll_y = y
    assert_same(picture, cp_stage.snapshot())


@pytest.mark.parametrize(
    "make",
    [
        *KINDS.values(),
        lambda: ScrollView(cp.Actor(height=900)),
        lambda: Tabs({"A": cp.Actor()}),
        lambda: Dialog("A", "B"),
    ],
    ids=[*KINDS, "scroll view", "tabs", "dialog"],
)
def test_a_destroyed_view_is_freed_without_the_collector(make, show, cp_stage):
    view = show(make())
    cp_stage.snapshot()
    parts = [weakref.ref(each) for each in view.walk()]
    gc.disable()
    try:
        view.destroy()
        del view
        cp_stage.snapshot()
        assert [part() for part in parts if part() is not None] == []
    finally:
        gc.enable()


def test_cells_count_their_columns_for_a_sheet(show, cp_stage):
    StyleSheet(".cell:nth-child(even) { color: red } .cell:last-child { color: blue }").attach(cp_stage)

    def pictures(culling):
        cp_stage.options = dataclasses.replace(cp_stage.options, column_culling=culling)
        table = wide_table(14)
        table.columns[9].create = lambda item: Checkbox("made")
        show(table)
        for table.scroll_x in (0, 590, 690, 5000):
            yield cp_stage.snapshot()
        table.destroy()

    for culled, whole in zip(list(pictures(True)), pictures(False), strict=True):
        assert_same(culled, whole)


@pytest.mark.parametrize("direct", [True, False])
def test_recycled_rows_take_their_places_without_layout_and_overlap_in_the_order_shown(direct, show, cp_stage):
    def shadowed():
        return show(ListView(range(1000), row_height=34, spacing=0))

    cp_stage.options = dataclasses.replace(cp_stage.options, direct_reorders=direct)
    StyleSheet("ListRow { background: white; box-shadow: 0 6px 4px red }").attach(cp_stage)
    view = shadowed()
    for y in (5000, 5102, 5034):
        view.scroll_y = y
        picture = cp_stage.snapshot()
    assert (cp_stage.stats.actors_reordered, cp_stage.stats.actors_laid_out) == ((2, 0) if direct else (0, 2))
    view.destroy()
    shadowed().scroll_y = y
    assert_same(picture, cp_stage.snapshot())
