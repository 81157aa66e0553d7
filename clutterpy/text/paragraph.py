"""A paragraph and its lines: wrapping, ellipsis, visual order, and where each grapheme lies.

A paragraph is measured once. A line is shaped only when it is painted or asked for positions.
"""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise, repeat
from operator import attrgetter, itemgetter
from typing import ClassVar, NamedTuple, Protocol

from . import segments, shaping
from .fonts import Font, dependent_caches
from .pairs import ELLIPSIS
from .shaping import Item, Run
from .style import Ellipsize, Style, StyleRuns, Wrap, cut

# Text that is given its own width must not wrap because of a rounding error.
SLACK = 0.01
#: Up to this many characters, laying a paragraph out afresh costs about as much as splicing its arrays.
LONG = 500
SPACES = " \t\u3000"
_end, _length = attrgetter("end"), itemgetter(3)
#: The start, end, `shown` and width of a line.
Break = tuple[int, int, int, float]
#: A width and a wrap that no one asks for, and their lines.
UNBROKEN: tuple[float, Wrap, list[Break]] = (-1.0, Wrap.NONE, [])


class Cell(NamedTuple):
    """A grapheme in its line."""

    left: float
    right: float
    start: int
    end: int
    rtl: bool


class Source(Protocol):
    """What a line needs of its paragraph."""

    @property
    def text(self) -> str: ...
    @property
    def items(self) -> Sequence[Item]: ...
    @property
    def styles(self) -> StyleRuns: ...
    @property
    def rtl(self) -> bool: ...


