"""Glyphs, lines and carets against Pango's, and Unicode's rules."""

import json
import random
import re
import string
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import regex
from uniseg.linebreak import line_break_boundaries

import clutterpy as cp
from clutterpy.text import segments, shaping
from clutterpy.text.columns import Shaped
from clutterpy.text.layout import Caret, Document
from clutterpy.text.paragraph import Paragraph
from clutterpy.text.style import Style

from .conftest import ARABIC, CODER, lines_of

RECORDED = json.loads((Path(__file__).parent / "pango.json").read_text("utf-8"))


def inked(glyphs):
    """Pango and HarfBuzz mark spaces that take no room differently. 3 is DejaVu's space."""
    return [glyph for glyph in glyphs if glyph[0] != 3]


@pytest.mark.parametrize("name", RECORDED["cases"])
def test_glyphs_and_lines_agree_with_pango(name):
    case = RECORDED["cases"][name]
    layout = cp.Text(case["text"], font_size=RECORDED["size"], width=case["width"], wrap=True)._placed()[0]
    lines = [placed.line for placed in layout.lines()]
    assert [line.start for line in lines] == [line["start"] for line in case["lines"]]
    for line, expected in zip(lines, case["lines"], strict=True):
        glyphs = []
        for run in line.runs:
            xs = run.x + np.cumsum([0, *run.advances[:-1]]) + run.x_offsets
            glyphs += zip(run.glyphs, xs, run.y_offsets, strict=True)
        ours, theirs = np.array(inked(glyphs)), np.array(inked(expected["glyphs"]))
        assert ours[:, 0].tolist() == theirs[:, 0].tolist()
        np.testing.assert_allclose(ours[:, 1:], theirs[:, 1:], atol=0.25)


@pytest.mark.parametrize("name", ["latin", "hebrew", "arabic", "mixed", "mixed-rtl"])
def test_carets_agree_with_pango(name):
    case = RECORDED["cases"][name]
    layout = cp.Text(case["text"], font_size=RECORDED["size"], text_align="left")._placed()[0]
    stops = segments.graphemes(case["text"])[:-1]
    ours = [layout.caret_place(Caret(offset))[0] for offset in stops]
    np.testing.assert_allclose(ours, [case["leading_edges"][offset] for offset in stops], atol=0.25)


def test_bidi_levels_are_read_for_characters_of_every_length():
    assert segments.bidi_levels("é€😀 אב 12", None) == (0, [0, 0, 0, 0, 1, 1, 1, 2, 2])
    assert segments.bidi_levels("אב ab ", None) == (1, [1, 1, 1, 2, 2, 1])
    assert segments.bidi_levels("ab", True) == (1, [2, 2])
    assert segments.bidi_levels("ab", None) == (0, None)
    # Text that looks like the library's report is still only text.
    assert segments.bidi_levels("levels: [ Level(7) א", None)[1] == [0] * 19 + [1]


def test_the_shortcuts_in_line_breaking_agree_with_the_whole_algorithm():
    pieces = [
        "word",
        "a",
        "12",
        "3.5",
        " ",
        " ",
        " ",
        "-",
        "(",
        ")",
        ",",
        "!",
        "/",
        "\xa0",
        "漢",
        "字",
        "。",
        "かな",
        "っ",
        "한글",
        "שלום",
        '"',
    ]
    choose = random.Random(4)
    for _ in range(40):
        text = "".join(choose.choices(pieces, k=12))
        breaks = list(line_break_boundaries(text))
        for limit in range(1, len(text), 3):
            assert segments.last_break(text, 0, limit) == max((b for b in breaks if b <= limit), default=0), text


def test_an_arabic_paragraph_wraps_with_its_first_words_on_top_and_at_the_right():
    text = cp.Text(ARABIC, width=120, wrap=True)
    assert lines_of(text)[0].startswith("يولد جميع") and "".join(lines_of(text)) == ARABIC
    [(x, y, width, _)] = text.range_rectangles(0, 4)
    assert (y, x + width) == (0, pytest.approx(120, abs=0.01))
    assert text.range_rectangles(len(ARABIC) - 2, len(ARABIC))[0][1] > 17


@pytest.mark.parametrize("seed", range(3))
def test_any_text_wraps_and_elides_within_its_width_and_between_graphemes(seed):
    pieces = [
        "office",
        " ",
        " ",
        "سلام",
        "שלום",
        "क्षि",
        CODER,
        "e\u0301",
        "\u0301",
        "\t",
        "\n",
        "\r\n",
        "-",
        "\0",
        "\ud800",
    ]
    pieces += ["12", "\u202e", "\u2067", "\u200d", "漢"]
    choose = random.Random(seed)
    for _ in range(40):
        text, width = "".join(choose.choices(pieces, k=choose.randrange(14))), choose.choice([0, 30, 70, 150])
        spans = [cp.Span(start, start + 3, font_size=17) for start in choose.sample(range(20), choose.randrange(3))]
        options = {"wrap": choose.choice(list(cp.Wrap)), "ellipsize": choose.choice(list(cp.Ellipsize))}
        actor = cp.Text(text, width=width, spans=spans, max_lines=choose.choice([None, 2]), **options)
        actor.text_align = choose.choice(list(cp.TextAlign))
        for placed in actor._placed()[0].lines():
            cells = placed.line.cells
            assert all(a.right == pytest.approx(b.left) for a, b in pairwise(cells)), ascii(text)
            if len(cells) > 1 and set(options.values()) != {"none"}:
                assert placed.line.width <= width + 0.01, ascii(text)
            for x in range(-10, width + 10, 13):
                offset = actor.offset_at(x, placed.top + 1)
                assert offset in segments.graphemes(text), ascii(text)


