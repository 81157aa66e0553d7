"""Text that the user can select and edit."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar, Unpack

from renderlist import Clip, Color, Painter
from renderlist.base.help import describe_attributes
from renderlist.toolkit import expect_small_edit, open_marker

from ..actor import Actor
from ..core import checks
from ..core.checks import optional
from ..core.events import Event
from ..core.flags import Dirty
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from ..core.signals import handles
from ..layout import Allocation
from ..sync.painters import ANYTHING, content_of
from ..text import editing
from ..text.layout import Document, Layout
from ..text.painting import Fill, inks_of, paint_lines
from ..text.style import Ellipsize, check_text
from .editable_base import CARET_WIDTH, EditableTextBase
from .sheet import Sheet
from .text import RESHAPE
from .text_input import Blinker, Controller

_set = object.__setattr__
_AT_FIRST = {"_upstream": True, "_reveal": False, "_caret_recorded": False} | dict.fromkeys(
    ("_scroll", "_preedit", "_controller", "_line_sheet")
)


@describe_attributes
class EditableText(EditableTextBase):
    """Text with a caret, a selection and a history, and no frame of its own.

    If it is given less room than its text needs, it clips and scrolls to keep the caret in view.
    Assigning `text` starts afresh: the caret goes to the end, and the history is forgotten.
    """

    __slots__ = ("_blinker", "_caret_recorded", "_controller", "_line_sheet")

    caret_blinks: ClassVar[bool] = True
    """Whether carets blink. Set it to False on the class to keep every caret lit, as a test of pictures needs."""

    placeholder = Property(check_text, "", RESHAPE)
    """A hint that is shown while there is no text."""
    placeholder_color = Property(optional(checks.color), None, Dirty.PAINT)
    """The colour of the placeholder. None gives the text's colour, half transparent."""
    caret_color = Property(optional(checks.color), None, Dirty.PAINT)
    """The colour of the caret. None gives the text's colour."""
    selection_color = Property(checks.color, Color(53, 132, 228, 90), Dirty.PAINT)
    """The colour that is painted behind the selected text."""

    def __init__(self, text: Bindable[str] = "", **properties: Unpack[EditableTextKeywords]) -> None:
        self._blinker: Blinker
        self._controller: Controller | None
        self._line_sheet: Sheet | None
        self._caret_recorded: bool
        for name, start in _AT_FIRST.items():
            _set(self, name, start)
        _set(self, "_blinker", Blinker())
        _set(self, "_editor", editing.Editor())
        keywords = with_defaults(properties, reactive=True, focusable=True, cursor="text")
        later = {name: keywords.pop(name) for name in ("caret", "selection") if name in keywords}
        super().__init__(text, **keywords)
        _set(self, "_editor", editing.Editor(self.text))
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
        box, node, self._caret_recorded = self.content_box, self._node, False
        layout, x, y, overflows = self._scrolled_in(box)
        if self.multiline:
            expect_small_edit(painter)
        if open_marker(painter).owner is node:  # and not a clone's picture of it
            if overflows and self._paint_sheet(painter, layout, x, y, box):
                return
            self._drop_sheet()
        with painter.saved():
            if overflows:
                painter.push_clip(Clip.rectangle(box.x1, box.y1, box.width, box.height))
            if (scale := self._paint_layout(painter, layout, x, y, window=box if overflows else None)) is None:
                return
            if self.placeholder and not self.text and self._preedit is None:
                hint = self._placeholder_layout(box.width)
                hint.align, hint.box_width = layout.align, box.width
                faded = self.placeholder_color or self.color.with_alpha(self.color.alpha // 2)
                paint_lines(painter, hint.lines(), (box.x1, box.y1), scale, faded)
            if caret := self._caret_fill(layout, x, y, scale):
                painter.rectangle(*caret)
                self._caret_recorded = True

    def _paint_sheet(self, painter: Painter, layout: Layout, x: float, y: float, box: Allocation) -> bool:
        """Show a text that scrolls in markers of its own. Returns False if that might change the picture.

        They lie over all that a subclass paints, and over the children. With them, a faded actor always needs a layer.
        """
        node = self._node
        if (host := node.host) is None or not (host.options.revisions and self.multiline and self.text):
            return False
        if node.children or content_of(self)[0] == ANYTHING or not self.background_color.alpha:
            return False
        if ("text_gradient" in node.values or "text_outline_width" in node.values) and self._is_lettered():
            return False
        scale = painter.pixel_scale(box.x1, box.y1, box.width, box.height)
        if scale is None or (part := self._part_to_paint(painter, layout, x, y, scale, box)) is None:
            self._drop_sheet()
            return True
        if self._line_sheet is None or self._line_sheet.is_removed:
            self._line_sheet = Sheet(node, host)
        _, top, bottom, across = part
        inks = inks_of(layout.lines(top, bottom), (x, y), scale, self.color, across)
        highlights, caret = self._highlights(layout, x, y, top, bottom), self._caret_fill(layout, x, y, scale)
        self._line_sheet.show(
            painter, (box.x1, box.y1, box.width, box.height), (x, y), scale, inks, across, highlights, caret
        )
        return True

    def _drop_sheet(self) -> None:
        if self._line_sheet is not None:
            self._line_sheet.remove()
            self._line_sheet = None

    def _caret_fill(self, layout: Layout, x: float, y: float, scale: float) -> Fill | None:
        if not self.has_focus or self.read_only or not self._blinker.lit:
            return None
        left, top, width, height = self._caret_box(layout)
        left, width = round((x + left) * scale) / scale, max(round(width * scale), 1) / scale
        return left, y + top, width, height, self.caret_color or self.color

    def _label_box(self) -> tuple[float, float, float, float] | None:
        """A field that was never touched, and whose text fits, is no more than a label."""
        if (
            self._reveal
            or self._scroll
            or self._line_sheet
            or not self.text
            or self.has_focus
            or not self._is_mere_label()
        ):
            return None
        box, (width, height) = self.content_box, self._text_size(self._text_format(), None, None)
        self._caret_recorded = False
        return box if width + CARET_WIDTH <= box.width and height <= box.height else None

    def insert_child(self, index: int, child: Actor) -> None:
        super().insert_child(index, child)
        if self._line_sheet is not None:
            self._node.invalidate(Dirty.PAINT)

    @handles("pressed", "pointer_moved", "released", "scrolled", "key_pressed", "text_entered", "preedit_changed")
    def _control_text(self, event: Event) -> None:
        if self._controller is None:
            self._controller = Controller(self)
        self._controller.handle(event)

    def _forget_caches(self) -> None:
        super()._forget_caches()
        self._line_sheet = None

    def _break_cycles(self) -> None:
        super()._break_cycles()
        self._controller = self._line_sheet = None

    def _highlights(self, layout: Layout, x: float, y: float, top: float, bottom: float) -> Iterable[Fill]:
        if (preedit := self._preedit) is None:
            start, end = map(self._to_shown, self.selection)
        else:
            start, end = (preedit.start + offset for offset in preedit.clause)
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

    @handles("focus_lost")
    def _lose_focus(self) -> None:
        if self._accept_preedit():
            self._show_caret()

    @handles("focus_gained")
    def _show_caret(self) -> None:
        """Light the caret, and start its blinking over."""
        self._blinker.stop()
        if self.stage is not None and self.has_focus and not self.read_only:
            self._reveal = True
            self._blinker.start(self.stage.call_later, lambda: self.caret_blinks, self._blink)
        super()._show_caret()

    def _placeholder_layout(self, width: float | None) -> Layout:
        layout, form = Layout(Document()), self._text_format()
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
else:
    EditableTextKeywords = dict
