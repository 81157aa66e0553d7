"""The base of what is dragged along a track: a scroll bar, and a splitter's handle."""

from __future__ import annotations

from ...backends.accessibility import Item
from ..widget import Widget


class TrackHandleBase(Widget):
    """To a screen reader, a value from 0 to 1 that can be set."""

    __slots__ = ()

    def move_to(self, position: float) -> None:
        raise NotImplementedError

    def _describe(self, item: Item) -> Item:
        return item._replace(limits=(0.0, 1.0), actions=item.actions | {"set-value"})

    def _perform(self, action: str, value: object) -> None:
        if isinstance(value, float):
            self.move_to(min(max(value, 0.0), 1.0))
        else:
            super()._perform(action, value)
