"""A digest follows what is painted, and nothing else."""

import dataclasses
import os
import runpy

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.testing.capture import capture
from renderlist import Filter, graph
from renderlist.gl import Renderer
from renderlist.graph.digest import digest
from tests.conftest import ROOT
from tests.media.films import film, flat
from tests.media.lotties import DISC, animation, fill, layer
from tests.oracles.model import BACKGROUND, Dice, Live

pytestmark = pytest.mark.usefixtures("cp_environment")
SCENES = runpy.run_path(str(ROOT / "benchmarks/goldens/scenes.py"))


class Painting(cp.Actor):
    def __init__(self, draw, **properties):
        super().__init__(**{"width": 80, "height": 60, **properties})
        self.draw = draw

    def paint(self, painter):
        self.draw(painter)


def digests(subject, mask=()):
    with capture(subject, mask, 0) as taken:
        return taken.record["digests"], [row.get("digest") for row in taken.record["actors"]]


def picture_digest(*children, **settings):
    with cp.Stage(80, 60, children=children, **settings) as stage:
        return digests(stage)[0]


def box(x=10, y=10, width=40, height=30, color="teal", **properties):
    return cp.Actor(x=x, y=y, width=width, height=height, background_color=color, **properties)


@pytest.mark.parametrize("name", ["table", "text_area", "blend_modes", "page_turn"])
def test_switches_and_history_leave_no_trace(name):
    with SCENES["build"](name) as stage:
        expected = digests(stage)
    with SCENES["build"](name) as stage:
        stage.options, stage.frame_graph = cp.RenderOptions.reference(), graph.painter()
        assert digests(stage) == expected
    with SCENES["build"](name) as stage:
        stage.scale_factor, actor = 1.5, stage.children[-1]
        for step in 33.3, -500, 466.7:
            actor.translation_y += step
            stage.snapshot()
        stage.scale_factor, actor.translation_y = 1, 0
        assert digests(stage) == expected


def test_where_a_list_has_been_leaves_no_trace():
    found = []
    for stops in [700], [20_000, 90.5, 700]:
        view = w.ListView([f"Row {number}" for number in range(1000)], width=80, height=60)
        with cp.Stage(80, 60, children=[view]) as stage:
            for offset in stops:
                view.scroll_y = offset
                stage.advance(2)
                stage.snapshot()
            found.append(digests(stage)[0])
    assert found[0] == found[1]


def label():
    return cp.Text("Hi", x=14, y=14)


def frame():
    return [box(*each, "black") for each in ((10, 10, 40, 2), (10, 38, 40, 2), (10, 12, 2, 26), (48, 12, 2, 26))]


SAME_PICTURES = {
    "groups": lambda: [cp.Actor(x=4, children=[box(6), cp.Actor(x=-4, children=[label()])]), *frame()],
    "paint": lambda: [Painting(lambda p: p.rectangle(10, 10, 40, 30, "teal")), label(), *frame()],
    "halves": lambda: [box(width=25), box(35, width=15), label(), *frame()],
    "a path": lambda: [cp.Shape("M10 10 H50 V40 H10 Z", fill="teal"), label(), *frame()],
    "a border": lambda: [box(border_width=2, children=[cp.Text("Hi", x=4, y=4)])],
    "another order": lambda: [box(), *frame()[::-1], label()],
    "an idle clip": lambda: [cp.Actor(clip=(5, 5, 60, 50), children=[box(), label()]), *frame()],
    "snapping": lambda: [box(10.25), label(), *frame()],
    "what does not show": lambda: [
        cp.Text("x", x=20, y=15),
        box(),
        label(),
        *frame(),
        box(visible=False),
        box(color="transparent"),
        box(opacity=0),
        cp.Text("far", y=900),
    ],
}


@pytest.mark.parametrize("name", SAME_PICTURES)
def test_other_ways_to_the_same_picture_agree(name):
    assert picture_digest(*SAME_PICTURES[name]()) == picture_digest(box(), label(), *frame())


