"""Blend modes, masks, perspective, back faces and the textures of shaders, on actors."""

import gc
import weakref

import numpy as np
import pytest
from PIL import Image

import clutterpy as cp
import renderlist as rl
from clutterpy import widgets as w
from renderlist import explain
from tests.counting import python_calls
from tests.oracles.numpy_painter import SEPARABLE
from tests.pictures import assert_same

WHITE, RED, BLUE = (255, 255, 255, 255), (255, 0, 0, 255), (0, 0, 255, 255)
STRIPES = np.tile(np.repeat(np.uint8([0, 255]), 4), (40, 8))
RAMP = np.tile(np.linspace(0, 255, 64).round().astype(np.uint8), (40, 1))
SHOW = "uniform sampler2D picture; vec4 effect(vec2 uv) { return texture(picture, uv * SCALE) * source(uv).a; }"


@pytest.fixture
def stage(cp_environment):
    with cp.Stage(64, 40, background_color="white") as made:
        yield made


def box(x=0, y=0, width=64, height=40, color="red", **properties):
    return cp.Actor(x=x, y=y, width=width, height=height, background_color=color, **properties)


def add(stage, actor):
    stage.add_child(actor)
    return actor


def pixel(stage, x, y=20):
    return tuple(stage.snapshot()[y, x].tolist())


class Painted(cp.Actor):
    def __init__(self, material, count=1, **properties):
        super().__init__(width=64, height=40, **properties)
        self.material, self.count = material, count

    def paint(self, painter):
        for step in range(self.count):
            painter.rectangle(8 + 4 * step, 8, 40, 24, self.material)


# Blend modes


@pytest.mark.parametrize("mode", SEPARABLE)
def test_a_blend_mode_is_the_w3cs_over_any_colour_and_alpha(stage, mode):
    """The picture behind varies across, and that in front downwards."""
    behind = np.dstack([RAMP, RAMP[:, ::-1], RAMP * 0 + 90, RAMP * 0 + 255])
    front = np.zeros_like(behind)
    front[...] = np.array([(0, 255, 51, 255), (204, 102, 153, 255), (255, 0, 255, 102), (0, 0, 0, 0)]).repeat(10, 0)[
        :, None
    ]
    stage.background_color = "transparent"
    ground = add(stage, cp.Image(behind))
    add(stage, cp.Image(front, blend=mode))
    for opacity in (1.0, 0.6, 0.0):
        ground.opacity = opacity
        b, s, alpha = behind[..., :3] / 255, front[..., :3] / 255, front[..., 3:] / 255
        mixed = (1 - opacity) * s + opacity * SEPARABLE[mode](b, s)
        expected = np.dstack((alpha * mixed + (1 - alpha) * opacity * b, alpha + opacity * (1 - alpha))) * 255
        actual = stage.snapshot().astype(float)
        actual[..., :3] *= actual[..., 3:] / 255
        assert np.abs(actual - expected).max() < 3.5, opacity


def test_an_actor_is_blended_as_one_picture_which_is_kept_while_it_moves(stage):
    add(stage, box(color=(200, 100, 50)))
    group = add(stage, cp.Actor(blend="multiply", children=[box(width=20), box(width=10, color="gray")]))
    assert pixel(stage, 5) == (100, 50, 25, 255)
    group.x = 30
    assert (pixel(stage, 35), stage.stats.layers_drawn) == ((100, 50, 25, 255), 0)
    group.blend = "normal"
    assert (group.blend, pixel(stage, 35), stage.stats.layers_reused) == ("over", (128, 128, 128, 255), 0)


def test_entries_that_overlap_blend_with_each_other_and_others_share_a_call(stage):
    add(stage, Painted(cp.Material("white", blend="difference"), 2))
    assert [pixel(stage, x)[0] for x in (10, 30, 50)] == [0, 255, 0]
    stage.children[0].destroy()
    for x in range(0, 64, 8):
        add(stage, box(x, width=3, blend="difference"))
    assert pixel(stage, 9) == (0, 255, 255, 255)
    assert stage.stats.draw_calls <= 3


READERS = {
    "glass": lambda: box(8, 8, 40, 24, "#fff4", backdrop_blur=3, corner_radius=5),
    "actor": lambda: box(8, 8, 40, 24, "#4080c0", blend="overlay"),
    **{
        mode: lambda mode=mode: Painted(cp.Material("#c08040c0", blend=mode), 2)
        for mode in ("multiply", "screen", "add", "soft-light")
    },
}


