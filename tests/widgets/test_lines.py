"""Rows, columns and separators."""

import pytest

from clutterpy.widgets import Button, Column, Label, Row, Separator


def test_a_label_that_takes_the_spare_width_stays_level_with_its_neighbours(show):
    wide, plain, pane = Label("Title", x_expand=True), Label("Plain"), Column(Label("Pane"), x_expand=True)
    row = show(Row(wide, plain, pane, Button("New"), width=400, height=60))
    assert wide.y == plain.y > 0 and wide.width > 100 and pane.height == 60
    row.align = "start"
    assert wide.y == plain.y == 0
    row.align, wide.y_expand = None, True
    assert wide.height == 60


@pytest.mark.parametrize(("line", "side"), [(Row, "width"), (Column, "height")])
def test_homogeneous_children_get_the_same_room(show, line, side):
    parts = [Label(text, x_expand=True, y_expand=True) for text in ("A", "Much\nmuch more")]
    whole = show(line(*parts, homogeneous=True, spacing=0, width=300, height=300))
    assert [getattr(part, side) for part in parts] == [150, 150]
    whole.homogeneous = False
    assert getattr(parts[0], side) < 150


def test_a_column_is_filled_until_it_is_told_otherwise(show):
    column = show(Column(button := Button("Go"), width=300))
    column.homogeneous = True
    assert (column.align, button.width) == ("fill", 300)
    column.align = "end"
    assert button.x > 0 and button.allocation.x2 == 300


def test_a_separator_can_be_turned(show):
    made, turned = Separator(vertical=True), Separator()
    show(Row(made, turned, height=40))
    turned.vertical = True
    assert (made.width, made.height) == (turned.width, turned.height) == (1, 40)
