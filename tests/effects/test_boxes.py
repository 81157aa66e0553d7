import numpy as np
import pytest

import clutterpy as cp

from ..pictures import assert_color, assert_same
from .gaussian import blurred


def box(stage, **properties):
    actor = cp.Actor(**{"x": 50, "y": 40, "width": 100, "height": 60, **properties})
    stage.add_child(actor)
    return actor


def test_a_border_lies_inside_the_allocation(stage):
    box(stage, border_width=3, border_color="red", background_color="blue")
    expected = np.full((150, 200, 4), 255)
    expected[40:100, 50:150], expected[43:97, 53:147] = (255, 0, 0, 255), (0, 0, 255, 255)
    assert_same(stage.snapshot(), expected)


def test_no_background_shows_round_a_rounded_border(stage):
    stage.background_color = "black"
    box(stage, border_width=4, background_color="white", corner_radius=20)
    y, x = np.mgrid[40:60, 50:70] + 0.5
    assert_color(stage.snapshot()[40:60, 50:70][np.hypot(x - 70, y - 60) > 17], "black")


def test_each_corner_has_its_own_radius(stage):
    box(stage, background_color="black", corner_radius=(0, 10, 20, 30))
    missing = stage.snapshot()[40:100, 50:150, 0] / 255
    corners = missing[:30, :50], missing[:30, 50:], missing[30:, 50:], missing[30:, :50]
    assert [each.sum() for each in corners] == pytest.approx(np.array([0, 100, 400, 900]) * (1 - np.pi / 4), abs=1)


def test_a_shadow_is_a_gaussian_and_needs_no_layer(stage):
    caster = box(stage, x=50, y=41, width=108, height=68, corner_radius=16, background_color="black")
    expected = blurred(stage.snapshot(), 5)
    caster.destroy()
    style = {"shadow_color": "black", "shadow_blur": 5, "shadow_offset": (4, 5), "shadow_spread": 4}
    box(stage, corner_radius=12, background_color="red", **style)
    picture = stage.snapshot()
    outside = picture[..., 0] == picture[..., 1]
    assert np.abs(picture - expected.round())[outside].max() <= 3
    assert (stage.stats.layers_drawn, stage.stats.filter_passes, stage.stats.clip_masks) == (0, 0, 0)


@pytest.mark.parametrize("rotation", [0, 3])
def test_a_shadow_does_not_show_through_its_box(stage, rotation):
    box(
        stage, corner_radius=8, rotation_z=rotation, background_color="#ff000080", shadow_color="black", shadow_spread=9
    )
    picture = stage.snapshot()
    assert_color(picture[50:95, 55:140], (255, 127, 127))
    assert_color(picture[70, 44], "black")
    assert stage.stats.layers_drawn == 0


def test_a_linear_gradient_runs_from_corner_to_corner(stage):
    box(stage, background_gradient=cp.LinearGradient("black", "white", angle=30))
    y, x = np.mgrid[:60, :100] + 0.5
    cos, sin = np.cos(np.radians(30)), 0.5
    assert np.abs(stage.snapshot()[40:100, 50:150, 0] - 255 * (x * cos + y * sin) / (100 * cos + 60 * sin)).max() <= 1


def test_a_radial_gradient_follows_its_centre_and_stops(stage):
    box(stage, background_gradient=cp.RadialGradient("black", "white", stops=(0.2, 0.8), center=(0.25, 0.5)))
    y, x = np.mgrid[:60, :100] + 0.5
    expected = 255 * ((np.hypot((x - 25) / 50, (y - 30) / 30) - 0.2) / 0.6).clip(0, 1)
    assert np.abs(stage.snapshot()[40:100, 50:150, 0] - expected).max() <= 1.5


def test_a_fade_to_transparent_has_no_grey(stage):
    box(stage, background_gradient=cp.LinearGradient("white", "transparent"))
    assert_color(stage.snapshot(), "white")


