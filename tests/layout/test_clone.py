import pytest

import clutterpy as cp
from tests.layout.test_managers import box


def test_a_clone_beside_its_source_in_a_box_takes_its_natural_size():
    source = box(x_expand=True)
    clone = cp.Clone(source)
    cp.Actor(layout=cp.BoxLayout(), width=100, children=[source, clone])
    assert (source.width, clone.width) == (80, 20)
    source.width = 30
    assert (source.width, clone.width) == (70, 30)


def test_the_clones_that_remain_keep_following_their_source(stage):
    source = box(background_color="red")
    clones = [cp.Clone(source, x=20 * index) for index in range(5)]
    stage.add_child(cp.Actor(children=clones))
    stage.snapshot()
    for index in (1, 4, 0):
        clones[index].destroy()
    source.background_color = "blue"
    assert [red == 0 for red in stage.snapshot()[5, 10:100:20, 0]] == [False, False, True, True, False]
    source.destroy()
    assert (stage.snapshot() == 255).all() and clones[2].source is None


def doubled(times):
    actor = cp.Actor(width=2, height=2, background_color="red")
    for _ in range(times):
        actor = cp.Actor(children=[cp.Clone(actor), cp.Clone(actor)])
    return actor


def test_clones_that_multiply_past_the_limit_are_refused_however_they_reach_a_stage(stage):
    huge, hidden, clone = doubled(60), cp.Actor(), cp.Clone()
    stage.add_child(cp.Clone(hidden))
    stage.add_child(clone)
    for edit in (
        lambda: stage.add_child(huge),
        lambda: hidden.add_child(huge),
        lambda: setattr(clone, "source", huge),
        lambda: cp.Stage(children=[doubled(60)]),
    ):
        with pytest.raises(cp.InvalidValueError, match="would show more than 500,000 actors"):
            edit()
    assert huge.parent is None and clone.source is None
    clone.source = doubled(5)
    assert len(stage.render_list) == 32


def test_removed_clones_make_room_for_others(stage, monkeypatch):
    monkeypatch.setattr("clutterpy.sync.clone_budget.MAX_COPIES", 6)
    source = cp.Actor(children=[cp.Actor()])
    for _ in range(3):
        stage.add_child(cp.Clone(source))
    with pytest.raises(cp.InvalidValueError, match="more than 6"):
        source.add_child(cp.Actor())
    stage.children[0].destroy()
    source.add_child(cp.Actor())
    stage.add_child(stage.children[0])
