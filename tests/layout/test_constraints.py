import gc
import weakref

import pytest

import clutterpy as cp
from tests.layout.test_managers import box


def test_a_parent_away_from_the_origin_is_a_source_in_its_own_space():
    parent = box(100, 50, x=30, y=40)
    parent.add_child(child := box(constraints=[cp.AlignConstraint(parent)]))
    assert child.allocation == (40, 20, 60, 30)
    parent.width = 200
    assert child.x == 90


def test_a_follower_keeps_up_with_a_source_in_another_branch(stage):
    source = box(x=5)
    branch = cp.Actor(x=10, children=[source])
    follower = box(y=50, background_color="red", constraints=[cp.BindConstraint(source, "x", 2)])
    stage.add_child(cp.Actor(x=3, children=[follower]))
    stage.add_child(branch)
    stage.snapshot()
    assert follower.x == 14
    branch.x = 100
    assert tuple(stage.snapshot()[55, 108]) == (255, 0, 0, 255)
    follower.constraints[0].enabled = False
    assert tuple(stage.snapshot()[55, 4]) == (255, 0, 0, 255)


def test_snapping_past_the_opposite_edge_gives_no_negative_size():
    actor = box(constraints=cp.SnapConstraint(box(x=100), "left", "right", 0.5))
    assert actor.allocation == (120.5, 0, 120.5, 10)
    with pytest.raises(cp.InvalidValueError, match="parallel"):
        actor.constraints[0].to_edge = "top"


def test_cycles_are_refused_and_change_nothing():
    child = box()
    first = cp.Actor(children=[child])
    second = box(constraints=[cp.BindConstraint(first)])
    for source in (first, second, child):
        with pytest.raises(cp.InvalidValueError, match="cycle"):
            first.constraints = [cp.BindConstraint(source)]
    with pytest.raises(cp.InvalidValueError, match="cycle"):
        second.constraints[0].source = second
    assert first.constraints == () and second.constraints[0].source is first


def test_a_size_that_depends_on_itself_is_reported_by_the_frame(stage):
    class Circular(cp.Actor):
        def content_size(self, width, height):
            return self.width, 1

    stage.add_child(Circular(background_color="red"))
    with pytest.raises(cp.UsageError, match="depends on itself"):
        stage.snapshot()


def test_a_destroyed_source_no_longer_constrains_and_a_source_keeps_no_follower_alive():
    source = box(x=50)
    follower, other = (box(x=1, constraints=[cp.BindConstraint(source, "x")]) for _ in range(2))
    assert follower.x == other.x == 50
    other = weakref.ref(other)
    gc.collect()
    assert other() is None
    source.destroy()
    assert follower.x == 1


def test_a_long_chain_needs_no_recursion():
    actors = [box()]
    for _ in range(2000):
        actors.append(box(constraints=[cp.BindConstraint(actors[-1], "x", 1)]))
    assert actors[-1].x == 2000
    actors[0].x = 5
    assert actors[-1].x == 2005


@pytest.mark.parametrize("nested", [False, True])
def test_reparenting_that_would_make_a_cycle_is_refused(stage, nested):
    source, inner = cp.Actor(x=30, width=10, height=10), cp.Actor()
    branch = cp.Actor(children=[source]) if nested else source
    follower = cp.Actor(constraints=[cp.BindConstraint(source)], children=[inner])
    stage.add_child(branch), stage.add_child(follower)
    for parent in (follower, inner):
        with pytest.raises(cp.InvalidValueError, match="cycle of constraints"):
            parent.add_child(branch)
    assert branch.parent is stage and follower.x == 30
