import dataclasses

import numpy as np
import pytest

import clutterpy as cp
import renderlist as rl
from clutterpy import graph as g
from renderlist.gl import Renderer
from tests.graph.scenes import QUADRANTS, box, fill, four_cameras
from tests.oracles.model import BACKGROUND, Dice, Live
from tests.pictures import assert_color, assert_same, without


def cameras():
    return [g.Camera(100, 75, 0.5), g.Camera(40, 30, 2), g.Camera(90, 60, rotation=30), g.Camera(130.3, 40, 1.25, 90)]


def drawn(stage, graph):
    stage.frame_graph = graph
    return stage.snapshot()


def test_leaves_become_views_depth_first_with_the_state_on_their_paths():
    inner = g.Viewport((0.5, 0, 0.5, 1), g.CameraSelector(g.Camera(1, 2, 3, 4), g.Node(), g.NoDraw(id="last")))
    clear, first, second = g.Viewport((0, 0.5, 0.5, 0.5), g.ClearBuffers(color="red"), inner).views()
    assert (clear.clears, clear.draws, clear.viewport, clear.camera) == (True, False, (0, 0.5, 0.5, 0.5), None)
    assert (first.clears, first.draws, first.viewport, first.camera) == (
        False,
        True,
        (0.25, 0.5, 0.25, 0.5),
        (1, 2, 3, 4),
    )
    assert (second.draws, second.path) == (False, "Viewport/Viewport[1]/CameraSelector[0]/NoDraw['last']")


def test_equivalent_graphs_give_equal_pixels(stage):
    plain, camera, rect = fill(stage).snapshot(), g.Camera(60, 50, 1.5, 10), (0.1, 0.2, 0.8, 0.7)
    first = drawn(stage, g.Viewport(rect, g.ClearBuffers(g.CameraSelector(camera), color="black")))
    assert (first != plain).any()
    for graph in (
        g.Viewport(rect, g.CameraSelector(camera, g.ClearBuffers(color="black"))),
        g.CameraSelector(camera, g.Viewport(rect, g.ClearBuffers(color="black"))),
        g.CameraSelector(camera, g.Viewport(rect, g.ClearBuffers(g.three_pass(clear=False), color="black"))),
        g.Viewport(rect, g.ClearBuffers(g.NoDraw(), color="black"), g.CameraSelector(camera, g.two_pass(clear=False))),
        g.Viewport(
            (0.1, 0, 0.8, 1), g.Viewport((0, 0.2, 1, 0.7), g.CameraSelector(camera, g.ClearBuffers(color="black")))
        ),
    ):
        assert_same(drawn(stage, graph), first)
    for graph in (g.Node(), g.CameraSelector(g.Camera(100, 75)), g.SortPolicy("back-to-front", g.three_pass())):
        assert_same(drawn(stage, graph), plain)


def test_a_clear_placed_last_gives_an_empty_frame(stage):
    graph = four_cameras(cameras())
    graph.children.append(graph.children.pop(0))
    assert_color(drawn(fill(stage), graph), "white")
    stage.children[0].x += 5
    assert_color(stage.snapshot(), "white")


@pytest.mark.parametrize("scale", [1, 1.5])
def test_each_quadrant_equals_a_single_camera_render(scale):
    with cp.Stage(200, 160, scale_factor=scale) as stage, cp.Stage(100, 80, scale_factor=scale) as single:
        whole = drawn(fill(stage), four_cameras(cameras()))
        fill(single)
        for (x, y, _, _), camera in zip(QUADRANTS, cameras(), strict=True):
            left, top = int(200 * scale * x), int(160 * scale * y)
            expected = drawn(single, g.CameraSelector(camera, g.painter()))
            assert_same(whole[top : top + len(expected), left : left + expected.shape[1]], expected)


def test_a_camera_pans_zooms_and_turns(stage):
    stage.add_child(box(1010, 500, 10, 5, "red"))
    camera = g.Camera(1000, 500, zoom=2)
    red = np.argwhere(drawn(stage, g.CameraSelector(camera))[..., 1] == 0)
    assert (*red.min(0), *red.max(0)) == (75, 120, 84, 139)
    camera.rotation = 90
    assert stage.needs_frame
    red = np.argwhere(stage.snapshot()[..., 1] == 0)
    assert (*red.min(0), *red.max(0)) == (35, 100, 54, 109)


