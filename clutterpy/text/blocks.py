"""Labels as columns of numbers: shaped, measured and broken into lines, but at no scale and in no place yet.

In: the labels that a frame must record. Out: a `Block` for each, which equal labels share. The commonest label, one
plain line that fits, never becomes a `Paragraph`: all the new ones are shaped in one pass.
"""

from __future__ import annotations

import struct
from array import array
from collections.abc import Sequence
from itertools import accumulate, chain
from operator import add
from typing import Any, ClassVar, NamedTuple

import numpy as np

from renderlist.base.geometry import Array

from . import shaping
from .fonts import Font, dependent_caches
from .format import Format
from .layout import Layout, share_before
from .paragraph import SLACK
from .style import Span, Style

#: In the place of a glyph's number. Such a row holds the left and the right of the decoration, not x and y.
BACKGROUND, UNDERLINE, STRIKEOUT = -2, -3, -4
#: A glyph is three doubles: its number, and its x and y from the left end of its line's baseline.
GLYPH_WIDTH = 3
#: A run is five: how many glyphs it has, its brush, and its line's width, `share_before` and baseline.
RUN_WIDTH = 5
_pack_run = struct.Struct(f"{RUN_WIDTH}d").pack
# A longer text is not worth sharing, and is seldom one line.
_LONGEST = 200
# The cache holds a few screens of dense text.
_CACHE_BYTES, _BLOCK_OVERHEAD = 4 << 20, 350


class Labelled:
    """What the record phase needs of an actor that shows text."""

    __slots__ = ()
    #: Whether its class paints `text` and `spans` in its content box as its format says, and nothing else.
    _paints_plainly: ClassVar[bool] = False

    def _format(self) -> Format:
        raise NotImplementedError

    def _layout_in(self, form: Format, width: float, height: float) -> Layout:
        """The lines, placed in a content box of this size."""
        raise NotImplementedError

    def _reach_in(self, form: Format, width: float, height: float) -> tuple[float, float]:
        """At least the size of those lines, found as cheaply as it can be."""
        raise NotImplementedError

    def _fonts_changed(self) -> None:
        raise NotImplementedError


#: A label, its format, text and spans, and the width and height of its content box.
Request = tuple[Labelled, Format, str, tuple[Span, ...], float, float]
Brush = tuple[Font, Style]


class Block(NamedTuple):
    """`glyphs` and `runs` are in paint order. `largest` is the greatest font size."""

    width: float
    height: float
    glyphs: bytes
    runs: bytes
    brushes: tuple[Brush, ...]
    largest: float


class BlockCache(dict[Any, Block]):
    """A plain line goes by its format and text; any other block by its spans and its room too."""

    bytes = 0

    def add(self, blocks: dict[Any, Block], size: int) -> None:
        size += _BLOCK_OVERHEAD * len(blocks)
        if self.bytes + size > _CACHE_BYTES:
            self.clear()
        if size <= _CACHE_BYTES:
            self.bytes += size
            self.update(blocks)

    def clear(self) -> None:
        super().clear()
        self.bytes = 0


cache = BlockCache()
dependent_caches.append(cache.clear)


def blocks_of(requests: Sequence[Request]) -> list[Block]:
    keys = [None if spans else (form, text) for _, form, text, spans, _, _ in requests]
    lines = list(map(cache.get, keys))
    fresh = _plain_lines([key for key, line in zip(keys, lines, strict=True) if key and line is None])
    blocks = []
    for request, key, line in zip(requests, keys, lines, strict=True):
        line = line or fresh.get(key)
        fits = line is not None and (not request[1].flows or line[0] <= request[4] + SLACK)
        blocks.append(line if line and fits else _laid_out(*request))
    return blocks


