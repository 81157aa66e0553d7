"""Text that the user can select and edit."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Unpack

from renderlist import Clip, Color, InvalidValueError, Painter
from renderlist.toolkit import expect_small_edit

from ..core import checks
from ..core.checks import flag, optional
from ..core.flags import Dirty
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from ..core.signals import SignalSlot
from ..text import editing, segments
from ..text.layout import Caret, Document, Flow, Layout, Rectangle
from ..text.painting import paint_lines
from ..text.style import MAX_TEXT_LENGTH, Ellipsize, Span, Wrap, check_offset, check_text
from .text import RESHAPE, Text, at_least_one
from .text_input import Blinker, Controller

_BULLET = "•"
_CARET_WIDTH = 1.0


def _refresh(actor: EditableText) -> None:
    actor._wake()


def _password_changed(actor: EditableText) -> None:
    actor._editor.done.clear()
    actor._editor.undone.clear()


class EditableText(Text):
    """Text with a caret, a selection and a history, and no frame of its own.

    If it is given less room than its text needs, it clips and scrolls to keep the caret in view.
    Assigning `text` starts afresh: the caret goes to the end, and the history is forgotten.
    """

    __slots__ = ("_blinker", "_caret_recorded", "_controller", "_editor", "_reveal", "_scroll", "_upstream")

    #: Set it to False on the class to keep every caret lit, as a test that compares pictures wants.
    caret_blinks: ClassVar[bool] = True

    multiline = Property(flag, False, RESHAPE, doc="Whether Enter starts a new line. It then wraps unless told not to.")
    read_only = Property(flag, False, Dirty.PAINT, on_change=_refresh, doc="It can still be selected and copied.")
    password = Property(flag, False, RESHAPE, on_change=_password_changed, doc="Shows dots; no copying and no undo.")
    max_length = Property(optional(at_least_one), None, doc="The most code points that editing may leave.")
    placeholder = Property(check_text, "", RESHAPE, doc="Shown while there is no text.")
    placeholder_color = Property(optional(checks.color), None, Dirty.PAINT, doc="None: the text's, half transparent.")
    caret_color = Property(optional(checks.color), None, Dirty.PAINT, doc="None: the text's.")
    selection_color = Property(checks.color, Color(53, 132, 228, 90), Dirty.PAINT, doc="It lies under the glyphs.")

    #: With the new text, after an edit. Assigning `text` is not an edit; `notify("text")` tells of both.
    changed = SignalSlot[[str]]()
    #: With the text, for Enter on one line and for Ctrl+Enter (Command+Enter) on many.
    submitted = SignalSlot[[str]]()
    #: The caret or the selection has changed, or an edit has been made there.
    caret_moved = SignalSlot[[]]()

    def __init__(self, text: Bindable[str] = "", **properties: Unpack[EditableTextKeywords]) -> None:
        self._editor, self._blinker = editing.Editor(), Blinker(self._blink)
        self._upstream, self._reveal, self._caret_recorded = True, False, False
        self._scroll: tuple[float, float] | None = None
        keywords = with_defaults(properties, reactive=True, focusable=True, cursor="text")
        later = {name: keywords.pop(name) for name in ("caret", "selection") if name in keywords}
        super().__init__(text, **keywords)
        self._editor = editing.Editor(self.text)
        self._controller = Controller(self)
        self.focus_gained.connect(self._wake)
        self.focus_lost.connect(self._wake)
        for name, value in later.items():
            setattr(self, name, value)

    @property
    def caret(self) -> int:
        """An offset in `text`. Assigning it drops the selection; it is brought back to the end of a grapheme."""
        return self._editor.caret

    @caret.setter
    def caret(self, offset: int) -> None:
        self.selection = (check_offset(offset, "caret"),) * 2

    @property
    def selection(self) -> tuple[int, int]:
        """Start and end, equal if nothing is selected. Assign (anchor, caret), in either order."""
        return self._editor.selection

    @selection.setter
    def selection(self, ends: tuple[int, int]) -> None:
        if not isinstance(ends, tuple | list) or len(ends) != 2:
            raise InvalidValueError(f"selection must be two offsets, not {ends!r}")
        anchor, caret = (check_offset(end, "each end of selection") for end in ends)
        self._select(anchor, Caret(caret))

    @property
    def selected_text(self) -> str:
        return self.text[slice(*self.selection)]

    @property
    def caret_rectangle(self) -> Rectangle:
        """x, y, width and height in the actor's own space, for scrolling it into view."""
        layout, x, y = self._placed()
        left, top, width, height = self._caret_box(layout)
        return x + left, y + top, width, height

    @property
    def can_undo(self) -> bool:
        return bool(self._editor.done) and not self.read_only

    @property
    def can_redo(self) -> bool:
        return bool(self._editor.undone) and not self.read_only

    def insert(self, text: str) -> None:
        """Replace the selection, as pasting would. Like every edit, it does nothing while `read_only`."""
        self._node.check_usable()
        self._insert(check_text(text, "text"), None)

    def select_all(self) -> None:
        self._select(0, Caret(len(self.text), True))

    def copy(self) -> None:
        self._node.check_usable()
        if self.stage is not None and self.selected_text and not self.password:
            self.stage.clipboard = self.selected_text

    def cut(self) -> None:
        self._node.check_usable()
        if self.stage is not None and not self.password:
            self.copy()
            self.insert("")

    def paste(self) -> None:
        self._node.check_usable()
        if self.stage is not None and (text := self.stage.clipboard):
            self._insert(text, None)

    def undo(self) -> None:
        self._node.check_usable()
        if self.can_undo:
            self._editing().undo()
            self._edited()

    def redo(self) -> None:
        self._node.check_usable()
        if self.can_redo:
            self._editing().redo()
            self._edited()

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        across, down = super().content_size(width, height)
        if self.placeholder:  # also when there is text, so that the first letter does not shrink the actor
            hint = self._placeholder_layout(width)
            across, down = max(across, math.ceil(hint.width)), down if self.text else max(down, hint.height)
        return across + _CARET_WIDTH, down

    def minimum_content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        """It scrolls, so a character's room is enough."""
        across, down = self.content_size(width, height)
        return min(across, self.font_size), min(down, self._line_height())

    def stage_changed(self) -> None:
        self._blinker.stop()

    def paint(self, painter: Painter) -> None:
        layout, x, y = self._placed()
        box, self._caret_recorded = self.content_box, False
        window = (box.x1, box.y1, box.x2, box.y2) if self._overflow(layout) != (0, 0) else None
        if self.multiline:
            expect_small_edit(painter)
        with painter.saved():
            if window is not None:
                painter.push_clip(Clip.rectangle(box.x1, box.y1, box.width, box.height))
            if (scale := self._paint_layout(painter, layout, x, y, window=window)) is None:
                return
            if self.placeholder and not self.text:
                hint = self._placeholder_layout(box.width)
                hint.align, hint.box_width = layout.align, box.width
                faded = self.placeholder_color or self.color.with_alpha(self.color.alpha // 2)
                paint_lines(painter, hint.lines(), (box.x1, box.y1), scale, faded)
            if self.has_focus and not self.read_only and self._blinker.lit:
                left, top, width, height = self._caret_box(layout)
                left, width = round((x + left) * scale) / scale, max(round(width * scale), 1) / scale
                painter.rectangle(left, y + top, width, height, self.caret_color or self.color)
                self._caret_recorded = True

    def _highlights(
        self, layout: Layout, x: float, y: float, top: float, bottom: float
    ) -> Iterable[tuple[float, float, float, float, Color]]:
        start, end = map(self._to_shown, self.selection)
        fill = self.selection_color
        if not self.has_focus:
            fill = fill.with_alpha(fill.alpha // 2)
        boxes = layout.rectangles(start, end, top, bottom) if start < end else ()
        return [(x + left, y + down, width, height, fill) for left, down, width, height in boxes]

    def _blink(self) -> None:
        """The caret is the last entry, so it can be hidden and shown without recording the text again."""
        node = self._node
        alone = not (node.dirty or node.copies) and type(self).paint is EditableText.paint
        if self._caret_recorded and alone and node.host is not None:
            node.host.inside(node).entries[-1].visible = self._blinker.lit
        else:
            node.invalidate(Dirty.PAINT)

    def _wake(self) -> None:
        """Light the caret, and start its blinking over."""
        self._blinker.stop()
        if self.stage is not None and self.has_focus and not self.read_only:
            self._reveal = True
            self._blinker.start(self.stage.call_later, lambda: self.caret_blinks)
        self._node.invalidate(Dirty.PAINT)

    def _select(self, anchor: int, caret: Caret) -> None:
        self._node.check_usable()
        editor = self._editor
        before = editor.anchor, editor.caret, self._upstream
        editor.select(anchor, caret.offset)
        self._upstream, self._reveal = caret.upstream, True
        self._wake()
        if before != (editor.anchor, editor.caret, self._upstream):
            self._node.emit("caret_moved")

    def _insert(self, text: str, run: str | None) -> None:
        start, end = self.selection
        room = min(self.max_length or MAX_TEXT_LENGTH, MAX_TEXT_LENGTH) - (len(self.text) - (end - start))
        kept = editing.shortened(editing.cleaned(text, self.multiline), room)
        if kept or not text:
            self._replace(start, end, kept, run)

    def _replace(self, start: int, end: int, text: str, run: str | None) -> None:
        if not self.read_only and (text or start < end):
            self._editing().replace(start, end, text, run)
            if self.password:
                self._editor.done.clear()
            self._edited()

    def _editing(self) -> editing.Editor:
        self._node.check_usable()
        self._editor.spans = self.spans
        return self._editor

    def _edited(self) -> None:
        editor, node = self._editor, self._node
        self._upstream = self._reveal = True
        self._wake()
        super()._assign(editor.text, editor.spans)
        # A handler may destroy the actor, or assign other text.
        if not node.dead:
            node.emit("changed", self.text)
        if not node.dead:
            node.emit("caret_moved")

    def _assign(self, text: str, spans: tuple[Span, ...]) -> None:
        # Writing the same text back, as a binding does after each edit, must not move the caret.
        fresh = text != self._editor.text
        if fresh:
            self._editor, self._upstream, self._scroll = editing.Editor(text), True, None
            self._wake()
        super()._assign(text, spans)
        if fresh and not self._node.dead:
            self._node.emit("caret_moved")

    def _shown(self) -> tuple[str, tuple[Span, ...]]:
        if self.password:
            return _BULLET * self._to_shown(len(self.text)), ()
        return self.text if self.multiline else editing.on_one_line(self.text), self.spans

    def _to_shown(self, offset: int) -> int:
        return bisect_left(segments.graphemes(self.text), offset) if self.password else offset

    def _from_shown(self, offset: int) -> int:
        return segments.graphemes(self.text)[offset] if self.password else offset

    def _shown_caret(self) -> Caret:
        return Caret(self._to_shown(self._editor.caret), self._upstream)

    def _flow(self, width: float | None, height: float | None) -> Flow:
        """All of the text must be within the caret's reach, so `ellipsize` and `max_lines` do not apply."""
        wrap = self._node.values.get("wrap", Wrap.WORD) if self.multiline else Wrap.NONE
        width = None if wrap is Wrap.NONE else width
        return Flow(width, None, wrap, Ellipsize.NONE, self.text_align == "justify", None, self.line_spacing)

    def _placeholder_layout(self, width: float | None) -> Layout:
        layout = Layout(Document())
        layout.document.update(self.placeholder, (), self._style(), self._direction())
        layout.update(self._flow(width, None)._replace(width=width, ellipsize=Ellipsize.END))
        return layout

    def _overflow(self, layout: Layout) -> tuple[float, float]:
        box = self.content_box
        caret = _CARET_WIDTH if layout.flow.wrap is Wrap.NONE else 0.0
        across = math.ceil(layout.width + caret - box.width - 0.01)
        return max(across, 0), max(math.ceil(layout.height - box.height), 0)

    def _caret_box(self, layout: Layout) -> Rectangle:
        x, top, height = layout.caret_place(self._shown_caret())
        return max(min(x, layout.box_width - _CARET_WIDTH), 0.0), top, _CARET_WIDTH, height

    def _placed(self) -> tuple[Layout, float, float]:
        layout, left, top = super()._placed()
        box, (across, down) = self.content_box, self._overflow(layout)
        layout.box_width += across
        x, y = self._scroll or (across if layout.document.paragraphs[0].rtl else 0.0, 0.0)
        if self._reveal:
            caret_x, caret_y, width, height = self._caret_box(layout)
            x = min(max(x, math.ceil(caret_x + width - box.width)), math.floor(caret_x))
            y = min(max(y, math.ceil(caret_y + height - box.height)), math.floor(caret_y))
        x, y = min(max(x, 0.0), across), min(max(y, 0.0), down)
        if self._reveal or self._scroll:
            self._scroll = x, y
        return layout, left - x, top - y

    def _scroll_by(self, dx: float, dy: float) -> bool:
        """Whether it moved. The caret is left behind until it next changes."""
        box, (_, x, y) = self.content_box, self._placed()
        self._scroll, self._reveal = (box.x1 - x + dx, box.y1 - y + dy * self.multiline), False
        moved = self._placed()[1:] != (x, y)
        if moved:
            self._node.invalidate(Dirty.PAINT)
        return moved

    def _page_height(self) -> float:
        """What can be seen at once, less a line."""
        windows = [node.owner for node in self._node.lineage() if node.values.get("clip_to_allocation")]
        heights = [each.height for each in (*windows, self.stage or self)]
        return min(self.content_box.height, *heights) - self._line_height()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from renderlist.base.color import ColorLike

    from .text import TextKeywords

    class EditableTextKeywords(TextKeywords, total=False):
        multiline: Bindable[bool]
        read_only: Bindable[bool]
        password: Bindable[bool]
        max_length: Bindable[int | None]
        placeholder: Bindable[str]
        placeholder_color: Bindable[ColorLike | None]
        caret_color: Bindable[ColorLike | None]
        selection_color: Bindable[ColorLike]
        caret: int
        selection: tuple[int, int]
