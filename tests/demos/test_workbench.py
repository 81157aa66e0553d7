"""The workbench, used as a person would."""

import runpy
import threading

import pandas as pd
import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.testing import Driver
from tests.conftest import ROOT


@pytest.fixture
def demo(cp_environment, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "demos")
    return runpy.run_path(str(ROOT / "demos" / "workbench.py"))


@pytest.fixture
def user(demo, tmp_path):
    (tmp_path / "trips").mkdir()
    (tmp_path / "trips" / "rides.tsv").write_text("name\tsize\nÉmile\t3\nAda\t5\n", "utf-8")
    (tmp_path / "empty.csv").touch()
    with demo["Workbench"](tmp_path, demo["readings"](2000)).stage as stage:
        yield Driver(stage)


def finish(user):
    """Wait for what runs in the background."""
    for thread in threading.enumerate():
        if thread.name.startswith(("Reading", "Writing")):
            thread.join()
    user.wait(0.3)


def one(user, kind):
    return next(each for each in user.stage.walk() if type(each) is kind)


def status(user):
    return user.find(role="status").accessible_name


def cells(user, row):
    table = one(user, w.Table)
    return [
        each.accessible_name
        for each in user.find_all(role="cell", within=table.actor_for(int(table.shown_indices[row])))
    ]


def test_it_has_no_widget_of_its_own(demo):
    assert not [each for each in demo.values() if isinstance(each, type) and issubclass(each, cp.Actor)]


def test_a_million_rows_are_sorted_edited_and_restored(demo):
    with demo["build"]() as stage:
        user, table = Driver(stage), one(Driver(stage), w.Table)
        assert status(user) == "1,000,000 of 1,000,000 rows"
        user.click(user.find(text="Temperature", role="column-header"))
        coldest = cells(user, 0)
        assert float(coldest[2].replace("−", "-")) == table.items["Temperature"].min()
        user.click(user.find_all(text=coldest[2], role="cell")[0])
        user.type("99\n")
        assert table.values("Temperature")[-1] == 99 and stage.title.startswith("•")
        assert one(user, w.Plot).shown_range[1][1] >= 99
        user.click(user.find(text="Undo", role="button"))
        assert (
            table.items["Temperature"].min() == table.values("Temperature")[0] and table.items["Temperature"].max() < 99
        )
        assert stage.title == "readings.csv – Workbench"


def test_a_file_is_opened_from_the_tree_edited_and_saved(user, tmp_path):
    user.click(user.find(text="trips", within=one(user, w.TreeView)), count=2)
    user.click(user.find(text="rides.tsv", within=one(user, w.TreeView)), count=2)
    finish(user)
    assert cells(user, 0) == ["Émile", "3"] and status(user) == "2 of 2 rows"
    user.click(user.find(text="5", role="cell"))
    user.type("7")
    user.press("ctrl+s")  # with the editor still open
    user.type("copy\n")
    finish(user)
    assert pd.read_csv(tmp_path / "copy.tsv", sep="\t").to_dict("list") == {"name": ["Émile", "Ada"], "size": [3, 7]}
    assert one(user, w.LogView).lines[-1] == "Saved copy.tsv" and user.find(
        text="copy.tsv", within=one(user, w.TreeView)
    )
    assert user.stage.title == "copy.tsv – Workbench"


def test_a_file_that_cannot_be_read_loses_nothing(user):
    user.press("alt+f", "o")
    user.type("empty.csv\n")
    finish(user)
    assert "failed" in user.find(role="alert").text and status(user) == "2,000 of 2,000 rows"


def test_filtering_with_a_completion(user):
    user.press("ctrl+f")
    user.type("zu")
    user.press("down", "enter", "enter")
    count = (one(user, w.Table).items["Station"] == "Zürich").sum()
    assert status(user) == f"{count} of 2,000 rows" and cells(user, 0)[1] == "Zürich"
    user.press("ctrl+a", "backspace")
    assert status(user) == "2,000 of 2,000 rows"


def test_copying_pasting_and_the_question_before_quitting(user):
    first, second = (user.find_all(role="cell", within=one(user, w.Table).actor_for(row))[3] for row in (0, 1))
    user.click(first)
    user.click("Edit")
    user.click(user.find(text="Copy", role="menu-item"))
    assert user.stage.clipboard.strip() == cells(user, 0)[3]
    user.stage.clipboard = "12"
    user.click(second, button="right")
    user.click(user.find(text="Paste", role="menu-item"))
    assert cells(user, 1)[3] == "12"
    assert user.stage.dispatch(cp.CloseEvent())
    user.press("enter")
    assert not user.find_all(role="dialog") and cells(user, 1)[3] == "12"


def test_the_guide_leads_to_the_settings(user):
    user.press("f1")
    assert user.find(text="Workbench", role="heading")
    user.click(user.find(text="settings", role="link"))
    user.type("d\tcrimson\t24\n")
    assert user.stage.theme == "dark" and one(user, w.Table).row_height == 24
    assert one(user, w.Plot).series[0].color == cp.Color.parse("crimson")
    user.click("Close Guide")
    assert user.find(role="table")
