"""Faults that other toolkits shipped in drawing. Each test is named for the right result."""

import numpy as np
import pytest

import clutterpy as cp
from tests.pictures import assert_color, assert_same


def box(x, y, width, height, color, **properties):
    return cp.Actor(x=x, y=y, width=width, height=height, background_color=color, **properties)


def filled(color, side):
    return cp.Texture(np.full((side, side, 4), cp.Color.parse(color), np.uint8))


@pytest.mark.parametrize("side", [40, 300])
@pytest.mark.parametrize("opacity", [1, 0.999])
def test_the_last_sibling_is_on_top_whatever_its_texture(stage, side, opacity):
    a, b = filled("red", side), filled("blue", side)
    tints = ("#ffffff", "#ffffff", "#800000")
    first, second, third = (
        cp.Image(each, tint=tint, opacity=opacity) for each, tint in zip((a, b, a), tints, strict=True)
    )
    for actor in (*(box(i, 0, 9, 9, "black") for i in range(10)), first, second, third):
        stage.add_child(actor)
    assert_color(stage.snapshot()[20, 20], "#800000")
    stage.add_child(first)
    assert_color(stage.snapshot()[20, 20], "red")
    stage.remove_child(second)
    assert_color(stage.snapshot()[20, 20], "red")
    stage.add_child(second)
    assert_color(stage.snapshot()[20, 20], "blue")


def test_content_shows_over_its_own_background_and_translucents_blend_back_to_front(stage):
    class Labelled(cp.Actor):
        def paint(self, painter):
            painter.rectangles([(5 + 3 * i, 5, 2, 9) for i in range(10)], "black")

    stage.add_child(Labelled(x=100, width=100, height=100, background_color="yellow"))
    stage.add_child(box(0, 0, 40, 40, "red", opacity=0.5))
    stage.add_child(box(20, 20, 40, 40, "blue", opacity=0.5))
    picture = stage.snapshot()
    assert_color(picture[5:14, 105:107], "black")
    assert_color(picture[30, 30], (127, 63, 191))


def test_atlas_neighbours_never_bleed(stage):
    def magenta(count):
        for index in range(count):
            stage.add_child(cp.Image(filled("magenta", 1 + index % 64), x=199, y=149, clip=(0, 0, 1, 1)))

    magenta(20)
    for texture in (filled("lime", 1), filled("lime", 64)):
        for x, scale in ((0, 100), (0, 0.13), (0.5, 1), (3.3, 1.7)):
            image = cp.Image(texture, x=x, scale_x=scale, scale_y=scale)
            stage.add_child(cp.Actor(clip=(0, 0, 190, 140), children=[image, cp.Clone(image, x=80, rotation_z=20)]))
    magenta(20)
    assert (stage.snapshot()[:145, :, 1] == 255).all()
    magenta(300)
    stage.queue_redraw()
    assert (stage.snapshot()[:145, :, 1] == 255).all()
    assert stage.stats.atlas_repacks


def test_transparent_black_leaves_no_dark_fringe(stage):
    pixels = np.zeros((5, 5, 4), np.uint8)
    pixels[1:4, 1:4] = 255
    stage.add_child(cp.Image(pixels, width=100, height=100))
    assert_color(stage.snapshot(), "white")


def test_a_faded_group_is_flattened_first(stage):
    stage.add_child(group := cp.Actor(opacity=0.5, children=[box(0, 0, 40, 40, "red"), box(20, 20, 40, 40, "blue")]))
    assert_color(stage.snapshot()[30, 30], (127, 127, 255))
    group.offscreen_redirect = "never"
    assert_color(stage.snapshot()[30, 30], (127, 63, 191))


@pytest.mark.parametrize("effect", [False, True])
@pytest.mark.parametrize("count", [1, 2, 3, 9, 300])
def test_nested_rotated_clips_give_exactly_their_intersection(stage, count, effect):
    fill = box(-300, -300, 600, 600, "black", effects=[cp.DesaturateEffect()] * effect)
    actor, step = fill, 20 / count
    for _ in range(count):
        actor = cp.Actor(clip=(-50, -40, 100, 80), rotation_z=step, children=[actor])
    stage.add_child(cp.Actor(x=100, y=75, children=[actor]))
    stage.add_child(box(0, 0, 20, 20, "red"))
    y, x = np.mgrid[:150, :200] + 0.5
    depth = np.inf
    for angle in np.radians(step * np.arange(1, count + 1)):
        u, v = (
            (x - 100) * np.cos(angle) + (y - 75) * np.sin(angle),
            (y - 75) * np.cos(angle) - (x - 100) * np.sin(angle),
        )
        depth = np.minimum(depth, np.minimum(50 - abs(u), 40 - abs(v)))
    picture = stage.snapshot()
    assert_color(picture[:20, :20], "red", tolerance=0)
    picture[:20, :20] = 255
    assert_color(picture[depth > 0.51], "black", tolerance=0)
    assert_color(picture[depth < -0.51], "white", tolerance=0)


