"""The oracles on scenes so large that boxes are cut, batches split and layers patched; and with drafts in between."""

import dataclasses
from collections import Counter

import renderlist as rl
from tests.oracles.model import Dice, Group, Live
from tests.oracles.test_oracles import EXOTIC, in_paint_order, renderer_of
from tests.pictures import assert_same


def check_large(seed):
    dice, totals = Dice(seed, EXOTIC[1 + seed % 2]), Counter()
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


def test_drafts_leave_no_trace(wall_clock):
    totals = sum((check_drafts(seed, wall_clock) for seed in range(800, 816)), Counter())
    assert totals["layers_drafted"] and totals["scrolls_drafted"] and totals["pixels_copied"], totals
