"""Labels that are recorded together look as they do when each paints itself."""

import random

import pytest

import clutterpy as cp
from clutterpy.actors import text as text_module
from clutterpy.text import blocks, fonts, glyph_table, layout, raster
from clutterpy.widgets import Button, Column, Label

from ..pictures import assert_same, without
from .conftest import ARABIC, CODER, FONTS, picture

TEXTS = [
    *("", " ", "AVA 1,234.50", "office fluff", "The quick brown fox jumps over the lazy dog", "a\tb", "two\nlines\n"),
    *("Привет, мир", "Ελληνικά 12", "café e\u0301", "שלום (abc) 12", "שלום", ARABIC, f"a {CODER} 🟥", "हिन्दी भाषा"),
    *("Lorem ipsum, " * 45, f"{ARABIC} 12 " * 10, "  a fit  " * 30, " " * 40),
]
LOOKS = {
    "font_size": [9, 13.3, 15, 70, 0],
    "font_weight": ["bold"],
    "font_family": ["monospace", "serif", "Lohit Devanagari"],
    "italic": [True],
    "color": ["crimson", "#00f8", "transparent"],
    "underline": [True],
    "strikethrough": [True],
    "letter_spacing": [1.5],
    "line_spacing": [0.8, 1.5],
    "width": [30, 61.5, 140],
    "height": [12, 40],
    "wrap": ["word", "char"],
    "ellipsize": ["start", "middle", "end"],
    "max_lines": [1, 2],
    "text_align": ["end", "center", "right", "justify"],
    "text_direction": ["ltr", "rtl"],
    "padding": [3, (1, 9.5)],
    "background_color": ["#fe08", "#dde"],
    "border_width": [2],
    "corner_radius": [5],
    "shadow_color": ["#0006"],
    "opacity": [0.5],
    "scale_x": [1.3, 3.1],
    "rotation_z": [12],
}
SPANS = [
    cp.Span(1, 4, color="green", font_weight="bold"),
    cp.Span(2, 9, background_color="#fc0", underline=True),
    cp.Span(0, 2, font_scale=1.4, rise=0.3, strikethrough=True),
]


def any_label(rng):
    looks = {name: rng.choice(values) for name, values in LOOKS.items() if rng.random() < 0.2}
    spans = rng.sample(SPANS, rng.choice([0, 0, 0, 1, 3]))
    kind = rng.choice([cp.Text, Label])
    return kind(rng.choice(TEXTS), x=rng.uniform(-20, 380), y=rng.uniform(-20, 330), spans=spans, **looks)


@pytest.mark.parametrize("seed", range(12))
def test_random_labels_have_the_pixels_of_their_paint_method(seed):
    pictures = []
    for options in (cp.RenderOptions(), without("batched_text", "fixed_sizes")):
        rng = random.Random(seed)
        labels = [any_label(rng) for _ in range(40)]
        group = cp.Actor(children=labels, text_direction="rtl" if seed % 4 == 3 else None)
        with cp.Stage(400, 300, children=[group], options=options, scale_factor=(1, 1.5, 2)[seed % 3]) as stage:
            first = stage.snapshot()
            assert bool(stage.stats.labels_batched) == options.batched_text
            for label in labels[::2]:
                label.text = rng.choice(TEXTS)
            group.y = -25
            pictures.append((first, stage.snapshot()))
    for batched, painted in zip(*pictures, strict=True):
        assert_same(batched, painted)


def test_new_labels_are_recorded_once_and_equal_ones_shaped_once(stage, monkeypatch):
    shaped, shape = [], blocks.Shaped
    monkeypatch.setattr(blocks, "Shaped", lambda texts, lines: shaped.append(texts) or shape(texts, lines))
    stage.snapshot()
    for row in range(9):
        stage.add_child(Label(f"Größe {row % 3}", y=16 * row))
    stage.snapshot()
    assert shaped == [["Größe 0", "Größe 1", "Größe 2"]]
    assert stage.stats.labels_batched == stage.stats.actors_recorded == 9


def test_a_new_scale_records_all_labels_in_one_batch(stage):
    stage.add_child(group := cp.Actor(children=[cp.Text(f"Item {row}", y=16 * row) for row in range(5)]))
    stage.snapshot()
    group.scale_x = group.scale_y = 1.5
    stage.snapshot()
    assert stage.stats.labels_batched == 5


def test_a_subclass_that_paints_or_pads_in_its_own_way_is_asked(stage):
    class Marked(Label):
        def paint(self, painter):
            painter.rectangle(0, 0, 4, 4, "red")
            super().paint(painter)

    class Indented(cp.Text):
        @property
        def content_box(self):
            return super().content_box._replace(x1=20)

    for label in (Marked("One"), Indented("Two", y=20), Label("Three", y=40, outline_width=2, outline_color="red")):
        stage.add_child(label)
    pixels = stage.snapshot()
    assert stage.stats.labels_batched == 1
    stage.options = without("batched_text")
    for label in stage.children:
        label.queue_redraw()
    assert_same(pixels, stage.snapshot())


