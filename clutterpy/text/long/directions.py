"""The bidirectional levels of a paragraph, and how far an edit changes them.

A letter has a direction of its own, so no rule of the algorithm reaches past one, except between paired brackets
and within embeddings and isolates. An edit is resolved again from the letter before it to the letter after it,
widened to the pairs that it may affect.
"""

from __future__ import annotations

import re
from typing import NamedTuple
from unicodedata import bidirectional

import numpy as np
from numpy.typing import NDArray

from .. import segments

# Unicode's BidiBrackets.txt: each opening bracket and its closing one.
_BRACKETS = (
    "()[]{}༺༻༼༽᚛᚜⁅⁆⁽⁾₍₎⌈⌉⌊⌋❨❩❪❫❬❭❮❯❰❱❲❳❴❵⟅⟆⟦⟧⟨⟩⟪⟫⟬⟭⟮⟯⦃⦄⦅⦆⦇⦈⦉⦊⦋⦌⦍⦐⦏⦎⦑⦒⦓⦔⦕⦖⦗⦘⧘⧙⧚⧛⧼⧽"
    "⸢⸣⸤⸥⸦⸧⸨⸩⹕⹖⹗⹘⹙⹚⹛⹜\u3008\u3009《》「」『』【】〔〕〖〗〘〙〚〛﹙﹚﹛﹜﹝﹞（）［］｛｝｟｠｢｣"
)
_CLOSER_OF = dict(zip(_BRACKETS[::2], _BRACKETS[1::2], strict=True)) | {"\u2329": "\u3009"}
_EMBEDDINGS, _END_EMBEDDING = "\u202a\u202b\u202d\u202e", "\u202c"
_ISOLATES, _END_ISOLATE = "\u2066\u2067\u2068", "\u2069"
_CONTROL = re.compile("[\u202a-\u202e\u2066-\u2069]")
_PAIRED = re.compile(f"[{re.escape(_BRACKETS)}\u2329\u232a\u202a-\u202e\u2066-\u2069]")
_WEAK = frozenset(("WS", "ON", "CS", "ES", "ET", "EN", "NSM", "BN", "S"))
# The algorithm gives up pairing at 63 open brackets, and nesting at 125 levels. A control may add two.
_MAX_BRACKETS, _MAX_CONTROLS = 63, 60


class Directions(NamedTuple):
    """`pairs` has a row of first offset, last offset and whether it is sealed, for what the algorithm pairs up.

    A sealed pair is an embedding or an isolate, and is resolved only as a whole. Text that has only ever been left
    to right has None.
    """

    rtl: bool
    levels: NDArray[np.int8]
    pairs: NDArray[np.int64] | None


def resolve(text: str, rtl: bool | None) -> Directions:
    base, levels = segments.bidi_levels(text, rtl)
    if levels is None:
        return Directions(False, np.zeros(len(text), np.int8), None)
    return Directions(bool(base), np.array(levels, np.int8), _pairs(text))


def joined(first: Directions, first_text: str, second: Directions, second_text: str) -> Directions:
    """Two paragraphs end to end, as each was on its own. `revise` must then be told of the seam."""
    pairs = None
    if first.pairs is not None or second.pairs is not None:
        shift = np.array([len(first_text), len(first_text), 0])
        pairs = np.concatenate((_known_pairs(first, first_text), _known_pairs(second, second_text) + shift))
    return Directions(first.rtl, np.concatenate((first.levels, second.levels)), pairs)


def revise(
    old: Directions, old_text: str, text: str, rtl: bool | None, head: int, tail: int, seam: bool
) -> tuple[Directions, int, int] | None:
    """The directions after an edit, and the range that was resolved again. None if the paragraph has turned round."""
    low, high, growth = head, len(text) - tail, len(text) - len(old_text)
    if old.pairs is None and not segments.has_right_to_left(text[low:high]):
        return Directions(False, np.zeros(len(text), np.int8), None), low, high
    pairs = _known_pairs(old, old_text).copy()
    ends = pairs[:, :2]
    ends[:] = np.where(ends >= high - growth, ends + growth, np.minimum(ends, head))
    in_sealed = (pairs[:, 2] & (pairs[:, 0] <= high) & (pairs[:, 1] >= low)).any()
    if seam or in_sealed or _PAIRED.search(text, low, high) or _PAIRED.search(old_text, low, high - growth):
        before, pairs = pairs, _pairs(text)
        for first, last, _ in set(map(tuple, before.tolist())) ^ set(map(tuple, pairs.tolist())):
            low, high = min(low, first), max(high, last)
    low, high = _widened(pairs, old_text, text, low, high)
    base, found = segments.bidi_levels(text[low:high], old.rtl if low else rtl)
    if base != old.rtl:
        return None
    middle = np.zeros(high - low, np.int8) if found is None else np.array(found, np.int8)
    levels = np.concatenate((old.levels[:low], middle, old.levels[high - growth :]))
    return Directions(old.rtl, levels, pairs), low, high


