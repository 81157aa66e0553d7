"""The lines of a text that scrolls within its actor, each in a marker of its own.

    actor -> clip -> sheet -> backgrounds and selection, line, line, ..., rules, caret

An edit records only the lines that differ. A scroll moves the sheet by whole device pixels, so that the renderer can
copy them, and records only the lines that come into view. The entries and their order are those of `paint_lines`.
"""

from __future__ import annotations

from collections.abc import Iterable

from renderlist import Clip, Marker, Painter
from renderlist.toolkit import expect_small_edit

from ..core.node import Host, Node
from ..sync.parts import Part
from ..text.layout import Rectangle
from ..text.painting import Fill, PlacedInk, Range, backgrounds_of, paint_glyphs, paint_overlay

# Comparing a line with what its marker held pays only while few lines have changed.
_FEW_LINES = 2


class Sheet:
    def __init__(self, node: Node, host: Host) -> None:
        self._node, self._host = node, host
        self._clip = self._new_marker(host.inside(node))
        self._sheet = self._new_marker(self._clip)
        self._under, self._over, self._caret = (self._new_marker(self._sheet) for _ in range(3))
        #: The markers of the lines, in order, by what they hold.
        self._lines: dict[PlacedInk, Marker] = {}
        #: What the other markers hold, and what was last set.
        self._held: dict[object, object] = {}

    @property
    def is_removed(self) -> bool:
        return self._clip.removed

    def remove(self) -> None:
        if not self._clip.removed:
            self._clip.remove()

    def show(
        self,
        painter: Painter,
        box: Rectangle,
        origin: tuple[float, float],
        scale: float,
        inks: list[PlacedInk],
        across: Range | None,
        highlights: Iterable[Fill],
        caret: Fill | None,
    ) -> None:
        """All is given in the actor's space. `origin` is where the text begins, and `box` is what shows of it."""
        dx, dy = round(origin[0] * scale), round(origin[1] * scale)
        left, top = dx / scale, dy / scale
        inks = [(ink, x - dx, y - dy) for ink, x, y in inks]
        across = across and (across[0] * scale - dx, across[1] * scale - dx)
        if self._differs("box", box):
            self._clip.clip = Clip.rectangle(*box)
        if self._differs("place", (left, top)):
            self._sheet.place(left, top)

        def moved(fills: Iterable[Fill]) -> list[Fill]:
            return [(x - left, y - top, width, height, color) for x, y, width, height, color in fills]

        self._fill(painter, self._under, backgrounds_of(inks, scale) + moved(highlights))
        self._show_lines(painter, inks, scale, across)
        overlaid = [each for each in inks if each[0].rules or each[0].outlines]
        if self._differs(self._over, overlaid and (overlaid, across)):
            with painter.marker(self._over):
                expect_small_edit(painter)
                paint_overlay(painter, overlaid, scale, across)
        self._fill(painter, self._caret, moved([caret] if caret else []))

    def _show_lines(self, painter: Painter, inks: list[PlacedInk], scale: float, across: Range | None) -> None:
        old, wanted = self._lines, dict.fromkeys(inks)
        is_cut_anew = self._differs("across", across)
        # A marker that is no longer wanted serves the next new line, if that keeps the order.
        order, spare, fresh = [*old], list[Marker](), []
        self._lines, passed = {}, 0
        for key in wanted:
            while passed < len(order) and order[passed] not in wanted:
                spare.append(old[order[passed]])
                passed += 1
            if passed < len(order) and order[passed] == key:
                marker, passed = old[key], passed + 1
                _remove_all(spare)
                if is_cut_anew or marker.owner.dirty:
                    fresh.append(key)
            else:
                marker = spare.pop(0) if spare else self._new_marker(self._sheet, 1 + len(self._lines))
                fresh.append(key)
            self._lines[key] = marker
        _remove_all(spare + [old[key] for key in order[passed:]])
        for key in fresh:
            with painter.marker(marker := self._lines[key]):
                if len(fresh) <= _FEW_LINES:
                    expect_small_edit(painter)
                paint_glyphs(painter, [key], scale, across)
            marker.owner.dirty = 0

    def _fill(self, painter: Painter, marker: Marker, fills: list[Fill]) -> None:
        if self._differs(marker, fills):
            with painter.marker(marker):
                if len(fills) > _FEW_LINES:
                    expect_small_edit(painter)
                for fill in fills:
                    painter.rectangle(*fill)

    def _differs(self, key: object, value: object) -> bool:
        """Whether something is new since the last call for this key."""
        old, self._held[key] = self._held.get(key, []), value
        return old != value

    def _new_marker(self, under: Marker, index: int | None = None) -> Marker:
        marker = Part(self._node, self._host, under, index).marker
        assert marker is not None
        return marker


def _remove_all(markers: list[Marker]) -> None:
    while markers:
        markers.pop().remove()