class Paragraph:
    """Text with no line separator in it. It never changes, so equal texts share one."""

    __slots__ = ("_broken", "_graphemes", "_reach", "_words", "items", "rtl", "styles", "text", "whole")

    def __init__(self, text: str, styles: StyleRuns, rtl: bool | None) -> None:
        self.styles, self._broken = styles, UNBROKEN
        self._reach: list[float] | None = None
        #: Where each word starts, and the width of the text up to the start and up to the end of each.
        self._words: tuple[Sequence[int], Sequence[float], Sequence[float]] | None = None
        self._graphemes: Sequence[int] | None = None
        if not rtl and (plain := shaping.as_plain(text, styles)):
            self.text, self.rtl = text, False
            self.items = [Item(0, len(text), plain.font, plain.style)] if text else []
            width = shaping.plain_width(text, plain)
        else:
            self.text = text = without_surrogates(text)
            self.rtl, self.items = shaping.analyse(text, styles, rtl)
            width = self.reach[-1]
        self.whole = Line(self, 0, len(text), len(text), width)

    @property
    def graphemes(self) -> Sequence[int]:
        if self._graphemes is None:
            self._graphemes = segments.graphemes(self.text)
        return self._graphemes

    @property
    def reach(self) -> Sequence[float]:
        """The width of the text before each offset."""
        if self._reach is None:
            advances, x = [0.0] * len(self.text), 0.0
            for index, item in enumerate(self.items):
                if item.blank is not None and self.text[item.start] == "\t":
                    item = self.items[index] = item._replace(blank=shaping.tab_width(x, shaping.tab_stop(item.style)))
                run = Run(self.text, item)
                if run.clusters == list(range(item.start, item.end)):
                    advances[item.start : item.end] = run.advances
                else:
                    for cluster, advance in zip(run.clusters, run.advances, strict=True):
                        advances[cluster] += advance
                x += sum(run.advances)
            self._reach = list(accumulate(advances, initial=0.0))
        return self._reach

    def wrapped(self, width: float, wrap: Wrap, justify: bool) -> tuple[Line, ...]:
        text, lines = self.text, []
        for start, end, shown, length in self._breaks(width, wrap):
            stretched = justify and end < len(text) and " " in text[start:shown].lstrip(" ")
            lines.append(Line(self, start, end, shown, width if stretched else length, stretched))
        return tuple(lines) or (self.whole,)

    def wrapped_size(self, width: float, wrap: Wrap) -> tuple[float, int]:
        """The width of the widest of those lines if none is stretched, and their number. It makes no `Line`."""
        if self.whole.width <= width + SLACK:
            return self.whole.width, 1
        breaks = self._breaks(width, wrap)
        return max(map(_length, breaks)), len(breaks)

    def wrapped_texts(self, width: float, wrap: Wrap) -> list[tuple[str, float]]:
        """What each of those lines shows, and its width."""
        if self.whole.width <= width + SLACK:
            return [(self.text, self.whole.width)]
        return [(self.text[start:shown], length) for start, _, shown, length in self._breaks(width, wrap)]

    def has_even_lines(self) -> bool:
        """Whether every line will be as high as the whole."""
        items, style = self.items, self.styles[0][1]
        return len(items) < 2 or len({shaping.line_extents([item], style) for item in items}) == 1

    def _breaks(self, width: float, wrap: Wrap) -> list[Break]:
        """Layout and painting ask in turn for the same width."""
        known_width, known_wrap, found = self._broken
        if known_width != width or known_wrap is not wrap:
            # The table of words pays from the second width on, as when a window is being resized.
            by_words = known_wrap is wrap is Wrap.WORD and self._break_words(width)
            found = by_words or self._break_anywhere(width, wrap)
            self._broken = width, wrap, found
        return found

    def _break_words(self, width: float) -> list[Break]:
        """No lines if the words are not plain, or if one fits no line."""
        if self._words is None:
            text, reach = self.text, self.reach
            is_plain = len(self.graphemes) > len(text) and segments.has_plain_words(text)
            ends = list(accumulate([len(word) + 1 for word in text.split(" ")], initial=0)) if is_plain else []
            # Arrays, since lists of numbers lie all over memory, and a frame finds none of it in the cache.
            self._words = (
                array("i", ends),
                array("d", [reach[start] for start in ends[:-1]]),
                array("d", [reach[start - 1] for start in ends[1:]]),
            )
        (starts, lefts, rights), found, first = self._words, [], 0
        count = len(rights)
        while first < count:
            left = lefts[first]
            if (last := bisect_right(rights, left + width + SLACK, first)) == first:
                return []
            shown = starts[last] - 1
            found.append((starts[first], shown + (last < count), shown, rights[last - 1] - left))
            first = last
        return found

    def _break_anywhere(self, width: float, wrap: Wrap) -> list[Break]:
        text, reach, stops = self.text, self.reach, self.graphemes
        found, start, length = [], 0, len(text)
        while start < length:
            shown = end = self.line_end(start, width, wrap)
            if end < length or reach[end] - reach[start] > width + SLACK:
                shown = stops[bisect_left(stops, start + len(text[start:end].rstrip(SPACES)))]
            found.append((start, end, shown, reach[shown] - reach[start]))
            start = end
        return found

    def line_end(self, start: int, width: float, wrap: Wrap) -> int:
        """Where the line that begins at `start` ends. It has at least one grapheme."""
        text, reach, stops = self.text, self.reach, self.graphemes
        length = len(text)
        is_simple = len(stops) > length  # each character is a grapheme
        end = max(bisect_right(reach, reach[start] + width + SLACK, start) - 1, start)
        if not is_simple:
            end = stops[bisect_right(stops, end) - 1]
        while end < length and text[end] in SPACES:  # spaces hang past the edge
            end += 1
        if end < length and wrap is Wrap.WORD and (found := segments.last_break(text, start, end)) > start:
            end = found
        return (
            max(end, start + 1) if is_simple else stops[max(bisect_right(stops, end) - 1, bisect_right(stops, start))]
        )

    def elided(self, start: int, width: float, where: Ellipsize) -> Line:
        """The text from `start` on as one line, with an ellipsis for what does not fit."""
        cuts = Shortener(self.text, self.styles, self.reach, self.graphemes, start, width, where)
        while True:
            short = Paragraph(*cuts.attempt(), self.rtl)
            if cuts.accepts(short.whole.width):
                return ElidedLine(short, start, cuts.head, cuts.tail, len(self.text))


