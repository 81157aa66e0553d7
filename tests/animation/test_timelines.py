import asyncio
import gc
import math
import random
import weakref

import pytest

import clutterpy as cp


def slide(actor, to, name="x", **options):
    return cp.PropertyTransition(actor, name, to, **{"duration": 1, "mode": "linear", **options})


def trace(stage, actor, count, step=0.5, name="x"):
    values = []
    for _ in range(count):
        stage.advance(step)
        values.append(round(getattr(actor, name), 6))
        assert actor._node.marker is None or stage.actor_at(actor.x + 0.1, actor.y + 0.1) is actor
    return values


def listen(timeline, log=None, prefix=""):
    log = [] if log is None else log
    for name in ("started", "repeated", "completed", "cancelled"):
        getattr(timeline, name).connect(lambda name=name: log.append(prefix + name))
    timeline.marker_reached.connect(log.append)
    return log


def test_delay_repeat_and_auto_reverse(stage, box):
    move = slide(box, 100, delay=0.5, repeat=2, auto_reverse=True, markers={"a": 0, "b": 0.3, "c": 1})
    log = listen(move)
    move.start()
    assert trace(stage, box, 8) == [0, 50, 100, 50, 0, 50, 100, 100]
    assert log == ["started", "a", "b", "c", "repeated", "b", "a", "repeated", "b", "c", "completed"]


def test_backward_and_repeat(stage, box):
    slide(box, 100, backward=True, repeat=1).start()
    assert trace(stage, box, 4) == [50, 100, 50, 0]


def test_pause_seek_speed_reverse_and_finish(stage, box):
    move = slide(box, 100, markers={"late": 0.9})
    log = listen(move)
    move.seek(1)
    assert box.x == 100 and move.is_paused
    move.seek("late")
    assert trace(stage, box, 1) == [90] and stage._clock.timeout() is None
    move.seek(0.2)
    move.resume()
    move.speed = 0.5
    assert trace(stage, box, 1) == [45] and move.progress == pytest.approx(0.45)
    move.reverse()
    assert trace(stage, box, 2) == [20, 0] and log == ["started", "completed"]
    move.reverse()
    assert trace(stage, box, 1) == [25]
    move.finish()
    assert box.x == 100 and log[-1] == "completed"


def test_a_plain_timeline_reports_its_progress(stage):
    timeline = cp.Timeline(1, "ease-in-quad")
    with pytest.raises(cp.UsageError, match="needs a clock"):
        timeline.start()
    timeline.start(stage).new_frame.connect((seen := []).append)
    for _ in range(3):
        stage.advance(0.5)
    assert seen == [0.25, 1]


def test_keyframes(stage, box):
    keys = [(0.25, 80), (0.75, 40, "ease-in-quad")]
    cp.KeyframeTransition(box, "x", keys, duration=4, repeat=1, auto_reverse=True).start()
    there = [40, 80, 77.5, 70, 57.5, 40, 40, 40]
    assert trace(stage, box, 16) == [*there, *there[-2::-1], 0]


def test_a_path_is_followed_at_an_even_speed(stage, box):
    cp.PathTransition(box, [(10, 10), (100, 10), (100, 40)], duration=4, orient=True).start()
    for seconds, expected in ((1, (40, 10, 0)), (2.5, (100, 25, 90)), (1, (100, 40, 90))):
        stage.advance(seconds)
        assert (box.x, box.y, box.rotation_z) == pytest.approx(expected)
        assert stage.actor_at(*box.to_stage(19.5, 0.5)) is box


def test_a_sequence_plays_seeks_and_turns(stage, box):
    first, second = slide(box, 100), slide(box, 40)
    log = listen(second, listen(first, prefix="1 "), "2 ")
    both = cp.TransitionSequence(first, second, cp.Timeline(0.5), repeat=1, auto_reverse=True).start()
    assert trace(stage, box, 5) == [50, 100, 70, 40, 40]
    assert log == ["1 started", "1 completed", "2 started", "2 completed"]
    assert trace(stage, box, 3) == [40, 70, 100]
    for time, x in ((0.25, 25), (1.5, 70), (4.5, 50), (2.2, 40), (0, 0)):
        both.seek(time)
        assert box.x == pytest.approx(x)
    stage.advance(60)
    assert box.x == 0 and not stage.animations


def test_nested_groups_repeat_and_stagger(stage, box):
    pair = cp.TransitionGroup(slide(box, 100), slide(box, 100, "y"), stagger=0.5)
    cp.TransitionSequence(pair, slide(box, 20, duration=0), slide(box, 40), repeat=1).start()
    assert trace(stage, box, 10, name="y") == [0, 50, 100, 100, 0, 0, 50, 100, 100, 100] and box.x == 40
    with pytest.raises(cp.UsageError, match="in a group"):
        pair.pause()


def test_endless_animations_can_be_named(stage, box):
    spin = slide(box, 360, "rotation_z", repeat=math.inf)
    cp.TransitionGroup(spin, slide(box, 5)).start()
    stage.advance(100.25)
    (running,) = stage.animations
    assert running.is_endless and "rotation_z on <Actor 'box'>, endless" in repr(running)
    assert box.rotation_z == pytest.approx(90)
    box.rotation_z = 0
    assert not stage.animations


def test_states(stage, box):
    states = cp.StateMachine({"a": {box: {"x": 20}}, "b": {box: {"x": 100}}}, state="a", duration=1, mode="linear")
    states.add_transition("b", "a", duration=2)
    states.add_transition("a", "b", animation=lambda: slide(box, 8, "y"))
    states.arrived.connect((arrived := []).append)
    states.state = "b"
    assert trace(stage, box, 1) == [60] and box.y == 4
    states.go("a")
    assert trace(stage, box, 4) == [50, 40, 30, 20] and arrived == ["a"]
    with pytest.raises(cp.InvalidValueError, match="no state 'c'"):
        states.go("c")


