import pytest

import clutterpy as cp
from clutterpy import graph as g
from tests.graph.scenes import box, four_cameras


@pytest.fixture
def cameras():
    return [g.Camera(0, 0), g.Camera(1000, 500, 2), g.Camera(1000, 500, rotation=90), g.Camera(1000, 500, 0.5)]


@pytest.fixture
def far(stage, cameras):
    stage.add_child(actor := box(1010, 500, 10, 6, "red", reactive=True))
    stage.frame_graph = four_cameras(cameras)
    return actor


@pytest.mark.parametrize("scale", [1, 2])
def test_a_pick_finds_an_actor_exactly_where_it_is_drawn(stage, far, scale):
    stage.scale_factor = scale
    red = stage.snapshot()[..., 1] == 0
    points = [(x, y) for x in range(1, 200 * scale, 3 * scale) for y in range(1, 150 * scale, 3 * scale)]
    near = [(x, y) for x, y in points if red[max(y - 6, 0) : y + 6, max(x - 6, 0) : x + 6].any()]
    assert sum(red[y, x] for x, y in near) > 20
    for x, y in near:
        assert (stage.actor_at((x + 0.51) / scale, (y + 0.51) / scale) is far) == red[y, x], (x, y)


def test_events_carry_stage_local_and_window_coordinates(stage, far):
    seen = []
    for signal in (far.entered, far.pressed):
        signal.connect(lambda event: seen.append(((event.x, event.y), event.position_in(far), event.window_position)))
    event = cp.PressEvent(174, 41.5)
    stage.dispatch(event)
    stage.dispatch(event)
    assert seen == [((1012, 502), (2, 2), (174, 41.5))] * 3


def test_a_drag_stays_in_the_view_where_it_began(stage, far):
    far.actions = [cp.DragAction()]
    stage.dispatch(cp.PressEvent(174, 41.5))
    stage.dispatch(cp.MotionEvent(74, 101.5))
    stage.dispatch(cp.ReleaseEvent(74, 101.5))
    assert (far.x, far.y) == (960, 530)
    stage.dispatch(cp.PressEvent(50 + 33, 112.5 + 35))
    stage.dispatch(cp.MotionEvent(50 + 33, 112.5 + 15))
    assert (far.x, far.y) == (980, 530)


def test_a_drop_lands_on_what_another_view_shows(stage, far):
    drop, dropped = cp.DropAction(), []
    stage.add_child(box(-5, -5, 10, 10, "blue", reactive=True, actions=[drop]))
    drop.dropped.connect(lambda actor, event: dropped.append(actor))
    far.actions = [cp.DragAction()]
    for event in (cp.PressEvent(174, 41), cp.MotionEvent(50, 37), cp.ReleaseEvent(50, 37)):
        stage.dispatch(event)
    assert dropped == [far]


def test_a_pan_that_moves_the_camera_keeps_the_point_under_the_pointer(stage, far, cameras):
    stage.actions = [pan := cp.PanAction(momentum=False)]

    @pan.panned.connect
    def follow(dx, dy):
        cameras[1].x -= dx
        cameras[1].y -= dy

    stage.dispatch(cp.PressEvent(110, 10))
    for step in range(1, 4):
        stage.dispatch(cp.MotionEvent(110 + 20 * step, 10 + 10 * step))
    assert (cameras[1].x, cameras[1].y) == (970, 485)


def test_an_overlay_is_picked_first_and_a_cleared_inset_hides_what_is_below(stage):
    world, hud = box(0, 0, 1000, 1000, "red", reactive=True), box(0, 0, 20, 20, "blue", layers="hud", reactive=True)
    stage.add_child(hud)
    stage.add_child(world)
    inset = g.Viewport((0.5, 0.5, 0.5, 0.5), g.CameraSelector(g.Camera(-500, 0), g.three_pass()))
    scene = g.CameraSelector(camera := g.Camera(500, 500), g.LayerFilter(exclude="hud"))
    stage.frame_graph = g.Node(scene, g.LayerFilter("hud"), inset)
    assert [stage.actor_at(*point) for point in ((5, 5), (50, 50), (150, 100), (300, 5))] == [hud, world, stage, None]
    stage.dispatch(event := cp.MotionEvent(50, 50))
    assert world.has_pointer
    camera.x = -500
    stage.snapshot()
    assert not world.has_pointer
    stage.dispatch(event)
    assert (event.target, event.x, event.y) == (stage, -550, 475)
