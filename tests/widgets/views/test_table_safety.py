"""Frames as people have them. An edit is kept exactly or refused, and an undo restores exactly or changes nothing."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from clutterpy import widgets as w

from .test_table_data import texts

LIBRARIES = {"pandas": lambda table: table.to_pandas(), "polars": pl.from_arrow, "arrow": lambda table: table}


@pytest.fixture
def sheet(cp_stage):
    """Gives a table with its last column selected, and a list of what it has refused."""

    def make(data):
        cp_stage.add_child(table := w.Table(data, editable=True, width=300, height=200))
        table.select_cells((table.row_count - 1, table.columns[-1]), (0, table.columns[-1]))
        table.rejected.connect((refused := []).append)
        return table, refused

    return make


@pytest.mark.parametrize(
    ("frame", "titles"),
    [
        (pd.DataFrame([[1, 2, 4], [3, 4, 3]], columns=["a", "a (2)", "a"]), ["a", "a (2)", "a (3)"]),
        (pa.table([[1, 3], [2, 4], [4, 3]], names=["a", "a", "a"]), ["a", "a (2)", "a (3)"]),
        (pd.DataFrame([[1, 2, 4], [3, 4, 3]], columns=[1.5, 0, np.nan]), ["1.5", "0.0", "nan"]),
        (pd.DataFrame([[1, 2, 4], [3, 4, 3]]).set_index(0), ["0", "1", "2"]),
    ],
)
def test_repeated_and_odd_names_each_have_their_column(frame, titles, sheet):
    table, _ = sheet(frame)
    assert [column.title for column in table.columns] == titles
    table.set_value(0, titles[2], 9)
    table.sort(titles[2])
    assert [table.values(title).tolist() for title in titles] == [[3, 1], [4, 2], [3, 9]]


def test_a_named_index_stays_when_no_rows_are_left():
    frame = pd.DataFrame({"k": ["a"], "v": [1]}).set_index("k")
    table = w.Table(frame, ["k", "v"])
    table.items = frame[frame.v > 1]
    assert table.row_count == 0


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("kind", [pa.timestamp("ns"), pa.timestamp("ns", "Europe/Oslo"), pa.duration("ns")], ids=str)
def test_nanoseconds_outlast_a_copy_and_an_undo(library, kind, sheet):
    table, refused = sheet(LIBRARIES[library](pa.table({"a": pa.array([10**18 + 1, None, 7], kind)})))
    table.copy()
    table.paste()
    assert not refused and not table.undo_stack.can_undo
    table.clear_cells()
    assert pa.table(table.items)["a"].null_count == 3
    table.undo_stack.undo()
    assert pa.table(table.items)["a"].cast(pa.int64()).to_pylist() == [10**18 + 1, None, 7]


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize(
    ("kind", "text", "reason"),
    [
        (pa.float32(), "1e40", "1e+40"),
        (pa.float64(), "1e400", "range"),
        (pa.float64(), str(2**60 + 1), "digits"),
        (pa.int8(), "300", "300"),
        (pa.int8(), "1_0", "whole number"),
        (pa.timestamp("ms"), "2020-06-01 12:00:00.000001", "cannot hold"),
        (pa.timestamp("ns"), "2020-06-01 12:00:00.000000001", "microsecond"),
        (pa.timestamp("ns"), "2020-06-01 12:00+02:00", "no time zone"),
        (pa.timestamp("ns", "UTC"), "1500-01-01", "cannot hold"),
        (pa.timestamp("us", "Europe/Oslo"), "2020-03-29 02:30", "skip"),
    ],
    ids=str,
)
def test_a_value_that_would_be_altered_is_refused(library, kind, text, reason, sheet, cp_stage):
    table, refused = sheet(LIBRARIES[library](before := pa.table({"a": pa.array([1, 2], kind)})))
    cp_stage.clipboard = text + "\r\n"
    table.paste()
    assert reason in refused[0] and pa.table(table.items)["a"].equals(before["a"])


@pytest.mark.parametrize("text", ["1.234", "12345", "Infinity"])
def test_polars_rounds_no_decimal(text, sheet, cp_stage):
    table, refused = sheet(frame := pl.DataFrame({"a": [Decimal("1.10")] * 2}, {"a": pl.Decimal(5, 2)}))
    cp_stage.clipboard = f"2\n{text}"
    table.paste()
    assert refused == [f"This column cannot hold {text}"] and frame["a"].to_list() == [Decimal("1.10")] * 2


def test_an_empty_cell_takes_the_fixed_offset_of_its_column():
    table = w.Table(frame := pd.DataFrame({"a": pd.to_datetime([None, "2020-01-01 10:00+02:00"])}))
    table.set_value(0, "a", dt.datetime(2020, 6, 1))
    assert frame.a[0] == pd.Timestamp("2020-06-01 00:00+02:00")


def test_an_undo_follows_the_labels_of_a_frame(sheet):
    table, _ = sheet(frame := pd.DataFrame({"a": [False, False, True]}))
    table.set_value(1, "a", True)
    frame.loc[3] = True
    frame.index = [9, 8, 1, 7]  # as dropping or sorting rows in place moves them
    table.refresh()
    table.undo_stack.undo()
    assert frame.a.to_dict() == {9: False, 8: True, 1: False, 7: True}


def test_an_undo_leaves_alone_a_row_that_has_taken_the_place(sheet):
    table, refused = sheet(data := {"a": ["x", "y"]})
    table.set_value(0, "a", "edited")
    data["a"].insert(0, "new")
    table.undo_stack.undo()
    table.undo_stack.redo()
    assert data["a"] == ["new", "edited", "y"] and "cannot be undone" in refused[0]


@pytest.mark.parametrize("library", [pd, pl])
def test_an_edit_finds_its_column_after_another_was_inserted(library, sheet):
    table, _ = sheet(frame := library.DataFrame({"a": [1], "b": [2]}))
    frame.insert(0, "n", 0) if library is pd else frame.insert_column(0, pl.Series("n", [0]))
    table.set_value(0, "b", 9)
    assert frame.to_numpy().tolist() == [[0, 1, 9]]


def test_a_pandas_mask_goes_by_its_labels():
    table = w.Table(frame := pd.DataFrame({"a": [3, 1, 2]}))
    table.filter(frame.sort_values("a").a > 2)
    assert table.values("a").tolist() == [3]


def test_the_letter_that_opens_a_list_of_choices_chooses(sheet, cp_stage, cp_driver):
    table, _ = sheet(pd.DataFrame({"a": pd.Categorical(["food", "home", "other"])}))
    cp_stage.key_focus = table
    cp_driver.type("ho")
    cp_driver.press("enter")
    cp_stage.update()
    assert texts(table, 0) == ["home"]


def test_numbers_line_up_from_right_to_left(show):
    table = show(w.Table({"a": [1, 1000]}, text_direction="rtl"))
    assert table.actor_for(0).children[0].text_align == "right"


def test_an_undo_takes_out_a_key_that_the_edit_added(sheet):
    table, _ = sheet(rows := [{"a": 1}, {}])
    table.set_value(1, "a", 2)
    table.undo_stack.undo()
    assert rows == [{"a": 1}, {}]


def test_text_finds_categories_and_no_empty_cells():
    table = w.Table(pd.DataFrame({"a": pd.Categorical(["Nan", None, "x", "Anna"])}))
    table.filter("an")
    assert table.shown_indices.tolist() == [0, 3]


def test_a_filter_skips_the_empty_parts_of_an_order_and_loses_no_row():
    values = np.random.default_rng(1).permutation(100_000)
    table = w.Table({"a": values}, height=200)
    table.sort("a")
    for index, value in enumerate([-5, 200_000, 50_000, 99_990]):
        table.set_value(index, "a", value)
    for mask in (values >= 50_000, values % 9973 == 1, values > 150_000, values < 0, abs(values - 50_000) > 49_980):
        table.filter(mask)
        assert table.values("a").tolist() == sorted(values[mask].tolist())
    table.filter(values >= 50_000)
    assert 49_000 < table._model._skip(4096) <= 50_000


def test_a_series_goes_by_position(show):
    series = pd.Series([{"a": 1}, {"a": 2}], index=[1, 0])
    assert show(w.ListView(series, selection=[0])).selected_items == [{"a": 1}]
    w.Table(series).set_value(0, "a", 9)
    assert series.tolist() == [{"a": 9}, {"a": 2}]


def test_an_edit_of_pandas_text_changes_no_other_frame():
    frame = pd.DataFrame({"a": pd.array(list("xyz"), "string[pyarrow]")}, index=[4, 4, 1])
    other, table = frame.copy(), w.Table(frame)
    table.set_value(1, "a", "new")
    assert frame.a.tolist() == ["x", "new", "z"] and other.a.tolist() == list("xyz")
    table.undo_stack.undo()
    pd.testing.assert_frame_equal(frame, other)


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_plot_shows_times_as_they_read_in_their_zone(library):
    frame = LIBRARIES[library](pa.table({"t": pa.array([0, 60_000], pa.timestamp("ms", "Asia/Tokyo"))}))
    assert w.Plot().line(frame["t"], [1, 2]).x.tolist() == [9 * 3600, 9 * 3600 + 60]


def test_periods_and_intervals_are_names_in_a_plot():
    for groups in (pd.period_range("2020", periods=2, freq="M"), pd.cut([1, 9], 2)):
        assert w.Plot().bars(groups, [1, 2]).x.tolist() == [0, 1]
