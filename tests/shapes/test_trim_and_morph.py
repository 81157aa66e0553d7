import math

import numpy as np
import pytest

import clutterpy as cp

from ..pictures import assert_color, assert_same

SQUARE, CIRCLE = "M20 20 h80 v80 h-80 z", cp.Path().ellipse(60, 60, 40)


def contours(path):
    return [(points.round(6).tolist(), closed) for points, closed in path.flattened()]


def area(path):
    return sum(x @ np.roll(y, -1) - y @ np.roll(x, -1) for x, y in (each.T for each, _ in path.flattened(0.001))) / 2


@pytest.mark.parametrize(
    ("trim", "expected"),
    [
        ((0, 0.125), [[20, 20], [60, 20]]),
        ((0.125, 0.5), [[60, 20], [100, 20], [100, 100]]),
        ((0.75, 1), [[20, 100], [20, 20]]),
        ((0, 0.25, 0.875), [[20, 60], [20, 20], [60, 20]]),
        ((0, 0.25, -1.125), [[20, 60], [20, 20], [60, 20]]),
    ],
)
def test_a_trimmed_part_is_open_and_joins_across_the_start_of_a_closed_path(trim, expected):
    assert contours(cp.Path.from_svg(SQUARE).trimmed(*trim)) == [(expected, False)]


def test_trimming_runs_through_the_contours_in_turn():
    path = cp.Path.from_svg("M0 0 h10 v10 h-10 z M50 0 h40")
    assert path.length == 80
    assert contours(path.trimmed(0, 0.75)) == [contours(path)[0], ([[50, 0], [70, 0]], False)]
    assert contours(path.trimmed(0, 0.25, 0.875)) == [([[80, 0], [90, 0]], False), ([[0, 0], [10, 0]], False)]
    assert (
        contours(path.trimmed(0.5, 0.5))
        == contours(path.trimmed(0.6, 0.2))
        == contours(cp.Path().trimmed(0, 0.5))
        == []
    )


def test_curves_are_trimmed_by_length():
    assert CIRCLE.length == pytest.approx(80 * math.pi, rel=1e-4)
    curve = cp.Path.from_svg("M0 0 C0 0 0 0 100 0 Q200 0 200 90")
    for path in CIRCLE, curve:
        for start, end, offset in np.random.default_rng(1).random((20, 3)):
            part = path.trimmed(min(start, end), max(start, end), offset)
            assert part.length == pytest.approx(abs(end - start) * path.length, abs=0.15)


def test_a_trimmed_stroke_keeps_its_size_its_fill_and_its_gradient(stage):
    ramp = cp.LinearGradient("black", "red", angle=0)
    stage.add_child(shape := cp.Shape(SQUARE, fill="blue", stroke=ramp, stroke_width=10))
    whole, width = stage.snapshot(), shape.width
    with shape.easing(1, "linear"):
        shape.trim_end = 0
    stage.advance(0.875)
    picture = stage.snapshot()
    assert_same(picture[15:25, 21:59], whole[15:25, 21:59], 1)
    assert_color(picture[15:20, 61:], "white")
    assert_color(picture[26:99, 21:99], "blue")
    assert shape.width == width and shape.contains(40, 17) and not shape.contains(80, 17)


def test_a_subclass_keeps_its_own_property_of_the_same_name(stage):
    class Clip(cp.Shape):
        trim_start = cp.Property(cp.checks.number, 0.0)

    stage.add_child(Clip(SQUARE, stroke="red", stroke_width=4, trim_start=12))
    assert_color(stage.snapshot()[20, 20:100], "red")


PATHS = [
    cp.Path.from_svg(SQUARE),
    CIRCLE,
    cp.Path.from_svg("M100 100 L60 20 L20 100 z"),
    cp.Path.from_svg("M10 10 h90 v90 h-90 z M40 40 v30 h30 v-30 z"),
    cp.Path.from_svg("M10 90 Q60 -40 110 90"),
    cp.Path(),
]


@pytest.mark.parametrize("first", range(len(PATHS)))
def test_a_morph_begins_and_ends_at_its_paths(first):
    for last in PATHS:
        for fraction, expected in (0, PATHS[first]), (1, last):
            found = PATHS[first].morphed(last, fraction)
            assert found.length == pytest.approx(expected.length, abs=0.1)
            assert abs(area(found)) == pytest.approx(abs(area(expected)), abs=1)


def test_a_morph_does_not_twist_however_its_paths_were_drawn():
    halfway = cp.Path.from_svg("M100 100 v-80 h-80 v80 z").morphed(CIRCLE, 0.5)
    assert 1600 * math.pi < abs(area(halfway)) < 6400
    assert halfway.bounds == pytest.approx((20, 20, 100, 100), abs=0.1) and halfway.flattened()[0][1]


def test_paths_with_the_same_segments_morph_point_to_point():
    halfway = cp.Path.from_svg("M0 0 L10 0 L90 0").morphed(cp.Path.from_svg("M0 0 L50 40 L90 20"), 0.5)
    assert contours(halfway) == [([[0, 0], [30, 20], [90, 10]], False)]


def test_easings_and_keyframes_morph_a_shape_that_asks_for_it(stage):
    morphing, plain = shapes = [cp.Shape(SQUARE, fill="red", morphs=morphs) for morphs in (True, False)]
    for shape in shapes:
        stage.add_child(shape)
        with shape.easing(1, "linear"):
            shape.path = CIRCLE
    stage.advance(0.5)
    assert contours(morphing.path) == contours(cp.Path.from_svg(SQUARE).morphed(CIRCLE, 0.5))
    assert contours(plain.path) == contours(CIRCLE)
    assert_color(stage.snapshot()[23, 23], "white")
    assert_color(stage.snapshot()[28, 28], "red")
    cp.KeyframeTransition(morphing, "path", {0: "M0 0 h10", 0.5: "M0 20 h10", 1: "M0 0 h30"}, duration=1).start()
    stage.advance(0.75)
    assert contours(morphing.path) == [([[0, 10], [20, 10]], False)]


@pytest.mark.parametrize("data", ["M0 0 h1 " * 2001, None], ids=["contours", "points"])
def test_huge_paths_morph_only_into_paths_with_the_same_segments(data):
    huge = cp.Path.from_svg(data) if data else cp.Path().polyline(np.zeros((200_001, 2)))
    assert huge.morphed(huge.transformed(cp.Matrix.translation(4, 0)), 0.5).bounds[0] == 2
    for first, last in (huge, CIRCLE), (CIRCLE, huge):
        with pytest.raises(cp.InvalidValueError, match="2,000 contours and 200,000 points"):
            first.morphed(last, 0.5)