@pytest.mark.parametrize("reader", READERS.values(), ids=READERS)
def test_what_reads_its_backdrop_looks_the_same_in_any_group(stage, reader):
    stripes = add(stage, cp.Image(STRIPES // 2 + 60))
    bare = stage.snapshot().astype(float)
    inner = cp.Actor(children=[reader(), box(2, 2, 3, 3)])
    outer = add(stage, cp.Actor(width=64, height=40, children=[inner]))
    expected = stage.snapshot()
    for opacity in (0.99, 0.5):
        inner.opacity = outer.opacity = opacity
        assert_same(stage.snapshot(), (bare + (expected - bare) * opacity**2).round().astype(np.uint8), tolerance=2)
    inner.opacity = outer.opacity = 1
    outer.mask = cp.LinearGradient("black", "black")
    assert_same(stage.snapshot(), expected, tolerance=1)
    inner.effects = [cp.DropShadowEffect(0, (0, 30))]
    assert_same(stage.snapshot()[:32], expected[:32], tolerance=1)
    assert stage.snapshot()[39, 30, 0] < expected[39, 30, 0] - 10
    stripes.x = 3  # the group has not changed, but what it sees has
    moved = stage.snapshot()[:32]
    inner.effects, outer.mask = [], None
    assert_same(moved, stage.snapshot()[:32], tolerance=1)


@pytest.mark.parametrize("transition", ["slide", "fade", "zoom"])
def test_glass_stays_frosted_while_a_page_arrives(stage, transition):
    add(stage, cp.Image(STRIPES))
    pages = add(stage, w.PageStack(cp.Actor(), width=64, height=40, transition=transition, duration=1))
    pages.push(cp.Actor(backdrop_blur=6, children=[box(0, 0, 2, 2)]))
    stage.advance(0.9)
    assert pages.page.parent.opacity < 1
    assert np.ptp(stage.snapshot()[20, 20:44, 0]) < 10


def test_glass_can_be_zoomed_into_without_limit(stage):
    add(stage, box(color="blue"))
    add(stage, cp.Actor(width=9, height=9, backdrop_blur=3, scale_x=3000, scale_y=3000))
    assert pixel(stage, 5) == BLUE


def test_a_group_that_is_always_offscreen_is_isolated(stage):
    add(stage, box(color="blue"))
    hole = box(30, width=10, blend="erase")
    add(stage, cp.Actor(offscreen_redirect="always", children=[box(blend="multiply"), hole]))
    assert (pixel(stage, 5), pixel(stage, 35)) == (RED, BLUE)


def test_groups_that_are_seen_through_nest(stage):
    actor = box(width=4, height=4, color="cyan", blend="difference")
    for _ in range(12):
        actor = cp.Actor(opacity=0.9999, children=[actor])
    add(stage, actor)
    assert pixel(stage, 1, 1) == RED


def test_a_view_refuses_the_modes_that_need_a_shader():
    with pytest.raises(cp.Error, match="cannot have the blend 'overlay'"):
        cp.graph.RenderStateSet(blend="overlay")


# Masks


def test_a_gradient_mask_follows_the_size(stage):
    actor = add(stage, box(mask=cp.LinearGradient("black", "transparent", angle=0), children=[box(color="blue")]))
    assert np.abs(stage.snapshot()[20, :, 0] - RAMP[0].astype(int)).max() <= 3
    actor.width = 32
    assert (pixel(stage, 16)[0], pixel(stage, 40)) == (pytest.approx(131, abs=2), WHITE)
    actor.mask = None
    assert pixel(stage, 40) == BLUE


def test_a_picture_masks_by_its_alpha_or_else_by_its_brightness(stage, tmp_path):
    Image.fromarray(STRIPES).save(tmp_path / "grey.png")
    Image.fromarray(np.dstack((STRIPES * 0, STRIPES))).save(tmp_path / "black.png")
    actor = add(stage, box())
    for mask in STRIPES, STRIPES > 0, cp.Texture(STRIPES), tmp_path / "grey.png", str(tmp_path / "black.png"):
        actor.mask = mask
        assert_same(stage.snapshot()[..., 1:2], 255 - STRIPES[..., None])
    for bad, message in (5, "mask must be a gradient"), ("missing.png", "missing.png"), (np.zeros(3), "uint8"):
        with pytest.raises(cp.Error, match=message):
            actor.mask = bad
    assert isinstance(actor.mask, cp.Texture)


def test_a_mask_comes_back_after_its_picture_leaves_a_full_atlas(stage):
    stage.options = cp.RenderOptions(atlas_size=64, layer_cache=False)
    actor, scrapped = add(stage, box(mask=STRIPES[:32, :32])), 0
    expected, actor.visible = stage.snapshot(), False
    other = add(stage, cp.Image())
    for shade in range(8):
        other.source = np.full((32, 32), shade, np.uint8)
        add(stage, cp.Image(other.source, visible=False))
        other, previous = add(stage, cp.Image()), other
        stage.update()
        previous.visible, scrapped = False, scrapped + stage.stats.entries_scrapped
    actor.visible = True
    assert scrapped
    assert_same(stage.snapshot(), expected)


def test_an_actor_masks_live_from_where_a_child_would_be(stage):
    spot = box(width=10, color="black")
    actor = add(stage, box(20, mask=spot, reactive=True))
    assert [pixel(stage, x) for x in (15, 25, 35)] == [WHITE, RED, WHITE]
    with spot.easing(1, "linear"):
        spot.x, spot.opacity = 20, 0
    stage.advance(0.5)
    assert [pixel(stage, x)[1] for x in (25, 35)] == [255, pytest.approx(128, abs=1)]
    stage.advance(1)
    spot.opacity = 1
    spot.add_child(box(15, width=5))
    assert [pixel(stage, x) for x in (45, 52, 57)] == [RED, WHITE, RED]
    assert stage.actor_at(25, 20) is stage.actor_at(45, 20) is actor
    spot.destroy()
    assert (actor.mask, pixel(stage, 25)) == (None, RED)


def test_a_hidden_child_can_be_the_mask_while_children_and_a_shadow_come_and_go(stage):
    spot = box(width=20, color="black", visible=False)
    actor = add(stage, box(width=30, children=[spot], mask=spot, clip_to_allocation=True))
    add(stage, cp.Clone(actor, x=32))
    for change in range(3):
        actor.add_child(box(color=(0, 0, 253 + change)))
        assert [pixel(stage, x) for x in (5, 25, 37, 57)] == [(0, 0, 253 + change, 255), WHITE] * 2
        actor.shadow_color = "black"


def test_a_frame_explains_its_masks_and_blends(stage):
    under, actor = add(stage, box()), add(stage, box(mask=box(width=5), blend="screen"))
    stage.update()
    render_list = actor._node.host.render_list
    assert all(words in explain.dump(render_list) for words in ("blend screen", "the mask of its parent"))
    touches = [(entry.marker.owner.owner, covered) for entry, covered in explain.entries_at(render_list, 2, 2)]
    assert touches == [(actor, False), (under, False)]


def test_a_shadow_follows_the_masked_shape(stage):
    add(stage, box(mask=box(width=10), effects=[cp.DropShadowEffect(0, (20, 0), "blue")]))
    assert [pixel(stage, x) for x in (5, 15, 25, 35)] == [RED, WHITE, BLUE, WHITE]


def test_small_masked_actors_are_drawn_together_and_kept(stage):
    fade = cp.LinearGradient("black", "transparent")
    actors = [add(stage, box(x, width=4, mask=fade)) for x in range(0, 64, 4)]
    stage.update()
    assert stage.stats.draw_calls <= 6
    actors[3].y = 2
    stage.update()
    assert (stage.stats.layers_drawn, stage.stats.draw_calls) == (0, 1)


def test_a_mask_that_shows_its_own_actor_is_refused(stage):
    first, second = add(stage, box()), box()
    second.mask = first
    for mask in first, stage, second, cp.Clone(first):
        with pytest.raises(cp.InvalidValueError, match="cycle"):
            first.mask = mask
    first.mask = late = cp.Actor()
    late.add_child(clone := cp.Clone())
    for child in cp.Clone(first), cp.Actor(mask=first):
        with pytest.raises(cp.InvalidValueError, match="cycle"):
            late.add_child(child)
    with pytest.raises(cp.InvalidValueError, match="cycle"):
        clone.source = stage
    stage.update()
    assert not stage.needs_frame


def test_a_masked_actor_is_freed_without_the_collector(stage):
    spot = box(width=5)
    actors = [add(stage, box(mask=mask, blend="darken")) for mask in (spot, STRIPES)]
    stage.update()
    gone = [weakref.ref(actor) for actor in actors]
    gc.disable()
    try:
        while actors:
            actors.pop().destroy()
        stage.update()
        assert [each() for each in gone] == [None, None]
    finally:
        gc.enable()
    assert not spot._node.copies


# Perspective and back faces


def test_the_eye_faces_the_centre_of_the_actor_that_has_a_perspective(stage):
    card = box(5, 5, 10, 10, z=50, reactive=True)
    shelf = add(stage, cp.Actor(x=40, y=10, width=20, height=20, perspective=100, children=[card]))
    assert card.stage_vertices()[::3] == ((40, 10), (60, 30))
    for left in 40, 3:
        shelf.x = left
        assert np.argwhere(stage.snapshot()[..., 1] == 0)[[0, -1]].tolist() == [[10, left], [29, left + 19]]
    shelf.x, card.z, card.rotation_y = 30, 0, 40
    for point in (1, 1), (9, 9):
        assert stage.actor_at(*card.to_stage(*point)) is card
        assert card.from_stage(*card.to_stage(*point)) == pytest.approx(point)
    assert stage.actor_at(*card.to_stage(10.5, 5)) is shelf


def test_a_perspective_applies_to_the_actors_own_turn_and_to_a_stage(stage):
    card = add(stage, box(22, 10, 20, 20, pivot=(0.5, 0.5), rotation_y=30, perspective=20))
    (_, near), (_, far) = card.stage_vertices()[:2]
    assert (20 - near, 20 - far) == pytest.approx((10 * 20 / 15, 10 * 20 / 25))
    expected = stage.snapshot()
    card.perspective = None
    assert (stage.snapshot() != expected).any()
    stage.perspective = 20
    assert_same(stage.snapshot(), expected, tolerance=1)


@pytest.mark.parametrize("settings", [{}, {"perspective": 300}, {"opacity": 0.9999}, {"scale_x": -1}])
def test_a_card_shows_and_is_picked_on_the_side_that_faces_the_eye(stage, settings):
    size = {"width": 20, "height": 20, "pivot": (0.5, 0.5)}
    front = box(backface_visible=False, **size)
    back = box(color="blue", rotation_y=180, backface_visible=False, **size)
    card = add(stage, cp.Actor(x=22, y=10, children=[front, back], **size, **settings))
    for angle, face, color in (0, front, RED), (180, back, BLUE), (60, front, RED), (120, back, BLUE):
        card.rotation_y = angle
        assert (stage.actor_at(32, 20), pixel(stage, 32)) == (face, color)
    back.visible, front.backface_visible = False, True
    assert pixel(stage, 32) == RED


def test_which_side_shows_depends_on_where_the_eye_is(stage):
    door = add(stage, box(2, 10, 8, 20, rotation_y=90, backface_visible=False))
    assert (stage.snapshot() != 255).any()
    door.x = 62
    assert (stage.snapshot() == 255).all()


# The textures of shaders


def test_a_shader_reads_pictures_with_the_sampling_of_their_layers(stage):
    effect = cp.ShaderEffect(SHOW.replace("SCALE", "1.0"), picture=RAMP)
    add(stage, box(effects=[effect]))
    assert_same(stage.snapshot()[..., :1], RAMP[..., None], tolerance=1)
    effect.program = SHOW.replace("SCALE", "8.0")
    effect.picture = rl.Layer(cp.Texture(np.uint8([[0, 255]])), filter="nearest", wrap="repeat")
    assert_same(stage.snapshot()[..., :1], STRIPES[..., None])
    with pytest.raises(cp.InvalidValueError, match="picture is a sampler2D"):
        effect.picture = 3


def test_a_shader_runs_again_when_its_streaming_texture_is_written(stage):
    texture = cp.Texture(np.zeros((1, 1), np.uint8), streaming=True)
    actor = add(stage, box(effects=[cp.ShaderEffect(SHOW.replace("SCALE", "1.0"), picture=texture)]))
    assert pixel(stage, 5)[0] == 0
    texture.write(np.uint8([[99]]))
    assert stage.needs_frame
    assert pixel(stage, 5)[0] == 99
    actor.effects = []
    stage.update()
    texture.write(np.uint8([[9]]))
    assert not stage.needs_frame


def test_a_sampler_without_a_picture_is_reported(stage):
    add(stage, box(effects=[cp.ShaderEffect(SHOW.replace("SCALE", "1.0"))]))
    with pytest.raises(cp.ShaderError, match="'picture'"):
        stage.update()


def test_a_mask_that_was_replaced_makes_no_cycle_and_other_masks_add_no_work():
    def add_branch():
        parent, branch = cp.Actor(), cp.Actor(children=[cp.Actor()])
        root = cp.Actor(children=[parent])
        calls = python_calls(lambda: parent.add_child(branch))
        root.destroy()
        return calls

    first, second = cp.Actor(), cp.Actor()
    actor = cp.Actor(mask=first)
    before, others = add_branch(), [cp.Actor(mask=cp.Actor()) for _ in range(50)]
    assert add_branch() == before and len(others) == 50
    actor.mask = second
    first.add_child(actor)
    with pytest.raises(cp.InvalidValueError, match="cycle"):
        second.add_child(actor)
