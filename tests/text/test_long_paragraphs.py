"""An edit to a long paragraph costs what it changes, and leaves what laying the text out afresh would give."""

import random
import sys
import unicodedata
from collections import Counter
from itertools import accumulate, pairwise

import numpy as np
import pytest

import clutterpy as cp
from clutterpy.text import layout, navigation, segments, shaping
from clutterpy.text.changes import moved_spans, resolve_again
from clutterpy.text.layout import Caret, Document, Flow, Layout
from clutterpy.text.long import analysis, breaks, directions
from clutterpy.text.pairs import Pairs
from clutterpy.text.paragraph import Paragraph
from clutterpy.text.style import Style, resolve
from clutterpy.widgets import TextArea, TextField

from ..pictures import assert_same
from .conftest import ARABIC, CODER

LATIN = ["office", "AV", "To", "fi", "f", "word,", "it's", "3.5", "a-b", "(x)", " ", " ", " ", " ", "  "]
RIGHT_TO_LEFT = ["שלום", "עולם", "سلام", "لا", "ب", "أحرارًا", "١٢", "12", " ", " ", " ", "(", ")", "[", "]", "%"]
EAST_ASIAN = ["漢", "字", "漢字", "かな", "っ", "。", "、", "「", "」", "한글", "\u3000"]
ODD = [
    "क्षि",
    "हिन्दी",
    "क",
    "्",
    "ไทย",
    "น้ำ",
    CODER,
    "🇩🇪",
    "🇩",
    "\u0301",
    "\u200d",
    "\u200b",
    "\t",
    "\0",
    "\ud800",
    "\xa0",
    '"',
]
CONTROLS = ["\u202b", "\u202c", "\u202c", "\u202d", "\u2066", "\u2067", "\u2068", "\u2069", "\u2069", "\u200f"]
# Stretches over which a change carries further than the first margin.
RUNS = [each * 90 for each in ("f", "ب", "1", " ", "\u200b", "🇩", "\u0301", "AV", ".")]
ALPHABETS = [
    LATIN,
    LATIN + RIGHT_TO_LEFT,
    RIGHT_TO_LEFT,
    EAST_ASIAN,
    LATIN + RIGHT_TO_LEFT + EAST_ASIAN + ODD,
    LATIN * 3 + RIGHT_TO_LEFT * 2 + CONTROLS + ["\t"],
    LATIN * 2 + ODD + RUNS + ["ש"],
    ["1", "23", " ", ".", "\t"] * 40 + ["a", "ש", "क"],
]
LOOKS = [
    {"font_size": 19},
    {"font_weight": "bold"},
    {"color": "red", "underline": True},
    {"letter_spacing": 1.5},
    {"rise": 0.25, "background_color": "#fe0"},
    {"font_family": "monospace"},
]


@pytest.fixture(autouse=True)
def lit_carets(monkeypatch):
    monkeypatch.setattr(cp.EditableText, "caret_blinks", False)


def some_text(rng, alphabet, length):
    text = ""
    while len(text) < length:
        text += rng.choice(alphabet)
    return text


def some_spans(rng, length, number):
    starts = (rng.randrange(length) for _ in range(number))
    return tuple(cp.Span(start, start + rng.choice([1, 7, 30, 400]), **rng.choice(LOOKS)) for start in starts)


def some_edit(rng, text, alphabet):
    """Start, end and what to put there."""
    if "\n" in text and rng.random() < 0.3:
        return text.index("\n"), text.index("\n") + 1, rng.choice(["", "", rng.choice(alphabet)])
    start = rng.choice([0, len(text), *(rng.randint(0, len(text)) for _ in range(5))])
    end = min(start + rng.choice([0, 0, 0, 1, 1, 3, 60]), len(text))
    return start, end, "\n" if rng.random() < 0.08 else some_text(rng, alphabet, rng.choice([0, 1, 1, 1, 40]))


