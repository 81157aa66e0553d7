"""Cuts a paragraph into items of one font, style, script and direction, and has HarfBuzz turn them into glyphs.

Lengths are logical pixels. Nothing is hinted, so one shaping serves every device scale.
"""

from __future__ import annotations

import itertools
import math
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress, pairwise
from operator import attrgetter, ne
from typing import Any, NamedTuple

from . import segments
from .fonts import Font, FontStack, dependent_caches, font_stack, harfbuzz
from .pairs import ELLIPSIS, pairs_of
from .style import Style, StyleRuns

TAB_SPACES = 4
#: Text that ends this near a tab stop, as a fraction of the distance between stops, has reached it.
ON_TAB_STOP = 1e-6
#: HarfBuzz looks at this many characters round an item, to join Arabic letters across its ends.
CONTEXT = 5
_KNOWN_WORDS, _LONGEST_WORD, _KNOWN_CHARACTERS = 20_000, 40, 8192
#: The features of text with letter spacing.
SPACED = {"liga": False, "clig": False}
_LATIN = None, "Latn"
# For one shorter run, the arrays of `pairs` cost more than HarfBuzz's objects.
_WORTH_PAIRS = 48
_advance = attrgetter("x_advance")
_Kind = tuple[Font, str | None, float | None]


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
        if item.end - item.start >= _WORTH_PAIRS and goes_by_pairs(piece := text[item.start : item.end], item):
            _, clusters, glyphs, advances = pairs_of(item.font).shape([piece])
            self.glyphs, self.clusters = glyphs.tolist(), (clusters + item.start).tolist()
            self.advances = (advances * unit).tolist()
            self.x_offsets, self.y_offsets = [0.0] * len(glyphs), [-style.rise] * len(glyphs)
            return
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

    def part(self, first: int, stop: int) -> Run:
        """Some of the glyphs of a run from left to right, each of which is a cluster."""
        part, end = Run.__new__(Run), self.clusters[stop] if stop < len(self.clusters) else self.item.end
        for name in ("glyphs", "clusters", "advances", "x_offsets", "y_offsets"):
            setattr(part, name, getattr(self, name)[first:stop])
        part.item, part.x = self.item._replace(start=self.clusters[first], end=end), sum(self.advances[:first], self.x)
        return part


def goes_by_pairs(piece: str, item: Item) -> bool:
    """Whether `pairs` can shape the text of an item that is not blank."""
    _, _, font, style, level, script, _ = item
    is_simple = font.face.bundled and script in _LATIN and not (style.letter_spacing or level & 1)
    return is_simple and (piece.isascii() or piece.replace(ELLIPSIS, "").isascii())


def _shape(text: str, start: int, length: int, item: Item) -> Any:
    hb = harfbuzz()
    buffer = hb.Buffer()
    buffer.add_str(text, start, length)
    buffer.direction = "rtl" if item.level & 1 else "ltr"
    buffer.script = item.script or "Latn"
    hb.shape(item.font.hb, buffer, SPACED | item.font.features if item.style.letter_spacing else item.font.features)
    return buffer


def extents(font: Font, style: Style) -> tuple[int, int]:
    """Ascent and descent, in whole pixels so that lines of text stay on the pixel grid."""
    size, rise = style.font_size, style.rise
    return math.ceil(font.ascent * size + rise - 1e-6), math.ceil(font.descent * size - rise - 1e-6)


def line_extents(items: Sequence[Item], empty: Style) -> tuple[int, int]:
    """The ascent and descent of a line with these items. A line with none takes those of the style `empty`."""
    if len(items) <= 1:
        return _extents_with(items[0].font, items[0].style) if items else _extents_with(None, empty)
    ascents, descents = zip(*[_extents_with(item.font, item.style) for item in items], strict=True)
    return max(ascents), max(descents)


@lru_cache(maxsize=1024)
def _extents_with(font: Font | None, style: Style) -> tuple[int, int]:
    ascent, descent = extents(primary_font(style), style)
    if font is None or font.face.colored:  # an emoji must not make its line taller
        return ascent, descent
    above, below = extents(font, style)
    return max(ascent, above), max(descent, below)


def primary_font(style: Style) -> Font:
    return font_stack(style.font_family, style.font_weight, style.italic).primary


@lru_cache(maxsize=256)
def plain_item(style: Style) -> Item | None:
    """The item that serves any printable ASCII in this style, if one does."""
    stack = font_stack(style.font_family, style.font_weight, style.italic)
    if not stack.covers_ascii or style.letter_spacing:
        return None
    return Item(0, 0, stack.primary, style)


dependent_caches.extend((plain_item.cache_clear, _extents_with.cache_clear))


def as_plain(text: str, styles: StyleRuns) -> Item | None:
    """The plain item that serves this text when it runs left to right, if one does."""
    return plain_item(styles[0][1]) if len(styles) == 1 and text.isascii() and text.isprintable() else None


