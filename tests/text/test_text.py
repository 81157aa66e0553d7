"""The Text actor's size, lines and properties."""

import gc
import shutil
import warnings
import weakref

import pytest

import clutterpy as cp
from clutterpy.text import fonts, shaping
from clutterpy.text.style import Style

from ..pictures import assert_same
from .conftest import FONTS, ink_box, lines_of, picture

FOX = "The quick brown fox jumps over the lazy dog"


def test_the_line_box_is_whole_pixels_with_the_baseline_at_the_ascent():
    text = cp.Text("HHH", font_size=15)
    assert (text.width, text.height, text.baseline) == (34, 18, 14)
    assert ink_box(picture(text))[3] == 14
    assert (cp.Text("").width, cp.Text("").height) == (0, 17)


@pytest.mark.parametrize("style", [{}, {"font_weight": "bold"}, {"italic": True, "font_size": 31.5}])
def test_the_quick_measure_equals_the_full_one(style):
    quick, full = cp.Text(FOX, **style), cp.Text(FOX, font_family="DejaVu Sans", **style)
    assert quick.allocation == full.allocation
    assert quick._layouts is None and full._layouts is not None


@pytest.mark.parametrize("weight", [400, 700])
def test_the_bundled_fonts_can_be_measured_a_word_at_a_time(weight):
    item = shaping.plain_item(Style(font_size=1, font_weight=weight))
    characters = list(map(chr, range(32, 127)))
    for text in (*(f"{each} {each} " for each in characters), "".join(characters), "f i  AV office"):
        assert shaping.word_widths(item.font).measure(text) == shaping.plain_width(text, item)


def test_every_kind_of_newline_gives_the_same_picture():
    clean = picture(cp.Text("a\nb\n\nc"))
    for newline in ("\r\n", "\r", "\u2028"):
        assert_same(picture(cp.Text("\ufeff" + "a\nb\n\nc".replace("\n", newline))), clean)
    assert cp.Text("a\n").line_count == 2


def test_wrapping_follows_the_width():
    text = cp.Text(FOX, wrap=True)
    assert text.line_count == 1
    text.width = 120
    assert lines_of(text) == ["The quick brown ", "fox jumps over ", "the lazy dog"]
    assert text.height == 3 * 17
    text.wrap = "char"
    assert lines_of(text)[1] == "fox jumps over t"
    text.line_spacing = 2
    assert text.height == 3 * 34
    assert lines_of(cp.Text("a mmmmmm", wrap=True, width=45)) == ["a ", "mmm", "mmm"]


def test_a_layout_can_narrow_text_that_wraps_or_elides():
    wrapped, elided = cp.Text(FOX, wrap=True), cp.Text(FOX, ellipsize=True)
    column = cp.Actor(width=120, layout=cp.BoxLayout(orientation="vertical"), children=[wrapped, elided])
    assert (wrapped.width, wrapped.height, elided.width, column.height) == (120, 51, 120, 68)
    assert elided.is_truncated and not wrapped.is_truncated


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({"ellipsize": "end"}, "The quick bro…"),
        ({"ellipsize": "start"}, "…r the lazy dog"),
        ({"ellipsize": "middle"}, "The qu…zy dog"),
        ({"ellipsize": True, "wrap": True, "max_lines": 2}, "The quick\nbrown fox ju…"),
        ({"ellipsize": True, "wrap": True, "height": 40}, "The quick\nbrown fox ju…"),
        ({"wrap": True, "max_lines": 1}, "The quick"),
    ],
)
def test_what_does_not_fit_gives_way(options, shown):
    text = cp.Text(FOX, width=112, **options)
    assert text.is_truncated
    assert_same(picture(text), picture(cp.Text(shown)))


def test_alignment_follows_the_paragraph_and_padding():
    def edges(text, **properties):
        left, _, right, _ = ink_box(picture(cp.Text(text, width=200, **properties)))
        return left, 200 - right

    assert edges("abc")[0] <= 1 and edges("אבג")[1] <= 1
    assert edges("abc", text_align="end")[1] <= 1 and edges("אבג", text_align="left")[0] <= 1
    assert edges("abc", text_direction="rtl")[1] <= 1 and edges("אבג", text_direction="ltr")[0] <= 1
    assert edges("HH", text_align="center") == (pytest.approx(90, abs=1),) * 2
    assert edges("abc", padding=20)[0] == edges("abc")[0] + 20
    assert max(edges(FOX, wrap=True, text_align="justify", max_lines=1)) <= 2
    mirrored = cp.Actor(text_direction="rtl", children=[cp.Text("abc", width=200)])
    assert ink_box(picture(mirrored))[2] >= 199


def test_tabs_line_up_and_letters_spread():
    text = cp.Text("i\tx\nm\tx")
    assert text.range_rectangles(2, 3)[0][0] == pytest.approx(text.range_rectangles(6, 7)[0][0])
    assert cp.Text("HHHH", letter_spacing=5).width == cp.Text("HHHH").width + 20


