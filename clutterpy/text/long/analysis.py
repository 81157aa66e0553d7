"""The graphemes, items and glyphs of a long paragraph, as arrays that hold no offsets and so can be spliced.

An edit is itemised and shaped again with a margin on each side. If the middle of each margin comes out exactly as it
was, the edit's effect ends there, and the rest is kept. Otherwise the margins grow, at worst to the whole paragraph.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import segments, shaping
from ..changes import shared_ends
from ..shaping import Item, Run
from ..style import StyleRuns, cut
from . import directions
from .directions import Directions

#: What begins at a character. Each implies those before it.
GRAPHEME, CLUSTER, ITEM = 1, 2, 3
# Graphemes in each third of a margin. A font's rules look at far fewer glyphs at a time.
_ZONE = 12
_SPARE_KINDS = 1000


class Kinds:
    """Numbers the distinct items of a paragraph and its later versions, leaving their offsets aside."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self.levels: list[int] = []
        self.ascents: list[int] = []
        self.descents: list[int] = []
        self.tab_stops: list[float] = []
        self.largest_size = 0.0
        self._numbers: dict[tuple[Any, ...], int] = {}

    def number(self, item: Item) -> int:
        if (number := self._numbers.get(item[2:])) is None:
            ascent, descent = shaping.line_extents([item], item.style)
            self.tab_stops.append(0.0 if item.blank is None else shaping.tab_stop(item.style))
            self.ascents.append(ascent)
            self.descents.append(descent)
            self.levels.append(item.level)
            self.items.append(item)
            self.largest_size = max(self.largest_size, item.style.font_size)
            number = self._numbers[item[2:]] = len(self.items) - 1
        return number


class Columns(NamedTuple):
    """For each character: what begins there, its item's kind, and the advance and glyph count of its cluster.

    `glyphs` has a row of number, advance, x offset and y offset for each glyph, in logical order. Tabs are 0 wide.
    """

    marks: NDArray[np.uint8]
    kinds: NDArray[np.int32]
    advances: NDArray[np.float64]
    counts: NDArray[np.int32]
    glyphs: NDArray[np.float64]

    def part(self, start: int, end: int) -> Columns:
        first, counts = int(self.counts[:start].sum(dtype=np.int32)), self.counts[start:end]
        glyphs = self.glyphs[first : first + int(counts.sum(dtype=np.int32))]
        return Columns(self.marks[start:end], self.kinds[start:end], self.advances[start:end], counts, glyphs)


def _concatenated(*parts: Columns) -> Columns:
    return Columns(*map(np.concatenate, zip(*parts, strict=True)))


class Analysis:
    """It never changes. `script` is that of the first letter, which also serves whatever comes before that."""

    def __init__(
        self, text: str, styles: StyleRuns, script: str | None, ways: Directions, kinds: Kinds, columns: Columns
    ) -> None:
        self.text, self.styles, self.script = text, styles, script
        self.directions, self.kinds, self.columns = ways, kinds, columns

    @cached_property
    def stops(self) -> NDArray[np.intp]:
        """The offsets between graphemes, with 0 and the length."""
        return np.flatnonzero(np.append(self.columns.marks >= GRAPHEME, True))

    @cached_property
    def item_bounds(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.append(self.columns.marks == ITEM, True))

    @cached_property
    def item_kinds(self) -> NDArray[np.int32]:
        return self.columns.kinds[self.item_bounds[:-1]]

    @cached_property
    def codes(self) -> NDArray[np.uint32]:
        return np.frombuffer(self.text.encode("utf-32-le"), "<u4")

    @cached_property
    def advances(self) -> NDArray[np.float64]:
        """With the widths of the tabs, which depend on all that is before them."""
        advances = self.columns.advances
        if "\t" in self.text:
            tabs, advances = np.flatnonzero(self.codes == ord("\t")), advances.copy()
            gaps = np.add.reduceat(np.append(0.0, advances[: tabs[-1]]), np.append(0, tabs[:-1] + 1))
            advances[tabs] = _tab_widths(gaps, np.array(self.kinds.tab_stops)[self.columns.kinds[tabs]])
        return advances

    @cached_property
    def reach(self) -> NDArray[np.float64]:
        """The width of the text before each offset."""
        reach = np.zeros(len(self.text) + 1)
        np.cumsum(self.advances, out=reach[1:])
        return reach

    def items(self, start: int, end: int, origin: int = 0) -> list[Item]:
        """The items of `text[start:end]`, cut to it, with offsets from `origin`."""
        first, last = self.item_bounds.searchsorted((start + 1, end)).tolist()
        bounds = [start, *self.item_bounds[first:last].tolist(), end]
        items = []
        for index, kind in enumerate(self.item_kinds[first - 1 : last].tolist() if start < end else ()):
            _, _, font, style, level, script, blank = self.kinds.items[kind]
            blank = None if blank is None else float(self.advances[bounds[index]])
            items.append(Item(bounds[index] - origin, bounds[index + 1] - origin, font, style, level, script, blank))
        return items


def analyse(text: str, styles: StyleRuns, rtl: bool | None) -> Analysis:
    ways, kinds, script = directions.resolve(text, rtl), Kinds(), shaping.first_script(text)
    return Analysis(text, styles, script, ways, kinds, _shape(text, styles, ways.levels, script, kinds))


