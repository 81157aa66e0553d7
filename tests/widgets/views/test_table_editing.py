"""The current cell, editors, undo and the clipboard."""

import datetime as dt
import gc
import random
import weakref

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.widgets.accessibility import describe
from clutterpy.widgets.views.models import spreadsheet

from .test_table_data import COLUMNS, DATA, texts


@pytest.fixture
def sheet(show, cp_stage):
    def make(data, *columns, **properties):
        cp_stage.width = 600
        table = cp_stage.key_focus = show(w.Table(data, *columns, editable=True, **properties))
        table.current_cell = table.visible_indices[0], table.columns[0]
        return table

    return make


def all_texts(table):
    return [texts(table, index) for index in range(table.row_count)]


@pytest.mark.parametrize("kind", DATA)
def test_every_kind_of_data_is_edited_pasted_into_and_restored(kind, sheet, cp_stage, cp_driver):
    table = sheet(data := DATA[kind]())
    before = all_texts(table)
    cp_driver.type("Bern\t1,200\t2.125\t2020-02-29\t")
    cp_driver.press("space")
    assert texts(table, 0) == ["Bern", "1200", "2.125", "2020-02-29", "False"]
    table.current_cell, cp_stage.clipboard = (2, "name"), "a\t1\t\r\nb\t2\t3\r\n"
    cp_driver.press("ctrl+v")
    assert [row[:3] for row in all_texts(table)[2:]] == [["a", "1", ""], ["b", "2", "3.00"]]
    # The data itself has changed. An Arrow table cannot, so the table shows a new one.
    assert w.Table(table.items if kind == "arrow" else data).value_at(3, "size") == 2
    cp_driver.press(*["ctrl+z"] * 6)
    assert all_texts(table) == before and not table.undo_stack.can_undo
    cp_driver.press("ctrl+shift+z")
    assert texts(table, 0)[0] == "Bern" and table.current_cell == (0, table.column("name"))


def test_a_refused_value_stays_in_its_editor_with_the_reason(sheet, cp_driver):
    column = w.TableColumn("n", validator=lambda value: value >= 0 or "Not below zero")
    table = sheet(data := {"n": np.array([1, 2], np.int8)}, [column])
    for typed, message in (("x", "'x' is not a whole number"), ("-1", "Not below zero"), ("300", "out of this column")):
        cp_driver.type(typed + "\n")
        cp_driver.click(table, at=(50, 90) if typed != "x" else (500, 90))
        assert table.is_editing and table.current == 0 and message in cp_driver.find(role="alert").text
        cp_driver.press("escape")
    assert data["n"].tolist() == [1, 2] and table.has_focus and not table.is_editing


def test_leaving_an_editor_keeps_what_was_typed(sheet, cp_stage, cp_driver):
    table, heard = sheet(data := {"t": ["a", "two\nlines", "c"]}), []
    table.edited.connect(heard.append)
    cp_driver.type("x")
    cp_driver.click("c")
    cp_driver.click(table.actor_for(1), count=2)
    assert table.is_editing
    cp_driver.press("enter", "f2", "end")
    cp_driver.type("d")
    cp_stage.key_focus = None
    cp_stage.update()
    assert data["t"] == ["x", "two\nlines", "cd"] and [cells[0].row for cells in heard] == [0, 2]


def test_choices_get_a_dropdown_and_a_column_its_own_editor(sheet, cp_driver):
    frame = pd.DataFrame({"size": pd.Categorical(["S", "L"], ["S", "M", "L"]), "n": [1, 2]})
    table = sheet(frame)
    table.column("n").editor = w.NumberField
    cp_driver.press("enter")
    cp_driver.click("M")
    cp_driver.press("right", "enter", "up", "up", "enter")
    assert frame.values.tolist() == [["M", 3], ["L", 2]] and table.has_focus


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_times_keep_their_zone(make, sheet, cp_driver):
    from zoneinfo import ZoneInfo

    table = sheet(make({"t": [dt.datetime(2024, 1, 1, 12, tzinfo=ZoneInfo("Europe/Oslo")), None]}))
    cp_driver.type("2024-07-01 08:30\n2024-01-01 09:00\n")
    table.sort("t")
    assert all_texts(table) == [["2024-07-01 08:30:00+02:00"], ["2024-01-01 09:00:00+01:00"]]
    assert table.visible_indices == [1, 0]


