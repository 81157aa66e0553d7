"""The base of what actors use and may share: effects, constraints and layout managers."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..core.node import Node, showing_stage
from ..core.properties import State, WeakOwner
from .animatable import Animatable

if TYPE_CHECKING:
    from ..core.forward import Stage


class AttachedState(WeakOwner, State):
    """The state of an object that belongs to the thread of the actors which use it. The object has `_users`."""

    __slots__ = ("_owner",)

    def check_usable(self) -> None:
        for node in self.owner._users():
            if node.host is not None and not node.dead:
                node.check_usable()

    def poster(self) -> Callable[[Callable[[], object]], None] | None:
        return next(filter(None, (node.poster() for node in self.owner._users())), None)


class Attachment(Animatable):
    """It takes its thread and its clock from the actors that use it."""

    __slots__ = ()
    _state_type = AttachedState

    @property
    def stage(self) -> Stage | None:
        """A stage that shows an actor which uses this. Its clock runs the transitions."""
        return next((stage for node in self._users() if (stage := showing_stage(node)) is not None), None)

    def _users(self) -> list[Node]:
        raise NotImplementedError
