import asyncio
import threading

import pytest

import clutterpy as cp
from clutterpy.core import signals
from tests.input.hands import box, click, listen


def test_a_failing_handler_is_logged_with_its_traceback_and_the_rest_run(stage, caplog, monkeypatch):
    monkeypatch.setattr(signals, "_collectors", [])
    actor = box(stage, "a", actions=[cp.ClickAction()])

    @actor.pressed.connect
    def faulty(event):
        raise KeyError("lost")

    log = listen(listen([], "pressed", actor, stage), "clicked", *actor.actions)
    click(stage, 5, 5)
    assert log == ["a pressed", "stage pressed", "a clicked"]
    assert [record.name for record in caplog.records] == ["clutterpy"]
    assert "in faulty" in caplog.text and "KeyError: 'lost'" in caplog.text


def test_a_failing_observer_does_not_undo_or_interrupt_a_change(stage, errors):
    actor, seen = box(stage, "a"), []
    actor.notify("x").connect(lambda x: 1 / 0)
    actor.notify("x").connect(seen.append)
    actor.x = actor.x = 7
    assert seen == [7] and isinstance(errors.pop(), ZeroDivisionError)


def test_handlers_may_connect_and_disconnect_during_an_emission():
    signal, log = cp.Signal(), []
    signal.connect(lambda: (signal.disconnect(second), signal.connect(lambda: log.append("new"))))
    second = signal.connect(lambda: log.append("second"))
    signal.emit()
    assert not log and len(signal) == 2


def test_async_handlers_become_tasks_or_say_what_they_need(errors):
    signal, log = cp.Signal(), []

    @signal.connect
    async def save(value):
        await asyncio.sleep(0)
        log.append(value)

    async def main():
        signal.emit(1)
        await asyncio.gather(*signals._tasks)

    asyncio.run(main())
    signal.emit(2)
    assert log == [1] and "save is async, so it needs 'await cp.run_async(stage)'" in str(errors.pop())


@pytest.mark.parametrize("step", [cp.Stage.update, cp.Stage.snapshot, lambda stage: stage.advance(0)])
def test_posted_calls_run_in_order_on_the_stages_thread(stage, step, errors):
    log = []

    def work():
        stage.post(lambda: 1 / 0)
        for number in range(100):
            stage.post(lambda number=number: log.append((number, threading.get_ident())))
        try:
            stage.dispatch(cp.TextEvent("a"))
        except cp.UsageError as error:
            log.append(str(error))

    (thread := threading.Thread(target=work)).start()
    thread.join()
    assert "another thread" in log.pop() and not log
    step(stage)
    assert log == [(number, threading.get_ident()) for number in range(100)]
    assert isinstance(errors.pop(), ZeroDivisionError)


def test_a_call_may_post_itself_or_destroy_the_stage(stage):
    log = []

    def again():
        log.append(1)
        stage.post(again)

    stage.post(again)
    stage.update()
    assert log == [1]
    stage.post(stage.destroy)
    assert not stage.update() and log == [1, 1]
    stage.post(again)
    with pytest.raises(cp.StaleHandleError):
        stage.update()


def test_each_frame_is_announced_and_an_idle_stage_has_none(stage):
    frames = []
    stage.frame_drawn.connect(lambda: frames.append((stage.stats.pixels_redrawn, stage.timings)))
    stage.advance(1)
    assert stage.update() and not stage.update()
    [(pixels, timings)] = frames
    assert pixels == 200 * 150 and min(timings.clock, timings.events, timings.record, timings.draw) > 0
    stage.background_color = "black"
    assert stage.update() and len(frames) == 2


def test_a_late_handler_of_allocations_hears_only_of_a_new_box():
    actor, heard = cp.Actor(width=5, height=5), []
    with cp.Stage(20, 20, children=[actor]) as stage:
        for x in (3, 0):
            stage.update()
            actor.allocation_changed.connect(heard.append)
            actor.opacity /= 2
            stage.update()
            actor.x = 9
            stage.update()
            actor.allocation_changed.disconnect(heard.append)
            actor.x = x
    assert heard == [(9, 0, 14, 5)] * 2


@pytest.mark.parametrize("turn", [0, 30])
@pytest.mark.parametrize(("name", "is_news"), [("x", True), ("width", True), ("opacity", False), ("min_width", False)])
def test_a_handler_that_is_connected_after_a_change_hears_of_it_only_if_the_box_is_new(name, is_news, turn):
    actor, heard = cp.Actor(x=3.3, width=5, height=5, rotation_z=turn, pivot=(0.5, 0.5)), []
    with cp.Stage(20, 20, children=[actor]) as stage:
        stage.update()
        setattr(actor, name, 0.5)
        actor.allocation_changed.connect(heard.append)
        stage.update()
        assert heard == [actor.allocation] * is_news
