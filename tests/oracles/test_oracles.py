"""Three of the four oracles. The fourth, Clutter's own results, is test_conformance.py."""

import dataclasses
from collections import Counter

import numpy as np
import pytest

import renderlist as rl
from renderlist.gl import Renderer
from renderlist.scene import coarse_bounds
from tests.oracles import numpy_painter
from tests.oracles.model import BACKGROUND, Dice, Group, Live, Primitive, Shape
from tests.pictures import assert_same, without

EXOTIC = (0.0, 0.1, 0.35)


def renderer_of(live, **settings):
    return Renderer(live.list, background=BACKGROUND, **settings)


def in_paint_order(live, scale=1.0):
    """A fresh copy of the scene, drawn with every optimisation off."""
    reference = rl.RenderOptions.reference()
    return renderer_of(Live(live.root), scale=scale, options=reference, frame_graph=rl.graph.painter()).snapshot()


def check_edits(seed, options, frames, graph=None, kind=Dice):
    """Returns the counters summed over the frames."""
    dice = kind(seed, EXOTIC[seed % 3])
    live, scale, totals = Live.random(dice), dice.choice((1, 1, 1.25, 2)), Counter()
    renderer = renderer_of(live, scale=scale, options=options, frame_graph=graph)
    for _ in range(frames):
        assert_same(renderer.snapshot(), in_paint_order(live, scale))
        totals.update(dataclasses.asdict(renderer.stats))
        for _ in range(dice.choice((1, 1, 2, 6))):
            live.edit(dice)
    return totals


@pytest.mark.parametrize("graph", [rl.graph.three_pass, rl.graph.two_pass, rl.graph.painter])
@pytest.mark.parametrize("seed", range(6))
def test_every_graph_equals_paint_order(seed, graph):
    live = Live.random(Dice(seed, EXOTIC[seed % 3]))
    assert_same(renderer_of(live, scale=2, frame_graph=graph()).snapshot(), in_paint_order(live, 2))


@pytest.mark.parametrize("seed", range(100, 112))
def test_the_picture_is_that_of_an_independent_painter(seed):
    live = Live.random(Dice(seed, EXOTIC[seed % 3]))
    expected, certain = numpy_painter.paint(live.root)
    assert certain.mean() > 0.3
    actual = renderer_of(live).snapshot()
    assert_same(np.where(certain[..., None], actual, expected), expected, tolerance=3)


def test_edited_scenes_equal_fresh_ones_and_use_every_optimisation():
    totals = sum((check_edits(seed, rl.RenderOptions(), 15) for seed in range(200, 212)), Counter())
    used = "entries_culled anchors entries_occluded opaque_entries entries_colored_in_prepass batches_merged"
    assert all(totals[name] for name in f"{used} atlas_images clip_masks layers_reused filter_passes".split()), totals


@pytest.mark.parametrize(("number", "switch"), list(enumerate(rl.RenderOptions.switches())))
@pytest.mark.slow
def test_edited_scenes_equal_fresh_ones_with_one_switch_changed(number, switch):
    check_edits(300 + number, without(switch), 8)
    check_edits(401 + number, dataclasses.replace(rl.RenderOptions.reference(), **{switch: True}), 5)


def check_scrolling(seed, kind=Dice):
    """Returns the pixels that were copied."""
    dice = kind(seed, EXOTIC[seed % 3], scrollable=True)
    content = Group(children=[dice.group(0) for _ in range(40)])
    for child in content.children:
        child.transform = rl.Matrix.translation(dice.randint(-40, 120), dice.randint(-40, 80)) @ child.transform
    ground = Primitive("rectangle", Shape((0, 0, 160, 120), dice.choice((0, 3))), dice.color())
    rim = Primitive("rectangle", Shape((6, 5, 145, 110), dice.choice((0, 12))), dice.color(), border=3)
    view = Group(clip=dice.choice((None, Shape((8, 6.5, 140, 105), dice.choice((0, 0, 9))))), children=[content])
    live = Live(Group(primitives=[ground, rim], split=2, children=[dice.group(0), view, dice.group(0)]))
    renderer, copied = renderer_of(live, scale=2), 0
    for _ in range(10):
        assert_same(renderer.snapshot(), in_paint_order(live, 2))
        copied += renderer.stats.pixels_copied
        content.transform = rl.Matrix.translation(dice.randint(-8, 8) / 2, dice.randint(-5, 5)) @ content.transform
        steps = [lambda: live.configure(content, "transform"), lambda: len(live.list)]
        steps += [lambda: live.edit(dice, among=content.children)] * dice.choice((0, 0, 1, 2))
        dice.shuffle(steps)
        for step in steps:
            step()
    return copied


