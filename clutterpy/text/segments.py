"""Unicode's rules: graphemes, words, line breaks, scripts and bidirectional levels.

Offsets count code points, as Python's strings do. The libraries are imported only for text that needs them.
"""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain, repeat
from typing import Any

_RIGHT_TO_LEFT_RANGES = (
    *("\u0590\u08ff", "\u200f\u200f", "\u202a\u202e", "\u2066\u2069", "\ufb1d\ufdff", "\ufe70\ufefe"),
    *("\U00010800\U00010fff", "\U0001e800\U0001efff"),
)
# Compiling a class of many characters takes a millisecond, so these wait for a text that needs them.
_RIGHT_TO_LEFT = f"[{''.join(map('-'.join, _RIGHT_TO_LEFT_RANGES))}]"
_LETTERS = "0-9A-Za-z\u00c0-\u02af\u0370-\u0556\u05d0-\u05ea\u0620-\u0669\u0900-\u0963"
# A word that has no break inside it, after spaces that certainly allow one.
_PLAIN_WORD = f"(?<=[{_LETTERS}.,;:!?] )[{_LETTERS}][{_LETTERS}.,;:'_)]*"
_PLAIN_WORDS = f"(?:[{_LETTERS}][{_LETTERS}.,;:'_)]*+(?<![')_]) )*+[{_LETTERS}][{_LETTERS}.,;:'_)]*+"
# A line may always break between two ideographs, full-size kana or Hangul syllables.
_IDEOGRAPHS = "[\u304b-\u3062\u3064-\u3082\u30ab-\u30c2\u30c4-\u30e2\u4e00-\u9fff\uac00-\ud7a3]{2}"
# Where a line certainly may not begin, and where it certainly may, among the punctuation of technical prose and code.
_ALPHABETIC = "A-Za-z\u00c0-\u024f\u0400-\u0481#&*<=>@^_`~"
_NEVER = (
    rf"""(?<=[!-~{_ALPHABETIC}])[ )\]}}!?/,.:;"'|-]|(?<=[(\[{{"'])[!-~]"""
    rf"|(?<=[0-9{_ALPHABETIC}])[0-9(\[{{{_ALPHABETIC}]|(?<=[)\],.:;])[{_ALPHABETIC}]"
)
_SURELY = rf"""(?<=[0-9)\]}}!?/,.:;"'%$+|\-{_ALPHABETIC}] )[0-9(\[{{"'%$+|\-{_ALPHABETIC}]|(?<=[A-Za-z][-/])[A-Za-z]"""
# uniseg is slow, so it sees only this many characters at a time, and some more for context.
_WINDOW, _CONTEXT = 12, 6
# Graphemes are first looked for within this many characters of an offset.
_NEAR = 16
# Letters that join a neighbour in a grapheme, or that are not drawn, beside the Hangul jamo.
_JOINING = "\u0d4e\u0e33\u0eb3\u3164\uff9e\uff9f\uffa0"
# Of the bidirectional classes whose runs resolve as one character would, a member each.
_TYPICAL = {"L": "a", "R": "\u05d0", "AL": "\u0627", "EN": "0"}
# Spaces and stops between two letters of one class take their level.
_ALIKE = "|".join([*(f"{letter}(?:[ ,.:;!?'-]{{0,4}}+{letter})*+" for letter in "a\u05d0\u0627"), "0+", "(?s:.)"])
_LONGEST_SKELETON = 64

_compiled = cache(re.compile)


@cache
def _pattern(source: str) -> Any:
    import regex

    return regex.compile(source)


@lru_cache(maxsize=8192)
def stands_alone(character: str) -> bool:
    """Whether it is certainly drawn, and never shares a grapheme with another character of which this is true."""
    if character > "\uffff" or character in _JOINING:
        return False
    is_jamo = (
        "\u1100" <= character <= "\u11ff" or "\ua960" <= character <= "\ua97f" or "\ud7b0" <= character <= "\ud7ff"
    )
    category = unicodedata.category(character)
    return not is_jamo and (category[0] in "LNPS" or category == "Zs")


def graphemes(text: str) -> Sequence[int]:
    """The offsets between the characters that a reader sees in one paragraph, with 0 and the length."""
    if "\r" not in text if text.isascii() else all(map(stands_alone, text)):
        return range(len(text) + 1)
    return list(accumulate(map(len, _pattern(r"\X").findall(text)), initial=0))


def graphemes_near(text: str, offset: int) -> list[int]:
    """Some of `graphemes(text)`: at least the last that is not after `offset`, and the next."""
    radius = _NEAR
    while True:
        low, high = max(offset - radius, 0), offset + radius
        part = text[low:high]
        first = 0
        if low and not part.isascii():
            # The rules look back across marks, joiners and flags, and no further than any other character.
            base = _pattern(r"[^\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=Regional_Indicator}]").search(part)
            first = base.end() if base else len(part)
        stops = list(map(low.__add__, graphemes(part)))
        stops = stops[bisect_left(stops, low + (first or bool(low))) : None if high >= len(text) else -1]
        if stops and stops[0] <= offset and (stops[-1] > offset or high >= len(text)):
            return stops
        radius *= 4


def words_near(text: str, offset: int) -> list[tuple[int, int, bool]]:
    """Some of `words(text)`: at least those from the word before `offset` to the word after it."""
    radius = 4 * _NEAR
    while True:
        low = graphemes_near(text, offset - radius)[0] if offset > radius else 0
        high = offset + radius
        # A cut can spoil two pieces, as in the middle of "it's".
        found = words(text[low:high])[2 if low else 0 : None if high >= len(text) else -3]
        found = [(low + start, low + end, is_word) for start, end, is_word in found]
        begun = not low or any(is_word and start < offset for start, _, is_word in found)
        if begun and (high >= len(text) or any(is_word and end > offset for _, end, is_word in found)):
            return found
        radius *= 4


