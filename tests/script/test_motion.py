"""Where a test gives no reason for a number, it is what Clutter 1.26 does."""

import pytest

import clutterpy as cp
from tests.script.files import define, load


def staged(*objects, **members):
    return load(define("Stage", None, define("Rectangle", "a", **members)), *objects)


def track(script, *steps):
    for seconds in steps:
        script.stage.advance(seconds)
        yield round(script["a"].x), round(script["a"].y)


@pytest.mark.parametrize(
    ("eases_in", "expected"), [(True, [(31, 7), (233, 123), (300, 200)]), (False, [(112, 7), (233, 160), (300, 200)])]
)
def test_an_animator_plays_its_keys(eases_in, expected):
    x = [[0, "linear", 100], [0.5, "easeInCubic", 200], [0.8, "linear", 300]]
    y = [[0.3, "linear", 100], [0.8, "CLUTTER_LINEAR", 200]]
    properties = [{"object": "a", "name": n, "ease-in": eases_in, "keys": keys} for n, keys in (("x", x), ("y", y))]
    script = staged(define("Animator", "animator", duration=1000, properties=properties), x=7, y=7)
    script["animator"].start()
    assert list(track(script, 0.25, 0.35, 0.5)) == expected


def test_cubic_interpolation_follows_a_catmull_rom_curve():
    keys = [[0, "linear", 0], [0.5, "linear", 160], [1, "linear", 0]]
    properties = [{"object": "a", "name": "x", "interpolation": "cubic", "keys": keys}]
    script = staged(define("Animator", "animator", duration=1000, properties=properties))
    script["animator"].start()
    assert [x for x, _ in track(script, 0.25, 0.25, 0.5)] == [90, 160, 0]


def test_states_have_delays_and_keys_for_one_source():
    transitions = [
        {"source": None, "target": "p", "keys": [["a", "x", "linear", 100, 0.2, 0.3], ["a", "y", "linear", 100]]},
        {"source": None, "target": "q", "keys": [["a", "position", "linear", [0, 0]]]},
        {"source": "p", "target": "q", "duration": 400, "keys": [["a", "x", "linear", 500]]},
    ]
    script = staged(define("State", "state", transitions=transitions))
    script["state"].go("p")
    assert list(track(script, 0.1, 0.5, 0.5)) == [(0, 10), (80, 60), (100, 100)]
    script["state"].go("q")
    assert list(track(script, 0.2, 0.3)) == [(300, 50), (500, 0)]


def test_a_signal_changes_the_state_with_no_handler():
    keys = [["a", "opacity", "linear", 0], ["a", "color", "linear", "blue"]]
    state = define("State", "state", duration=100, transitions=[{"target": "gone", "keys": keys}])
    script = staged(state, signals=[{"name": "notify::x", "states": "state", "target-state": "gone"}])
    script["a"].x = 1
    script.stage.advance(0.05)
    assert script["a"].opacity == pytest.approx(0.5)
    script.stage.advance(0.1)
    assert (script["a"].opacity, script["a"].background_color) == (0, (0, 0, 255, 255))


def test_a_timeline_runs_on_the_files_stage():
    markers = [{"name": "a", "time": 250}, {"name": "b", "progress": 0.5}]
    signals, heard = [{"name": "marker-reached", "handler": "f"}], []
    script = staged(define("Timeline", "t", duration=1000, loop=True, markers=markers, signals=signals))
    script.connect_signals({"f": heard.append})
    script["t"].start()
    script.stage.advance(1.3)
    assert heard == ["a", "b", "a"] and script["t"].is_endless


def test_transitions_with_and_without_a_target():
    slide = define("PropertyTransition", property_name="x", interval=define("Interval", initial=10, final=30))
    hop = define("KeyframeTransition", "hop", property_name="y", keys=[[0.5, "linear", 40], [1, "linear", 0]])
    script = staged(define("TransitionGroup", "both", animatable="a", duration=2000, transitions=[slide, hop]))
    script["both"].start()
    assert list(track(script, 1, 1)) == [(20, 40), (30, 0)]
    script.stage.add_child(other := cp.Actor())
    script["hop"](other).start()
    script.stage.advance(0.5)
    assert other.y == 20
