"""What frames cost, by the counters."""

import gc
import random
import weakref

import numpy as np
import pytest

import clutterpy as cp
from tests.pictures import assert_same, reference_snapshot, without

TEXTURES = [np.full((32, 32, 3), 15 * index, np.uint8) for index in range(16)]


def small(dice):
    place = {"x": dice.randrange(780), "y": dice.randrange(580), "width": dice.randint(8, 24), "height": 16}
    if dice.random() < 0.5:
        return cp.Image(dice.choice(TEXTURES), opacity=dice.choice((1, 1, 0.5)), **place)
    return cp.Actor(background_color=(dice.randrange(256), 99, 99, dice.choice((255, 255, 128))), **place)


@pytest.fixture
def crowd():
    dice = random.Random(1)
    content = cp.Actor(children=[small(dice) for _ in range(1000)])
    view = cp.Actor(x=10, y=10, width=700, height=500, clip_to_allocation=True, children=[content])
    with cp.Stage(800, 600, children=[view]) as stage:
        stage.snapshot()
        yield stage, view, content


def test_moving_fading_hiding_reordering_and_clipping_record_nothing(crowd):
    stage, view, content = crowd
    leaf = content.children[5]
    changes = [
        *[
            (actor, name, value)
            for actor in (leaf, content)
            for name, value in (("x", 7), ("opacity", 0.4), ("opacity", 1))
        ],
        (content, "rotation_z", 10),
        (content, "rotation_y", 10),
        (content, "visible", False),
        (content, "visible", True),
        (view, "width", 300),
    ]
    for change in changes:
        setattr(*change)
        stage.snapshot()
        assert stage.stats.actors_recorded == 0, change
    content.add_child(leaf)
    picture = stage.snapshot()
    assert stage.stats.actors_recorded == 0
    assert_same(picture, reference_snapshot(stage))


def test_repainting_one_actor_records_and_redraws_only_it(crowd):
    stage, _, content = crowd
    actor = next(each for each in content.children if type(each) is cp.Actor and each.x < 600 and each.y < 400)
    actor.background_color = "red"
    stage.snapshot()
    stats = stage.stats
    assert (stats.actors_recorded, stats.entries_updated) == (1, 1)
    assert stats.pixels_redrawn <= 26 * 18 and stats.entries_drawn < 20 and stats.bytes_uploaded < 4000


def test_scrolling_touches_one_row_and_copies_the_pixels(crowd):
    stage, _, content = crowd
    for content.y in (-3, -10):
        picture = stage.snapshot()
    stats = stage.stats
    assert (stats.actors_recorded, stats.entries_updated, stats.anchors) == (0, 0, 1)
    assert stats.pixels_copied > 650 * 480 and stats.pixels_redrawn <= 700 * 10
    assert_same(picture, reference_snapshot(stage))


def test_an_unchanged_stage_draws_nothing(crowd):
    stage, view, _ = crowd
    view.x = view.x
    assert not stage.needs_frame and not stage.update()
    stage.snapshot()
    assert (stage.stats.draw_calls, stage.stats.pixels_redrawn, stage.stats.bytes_uploaded) == (0, 0, 0)


def test_scattered_changes_redraw_little(crowd):
    stage, _, content = crowd
    for actor in content.children[:100]:
        actor.x += 2
    picture = stage.snapshot()
    assert stage.stats.pixels_redrawn < 800 * 600 / 4 and stage.stats.draw_calls <= 5
    assert_same(picture, reference_snapshot(stage))


def test_ten_thousand_mixed_actors_take_few_draw_calls():
    dice = random.Random(2)
    with cp.Stage(800, 600, children=[small(dice) for _ in range(10_000)]) as stage:
        stage.snapshot()
        assert stage.stats.entries_drawn == 10_000 and stage.stats.draw_calls <= 10


@pytest.mark.parametrize("radius", [0, 4])
def test_a_thousand_clipped_cells_take_few_draw_calls(radius):
    def cell(index):
        children = [
            cp.Actor(x=-2, y=-2, width=30, height=30, background_color="teal"),
            cp.Image(TEXTURES[index % 16], x=9),
        ]
        place = {"x": index % 40 * 20, "y": index // 40 * 20, "width": 18, "height": 18}
        return cp.Actor(clip_to_allocation=True, corner_radius=radius, children=children, **place)

    with cp.Stage(800, 500, children=map(cell, range(1000))) as stage:
        stage.snapshot()
        assert stage.stats.entries_drawn == 2000 and stage.stats.draw_calls <= 10


def test_a_thousand_fading_groups_share_layers_and_keep_them():
    def group(index):
        children = [
            cp.Actor(x=i, y=i, width=12, height=12, background_color=color) for i, color in ((0, "red"), (5, "blue"))
        ]
        return cp.Actor(x=index % 40 * 20, y=index // 40 * 20, opacity=0.9, children=children)

    with cp.Stage(800, 500, children=map(group, range(1000))) as stage:
        stage.snapshot()
        assert stage.stats.layers_drawn == 1000 and stage.stats.draw_calls <= 10
        for each in stage.children:
            each.opacity = 0.5
        picture = stage.snapshot()
        assert (stage.stats.layers_drawn, stage.stats.layers_reused, stage.stats.draw_calls) == (0, 1000, 1)
        assert_same(picture, reference_snapshot(stage))


def test_what_is_out_of_view_is_culled(stage):
    stage.add_child(
        cp.Actor(children=[cp.Actor(y=20 * i, width=9, height=9, background_color="red") for i in range(500)])
    )
    stage.snapshot()
    assert (stage.stats.entries_drawn, stage.stats.entries_culled) == (8, 492)
    stage.options = without("culling")
    stage.snapshot()
    assert stage.stats.entries_culled == 0


def test_tables_shrink_to_the_live_scene_after_100_000_adds_and_removes(stage):
    keep = [cp.Actor(width=5, height=5, background_color="red") for _ in range(100)]
    for actor in keep:
        stage.add_child(actor)
    for size in (*[1000] * 50, 50_000):
        batch = [cp.Actor(x=999, width=5, height=5, background_color="blue") for _ in range(size)]
        for actor in batch:
            stage.add_child(actor)
        stage.update()
        assert stage.stats.entry_capacity <= 3 * (size + 100) and stage.stats.marker_capacity <= 3 * (size + 100)
        for actor in reversed(batch):
            actor.destroy()
    stage.update()
    assert stage.stats.entries == 100 and stage.stats.entry_capacity <= 200 and stage.stats.marker_capacity <= 200
    gone = weakref.ref(batch[0])
    del batch, actor
    gc.collect()
    assert gone() is None


def test_a_paint_that_is_assigned_later_is_called(stage):
    class Note(cp.Text):
        pass

    stage.add_child(Note("plain", y=100))
    stage.add_child(note := Note("a"))
    note.paint = lambda painter: painter.rectangle(0, 0, 50, 50, "red")
    assert tuple(stage.snapshot()[40, 40]) == (255, 0, 0, 255)
    Note.paint = lambda self, painter: painter.rectangle(0, 0, 50, 50, "blue")
    stage.add_child(Note("b"))
    assert tuple(stage.snapshot()[40, 40]) == (0, 0, 255, 255)
