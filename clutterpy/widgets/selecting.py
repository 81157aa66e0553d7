"""Selects text that cannot be edited, by pointer and keyboard, across all the passages of a widget.

The passages are joined into one text, so a selection is two offsets.
"""

from __future__ import annotations

import sys
from bisect import bisect_right
from typing import TYPE_CHECKING, Any
from weakref import proxy

from ..actor import Actor
from ..actors.text import Text
from ..core.events import Event, KeyPressEvent, MotionEvent, PressEvent, ReleaseEvent
from ..core.lifetime import ends_if_destroyed
from ..core.properties import properties_of
from ..text import navigation
from ..text.editing import Editor
from ..text.labelled import MARKED
from ..text.layout import Caret
from .widget import Widget

if TYPE_CHECKING:
    from ..animation.clock import Timer

_WORD = "alt" if sys.platform == "darwin" else "ctrl"
#: How often a drag that is held outside the view scrolls it further.
_SCROLL_SECONDS = 0.05


class Selector:
    def __init__(self, widget: Widget) -> None:
        #: A `Readable`, which holds this.
        self._widget: Any = proxy(widget)
        self.editor = Editor()
        #: Labels, which in turn import this.
        self._texts: list[Any] = []
        self._starts: list[int] = []
        #: The actors that are or hold passages, with the index of the first of those.
        self._holders: dict[Actor, int] = {}
        self._marked = range(0)
        #: While dragging: the click count, what the press selected, and where the pointer is.
        self._drag: tuple[int, int, int] | None = None
        self._pointer = 0.0, 0.0
        self._timer: Timer | None = None
        for signal in (widget.restyled, widget.focus_gained, widget.focus_lost):
            signal.connect(self._mark)
        widget.captured.connect(self._begin)
        widget.pressed.connect(self._pressed)
        widget.pointer_moved.connect(self._moved)
        widget.released.connect(self._end)
        widget.pointer_cancelled.connect(self._end)
        widget.key_pressed.connect(self._key)
        widget.destroyed.connect(self._forget)
        if isinstance(widget, Text):
            widget.notify("text").connect(self.refresh)
        self.refresh()

    @property
    def _node(self) -> Any:
        return self._widget._node

    @ends_if_destroyed
    def set_enabled(self, on: bool) -> None:
        widget = self._widget
        widget.reactive = widget.focusable = on
        if on:
            widget.cursor = "text"
        else:
            del widget.cursor
            self._end()
            self.select(0, 0)
            if widget.has_focus:
                widget.stage.key_focus = None

    def refresh(self, *_: object) -> None:
        """The passages have changed. The selection stays if the text up to its end does, as when more is added."""
        old, parts, length, root = self.editor, list[str](), 0, self._node
        self._unmark()
        self._texts, self._starts, self._holders = [], [], {}
        for index, (glue, text) in enumerate(self._widget._passages()):
            parts += glue * bool(index), text.text
            self._texts.append(text)
            self._starts.append(length := length + len(parts[-2]))
            length += len(parts[-1])
            for node in text._node.lineage():
                if node is root or self._holders.setdefault(node.owner, index) != index:
                    break
        self.editor = Editor("".join(parts))
        if self.editor.text.startswith(old.text[: old.selection[1]]):
            self.select(old.anchor, old.caret)
        else:
            self._end()
            self.select(0, 0)

    def select(self, anchor: int, caret: int) -> None:
        self.editor.select(anchor, caret)
        self._mark()

    def _forget(self) -> None:
        self._end()
        self._texts, self._holders, self._marked = [], {}, range(0)

    def _index_at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def _unmark(self, but: range = range(0)) -> None:
        for index in self._marked:
            if index not in but:
                _set_mark(self._texts[index], None)
        self._marked = but

    def _mark(self) -> None:
        widget, (start, end) = self._widget, self.editor.selection
        if start == end or widget.stage is None:
            return self._unmark()
        color = widget.variable("--selection")
        if not widget.has_focus:
            color = color.with_alpha(color.alpha // 2)
        self._unmark(but=range(self._index_at(start), self._index_at(end) + 1))
        for index in self._marked:
            text, origin = self._texts[index], self._starts[index]
            _set_mark(text, (max(start - origin, 0), min(end - origin, len(text.text)), color))

    # The pointer

    def _offset_at(self, x: float, y: float) -> int:
        """The offset that is nearest to a point of the stage."""
        actor = self._node.owner
        while not isinstance(actor, Text):
            across, down = actor.from_stage(x, y) or (0.0, 0.0)
            actor = min(filter(self._holders.__contains__, actor.children), key=lambda each: _gap(each, across, down))
        across, down = actor.from_stage(x, y) or (0.0, 0.0)
        inside = 0 if down < 0 else len(actor.text) if down > actor.height else actor.offset_at(across, down)
        return self._starts[self._holders.get(actor, 0)] + inside

    def _unit_at(self, clicks: int, offset: int) -> tuple[int, int]:
        if clicks == 1:
            return offset, offset
        if clicks == 2:
            return self.editor.word_at(offset)
        start, end = self.editor.paragraph_at(offset)
        return start, end - self.editor.text.endswith("\n", start, end)

    def _selects(self, event: Event) -> bool:
        """A finger is left to scroll."""
        is_press = isinstance(event, PressEvent) and event.button == "left" and event.pointer_kind != "touch"
        return bool(is_press and self._widget.selectable and self._texts)

    def _begin(self, event: Event) -> None:
        """It comes before a link can stop the press, so that a drag may start on one."""
        if self._selects(event) and isinstance(event, PressEvent):
            clicks, self._pointer = (event.click_count - 1) % 3 + 1, (event.x, event.y)
            if "shift" in event.modifiers:
                self._drag = 1, self.editor.anchor, self.editor.anchor
            else:
                self._drag = clicks, *self._unit_at(clicks, self._offset_at(*self._pointer))
            self._drag_on()

    def _pressed(self, event: PressEvent) -> None:
        if self._selects(event):
            event.stop()

    def _moved(self, event: MotionEvent) -> None:
        if "left" not in event.buttons:
            self._end()
        elif self._drag is not None:
            event.stop()
            self._pointer, stage = (event.x, event.y), self._widget.stage
            self._drag_on()
            if self._timer is None and self.editor.anchor != self.editor.caret:
                self._timer = stage.call_every(_SCROLL_SECONDS, self._scroll_on)
                stage.key_focus = self._node.owner

    def _drag_on(self) -> None:
        assert self._drag is not None
        clicks, first, last = self._drag
        start, end = self._unit_at(clicks, self._offset_at(*self._pointer))
        self.select(*((last, start) if start < first else (first, max(end, last))))

    def _scroll_on(self) -> None:
        if self._drag is None or self._widget.stage is None or not self._widget.is_enabled:
            return self._end()
        self._drag_on()
        self._show_caret()

    def _end(self, event: Event | None = None) -> None:
        if not isinstance(event, ReleaseEvent) or event.button == "left":
            if self._timer is not None:
                self._timer.cancel()
            self._drag = self._timer = None

    # The keyboard

    def _key(self, event: KeyPressEvent) -> None:
        widget = self._widget
        if not (widget.selectable and self._texts):
            return
        if event.matches("primary+a"):
            widget.select_all()
        elif event.matches("primary+c", "ctrl+insert") and widget.selected_text:
            widget.copy()
        elif "shift" in event.modifiers and (offset := self._destination(event)) is not None:
            self.select(self.editor.anchor, offset)
            self._show_caret()
        else:
            return
        event.stop()

    def _destination(self, event: KeyPressEvent) -> int | None:
        editor, index = self.editor, self._index_at(self.editor.caret)
        text, origin, forward = self._texts[index], self._starts[index], event.key in ("right", "down", "end")
        layout, caret = text._lines_in_place()[0], Caret(min(editor.caret - origin, len(text.text)))
        onward = forward != layout.line_of(caret).line.rtl
        if event.matches("shift+left", "shift+right"):
            return editor.step(editor.caret, onward)
        if event.matches(f"{_WORD}+shift+left", f"{_WORD}+shift+right"):
            return editor.word_step(editor.caret, onward)
        if event.matches("primary+shift+home", "primary+shift+end"):
            return len(editor.text) * forward
        if event.matches("shift+home", "shift+end"):
            return origin + navigation.line_end(layout, caret, forward).offset
        if not event.matches("shift+up", "shift+down"):
            return None
        moved = navigation.vertically(layout, caret, layout.caret_place(caret)[0], 1.0 if forward else -1.0)
        if moved.offset != caret.offset or not 0 <= (index := index + (1 if forward else -1)) < len(self._texts):
            return origin + moved.offset
        # From the end of one passage, over the nearest line of the next.
        other = self._texts[index]
        edge = Caret(0 if forward else len(other.text))
        return self._starts[index] + navigation.line_end(other._lines_in_place()[0], edge, forward).offset

    def _show_caret(self) -> None:
        index = self._index_at(self.editor.caret)
        text = self._texts[index]
        layout, left, top = text._lines_in_place()
        x, y, height = layout.caret_place(Caret(min(self.editor.caret - self._starts[index], len(text.text))))
        views: list[Any] = [node.owner for node in text._node.lineage() if "scroll_y" in properties_of(node.owner)]
        for view in views:
            if not text.is_destroyed:
                across, down = view.from_stage(*text.to_stage(left + x, top + y)) or (0.0, 0.0)
                dx = min(across, 0.0) + max(across - view.width, 0.0)
                dy = min(down, 0.0) + max(down + height - view.height, 0.0)
                view.scroll_by(-dx if view.is_right_to_left else dx, dy)


def _set_mark(text: Text, mark: object) -> None:
    if not text.is_destroyed and text._node.values.get(MARKED) != mark:
        text._node.values[MARKED] = mark
        text.queue_redraw()


def _gap(actor: Actor, x: float, y: float) -> tuple[float, float]:
    """How far a point of the parent is from an actor: above or below it, which counts first, and beside it."""
    x1, y1, x2, y2 = actor.allocation
    return max(y1 - y, y - y2, 0.0), max(x1 - x, x - x2, 0.0)
