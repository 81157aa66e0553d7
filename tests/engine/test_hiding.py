"""Leaving out what cannot show: by the coarse bounds, and by occlusion in a tiny region."""

import numpy as np
import pytest

from renderlist.plan.occlusion import TINY, hidden
from renderlist.scene.coarse_bounds import MIN_ENTRIES
from tests.engine.conftest import Board
from tests.pictures import assert_same, without


@pytest.mark.parametrize(("width", "height"), [(TINY, TINY), (20, TINY), (TINY, 1)])
def test_exactly_the_boxes_with_no_pixel_left_are_hidden(width, height):
    random = np.random.default_rng(width + height)
    corner = random.integers(-10, [[width], [height]], (2, 200))
    boxes = np.vstack((corner, corner + random.integers(1, 40, (2, 200)))).clip(0, [[width], [height]] * 2)
    opaque, covered, expected = random.random(200) < 0.5, np.zeros((height, width), bool), []
    for (x0, y0, x1, y1), covers in zip(boxes.T[::-1], opaque[::-1], strict=True):
        expected.insert(0, covered[y0:y1, x0:x1].all())
        covered[y0:y1, x0:x1] |= covers
    found = hidden(boxes + np.array([[7.0], [900.0]] * 2), opaque, (7, 900, 7 + width, 900 + height))
    assert found.tolist() == expected and 0 < sum(expected) < 200


@pytest.mark.parametrize("far", [0, -131_050, 131_050, 30_000_000])
def test_the_coarse_bounds_lose_nothing_however_far_out_the_view_is(far):
    def pictures(**settings):
        board = Board(**settings)
        with board.painter.marker() as world:
            board.painter.rectangles([(index * 9.5, -50, 5, 5) for index in range(-MIN_ENTRIES // 20, 0)] * 20)
            with board.painter.marker() as speck:
                board.painter.rectangle(far, far, 3.5, 3.5, "red")
        for step in range(4):
            world.place(-far + 0.25, -far)
            speck.place(-3 + 34 * step, 33 * step - 2)
            yield board.draw(), board.stats.entries_sifted

    for (picture, sifted), (expected, none) in zip(pictures(), pictures(options=without("sieve")), strict=True):
        assert_same(picture, expected)
        assert (expected[..., 1] == 0).any() and sifted >= MIN_ENTRIES and not none