CHANGES = {
    "text": "Other", "color": "red", "font_family": "monospace", "font_size": 20, "font_weight": 700, "italic": True,
    "underline": True, "strikethrough": True, "letter_spacing": 2, "line_spacing": 1.5, "wrap": True, "max_lines": 1,
    "ellipsize": True, "text_align": "right", "text_direction": "rtl", "spans": [cp.Span(1, 5, color="blue")],
    "padding": 4,
}  # fmt: skip


def test_changing_any_property_equals_starting_with_it(stage):
    start = {"text": FOX + "\nagain", "width": 150, "background_color": "#ddd"}
    for name, value in CHANGES.items():
        stage.add_child(text := cp.Text(**start))
        before = stage.snapshot()
        setattr(text, name, value)
        after = stage.snapshot()
        text.destroy()
        stage.add_child(text := cp.Text(**start | {name: value}))
        assert (after != before).any(), name
        assert_same(after, stage.snapshot())
        text.destroy()


@pytest.mark.parametrize(
    "bad",
    [
        {"text": 3}, {"text": "x" * 10_000_001}, {"font_size": -1}, {"font_size": 1e9}, {"font_weight": "blod"},
        {"wrap": "words"}, {"max_lines": 0}, {"spans": ["b"]}, {"line_spacing": 0}, {"markup": "<b>"}, {"font_name": 3},
    ],
)  # fmt: skip
def test_a_bad_value_changes_nothing(bad):
    text = cp.Text("kept")
    width = text.width
    with pytest.raises(cp.InvalidValueError):
        setattr(text, *bad.copy().popitem())
    assert (text.text, text.width) == ("kept", width)


def test_texts_are_freed(stage):
    stage.add_child(group := cp.Actor(children=[cp.Text("שלום"), cp.EditableText("abc")]))
    stage.key_focus = group.children[1]
    stage.snapshot()
    references = [weakref.ref(child) for child in group.children]
    group.destroy()
    stage.snapshot()
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_a_missing_family_warns_once_and_falls_back():
    with pytest.warns(cp.FontWarning, match="'DejaVu Snas'.*did you mean 'DejaVu Sans'"):
        width = cp.Text(FOX, font_family="DejaVu Snas").width
    with warnings.catch_warnings(action="error"):
        assert cp.Text(FOX, font_family="DejaVu Snas", italic=True).width == width == cp.Text(FOX).width
        assert cp.Text("ii", font_family="Nowhere, 'monospace'").width == cp.Text("mm", font_family="mono").width


def test_system_fonts_are_found_by_family_and_coverage_unless_switched_off(monkeypatch, tmp_path):
    (tmp_path / "deep").mkdir()
    shutil.copy(FONTS / "LohitDevanagari-subset.ttf", tmp_path / "deep" / "Lohit.TTF")
    (tmp_path / "broken.ttf").write_bytes(b"not a font")
    (tmp_path / "gone.ttf").symlink_to(tmp_path / "nothing")
    loaded = picture(cp.Text("हिन्दी"))
    monkeypatch.setattr(fonts, "_system_folders", lambda: [tmp_path])
    monkeypatch.setattr(fonts, "_system_faces", fonts._system_faces.__wrapped__)
    fonts._loaded.clear()
    fonts._changed()
    assert cp.font_families() == ["DejaVu Sans", "DejaVu Sans Mono", "Inter"]
    with cp.Stage(200, 150, children=[cp.Text("हिन्दी")]) as stage:
        assert (stage.snapshot() != loaded).any()
        assert cp.use_system_fonts(True) is False
        assert_same(stage.snapshot(), loaded)
    assert "Lohit Devanagari" in cp.font_families()
    assert fonts.font_stack("lohit devanagari", 400, False).primary.face.families[0] == "Lohit Devanagari"


def test_weights_take_the_nearest_face_and_missing_styles_are_made_up():
    regular, bold = (picture(cp.Text(FOX, font_weight=weight)) for weight in (400, 700))
    assert_same(picture(cp.Text(FOX, font_weight="medium")), regular)
    assert_same(picture(cp.Text(FOX, font_weight="semi-bold")), bold)
    thin, thick = (cp.Text("mono", font_family="monospace", font_weight=weight) for weight in (400, 700))
    assert thin.width == thick.width and picture(thick).sum() < picture(thin).sum()
    upright, slanted = (ink_box(picture(cp.Text("l", font_size=100, italic=italic))) for italic in (False, True))
    assert slanted[2] - upright[2] == pytest.approx(15, abs=1)


@pytest.mark.parametrize("length", [None, 0, 900, 30_000])
def test_a_missing_or_truncated_font_file_is_named(tmp_path, length):
    if length is not None:
        (tmp_path / "bad.ttf").write_bytes((FONTS / "LohitDevanagari-subset.ttf").read_bytes()[:length])
    with pytest.raises(cp.InvalidValueError, match=r"bad\.ttf"):
        cp.load_font(tmp_path / "bad.ttf")


@pytest.mark.parametrize("wrap", [False, True])
def test_a_label_with_a_limit_on_its_lines_is_measured_without_a_layout(wrap):
    label = cp.Text("A cell of a table", max_lines=1, ellipsize=True, wrap=wrap)
    size = label.width, label.height
    assert label._layouts is None
    assert size == cp.Text(label.text, font_family="sans-serif").content_size(None, None)
    label.width = 40
    assert label.height == size[1] and label.is_truncated
