"""Gathers the labels of a batch, and turns them into the bounds and quads that the render list takes."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from renderlist import toolkit

from ..text.fonts import Font
from ..text.glyph_table import GlyphTable
from ..text.labelled import LONG_TEXT, Labelled
from ..text.paragraph import LONG
from ..text.quads import quads_of
from ..text.raster import MAX_RASTER_SIZE
from ..text.runs import COLOR, Label, Runs, Setting, numbers_of, runs_of
from ..text.style import Span


class LabelBatch:
    def __init__(self) -> None:
        self._plain: defaultdict[Font, list[Label]] = defaultdict(list)
        self._others: list[Label] = []
        self._runs: Runs | None = None
        #: Of each that is out of view: its index, a scale of 0 and the size of its text; and its setting.
        self._unseen: list[float] = []
        self._unseen_settings: list[Setting] = []
        self._too_large: list[int] = []

    @property
    def seen_count(self) -> int:
        return 0 if self._runs is None else len(self._runs.brushes)

    @property
    def unseen_count(self) -> int:
        return len(self._unseen_settings)

    def add(
        self, index: int, scale: float, setting: Setting, text: str, spans: tuple[Span, ...], label: Labelled
    ) -> None:
        """With a scale of 0, only its bounds are wanted."""
        if not scale:
            self._unseen += index, 0.0, *label._text_reach(setting.form, setting.width, setting.height)
            self._unseen_settings.append(setting)
        elif setting.font and not spans and len(text) <= LONG and text.isascii() and text.isprintable():
            self._plain[setting.font].append((index, scale, setting, text, spans, label))
        elif len(text) > LONG_TEXT:
            self._too_large.append(index)
        else:
            self._others.append((index, scale, setting, text, spans, label))

    def shape(self) -> list[int]:
        """Returns the indices of those that need a painter: long texts, and glyphs that must be filled as paths."""
        if self._plain or self._others:
            self._runs = runs_of(self._plain, self._others)
            index, scale, _, _, largest = self._runs.labels
            self._too_large += map(int, index[scale * largest > MAX_RASTER_SIZE].tolist())
        return self._too_large

    def bounds(self) -> toolkit.Scaled | None:
        """Text that is too wide may spill to either side. Accents, swashes and slants reach half an em further."""
        parts = [] if self._runs is None else [(self._runs.labels[:4], self._runs.settings)]
        if self._unseen:
            parts.append((np.array(self._unseen, float).reshape(-1, 4).T, numbers_of(self._unseen_settings)))
        if not parts:
            return None
        (index, scale, width, height), settings = (
            parts[0] if len(parts) == 1 else map(np.hstack, zip(*parts, strict=True))
        )
        em, left, top, room = settings[: COLOR.start]
        spill, half = np.maximum(width - room, 0.0), em / 2
        boxes = np.array((left - spill - half, top - half, room + 2 * spill + em, height + em))
        boxes[2:] += boxes[:2]
        return toolkit.Scaled(index.astype(np.intp), boxes, scale)

    def quads(self, pictures: GlyphTable) -> toolkit.Quads | None:
        return self._runs and quads_of(self._runs, pictures)
