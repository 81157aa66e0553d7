"""The model of editing: a text, a selection and a history. It knows nothing of lines on a screen."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import deque
from typing import NamedTuple

from . import segments
from .changes import moved_spans
from .style import Span

MAX_UNDO_STEPS = 1000
_SEPARATORS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_NEWLINE = f"\r\n|[{_SEPARATORS}]"
_CONTROL = "[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff]"


class Edit(NamedTuple):
    """`removed` gave way to `inserted` at `start`. `before` is the anchor and the caret as they were."""

    start: int
    removed: str
    inserted: str
    before: tuple[int, int]


class Editor:
    """The selection lies between `anchor` and `caret`, which are always at the ends of graphemes."""

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.spans: tuple[Span, ...] = ()
        self.anchor = self.caret = len(text)
        self.done: deque[Edit] = deque(maxlen=MAX_UNDO_STEPS)
        self.undone: list[Edit] = []
        self._run: str | None = None

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.anchor, self.caret), max(self.anchor, self.caret)

    def select(self, anchor: int, caret: int) -> None:
        self.anchor, self.caret, self._run = self._snap(anchor), self._snap(caret), None

    def replace(self, start: int, end: int, inserted: str, run: str | None = None) -> None:
        """Neighbouring edits of one `run` are undone together: typing a word at a time, deletions all at once."""
        edit = Edit(start, self.text[start:end], inserted, (self.anchor, self.caret))
        if run is not None and run == self._run and self.done and (joined := _joined(self.done[-1], edit)):
            self.done[-1] = joined
        else:
            self.done.append(edit)
        self.undone.clear()
        self._splice(start, end, inserted)
        self._run = run

    def undo(self) -> None:
        if self.done:
            self.undone.append(edit := self.done.pop())
            self._splice(edit.start, edit.start + len(edit.inserted), edit.removed)
            self.anchor, self.caret = edit.before

    def redo(self) -> None:
        if self.undone:
            self.done.append(edit := self.undone.pop())
            self._splice(edit.start, edit.start + len(edit.removed), edit.inserted)

    def paragraph_at(self, offset: int) -> tuple[int, int]:
        """With its newline."""
        return self.text.rfind("\n", 0, offset) + 1, self.text.find("\n", offset) + 1 or len(self.text)

    def step(self, offset: int, forward: bool) -> int:
        """The next or previous end of a grapheme."""
        if offset == (len(self.text) if forward else 0):
            return offset
        stops = segments.graphemes_near(self.text, offset if forward else offset - 1)
        return stops[bisect_right(stops, offset) if forward else bisect_left(stops, offset) - 1]

    def erase_to(self, offset: int) -> int:
        """How far back Backspace reaches: a grapheme, but one sign of a script whose syllables are typed in parts."""
        start = self.step(offset, forward=False)
        in_parts = "\u0590" <= self.text[start : start + 1] < "\u10a0"
        return offset - 1 if in_parts else start

    def word_at(self, offset: int) -> tuple[int, int]:
        """The word, spaces or symbol under a double click. A word wins over what follows it."""
        origin, end = self.paragraph_at(offset)
        words = segments.words_near(self.text[origin:end].rstrip("\r\n"), offset - origin)
        near = [word for word in words if word[0] <= offset - origin <= word[1]]
        start, end, _ = max(
            near, key=lambda word: (word[2], word[0]), default=(offset - origin, offset - origin, False)
        )
        return origin + start, origin + end

    def word_step(self, offset: int, forward: bool) -> int:
        """The next end, or previous start, of a word. The ends of paragraphs are stops too."""
        origin, end = self.paragraph_at(offset)
        content = self.text[origin:end].rstrip("\r\n")
        stops = [origin + word[forward] for word in segments.words_near(content, offset - origin) if word[2]]
        if forward:
            return min((stop for stop in (*stops, origin + len(content)) if stop > offset), default=end)
        return max((stop for stop in (*stops, origin) if stop < offset), default=self.step(origin, forward=False))

    def _snap(self, offset: int, forward: bool = False) -> int:
        stops = segments.graphemes_near(self.text, offset := min(offset, len(self.text)))
        return stops[bisect_left(stops, offset) if forward else bisect_right(stops, offset) - 1]

    def _splice(self, start: int, end: int, inserted: str) -> None:
        self.text = self.text[:start] + inserted + self.text[end:]
        # A letter typed before a lone accent joins it, and the caret goes past both.
        self.anchor = self.caret = self._snap(start + len(inserted), forward=bool(inserted))
        self._run = None
        if self.spans:
            self.spans = moved_spans(self.spans, start, end, len(inserted))


def _joined(last: Edit, edit: Edit) -> Edit | None:
    if edit.inserted:
        new_word = last.inserted[-1:].isspace() and not edit.inserted.isspace()
        if edit.removed or new_word or edit.start != last.start + len(last.inserted):
            return None
        return last._replace(inserted=last.inserted + edit.inserted)
    if edit.start + len(edit.removed) == last.start:
        return last._replace(start=edit.start, removed=edit.removed + last.removed)
    return last._replace(removed=last.removed + edit.removed) if edit.start == last.start else None


def cleaned(text: str, multiline: bool) -> str:
    """Typed or pasted text with plain newlines, or none, and no control characters."""
    if not multiline:
        text = text.rstrip("\r\n")  # a line copied whole brings its newline
    return text if text.isprintable() else re.sub(_CONTROL, "", re.sub(_NEWLINE, "\n" if multiline else " ", text))


def on_one_line(text: str) -> str:
    """`text` with a space for each character that would end a line, so that offsets stay as they are."""
    for separator in _SEPARATORS:  # far quicker on a long text than one search for them all
        if separator in text:
            text = text.replace(separator, " ")
    return text


def shortened(text: str, room: int) -> str:
    """As many whole graphemes of `text` as have at most `room` code points."""
    if len(text) <= room:
        return text
    stops = segments.graphemes(text[: max(room, 0) + 1])
    return text[: stops[bisect_right(stops, max(room, 0)) - 1]]
