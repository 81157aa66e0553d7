"""A stage stays right after users' code has failed, or has come from the wrong thread."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import clutterpy as cp

from ..pictures import assert_color


def test_an_interrupted_frame_is_finished_by_the_next(stage):
    interrupts = [KeyboardInterrupt()]

    class Slow(cp.Actor):
        def paint(self, painter):
            if interrupts:
                raise interrupts.pop()
            painter.rectangle(0, 0, 10, 10, "red")

    stage.add_child(Slow(width=10, height=10))
    stage.add_child(cp.Actor(x=10, width=10, height=10, background_color="blue"))
    with pytest.raises(KeyboardInterrupt):
        stage.snapshot()
    pixels = stage.snapshot()
    assert_color(pixels[:10, :10], "red")
    assert_color(pixels[:10, 10:20], "blue")


def test_an_actor_is_painted_although_its_effect_fails(stage):
    class Broken(cp.Effect):
        def filters(self, width, height):
            raise KeyError

    stage.add_child(cp.Actor(width=10, height=10, background_color="blue", effects=[Broken()]))
    with pytest.raises(KeyError):
        stage.snapshot()
    assert_color(stage.snapshot()[:10, :10], "blue")


def test_a_paint_that_always_asks_for_another_goes_on_in_the_next_frame(stage):
    paints = []

    class Restless(cp.Actor):
        def paint(self, painter):
            paints.append(1)
            self.queue_redraw()

    stage.add_child(Restless(width=10, height=10))
    for _ in range(3):
        paints.clear()
        assert stage.update() and 1 <= len(paints) <= 2


@pytest.mark.parametrize(
    ("role", "make", "name"),
    [
        ("effects", lambda stage: cp.BlurEffect(1), "radius"),
        ("constraints", lambda stage: cp.BindConstraint(stage, offset=1), "offset"),
        ("layout", lambda stage: cp.BoxLayout(spacing=1), "spacing"),
    ],
)
def test_what_an_actor_uses_belongs_to_the_thread_of_its_stage(stage, role, make, name):
    used = make(stage)
    stage.add_child(actor := cp.Actor(**{role: used if role == "layout" else [used]}))
    with ThreadPoolExecutor(1) as other:
        with pytest.raises(cp.UsageError, match="another thread"):
            other.submit(setattr, used, name, 2).result()
        assert getattr(used, name) == 1
        actor.destroy()
        other.submit(setattr, used, name, 2).result()


def test_another_thread_cannot_cancel_a_timer(stage):
    timer = stage.call_later(1, print)
    with ThreadPoolExecutor(1) as other, pytest.raises(cp.UsageError, match="another thread"):
        other.submit(timer.cancel).result()
    assert timer.is_active


def test_a_signal_used_before_the_base_class_is_made_says_so():
    class Hasty(cp.Actor):
        def __init__(self):
            self.pressed.connect(print)

    with pytest.raises(cp.UsageError, match=r"Hasty.__init__ must call super"):
        Hasty()