def test_a_document_that_is_edited_equals_a_fresh_one():
    choose, document, text = random.Random(4), Document(), ""
    for _ in range(1500):
        start = choose.randint(0, len(text))
        inserted = "".join(choose.choices("ab\n\r", k=choose.randrange(4)))
        text = text[:start] + inserted + text[start + choose.randrange(5) :]
        spans = (cp.Span(1, 4, italic=True),) * (choose.random() < 0.2)
        document.update(text, spans, Style(), None)
        assert [each.text for each in document.paragraphs] == re.split("\r\n|\r|\n", text)
        assert document.starts == [0, *(match.end() for match in re.finditer("\r\n|\r|\n", text))]


def test_the_shortcuts_for_single_characters_agree_with_unicode():
    alone = [each for each in map(chr, range(0x10000)) if segments.stands_alone(each)]
    joining = r"[^\p{GCB=Other}\p{GCB=LV}\p{GCB=LVT}]|\p{Default_Ignorable_Code_Point}"
    assert len(alone) > 50_000 and not regex.findall(joining, "".join(alone))
    emoji = regex.findall(r"\p{Emoji_Presentation}", "".join(alone))
    assert emoji and all(map(segments.is_emoji, emoji))


def test_levels_from_a_skeleton_are_those_of_the_whole_text():
    rng = random.Random(1)
    for _ in range(400):
        text = "".join(rng.choices("abЖאבجد12٣ ..,-+$%()\t\u064e\u2067\u2069\u202b\u202c", k=rng.randint(1, 14))) + "ג"
        rtl = rng.choice([None, False, True])
        assert segments.bidi_levels(text, rtl) == segments._levels(text, rtl), ascii(text)


@pytest.mark.parametrize(
    "style", [{}, {"font_weight": 700}, {"italic": True}, {"font_family": "mono", "font_weight": 700}]
)
def test_ascii_from_the_table_of_pairs_is_what_harfbuzz_gives(style, monkeypatch):
    rng, letters = random.Random(2), [*map(chr, range(32, 127)), "…"]
    texts = ["".join(first + second for second in letters) for first in letters]
    texts += ["".join(rng.choices("fffil AVT.…", k=rng.randint(1, 9))) for _ in range(500)]
    item = shaping.plain_item(Style(**style))
    shaped = Shaped(texts, [[item._replace(end=len(text))] for text in texts])
    monkeypatch.setattr(shaping, "_WORTH_PAIRS", 10**6)
    runs = [shaping.Run(text, item._replace(end=len(text))) for text in texts]
    for name in ("glyphs", "advances", "x_offsets", "y_offsets", "_clusters"):
        assert getattr(shaped, name).tolist() == [each for run in runs for each in getattr(run, name.strip("_"))]


def test_breaking_by_whole_words_gives_the_usual_lines():
    rng, used = random.Random(3), 0
    words = ["a", "fit", "AVATAR", "it's", "12.5", "end.", "so,", "Привет", "שלום", "a" * 30, "(x)", "x)", "-", ""]
    for _ in range(300):
        text = " ".join(rng.choices(words[: rng.choice([9, 9, 14])], k=rng.randint(1, 14)))
        paragraph, width = Paragraph(text, ((len(text), Style()),), None), rng.uniform(20, 200)
        if found := paragraph._break_words(width):
            used += 1
            assert found == paragraph._break_anywhere(width, cp.Wrap.WORD), (text, width)
    assert used > 150


def test_the_cells_near_an_offset_are_those_of_the_whole_line():
    text = "An office of fluffy AVATARS, " * 3
    whole = Paragraph(text, ((len(text), Style()),), None).whole.cells
    for offset in range(len(text) + 1):
        near = Paragraph(text, ((len(text), Style()),), None).whole._cells_by(offset)
        assert len(near) < 16 and near[0].start <= max(offset - 2, 0) and near[-1].end >= min(offset + 2, len(text))
        assert [cell[:2] for cell in near] == [pytest.approx(whole[cell.start][:2]) for cell in near]


def test_breaks_among_ascii_punctuation_are_unicodes():
    rng, pieces = random.Random(1), [*string.punctuation, *"a1éя\u200b     ", "ab"]
    for _ in range(150):
        text = "".join(rng.choices(pieces, k=6))
        breaks = segments._breaks(text)
        for limit in range(len(text)):
            assert segments.last_break(text, 0, limit) == max((b for b in breaks if b <= limit), default=0), text
