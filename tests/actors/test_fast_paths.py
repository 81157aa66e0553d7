"""Each fast path has one test for who may take it, a switch and a counter, and leaves the picture as it is."""

from dataclasses import replace

import pytest

import clutterpy as cp
from clutterpy import widgets as w
from tests.pictures import assert_same


def boxes(count=50):
    return [cp.Actor(x=3 * index, y=index, width=9, height=9, background_color="teal") for index in range(count)]


def moved_directly(stage, actors):
    stage.snapshot()
    for actor in actors:
        actor.x += 1
    stage.snapshot()
    return stage.stats.actors_moved_directly


HARMLESS = {
    "a signal is read": lambda actor: (actor.pressed, actor.notify("x"), actor.allocation_changed),
    "a press has a handler": lambda actor: actor.pressed.connect(print),
    "a watcher has gone": lambda actor: actor.notify("x").disconnect(actor.notify("x").connect(print)),
    "a turn was undone": lambda actor: [setattr(actor, "rotation_y", angle) for angle in (30, 0)],
    "a margin was undone": lambda actor: [setattr(actor, "margin", width) for width in (3, 0)],
    "it has a layout": lambda actor: setattr(actor, "layout", cp.BoxLayout()),
    "its parent was measured": lambda actor: actor.parent.width,
}
BLOCKING = {
    "its x is watched": lambda actor: actor.notify("x").connect(lambda x: None),
    "its allocation is watched": lambda actor: actor.allocation_changed.connect(lambda box: None),
    "it is turned": lambda actor: setattr(actor, "rotation_z", 30),
    "it has a margin": lambda actor: setattr(actor, "margin", 3),
    "its parent has padding": lambda actor: setattr(actor.parent, "padding", 3),
    "it is followed": lambda actor: actor.stage.add_child(cp.Actor(constraints=[cp.BindConstraint(actor)])),
    "it is cloned": lambda actor: actor.stage.add_child(cp.Clone(actor)),
}


@pytest.mark.parametrize("case", [*HARMLESS, *BLOCKING])
def test_only_what_depends_on_a_position_rules_out_a_direct_move(case):
    results = []
    for direct in (True, False):
        actors = boxes()
        group = cp.Actor(children=actors, background_color="gold" if "measured" in case else "transparent")
        with cp.Stage(200, 80, children=[group], options=cp.RenderOptions(direct_moves=direct)) as stage:
            stage.snapshot()
            for actor in actors:
                (HARMLESS | BLOCKING)[case](actor)
            assert moved_directly(stage, actors) == (50 if direct and case in HARMLESS else 0)
            results.append((stage.snapshot(), group.allocation))
    assert_same(results[0][0], results[1][0])
    assert results[0][1] == results[1][1]


def test_a_lifted_actor_that_lies_flat_again_is_placed_flat(stage):
    stage.add_child(actor := cp.Actor(width=40, height=40, background_color="red"))
    flat, actor.rotation_y = stage.snapshot(), 50
    stage.snapshot()
    actor.rotation_y = 0
    assert_same(stage.snapshot(), flat)
    assert stage.stats.actors_moved_directly == 1


def test_widgets_move_directly(stage):
    widgets = [w.Button("a"), w.Label("b"), w.Checkbox("c"), w.Card(w.Slider())]
    stage.add_child(cp.Actor(children=widgets))
    assert moved_directly(stage, widgets) == 4
    assert stage.stats.actors_laid_out == stage.stats.actors_recorded == 0


def test_plain_boxes_have_a_switch_and_a_counter():
    pictures = []
    for on in (True, False):
        actors = boxes()
        actors[0].pressed.connect(print)
        with cp.Stage(200, 80, children=actors, options=cp.RenderOptions(plain_boxes=on)) as stage:
            pictures.append(stage.snapshot())
            assert stage.stats.boxes_recorded_directly == 50 * on
    assert_same(*pictures)


def test_batched_animation_can_be_switched_while_it_runs():
    def film(switches):
        with cp.Stage(200, 80, children=(actors := boxes())) as stage:
            for actor in actors:
                assert actor.notify("x") is not None  # a signal with no handler changes nothing
                with actor.easing(1, "linear"):
                    actor.x, actor.opacity = actor.x + 40, 0.5
            for on in switches:
                stage.options = replace(stage.options, batched_animation=on)
                stage.advance(0.25)
                yield stage.snapshot()
                assert stage.stats.actors_batched == 50 * on

    for one, other in zip(film([True, False, True]), film([False, True, False]), strict=True):
        assert_same(one, other)


def test_new_scales_turns_and_opacities_are_written_together():
    def play(options):
        cards = [cp.Actor(width=20, height=20, background_color="red", pivot=(0.5, 0.5)) for _ in range(4)]
        for card in cards:
            card.add_child(cp.Actor(x=4, width=20, height=8, background_color="blue"))
        with cp.Stage(120, 40, children=[cp.Actor(layout=cp.BoxLayout(), children=cards)], options=options) as stage:
            cards[2].rotation_y = 40
            stage.snapshot()
            cards[0].opacity, cards[0].scale_x, cards[1].translation_y = 0.5, 1.5, 7
            cards[2].rotation_y, cards[2].rotation_z, cards[3].rotation_x = 0, 30, 50
            return stage.snapshot(), stage.stats.actors_posed_directly

    (together, count), (singly, none) = play(cp.RenderOptions()), play(cp.RenderOptions(direct_moves=False))
    assert (count, none) == (3, 0) and (together == singly).all()