class Shortener:
    """Seeks the part `text[head:tail]` that must give way to an ellipsis, for the rest from `start` to fit a width.

    Letters change shape beside the cut, so only shaping an attempt tells whether it fits.
    """

    __slots__ = ("_reach", "_room", "_start", "_stops", "_styles", "_text", "_where", "_width", "head", "tail")

    def __init__(
        self,
        text: str,
        styles: StyleRuns,
        reach: Sequence[float],
        stops: Sequence[int],
        start: int,
        width: float,
        where: Ellipsize,
    ) -> None:
        self._text, self._styles, self._reach, self._stops = text, styles, reach, stops
        self._start, self._width, self._room, self._where = start, width, width, where
        self.head, self.tail = start, len(text)

    def attempt(self) -> tuple[str, StyleRuns]:
        text, styles, reach, stops, start, room = (
            self._text,
            self._styles,
            self._reach,
            self._stops,
            self._start,
            self._room,
        )
        where, length = self._where, len(text)
        share = room if where is Ellipsize.END else room / 2 if where is Ellipsize.MIDDLE else 0.0
        head = _fitting(reach, stops, start, share) if share > 0 else start
        head = stops[bisect_left(stops, start + len(text[start:head].rstrip(SPACES)))]
        tail = length
        if where is not Ellipsize.END:
            left = room - (reach[head] - reach[start])
            tail = stops[bisect_left(stops, min(max(bisect_left(reach, reach[-1] - left - SLACK), head), length))]
        self.head, self.tail, kept = head, tail, head - start + 1
        short = text[start:head] + ELLIPSIS + text[tail:]
        if len(styles) == 1:
            return short, ((len(short), styles[0][1]),)
        return short, (
            *cut(styles, start, head),
            (kept, cut(styles, max(head - 1, start), length)[0][1]),
            *((end + kept, style) for end, style in cut(styles, tail, length)),
        )

    def foresee(self, ellipsis: float) -> list[tuple[str, StyleRuns]]:
        """The next attempt, and the one after it if an ellipsis of this width would make that too wide."""
        room, reach, attempts = self._room, self._reach, [self.attempt()]
        if not self.accepts(reach[self.head] - reach[self._start] + reach[-1] - reach[self.tail] + ellipsis):
            attempts.append(self.attempt())
        self._room = room
        return attempts

    def accepts(self, width: float) -> bool:
        """Given the width of the last attempt. If not, the next is shorter."""
        reach, start, excess = self._reach, self._start, width - self._width
        if excess <= SLACK or (self.head, self.tail) == (start, len(self._text)):
            return True
        self._room = min(self._room - 0.5, reach[self.head] - reach[start] + reach[-1] - reach[self.tail] - excess)
        return False


def _fitting(reach: Sequence[float], stops: Sequence[int], start: int, width: float) -> int:
    """The end of the whole graphemes from `start` that fit in `width`."""
    end = bisect_right(reach, reach[start] + width + SLACK, start) - 1
    return stops[bisect_right(stops, max(end, start)) - 1]


