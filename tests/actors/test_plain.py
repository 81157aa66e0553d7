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


def test_a_constructor_adopts_children_as_add_child_does():
    first, taken, branch = cp.Actor(id="first"), cp.Actor(id="taken"), cp.Actor(id="branch", children=[cp.Actor()])
    old, children = (
        cp.Actor(children=[taken]),
        [first, cp.Actor(id="second"), first, taken, branch, cp.Actor(id="last")],
    )
    parent = cp.Actor(children=iter(children))
    assert [child.id for child in parent.children] == ["second", "first", "taken", "branch", "last"]
    assert [parent.children.index(child) for child in parent.children] == [0, 1, 2, 3, 4]
    assert all(child.parent is parent for child in children) and not old.children


def test_a_constructor_uses_an_overridden_add_child():
    class Framing(cp.Actor):
        def add_child(self, child):
            super().add_child(cp.Actor(id="frame", children=[child]))

    assert [child.id for child in Framing(children=[cp.Actor(), cp.Actor()]).children] == ["frame", "frame"]


def test_many_siblings_that_joined_at_once_can_be_edited_like_any(stage):
    def tile(index):
        inner = [cp.Actor(width=4, height=4, background_color="black")] * (index % 7 == 0)
        color = (index * 5, 255 - index * 5, 99, 255)
        return cp.Actor(x=3 * index, y=index, width=20, height=20, background_color=color, children=inner)

    def edit(group):
        group.children[3].destroy()
        group.insert_child(10, tile(45))
        group.insert_child(0, group.children[20])
        group.add_child(group.children[5])

    stage.add_child(group := cp.Actor(children=map(tile, range(40))))
    with cp.Stage(stage.width, stage.height, children=[slow := cp.Actor()]) as other:
        for index in range(40):
            slow.add_child(tile(index))
        for _ in range(3):
            edit(group)
            edit(slow)
            assert_same(stage.snapshot(), other.snapshot())
            assert group.children.index(stage.actor_at(70, 30)) == slow.children.index(other.actor_at(70, 30))


def test_plain_boxes_are_recorded_in_their_turn_among_paints(stage):
    texture = cp.Texture(np.full((4, 4, 3), (255, 0, 0), np.uint8))

    class Writer(cp.Actor):
        def paint(self, painter):
            texture.write(np.full((4, 4, 3), (0, 0, 255), np.uint8))

    for actor in (cp.Image(texture, width=9, height=9), Writer(), cp.Image(texture, x=9, width=9, height=9)):
        stage.add_child(actor)
    assert_color(stage.snapshot()[:9, 9:18], "blue")


def test_a_bad_value_in_a_plain_box_is_reported_once_and_stops_nothing(stage):
    class Loose(cp.Actor):
        background_color = cp.Property(lambda value, name: value, None)

    stage.add_child(Loose(width=9, height=9, background_color=(1, 2, 3)))
    stage.add_child(cp.Actor(x=9, width=9, height=9, background_color="blue"))
    with pytest.raises(IndexError):
        stage.snapshot()
    assert_color(stage.snapshot()[:9, 9:18], "blue")
