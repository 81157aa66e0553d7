import numpy as np
import pytest

import clutterpy as cp

from ..pictures import assert_color, assert_same, reference_snapshot


@pytest.mark.parametrize("extra", [0, 3000], ids=["merged", "too tangled to merge"])
def test_a_translucent_stroke_blends_once_where_it_crosses_itself(stage, extra):
    tangle = np.random.default_rng(1).uniform(20, 80, (extra, 2))
    path = cp.Path().polyline([(10, 10), (90, 90), (90, 10), (10, 90), *tangle])
    stage.add_child(cp.Shape(path, stroke="#00000080", stroke_width=10, stroke_join="bevel"))
    picture = stage.snapshot()
    assert_color(picture[47:53, 47:53], (127, 127, 127))
    assert picture[..., 0].min() == 127
    assert stage.stats.layers_drawn == 0


def test_a_shape_is_as_large_as_it_paints_and_is_picked_only_there(stage):
    ring = cp.Shape(cp.Path().ellipse(50, 50, 40), stroke="red", stroke_width=10)
    stage.add_child(ring)
    assert (ring.width, ring.height) == pytest.approx((95, 95), abs=0.01)
    assert [stage.actor_at(*point) for point in [(50, 10), (50, 50), (5, 5)]] == [ring, stage, stage]
    ring.fill = "blue"
    assert stage.actor_at(50, 50) is ring
    assert_color(stage.snapshot()[50, 50], "blue")


def test_a_view_box_scales_the_path_inside_the_padding(stage):
    icon = cp.Shape("M2 2 h4 v4 h-4 z", fill="red", view_box=(2, 2, 8, 4), width=100, padding=10)
    stage.add_child(icon)
    assert icon.height == 60
    assert np.argwhere(stage.snapshot()[..., 1] == 0)[[0, -1]].tolist() == [[10, 10], [49, 49]]
    assert (stage.actor_at(45, 45), stage.actor_at(55, 45)) == (icon, stage)


def test_a_shape_keeps_its_own_copy_of_the_path(stage):
    path = cp.Path().rectangle(0, 0, 10, 10)
    shape = cp.Shape(path, fill="red")
    path.rectangle(20, 20, 10, 10)
    assert shape.width == 10
    with pytest.raises(cp.InvalidValueError, match="path: SVG"):
        shape.path = "M0"
    shape.path = path
    assert shape.width == 30


def test_shapes_gradients_and_boxes_batch_together(stage):
    gradient = cp.LinearGradient("red", "blue", angle=0)
    for index in range(60):
        star = cp.Shape("M2 2 L14 4 L8 14 z", fill=gradient, stroke="black")
        box = {"background_color": "white", "shadow_color": "#0008", "shadow_blur": 1, "border_width": 1}
        stage.add_child(cp.Actor(x=index % 10 * 20, y=index // 10 * 20, corner_radius=3, children=[star], **box))
    picture = stage.snapshot()
    assert stage.stats.draw_calls <= 4
    assert_same(picture, reference_snapshot(stage))


def test_a_hundred_thousand_sprites_are_drawn_and_picked():
    cells = np.indices((400, 250)).reshape(2, -1).T
    colors = np.random.default_rng(2).integers(0, 256, (100_000, 3))
    with cp.Stage(400, 250, options=cp.RenderOptions(chunking=False)) as stage:
        sprites = cp.Sprites(cells + 0.5, sizes=1, colors=colors)
        stage.add_child(sprites)
        assert (stage.snapshot()[cells[:, 1], cells[:, 0], :3] == colors).all()
        assert stage.stats.draw_calls <= 2
        assert sprites.sprite_at(300.2, 7.9) == 300 * 250 + 7
        assert sprites.sprites_in(2, 2, -2, -2).tolist() == [0, 1, 250, 251]
        sprites.x = 390
        stage.snapshot()
        assert stage.stats.actors_recorded == 0


def test_the_topmost_sprite_is_picked_by_its_outline(stage):
    sprites = cp.Sprites([(30, 30), (40, 40)], sizes=[40, 20], colors=["red", "blue"], roundness=1)
    stage.add_child(sprites)
    picture = stage.snapshot()
    for point, index, color in [((40, 40), 1, "blue"), ((31, 31), 0, "red"), ((11, 11), None, "white")]:
        assert sprites.sprite_at(*point) == index
        assert stage.actor_at(*point) is (stage if index is None else sprites)
        assert_color(picture[point], color)


def test_sprites_take_their_sizes_from_their_textures(stage):
    textures = [np.full((4, 8, 3), (255, 0, 0), np.uint8), np.full((20, 20, 3), (0, 0, 255), np.uint8)]
    sprites = cp.Sprites([(10, 10), (50, 50), (90, 10)], textures=textures, texture_index=[0, 1, 0])
    stage.add_child(sprites)
    picture = stage.snapshot()
    assert [(picture[..., channel] == 0).sum() for channel in (2, 0)] == [64, 400]
    sprites.update(positions=np.empty((0, 2)), texture_index=0)
    assert_color(stage.snapshot(), "white")
    assert sprites.sprite_at(10, 10) is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"positions": [(0, 0)] * 3}, "sizes has 2 rows for 3 positions"),
        ({"positions": [(0, np.nan)] * 2}, "finite"),
        ({"sizes": -1}, "not negative"),
        ({"colors": [(0, 0, 300)]}, "0 to 255"),
        ({"textures": [np.zeros((1, 1), np.uint8)], "texture_index": [0, 1]}, "there are 1 textures"),
        ({"colours": "red"}, "did you mean 'colors'"),
    ],
)
def test_bad_arrays_change_nothing(change, message):
    sprites = cp.Sprites([(5, 5), (20, 20)], sizes=[2, 4])
    with pytest.raises(cp.Error, match=message):
        sprites.update(**change)
    assert (sprites.count, sprites.width, sprites.textures) == (2, 22, ())
