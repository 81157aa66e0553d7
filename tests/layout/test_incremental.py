import random

import pytest

import clutterpy as cp
from clutterpy.layout import changes, sizes
from tests.layout.test_managers import Paragraph, box


def laid_out_by(stage, change):
    stage.actor_at(1, 1)
    before = stage._stage_host.counts["actors_laid_out"]
    change()
    stage.actor_at(1, 1)
    return stage._stage_host.counts["actors_laid_out"] - before


def test_a_change_stops_at_an_actor_of_settled_size(stage):
    panels = [box(50, 50, layout=cp.BoxLayout(), children=[box(5), box(5), box(5)]) for _ in range(100)]
    stage.add_child(cp.Actor(layout=cp.BoxLayout("vertical"), children=panels))
    assert laid_out_by(stage, lambda: setattr(panels[3].children[1], "width", 9)) == 2
    assert panels[3].children[2].x == 14


@pytest.mark.parametrize("index", [500, 999])
def test_moving_one_fixed_child_measures_no_sibling(stage, monkeypatch, index):
    group = cp.Actor(children=[box(x=x) for x in range(1000)])
    stage.add_child(group)
    assert stage.actor_at(1, 1) is group.children[1]
    measured, extent = [], sizes._extent
    monkeypatch.setattr(sizes, "_extent", lambda node: measured.append(node.owner) or extent(node))
    assert laid_out_by(stage, lambda: setattr(group.children[index], "x", 0)) == 1
    assert measured == [group.children[index]]
    assert group.width == 1019 - (index == 999)


def test_a_frame_does_not_measure_a_bare_group_or_give_plain_actors_state(stage):
    group = cp.Actor(children=[box(background_color="red"), box()])
    stage.add_child(group)
    stage.snapshot()
    group.children[0].x = 30
    assert tuple(stage.snapshot()[5, 35]) == (255, 0, 0, 255)
    assert all(actor._node.layout is None for actor in stage.walk())


@pytest.mark.parametrize("manager", [None, cp.BoxLayout(), cp.GridLayout()])
def test_a_very_deep_tree_needs_no_recursion(stage, manager):
    top = leaf = box()
    for _ in range(1100):
        top = cp.Actor(layout=manager, padding=(0, 0, 0, 1), children=[top])
    stage.add_child(top)
    assert (leaf.allocation, top.width) == ((1, 0, 21, 10), 1120)
    leaf.height, leaf.x_expand, top.width = 30, True, 1200
    stage.snapshot()
    assert (top.height, leaf.width) == (30, 20 if manager is None else 100)


def test_an_animated_move_reaches_groups_and_followers(stage):
    mover = box(background_color="red")
    group = cp.Actor(children=[mover])
    follower = box(y=20, background_color="blue", constraints=[cp.BindConstraint(mover, "x")])
    stage.add_child(cp.Actor(children=[group, follower]))
    assert group.width == 20 and changes.is_freely_placed(mover._node) and not changes.is_freely_placed(follower._node)
    with mover.easing(1, "linear"):
        mover.x = 100
    for x in (25, 50):
        stage.advance(0.25)
        assert tuple(stage.snapshot()[25, x]) == (0, 0, 255, 255)
        assert (mover.allocation.x1, group.width, follower.x) == (x, x + 20, x)
    group.layout = cp.BoxLayout()
    stage.advance(0.25)
    assert mover.x == 0 and tuple(stage.snapshot()[5, 5]) == (255, 0, 0, 255)


MANAGERS = [None, None, cp.BoxLayout(spacing=2), cp.BoxLayout("vertical"), cp.BinLayout(), cp.FlowLayout(spacing=1)]
CHOICES = {
    "layout": [*MANAGERS, cp.GridLayout(columns=2)],
    "visible": [True, True, False],
    "floating": [True, False, False],
    "text_direction": [None, "rtl", "ltr"],
    **dict.fromkeys(("x", "y"), (None, 0, 7, 31)),
    **dict.fromkeys(("width", "height", "natural_width", "min_height"), (None, None, 12, 45)),
    **dict.fromkeys(("margin", "padding"), (0, 3, (1, 2, 3, 4))),
    **dict.fromkeys(("x_expand", "y_expand"), (None, True, False)),
    **dict.fromkeys(("x_align", "y_align"), (None, "fill", "end")),
}


