"""Whole texts: their paragraphs, and those paragraphs' lines in a box.

Both classes are updated in place, and shape or wrap only the paragraphs that differ from last time. A long paragraph
is in turn built from the one that it replaces.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, compress, count
from operator import attrgetter, ne
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from .changes import resolve_again, shared_ends
from .paragraph import LONG, SLACK, Line, Paragraph, paragraph
from .style import Ellipsize, Span, Style, StyleRuns, TextAlign, Wrap, cut, resolve

if TYPE_CHECKING:
    from .long.paragraph import LongParagraph
    from .long.wrapped_lines import WrappedLines

Rectangle = tuple[float, float, float, float]
Lines: TypeAlias = "tuple[Line, ...] | WrappedLines"
_MANY_PARAGRAPHS = 100
_SHARES = {
    TextAlign.START: (0.0, 1.0),
    TextAlign.JUSTIFY: (0.0, 1.0),
    TextAlign.END: (1.0, 0.0),
    TextAlign.LEFT: (0.0, 0.0),
    TextAlign.CENTER: (0.5, 0.5),
    TextAlign.RIGHT: (1.0, 1.0),
}


class Caret(NamedTuple):
    """A place between characters. At a wrap or a change of direction, `upstream` keeps it by the one before."""

    offset: int
    upstream: bool = False


class Flow(NamedTuple):
    """What decides where lines break. A side of None is unlimited."""

    width: float | None = None
    height: float | None = None
    wrap: Wrap = Wrap.NONE
    ellipsize: Ellipsize = Ellipsize.NONE
    justify: bool = False
    max_lines: int | None = None
    line_spacing: float = 1.0


class PlacedLine(NamedTuple):
    """A line in its text's box. `origin` is the offset of its paragraph."""

    line: Line
    origin: int
    x: float
    top: float
    height: float
    ends_paragraph: bool

    @property
    def baseline(self) -> float:
        return self.top + (self.height - self.line.ascent - self.line.descent) // 2 + self.line.ascent


def line_height(natural: int, spacing: float) -> int:
    return round(natural * spacing)


def share_before(align: TextAlign, rtl: bool) -> float:
    """How much of the spare width lies to the left of a line."""
    return _SHARES[align][rtl]


def _changed_part(old: Sequence[Any], new: Sequence[Any]) -> tuple[int, int, int]:
    """The start of what differs, and its end in `old` and in `new`."""
    shorter = min(len(old), len(new))
    head = next(compress(count(), map(ne, old, new)), shorter)
    tail = min(next(compress(count(), map(ne, reversed(old), reversed(new))), shorter), shorter - head)
    return head, len(old) - tail, len(new) - tail


@cache
def _long_paragraphs() -> type[LongParagraph]:
    """Most programs have none, and need not import what they take."""
    from .long.paragraph import LongParagraph

    return LongParagraph


def _spliced(starts: Sequence[int], first: int, after: int, fresh: list[int], growth: int) -> Sequence[int]:
    """`starts` with a slice replaced, and those after it moved. Many of them are kept in an array."""
    if len(starts) < _MANY_PARAGRAPHS:
        return [*starts[:first], *fresh, *(each + growth for each in starts[after:])]
    old = np.asarray(starts)
    return np.concatenate((old[:first], fresh, old[after:] + growth)).data


def _split(text: str) -> tuple[list[str], list[int]]:
    """The paragraphs without their separators, and their offsets."""
    parts = (text + ".").splitlines()  # the dot keeps a last, empty paragraph
    parts[-1] = parts[-1][:-1]
    return parts, list(accumulate(map(len, text.splitlines(keepends=True)), initial=0))[: len(parts)]


