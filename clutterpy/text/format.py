"""The properties that decide how a text is set, as one object that all texts with equal properties share."""

from __future__ import annotations

import math
from functools import cached_property, lru_cache
from typing import Any

from . import shaping
from .fonts import dependent_caches, font_stack
from .layout import Flow, line_height
from .pairs import ELLIPSIS
from .paragraph import SLACK, paragraph
from .style import Ellipsize, Style, TextAlign, Wrap

#: The properties, with their defaults. Those of a `Style` come first, in its order.
DEFAULTS: dict[str, Any] = {
    **dict(zip(Style._fields[:7], Style(), strict=False)),
    "line_spacing": 1.0,
    "wrap": Wrap.NONE,
    "ellipsize": Ellipsize.NONE,
    "max_lines": None,
    "text_align": TextAlign.START,
    "text_direction": None,
}
_MIRRORED = {TextAlign.START: TextAlign.RIGHT, TextAlign.END: TextAlign.LEFT}
_DIRECTIONS = {"ltr": False, "rtl": True}


class Format:
    """It is made from the values of `DEFAULTS` in order, with None for those that were never set."""

    def __init__(self, mirrored: bool, *given: Any) -> None:
        values = {name: DEFAULTS[name] if value is None else value for name, value in zip(DEFAULTS, given, strict=True)}
        self.style = Style(*map(values.get, Style._fields[:7]))  # type: ignore[arg-type]
        self.font_size = self.style.font_size
        self.line_spacing: float = values["line_spacing"]
        self.wrap: Wrap = values["wrap"]
        self.ellipsize: Ellipsize = values["ellipsize"]
        self.max_lines: int | None = values["max_lines"]
        self.rtl = _DIRECTIONS.get(values["text_direction"])
        align: TextAlign = values["text_align"]
        #: In a mirrored interface, labels line up on the right whatever their script.
        self.align = _MIRRORED.get(align, align) if mirrored else align
        self.wraps = self.wrap is not Wrap.NONE
        #: Whether the room can change the lines.
        self.flows = self.wraps or self.ellipsize is not Ellipsize.NONE
        #: Whether a line that is too wide is shortened at once.
        self.elides = self.flows and not self.wraps
        #: Whether wrapping is all that the room does to them.
        self.only_wraps = (
            self.wraps and (self.ellipsize, self.max_lines) == (Ellipsize.NONE, None) and align != "justify"
        )
        self._unlimited = Flow(None, None, self.wrap, self.ellipsize, False, self.max_lines, self.line_spacing)
        family = given[0]
        self._is_usual = family is None and not (self.rtl or self.style.letter_spacing)

    @cached_property
    def extents(self) -> tuple[int, int]:
        """The ascent and descent of a line in the primary font."""
        return shaping.extents(shaping.primary_font(self.style), self.style)

    @cached_property
    def line_height(self) -> int:
        return line_height(sum(self.extents), self.line_spacing)

    @cached_property
    def ellipsis_width(self) -> float:
        return paragraph(ELLIPSIS, ((1, self.style),), None).whole.width

    @cached_property
    def narrowest(self) -> int:
        return math.ceil(self.ellipsis_width)

    @cached_property
    def plain_item(self) -> shaping.Item | None:
        """The item that serves any printable ASCII, if one does."""
        return None if self.rtl else shaping.plain_item(self.style)

    @cached_property
    def word_widths(self) -> shaping.WordWidths | None:
        """For the default family only."""
        return shaping.word_widths(self.plain_item.font) if self._is_usual and self.plain_item else None

    def is_one_plain_line(self, text: str) -> bool:
        """Whether a text is one line in the primary font alone, and so has the height `line_height`."""
        if text.isascii() and self.plain_item:
            return text.isprintable()
        style = self.style
        stack = font_stack(style.font_family, style.font_weight, style.italic)
        kind_of, stand_ins = shaping.kinds_in(stack), set(text.translate(shaping.stand_ins(((1, style),))))
        return "\n" not in stand_ins and all([kind_of(each)[0] is stack.primary for each in stand_ins])

    def least(self, axis: int, natural: float) -> float:
        """The least width or height that a text of this natural one can do with."""
        if axis:
            return natural if self.ellipsize is Ellipsize.NONE else min(natural, float(self.line_height))
        return min(natural, self.narrowest) if self.flows else natural

    def flow(self, width: float | None, height: float | None) -> Flow:
        if not self.flows:
            return self._unlimited
        justify = width is not None and self.align is TextAlign.JUSTIFY
        height = None if self.ellipsize is Ellipsize.NONE else height
        return Flow(width, height, self.wrap, self.ellipsize, justify, self.max_lines, self.line_spacing)


format_of = lru_cache(maxsize=512)(Format)


def plain_size(form: Format, text: str) -> tuple[float, float] | None:
    """The size of a line of ASCII in the default family. Most labels are that, and many are never seen."""
    if text.isascii() and text.isprintable() and (words := form.word_widths) is not None:
        return float(math.ceil(words.measure(text) * form.style.font_size - SLACK)), float(form.line_height)
    return None


#: `plain_size` for short texts. Layout asks each label several times, and many labels are equal.
known_plain_size = lru_cache(maxsize=2048)(plain_size)
dependent_caches.extend((format_of.cache_clear, known_plain_size.cache_clear))
