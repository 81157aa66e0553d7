"""Drafts in a real window: how far they are from the exact picture, and that it follows by itself."""

import dataclasses
from functools import partial

import numpy as np

import clutterpy as cp
from renderlist.scene import drafts
from tests.pictures import assert_same, without
from tests.window.desktop import screen, windowed

WIDTH, HEIGHT = 480, 360


def labelled(**properties):
    boxes = [
        cp.Actor(
            x=index % 8 * 90 - 360,
            y=index // 8 * 32 - 320,
            width=84,
            height=26,
            background_color="#d6e0fa",
            corner_radius=6,
            children=[cp.Text(f"Illegible {index}", font_size=12, x=5, y=5)],
        )
        for index in range(160)
    ]
    return cp.Actor(x=WIDTH / 2, y=HEIGHT / 2, children=boxes, **properties)


def card(**properties):
    parts = cp.Actor(width=200, height=60, background_color="teal"), cp.Text("A card", x=20, y=80)
    style = {"corner_radius": 20, "clip_to_allocation": True, "border_width": 2, "background_color": "gold"}
    return cp.Actor(x=120, y=100, width=200, height=140, pivot=(0.5, 0.5), children=parts, **style, **properties)


def wave(step):
    x = np.linspace(20, 460, 600)
    return cp.Path().polyline(np.column_stack((x, 180 + 100 * np.sin(x / 30 + step) + 9 * np.sin(x))))


def loops(step):
    path = cp.Path()
    for index in range(3):
        path.ellipse(140 + 90 * index + step, 180, 70, 90 + 5 * step)
    return path


def zoom(actor, step):
    actor.scale_x = actor.scale_y = 0.7 * 1.04**step


def fade_in(actor, step):
    zoom(actor, step)
    actor.opacity = 0.8 + 0.005 * step


#: How to make a thing, how to move it, its counter, and bounds on the error in 255ths, mean and worst. An exact
#: label jumps to whole pixels as it is zoomed, and a draft does not, which is most of the error there.
MOTIONS = {
    "zoom": (labelled, zoom, "entries_drafted", 16, 110),
    "turn": (labelled, lambda actor, step: setattr(actor, "rotation_z", 3 * step), "entries_drafted", 1, 4),
    "scroll": (labelled, lambda actor, step: setattr(actor, "translation_y", 7.37 * step), "scrolls_drafted", 2, 25),
    "layer": (lambda: card(opacity=0.8), zoom, "layers_drafted", 18, 80),
    "shadowed layer": (
        lambda: card(opacity=0.8, shadow_color="#0008", shadow_blur=8),
        fade_in,
        "layers_drafted",
        18,
        80,
    ),
    "turning layer": (
        lambda: card(effects=[cp.BlurEffect(2)]),
        lambda actor, step: setattr(actor, "rotation_z", 5 * step),
        "layers_drafted",
        4,
        60,
    ),
    "chart": (
        lambda: cp.Shape(stroke="black", stroke_width=2, stroke_join="bevel", width=WIDTH, height=HEIGHT),
        lambda actor, step: setattr(actor, "path", wave(step)),
        "paths_drafted",
        10,
        70,
    ),
    "curves": (
        lambda: cp.Shape(stroke="black", stroke_width=3, width=WIDTH, height=HEIGHT),
        lambda actor, step: setattr(actor, "path", loops(step)),
        "paths_drafted",
        4,
        60,
    ),
    "wire": (
        lambda: cp.Shape(stroke="black", stroke_width=2, width=WIDTH, height=HEIGHT),
        lambda actor, step: setattr(actor, "path", f"M20 30 C200 30 200 {9 * step + 200} 400 {9 * step + 200}"),
        "paths_drafted",
        4,
        60,
    ),
    "gauge": (
        lambda: cp.Shape(
            cp.Path().ellipse(12, 12, 9, 9),
            view_box=(0, 0, 24, 24),
            stroke="teal",
            stroke_cap="round",
            trim_offset=0.6,
            width=WIDTH,
            height=HEIGHT,
        ),
        lambda actor, step: setattr(actor, "trim_end", 0.09 * step),
        "paths_drafted",
        4,
        60,
    ),
}
STEPS = 8


