"""Gathers the labels of a batch, and turns them into the bounds and quads that the render list takes."""

from __future__ import annotations

import struct
from typing import Any

import numpy as np

from renderlist import Color, toolkit
from renderlist.base.geometry import Array

from ..text.blocks import Block, Request, blocks_of
from ..text.labelled import LONG_TEXT, Labelled
from ..text.quads import quads_of
from ..text.raster import MAX_RASTER_SIZE

_BLACK = Color(0, 0, 0)
# A row begins with a label's index, scale and font size, and the x, y and width of its content box. Then comes its
# colour if it is in view, and otherwise the size of its text.
_pack_seen, _pack_unseen = struct.Struct("10d").pack, struct.Struct("8d").pack


class LabelBatch:
    def __init__(self) -> None:
        self._requests: list[Request] = []
        self._blocks: list[Block] = []
        self._seen, self._unseen = bytearray(), bytearray()
        self._too_large: list[int] = []
        self.seen_count = self.unseen_count = 0

    def add(self, index: int, label: Labelled, values: dict[str, Any], scale: float, box: tuple[float, ...]) -> None:
        """`box` is x0, y0, x1, y1 of its content. With a scale of 0, only its bounds are wanted."""
        form, text, (left, top, right, bottom) = label._text_format(), values["text"], box
        width, height = right - left, bottom - top
        if not scale:
            size = label._text_reach(form, width, height)
            self._unseen += _pack_unseen(index, 0.0, form.font_size, left, top, width, *size)
            self.unseen_count += 1
        elif len(text) > LONG_TEXT:
            self._too_large.append(index)
        else:
            self._requests.append((label, (form, text, values.get("spans", ())), width, height))
            self._seen += _pack_seen(index, scale, form.font_size, left, top, width, *values.get("color", _BLACK))

    def shape(self) -> list[int]:
        """Returns the indices of those that need a painter: long texts, and glyphs that must be filled as paths."""
        if self._requests:
            self._blocks, self.seen_count = blocks_of(self._requests), len(self._requests)
            index, scale = self._table()[:2]
            fits = scale * [block[5] for block in self._blocks] <= MAX_RASTER_SIZE
            self._too_large += index[~fits].astype(int).tolist()
        return self._too_large

    def bounds(self) -> toolkit.Scaled | None:
        """Text that is too wide may spill to either side. Accents, swashes and slants reach half an em further."""
        table = np.frombuffer(self._unseen).reshape(-1, 8).T
        if self._blocks:
            sizes = [block[0] for block in self._blocks], [block[3] for block in self._blocks]
            table = np.hstack((table, np.vstack((self._table()[:6], *sizes))))
        if not table.size:
            return None
        index, scale, em, left, top, room, width, height = table
        spill = np.maximum(width - room, 0.0)
        boxes = np.array((left - spill - em / 2, top - em / 2, room + 2 * spill + em, height + em))
        return toolkit.Scaled(index.astype(np.intp), boxes, scale)

    def quads(self) -> toolkit.Quads | None:
        if not self._blocks:
            return None
        table = self._table()
        quads = quads_of(self._blocks, table[3:6], table[1], table[6:].T)
        return quads._replace(owners=table[0].astype(np.intp)[quads.owners])

    def _table(self) -> Array:
        return np.frombuffer(self._seen).reshape(-1, 10).T
