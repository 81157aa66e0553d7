"""A kept layer equals exactly one that is drawn anew, however each of them is cropped."""

import random

import numpy as np
import pytest

import clutterpy as cp

from ..pictures import assert_same, reference_snapshot

COLORS = ["red", "teal", "gold", "#00f8", "#fff4", "black", "white", "#0000", "#8a2be2"]
RIPPLE = "vec4 effect(vec2 uv) { return source(uv + sin(uv.yx * 30.0) * 3.0 / actor_size); }"
NOISE = np.random.default_rng(0).integers(0, 256, (37, 41, 4), np.uint8)


class Mesh(cp.Actor):
    def paint(self, painter):
        corners = [(0, 0), (self.width, 7.3), (self.width * 0.7, self.height), (3, self.height * 0.8)]
        painter.polygon(corners, colors=[(255, 0, 0), (0, 255, 0), (0, 0, 255), (9, 9, 9)])


def test_a_moved_layer_with_effects_equals_the_reference():
    def cells():
        return [
            cp.Actor(x=i % 10 * 9, y=i // 10 * 9, width=8, height=8, background_color=COLORS[i % 9]) for i in range(40)
        ]

    def picture(options):
        effects = [cp.BlurEffect(2), cp.PageTurnEffect(period=0.97, angle=30)]
        group = cp.Actor(children=[*cells(), cp.Actor(children=cells())], effects=effects)
        with cp.Stage(160, 120, scale_factor=1.5, background_color="#ccd", options=options, children=[group]) as stage:
            stage.snapshot()
            group.y = 108
            return stage.snapshot()

    assert_same(picture(cp.RenderOptions()), picture(cp.RenderOptions.reference()))


def cards(count, **properties):
    return [
        cp.Actor(
            x=index % 10 * 60 + 20,
            y=index // 10 * 60 + 20,
            width=110,
            height=110,
            opacity=0.7,
            background_color=COLORS[index % 9],
            children=[cp.Text(str(index), font_size=30)],
            **properties,
        )
        for index in range(count)
    ]


def test_fading_a_clipped_card_with_a_shadow_keeps_its_layer():
    made = cards(3, corner_radius=9, clip_to_allocation=True, shadow_color="black", shadow_blur=4)
    with cp.Stage(300, 200, children=made) as stage:
        stage.snapshot()
        for card in made:
            card.opacity = 0.4
        picture = stage.snapshot()
        assert (stage.stats.layers_drawn, stage.stats.layers_reused) == (0, 3)
        assert_same(picture, reference_snapshot(stage))


@pytest.mark.parametrize("still", [0, 7])
def test_layers_that_outgrow_their_slots_stay_on_few_pages(still):
    made = cards(60, pivot=(0.5, 0.5))
    with cp.Stage(720, 480, children=made) as stage:
        for step in range(16):
            for index, card in enumerate(made[still:]):
                card.scale_x = card.scale_y = 0.4 + 0.05 * ((step + index) % 16)
            picture = stage.snapshot()
        assert stage.stats.layers_reused == still
        assert stage.stats.draw_calls <= 16
        assert_same(picture, reference_snapshot(stage))


def random_effect(dice):
    offset = dice.uniform(-9, 9), dice.uniform(-9, 9)
    return dice.choice([
        cp.BlurEffect(dice.choice([0.7, 2, 3.3, 6, 11, 25])),
        cp.DropShadowEffect(radius=dice.choice([0, 2, 5, 13]), offset=offset),
        cp.DesaturateEffect(0.6),
        cp.PageTurnEffect(period=dice.random(), angle=dice.uniform(0, 360)),
        cp.ShaderEffect(RIPPLE, outset=5),
    ])  # fmt: skip


def random_layer(dice, width, height, depth=0):
    size = {"width": width, "height": height}
    children = [
        cp.Actor(
            x=dice.uniform(0, width - 20),
            y=dice.uniform(0, height - 20),
            width=dice.uniform(4, 50),
            height=dice.uniform(4, 50),
            background_color=dice.choice(COLORS),
            corner_radius=dice.choice([0, 0, 5]),
            rotation_z=dice.choice([0, 0, 20]),
        )
        for _ in range(25)
    ]
    extras = [
        list,
        lambda: [Mesh(**size)],
        lambda: [cp.Image(NOISE, **size), cp.Text("Some words " * 5, y=height / 2)],
        lambda: [cp.Actor(backdrop_blur=5, background_color="#fff3", **size)],
        lambda: [] if depth else [random_layer(dice, width, height, 1)],
    ]
    return cp.Actor(
        children=children + dice.choice(extras)(),
        effects=[random_effect(dice) for _ in range(dice.choice([0, 1, 1, 2, 3]))],
        opacity=0.9,
        scale_x=dice.choice([1, 1, 1.3]),
        rotation_z=dice.choice([0, 0, 0, 15]),
        **size,
    )


def random_frames(seed, options):
    dice = random.Random(seed)
    layer = random_layer(dice, *dice.choice([(90, 36), (160, 120), (250, 200), (400, 150)]))
    view = cp.Actor(width=160, height=120, children=[layer], clip_to_allocation=dice.random() < 0.5)
    with cp.Stage(160, 120, scale_factor=dice.choice([1, 1.25, 1.5, 2]), options=options, children=[view]) as stage:
        for _ in range(8):
            yield stage.snapshot()
            edit = dice.random()
            if edit < 0.1:
                view.height = dice.choice([40, 90, 120])
            elif edit < 0.2:
                layer.children[0].x, layer.children[0].y = dice.uniform(-60, 100), dice.uniform(-60, 100)
            else:
                x, y = (at + dice.choice([0, 4, -8, 40, -60, dice.uniform(-50, 50)]) for at in (layer.x, layer.y))
                layer.x, layer.y = (x, y) if abs(x) < 170 and abs(y) < 130 else (0, 0)


@pytest.mark.parametrize("seed", range(12))
def test_layers_moved_at_random_equal_the_reference(seed):
    kept = list(random_frames(seed, cp.RenderOptions()))
    for picture, expected in zip(kept, random_frames(seed, cp.RenderOptions.reference()), strict=True):
        assert_same(picture, expected)


@pytest.mark.parametrize("effect", [cp.BlurEffect, lambda: cp.ShaderEffect(RIPPLE, outset=5)])
def test_a_scrolled_layer_is_copied_only_if_its_crop_cannot_show(effect):
    layer = cp.Actor(children=[cp.Image(NOISE, width=300, height=900)], effects=[effect()])
    with cp.Stage(300, 300, children=[layer]) as stage:
        stage.snapshot()
        layer.y = -37
        picture, copied = stage.snapshot(), stage.stats.pixels_copied
        assert_same(picture, reference_snapshot(stage))
        assert bool(copied) == (effect is cp.BlurEffect)


def test_a_mesh_is_drawn_again_when_its_layer_grows():
    dot = cp.Actor(x=5, y=5, width=4, height=4, background_color="red")
    layer = cp.Actor(x=70, y=60, opacity=0.9, children=[Mesh(width=203.7, height=191.3), dot])
    with cp.Stage(300, 300, children=[layer]) as stage:
        stage.snapshot()
        for dot.x in (-13, -31, -57):
            assert_same(stage.snapshot(), reference_snapshot(stage))
            stage.snapshot()


@pytest.mark.parametrize(
    ("effects", "side"),
    [
        (lambda: [cp.BlurEffect(3), cp.DropShadowEffect(), cp.DesaturateEffect()], 900),
        (lambda: [cp.ShaderEffect(RIPPLE, outset=5)], 280),  # with its outset, it is still no larger than the view
    ],
)
def test_a_large_layer_leaves_the_view_without_being_filtered_again(effects, side):
    layer = cp.Actor(children=[cp.Image(NOISE, width=side, height=side)], effects=effects())
    with cp.Stage(300, 300, children=[layer]) as stage:
        stage.snapshot()
        for layer.x in (30, 95.5, 200):
            picture = stage.snapshot()
            assert (stage.stats.filter_passes, stage.stats.layers_reused) == (0, 1)
        assert_same(picture, reference_snapshot(stage))