class Line:
    """`text[start:end]` of a paragraph. The spaces from `shown` on hang at a break and take no room.

    x is measured from the line's left end.
    """

    __slots__ = ("_cells", "_runs", "_source", "ascent", "descent", "end", "look", "rtl", "start", "stretched", "width")
    #: Whether `to_paint` gives another line than this one.
    indirect: ClassVar[bool] = False

    def __init__(self, source: Source, start: int, end: int, shown: int, width: float, stretched: bool = False):
        self.start, self.end, self.width, self.rtl, self.stretched = start, end, width, source.rtl, stretched
        self._runs: list[Run] | None = None
        self._cells: list[Cell] | None = None
        text, items = source.text, source.items
        if start or shown < len(text):
            if len(items) > 1:
                items = items[bisect_right(items, start, key=_end) : bisect_left(items, shown, key=_end) + 1]
            items = [Item(max(item[0], start), min(item[1], shown), *item[2:]) for item in items]
        self.ascent, self.descent = shaping.line_extents(items, source.styles[0][1])
        # Holding the paragraph itself would make a cycle, which only the garbage collector could free.
        self._source = text, [item for item in items if item[0] < item[1]], start, shown
        #: Lines with equal looks have the same glyphs. It is None for all but plain ones, which only equal themselves.
        self.look: tuple[str, Font, Style] | None = None
        if len(items) == 1 and start < shown and not stretched and items[0].blank is None:
            piece, item = text[start:shown], items[0]
            self.look = (piece, item.font, item.style) if shaping.goes_by_pairs(piece, item) else None

    @property
    def pieces(self) -> tuple[str, list[Item]] | None:
        """The text that its items refer to, and those from left to right. None if it is too long to be shaped whole."""
        return self._source[0], in_visual_order(self._source[1])

    @property
    def runs(self) -> list[Run]:
        """From left to right."""
        if self._runs is None:
            text, items, start, shown = self._source
            runs = [Run(text, item) for item in in_visual_order(items)]
            if self.stretched:
                indent = shown - len(text[start:shown].lstrip(" "))
                gaps = [(r, i) for r in runs for i, at in enumerate(r.clusters) if text[at] == " " and at > indent]
                extra = self.width - sum(sum(run.advances) for run in runs)
                for run, index in gaps:
                    run.advances[index] += extra / len(gaps)
            x = 0.0
            for run in runs:
                run.x, x = x, x + sum(run.advances)
            self._runs = runs
        return self._runs

    @property
    def cells(self) -> list[Cell]:
        """From left to right. The graphemes of a ligature share its width equally."""
        if self._cells is None:
            text, _, start, shown = self._source
            stops = [start + stop for stop in segments.graphemes(text[start:shown])]
            self._cells = [cell for run in self.runs for cell in cells_of(run, stops)]
        return self._cells

    def to_paint(self, left: float, right: float) -> Line:
        """A line with the same origin that has at least the glyphs between these two x."""
        return self

    def forget_glyphs(self) -> None:
        """Free what can be shaped again."""
        self._runs = self._cells = None

    def caret_x(self, offset: int, upstream: bool) -> float:
        """Where two directions meet, an offset has two places: `upstream` picks the one by the character before."""
        before = after = None
        for cell in self._cells_by(offset):
            if cell.start <= offset < cell.end:
                after = cell.right if cell.rtl else cell.left
            elif cell.end == offset:
                before = cell.left if cell.rtl else cell.right
        x = before if before is not None and (upstream or after is None) else after
        return x if x is not None else 0.0 if self.rtl else self.width

    def caret_at(self, x: float) -> tuple[int, bool]:
        """The offset nearest to `x`, and whether it is upstream. Past the line's end, that is its logical end."""
        cells = self._cells_at(x)
        if not cells or (x < 0 if self.rtl else x > self.width):
            return self.end, self.end > self.start
        cell = cells[min(bisect_right(cells, x, key=itemgetter(1)), len(cells) - 1)]
        return (cell.end, True) if (x >= (cell.left + cell.right) / 2) != cell.rtl else (cell.start, False)

    def beside(self, offset: int, upstream: bool, rightwards: bool) -> tuple[int, bool] | None:
        """The caret one grapheme to the right or left, or None at the end of the line."""
        cells = self._cells_by(offset)[:: 1 if rightwards else -1]
        # Each cell has the caret by which it is entered, and the one by which it is left.
        steps = [((c.start, False), (c.end, True))[:: 1 if rightwards != c.rtl else -1] for c in cells]
        for wanted in ((offset, upstream), (offset, not upstream)):
            for index, (entry, leaving) in enumerate(steps):
                if wanted in (entry, leaving):
                    index += wanted == leaving
                    return steps[index][1] if index < len(steps) else None
        return steps[0][0] if steps and rightwards == self.rtl else None  # from among the hanging spaces

    def ranges(self, start: int, end: int) -> list[tuple[float, float]]:
        """The left and right of each stretch that shows some of `text[start:end]`."""
        groups = groupby(self._cells_bounding(start, end), lambda cell: cell.start < end and cell.end > start)
        return [(cells[0].left, cells[-1].right) for cells in (list(group) for inside, group in groups if inside)]

    def _cells_by(self, offset: int) -> list[Cell]:
        """At least the cells that touch `offset`, and their neighbours."""
        if self.look is None or self._cells is not None:
            return self.cells
        [run] = self.runs
        near = bisect_right(run.clusters, offset)
        part = run.part(max(near - 3, 0), near + 2)
        return cells_of(part, list(range(part.item.start, part.item.end + 1)))

    def _cells_at(self, x: float) -> list[Cell]:
        """At least the cell nearest to `x`."""
        return self.cells

    def _cells_bounding(self, start: int, end: int) -> list[Cell]:
        """At least the cells on both sides of each edge of what shows `text[start:end]`."""
        return self.cells