def laid_out(made, text, spans, style, rtl, flow):
    made.document.update(text, spans, style, rtl)
    made.update(flow)
    made.box_width = flow.width or made.width
    return made


def described(made, offsets):
    """All that can be seen of a layout, as a list of numbers."""
    numbers = [made.width, made.height, made.line_count]
    for placed in made.lines():
        line = placed.line
        numbers += [*placed[1:], line.start, line.end, line.width, line.ascent, line.descent, line.rtl]
        numbers += [number for cell in line.cells for number in cell]
        for run in line.runs:
            pens = np.cumsum([run.x, *run.advances])[:-1] + run.x_offsets
            look = hash((run.item.font, run.item.style, run.item.script or "Latn", run.item.level)) % 1000
            for glyph in zip(run.glyphs, pens, run.y_offsets, strict=True):
                numbers += [*glyph, look]
    for offset, other in pairwise(offsets):
        for caret in (Caret(offset), Caret(offset, True)):
            x, top, height = made.caret_place(caret)
            numbers += [x, top, height, *made.caret_at(x + 0.123, top + 1)]
            numbers += [*navigation.sideways(made, caret, True), *navigation.sideways(made, caret, False)]
        numbers += [number for box in made.rectangles(*sorted((offset, other))) for number in box]
    return numbers


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.slow
def test_random_edits_give_the_layout_of_a_fresh_text_and_of_the_way_for_short_ones(monkeypatch, seed):
    rng, alphabet = random.Random(seed), ALPHABETS[seed % len(ALPHABETS)]
    text = some_text(rng, alphabet, 900)
    spans = some_spans(rng, len(text), rng.choice([0, 0, 3, 20]))
    style, rtl = Style(font_size=rng.choice([14, 13.3])), rng.choice([None, None, None, False, True])
    wrap = rng.choice([cp.Wrap.WORD, cp.Wrap.WORD, cp.Wrap.CHAR])
    flow = Flow(rng.choice([45, 150, 400]), wrap=wrap, justify=rng.random() < 0.4, line_spacing=rng.choice([1, 1.5]))
    flow = Flow() if seed % 3 == 2 else flow
    edited = Layout(Document())
    for _ in range(6):
        for _ in range(4):
            monkeypatch.setattr(layout, "LONG", 100)
            laid_out(edited, text, spans, style, rtl, flow)
            start, end, inserted = some_edit(rng, text, alphabet)
            text, spans = text[:start] + inserted + text[end:], moved_spans(spans, start, end, len(inserted))
        offsets = [0, *rng.choices(segments.graphemes(text), k=3), len(text)]
        given = text, spans, style, rtl, flow
        found = described(laid_out(edited, *given), offsets)
        assert found == described(laid_out(Layout(Document()), *given), offsets)
        monkeypatch.setattr(layout, "LONG", sys.maxsize)
        expected = described(laid_out(Layout(Document()), *given), offsets)
        np.testing.assert_allclose(found, expected, rtol=0, atol=1e-8)


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_among_spaces_and_marks_break_the_lines_of_a_short_paragraph(monkeypatch, seed):
    monkeypatch.setattr(layout, "LONG", 10)
    rng, alphabet = random.Random(seed), ["ab", "W", "漢", "。", "-", "\u0301", "\t", " ", " ", " " * 25]
    for _ in range(10):
        text, edited = " " * rng.choice([0, 40]) + some_text(rng, alphabet, 100), Layout(Document())
        flow = Flow(rng.choice([0, 30, 80]), wrap=rng.choice([cp.Wrap.WORD, cp.Wrap.CHAR]))
        for _ in range(10):
            start = rng.randint(0, len(text))
            text = text[:start] + rng.choice(["", *alphabet]) + text[start + rng.randrange(3) :]
            found = [each.line for each in laid_out(edited, text, (), Style(), None, flow).lines()]
            expected = Paragraph(text, ((len(text), Style()),), None).wrapped(flow.width, flow.wrap, False)
            assert [(line.end, line.width) for line in found] == [(line.end, line.width) for line in expected]


