"""Widgets that line up others."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Unpack

from ..actor import Actor
from ..actors.text import Text
from ..core.checks import converted, flag, optional
from ..core.observable import Observable
from ..core.properties import Property, with_defaults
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

    align = Property(optional(converted(Align)), None, on_change=_pass_on)
    """Where children stand across the line, unless they have an alignment of their own."""
    homogeneous = Property(flag, False, on_change=_pass_on)
    """Whether every child gets the same room along the line."""

    def __init__(self, *actors: Actor, **properties: Unpack[LineKeywords]) -> None:
        properties["children"] = [*actors, *properties.get("children", ())]
        super().__init__(**with_defaults(properties, role="none"))


class Row(_Line):
    """A container that puts its children side by side, `spacing` apart."""

    __slots__ = ()

    def __init__(self, *actors: Actor, **properties: Unpack[RowKeywords]) -> None:
        super().__init__(*actors, **with_defaults(properties, layout=_RowLayout()))


class Column(_Line):
    """A container that puts its children one below the other, `spacing` apart. They fill its width by default."""

    __slots__ = ()

    align = Property[Align | None, str | None](optional(converted(Align)), Align.FILL, on_change=_pass_on)
    """Where children stand across the column, unless they have an `x_align` of their own."""

    def __init__(self, *actors: Actor, **properties: Unpack[ColumnKeywords]) -> None:
        super().__init__(*actors, **with_defaults(properties, layout=BoxLayout("vertical", align="fill")))


class Card(Column):
    """A column of widgets on a raised surface with a border."""

    __slots__ = ()

    def __init__(self, *actors: Actor, **properties: Unpack[CardKeywords]) -> None:
        super().__init__(*actors, **with_defaults(properties, role="group"))


class Separator(Widget):
    """A thin line between the children of a column, or with `vertical`, between those of a row."""

    __slots__ = ("_is_thinned",)

    vertical = state_flag("vertical")
    """Whether the line is upright."""

    def __init__(self, **properties: Unpack[SeparatorKeywords]) -> None:
        vertical, self._is_thinned = properties.get("vertical"), False
        along = "y_align" if (vertical.value if isinstance(vertical, Observable) else vertical) else "x_align"
        super().__init__(**with_defaults(properties, role="none", **{along: "fill"}))
        self.notify("vertical").connect(self._swap_alignments)

    def _styled(self) -> None:
        super()._styled()
        if (host := self._node.host) is not None and (self._is_thinned or "scale_factor" in host.root.values):
            self._fit_pixels()

    def _fit_pixels(self) -> None:
        """At 150%, a line would cover one pixel or two by where it lies. Drawn thinner, it covers one anywhere."""
        if (host := self._node.host) is None or not ((scale := host.stage.scale_factor) % 1 or self._is_thinned):
            return
        values, side = self._node.values, "width" if self.vertical else "height"
        pixels = (values.get(side) or values.get(f"min_{side}") or 1.0) * scale
        share, self._is_thinned = max(math.floor(pixels), 1) / pixels, bool(scale % 1)
        self.scale_x = share if self.vertical else 1.0
        if not self.is_destroyed:
            self.scale_y = 1.0 if self.vertical else share

    def _swap_alignments(self, vertical: bool) -> None:
        x_align, self.x_align = self.x_align, self.y_align
        if not self.is_destroyed:
            self.y_align = x_align


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..core.observable import Bindable
    from .widget import WidgetKeywords

    class SeparatorKeywords(WidgetKeywords, total=False):
        vertical: Bindable[bool]

    class LineKeywords(WidgetKeywords, total=False):
        align: Bindable[Align | str | None]
        homogeneous: Bindable[bool]

    class ColumnKeywords(LineKeywords, total=False):
        pass

    class RowKeywords(LineKeywords, total=False):
        pass

    class CardKeywords(LineKeywords, total=False):
        pass
else:
    SeparatorKeywords = dict
    LineKeywords = dict
    ColumnKeywords = dict
    RowKeywords = dict
    CardKeywords = dict
