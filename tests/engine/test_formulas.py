"""A formula gives the same bits for a column on its own, in plain Python, as among many, in numpy."""

import numpy as np
import pytest

from renderlist.base import geometry as geo
from renderlist.base.formula import FEW, formula
from renderlist.base.formula_geometry import inverse
from renderlist.plan import clips, items, pieces, shapes

COUNT = 20 * FEW
RANDOM = np.random.default_rng(5)


def numbers(rows, most=900):
    """Some are whole and some are halves, where rounding could go either way."""
    values = RANDOM.uniform(-most, most, (rows, COUNT))
    return np.where(RANDOM.random(COUNT) < 0.5, (values * 2).round() / 2, values)


def boxes():
    corner = numbers(2)
    return np.concatenate((corner, corner + abs(numbers(2)) + 0.5))


def flags():
    return RANDOM.random(COUNT) < 0.5


MATRIX = np.concatenate((numbers(4, 3), numbers(2), numbers(2, 1e-3), numbers(1, 2)))
MATRIX[1:3, ::2], MATRIX[6:8, :80], MATRIX[8, :80] = 0, 0, 1
RADII, EDGE = abs(numbers(4, 40)).astype(np.float32) * flags(), abs(numbers(2, 4)).astype(np.float32) * flags()


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (geo.compose, [MATRIX, numbers(6)]),
        (geo.compose, [numbers(6), numbers(6)]),
        (geo.map_boxes, [MATRIX, boxes()]),
        (formula(inverse), [MATRIX]),
        (shapes._frames, [MATRIX, boxes(), RADII, numbers(2)]),
        (shapes.texture_maps, [boxes(), numbers(2), numbers(2), numbers(2).astype(np.float32), numbers(6), flags()]),
        (shapes.stretched_maps, [MATRIX[:6], boxes(), numbers(2)]),
        (clips._own_pixels, [MATRIX, boxes(), RADII, flags()]),
        (items._rounded_cores, [MATRIX, boxes(), boxes(), RADII, EDGE]),
        (pieces._lines, [MATRIX, boxes(), boxes(), boxes(), flags(), EDGE, RADII, boxes(), boxes()]),
    ],
)
def test_few_columns_give_what_many_do(function, arguments):
    parts = [function(*(each[..., start : start + 2] for each in arguments)) for start in range(0, COUNT, 2)]
    assert np.array_equal(np.concatenate(parts, 1), function(*arguments))


def test_what_python_refuses_is_left_to_numpy():
    rounded = formula(lambda xp, value: (xp.floor(value),))
    assert rounded(np.array([2.5, np.inf])).tolist() == [[2, np.inf]]
