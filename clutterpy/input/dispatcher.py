"""Routes a stage's events, and keeps hover, focus and grabs true to a tree that changes."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

from ..core.events import CloseEvent, Event, PointerEvent, signal_for
from ..core.node import Host, Node
from ..core.signals import invoke
from .focus import Focus
from .grab import Grab
from .pointer import Pointer
from .routing import emit, takes_input
from .state import InputState, Picking

# Handlers of `entered` and `left` may move things, and so change what is under the pointer again.
_MAX_PICKS = 2


class Dispatcher:
    def __init__(self, host: Host, picker: Picking) -> None:
        self.state = InputState(host, picker)
        self.grabs: list[Grab] = []
        self.focus = Focus(self.state)
        self.pointer = Pointer(self.state, self.focus, self.grabs, self.settle)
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
        return bool(self.pointer.position is not None or self.state.focus or self.grabs or self.pointer.buttons)

    def dispatch(self, event: Event) -> None:
        root, stage = self.state.root, self.state.host.stage
        event.time, event.is_stopped, event.target = stage.time, False, None
        self.settle()
        if root.dead:
            return
        if isinstance(event, PointerEvent):
            self.pointer.handle(event)
        elif isinstance(event, CloseEvent):
            event.target = stage
            emit(root, signal_for(event), event)
            if not event.is_stopped and not root.dead:
                stage.hide()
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
        if self.pointer.buttons:
            self.pointer.check()

    def run_later(self) -> None:
        while self.state.later:
            invoke(self.state.later.popleft())

    def follow_scene(self) -> None:
        """Bring hover, focus and grabs in line with a scene that has changed under a still pointer."""
        state, pointer = self.state, self.pointer
        for _ in range(_MAX_PICKS):
            state.stale = False
            self.settle()
            if pointer.position is not None:
                pointer.refresh()
            if not (state.stale or state.later) or state.root.dead:
                break
        self.is_restless = state.stale

    def close(self) -> None:
        self.posted.clear()
        self.run_later()
        self.pointer.leave()

    def forget(self, node: Node) -> None:
        """A node is leaving the stage. The tree is half edited, so no handler may run now."""
        self.pointer.forget(node)
        self.focus.forget(node)
        for grab in self.grabs[::-1]:
            if grab.actor._node is node:
                grab._remove()
                self.state.later.append(grab._finish)
