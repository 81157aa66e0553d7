"""A text of many paragraphs measures them all, and makes lines only for those that are asked for."""

import random

import pytest

from clutterpy.text import layout
from clutterpy.text.layout import Document, Flow, Layout
from clutterpy.text.paragraph import Paragraph
from clutterpy.text.style import Ellipsize, Span, Style, Wrap

WORDS = ["a", "fit", "AVATAR", "end.", "Привет", "שלום", "كتاب", "a" * 40, "\t", " ", "-", "\n", "\n", "\n\n"]


def described(text, spans, flows):
    document = Document()
    document.update(text, spans, Style(), None)
    result, found = Layout(document), []
    for flow in flows:
        result.update(flow)
        found.append((result.width, result.height, result.truncated))
        found.append([(each.line.start, each.line.end, each.line.width, *each[1:]) for each in result.lines()])
        found.append(result.line_count)
    return found


@pytest.mark.parametrize("seed", range(4))
def test_lines_that_are_made_later_are_the_usual_ones(seed, monkeypatch):
    rng = random.Random(seed)
    text = " ".join(rng.choices(WORDS, k=700))
    spans = [Span(start, start + 5, font_size=30) for start in range(0, len(text) - 5, 400)] * (seed % 2)
    flows = [Flow(width, wrap=wrap, line_spacing=1.3) for wrap in Wrap for width in (90.0, 0.0, 151.5)]
    flows += Flow(90.0, 300.0, Wrap.WORD, Ellipsize.END), Flow(90.0, wrap=Wrap.WORD, max_lines=7)
    later = described(text, spans, flows)
    assert text.count("\n") > layout._MANY_PARAGRAPHS
    monkeypatch.setattr(layout, "_MANY_PARAGRAPHS", 10**6)
    assert later == described(text, spans, flows)


def test_a_new_width_wraps_only_the_paragraphs_in_view(monkeypatch):
    document, wrapped, calls = Document(), Paragraph.wrapped, []
    document.update("\n".join(f"{index} is long enough to be wrapped" for index in range(500)), (), Style(), None)
    monkeypatch.setattr(Paragraph, "wrapped", lambda *arguments: calls.append(1) or wrapped(*arguments))
    (result := Layout(document)).update(Flow(120.0, wrap=Wrap.WORD))
    assert len(list(result.lines(3000, 3100))) > 4
    assert 0 < len(calls) < 6