def _widened(pairs: NDArray[np.int64], old_text: str, text: str, low: int, high: int) -> tuple[int, int]:
    """A range round `text[low:high]` that gives the right levels on its own, and outside which none has changed."""
    first, last, sealed = pairs.T
    while True:
        low, high = max(low - 1, 0), min(high + 1, len(text))
        while low and not _is_letter(text[low]):
            low -= 1
        while high < len(text) and not _is_letter(text[high - 1]):
            high += 1
        needed = (first < high) & (last >= low)
        around = (first < low) & (last >= high) & (sealed == 0)
        # Brackets take their direction from the kinds of letter between them, however many there are of each.
        if around.any() and _same_letters(old_text[low : high + len(old_text) - len(text)], text[low:high]):
            needed &= ~around
        wider = int(first[needed].min(initial=low)), min(int(last[needed].max(initial=high - 1)) + 1, len(text))
        if wider == (low, high):
            return wider
        low, high = wider


def _is_letter(character: str) -> bool:
    return character.isalpha() and bidirectional(character) in ("L", "R", "AL")


def _same_letters(old: str, new: str) -> bool:
    def strong(text: str) -> set[str]:
        # Python's tables may be older than the library's, so only the classes of letters are trusted.
        return {bidirectional(c) if c.isalpha() else c for c in set(text) if bidirectional(c) not in _WEAK}

    return not _CONTROL.search(old + new) and strong(old) == strong(new)


def _known_pairs(directions: Directions, text: str) -> NDArray[np.int64]:
    return _pairs(text) if directions.pairs is None else directions.pairs


def _pairs(text: str) -> NDArray[np.int64]:
    """The outermost embeddings and isolates, and the brackets outside them, by rules X1 to X8 and BD16."""
    found: list[tuple[int, int, bool]] = []
    closers: list[str] = []
    openings: list[int] = []
    controls: list[str] = []
    opened = 0
    for match in _PAIRED.finditer(text):
        at, character = match.start(), match[0]
        if character in _EMBEDDINGS or character in _ISOLATES:
            opened = opened if controls else at
            controls.append(_END_ISOLATE if character in _ISOLATES else _END_EMBEDDING)
        elif controls:
            if character == controls[-1] or (character == _END_ISOLATE and character in controls):
                while controls.pop() != character:
                    pass
            if not controls:
                found.append(_isolate(text, opened, at) if character == _END_ISOLATE else (opened, at, True))
                if character == _END_EMBEDDING and _has_content(text[opened:at]):  # no bracket pairs across it
                    closers, openings = [], []
        elif character in _CLOSER_OF:
            closers.append(_CLOSER_OF[character])
            openings.append(at)
        elif (closer := character.replace("\u232a", "\u3009")) in closers:
            while closers.pop() != closer:
                openings.pop()
            found.append((openings.pop(), at, False))
        if len(closers) >= _MAX_BRACKETS or len(controls) >= _MAX_CONTROLS:
            found.append((openings[0] if openings else opened, len(text), True))
            break
    if controls:
        found.append((opened, len(text), True))
    return np.array(found, np.int64).reshape(-1, 3)


def _isolate(text: str, first: int, last: int) -> tuple[int, int, bool]:
    """An isolate, with what follows it up to the next letter.

    For a bracket there, the library takes the direction from the first letter of the text before the isolate, where
    rule N0 says the last. Such a bracket is therefore tied to the start of the paragraph.
    """
    end = last + 1
    while end < len(text) and text[end] not in _ISOLATES and not _is_letter(text[end]):
        end += 1
    return 0 if _PAIRED.search(text, last + 1, end) else first, end, True


def _has_content(embedding: str) -> bool:
    return any(c not in _EMBEDDINGS + _END_EMBEDDING and bidirectional(c) != "BN" for c in embedding)
