"""Sprites that turn and add light, and the emitter on top of them."""

import gc
import math
import weakref

import numpy as np
import pytest

import clutterpy as cp

from ..pictures import assert_color, assert_same, reference_snapshot


@pytest.mark.parametrize("tilt", [0, 30])
def test_turned_sprites_look_like_turned_actors_and_are_picked_like_them(stage, tilt):
    rng = np.random.default_rng(1)
    centres, degrees = rng.uniform(20, 130, (30, 2)), [0, 90, *rng.uniform(-400, 400, 28)]
    pose = {"width": 150, "height": 120, "clip_to_allocation": True, "rotation_y": tilt}
    boxes = [
        cp.Actor(x=x - 15, y=y - 4, width=30, height=8, pivot=(0.5, 0.5), rotation_z=turn, background_color="#f008")
        for (x, y), turn in zip(centres, degrees, strict=True)
    ]
    stage.add_child(group := cp.Actor(children=boxes, **pose))
    expected = stage.snapshot()
    picks = {point: stage.actor_at(*point) for point in map(tuple, rng.uniform(20, 110, (60, 2)))}
    group.visible = False
    stage.add_child(sprites := cp.Sprites(centres, sizes=(30, 8), colors="#f008", rotations=45, **pose))
    stage.snapshot()
    sprites.rotations = degrees
    assert_same(stage.snapshot(), expected, 1)
    assert_same(stage.snapshot(), reference_snapshot(stage))
    for point, actor in picks.items():
        assert sprites.sprite_at(*sprites.from_stage(*point)) == (boxes.index(actor) if actor in boxes else None)


@pytest.mark.parametrize("axis", "zy")
def test_a_painter_turns_rectangles_under_its_own_clip_and_transform(stage, axis):
    class Painted(cp.Actor):
        together = True

        def paint(self, painter):
            painter.push_clip(cp.Clip.rectangle(0, 0, 70, 60, 20))
            painter.rotate(10, axis)
            if self.together:
                return painter.rectangles([(30, 30, 60, 20)], "red", rotations=[30])
            painter.translate(60, 40)
            painter.rotate(30)
            painter.rectangle(-30, -10, 60, 20, "red")

    stage.add_child(actor := Painted(width=100, height=100))
    picture, actor.together = stage.snapshot(), False
    actor.queue_redraw()
    assert_same(stage.snapshot(), picture)
    assert_color(picture[45, 50], "red")


def test_turning_sprites_take_one_call_and_no_more_room_in_each_frame(stage):
    stage.add_child(sprites := cp.Sprites(np.random.default_rng(1).uniform(0, 150, (500, 2)), sizes=5))
    for turn in range(1, 12):
        sprites.rotations = turn
        stage.snapshot()
    assert stage.stats.draw_calls == 1 and stage.stats.marker_capacity < 1600


def test_additive_sprites_add_their_light(stage):
    stage.background_color = (0, 0, 40)
    stage.add_child(cp.Sprites([(20, 20), (30, 20)], sizes=20, colors=[(100, 0, 0), (100, 60, 0)], additive=True))
    for x, color in (15, (100, 0, 40)), (25, (200, 60, 40)), (35, (100, 60, 40)):
        assert_color(stage.snapshot()[20, x], color)


def test_a_particle_follows_its_laws(stage):
    laws = {"speed": 100, "direction": 0, "gravity": (0, 80), "lifetime": 2, "angle": 10, "spin": 40}
    sparks = cp.Particles(rate=0, size_over_life=(4, 12), color_over_life=("red", "transparent"), **laws)
    stage.add_child(sparks)
    sparks.burst(1, at=(10, 20))
    sparks.drag = 2
    sparks.burst(1)
    stage.advance(1)
    coasted = (1 - math.exp(-2)) / 2
    assert sparks.positions == pytest.approx(np.array([(110, 60), (100 * coasted, 40 * (1 - coasted))]), abs=1e-3)
    assert (sparks.sizes[0, 0], sparks.rotations[0], *sparks.colors[0]) == (8, 50, 255, 0, 0, 128)
    assert_color(stage.snapshot()[60, 110], (255, 127, 127))
    stage.advance(1)
    assert sparks.count == 0 and not stage.animations
    assert_color(stage.snapshot(), "white")


def fountain(seed, steps):
    with cp.Stage(50, 50) as stage:
        stage.add_child(
            sparks := cp.Particles(seed=seed, rate=60, lifetime=(0.5, 1), speed=(5, 50), emitter_size=(9, 9))
        )
        stage.call_later(2.4, lambda: sparks.burst(7))
        stage.call_later(2.6, lambda: setattr(sparks, "rate", 200))
        for _ in range(steps):
            stage.advance(3 / steps)
        return sparks.positions


def test_the_seed_alone_decides_and_not_the_steps_of_the_clock():
    assert fountain(1, 1) == pytest.approx(fountain(1, 180))
    assert not np.array_equal(fountain(1, 1), fountain(2, 1))


def test_an_emitter_keeps_its_rate_leaves_a_trail_and_comes_to_rest(stage):
    stage.add_child(sparks := cp.Particles(rate=10, speed=0, lifetime=2))
    stage.advance(0.1)
    sparks.emitter = 100, 0
    stage.advance(1)
    assert sparks.positions[:, 0] == pytest.approx(range(0, 101, 10))
    sparks.emitting = False
    stage.advance(1.5)
    assert sparks.count == 5
    sparks.clear()
    stage.snapshot()
    assert sparks.count == 0 and not stage.animations and not stage.needs_frame


def test_particles_wait_off_stage_and_leave_no_cycle(stage):
    sparks = cp.Particles(textures=[np.full((2, 4, 3), 255, np.uint8)])
    stage.advance(1)
    stage.add_child(sparks)
    stage.advance(0.5)
    assert sparks.count == 25 and sparks.sizes[0].tolist() == [6, 3]
    gc.disable()
    try:
        sparks.destroy()
        stage.snapshot()
        alive, sparks = weakref.ref(sparks), None
        assert alive() is None and not stage.animations
    finally:
        gc.enable()


def test_a_flood_keeps_the_newest(stage):
    stage.add_child(sparks := cp.Particles(rate=1e6, lifetime=3600))
    stage.advance(100_000)
    assert sparks.count == 200_000


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: cp.Particles(lifetime=(2, 1)), "the least and the most"),
        (lambda: cp.Particles(seed=-1), "seed must be a whole number"),
        (lambda: cp.Particles(size_over_life=()), "at least one size"),
        (lambda: cp.Particles(color_over_life=["red", "bleu"]), "color_over_life"),
        (lambda: cp.Particles().burst(10**6), "from 0 to 200,000"),
        (lambda: cp.Sprites([(0, 0)], rotations=[math.nan]), "finite"),
        (lambda: cp.Sprites([(0, 0)] * 3, rotations=[1, 2]), "2 rows for 3 positions"),
        (lambda: cp.Sprites(np.zeros((200_001, 2)), rotations=1), "at most 200,000"),
    ],
)
def test_bad_values_are_named(make, cause):
    with pytest.raises(cp.InvalidValueError, match=cause):
        make()
