"""The two short ways to update moved leaves: one by one, and all together."""

import pytest

import renderlist as rl
from tests.engine.conftest import Board
from tests.pictures import assert_same, without


def frames(moved, options, also=lambda markers: None):
    """Moves some of 100 leaves three times. Yields each picture, and both counters."""
    board, markers = Board(options=options), []
    with board.painter.marker() as group:
        board.painter.rectangle(0, 0, 100, 100, "#eee")
        for index in range(100):
            with board.painter.marker() as marker:
                board.painter.rectangle(0, 0, 7, 7, (index * 2, 90, 200, 200), corner_radius=index % 3)
            marker.place(index % 10 * 9, index // 10 * 9)
            markers.append(marker)
    board.draw()
    for step in range(1, 4):
        for index, marker in enumerate(markers[:moved]):
            marker.place(index % 10 * 9 + 1.3 * step, index // 10 * 9 + step)
        also(group)
        yield board.draw(), (board.stats.leaves_moved_singly, board.stats.leaves_moved_together)
    board.draw()
    assert (board.stats.leaves_moved_singly, board.stats.leaves_moved_together) == (0, 0)


@pytest.mark.parametrize(
    ("moved", "switch", "other", "counted"),
    [
        (1, "scalar_updates", "leaf_updates", (1, 0)),
        (6, "scalar_updates", "leaf_updates", (6, 0)),
        (32, "leaf_updates", "scalar_updates", (0, 32)),
        (100, "leaf_updates", "scalar_updates", (0, 100)),
    ],
)
def test_each_way_has_its_switch_and_its_counter(moved, switch, other, counted):
    runs = (frames(moved, each) for each in (without(), without(switch), without(other), rl.RenderOptions.reference()))
    for step in zip(*runs, strict=True):
        pictures, counters = zip(*step, strict=True)
        assert counters == (counted, (0, 0), counted, (0, 0))
        for picture in pictures[:-1]:
            assert_same(picture, pictures[-1])


@pytest.mark.parametrize("moved", [1, 100])
def test_moves_among_other_edits_go_the_general_way(moved):
    assert [counters for _, counters in frames(moved, without(), lambda group: group.add_child())] == [(0, 0)] * 3


def test_a_scroll_is_copied_although_an_anchor_in_it_moves_too():
    def build(scroll, own):
        board = Board(400, 400)
        sheet, parts = board.list.root.add_child(), []
        for index in range(40):
            with board.painter.marker(sheet.add_child()) as part:
                board.painter.rectangles([(9 * x, 20 * index, 7, 3 + x % 9) for x in range(40)], "teal")
                parts.append(part)
        sheet.transform, parts[9].transform = rl.Matrix.translation(0, -scroll), rl.Matrix.translation(own, own)
        return board, sheet, parts[9]

    board, sheet, part = build(0, 0)
    for step in range(4):
        sheet.transform, part.transform = rl.Matrix.translation(0, -7 * step), rl.Matrix.translation(3 * step, 3 * step)
        assert_same(board.draw(), build(7 * step, 3 * step)[0].draw())
    assert board.stats.anchors == 2 and board.stats.pixels_copied > 100_000 and board.stats.entries_drawn < 250


def test_turning_anchors_off_lets_go_of_those_that_there_are(board):
    with board.painter.marker() as group:
        board.painter.rectangles([(2 * x, 0, 1, 9) for x in range(40)], "teal")
    board.draw()
    group.place(3, 5)
    picture = board.draw()
    assert board.stats.anchors == 1
    board.renderer.options = without("anchors")
    assert_same(board.draw(), picture)
    assert board.stats.anchors == 0
