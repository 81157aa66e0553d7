"""What a table makes of its data: columns, formats, order and filters."""

import dataclasses
import datetime as dt
import sqlite3
from collections import namedtuple
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import clutterpy as cp
from clutterpy.widgets import ListView, Table, TableColumn
from clutterpy.widgets.views.models.ordering import dictionary_key, order_of, sorted_order

COLUMNS = {
    "name": ["Oslo", None, "Évora", "lima"],
    "size": [30, 10, 20, 10],
    "mean": [1.5, None, -0.25, 100.0],
    "day": [dt.date(2024, 3, 1), dt.date(2023, 1, 2), None, dt.date(2024, 1, 1)],
    "ok": [True, False, True, False],
}


def rows_of(kind):
    return [kind(*values) for values in zip(*COLUMNS.values(), strict=True)]


DATA = {
    "pandas": lambda: pd.DataFrame(COLUMNS, index=[7, 5, 3, 1]),
    "nullable pandas": lambda: pd.DataFrame(COLUMNS).convert_dtypes(),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "arrow": lambda: pa.table(COLUMNS),
    "lists": lambda: {name: list(values) for name, values in COLUMNS.items()},
    "series": lambda: {name: pd.Series(values, index=[7, 5, 3, 1]) for name, values in COLUMNS.items()},
    "structured": lambda: np.array(
        rows_of(lambda *row: row), [*zip(COLUMNS, ["O", "i4", "f4", "M8[D]", "?"], strict=True)]
    ),
    "dicts": lambda: rows_of(lambda *row: dict(zip(COLUMNS, row, strict=True))),
    "named tuples": lambda: rows_of(namedtuple("Row", COLUMNS)),
    "frozen objects": lambda: rows_of(dataclasses.make_dataclass("Row", COLUMNS, frozen=True)),
}


def texts(table, index):
    return [cell.text for cell in table.actor_for(index).children]


@pytest.mark.parametrize("kind", DATA)
def test_every_kind_of_data_shows_sorts_and_filters_alike(kind, show):
    table = show(Table(data := DATA[kind](), selection=[2]))
    assert table.items is data and [column.title for column in table.columns] == list(COLUMNS)
    assert [texts(table, index) for index in range(3)] == [
        ["Oslo", "30", "1.50", "2024-03-01", "True"],
        ["", "10", "", "2023-01-02", "False"],
        ["Évora", "20", "-0.25", "", "True"],
    ]
    assert [cell.text_align for cell in table.actor_for(0).children] == ["start", "right", "right", "start", "start"]
    for title, up, down in (("name", "2301", "0321"), ("mean", "2031", "3021"), ("day", "1302", "0312")):
        for descending, expected in ((False, up), (True, down)):
            table.sort(title, descending=descending)
            assert table.visible_indices == list(map(int, expected))
    table.sort(["size", "name"], descending=[False, True])
    assert table.visible_indices == [3, 1, 2, 0] and table.selection == [2]
    np.testing.assert_array_equal(table.values("mean"), [100, np.nan, -0.25, 1.5])
    table.filter("O")
    assert table.visible_indices == [2, 0] and table.row_count == 2 and table.selection == [2]
    table.filter([True, True, False, True])
    assert table.shown_indices.tolist() == [3, 1, 0] and table.selection == []
    table.filter(None)
    assert table.row_count == 4


def test_fields_come_before_attributes(show):
    frame = pd.DataFrame({"name": ["a"], "size": [30], "count": [2]})
    with sqlite3.connect(":memory:") as database:
        database.row_factory = sqlite3.Row
        fetched = database.execute("select 'a' as name, 30 as size, 2 as count").fetchall()
    database.close()
    for rows in ([row for _, row in frame.iterrows()], frame.to_records(index=False), fetched):
        assert texts(show(Table(rows, ["name", "size", "count"])), 0) == ["a", "30", "2"]


def test_missing_values_of_every_kind_are_empty_and_last(show):
    gaps = [None, np.nan, pd.NA, pd.NaT, np.datetime64("NaT"), np.timedelta64("NaT"), Decimal("NaN"), np.ma.masked]
    table = show(
        Table([{"v": value} for value in [*gaps, 2, 1]], [TableColumn("v", format="{:d}".format)], row_height=20)
    )
    for descending, first in ((False, [9, 8]), (True, [8, 9])):
        table.sort("v", descending=descending)
        assert table.visible_indices == [*first, *range(8)]
    assert {texts(table, index)[0] for index in range(8)} == {""}


def test_text_sorts_as_in_a_dictionary():
    words = [
        "Aarhus",
        "Æro",
        "cote",
        "Côte",
        "Evora",
        "Évora",
        "fjord",
        "Lima",
        "Łódź",
        "Lyon",
        "Ørsta",
        "Oslo",
        "Zürich",
    ]
    assert sorted(reversed(words), key=dictionary_key) == words
    assert dictionary_key("E\u0301vora") == dictionary_key("Évora")


