"""A stage's key focus, the Tab order and shortcuts."""

from __future__ import annotations

from functools import partial

from renderlist import toolkit
from renderlist.base.geometry import Array

from ..core.events import Event, KeyPressEvent, TextEvent, key_combinations, well_formed
from ..core.node import Node
from .interactive import Interactive
from .routing import deliver, emit, heard_signal, is_open, path_to, shortcut_signal, takes_input, watch
from .state import InputState


class Focus:
    def __init__(self, state: InputState) -> None:
        self._state = state
        self._moves = 0
        #: The first half of a character that comes as two UTF-16 units.
        self._half = ""
        #: The Tab order, what it was worked out for, and its markers.
        self._order: list[Node] = []
        self._order_for: object = None
        self._markers: toolkit.MarkerBatch | None = None

    def move_to(self, node: Node | None) -> None:
        old = self._state.focus
        if node is old:
            return
        self._moves += 1
        self._state.composition += 1
        move, self._state.focus = self._moves, None
        if old is not None:
            emit(old, "focus_lost")
        # A handler may have sent the focus elsewhere, or removed the actor.
        if move == self._moves and (node is None or node.host is not None):
            self._state.focus = node
            if node is not None:
                watch(node)
                emit(node, "focus_gained")
            if move == self._moves:
                self._announce()

    def step(self, backward: bool) -> Node | None:
        """Move to the next focusable actor in tree order, going round within the grab."""
        now = self._state.focus
        order = self.tab_order() if now is None or now.owner.focusable else self._walk(also=now)
        if now is not None and now in order:
            self.move_to(order[(order.index(now) + (-1 if backward else 1)) % len(order)])
        elif order:
            self.move_to(order[-1 if backward else 0])
        return self._state.focus

    def tab_order(self) -> list[Node]:
        """The actors that the keyboard can reach. It is kept until the tree, or what can take the focus, changes."""
        if (
            self._order_for != (key := (self._state.host.focus_version, id(self._state.top)))
            or Interactive._any_computed
        ):
            self._order, self._order_for, self._markers = self._walk(), key, None
        return self._order

    def targets(self) -> tuple[list[Node], Array]:
        """The Tab order, and the bounds of its actors on the stage: x0, y0, x1, y1, of shape (4, n)."""
        host = self._state.host
        self._state.picker.prepare(reactive_only=False)
        order = self.tab_order()
        if self._markers is None:
            self._markers = toolkit.MarkerBatch([host.inside(node) for node in order])
        return order, self._markers.stage_boxes()

    def follow_press(self, target: Node, by_finger: bool = False) -> None:
        for node in reversed(path_to(target)):
            if node.owner.focusable and self._state.accepts(node):
                return None if by_finger and node.owner._is_focused_by_tap() else self.move_to(node)

    def check(self) -> None:
        if self._state.focus is not None and not self._state.accepts(self._state.focus):
            self.move_to(None)

    def forget(self, node: Node) -> None:
        self._order, self._order_for, self._markers = [], None, None
        if node is self._state.focus:
            self._state.focus = None
            self._state.composition += 1
            self._state.later += (partial(emit, node, "focus_lost"), self._announce)

    def handle(self, event: Event) -> None:
        top = self._state.top
        target = self._state.focus or top
        if not isinstance(event, KeyPressEvent):
            if isinstance(event, TextEvent) and (self._half or not event.text.isascii()) and not self._join(event):
                return
            return deliver(event, target, top)
        # A plain character belongs to whoever takes text, not to a shortcut further up.
        plain = (len(event.key) == 1 or event.key == "space") and set(event.modifiers) <= {"shift"}
        typing = plain and heard_signal(target, "text_entered") is not None
        names = [shortcut_signal(*combination) for combination in key_combinations(event)]

        def visit(node: Node) -> None:
            for name in names if node is target or not typing else ():
                if node.signals and node.signals.get(name):
                    event.stop()
                    return emit(node, name)

        deliver(event, target, top, visit)
        if not event.is_stopped and not top.dead and event.matches("tab", "shift+tab"):
            self.step(backward="shift" in event.modifiers)
        elif not event.is_stopped:
            emit(self._state.root, "key_unhandled", event)

    def _join(self, event: TextEvent) -> bool:
        """Leave only whole characters in the event. Returns whether there are any."""
        text = self._half + event.text
        self._half = text[-1] if "\ud800" <= text[-1] <= "\udbff" else ""
        event.text = well_formed(text.removesuffix(self._half))
        return bool(event.text)

    def _walk(self, also: Node | None = None) -> list[Node]:
        """The focusable actors that input can reach, in tree order; and `also`, if it is reached."""
        top = self._state.top
        found, stack = [], [top] if takes_input(top) else []
        while stack:
            node = stack.pop()
            if node.owner.focusable or node is also:
                watch(node)
                found.append(node)
            if node.children:
                stack += filter(is_open, reversed(node.children))
        return found

    def _announce(self) -> None:
        emit(self._state.root, "focus_changed", None if self._state.focus is None else self._state.focus.owner)
