"""Shapes ASCII and ellipses in a bundled font by looking up pairs of characters, at a tenth of HarfBuzz's cost.

In those fonts, such text has only the ligatures of f, and a glyph's advance depends on the next glyph alone. The tests
hold them to that. Each pair is shaped by HarfBuzz when it is first met.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from renderlist.base.geometry import Array

from .fonts import Font, harfbuzz

ELLIPSIS = "…"
# Codes below that of a space stand for the rest of a ligature, the end of a text, an ellipsis and the ligatures.
_JOINED, _END, _ELLIPSIS, _FIRST_LIGATURE = range(4)
_LIGATURES = "ffi", "ffl", "ff", "fi", "fl"
_CODES, _UNKNOWN = 128, -1


class Pairs:
    def __init__(self, font: Font) -> None:
        self._font = font
        self._texts = list(map(chr, range(_CODES)))
        self._texts[_JOINED], self._texts[_END], self._texts[_ELLIPSIS] = "", "", ELLIPSIS
        self._stand_ins: dict[str, str] = {}
        for code, letters in enumerate(_LIGATURES, _FIRST_LIGATURE):
            if len(self._shaped(letters)) == 1:
                self._texts[code], self._stand_ins[letters] = letters, chr(code).ljust(len(letters), chr(_JOINED))
        self._ligature = re.compile("|".join(self._stand_ins) or "(?!)")
        self._glyphs = np.zeros(_CODES, np.intp)
        self._advances = np.full(_CODES * _CODES, _UNKNOWN, np.int32)
        self._advances[0] = 0  # of the padding after a text

    def shape(self, texts: Sequence[str]) -> tuple[Array, Array, Array, Array]:
        """For each glyph: the index of its text, its cluster in that, its number and its advance in font units."""
        joined = self._ligature.sub(lambda match: self._stand_ins[match[0]], chr(_END).join([*texts, ""]))
        codes = np.frombuffer(joined.replace(ELLIPSIS, chr(_ELLIPSIS)).encode(), np.uint8)
        places = codes.nonzero()[0]
        codes = codes[places].astype(np.intp)
        is_end = codes == _END
        drawn = (~is_end).nonzero()[0]
        pairs, owners = codes[drawn] * _CODES + codes[drawn + 1], drawn - np.arange(len(drawn))
        advances, starts = self._advances_of(pairs), np.concatenate(([0], places[is_end] + 1))
        return owners, places[drawn] - starts[owners], self._glyphs[codes[drawn]], advances

    def table(self, texts: Sequence[str]) -> tuple[Array, Array]:
        """A row for each text of ASCII, padded with zeros: its glyphs' numbers, with 0 for a space, and advances."""
        joined = self._ligature.sub(lambda match: self._stand_ins[match[0]][0], "\n".join(texts))
        rows = np.array(joined.encode().split(b"\n"), f"S{max(map(len, texts)) + 1}")
        codes = rows.view(np.uint8).astype(np.intp)
        pairs = codes * _CODES
        pairs[:-1] += codes[1:] * (codes[:-1] != 0)
        advances = self._advances_of(pairs).reshape(len(texts), -1)
        return (self._glyphs.take(codes) * (codes != ord(" "))).reshape(len(texts), -1), advances

    def _advances_of(self, pairs: Array) -> Array:
        advances = self._advances.take(pairs)
        if len(missing := pairs[advances == _UNKNOWN]):
            self._learn(set(missing.tolist()))
            return self._advances.take(pairs)
        return advances

    def _learn(self, pairs: set[int]) -> None:
        for pair in pairs:
            first, second = divmod(pair, _CODES)
            buffer = self._shaped(self._texts[first] + self._texts[second])
            self._glyphs[first] = buffer.glyph_infos[0].codepoint
            self._advances[pair] = buffer.glyph_positions[0].x_advance  # last, since it marks the pair as known

    def _shaped(self, text: str) -> Any:
        buffer = harfbuzz().Buffer()
        buffer.add_str(text)
        buffer.direction, buffer.script = "ltr", "Latn"
        harfbuzz().shape(self._font.hb, buffer)
        return buffer


pairs_of = lru_cache(maxsize=16)(Pairs)
