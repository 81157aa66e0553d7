"""The base of what actors use and may share: effects, constraints and layout managers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.node import Node
from ..core.properties import State
from .animatable import Animatable
from .motion import showing_stage

if TYPE_CHECKING:
    from ..stage import Stage


class _Attached(State):
    __slots__ = ()

    def check_usable(self) -> None:
        for node in self.owner._users():
            if node.mirror is not None and not node.dead:
                node.check_usable()


class Attachment(Animatable):
    """It takes its thread and its clock from the actors that use it."""

    __slots__ = ()
    _state_type = _Attached

    @property
    def stage(self) -> Stage | None:
        """A stage that shows an actor which uses this. Its clock runs the transitions."""
        return next((stage for node in self._users() if (stage := showing_stage(node)) is not None), None)

    def _users(self) -> list[Node]:
        raise NotImplementedError
