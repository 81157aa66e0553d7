"""A field for many lines, which also serves as a log."""

from __future__ import annotations

import math
from collections import deque
from typing import TYPE_CHECKING, Unpack

from renderlist import Painter

from ..animation import Timer
from ..core.checks import flag, optional
from ..core.events import CancelEvent, Event, LeaveEvent, MotionEvent, PointerEvent, PressEvent, ReleaseEvent
from ..core.flags import Dirty
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from ..core.signals import handles
from ..layout import Allocation
from ..text.layout import Caret, Layout
from ..text.style import MAX_TEXT_LENGTH, check_text
from .fields import FramedText

# The bar lies in the padding. The strip that takes the pointer; the thumb's margin, width and least length.
_STRIP, _MARGIN, _WIDTH, _SHORTEST = 12.0, 3.0, 6.0, 28.0
_LINGER = 1.0
# Below this many characters, laying all of a log out again costs no more than two edits.
_LONG = 4000


def _follow_changed(area: TextArea) -> None:
    area._is_at_end, area._reveal = True, False


def _start_of_last(text: str, lines: int | None) -> int:
    """Where the last `lines` lines begin, and no more text than an actor may hold."""
    excess = 0 if lines is None else text.count("\n", 0, -1) + 1 - lines
    start = len(text) - len(text.split("\n", excess)[-1]) if excess > 0 else 0
    return max(start, len(text) - MAX_TEXT_LENGTH)


