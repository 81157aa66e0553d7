"""A paragraph and its lines: wrapping, ellipsis, visual order, and where each grapheme lies.

A paragraph is measured once. A line is shaped only when it is painted or asked for positions.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise, repeat
from operator import attrgetter, itemgetter
from typing import ClassVar, NamedTuple, Protocol

from . import segments, shaping
from .fonts import dependent_caches
from .shaping import Item, Run
from .style import Ellipsize, StyleRuns, Wrap, cut

ELLIPSIS = "…"
# Text that is given its own width must not wrap because of a rounding error.
SLACK = 0.01
SPACES = " \t\u3000"
_SURROGATE = re.compile("[\ud800-\udfff]")
_end = attrgetter("end")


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

    __slots__ = ("_graphemes", "_reach", "items", "rtl", "styles", "text", "whole")

    def __init__(self, text: str, styles: StyleRuns, rtl: bool | None) -> None:
        self.styles = styles
        self._reach: list[float] | None = None
        self._graphemes: Sequence[int] | None = None
        if not rtl and (plain := shaping.as_plain(text, styles)):
            self.text, self.rtl = text, False
            self.items = [Item(0, len(text), plain.font, plain.style)] if text else []
            width = shaping.plain_width(text, plain)
        else:
            self.text = text = _SURROGATE.sub("\ufffd", text)
            level, levels = segments.bidi_levels(text, rtl)
            self.rtl, self.items = bool(level), shaping.itemize(text, styles, levels, shaping.first_script(text))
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
                for cluster, advance in zip(run.clusters, run.advances, strict=True):
                    advances[cluster] += advance
                x += sum(run.advances)
            self._reach = list(accumulate(advances, initial=0.0))
        return self._reach

    def wrapped(self, width: float, wrap: Wrap, justify: bool) -> tuple[Line, ...]:
        text, reach, stops = self.text, self.reach, self.graphemes
        lines, start = [], 0
        while start < len(text):
            end = self.line_end(start, width, wrap)
            shown = end
            if end < len(text) or reach[end] - reach[start] > width + SLACK:
                shown = stops[bisect_left(stops, start + len(text[start:end].rstrip(SPACES)))]
            stretched = justify and end < len(text) and " " in text[start:shown].lstrip(" ")
            lines.append(Line(self, start, end, shown, width if stretched else reach[shown] - reach[start], stretched))
            start = end
        return tuple(lines) or (self.whole,)

    def line_end(self, start: int, width: float, wrap: Wrap) -> int:
        """Where the line that begins at `start` ends. It has at least one grapheme."""
        text, reach, stops = self.text, self.reach, self.graphemes
        end = _fitting(reach, stops, start, width)
        while end < len(text) and text[end] in SPACES:  # spaces hang past the edge
            end += 1
        if end < len(text) and wrap is Wrap.WORD and (found := segments.last_break(text, start, end)) > start:
            end = found
        return stops[max(bisect_right(stops, end) - 1, bisect_right(stops, start))]

    def elided(self, start: int, width: float, where: Ellipsize) -> Line:
        """The text from `start` on as one line, with an ellipsis for what does not fit."""
        text, reach, stops, length = self.text, self.reach, self.graphemes, len(self.text)
        room = width
        while True:
            share = {Ellipsize.START: 0.0, Ellipsize.MIDDLE: room / 2}.get(where, room)
            head = _fitting(reach, stops, start, share) if share > 0 else start
            head = stops[bisect_left(stops, start + len(text[start:head].rstrip(SPACES)))]
            tail = length
            if where is not Ellipsize.END:
                left = room - (reach[head] - reach[start])
                tail = stops[bisect_left(stops, min(max(bisect_left(reach, reach[-1] - left - SLACK), head), length))]
            kept = head - start + 1
            styles = (
                *cut(self.styles, start, head),
                (kept, cut(self.styles, max(head - 1, start), length)[0][1]),
                *((end + kept, style) for end, style in cut(self.styles, tail, length)),
            )
            short = Paragraph(text[start:head] + ELLIPSIS + text[tail:], styles, self.rtl)
            # Letters change shape beside the cut, so only shaping tells whether the result fits.
            excess = short.whole.width - width
            if excess <= SLACK or len(short.text) == 1:
                return ElidedLine(short, start, head, tail, length)
            room = min(room - 0.5, reach[head] - reach[start] + reach[-1] - reach[tail] - excess)


def _fitting(reach: Sequence[float], stops: Sequence[int], start: int, width: float) -> int:
    """The end of the whole graphemes from `start` that fit in `width`."""
    end = bisect_right(reach, reach[start] + width + SLACK, start) - 1
    return stops[bisect_right(stops, max(end, start)) - 1]


class Line:
    """`text[start:end]` of a paragraph. The spaces from `shown` on hang at a break and take no room.

    x is measured from the line's left end.
    """

    __slots__ = ("_cells", "_runs", "_source", "_stretched", "ascent", "descent", "end", "rtl", "start", "width")
    #: Whether `to_paint` gives another line than this one.
    indirect: ClassVar[bool] = False

    def __init__(self, source: Source, start: int, end: int, shown: int, width: float, stretched: bool = False):
        self.start, self.end, self.width, self.rtl, self._stretched = start, end, width, source.rtl, stretched
        self._runs: list[Run] | None = None
        self._cells: list[Cell] | None = None
        items = source.items
        if start or shown < len(source.text):
            items = items[bisect_right(items, start, key=_end) : bisect_left(items, shown, key=_end) + 1]
            items = [item._replace(start=max(item.start, start), end=min(item.end, shown)) for item in items]
        # Holding the paragraph itself would make a cycle, which only the garbage collector could free.
        self._source = source.text, [item for item in items if item.start < item.end], start, shown
        self.ascent, self.descent = shaping.line_extents(items, source.styles[0][1])

    @property
    def runs(self) -> list[Run]:
        """From left to right."""
        if self._runs is None:
            text, items, start, shown = self._source
            runs = [Run(text, items[index]) for index in segments.visual_order([item.level for item in items])]
            if self._stretched:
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
        return self.cells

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
        self.start, self._head, self._tail, self.end = start, head, tail, end

    @property
    def cells(self) -> list[Cell]:
        kept = self._head - self.start

        def original(offset: int) -> int:
            return self.start + offset if offset <= kept else self._tail + offset - kept - 1

        return [cell._replace(start=original(cell.start), end=original(cell.end)) for cell in super().cells]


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
        return _SURROGATE.sub("\ufffd", text)
    return text


_shared = lru_cache(maxsize=2048)(Paragraph)
dependent_caches.append(_shared.cache_clear)


def paragraph(text: str, styles: StyleRuns, rtl: bool | None) -> Paragraph:
    """Only short paragraphs are cached. Any other lives as long as the text that shows it."""
    return _shared(text, styles, rtl) if len(text) <= 200 else Paragraph(text, styles, rtl)
