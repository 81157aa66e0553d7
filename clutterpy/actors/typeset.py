"""The part of `Text` that measures and lays out. Each size is found in the cheapest of four ways.

Plain ASCII is measured by its words, and another single line as a shared block. A wrapped text needs only its breaks.
What is left, and whatever is asked for positions, gets a `Layout`.
"""

from __future__ import annotations

import math
from typing import Any, ClassVar

from ..core.node import Node
from ..sync.lookahead import Lookahead
from ..text import blocks, fonts
from ..text.format import Format, known_plain_size, plain_size
from ..text.labelled import LONG_TEXT, Labelled
from ..text.layout import Document, Flow, Layout
from ..text.paragraph import LONG, SLACK
from ..text.style import Span

_set = object.__setattr__


def _is_decided(values: dict[str, Any], minimum: str, natural: str) -> bool:
    """Whether layout never asks the content for a side that is not set."""
    return values.get(natural) is not None and values.get(minimum) is not None


def is_fixed(values: dict[str, Any]) -> bool:
    return (values.get("width") is not None or _is_decided(values, "min_width", "natural_width")) and (
        values.get("height") is not None or _is_decided(values, "min_height", "natural_height")
    )


class Typeset(Labelled):
    __slots__ = ()
    _node: Node
    #: Whether its class also leaves `content_size` and `minimum_content_size` as they are.
    _measures_plainly: ClassVar[bool] = True
    #: Unlimited, for the natural size, and in the allocation.
    _layouts: tuple[Layout, Layout] | None
    #: The width and the content that were last wrapped for their size alone, and that size.
    _last_wrapped: tuple[float, blocks.Content, tuple[float, int]] | None

    def _shown(self) -> tuple[str, tuple[Span, ...]]:
        raise NotImplementedError

    def _is_mere_label(self) -> bool:
        """Whether it shows `text` and `spans` as they are, in lines that its format decides."""
        raise NotImplementedError

    def _text_size(self, form: Format, width: float | None, height: float | None) -> tuple[float, float]:
        across, down = self._text_reach(form, width, height)
        return float(math.ceil(across - SLACK)), float(down)

    def _text_reach(self, form: Format, width: float | None, height: float | None) -> tuple[float, float]:
        """The size of the lines. They are made only if nothing cheaper can tell it."""
        node = self._node
        values, host = node.values, node.host
        content = form, (text := values.get("text", "")), values.get("spans", ())
        if (known := self._last_wrapped) is not None and width is not None and known[1] == content:
            if known[0] == width:
                return known[2]
            if (size := self._wrapped_size(content, width)) is not None and size[1] > form.line_height:
                return size
            _set(self, "_last_wrapped", None)
        plain = self._plain_size(form)
        if plain is not None and (width is None or not form.wraps or width >= plain[0]):
            return plain
        if host is not None and host.options.batched_text and len(text) <= LONG_TEXT and self._is_mere_label():
            if plain is None and 0 < len(text) <= blocks.LONGEST_SHARED:
                line = blocks.cache.get(content) or host.service(Lookahead).line_of(content)
                if line is not None and (width is None or not form.flows or line.width <= width + SLACK):
                    fonts.watchers.add(self)
                    return line.width, line.height
            if width is not None and form.only_wraps and (size := self._wrapped_size(content, width)) is not None:
                return size
        layout = self._layout(form, width, height)
        return layout.width, layout.height

    def _wrapped_size(self, content: blocks.Content, width: float) -> tuple[float, int] | None:
        form = content[0]
        if (size := self._text_document(form).wrapped_size(width, form.wrap, form.line_spacing)) is not None:
            _set(self, "_last_wrapped", (width, content, size))
        return size

    def _text_document(self, form: Format) -> Document:
        document, values = (self._layouts or self._made_layouts())[0].document, self._node.values
        document.update(values.get("text", ""), values.get("spans", ()), form.style, form.rtl)
        return document

    def _plain_size(self, form: Format) -> tuple[float, float] | None:
        values = self._node.values
        if values.get("spans") or not (self._paints_plainly or self._is_mere_label()):
            return None
        text = values.get("text", "")
        return known_plain_size(form, text) if len(text) <= LONG_TEXT else plain_size(form, text)

    def _to_measure(self) -> blocks.Content | None:
        values = self._node.values
        text, spans = values.get("text", ""), values.get("spans", ())
        if not text or len(text) > blocks.LONGEST_SHARED or is_fixed(values) or not self._is_mere_label():
            return None
        form = self._text_format()
        return None if self._plain_size(form) else (form, text, spans)

    def _keeps_size(self, values: dict[str, Any], old: str, new: str, has_width: bool = False) -> bool:
        """Whether layout would get the same answers with either text. Neither has spans."""
        has_width = has_width or values.get("width") is not None or _is_decided(values, "min_width", "natural_width")
        if has_width and (values.get("height") is not None or _is_decided(values, "min_height", "natural_height")):
            return True
        if not self._measures_plainly or (form := self._text_format()).wraps:
            return False
        if has_width:
            return len(both := old + new) <= LONG_TEXT and form.is_one_plain_line(both)
        if len(old) + len(new) > LONG:
            return False
        size = known_plain_size(form, old)
        return size is not None and size == known_plain_size(form, new)

    def _flow(self, form: Format, width: float | None, height: float | None) -> Flow:
        return form.flow(width, height)

    def _made_layouts(self) -> tuple[Layout, Layout]:
        if (layouts := self._layouts) is None:
            document = Document()
            _set(self, "_layouts", layouts := (Layout(document), Layout(document)))
            fonts.watchers.add(self)
        return layouts

    def _layout(self, form: Format, width: float | None, height: float | None) -> Layout:
        flow = self._flow(form, width, height)
        layout = self._made_layouts()[flow.width is not None]
        layout.document.update(*self._shown(), form.style, form.rtl)
        layout.update(flow)
        return layout

    def _text_layout_in(self, form: Format, width: float, height: float) -> Layout:
        layout = self._layout(form, width, height)
        layout.align, layout.box_width = form.align, width
        return layout
