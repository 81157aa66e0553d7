"""What an input method is composing. It is shown in place of the selection, and is no part of the text."""

from __future__ import annotations

from typing import NamedTuple

from ..text.changes import moved_spans
from ..text.style import Span


class Preedit(NamedTuple):
    """It stands for `start` to `end` of the text. `caret` and `clause` are offsets in its own `text`."""

    start: int
    end: int
    text: str
    caret: int
    clause: tuple[int, int]

    def shown_in(self, text: str, spans: tuple[Span, ...]) -> tuple[str, tuple[Span, ...]]:
        start, end, length = self.start, self.end, len(self.text)
        kept = spans and moved_spans(spans, start, end, length)
        return text[:start] + self.text + text[end:], (*kept, Span(start, start + length, underline=True))

    def to_shown(self, offset: int) -> int:
        return offset if offset <= self.start else max(offset - self.end, 0) + self.start + len(self.text)

    def from_shown(self, offset: int) -> int:
        past = offset - self.start - len(self.text)
        return min(offset, self.start) if past < 0 else self.end + past