@pytest.mark.parametrize("seed", range(6))
def test_random_typing_leaves_the_picture_of_the_way_for_short_texts(monkeypatch, seed):
    rng, alphabet = random.Random(seed), ALPHABETS[(1, 4, 2)[seed % 3]]
    text = some_text(rng, alphabet, 2500)
    looks = {"multiline": seed % 2 == 0, "width": 300, "height": 120, "text_align": rng.choice(["start", "justify"])}
    looks |= {"rotation_z": rng.choice([0, 3]), "underline": seed > 2}
    area = cp.EditableText(text, spans=some_spans(rng, len(text), 40), **looks)
    keys = ["backspace", "delete", "left", "right", "up", "down", "ctrl+left", "home"]
    with cp.Stage(320, 140, children=[area]) as stage:
        stage.key_focus = area
        for _ in range(4):
            area.caret = rng.choice([0, rng.randrange(len(area.text)), len(area.text)])
            for _ in range(5):
                stage.dispatch(cp.TextEvent(rng.choice(alphabet)))
                *modifiers, key = (rng.choice(["", "shift+"]) + rng.choice(keys)).split("+")
                stage.dispatch(cp.KeyPressEvent(key, modifiers=modifiers))
                stage.update()
            twin = cp.EditableText(area.text, spans=area.spans, **looks)
            with monkeypatch.context() as patch, cp.Stage(320, 140, children=[twin]) as other:
                patch.setattr(layout, "LONG", sys.maxsize)
                other.key_focus = twin
                twin._select(area._editor.anchor, area._shown_caret())
                twin._scroll, twin._reveal = area._scroll, False
                expected = other.snapshot()
            assert_same(stage.snapshot(), expected)


@pytest.mark.parametrize("seed", range(4))
def test_levels_after_random_edits_are_those_of_the_whole_text(seed):
    rng = random.Random(seed)
    alphabet = [*"aaab  שש ب1١,%\t\u0301\xad", *"()()[]\u2329\u3009", *CONTROLS * (seed % 2)]
    for _ in range(60):
        text, rtl = some_text(rng, rng.sample(alphabet, 14), 50), rng.choice([None, False, True])
        text = rng.choice(["", "", "", "(" * 61, "\u2067" * 58]) + text
        ways = directions.resolve(text, rtl)
        for _ in range(12):
            start = rng.randint(0, len(text))
            tail = max(len(text) - start - rng.choice([0, 0, 1, 2]), 0)
            new = text[:start] + some_text(rng, alphabet, rng.randrange(3)) + text[len(text) - tail :]
            found, expected = directions.revise(ways, text, new, rtl, start, tail, False), directions.resolve(new, rtl)
            assert (found is None) == (expected.rtl != ways.rtl), ascii((text, new))
            text, ways = new, found[0] if found else expected
            assert ways.levels.tolist() == expected.levels.tolist(), ascii(text)


def test_the_brackets_are_those_that_the_bidi_library_pairs():
    marks = [chr(code) for code in range(0x10000) if unicodedata.category(chr(code)) in ("Ps", "Pe")]
    for index, opening in enumerate(marks):
        for closing in marks[max(index - 3, 0) : index + 4]:
            text = f"aש{opening}ש{closing}a"
            paired = segments.bidi_levels(text, None)[1][4] == 1
            assert len(directions._pairs(text)) == paired, ascii(text)


def test_the_breaks_that_are_decided_in_bulk_agree_with_those_found_one_by_one():
    rng = random.Random(1)
    alphabet = [*"".join(LATIN + RIGHT_TO_LEFT + EAST_ASIAN + ODD).replace("\ud800", ""), *"!?;:$/\u037e…—"]
    for _ in range(60):
        text = some_text(rng, alphabet, 16)
        answers = breaks.opportunities(np.array([*map(ord, text)], np.uint32))
        for offset in np.flatnonzero(answers != breaks.UNKNOWN).tolist():
            assert (segments.last_break(text, 0, offset) == offset) == (answers[offset] == breaks.YES), ascii(text)


