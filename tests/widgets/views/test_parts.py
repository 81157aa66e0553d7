"""The arithmetic under the views, against naive models."""

import itertools
import random

import numpy as np
import pytest

from clutterpy.widgets.views.heights import Heights
from clutterpy.widgets.views.models.model import Model
from clutterpy.widgets.views.models.ordering import sorted_order
from clutterpy.widgets.views.placement import Side, place


@pytest.mark.parametrize("count", [1, 2, 7, 64, 333])
def test_heights_agree_with_a_list(count):
    rng, heights, naive = random.Random(count), Heights(count, 20), [20] * count
    for _ in range(60):
        line = rng.randrange(count)
        heights[line] = naive[line] = rng.randint(1, 90)
        tops = [0, *itertools.accumulate(naive)]
        assert [heights.top(each) for each in range(count + 1)] == tops
        for y in (-5, tops[line], tops[line + 1] - 0.5, rng.uniform(0, tops[-1]), tops[-1] + 9):
            assert heights.line_at(y) == max([0, *(each for each in range(count) if tops[each] <= y)])


def test_a_billion_heights_take_no_room():
    heights = Heights(10**9, 30)
    heights[5] = 100
    assert heights.total == 30 * 10**9 + 70
    assert heights.line_at(heights.top(987_654_321)) == 987_654_321
    assert len(heights._sums) <= 30


def test_untidy_values_sort_as_people_expect():
    values = ["pear", None, 10, "Apple", float("nan"), 2.5, np.int64(3), "banana", {"b": 1}, {"a": 1}]
    assert sorted_order(values, False) == [5, 6, 2, 9, 8, 3, 7, 0, 1, 4]
    assert sorted_order(values, True) == [0, 7, 3, 8, 9, 2, 6, 5, 1, 4]
    assert sorted_order([1, 0, 1, 0], True) == [0, 2, 1, 3]


def test_keys_are_found_wherever_they_went():
    rng = random.Random(1)
    for _ in range(30):
        old = rng.sample(range(5000), 3000)
        new = rng.sample(range(5000), 2500)
        wanted = {index: old[index] for index in rng.sample(range(3000), 20)}
        expected = {index: new.index(key) for index, key in wanted.items() if key in new}
        assert Model(new, None).find(wanted, len(new) - len(old)) == expected


def test_equal_items_are_found_once_each():
    assert sorted(Model(["x", "a", "y", "a", "z"], None).find({0: "a", 2: "a"}, 2).values()) == [1, 3]


@pytest.mark.parametrize(
    ("size", "anchor", "side", "expected"),
    [
        ((100, 80), (50, 50, 60, 20), "below", (50, 74, 100, 80)),
        ((100, 80), (50, 260, 60, 20), "below", (50, 176, 100, 80)),  # flips
        ((100, 80), (350, 50, 40, 20), "below", (294, 74, 100, 80)),  # slides
        ((100, 900), (50, 50, 60, 20), "below", (50, 74, 100, 220)),  # shrinks
        ((100, 80), (50, 50, 60, 20), "end", (114, 50, 100, 80)),
        ((100, 80), (300, 250, 60, 20), "end", (196, 214, 100, 80)),
        ((900, 80), (50, 10, 60, 20), "above", (6, 34, 388, 80)),
    ],
)
def test_a_popup_stays_on_the_stage(size, anchor, side, expected):
    assert place(size, anchor, (400, 300), Side(side), gap=4) == expected
