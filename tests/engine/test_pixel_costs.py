"""A pixel pays only for what it uses: cut boxes, batches by shader, depth by overdraw, copies and patched layers."""

import random

import numpy as np
import pytest

import renderlist as rl
from tests.engine.conftest import Board
from tests.pictures import assert_color, assert_same, without

REFERENCE = {"options": rl.RenderOptions.reference(), "frame_graph": rl.graph.painter()}
DOT = rl.Texture(np.full((9, 7, 4), 128, np.uint8))


def drawn(paint, size=(600, 400), **settings):
    board = Board(*size, **settings)
    with board.painter.marker():
        paint(board.painter)
    return board.draw(), board


@pytest.mark.parametrize("scale", [(1, 1), (1.37, 0.8), (-1, 2.2)])
@pytest.mark.parametrize(
    "style",
    [
        {"corner_radius": 12},
        {"corner_radius": (0, 45, 3, 20)},
        {"corner_radius": 500},
        {"corner_radius": 9, "blur": 4},
        {"blur": 0.05},
        {"border": 0.3},
        {"border": 7.5, "corner_radius": 3},
        {"border": 1, "corner_radius": 30},
    ],
)
@pytest.mark.parametrize("clipped", [False, True])
def test_a_cut_box_has_the_pixels_of_a_whole_one(style, scale, clipped):
    def paint(p):
        p.translate(300.3, 200.6)
        p.scale(*scale)
        if clipped:
            p.push_clip(rl.Clip.rectangle(-140, -70.2, 300, 150, 25))
        p.rectangle(-150, -80, 290.5, 155, "#c22b3290", **style)

    picture, board = drawn(paint)
    assert (board.stats.entries_hollowed, board.stats.entries_cut) == ((1, 0) if "border" in style else (0, 1))
    assert_same(picture, drawn(paint, **REFERENCE)[0])


def controls(p, rows=30):
    for row in range(rows):
        for column in range(8):
            x, y = 5 + 150 * column, 5 + 38 * row
            p.rectangle(x, y, 140, 32, "#ddd", corner_radius=6)
            p.rectangle(x + 120, y + 10, 12, 12, "#0004", corner_radius=6, blur=2)
            p.rectangles([(x + 8 + 8 * glyph, y + 10, 7, 9) for glyph in range(12)], DOT)


def test_a_page_of_controls_takes_a_call_for_each_class_of_shader():
    picture, board = drawn(controls, (1200, 1200))
    assert [call.reason for call in board.renderer.explain()] == ["first", "shader", "shader", "shader"]
    assert board.stats.batches_split == 3
    assert drawn(controls, (1200, 1200), options=without("shader_classes"))[1].stats.draw_calls == 1
    assert_same(picture, drawn(controls, (1200, 1200), **REFERENCE)[0])


def test_a_few_controls_stay_in_one_call():
    assert drawn(lambda p: controls(p, 1), (150, 50))[1].stats.draw_calls == 1


def test_a_deep_pile_of_classes_keeps_its_order():
    def paint(p):
        for index in range(400):
            p.rectangle(index, index / 2, 90, 60, (index % 255, 90, 200, 200), blur=index % 3, corner_radius=index % 2)

    assert_same(drawn(paint)[0], drawn(paint, **REFERENCE)[0])


