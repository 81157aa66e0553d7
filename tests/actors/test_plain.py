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


def test_a_long_row_of_scrapped_pictures_is_drawn_where_damage_meets_it():
    """Each picture that is recorded again damages the edge of the next."""
    random = np.random.default_rng(0)

    def row(y):
        pictures = [cp.Texture(random.integers(0, 256, (14, 14, 3), np.uint8)) for _ in range(16)]
        return [cp.Image(each, x=14 * index, y=y, width=14, height=14) for index, each in enumerate(pictures)]

    dot = cp.Actor(width=2, height=2, background_color="red")
    with cp.Stage(224, 60, children=[*row(0), dot], options=cp.RenderOptions(atlas_size=64)) as stage:
        before = stage.snapshot()
        stage.add_child(cp.Actor(children=row(40)))
        stage.snapshot()
        assert stage.stats.entries_scrapped == 16
        dot.background_color = "blue"
        assert_same(stage.snapshot()[:20, 2:], before[:20, 2:])
