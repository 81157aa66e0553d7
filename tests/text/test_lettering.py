"""Text with a gradient or an outline."""

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import widgets as w

from ..pictures import assert_color, assert_same, reference_snapshot

RAMP = cp.LinearGradient("red", "blue", angle=0)


def drawn(kind=cp.Text, text="HI", **properties):
    with cp.Stage(200, 110, children=[kind(text, **{"x": 20, "y": 8, "font_size": 70} | properties)]) as stage:
        picture = stage.snapshot()
        assert_same(picture, reference_snapshot(stage))
        return picture


@pytest.mark.parametrize("font", ["Inter", "DejaVu Sans"])
def test_a_gradient_covers_what_the_plain_glyphs_do(font):
    look = {"text": "Ag&t\nשלום", "font_family": font, "font_size": 40, "underline": True}
    plain, traced = drawn(**look), drawn(text_gradient=cp.LinearGradient("black", "black"), **look)
    difference = np.abs(plain.astype(int) - traced)[..., 0]
    assert difference.max() < 70 and difference.sum() < 0.04 * (255 - plain[..., 0]).sum()


@pytest.mark.parametrize("kind", [cp.Text, w.Label, cp.EditableText])
def test_a_gradient_spans_the_lines_wherever_they_are_aligned(kind):
    picture = drawn(
        kind, "████", font_family="DejaVu Sans", font_size=20, width=170, text_align="right", text_gradient=RAMP
    )[20]
    inked = picture[picture[:, 1] < 5].astype(int)
    assert len(inked) > 50 and np.abs(inked[:, 2] - np.linspace(0, 255, len(inked))).max() < 12


def test_an_outline_lies_outside_the_glyphs_and_takes_no_room():
    plain = drawn(text="I")[50, :, 1]
    left, right = np.flatnonzero(plain == 0)[[0, -1]]
    row = drawn(text="I", color="blue", text_outline_color="red", text_outline_width=5)[50]
    assert_color(row[left + 1 : right], "blue")
    assert_color(row[[*range(left - 4, left - 1), *range(right + 2, right + 5)]], "red")
    assert_color(row[[left - 7, right + 7]], "white")
    assert not row[left - 4 : right + 5, 1].any(), "the background shows between the fill and the outline"
    assert cp.Text("I", text_outline_width=5).width == cp.Text("I").width


def test_hollow_letters_show_none_of_their_overlapping_contours():
    look = {"text": "t#", "font_family": "Inter", "font_weight": 900}
    solid = drawn(**look)[..., 0] == 0
    inside = solid & np.roll(solid, 1, 1) & np.roll(solid, -1, 1)
    hollow = drawn(color="transparent", text_outline_width=2, **look)
    assert hollow[inside].min() > 240 and (hollow[..., 0] == 0).sum() > 300


def test_a_span_keeps_its_own_colour():
    picture = drawn(text="██", spans=[cp.Span(1, 2, color="lime")], text_gradient=RAMP)
    assert picture[50, 25, 0] > 230
    assert_color(picture[50, 90:120], "lime")


def test_changes_show_and_taking_them_away_gives_the_plain_label(stage):
    area = cp.EditableText("line\n" * 30, multiline=True, y=40, width=90, height=60, background_color="white")
    for text in cp.Text("Hello", font_size=30), area:
        stage.add_child(text)
        plain = stage.snapshot()
        for name, value, default in ("text_gradient", RAMP, None), ("text_outline_width", 2, 0):
            setattr(text, name, value)
            assert (stage.snapshot() != plain).sum() > 100
            setattr(text, name, default)
            assert_same(stage.snapshot(), plain)


def test_no_scale_or_spacing_is_too_large():
    look = {"x": 0, "y": 0, "text_outline_width": 100, "text_outline_color": "red", "letter_spacing": 1000}
    assert_color(drawn(scale_x=1e18, scale_y=1e18, **look), "red")


@pytest.mark.parametrize("bad", [{"text_gradient": "red"}, {"text_outline_width": 101}])
def test_bad_values_are_named(bad):
    with pytest.raises(cp.InvalidValueError, match=next(iter(bad))):
        cp.Text("a", **bad)