def test_views_redraw_only_what_changed(stage):
    views = cameras()
    drawn(fill(stage), four_cameras(views))
    assert not stage.needs_frame
    views[1].x += 3
    stage.snapshot()
    assert stage.stats.pixels_redrawn == 100 * 75
    stage.children[11].x += 1
    stage.snapshot()
    assert 0 < stage.stats.pixels_redrawn < 100 * 75
    g.Camera(0, 0).x = 5
    assert not stage.needs_frame


def test_views_are_compiled_again_only_after_an_edit(stage):
    graph = g.Node(g.ClearBuffers(color="red"), g.NoDraw())
    assert graph.views() is graph.views()
    assert_color(drawn(stage, graph), "red")
    graph.children[0].color = "blue"
    assert stage.needs_frame
    assert_color(stage.snapshot(), "blue")
    graph.children.append(g.ClearBuffers(color="lime", id="top"))
    assert_color(stage.snapshot(), "lime")
    graph.find("top").enabled = False
    assert_color(stage.snapshot(), "blue")


@pytest.mark.parametrize("seed", range(700, 704))
def test_edited_scenes_equal_fresh_ones_through_overlapping_views(seed):
    dice, views = Dice(seed, (0.0, 0.2)[seed % 2]), [g.Camera(70, 50, 0.8), g.Camera(40, 40, 2, 90)]
    live = Live.random(dice)

    def graph(passes):
        inset = g.Viewport((0.45, 0.3, 0.5, 0.6), g.CameraSelector(views[1], passes(clear=seed > 701)))
        return g.Node(g.CameraSelector(views[0], passes()), inset)

    renderer = Renderer(live.list, background=BACKGROUND, frame_graph=graph(g.three_pass), scale=1.5)
    settings = {"background": BACKGROUND, "options": rl.RenderOptions.reference(), "scale": 1.5}
    for _ in range(6):
        fresh = Renderer(Live(live.root).list, frame_graph=graph(g.painter), **settings)
        assert_same(renderer.snapshot(), fresh.snapshot())
        live.edit(dice)
        views[1].x += dice.choice((0, 0, 3))


def test_scattered_damage_is_shared_between_views():
    with cp.Stage(640, 480) as stage:
        for index in range(60):
            stage.add_child(box(index * 53 % 630, index * 97 % 470, 4, 4, (255, 0, 0, 128)))
        drawn(stage, g.Node(g.three_pass(), g.Viewport((0.31, 0.2, 0.5, 0.43), g.CameraSelector(g.Camera(300, 200)))))
        for child in stage.children:
            child.x += 2
        partial = stage.snapshot()
        assert stage.stats.pixels_redrawn < 640 * 480 / 8
        stage.queue_redraw()
        assert_same(partial, stage.snapshot())


def test_layers_pass_down_the_tree_and_filters_nest(stage):
    inner, other = box(0, 0, 10, 10, "blue", layers="detail"), box(50, 0, 10, 10, "lime")
    group = box(0, 0, 20, 20, "red", layers=["world"], children=[inner])
    stage.add_child(group)
    stage.add_child(other)

    def shown(graph):
        pixels = drawn(stage, graph)
        return [
            tuple(pixels[5, x, :3]) == color for x, color in ((15, (255, 0, 0)), (5, (0, 0, 255)), (55, (0, 255, 0)))
        ]

    assert shown(g.LayerFilter("world")) == [True, True, False]
    assert shown(g.LayerFilter(exclude="detail")) == [True, False, True]
    assert shown(g.LayerFilter("world", g.LayerFilter(["detail", "else"]))) == [False, True, False]
    graph = g.LayerFilter("world", g.three_pass())
    assert shown(graph) == [True, True, False]
    group.add_child(other)
    assert shown(graph) == [True, True, True]
    group.layers, group.opacity, inner.layers = (), 0.999, "world"
    assert shown(graph) == [False, True, False]
    assert (inner.layers, group.layers) == ({"world"}, set())
    with pytest.raises(cp.InvalidValueError, match="layers must be a name"):
        group.layers = [3]