@pytest.mark.parametrize(
    "make",
    [
        lambda: cp.LinearGradient("red"),
        lambda: cp.LinearGradient("red", "blue", stops=(1, 0)),
        lambda: cp.RadialGradient("red", "blue", radius=0),
        lambda: cp.Actor(background_gradient="red"),
        lambda: cp.Actor(border_width=-1),
        lambda: cp.Actor(effects=cp.BlurEffect()),
        lambda: cp.BlurEffect(1e6),
    ],
)
def test_bad_values_are_refused(make):
    with pytest.raises(cp.InvalidValueError):
        make()


def test_a_backdrop_blur_keeps_to_its_rounded_box(stage):
    for x in range(0, 200, 20):
        box(stage, x=x, y=0, width=10, height=150, background_color="black")
    sharp = stage.snapshot()
    box(stage, backdrop_blur=3, corner_radius=20)
    picture = stage.snapshot()
    assert_same(picture[41:99, 70:130], blurred(sharp, 3)[41:99, 70:130], 2)
    for outside in np.s_[:40], np.s_[40:44, 50:54], np.s_[:, 150:]:
        assert_same(picture[outside], sharp[outside])


CARD = {"background_color": "white", "corner_radius": 12, "shadow_color": "black", "shadow_blur": 5}


def shadowed_twin(**properties):
    """The same card in two actors: one that casts the shadow, round one that clips."""
    with cp.Stage(200, 150) as stage:
        photo = cp.Actor(x=-20, y=-20, width=200, height=50, background_color="red")
        face = cp.Actor(width=100, height=60, background_color="white", corner_radius=12, clip_to_allocation=True)
        face.add_child(photo)
        box(stage, **{**CARD, "background_color": "transparent"}, children=[face], **properties)
        return stage.snapshot()


@pytest.mark.parametrize("first", ["clip_to_allocation", "shadow_color", None])
@pytest.mark.parametrize("properties", [{}, {"opacity": 0.5}, {"clip": (-10, -10, 60, 100)}], ids=str)
def test_clipping_to_the_allocation_spares_the_shadow(stage, first, properties):
    photo = cp.Actor(x=-20, y=-20, width=200, height=50, background_color="red")
    wanted = {**CARD, "clip_to_allocation": True}
    card = box(stage, children=[photo], **({first: wanted[first]} if first else wanted))
    stage.snapshot()
    for name, value in {**wanted, **properties}.items():
        setattr(card, name, value)
    pixels = stage.snapshot()
    assert pixels[90, 48, 0] < 235
    if "clip" in properties:  # it overrides the allocation, and cuts everything
        assert_color(pixels[:, 100:], "white")
    else:
        away_from_corners = np.s_[:, 63:137]
        assert_same(pixels[away_from_corners], shadowed_twin(**properties)[away_from_corners], 2)
        assert stage.actor_at(60, 45) is photo and stage.actor_at(100, 90) is card
        assert stage.actor_at(45, 45) is stage and stage.actor_at(50.5, 99.5) is stage


def test_a_clipped_card_with_a_shadow_can_be_edited_cloned_and_moved(stage):
    def scene(target):
        card = box(target, x=10, y=10, width=70, **CARD, clip_to_allocation=True)
        clone = cp.Clone(card, x=110, y=60, **CARD, clip_to_allocation=True)
        target.add_child(clone)
        return card, clone

    def fill(card):
        card.add_child(cp.Text("overflowing text", y=20))
        card.insert_child(0, cp.Actor(width=90, height=30, background_color="red"))

    card, clone = scene(stage)
    card.add_child(cp.Actor(width=20, height=90, background_color="blue"))
    stage.snapshot()
    fill(card)
    card.children[1].destroy()
    clone.source = None
    clone.source = card
    with cp.Stage(200, 150) as fresh, cp.Stage(200, 150) as other:
        fill(scene(fresh)[0])
        assert_same(stage.snapshot(), fresh.snapshot())
        other.add_child(card), other.add_child(clone)
        assert_same(other.snapshot(), fresh.snapshot())
        card.x += 1
        other.snapshot()
        assert other.stats.actors_recorded == 0
    assert not stage._stage_host.insides and len(stage.render_list) == 0