def rebuilt(root):
    twins = {}
    for actor in root.walk():
        values = {name: value for name, value in actor._node.values.items() if name != "constraints"}
        twins[actor] = type(actor)(**values)
        if actor is not root:
            twins[actor.parent].add_child(twins[actor])
    for actor, twin in twins.items():
        twin.constraints = [cp.BindConstraint(twins[c.source], c.coordinate) for c in actor.constraints]
        if isinstance(actor, cp.Clone):
            twin.source = twins[actor.source]
    return twins[root]


@pytest.mark.parametrize("seed", range(16))
def test_after_random_edits_the_layout_is_that_of_a_fresh_tree(stage, seed):
    rng, actors = random.Random(seed), [cp.Actor()]
    for _ in range(14):
        kind = rng.choice([cp.Actor, cp.Actor, box, Paragraph])
        actor = kind(background_color=(rng.randrange(256), 0, 0, 128)) if rng.random() < 0.6 else kind()
        rng.choice(actors).add_child(actor)
        actors.append(actor)
    follower, clone = box(background_color="blue"), cp.Clone(rng.choice(actors[1:]))
    follower.constraints = [cp.BindConstraint(rng.choice(actors[1:]), rng.choice(["position", "all"]))]
    root = cp.Actor(children=[follower, actors[0], clone])
    stage.add_child(root)
    for _ in range(5):
        for _ in range(12):
            actor, other, name = rng.choice(actors), rng.choice(actors), rng.choice([*CHOICES, "parent", "parent"])
            if name != "parent":
                setattr(actor, name, rng.choice(CHOICES[name]))
            elif actor is not actors[0] and other not in list(actor.walk()):
                other.insert_child(0, actor)
            rng.choice([lambda: stage.actor_at(5, 5), lambda: rng.choice(actors).allocation, lambda: None])()
        picture, fresh = stage.snapshot(), rebuilt(root)
        assert [each.allocation for each in root.walk()] == [each.allocation for each in fresh.walk()]
        with cp.Stage(200, 150, children=[fresh]) as other_stage:
            assert (other_stage.snapshot() == picture).all()


def test_resizing_a_flow_measures_no_child_again(stage, monkeypatch):
    flow = cp.Actor(layout=cp.FlowLayout(spacing=1), width=190, children=[Paragraph() for _ in range(50)])
    flow.width = 3.5 * flow.children[0].width
    stage.add_child(flow)
    stage.snapshot()
    last, asked, measure = flow.children[-1].allocation, set(), sizes.measure
    monkeypatch.setattr(sizes, "measure", lambda node, *rest: asked.add(node.owner) or measure(node, *rest))
    flow.width *= 2
    stage.snapshot()
    assert flow.children[-1].allocation != last and asked <= {flow, stage}


@pytest.mark.parametrize("seed", range(12))
def test_resizes_between_edits_give_the_layout_of_a_fresh_tree(stage, seed):
    rng = random.Random(seed)
    manager = (cp.FlowLayout(spacing=1), cp.FlowLayout("vertical"), cp.BoxLayout(), cp.GridLayout(columns=3))[seed % 4]
    leaves = [rng.choice([box, Paragraph])() for _ in range(12)]
    root = cp.Actor(layout=manager, children=[rng.choice([each, None]) or cp.Actor(children=[each]) for each in leaves])
    stage.add_child(root)
    for _ in range(40):
        actor, name = rng.choice([*root.walk()][1:]), rng.choice([*CHOICES])
        setattr(actor, name, rng.choice(CHOICES[name]))
        if rng.random() < 0.2:
            root.text_direction = rng.choice(CHOICES["text_direction"])
            root.insert_child(0, rng.choice(root.children))
        for _ in range(2):
            root.width, root.height = rng.randrange(20, 300), rng.randrange(20, 300)
            assert [each.allocation for each in root.walk()] == [each.allocation for each in rebuilt(root).walk()]


def test_a_group_that_was_never_measured_announces_its_growth(stage):
    group, widths = cp.Actor(children=[cp.Actor(width=20, height=20)]), []
    stage.add_child(cp.Actor(children=[group]))
    stage.update()
    group.allocation_changed.connect(lambda box: widths.append(box.width))
    group.add_child(cp.Actor(width=60, height=10))
    stage.update()
    assert widths == [60]
