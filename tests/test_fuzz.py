"""Random input for the parsers of style sheets, Markdown, pasted cells, typed values and fonts.

Each gives a result or a clear refusal, and raises nothing else. With CLUTTERPY_FULL the runs are 30 times as long.
"""

import csv
import datetime as dt
import io
import os
import random
from contextlib import suppress
from pathlib import Path

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.text import fonts
from clutterpy.widgets.style import values
from clutterpy.widgets.views.models import cell_values, spreadsheet

LENGTH = 30 if os.environ.get("CLUTTERPY_FULL") else 1
ODD = ["\0", "\ufeff", "\ud800", "\r", "\u2028", "ש", "²", "٣", "İ", "\U0001f600", "9" * 400, "\\"]

pytestmark = pytest.mark.filterwarnings("ignore::clutterpy.FontWarning")


def soups(pieces, count, most):
    """Texts of up to `most` pieces, with an odd character now and then."""
    dice = random.Random(1)
    for _ in range(count * LENGTH):
        yield "".join(dice.choice(ODD if dice.random() < 0.03 else pieces) for _ in range(dice.randint(1, most)))


def mutants(samples, count):
    """Each sample has its tokens between spaces. A few of them are dropped, doubled, or swapped for another's."""
    dice, pool = random.Random(1), " ".join(samples).split() + ODD + ["1e999px", "-1", "0", "1e-320", "99999%"]
    for _ in range(count * LENGTH):
        tokens = dice.choice(samples).split()
        for _ in range(dice.randint(0, 2)):
            at = dice.randrange(len(tokens) + 1)
            tokens[at : at + dice.randint(0, 1)] = dice.choices(pool, k=dice.randint(0, 2))
        yield " ".join(tokens)


SHEETS = [
    "* { background: linear-gradient( to top right , red 10% , 40% , #00f8 20px 90% ) }",
    "* { background: radial-gradient( circle closest-side at 20% 3px , currentColor , light-dark( red , tan ) ) }",
    "* { background: linear-gradient( 0.3turn , var( --accent ) , color-mix( in srgb , red 20% , blue ) ) }",
    "* { padding: calc( ( 1em + 2px ) * 3 / 2 ) clamp( 1px , 2rem , 9pt ) 5% }",
    "* { width: calc( 50% - min( 1px , 2em ) ) ; border-radius: 50% 2px }",
    "* { font: italic bold 12px / 1.5 Inter , serif ; line-height: 120% ; font-size: larger }",
    "* { box-shadow: 0 1px 2px 3px rgb( 0 0 0 / 50% ) ; transition: color 1s cubic-bezier( 0 , 1 , 1 , 0 ) 2ms }",
    "@media only screen and ( min-width: 3em ) , not ( 1px < height <= 90px ) { * { color: red !important } }",
    "@media ( ( orientation: portrait ) or ( not ( prefers-color-scheme: dark ) ) ) { * { gap: var( --a , 0 ) } }",
    "Column > :nth-child( 2n + 1 ) , :nth-last-of-type( odd ) , Label:not( .a , :only-child ) { scale: 1.5 }",
]


def test_a_style_sheet_is_drawn_or_refused_with_a_place():
    accepted, dice, names = 0, random.Random(1), list(values._PROPERTIES)
    with cp.Stage(60, 60, children=[w.Column(w.Label("a"), w.Label("b"))]) as stage, cp.collect_errors() as errors:
        for text in mutants(SHEETS, 300):
            if dice.random() < 0.2:
                text = f"* {{ {dice.choice(names)}:{text.partition(':')[2]}"
            try:
                sheet = w.StyleSheet(text).attach(stage)
            except w.StyleError as error:
                assert error.line and 0 < len(error.cause) < 1000, text
            else:
                stage.update()
                sheet.detach(stage)
                accepted += 1
            assert all(isinstance(error, w.StyleError) for error in errors), text
    assert accepted > 50


