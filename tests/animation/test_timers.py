import math

import pytest

import clutterpy as cp


@pytest.mark.parametrize("steps", [1, 7, 120])
def test_the_size_of_a_step_changes_nothing(stage, box, steps):
    log = []

    def note(what):
        return lambda *args: log.append((what, *args, *(round(each, 5) for each in (stage.time, box.x, box.width))))

    move = cp.PropertyTransition(box, "x", 100, duration=1, mode="linear", markers={"half": 0.5})
    grow = cp.PropertyTransition(box, "width", 120, duration=0.5, mode="linear")
    move.marker_reached.connect(note("marker"))
    move.completed.connect(note("moved"))
    move.completed.connect(grow.start)
    grow.completed.connect(note("grown"))
    move.start()
    stage.call_every(0.6, note("tick"))
    stage.call_later(0.1, lambda: stage.call_later(0.1, note("nested")))
    for _ in range(steps):
        stage.advance(2 / steps)
    assert log == [
        ("nested", 0.2, 20, 20),
        ("marker", "half", 0.5, 50, 20),
        ("tick", 0.6, 60, 20),
        ("moved", 1, 100, 20),
        ("tick", 1.2, 100, 60),
        ("grown", 1.5, 100, 120),
        ("tick", 1.8, 100, 120),
    ]


def test_timers_are_listed_until_they_end(stage):
    frames = []
    once, each = stage.call_later(2, list), stage.call_each_frame(frames.append)
    assert stage.timers == [once, each] and each.is_endless and stage._clock.timeout() == 0
    stage.advance(0.5)
    each.cancel()
    assert stage._clock.timeout() == 1.5
    stage.advance(1.5)
    assert frames == [0.5] and not once.is_active and not stage.timers and stage._clock.timeout() is None


def test_a_callback_that_raises_is_reported_and_the_rest_run(stage, box, errors):
    ran = []
    stage.call_later(0.1, lambda: 1 / 0)
    stage.call_later(0.2, lambda: stage.advance(1))
    stage.call_later(0.3, lambda: ran.append(stage.time))
    cp.PropertyTransition(box, "x", 8, duration=2, mode=lambda t: math.sqrt(0.1 - t)).start()
    stage.advance(1)
    assert [type(error) for error in errors] == [ZeroDivisionError, cp.UsageError, ValueError]
    assert ran == [0.3] and box.x == 4
    errors.clear()


def test_a_timer_that_always_asks_for_now_does_not_stop_time(stage):
    def again():
        stage.call_later(0, again)

    again()
    stage.advance(1)
    assert stage.time == 1 and len(stage.timers) == 1


def test_bad_timers_are_refused(stage):
    for make in (lambda: stage.call_every(0, list), lambda: stage.call_later(-1, list), lambda: stage.call_later(1, 3)):
        with pytest.raises(cp.InvalidValueError):
            make()
    assert not stage.timers
