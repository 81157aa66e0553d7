"""The caret, the selection, the edits and the scrolling of an `EditableText`."""

from __future__ import annotations

import math
from bisect import bisect_left

from ..core.checks import flag, optional
from ..core.events import PreeditEvent, well_formed
from ..core.flags import Dirty
from ..core.properties import Property
from ..core.signals import SignalSlot
from ..input.state import input_of
from ..layout import Allocation
from ..text import editing, segments
from ..text.blocks import LONGEST_SHARED
from ..text.format import Format
from ..text.layout import Caret, Flow, Layout, Rectangle
from ..text.style import MAX_TEXT_LENGTH, Ellipsize, Span, Wrap, check_offset, check_selection, check_text
from .preedit import Preedit
from .text import RESHAPE, Text, at_least_one

_BULLET = "•"
CARET_WIDTH = 1.0


def _refresh(actor: EditableTextBase) -> None:
    actor._drop_preedit()
    actor._show_caret()


def _password_changed(actor: EditableTextBase) -> None:
    actor._drop_preedit()
    actor._editor.done.clear()
    actor._editor.undone.clear()


class EditableTextBase(Text):
    """What the keys and the pointer work on. `EditableText` connects them, and paints."""

    __slots__ = ("_editor", "_preedit", "_reveal", "_scroll", "_upstream")
    _editor: editing.Editor
    _preedit: Preedit | None
    #: Whether to scroll to the caret; the offset, once there is one; and the caret's side at a line break.
    _reveal: bool
    _scroll: tuple[float, float] | None
    _upstream: bool

    multiline = Property(flag, False, RESHAPE)
    """Whether Enter starts a new line. The text then wraps, unless `wrap` is set otherwise."""
    read_only = Property(flag, False, Dirty.PAINT, on_change=_refresh)
    """Whether editing is turned off. The text can still be selected and copied."""
    password = Property(flag, False, RESHAPE, on_change=_password_changed)
    """Whether the text is shown as dots. It then cannot be copied, and edits cannot be undone."""
    max_length = Property(optional(at_least_one), None)
    """The most characters (code points) that an edit may leave, or None for no limit of its own."""

    changed = SignalSlot[[str]]()
    """Emitted with the new text after an edit. Assigning `text` is not an edit; `notify("text")` tells of both."""
    submitted = SignalSlot[[str]]()
    """Emitted with the text when the user presses Enter, or with `multiline`, Ctrl+Enter (Command+Enter)."""
    caret_moved = SignalSlot[[]]()
    """Emitted when the caret or the selection has changed, or an edit has been made there."""

    @property
    def caret(self) -> int:
        """The offset in `text` at which typing goes in.

        Assigning it drops the selection. It never splits a visible character.
        """
        return self._editor.caret

    @caret.setter
    def caret(self, offset: int) -> None:
        self.selection = (check_offset(offset, "caret"),) * 2

    @property
    def selection(self) -> tuple[int, int]:
        """The start and end offsets of the selected text, which are equal if nothing is selected.

        Assign two offsets in either order; the caret goes to the second.
        """
        return self._editor.selection

    @selection.setter
    def selection(self, ends: tuple[int, int]) -> None:
        anchor, caret = check_selection(ends)
        self._select(anchor, Caret(caret))

    @property
    def selected_text(self) -> str:
        """The part of the text that is selected."""
        return self.text[slice(*self.selection)]

    @property
    def preedit(self) -> str:
        """What an input method is composing at the caret. It is not part of `text` until it is accepted."""
        return "" if self._preedit is None else self._preedit.text

    @property
    def caret_rectangle(self) -> Rectangle:
        """The caret's x, y, width and height in the actor's own space, for scrolling it into view."""
        layout, x, y = self._placed()
        left, top, width, height = self._caret_box(layout)
        return x + left, y + top, width, height

    @property
    def can_undo(self) -> bool:
        """Whether there is an edit that `undo` would take back."""
        return bool(self._editor.done) and not self.read_only

    @property
    def can_redo(self) -> bool:
        """Whether there is an undone edit that `redo` would make again."""
        return bool(self._editor.undone) and not self.read_only

    def insert(self, text: str) -> None:
        """Replace the selection, as pasting would. Like every edit, it does nothing while `read_only`."""
        self._node.check_usable()
        text = well_formed(check_text(text, "text"))
        if self._accept_preedit():
            self._insert(text, None)

    def select(self, start: int, end: int) -> None:
        """Select the text from one offset to another. The caret goes to `end`."""
        self._select(check_offset(start, "start"), Caret(check_offset(end, "end")))

    def select_all(self) -> None:
        """Select the whole text."""
        if self._accept_preedit():
            self._select(0, Caret(len(self.text), True))

    def copy(self) -> None:
        """Put the selected text on the clipboard, unless it is a password."""
        self._node.check_usable()
        if self.stage is not None and self.selected_text and not self.password:
            self.stage.clipboard = self.selected_text

    def cut(self) -> None:
        """Put the selected text on the clipboard and delete it, unless it is a password."""
        self._node.check_usable()
        if self.stage is not None and not self.password and self._accept_preedit():
            self.copy()
            self.insert("")

    def paste(self) -> None:
        """Replace the selection with the text on the clipboard."""
        self._node.check_usable()
        if self.stage is not None and (text := self.stage.clipboard) and self._accept_preedit():
            self._insert(well_formed(text), None)

    def undo(self) -> None:
        """Take back the last edit, if there is one."""
        self._node.check_usable()
        if self._accept_preedit() and self.can_undo:
            self._editing().undo()
            self._edited()

    def redo(self) -> None:
        """Make the last undone edit again, if there is one."""
        self._node.check_usable()
        if self._accept_preedit() and self.can_redo:
            self._editing().redo()
            self._edited()

    def _select(self, anchor: int, caret: Caret) -> None:
        self._node.check_usable()
        if self._preedit is not None and not self._accept_preedit():
            return
        editor = self._editor
        before = editor.anchor, editor.caret, self._upstream
        editor.select(anchor, caret.offset)
        self._upstream, self._reveal = caret.upstream, True
        self._show_caret()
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

    def _compose(self, event: PreeditEvent | None) -> None:
        """Show what an input method is composing, or with None, no more of it."""
        preedit = None
        if event is not None and (text := editing.on_one_line(event.text)):
            preedit = Preedit(*self.selection, text, event.caret or 0, event.clause or (0, 0))
        if preedit != self._preedit:
            self._preedit, self._upstream, self._reveal = preedit, True, True
            self._geometry_changed("text")
            self._node.invalidate(RESHAPE)
            self._show_caret()

    def _drop_preedit(self) -> None:
        """End the composition from this side, and have the input method told."""
        if self._preedit is not None:
            self._compose(None)
            if (state := input_of(self._node)) is not None:
                state.composition += 1

    def _accept_preedit(self) -> bool:
        """Keep what was being composed, as the user has moved on. Returns whether the actor is still there."""
        if self._preedit is not None:
            self._node.check_usable()
            text = self._preedit.text
            self._drop_preedit()
            self._insert(text, None)
            return not self._node.dead
        return True

    def _editing(self) -> editing.Editor:
        self._node.check_usable()
        self._editor.spans = self.spans
        return self._editor

    def _edited(self) -> None:
        editor, node = self._editor, self._node
        self._upstream = self._reveal = True
        self._show_caret()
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
            if self._preedit is not None:
                self._drop_preedit()
            self._editor, self._upstream, self._scroll = editing.Editor(text), True, None
            self._show_caret()
        super()._assign(text, spans)
        if fresh and not self._node.dead:
            self._node.emit("caret_moved")

    def _shown(self) -> tuple[str, tuple[Span, ...]]:
        if self.password:
            return _BULLET * self._to_shown(len(self.text)), ()
        shown = self.text if self.multiline else editing.on_one_line(self.text), self.spans
        return shown if self._preedit is None else self._preedit.shown_in(*shown)

    def _is_mere_label(self) -> bool:
        values = self._node.values
        if not self._keeps_properties or values.get("multiline") or values.get("password") or self._preedit:
            return False
        text: str = values.get("text", "")
        return len(text) <= LONGEST_SHARED and text.isprintable() and not self._text_format().flows

    def _to_shown(self, offset: int) -> int:
        if self._preedit is not None:
            return self._preedit.to_shown(offset)
        return bisect_left(segments.graphemes(self.text), offset) if self.password else offset

    def _from_shown(self, offset: int) -> int:
        if self._preedit is not None:
            return self._preedit.from_shown(offset)
        return segments.graphemes(self.text)[offset] if self.password else offset

    def _shown_caret(self) -> Caret:
        if self._preedit is not None:
            return Caret(self._preedit.start + self._preedit.caret, self._preedit.caret > 0)
        return Caret(self._to_shown(self._editor.caret), self._upstream)

    def _flow(self, form: Format, width: float | None, height: float | None) -> Flow:
        """All of the text must be within the caret's reach, so `ellipsize` and `max_lines` do not apply."""
        wrap = self._node.values.get("wrap", Wrap.WORD) if self.multiline else Wrap.NONE
        width = None if wrap is Wrap.NONE else width
        return Flow(width, None, wrap, Ellipsize.NONE, form.align == "justify", None, form.line_spacing)

    def _overflow(self, layout: Layout, box: Allocation) -> tuple[float, float]:
        caret = CARET_WIDTH if layout.flow.wrap is Wrap.NONE else 0.0
        across = math.ceil(layout.width + caret - box.width - 0.01)
        return max(across, 0), max(math.ceil(layout.height - box.height), 0)

    def _caret_box(self, layout: Layout) -> Rectangle:
        x, top, height = layout.caret_place(self._shown_caret())
        return max(min(x, layout.box_width - CARET_WIDTH), 0.0), top, CARET_WIDTH, height

    def _placed(self) -> tuple[Layout, float, float]:
        return self._scrolled_in(self.content_box)[:3]

    def _scrolled_in(self, box: Allocation) -> tuple[Layout, float, float, bool]:
        """`_placed` for this content box, and whether the text overflows it."""
        layout = self._text_layout_in(self._text_format(), box.width, box.height)
        across, down = self._overflow(layout, box)
        layout.box_width += across
        x, y = self._scroll or (across if layout.document.paragraphs[0].rtl else 0.0, 0.0)
        if self._reveal:
            caret_x, caret_y, width, height = self._caret_box(layout)
            x = min(max(x, math.ceil(caret_x + width - box.width)), math.floor(caret_x))
            least = math.ceil(caret_y + height - box.height)
            # Line spacing leaves room above the first line, which must come back into view with it.
            y = min(least if caret_y < self._line_height() / 2 else max(y, least), math.floor(caret_y))
        x, y = min(max(x, 0.0), across), min(max(y, 0.0), down)
        if self._reveal or self._scroll:
            self._scroll = x, y
        return layout, box.x1 - x, box.y1 - y, bool(across or down)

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

    def _is_focused_by_tap(self) -> bool:
        return True

    def _show_caret(self) -> None:
        """Show the caret and the selection as they now are."""
        self._node.invalidate(Dirty.PAINT)
