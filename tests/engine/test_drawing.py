"""Barriers, passes and edges."""

import math
import subprocess

import numpy as np
import pytest

import renderlist as rl
from renderlist.gl.programs import entry_sources, filter_sources, for_es
from renderlist.plan import target
from renderlist.plan.commands import COMPILED_FLAGS, FLAGS, Flag
from renderlist.resources.material import SHADED_BLENDS
from tests.engine.conftest import Board
from tests.pictures import assert_color, assert_same, without

STILL = rl.Material("black", vertex_program="vec3 vertex(vec3 p) { return p; }")


def ink(picture):
    return (255 - picture[..., 0].astype(float)).sum() / 255


def at_depth(p, z, color):
    with p.saved():
        p.depth_test = True
        p.translate(0, 0, z)
        p.rectangle(20, 20, 60, 60, color)


def test_barriers_delimit_sublists(board, p):
    with p.marker():
        p.rectangle(0, 0, 9, 9)
        p.rectangle(0, 0, 9, 9, STILL)
        p.rectangle(0, 0, 9, 9)
        at_depth(p, 0, "red")
        with p.saved():
            p.push_clip(rl.Path().ellipse(9, 9, 9))
            p.rectangle(0, 0, 9, 9)
            p.rectangle(5, 5, 9, 9)
        # None of these needs one.
        p.rectangle(0, 0, 9, 9, rl.Material(blend="add"))
        p.push_clip(rl.Clip.rectangle(0, 0, 9, 9, 3))
        p.rectangle(0, 0, 9, 9)
    board.draw()
    assert (board.stats.sublists, board.stats.clip_masks) == (6, 1)


def test_within_a_run_real_depth_decides(board, p):
    with p.marker():
        at_depth(p, 5, "red")
        at_depth(p, -5, "blue")
    assert_color(board.draw()[50, 50], "red")


@pytest.mark.parametrize("x", [0, 5000])
def test_depth_is_cleared_at_both_ends_of_a_run_even_if_what_parts_two_runs_is_culled(x):
    board = Board(200, 200)
    p = board.painter
    with p.marker():
        p.rectangles([(i, 0, 100, 100) for i in range(10)], "green")
        at_depth(p, -50, "yellow")
    assert_color(board.draw()[70, 70], "yellow")
    with p.marker():
        at_depth(p, 50, "red")
        p.rectangle(x, 0, 1, 1)
        at_depth(p, -5, "blue")
    assert_color(board.draw()[70, 70], "blue")
    with p.marker():
        p.rectangles([(60 + i, 60, 9, 20) for i in range(10)], "black")
    assert_color(board.draw()[70, 70], "black")


def test_ranks_start_again_when_the_depth_buffer_runs_out(monkeypatch):
    pictures = []
    for ranks in (target.RANKS, 15):
        monkeypatch.setattr(target, "RANKS", ranks)
        board = Board(200, 200)
        with board.painter.marker():
            board.painter.rectangles(
                [(3 * i, 3 * i, 50, 50) for i in range(45)], colors=[(5 * i, 0, 0) for i in range(45)]
            )
        pictures.append(board.draw())
    assert board.stats.depth_clears == 3
    assert_same(*pictures)


def test_opaques_are_sorted_by_state_and_translucents_merge_where_they_do_not_overlap():
    textures = [rl.Texture(np.full((300, 300, 3), value, np.uint8)) for value in (0, 99)]

    def calls(alpha, step, options):
        board = Board(400, 400, options=options)
        with board.painter.marker():
            for index in range(12):
                material = rl.Material((255, 255, 255, alpha), [rl.Layer(textures[index % 2], filter="linear")])
                board.painter.rectangle(index * step, 0, 30, 300, material)
        board.draw()
        return board.stats.draw_calls

    tuned, unsorted = rl.RenderOptions(), without("sorting", "occlusion")
    assert (calls(255, 5, tuned), calls(255, 5, unsorted)) == (3, 13)  # with the prepass
    assert (calls(128, 30, tuned), calls(128, 30, unsorted), calls(128, 5, tuned)) == (2, 12, 12)


def test_hidden_cards_are_not_drawn():
    board = Board(400, 400)
    with board.painter.marker():
        board.painter.rectangles([(20 + i % 7, 20, 200, 200) for i in range(50)] + [(0, 0, 300, 300)])
    board.draw()
    assert (board.stats.entries_drawn, board.stats.entries_occluded) == (1, 50)


@pytest.mark.parametrize(
    ("draw", "area"),
    [
        (lambda p: p.rectangle(-20, -15, 40, 30), 1200),
        (lambda p: p.rectangle(-20, -0.1, 40, 0.2), 8),
        (lambda p: p.rectangle(-20, -20, 40, 40, corner_radius=20), 400 * math.pi),
        (lambda p: p.rectangle(-20, -20, 40, 40, corner_radius=20, border=2), (400 - 324) * math.pi),
        (lambda p: p.rectangle(-20, -20, 40, 40, corner_radius=10, blur=4), 1600 - 100 * (4 - math.pi)),
        (lambda p: p.fill(rl.Path().ellipse(0, 0, 30, 10)), 300 * math.pi),
        (lambda p: p.fill(rl.Path(fill_rule="even-odd").rectangle(-20, -20, 40, 40).rectangle(-5, -5, 10, 10)), 1500),
        (lambda p: p.polygon([(0, 0), (30, 0), (0, 0.5)]), 7.5),
    ],
)
def test_antialiased_shapes_have_their_true_area(board, p, draw, area):
    with p.marker():
        p.source = "black"
        p.translate(50.3, 49.6)
        p.rotate(17)
        draw(p)
    picture = board.draw()
    assert ink(picture) == pytest.approx(area, rel=0.015)
    assert len(np.unique(picture[..., 0])) > 8


