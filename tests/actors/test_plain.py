"""Plain boxes take a short way to the render list. What happens to them before their first frame must still count."""

import numpy as np
import pytest

import clutterpy as cp
from tests.pictures import assert_color, assert_same

PICTURE = cp.Texture(np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8))
EDITS = {
    "none": lambda actor: None,
    "destroy": lambda actor: actor.destroy(),
    "move": lambda actor: setattr(actor, "x", 29.5),
    "resize": lambda actor: setattr(actor, "width", 50),
    "round": lambda actor: setattr(actor, "corner_radius", 9),
    "nest": lambda actor: actor.add_child(cp.Actor(x=9, width=30, height=9, background_color="blue")),
}


def staged(kind, **more):
    settings = {"x": 4, "y": 6, "width": 30, "height": 20, "opacity": 0.5, **more}
    actor = cp.Image(PICTURE, **settings) if kind == "image" else cp.Actor(background_color=kind, **settings)
    return cp.Stage(80, 40, children=[actor]), actor


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("kind", ["tomato", "transparent", "image"])
def test_a_plain_box_is_drawn_and_picked_as_any_other(kind, edit):
    results = []
    for more in ({}, {"visible": True}):  # any further property rules the short way out
        stage, actor = staged(kind, **more)
        assert stage.render_list.changed  # this stages the box, and applies nothing yet
        EDITS[edit](actor)
        results.append((stage.snapshot(), [stage.actor_at(x, 20) is actor for x in range(0, 80, 3)]))
    assert_same(results[0][0], results[1][0])
    assert results[0][1] == results[1][1]
    assert any(results[0][1]) == (edit != "destroy")


@pytest.mark.parametrize("color", ["transparent", (9, 9, 9, 0)])
def test_a_clear_box_adds_nothing_to_a_layer(color):
    effect = cp.ShaderEffect("vec4 effect(vec2 uv) { return vec4(1, 0, 0, 1); }")
    boxes = [cp.Actor(width=side, height=side, background_color=fill) for side, fill in ((9, "blue"), (50, color))]
    with cp.Stage(80, 60, children=[cp.Actor(effects=[effect], children=boxes)]) as stage:
        assert_color(stage.snapshot()[30:, 30:], "white")
        assert stage.stats.entries == 1