class Run:
    """A window in which the things named have moved for some frames, at 60 a second by a clock of its own."""

    def __init__(self, *names, **properties):
        self.now = 1000.0
        drafts.monotonic = lambda: self.now
        self.things = {name: MOTIONS[name][0]() for name in names}
        self.stage = cp.Stage(WIDTH, HEIGHT, children=list(self.things.values()), **properties)
        self.stage.show(position=(0, 0))
        self.stage.update()
        self.counts = [self.frame(step, *names) for step in range(1, STEPS + 1)]

    def frame(self, step=0, *names):
        self.now += 1 / 60
        for name in names:
            MOTIONS[name][1](self.things[name], step)
        self.stage.update()
        return dataclasses.asdict(self.stage.stats)

    def shown(self):
        return screen(0, 0, WIDTH, HEIGHT)


def exact(**steps):
    with cp.Stage(WIDTH, HEIGHT) as stage:
        for name, step in steps.items():
            stage.add_child(actor := MOTIONS[name][0]())
            MOTIONS[name][1](actor, step)
        return stage.snapshot()[..., :3]


def softened(picture):
    """Over 3 by 3 pixels, as the eye takes in what moves."""
    return np.lib.stride_tricks.sliding_window_view(picture.astype(float), (3, 3), (0, 1)).mean((3, 4))


@windowed
def test_a_draft_is_near_the_picture_and_that_follows_within_100_ms():
    for name, (_, _, counter, mean, worst) in MOTIONS.items():
        run, expected = Run(name), exact(**{name: STEPS})
        assert not run.counts[0][counter], f"{name}: a lone change is exact"
        assert sum(not each[counter] for each in run.counts[1:]) <= 1, name  # a layer is drawn again as it grows
        error = np.abs(softened(run.shown()) - softened(expected)).max(2)
        assert 0 < error[error > 0].mean() < mean and error.max() < worst, (name, error[error > 0].mean(), error.max())
        for _ in range(5):
            run.frame()
        assert not run.stage.needs_frame, name
        assert_same(run.shown(), expected)
        run.stage.destroy()


@windowed
def test_a_snapshot_is_exact_in_the_midst_of_motion():
    for name, (_, move, *_) in MOTIONS.items():
        run = Run(name)
        move(run.things[name], STEPS + 1)
        assert_same(run.stage.snapshot()[..., :3], exact(**{name: STEPS + 1}))
        assert not run.stage.needs_frame
        run.stage.destroy()


@windowed
def test_one_option_turns_drafts_off():
    for name in MOTIONS:
        run = Run(name, options=without("drafts"))
        assert not run.stage.needs_frame
        assert_same(run.shown(), exact(**{name: STEPS}))
        run.stage.destroy()


@windowed
def test_what_rests_is_made_exact_while_another_thing_goes_on():
    for name in ("zoom", "scroll", "layer"):
        run = Run(name, "chart")
        counts = [run.frame(step, "chart") for step in range(STEPS + 1, STEPS + 7)]
        assert counts[-1]["paths_drafted"] and not counts[-1][MOTIONS[name][2]]
        assert_same(run.shown()[:60], exact(**{name: STEPS})[:60])
        run.stage.destroy()


@windowed
def test_motion_costs_little():
    assert sum(each["actors_recorded"] > 0 for each in Run("zoom").counts[2:]) <= 1
    assert all(each["pixels_copied"] > WIDTH * HEIGHT * 0.9 for each in Run("scroll").counts[2:])
    assert not any(each["layers_drawn"] or each["actors_recorded"] for each in Run("layer").counts[2:5])


@windowed
def test_moving_the_stages_clock_brings_rest_too():
    run = Run("zoom")
    run.stage.advance(0.1)
    assert run.stage.update() and not run.stage.needs_frame
    assert_same(run.shown(), exact(zoom=STEPS))


