"""What lies over a cell while it is edited."""

from __future__ import annotations

from typing import Any

from renderlist import InvalidValueError

from ...actor import Actor
from ...core.events import TextEvent
from ...layout import BinLayout
from ..fields import TextField
from ..label import Label
from ..widget import Widget, cell_editors
from .cell_edits import parsed
from .columns import ShownColumn
from .common import an_actor, first_focusable, give_focus
from .models.cell_values import CellType, exact_text, is_missing, plain, type_of
from .popups.dropdown import Dropdown


class CellEditor(Widget):
    """Holds the control that suits a column's type, and says why a value was refused."""

    __slots__ = ("_initial", "_message", "_type", "column", "control", "key", "row")

    def __init__(self, row: int, shown: ShownColumn, cell_type: CellType, value: Any) -> None:
        self.row, self.column, self._type = row, shown.column, cell_type
        self.key: object = None
        self._message: Label | None = None
        self.control: Any = _control_for(shown, cell_type, value)
        self._initial = exact_text(value) if self.takes_text else None
        if isinstance(self.control, Widget):
            self.control.accessible_name = shown.column.title
        self.control.x_align = self.control.y_align = "fill"
        super().__init__(role="none", reactive=True, layout=BinLayout(), children=[self.control])

    @property
    def takes_text(self) -> bool:
        return isinstance(self.control, TextField) and not hasattr(self.control, "value")

    @property
    def is_untouched(self) -> bool:
        return self.takes_text and self.control.text == self._initial

    @property
    def has_popup(self) -> bool:
        """Whether its list or calendar is open, and has the focus for it."""
        return bool(getattr(self.control, "is_open", False))

    def begin(self, typed: TextEvent | None) -> None:
        """Take the focus. What was `typed` replaces the text."""
        entry = first_focusable(self)
        if entry is not None:
            give_focus(entry)
        if self.is_destroyed:
            return
        if isinstance(entry, TextField):
            if self._initial is not None:  # as the field holds it, without what it cannot show
                self._initial = entry.text
            entry.select_all()
            if typed:
                entry.insert(typed.text)
        elif isinstance(self.control, Dropdown):
            self.control.open()
            if typed and not self.is_destroyed:
                self.control._typed(typed)

    def read(self) -> Any:
        """The value that it holds. A `ValueError` says why there is none."""
        if self.takes_text:
            return parsed(self.column, self.control.text, self._type)
        if isinstance(self.control, Widget):
            self.control._finish_editing()
            if error := getattr(self.control, "error", ""):
                raise ValueError(error)
        return self.control.value

    def refuse(self, message: str, is_low: bool, room: float) -> None:
        """Show a message under the cell, or over it. It may be `room` wide, and ends where the cell does if it must."""
        if self._message is None:
            self._message = Label(role="alert", classes="error", floating=True, wrap=True)
            self.add_child(self._message)
        label = self._message
        label.text, label.width = message, None
        label.width = min(label.width, room)
        label.y = -label.height - 2 if is_low else self.height + 2
        if isinstance(self.control, TextField):
            self.control.invalid = True

    @property
    def message(self) -> Label | None:
        return self._message


def _control_for(shown: ShownColumn, cell_type: CellType, value: Any) -> Actor:
    column, value = shown.column, None if is_missing(value) else value
    if column.editor is not None:
        control = an_actor(column.editor(plain(value)), "what editor returns")
        if not (hasattr(control, "value") or isinstance(control, TextField)):
            raise InvalidValueError(f"editor must return a widget that has a value, and {control!r} has none")
        return control
    if cell_type.kind == "choice" and column.parse is None:
        return Dropdown(cell_type.choices, value if value in cell_type.choices else None, format=exact_text)
    if cell_type.kind in cell_editors and column.parse is None and (value is None or type_of([value]) == cell_type):
        return cell_editors[cell_type.kind](plain(value))
    text = exact_text(value)
    return TextField(text, text_align=shown.text_align, multiline="\n" in text)
