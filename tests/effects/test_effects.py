import gc
import weakref

import numpy as np
import pytest

import clutterpy as cp

from ..pictures import assert_color, assert_same, reference_snapshot
from .gaussian import blurred


def box(stage, *effects, **properties):
    defaults = {"x": 50, "y": 40, "width": 100, "height": 60, "background_color": "red"}
    actor = cp.Actor(effects=effects, **defaults | properties)
    stage.add_child(actor)
    return actor


@pytest.mark.parametrize(("radius", "scale"), [(0.8, 1), (3, 1), (3, 2), (9, 1), (20, 1), (36, 2)])
def test_a_blur_is_a_gaussian(stage, radius, scale):
    stage.scale_factor = scale
    actor = box(stage)
    expected = blurred(stage.snapshot(), radius * scale)
    actor.add_effect(cp.BlurEffect(radius))
    assert_same(stage.snapshot(), expected, 4)


def test_moving_or_fading_a_blurred_actor_blurs_nothing_again(stage):
    blur = cp.BlurEffect(5)
    actor = box(stage, blur, cp.DropShadowEffect())
    stage.snapshot()
    for x in 53, 61.37, -20:
        actor.x, actor.opacity = x, 0.8
        picture = stage.snapshot()
        assert (stage.stats.filter_passes, stage.stats.layers_reused) == (0, 1)
    assert_same(picture, reference_snapshot(stage))
    blur.radius = 6
    stage.snapshot()
    assert stage.stats.filter_passes > 0
    assert stage.stats.actors_recorded == 0


def test_a_drop_shadow_follows_the_picture_and_its_rotation(stage):
    actor = box(stage, cp.DropShadowEffect(radius=0, offset=(10, 0), color="blue"), width=20, height=20)
    picture = stage.snapshot()
    assert_color(picture[40:60, 50:70], "red")
    assert_color(picture[40:60, 70:80], "blue")
    actor.rotation_z = 90
    assert_color(stage.snapshot()[60:70, 30:50], "blue")


@pytest.mark.parametrize(
    ("effects", "expected"),
    [
        (lambda: [cp.DesaturateEffect()], (118, 118, 118)),
        (lambda: [cp.DesaturateEffect(0.5)], (159, 109, 84)),
        (lambda: [cp.ColorizeEffect((0, 255, 128))], (0, 118, 59)),
        (lambda: [cp.BrightnessContrastEffect(brightness=0.5)], (228, 178, 152)),
        (lambda: [cp.BrightnessContrastEffect(brightness=-0.5)], (100, 50, 25)),
        (lambda: [cp.BrightnessContrastEffect(contrast=1)], (255, 0, 0)),
        (lambda: [cp.BrightnessContrastEffect(contrast=-1)], (128, 128, 128)),
        (lambda: [cp.DesaturateEffect(), cp.ColorizeEffect("red")], (118, 0, 0)),
        (lambda: [cp.ColorizeEffect("red"), cp.DesaturateEffect()], (25, 25, 25)),
    ],
)
def test_colour_effects_chain_and_keep_alpha(stage, effects, expected):
    actor = box(stage, *effects(), background_color=(200, 100, 50))
    assert_color(stage.snapshot()[70, 100], expected)
    if expected != (255, 0, 0):
        actor.background_color = (200, 100, 50, 128)
        assert_color(stage.snapshot()[70, 100], [round(each * 128 / 255 + 127) for each in expected], 2)


def test_effects_that_do_nothing_make_no_layer(stage):
    idle = cp.BlurEffect(0), cp.DesaturateEffect(0), cp.PageTurnEffect(), cp.ColorizeEffect(enabled=False)
    box(stage, *idle, cp.BrightnessContrastEffect())
    assert_color(stage.snapshot()[40:100, 50:150], "red")
    assert stage.stats.layers_drawn == 0


def test_a_shared_effect_updates_its_actors_and_keeps_none_alive(stage):
    effect = cp.DesaturateEffect(0)
    first, second, third = (box(stage, effect, x=x, width=20) for x in (0, 30, 60))
    stage.snapshot()
    third.remove_effect(effect)
    effect.amount = 1
    assert stage.snapshot()[50, [10, 40, 70], 0].tolist() == [54, 54, 255]
    reference = weakref.ref(second)
    second.destroy()
    del second
    stage.snapshot()
    gc.collect()
    assert reference() is None
    assert effect.stage is first.stage


