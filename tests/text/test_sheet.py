"""A text area keeps each line in a marker of its own, and looks as it does when it paints them all in one."""

import gc
import random
import weakref
from dataclasses import replace

import pytest

import clutterpy as cp
from clutterpy.widgets import TextArea, TextField

from ..pictures import assert_same, without

PAGE = "\n".join(
    f"{line}: the quick brown fox jumps over שלום and the lazy dog"[: 9 + line * 7 % 50] for line in range(99)
)
SPANS = [cp.Span(20, 90, background_color="#fc0", underline=True), cp.Span(70, 130, color="red", font_scale=1.3)]


@pytest.fixture(autouse=True)
def lit_carets(monkeypatch):
    monkeypatch.setattr(cp.EditableText, "caret_blinks", False)


def wheel(stage, dy, dx=0):
    stage.dispatch(cp.ScrollEvent(100, 60, dx=dx, dy=dy))


def test_a_scroll_copies_pixels_and_records_only_the_new_lines():
    with cp.Stage(400, 400, children=[TextArea(PAGE, width=400, height=400)]) as stage:
        for _ in range(3):
            stage.update()
            wheel(stage, 20)
        stage.update()
        assert stage.stats.pixels_copied > 300 * 300 and stage.stats.pixels_redrawn < 400 * 130
        assert stage.stats.actors_recorded <= 2


def test_a_key_records_its_line_and_the_caret():
    with cp.Stage(400, 400, children=[area := TextArea(PAGE, width=400, height=400, caret=30)]) as stage:
        stage.key_focus = area
        stage.advance(1)
        stage.update()
        stage.dispatch(cp.TextEvent("x"))
        stage.update()
        assert (stage.stats.actors_recorded, stage.stats.actors_laid_out) == (2, 0)


LOOKS = {
    "x": [0, 7, 3.5],
    "width": [300, 170],
    "height": [220, 90.5, 4000],
    "opacity": [1, 0.6],
    "scale_x": [1, 1.1],
    "color": ["black", "#00f8"],
    "background_color": ["#eee", "#fe08", "transparent"],
    "text_align": ["start", "center", "justify"],
    "wrap": [True, False],
    "line_spacing": [1, 0.7],
    "clip_to_allocation": [False, True],
    "shadow_color": ["#0008"],
}


@pytest.mark.parametrize("seed", range(8))
def test_random_edits_and_scrolls_have_the_pixels_of_one_recording(seed):
    def play(options):
        rng, area = random.Random(seed), TextArea(PAGE[: (900, None)[seed % 2]], spans=SPANS, width=300, height=220)
        keys = ["enter", "backspace", "up", "down", "left", "page-down", "page-up", "end"]

        def restyle():
            setattr(area, name := rng.choice([*LOOKS]), rng.choice(LOOKS[name]))

        def toggle_child():
            box = cp.Actor(x=9, width=30, height=30, background_color="red")
            area.children[0].destroy() if area.children else area.add_child(box)

        edits = [
            lambda: stage.dispatch(cp.TextEvent(rng.choice(["x", " W", "wide " * 9]))),
            lambda: stage.dispatch(cp.KeyPressEvent(rng.choice(keys), modifiers=rng.choice([(), {"shift"}]))),
            lambda: wheel(stage, rng.choice([-31, 17, 8.25, 150]), rng.choice([0, 0, 11])),
            restyle,
        ]
        with cp.Stage(320, 240, children=[area], options=options, scale_factor=(1, 1.5, 2, 1.25)[seed // 2]) as stage:
            stage.key_focus, area.caret = area, 40
            for _ in range(30):
                rng.choice(edits * 6 + [toggle_child])()
                stage.advance(1)
                yield stage.snapshot()

    for sheet, whole in zip(list(play(cp.RenderOptions())), list(play(without("revisions"))), strict=True):
        assert_same(sheet, whole)


def test_lines_whose_glyphs_left_the_atlas_are_recorded_again():
    options = replace(cp.RenderOptions(), atlas_size=128)
    with cp.Stage(200, 150, children=[area := TextArea(PAGE, width=200, height=150)], options=options) as stage:
        before, scrapped = stage.snapshot(), 0
        area.x = 500
        stage.add_child(other := cp.Text("ABCDEFGHIJKLMNOP", wrap="char", width=200))
        for size in (30, 31, 32):
            other.font_size = size
            stage.update()
            scrapped += stage.stats.entries_scrapped
        other.destroy()
        area.x = 0
        assert scrapped
        assert_same(stage.snapshot(), before)


def test_an_area_moves_to_another_stage_and_is_freed():
    area = TextArea(PAGE, width=200, height=150)
    with cp.Stage(200, 150, children=[area]) as first, cp.Stage(200, 150) as second:
        before = first.snapshot()
        second.add_child(area)
        assert_same(second.snapshot(), before)
        assert len(first.render_list) == 0
        gone = weakref.ref(area)
        area.destroy()
        del area
        second.snapshot()
        gc.collect()
        assert gone() is None


def test_fields_that_were_never_touched_are_recorded_as_labels():
    def form(options):
        fields = [TextField("Name"), TextField("שלום", y=40), TextField("Too long " * 9, y=80, width=90)]
        with cp.Stage(260, 170, children=[*fields, TextField("Find", icon="search", y=120)], options=options) as stage:
            return stage.snapshot(), stage.stats.labels_batched, stage.stats.actors_recorded

    pixels, batched, recorded = form(cp.RenderOptions())
    assert_same(pixels, form(without("batched_text", "deferred_paint"))[0])
    assert (batched, recorded) == (2, 5)