def test_an_effect_of_a_filtered_out_actor_draws_nothing(stage):
    effect = cp.ShaderEffect("vec4 effect(vec2 uv) { return vec4(1.0, 0.0, 0.0, 1.0); }")
    stage.add_child(box(10, 10, 30, 30, "blue", layers="hud", effects=[effect]))
    assert_color(drawn(stage, g.LayerFilter("hud"))[20, 20], "red")
    assert_color(drawn(stage, g.LayerFilter(exclude="hud")), "white")


def test_text_is_made_for_the_first_view_that_sees_it_and_then_left_alone(stage):
    near, far = cp.Text("near", x=10, y=10), cp.Text("far", x=1000, y=10)
    stage.add_child(near)
    stage.add_child(far)
    alone = drawn(stage, g.CameraSelector(g.Camera(1020, 20, 3)))[37:112, 50:150]
    first = g.Viewport((0, 0, 0.5, 0.5))
    rest = g.Viewport((0.5, 0, 0.5, 0.5), g.CameraSelector(g.Camera(20, 20, 2)))
    last = g.Viewport((0.25, 0.5, 0.5, 0.5), g.CameraSelector(g.Camera(1020, 20 - 0.5 / 3, 2)))
    expected = drawn(stage, g.three_pass())[:75, :100]
    drawn(stage, g.Node(first, rest, last))
    last.children[0].camera.zoom, last.children[0].camera.y = 3, 20 - 0.5 / 3
    pixels = stage.snapshot()
    assert_same(pixels[:75, :100], expected)
    assert_same(pixels[75:, 50:150], alone)
    assert pixels[:75, 100:].min() < 100
    for _ in range(2):
        near.x += 1
        stage.snapshot()
        assert stage.stats.actors_recorded == 0 and not stage.needs_frame


def test_states_override_blending_and_mask_channels(stage):
    stage.background_color = "black"
    for index in range(10):
        stage.add_child(box(0, 0, 200, 150, (10, index == 0, 2)))
    assert_color(drawn(stage, g.RenderStateSet(g.three_pass(), blend="add")), (100, 1, 20), 0)
    assert_color(drawn(stage, g.RenderStateSet(g.three_pass(), color_mask="ba")), (0, 0, 2), 0)


def test_a_state_set_can_switch_the_depth_test_off(stage):
    class Crossed(cp.Actor):
        def paint(self, painter):
            painter.depth_test = True
            painter.rectangle(0, 0, 200, 150, "red")
            painter.translate(0, 0, -10)
            painter.rectangle(0, 0, 200, 150, "blue")

    stage.add_child(Crossed())
    assert_color(stage.snapshot()[75, 100], "red")
    assert_color(drawn(stage, g.RenderStateSet(depth_test=False))[75, 100], "blue")


def test_passes_can_be_shown_alone_or_run_without_a_loop(stage):
    stage.add_child(box(0, 0, 20, 20, "red"))
    stage.add_child(box(30, 0, 20, 20, (0, 0, 0, 128)))
    plain = stage.snapshot()
    opaque, translucent = (drawn(stage, g.RenderPassFilter(name)) for name in ("opaque", "translucent"))
    assert_same(np.hstack((opaque[:, :25], translucent[:, 25:])), plain)
    assert_color(np.hstack((translucent[:, :25], opaque[:, 25:])), "white")
    plain = drawn(fill(stage), g.painter())
    assert_same(drawn(stage, g.Node(*map(g.RenderPassFilter, ("prepass", "opaque", "translucent")))), plain)


def test_sort_policies(stage):
    stage.options = without("atlas")
    textures = [cp.Texture(np.full((300, 300, 4), (50 * index, 0, 0, 128), np.uint8)) for index in (1, 2)]
    for index in range(8):
        stage.add_child(cp.Image(textures[index % 2], x=index, width=50, height=50))
    stage.add_child(box(100, 0, 20, 20, "red"))
    stage.add_child(box(100, 0, 20, 20, "blue"))
    assert_color(stage.snapshot()[5, 105], "blue")
    assert stage.stats.draw_calls >= 8
    assert_color(drawn(stage, g.SortPolicy("front-to-back"))[5, 105], "red")
    drawn(stage, g.SortPolicy("material"))
    assert stage.stats.draw_calls == 2


