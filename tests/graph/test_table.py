import dataclasses

import numpy as np
import pytest

import clutterpy as cp
import renderlist as rl
from clutterpy import graph as g
from renderlist.gl import Renderer
from tests.graph.scenes import box, fill, four_cameras
from tests.oracles.model import BACKGROUND, Dice, Group, Live
from tests.pictures import assert_color, assert_same

ON, OFF = rl.RenderOptions(gpu_draws=True), rl.RenderOptions(gpu_draws=False)


def frames(stage, count):
    """The size of the table after each of some frames."""
    return [(stage.snapshot(), stage.stats.table_entries)[1] for _ in range(count)]


def check_edits(seed, count, graph=lambda passes: passes(), move=lambda dice: None, options=ON):
    """Returns the table's size and its calls in each frame."""
    dice = Dice(seed, (0.0, 0.05, 0.2)[seed % 3])
    crowd = Group(children=[dice.group(0) for _ in range(40)], clip=dice.choice((None, dice.clip())))
    live = Live(Group(children=[dice.group(1), crowd, dice.group(2), dice.group(1)]))
    settings = {"background": BACKGROUND, "scale": dice.choice((1, 1.25, 2))}
    renderer, used = Renderer(live.list, options=options, frame_graph=graph(g.three_pass), **settings), []
    for _ in range(4):
        renderer.render()
    for _ in range(count):
        for _ in range(dice.choice((1, 1, 3))):
            live.edit(dice)
        move(dice)
        fresh = Renderer(Live(live.root).list, options=OFF, frame_graph=graph(g.painter), **settings)
        assert_same(renderer.snapshot(), fresh.snapshot())
        used.append((renderer.stats.table_entries, renderer.stats.table_draws))
    return np.array(used).T


def test_random_edits_look_the_same_while_entries_enter_and_leave():
    sizes, draws = np.stack([check_edits(seed, 10) for seed in range(800, 808)], 1)
    assert (draws > 0).sum() >= 15 and draws.max() > 1
    assert (np.diff(sizes) > 0).sum() >= 4 and (np.diff(sizes) < 0).sum() >= 4


def test_random_edits_look_the_same_through_several_cameras():
    cameras = [g.Camera(60, 40, 0.4), g.Camera(40.3, 30, 2.7), g.Camera(60, 40, 1, 180), g.Camera(60, 40, 1, 20)]

    def move(dice):
        camera = dice.choice(cameras)
        camera.x, camera.zoom = camera.x + dice.uniform(-3, 3), camera.zoom * dice.choice((1, 0.9))

    for seed in (810, 813):
        _, draws = check_edits(seed, 7, lambda passes: four_cameras(cameras, passes), move)
        assert (draws > 0).sum() >= 4 and draws.max() >= 3


def test_the_table_alone_changes_nothing():
    _, draws = check_edits(819, 6, options=dataclasses.replace(rl.RenderOptions.reference(), gpu_draws=True))
    assert draws.any()


def test_far_mirrored_and_reduced_pictures_are_sampled_alike():
    random = np.random.default_rng(1)
    textures = [rl.Texture(random.integers(0, 256, (side, side + 6, 3), np.uint8)) for side in (16, 64)]
    render_list = rl.RenderList(160, 120)
    painter, corners = rl.Painter(render_list), random.uniform(-200, 200, (300, 2)) + 3e6
    with painter.marker():
        painter.rectangle(3e6 - 9000, 3e6 - 9000, 18000, 18000, textures[1])
        for flip in (1, -1):
            painter.scale(flip, 1)
            boxes = np.hstack((corners * (flip, 1), np.full((300, 2), (22, 16))))
            colors = random.integers(128, 256, (300, 3))
            painter.rectangles(boxes, textures=textures, texture_index=np.arange(300) % 2, colors=colors)
    graph = g.CameraSelector(camera := g.Camera(3e6, 3e6), g.two_pass())
    expected = []
    for options in (OFF, ON):
        renderer = Renderer(render_list, options=options, frame_graph=graph)
        for _ in range(4):
            renderer.render()
        for index, (camera.zoom, camera.rotation) in enumerate(((1, 0), (0.5, 0), (0.23, 180), (3.3, 0))):
            expected.append(renderer.snapshot())
            assert_same(expected[-1], expected[index])
    stats = renderer.stats
    assert (stats.table_entries, stats.entries_drawn, stats.table_draws, stats.draw_calls) == (601, 0, 2, 2)


def test_an_entry_enters_after_four_frames_and_a_change_shows_at_once(stage):
    stage.options = ON
    stage.add_child(actor := box(0, 0, 10, 10, "red"))
    stage.add_child(box(20, 0, 10, 10, "blue"))
    stage.add_child(box(40, 0, 10, 10, "blue", corner_radius=3))
    stage.add_child(box(60, 0, 10, 10, (0, 0, 0, 254)))
    assert frames(stage, 5) == [0, 0, 0, 0, 2]
    for name, value, color in (("background_color", "lime", "lime"), ("y", 1, "white")):
        setattr(actor, name, value)
        assert_color(stage.snapshot()[0, 5], color)
        assert [stage.stats.table_entries, *frames(stage, 4)] == [1, 1, 1, 1, 2]
    stage.options = OFF
    assert frames(stage, 1) == [0] and stage._stage_host.render_list._scene.entries.journal is None


