"""Moves a caret among laid-out lines, as the arrow keys do: by what is seen, not by the order in memory."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

from .layout import Caret, Layout


def sideways(layout: Layout, caret: Caret, rightwards: bool) -> Caret:
    """One grapheme to the left or right, or on to the neighbouring line."""
    placed, document = layout.line_of(caret), layout.document
    line, origin, index = placed.line, placed.origin, document.index_at(caret.offset)
    if found := line.beside(caret.offset - origin, caret.upstream, rightwards):
        return Caret(origin + found[0], found[1])
    stops = document.paragraphs[index].graphemes
    if rightwards != line.rtl:
        if placed.ends_paragraph:
            return Caret(document.starts[index + 1]) if index + 1 < len(document.starts) else caret
        if caret.offset != origin + line.end:
            return Caret(origin + line.end)
        return Caret(origin + stops[bisect_right(stops, line.end)], True)
    if line.start:
        return Caret(origin + stops[bisect_left(stops, line.start) - 1])
    return Caret(document.starts[index - 1] + len(document.paragraphs[index - 1].text), True) if index else caret


def line_end(layout: Layout, caret: Caret, forward: bool) -> Caret:
    placed = layout.line_of(caret)
    return Caret(placed.origin + (placed.line.end if forward else placed.line.start), forward)


def vertically(layout: Layout, caret: Caret, x: float, distance: float) -> Caret:
    """To `x` on a line `distance` below, and at least the next. Past the first or last line, to the text's end."""
    placed, down = layout.line_of(caret), distance > 0
    if placed.top + placed.height >= layout.height if down else placed.top <= 0:
        return line_end(layout, caret, down)
    middle = placed.top + placed.height / 2 + distance
    return layout.caret_at(x, max(middle, placed.top + placed.height) if down else min(middle, placed.top - 0.5))