@pytest.mark.parametrize("radius", [0, 5])
@pytest.mark.parametrize(
    "place", [(-30, 50, 30), (200, 50, 30), (50, -30, 30), (50, 150, 30), (50, 50, 0), (9e6, 0, 30)]
)
def test_a_clip_that_is_off_the_window_or_empty_draws_nothing(stage, place, radius):
    inner = cp.Actor(x=50, y=50, width=30, height=30, clip_to_allocation=True, corner_radius=radius)
    inner.add_child(box(-1e7, -1e7, 2e7, 2e7, "black"))
    stage.add_child(cp.Actor(clip=(-99, -99, 999, 999), children=[inner]))
    assert_color(stage.snapshot()[65, 65], "black")
    inner.x, inner.y, inner.width = place
    inner.height = inner.width
    assert_color(stage.snapshot(), "white", tolerance=0)


@pytest.mark.parametrize("angle", [0, 45])
def test_a_redirected_round_clip_shows_no_fringe(stage, angle):
    children = [box(0, 0, 100, 100, "lime"), box(0, 0, 100, 100, "black")]
    settings = {"corner_radius": 50, "clip_to_allocation": True, "offscreen_redirect": "always", "pivot": (0.5, 0.5)}
    stage.add_child(cp.Actor(x=50, y=25, width=100, height=100, rotation_z=angle, children=children, **settings))
    picture = stage.snapshot().astype(int)
    assert np.ptp(picture[..., :3], axis=2).max() <= 1
    y, x = np.mgrid[:150, :200] + 0.5
    distance = np.hypot(x - 100, y - 75)
    assert_color(picture[distance < 49.2], "black")
    assert_color(picture[distance > 50.8], "white")


@pytest.mark.parametrize("scale", [1, 1.25, 1.5, 2.625])
def test_neighbours_show_no_seam(stage, scale):
    stage.scale_factor = scale
    stage.add_child(row := cp.Actor(x=10, children=[box(i * 100 / 3, 0, 100 / 3, 50, "#00000080") for i in range(3)]))
    for _ in range(10):
        row.x += 0.3
        line = stage.snapshot()[5, :, 0]
        covered = np.flatnonzero(line != 255)
        assert set(line[covered[0] : covered[-1] + 1]) == {127} and abs(len(covered) - 100 * scale) < 1


@pytest.mark.parametrize("scale", [1, 1.25, 1.5, 2.625])
def test_boxes_that_a_layout_fits_side_by_side_show_no_seam(stage, scale):
    boxes = [cp.Actor(x_expand=True, background_color="black") for _ in range(3)]
    stage.scale_factor = scale
    stage.add_child(row := cp.Actor(x=10, width=100, height=50, layout=cp.BoxLayout(), children=boxes))
    for _ in range(10):
        row.translation_x -= 0.3
        line = stage.snapshot()[5]
        covered = np.flatnonzero(line[:, 0] != 255)
        assert_color(line[covered[0] : covered[-1] + 1], "black", tolerance=0)
        assert abs(len(covered) - 100 * scale) < 1


@pytest.mark.parametrize("count", [17_000, 70_000])
@pytest.mark.parametrize("alpha", [255, 254])
def test_more_rectangles_than_16_bit_indices_reach(count, alpha):
    index = np.arange(count)
    colors = np.column_stack((index % 251, index // 300, index % 7 * 30, np.full(count, alpha)))

    class Dots(cp.Actor):
        def paint(self, painter):
            painter.rectangles(np.column_stack((index % 300, index // 300, np.ones((count, 2)))), colors=colors)

    with cp.Stage(300, 240, children=[Dots()]) as stage:
        assert_same(stage.snapshot().reshape(1, -1, 4)[:, :count], colors[None], tolerance=255 - alpha and 2)
        assert stage.stats.entries_drawn == count and stage.stats.draw_calls <= count // 16384 + 1


@pytest.mark.parametrize("rows", [3, 40])
def test_a_list_scrolled_very_far_does_not_jitter(rows):
    def frames(start):
        noise = np.random.default_rng(0).integers(0, 255, (9, 9, 3), np.uint8)
        content = cp.Actor(
            children=[box(5, start + 21 * i, 90, 20, "teal", corner_radius=i % 2 * 6) for i in range(rows)]
        )
        content.add_child(cp.Image(noise, x=20, y=start + 30, width=30, height=30, rotation_z=10))
        with cp.Stage(100, 100, children=[content]) as stage:
            for step in range(8):
                content.y = -start - step * 0.75
                yield stage.snapshot()

    for near, far in zip(frames(0), frames(30_000_000), strict=True):
        assert_same(far, near)
