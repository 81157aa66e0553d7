"""What the record phase needs of an actor that shows text."""

from __future__ import annotations

from typing import ClassVar

from .format import Format
from .layout import Document, Layout
from .style import Span

#: Shorter texts are recorded whole, so that scrolling them never records again.
LONG_TEXT = 2000

#: Keys among a text's values, which only a painter heeds: the spans that it shows in the place of its own, which take
#: the same room; and the start, end and colour of its selection.
SHOWN_SPANS, MARKED = "shown spans", "marked"


class Labelled:
    __slots__ = ()
    #: Whether its class paints `text` and `spans` in its content box as its format says, and nothing else.
    _paints_plainly: ClassVar[bool] = False

    def _text_format(self) -> Format:
        raise NotImplementedError

    def _to_measure(self) -> tuple[Format, str, tuple[Span, ...]] | None:
        """Its format, text and spans, if layout may ask for their size and only shaping can tell it."""
        raise NotImplementedError

    def _label_box(self) -> tuple[float, float, float, float] | None:
        """x0, y0, x1, y1 of its content box, if all that it would now paint is its text there.

        A class that defines this knows what its own `paint` does.
        """
        raise NotImplementedError

    def _text_layout_in(self, form: Format, width: float, height: float) -> Layout:
        """The lines, placed in a content box of this size."""
        raise NotImplementedError

    def _text_document(self, form: Format) -> Document:
        """Its `text` and `spans` as paragraphs."""
        raise NotImplementedError

    def _text_reach(self, form: Format, width: float, height: float) -> tuple[float, float]:
        """At least the size of those lines, found as cheaply as it can be."""
        raise NotImplementedError

    def _fonts_changed(self) -> None:
        raise NotImplementedError
