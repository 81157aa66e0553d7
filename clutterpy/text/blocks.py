"""Labels as columns of numbers: shaped, measured and broken into lines, but at no scale and in no place yet.

In: the labels that a frame must measure or record. Out: a `Block` for each, which equal labels share. All the new ones
are shaped together. A label of one line, with or without an ellipsis, needs no `Paragraph` and no `Layout`.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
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
from .paragraph import SLACK, Shortener, in_visual_order
from .shaping import Item
from .style import Span, Style, StyleRuns, resolve

#: A glyph is three doubles: its number, and its x and y from the left end of its line's baseline.
GLYPH_WIDTH = 3
#: A run is six: how many glyphs it has, its left and right, and its line's width, `share_before` and baseline.
RUN_WIDTH = 6
#: A longer text is not worth sharing, and is seldom one line.
LONGEST_SHARED = 200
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


def lines_of(contents: Sequence[Content]) -> list[Block | None]:
    """Each as one line of unlimited width; None if it is long, or has a newline, a tab or the like."""
    lines = list(map(cache.get, contents))
    missing = [content for content, line in zip(contents, lines, strict=True) if line is None]
    fresh = [each for each in dict.fromkeys(missing) if len(each[1]) <= LONGEST_SHARED and each[1].isprintable()]
    if not fresh:
        return lines
    blocks = _single_lines([each[1] for each in fresh], list(map(_pattern_of, fresh)))
    _remember(fresh, blocks)
    if len(fresh) == len(contents):
        return list(blocks)
    made = dict(zip(fresh, blocks, strict=True))
    return [line or made.get(content) for content, line in zip(contents, lines, strict=True)]


def blocks_of(requests: Sequence[Request]) -> list[Block]:
    blocks: list[Any] = lines_of([request[1] for request in requests])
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
    for wanted, make in ((elided, _elided), (laid_out, _laid_out)):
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
    stand_in = text.translate(shaping.stand_ins(styles))
    return _new_pattern(form, text, styles, rtl) if "\n" in stand_in else _known_pattern(form, stand_in, styles, rtl)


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


def _single_lines(texts: list[str], patterns: list[_Pattern]) -> list[Block]:
    shaped = Shaped(texts, list(map(_items, patterns)))
    xs, lefts, rights = shaped.positions()
    share, baseline, unit, size = np.frombuffer(b"".join(map(_numbers, patterns))).reshape(-1, 4).T
    is_plain = unit * size != 0
    widths = np.zeros(len(texts)) if is_plain.all() else shaped.reach()[:, -1]
    if is_plain.any():  # a plain paragraph adds up whole units of the font
        unit, size, right = unit[is_plain], size[is_plain], rights[shaped.run_counts.cumsum()[is_plain] - 1]
        widths[is_plain] = np.rint(right / (unit * size)) * unit * size
    parts = _cut_up(shaped, (xs, lefts, rights), np.array((widths, share, baseline)), np.arange(len(texts) + 1))
    new, heads = tuple.__new__, zip(widths.tolist(), *parts, strict=True)
    return [new(Block, head + pattern[2]) for head, pattern in zip(heads, patterns, strict=True)]


def _elided(requests: list[Request]) -> list[Block]:
    """Lines that are too wide, with an ellipsis. Most first attempts are too wide as well, by the ellipsis."""
    contents = [request[1] for request in requests]
    patterns = list(map(_pattern_of, contents))
    reaches = Shaped([text for _, text, _ in contents], list(map(_items, patterns))).reach().tolist()
    waiting = {
        index: Shortener(
            text, pattern.styles, reach[: len(text) + 1], segments.graphemes(text), 0, width, form.ellipsize
        )
        for index, ((_, (form, text, _), width, _), pattern, reach) in enumerate(
            zip(requests, patterns, reaches, strict=True)
        )
    }
    blocks: list[Any] = [None] * len(requests)
    while waiting:
        attempts = {index: cuts.attempt() for index, cuts in waiting.items()}
        tried = [_pattern(contents[index][0], *attempt, patterns[index].rtl) for index, attempt in attempts.items()]
        for index, block in zip(attempts, _single_lines([text for text, _ in attempts.values()], tried), strict=True):
            if waiting[index].accepts(block[0]):
                blocks[index] = block
                del waiting[index]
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