def test_a_path_may_be_moved_in_its_points_or_as_an_actor():
    moved = cp.Shape("M0 0 L30 5 L9 20 Z", x=7.5, y=3, fill="red")
    assert picture_digest(moved) == picture_digest(cp.Shape("M7.5 3 l30 5 l-21 15 Z", fill="red"))


@dataclasses.dataclass(frozen=True)
class Dim(Filter):
    """Its program is no field of it."""

    program = ""

    def apply(self, context, source):
        return context.run(f"vec4 fragment(vec2 uv) {{ return texture(source0, uv) * {self.program}; }}", source)


def texture(step):
    return cp.Texture(np.array([[[9, 9, 9], [9, 9, 9 + step]]], np.uint8))


def framebuffer(painter, step):
    with painter.framebuffer(20, 20) as picture:
        painter.rectangle(2, 2, 9, 9, (9, 9, 9 + step))
    painter.rectangle(0, 0, 20, 20, picture)


def clipped(painter, step):
    painter.push_clip(cp.Path().arc(20, 20, 9 + step / 4, 0, 360))
    painter.rectangle(0, 0, 40, 40, "red")


def backdrop(step):
    kind = type("Dim", (Dim,), {"program": f"0.{50 + step}"})
    return Painting(lambda p: p.rectangle(0, 0, 40, 40, cp.Material(backdrop=[kind()])))


def particles(step):
    actor = cp.Particles(emitter=(30, 30 + step / 4), seed=1)
    actor.burst(5)
    return actor


LOOK_UP = "uniform sampler2D table; vec4 effect(vec2 uv) { return texture(table, uv); }"
CHANGES = {
    "colour": lambda n: box(color=(9, 9, 9 + n)),
    "opacity": lambda n: box(opacity=0.5 + n / 255),
    "group opacity": lambda n: box(opacity=0.5 + n / 255, children=[label()]),
    "place": lambda n: box(10 + n / 4, corner_radius=4),
    "place of a triangle": lambda n: cp.Shape(f"M{10 + n} 10 h20 v20 Z", fill="red"),
    "corner of a triangle": lambda n: cp.Shape(f"M10 10 h20 l{-20 * n} 20 Z", fill="red"),
    "border": lambda n: box(border_width=1 + n),
    "glyph": lambda n: cp.Text("eo"[n]),
    "weight": lambda n: cp.Text("e", font_family="Inter", font_weight=400 + 5 * n),
    "texel": lambda n: cp.Image(texture(n), width=20, height=20),
    "gradient": lambda n: box(background_gradient=cp.LinearGradient("red", "blue", angle=90 + n)),
    "clip": lambda n: cp.Actor(clip=cp.Clip.rectangle(12, 12, 20, 20, 4 + n / 4), children=[box()]),
    "painter's clip": lambda n: Painting(lambda p: clipped(p, n)),
    "framebuffer": lambda n: Painting(lambda p: framebuffer(p, n)),
    "mesh": lambda n: Painting(lambda p: p.polygon([(0, 0, 0), (30, 0, 0), (0, 30, n)])),
    "line": lambda n: cp.Polyline([(0, 0), (20, 20 + n / 4), (40, 40)], stroke="red"),
    "effect": lambda n: box(effects=[cp.BlurEffect(2 + n / 20)]),
    "a filter's program": backdrop,
    "glass": lambda n: box(color="transparent", backdrop_blur=2 + n / 20),
    "depth": lambda n: box(rotation_y=20 + n / 10),
    "order": lambda n: cp.Actor(children=[box(color="#ff000002"), box(color="#00ff0002")][:: 1 - 2 * n]),
    "conic gradient": lambda n: box(background_gradient=cp.ConicGradient("red", "blue", angle=n / 4)),
    "blend": lambda n: box(blend=("darken", "lighten")[n]),
    "mask": lambda n: box(mask=cp.LinearGradient("black", (0, 0, 0, n))),
    "a mask's actor": lambda n: box(mask=cp.Text("eo"[n])),
    "a mask or a child": lambda n: box(**({"mask": label()}, {"children": [label()]})[n]),
    "an empty mask": lambda n: box(mask=(None, cp.Actor())[n], offscreen_redirect="always"),
    "isolation": lambda n: box(opacity=0.5, offscreen_redirect=("auto", "always")[n], children=[box(blend="overlay")]),
    "perspective": lambda n: box(rotation_y=30, perspective=200 + n),
    "hidden back": lambda n: box(50, rotation_y=170, backface_visible=not n),
    "a shader's texture": lambda n: box(effects=[cp.ShaderEffect(LOOK_UP, table=texture(n))]),
    "particles": particles,
    "drawing": lambda n: cp.Drawing(f'<svg width="30" height="30"><circle r="{20 + n / 4}"/></svg>'),
    "video": lambda n: cp.Video(film([flat(100 + n)])),
    "lottie": lambda n: cp.Lottie(animation(layer(DISC, fill(0.5 + n / 200, 0, 0)))),
    "clone": lambda n: cp.Clone(box(color=(9, 9, 9 + n))),
    "outside its box": lambda n: Painting(lambda p: p.rectangle(-90, 0, 9, 9, (9, 9, 9 + n)), x=100),
}


