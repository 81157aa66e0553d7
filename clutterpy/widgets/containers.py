"""Widgets that line up others."""

from __future__ import annotations

from typing import Any

from ..actor import Actor
from ..layout import Align, BoxLayout
from .widget import Widget


class Row(Widget):
    """Children side by side, `spacing` apart. `align` places those that have no `y_align`."""

    __slots__ = ()

    def __init__(self, *children: Actor, align: Align | str | None = None, **properties: Any) -> None:
        defaults = {"role": "none", "layout": BoxLayout("horizontal", align=align)}
        super().__init__(**defaults | properties | {"children": [*children, *properties.get("children", ())]})


class Column(Widget):
    """Children one below the other, `spacing` apart. `align` places those that have no `x_align`."""

    __slots__ = ()

    def __init__(self, *children: Actor, align: Align | str | None = "fill", **properties: Any) -> None:
        defaults = {"role": "none", "layout": BoxLayout("vertical", align=align)}
        super().__init__(**defaults | properties | {"children": [*children, *properties.get("children", ())]})


class Card(Column):
    """A column on a raised surface."""

    __slots__ = ()

    def __init__(self, *children: Actor, **properties: Any) -> None:
        super().__init__(*children, **{"role": "group", **properties})


class Separator(Widget):
    """A thin line: across a column, or with `vertical`, across a row."""

    __slots__ = ()

    def __init__(self, *, vertical: bool = False, **properties: Any) -> None:
        super().__init__(**{"role": "none", "y_align" if vertical else "x_align": "fill", **properties})
        self.toggle_state("vertical", vertical)