def revise(before: Analysis, after: Analysis, text: str, styles: StyleRuns, rtl: bool | None) -> Analysis:
    """The analysis of a text that begins like `before` and ends like `after`. They differ if two paragraphs met."""
    old, seam = before, before is not after
    if seam and before.directions.rtl != after.directions.rtl:
        old, seam = before if len(before.text) > len(after.text) else after, False
    if seam:
        old = _joined(before, after)
        head = shared_ends(before.text, text, before.styles, styles)[0]
        tail = min(shared_ends(after.text, text, after.styles, styles, from_end=True)[1], len(text) - head)
    else:
        head, tail = shared_ends(old.text, text, old.styles, styles)
    found = directions.revise(old.directions, old.text, text, rtl, head, tail, seam)
    if found is None or len(old.kinds.items) > 2 * len(old.item_kinds) + _SPARE_KINDS:
        return analyse(text, styles, rtl)
    ways, low, high = found
    script = shaping.first_script(text if old.script or seam else text[low:high])
    columns = _spliced(old, text, styles, ways.levels, script, low if script == old.script else 0, high)
    return Analysis(text, styles, script, ways, old.kinds, columns)


def _joined(first: Analysis, second: Analysis) -> Analysis:
    """Two paragraphs end to end, with nothing done about the seam."""
    used = np.unique(second.item_kinds)
    numbers = np.zeros(len(second.kinds.items), np.int32)
    numbers[used] = [first.kinds.number(second.kinds.items[kind]) for kind in used.tolist()]
    columns = _concatenated(first.columns, second.columns._replace(kinds=numbers[second.columns.kinds]))
    ways = directions.joined(first.directions, first.text, second.directions, second.text)
    return Analysis(first.text + second.text, (), first.script, ways, first.kinds, columns)


def _spliced(
    old: Analysis, text: str, styles: StyleRuns, levels: NDArray[np.int8], script: str | None, low: int, high: int
) -> Columns:
    """The columns of `text`, which is the old text outside `text[low:high]`. Offsets below are the old text's."""
    stops, columns, growth, zone = old.stops, old.columns, len(text) - len(old.text), _ZONE
    first, last = int(stops.searchsorted(low, "right")) - 1, int(stops.searchsorted(high - growth))
    while True:
        start, *left = stops[np.maximum(first - zone * np.array([3, 2, 1]), 0)].tolist()
        *right, end = stops[np.minimum(last + zone * np.array([1, 2, 3]), len(stops) - 1)].tolist()
        while start and columns.marks[start] < CLUSTER:  # half a ligature would pair its letters differently
            start -= 1
        inherited = old.kinds.items[columns.kinds[start - 1]].script if start else script
        window = slice(start, end + growth)
        fresh = _shape(text[window], cut(styles, start, end + growth), levels[window], inherited, old.kinds)
        at_start, at_end = start == 0, end == len(old.text)
        if (at_start or _agree(old, fresh, left, -start)) and (at_end or _agree(old, fresh, right, growth - start)):
            start_kept, end_kept = 0 if at_start else left[0], end if at_end else right[1]
            middle = fresh.part(start_kept - start, end_kept + growth - start)
            return _concatenated(columns.part(0, start_kept), middle, columns.part(end_kept, len(old.text)))
        zone *= 4


def _agree(old: Analysis, fresh: Columns, zone: list[int], shift: int) -> bool:
    start, end = zone
    if not segments.visible(old.text[start:end]):  # a font's rules reach across invisible characters
        return False
    pairs: Iterable[Any] = zip(old.columns.part(start, end), fresh.part(start + shift, end + shift), strict=True)
    return all(starmap(np.array_equal, pairs))


def _shape(text: str, styles: StyleRuns, levels: NDArray[np.int8], script: str | None, kinds: Kinds) -> Columns:
    mixed = bool(levels.any())
    if script in ("Latn", None) and not mixed and (plain := shaping.as_plain(text, styles)):
        items = [plain._replace(end=len(text), script=script)]
    else:
        items = shaping.itemize(text, styles, levels.tolist() if mixed else None, script)
    clusters: list[int] = []
    advances: list[float] = []
    rows: list[list[Any]] = [[], [], [], []]
    for item in items:
        run = Run(text, item)
        clusters += run.clusters
        advances += run.advances
        shaped: list[list[Any]] = [run.glyphs, run.advances, run.x_offsets, run.y_offsets]
        for row, values in zip(rows, shaped, strict=True):
            row += values[::-1] if item.level & 1 else values
    at, marks = np.array(clusters, np.intp), np.zeros(len(text), np.uint8)
    counts = np.bincount(at, minlength=len(text)).astype(np.int32)
    stops = np.array(segments.graphemes(text)[:-1], np.intp)
    marks[stops] = np.where(counts[stops], CLUSTER, GRAPHEME)
    marks[[item.start for item in items]] = ITEM
    numbers = np.array([kinds.number(item) for item in items], np.int32)
    return Columns(
        marks,
        numbers.repeat([item.end - item.start for item in items]),
        np.bincount(at, advances, len(text)).astype(np.float64),
        counts,
        np.ascontiguousarray(np.array(rows, np.float64).T),
    )


def _tab_widths(gaps: NDArray[np.float64], stops: NDArray[np.float64]) -> NDArray[np.float64]:
    """From the width of the text since the last tab, and the distance between each tab's stops."""
    if stops[0] and (stops == stops[0]).all():  # each gap then begins at a stop, and only its own width counts
        widths: NDArray[np.float64] = (np.floor(gaps / stops + shaping.ON_TAB_STOP) + 1) * stops - gaps
        return widths
    found, x = [], 0.0
    for gap, stop in zip(gaps.tolist(), stops.tolist(), strict=True):
        x += gap
        found.append(shaping.tab_width(x, stop))
        x += found[-1]
    return np.array(found)