class Document:
    """A text cut into paragraphs, which begin at `starts`. An update replaces the lists, and never edits them."""

    __slots__ = ("_given", "_runs", "_step", "paragraphs", "starts")

    def __init__(self) -> None:
        self._given: tuple[Any, ...] = ()
        self._runs: StyleRuns = ()
        self.paragraphs: list[Paragraph] = []
        self.starts: Sequence[int] = [0]
        #: The paragraphs before the last edit, and the slice of them that it replaced.
        self._step: tuple[list[Paragraph], int, int] | None = None

    def update(self, text: str, spans: Sequence[Span], style: Style, rtl: bool | None) -> None:
        """Only the paragraphs round the change are looked at."""
        given = style, rtl, text, spans
        if given == self._given:
            return
        old, starts = self.paragraphs, self.starts
        runs: StyleRuns = ((len(text), style),)
        if given[:2] == self._given[:2] and (len(old) > 1 or self._runs[-1][0] > LONG):  # a label has nothing to keep
            old_text, old_spans = self._given[2:]
            runs = resolve_again(self._runs, old_spans, len(text), style, spans) if spans else runs
            head, tail = shared_ends(old_text, text, self._runs, runs)
        else:
            runs = resolve(len(text), style, spans) if spans else runs
            old, starts, old_text, head, tail = [], [0], "", 0, 0
        # One more character on each side, since a CR and an LF may have met or parted.
        first = bisect_right(starts, max(head - 1, 0)) - 1
        after, growth = bisect_right(starts, len(old_text) - tail + 1), len(text) - len(old_text)
        origin = starts[first]
        parts, offsets = _split(text[origin : starts[after] + growth if after < len(starts) else None])
        if after < len(starts):
            del parts[-1], offsets[-1]
        fresh = []
        for part, offset in zip(parts, offsets, strict=True):
            start, end = origin + offset, origin + offset + len(part)
            styles = cut(runs, start, end) if spans else ((len(part), style),)
            if len(part) <= LONG:
                fresh.append(paragraph(part, styles, rtl))
                continue
            begun = old[self.index_at(start)] if start < head else None
            ended = old[self.index_at(end - growth)] if end > len(text) - tail else None
            same = [each for each in (begun, ended) if each and each.text == part and each.styles == styles]
            fresh.append(same[0] if same else _long_paragraphs()(part, styles, rtl, begun, ended))
        self.starts = _spliced(starts, first, after, [origin + each for each in offsets], growth)
        self.paragraphs = old.copy()
        self.paragraphs[first:after] = fresh
        self._given, self._runs, self._step = given, runs, (old, first, after) if old else None

    def wrapped_size(self, width: float, wrap: Wrap, spacing: float) -> tuple[float, int] | None:
        """The size that a `Layout` would have, if it can be told without making lines."""
        widest, height = 0.0, 0
        for each in self.paragraphs:
            across, lines = each.wrapped_size(width, wrap)
            whole = each.whole
            if whole.width > width + SLACK and not each.has_even_lines():
                return None
            if across > widest:
                widest = across
            height += lines * line_height(whole.ascent + whole.descent, spacing)
        return widest, height

    def changed_since(self, old: list[Paragraph]) -> tuple[int, int, int]:
        """As `_changed_part`, but with no comparing if `old` is the list before the last edit."""
        if self._step is None or self._step[0] is not old:
            return _changed_part(old, self.paragraphs)
        _, first, after = self._step
        return first, after, after + len(self.paragraphs) - len(old)

    def index_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1


_width = attrgetter("width")