@pytest.mark.parametrize("name", CHANGES)
def test_the_least_change_shows_and_nothing_else(name):
    first, again, changed = (picture_digest(CHANGES[name](step)) for step in (0, 0, 1))
    assert first == again
    assert first["rows"] != changed["rows"] and first["columns"] != changed["columns"]


def test_the_background_and_the_frame_graph_count():
    def through(zoom):
        return graph.CameraSelector(graph.Camera(40, 30, zoom), graph.adaptive())

    found = [picture_digest(box(corner_radius=3), frame_graph=through(zoom))["rows"] for zoom in (2, 2.01, 2)]
    assert found[0] == found[2] != found[1]
    assert picture_digest(background_color="#fffffe") != picture_digest()
    assert picture_digest(box(), frame_graph=graph.debug("overdraw")) != picture_digest(box())


def test_only_the_actor_that_painted_otherwise_has_another_digest(stage):
    chart = Painting(lambda p: p.rectangle(0, 0, 9, 9, "red"))
    stage.add_child(box(children=[chart, label()]))
    stage.add_child(clock := cp.Text("12:00", y=100))
    before = digests(stage, clock)
    clock.text = "1:00"
    assert digests(stage, clock) == before
    chart.draw = lambda p: p.rectangle(0, 0, 9, 9, "blue")
    chart.queue_redraw()
    assert [a != b for a, b in zip(before[1], digests(stage, clock)[1], strict=True)] == [False, False, True, False]


def test_the_last_digits_of_another_machine_do_not_count():
    for x in 10, 10.25, 10.1, 1 / 3:
        found = {picture_digest(box(x + error, corner_radius=3))["rows"] for error in (-1e-11, 0, 1e-11)}
        assert len(found) == 1


def check_random_edits(seed, frames):
    def drawn(live, options):
        pixels = Renderer(live.list, background=BACKGROUND, scale=scale, options=options).snapshot()
        area = 0, 0, *pixels.shape[1::-1]
        return pixels, digest(
            live.list, graph.adaptive(), area, scale=scale, background=cp.Color.parse(BACKGROUND)
        ).pixels

    dice, last = Dice(seed, (0.0, 0.1, 0.35)[seed % 3]), None
    live, scale = Live.random(dice), dice.choice((1, 1, 1.25, 2))
    for _ in range(frames):
        pixels, hashes = drawn(live, cp.RenderOptions())
        assert np.array_equal(hashes, drawn(Live(live.root), cp.RenderOptions.reference())[1])
        if last is not None:
            assert not ((pixels != last[0]).any(2) & (hashes == last[1])).any(), "a pixel changed, and its hash did not"
        last = pixels, hashes
        live.edit(dice)


@pytest.mark.parametrize("seed", range(150 if os.environ.get("CLUTTERPY_FULL") else 2))
def test_random_scenes_equal_fresh_ones_and_no_pixel_changes_without_its_hash(seed):
    check_random_edits(seed, 8)
