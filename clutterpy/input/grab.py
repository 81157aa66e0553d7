"""Confining input to one subtree, for menus and dialogs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self
from weakref import ref

from renderlist.base.help import describe_attributes

from ..core.events import PressEvent
from ..core.signals import Signal
from .focus import Focus
from .state import InputState

if TYPE_CHECKING:
    from ..core.forward import Actor


@describe_attributes
class Grab:
    """Confines input to one actor and its descendants, as a menu or a dialog needs. `Stage.grab` makes one.

    It ends with `release`, at the end of its `with` block, or when its actor is hidden or removed.
    """

    __slots__ = ("_earlier_focus", "_focus", "_grabs", "_state", "actor", "ended", "pressed_outside")

    def __init__(self, state: InputState, focus: Focus, grabs: list[Grab], actor: Actor) -> None:
        self._state, self._focus, self._grabs = state, focus, grabs
        self.actor = actor
        """The actor to which input is confined."""
        self._earlier_focus = None if state.focus is None else ref(state.focus)
        self.pressed_outside: Signal[[PressEvent]] = Signal()
        """Emitted with a press that hit neither the actor nor a descendant."""
        self.ended: Signal[[]] = Signal()
        """Emitted once, when the grab ends for whatever reason."""
        grabs.append(self)
        state.grabbed.append(actor._node)

    @property
    def is_active(self) -> bool:
        """Whether the grab has yet to end."""
        return self in self._grabs

    def release(self) -> None:
        """End the grab, and give the key focus back. Releasing it again does nothing."""
        if self.is_active or not self._state.root.dead:
            self._state.root.check_usable()
        if self.is_active:
            self._remove()
            self._finish()

    def __enter__(self) -> Self:
        """Return the grab, which is released when the `with` block ends."""
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()

    def _remove(self) -> None:
        grabs = self._grabs
        index = grabs.index(self)
        del grabs[index], self._state.grabbed[index]
        if index < len(grabs):  # the grab above now returns the focus to where this one would have
            grabs[index]._earlier_focus, self._earlier_focus = self._earlier_focus, None

    def _finish(self) -> None:
        state = self._state
        state.stale = True
        earlier = None if self._earlier_focus is None else self._earlier_focus()
        moved_on = state.focus is not None and self.actor._node not in state.focus.lineage()
        if earlier is not None and not moved_on and state.accepts(earlier):
            self._focus.move_to(earlier)
        self.ended.emit()
