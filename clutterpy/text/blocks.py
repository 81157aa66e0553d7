"""Labels as columns of numbers: shaped, measured and broken into lines, but at no scale and in no place yet.

In: the labels that a frame must measure or record. Out: a `Block` for each, which equal labels share. All the new ones
are shaped together. A label of one line, with or without an ellipsis, needs no `Paragraph` and no `Layout`.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import count, pairwise, repeat
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from renderlist.base.color import TRANSPARENT
from renderlist.base.geometry import Array

from . import segments, shaping
from .columns import Shaped
from .fonts import Font, dependent_caches
from .format import Format
from .labelled import Labelled
from .layout import Layout, line_height, share_before
from .paragraph import LONG, SLACK, Shortener, in_visual_order
from .shaping import Item
from .style import Span, Style, StyleRuns, resolve

#: A glyph is three doubles: its number, and its x and y from the left end of its line's baseline.
GLYPH_WIDTH = 3
#: A run is six: how many glyphs it has, its left and right, and its line's width, `share_before` and baseline.
RUN_WIDTH = 6
#: A longer text is not worth sharing, and is seldom one line.
LONGEST_SHARED = 200
# The pattern of a longer text seldom comes again.
_LONGEST_PATTERN = 80
# The cache holds a few screens of dense text.
_CACHE_BYTES, _BLOCK_OVERHEAD = 4 << 20, 400
_UNPAINTED: dict[str, Any] = {
    "color": TRANSPARENT,
    "background_color": None,
    "underline": False,
    "strikethrough": False,
}
_pack_line = struct.Struct("4d").pack
_items, _numbers = itemgetter(0), itemgetter(1)

#: A text with its format and its spans.
Content = tuple[Format, str, tuple[Span, ...]]
#: A label, its content, and the width and height of its content box.
Request = tuple[Labelled, Content, float, float]
Brush = tuple[Font, Style]


class Block(NamedTuple):
    """`brushes` has the font and style of each run. `largest` is the greatest font size.

    That is infinite if the block ends early, at a line that is too long to be shaped whole.
    """

    width: float
    glyphs: bytes
    runs: bytes
    height: float
    brushes: tuple[Brush, ...]
    largest: float


class _Pattern(NamedTuple):
    """What all lines have in common that differ only in characters with the same stand-ins."""

    #: From left to right.
    items: list[Item]
    #: `share_before` and the baseline; then for plain text the font's unit and size, and otherwise zeros.
    numbers: bytes
    #: The last fields of a `Block`.
    ending: tuple[float, tuple[Brush, ...], float]
    styles: StyleRuns
    rtl: bool


#: A line's pattern, and the lines that it was shaped among, with its index in them.
_Source = tuple[_Pattern, Shaped, int]


class BlockCache(dict[Any, Block]):
    """A line of unlimited width goes by its content; any other block by its room too."""

    bytes = 0

    def add(self, keys: Sequence[Any], blocks: Sequence[Block], size: int) -> None:
        size += _BLOCK_OVERHEAD * len(blocks)
        if self.bytes + size > _CACHE_BYTES:
            self.clear()
        if size <= _CACHE_BYTES:
            self.bytes += size
            self.update(zip(keys, blocks, strict=True))

    def clear(self) -> None:
        super().clear()
        self.bytes = 0


cache = BlockCache()


def lines_of(contents: Sequence[Content], sources: dict[Content, _Source] | None = None) -> list[Block | None]:
    """Each as one line of unlimited width; None if it is long, or has a newline, a tab or the like.

    `sources` is told what the new ones were made from.
    """
    lines = list(map(cache.get, contents))
    missing = dict.fromkeys([content for content, line in zip(contents, lines, strict=True) if line is None])
    fresh = [
        each
        for each in missing
        if len(each[1]) <= (LONG if each[0].elides else LONGEST_SHARED) and each[1].isprintable()
    ]
    if not fresh:
        return lines
    patterns = list(map(_pattern_of, fresh))
    shaped = Shaped([each[1] for each in fresh], list(map(_items, patterns)))
    _remember(fresh, blocks := _single_lines(shaped, patterns))
    if sources is not None:
        sources.update(zip(fresh, zip(patterns, repeat(shaped), count()), strict=True))
    if len(fresh) == len(contents):
        return list(blocks)
    made = dict(zip(fresh, blocks, strict=True))
    return [line or made.get(content) for content, line in zip(contents, lines, strict=True)]


def blocks_of(requests: Sequence[Request]) -> list[Block]:
    sources: dict[Content, _Source] = {}
    blocks: list[Any] = lines_of([request[1] for request in requests], sources)
    # For each of the others that is not known: the indices of its labels.
    elided: dict[Any, list[int]] = {}
    laid_out: dict[Any, list[int]] = {}
    for index, (line, (_, content, width, height)) in enumerate(zip(blocks, requests, strict=True)):
        form = content[0]
        if line is None or (form.flows and line[0] > width + SLACK):
            is_elided = line is not None and not form.wraps
            key = (content, width) if is_elided else (content, form.flow(width, height))
            blocks[index] = cache.get(key)
            if blocks[index] is None:
                (elided if is_elided else laid_out).setdefault(key, []).append(index)
    for wanted, make in ((elided, partial(_elided, sources)), (laid_out, _laid_out)):
        if wanted:
            made = make([requests[indices[0]] for indices in wanted.values()])
            for indices, block in zip(wanted.values(), made, strict=True):
                for index in indices:
                    blocks[index] = block
            shared = {key: block for key, block in zip(wanted, made, strict=True) if len(key[0][1]) <= LONGEST_SHARED}
            _remember(list(shared), list(shared.values()))
    return blocks


def _remember(keys: Sequence[Any], blocks: Sequence[Block]) -> None:
    cache.add(keys, blocks, sum([len(block[1]) for block in blocks]))


# One line


def _pattern_of(content: Content) -> _Pattern:
    form, text, spans = content
    if spans:
        return _pattern(form, text, _resolved(len(text), form.style, spans), form.rtl)
    if text.isascii() and form.plain_item:
        return _plain_pattern(form, len(text))
    return _pattern(form, text, ((len(text), form.style),), form.rtl)


def _pattern(form: Format, text: str, styles: StyleRuns, rtl: bool | None) -> _Pattern:
    if len(text) > _LONGEST_PATTERN or "\n" in (stand_in := text.translate(shaping.stand_ins(styles))):
        return _new_pattern(form, text, styles, rtl)
    return _known_pattern(form, stand_in, styles, rtl)


def _new_pattern(form: Format, text: str, styles: StyleRuns, rtl: bool | None) -> _Pattern:
    if not rtl and (plain := shaping.as_plain(text, styles)):
        rtl, items, units = False, [plain._replace(end=len(text))], (plain.font.unit, plain.style.font_size)
    else:
        (rtl, items), units = shaping.analyse(text, styles, rtl), (0.0, 0.0)
    ascent, descent = shaping.line_extents(items, styles[0][1])
    height, items = line_height(ascent + descent, form.line_spacing), in_visual_order(items)
    numbers = _pack_line(share_before(form.align, rtl), (height - ascent - descent) // 2 + ascent, *units)
    if not (height or form.style.font_size):  # with no overhang either, nothing of it is ever in view
        items = [item._replace(style=item.style._replace(**_UNPAINTED)) for item in items]
    return _Pattern(items, numbers, _ending(height, items), styles, rtl)


def plain_line(form: Format) -> tuple[float, float, float, tuple[Brush, ...]]:
    """`share_before`, the baseline, the height and the brushes of printable ASCII, in a format with a plain item."""
    pattern = _plain_pattern(form, 1)
    share, baseline, _, _ = struct.unpack("4d", pattern.numbers)
    return share, baseline, *pattern.ending[:2]


@lru_cache(maxsize=1024)
def _plain_pattern(form: Format, length: int) -> _Pattern:
    return _new_pattern(form, "a" * length, ((length, form.style),), None)


_known_pattern = lru_cache(maxsize=2048)(_new_pattern)
_resolved = lru_cache(maxsize=1024)(resolve)
dependent_caches.extend((cache.clear, _known_pattern.cache_clear, _plain_pattern.cache_clear))


def _single_lines(shaped: Shaped, patterns: list[_Pattern]) -> list[Block]:
    xs, lefts, rights = shaped.positions()
    share, baseline, unit, size = np.frombuffer(b"".join(map(_numbers, patterns))).reshape(-1, 4).T
    is_plain = unit * size != 0
    widths = np.zeros(len(patterns)) if is_plain.all() else shaped.reach[:, -1].copy()
    if is_plain.any():  # a plain paragraph adds up whole units of the font
        unit, size, right = unit[is_plain], size[is_plain], rights[shaped.run_counts.cumsum()[is_plain] - 1]
        widths[is_plain] = np.rint(right / (unit * size)) * unit * size
    parts = _cut_up(shaped, (xs, lefts, rights), np.array((widths, share, baseline)), np.arange(len(patterns) + 1))
    new, heads = tuple.__new__, zip(widths.tolist(), *parts, strict=True)
    return [new(Block, head + pattern[2]) for head, pattern in zip(heads, patterns, strict=True)]


def _elided(sources: dict[Content, _Source], requests: list[Request]) -> list[Block]:
    """Lines that are too wide, with an ellipsis."""
    if unknown := [content for _, content, _, _ in requests if content not in sources]:
        patterns = list(map(_pattern_of, unknown))
        shaped = Shaped([text for _, text, _ in unknown], list(map(_items, patterns)))
        sources.update(zip(unknown, zip(patterns, repeat(shaped), count()), strict=True))
    waiting: dict[int, tuple[Shortener, Format, bool]] = {}
    for index, (_, content, width, _) in enumerate(requests):
        (form, text, _), (pattern, shaped, row) = content, sources[content]
        reach, stops = shaped.reach[row, : len(text) + 1].tolist(), segments.graphemes(text)
        waiting[index] = Shortener(text, pattern.styles, reach, stops, 0, width, form.ellipsize), form, pattern.rtl
    blocks: list[Any] = [None] * len(requests)
    while waiting:
        # Most first attempts are too wide as well, by the ellipsis. The likely second ones are shaped with them.
        attempts = [
            (form, *each, rtl) for cuts, form, rtl in waiting.values() for each in cuts.foresee(form.ellipsis_width)
        ]
        patterns = [_pattern(*each) for each in attempts]
        shaped = Shaped([each[1] for each in attempts], list(map(_items, patterns)))
        made = dict(zip(attempts, _single_lines(shaped, patterns), strict=True))
        for index, (cuts, form, rtl) in list(waiting.items()):
            while block := made.get((form, *cuts.attempt(), rtl)):
                if cuts.accepts(block.width):
                    blocks[index] = block
                    del waiting[index]
                    break
    return blocks


# Many lines


def _laid_out(requests: list[Request]) -> list[Block]:
    texts: list[str] = []
    lines: list[list[Item]] = []
    places: list[float] = []
    endings: list[tuple[float, tuple[Brush, ...], float]] = []
    firsts, widths, stretched = [0], [], {}
    for label, (form, _, _), width, height in requests:
        layout: Layout = label._text_layout_in(form, width, height)
        is_whole = True
        for placed in layout.lines(-form.style.font_size / 2):
            line = placed.line
            if (pieces := line.pieces) is None:
                is_whole = False
                break
            if line.stretched:
                stretched[len(lines)] = [advance for run in line.runs for advance in run.advances]
            texts.append(pieces[0])
            lines.append(pieces[1])
            places += line.width, share_before(form.align, line.rtl), placed.baseline
        height, brushes, largest = _ending(layout.height, [item for items in lines[firsts[-1] :] for item in items])
        endings.append((height, brushes, largest if is_whole else math.inf))
        firsts.append(len(lines))
        widths.append(layout.width)
    shaped = Shaped(texts, lines)
    starts = _starts(shaped.glyph_counts)[_starts(shaped.run_counts)]
    for index, advances in stretched.items():
        shaped.advances[starts[index] : starts[index + 1]] = advances
    parts = _cut_up(shaped, shaped.positions(), np.array(places).reshape(-1, 3).T, np.array(firsts))
    return [
        Block(width, glyphs, runs, *ending) for width, glyphs, runs, ending in zip(widths, *parts, endings, strict=True)
    ]


def _ending(height: float, items: list[Item]) -> tuple[float, tuple[Brush, ...], float]:
    return height, tuple([item[2:4] for item in items]), max([item.style.font_size for item in items], default=0.0)


def _cut_up(
    shaped: Shaped, positions: tuple[Array, Array, Array], places: Array, firsts: Array
) -> tuple[list[bytes], list[bytes]]:
    """The glyphs and the runs of the blocks that begin at the lines `firsts`. `places` has a column for each line."""
    xs, lefts, rights = positions
    glyphs = np.array((shaped.glyphs, xs, shaped.y_offsets)).T.tobytes()
    runs = np.vstack((shaped.glyph_counts, lefts, rights, places.repeat(shaped.run_counts, 1))).T.tobytes()
    first_runs = _starts(shaped.run_counts)[firsts]
    return (
        [
            glyphs[start:end]
            for start, end in pairwise((8 * GLYPH_WIDTH * _starts(shaped.glyph_counts)[first_runs]).tolist())
        ],
        [runs[start:end] for start, end in pairwise((8 * RUN_WIDTH * first_runs).tolist())],
    )


def _starts(counts: Array) -> Array:
    """Where each group begins, and then where the last ends."""
    return np.concatenate(([0], counts.cumsum()))
