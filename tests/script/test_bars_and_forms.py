import json
from datetime import date

import pytest

import clutterpy as cp
from clutterpy.testing import Driver


def load(tmp_path, *objects, **options):
    (path := tmp_path / "scene.json").write_text(json.dumps(objects))
    return cp.Script.from_file(path, **options)


def test_a_file_can_hold_bars_and_a_form(tmp_path, cp_stage):
    calls = []
    save = {"type": "Command", "id": "save", "text": "&Save", "signals": [{"name": "triggered", "handler": "save"}]}
    day = {"type": "DateField", "accessible-name": "Day", "value": "2024-12-25", "minimum": "2024-01-01"}
    parts = [
        {"type": "MenuBar", "children": [{"type": "Menu", "accessible-name": "&File", "children": ["save"]}]},
        {"type": "Toolbar", "children": ["save"]},
        {
            "type": "Form",
            "id": "form",
            "children": [day, {"type": "ColorField", "accessible-name": "Ink", "value": "red"}],
        },
        {"type": "StatusBar", "text": "Ready"},
    ]
    script = load(
        tmp_path,
        save,
        {"type": "Column", "id": "all", "children": parts},
        handlers={"save": lambda *_: calls.append(1)},
    )
    cp_stage.add_child(script["all"])
    (driver := Driver(cp_stage)).press("alt+f", "s")
    driver.click("Save")
    assert calls == [1, 1] and script["form"].values == {"Day": date(2024, 12, 25), "Ink": cp.Color.parse("red")}


def test_a_wrong_date_is_named(tmp_path):
    with pytest.raises(cp.ScriptError, match="a date such as"):
        load(tmp_path, {"type": "Calendar", "value": "Monday"})
