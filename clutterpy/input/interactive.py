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
    """Whether the actor can be the target of pointer events. If not, they go to what lies under it."""
    enabled = Property(flag, True, on_change=_invalidate_hover)
    """Whether the actor and its descendants get input. If not, they still shield what lies under them."""
    focusable = Property(flag, False)
    """Whether a press or the Tab key gives the actor the key focus."""
    cursor = Property(optional(converted(Cursor)), None, on_change=_invalidate_hover)
    """The shape of the mouse cursor over the actor. None takes that of the parent."""

    captured = SignalSlot[[events.Event]]()
    """Emitted with each event on its way down to this actor or a descendant, before the event's own signal."""
    pressed = SignalSlot[[events.PressEvent]]()
    """Emitted when a button or a finger goes down on the actor or a descendant."""
    released = SignalSlot[[events.ReleaseEvent]]()
    """Emitted when a press on the actor or a descendant is released, wherever the pointer then is."""
    pointer_moved = SignalSlot[[events.MotionEvent]]()
    """Emitted when a pointer moves over the actor or a descendant, or anywhere during a press on them."""
    pointer_cancelled = SignalSlot[[events.CancelEvent]]()
    """Emitted when a press ends with no release, as when the system takes over a touch."""
    entered = SignalSlot[[events.EnterEvent]]()
    """Emitted when the mouse or a pen comes over the actor or its descendants."""
    left = SignalSlot[[events.LeaveEvent]]()
    """Emitted when the mouse or a pen is no longer over the actor or any of its descendants."""
    scrolled = SignalSlot[[events.ScrollEvent]]()
    """Emitted when the wheel is turned, or a trackpad is scrolled, over the actor or a descendant."""
    files_dropped = SignalSlot[[events.FileDropEvent]]()
    """Emitted when files from another program are dropped on the actor or a descendant."""
    key_pressed = SignalSlot[[events.KeyPressEvent]]()
    """Emitted when a key goes down or repeats while the actor or a descendant has the key focus."""
    key_released = SignalSlot[[events.KeyReleaseEvent]]()
    """Emitted when a key comes up while the actor or a descendant has the key focus."""
    text_entered = SignalSlot[[events.TextEvent]]()
    """Emitted when text is typed while the actor or a descendant has the key focus."""
    preedit_changed = SignalSlot[[events.PreeditEvent]]()
    """Emitted when an input method's unfinished text changes. A handler turns the input method on for this actor."""
    focus_gained = SignalSlot[[]]()
    """Emitted when the actor gets the key focus."""
    focus_lost = SignalSlot[[]]()
    """Emitted when the actor loses the key focus."""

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
        """Whether this actor itself has the key focus, and so gets key and text events first."""
        state = input_of(self._node)
        return state is not None and state.focus is self._node

    @property
    def is_enabled(self) -> bool:
        """Whether this actor and all its ancestors are `enabled`."""
        return is_enabled(self._node)

    @property
    def actions(self) -> tuple[Action, ...]:
        """The actions that recognise gestures on this actor. Giving it one makes it reactive, unless that was set."""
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
        """Add an action, such as a `ClickAction`, to the actor's `actions`."""
        self.actions = (*self.actions, action)

    def remove_action(self, action: Action) -> None:
        """Take an action off the actor, and cancel its gesture if one is under way."""
        self._node.check_usable()
        if action not in self.actions:
            raise InvalidValueError(f"{action!r} is not an action of {self!r}")
        self.actions = [other for other in self.actions if other is not action]

    def shortcut(self, keys: str) -> Signal[[]]:
        """Return the signal emitted when keys such as "ctrl+s" are pressed with the focus on or in this actor."""
        self._node.check_usable()
        signal: Signal[Any] = self._node.signal(shortcut_signal(*events.parse_shortcut(keys)))
        return signal

    def contains(self, x: float, y: float) -> bool:
        """Return whether a point within the actor's box, in its own space, hits it. Override it for other shapes."""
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
