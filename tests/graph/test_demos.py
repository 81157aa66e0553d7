import runpy

import pytest

import clutterpy as cp
from tests.conftest import ROOT


@pytest.fixture
def demo(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "demos")
    return lambda name: runpy.run_path(str(ROOT / "demos" / f"{name}.py"))["build"]()


def drag(stage, x, y, dx, dy):
    for event in (cp.PressEvent(x, y), cp.MotionEvent(x + dx, y + dy), cp.ReleaseEvent(x + dx, y + dy)):
        stage.dispatch(event)


def test_the_minimap_jumps_and_the_town_pans(demo):
    with demo("minimap") as stage:
        camera = stage.frame_graph.children[0].camera
        drag(stage, 760, 101, 0, 0)
        assert (camera.x, camera.y) == (924, 624)
        drag(stage, 450 - 100, 300, 30, 0)
        assert (camera.x, camera.y) == (894, 624)


def test_a_ball_that_is_drawn_only_into_the_g_buffer_can_be_dragged(demo):
    with demo("lighting") as stage:
        ball = stage.actor_at(95, 75, reactive_only=True)
        x = ball.x
        drag(stage, 95, 75, 30, 0)
        assert ball is not stage and ball.x == x + 30
