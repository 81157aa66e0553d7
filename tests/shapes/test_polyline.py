from itertools import pairwise

import numpy as np
import pytest

import clutterpy as cp
from tests.pictures import assert_color, assert_same, reference_snapshot

X = np.linspace(10, 190, 400)
LINES = {
    "wave": np.column_stack((X, 75 + 50 * np.sin(X / 9))),
    "noise": np.column_stack((X, 75 + np.random.default_rng(1).normal(0, 6, 400))),
    "leftwards": np.column_stack((X[::-1], 20 + X / 2)),
    "steps": np.array([(10, 20), (60, 20), (60, 120), (130, 120), (130, 60), (190, 60)]),
    "beyond": np.array([(-5000, -3000), (80, 100), (4000, -9000)]),
    "spiral": np.column_stack((100 + X / 3 * np.cos(X / 8), 75 + X / 3 * np.sin(X / 8))),
}


def ink(actor, **properties):
    with cp.Stage(200, 150, children=[actor], background_color="white", **properties) as stage:
        picture = stage.snapshot()
        assert_same(picture, reference_snapshot(stage))
    return 255 - picture[..., 0].astype(int)


def covered(points, width, scale):
    """The share of each pixel that lies within half the width of the line, from 8 by 8 samples."""
    inside = np.zeros((round(1200 * scale), round(1600 * scale)), bool)
    ends, reach = (points[:, 0] + 1j * points[:, 1]) * scale * 8, width * scale * 4
    for start, end in pairwise(ends):
        x, y = (
            np.arange(max(int(min(pair) - reach), 0), min(int(max(pair) + reach) + 1, side))
            for pair, side in zip(((start.real, end.real), (start.imag, end.imag)), inside.shape[::-1], strict=True)
        )
        offset = x + 0.5 + 1j * (y[:, None] + 0.5) - start
        inside[np.ix_(y, x)] |= np.abs(offset - (offset / (end - start)).real.clip(0, 1) * (end - start)) <= reach
    return inside.reshape(len(inside) // 8, 8, -1, 8).mean((1, 3))


@pytest.mark.parametrize(("width", "scale"), [(1, 1), (2, 1), (1.3, 1.5), (7, 1.5)])
@pytest.mark.parametrize("name", LINES)
def test_it_covers_what_a_round_pen_does_and_blends_once(name, width, scale):
    actual = ink(cp.Polyline(LINES[name], stroke="#000000c0", stroke_width=width), scale_factor=scale) / 192
    expected = covered(LINES[name], width, scale)
    error = np.abs(actual - expected)[(actual > 0) | (expected > 0)]
    assert error.mean() < 0.06 and error.max() < (0.45 if name == "noise" else 0.25) and actual.max() <= 1
    assert actual.sum() == pytest.approx(expected.sum(), rel=0.08)


def test_a_nan_leaves_a_gap_and_a_lone_point_is_a_dot():
    points = [(10, 20), (50, 20), (70, np.nan), (90, 20), (np.nan, 0), (np.nan, 0), (130, 20), (170, 20)]
    for turn in (0, 1e-3):
        row = ink(cp.Polyline(points, stroke_width=6, rotation_z=turn))[20]
        assert [row[x] for x in (30, 70, 90, 110, 150)] == [255, 0, 255, 0, 255]


def test_a_million_points_cost_the_renderer_no_more_than_a_thousand(stage):
    uploaded = []
    for count in (1000, 1_000_000):
        x = np.linspace(0, 200, count)
        stage.add_child(line := cp.Polyline(np.column_stack((x, 75 + 40 * np.sin(x * 1e4)))))
        picture = stage.snapshot()
        uploaded.append(stage.stats.bytes_uploaded)
        line.destroy()
    assert_color(picture[40:110, 5:195], "black")
    assert uploaded[0] == uploaded[1] < 20_000


def test_new_points_are_drawn_measured_and_picked(stage):
    line = cp.Polyline(stroke_width=4, padding=10)
    stage.add_child(line)
    assert (line.width, line.height) == (20, 20)
    line.points = source = np.array([(0.0, 30), (100, 30), (np.nan, 500)])
    source[:] = 0
    assert (line.width, line.height) == (122, 52)
    assert_color(stage.snapshot()[38:42, 10:110], "black")
    assert stage.actor_at(60, 42) is line and stage.actor_at(60, 30) is stage
    with pytest.raises(ValueError, match="read-only"):
        line.points[0] = 1


@pytest.mark.parametrize(
    ("points", "message"), [([1, 2, 3], "shape"), ([(0, np.inf)], "finite"), ([("a", "b")], "numbers")]
)
def test_bad_points_are_refused(points, message):
    with pytest.raises(cp.InvalidValueError, match=message):
        cp.Polyline(points)


@pytest.mark.parametrize("width", [0.4, 0.1, 1e-6])
def test_a_hairline_fades_as_it_thins(width):
    line = np.array([(10, 20.3), (190, 110.3)])
    assert ink(cp.Polyline(line, stroke_width=width)).sum() / 255 == pytest.approx(201 * width, rel=0.12, abs=0.01)