def test_graphemes_and_words_near_an_offset_are_those_of_the_whole_text(monkeypatch):
    monkeypatch.setattr(segments, "_NEAR", 1)
    rng = random.Random(2)
    for _ in range(40):
        text = some_text(rng, [*LATIN, *ODD, *EAST_ASIAN, "\r\n", "🇩" * 9, "\u0600", "\u1100", "\u1161", "'", "."], 60)
        stops, words = list(segments.graphemes(text)), segments.words(text)
        for offset in range(len(text) + 1):
            near = segments.graphemes_near(text, offset)
            assert near == stops[stops.index(near[0]) :][: len(near)], ascii(text)
            assert near[0] <= offset and (near[-1] > offset or near[-1] == len(text))
            found = segments.words_near(text, offset)
            assert found == words[words.index(found[0]) :][: len(found)], ascii(text)
            before = [word for word in words if word[2] and word[0] < offset]
            after = [word for word in words if word[2] and word[1] > offset]
            assert {*before[-1:], *after[:1]} <= {*found}


def test_spans_that_are_resolved_again_give_the_styles_of_fresh_ones():
    rng = random.Random(3)
    for _ in range(40):
        length, spans = 60, some_spans(rng, 70, 14)
        runs = resolve(length, Style(), spans)
        for _ in range(10):
            start, inserted = rng.randint(0, length), rng.randrange(3)
            end = min(start + rng.choice([0, 0, 1, 2, 60]), length)
            old, length = spans, length + inserted - (end - start)
            spans = moved_spans(spans, start, end, inserted) if rng.random() < 0.9 else spans
            runs = resolve_again(runs, old, length, Style(), spans)
            assert runs == resolve(length, Style(), spans)


def prose(words, length, separator=" "):
    return separator.join(random.Random(5).choices(words, k=length))[:length]