def words(text: str) -> list[tuple[int, int, bool]]:
    """A paragraph cut into words, stretches of spaces and other symbols: start, end and whether it is a word."""
    letter = r"(?:(?=[^\W\p{Han}\p{Hiragana}])\X)"
    word = rf"{letter}+(?:(?:['’]|(?<=\d)[.,](?=\d)){letter}+)*"
    pattern = rf"({word}|(?:(?=\p{{Han}})\X)+|(?:(?=\p{{Hiragana}})\X)+)|(?:(?=\s)\X)+|\X"
    return [(match.start(), match.end(), bool(match[1])) for match in _pattern(pattern).finditer(text)]


def visible(cluster: str) -> str:
    """The characters of a grapheme for which a font needs glyphs."""
    if cluster.isascii():
        return cluster
    if not all(map(stands_alone, cluster)):
        cluster = _pattern(r"\p{Default_Ignorable_Code_Point}").sub("", cluster)
    return unicodedata.normalize("NFC", cluster)


def is_emoji(cluster: str) -> bool:
    """Whether a grapheme asks to be shown in colour."""
    if cluster.isascii() or (len(cluster) == 1 and (cluster < "\u231a" or "\u2b55" < cluster <= "\uffff")):
        return False
    pattern = (
        r"\p{Emoji_Presentation}(?!\ufe0e)|\p{Emoji}[\ufe0f\u20e3\p{Emoji_Modifier}]|\p{Extended_Pictographic}\u200d"
    )
    return bool(_pattern(pattern).match(cluster))


def last_break(text: str, start: int, limit: int) -> int:
    """The last offset after `start`, and up to `limit`, at which a line may begin. `start` if there is none."""
    if limit > start and text[limit - 1] > "\u3000" and _compiled(_IDEOGRAPHS).match(text, limit - 1):
        return limit
    word = text.rfind(" ", start, limit) + 1
    if word > start and _compiled(_PLAIN_WORD).fullmatch(text, word, limit + 1):
        return word
    never = _compiled(_NEVER).match
    while limit > start and never(text, limit):
        limit -= 1
    if limit > start + 1 and _compiled(_SURELY).match(text, limit):
        return limit
    while limit > start:
        low = max(limit - _WINDOW, start)
        origin = max(low - _CONTEXT, start)
        for offset in reversed(_breaks(text[origin : limit + 2])):
            if low < origin + offset <= limit:
                return origin + offset
        limit = low
    return start


def has_plain_words(text: str) -> bool:
    """Whether `last_break` always gives the start of a word: words are plain, with one space between."""
    return bool(_compiled(_PLAIN_WORDS).fullmatch(text))


@lru_cache(maxsize=4096)
def _breaks(text: str) -> tuple[int, ...]:
    if text.isascii() and text.isalnum():
        return ()
    from uniseg.linebreak import line_break_breakables

    return tuple(offset for offset, allowed in enumerate(line_break_breakables(text)) if allowed)


def has_right_to_left(text: str) -> bool:
    """If not, every level in a left-to-right paragraph is 0."""
    if text.isascii():
        return False
    return _is_right_to_left(text) if len(text) == 1 else bool(_compiled(_RIGHT_TO_LEFT).search(text))


def _is_right_to_left(character: str) -> bool:
    return any(ends[0] <= character <= ends[1] for ends in _RIGHT_TO_LEFT_RANGES)


def bidi_levels(text: str, rtl: bool | None) -> tuple[int, list[int] | None]:
    """The level of a paragraph, and of each character unless all are left to right. Odd is right to left."""
    if not text or not (rtl or has_right_to_left(text)):
        return int(bool(rtl)), None
    # Labels differ in their letters, and seldom in the order of their directions, numbers and signs.
    runs = _compiled(_ALIKE).findall(text.translate(_typical))
    skeleton = "".join([run[0] for run in runs])
    base, levels = (_known_levels if len(skeleton) <= _LONGEST_SKELETON else _levels)(skeleton, rtl)
    return base, list(chain.from_iterable(map(repeat, levels, map(len, runs))))


class _Typical(dict[int, str]):
    """For `str.translate`: gives each letter and digit the typical member of its class."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        typical = _TYPICAL.get(unicodedata.bidirectional(character), character) if character.isalnum() else character
        if len(self) < 8192:
            self[code] = typical
        return typical


_typical = _Typical()


def _levels(text: str, rtl: bool | None) -> tuple[int, list[int]]:
    from bidi import get_display

    # python-bidi tells levels only in its debug text: one for each UTF-8 byte, and then the paragraph's.
    report = str(get_display(text, base_dir=None if rtl is None else "LR"[rtl], debug=True))
    numbers = re.findall(r"Level\(\s*(\d+)", report[report.rindex("\n    levels: [") :])
    encoded = text.encode()
    levels = [int(level) for byte, level in zip(encoded, numbers, strict=False) if byte & 0xC0 != 0x80]
    base = int(numbers[len(encoded)])
    # Rule L1, which the library leaves to the caller: tabs, and spaces before them or the end, follow the paragraph.
    for match in re.finditer(r"[ \t\u2066-\u2069]+", text):
        end = match.end() if match.end() == len(text) else match.start() + match[0].rfind("\t") + 1
        levels[match.start() : end] = [base] * (end - match.start())
    return base, levels


_known_levels = lru_cache(maxsize=1024)(_levels)


def visual_order(levels: Sequence[int]) -> list[int]:
    """The indices of runs with these levels, from left to right."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        start = 0
        for end in range(len(order) + 1):
            if end == len(order) or levels[order[end]] < level:
                order[start:end] = order[start:end][::-1]
                start = end + 1
    return order