@pytest.mark.parametrize(
    ("sides", "new", "skipped"),
    [
        ({"width": 80, "height": 20}, "שלום\nworld", True),
        ({"width": 80}, "Another line", True),
        ({"min_width": 0, "natural_width": 0, "ellipsize": True}, "Another line", True),
        ({"width": 80}, "Привет, עולם", True),
        ({"width": 80}, "हिन्दी", False),
        ({}, "98.76", True),
        ({}, "198.76", False),
        ({"width": 80}, "Two\nlines", False),
        ({"width": 80, "wrap": True}, "A line that has to wrap", False),
    ],
)
def test_a_text_that_cannot_change_the_size_lays_nothing_out(sides, new, skipped):
    def page(text):
        return Column(Label(text, **sides), Button("Below"), align="start")

    with cp.Stage(200, 150, children=[column := page("12.34")]) as stage:
        stage.snapshot()
        heard = []
        column.children[0].notify("text").connect(heard.append)
        column.children[0].text = new
        assert_same(stage.snapshot(), picture(page(new)))
        assert (stage.stats.relayouts_skipped, stage.stats.actors_laid_out == 0, heard) == (skipped, skipped, [new])


def test_a_label_out_of_view_records_only_its_bounds(stage):
    labels = [cp.Text("Before", y=100 * row) for row in range(8)]
    stage.add_child(column := cp.Actor(children=labels))
    for y in range(-600, 1, 100):
        column.y = y
        stage.snapshot()
    for label in labels:
        label.text = "After"
    stage.snapshot()
    assert (stage.stats.labels_batched, stage.stats.paints_deferred) == (3, 5)
    column.y = -700
    assert_same(stage.snapshot(), picture(cp.Text("After")))


def test_a_recorded_label_follows_a_font_that_is_loaded_later(stage, monkeypatch):
    monkeypatch.setattr(fonts, "_loaded", {})
    fonts._changed()
    with pytest.warns(cp.FontWarning):
        stage.add_child(cp.Text("12", font_family="Lohit Devanagari", font_size=30, width=60, height=50))
        before = stage.snapshot()
    cp.load_font(FONTS / "LohitDevanagari-subset.ttf")
    after = stage.snapshot()
    assert (before != after).any()
    assert_same(after, picture(cp.Text("12", font_family="Lohit Devanagari", font_size=30, width=60, height=50)))


def test_the_cache_of_blocks_is_bounded(stage, monkeypatch):
    monkeypatch.setattr(blocks, "_CACHE_BYTES", 5000)
    stage.add_child(label := cp.Text())
    for number in range(40):
        label.text = f"Größe {number}"
        stage.snapshot()
        assert 0 < len(blocks.cache) < 10


def test_new_labels_in_any_script_are_measured_together(stage, monkeypatch):
    texts = ["Привет", "שלום 12", "Ελληνικά", ARABIC, "café", "Größe"]
    expected = [cp.Text(text).allocation for text in texts]
    shaped, shape = [], blocks.Shaped
    monkeypatch.setattr(blocks, "Shaped", lambda texts, lines: shaped.append(texts) or shape(texts, lines))
    monkeypatch.setattr(layout, "paragraph", None)
    stage.add_child(group := cp.Actor(children=[cp.Text(text) for text in texts]))
    stage.snapshot()
    assert shaped == [texts] and [label.allocation for label in group.children] == expected


@pytest.mark.parametrize("wrap", ["word", "char"])
def test_a_wrapped_label_is_measured_as_its_lines_are(stage, wrap):
    for text in [*TEXTS, "word  " * 120, f"{ARABIC}\n" * 3]:
        label, twin = cp.Text(text, wrap=wrap, line_spacing=1.2), cp.Text(text, wrap=wrap, line_spacing=1.2)
        stage.add_child(label)
        for width in (0, 20, 55.5, 130, 900):
            assert label.content_size(width, None) == twin.content_size(width, None), (text, width)


def test_a_subclass_may_compute_its_text(stage):
    class Shouting(cp.Text):
        @property
        def text(self):
            return cp.Text.text.__get__(self, cp.Text).upper()

        @text.setter
        def text(self, value):
            cp.Text.text.__set__(self, value)

    stage.add_child(Shouting("quiet"))
    assert_same(stage.snapshot(), picture(cp.Text("QUIET")))


