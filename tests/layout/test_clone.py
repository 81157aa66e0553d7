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
