"""Dragging an actor, and dropping it on another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar, Unpack

from renderlist import InvalidValueError
from renderlist.base.checks import numbers

from ..core.checks import flag, optional
from ..core.events import MotionEvent, PointerEvent, PressEvent, ReleaseEvent
from ..core.properties import Property, with_defaults
from ..core.signals import SignalSlot, report
from ..layout import engine
from .action import Action
from .routing import is_within, path_to
from .state import input_of
from .stroke import Stroke, an_actor

if TYPE_CHECKING:
    from ..core.forward import Actor


F = TypeVar("F")


def _area(value: Sequence[float], name: str) -> tuple[float, ...]:
    area = numbers(value, 4, name)
    if min(area[2:]) < 0:
        raise InvalidValueError(f"{name} is (x, y, width, height), with no negative size, not {value!r}")
    return area


def _function(value: F, name: str) -> F:
    if not callable(value):
        raise InvalidValueError(f"{name} must be callable, not {value!r}")
    return value


class DropAction(Action):
    """Makes an actor a place where one with a `DragAction` can be dropped. Each signal carries the dragged actor."""

    __slots__ = ()

    accepts = Property["Callable[[Actor], object] | None", "Callable[[Actor], object] | None"](
        optional(_function), None
    )
    """A function that is given the dragged actor, and returns whether it may be dropped here. None accepts all."""

    entered = SignalSlot[["Actor"]]()
    """Emitted when an accepted actor is dragged over this one."""
    left = SignalSlot[["Actor"]]()
    """Emitted when that actor is dragged away again, when its drag is cancelled, and just before `dropped`."""
    dropped = SignalSlot[["Actor", ReleaseEvent]]()
    """Emitted with the dragged actor and the release, when an accepted actor is let go here."""

    def __init__(self, **properties: Unpack[DropActionKeywords]) -> None:
        super().__init__(**with_defaults(properties))

    def _takes(self, actor: Actor) -> bool:
        try:
            return self.enabled and (self.accepts is None or bool(self.accepts(actor)))
        except Exception as error:
            report(error)
            return False


class DragAction(Stroke):
    """Moves an actor with the pointer, by its `x` and `y`. Where a layout decides those, use a `preview`."""

    __slots__ = ("_anchor", "_carried", "_drop", "_origin")

    handle = Property(optional(an_actor), None)
    """The actor that the drag moves, such as a panel by its title bar. None moves the action's own actor."""
    area = Property(optional(_area), None)
    """The x, y, width and height of a rectangle in the parent that the moved actor stays inside. None sets no limit."""
    moves = Property(flag, True)
    """Whether the drag moves anything. If not, it only emits its signals and makes drops."""
    preview = Property["Callable[[Actor], Actor] | None", "Callable[[Actor], Actor] | None"](optional(_function), None)
    """A function, such as `Clone`, that is given the actor and returns another to move over the stage in its place.

    With None, the actor itself moves.
    """

    moved = SignalSlot[[MotionEvent]]()
    """Emitted at each motion of the pointer during the drag, after the actor has been moved."""

    def __init__(self, **properties: Unpack[DragActionKeywords]) -> None:
        self._drop: DropAction | None = None
        self._carried: Actor | None = None
        self._anchor = self._origin = 0.0, 0.0
        super().__init__(**with_defaults(properties))

    @property
    def drop_target(self) -> Actor | None:
        """The actor that would take a drop now, or that took the last one. Read it in `ended` to snap back."""
        return None if self._drop is None else self._drop.actor

    def on_press(self, event: PressEvent) -> bool:
        self._drop = None
        return super().on_press(event) and event.target is not None and event.target.is_enabled

    @property
    def _is_escapable(self) -> bool:
        return self.is_active

    def _begin(self, press: PressEvent) -> None:
        # This follows `began`, whose handlers may have set the handle or given it another parent.
        if (moved := self._moved()) is not None and moved.parent is not None:
            self._anchor, self._origin = press.position_in(moved.parent), (moved.x, moved.y)
            if self.preview is not None:
                self._origin = moved.allocation[:2]
                self._pick_up(moved, an_actor(self.preview(moved), "what preview returns"))

    def _pick_up(self, moved: Actor, preview: Actor) -> None:
        if preview.parent is not None:
            raise InvalidValueError(f"preview must return a new actor, and {preview!r} has a parent")
        if (stage := moved.stage) is not None and self.is_active:
            if preview._node.source is moved._node:  # a clone would take the natural size, not the allocated one
                preview.width, preview.height = moved.width, moved.height
            preview.floating, self._carried = True, preview
            stage.add_child(preview)

    def _put_down(self) -> None:
        preview, self._carried = self._carried, None
        if preview is not None:
            preview.destroy()

    def _follow(self, event: MotionEvent) -> None:
        self._place(event)
        self._aim(self._drop_at(event))
        if self.is_active and self.actor is not None:
            self.moved.emit(event)

    def _finish(self, event: ReleaseEvent) -> None:
        self._place(event)
        self._aim(drop := self._drop_at(event))
        self._aim(None)
        self._put_down()
        if drop is not None and drop.actor is not None and self.actor is not None:
            self._drop = drop
            drop.dropped.emit(self.actor, event)

    def _abandon(self) -> None:
        self._put_down()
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
        if self.preview is not None:
            return self._carry(moved, moved.parent, x, y)
        if engine.is_placed_by_others(moved._node):
            # x and y then read as the allocation's, but are set as counted from the padding, outside the margin.
            padding = (0, 0, 0, 0) if moved.floating else moved.parent.padding
            x, y = x - padding[3] - moved.margin[3], y - padding[0] - moved.margin[0]
        if self.axis != "y":
            moved.x = x
        if self.axis != "x" and not moved.is_destroyed:
            moved.y = y

    def _carry(self, moved: Actor, parent: Actor, x: float, y: float) -> None:
        """The pointer holds the preview by the same part as it took the actor, whose corner would now be at x, y."""
        if (preview := self._carried) is not None and not preview.is_destroyed:
            dx, dy = self._anchor[0] - self._origin[0], self._anchor[1] - self._origin[1]
            x, y = parent.to_stage(x + dx, y + dy)
            preview.x = x - preview.width * dx / (moved.width or 1)
            preview.y = y - preview.height * dy / (moved.height or 1)

    def _drop_at(self, event: PointerEvent) -> DropAction | None:
        actor = self.actor
        if actor is None or (state := input_of(actor._node)) is None:
            return None
        carried = {actor._node, (self.handle or actor)._node, (self._carried or actor)._node}
        hits = state.picker.hits(*event.window_position, True)
        under = next((hit for hit, _ in hits if carried.isdisjoint(hit.lineage())), None)
        for node in reversed(path_to(under)) if under is not None else ():
            for action in node.input or ():
                if isinstance(action, DropAction) and is_within(node, state.top) and action._takes(actor):
                    return action
        return None

    def _aim(self, drop: DropAction | None) -> None:
        old, self._drop = self._drop, drop
        if old is not drop and self._host is not None:
            if old is not None and old.actor is not None:
                old.left.emit(self._host.owner)
            if drop is not None and self._drop is drop:
                drop.entered.emit(self._host.owner)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..core.observable import Bindable
    from .action import ActionKeywords
    from .stroke import StrokeKeywords

    class DropActionKeywords(ActionKeywords, total=False):
        accepts: Bindable[Callable[[Actor], object] | None]

    class DragActionKeywords(StrokeKeywords, total=False):
        handle: Bindable[Actor | None]
        area: Bindable[Sequence[float] | None]
        moves: Bindable[bool]
        preview: Bindable[Callable[[Actor], Actor] | None]
else:
    DropActionKeywords = dict
    DragActionKeywords = dict
