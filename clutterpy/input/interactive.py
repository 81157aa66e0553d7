"""The part of `Actor` that concerns input."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar

from renderlist import InvalidValueError

from ..core import events
from ..core.checks import converted, flag, optional
from ..core.events import Cursor
from ..core.flags import Feature
from ..core.node import Node
from ..core.properties import Property, PropertyObject
from ..core.signals import Signal, SignalSlot
from .action import Action
from .routing import is_enabled, shortcut_signal
from .state import InputState, input_of


def _invalidate_hover(actor: Interactive) -> None:
    if (host := actor._node.host) is not None:
        host.service(InputState).stale = True


def _reactive_changed(actor: Interactive) -> None:
    if not Interactive._any_reactive:  # any write to a class empties Python's caches for all its subclasses
        Interactive._any_reactive = actor.reactive
    _invalidate_hover(actor)


def actions_of(node: Node) -> tuple[Action, ...]:
    if node.features & Feature.LACKS_ACTIONS and not node.dead:
        action = node.owner._make_own_action()
        action._host, node.input = node, (*(node.input or ()), action)
        node.features &= ~Feature.LACKS_ACTIONS
    return node.input or ()


class Interactive(PropertyObject):
    """`Node.input` holds the actor's actions. It is None until it has some, or a stage's input refers to it."""

    __slots__ = ()
    _node: Node
    #: Until some actor is reactive the pointer can only be over a stage, and no pick is needed.
    _any_reactive: ClassVar[bool] = False
    #: Once a class computes what decides the Tab order, that can change unannounced, and is no longer kept.
    _any_computed: ClassVar[bool] = False

    reactive = Property(flag, False, on_change=_reactive_changed)
    """Whether pointer events can aim at this actor."""
    enabled = Property(flag, True, on_change=_invalidate_hover)
    """If False, it and its descendants get no input."""
    focusable = Property(flag, False)
    """Whether a press or the Tab key gives it the key focus."""
    cursor = Property(optional(converted(Cursor)), None, on_change=_invalidate_hover)
    """None takes the parent's."""

    captured = SignalSlot[[events.Event]]()
    """Every event on its way down to its target, before any of the signals below."""
    pressed = SignalSlot[[events.PressEvent]]()
    released = SignalSlot[[events.ReleaseEvent]]()
    pointer_moved = SignalSlot[[events.MotionEvent]]()
    pointer_cancelled = SignalSlot[[events.CancelEvent]]()
    entered = SignalSlot[[events.EnterEvent]]()
    left = SignalSlot[[events.LeaveEvent]]()
    scrolled = SignalSlot[[events.ScrollEvent]]()
    files_dropped = SignalSlot[[events.FileDropEvent]]()
    key_pressed = SignalSlot[[events.KeyPressEvent]]()
    key_released = SignalSlot[[events.KeyReleaseEvent]]()
    text_entered = SignalSlot[[events.TextEvent]]()
    preedit_changed = SignalSlot[[events.PreeditEvent]]()
    focus_gained = SignalSlot[[]]()
    focus_lost = SignalSlot[[]]()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if cls._properties.get("reactive") is not Interactive.reactive:
            Interactive._any_reactive = True
        if any(isinstance(getattr(cls, name, None), property) for name in ("visible", "enabled", "focusable")):
            Interactive._any_computed = True

    @property
    def has_pointer(self) -> bool:
        """Whether a pointer is over this actor or a descendant: from `entered` until `left`, or under a finger."""
        state = input_of(self._node)
        return state is not None and any(self._node in nodes for nodes in state.under.values())

    @property
    def has_focus(self) -> bool:
        state = input_of(self._node)
        return state is not None and state.focus is self._node

    @property
    def is_enabled(self) -> bool:
        """Whether this actor and all its ancestors are `enabled`."""
        return is_enabled(self._node)

    @property
    def actions(self) -> tuple[Action, ...]:
        """What recognises gestures on this actor. Giving it one makes it reactive, unless `reactive` was set."""
        return actions_of(self._node)

    @actions.setter
    def actions(self, actions: Iterable[Action]) -> None:
        node = self._node
        node.check_usable()
        if not isinstance(actions, Iterable):
            raise InvalidValueError(f"actions must be a list of actions, not {actions!r}")
        new, old = tuple(actions), self.actions
        for action in new:
            if not isinstance(action, Action):
                raise InvalidValueError(f"expected an Action, not {action!r}")
            if action.actor not in (None, self) or new.count(action) > 1:
                raise InvalidValueError(f"this {type(action).__name__} already belongs to {action.actor or self!r}")
        node.input = new
        for action in new:
            action._host = node
        for action in old:
            if action not in new:
                action.cancel()
                action._host = None
        if new and "reactive" not in node.values:
            self.reactive = True

    def add_action(self, action: Action) -> None:
        self.actions = (*self.actions, action)

    def remove_action(self, action: Action) -> None:
        self._node.check_usable()
        if action not in self.actions:
            raise InvalidValueError(f"{action!r} is not an action of {self!r}")
        self.actions = [other for other in self.actions if other is not action]

    def shortcut(self, keys: str) -> Signal[[]]:
        """The signal for a combination such as "ctrl+s", pressed while the focus is on or in this actor."""
        self._node.check_usable()
        signal: Signal[Any] = self._node.signal(shortcut_signal(*events.parse_shortcut(keys)))
        return signal

    def contains(self, x: float, y: float) -> bool:
        """Whether a point of the allocation, in the actor's own space, hits it. Override it for other shapes."""
        return True

    def _add_own_action_later(self) -> None:
        """Have `_make_own_action` called when the actions are first wanted. Most controls are never pressed."""
        self._node.features |= Feature.LACKS_ACTIONS

    def _is_focused_by_tap(self) -> bool:
        """Whether a finger that only comes down on it leaves the focus alone, since it may be about to scroll."""
        return False

    def _make_own_action(self) -> Action:
        raise NotImplementedError


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from typing import TypedDict

    from ..core.observable import Bindable

    class InteractiveKeywords(TypedDict, total=False):
        reactive: Bindable[bool]
        enabled: Bindable[bool]
        focusable: Bindable[bool]
        cursor: Bindable[Cursor | str | None]
        actions: Iterable[Action]