def test_a_new_text_redraws_only_the_glyphs_that_differ(stage):
    stage.add_child(label := cp.Text("Total: 1,200.50", x=10, y=10, width=180, height=60, background_color="#dde"))
    stage.snapshot()
    label.text = "Total: 1,200.75"
    pixels = stage.snapshot()
    assert stage.stats.pixels_redrawn < 30 * 20 and stage.stats.entries_kept == 14
    assert_same(pixels, picture(cp.Text(label.text, x=10, y=10, width=180, height=60, background_color="#dde")))


@pytest.mark.parametrize("seed", range(4))
def test_new_texts_under_a_scroll_or_in_a_layer_leave_no_old_pixels(seed):
    def play(options):
        rng = random.Random(seed)
        labels = [cp.Text("0", x=70 * (i % 4), y=18 * (i // 4), width=66, height=18) for i in range(100)]
        page = cp.Actor(children=[cp.Actor(children=labels)], opacity=(1, 0.7)[seed % 2])
        window = cp.Actor(width=280, height=260, clip_to_allocation=True, children=[page])
        with cp.Stage(300, 280, children=[window], options=options) as stage:
            for _ in range(10):
                for label in rng.sample(labels, rng.choice([1, 30])):
                    label.text = rng.choice(TEXTS[:12])
                page.y = rng.choice([page.y, -rng.randrange(40)])
                yield stage.snapshot()

    for revised, painted in zip(
        list(play(cp.RenderOptions())), list(play(without("batched_text", "damage"))), strict=True
    ):
        assert_same(revised, painted)


@pytest.mark.parametrize("seed", range(3))
def test_a_label_with_a_new_text_follows_every_other_change_too(seed):
    def play(options):
        rng = random.Random(seed)
        labels = [Label("0", x=100 * (i % 3), y=30 * (i // 3), width=90, height=24) for i in range(12)]
        looks = {**LOOKS, "clip_to_allocation": [True], "text_outline_width": [1, 0], "outline_width": [2, 0]}
        with cp.Stage(300, 130, children=[group := cp.Actor(children=labels)], options=options) as stage:
            for step in range(10):
                for label in labels:
                    if step % 2:
                        name = rng.choice(list(looks))
                        setattr(label, name, rng.choice(looks[name]))
                    label.text = rng.choice(TEXTS[:5])
                group.text_direction = "rtl" if step == 6 else None
                yield stage.snapshot()

    for kept, painted in zip(list(play(cp.RenderOptions())), list(play(without("batched_text"))), strict=True):
        assert_same(kept, painted)


def test_new_ascii_needs_no_block_no_format_and_no_glyph_from_python(stage, monkeypatch):
    stage.add_child(label := cp.Text("10", width=80, height=20))
    for label.text in ("01", "10"):
        stage.snapshot()
    with monkeypatch.context() as patch:
        for owner, name in ((blocks, "Shaped"), (text_module, "format_of"), (raster.cache, "strike")):
            patch.setattr(owner, name, None)
        label.text = "01"
        pixels = stage.snapshot()
    assert stage.stats.labels_batched == 1
    assert_same(pixels, picture(cp.Text("01")))


def test_unused_glyphs_stay_only_while_they_are_fewer_than_the_used_ones(stage):
    stage.add_child(label := cp.Text("abcdef"))
    counts = []
    for label.text in ("abcdef", "abcd", "a", "abcdef", ""):
        pixels = stage.snapshot()
        counts.append(stage.stats.atlas_images)
        assert_same(pixels, picture(cp.Text(label.text)))
    assert counts == [6, 6, 1, 6, 0]


def test_glyphs_that_share_a_slot_keep_their_own_pictures(stage, monkeypatch):
    def page():
        return cp.Actor(children=[cp.Text("Waltz, nymph", y=14 * row, font_size=8 + row) for row in range(6)])

    expected = picture(page())
    monkeypatch.setattr(glyph_table, "_SLOTS", 4)
    monkeypatch.setattr(glyph_table, "_MOST_STRIKES", 2)
    for _ in range(2):
        stage.add_child(group := page())
        assert_same(stage.snapshot(), expected)
        group.destroy()


def test_lines_with_an_ellipsis_are_shaped_in_two_passes(stage, monkeypatch):
    texts = [f"Привет, {word} 12 and " * 12 for word in ("σύννεφο", "ספר")]
    shaped, shape = [], blocks.Shaped
    monkeypatch.setattr(blocks, "Shaped", lambda texts, lines: shaped.append(texts) or shape(texts, lines))
    for row, text in enumerate(texts):
        stage.add_child(cp.Text(text, y=20 * row, width=150, height=20, ellipsize=True))
    pixels = stage.snapshot()
    assert len(shaped) == 2 and shaped[0] == texts
    stage.options = without("batched_text")
    for label in stage.children:
        label.queue_redraw()
    assert_same(pixels, stage.snapshot())
