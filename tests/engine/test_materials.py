import numpy as np
import pytest

import renderlist as rl
from tests.engine.conftest import Board
from tests.pictures import assert_color, assert_same, without


def solid(color, size=4, **settings):
    return rl.Texture(np.full((size, size, 4), rl.Color.parse(color), np.uint8), **settings)


def test_later_changes_leave_recorded_entries_as_they_were(board, p):
    texture, path = solid("red"), rl.Path().rectangle(60, 0, 20, 20)
    layer = rl.Layer(texture)
    material = rl.Material("white", [layer])
    shaded = rl.Material(fragment_program="uniform vec4 c; vec4 fragment(vec4 color, vec2 uv) { return c; }")
    shaded.uniforms["c"] = "lime"
    with p.marker():
        p.rectangle(0, 0, 20, 20, material)
        p.rectangle(30, 0, 20, 20, shaded)
        p.fill(path, "black")
    texture.write(np.full((4, 4, 3), (0, 0, 255), np.uint8))
    layer.combine, material.color, shaded.uniforms["c"] = "replace", "gray", "yellow"
    path.rectangle(0, 80, 20, 20)
    with p.marker():
        p.rectangle(0, 30, 20, 20, material)
        p.rectangle(30, 30, 20, 20, shaded)
    picture = board.draw()
    for (y, x), color in {
        (9, 9): "red",
        (9, 39): "lime",
        (39, 9): "blue",
        (39, 39): "yellow",
        (89, 9): "white",
    }.items():
        assert_color(picture[y, x], color)


def test_nothing_is_copied_until_a_write(p):
    texture = solid("red")
    with p.marker() as marker:
        p.rectangle(0, 0, 9, 9, rl.Material(layers=[texture]).copy())
    assert marker.entries[0].material.layers[0].texture._pixels is texture._pixels


def test_a_streaming_texture_changes_in_place(board, p):
    texture = solid("red", streaming=True)
    with p.marker():
        p.rectangle(10, 10, 20, 20, texture)
    board.draw()
    texture.write(np.zeros((4, 4), np.uint8))
    assert board.list.changed
    assert_color(board.draw()[10:30, 10:30], "black")
    assert board.stats.actors_recorded == 0 and board.stats.pixels_redrawn < 30 * 30


@pytest.mark.parametrize(
    ("combine", "expected"),
    [
        ("modulate", (50, 25, 0, 128)),
        ("replace", (64, 64, 128, 128)),
        ("add", (255, 164, 128, 255)),
        ("over", (164, 114, 128, 255)),
        ("mask", (100, 50, 0, 128)),
    ],
)
def test_layer_combines(combine, expected):
    board = Board(background="black")
    with board.painter.marker():
        layers = [solid("white"), rl.Layer(solid((128, 128, 255, 128)), combine)]
        board.painter.rectangle(0, 0, 9, 9, rl.Material((200, 100, 0), layers))
    assert_color(board.draw()[4, 4], expected[:3])


@pytest.mark.parametrize(
    ("blend", "expected"),
    [
        ("over", (150, 100, 100, 255)),
        ("add", (200, 150, 200, 255)),
        ("multiply", (89, 69, 100, 255)),
        ("screen", (161, 130, 200, 255)),
        ("erase", (100, 100, 201, 127)),
    ],
)
def test_blend_modes(blend, expected):
    board = Board(background=(100, 100, 200))
    with board.painter.marker():
        board.painter.rectangle(0, 0, 9, 9, rl.Material((200, 100, 0, 128), blend=blend))
    assert_color(board.draw()[4, 4], expected)


@pytest.mark.parametrize(("wrap", "row"), [("clamp", "0111"), ("repeat", "0101"), ("mirror", "0110")])
def test_wraps_with_the_nearest_filter(board, p, wrap, row):
    layer = rl.Layer(rl.Texture(np.array([[0, 255]], np.uint8)), filter="nearest", wrap=wrap)
    with p.marker():
        p.rectangle(0, 0, 40, 9, rl.Material(layers=[layer]), tex_coords=(0, 0, 2, 1))
    assert board.draw()[4, :40, 0].tolist() == [255 * int(bit) for bit in row for _ in range(10)]


def test_mipmaps_average_what_linear_filtering_would_alias(board, p):
    stripes = rl.Texture(np.tile(np.array([255, 0, 0, 0], np.uint8), (64, 16)))
    with p.marker():
        p.rectangle(0, 0, 16, 16, stripes)
        p.rectangle(20, 0, 16, 16, rl.Material(layers=[rl.Layer(stripes, filter="linear")]))
    picture = board.draw()
    assert_color(picture[:16, :16], (64, 64, 64))
    assert_color(picture[:16, 20:36], "black")


