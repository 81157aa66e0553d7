"""Dragging an actor, and dropping it on another."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from renderlist import InvalidValueError
from renderlist.errors import numbers

from ..events import MotionEvent, PointerEvent, PressEvent, ReleaseEvent
from ..properties import Property, flag, optional
from ..signals import SignalSlot, report
from .action import Action
from .routing import is_within, path_to
from .stroke import Stroke, an_actor

if TYPE_CHECKING:
    from ..actor import Actor


def _area(value: Any, name: str) -> tuple[float, ...]:
    area = numbers(value, 4, name)
    if min(area[2:]) < 0:
        raise InvalidValueError(f"{name} is (x, y, width, height), with no negative size, not {value!r}")
    return area


def _predicate(value: Any, name: str) -> Callable[[Actor], bool]:
    if not callable(value):
        raise InvalidValueError(f"{name} must be callable, not {value!r}")
    return value  # type: ignore[no-any-return]


class DropAction(Action):
    """Makes an actor a place where one with a `DragAction` can be dropped. Each signal carries the dragged actor."""

    __slots__ = ()

    accepts = Property(optional(_predicate), None, doc="Asked with the dragged actor. None accepts all.")

    entered = SignalSlot[["Actor"]]()
    #: The drag has moved on, was cancelled, or is about to be `dropped`.
    left = SignalSlot[["Actor"]]()
    dropped = SignalSlot[["Actor", ReleaseEvent]]()

    def _takes(self, actor: Actor) -> bool:
        try:
            return self.enabled and (self.accepts is None or bool(self.accepts(actor)))
        except Exception as error:
            report(error)
            return False


class DragAction(Stroke):
    """Moves an actor with the pointer, by its `x` and `y`."""

    __slots__ = ("_anchor", "_drop", "_origin")

    handle = Property(optional(an_actor), None, doc="What is moved, if not the action's actor.")
    area = Property(optional(_area), None, doc="(x, y, width, height) in the parent, which the moved box stays inside.")
    moves = Property(flag, True, doc="If False, nothing is moved: only the signals and drops happen.")

    moved = SignalSlot[[MotionEvent]]()

    def __init__(self, **properties: Any) -> None:
        self._drop: DropAction | None = None
        self._anchor = self._origin = 0.0, 0.0
        super().__init__(**properties)

    @property
    def drop_target(self) -> Actor | None:
        """The actor that would take a drop now, or that took the last one. Read it in `ended` to snap back."""
        return None if self._drop is None else self._drop.actor

    def on_press(self, event: PressEvent) -> bool:
        self._drop = None
        return super().on_press(event) and event.target is not None and event.target.is_enabled

    def _begin(self, press: PressEvent) -> None:
        # This follows `began`, whose handlers may have set the handle or given it another parent.
        if (moved := self._moved()) is not None and moved.parent is not None:
            self._anchor, self._origin = press.position_in(moved.parent), (moved.x, moved.y)

    def _follow(self, event: MotionEvent) -> None:
        self._place(event)
        self._aim(self._drop_at(event))
        if self.active and self.actor is not None:
            self.moved.emit(event)

    def _finish(self, event: ReleaseEvent) -> None:
        self._place(event)
        self._aim(drop := self._drop_at(event))
        self._aim(None)
        if drop is not None and drop.actor is not None and self.actor is not None:
            self._drop = drop
            drop.dropped.emit(self.actor, event)

    def _abandon(self) -> None:
        self._aim(None)

    def _moved(self) -> Actor | None:
        moved = self.handle or self.actor
        return moved if self.moves and moved is not None and not moved.is_destroyed else None

    def _place(self, event: PointerEvent) -> None:
        moved = self._moved()
        if moved is None or moved.parent is None or (point := moved.parent.from_stage(event.x, event.y)) is None:
            return
        dx, dy = self._along(point[0] - self._anchor[0], point[1] - self._anchor[1])
        x, y = self._origin[0] + dx, self._origin[1] + dy
        if self.area is not None:
            left, top, width, height = self.area
            x, y = max(min(x, left + width - moved.width), left), max(min(y, top + height - moved.height), top)
        if self.axis != "y":
            moved.x = x
        if self.axis != "x" and not moved.is_destroyed:
            moved.y = y

    def _drop_at(self, event: PointerEvent) -> DropAction | None:
        actor = self.actor
        if actor is None or actor.stage is None:
            return None
        carried = {actor._node, (self.handle or actor)._node}
        hits = actor.stage._actors_at(*event.window_position, True)
        under = next((hit._node for hit in hits if carried.isdisjoint(hit._node.lineage())), None)
        for node in reversed(path_to(under)) if under is not None else ():
            for action in node.input or ():
                if isinstance(action, DropAction) and is_within(node, actor.stage._input.top) and action._takes(actor):
                    return action
        return None

    def _aim(self, drop: DropAction | None) -> None:
        old, self._drop = self._drop, drop
        if old is not drop and self._host is not None:
            if old is not None and old.actor is not None:
                old.left.emit(self._host.owner)
            if drop is not None and self._drop is drop:
                drop.entered.emit(self._host.owner)