@pytest.mark.parametrize("descending", [False, True])
def test_the_fast_order_is_the_plain_one(descending):
    rng = np.random.default_rng(1)
    near = np.append(1 + rng.integers(0, 50, 900) * 2.0**-50, [-1e300, np.inf, -np.inf, np.nan, 0.0, -0.0, 0.0])
    wide = np.append(rng.integers(-5, 5, 900), [2**63 - 1, -(2**63)])
    arrays = [near, np.append(rng.normal(size=900), near[:20]), wide, wide.astype(np.uint64), wide > 0, near[:0]]
    arrays += [near[:900].astype("f4"), wide.astype("M8[s]"), np.ma.array(wide, mask=wide == 1)]
    for array in arrays:
        assert order_of(array, descending).tolist() == sorted_order(list(array), descending)
    for values in (["b", None, "B", "á", np.nan, "a"], [2**70, 1, -(2**70)], [2**63, -1, 2**63 - 1], [1.5, None, 0.5]):
        assert order_of(values, descending).tolist() == sorted_order(values, descending)


def test_a_column_sorts_by_its_own_key_or_its_categories(show):
    sizes = pd.Categorical(["L", "S", None, "M"], ["S", "M", "L"], ordered=True)
    table = show(Table(pd.DataFrame({"size": sizes, "file": ["f10", "f9", "f100", None]})))
    table.sort("size")
    assert table.visible_indices == [1, 3, 0, 2]
    table.sort("file")
    table.column("file").sort_key = lambda name: int(name[1:])
    assert table.visible_indices == [1, 0, 2, 3]


def test_a_click_with_shift_sorts_by_a_further_column(show, cp_driver):
    table = show(Table({"a": [1, 0, 1, 0], "b": [1, 2, 3, 4]}))
    cp_driver.click("a")
    cp_driver.click("b", modifiers=["shift"])
    cp_driver.press("shift+enter")
    assert table.visible_indices == [3, 1, 2, 0] and [way for _, way in table.sort_order] == [False, True]
    cp_driver.click("b")
    assert table.visible_indices == [0, 1, 2, 3] and len(table.sort_order) == 1


def test_the_rows_of_an_array_keep_their_selection(show, cp_driver):
    table = show(Table(array := np.arange(12.0).reshape(4, 3), [TableColumn("A", 0)]))
    cp_driver.click("6.0")
    cp_driver.click("A")
    table.refresh()
    view = show(ListView(array, selection=[1]))
    view.refresh()
    assert (table.selection, view.selection) == ([2], [1])


def test_one_bad_cell_leaves_the_rest_of_its_row(show):
    columns = [TableColumn("price", format="{:.2f}".format), TableColumn("x", create=lambda row: 1 / 0), "city"]
    with cp.collect_errors() as errors:
        table = show(Table([{"price": "n/a", "city": "Oslo"}], columns))
    assert table.actor_for(0).accessible_name == "Oslo" and {*map(type, errors)} == {ValueError, ZeroDivisionError}


def test_a_pandas_index_that_says_something_is_a_column(show):
    table = show(Table(pd.DataFrame(COLUMNS).groupby("name")[["size"]].sum()))
    table.sort("name")
    assert texts(table, table.visible_indices[0]) == ["Évora", "20"]
    table.set_data(pd.DataFrame({(1, "a"): [5], 2.5: [6], 0: [7]}))
    assert texts(table, 0) == ["5", "6", "7"]


def test_data_and_columns_change_together(show):
    table, heard = show(Table(pl.DataFrame(COLUMNS), ["name", "size"], selection=[1])), []
    table.sort("size")
    table.filter(lambda row: row.size < 30)
    table.sort_changed.connect(lambda: heard.append(table.sort_column))
    with pytest.raises(cp.InvalidValueError, match=r"no column 'name'.*set_data"):
        table.items = {"x": [1]}
    assert table.visible_indices == [1, 3, 2]
    table.set_data([(1, 2)], [TableColumn("B", 1)])
    assert (texts(table, 0), table.selection, heard) == (["2"], [], [None])
    table.set_data(data := {"x": [1]})
    table.column("x").width = 50
    data["x"].append(2)
    data["y"] = ["a", "b"]
    table.refresh()
    assert texts(table, 1) == ["2", "b"] and table.column_widths[0] == 50