def test_edits_of_a_sorted_and_filtered_table_agree_with_a_fresh_sort(show):
    rng = random.Random(2)
    data = {"a": [rng.choice("aÁbB") for _ in range(300)], "b": np.array([rng.randrange(9) for _ in range(300)], float)}
    table = show(w.Table(data, editable=True))
    table.sort(["a", "b"], descending=[False, True])
    table.filter(np.arange(300) % 3 > 0)
    for _ in range(25):
        name = rng.choice("ab")
        table.set_value(rng.randrange(300), name, rng.choice([None, *data[name][:5]]))
        if rng.random() < 0.3:
            table.undo_stack.undo()
        order = table.shown_indices.tolist()
        table.refresh()
        assert order == table.shown_indices.tolist()


def test_enter_goes_to_the_row_that_was_next_before_the_edit_sorted_it_away(sheet, cp_driver):
    table = sheet([(1,), (2,), (3,)], [w.TableColumn("n", 0)])
    table.sort("n")
    cp_driver.type("9\n")
    assert table.visible_indices == [1, 2, 0] and table.selection == [1]
    table.items.insert(0, (0,))
    cp_driver.press("ctrl+z")
    assert table.items == [(0,), (1,), (2,), (3,)]


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_a_dragged_range_is_copied_in_the_order_shown(direction, sheet, cp_stage, cp_driver):
    table = sheet(DATA["polars"](), text_direction=direction)
    table.sort("size")
    table.move_column("mean", 0)
    cp_driver.drag("lima", to="-0.25")
    cp_driver.press("ctrl+c")
    assert cp_stage.clipboard == "100.0\tlima\n-0.25\tÉvora"
    items, _, focus = describe(cp_stage)
    assert items[focus].name == "-0.25"
    assert {item.name for item in items.values() if item.role == "cell" and "selected" in item.states} == {
        "100.00",
        "lima",
        "-0.25",
        "Évora",
    }
    cp_driver.press("ctrl+a")
    table.copy(headers=True)
    assert cp_stage.clipboard.splitlines()[:2] == ["mean\tname\tsize\tday\tok", "\t\t10\t2023-01-02\tFalse"]


def test_copied_text_stays_text():
    cells = ["=1+1", " @x", "-5", "+a", "\tb", "a\tb", "a\nb", '"q"', 'say "q"', "'=x", "it's", ""]
    text = spreadsheet.to_text(map(spreadsheet.texts_of, [cells, [-5, np.float32(-0.1), None]]))
    guarded = ["'=1+1", "' @x", "'-5", "'+a", '"\'\tb"', '"a\tb"', '"a\nb"', '"""q"""', 'say "q"', "''=x", "it's", ""]
    assert text == "\t".join(guarded) + "\n-5\t-0.1\t"
    assert spreadsheet.from_text(text) == [cells, ["-5", "-0.1", ""]]
    assert spreadsheet.from_text('"Hi" there\t"\n') == [['"Hi" there', '"']]
    assert spreadsheet.from_text(spreadsheet.to_text([["a"], [""]])) == [["a"], [""]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\t1\nb\tx", "size: 'x' is not a whole number"),
        ("a\t1\nb\t", "cannot have empty cells"),
        ("a\n" * 5, "do not fit"),
    ],
)
def test_a_paste_happens_whole_or_not_at_all(text, message, sheet, cp_stage, cp_driver):
    table = sheet(frame := pd.DataFrame(COLUMNS))
    cp_stage.clipboard = text
    cp_driver.press("ctrl+v")
    assert message in cp_driver.find(role="alert").accessible_name
    assert frame.equals(pd.DataFrame(COLUMNS)) and not table.undo_stack.can_undo


