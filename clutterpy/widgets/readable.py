"""What labels and documents share: links, and text that can be selected."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..core.checks import flag
from ..core.properties import Property
from ..core.signals import SignalSlot
from ..text.style import check_offset, check_selection
from .widget import Widget

if TYPE_CHECKING:
    from ..actors.text import Text
    from .selecting import Selector

_SELECTOR = "selector"


def _selectable_changed(widget: Readable) -> None:
    on = widget.selectable
    if on or _SELECTOR in widget._node.values:
        widget._selector.set_enabled(on)


class Readable(Widget):
    """It shows passages of text. What selecting takes is made only when it is first wanted."""

    __slots__ = ()

    selectable = Property(flag, False, on_change=_selectable_changed)
    """Whether the user can select and copy the text."""

    link_activated = SignalSlot[[str]]()
    """Emitted with a link's target when the user has followed it. Opening the target is left to the handler."""

    @property
    def selection(self) -> tuple[int, int]:
        """The start and end offsets of the selection in the text as it is shown. They are equal if there is none."""
        return self._selector.editor.selection if _SELECTOR in self._node.values else (0, 0)

    @selection.setter
    def selection(self, ends: tuple[int, int]) -> None:
        Readable.select(self, *check_selection(ends))

    @property
    def selected_text(self) -> str:
        """The part of the text that is selected."""
        start, end = self.selection
        return self._selector.editor.text[start:end] if start < end else ""

    def select(self, start: int, end: int) -> None:
        """Select the text from one offset to another."""
        self._node.check_usable()
        self._selector.select(check_offset(start, "start"), check_offset(end, "end"))

    def select_all(self) -> None:
        """Select the whole text."""
        self._node.check_usable()
        self.select(0, len(self._selector.editor.text))

    def copy(self) -> None:
        """Put the selected text on the clipboard."""
        self._node.check_usable()
        if self.stage is not None and (text := self.selected_text):
            self.stage.clipboard = text

    @property
    def _selector(self) -> Selector:
        values = self._node.values
        if _SELECTOR not in values:
            from .selecting import Selector

            values[_SELECTOR] = Selector(self)
        selector: Selector = values[_SELECTOR]
        return selector

    def _passages(self) -> Sequence[tuple[str, Text]]:
        """Its texts in reading order, each with what parts it from the one before when they are copied."""
        raise NotImplementedError
