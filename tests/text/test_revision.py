"""An edit redraws what it changed, and leaves the picture of a fresh scene."""

import random
from dataclasses import replace
from itertools import count

import pytest

import clutterpy as cp
from clutterpy.text import blocks, layout, painting, shaping
from clutterpy.widgets import Column, Label, TextArea
from renderlist.scene import revision

from ..pictures import assert_same, without

PAGE = "\n".join(f"{line}: the quick brown fox jumps" for line in range(300))
SIZE = 320, 240


@pytest.fixture(autouse=True)
def lit_carets(monkeypatch):
    monkeypatch.setattr(cp.EditableText, "caret_blinks", False)


def focused(area, **properties):
    stage = cp.Stage(*SIZE, children=[area], **properties)
    stage.key_focus = area
    stage.advance(1)
    stage.snapshot()
    return stage


@pytest.mark.parametrize("text", [PAGE, PAGE[:60]], ids=["long", "short"])
def test_a_key_redraws_its_line_and_a_caret_move_the_caret(text):
    with focused(TextArea(text, caret=33, width=320, height=240)) as stage:
        stage.dispatch(cp.TextEvent("x"))
        stage.update()
        assert stage.stats.pixels_redrawn < 320 * 22 and stage.stats.entries_updated < 30
        assert stage.stats.pixels_copied == 0
        stage.dispatch(cp.KeyPressEvent("up"))
        stage.update()
        assert stage.stats.pixels_redrawn < 500 and stage.stats.entries_updated == 1


def test_a_key_redraws_nothing_of_the_containers_that_it_lays_out_again():
    area = TextArea(PAGE, caret=33, x_expand=True, y_expand=True)
    with cp.Stage(*SIZE, layout=cp.BinLayout(), children=[Column(Label("Notes"), Column(area))]) as stage:
        stage.key_focus = area
        stage.advance(1)
        stage.update()
        stage.dispatch(cp.TextEvent("x"))
        stage.update()
        assert stage.stats.pixels_redrawn < 320 * 22 and stage.stats.entries_updated < 30


def test_a_long_text_redraws_what_is_appended():
    log = cp.Text(PAGE, width=300, y=-290 * 17)
    with cp.Stage(*SIZE, children=[log]) as stage:
        stage.snapshot()
        log.text += "!"
        stage.snapshot()
        assert 0 < stage.stats.pixels_redrawn < 200 and stage.stats.entries_kept > 200
        stage.options = without("revisions")
        stage.snapshot()
        log.text += "!"
        stage.snapshot()
        assert stage.stats.pixels_redrawn > 20_000 and stage.stats.entries_kept == 0


def test_an_edit_compares_no_other_paragraph(monkeypatch):
    with focused(TextArea(PAGE, caret=33, width=320, height=240)) as stage:
        monkeypatch.setattr(layout, "_changed_part", None)
        stage.dispatch(cp.TextEvent("x"))
        assert stage.update()


@pytest.mark.parametrize("batched", [False, True])
def test_a_zoom_shapes_nothing_and_keeps_one_ink_for_each_line(monkeypatch, batched):
    monkeypatch.setattr(painting, "cache", painting.InkCache())
    monkeypatch.setattr(painting, "_CACHED_GLYPHS", 500)
    group = cp.Actor(children=[cp.Text(f"Label {row}", y=16 * row) for row in range(10)])
    with cp.Stage(*SIZE, children=[group], options=cp.RenderOptions(batched_text=batched)) as stage:
        stage.snapshot()
        weight = painting.cache.glyphs
        monkeypatch.setattr(shaping, "_shape", None)
        monkeypatch.setattr(blocks, "Shaped", None)
        for step in range(1, 9):
            group.scale_x = group.scale_y = 1 + step / 50
            stage.snapshot()
        assert painting.cache.glyphs == weight


@pytest.mark.parametrize(("step", "call"), [("_has_same_spaces", 0), ("_block", 1), ("_matches", 0)])
def test_an_interrupted_revision_is_finished_by_the_next_frame(monkeypatch, step, call):
    original, calls = getattr(revision, step), count()

    def interrupted(*arguments):
        if next(calls) == call:
            raise KeyboardInterrupt
        return original(*arguments)

    text = cp.Text(PAGE)
    with cp.Stage(*SIZE, children=[text]) as stage, cp.Stage(*SIZE, children=[cp.Text(PAGE[9:])]) as fresh:
        stage.snapshot()
        monkeypatch.setattr(revision, step, interrupted)
        text.text = PAGE[9:]
        with pytest.raises(KeyboardInterrupt):
            stage.snapshot()
        assert_same(stage.snapshot(), fresh.snapshot())


LOOKS = {
    "x": [0, 7, 3.5],
    "width": [300, 170],
    "height": [220, 90, None],
    "opacity": [1, 1, 0.6],
    "rotation_z": [0, 0, 4],
    "scale_x": [1, 1, 1.1],
    "color": ["black", "#00f8"],
    "background_color": ["#eee", "#fe08"],
    "text_align": ["start", "center"],
    "underline": [False, True],
    "clip_to_allocation": [False, True],
}


@pytest.mark.parametrize("seed", range(8))
def test_random_edits_leave_the_picture_of_a_fresh_scene(seed):
    rng, kind = random.Random(seed), (TextArea, cp.EditableText)[seed % 2]
    looks = {name: values[0] for name, values in LOOKS.items()}
    settings = {"scale_factor": (1, 1.5)[seed // 2 % 2], "options": replace(cp.RenderOptions(), gpu_draws=seed > 5)}

    def scene(text):
        area = kind(
            text, multiline=True, caret=0, children=[cp.Actor(x=9, width=30, height=30, background_color="red")]
        )
        for name, value in looks.items():
            setattr(area, name, value)
        stage = focused(area, **settings)
        stage.add_child(cp.Clone(area, x=200, y=120))
        return stage, area

    stage, area = scene(PAGE[: rng.choice([200, 2500])])
    keys = ["enter", "backspace", "delete", "up", "down", "left", "page-down", "end"]

    def restyle():
        name = rng.choice([*LOOKS])
        looks[name] = rng.choice(LOOKS[name])
        setattr(area, name, looks[name])

    edits = [
        lambda: stage.dispatch(cp.TextEvent(rng.choice("xj W"))),
        lambda: stage.dispatch(cp.TextEvent("wide " * 9)),
        lambda: stage.dispatch(cp.KeyPressEvent(rng.choice(keys))),
        lambda: stage.dispatch(cp.KeyPressEvent(rng.choice(keys), modifiers={"shift"})),
        lambda: area._scroll_by(0, rng.choice([-30, 17])),
        area.undo,
        restyle,
    ]
    with stage:
        for _ in range(10):
            for _ in range(4):
                rng.choice(edits)()
                rng.choice(
                    [stage.update, stage.update, lambda: stage.render_list, lambda: stage.actor_at(5, 5), lambda: None]
                )()
            stage.advance(1)
            picture = stage.snapshot()
            other, twin = scene(area.text)
            with other:
                twin._select(area._editor.anchor, area._shown_caret())
                twin._scroll, twin._reveal = area._scroll, False
                other.snapshot()
                other.queue_redraw()
                other.options = cp.RenderOptions.reference()
                assert_same(picture, other.snapshot())
