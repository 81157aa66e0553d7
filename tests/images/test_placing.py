import numpy as np
import pytest

import clutterpy as cp

from ..pictures import assert_color, assert_same

RED = np.full((20, 40, 3), (255, 0, 0), np.uint8)


def noise(height, width):
    return np.random.default_rng(5).integers(0, 256, (height, width, 3), np.uint8)


@pytest.mark.parametrize(
    ("properties", "box"),
    [
        ({}, (0, 0, 100, 100)),
        ({"fit": "contain"}, (0, 25, 100, 75)),
        ({"fit": "contain", "gravity": "bottom"}, (0, 50, 100, 100)),
        ({"fit": "cover"}, (0, 0, 100, 100)),
        ({"fit": "none", "gravity": "top-right"}, (60, 0, 100, 20)),
        ({"fit": "scale-down"}, (30, 40, 70, 60)),
        ({"fit": "scale-down", "width": 20, "gravity": (0, 0)}, (0, 0, 20, 10)),
        ({"padding": (10, 20)}, (20, 10, 80, 90)),
    ],
)
def test_fit_and_gravity_place_the_picture(stage, properties, box):
    stage.add_child(cp.Image(RED, **{"width": 100, "height": 100} | properties))
    expected = np.full((150, 200, 4), 255)
    expected[box[1] : box[3], box[0] : box[2], 1:3] = 0
    assert_same(stage.snapshot(), expected)


def test_cover_crops_towards_the_gravity(stage):
    array = noise(20, 40)
    stage.add_child(cp.Image(array, width=10, height=20, fit="cover", gravity="right"))
    assert (stage.snapshot()[:20, :10, :3] == array[:, 30:]).all()


def test_one_side_decides_the_other():
    assert (cp.Image(RED, width=100).height, cp.Image(RED, height=5).width) == (50, 10)
    assert cp.Image(RED, width=100, fit="tile").height == 20


def test_tiles_repeat_at_their_natural_size(stage):
    array = noise(7, 9)
    stage.add_child(cp.Image(array, width=50, height=30, fit="tile", gravity="top-left"))
    assert (stage.snapshot()[:30, :50, :3] == np.tile(array, (5, 6, 1))[:30, :50]).all()


def test_nine_slices_keep_their_corners_and_do_not_bleed(stage):
    cells = noise(3, 3)
    image = cp.Image(cells.repeat([2, 1, 4], 0).repeat([5, 2, 3], 1), slices=(2, 3, 4, 5), width=100, height=60)
    stage.add_child(image)
    assert (stage.snapshot()[:60, :100, :3] == cells.repeat([2, 54, 4], 0).repeat([5, 92, 3], 1)).all()
    image.width = 4
    assert_color(stage.snapshot()[:, 4:], "white")


def test_a_reduced_picture_is_averaged(stage):
    stripes = np.zeros((512, 512), np.uint8)
    stripes[:, ::4] = 255
    stage.add_child(cp.Image(stripes, width=50))
    assert_color(stage.snapshot()[:50, :50], (64, 64, 64))


def test_tint_filter_corners_and_border(stage):
    array = np.array([[255, 0]], np.uint8)
    style = {"tint": "red", "filter": "nearest", "corner_radius": 10, "border_width": 4, "border_color": "#0000ff80"}
    stage.add_child(cp.Image(array, width=100, **style))
    picture = stage.snapshot()
    for point, color in [((25, 49), "red"), ((25, 50), "black"), ((0, 0), "white"), ((25, 2), (127, 0, 128))]:
        assert_color(picture[point], color)


@pytest.mark.parametrize("turned", [False, True])
def test_a_picture_past_the_gl_limit_is_sharp_at_its_natural_size(stage, turned):
    array, axes = noise(8, 20_000), (1, 0, 2) if turned else (0, 1, 2)
    image = cp.Image(array.transpose(axes))
    stage.add_child(image)
    assert sorted((image.width, image.height)) == [8, 20_000]
    for start in 0, 4050, 19_850:
        setattr(image, "y" if turned else "x", -start)
        assert (stage.snapshot().transpose(axes)[:8, :150, :3] == array[:, start : start + 150]).all()
    image.x, image.y, image.width, image.height = 0, 0, 100, 100
    assert stage.snapshot()[:100, :100, :3].mean() == pytest.approx(127.5, abs=2)


def test_a_streaming_texture_changes_without_a_new_recording(stage):
    video = cp.Texture(RED, streaming=True)
    stage.add_child(cp.Image(video, fit="contain", width=80))
    stage.snapshot()
    video.write(RED[..., ::-1])
    assert stage.needs_frame
    assert_color(stage.snapshot()[:40, :80], "blue")
    assert stage.stats.actors_recorded == 0


def test_equal_arrays_share_pixels_until_one_is_written(stage):
    images = [cp.Image(RED.copy(), x=40 * index) for index in range(4)]
    stage.add_child(cp.Actor(children=images))
    stage.snapshot()
    assert stage.stats.atlas_images == 1
    images[0].texture.write(RED[..., ::-1])
    for image in images:
        image.queue_redraw()
    picture = stage.snapshot()
    assert_color(picture[:20, :40], "blue")
    assert_color(picture[:20, 40:160], "red")
