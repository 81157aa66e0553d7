import math

import numpy as np
import pytest

import clutterpy as cp


def box(width=20, height=10, **properties):
    return cp.Actor(width=width, height=height, **properties)


def places(parent):
    return [(a.x1, a.y1, a.width, a.height) for a in (child.allocation for child in parent.children)]


class Paragraph(cp.Actor):
    """Words 10 wide on lines 10 high."""

    words = cp.Property(lambda value, name: value, 10, cp.Affects.LAYOUT)

    def content_size(self, width, height):
        per_line = self.words if width is None else max(width // 10, 1)
        return per_line * 10, math.ceil(self.words / per_line) * 10

    def minimum_content_size(self, width, height):
        return 10, self.content_size(width, height)[1]


def test_a_column_with_spacing_padding_and_margins():
    column = cp.Actor(
        layout=cp.BoxLayout("vertical", spacing=8), padding=12, children=[box(40), box(20, margin=(2, 0))]
    )
    assert (column.width, column.height) == (64, 56)
    assert places(column) == [(12, 12, 40, 10), (22, 32, 20, 10)]
    assert column.content_box == (12, 12, 52, 44)
    assert (column.children[1].x, column.children[1].y) == (22, 32)


@pytest.mark.parametrize("manager", [cp.BoxLayout("vertical"), cp.BinLayout(), cp.GridLayout()])
@pytest.mark.parametrize(
    ("align", "ltr", "rtl"), [("start", 0, 81), ("center", 40, 40), ("end", 81, 0), ("fill", 0, 0)]
)
def test_an_explicit_alignment_is_always_honoured(manager, align, ltr, rtl):
    child = box(x_align=align, x_expand=isinstance(manager, cp.GridLayout))
    parent = cp.Actor(layout=manager, width=101, children=[child])
    assert (child.x, child.width) == (ltr, 101 if align == "fill" else 20)
    cp.Actor(text_direction="rtl").add_child(parent)
    assert child.is_right_to_left and child.x == rtl


def test_a_box_aligns_children_that_have_no_alignment():
    column = cp.Actor(layout=cp.BoxLayout("vertical", align="fill"), width=90, children=[box(), box(x_align="end")])
    assert places(column) == [(0, 0, 90, 10), (70, 10, 20, 10)]


def test_expansion_is_inherited_from_visible_children():
    leaf = box(x_expand=True)
    group = cp.Actor(children=[cp.Actor(children=[leaf])])
    cp.Actor(layout=cp.BoxLayout(), width=100, children=[group, box()])
    assert group.width == 80
    leaf.visible = False
    assert group.width == 0
    leaf.visible, group.x_expand = True, False
    assert group.width == 20


@pytest.mark.parametrize("manager", [cp.BoxLayout(), cp.GridLayout()])
def test_height_follows_the_width_that_a_child_is_given(manager):
    paragraph = Paragraph()
    row = cp.Actor(layout=manager, width=70, children=[box(), paragraph])
    assert (paragraph.width, paragraph.height, row.height) == (50, 20, 20)
    paragraph.words = 11
    assert row.height == 30
    row.width = None
    assert (row.width, row.height) == (130, 10)


def test_width_follows_height_in_a_vertical_flow():
    flow = cp.Actor(layout=cp.FlowLayout("vertical", spacing=5), height=30, children=[box() for _ in range(3)])
    assert flow.width == 45
    assert places(flow) == [(0, 0, 20, 10), (0, 15, 20, 10), (25, 0, 20, 10)]


@pytest.mark.parametrize("manager", [cp.BoxLayout(spacing=4), cp.BoxLayout(spacing=4, homogeneous=True)])
def test_with_too_little_room_children_keep_their_minimum_and_overflow(manager):
    row = cp.Actor(layout=manager, width=5, height=2, padding=3, children=[box(), box()])
    assert places(row) == [(3, 3, 20, 10), (27, 3, 20, 10)]
    assert row.content_box == (3, 3, 3, 3)


def test_a_grid_fills_the_free_cells_in_rows():
    children = [box(), box(cell=(0, 0, 2, 1)), box(), box()]
    grid = cp.Actor(layout=cp.GridLayout(columns=3, spacing=2), children=children)
    assert places(grid) == [(44, 0, 20, 10), (0, 0, 42, 10), (0, 12, 20, 10), (22, 12, 20, 10)]
    children[0].cell = (1_000_000, 0)
    assert grid.width == 66


@pytest.mark.parametrize("manager", [cp.BoxLayout(), cp.GridLayout(), cp.FlowLayout()])
def test_right_to_left_mirrors(manager):
    parent = cp.Actor(layout=manager, width=100, text_direction="rtl", children=[box(), box()])
    assert [child.x for child in parent.children] == [80, 60]


def test_a_coordinate_pins_a_child_of_a_bin():
    child = box()
    cp.Actor(layout=cp.BinLayout(), width=100, height=50, children=[child])
    assert (child.x, child.y) == (40, 20)
    child.x = 0
    assert (child.x, child.y) == (0, 20)
    child.x = None
    assert child.x == 40


def test_padding_moves_fixed_children_and_x_stays_what_was_set():
    child = box(x=5, margin=1)
    parent = cp.Actor(padding=(2, 4), children=[child])
    child.x += 1
    assert (child.x, child.allocation, parent.width) == (6, (11, 3, 31, 13), 36)


def test_a_shared_manager_lays_out_all_its_containers_again():
    manager = cp.BoxLayout()
    rows = [cp.Actor(layout=manager, children=[box(), box()]) for _ in range(2)]
    assert [row.width for row in rows] == [40, 40]
    manager.spacing = 5
    assert [row.width for row in rows] == [45, 45]


class Stairs(cp.LayoutManager):
    step = cp.Property(lambda value, name: value, 10)

    def arrange(self, children, width, height):
        for index, child in enumerate(children):
            child.place(index * self.step, index * 100 / self.step, *child.natural_size)


def test_an_error_in_a_users_layout_is_raised_by_the_frame_and_leaves_the_stage_usable(stage):
    stairs = cp.Actor(layout=Stairs(step=0), children=[box(), box(background_color="red")])
    stage.add_child(stairs)
    with pytest.raises(ZeroDivisionError):
        stage.snapshot()
    assert tuple(stage.snapshot()[5, 5]) == (255, 0, 0, 255)
    stairs.layout.step = 10
    assert tuple(stage.snapshot()[15, 25]) == (255, 0, 0, 255)


def test_content_that_asks_for_its_own_size_gets_an_error():
    class Vain(cp.Actor):
        def content_size(self, width, height):
            return self.width, 1

    with pytest.raises(cp.UsageError, match="depends on itself"):
        _ = Vain().width


@pytest.mark.parametrize(
    "bad",
    [{"margin": -1}, {"margin": (1,) * 5}, {"padding": "4"}, {"cell": (0.5, 1)}, {"cell": (0, 0, 0, 1)},
     {"layout": cp.BoxLayout}, {"x_align": "left"}, {"min_width": math.nan}, {"constraints": [1]}, {"x": math.inf}],
)  # fmt: skip
def test_bad_values_are_refused_by_name(bad):
    with pytest.raises(cp.InvalidValueError, match=next(iter(bad))):
        cp.Actor(**bad)


def test_a_layout_change_eases_and_a_new_target_takes_over(stage):
    first, second = box(), box(background_color="red")
    row = cp.Actor(layout=cp.BoxLayout(easing_mode="linear"), children=[first, second])
    stage.add_child(row)
    stage.snapshot()
    row.layout.easing_duration = 1
    first.width = 120
    stage.advance(0.5)
    assert second.x == 70
    assert np.flatnonzero(stage.snapshot()[5, :, 1] == 0)[0] == 70
    first.width = 10
    assert second.x == 70
    stage.advance(0.5)
    assert second.x == 40
    stage.advance(0.6)
    assert second.x == 10
    stage.snapshot()
    stage.advance(1)
    assert not stage.needs_frame


def test_allocation_changed_is_emitted_once_for_each_new_box(stage):
    child, seen = box(x_expand=True), []
    child.allocation_changed.connect(seen.append)
    stage.layout = cp.BoxLayout()
    stage.add_child(child)
    for width in (200, 200, 90):
        stage.width = width
        stage.snapshot()
    assert seen == [(0, 0, 200, 150), (0, 0, 90, 150)]


def test_text_wraps_in_the_room_that_a_row_leaves_it():
    text = cp.Text("one two three four five six seven", wrap=True, padding=4, x_expand=True)
    one_line = text.height
    row = cp.Actor(layout=cp.BoxLayout(), width=140, children=[box(40), text])
    assert text.width == 100 and text.line_count > 2
    assert row.height == text.height == text.line_count * (one_line - 8) + 8


def test_a_stages_border_follows_its_size(stage):
    stage.border_width, stage.border_color = 3, "red"
    assert tuple(stage.snapshot()[1, 1]) == (255, 0, 0, 255)
    stage.width = 100
    assert tuple(stage.snapshot()[50, 98]) == (255, 0, 0, 255)


@pytest.mark.parametrize("manager", [None, cp.BoxLayout()])
def test_a_floating_child_is_outside_its_parents_layout(manager):
    child = box(x=50, x_expand=True)
    parent = cp.Actor(layout=manager, padding=5, children=[box(), child])
    cp.Actor(layout=cp.BoxLayout(), width=200, children=[parent])
    assert parent.width == 200
    child.floating = True
    assert (parent.width, child.allocation) == (30, (50, 0, 70, 10))
    child.floating = False
    assert parent.width == 200 and child.allocation.y1 == 5


def test_subclasses_may_have_attributes_with_everyday_names():
    class Row(cp.BoxLayout):
        _line = "the program's own"

    class Note(cp.Actor):
        def _has_content(self):
            return "the program's own"

        def content_size(self, width, height):
            return 7, 9

    parent = cp.Actor(layout=Row(spacing=2), children=[Note(), Note()])
    assert places(parent) == [(0, 0, 7, 9), (9, 0, 7, 9)]
    assert Note()._has_content() == "the program's own"
