"""The private side of an effect, a constraint or a layout manager."""

from __future__ import annotations

from .properties import State


class Attached(State):
    """Of an object that actors use. It belongs to the thread of their stage; its `_users()` gives their nodes."""

    __slots__ = ()

    def check_usable(self) -> None:
        for node in self.owner._users():
            if node.mirror is not None and not node.dead:
                node.check_usable()
