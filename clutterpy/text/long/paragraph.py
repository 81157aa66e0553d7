"""A long paragraph, which takes over what it can from the paragraphs that an edit made it out of."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from .. import shaping
from ..paragraph import UNBROKEN, Paragraph, without_surrogates
from ..style import StyleRuns, Wrap
from .analysis import Analysis, analyse, revise
from .whole_line import WholeLine
from .wrapped_lines import WrappedLines
from .wrapping import Wrapping

# A container may measure its child at one width and then give it another.
_KEPT_WIDTHS = 3


class LongParagraph(Paragraph):
    """It may begin like the paragraph `before`, and end like `after`. They change its cost, never its lines."""

    __slots__ = ("_analysis", "_wrappings")

    def __init__(
        self, text: str, styles: StyleRuns, rtl: bool | None, before: Paragraph | None, after: Paragraph | None
    ) -> None:
        self.text, self.styles = text, styles = without_surrogates(text), styles
        self._broken, self._words = UNBROKEN, None
        sources = [each for each in (before, after) if isinstance(each, LongParagraph)]
        self._wrappings: dict[tuple[float, Wrap], Wrapping] = {}
        self._analysis: Callable[[], Analysis] = cache(partial(analyse, text, styles, rtl))
        if sources:
            revised = revise(sources[0]._analysis(), sources[-1]._analysis(), text, styles, rtl)
            self._analysis = lambda: revised
            self._wrappings |= max(sources, key=lambda each: len(each.text))._wrappings
        if not rtl and (item := shaping.as_plain(text, styles)):
            # Plain text that is only measured, like most of a log, is never analysed.
            if sources:
                unit, size = item.font.unit, item.style.font_size
                width = round(self.reach[-1] / unit / (size or 1)) * unit * size
            else:
                width = shaping.plain_width(text, item)
            self.rtl, extents = False, shaping.extents(item.font, item.style)
        else:
            analysis = self._analysis()
            self.rtl, width, used = analysis.directions.rtl, self.reach[-1], analysis.item_kinds
            ascent, descent = np.array([analysis.kinds.ascents, analysis.kinds.descents])[:, used].max(axis=1).tolist()
            extents = ascent, descent
        self.whole = WholeLine(self._analysis, len(text), width, self.rtl, extents)

    @property
    def graphemes(self) -> Sequence[int]:
        return self._analysis().stops.data

    @property
    def reach(self) -> Sequence[float]:
        return self._analysis().reach.data

    def has_even_lines(self) -> bool:
        analysis = self._analysis()
        return bool(
            np.ptp(np.array([analysis.kinds.ascents, analysis.kinds.descents])[:, analysis.item_kinds], 1).max() == 0
        )

    def wrapped_lines(self, width: float, wrap: Wrap, justify: bool, spacing: float) -> WrappedLines:
        analysis, old = self._analysis(), self._wrappings.pop((width, wrap), None)
        wrapping = Wrapping(analysis, width, wrap, partial(self.line_end, width=width, wrap=wrap), old)
        self._wrappings = dict([*self._wrappings.items(), ((width, wrap), wrapping)][-_KEPT_WIDTHS:])
        return WrappedLines(analysis, wrapping, width, justify, spacing)
