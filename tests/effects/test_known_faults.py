import random

import numpy as np
import pytest

import clutterpy as cp

from ..pictures import assert_color, assert_same


@pytest.mark.parametrize("count", [1, 3])
def test_effects_that_do_nothing_leave_translucent_content_alone(stage, count):
    stage.background_color = "blue"
    label = cp.Text("Half white", y=50, font_size=20, color="#ffffff80")
    group = cp.Actor(x=10, y=10, children=[cp.Actor(width=40, height=40, background_color="#ffffff80"), label])
    stage.add_child(group)
    direct = stage.snapshot()
    group.effects = [cp.ShaderEffect("vec4 effect(vec2 uv) { return source(uv); }") for _ in range(count)]
    filtered = stage.snapshot()
    assert stage.stats.filter_passes == count
    assert_color(filtered[10:50, 10:50], (128, 128, 255))
    assert filtered[60:, :, 0].max() > 100
    assert_same(filtered, direct, 1)


def scene():
    shadow = cp.DropShadowEffect(radius=5, offset=(6, 8))
    cached = [
        cp.Actor(id=name, x=x, width=25, height=25, background_color=name) for name, x in [("red", 0), ("teal", 30)]
    ]
    icon = np.random.default_rng(3).integers(0, 256, (16, 16, 4), np.uint8)
    return cp.Actor(
        children=[
            cp.Actor(x=10, y=10, width=20, height=10, children=[cp.Text("Overflowing", id="label", effects=[shadow])]),
            cp.Actor(id="behind", x=105, y=70, width=20, height=30, background_color="orange"),
            cp.Actor(x=120, y=60, width=70, height=70, backdrop_blur=6, corner_radius=15, background_color="#fff4"),
            cp.Actor(x=10, y=90, effects=[cp.BlurEffect(2)], children=cached),
            cp.Image(icon, x=150, y=10),
        ]
    )


@pytest.mark.parametrize("scale", [1, 1.5])
def test_changes_under_effects_give_the_frame_of_a_fresh_scene(scale):
    frames = []
    for incremental in True, False:
        with cp.Stage(200, 150, scale_factor=scale, children=[scene()]) as stage:
            before = stage.snapshot() if incremental else None
            label = stage.find("label")
            label.x, label.y, label.text = 13.4, 21, "Changed"
            stage.find("behind").background_color = "navy"
            stage.find("teal").destroy()
            frames.append(stage.snapshot())
            assert (before != frames[-1]).any()
    assert_same(*frames)


def edited_at_random(seed, draw_each_step):
    choose = random.Random(seed).choice
    chains = [
        [],
        [cp.BlurEffect(9)],
        [cp.DesaturateEffect(), cp.DropShadowEffect(radius=6, offset=(9, -7))],
        [cp.PageTurnEffect(period=0.6, angle=130, radius=6), cp.BlurEffect(1)],
    ]
    changes = {"x": (-40, 20.3, 170), "y": (-30, 50, 120.5), "rotation_z": (0, 30), "backdrop_blur": (0, 5)}
    changes |= {"effects": chains, "background_color": ("gold", "#00f8"), "shadow_color": ("#0008", "#0000")}
    look = {"width": 70, "height": 50, "corner_radius": 8, "background_color": "red", "shadow_blur": 3}
    actors = [cp.Actor(x=30 * index, y=20 * index, effects=chain, **look) for index, chain in enumerate(chains)]
    with cp.Stage(200, 150, children=actors) as stage:
        for _ in range(12):
            if draw_each_step:
                stage.update()
            name = choose(list(changes))
            setattr(choose(actors), name, choose(changes[name]))
        return stage.snapshot()


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_give_the_frame_of_a_fresh_scene(seed):
    assert_same(edited_at_random(seed, True), edited_at_random(seed, False))


def test_a_tree_looks_the_same_on_a_second_stage():
    tree = scene()
    with cp.Stage(200, 150) as second:
        with cp.Stage(200, 150, children=[tree]) as first:
            expected = first.snapshot()
            second.add_child(tree)
        assert_same(second.snapshot(), expected)
