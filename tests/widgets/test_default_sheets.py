from pathlib import Path

import pytest

from clutterpy.widgets.style.defaults import PACKAGE, default_sheets
from clutterpy.widgets.style.rules import read_rules
from clutterpy.widgets.style.values import flattened


def described(rule):
    return rule.selector, [
        (
            (each.name, each.file, each.line, each.uses, each.values),
            [
                (token.type, token.serialize(), getattr(token, "value", 0), depth)
                for token, depth in flattened(each.tokens)
            ],
        )
        for each in rule.block.declarations
    ]


@pytest.mark.parametrize("sheet", default_sheets(), ids=lambda sheet: Path(sheet.file).name)
def test_a_default_sheet_is_read_as_any_other_would_be(sheet):
    assert [*map(described, sheet.rules)] == [*map(described, read_rules(sheet.file).rules)]


def test_every_sheet_of_the_package_is_a_default_one():
    assert {Path(sheet.file) for sheet in default_sheets()} == set(Path(PACKAGE).rglob("*.css"))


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
