"""An interrupt anywhere in a frame leaves a stage whose next frame is right.

`CLUTTERPY_FULL=1` tries twenty times as many places.
"""

import os
import sys
from contextlib import suppress

import numpy as np
import pytest

import clutterpy as cp
from clutterpy import widgets as w
from tests.pictures import assert_color

pytestmark = [
    pytest.mark.usefixtures("cp_environment"),
    # An interrupt that lands in a weak reference's callback is lost, as it would be in any program.
    pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning"),
]
PLACES = 600 if os.environ.get("CLUTTERPY_FULL") else 30
PICTURE = np.random.default_rng(0).integers(0, 256, (8, 8, 4), np.uint8)


def controls():
    label, button = w.Label("hello"), w.Button("b")
    stage = cp.Stage(160, 100, children=[column := w.Column(label, button)])
    stage.snapshot()
    label.text = "something longer"
    column.add_child(w.Checkbox("new"))
    button.destroy()
    return stage


def views():
    view = w.Table([(index, -index) for index in range(50)], [w.TableColumn("A", 0), w.TableColumn("B", 1)])
    stage = cp.Stage(220, 100, layout=cp.BinLayout(), children=[view])
    stage.snapshot()
    view.scroll_y = 100
    stage.width, stage.height = 260, 170
    return stage


def clones_and_motion():
    cells = [cp.Actor(x=4 * index, y=index, width=6, height=6, background_color="teal") for index in range(36)]
    source = cp.Actor(layout=cp.BoxLayout(), children=[cp.Text("off"), cp.Image(PICTURE)])
    group = cp.Actor(children=cells, opacity=0.7, effects=[cp.BlurEffect(1)])
    stage = cp.Stage(160, 100, children=[group, cp.Clone(group, y=50), cp.Clone(source, x=80)])
    stage.snapshot()
    for cell in cells[::6]:
        with cell.easing(0.4, "linear"):
            cell.y += 20
    source.children[0].text = "stage"
    return stage


def run_interrupted(stage, at, error):
    """Runs a frame, and raises `error` at the call numbered `at`. Returns how many calls there were."""
    calls, before = 0, sys.gettrace()

    def trace(frame, event, argument):
        nonlocal calls
        calls += frame.f_globals.get("__name__", "").startswith(("clutterpy.", "renderlist."))
        if calls == at > 0:
            calls += 1
            raise error

    # A handler's error is reported, and not raised.
    with suppress(error), cp.collect_errors() as reported:
        seconds = 0.5 if stage.animations else 0
        sys.settrace(trace)
        try:
            stage.advance(seconds)
            stage.snapshot()
        except Exception:
            if not reported:  # otherwise it follows from the one that was reported
                raise
        finally:
            sys.settrace(before)
    assert not reported or type(reported[0]) is error
    return calls


def at_rest(stage):
    stage.advance(1)
    return stage.snapshot()


@pytest.mark.parametrize(
    ("scene", "error"),
    [
        (controls, KeyboardInterrupt),
        (views, KeyboardInterrupt),
        (clones_and_motion, KeyboardInterrupt),
        (controls, MemoryError),
        (views, MemoryError),
        (clones_and_motion, MemoryError),
    ],
)
def test_the_frame_after_an_interrupt_is_right(scene, error):
    expected, calls, wrong = at_rest(scene()), run_interrupted(scene(), 0, error), []
    for call in range(1, calls, max(calls // PLACES, 1)):
        with scene() as stage:
            run_interrupted(stage, call, error)
            if not np.array_equal(at_rest(stage), expected) or stage.needs_frame:
                wrong.append(call)
    assert wrong == []


def test_a_memory_error_after_a_frame_costs_one_more_frame_however_often_it_comes():
    def fail():
        raise MemoryError

    with cp.Stage(8, 8) as stage, cp.collect_errors():
        stage.frame_drawn.connect(fail)
        assert [stage.update() for _ in range(3)] == [True, True, False]


def interrupted(stage):
    class Slow(cp.Actor):
        def paint(self, painter):
            self.parent.remove_child(self)
            raise KeyboardInterrupt

    stage.add_child(Slow(width=1, height=1))
    with pytest.raises(KeyboardInterrupt):
        stage.update()
    assert stage.needs_frame


def test_an_interrupted_stage_can_be_edited_before_its_next_frame(stage):
    first, second = (cp.Actor(width=10, height=10, background_color=color) for color in ("red", "blue"))
    stage.add_child(group := cp.Actor(children=[first, second]))
    interrupted(stage)
    second.x = 20
    group.remove_child(first)
    stage.add_child(first)
    assert stage.actor_at(25, 5) is second
    assert_color(stage.snapshot()[:10, :10], "red")


def test_rebuilding_keeps_focus_timers_and_transitions_and_tells_no_actor(stage):
    told, ticks = [], []

    class Listener(cp.Actor):
        def stage_changed(self):
            told.append(self.stage)

    stage.add_child(actor := Listener(width=10, height=10, background_color="red", focusable=True))
    stage.key_focus = actor
    stage.call_every(0.25, lambda: ticks.append(stage.time))
    with actor.easing(1, "linear"):
        actor.x = 100
    stage.advance(0.25)
    interrupted(stage)
    stage.advance(0.25)
    assert_color(stage.snapshot()[:10, 50:60], "red")
    assert (told, ticks, stage.key_focus, stage.stats.actors_batched) == ([stage], [0.25, 0.5], actor, 1)


def test_rebuilding_keeps_what_a_transition_made_of_a_styled_property(stage):
    stage.add_child(button := w.Button("a"))
    cp.PropertyTransition(button, "background_color", "red", duration=0.1).start()
    stage.advance(1)
    interrupted(stage)
    stage.snapshot()
    assert button.background_color == cp.Color.parse("red")
