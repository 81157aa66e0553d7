"""Confining input to one subtree, for menus and dialogs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self
from weakref import ref

from ..core.events import PressEvent
from ..core.signals import Signal

if TYPE_CHECKING:
    from ..actor import Actor
    from .dispatcher import Dispatcher


class Grab:
    """Made by `Stage.grab`. It ends with `release`, its `with` block, or when its actor is hidden or removed."""

    __slots__ = ("_dispatcher", "_earlier_focus", "actor", "ended", "pressed_outside")

    def __init__(self, dispatcher: Dispatcher, actor: Actor) -> None:
        self._dispatcher, self.actor = dispatcher, actor
        self._earlier_focus = None if dispatcher.focus.node is None else ref(dispatcher.focus.node)
        #: A press that hit neither the actor nor a descendant.
        self.pressed_outside: Signal[[PressEvent]] = Signal()
        self.ended: Signal[[]] = Signal()

    @property
    def is_active(self) -> bool:
        return self in self._dispatcher.grabs

    def release(self) -> None:
        """End the grab, and give the key focus back. Releasing it again does nothing."""
        if self.is_active or not self._dispatcher.root.dead:
            self._dispatcher.root.check_usable()
        if self.is_active:
            self._remove()
            self._finish()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()

    def _remove(self) -> None:
        grabs = self._dispatcher.grabs
        index = grabs.index(self)
        del grabs[index]
        if index < len(grabs):  # the grab above now returns the focus to where this one would have
            grabs[index]._earlier_focus, self._earlier_focus = self._earlier_focus, None

    def _finish(self) -> None:
        dispatcher, focus = self._dispatcher, self._dispatcher.focus
        dispatcher.stale = True
        earlier = None if self._earlier_focus is None else self._earlier_focus()
        moved_on = focus.node is not None and self.actor._node not in focus.node.lineage()
        if earlier is not None and not moved_on and focus.accepts(earlier):
            focus.move_to(earlier)
        self.ended.emit()