def test_a_plane_that_passes_the_eye_is_cut_off_cleanly():
    pictures = []
    for draw in (
        lambda p, box: p.rectangle(*box),
        lambda p, box: p.fill(rl.Path().rectangle(*box)),
        lambda p, box: p.rectangle(*box, STILL),
    ):
        board = Board()
        with board.painter.marker():
            board.painter.source = "black"
            board.painter.translate(50, 70)
            board.painter.rotate(90, "x")
            draw(board.painter, (-20, -100, 40, 500))
        pictures.append(board.draw())
        assert_color(pictures[-1][:58], "white")
        assert_color(pictures[-1][99, 5:95], "black")
    assert [ink(each) for each in pictures] == pytest.approx([ink(pictures[0])] * 3, rel=0.02)


def test_gl_3_3_core_is_enough(python):
    removed = "compute_shader draw_indirect multi_draw_indirect base_instance shader_storage_buffer_object"
    code = """
        from renderlist.gl import headless_context
        from tests.oracles.test_oracles import check_edits, check_scrolling, rl
        check_edits(2, rl.RenderOptions(), 3)
        print(headless_context().version, check_scrolling(600) > 0)
    """
    printed = python(
        code,
        MESA_GL_VERSION_OVERRIDE="3.3",
        MESA_GLSL_VERSION_OVERRIDE="330",
        MESA_EXTENSION_OVERRIDE=" ".join(f"-GL_ARB_{name}" for name in removed.split()),
    )
    assert printed.startswith("3.3 (Core Profile)") and printed.endswith("True\n")


def test_every_shader_variant_is_valid_glsl(tmp_path):
    # Flags that only mean something together with another
    needs = {
        Flag.FILTERED: Flag.TEXTURED,
        Flag.ODD_SAMPLING: Flag.TEXTURED,
        Flag.BORDER: Flag.SOFT,
        Flag.BLUR: Flag.SOFT,
        Flag.STRETCHED: Flag.FILTERED,
        Flag.SKEWED: Flag.STRETCHED,
    }
    assert {bit for bit in FLAGS.values() if bit & COMPILED_FLAGS} >= set(needs)
    possible = [flags for flags in range(COMPILED_FLAGS + 1) if all(flags & needs[bit] for bit in needs if flags & bit)]
    vertex, fragment = (
        STILL.vertex_program,
        "vec4 fragment(vec4 color, vec2 uv) { return color * texture(layer0, uv); }",
    )
    layers = tuple((combine, combine == "add") for combine in list(rl.Combine)[1:])
    # Those of drafts and traces are independent of the rest, and would multiply the variants by twelve.
    possible = [flags for flags in possible if flags < Flag.STRIPS or not flags & (Flag.STRIPS - Flag.ODD_SAMPLING)]
    pairs = [entry_sources(flags, False, False, (), None, None) for flags in possible]
    pairs += [
        entry_sources(flags, mesh, depth, *custom)
        for flags in (0, *(bit | needs.get(bit, 0) for bit in FLAGS.values() if bit & COMPILED_FLAGS), COMPILED_FLAGS)
        for mesh in (False, True)
        for depth in (False, True)
        for custom in (((), None, None), (layers, vertex if mesh else None, fragment))
    ]
    pairs += [entry_sources(0, False, False, (), None, None, blend=blend) for blend in SHADED_BLENDS]
    pairs += [filter_sources("vec4 fragment(vec2 uv) { return vec4(uv, 0, 1); }", mesh) for mesh in (False, True)]
    pairs += [tuple(map(for_es, pair)) for pair in pairs[len(possible) :]]
    for number, pair in enumerate(pairs):
        for suffix, source in zip(("vert", "frag"), pair, strict=True):
            (tmp_path / f"{number}.{suffix}").write_text(source)
    done = subprocess.run(["glslangValidator", "--quiet", *tmp_path.iterdir()], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("scale", [(1, 1), (1.37, 0.6), (-0.8, 1.5)])
@pytest.mark.parametrize(("radius", "border"), [(0, 0.2), (0, 7.5), (3, 9), (50, 1), ((60, 0, 5, 20), 4)])
def test_the_inside_of_a_large_border_is_not_drawn(scale, radius, border):
    boards = Board(400, 400), Board(400, 400, options=without("hollow_borders"))
    for board in boards:
        with board.painter.marker(board.list.root.add_child()) as marker:
            board.painter.rectangle(-100.3, -99.5, 200.4, 190, "#c008", corner_radius=radius, border=border)
        marker.transform = rl.Matrix.translation(200, 200) @ rl.Matrix.scaling(*scale)
    assert_same(*(board.draw() for board in boards))
    assert [board.stats.entries_hollowed for board in boards] == [1, 0]


def test_a_marker_that_is_put_where_it_is_draws_nothing(board, p):
    with p.marker(board.list.root.add_child()) as group:
        for x in range(9):
            p.rectangle(x, 0, 5, 5, "red")
    group.place(3, 4)
    board.draw()
    group.place(9, 9)
    group.place(3, 4)
    assert not board.renderer.render()
