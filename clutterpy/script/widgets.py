"""The widgets that a file can name, by the names of their classes."""

from __future__ import annotations

from dataclasses import replace
from datetime import date
from functools import cache
from typing import Any

from ..actor import Actor
from ..core.properties import properties_of
from . import posing, values
from .catalog import kind_of_class
from .members import SetsFile
from .model import BuildContext, Definition, Kind, Member, Sets, Step

NAMES = (
    *("Widget", "Row", "Column", "Card", "Separator", "Label", "Icon", "Button", "Toggle", "Checkbox", "Switch"),
    *("RadioGroup", "Slider", "ProgressBar", "Spinner", "TextField", "TextArea", "NumberField", "Dropdown"),
    *("DateField", "Calendar", "ColorField", "Form", "MenuBar", "Toolbar", "StatusBar", "Markdown"),
)
#: Also those that are given to a widget, and are never its children.
TYPES = (*NAMES, "Command", "Menu")


class _Value(Sets):
    """A widget's value. It is set late, because the range or the options may come after it in the file."""

    def __call__(self, context: BuildContext, definition: Definition, value: Any) -> None:
        context.later(Step.LINKS, super().__call__, context, definition, value)


class _Bound(Sets):
    """A minimum or maximum. If it crosses the other bound, which the file sets later, that one is moved first."""

    def __call__(self, context: BuildContext, definition: Definition, value: Any) -> None:
        widget, other = definition.object, "maximum" if self.name == "minimum" else "minimum"
        value = properties_of(widget)[self.name].check(self.convert(value), self.name)
        crosses = value > widget.maximum if other == "maximum" else value < widget.minimum
        if crosses and other in definition.members and other not in definition.notes:
            setattr(widget, other, value)
        definition.notes[self.name] = value
        setattr(widget, self.name, value)


def _children(context: BuildContext, definition: Definition, value: Any) -> None:
    for child in context.find_all(value, Actor):
        context.later(Step.TREE, lambda child=child: definition.object.add_child(child.object))


def _parts(name: str) -> Member:
    """The children of a widget that arranges them itself. Their accessible names serve as labels and titles."""

    def add(widget: Any, part: Any) -> None:
        if name == "Menu":
            widget.items = (*widget.items, part)
        elif name == "Toolbar":
            widget.add(part)
        else:
            title = getattr(part, "accessible_name", "") if "accessible_name" in part._node.values else ""
            if name == "MenuBar":
                part.accessible_name = ""  # the bar names it, without the mark of the mnemonic
            widget.add(title, part)

    def apply(context: BuildContext, definition: Definition, value: Any) -> None:
        from ..widgets import Command, Menu

        kinds = {"MenuBar": Menu, "Form": Actor}.get(name, (Actor, Command))
        for child in [context.find(each, kinds) for each in (value if isinstance(value, list) else [value])]:
            context.later(Step.TREE, lambda child=child: add(definition.object, child.object))

    return apply


def _date(value: Any) -> date | None:
    try:
        return None if value is None else date.fromisoformat(value)
    except (TypeError, ValueError):
        raise values.expected('a date such as "2024-12-25"', value) from None


def _finish(context: BuildContext, definition: Definition) -> None:
    definition.object.id = definition.notes.get("name") if definition.id is None else definition.id
    if "folder" in properties_of(definition.object):  # that of a Markdown's images
        definition.object.folder = context.folder / (definition.object.folder or "")
    context.later(Step.POSE, posing.fold_centres, definition)


def kind_of_actor(cls: type[Actor]) -> Kind:
    """The kind of an actor that Clutter lacks. It leaves out the adjustments that imitate Clutter's defaults."""
    kind = kind_of_class(cls)
    return replace(kind, members={**kind.members, "children": _children}, finish=_finish)


@cache
def kind_of_widget(name: str) -> Kind:
    from .. import widgets

    kind = (kind_of_class if name == "Command" else kind_of_actor)(getattr(widgets, name))
    if "icon" in properties_of(kind.cls):
        kind = replace(kind, members={**kind.members, "icon": SetsFile("icon")})
    if name == "Command":
        return kind
    members = {"children": _parts(name)} if name in ("Form", "Menu", "MenuBar", "Toolbar") else {}
    for member, wrapper in (("value", _Value), ("minimum", _Bound), ("maximum", _Bound)):
        if isinstance(plain := kind.member(member), Sets):
            members[member] = wrapper(plain.name, _date if name in ("DateField", "Calendar") else plain.convert)
    return replace(kind, members={**kind.members, **members})
