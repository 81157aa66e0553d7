"""Effects, constraints and managers animate by the clock of the actors that use them."""

import pytest

import clutterpy as cp


def test_a_constraint_eases(stage):
    rule = cp.AlignConstraint(stage, "x", 0)
    stage.add_child(actor := cp.Actor(width=20, height=20, background_color="red", constraints=[rule]))
    with rule.easing(1, "linear"):
        rule.factor = 1
    stage.advance(0.5)
    assert actor.x == 90 and stage.actor_at(95, 5) is actor


def test_a_manager_has_transitions_that_end_with_its_actor(stage):
    row = cp.Actor(layout=cp.BoxLayout(), children=[cp.Actor(width=10, height=10) for _ in range(2)])
    stage.add_child(row)
    cp.PropertyTransition(row.layout, "spacing", 40, duration=1, mode="linear").start()
    stage.advance(0.5)
    assert row.children[1].x == 30
    row.destroy()
    stage.advance(0.1)
    assert not stage.animations


def test_the_effect_of_an_actor_that_only_a_clone_shows_eases(stage):
    blur = cp.BlurEffect(0)
    stage.add_child(cp.Clone(cp.Actor(width=20, height=20, effects=[blur])))
    with blur.easing(1, "linear"):
        blur.radius = 4
    stage.advance(0.5)
    assert blur.radius == pytest.approx(2)
