from pathlib import Path

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.widgets.style import defaults
from clutterpy.widgets.style.defaults import PACKAGE, default_sheets, package_sheet
from clutterpy.widgets.style.rules import read_rules
from clutterpy.widgets.style.tokens import flattened
from clutterpy.widgets.style.values import Relative

SHEETS = sorted(path.relative_to(PACKAGE).as_posix() for path in Path(PACKAGE).rglob("*.css"))


def plain(value):
    return (value.name, value.key) if isinstance(value, Relative) else value


def described(rule):
    return rule.selector, [
        (
            (each.name, each.file, each.line, each.uses, each.values and {k: plain(v) for k, v in each.values.items()}),
            [
                (token.type, token.serialize(), getattr(token, "value", 0), depth)
                for token, depth in flattened(each.tokens)
            ],
        )
        for each in rule.block.declarations
    ]


@pytest.mark.parametrize("name", SHEETS)
def test_a_default_sheet_is_read_as_any_other_would_be(name):
    sheet = package_sheet(name)
    assert [*map(described, sheet.rules)] == [*map(described, read_rules(sheet.file).rules)]


def test_every_sheet_of_the_package_is_named_in_it():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(PACKAGE).rglob("*.py"))
    assert [name for name in SHEETS if f'"{name}"' not in source] == []


def test_a_class_brings_a_sheet_for_itself_and_what_is_in_it(tmp_path, monkeypatch):
    default_sheets()
    monkeypatch.setattr(defaults, "PACKAGE", str(tmp_path))
    (tmp_path / "gauge.css").write_text(
        "Gauge { gap: 3px; }\n:dark Gauge { gap: 5px; }\n.needle { width: 7px; }\nRow { gap: 1px; }"
    )

    class Gauge(w.Widget):
        _default_sheet = "gauge.css"

    class Dial(Gauge):
        pass

    stage = cp.Stage(children=[outside := w.Row(classes="needle")])
    stage.add_child(dial := Dial(children=[inside := w.Row(classes="needle")]))
    assert (dial.spacing, inside.width, inside.spacing, outside.width, outside.spacing) == (3, 7, 1, 0, 8)
    stage.theme = "dark"
    assert dial.spacing == 5
    w.StyleSheet("* { gap: 9px }").attach(stage)
    assert dial.spacing == 9


def test_a_first_widget_reads_only_the_rules_that_it_matches(python):
    counts = python("""
        import sys
        import clutterpy as cp
        from clutterpy.widgets import Button
        from clutterpy.widgets.style.defaults import default_sheets

        stage = cp.Stage(children=[button := Button("a")])
        assert button.min_height == 32 and "tinycss2" not in sys.modules
        print(sum(rule.block._declarations is not None for sheet in default_sheets() for rule in sheet.rules))
    """)
    assert int(counts) == 3