def test_parameters_animate(stage):
    effect = cp.ShaderEffect("uniform float level; vec4 effect(vec2 uv) { return vec4(0, 0, level, 1); }", level=0)
    blur = cp.BlurEffect(0)
    actor = box(stage, effect, blur, border_color="black")
    with effect.easing(1, "linear"), blur.easing(1, "linear"), actor.easing(1, "linear"):
        effect.level, blur.radius, actor.border_width, actor.shadow_offset = 1, 2, 4, (2, 6)
    stage.advance(0.5)
    assert (blur.radius, actor.border_width, *actor.shadow_offset) == pytest.approx((1, 2, 1, 3))
    assert_color(stage.snapshot()[70, 100], (0, 0, 128))


def test_what_cannot_be_blended_arrives_within_an_easing(stage):
    shape = cp.Shape("M0 0 H50 V50 H0 Z", fill="red", stroke="blue", stroke_width=0)
    image = cp.Image(np.zeros((5, 5), np.uint8), x=100)
    stage.add_child(cp.Actor(children=[shape, image]))
    with shape.easing(1, "linear"), image.easing(1, "linear"):
        shape.effects, shape.dashes, shape.stroke_width = [cp.DesaturateEffect()], (4, 2), 4
        shape.fill, shape.path = cp.LinearGradient("lime", "lime"), "M0 0 H60 V60 H0 Z"
        image.source, image.slices = np.zeros((9, 9), np.uint8), 2
    stage.advance(0.5)
    assert (shape.stroke_width, image.width) == (2, 9)
    stage.advance(0.5)
    assert_color(stage.snapshot()[55, 55], (182, 182, 182))


@pytest.mark.parametrize("place", [{}, {"x": -50}, {"scale_x": -1, "x": 150}])
def test_a_shader_works_in_the_space_of_its_actor(stage, place):
    effect = cp.ShaderEffect("vec4 effect(vec2 uv) { return vec4(uv * actor_size / 255.0, 0, 1); }")
    actor = box(stage, effect, **place)
    picture = stage.snapshot()
    x, y = actor.to_stage(80.5, 20.5)
    assert_color(picture[int(y), int(x)], (80, 20, 0))
    assert_color(picture[100:], "white")


def test_shader_mistakes_are_named(stage):
    with pytest.raises(cp.UnknownPropertyError, match="did you mean 'level'"):
        cp.ShaderEffect("uniform float level;", levle=1)
    box(stage, cp.ShaderEffect("vec4 effect(vec2 uv) {\nreturn nonsense;\n}"))
    with pytest.raises(cp.ShaderError, match="line 2"):
        stage.snapshot()


def test_a_mesh_carries_the_picture(stage):
    class Shift(cp.DeformEffect):
        def deform(self, x, y, width, height):
            return x + 30, y - 20

    child = cp.Actor(width=10, height=10, background_color="blue")
    actor = box(stage, Shift(columns=2, rows=2), children=[child])
    stage.snapshot()
    child.background_color = "green"
    shifted = stage.snapshot()
    actor.effects, actor.x, actor.y = (), 80, 20
    assert_same(shifted, stage.snapshot(), 1)


def test_a_bad_deformation_is_named(stage):
    class Broken(cp.DeformEffect):
        def deform(self, x, y, width, height):
            return x * np.nan, y

    box(stage, Broken())
    with pytest.raises(cp.InvalidValueError, match=r"Broken\.deform"):
        stage.snapshot()


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_turning_page_shows_its_back_over_its_front(stage, mirrored):
    place = {"scale_x": -1, "x": 150} if mirrored else {}
    box(stage, cp.PageTurnEffect(period=0.4, radius=3, back_color="blue"), **place)
    picture = stage.snapshot()[:, :: -1 if mirrored else 1]
    for x, color in (60, "red"), (100, "blue"), (130, "white"):
        assert_color(picture[45:95, x], color)