def test_destroying_a_parent_cancels_each_transition_once(stage, box):
    stage.add_child(parent := cp.Actor(children=[cp.Actor(), cp.Actor()]))
    children = list(parent.children)
    moves = [slide(child, 100).start() for child in children]
    group = cp.TransitionGroup(slide(child, 0, "opacity") for child in children).start()
    logs = [listen(each) for each in (*moves, group, *group.members)]
    stage.child_removed.connect(lambda child: slide(box, 50).start())

    async def main():
        waiting = asyncio.ensure_future(moves[0])
        await asyncio.sleep(0)
        stage.advance(0.5)
        parent.destroy()
        sibling = asyncio.ensure_future(box.transitions["x"])
        await asyncio.sleep(0)
        stage.advance(1)
        return await waiting, await sibling

    assert asyncio.run(main()) == (False, True)
    assert logs == [["cancelled"]] * 5 and box.x == 50 and stage._clock.timeout() is None
    for use in (moves[0].start, children[0].easing, lambda: slide(children[1], 1)):
        with pytest.raises(cp.StaleHandleError, match="destroyed"):
            use()


def test_the_clock_lets_go_of_removed_actors(stage):
    stage.add_child(actor := cp.Actor())
    slide(actor, 9, repeat=math.inf).start()
    stage.advance(0.1)
    stage.remove_child(actor)
    stage.advance(0.1)
    stage.snapshot()
    reference, actor = weakref.ref(actor), None
    gc.collect()
    assert reference() is None


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda box: slide(box, 1, "opacty"), "did you mean 'opacity'"),
        (lambda box: slide(box, 2, "opacity"), "opacity must be"),
        (lambda box: slide(box, 1, repeat=-1), "math.inf"),
        (lambda box: slide(box, 1, duration=0, repeat=math.inf), "at least"),
        (lambda box: box.easing(math.nan), "duration"),
        (lambda box: cp.PathTransition(box, cp.Path()), "some length"),
        (lambda box: cp.KeyframeTransition(box, "x", {2: 1}), "fraction"),
        (lambda box: cp.TransitionSequence(slide(box, 1, repeat=math.inf), slide(box, 2)), "come after"),
    ],
)
def test_bad_animations_are_refused(box, make, message):
    with pytest.raises(cp.Error, match=message):
        make(box)
    assert box._node.motion is None


def test_text_changes_with_a_state_but_has_no_transition(stage):
    stage.add_child(label := cp.Text("Open"))
    cp.StateMachine({"shut": {label: {"text": "Shut", "x": 10}}}).go("shut")
    assert (label.text, label.x) == ("Shut", 0)
    with pytest.raises(cp.InvalidValueError, match="text cannot be animated"):
        slide(label, "Open", "text")


def test_an_actor_that_only_a_clone_shows_is_animated(stage):
    source = cp.Actor(width=50, height=10, children=[child := cp.Actor(width=5, height=5, background_color="red")])
    slide(child, 40).start()
    stage.add_child(cp.Clone(source))
    stage.advance(0.5)
    assert child.x == 20 and tuple(stage.snapshot()[2, 22]) == (255, 0, 0, 255)


def test_destroying_the_stage_cancels_everything(stage, box):
    logs = [listen(each.start()) for each in (slide(box, 9, repeat=math.inf), cp.Timeline(5, owner=stage))]
    timer = stage.call_every(0.1, stage.destroy)
    stage.advance(1)
    assert logs == [["cancelled"]] * 2 and not timer.is_active


def random_timeline(rng, actors, log, depth=0):
    timing = {"delay": rng.choice([0, 0, 0.1]), "auto_reverse": rng.random() < 0.5, "backward": rng.random() < 0.2}
    timing["repeat"] = rng.choice([0, 0, 1, 2])
    if depth < 2 and rng.random() < 0.7:
        members = [random_timeline(rng, actors, log, depth + 1) for _ in range(rng.randint(1, 3))]
        timeline = rng.choice([cp.TransitionGroup, cp.TransitionSequence])(members, **timing)
    else:
        keys = {0.5: rng.randrange(100), 1: rng.randrange(100)}
        timeline = cp.KeyframeTransition(rng.choice(actors), "x", keys, duration=rng.choice([0.2, 0.3]), **timing)
    timeline.add_marker("marker", timeline.duration / 2)
    label = rng.random()
    for name in ("started", "marker_reached", "repeated", "completed", "cancelled"):
        getattr(timeline, name).connect(lambda *_, name=name: log.append((label, name, round(actors[0].stage.time, 6))))
    return timeline


@pytest.mark.parametrize("seed", range(25))
def test_random_groups_do_not_depend_on_the_step(seed):
    def run(steps):
        with cp.Stage(children=[cp.Actor(), cp.Actor()]) as stage:
            log, actors = [], list(stage.children)
            timeline = random_timeline(random.Random(seed), actors, log).start()
            for _ in range(3):
                for _ in range(steps):
                    stage.advance(timeline.total_duration / 3 / steps)
                log.append([round(actor.x, 4) for actor in actors])
                assert [actor.x for actor in actors] == pytest.approx([drawn_x(actor) for actor in actors], abs=1e-4)
            assert stage._clock.timeout() is None and all(actor._node.motion is None for actor in actors)
            return log

    log = run(1)
    assert log == run(37) and not any("cancelled" in entry for entry in log)


def drawn_x(actor):
    len(actor.stage.render_list)
    return actor._node.marker.transform.tx
