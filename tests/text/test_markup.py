import random

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

import clutterpy as cp
from clutterpy.text.markup import parse_font_name, parse_markup
from clutterpy.text.style import Style, resolve

from ..pictures import assert_color, assert_same
from .conftest import ink_box, picture

PIECES = [
    "<b>",
    "</b>",
    "<sup>",
    "</sup>",
    "<span",
    "</span>",
    ">",
    "<",
    "&",
    ";",
    "&#",
    "&#x",
    "&amp;",
    "a",
    " ",
    "\n",
]
PIECES += [
    " size=",
    " font=",
    " weight=",
    " color=",
    " letter_spacing=",
    "'",
    '"',
    "12",
    "px",
    "%",
    "-",
    ".",
    "9" * 400,
    "²",
]
VALUES = st.lists(
    st.sampled_from(["12", "px", "%", "-", ".", "9" * 400, "²", "٣", "#", "rgb(", ")", " ", "bold", "&"]), max_size=4
)
NAMES = st.sampled_from(["size", "font", "weight", "color", "letter_spacing", "style", "face", "underline", "other"])
SPANS = st.builds(lambda name, value: f"<span {name}='{''.join(value)}'>x</span>", NAMES, VALUES)


@seed(4)
@settings(max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | SPANS | st.text(max_size=2), max_size=8).map("".join) | SPANS)
def test_markup_is_read_or_raises_our_error(markup):
    try:
        text, spans = parse_markup(markup)
    except cp.MarkupError:
        return
    assert all(0 <= span.start < span.end <= len(text) for span in spans)


@seed(4)
@settings(max_examples=60, deadline=None, database=None)
@given(st.text("<>&;'\"#ab /\n\0é"))
def test_escaped_text_stays_text(text):
    escaped = cp.escape_markup(text)
    found, spans = parse_markup(f"<span face='{escaped}'>.{escaped}</span>")
    assert (found, spans[0].font_family) == ("." + text, text)


def test_tags_become_spans_and_plain_text_does_not():
    text = cp.Text(markup="a <b>b <span foreground='red' size=\"9pt\">&lt;&#x63;</span></b>")
    assert text.text == "a b <c"
    assert text.spans == (cp.Span(2, 6, font_weight="bold"), cp.Span(4, 6, color="red", font_size=12))
    text.text = "<b>&amp;"
    assert (text.text, text.spans) == ("<b>&amp;", ())


@pytest.mark.parametrize(
    ("markup", "message"),
    [
        ("ab <b>c", "character 3.*never closed"),
        ("<b><i></b>", "expected </i>"),
        ("1 < 2", "&lt;"),
        ("this & that", "&amp;"),
        ("<span colour='red'></span>", "did you mean 'color'"),
        ("<span size='14'></span>", "14px"),
        ("<b>" * 101, "100 deep"),
    ],
)
def test_errors_say_what_and_where(markup, message):
    with pytest.raises(cp.MarkupError, match=message):
        cp.Text(markup=markup)


def test_font_names():
    expected = {"font_family": "DejaVu Sans", "font_weight": 700, "italic": True, "font_size": 16}
    assert parse_font_name("DejaVu Sans Bold Italic 12") == expected
    assert parse_font_name("Arial Black, 10px") == {"font_family": "Arial Black", "font_size": 10}
    text = cp.Text("a", font_name="Mono Bold 20px", font_size=30)
    assert (text.font_family, text.font_weight, text.font_size) == ("Mono", 700, 30)


def test_spans_are_drawn():
    whole = cp.Text("ab\ncd", font_weight=700, color="red", underline=True, font_size=28)
    spanned = cp.Text(markup="<b><u><span color='red' size='200%'>ab\ncd</span></u></b>")
    assert_same(picture(spanned), picture(whole))
    assert_color(picture(cp.Text(markup="<span background='lime'>   </span>x"))[:17, :13], "lime")
    raised, lowered = (cp.Text(markup=f" <{tag}>x</{tag}>") for tag in ("sup", "sub"))
    above, below = raised.baseline, lowered.baseline
    assert ink_box(picture(raised))[3] < above - 3 and ink_box(picture(lowered))[3] > below + 1


def test_a_colour_span_leaves_arabic_joined():
    assert_same(picture(cp.Text("بببب", spans=[cp.Span(1, 2, color="#000001")])), picture(cp.Text("بببب")), 2)


def test_overlapping_spans_apply_in_their_order():
    choose = random.Random(4)
    for _ in range(100):
        ends = [sorted(choose.choices(range(14), k=2)) for _ in range(5)]
        spans = [cp.Span(start, end, font_size=size) for size, (start, end) in enumerate(ends)]
        runs = resolve(12, Style(), spans)
        for offset in range(12):
            expected = [14, *(span.font_size for span in spans if span.start <= offset < span.end)][-1]
            assert next(style for end, style in runs if end > offset).font_size == expected


def test_a_misspelt_keyword_of_a_span_gets_a_suggestion():
    with pytest.raises(cp.UnknownPropertyError, match="did you mean 'color'"):
        cp.Span(0, 1, colour="red")
