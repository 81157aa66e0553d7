"""Cuts a paragraph into items of one font, style, script and direction, and has HarfBuzz turn them into glyphs.

Lengths are logical pixels. Nothing is hinted, so one shaping serves every device scale.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, starmap
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from renderlist.base.geometry import Array

from . import segments
from .fonts import Font, dependent_caches, font_stack, harfbuzz
from .style import Style, StyleRuns

TAB_SPACES = 4
#: Text that ends this near a tab stop, as a fraction of the distance between stops, has reached it.
ON_TAB_STOP = 1e-6
#: HarfBuzz looks at this many characters round an item, to join Arabic letters across its ends.
CONTEXT = 5
_KNOWN_WORDS, _LONGEST_WORD = 20_000, 40
_SPACED = {"liga": False, "clig": False}
_advance, _glyph, _style = attrgetter("x_advance"), attrgetter("codepoint"), attrgetter("style")
_PLACE = _advance, attrgetter("x_offset"), attrgetter("y_offset")


class Item(NamedTuple):
    """`blank` is the width of a tab or a control character, which has no glyph."""

    start: int
    end: int
    font: Font
    style: Style
    level: int = 0
    script: str | None = None
    blank: float | None = None


class Run:
    """The glyphs of an item from left to right. `clusters` are offsets in the paragraph; y points down."""

    __slots__ = ("advances", "clusters", "glyphs", "item", "x", "x_offsets", "y_offsets")

    def __init__(self, text: str, item: Item) -> None:
        self.item, self.x = item, 0.0
        style = item.style
        if item.blank is not None:
            self.glyphs, self.clusters, self.advances = [-1], [item.start], [item.blank]
            self.x_offsets, self.y_offsets = [0.0], [0.0]
            return
        origin, unit = max(item.start - CONTEXT, 0), item.font.unit * style.font_size
        buffer = _shape(text[origin : item.end + CONTEXT], item.start - origin, item.end - item.start, item)
        infos, positions = buffer.glyph_infos, buffer.glyph_positions
        self.glyphs = [info.codepoint for info in infos]
        self.clusters = [info.cluster + origin for info in infos]
        self.advances = [each.x_advance * unit for each in positions]
        self.x_offsets = [each.x_offset * unit for each in positions]
        self.y_offsets = [-each.y_offset * unit - style.rise for each in positions]
        if style.letter_spacing and item.script != "Arab":  # spacing would tear joined letters apart
            for index, (cluster, following) in enumerate(pairwise([*self.clusters, -1])):
                if cluster != following:
                    self.advances[index] = max(self.advances[index] + style.letter_spacing, 0.0)


def _shape(text: str, start: int, length: int, item: Item) -> Any:
    hb = harfbuzz()
    buffer = hb.Buffer()
    buffer.add_str(text, start, length)
    buffer.direction = "rtl" if item.level & 1 else "ltr"
    buffer.script = item.script or "Latn"
    hb.shape(item.font.hb, buffer, _SPACED if item.style.letter_spacing else None)
    return buffer


class Shaped(NamedTuple):
    """Many runs in columns: how many glyphs each has, and for each glyph what a `Run` holds."""

    counts: Array
    glyphs: Array
    advances: Array
    x_offsets: Array
    y_offsets: Array


def shape_all(texts: Sequence[str], items: Sequence[Item]) -> Shaped:
    """Shape whole texts, each as one item with no letter spacing and no rise.

    Each has the buffer to itself, since a font may join or kern across any separator.
    """
    hb = harfbuzz()
    buffer, shape = hb.Buffer(), hb.shape
    infos: list[Any] = []
    positions: list[Any] = []
    ends, units = [0], []
    for text, (_, _, font, style, level, script, _) in zip(texts, items, strict=True):
        buffer.clear_contents()
        buffer.add_str(text)
        buffer.direction, buffer.script = "rtl" if level & 1 else "ltr", script or "Latn"
        shape(font.hb, buffer)
        infos += buffer.glyph_infos
        positions += buffer.glyph_positions
        ends.append(len(infos))
        units.append(font.unit * style.font_size)
    counts = np.diff(ends)
    unit = np.repeat(units, counts)
    advances, x_offsets, y_offsets = (np.fromiter(map(each, positions), np.intp, ends[-1]) * unit for each in _PLACE)
    return Shaped(counts, np.fromiter(map(_glyph, infos), np.intp, ends[-1]), advances, x_offsets, -y_offsets)


def extents(font: Font, style: Style) -> tuple[int, int]:
    """Ascent and descent, in whole pixels so that lines of text stay on the pixel grid."""
    size, rise = style.font_size, style.rise
    return math.ceil(font.ascent * size + rise - 1e-6), math.ceil(font.descent * size - rise - 1e-6)


def line_extents(items: Sequence[Item], empty: Style) -> tuple[int, int]:
    """The ascent and descent of a line with these items. A line with none takes those of the style `empty`."""
    # An emoji must not make its line taller, so colour fonts are left out.
    fonts = {(item.font, item.style) for item in items if not item.font.face.colored}
    fonts |= {(primary_font(style), style) for style in set(map(_style, items)) or [empty]}
    ascents, descents = zip(*starmap(extents, fonts), strict=True)
    return max(ascents), max(descents)


def primary_font(style: Style) -> Font:
    return font_stack(style.font_family, style.font_weight, style.italic).primary


@lru_cache(maxsize=256)
def plain_item(style: Style) -> Item | None:
    """The item that serves any printable ASCII in this style, if one does."""
    stack = font_stack(style.font_family, style.font_weight, style.italic)
    if not stack.covers_ascii or style.letter_spacing:
        return None
    return Item(0, 0, stack.primary, style)


dependent_caches.append(plain_item.cache_clear)


def as_plain(text: str, styles: StyleRuns) -> Item | None:
    """The plain item that serves this text when it runs left to right, if one does."""
    return plain_item(styles[0][1]) if len(styles) == 1 and text.isascii() and text.isprintable() else None


def plain_width(text: str, item: Item) -> float:
    """The width of printable ASCII, without making a Python object for each glyph's place."""
    positions = _shape(text, 0, -1, item).glyph_positions if text else ()
    return float(sum(map(_advance, positions)) * item.font.unit * item.style.font_size)