@windowed
def test_the_main_loop_finishes_a_draft_and_then_sleeps():
    stage, seen, frames = cp.Stage(WIDTH, HEIGHT, children=[actor := labelled()]), [], []
    stage.frame_drawn.connect(lambda: frames.append(stage.stats.entries_drafted))
    stage.show(position=(0, 0))
    stage.update()
    for step in range(1, STEPS + 1):
        zoom(actor, step)
        stage.update()

    def look():
        seen.extend((screen(0, 0, WIDTH, HEIGHT), stage.needs_frame))
        stage.hide()

    stage.call_later(1.0, look)
    cp.run(stage)
    assert any(frames) and not seen[1]
    assert_same(seen[0], exact(zoom=STEPS))


def test_a_headless_stage_shows_no_drafts():
    with cp.Stage(WIDTH, HEIGHT, children=[actor := labelled()]) as stage:
        for step in range(4):
            zoom(actor, step)
            assert stage.update() and not stage.stats.entries_drafted and not stage.needs_frame


@windowed
def test_a_layer_that_forms_round_a_scroll_keeps_no_draft():
    run = Run("scroll")
    run.stage.destroy()
    pictures = []
    for options in (cp.RenderOptions(), without("drafts")):
        run.things["scroll"] = content = labelled()
        run.stage = cp.Stage(WIDTH, HEIGHT, children=[page := cp.Actor(children=[content])], options=options)
        run.stage.show(position=(0, 0))
        for step in range(STEPS):
            run.frame(step, "scroll")
        page.opacity = 0.5
        run.frame()
        pictures.append(run.stage.snapshot())
        run.stage.destroy()
    assert_same(*pictures)


@windowed
def test_labels_come_to_rest_on_a_line_that_goes_on_changing():
    run = Run()
    run.things["zoom"] = line = cp.Polyline(children=[cp.Text("Label", y=14 * index) for index in range(40)])
    run.stage.add_child(line)
    counts = []
    for step in range(14):
        line.points = [(0, 0), (200, 10 * step)]
        counts.append(run.frame(step, *["zoom"] * (step < 6))["entries_drafted"])
    assert counts[5] and not any(counts[10:])


@windowed
def test_layers_in_a_fast_scroll_are_kept_and_copied_with_it():
    def faded():
        group = labelled()
        for box in group.children:
            box.opacity = 0.7
        return group

    MOTIONS["faded"] = faded, *MOTIONS["scroll"][1:]
    run = Run("faded")
    assert all(each["pixels_copied"] and not each["layers_drafted"] for each in run.counts[2:])
    for _ in range(5):
        run.frame()
    assert_same(run.shown(), exact(faded=STEPS))
    del MOTIONS["faded"]


@windowed
def test_a_turned_layer_shows_nothing_of_its_neighbours_on_the_page():
    def pair():
        made = card(opacity=0.8), card(opacity=0.8, translation_x=600)
        made[1].background_color = "#00f"
        return cp.Actor(children=[made[0], cp.Actor(children=[made[1]], scale_x=0.5, scale_y=0.5, y=-50)])

    MOTIONS["pair"] = pair, lambda actor, step: setattr(actor.children[0], "rotation_z", 5 * step)
    run = Run("pair")
    assert run.counts[-1]["layers_drafted"] == 1
    assert np.abs(softened(run.shown()) - softened(exact(pair=STEPS))).max() < 60
    del MOTIONS["pair"]


@windowed
def test_a_stroke_in_a_zoomed_group_is_drafted_as_it_is_seen():
    def ring(width, cap):
        shape = cp.Shape(cp.Path().ellipse(1, 1, 0.8, 0.8), stroke="black", stroke_width=width, stroke_cap=cap)
        return cp.Actor(children=[shape], scale_x=100, scale_y=100)

    def draw_on(group, step):
        group.children[0].trim_end = 0.1 * step

    for width, cap, drafted in (0.03, "round", 1), (0.3, "round", 1), (0.3, "butt", 0):
        MOTIONS["ring"] = partial(ring, width, cap), draw_on
        run = Run("ring")
        assert run.counts[-1]["paths_drafted"] == drafted
        assert np.abs(softened(run.shown()) - softened(exact(ring=STEPS))).max() < 60
        run.stage.destroy()
    del MOTIONS["ring"]
