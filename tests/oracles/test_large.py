"""The oracles on scenes so large that boxes are cut, batches split and layers patched; and with drafts in between."""

import dataclasses
import math
from collections import Counter

import pytest

import renderlist as rl
from tests.oracles.model import Dice, Group, Live, Shape
from tests.oracles.test_oracles import EXOTIC, in_paint_order, renderer_of
from tests.pictures import assert_same


def check_large(seed):
    dice, totals = Dice(seed, EXOTIC[seed % 3]), Counter()
    live = Live(
        Group(
            children=[Group(children=[dice.group(2) for _ in range(4)], opacity=dice.choice((1, 0.7)), redirect="auto")]
        )
    )
    renderer = renderer_of(live, scale=(scale := dice.choice((3.3, 4, 5))))
    for _ in range(6):
        assert_same(renderer.snapshot(), in_paint_order(live, scale))
        totals.update(dataclasses.asdict(renderer.stats))
        live.edit(dice)
    return totals


@pytest.mark.slow
def test_large_scenes_equal_fresh_ones():
    totals = sum((check_large(seed) for seed in range(700, 712)), Counter())
    used = "entries_cut entries_hollowed batches_split depth_passes_skipped layers_patched"
    assert all(totals[name] for name in used.split()), totals


def check_drafts(seed, wall_clock):
    """A few groups move in every frame, among random edits. Each must be exact after its rest, and in any snapshot."""
    dice, totals = Dice(seed, EXOTIC[seed % 3], scrollable=seed % 2), Counter()
    big = Group(children=[dice.group(0) for _ in range(36)])
    faded = Group(
        children=[dice.group(seed % 4 == 0) for _ in range(2)],
        opacity=0.6,
        redirect="auto",
        clip=dice.choice((None, dice.clip())),
    )
    for child in big.children:
        child.transform = rl.Matrix.translation(dice.randint(-60, 100), dice.randint(-60, 80)) @ child.transform
    dice.choice((big.children, big.children, faded.children)).append(dice.group(1))
    live = Live(Group(children=[big, dice.group(2 * (seed % 4 == 0)), faded]))
    renderer = renderer_of(live, scale=2)
    steps = (
        rl.Matrix.translation(0, 2.3),
        rl.Matrix.translation(-1.7, 0),
        rl.Matrix.scaling(1.03, 1.03),
        rl.Matrix.rotation(2),
    )
    for _ in range(4):
        moving, step = (
            dice.sample([big, faded, dice.choice(big.children or [big])], dice.choice((1, 1, 2))),
            dice.choice(steps),
        )
        for _ in range(dice.randint(2, 5)):
            for group in moving:
                if not live.markers[group].removed:
                    group.transform = step @ group.transform
                    live.configure(group, "transform")
            if dice.random() < 0.3:
                live.edit(dice)
            wall_clock.now += 1 / 60
            renderer.render(draft=True)
            totals.update(dataclasses.asdict(renderer.stats))
        if dice.random() < 0.5:
            wall_clock.now += 0.07
            renderer.render(draft=True)
        else:
            renderer.render()
        assert not renderer.has_drafts
        assert_same(renderer.read(), in_paint_order(live, 2))
    return totals


@pytest.mark.slow
def test_drafts_leave_no_trace(wall_clock):
    totals = sum((check_drafts(seed, wall_clock) for seed in range(800, 816)), Counter())
    assert totals["layers_drafted"] and totals["scrolls_drafted"], totals


def check_fast_scroll(seed, wall_clock):
    """The draft of a fast scroll is exactly the picture at the nearest whole pixel. Returns the pixels copied."""
    dice = Dice(seed, EXOTIC[seed % 3], scrollable=True)
    content, copied = Group(children=[dice.group(0) for _ in range(40)]), 0
    for child in content.children:
        child.transform = rl.Matrix.translation(dice.randint(-40, 120), dice.randint(-40, 80)) @ child.transform
    live = Live(Group(children=[Group(clip=Shape((8, 6, 140, 105), dice.choice((0, 9))), children=[content])]))
    renderer = renderer_of(live, scale=2)
    for step in range(10):
        content.transform = rl.Matrix.translation(step * 0.375, step * -2.3125)
        live.configure(content, "transform")
        if dice.random() < 0.4:
            live.edit(dice, among=content.children)
        wall_clock.now += 1 / 60
        renderer.render(draft=True)
        if renderer.stats.scrolls_drafted and renderer.stats.pixels_copied and not renderer.stats.layers_drafted:
            copied += renderer.stats.pixels_copied
            nearest = [math.ceil(2 * each - 0.500001) / 2 for each in (content.transform.tx, content.transform.ty)]
            content.transform = rl.Matrix.translation(*nearest)
            assert_same(renderer.read(), in_paint_order(live, 2))
    return copied


def test_a_fast_scroll_is_drawn_at_whole_pixels_and_copied(wall_clock):
    assert sum(check_fast_scroll(seed, wall_clock) > 0 for seed in range(900, 909)) >= 5
