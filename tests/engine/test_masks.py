"""Masks in the views of a frame graph and in picks, and the refusals of the newer settings."""

import numpy as np
import pytest

import renderlist as rl
from renderlist import graph as g
from renderlist.explain import entries_at
from tests.pictures import assert_color

GREEN = "vec4 fragment(vec4 color, vec2 uv) { return vec4(0.0, 1.0, 0.0, 1.0); }"


class Show(rl.Filter):
    def __init__(self, program, textures=None):
        self.program, self.textures = program, textures

    def apply(self, context, source):
        return context.run(self.program, source, textures=self.textures)


def left_half(p, source="red"):
    """A group, its child that fills the board, and its mask over the left half, which holds a layer."""
    with p.marker() as group, p.marker() as content:
        p.rectangle(0, 0, 100, 100, source)
    with p.marker(group.add_mask()) as mask:
        p.rectangle(0, 0, 25, 100)
        with p.marker() as layer:
            p.rectangle(25, 0, 25, 100)
    layer.redirect = "always"
    return group, content, mask


@pytest.mark.parametrize("options", [rl.RenderOptions(), rl.RenderOptions.reference()], ids=["default", "reference"])
@pytest.mark.parametrize(("layers", "exclude"), [("map", ()), ((), "hud")])
def test_a_mask_applies_whatever_layers_a_view_chooses(board, p, layers, exclude, options):
    _, content, mask = left_half(p)
    content.layers, mask.layers = "map", "hud"
    board.renderer.frame_graph, board.renderer.options = g.LayerFilter(layers, g.adaptive(), exclude=exclude), options
    picture = board.draw()
    assert_color(picture[:, :50], "red")
    assert_color(picture[:, 50:], "white")


def test_a_mask_applies_to_a_pass_that_it_lacks(board, p):
    left_half(p, rl.Material("red", techniques=[rl.Technique(rl.RenderPass("glow", GREEN))]))
    board.renderer.frame_graph = g.ClearBuffers(g.RenderPassFilter("glow"))
    picture = board.draw()
    assert_color(picture[:, :50], "lime")
    assert_color(picture[:, 50:], "white")


def test_a_mask_alone_does_not_bring_a_filtered_group_into_a_view(board, p):
    group, _, _ = left_half(p)
    group.filters = [Show("vec4 fragment(vec2 uv) { return vec4(0.0, 1.0, 0.0, 1.0); }")]
    board.renderer.frame_graph = g.LayerFilter("map", g.adaptive())
    assert_color(board.draw(), "white")
    assert board.stats.layers_drawn == 0


def test_a_mask_is_never_picked(board, p):
    _, content, mask = left_half(p)
    content.hit_box = mask.hit_box = mask.children[0].hit_box = 0, 0, 100, 100
    for x in (10, 30, 90):
        assert [marker for marker, _, _ in board.list.markers_at(x, 5)] == [content]
        assert [touch.entry.marker for touch in entries_at(board.list, x, 5)] == [content]


@pytest.mark.parametrize("name", ["blend", "mask", "is_mask", "perspective", "backface_visible"])
def test_a_removed_marker_has_no_settings(board, name):
    marker = board.list.root.add_child()
    marker.remove()
    with pytest.raises(rl.StaleHandleError):
        getattr(marker, name)


def test_one_rotation_turns_all_rectangles(board, p):
    boxes = [(10, 20, 20, 4), (60, 20, 20, 4)]
    with p.marker():
        p.rectangles(boxes, "red", rotations=90)
        for bad in ([1, 2, 3], [1, [2, 3]], "much"):
            with pytest.raises(rl.InvalidValueError, match="one for each of the 2 rectangles"):
                p.rectangles(boxes, rotations=bad)
    picture = board.draw()
    assert_color(picture[12:32, [18, 21, 68, 71]], "red")
    assert (picture[..., 1] == 0).sum() == 2 * 20 * 4


def test_a_filter_is_told_how_many_textures_it_may_have(board, p):
    names = [f"picture{number}" for number in range(9)]
    total = " + ".join(f"texture({name}, uv)" for name in names)
    program = f"uniform sampler2D {', '.join(names)}; vec4 fragment(vec2 uv) {{ return {total}; }}"
    group, _, _ = left_half(p)
    group.filters = [Show(program, dict.fromkeys(names, rl.Texture(np.zeros((1, 1), np.uint8))))]
    with pytest.raises(rl.ShaderError, match="8 of its own"):
        board.draw()
