import numpy as np
import pytest

import renderlist as rl
from renderlist.plan.stencil import CELL, REACH, Stencil, touched
from tests.engine.conftest import Board
from tests.pictures import assert_same

GRID = 16, 8, 336, 208


def random_boxes(random, count, longest):
    size = random.integers(1, longest, (2, count))
    corner = random.integers([[GRID[0]], [GRID[1]]], np.array([[GRID[2]], [GRID[3]]]) - size + 1)
    return np.vstack((corner, corner + size)).astype(float)


@pytest.mark.parametrize("seed", range(3))
def test_boxes_are_trimmed_to_the_bounds_of_the_damaged_cells_in_them(seed):
    random = np.random.default_rng(seed)
    damage, boxes = random_boxes(random, 40, 20), random_boxes(random, 300, 90)
    pixels = np.zeros((GRID[3], GRID[2]), bool)
    for x0, y0, x1, y1 in damage.astype(int).T:
        pixels[y0 // CELL * CELL : -(-y1 // CELL) * CELL, x0 // CELL * CELL : -(-x1 // CELL) * CELL] = True
    stencil = Stencil(damage, touched(damage, GRID, CELL), GRID)
    assert stencil.pixels == pixels.sum()
    for box, meets, part in zip(boxes.astype(int).T, stencil.meets(boxes), stencil.trim(boxes).T, strict=True):
        y, x = np.nonzero(pixels[box[1] : box[3], box[0] : box[2]])
        assert (part[:2] < part[2:]).all() and (part[:2] >= box[:2]).all() and (part[2:] <= box[2:]).all()
        bounds = len(x) and (np.array([x.min(), y.min(), x.max() + 1, y.max() + 1]) + box[[0, 1, 0, 1]]).tolist()
        if max(box[2:] - box[:2]) <= REACH:
            assert meets == bool(bounds)
        if bounds:
            assert meets and part.tolist() in (bounds, box.tolist() if max(box[2:] - box[:2]) > REACH else bounds)


@pytest.mark.parametrize(("angle", "side"), [(0, 8), (1, 12)])
def test_only_turned_edges_damage_pixels_past_their_bounds(angle, side):
    def build(shift):
        board = Board(400, 400)
        markers = [board.list.root.add_child() for _ in range(100)]
        for marker in markers:
            with board.painter.marker(marker):
                board.painter.rectangle(0, 0, 4, 4, "teal")
        place(markers, shift)
        return board, markers

    def place(markers, shift):
        for index, marker in enumerate(markers):
            corner = rl.Matrix.translation(8 + index % 10 * 40 + shift, 8 + index // 10 * 40 + shift)
            marker.transform = corner @ rl.Matrix.rotation(angle)

    board, markers = build(0)
    board.draw()
    place(markers, 1)
    assert_same(board.draw(), build(1)[0].draw())
    assert (board.stats.boxes_stenciled, board.stats.pixels_redrawn) == (100, 100 * side * side)


@pytest.mark.filterwarnings("error")
def test_pairing_far_off_boxes_warns_of_no_overflow():
    board = Board(400, 400)
    markers = [board.list.root.add_child() for _ in range(100)]
    for marker in markers:
        with board.painter.marker(marker):
            board.painter.rectangle(0, 0, 4, 4, "teal")
    empty = Board(400, 400).draw()
    for place in (1e200, 2e200):
        for marker in markers:
            marker.place(place, place)
        assert_same(board.draw(), empty)