def test_any_markdown_is_drawn_and_can_be_copied():
    blocks = ["\n", "\n\n", "# ", "- ", "1. ", "> ", "```", "[ ] ", "---", "\t", "[a]: b", "|", "|a|b|\n|-|:-:|\n"]
    marks = [*"a *`[]()", "  ", "**", "~~", "![", "](x)", "<b>", "&amp;", "&#0;", "<ab:c>", "![](data:;base64,A)"]
    view = w.Markdown(width=90)
    with cp.Stage(90, 60, children=[view]) as stage:
        for text in soups(blocks + marks, 120, 14):
            view.text = text
            view.select_all()
            stage.update()
            assert view.selected_text == view.plain_text, text


def test_copied_cells_are_pasted_as_they_were_and_as_the_csv_module_reads_them():
    dice, cells = random.Random(1), list(soups([*"a\t\n\"'= +", '""'], 3000, 4))
    while len(cells) >= 6:
        width = dice.randint(1, 3)
        rows = [[cells.pop() for _ in range(width)] for _ in range(dice.randint(1, 2))]
        text = spreadsheet.to_text(map(spreadsheet.texts_of, rows))
        assert spreadsheet.from_text(text) == [[cell.replace("\r\n", "\n") for cell in row] for row in rows]
        read = csv.reader(io.StringIO(text, newline=""), "excel-tab")
        assert [[cell.lstrip("'") for cell in row] for row in read] == [
            [cell.lstrip("'") for cell in row] for row in rows
        ]


def test_any_pasted_text_is_cut_into_cells_without_loss():
    for text in soups(["a", "\t", "\n", "\r\n", '"', '""', " "], 3000, 12):
        assert sum(cell.count("a") for row in spreadsheet.from_text(text) for cell in row) == text.count("a")


TYPED = [*"0129-+.,:/ eET_#%Z()", "2024-02-29", "23:59", "inf", "nan", "sNaN", "true", "rgb(", "hsl(", "red", "e999"]


@pytest.mark.parametrize("kind", cell_values._PARSERS)
def test_a_typed_cell_is_refused_or_survives_being_copied(kind):
    cell_type, accepted = cell_values.CellType(kind), 0
    for text in soups(TYPED, 2000, 4):
        try:
            value = cell_values.parse(text, cell_type)
        except ValueError as error:
            assert len(str(error)) < 400
        else:
            again = cell_values.parse(cell_values.exact_text(value), cell_type)
            assert again is None if cell_values.is_missing(value) else again == value, text
            accepted += value is not None
    assert accepted > 5


@pytest.mark.parametrize("make", [w.ColorField, lambda: w.DateField(dt.date(2024, 1, 1)), w.NumberField])
def test_a_field_takes_any_text(make):
    with cp.Stage(200, 50, children=[field := make()]) as stage:
        entry, seen = next(part for part in field.walk() if isinstance(part, cp.EditableText)), set()
        for text in soups(TYPED, 250, 3):
            stage.key_focus = entry
            entry.select_all()
            entry.insert(text)
            stage.dispatch(cp.KeyPressEvent("enter"))
            seen.add(field.value)
    assert len(seen) > 1


def test_a_damaged_font_is_refused_or_drawn(tmp_path, monkeypatch):
    from fontTools import subset
    from fontTools.ttLib import TTFont

    font, subsetter = TTFont(Path(fonts.__file__).parent / "data" / "DejaVuSansMono.ttf"), subset.Subsetter()
    subsetter.populate(text="Hi é")
    subsetter.subset(font)
    font["name"].setName("Damaged", 1, 3, 1, 0x409)
    font.save(whole := io.BytesIO())
    dice, drawn = random.Random(1), 0
    with cp.Stage(60, 30, children=[label := cp.Text(markup="<u>Hi</u> é", wrap=True, width=50)]) as stage:
        for number in range(40 * LENGTH):
            data = bytearray(whole.getvalue())
            for _ in range(dice.randint(1, 12)):
                # The first bytes hold the directory, and the tables of metrics.
                data[dice.randrange(dice.choice((500, len(data))))] = dice.choice(
                    (0, 127, 128, 255, dice.randrange(256))
                )
            (path := tmp_path / f"{number}.ttf").write_bytes(data)
            with monkeypatch.context() as patch, suppress(cp.InvalidValueError):
                patch.setattr(fonts, "_loaded", {})
                label.font_family, label.font_size = cp.load_font(path), dice.choice((14, 250))
                stage.update()
                drawn += 1
    fonts._changed()
    assert drawn > 20
