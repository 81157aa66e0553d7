import pytest

import clutterpy as cp
import renderlist as rl
from clutterpy import graph as g
from renderlist.gl import Renderer
from tests.graph.scenes import Painted, box, fill
from tests.pictures import assert_color, assert_same

TINT = "uniform vec4 tint; vec4 fragment(vec4 color, vec2 uv) { return tint; }"
SHOW = "uniform sampler2D picture; vec4 fragment(vec4 color, vec2 uv) { return texture(picture, uv); }"


def tinted(name, color, **settings):
    return g.RenderPass(name, TINT, uniforms={"tint": color}, **settings)


def test_filters_choose_a_technique_and_its_passes(stage):
    low = g.Technique(tinted("main", "blue"), keys={"quality": "low"})
    high = g.Technique(
        tinted("main", "red"), tinted("glow", "lime", blend="add", keys={"order": 2}), keys={"quality": "high"}
    )
    stage.add_child(Painted(cp.Material("black", techniques=[low, high])))
    stage.add_child(box(50, 0, 20, 20, "gray"))
    for graph, own, other in (
        (g.three_pass(), "black", "gray"),
        (g.TechniqueFilter({"quality": "low"}, g.three_pass()), "blue", "gray"),
        (g.TechniqueFilter({"quality": "high"}), "yellow", "gray"),
        (g.TechniqueFilter({"quality": "none"}), "black", "gray"),
        (g.RenderPassFilter("main"), "blue", "white"),
        (g.TechniqueFilter({"quality": "high"}, g.RenderPassFilter("main")), "red", "white"),
        (g.ClearBuffers(g.RenderPassFilter(keys={"order": 2}), color="navy"), (0, 255, 128), "navy"),
        (g.RenderPassFilter("shadow"), "white", "white"),
    ):
        stage.frame_graph = graph
        pixels = stage.snapshot()
        assert_color(pixels[5, 5], own)
        assert_color(pixels[5, 55], other)


def test_parameters_win_over_uniforms_also_inside_a_faded_group(stage):
    material = cp.Material(fragment_program=TINT, uniforms={"tint": "red"})
    stage.add_child(cp.Actor(offscreen_redirect="always", children=[Painted(material)]))
    stage.frame_graph = graph = g.TechniqueFilter(parameters={"tint": "blue", "unknown": 3})
    assert_color(stage.snapshot()[5, 5], "blue")
    graph.parameters["tint"] = (0, 1, 0, 1)
    assert_color(stage.snapshot()[5, 5], "lime")
    del graph.parameters["tint"]
    assert_color(stage.snapshot()[5, 5], "red")


def test_a_target_shows_on_an_actor_and_follows_the_scene(stage):
    expected, target = fill(stage).snapshot(), g.RenderTarget(size=(100, 75))
    stage.add_child(Painted(cp.Material(fragment_program=SHOW), x=100, y=75, width=100, height=75, layers="screen"))
    into = g.RenderTargetSelector(target, g.ClearBuffers(g.LayerFilter(exclude="screen"), color="white"))
    stage.frame_graph = g.Node(into, g.TechniqueFilter({}, g.three_pass(), parameters={"picture": target}))
    assert_same(stage.snapshot()[75:, 100:], expected[:75, :100])
    stage.children[0].background_color = "black"
    assert_color(stage.snapshot()[75 + 8, 100 + 10], "black")
    stage.frame_graph = g.three_pass()
    with pytest.raises(cp.ShaderError, match="the sampler 'picture'"):
        stage.snapshot()


@pytest.mark.parametrize("passes", [g.painter, g.three_pass])
def test_a_program_writes_several_attachments(passes):
    program = "vec4 fragment(vec4 color, vec2 uv) { output1 = color.bgra; output3 = vec4(0.5); return color; }"
    render_list, target = rl.RenderList(120, 120), g.RenderTarget("a", "b", "c", "d")
    painter = rl.Painter(render_list)
    with painter.marker():
        painter.rectangle(0, 0, 60, 60, rl.Material("red", fragment_program=program))
        for _ in range(9):
            painter.rectangle(30, 0, 60, 60, "lime")
    renderer = Renderer(render_list, frame_graph=g.RenderTargetSelector(target, passes()), background="gray")
    assert_color(renderer.snapshot(), "gray")
    for name, own, plain in zip(
        "abcd", ("red", "blue", "black", (255, 255, 255, 128)), ("lime", *["black"] * 3), strict=True
    ):
        pixels = renderer.read(target[name])
        assert_color(pixels[:60, :30], own)
        assert_color(pixels[:60, 30:90], plain)
        assert_color(pixels[60:], (0, 0, 0, 0))
    renderer.frame_graph = g.three_pass()
    assert_color(renderer.snapshot()[5, 5], "red")
    with pytest.raises(cp.UsageError, match="drew no attachment"):
        renderer.read(target["a"])


def test_the_passes_of_a_material_go_with_it():
    render_list = rl.RenderList(10, 10)
    painter = rl.Painter(render_list)
    with painter.marker() as marker:
        painter.rectangle(0, 0, 5, 5, rl.Material(techniques=[technique := g.Technique(tinted("main", "red"))]))
    assert marker.entries[0].material.techniques == (technique,)
    marker.remove()
    assert len(render_list) == 0 and len(render_list._scene.entries.materials.items) == 1


def test_targets_that_would_exhaust_memory_are_refused(stage):
    stage.frame_graph = g.Node(g.RenderTargetSelector(g.RenderTarget("a", "b", size=(16384, 16384))))
    with pytest.raises(g.GraphError, match=r"Node/RenderTargetSelector\[0\]: the targets have over"):
        stage.snapshot()
    stage.frame_graph = g.three_pass()
    assert_color(stage.snapshot(), "white")
