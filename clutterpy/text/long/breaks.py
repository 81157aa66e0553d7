"""Where a line may begin, for many offsets at once.

Only the commonest pairs of characters are decided here: those for which Unicode's rules need no wider context.
The rest are left to `segments.last_break`, with which these answers agree.
"""

from __future__ import annotations

import unicodedata
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

NO, YES, UNKNOWN = range(3)
_OTHER, _LETTER, _IDEOGRAPH, _CLOSING, _OPENING, _MARK, _SPACE, _SPACE_AFTER_WORD = range(8)
_GROUPS = {
    **dict.fromkeys(("AL", "HL", "NU", "SA"), _LETTER),
    **dict.fromkeys(("ID", "H2", "H3"), _IDEOGRAPH),
    **dict.fromkeys(("CL", "CP", "EX", "IS", "NS", "CJ"), _CLOSING),
    "OP": _OPENING,
    "CM": _MARK,
    "SP": _SPACE,
}
_WORDS = [_LETTER, _IDEOGRAPH, _CLOSING]

# By the groups of the characters before and after an offset.
_PAIRS = np.full((8, 8), UNKNOWN, np.uint8)
_PAIRS[np.ix_(_WORDS, [_CLOSING, _MARK])] = NO
_PAIRS[:, [_SPACE, _SPACE_AFTER_WORD]] = NO
_PAIRS[_OPENING] = _PAIRS[_LETTER, _LETTER] = NO
_PAIRS[_WORDS, _IDEOGRAPH] = _PAIRS[_IDEOGRAPH, _LETTER] = YES
_PAIRS[[_IDEOGRAPH, _CLOSING], _OPENING] = YES
_PAIRS[_SPACE_AFTER_WORD, [_LETTER, _IDEOGRAPH, _OPENING]] = YES


@lru_cache(maxsize=16_384)
def _group(code: int) -> int:
    from uniseg.linebreak import line_break

    name, category = line_break(chr(code)).name, unicodedata.category(chr(code))
    if name == "SA" and category != "Lo":  # Thai and its neighbours have one class for letters and marks
        return _MARK if category in ("Mn", "Mc") else _OTHER
    return _GROUPS.get(name, _OTHER)


def opportunities(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """`YES`, `NO` or `UNKNOWN` for the offset before each of these code points. The first is `UNKNOWN`."""
    distinct, places = np.unique(codes, return_inverse=True)
    after = np.array(list(map(_group, distinct.tolist())), np.uint8)[places]
    # A letter stays a letter with marks on it.
    bases = after[np.maximum.accumulate(np.where(after == _MARK, 0, np.arange(len(after))))]
    before = np.where(bases == _LETTER, bases, after)
    before[1:][(after[1:] == _SPACE) & np.isin(before[:-1], _WORDS)] = _SPACE_AFTER_WORD
    return np.append(np.uint8(UNKNOWN), _PAIRS[before[:-1], after[1:]])