def test_static_hints(stage):
    stage.options, told = ON, []
    stage.add_child(always := box(0, 0, 10, 10, "red", static="always"))
    stage.add_child(never := cp.Actor(static="never", children=[box(20, 0, 10, 10, "blue", static="always")]))
    always.notify("static").connect(told.append)
    assert frames(stage, 6) == [1] * 6
    always.background_color = "lime"
    assert_color(stage.snapshot()[5, 5], "lime")
    assert [stage.stats.table_entries, *frames(stage, 1), always.static] == [0, 1, "always"]
    always.x = 1
    assert (frames(stage, 5), always.static, told) == ([0, 0, 0, 0, 1], "auto", ["auto"])
    never.static = "auto"
    assert frames(stage, 1) == [2]
    with pytest.raises(cp.InvalidValueError, match="static"):
        always.static = "often"


def test_easing_or_a_new_parent_ends_always(stage):
    eased, moved, resized = (box(0, 0, 10, 10, "red", static="always") for _ in range(3))
    for actor in (eased, moved, resized):
        stage.add_child(actor)
    stage.snapshot()
    with eased.easing(1):
        eased.x = 50
    resized.add_child(moved)
    resized.width = 20
    stage.advance(0.5)
    stage.snapshot()
    assert [actor.static for actor in (eased, moved, resized)] == ["auto", "auto", "always"]


def test_scrolling_a_clipped_anchor_plans_and_uploads_no_entries(stage):
    cells = [box(index % 40 * 9, index // 40 * 9, 8, 8, (index % 256, 99, 0)) for index in range(1000)]
    content = cp.Actor(children=cells)
    stage.add_child(cp.Actor(x=10, y=10, width=150, height=100, clip_to_allocation=True, children=[content]))
    stage.options = ON
    stage.snapshot()
    content.y = -1
    assert frames(stage, 6)[-1] == 1000
    for content.y in (-20.3, -47):
        pixels, stats = stage.snapshot(), stage.stats
    assert (stats.table_entries, stats.entries_drawn, stats.entries_updated, stats.draw_calls) == (1000, 0, 0, 1)
    assert stats.bytes_uploaded < 10_000
    content.rotation_z = 10
    turned = stage.snapshot()
    assert (stage.stats.table_entries, stage.stats.table_draws) == (1000, 0)
    stage.options = OFF
    assert_same(turned, stage.snapshot())
    content.rotation_z = 0
    assert_same(pixels, stage.snapshot())


def test_layer_filters_apply_to_the_table(stage):
    for actor in fill(stage).children[::2]:
        actor.layers = "even"
    stage.frame_graph = g.Node(
        g.LayerFilter("even", g.three_pass()),
        g.Viewport((0.2, 0, 0.8, 1), g.LayerFilter((), g.two_pass(clear=False), exclude="even")),
    )
    stage.options = OFF
    expected = stage.snapshot()
    stage.options = ON
    assert frames(stage, 5)[-1] == 12
    stage.queue_redraw()
    assert_same(stage.snapshot(), expected)
    assert stage.stats.table_draws == 2


def test_a_table_that_keeps_being_dropped_waits_longer_each_time():
    render_list = rl.RenderList(16, 16)
    painter, marker, waits = rl.Painter(render_list), render_list.root.add_child(), []
    renderer = Renderer(render_list, options=ON)
    for _ in range(5):
        with painter.marker(marker):
            painter.rectangles(np.full((300, 4), 4.0), "red")
        renderer.render()
        assert (renderer.stats.table_drops, renderer.stats.table_entries) == (bool(waits), 0)
        waits.append(next(wait for wait in range(1, 99) if renderer.render() or renderer.stats.table_entries))
    assert waits == [4, 4, 8, 16, 32]


def test_without_gl_4_3_it_says_so_once_and_draws_the_same(python):
    code = """
        import logging, sys, zlib
        import clutterpy as cp
        from tests.graph.scenes import fill

        logging.basicConfig(stream=sys.stdout, format="%(message)s")
        for _ in range(2):
            stage = fill(cp.Stage(200, 150))
            for _ in range(6):
                stage.queue_redraw()
                pixels = stage.snapshot()
        print(stage.stats.table_entries, zlib.crc32(pixels))
    """
    old = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}
    notice, result = python(code, CLUTTERPY_GPU_DRAWS="1", **old).splitlines()
    entries, picture = python(code, CLUTTERPY_GPU_DRAWS="1").split()
    assert notice.startswith("GPU draws need OpenGL 4.3") and (entries, result) == ("12", f"0 {picture}")
