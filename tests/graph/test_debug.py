import numpy as np
import pytest

import clutterpy as cp
from clutterpy import graph as g
from tests.graph.scenes import Painted, box, fill
from tests.pictures import assert_color, assert_same


@pytest.mark.parametrize("kind", list(g.Debug))
def test_a_debug_view_leaves_no_trace(stage, kind):
    plain = fill(stage).snapshot()
    stage.frame_graph = g.debug(kind)
    assert (stage.snapshot() != plain).any() and not stage.needs_frame
    stage.frame_graph = g.three_pass()
    assert_same(stage.snapshot(), plain)


def test_overdraw_counts_the_pixels_that_are_coloured(stage):
    for index in range(10):
        stage.add_child(box(0, 0, 70, 100, "red"))
        stage.add_child(box(100, 0, 70, 100, (0, 0, 0, 9), visible=index < 3))
    stage.frame_graph = g.debug("overdraw")
    assert stage.snapshot()[50, [50, 120, 190], 2].tolist() == [6, 18, 0]
    stage.options, stage.frame_graph = cp.RenderOptions.reference(), g.DebugView("overdraw", g.painter())
    assert stage.snapshot()[50, 50, 2] == 60


def test_each_batch_has_a_colour_and_a_reason(stage):
    program = "uniform float a; vec4 fragment(vec4 color, vec2 uv) { return vec4(a, 0.0, 0.0, 1.0); }"
    materials = [cp.Material("red"), cp.Material("blue"), cp.Material(blend="add")]
    materials += [cp.Material(fragment_program=program, uniforms={"a": a}) for a in (0, 1)]
    for index, material in enumerate(materials):
        stage.add_child(Painted(material, x=30 * index))
    stage.frame_graph = g.debug("batches")
    colors = [tuple(pixel) for pixel in stage.snapshot()[5, 15:150:30]]
    assert colors[0] == colors[1] and len(set(colors)) == 4
    calls = stage.explain_frame()
    assert [(call.reason, call.quads, len(call.rows)) for call in calls] == [
        ("first", 2, 2),
        ("blend", 1, 1),
        ("program", 1, 1),
        ("uniforms", 1, 1),
    ]
    assert (calls[0].box, calls[0].render_pass, len(calls)) == ((0, 0, 70, 40), "translucent", stage.stats.draw_calls)


def test_damage_tints_what_the_frame_had_to_redraw(stage):
    stage.add_child(moved := box(20, 20, 10, 10, "white"))
    stage.frame_graph = g.debug("damage")
    stage.snapshot()
    for x, expected in ((21, (19, 19, 30, 31)), (22, (19, 20, 30, 32))):
        moved.x = x
        tinted = np.argwhere(stage.snapshot()[..., 1] < 255)
        assert (*tinted.min(0), *tinted.max(0)) == expected


def test_clips_are_outlined_by_their_cost(stage):
    clips = (
        cp.Clip.rectangle(0, 0, 30, 30),
        cp.Clip.rectangle(0, 0, 30, 30, 8),
        cp.Clip.path(cp.Path().polygon([(0, 0), (30, 0), (15, 30)])),
    )
    for index, clip in enumerate(clips):
        stage.add_child(box(10 + 50 * index, 10, 40, 40, "white", clip=clip))
    stage.frame_graph = g.debug("clips")
    pixels = stage.snapshot()
    assert [int(pixels[25, 25 + 50 * index, :3].argmax()) for index in range(3)] == [1, 2, 0]
    assert_color(pixels[25, 10], (0, 204, 51))
    assert_color(pixels[60:], "white")


def test_depth_is_lighter_in_front_and_ignores_the_translucent(stage):
    for index, color in enumerate(("red", "blue", (0, 0, 0, 100))):
        stage.add_child(box(20 * index, 0, 30, 30, color))
    stage.frame_graph = g.debug("depth")
    assert stage.snapshot()[5, [5, 25, 45, 65], 0].tolist() == [119, 187, 187, 0]