def _plain_lines(keys: list[tuple[Format, str]]) -> dict[Any, Block]:
    """The blocks of those texts that are one run of glyphs, when nothing limits their width."""
    found = {}
    for key in keys:
        form, text = key
        if len(text) <= _LONGEST and (item := form.sole_item(text)):
            found[key] = item
    if not found:
        return {}
    shaped = shaping.shape_all([text for _, text in found], list(found.values()))
    pens, ends = _pens(shaped.advances, shaped.counts)
    rows = np.column_stack((shaped.glyphs, pens + shaped.x_offsets, shaped.y_offsets)).tobytes()
    # A plain paragraph adds up whole units of the font, which rounds in another way than the pen does.
    units = np.array([(item.font.unit, item.style.font_size) for item in found.values()]).T
    widths = np.rint(ends / np.maximum(units[0] * units[1], 1e-300)) * units[0] * units[1]
    blocks: dict[Any, Block] = {}
    start, last, new = 0, None, tuple.__new__
    for (key, item), count, width in zip(found.items(), shaped.counts.tolist(), widths.tolist(), strict=True):
        if (key[0], item) != last:
            form, _ = last = key[0], item
            (ascent, descent), height, size = form.extents, form.line_height, item.style.font_size
            baseline, share = (height - ascent - descent) // 2 + ascent, share_before(form.align, False)
            brushes = ((item.font, item.style),)
        end = start + 8 * GLYPH_WIDTH * count
        run = _pack_run(count, 0, width, share, baseline)
        blocks[key], start = new(Block, (width, height, rows[start:end], run, brushes, size)), end
    cache.add(blocks, len(rows))
    return blocks


def _pens(advances: Array, counts: Array) -> tuple[Array, Array]:
    """The pen before each glyph, and after each run. Each run is summed on its own, so it rounds as a `Run` does."""
    filled = np.arange(counts.max() + 1) < counts[:, None]
    table = np.zeros(filled.shape)
    table[:, 1:][filled[:, :-1]] = advances
    table = table.cumsum(1)
    return table[filled], table[:, -1]


def _laid_out(label: Labelled, form: Format, text: str, spans: tuple[Span, ...], width: float, height: float) -> Block:
    if len(text) > _LONGEST:
        return _block_of(label._layout_in(form, width, height), form)
    key = (form, text, spans, width, height) if form.flows else (form, text, spans)
    if (block := cache.get(key)) is None:
        block = _block_of(label._layout_in(form, width, height), form)
        cache.add({key: block}, len(block.glyphs) + len(block.runs))
    return block


def _block_of(layout: Layout, form: Format) -> Block:
    brushes: dict[Brush, int] = {}
    # Backgrounds lie under all glyphs, and rules over them.
    under, glyphs, over = array("d"), array("d"), array("d")
    under_runs, runs, over_runs = bytearray(), bytearray(), bytearray()
    for placed in layout.lines(-form.style.font_size / 2):
        line = placed.line
        place = line.width, share_before(layout.align, line.rtl), placed.baseline
        for run in line.runs:
            style = run.item.style
            brush = brushes.setdefault((run.item.font, style), len(brushes))
            xs = map(add, accumulate(run.advances, initial=run.x), run.x_offsets)
            glyphs.fromlist(list(chain.from_iterable(zip(run.glyphs, xs, run.y_offsets, strict=True))))
            runs += _pack_run(len(run.glyphs), brush, *place)
            if style.background_color:
                under.extend((BACKGROUND, run.x, run.x + sum(run.advances)))
                under_runs += _pack_run(1, brush, *place)
            for kind in [UNDERLINE] * style.underline + [STRIKEOUT] * style.strikethrough:
                over.extend((kind, run.x, run.x + sum(run.advances)))
                over_runs += _pack_run(1, brush, *place)
    largest = max([style.font_size for _, style in brushes], default=0.0)
    all_runs = bytes(under_runs + runs + over_runs)
    return Block(layout.width, layout.height, (under + glyphs + over).tobytes(), all_runs, tuple(brushes), largest)
