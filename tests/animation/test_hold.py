"""`hold` shows a transition's start value while it waits to begin."""

import pytest

import clutterpy as cp


def slide(actor, start=100, end=0, **timing):
    return cp.PropertyTransition(actor, "x", end, from_=start, duration=1, mode="linear", **timing)


@pytest.mark.parametrize(("hold", "waiting"), [(True, 100), (False, 7)])
def test_a_staggered_group(stage, hold, waiting):
    cards = [cp.Actor(x=7, width=5, height=5, background_color="red") for _ in range(3)]
    group = cp.TransitionGroup(map(slide, cards), stagger=0.5, delay=1, hold=hold).start()
    for card in cards:
        stage.add_child(card)
    assert [card.x for card in cards] == [waiting] * 3
    assert stage.snapshot()[2, waiting + 2].tolist() == [255, 0, 0, 255]
    stage.advance(1.75)
    assert [card.x for card in cards] == pytest.approx([25, 75, waiting])
    stage.advance(2)
    assert [card.x for card in cards] == [0] * 3 and not group.is_playing and not cards[2].transitions


@pytest.mark.parametrize(
    ("make", "held"),
    [
        (lambda box, **timing: slide(box, backward=True, end=30, **timing), 30),
        (lambda box, **timing: cp.PropertyTransition(box, "x", 9, from_=40, duration=0, **timing), 40),
        (lambda box, **timing: cp.KeyframeTransition(box, "x", {0: 50, 1: 9}, **timing), 50),
        (lambda box, **timing: cp.PathTransition(box, [(60, 0), (9, 9)], **timing), 60),
        (lambda box, **timing: cp.TransitionSequence(cp.Timeline(1), slide(box, **timing)), 100),
        (lambda box, **timing: cp.TransitionSequence(slide(box, 70, 80), slide(box), **timing), 70),
        (lambda box, **timing: cp.TransitionGroup(slide(box, 70, delay=2), slide(box, delay=3, hold=True)), 0),
    ],
)
def test_every_kind_holds_and_the_first_to_begin_decides(stage, box, make, held):
    make(box, delay=1, hold=True).start()
    stage.advance(0.5)
    assert box.x == held


def test_setting_a_held_property_takes_it_over(stage, box):
    transition = slide(box, delay=1, hold=True).start()
    box.x = 5
    stage.advance(3)
    assert box.x == 5 and not transition.is_playing