class ElidedLine(Line):
    """Shows a shortened copy of a paragraph, but answers in the offsets of the original."""

    __slots__ = ("_head", "_tail")

    def __init__(self, short: Paragraph, start: int, head: int, tail: int, end: int) -> None:
        super().__init__(short, 0, len(short.text), len(short.text), short.whole.width)
        self.start, self._head, self._tail, self.end, self.look = start, head, tail, end, None

    @property
    def cells(self) -> list[Cell]:
        kept = self._head - self.start

        def original(offset: int) -> int:
            return self.start + offset if offset <= kept else self._tail + offset - kept - 1

        return [cell._replace(start=original(cell.start), end=original(cell.end)) for cell in super().cells]


def in_visual_order(items: list[Item]) -> list[Item]:
    return (
        items if len(items) < 2 else [items[index] for index in segments.visual_order([item.level for item in items])]
    )


def cells_of(run: Run, stops: list[int]) -> list[Cell]:
    item, rtl = run.item, bool(run.item.level & 1)
    own = stops[bisect_left(stops, item.start) : bisect_left(stops, item.end) + 1]
    if not rtl and run.clusters == own[:-1]:  # a glyph for each grapheme
        edges = list(accumulate(run.advances, initial=run.x))
        return list(map(Cell, edges, edges[1:], own, own[1:], repeat(False)))
    widths: dict[int, float] = {}
    for cluster, advance in zip(run.clusters, run.advances, strict=True):
        first = max(bisect_right(stops, cluster) - 1, 0)  # a grapheme may hold several of HarfBuzz's clusters
        widths[first] = widths.get(first, 0.0) + advance
    parts = [
        (stops[index], stops[index + 1], widths[first] / (last - first))
        for first, last in pairwise([*sorted(widths), bisect_left(stops, item.end)])
        for index in range(first, last)
    ]
    cells, x = [], run.x
    for start, end, width in reversed(parts) if rtl else parts:
        cells.append(Cell(x, x + width, start, end, rtl))
        x += width
    return cells


def without_surrogates(text: str) -> str:
    """HarfBuzz and the bidi library refuse lone surrogates. Encoding finds them far sooner than a search does."""
    try:
        text.encode("utf-32-le")
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", text)
    return text


_shared = lru_cache(maxsize=2048)(Paragraph)
dependent_caches.append(_shared.cache_clear)


def paragraph(text: str, styles: StyleRuns, rtl: bool | None) -> Paragraph:
    """Only short paragraphs are cached. Any other lives as long as the text that shows it."""
    return _shared(text, styles, rtl) if len(text) <= 200 else Paragraph(text, styles, rtl)
