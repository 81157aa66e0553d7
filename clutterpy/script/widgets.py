"""The widgets that a file can name, by the names of their classes."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from ..actor import Actor
from ..core.properties import properties_of
from . import posing
from .catalog import kind_of_class
from .document import Definition
from .kinds import Kind, Member, Sets, Step

if TYPE_CHECKING:
    from .builder import Builder

NAMES = (
    *("Widget", "Row", "Column", "Card", "Separator", "Label", "Icon", "Button", "Toggle", "Checkbox", "Switch"),
    *("RadioGroup", "Slider", "ProgressBar", "Spinner", "TextField", "TextArea", "NumberField", "Dropdown"),
)


class _Value(Sets):
    """It waits for the range or the options, wherever in the object they stand."""

    def __call__(self, builder: Builder, definition: Definition, value: Any) -> None:
        builder.later(Step.LINKS, super().__call__, builder, definition, value)


class _Bound(Sets):
    """Each bound must fit the other, so one that is still to come gives way."""

    def __call__(self, builder: Builder, definition: Definition, value: Any) -> None:
        widget, other = definition.object, "maximum" if self.name == "minimum" else "minimum"
        value = properties_of(widget)[self.name].check(self.convert(value), self.name)
        crosses = value > widget.maximum if other == "maximum" else value < widget.minimum
        if crosses and other in definition.members and other not in definition.notes:
            setattr(widget, other, value)
        definition.notes[self.name] = value
        setattr(widget, self.name, value)


def _children(builder: Builder, definition: Definition, value: Any) -> None:
    for child in builder.find_all(value, Actor):
        builder.later(Step.TREE, lambda child=child: definition.object.add_child(child.object))


def _finish(builder: Builder, definition: Definition) -> None:
    definition.object.id = definition.notes.get("name") if definition.id is None else definition.id
    builder.later(Step.POSE, posing.fold_centres, definition)


@cache
def kind_of_widget(name: str) -> Kind:
    """None of Clutter's oddities applies to a widget."""
    from .. import widgets

    kind = kind_of_class(getattr(widgets, name))
    members: dict[str, Member] = {"children": _children}
    for member, wrapper in (("value", _Value), ("minimum", _Bound), ("maximum", _Bound)):
        if isinstance(plain := kind.member(member), Sets):
            members[member] = wrapper(plain.name, plain.convert)
    return replace(kind, members={**kind.members, **members}, finish=_finish)
