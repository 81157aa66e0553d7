"""The input side of a stage: its state, and the part of `Stage` that shows it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from renderlist import InvalidValueError, UsageError

from ..core.events import CloseEvent, Event, KeyPressEvent, PointerEvent
from ..core.node import Node
from ..core.properties import PropertyObject, string
from ..core.signals import SignalSlot, invoke
from .focus import Focus
from .grab import Grab
from .interactive import Interactive
from .pointer import Pointer
from .routing import emit, is_within, takes_input, watch

if TYPE_CHECKING:
    from ..actor import Actor
    from ..backends.pyglet.window import Window
    from ..stage import Stage


class Dispatcher:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.pointer, self.focus = Pointer(self), Focus(self)
        self.grabs: list[Grab] = []
        #: What has to be told of a tree edit, once users' handlers may run again.
        self.later: deque[Callable[[], object]] = deque()
        #: Calls from any thread.
        self.posted: deque[Callable[[], object]] = deque()
        #: Called before a frame, to move what stands by another actor, wherever transforms have put that.
        self.followers: list[Callable[[], object]] = []
        #: Whether the pointer or focus must be looked at again, although nothing needs drawing.
        self.stale = False
        self.clipboard = ""

    @property
    def root(self) -> Node:
        return self.stage._node

    @property
    def top(self) -> Node:
        """The actor to which input is confined."""
        return self.grabs[-1].actor._node if self.grabs else self.stage._node

    @property
    def is_pending(self) -> bool:
        return bool(self.stale or self.later or self.posted)

    def dispatch(self, event: Event) -> None:
        event.time, event.is_stopped, event.target = self.stage.time, False, None
        self.settle()
        if self.root.dead:
            return
        if isinstance(event, PointerEvent):
            self.pointer.handle(event)
        elif isinstance(event, CloseEvent):
            event.target = self.stage
            emit(self.root, event._signal, event)
            if not event.is_stopped and not self.root.dead:
                self.stage.hide()
        else:
            self.focus.handle(event)
        self.settle()

    def run_posted(self) -> None:
        """Calls that these post wait for the next turn, so one that posts itself starves nothing."""
        for _ in range(len(self.posted)):
            if self.posted and not self.root.dead:
                invoke(self.posted.popleft())

    def settle(self) -> None:
        """Take input away from actors that were removed, hidden or disabled."""
        self.tell()
        if self.root.dead:
            return
        for grab in self.grabs[::-1]:
            if not takes_input(grab.actor._node):
                grab.release()
        self.focus.check()
        if self.pointer.buttons:
            self.pointer.check()

    def tell(self) -> None:
        while self.later:
            invoke(self.later.popleft())

    def catch_up(self) -> None:
        """Make the posted calls, and follow a scene that has changed under a still pointer or the focus."""
        if self.posted:
            self.run_posted()
        stage, pointer = self.stage, self.pointer
        if self.followers and not stage._node.dead and stage.needs_frame:
            for follow in self.followers.copy():
                invoke(follow)
        involved = pointer.position is not None or self.focus.node is not None or self.grabs or pointer.buttons
        if not stage._node.dead and (self.stale or self.later or (involved and stage.needs_frame)):
            self.stale = False
            self.settle()
            if pointer.position is not None:
                pointer.refresh()
        if stage._window is not None and pointer.position is not None:
            stage._window.show_cursor(pointer.cursor)

    def close(self) -> None:
        self.posted.clear()
        self.tell()
        self.pointer.leave()

    def forget(self, node: Node) -> None:
        """A node is leaving the stage. The tree is half edited, so no handler may run now."""
        self.pointer.forget(node)
        self.focus.forget(node)
        for grab in self.grabs[::-1]:
            if grab.actor._node is node:
                grab._remove()
                self.later.append(grab._finish)


class Receiving(PropertyObject):
    """The part of `Stage` that concerns input."""

    __slots__ = ()
    _node: Node
    _input: Dispatcher
    _window: Window | None

    #: A key press that no handler or shortcut stopped, also within a grab.
    key_unhandled = SignalSlot[[KeyPressEvent]]()
    focus_changed = SignalSlot[["Actor | None"]]()
    close_requested = SignalSlot[[CloseEvent]]()

    def dispatch(self, event: Event) -> bool:
        """Handle an event as if the window had sent it. Returns whether it was stopped."""
        self._node.check_usable()
        if not isinstance(event, Event) or not event._signal:
            raise InvalidValueError(f"expected an event such as PressEvent or KeyPressEvent, not {event!r}")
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
            if (window := self._window) is not None:
                window.wake()

    @property
    def pointer_position(self) -> tuple[float, float] | None:
        """Where the pointer is; None while it is outside the window."""
        pointer = self._input.pointer
        return pointer.position if pointer.over else None

    @property
    def key_focus(self) -> Actor | None:
        """The actor that gets key and text events. With None they go to the stage, or to the actor with the grab."""
        node = self._input.focus.node
        return None if node is None else node.owner

    @key_focus.setter
    def key_focus(self, actor: Actor | None) -> None:
        self._node.check_usable()
        node = None if actor is None or actor is self._node.owner else self._input_node(actor, "the key focus")
        if node is not None and not is_within(node, self._input.top):
            raise UsageError(f"{actor!r} cannot take the key focus: {self._input.top.owner!r} has a grab")
        self._input.tell()
        self._input.focus.move_to(node)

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
        dispatcher.tell()
        grab = Grab(dispatcher, actor)
        watch(node)
        dispatcher.grabs.append(grab)
        dispatcher.stale = True
        dispatcher.settle()
        return grab

    @property
    def clipboard(self) -> str:
        """The system's clipboard text while the stage is shown, and a private one while it is headless."""
        self._node.check_usable()
        return self._input.clipboard if self._window is None else self._window.clipboard

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self._node.check_usable()
        self._input.clipboard = string(text, "clipboard")
        if self._window is not None:
            self._window.clipboard = text

    def _input_node(self, actor: Actor, what: str) -> Node:
        if not isinstance(actor, Interactive):
            raise InvalidValueError(f"only an actor can take {what}, not {actor!r}")
        node = actor._node
        node.check_usable()
        if node.mirror is not self._node.mirror:
            raise InvalidValueError(f"{actor!r} cannot take {what}: it is not on this stage")
        if not takes_input(node):
            raise InvalidValueError(f"{actor!r} cannot take {what}: it is hidden or disabled")
        return node
