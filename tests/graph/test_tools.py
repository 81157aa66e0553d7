"""The testing tools and the inspector, on stages that are seen through cameras, viewports and layer filters."""

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import graph as g
from clutterpy.inspector import explain_pixel
from clutterpy.inspector.outline import Outline
from clutterpy.testing import CheckError, Driver, compare
from clutterpy.testing.capture import capture
from tests.graph.scenes import box


@pytest.fixture(params=[1, 2])
def scene(stage, request):
    """A far actor at twice its size, a turned minimap that shows it too, and an overlay."""
    stage.scale_factor = request.param
    stage.add_child(far := box(1000, 500, 20, 10, "red", id="far", reactive=True))
    stage.add_child(hud := box(4, 4, 20, 20, "blue", id="hud", layers="hud"))
    world = g.CameraSelector(g.Camera(1000, 500, 2), g.LayerFilter(exclude="hud"))
    inset = g.Viewport((0, 0.6, 0.3, 0.4), g.CameraSelector(g.Camera(1000, 500, 0.5, 90), g.three_pass()))
    stage.frame_graph = g.Node(world, g.LayerFilter("hud"), inset)
    return far, hud


def taken(subject, mask=()):
    with capture(subject, mask, 0) as result:
        return result


def test_a_mask_covers_an_actor_in_every_view_and_little_else(stage, scene):
    before = stage.snapshot()
    scene[0].background_color = "green"
    after = taken(stage, "far")
    boxes = list(after.record["masks"].values())
    assert not compare(before, after.pixels) and compare(before, after.pixels, mask=boxes)
    masked = sum((x2 - x1) * (y2 - y1) for x1, y1, x2, y2 in boxes)
    assert masked < 1.5 * compare(before, after.pixels).count


def test_the_picture_of_an_actor_is_from_the_view_in_which_it_is_largest(stage, scene):
    scale, pixels = round(stage.scale_factor), taken(scene[0]).pixels
    assert pixels.shape[:2] == (20 * scale, 40 * scale) and (pixels == (255, 0, 0, 255)).all()
    assert (taken(scene[1]).pixels == (0, 0, 255, 255)).all()
    scene[0].x = scene[0].y = 50
    with pytest.raises(CheckError, match="nothing of 'far' shows"):
        taken(scene[0])


def test_the_record_holds_what_the_cameras_see(stage, scene):
    assert [row.get("id") for row in taken(stage).record["actors"]] == [None, "far", "hud"]


def test_the_driver_uses_the_main_view_before_a_minimap(stage, scene):
    far, driver = scene[0], Driver(stage)
    far.actions = [cp.DragAction()]
    driver.drag("far", by=(20, 0))
    assert (far.x, far.y) == (1010, 500)
    driver.hover(stage)
    assert stage.pointer_position is not None


def test_the_driver_does_not_take_one_view_of_an_actor_for_another(stage, scene):
    far, places = scene[0], []
    far.x, far.y, far.width, far.height = 950, 450, 100, 100
    far.pressed.connect(lambda event: places.append(event.position_in(far)))
    Driver(stage).click(far, at=(15, 72))  # the main view has this point under the minimap
    assert places == [pytest.approx((15, 72))]


def test_a_pixel_is_explained_by_what_each_view_draws_there(stage, scene):
    pixels, scale = stage.snapshot(), round(stage.scale_factor)
    names = {(255, 0, 0): ["far"], (0, 0, 255): ["hud"], (255, 255, 255): []}
    for x, y in [(10, 10), (110, 80), (139, 94), (140, 94), (32, 115), (32, 125), (70, 20)]:
        found = [each.actor.id for each in explain_pixel(stage, x, y)]
        assert found == names[tuple(pixels[y * scale, x * scale, :3])], (x, y)
    stage.add_child(box(900, 400, 200, 200, "gold", id="ground"))
    found = [(each.actor.id, each.covered) for each in explain_pixel(stage, 10, 10)]
    assert found == [("hud", False), ("ground", True)]


def test_the_outline_is_drawn_by_the_views_that_draw_its_actor(stage, scene):
    before = stage.snapshot()
    Outline(stage).follow(scene[1])
    assert np.divide(compare(before, stage.snapshot()).box, stage.scale_factor).tolist() == [3, 3, 25, 25]
