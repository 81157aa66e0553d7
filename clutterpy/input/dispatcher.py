"""Routes a stage's events, and keeps hover, focus and grabs true to a tree that changes."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

from ..core.events import CloseEvent, Event, KeyPressEvent, PointerEvent, PointerKind, signal_for
from ..core.node import Host, Node
from ..core.signals import invoke
from .focus import Focus
from .grab import Grab
from .pointer import Pointer
from .routing import emit, takes_input
from .state import InputState, Picking, PointerKey

# Handlers of `entered` and `left` may move things, and so change what is under the pointer again.
_MAX_PICKS = 2


class Dispatcher:
    def __init__(self, host: Host, picker: Picking) -> None:
        self.state = InputState(host, picker)
        self.grabs: list[Grab] = []
        self.focus = Focus(self.state)
        #: The mouse.
        self.pointer = Pointer((PointerKind.MOUSE, 0), self.state, self.focus, self.grabs, self.settle)
        #: The mouse, and any other that is in the window.
        self.pointers: tuple[Pointer, ...] = (self.pointer,)
        #: Calls from any thread.
        self.posted: deque[Callable[[], object]] = deque()
        self.clipboard = ""
        #: Whether hover was still changing when `follow_scene` stopped.
        self.is_restless = False

    @property
    def is_pending(self) -> bool:
        return bool(self.state.stale or self.state.later or self.posted)

    @property
    def is_involved(self) -> bool:
        """Whether a change to the scene could change hover, focus or a grab."""
        mouse = self.pointer
        return bool(mouse.position is not None or self.state.focus or self.grabs or mouse.buttons or self.pointers[1:])

    def dispatch(self, event: Event) -> None:
        root, stage = self.state.root, self.state.host.stage
        event.time, event.is_stopped, event.target = stage.time, False, None
        self.settle()
        if root.dead:
            return
        if isinstance(event, PointerEvent):
            if (key := (event.pointer_kind, event.pointer_id)) == self.pointer.key:
                self.pointer.handle(event)
            else:
                self._handle_other(key, event)
        elif isinstance(event, CloseEvent):
            event.target = stage
            emit(root, signal_for(event), event)
            if not event.is_stopped and not root.dead:
                stage.hide()
        elif (self.pointer.buttons or self.pointers[1:]) and self._escape(event):
            event.target, event.is_stopped = stage, True
        else:
            self.focus.handle(event)
        self.settle()

    def run_posted(self) -> None:
        """Calls that these post wait for the next turn, so one that posts itself starves nothing."""
        for _ in range(len(self.posted)):
            if self.posted and not self.state.root.dead:
                invoke(self.posted.popleft())

    def settle(self) -> None:
        """Take input away from actors that were removed, hidden or disabled."""
        self.run_later()
        if self.state.root.dead:
            return
        for grab in self.grabs[::-1]:
            if not takes_input(grab.actor._node):
                grab.release()
        self.focus.check()
        for pointer in self.pointers:
            if pointer.buttons:
                pointer.check()

    def run_later(self) -> None:
        while self.state.later:
            invoke(self.state.later.popleft())

    def follow_scene(self) -> None:
        """Bring hover, focus and grabs in line with a scene that has changed under a still pointer."""
        state = self.state
        for _ in range(_MAX_PICKS):
            state.stale = False
            self.settle()
            for pointer in self.pointers:
                if pointer.position is not None:
                    pointer.refresh()
            if not (state.stale or state.later) or state.root.dead:
                break
        self.is_restless = state.stale

    def close(self) -> None:
        self.posted.clear()
        self.run_later()
        self.leave()

    def leave(self) -> None:
        """The window has closed."""
        for pointer in self.pointers:
            self._drop(pointer)

    def pointer_of(self, event: PointerEvent) -> Pointer | None:
        return next((each for each in self.pointers if each.key == (event.pointer_kind, event.pointer_id)), None)

    def forget(self, node: Node) -> None:
        """A node is leaving the stage. The tree is half edited, so no handler may run now."""
        for pointer in self.pointers:
            pointer.forget(node)
        self.state.later.extend(action.cancel for action in node.input)
        self.focus.forget(node)
        for grab in self.grabs[::-1]:
            if grab.actor._node is node:
                grab._remove()
                self.state.later.append(grab._finish)

    def _handle_other(self, key: PointerKey, event: PointerEvent) -> None:
        if (pointer := self.pointer_of(event)) is None:
            pointer = Pointer(key, self.state, self.focus, self.grabs, self.settle)
            self.pointers += (pointer,)
        try:
            pointer.handle(event)
        finally:
            if not pointer.buttons and (pointer.is_finger or pointer.position is None):
                self._drop(pointer)

    def _escape(self, event: Event) -> bool:
        """Escape cancels the drags that are under way. Returns whether it did."""
        if not isinstance(event, KeyPressEvent) or event.key != "escape":
            return False
        drags = [action for pointer in self.pointers for action in pointer.contest if action._is_escapable]
        for action in drags:
            invoke(action.cancel)
        return bool(drags)

    def _drop(self, pointer: Pointer) -> None:
        pointer.leave()
        if pointer is not self.pointer:
            self.pointers = tuple(each for each in self.pointers if each is not pointer)
            self.state.under.pop(pointer.key, None)
