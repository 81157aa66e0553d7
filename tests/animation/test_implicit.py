import random
import sys

import pytest

import clutterpy as cp
from tests.pictures import assert_same


def test_easing_takes_over_from_the_present_value(stage, box):
    with box.easing(1, "linear") as first:
        box.x, box.y = 100, 40
        box.visible = False
    assert (box.x, box.visible) == (0, False) and box.transitions == {"x": first, "y": first}
    stage.advance(0.5)
    with box.easing(1, "linear", delay=0.25):
        box.x = 0
    stage.advance(0.25)
    assert (box.x, box.y) == (50, 30)
    box.y = 7
    assert not first.is_playing
    stage.advance(0.5)
    assert box.allocation[:2] == (25, 7)
    stage.advance(9)
    assert box.x == 0 and box._node.motion is None and stage._clock.timeout() is None


def test_transitions_wait_for_a_stage(stage):
    actor = cp.Actor()
    with actor.easing(1, "linear"):
        actor.x = 100
    for expected in (25, 50):
        stage.advance(5)
        stage.add_child(actor)
        stage.advance(0.25)
        stage.remove_child(actor)
        assert actor.x == expected and stage._clock.timeout() is None


def test_colours_tuples_sizes_and_effects(stage, box):
    box.effects = [blur := cp.BlurEffect(radius=0)]
    with box.easing(1, "linear"), blur.easing(1, "linear"):
        box.background_color, box.corner_radius, box.width, box.pivot = "transparent", (2, 4, 6, 8), 40, (1, 1)
        blur.radius = 8
    stage.advance(0.5)
    assert box.background_color == (255, 0, 0, 128)
    assert (box.corner_radius, box.width, box.pivot, blur.radius) == ((1, 2, 3, 4), 30, (0.5, 0.5), 4)
    box.destroy()
    assert stage._clock.timeout() is None


def test_overshoot_stays_in_range(stage, box):
    with box.easing(1, "ease-out-back"):
        box.opacity, box.width, box.x = 0, 0, 100
    stage.advance(0.6)
    stage.snapshot()
    assert box.opacity == box.width == 0 and box.x > 100


def test_an_observer_hears_each_frame(stage, box):
    with box.easing(1, "linear"):
        box.x = 100
    stage.advance(0.25)
    box.notify("x").connect((seen := []).append)
    for _ in range(4):
        stage.advance(0.25)
    assert seen == [50, 75, 100]


def test_a_spring_keeps_its_velocity(stage, box):
    with box.easing(1, "linear"):
        box.x = 100
    stage.advance(0.5)
    with box.easing(cp.Spring(100, 5)) as spring:
        box.x = 0
    stage.advance(1e-4)
    assert (box.x - 50) / 1e-4 == pytest.approx(100, abs=1)
    stage.advance(0.3)
    assert box.x < 0 and box._node.marker.transform.tx == pytest.approx(box.x)
    stage.advance(spring.duration)
    assert box.x == 0


@pytest.mark.parametrize("damping", [4, 20, 60])
def test_springs_obey_hookes_law(stage, box, damping):
    cp.PropertyTransition(box, "x", 100, mode=cp.Spring(100, damping), velocity=-300).start()
    x, velocity = 0, -300
    for _ in range(30_000):
        velocity += (100 * (100 - x) - damping * velocity) * 1e-5
        x += velocity * 1e-5
    stage.advance(0.3)
    assert box.x == pytest.approx(x, abs=0.02)


def test_picks_vertices_and_group_sizes_follow(stage, box):
    stage.add_child(group := cp.Actor(children=[box]))
    with box.easing(1, "linear"):
        box.x = 160
    stage.call_later(0.125, lambda: widths.append(group.width))
    widths = []
    for x in (40, 80, 120):
        stage.advance(0.25)
        assert stage.actor_at(x + 1, 5) is box and stage.actor_at(x - 1, 5) is group
        assert box.stage_vertices()[0] == (x, 0) and group.width == x + 20
    assert widths == [40]


def test_a_frame_calls_no_python_for_each_actor(stage):
    actors = [cp.Actor(width=2, height=2, background_color="red", pivot=(0.5, 0.5)) for _ in range(2000)]
    for index, actor in enumerate(actors):
        with actor.easing(1 if index else 0.25, "ease-out-quad"):
            actor.x, actor.y, actor.rotation_z, actor.scale_x, actor.opacity = index % 200, index / 20, 90, 2, 0.5
    stage.add_child(cp.Actor(children=actors))
    for _ in range(2):
        stage.advance(0.1)
        stage.snapshot()
    calls = []
    sys.setprofile(lambda frame, event, arg: event == "call" and calls.append(frame.f_code.co_name))
    try:
        with actors[7].easing(1):
            actors[7].x = 0
        stage.advance(0.1)
    finally:
        sys.setprofile(None)
    assert len(calls) < 600 and len(stage._stage_host.dirty) <= 2
    stage.snapshot()
    assert stage.stats.actors_recorded == 0


RANGES = {
    **dict.fromkeys(("x", "y"), (0, 70)),
    **dict.fromkeys(("width", "height", "translation_x", "translation_y"), (5, 40)),
    **dict.fromkeys(("scale_x", "scale_y", "opacity"), (0.3, 1)),
    "rotation_z": (-90, 90),
}


def play(seed, observed):
    """Frames of a random scene. Observing the properties keeps them out of the arrays."""
    rng = random.Random(seed)
    with cp.Stage(160, 120) as stage:
        groups = [stage, cp.Actor(background_color="grey", pivot=(0.5, 0.5)), cp.Actor(layout=cp.BoxLayout())]
        leaves = [cp.Actor(width=20, height=20, background_color=name) for name in ("red", "blue", "gold") * 2]
        actors, clones = groups[1:] + leaves, []
        for actor in actors:
            rng.choice(groups if actor in leaves else [stage]).add_child(actor)
            for name in RANGES if observed else ():
                actor.notify(name).connect(float)
        for _ in range(40):
            for _ in range(3):
                actor, name, roll = rng.choice(actors), rng.choice(list(RANGES)), rng.random()
                value = rng.uniform(*RANGES[name])
                if roll < 0.65:
                    with actor.easing(
                        rng.uniform(0.2, 2), rng.choice(["linear", "ease", "ease-out-back", cp.Spring()])
                    ):
                        setattr(actor, name, value)
                elif roll < 0.75:
                    setattr(actor, name, value)
                elif roll < 0.8:
                    actor.pivot = rng.random(), rng.random()
                elif roll < 0.9:
                    rng.choice([*groups, cp.Actor()]).add_child(rng.choice(leaves))
                elif clones and roll < 0.94:
                    clones.pop().destroy()
                else:
                    clones.append(cp.Clone(actor, x=80, y=50))
                    stage.add_child(clones[-1])
            stage.advance(0.07)
            yield stage.snapshot()


@pytest.mark.parametrize("seed", range(3))
def test_arrays_and_plain_stores_give_the_same_picture(seed):
    for direct, pushed in zip(list(play(seed, False)), list(play(seed, True)), strict=True):
        assert_same(direct, pushed, 1)