@pytest.mark.parametrize(("depth", "passes"), [(1, {"translucent"}), (4, {"prepass", "opaque"})])
def test_the_default_graph_chooses_depth_passes_by_overdraw(depth, passes):
    def paint(p):
        for index in range(24 * depth):
            p.rectangle(index % 6 * 100, index // 6 % 4 * 100, 90, 90, (index, 0, 0))

    _, board = drawn(paint)
    assert {call.render_pass for call in board.renderer.explain()} == passes
    assert board.stats.depth_passes_skipped == (depth == 1)
    for settings in ({"frame_graph": rl.graph.three_pass()}, {"options": without("adaptive_depth")}):
        assert {call.render_pass for call in drawn(paint, **settings)[1].renderer.explain()} == {"prepass", "opaque"}


def test_an_adaptive_graph_is_saved_as_one():
    assert rl.graph.from_json(rl.graph.to_json(rl.graph.adaptive())).views() == rl.graph.adaptive().views()
    assert rl.graph.adaptive().views() != rl.graph.three_pass().views()


def noise(*shape):
    return np.random.default_rng(shape).integers(0, 256, shape, np.uint8)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("cut", [np.s_[:], np.s_[::-1], np.s_[:, ::2], np.s_[:1], np.s_[:, :1]])
def test_arrays_of_any_layout_give_their_pixels(channels, cut):
    array = noise(8, 10, channels)[cut]
    if channels % 2 == 0:
        array[..., -1] = 255
    height, width = array.shape[:2]
    stream = rl.Texture(np.zeros((20, 20, 4), np.uint8), streaming=True)
    stream.write(array, 3, 2)
    for texture, x, y in (rl.Texture(array), 0, 0), (stream, 3, 2):
        picture, _ = drawn(lambda p, each=texture: p.rectangle(0, 0, each.width, each.height, each), (20, 20))
        expected = np.broadcast_to(array[..., : 3 if channels > 2 else 1], (height, width, 3))
        assert_same(picture[y : y + height, x : x + width, :3], expected)


def test_an_opaque_stream_at_its_own_size_is_copied_and_a_translucent_one_is_not():
    texture = rl.Texture(noise(300, 400, 3), streaming=True)

    def paint(p):
        p.rectangle(0, 0, 600, 400, "teal")
        p.rectangle(230, -20, 400, 300, texture)
        p.rectangle(250, 30, 200, 40, "#0009", corner_radius=8)

    picture, board = drawn(paint)
    assert board.stats.pixels_blitted == 370 * 280
    assert_same(picture, drawn(paint, **REFERENCE)[0])
    for patch, copied in (noise(50, 60, 4), 0), (noise(9, 9, 3), 0), (noise(300, 400, 1), 370 * 280):
        texture.write(patch)
        picture = board.draw()
        assert board.stats.pixels_blitted == copied
        assert_same(picture, drawn(paint, **REFERENCE)[0])


@pytest.mark.parametrize("source", [{"color": "red"}, {"color": "#fff8"}, {"blend": "add"}])
def test_a_tinted_stream_is_not_copied(source):
    texture = rl.Texture(noise(300, 400, 3), streaming=True)
    material = rl.Material(source.get("color", "white"), [texture], blend=source.get("blend", "over"))
    assert drawn(lambda p: p.rectangle(0, 0, 400, 300, material))[1].stats.pixels_blitted == 0


@pytest.mark.parametrize("writes", [1, 2, 100])
def test_a_stream_uploads_only_what_was_written(writes):
    texture = rl.Texture(np.zeros((300, 400), np.uint8), streaming=True)
    _, board = drawn(lambda p: p.rectangle(0, 0, 400, 300, texture))
    for index in range(writes):
        texture.write(np.full((2, 50), 255, np.uint8), 350 * (index % 2), 2 * index)
    picture = board.draw()
    assert np.count_nonzero(picture[:300, :400, 0]) == 100 * writes
    assert board.stats.bytes_uploaded < (1000 * writes if writes < 100 else 400 * 300 * 4 + 1000)


def captioned(p, texture, faded=False):
    p.rectangle(0, 0, 600, 400, "teal")
    with p.marker() as film:
        p.rectangle(30, 20, 400, 300, texture)
        p.rectangle(50, 30, 200, 40, "#0009", corner_radius=8)
    with p.marker() as badge:
        p.rectangle(300, 200, 200, 150, "gold", corner_radius=20)
        p.rectangle(320, 220, 60, 60, "navy")
    badge.opacity, badge.redirect = 0.6, "always"
    if faded:
        film.opacity, film.redirect = 0.8, "always"
    return film, badge


@pytest.mark.parametrize("graph", [rl.graph.adaptive, rl.graph.three_pass, rl.graph.painter])
def test_a_plan_is_drawn_again_until_more_than_a_stream_changes(graph):
    texture = rl.Texture(noise(300, 400, 3), streaming=True)
    boards = [Board(600, 400, frame_graph=graph(), options=each) for each in (None, without("plan_reuse"))]
    markers = []
    for board in boards:
        with board.painter.marker():
            markers.append(captioned(board.painter, texture))
        board.draw()
    reused = []
    for step in range(14):
        # The tenth is translucent, so that what it covered shows.
        texture.write(np.roll(noise(300, 400, 4 if step == 10 else 3), step, 0))
        for film, badge in markers:
            if step == 3:
                badge.opacity = 0.3
            if step == 6:
                film.place(9, 4)
        assert_same(*(board.draw() for board in boards))
        assert boards[0].stats.entries_drawn == boards[1].stats.entries_drawn and not boards[1].stats.plans_reused
        reused.append(boards[0].stats.plans_reused)
    assert reused == [0, 1, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 1]


def test_a_stream_in_a_layer_is_drawn_into_it_each_time():
    texture = rl.Texture(noise(300, 400, 3), streaming=True)
    _, board = drawn(lambda p: captioned(p, texture, faded=True))
    for step in range(3):
        texture.write(np.roll(noise(300, 400, 3), step + 1, 0))
        assert_same(board.draw(), drawn(lambda p: captioned(p, texture, faded=True), **REFERENCE)[0])
        assert board.stats.plans_reused == 0


@pytest.mark.parametrize(
    ("under", "filled"),
    [(None, 200 * 150), ((400, 300, 9, 9), 200 * 150), ((45, 45, 20, 20), 0)],
)
def test_a_large_opaque_box_is_filled_unless_something_is_drawn_under_it(under, filled):
    def paint(p):
        if under:
            p.rectangle(*under, "#f008")
        p.rectangle(50, 50, 200, 150, (10, 200, 77))
        p.rectangle(100, 100, 200, 150, "#00f8")

    picture, board = drawn(paint, background=(20, 30, 40, 128))
    if not board.renderer.context._device.can_fill:
        pytest.skip("only llvmpipe fills")
    assert board.stats.pixels_filled == 600 * 400 + filled
    plain, board = drawn(paint, background=(20, 30, 40, 128), options=without("fills"))
    assert board.stats.pixels_filled == 0
    assert_same(picture, plain)


@pytest.mark.parametrize("seed", range(12))
def test_translucent_boxes_within_a_fill_are_filled_with_the_colours_that_drawing_gives(seed):
    colors = np.random.default_rng(seed).integers(1, 255, (6, 4, 4)).tolist()

    def paint(p):
        for index, (ground, *tints) in enumerate(colors):
            x, y = index % 3 * 200, index // 3 * 200
            p.rectangle(x, y, 190, 190, tuple(ground[:3]))
            for inset, tint in enumerate(tints, 1):
                p.rectangle(x + 10 * inset, y + 10 * inset, 190 - 20 * inset, 190 - 20 * inset, tuple(tint))

    picture, board = drawn(paint)
    if not board.renderer.context._device.can_fill or "llvmpipe" not in board.renderer.context.renderer:
        pytest.skip("only llvmpipe fills")
    assert board.stats.draw_calls == 0
    assert_same(picture, drawn(paint, options=without("fills"))[0])


@pytest.mark.parametrize("between", [(60, 60, 5, 5), (20, 20, 130, 130)])
def test_a_translucent_box_over_two_colours_is_drawn(between):
    def paint(p):
        p.rectangle(0, 0, 600, 400, "navy")
        p.rectangle(*between, "orange")
        p.rectangle(50, 50, 200, 150, "#0f08")

    picture, board = drawn(paint)
    assert board.stats.draw_calls == 1
    assert_same(picture, drawn(paint, **REFERENCE)[0])


def test_a_change_in_a_large_layer_redraws_only_its_own_part():
    board = Board(600, 400)
    with board.painter.marker() as group:
        group.opacity, group.redirect = 0.5, "auto"
        cells = []
        for index in range(200):
            with board.painter.marker() as cell:
                board.painter.rectangle(index % 20 * 30, index // 20 * 40, 25, 35, "black")
                cells.append(cell)
    board.draw()
    cells[45].visible = False
    picture = board.draw()
    assert board.stats.layers_patched == 1 and board.stats.entries_drawn <= 8
    assert_color(picture[80:115, 150:175], "white")
    assert_color(picture[80:115, 180:205], (128, 128, 128))
    board.renderer.options = without("layer_damage")
    assert_same(board.draw(), picture)


@pytest.mark.parametrize(
    ("box", "part", "is_copied"),
    [
        ((30, 20, 400, 300), None, True),
        ((30.5, 20, 400, 300), None, False),
        ((30, 20, 440, 330), None, False),
        ((30, 20, 400, 300), (1, 0, 0, 1), False),
    ],
)
def test_only_the_rim_of_a_rounded_stream_pays_for_its_corners(box, part, is_copied):
    texture = rl.Texture(noise(300, 400, 3), streaming=True)

    def paint(p):
        p.rectangle(*box, texture, corner_radius=16, **({"tex_coords": part} if part else {}))

    picture, board = drawn(paint)
    assert board.stats.pixels_blitted > 0.85 * 400 * 300 if is_copied else board.stats.batches_split == 1
    assert bool(board.stats.pixels_blitted) == is_copied
    assert_same(picture, drawn(paint, **REFERENCE)[0])


def test_each_stream_on_a_wall_of_them_is_copied():
    textures = [rl.Texture(np.roll(noise(130, 190, 3), index, 0), streaming=True) for index in range(9)]

    def paint(p):
        for index, texture in enumerate(textures):
            p.rectangle(index % 3 * 200, index // 3 * 132, 190, 130, texture)

    picture, board = drawn(paint)
    assert board.stats.pixels_blitted == 9 * 190 * 130
    assert_same(picture, drawn(paint, **REFERENCE)[0])


def turned_tiles(p, seed):
    """Labelled boxes that nearly touch, with a few things among them that reach past their own boxes."""
    dice = random.Random(seed)
    p.translate(450, 350)
    p.rotate(dice.uniform(20, 70) + 90 * dice.randrange(4))
    for index in range(240):
        with p.saved():
            p.translate(index % 12 * 84 - 500 + dice.uniform(-2, 2), index // 12 * 36 - 360 + dice.uniform(-2, 2))
            odd = dice.randrange(40)
            if odd == 0:
                p.transform(rl.Matrix(1, 0, 5, 0.3, 0, 0))
            elif odd == 1:
                p.rotate(dice.uniform(0, 360))
            elif odd == 2:
                p.rectangle(0, 0, 78, 30, "#000a", blur=5)
            elif odd == 3:
                p.fill(rl.Path().ellipse(70, 20, 30, 20), "#f008")
            p.rectangle(0, 0, 78, 30, dice.choice(["#08fc", "#fa0c"]), corner_radius=dice.choice([0, 6]))
            p.rectangles([(8 * glyph + 4, 4 + 16 * (odd > 35), 7, 12) for glyph in range(9)], DOT)


@pytest.mark.parametrize("seed", range(3))
def test_turned_neighbours_do_not_wait_for_one_another(seed):
    picture, board = drawn(lambda p: turned_tiles(p, seed), (900, 700))
    assert board.stats.batches_split
    assert_same(picture, drawn(lambda p: turned_tiles(p, seed), (900, 700), **REFERENCE)[0])


@pytest.mark.parametrize("rule", ["non-zero", "even-odd"])
@pytest.mark.parametrize("source", ["teal", "#f008", DOT])
@pytest.mark.parametrize("clipped", [False, True])
def test_the_inside_of_a_path_is_not_shaded_like_its_edge(rule, source, clipped):
    def paint(p):
        p.rectangle(100, 100, 50, 50, "navy")
        if clipped:
            p.push_clip(rl.Clip.rectangle(90, 70, 400, 250, 60))
        p.fill(rl.Path(fill_rule=rule).ellipse(300, 200, 290.3, 190).ellipse(330, 200, 80, 70), source)

    picture, board = drawn(paint)
    assert board.stats.batches_split == (not clipped)
    assert_same(picture, drawn(paint, **REFERENCE)[0])