def test_one_value_fills_a_range_and_delete_empties_it(sheet, cp_stage, cp_driver):
    table = sheet(array := np.zeros((3, 3)))
    cp_stage.clipboard = "7\n"
    cp_driver.press("shift+down", "shift+right", "ctrl+v", "ctrl+end", "delete")
    np.testing.assert_array_equal(array, [[7, 7, 0], [7, 7, 0], [0, 0, np.nan]])
    with pytest.raises(cp.InvalidValueError, match="at most 2 characters"):
        w.Table({"s": np.array(["ab"])}).set_value(0, "s", "abc")
    table.column("2").editable = False
    cp_driver.type("5")
    assert not table.is_editing


def test_a_shared_stack_outlives_the_data_and_the_table(sheet, cp_stage, cp_driver):
    table = sheet(data := {"n": [1]}, undo_stack=(stack := w.UndoStack()), frozen_columns=1)
    cp_driver.type("2\n3")
    gc.disable()
    try:
        gone = weakref.ref(table)
        table.destroy()
        del table
        cp_stage.update()
        assert gone() is None
    finally:
        gc.enable()
    stack.undo()
    assert data == {"n": [1]}


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, dict])
def test_many_rows_are_copied_as_each_alone_would_be(make, sheet, cp_stage):
    table = sheet(make({name: values * 30 for name, values in COLUMNS.items()} | {"f": np.full(120, -0.1, "f4")}))
    table.select_cells((0, "name"), (1, "f"))
    table.copy()
    few = cp_stage.clipboard
    table.select_all()
    table.copy()
    assert cp_stage.clipboard.startswith(few + "\n") and cp_stage.clipboard.count("\n") == 119


def test_a_date_is_chosen_in_a_calendar_and_a_command_sees_it(sheet, cp_driver):
    table, seen = sheet(data := {"day": [dt.date(2024, 3, 1)]}), []
    cp_driver.press("enter", "alt+down", "right", "enter")
    assert table.is_editing
    w.Command("Save", lambda: seen.append(data["day"][0]), shortcut="ctrl+s").attach(table)
    cp_driver.press("ctrl+s")
    assert seen == [dt.date(2024, 3, 2)] and table.has_focus


@pytest.mark.parametrize("signal", ["edited", "rejected", "focus_lost"])
def test_a_handler_may_destroy_the_table(signal, sheet, cp_driver):
    steps = [
        lambda: cp_driver.type("x\n"),
        lambda: cp_driver.press("escape"),
        lambda: cp_driver.type("5\n"),
        lambda: cp_driver.type("6"),
        lambda: cp_driver.drag((50, 50), to=(400, 120)),
        lambda: cp_driver.press("ctrl+x", "ctrl+z", "ctrl+v"),
        lambda: cp_driver.click((50, 15)),
        lambda: cp_driver.click((50, 50), count=2),
    ]
    for turn in range(1, 30):
        table, calls = sheet({"a": [1, 2, 3], "b": [4, 5, 6]}), []

        def listen(*_, table=table, calls=calls, turn=turn):
            calls.append(1)
            if len(calls) == turn:
                table.destroy()

        getattr(table, signal).connect(listen)
        with cp.collect_errors() as errors:
            for step in steps:
                step()
        assert errors == []
        if not table.is_destroyed:
            break
    assert turn > 1


@pytest.mark.parametrize(
    "text",
    [
        "a\t-1234.5\t2024-03-05",
        "\ufeffa\t-1,234.5\t2024/03/05\r\n",
        "a\t(1\u00a0234.50)\t2024.3.5\n\n \n",
        '"a"\t−1’234.5 \t 2024-3-5\r',
        "a\t－１２３４．５\t２０２４／０３／０５",
    ],
)
def test_a_row_is_pasted_alike_however_it_was_written(text, sheet, cp_stage):
    below = ["below", 2.0, dt.date(2000, 1, 2)]
    table = sheet(rows := [["old", 1.0, dt.date(2000, 1, 1)], [*below], [*below]])
    table.current_cell, cp_stage.clipboard = (0, "0"), text
    table.paste()
    assert rows == [["a", -1234.5, dt.date(2024, 3, 5)], below, below]
