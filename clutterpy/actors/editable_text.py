"""Text that the user can select and edit."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Unpack

from renderlist import Clip, Color, Painter
from renderlist.toolkit import expect_small_edit

from ..core import checks
from ..core.checks import optional
from ..core.flags import Dirty
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from ..text import editing
from ..text.layout import Document, Layout
from ..text.painting import paint_lines
from ..text.style import Ellipsize, check_text
from .editable_base import CARET_WIDTH, EditableTextBase
from .text import RESHAPE
from .text_input import Blinker, Controller


class EditableText(EditableTextBase):
    """Text with a caret, a selection and a history, and no frame of its own.

    If it is given less room than its text needs, it clips and scrolls to keep the caret in view.
    Assigning `text` starts afresh: the caret goes to the end, and the history is forgotten.
    """

    __slots__ = ("_blinker", "_caret_recorded", "_controller")

    #: Set it to False on the class to keep every caret lit, as a test that compares pictures wants.
    caret_blinks: ClassVar[bool] = True

    placeholder = Property(check_text, "", RESHAPE, doc="Shown while there is no text.")
    placeholder_color = Property(optional(checks.color), None, Dirty.PAINT, doc="None: the text's, half transparent.")
    caret_color = Property(optional(checks.color), None, Dirty.PAINT, doc="None: the text's.")
    selection_color = Property(checks.color, Color(53, 132, 228, 90), Dirty.PAINT, doc="It lies under the glyphs.")

    def __init__(self, text: Bindable[str] = "", **properties: Unpack[EditableTextKeywords]) -> None:
        self._editor, self._blinker = editing.Editor(), Blinker(self._blink)
        self._upstream, self._reveal, self._caret_recorded = True, False, False
        self._scroll = None
        keywords = with_defaults(properties, reactive=True, focusable=True, cursor="text")
        later = {name: keywords.pop(name) for name in ("caret", "selection") if name in keywords}
        super().__init__(text, **keywords)
        self._editor = editing.Editor(self.text)
        self._controller = Controller(self)
        self.focus_gained.connect(self._show_caret)
        self.focus_lost.connect(self._show_caret)
        for name, value in later.items():
            setattr(self, name, value)

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        across, down = super().content_size(width, height)
        if self.placeholder:  # also when there is text, so that the first letter does not shrink the actor
            hint = self._placeholder_layout(width)
            across, down = max(across, math.ceil(hint.width)), down if self.text else max(down, hint.height)
        return across + CARET_WIDTH, down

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

    def _show_caret(self) -> None:
        """Light the caret, and start its blinking over."""
        self._blinker.stop()
        if self.stage is not None and self.has_focus and not self.read_only:
            self._reveal = True
            self._blinker.start(self.stage.call_later, lambda: self.caret_blinks)
        super()._show_caret()

    def _placeholder_layout(self, width: float | None) -> Layout:
        layout, form = Layout(Document()), self._format()
        layout.document.update(self.placeholder, (), form.style, form.rtl)
        layout.update(self._flow(form, width, None)._replace(width=width, ellipsize=Ellipsize.END))
        return layout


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