class TextArea(FramedText):
    """A field for many lines of text, which wrap and scroll."""

    __slots__ = ("_grip", "_is_at_end", "_is_on_bar", "_linger", "_pending")

    follow = Property(flag, False, Dirty.PAINT, on_change=_follow_changed)
    """Whether the end of the text stays in view as it grows, until the user scrolls away."""
    bars = Property(optional(flag), None, Dirty.PAINT)
    """Whether a scroll bar shows when there is something to scroll.

    With None, it shows while it is in use, and with `follow`.
    """

    def __init__(self, text: Bindable[str] = "", **properties: Unpack[TextAreaKeywords]) -> None:
        self._is_at_end, self._is_on_bar = True, False
        self._grip: float | None = None
        self._linger: Timer | None = None
        self._pending: deque[str] = deque()
        super().__init__(text, **with_defaults(properties, role="text-area", multiline=True))

    def append(self, text: str) -> None:
        """Add a line at the end, and drop the first ones beyond `max_lines`. Any thread may call it.

        The selection and the place stay. What is appended to a destroyed area is dropped.
        """
        if not self._node.dead:
            self._pending.append(check_text(text, "text").removesuffix("\n"))
            if (post := self._node.poster()) is None:
                self._take_pending()
            else:
                post(self._take_pending)

    def paint(self, painter: Painter) -> None:
        super().paint(painter)
        is_used = self._is_on_bar or self._grip is not None
        shows = (self.follow or is_used or self._linger is not None) if self.bars is None else self.bars
        if shows and (thumb := self._thumb()) is not None:
            x = _MARGIN if self.is_right_to_left else self.width - _MARGIN - _WIDTH
            color = self.color.with_alpha(153 if self._grip is not None else 115 if is_used else 66)
            painter.rectangle(x, thumb[0], _WIDTH, thumb[1], color, corner_radius=_WIDTH / 2)

    def _label_box(self) -> None:
        """It is never a mere label. Saying so keeps its lines in markers of their own, as its bar covers none."""

    # The log

    def _take_pending(self) -> None:
        lines = [self._pending.popleft() for _ in range(len(self._pending))]
        if not lines or self.is_destroyed:
            return
        old, editor = self.text, self._editor
        text = old + "\n" * (old[-1:] not in ("", "\n")) + "\n".join(lines)
        cut, ends, (x, y) = (
            _start_of_last(text, self.max_lines),
            (editor.anchor, editor.caret),
            self._scroll or (0.0, 0.0),
        )
        if cut and y and not (self.follow and self._is_at_end):
            y = max(y - self._placed()[0].caret_place(Caret(min(cut, len(old))))[1], 0.0)
        if 0 < cut < len(old) and len(old) > _LONG and self.stage is not None:
            # Lines are laid out again from the first change to the last, so each end is changed on its own.
            self._placed()
            self.text = old[cut:]
            if self.is_destroyed:
                return
            self._placed()
        self.text = text[cut:]
        if not self.is_destroyed:
            self._editor.select(*(max(end - cut, 0) for end in ends))
            self._scroll, self._reveal = (x, y), False

    def _scrolled_in(self, box: Allocation) -> tuple[Layout, float, float, bool]:
        if not self.follow:
            return super()._scrolled_in(box)
        if self._is_at_end and not self._reveal:
            self._scroll = (self._scroll or (0.0,))[0], math.inf
        layout, x, y, overflows = super()._scrolled_in(box)
        self._is_at_end = box.y1 - y >= layout.height - box.height - self._line_height() / 2
        return layout, x, y, overflows

    def _scroll_by(self, dx: float, dy: float) -> bool:
        self._placed()
        self._is_at_end = False
        if self.follow and self._scroll is not None:
            # From here on the place decides again whether it follows.
            before, self._reveal = self._scroll, False
            self._scroll = before[0] + dx, before[1] + dy
            self._placed()
            self.queue_redraw()
            return self._scroll != before
        return super()._scroll_by(dx, dy)

    # The bar

    def _thumb(self) -> tuple[float, float, float] | None:
        """Its top and its length, and how far the text goes for each pixel of it. None if all the text shows."""
        box, (layout, _, y) = self.content_box, self._placed()
        most, track = self._overflow(layout, box)[1], self.height - 2 * _MARGIN
        if most < 1 or track <= 0:
            return None
        length = min(max(round(track * box.height / layout.height), _SHORTEST), track * 0.95)
        pace = most / (track - length)
        return _MARGIN + round((box.y1 - y) / pace), length, pace

    def _hits_bar(self, event: PointerEvent) -> bool:
        x = event.position_in(self)[0]
        inside = 0 <= (x if self.is_right_to_left else self.width - x) <= _STRIP
        return inside and self.bars is not False and self._thumb() is not None

    @handles("entered")
    def _watch_bar(self, event: Event) -> None:
        """The bar must see a press before the text does. Until the pointer has come, keys are spared that."""
        if self._work_bar not in self.captured:
            self.captured.connect(self._work_bar)

    @handles("left")
    def _work_bar(self, event: Event) -> None:
        if not isinstance(event, MotionEvent | PressEvent | ReleaseEvent | CancelEvent | LeaveEvent):
            return
        before = self._grip, self._is_on_bar
        if isinstance(event, PressEvent) and event.button == "left" and self._hits_bar(event):
            top, length, _ = self._thumb() or (0.0, 0.0, 0.0)
            grip = event.position_in(self)[1] - top
            self._grip = grip if 0 <= grip <= length else length / 2
        elif isinstance(event, ReleaseEvent | CancelEvent) or (
            isinstance(event, MotionEvent) and "left" not in event.buttons
        ):
            self._grip = None
        if self._grip is not None and not isinstance(event, LeaveEvent) and (thumb := self._thumb()) is not None:
            event.stop()
            self._scroll_by(0.0, round((event.position_in(self)[1] - self._grip - thumb[0]) * thumb[2]))
        elif not (isinstance(event, MotionEvent) and event.buttons):
            self._is_on_bar = (
                not isinstance(event, LeaveEvent) and event.pointer_kind != "touch" and self._hits_bar(event)
            )
        if before != (self._grip, self._is_on_bar):
            self.queue_redraw()
            if self.cursor in ("text", "default") and before[1] != self._is_on_bar:
                self.cursor = "default" if self._is_on_bar else "text"

    @handles("scrolled")
    def _show_bar_briefly(self, event: Event) -> None:
        if event.is_stopped and self.bars is None and not self.follow and self.stage is not None:
            if self._linger is not None:
                self._linger.cancel()
            self._linger = self.stage.call_later(_LINGER, self._hide_bar)

    def _hide_bar(self) -> None:
        self._linger = None
        if not self.is_destroyed:
            self.queue_redraw()

    def _break_cycles(self) -> None:
        super()._break_cycles()
        if self._linger is not None:
            self._linger.cancel()
            self._linger = None


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from collections.abc import Callable

    from .fields import FramedTextKeywords

    class TextAreaKeywords(FramedTextKeywords, total=False):
        follow: Bindable[bool]
        bars: Bindable[bool | None]
        on_change: Callable[[str], object] | None
        on_submit: Callable[[str], object] | None
else:
    TextAreaKeywords = dict
