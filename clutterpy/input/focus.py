"""A stage's key focus, the Tab order and shortcuts."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from ..core.events import Event, KeyPressEvent
from ..core.node import Node
from .routing import deliver, emit, is_open, is_within, path_to, shortcut_signal, takes_input, watch

if TYPE_CHECKING:
    from .dispatcher import Dispatcher


class Focus:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self.node: Node | None = None
        self._moves = 0

    def move_to(self, node: Node | None) -> None:
        old = self.node
        if node is old:
            return
        self._moves += 1
        move, self.node = self._moves, None
        if old is not None:
            emit(old, "focus_lost")
        # A handler may have sent the focus elsewhere, or removed the actor.
        if move == self._moves and (node is None or node.mirror is not None):
            self.node = node
            if node is not None:
                watch(node)
                emit(node, "focus_gained")
            if move == self._moves:
                self._announce()

    def step(self, backward: bool) -> Node | None:
        """Move to the next focusable actor in tree order, going round within the grab."""
        order = [node for node in self._reachable() if node.owner.focusable or node is self.node]
        if backward:
            order.reverse()
        if order:
            self.move_to(order[(order.index(self.node) + 1) % len(order) if self.node in order else 0])
        return self.node

    def follow_press(self, target: Node) -> None:
        for node in reversed(path_to(target)):
            if node.owner.focusable and self.accepts(node):
                return self.move_to(node)

    def accepts(self, node: Node) -> bool:
        return takes_input(node) and is_within(node, self._dispatcher.top)

    def check(self) -> None:
        if self.node is not None and not self.accepts(self.node):
            self.move_to(None)

    def forget(self, node: Node) -> None:
        if node is self.node:
            self.node = None
            self._dispatcher.later += (partial(emit, node, "focus_lost"), self._announce)

    def handle(self, event: Event) -> None:
        top = self._dispatcher.top
        target = self.node or top
        if not isinstance(event, KeyPressEvent):
            return deliver(event, target, top)
        # A plain character belongs to whoever takes text, not to a shortcut further up.
        plain = (len(event.key) == 1 or event.key == "space") and set(event.modifiers) <= {"shift"}
        typing = plain and bool(target.signals and target.signals.get("text_entered"))
        names = [shortcut_signal(*combination) for combination in event._combinations()]

        def visit(node: Node) -> None:
            for name in names if node is target or not typing else ():
                if node.signals and node.signals.get(name):
                    event.stop()
                    return emit(node, name)

        deliver(event, target, top, visit)
        if not event.is_stopped and not top.dead and event.matches("tab", "shift+tab"):
            self.step(backward="shift" in event.modifiers)
        elif not event.is_stopped:
            emit(self._dispatcher.root, "key_unhandled", event)

    def _reachable(self) -> Iterator[Node]:
        top = self._dispatcher.top
        stack = [top] if takes_input(top) else []
        while stack:
            node = stack.pop()
            yield node
            stack += filter(is_open, reversed(node.children or ()))

    def _announce(self) -> None:
        emit(self._dispatcher.root, "focus_changed", None if self.node is None else self.node.owner)
