import json

import numpy as np
import pytest

import clutterpy as cp
from tests.conftest import ROOT
from tests.pictures import assert_color, assert_same


def square(color="red", **properties):
    return cp.Actor(**{"width": 20, "height": 20, "background_color": color, **properties})


def test_the_tree():
    a, b, c = (cp.Actor(id=name) for name in "abc")
    parent, other = cp.Actor(children=[a, b]), cp.Actor()
    parent.insert_child(1, c)
    assert parent.children == [a, c, b] and parent.children.index(c) == 1 and parent.find("b") is b
    parent.insert_child(0, b)
    other.add_child(a)
    assert parent.children == [b, c] and a.parent is other
    for child in parent.children:
        child.destroy()
    assert not parent.children and b.is_destroyed
    with pytest.raises(cp.StaleHandleError, match="<Actor 'b'> was destroyed"):
        b.x = 1
    with pytest.raises(cp.InvalidValueError, match="not a child"):
        parent.remove_child(a)


def test_a_misspelt_property_suggests_the_right_one():
    with pytest.raises(cp.UnknownPropertyError, match="did you mean 'background_color'"):
        cp.Actor(background_colour="red")
    with pytest.raises(AttributeError, match="did you mean 'opacity'"):
        cp.Actor().opacty = 0.5


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("x", float("nan")),
        ("y", "3"),
        ("width", -1),
        ("scale_x", float("inf")),
        ("opacity", 255),
        ("background_color", (1.0, 0.5, 0.0)),
        ("background_color", "no such"),
        ("corner_radius", (1, 2)),
        ("clip", (0, 0, -1, 1)),
        ("pivot", 0.5),
        ("visible", "false"),
        ("offscreen_redirect", "sometimes"),
    ],
)
def test_a_bad_value_raises_where_it_is_set_and_changes_nothing(name, value):
    actor = square()
    before = getattr(actor, name)
    with pytest.raises(cp.InvalidValueError, match=name):
        setattr(actor, name, value)
    assert getattr(actor, name) == before


def test_cycles_are_refused(stage):
    inner = cp.Actor()
    outer = cp.Actor(children=[inner])
    first = cp.Clone(outer)
    second = cp.Clone(first)
    for misuse in (
        lambda: inner.add_child(inner),
        lambda: inner.add_child(outer),
        lambda: inner.add_child(second),
        lambda: setattr(first, "source", second),
        lambda: stage.add_child(cp.Clone(stage)),
    ):
        with pytest.raises(cp.InvalidValueError, match="cycle"):
            misuse()
    assert first.source is outer and not inner.children and not stage.children


@pytest.mark.parametrize("where", ["hidden", "nowhere", "another stage"])
def test_clones_of_clones_follow_their_source_wherever_it_is(stage, where):
    source = square(x=150, opacity=0.2, visible=where != "hidden")
    home = {"hidden": stage, "nowhere": cp.Actor(), "another stage": cp.Stage()}[where]
    home.add_child(source)
    stage.add_child(first := cp.Clone(source))
    stage.add_child(second := cp.Clone(first, x=50, width=40, height=40))
    assert_color(stage.snapshot()[:40, 50:90], "red")
    source.add_child(child := square("blue", width=10, height=10))
    child.x, source.background_color = 10, "lime"
    picture = stage.snapshot()
    assert_color(picture[:20, 70:90], "blue")
    assert_color(picture[20:40, 50:90], "lime")
    assert stage.actor_at(80, 10) is second
    source.destroy()
    assert first.source is None
    assert_color(stage.snapshot(), "white")


def test_picking_obeys_transforms_clips_and_reactivity(stage):
    dot = square(x=-50, y=-50, width=200, height=200, reactive=True)
    settings = {"corner_radius": 25, "clip_to_allocation": True, "pivot": (0.5, 0.5), "rotation_y": 30}
    stage.add_child(cp.Actor(x=75, y=50, width=50, height=50, children=[dot], **settings))
    stage.add_child(cover := cp.Actor(x=90, y=70, width=10, height=10, opacity=0))
    assert (stage.actor_at(95, 75), stage.actor_at(95, 75, reactive_only=True)) == (cover, dot)
    assert (stage.actor_at(81, 52), stage.actor_at(-1, 0)) == (stage, None)
    assert dot.to_stage(*dot.from_stage(100, 60)) == pytest.approx((100, 60))


def test_paint_can_cover_children_and_its_exception_leaves_the_stage_usable(stage):
    class Framed(cp.Actor):
        color = cp.Property(lambda value, name: value, "blue", cp.Affects.PAINT)

        def paint(self, painter):
            painter.paint_children()
            painter.rectangle(0, 0, 10, 10, self.color)

    stage.add_child(framed := Framed(children=[square()]))
    before = stage.snapshot()
    assert_color(before[5, 5], "blue")
    framed.color = "no colour"
    stage.add_child(square("lime", x=100))
    with pytest.raises(cp.InvalidValueError, match="no colour"):
        stage.snapshot()
    picture = stage.snapshot()
    assert_same(picture[:, :50], before[:, :50])
    assert_color(picture[5, 105], "lime")


def test_a_snapshot_has_device_pixels_and_straight_alpha():
    with cp.Stage(101, 50, scale_factor=1.5, background_color="transparent", children=[square("#ff000080")]) as stage:
        picture = stage.snapshot()
        assert picture.shape == (75, 152, 4) and picture.dtype == np.uint8
        assert_color(picture[:30, :30], (255, 0, 0, 128))
        assert_color(picture[30:], "transparent")
        stage.width = 0
        assert stage.snapshot().shape == (75, 0, 4)


def test_a_tree_5000_deep(stage):
    actor = leaf = square()
    for _ in range(5000):
        actor = cp.Actor(x=0.01, children=[actor])
    stage.add_child(actor)
    assert_color(stage.snapshot()[:20, 50:70], "red")
    assert stage.actor_at(60, 10) is leaf and leaf.stage_vertices()[0] == pytest.approx((50, 0))
    actor.destroy()
    assert_color(stage.snapshot(), "white")


def test_importing_and_building_load_no_gl(python):
    code = (
        "import sys, clutterpy as cp; cp.Stage().add_child(cp.Actor()); print({'OpenGL', 'pyglet'} & set(sys.modules))"
    )
    assert python(code) == "set()\n"


def test_colours_are_those_of_clutter():
    for text, expected in json.loads((ROOT / "tests/conformance/colors.json").read_text())["colors"].items():
        if expected is None:
            with pytest.raises(cp.InvalidValueError):
                cp.Color.parse(text)
        else:
            assert list(cp.Color.parse(text)) == expected, text
