"""Hard stops and conic gradients, against their formulas."""

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import widgets as w

from ..pictures import assert_color, assert_same, reference_snapshot

Y, X = np.mgrid[:150, :200] + 0.5


def show(stage, gradient, **properties):
    stage.add_child(cp.Actor(width=stage.width, height=stage.height, background_gradient=gradient, **properties))
    return stage.snapshot()


def split(kind, at, gap=0.0, **geometry):
    return kind("red", "red", "blue", "blue", stops=(0, at, at + gap, 1), **geometry)


@pytest.mark.parametrize("box", [{}, {"corner_radius": 2, "border_width": 8}], ids=["plain", "bordered"])
@pytest.mark.parametrize("gap", [0, 1e-4])
def test_a_hard_stop_is_an_edge_at_its_fraction_of_the_box(box, gap):
    with cp.Stage(1600, 20) as stage:
        row = show(stage, split(cp.LinearGradient, 0.3, gap, angle=0), **box)[10]
        assert_color(row[10:480], "red")
        assert_color(row[481:-10], "blue")


@pytest.mark.parametrize(
    ("gradient", "distance"),
    [
        (split(cp.LinearGradient, 0.5, angle=30), (X - 100) * np.cos(np.pi / 6) + (Y - 75) / 2),
        (split(cp.RadialGradient, 0.5, radius=(0.6, 0.8)), np.hypot(X - 100, Y - 75) - 60),
        (split(cp.ConicGradient, 0.5, angle=30), (X - 100) / 2 - (Y - 75) * np.cos(np.pi / 6)),
    ],
    ids=["linear", "radial", "conic"],
)
def test_slanted_and_round_edges_are_antialiased_over_one_pixel(stage, gradient, distance):
    picture = show(stage, gradient)
    away = np.hypot(X - 100, Y - 75) > 3
    assert np.abs(picture[..., 2] - 255 * (distance + 0.5).clip(0, 1))[away].max() < 4
    assert_same(picture, reference_snapshot(stage))


def test_a_hard_stop_stays_sharp_under_a_zoom_and_at_an_end(stage):
    gradient = cp.LinearGradient("lime", "red", "red", "blue", stops=(0, 0, 0.01, 0.01), angle=0)
    row = show(stage, gradient, scale_x=50)[5]
    assert_color(row[:100], "red")
    assert_color(row[100:], "blue")


def test_ordinary_gradients_and_colour_maps_stay_textures():
    for gradient in cp.LinearGradient("red", "blue"), cp.RadialGradient(*[(each, 0, 0) for each in range(256)]):
        assert gradient.material().fragment_program is None


@pytest.mark.parametrize("count", [2, 200])
def test_a_conic_gradient_runs_clockwise_from_the_top_in_true_angles(stage, count):
    greys = [(round(each),) * 3 for each in np.linspace(0, 255, count)]
    picture = show(stage, cp.ConicGradient(*greys, center=(0.25, 0.6)))
    turns = np.arctan2(X - 50, 90 - Y) / (2 * np.pi) % 1
    assert np.abs(picture[..., 0] - 255 * turns)[np.hypot(X - 50, Y - 90) > 3].max() < 2


def test_very_many_stripes_are_still_drawn():
    colors, stops = ["red", "red", "blue", "blue"] * 50, np.linspace(0, 1, 101).repeat(2)[1:-1]
    with cp.Stage(1000, 2) as stage:
        row = show(stage, cp.LinearGradient(*colors, stops=stops, angle=0))[0]
        assert row[:, 0].tolist() == ([255] * 10 + [0] * 10) * 50


def test_a_translucent_conic_gradient_fills_a_shape(stage):
    pie = cp.ConicGradient("#ff000080", "#ff000080", "transparent", stops=(0, 0.25, 0.25))
    stage.add_child(cp.Shape(cp.Path().ellipse(50, 50, 40), fill=pie))
    picture = stage.snapshot()
    assert_color(picture[30:50, 50:70], (255, 127, 127))
    assert_color(picture[50:], "white")
    assert_color(picture[:, :50], "white")


@pytest.mark.parametrize(
    ("css", "gradient"),
    [
        ("red, blue", cp.ConicGradient("red", "blue")),
        ("from .25turn at left 25%, red, blue", cp.ConicGradient("red", "blue", angle=0, center=(0, 0.25))),
        (
            "at top, red 0 90deg, blue 25%",
            cp.ConicGradient("red", "red", "blue", stops=(0, 0.25, 0.25), center=(0.5, 0)),
        ),
    ],
)
def test_conic_gradients_in_style_sheets(stage, css, gradient):
    stage.add_child(label := w.Label("a"))
    w.StyleSheet(f"Label {{ background: conic-gradient({css}) }}").attach(stage)
    assert label.background_gradient == gradient


@pytest.mark.parametrize("css", ["from 5px, red, blue", "from, red, blue", "at, red, blue", "red 3px, blue", "red"])
def test_a_bad_conic_gradient_is_refused(css):
    with pytest.raises(w.StyleError):
        w.StyleSheet(f"Label {{ background: conic-gradient({css}) }}")
