"""The part of `Stage` that concerns input."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from renderlist import InvalidValueError, UsageError

from ..core.checks import string
from ..core.events import CloseEvent, Event, KeyPressEvent, signal_for
from ..core.node import Host, Node
from ..core.properties import PropertyObject
from ..core.signals import SignalSlot
from .dispatcher import Dispatcher
from .grab import Grab
from .input_method import TextInput, text_input
from .interactive import Interactive
from .routing import is_within, takes_input, watch

if TYPE_CHECKING:
    from ..core.forward import Actor


class Receiving(PropertyObject):
    __slots__ = ()
    _node: Node
    _input: Dispatcher
    _stage_host: Host
    #: It has the stage rebuilt if the block is interrupted.
    _frames: AbstractContextManager[None]

    key_unhandled = SignalSlot[[KeyPressEvent]]()
    """Emitted with a key press that no handler or shortcut has stopped, even while a grab is active."""
    focus_changed = SignalSlot[["Actor | None"]]()
    """Emitted when the key focus moves, with the actor that now has it or None."""
    close_requested = SignalSlot[[CloseEvent]]()
    """Emitted when the user asks to close the window. Stop the event to keep the window open."""

    def dispatch(self, event: Event) -> bool:
        """Handle an event as if the window had sent it. Returns whether it was stopped."""
        self._node.check_usable()
        if not isinstance(event, Event) or not signal_for(event):
            raise InvalidValueError(f"expected an event such as PressEvent or KeyPressEvent, not {event!r}")
        with self._frames:
            self._input.dispatch(event)
        return event.is_stopped

    def post(self, callback: Callable[[], object]) -> None:
        """Have the stage's own thread make a call before the next frame. Any thread may post.

        What is posted to a destroyed stage is dropped.
        """
        if not callable(callback):
            raise InvalidValueError(f"post needs something to call, not {callback!r}")
        if not self._node.dead:
            self._input.posted.append(callback)
            if (window := self._stage_host.window) is not None:
                window.wake()

    @property
    def pointer_position(self) -> tuple[float, float] | None:
        """Where the mouse is in the window, or else a pen or a finger. It is None while all are outside."""
        return next((each.position for each in self._input.pointers if each.over), None)

    @property
    def key_focus(self) -> Actor | None:
        """The actor that gets key and text events. With None they go to the stage, or to the actor with the grab."""
        node = self._input.state.focus
        return None if node is None else node.owner

    @key_focus.setter
    def key_focus(self, actor: Actor | None) -> None:
        self._node.check_usable()
        node = None if actor is None or actor is self._node.owner else self._input_node(actor, "the key focus")
        if node is not None and not is_within(node, self._input.state.top):
            raise UsageError(f"{actor!r} cannot take the key focus: {self._input.state.top.owner!r} has a grab")
        self._input.run_later()
        self._input.focus.move_to(node)

    @property
    def text_input(self) -> TextInput | None:
        """What an input method or an on-screen keyboard needs to know, or None unless the focus takes text."""
        self._node.check_usable()
        return text_input(self._input.state)

    def move_focus(self, *, backward: bool = False) -> Actor | None:
        """Do what Tab or Shift+Tab does, and return the actor that then has the focus."""
        self._node.check_usable()
        self._input.settle()
        self._input.focus.step(backward)
        return self.key_focus

    def grab(self, actor: Actor) -> Grab:
        """Confine pointer events, keys and the Tab order to `actor` and its descendants. Grabs nest."""
        self._node.check_usable()
        node, dispatcher = self._input_node(actor, "a grab"), self._input
        dispatcher.run_later()
        watch(node)
        grab = Grab(dispatcher.state, dispatcher.focus, dispatcher.grabs, actor)
        dispatcher.state.stale = True
        dispatcher.settle()
        return grab

    @property
    def clipboard(self) -> str:
        """The system's clipboard text while the stage is shown, and a private one while it is headless."""
        self._node.check_usable()
        return self._input.clipboard if self._stage_host.window is None else self._stage_host.window.clipboard

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self._node.check_usable()
        self._input.clipboard = string(text, "clipboard")
        if self._stage_host.window is not None:
            self._stage_host.window.clipboard = text

    def _input_node(self, actor: Actor, what: str) -> Node:
        if not isinstance(actor, Interactive):
            raise InvalidValueError(f"only an actor can take {what}, not {actor!r}")
        node = actor._node
        node.check_usable()
        if node.host is not self._node.host:
            raise InvalidValueError(f"{actor!r} cannot take {what}: it is not on this stage")
        if not takes_input(node):
            raise InvalidValueError(f"{actor!r} cannot take {what}: it is hidden or disabled")
        return node
