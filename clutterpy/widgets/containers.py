"""Widgets that line up others."""

from __future__ import annotations

from typing import Any

from ..actor import Actor
from ..actors.text import Text
from ..core.properties import Property, converted, flag, optional
from ..layout import Align, BoxLayout, LayoutChild
from .widget import Widget, state_flag


class _RowLayout(BoxLayout):
    """Text that fills a row's height stands at its top, so a label that only takes the spare width is centred."""

    __slots__ = ()

    def _align_across(self, child: LayoutChild, expands: tuple[bool, bool]) -> Align:
        return (
            Align.CENTER if isinstance(child.actor, Text) and not expands[1] else super()._align_across(child, expands)
        )


def _pass_on(line: _Line) -> None:
    if isinstance(layout := line.layout, BoxLayout):
        layout.align, layout.homogeneous = line.align, line.homogeneous


class _Line(Widget):
    __slots__ = ()

    align = Property(
        optional(converted(Align)), None, on_change=_pass_on, doc="Across the line, for children with none of theirs."
    )
    homogeneous = Property(flag, False, on_change=_pass_on, doc="Give every child the same room.")

    def __init__(self, *children: Actor, **properties: Any) -> None:
        super().__init__(**{"role": "none"} | properties | {"children": [*children, *properties.get("children", ())]})


class Row(_Line):
    """Children side by side, `spacing` apart."""

    __slots__ = ()

    def __init__(self, *children: Actor, **properties: Any) -> None:
        super().__init__(*children, **{"layout": _RowLayout(), **properties})


class Column(_Line):
    """Children one below the other, `spacing` apart. They fill its width, unless `align` says otherwise."""

    __slots__ = ()

    align = Property[Align | None](_Line.align.check, Align.FILL, on_change=_pass_on)

    def __init__(self, *children: Actor, **properties: Any) -> None:
        super().__init__(*children, **{"layout": BoxLayout("vertical", align="fill"), **properties})


class Card(Column):
    """A column on a raised surface."""

    __slots__ = ()

    def __init__(self, *children: Actor, **properties: Any) -> None:
        super().__init__(*children, **{"role": "group", **properties})


def _turn(separator: Separator) -> None:
    separator.x_align, separator.y_align = separator.y_align, separator.x_align


class Separator(Widget):
    """A thin line: across a column, or with `vertical`, across a row."""

    __slots__ = ()

    vertical = state_flag("vertical")

    def __init__(self, **properties: Any) -> None:
        along = "y_align" if properties.get("vertical") else "x_align"
        super().__init__(**{"role": "none", along: "fill", **properties})
        self.notify("vertical").connect(lambda vertical: _turn(self))