ENGLISH = "the quick (brown) fox, jumps over a lazy dog. Officially it's well-known".split()  # noqa: SIM905
CASES = {
    "latin": lambda length: (prose(ENGLISH, length), "x", {}),
    "one word": lambda length: ("a" * length, "x", {}),
    "repeated": lambda length: ("word " * (length // 5), "wide", {"text_align": "justify"}),
    "ideographs": lambda length: (prose("漢字文章日本語", length, ""), "字", {}),
    "arabic": lambda length: (prose(ARABIC.split(), length), "ب", {}),
    "mixed in brackets": lambda length: (f"a ({prose([*ENGLISH, 'שלום', 'हिन्दी', '12'], length)}) {'b ' * 9}", "x", {}),
    "spans and tabs": lambda length: (
        prose([*ENGLISH, "\t"], length),
        "x",
        {"spans": [cp.Span(start, start + 9, color="red") for start in range(0, length - 9, 100)]},
    ),
}


# For comparison, a key in 200 characters of prose takes about 2,000 calls and shapes 650 characters.
MOST = {"_shape": 400, "itemize": 100, "graphemes": 350, "words": 200, "bidi_levels": 20, "_breaks": 140}
MOST |= {"calls": 3500, "lines": 16_000}


@pytest.fixture
def counts(monkeypatch):
    """The characters that each stage of layout is given."""
    found = Counter()

    def count(module, name):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda text, *rest: found.update({name: len(text)}) or original(text, *rest))

    for name in ("graphemes", "words", "bidi_levels", "_breaks"):
        count(segments, name)
    for name in ("_shape", "itemize"):
        count(shaping, name)
    look_up = Pairs.shape
    monkeypatch.setattr(
        Pairs, "shape", lambda self, texts: found.update(_shape=len("".join(texts))) or look_up(self, texts)
    )
    return found


def cost(stage, event, counts):
    """The counts for an event and its frame, with the toolkit's Python calls and the lines run in the text package."""
    calls = lines = 0

    def trace(frame, kind, _):
        nonlocal calls, lines
        module = frame.f_globals.get("__name__", "")
        calls += kind == "call" and module.startswith(("clutterpy", "renderlist"))
        lines += kind == "line"
        return trace if module.startswith("clutterpy.text") else None

    counts.clear()
    before = sys.gettrace()
    sys.settrace(trace)
    try:
        stage.dispatch(event)
        stage.update()
    finally:
        sys.settrace(before)
    return {**counts, "calls": calls, "lines": lines}


@pytest.mark.parametrize("length", [10_000, 100_000])
@pytest.mark.parametrize("kind", [TextArea, TextField])
@pytest.mark.parametrize("case", CASES)
@pytest.mark.slow
def test_a_key_costs_the_same_at_any_length(counts, case, kind, length):
    text, typed, properties = CASES[case](length)
    area = kind(text, width=300, height=100, **properties)
    keys = [cp.KeyPressEvent(key) for key in ("left", "right", "down", "up", "backspace")]
    with cp.Stage(300, 100, children=[area]) as stage:
        stage.key_focus = area
        for caret in (0, len(text) // 2, len(text)):
            area.caret = caret
            stage.advance(1)
            stage.update()
            stage.dispatch(cp.TextEvent(typed))  # rasterises its glyphs
            stage.update()
            for event in (cp.TextEvent(typed), *keys, cp.KeyPressEvent("left", modifiers={"ctrl"})):
                if case in ("one word", "ideographs") and "ctrl" in getattr(event, "modifiers", ()):
                    continue  # the word is the whole text
                found = cost(stage, event, counts)
                assert {name: number for name, number in found.items() if number > MOST[name]} == {}, (caret, event)


@pytest.mark.parametrize("case", ["latin", "ideographs", "arabic"])
def test_splitting_and_joining_a_paragraph_shape_only_the_seam(counts, case):
    with cp.Stage(300, 100, children=[area := TextArea(CASES[case](20_000)[0], width=300, height=100)]) as stage:
        stage.key_focus, area.caret = area, 9000
        stage.update()
        for key, paragraphs in (("enter", 2), ("backspace", 1)):
            found = cost(stage, cp.KeyPressEvent(key), counts)
            assert found["_shape"] < 600 and found.get("itemize", 0) < 200 and found.get("bidi_levels", 0) < 50
            assert len(area._placed()[0].document.paragraphs) == paragraphs


def test_a_letter_that_turns_the_paragraph_round_moves_all_of_it():
    area = cp.EditableText("12 " * 200 + ARABIC * 20, multiline=True, width=200, caret=0)
    assert area.range_rectangles(0, 2)[0][0] > 150
    area.insert("a")
    assert area.range_rectangles(0, 3)[0][0] == 0 and not area._placed()[0].line_at(1e6).line.rtl


def test_lines_that_fit_by_a_rounding_error_break_as_in_a_fresh_text():
    """Ten of these characters are as wide as the line and its slack, so each break depends on how sums round."""
    flow, edited = Flow(100, wrap=cp.Wrap.CHAR), Layout(Document())
    for text in accumulate("i.m", lambda text, letter: letter + text, initial="—" * 3000):
        given = text, (), Style(font_size=10.001), None, flow
        found = [placed.line.end for placed in laid_out(edited, *given).lines()]
        short = Paragraph(text, ((len(text), given[2]),), None)
        assert found == [line.end for line in short.wrapped(100, cp.Wrap.CHAR, False)]
        assert {9, 10} <= {*np.diff(found)}


def test_plain_paragraphs_that_are_only_measured_are_not_analysed(monkeypatch):
    monkeypatch.setattr(analysis, "Run", None)
    assert cp.Text("\n".join([prose(ENGLISH, 3000)] * 3)).height == 3 * 17