class WordWidths(dict[str, int]):
    """Measures printable ASCII a word at a time, for a font that neither kerns nor joins across a space.

    Labels repeat their words, and a word that is known costs a look-up. Widths are in the font's units.
    """

    def __init__(self, font: Font) -> None:
        self._item = Item(0, 0, font, Style())

    def __missing__(self, word: str) -> int:
        width: int = sum(map(_advance, _shape(word, 0, -1, self._item).glyph_positions)) if word else 0
        if len(self) >= _KNOWN_WORDS:
            self.clear()
        if len(word) <= _LONGEST_WORD:
            self[word] = width
        return width

    def measure(self, text: str) -> float:
        """In ems."""
        words = text.split(" ")
        return (sum(map(self.__getitem__, words)) + self[" "] * (len(words) - 1)) * self._item.font.unit


word_widths = lru_cache(maxsize=8)(WordWidths)


@lru_cache(maxsize=8192)
def _script_of(character: str) -> str | None:
    """None for digits, punctuation and marks, which take the script of their neighbours."""
    buffer = harfbuzz().Buffer()
    buffer.add_str(character)
    buffer.guess_segment_properties()
    return buffer.script or None


def first_script(text: str) -> str | None:
    return next(filter(None, map(_script_of, text)), None)


def itemize(text: str, styles: StyleRuns, levels: list[int] | None, script: str | None) -> list[Item]:
    """Items in logical order, with `script` until the first letter. None splits a grapheme, and tabs are 0 wide."""
    items: list[Item] = []
    remaining, style_end = iter(styles), 0
    key: tuple[Font, Style, int, str | None, float | None] | None = None
    first = 0
    for start, end in pairwise(segments.graphemes(text)):
        while start >= style_end:
            style_end, style = next(remaining)
            stack = font_stack(style.font_family, style.font_weight, style.italic)
        cluster = text[start:end]
        blank = 0.0 if cluster < " " or "\x7f" <= cluster < "\xa0" else None
        script = _script_of(cluster[0]) or script
        font = stack.for_cluster(cluster) if blank is None else stack.primary
        new = font, style, levels[start] if levels else 0, script, blank
        if new != key or blank is not None:
            if key is not None:
                items.append(Item(first, start, *key))
            key, first = new, start
    if key is not None:
        items.append(Item(first, len(text), *key))
    return items


def tab_stop(style: Style) -> float:
    """The distance between tab stops."""
    return TAB_SPACES * plain_width(" ", Item(0, 0, primary_font(style), style))


def tab_width(x: float, stop: float) -> float:
    """From `x` to the next tab stop."""
    return (math.floor(x / stop + ON_TAB_STOP) + 1) * stop - x if stop else 0.0