def test_a_table_that_starts_empty_finds_its_columns_later(show, cp_stage):
    table = show(Table(rows := []))
    rows.append({"a": 1.5})
    cp_stage.snapshot()
    assert table.visible_indices == [0] and texts(table, 0) == ["1.5"]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda table: table.set_data({"a": [1], "b": [1, 2]}), "'a' has 1 values and 'b' has 2"),
        (lambda table: table.set_data({"a": 1}), "the column 'a' must be a sequence"),
        (lambda table: table.set_data(pl.LazyFrame({"a": [1]})), "collect"),
        (lambda table: setattr(table, "columns", ["nmae"]), "no column 'nmae'.*name"),
        (lambda table: table.filter([True]), "each of the 4 rows"),
        (lambda table: table.filter([0, 1, 2, 3]), "boolean"),
        (lambda table: table.sort(["name"], descending=[True, False]), "2 values for 1"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(mistake, message, show):
    table = show(Table(DATA["lists"]()))
    with pytest.raises(cp.InvalidValueError, match=message):
        mistake(table)
    assert texts(table, 3)[:2] == ["lima", "10"]


def test_large_data_is_read_only_where_it_shows(show, cp_driver):
    reads, values = [], np.arange(200_000)[::-1].copy()
    table = show(
        Table({"v": values}, ["v", TableColumn("spy", lambda row: reads.append(1))], selection_mode="multiple")
    )
    table.sort("v")
    table.filter(values % 2 == 0)
    cp_driver.click("2")
    cp_driver.press("ctrl+a")
    assert table.selected_count == 100_000
    cp_driver.click("4", modifiers=["ctrl"])
    table.refresh()
    assert table.selected_count == 99_999
    cp_driver.press("shift+end")
    assert table.selected_count == 99_998 and table.visible_indices[-1] == 1 and len(reads) < 300


def test_a_large_selection_follows_its_items(show):
    view = show(ListView(items := list(range(3000)), selection_mode="multiple"))
    view.select_all()
    items.append(-1)
    assert view.selected_count == 3000
    items[5:7] = [-2]
    assert view.selected_items == [*range(5), *range(7, 3000)]


def test_one_row_is_refreshed_alone(show):
    frame, reads = pd.DataFrame({"v": [3, 1, 2]}), []
    table = show(Table(frame, ["v", TableColumn("twice", lambda row: reads.append(row.v) or 2 * row.v)]))
    frame.loc[1, "v"] = 5
    reads.clear()
    table.refresh_row(1)
    assert texts(table, 1) == ["5", "10"] and reads == [5]
    table.sort("v")
    frame.loc[0, "v"] = 0
    table.refresh_row(0)
    assert table.visible_indices == [0, 2, 1]


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_frozen_columns_stay_and_cover_the_others(direction, show, cp_stage, cp_driver):
    table = Table({name: [name * 3] * 30 for name in "abcdefghijkl"}, frozen_columns=1, selects_cells=True, bars=False)
    table.text_direction = direction
    show(table)
    width = int(table.column_widths[0])
    part = np.s_[:, : width + 1] if direction == "ltr" else np.s_[:, -width - 1 :]
    before = cp_stage.snapshot()
    table.scroll_x = 2 * width + 20
    after = cp_stage.snapshot()
    assert np.array_equal(before[part], after[part]) and not np.array_equal(before, after)
    cp_driver.click((20 if direction == "ltr" else 380, 50))
    assert table.current_cell == (0, table.column("a"))
    cp_driver.press("right" if direction == "ltr" else "left")
    assert table.scroll_x == 0


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_columns_are_hidden_and_moved(direction, show, cp_driver):
    table = show(Table({"a": [1], "b": [2], "c": [3]}, movable_columns=True, text_direction=direction))
    cp_driver.drag("a", to="c")
    assert texts(table, 0) == ["2", "3", "1"] and table.sort_column is None
    cp_driver.press(*["alt+left" if direction == "ltr" else "alt+right"] * 2)
    assert texts(table, 0) == ["1", "2", "3"]
    table.column("b").visible = False
    table.refresh()
    assert texts(table, 0) == ["1", "3"] and table.column_widths == [199, 0, 199]


def test_narwhals_is_imported_only_for_a_frame(python):
    assert (
        python("""
        import sys
        from clutterpy.widgets import Table
        Table({"a": [1]}).sort("a")
        print("narwhals" in sys.modules)
    """).strip()
        == "False"
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table.filter("o"),
        lambda table: table.filter([False] * 4),
        lambda table: table.set_data({"x": range(50)}),
        lambda table: table.set_value(0, "mean", 7.0),
        lambda table: table.sort("size"),
        lambda table: table.move_column("size", 0),
        lambda table: setattr(table.column("name"), "visible", False),
        lambda table: setattr(table, "frozen_columns", 1),
        lambda table: setattr(table, "editable", True),
    ],
)
def test_the_next_frame_shows_a_change(change, show, cp_stage):
    table = show(Table(DATA["lists"](), selection=[2]))
    change(table)
    picture = cp_stage.snapshot()
    table.destroy()
    change(fresh := Table(DATA["lists"](), selection=[2]))
    show(fresh)
    assert np.array_equal(picture, cp_stage.snapshot())