class Layout:
    """A document's lines under a `Flow`. Set `align` and `box_width` to place them; that breaks nothing again."""

    __slots__ = (
        "_heights",
        "_lines",
        "_paragraphs",
        "_shown",
        "_tops",
        "_widths",
        "align",
        "box_width",
        "cut_short",
        "document",
        "flow",
        "height",
        "width",
    )

    def __init__(self, document: Document) -> None:
        self.document, self.flow = document, Flow()
        self.align, self.box_width = TextAlign.START, 0.0
        self.width = self.height = 0.0
        self.cut_short = False
        self._paragraphs: list[Paragraph] = []
        #: None for a paragraph that has been measured, but whose lines nobody has asked for.
        self._lines: list[Lines | None] = []
        self._shown = self._lines
        self._heights: list[int] = []
        self._widths: list[float] = []
        self._tops = [0]

    def update(self, flow: Flow) -> None:
        old, new = self._paragraphs, self.document.paragraphs
        if old is new and flow == self.flow:
            return
        same = flow[:1] + flow[2:] == self.flow[:1] + self.flow[2:]  # the height only cuts lines off
        head, old_end, new_end = self.document.changed_since(old) if same else (0, len(old), len(new))
        self.flow, self._paragraphs = flow, new
        self._lines[head:old_end], heights, widths = self._measure(new[head:new_end])
        # Most edits move no other line, and leave the widest as it is.
        moves = self.cut_short or heights != self._heights[head:old_end]
        narrows = self.cut_short or (self.width in self._widths[head:old_end] and max(widths, default=0) < self.width)
        self._heights[head:old_end], self._widths[head:old_end] = heights, widths
        if moves:
            self._tops = list(accumulate(self._heights, initial=0))
        self.width = max(self._widths if narrows or not old else [self.width, *widths])
        self._shown, self.height, self.cut_short = self._lines, self._tops[-1], False
        if flow.max_lines is not None or (flow.height is not None and self.height > flow.height):
            self._cut_off()

    @property
    def line_count(self) -> int:
        return sum(len(self._lines_of(index)) for index in range(len(self._shown)))

    @property
    def truncated(self) -> bool:
        """Whether some of the text is left out."""
        if self.cut_short or self.flow.ellipsize is Ellipsize.NONE or self.flow.wrap is not Wrap.NONE:
            return self.cut_short
        return any(self._lines_of(index)[0] is not each.whole for index, each in enumerate(self._paragraphs))

    def lines(self, top: float = -math.inf, bottom: float = math.inf) -> Iterator[PlacedLine]:
        """The lines that reach between two heights."""
        for index in range(max(bisect_right(self._tops, top) - 1, 0), len(self._shown)):
            for placed in self._placed(index, top):
                if placed.top > bottom:
                    return
                if placed.top + placed.height >= top:
                    yield placed

    def line_at(self, y: float) -> PlacedLine:
        """The nearest line."""
        for placed in self._placed(min(max(bisect_right(self._tops, y) - 1, 0), len(self._shown) - 1), y):
            if y < placed.top + placed.height:
                break
        return placed

    def line_of(self, caret: Caret) -> PlacedLine:
        index = min(self.document.index_at(caret.offset), len(self._shown) - 1)
        for placed in self._placed(index, offset=caret.offset):
            if caret.offset < placed.origin + placed.line.end + caret.upstream:
                break
        return placed

    def caret_at(self, x: float, y: float) -> Caret:
        placed = self.line_at(y)
        offset, upstream = placed.line.caret_at(x - placed.x)
        return Caret(placed.origin + offset, upstream)

    def caret_place(self, caret: Caret) -> tuple[float, float, float]:
        """x, top and height."""
        placed = self.line_of(caret)
        line = placed.line
        x = placed.x + line.caret_x(caret.offset - placed.origin, caret.upstream)
        return x, placed.baseline - line.ascent, line.ascent + line.descent

    def rectangles(self, start: int, end: int, top: float = -math.inf, bottom: float = math.inf) -> list[Rectangle]:
        """x, y, width and height of what covers `text[start:end]` between two heights."""
        found: list[Rectangle] = []
        top, bottom = max(top, self.line_of(Caret(start)).top), min(bottom, self.line_of(Caret(end)).top)
        for line, origin, x, y, height, _ in self.lines(top, bottom) if start < end else ():
            stretches = line.ranges(start - origin, end - origin)
            if start <= origin + line.end < end:  # the line's end is inside, which shows even on an empty line
                stub = height / 4
                stretches.append((-stub, 0.0) if line.rtl else (line.width, line.width + stub))
            found += [(x + left, y, right - left, height) for left, right in stretches]
        return found

    def _height(self, line: Line) -> int:
        return line_height(line.ascent + line.descent, self.flow.line_spacing)

    def _measure(self, paragraphs: list[Paragraph]) -> tuple[list[Lines | None], list[int], list[float]]:
        """The lines, height and width of each. Of many paragraphs few are in view, so their lines are made later."""
        found: list[Lines | None] = []
        flow, heights, widths = self.flow, [], []
        width = None if len(paragraphs) < _MANY_PARAGRAPHS or flow.justify or flow.wrap is Wrap.NONE else flow.width
        for each in paragraphs:
            if width is not None and type(each) is Paragraph and each.has_even_lines():
                across, number = each.wrapped_size(width, flow.wrap)
                found.append(None)
                heights.append(number * self._height(each.whole))
                widths.append(across)
            else:
                found.append(lines := self._break(each))
                heights.append(sum(map(self._height, lines)) if isinstance(lines, tuple) else int(lines.tops[-1]))
                widths.append(max(map(_width, lines)) if isinstance(lines, tuple) else lines.width)
        return found, heights, widths

    def _lines_of(self, index: int) -> Lines:
        if (lines := self._shown[index]) is None:
            lines = self._shown[index] = self._break(self._paragraphs[index])
        return lines

    def _break(self, source: Paragraph) -> Lines:
        flow = self.flow
        if flow.width is None or source.whole.width <= flow.width + SLACK:
            return (source.whole,)
        if flow.wrap is Wrap.NONE:
            return (source.elided(0, flow.width, flow.ellipsize),)
        if type(source) is not Paragraph and isinstance(source, _long_paragraphs()):
            return source.wrapped_lines(flow.width, flow.wrap, flow.justify, flow.line_spacing)
        return source.wrapped(flow.width, flow.wrap, flow.justify)

    def _cut_off(self) -> None:
        """Keep the lines that `max_lines` and the height allow, and at least one."""
        flow, number, bottom = self.flow, 0, 0
        kept: list[list[Line]] = []
        for lines in map(self._lines_of, range(len(self._lines))):
            for line in lines:
                bottom += self._height(line)
                too_low = flow.height is not None and bottom > flow.height + SLACK
                if kept and (number == flow.max_lines or too_low):
                    if flow.ellipsize is not Ellipsize.NONE:
                        width = math.inf if flow.width is None else flow.width
                        kept[-1][-1] = self._paragraphs[len(kept) - 1].elided(kept[-1][-1].start, width, Ellipsize.END)
                    self._shown, self.cut_short = [tuple(lines) for lines in kept], True
                    self._tops = list(accumulate((sum(map(self._height, lines)) for lines in kept), initial=0))
                    self.width, self.height = max(line.width for lines in kept for line in lines), self._tops[-1]
                    return
                if line is lines[0]:
                    kept.append([])
                kept[-1].append(line)
                number += 1

    def _placed(self, index: int, y: float = -math.inf, offset: int = 0) -> Iterator[PlacedLine]:
        """The lines of a paragraph. Those of a long one that end above `y` or before `offset` are skipped."""
        top, origin, lines = self._tops[index], self.document.starts[index], self._lines_of(index)
        first = 0
        if not isinstance(lines, tuple):
            first = lines.first_reaching(y - top, offset - origin)
            top += int(lines.tops[first])
        last = len(lines) - 1
        for number in range(first, last + 1):
            line = lines[number]
            height, share = self._height(line), share_before(self.align, line.rtl)
            yield PlacedLine(line, origin, (self.box_width - line.width) * share, top, height, number == last)
            top += height
