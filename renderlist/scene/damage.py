"""What changed on the stage between two frames."""

from __future__ import annotations

from typing import NamedTuple

from ..geometry import Array

_MAX_ITEMS = 4096


class Move(NamedTuple):
    """An anchor, with all below it, moved by `offset` on the stage and changed in no other way."""

    node: int
    anchors: Array
    offset: tuple[float, float]
    #: Where those anchors could show, before and after.
    boxes: Array


class Damage:
    """Stage boxes, and at most one move, which a renderer may serve by copying pixels. Or `everything`."""

    __slots__ = ("boxes", "everything", "move")

    def __init__(self, everything: bool = False) -> None:
        self.everything = everything
        self.boxes: list[Array] = []
        self.move: Move | None = None

    def __bool__(self) -> bool:
        return self.everything or bool(self.boxes) or self.move is not None

    def add(self, boxes: Array) -> None:
        if not self.everything:
            self.boxes.append(boxes)
            self.everything = len(self.boxes) > _MAX_ITEMS

    def add_move(self, move: Move) -> None:
        if self.move is None:
            self.move = move
        else:
            self.add(move.boxes)
            self.forget_move()

    def forget_move(self) -> None:
        """Treat the move as plain damage: the anchors that it names may have changed."""
        if self.move is not None:
            self.add(self.move.boxes)
            self.move = None
