"""The oracles, on scenes that also have every blend mode, masks, eyes of their own and hidden backs."""

import itertools
import os

import numpy as np
import pytest

import renderlist as rl
from renderlist.scene import drafts
from tests.oracles import numpy_painter
from tests.oracles.model import CompositingDice, Group, Live, Primitive, Shape
from tests.oracles.test_oracles import (
    EXOTIC,
    check_edits,
    check_scattered,
    check_scrolling,
    in_paint_order,
    renderer_of,
)
from tests.pictures import assert_same, without

FULL = bool(os.environ.get("CLUTTERPY_FULL"))


def seeds(*quick):
    return pytest.mark.parametrize("seed", sorted({*quick, *range(15, 15 + 15 * FULL)}))


def premultiplied(picture):
    """Erasing leaves pixels so faint that their straight colours are mostly rounding."""
    return np.dstack(((picture[..., :3] * (picture[..., 3:] / 255)).round(), picture[..., 3])).astype(np.uint8)


def test_the_quick_scenes_have_everything():
    groups = [each for seed in (3, 4) for each in Live.random(CompositingDice(seed, EXOTIC[seed % 3])).root.walk()]
    blends = {each.blend for group in groups for each in (group, *group.primitives)}
    assert len(blends) >= 10
    assert all(any(getattr(group, name) for group in groups) for name in ("mask", "perspective", "filtered"))
    assert not all(group.backface_visible for group in groups)


@seeds(3, 4)
def test_the_picture_is_that_of_an_independent_painter(seed):
    live = Live.random(CompositingDice(seed, EXOTIC[seed % 3]))
    expected, certain = numpy_painter.paint(live.root)
    assert certain.mean() > 0.3
    actual = premultiplied(renderer_of(live).snapshot())
    assert_same(np.where(certain[..., None], actual, expected), expected, tolerance=3)


@seeds(4)
def test_edited_scenes_equal_fresh_ones(seed):
    assert check_edits(seed, rl.RenderOptions(), 8 if FULL else 4, kind=CompositingDice)["layers_drawn"]


@pytest.mark.skipif(not FULL, reason="needs CLUTTERPY_FULL")
@pytest.mark.parametrize(("number", "switch"), list(enumerate(rl.RenderOptions.switches())))
def test_edited_scenes_equal_fresh_ones_with_one_switch_changed(number, switch):
    check_edits(300 + number, without(switch), 4, kind=CompositingDice)


@pytest.mark.skipif(not FULL, reason="needs CLUTTERPY_FULL")
def test_scrolled_and_scattered_changes_equal_fresh_scenes():
    assert sum(check_scrolling(seed, CompositingDice) > 0 for seed in range(12)) >= 3
    assert check_scattered(702, rl.RenderOptions(), CompositingDice)


def filled(box, color, **settings):
    return Group(primitives=[Primitive("rectangle", Shape(box), color)], split=1, **settings)


def chips():
    """A masked one, a blended one, and a faded group with a blend in it."""
    spot = Group(primitives=[Primitive("rectangle", Shape((2, 2, 20, 20), 9), (0, 0, 0, 200))])
    inner = filled((5, 5, 12, 12), (90, 200, 255, 255), blend="overlay")
    return [
        filled((0, 0, 24, 24), (255, 0, 0, 255), mask=spot, transform=rl.Matrix.translation(30, 30)),
        filled((0, 0, 24, 24), (9, 99, 200, 255), blend="difference", transform=rl.Matrix.translation(45, 40)),
        Group(rl.Matrix.translation(60, 50), 0.8, redirect="auto", children=[inner, filled((0, 0, 4, 4), (9,) * 4)]),
    ]


def move(live, group, matrix):
    group.transform = group.transform @ matrix
    live.configure(group, "transform")


def test_masked_and_blended_layers_scroll_by_copying():
    content = Group(children=[*chips(), filled((0, 0, 50, 300), (200, 180, 9, 255))])
    live = Live(Group(children=[Group(clip=Shape((0, 0, 160, 120)), children=[content])]))
    renderer = renderer_of(live, scale=2)
    for step in range(4):
        move(live, content, rl.Matrix.translation(0, -7))
        assert_same(renderer.snapshot(), in_paint_order(live, 2))
        assert renderer.stats.pixels_copied or step < 2


def test_a_change_to_a_mask_redraws_only_that_part_of_a_large_kept_layer():
    spots = [filled((x, 10, 9, 9), (0, 0, 0, 255)) for x in (5, 70, 140)]
    live = Live(Group(children=[filled((0, 0, 160, 120), (255, 0, 0, 255), mask=Group(children=spots))]))
    renderer = renderer_of(live, scale=2)
    for _ in range(3):
        move(live, spots[1], rl.Matrix.translation(3, 2))
        assert_same(renderer.snapshot(), in_paint_order(live, 2))
    assert renderer.stats.layers_patched == 1 and renderer.stats.pixels_redrawn < 40 * 40


@pytest.mark.parametrize("seed", [None, *range(12 * FULL)])
def test_drafts_are_near_the_picture_and_leave_no_trace(seed, monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(drafts, "monotonic", lambda: 1000 + next(ticks) / 1000)
    dice = CompositingDice(seed, EXOTIC[(seed or 0) % 3])
    dice.specials = ("fragment", "backdrop", "vertex")  # with a depth test anywhere, no layer is kept
    others = [] if seed is None else Live.random(dice).root.children
    live = Live(Group(children=[*chips(), *others]))
    renderer = renderer_of(live)
    for _ in range(4):
        for group in live.root.children:
            move(live, group, rl.Matrix.scaling(1.02) @ rl.Matrix.rotation(2))
        renderer.render(draft=True)
    assert renderer.stats.layers_drafted >= 2
    exact = in_paint_order(live)
    if seed is None:
        assert 0 < np.abs(renderer.read().astype(int) - exact).mean() < 0.5
    assert_same(renderer.snapshot(), exact)
