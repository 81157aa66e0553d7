"""Fields with their labels in a column, and what is wrong with them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

from renderlist import InvalidValueError

from ...actor import Actor
from ...core.checks import flag, optional, string
from ...core.events import CancelEvent, Event, PressEvent, ReleaseEvent
from ...core.lifetime import ends_if_destroyed
from ...core.properties import properties_of, with_defaults
from ...layout import GridLayout
from ...stage import Stage
from ..label import Label
from ..validation import check_validator, fault_in
from ..views.common import an_actor, first_focusable, give_focus
from ..widget import Widget
from .picker import SHEET

#: A field's value is the first of these that it has.
_HOLDERS = "value", "checked", "text"


@dataclass(eq=False)
class _Line:
    field: Actor
    label: Label
    note: Label
    hint: str
    required: bool
    validator: Callable[[Any], object] | None
    #: What the form has found wrong. The field may have an `error` of its own.
    fault: str = ""

    @property
    def holder(self) -> str | None:
        return next((name for name in _HOLDERS if name in properties_of(self.field)), None)

    @property
    def value(self) -> Any:
        return None if self.holder is None else getattr(self.field, self.holder)

    @property
    def error(self) -> str:
        return getattr(self.field, "error", "") or self.fault

    @property
    def counts(self) -> bool:
        return self.field.visible and self.field.enabled

    def judge(self) -> str:
        value = self.value
        if self.required and (value is None or value is False or (isinstance(value, str) and not value.strip())):
            return "This is required."
        return fault_in(value, self.validator)


class Form(Widget):
    """Labelled fields, one below the other, with their hints and errors.

    `fields` maps labels to actors. A label names its field to screen readers, and a click on it focuses the field. In a
    `Dialog`, the default button closes the dialog only if the form is valid.
    """

    __slots__ = ("_is_pressed", "_lines", "_rows", "_watched")
    _default_sheet = SHEET

    def __init__(self, fields: Mapping[str, Actor] | None = None, **properties: Unpack[FormKeywords]) -> None:
        if not isinstance(fields := {} if fields is None else fields, Mapping):
            raise InvalidValueError(f"fields must be a dict from labels to actors, not {fields!r}")
        self._lines: list[_Line] = []
        self._watched: Stage | None = None
        self._rows, self._is_pressed = 0, False
        super().__init__(**with_defaults(properties, role="form"), layout=GridLayout())
        self.child_removed.connect(self._removed)
        for label, field in fields.items():
            self.add(label, field)

    @property
    def values(self) -> dict[str, Any]:
        """Each field's `value`, `checked` or `text`, under its label. Without one, its `accessible_name` is used."""
        return {self._name(line): line.value for line in self._lines if line.holder is not None}

    @property
    def errors(self) -> dict[str, str]:
        """The error messages that have been found so far, under the same names as in `values`."""
        return {self._name(line): line.error for line in self._lines if line.error and line.counts}

    @ends_if_destroyed
    def add(
        self,
        label: str,
        field: Actor,
        *,
        hint: str = "",
        required: bool = False,
        validator: Callable[[Any], object] | None = None,
    ) -> None:
        """Add a line. `hint` stands below the field while it has no error. `validator` is given the field's value.

        Hiding or destroying the field does the same to its line.
        """
        self._node.check_usable()
        an_actor(field, "field")
        if string(label, "label") and any(line.label.text == label for line in self._lines):
            raise InvalidValueError(f"the form has a field labelled {label!r} already")
        rules = string(hint, "hint"), flag(required, "required"), optional(check_validator)(validator, "validator")
        name = Label(
            label, role="none", classes="name", reactive=True, y_align="start", x_align="start", cell=(0, self._rows)
        )
        note = Label(classes="note", wrap=True, natural_width=0, x_expand=True, cell=(1, self._rows + 1))
        line = _Line(field, name, note, *rules)
        self.add_child(field)
        field.cell = (1, self._rows)
        self._rows += 2
        self._lines.append(line)
        self.insert_child(-1, name)
        self.add_child(note)
        if field.x_align is None and not field.x_expand and line.holder != "text":
            field.x_align = "start"
        if field.y_align is None and not field.y_expand:
            field.y_align = "center"
        if isinstance(field, Widget) and label and "accessible_name" not in field._node.values:
            field.accessible_name = label
        name.pressed.connect(partial(self._label_pressed, line))
        for each in properties_of(field).keys() & {"visible", "enabled", "error", line.holder}:
            field.notify(each).connect(self._field_changed)
        self._show()

    def validate(self) -> bool:
        """Check every field that is shown and enabled, and return whether all are valid.

        The errors are shown, and the first field that has one gets the focus.
        """
        self._node.check_usable()
        for line in list(self._lines):
            if line.counts and isinstance(line.field, Widget):
                getattr(line.field, "validate", line.field._finish_editing)()
            line.fault = line.judge() if line.counts else ""
        if self.is_destroyed:
            return False
        self._is_pressed = False
        self._show()
        wrong = [line for line in self._lines if line.error and line.counts]
        if wrong and (focus := first_focusable(wrong[0].field)) is not None:
            give_focus(focus)
        return not wrong

    def stage_changed(self) -> None:
        super().stage_changed()
        if self._watched is not None and not self._watched.is_destroyed:
            self._watched.captured.disconnect(self._watch)
        self._watched, self._is_pressed = self.stage, False
        if self._watched is not None:
            self._watched.captured.connect(self._watch)

    def _name(self, line: _Line) -> str:
        return line.label.text or getattr(line.field, "accessible_name", "")

    def _may_accept(self) -> bool:
        return self.validate()

    def _watch(self, event: Event) -> None:
        """A message that appeared between a press and its release would move the button from under the pointer."""
        was_pressed = self._is_pressed
        if isinstance(event, PressEvent | ReleaseEvent | CancelEvent):
            self._is_pressed = isinstance(event, PressEvent)
        if was_pressed and not self._is_pressed and self._watched is not None:
            self._watched.post(self._show)

    def _field_changed(self, value: object) -> None:
        # One field may have been wrong because of another, so all faults are looked at again.
        for line in self._lines:
            line.fault = line.fault and line.judge()
        if self._is_pressed:
            return self._show(notes=False)
        self._show()

    def _show(self, notes: bool = True) -> None:
        for line in list(self._lines):
            if self.is_destroyed or line.field.is_destroyed:
                continue
            error = line.error if line.counts else ""
            line.label.visible, line.label.enabled = line.field.visible, line.field.enabled
            if notes:
                line.note.text, line.note.role = error or line.hint, "alert" if error else "label"
                line.note.toggle_class("danger", bool(error))
            line.note.visible = line.field.visible and bool(line.note.text)
            if isinstance(line.field, Widget) and (line.required or line.validator is not None):
                line.field.toggle_state("invalid", bool(error))

    def _label_pressed(self, line: _Line, event: PressEvent) -> None:
        if event.button == "left" and (focus := first_focusable(line.field)) is not None:
            give_focus(focus)

    def _removed(self, child: Actor) -> None:
        for line in [line for line in self._lines if line.field is child]:
            self._lines.remove(line)
            line.label.destroy()
            line.note.destroy()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..widget import WidgetCommonKeywords

    class FormKeywords(WidgetCommonKeywords, total=False):
        pass
else:
    FormKeywords = dict
