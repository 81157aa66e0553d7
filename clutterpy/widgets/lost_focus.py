"""Keeps the keyboard's place when the focused widget is disabled, hidden or removed.

Nothing else takes the focus, so a second Enter presses no other button. But the next key goes on from that place.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from weakref import ref

from renderlist.base import siblings

from ..actor import Actor
from ..core.events import Event, KeyPressEvent, PressEvent, key_combinations
from ..core.node import Node, host_of
from ..input.dispatcher import Dispatcher
from ..input.routing import emit, shortcut_signal, takes_input
from ..stage import Stage
from .roles import Role
from .widget import Widget


def serve(stage: Stage) -> None:
    stage.focus_changed.connect(_Place(stage).note)


def _path(node: Node) -> list[int]:
    """The indices that lead from the stage to a node. They sort as the Tab order does."""
    return [siblings.index_of(each.parent.children or [], each) for each in node.lineage() if each.parent][::-1]


class _Place:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._is_lost = stage, False
        #: The widget that had the focus last and its ancestors, and the path to it at that time.
        self._lineage: list[ref[Node]] = []
        self._path: list[int] = []

    def note(self, focus: Actor | None) -> None:
        if isinstance(focus, Widget):
            self._lineage, self._path = [*map(ref, focus._node.lineage())], _path(focus._node)
        elif focus is not None or (self._lineage and (last := self._lineage[0]()) and takes_input(last)):
            self._lineage = []
        self._listen(focus is None and bool(self._lineage))

    def _listen(self, is_lost: bool) -> None:
        if is_lost != self._is_lost and not self._stage.is_destroyed:
            self._is_lost = is_lost
            for signal, handler in ((self._stage.captured, self._key), (self._stage.key_unhandled, self._arrow)):
                (signal.connect if is_lost else signal.disconnect)(handler)

    def _survivors(self) -> list[Node]:
        """Those of the lineage that input still reaches, innermost first."""
        state = host_of(self._stage).service(Dispatcher).state
        return [node for each in self._lineage if (node := each()) and node.host is state.host and state.accepts(node)]

    def _key(self, event: Event) -> None:
        if isinstance(event, PressEvent):
            self._lineage = []
            self._listen(False)
        if not isinstance(event, KeyPressEvent) or not (survivors := self._survivors()):
            return
        # The outermost one gets the key in the usual way.
        for node in survivors[:-1]:
            if not event.is_stopped:
                emit(node, "key_pressed", event)
            for name in (shortcut_signal(*each) for each in key_combinations(event)):
                if not event.is_stopped and node.signals and node.signals.get(name):
                    event.stop()
                    emit(node, name)
        if event.matches("tab", "shift+tab") and getattr(survivors[-1].owner, "role", None) is not Role.MENU:
            self._go_on(event, backward="shift" in event.modifiers)

    def _arrow(self, event: KeyPressEvent) -> None:
        if event.matches("left", "right", "up", "down"):
            self._go_on(event, backward=event.key in ("up", "right" if self._stage.is_right_to_left else "left"))

    def _go_on(self, event: KeyPressEvent, backward: bool) -> None:
        if event.is_stopped or self._stage.is_destroyed or not self._is_lost:
            return
        focus = host_of(self._stage).service(Dispatcher).focus
        if not (order := focus.tab_order()):
            return
        nodes = (each() for each in self._lineage)
        gone, nearest = next((n, node) for n, node in enumerate(nodes) if node and node.host is order[0].host)
        place = _path(nearest) + self._path[len(self._path) - gone :][:1]
        search = bisect_left if backward or gone else bisect_right
        event.stop()
        focus.move_to(order[(search(order, place, key=_path) - backward) % len(order)])