def test_scrolled_scenes_equal_fresh_ones():
    assert sum(check_scrolling(seed) > 0 for seed in (*range(600, 609), 610)) >= 5


def check_scattered(seed, options, kind=Dice):
    """Scores of small things change in each frame, among a few large ones. Returns the boxes in the stencil."""
    dice = kind(seed, EXOTIC[seed % 3], scrollable=seed % 4)
    specks = [Group(children=[dice.group(0)]) for _ in range(200)]
    for speck in specks:
        place = rl.Matrix.translation(dice.coordinate(-5, 160), dice.coordinate(-5, 120))
        speck.transform = place @ rl.Matrix.scaling(*[dice.choice((1 / 16, 1 / 16, 0.1))] * 2)
    children = specks + [dice.group(0) for _ in range(4)]
    dice.shuffle(children)
    live, scale, boxes = Live(Group(children=children)), dice.choice((3, 4, 3.3)), 0
    renderer = renderer_of(live, scale=scale, options=options)
    for _ in range(3):
        assert_same(renderer.snapshot(), in_paint_order(live, scale))
        boxes += renderer.stats.boxes_stenciled
        for speck in dice.sample(specks, 150):
            if dice.random() < 0.2:
                dice.repaint(speck.children[0])
                live.record(speck.children[0])
            else:
                speck.transform = rl.Matrix.translation(dice.uniform(-2, 2), dice.randint(-2, 2)) @ speck.transform
                live.configure(speck, "transform")
    return boxes


def test_scattered_changes_equal_fresh_scenes():
    assert all(check_scattered(seed, rl.RenderOptions()) for seed in (701, 702, 703))
    assert not check_scattered(705, without("damage_stencil"))


def check_heaped(seed, options):
    """Hundreds of small things lie on one another, and one changes in each frame. Returns the counters' sums."""
    dice = Dice(seed, EXOTIC[seed % 3], scrollable=seed % 4)
    specks = [Group(children=[dice.group(0)]) for _ in range(150)]
    for speck in specks:
        place = rl.Matrix.translation(dice.coordinate(60, 75), dice.coordinate(40, 55))
        speck.transform = place @ rl.Matrix.scaling(*[dice.choice((1 / 4, 1 / 4, 0.2))] * 2)
    live, totals = Live(Group(children=specks)), Counter()
    renderer = renderer_of(live, options=options)
    renderer.render()
    for speck in dice.sample(specks, 6):
        speck.transform = rl.Matrix.translation(dice.uniform(-2, 2), dice.randint(-2, 2)) @ speck.transform
        live.configure(speck, "transform")
        assert_same(renderer.snapshot(), in_paint_order(live))
        totals.update(dataclasses.asdict(renderer.stats))
    return totals


def test_changes_in_a_heap_equal_fresh_scenes():
    assert all(check_heaped(seed, rl.RenderOptions())["entries_occluded"] for seed in (801, 802, 803))
    assert not check_heaped(801, without("occlusion"))["entries_occluded"]


def test_sifted_scenes_equal_fresh_ones(monkeypatch):
    monkeypatch.setattr(coarse_bounds, "MIN_ENTRIES", 0)
    monkeypatch.setattr(coarse_bounds, "MAX_SHARE", 1)
    assert all(check_edits(seed, rl.RenderOptions(), 15)["entries_sifted"] for seed in range(900, 904))
    assert not check_edits(900, without("sieve"), 3)["entries_sifted"]


@pytest.mark.parametrize("seed", range(3))
def test_many_moved_leaves_equal_fresh_scenes(seed):
    """Moves alone take a short way, which also remembers whether all was upright."""
    dice = Dice(seed, 0.0)
    leaves = [Group(primitives=[Primitive("rectangle", Shape((0, 0, 2, 2)), dice.color())]) for _ in range(200)]
    leaves[0].clip, leaves[1].opacity = Shape((0, 0, 1, 2)), 0.5
    parents = [Group(dice.matrix(), clip=Shape((5, 5, 130, 100)), children=leaves[:100]), Group(children=leaves[100:])]
    live = Live(Group(children=parents))
    renderer = renderer_of(live, scale=3)
    for angle, count in ((0, 200), (0, 120), (0, 120), (30, 1), (0, 120), (30, 120), (0, 200), (0, 120)):
        for leaf in dice.sample(leaves, count) + leaves[:2]:
            place = rl.Matrix.translation(dice.coordinate(0, 150), dice.coordinate(0, 110))
            leaf.transform = place @ rl.Matrix.rotation(angle)
            live.configure(leaf, "transform")
        assert_same(renderer.snapshot(), in_paint_order(live, 3))
    assert 120 <= renderer.stats.entries_updated <= 122
    assert renderer.stats.leaves_moved_together == renderer.stats.entries_updated