def plain_width(text: str, item: Item) -> float:
    """The width of printable ASCII, without making a Python object for each glyph's place."""
    if item.font.face.bundled and len(text) >= 2 * _WORTH_PAIRS and not item.style.letter_spacing:
        units = int(pairs_of(item.font).shape([text])[3].sum())
    else:
        units = sum(map(_advance, _shape(text, 0, -1, item).glyph_positions)) if text else 0
    return float(units * item.font.unit * item.style.font_size)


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
    stops = segments.graphemes(text)
    count, is_simple = len(stops) - 1, len(stops) > len(text)
    own = levels if is_simple or not levels else [levels[start] for start in stops[:-1]]
    turns = [*compress(range(1, count), map(ne, own, own[1:])), count] if own else [count]
    items: list[Item] = []
    key: tuple[Font, Style, int, str | None, float | None] | None = None
    first = index = 0
    for style_end, style in styles:
        origin, last = index, min(bisect_left(stops, style_end), count)
        if index >= last:
            continue
        kinds = _kind_codes(font_stack(style.font_family, style.font_weight, style.italic))
        if is_simple:
            codes = text[index:last].translate(kinds)
        else:
            codes = "".join([kinds.code_of(text[start:end]) for start, end in pairwise(stops[index : last + 1])])
        while index < last:
            level, turn = own[index] if own else 0, min(turns[bisect_right(turns, index)], last)
            for stretch in kinds.stretches(codes, index - origin, turn - origin):
                font, own_script, blank = kinds.kinds[stretch[0][0]]
                script = own_script or script
                if (new := (font, style, level, script, blank)) != key or blank is not None:
                    start = stops[origin + stretch.start()]
                    if key is not None:
                        items.append(Item(first, start, *key))
                    key, first = new, start
            index = turn
    if key is not None:
        items.append(Item(first, len(text), *key))
    return items


class _KindCodes(dict[int, str]):
    """For `str.translate`: one character for each answer of `kinds_in`, so that a pattern can find their stretches."""

    def __init__(self, stack: FontStack) -> None:
        self._primary, self._kind_of = stack.primary, kinds_in(stack)
        #: For blanks, for the primary font, and for others. Unicode has fewer than 200 scripts.
        self._numbers = [itertools.count(first) for first in (0x500, 0x100, 0x900)]
        self._codes: dict[_Kind, str] = {(stack.primary, None, None): " "}
        self.kinds: dict[str, _Kind] = {" ": (stack.primary, None, None)}
        # A letter of the primary font goes on across what has no script in that font. A blank stands alone.
        self.stretches = re.compile("([\u0100-\u04ff])(?:\\1| )*+|[\u0500-\u08ff]|(.)\\2*+").finditer

    def code_of(self, cluster: str) -> str:
        font, _, blank = kind = self._kind_of(cluster)
        if (code := self._codes.get(kind)) is None:
            code = chr(next(self._numbers[0 if blank is not None else 1 if font is self._primary else 2]))
            self.kinds[code], self._codes[kind] = kind, code
        return code

    def __missing__(self, character: int) -> str:
        code = self.code_of(chr(character))
        if len(self) < _KNOWN_CHARACTERS:
            self[character] = code
        return code


_kind_codes = lru_cache(maxsize=256)(_KindCodes)


@lru_cache(maxsize=256)
def kinds_in(stack: FontStack) -> Callable[[str], _Kind]:
    """What gives a grapheme's font, its script if it has one, and a width of 0 if it is a control character."""

    @lru_cache(maxsize=8192)
    def kind_of(cluster: str) -> _Kind:
        if cluster < " " or "\x7f" <= cluster < "\xa0":
            return stack.primary, _script_of(cluster[0]), 0.0
        return stack.for_cluster(cluster), _script_of(cluster[0]), None

    return kind_of


class StandIns(dict[int, str]):
    """For `str.translate`: gives characters that `analyse` cannot tell apart in these styles one stand-in.

    Texts of one pattern, such as a word and a price, can then share their items. The stand-in of a character that may
    join its neighbour is a newline.
    """

    def __init__(self, stacks: frozenset[FontStack]) -> None:
        self._kinds = list(map(kinds_in, stacks))
        self._chosen: dict[object, str] = {}

    def __missing__(self, code: int) -> str:
        character = stand_in = chr(code)
        if not segments.stands_alone(character):
            stand_in = "\n"
        elif character.isalnum():
            way = unicodedata.bidirectional(character), segments.has_right_to_left(character), character.isascii()
            stand_in = self._chosen.setdefault((way, *(kind_of(character) for kind_of in self._kinds)), character)
        if len(self) < _KNOWN_CHARACTERS:
            self[code] = stand_in
        return stand_in


_stand_ins = lru_cache(maxsize=64)(StandIns)


@lru_cache(maxsize=1024)
def stand_ins(styles: StyleRuns) -> StandIns:
    return _stand_ins(frozenset(font_stack(each.font_family, each.font_weight, each.italic) for _, each in styles))


dependent_caches.extend((kinds_in.cache_clear, _kind_codes.cache_clear, _stand_ins.cache_clear, stand_ins.cache_clear))


def analyse(text: str, styles: StyleRuns, rtl: bool | None) -> tuple[bool, list[Item]]:
    """Whether a paragraph runs from right to left, and its items."""
    level, levels = segments.bidi_levels(text, rtl)
    return bool(level), itemize(text, styles, levels, first_script(text))


def tab_stop(style: Style) -> float:
    """The distance between tab stops."""
    return TAB_SPACES * plain_width(" ", Item(0, 0, primary_font(style), style))


def tab_width(x: float, stop: float) -> float:
    """From `x` to the next tab stop."""
    return (math.floor(x / stop + ON_TAB_STOP) + 1) * stop - x if stop else 0.0