def test_one_graph_serves_several_surfaces():
    graph = g.Node(*(g.RenderSurfaceSelector(name, g.ClearBuffers(color=name)) for name in ("red", "blue")))
    for name, color in (("red", "red"), ("blue", "blue"), (None, "white")):
        with cp.Stage(20, 20, id=name, frame_graph=graph) as stage:
            assert_color(stage.snapshot(), color)


def test_a_node_of_the_users_is_asked_every_time(stage):
    weather = {"color": "red"}

    class Sky(g.Node):
        def configure(self, view):
            return view.replace(clears=True, clear_color=cp.Color.parse(weather["color"]), damage_safe=False)

    stage.add_child(box(0, 0, 5, 5, "black"))
    assert_color(drawn(stage, Sky())[10:], "red")
    assert not stage.needs_frame
    weather["color"] = "blue"
    assert stage.needs_frame
    assert_color(stage.snapshot()[10:], "blue")
    stage.children[0].x = 1
    stage.snapshot()
    assert stage.stats.pixels_redrawn == 200 * 150


def impossible_graphs():
    target, loop = g.RenderTarget(), g.Node(g.Node())
    loop.children[0].children.append(loop)
    reads = g.TechniqueFilter(parameters={"picture": target})
    yield (
        g.Node(g.ClearBuffers(), g.Viewport((0, 0, 1, 1), g.CameraSelector())),
        "Node/Viewport[1]/CameraSelector[0]: it has no camera",
    )
    yield g.RenderTargetSelector(id="buffer"), "RenderTargetSelector['buffer']: it has no target"
    yield (
        g.RenderTargetSelector(target, reads),
        "RenderTargetSelector/TechniqueFilter[0]: the parameter 'picture' reads RenderTarget('color') while",
    )
    yield (
        g.Node(reads, g.RenderTargetSelector(target)),
        "Node/TechniqueFilter[0]: the parameter 'picture' reads RenderTarget('color') before",
    )
    yield (
        g.ForEachSublist(g.Node(), g.LayerFilter("a")),
        "ForEachSublist/LayerFilter[1]: the leaves of a ForEachSublist must agree in 'layers'",
    )
    yield loop, "Node/Node[0]/Node[0]: this node is its own ancestor"


@pytest.mark.parametrize(("graph", "message"), list(impossible_graphs()))
def test_an_impossible_graph_is_refused_with_the_path(stage, graph, message):
    before = stage.frame_graph
    with pytest.raises(g.GraphError) as caught:
        stage.frame_graph = graph
    assert str(caught.value).startswith(message) and stage.frame_graph is before


def test_a_graph_broken_in_place_raises_from_the_frame_and_recovers(stage):
    graph = g.CameraSelector(camera := g.Camera(100, 75))
    expected = drawn(fill(stage), graph)
    graph.camera = None
    assert stage.needs_frame and stage.actor_at(199, 1) is stage
    with pytest.raises(g.GraphError, match="no camera"):
        stage.snapshot()
    graph.camera = camera
    assert_same(stage.snapshot(), expected)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: g.Viewport((0.5, 0, 0.6, 1)), "lies within 0 to 1"),
        (lambda: g.Camera(0, 0, zoom=0), "zoom must be from"),
        (lambda: setattr(g.Camera(0, 0), "zom", 2), "did you mean 'zoom'"),
        (lambda: g.Node("red"), "a child must be a frame graph node"),
        (lambda: g.RenderTarget("a", "a"), "different names"),
        (lambda: g.RenderTarget("normal")["norml"], "did you mean 'normal'"),
        (lambda: g.RenderStateSet(color_mask="xyz"), "names the channels"),
        (lambda: g.TechniqueFilter({"quality": [1]}), "string or a number"),
        (lambda: g.RenderPass("opaque"), "every material has"),
    ],
)
def test_bad_settings_are_refused(make, message):
    with pytest.raises(cp.InvalidValueError, match=message):
        make()


def test_empty_viewports_and_empty_graphs_draw_the_background(stage):
    fill(stage).options = dataclasses.replace(stage.options, damage=False)
    for graph in (g.Viewport((0.5, 0.5, 0, 0), g.three_pass()), g.Node(enabled=False), g.NoDraw()):
        assert_color(drawn(stage, graph), "white")
        assert stage.actor_at(20, 20) is stage
