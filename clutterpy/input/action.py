"""The base of actions, and the contest between those that follow one press."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Any, Never, Unpack

from renderlist import InvalidValueError

from ..animation.attachment import AttachedState
from ..core.checks import converted, flag
from ..core.events import MotionEvent, PointerButton, PressEvent, ReleaseEvent, ScrollEvent
from ..core.node import Node
from ..core.properties import Property, PropertyObject, with_defaults
from .routing import takes_input

if TYPE_CHECKING:
    from ..core.forward import Actor

#: Logical pixels that a pointer may stray and still count as held still.
THRESHOLD = 6.0


def status() -> Property[bool, Never]:
    """A flag that can be observed with `notify`, and that only the action sets."""

    def refuse(value: Any, name: str) -> bool:
        raise InvalidValueError(f"{name} is read-only; cancel() ends a gesture")

    return Property(refuse, False)


def _enabled_changed(action: Action) -> None:
    if not action.enabled:
        action.cancel()


class Action(PropertyObject):
    """Recognises a gesture on an actor.

    A press is offered to the actions of its target and then of each ancestor. All that accept it follow the pointer,
    innermost first, until one calls `claim`, which cancels the rest. Subclasses override the four `on_` methods.
    While an action follows one pointer, it is offered no other.
    """

    __slots__ = ("_contest", "_host", "_over", "_releasing")
    _state_type = AttachedState

    enabled = Property(flag, True, on_change=_enabled_changed)
    """Whether the action follows presses. Turning it off cancels a gesture that is under way."""
    button = Property(converted(PointerButton), PointerButton.LEFT)
    """The mouse button that starts the gesture."""

    def __init__(self, **properties: Unpack[ActionKeywords]) -> None:
        self._host: Node | None = None
        #: While it follows a press, all the actions that do.
        self._contest: list[Action] | None = None
        #: What the pointer that it follows is over.
        self._over: Collection[Node] = ()
        #: While `on_release` runs, its handlers cannot cancel what has already ended.
        self._releasing = False
        super().__init__(**with_defaults(properties))

    @property
    def actor(self) -> Actor | None:
        """The actor that the action was added to, or None."""
        return None if self._host is None or self._host.dead else self._host.owner

    def claim(self) -> None:
        """Take the press that is being followed for this action alone."""
        self._node.check_usable()
        for other in list(self._contest or ()):
            if other is not self:
                other._yield_to(self)

    def cancel(self) -> None:
        """Give up the gesture that is under way, if any."""
        self._node.check_usable()
        if not self._releasing and self._withdraw():
            self.on_cancel()

    def on_press(self, event: PressEvent) -> bool:
        """Return whether to follow this press. If so, `on_release` or `on_cancel` ends it."""
        return False

    def on_motion(self, event: MotionEvent) -> None:
        """Called when the pointer moves while the press is followed."""

    def on_release(self, event: ReleaseEvent) -> None:
        """Called when the button of the followed press is released."""

    def on_cancel(self) -> None:
        """Called when another action claims the press, or the actor is hidden, disabled or removed."""

    @property
    def _is_usable(self) -> bool:
        return self._host is not None and takes_input(self._host)

    @property
    def _is_escapable(self) -> bool:
        """Whether the Escape key would cancel it now."""
        return False

    def _users(self) -> list[Node]:
        """It takes its thread from these."""
        return [] if self._host is None else [self._host]

    def _tell(self, name: str, on: bool) -> None:
        self._properties[name].store(self._node, on)

    def _follower(self) -> Action | None:
        """What a new press is offered to."""
        return self if self._contest is None else None

    def _yield_to(self, claimant: Action) -> None:
        self.cancel()

    def _zooms(self, content: Actor) -> bool:
        """Whether it scales that actor."""
        return False

    def _on_wheel(self, event: ScrollEvent) -> None:
        """The wheel was turned over the actor with a modifier held."""

    def _pointer_crossed(self) -> None:
        """The pointer has entered or left some actor while the press is followed."""

    def _withdraw(self) -> bool:
        contest, self._contest = self._contest, None
        if contest is not None:
            contest.remove(self)
        return contest is not None

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from typing import TypedDict

    from ..core.observable import Bindable

    class ActionKeywords(TypedDict, total=False):
        enabled: Bindable[bool]
        button: Bindable[PointerButton | str]
else:
    ActionKeywords = dict