@pytest.mark.parametrize("stage", ["vertex", "fragment"])
def test_a_broken_shader_gives_the_log_and_the_users_line_once(board, p, stage):
    head = {"vertex": "vec3 vertex(vec3 p) {", "fragment": "vec4 fragment(vec4 p, vec2 uv) {"}[stage]
    with p.marker():
        p.rectangle(0, 0, 9, 9, rl.Material(**{f"{stage}_program": f"// é\n{head}\n  return p * wrong;\n}}"}))
        p.rectangle(20, 0, 9, 9, "red")
    with pytest.raises(rl.ShaderError, match=rf"(?s){stage} program did not compile at line 3:.*wrong"):
        board.draw()
    assert_color(board.draw()[4, 24], "red")


def test_uniforms_of_each_type_and_a_misspelt_one(board, p):
    program = """uniform float f; uniform int i; uniform bool b; uniform mat2 m; uniform vec2 list[2];
        vec4 fragment(vec4 color, vec2 uv) { return vec4(f * float(i), (m * list[1]).x, float(b), 1.0); }"""
    uniforms = {"f": 0.1, "i": 2, "b": True, "m": [[0, 1], [0, 0]], "list": [(0, 0), (0, 0.4)]}
    with p.marker():
        p.rectangle(0, 0, 9, 9, rl.Material(fragment_program=program, uniforms=uniforms))
        p.rectangle(20, 0, 9, 9, rl.Material(fragment_program=program))
    picture = board.draw()
    assert_color(picture[4, 4], (51, 102, 255))
    assert_color(picture[4, 24], "black")
    with p.marker():
        p.rectangle(0, 0, 9, 9, rl.Material(fragment_program=program, uniforms={"lsit": 1}))
    with pytest.raises(rl.ShaderError, match="did you mean 'list'"):
        board.draw()


def test_a_framebuffer_is_a_texture_with_its_own_depth_drawn_once(board, p):
    with p.marker() as marker:
        with p.framebuffer(20, 20) as texture:
            p.depth_test = True
            p.rectangle(0, 0, 20, 10, "red")
            p.translate(0, 0, -1)
            p.rectangle(-9, -9, 50, 50, "blue")
        assert not p.depth_test
        p.rectangle(10, 10, 20, 20, texture)
    picture = board.draw()
    assert_color(picture[10:20, 10:30], "red")
    assert_color(picture[20:30, 10:30], "blue")
    assert len(board.list) == 1 and board.stats.layers_drawn == 1
    marker.place(5, 0)
    assert_same(board.draw()[:, 5:], picture[:, :-5])
    assert board.stats.layers_drawn == 0


class Gallery:
    """A long row of distinct pictures, whose markers record again when told."""

    def __init__(self, count, **settings):
        self.board = Board(128, 32, on_scrap=self.record, **settings)
        self.row, self.asked = self.board.list.root.add_child(), []
        for index in range(count):
            self.record(self.row.add_child(index))
        self.asked.clear()

    def record(self, marker):
        self.asked.append(marker.owner)
        with self.board.painter.marker(marker):
            self.board.painter.rectangle(32 * marker.owner, 0, 32, 32, solid((marker.owner, 9, 9), 32))

    def look_at(self, first):
        self.row.place(-32 * first, 0)
        assert self.board.draw()[16, 16::32, 0].tolist() == list(range(first, first + 4))
        return self.board.stats


def test_the_atlas_grows_and_keeps_everything_while_it_may():
    gallery = Gallery(200)
    frames = [gallery.look_at(first) for first in range(0, 200, 4)]
    assert frames[-1].atlas_images == 200 and sum(frame.atlas_repacks for frame in frames) >= 1
    assert not gallery.asked and max(frame.draw_calls for frame in frames) == 1


def test_a_full_atlas_scraps_entries_and_their_owners_record_them_again():
    gallery = Gallery(40, options=rl.RenderOptions(atlas_size=128))
    frames = [gallery.look_at(first) for first in range(0, 40, 4)]
    assert sum(frame.entries_scrapped for frame in frames) >= 30 and not gallery.asked
    assert gallery.row.children[0].entries[0].kind == "deferred"
    gallery.look_at(0)
    assert sorted(gallery.asked) == [0, 1, 2, 3, 4]  # the last touches the edge of the view


def test_more_pictures_in_view_than_the_atlas_holds():
    pictures = []
    for options in (rl.RenderOptions(atlas_size=64), without("atlas")):
        board = Board(options=options)
        with board.painter.marker():
            for index in range(25):
                board.painter.rectangle(index % 5 * 20, index // 5 * 20, 20, 20, solid((index * 9, 0, 0), 20))
        pictures.append(board.draw())
    assert_same(*pictures)
    assert pictures[0][90, 90, 0] == 24 * 9


def test_only_the_visible_part_is_asked_for():
    parts = []

    def record(marker):
        with board.painter.marker(marker):
            parts.append(part := board.painter.visible_part(0, 0, 100, 100_000))
            if part:
                board.painter.rectangle(0, part[1], 100, part[3] - part[1], "red")

    board = Board(on_scrap=record)
    record(marker := board.list.root.add_child())
    for offset in (0, 10, 50_000):
        marker.place(0, -offset)
        assert_color(board.draw(), "red")
    assert parts[0] is None and len(parts) == 3 and all(part[3] - part[1] < 250 for part in parts[1:])
