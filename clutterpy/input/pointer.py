"""One mouse, pen or finger: what it is over, what it pressed, and the actions that follow the press."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from renderlist.graph.lenses import Lens

from ..core.events import (
    CancelEvent,
    Cursor,
    EnterEvent,
    LeaveEvent,
    MotionEvent,
    PointerEvent,
    PointerKind,
    PressEvent,
    ReleaseEvent,
    ScrollEvent,
    set_lens,
    signal_for,
)
from ..core.node import Node
from ..core.signals import invoke, report
from .action import Action
from .focus import Focus
from .grab import Grab
from .interactive import Interactive, actions_of
from .routing import deliver, emit, is_within, path_to, watch
from .state import InputState, PointerKey

# Presses count as one multiple click within this many seconds and logical pixels of each other.
_DOUBLE_CLICK_TIME, _DOUBLE_CLICK_DISTANCE = 0.4, 5.0
_DOUBLE_TAP_DISTANCE = 24.0


class Pointer:
    def __init__(
        self, key: PointerKey, state: InputState, focus: Focus, grabs: list[Grab], settle: Callable[[], None]
    ) -> None:
        """`settle` takes input away from the actors that can no longer have it."""
        self._state, self._focus, self._grabs, self._settle = state, focus, grabs, settle
        self.key, self.is_finger = key, key[0] is PointerKind.TOUCH
        #: The actors that it is over, from the stage down.
        self.over: dict[Node, None] = {}
        state.under[key] = self.over
        #: None while the pointer is outside the window.
        self.position: tuple[float, float] | None = None
        #: The click count of each button that is down.
        self.buttons: dict[str, int] = {}
        #: What the first of those presses hit, which gets all pointer events until the last release.
        self.holder: Node | None = None
        self.contest: list[Action] = []
        self._last_position = 0.0, 0.0
        #: The view that the pointer is over; while a button is down, the one that it went down in.
        self._lens: Lens | None = None

    @property
    def cursor(self) -> Cursor:
        nodes = self.holder.lineage() if self.holder is not None else reversed(self.over)
        return next((cursor for node in nodes if (cursor := node.owner.cursor)), Cursor.DEFAULT)

    def handle(self, event: PointerEvent) -> None:
        state = self._state
        if isinstance(event, CancelEvent):
            return self._cancel(event)
        self._last_position = event.window_position
        self.position = None if isinstance(event, LeaveEvent) else self._last_position
        if isinstance(event, PressEvent) and event.button in self.buttons:
            self.let_go()  # its release was lost
        hit = self.refresh()
        set_lens(event, self._lens)
        if isinstance(event, EnterEvent | LeaveEvent) or state.root.dead:
            return
        top = state.top
        inside = hit is not None and hit.host is top.host and is_within(hit, top)
        target = self.holder or (hit if hit is not None and inside else top)
        if isinstance(event, PressEvent):
            self._press(event, target, inside)
        elif isinstance(event, ReleaseEvent):
            self._release(event, target)
        else:
            if isinstance(event, MotionEvent):
                event.buttons, event.target = frozenset(self.buttons), target.owner
                for action in list(self.contest):
                    if action._contest is not None:
                        invoke(action.on_motion, event)
            elif event.modifiers and isinstance(event, ScrollEvent) and target.host is not None:
                return deliver(event, target, top, arrive=lambda: self._offer_wheel(event, target))
            self._deliver(event, target)

    def refresh(self) -> Node | None:
        """Find what is under the pointer, and tell those that it has entered or left."""
        state, hit = self._state, None
        if self.position is not None and not state.root.dead:
            hit = self._pick(*self.position)
        path = [] if hit is None else path_to(hit)
        if (top := state.top) is not state.root and top not in path:
            path = path[:1]
        if self.holder is not None:
            held = set(self.holder.lineage())
            path = [node for node in path if node in held]
        if path != list(self.over):
            staying = set(path)
            for node in reversed(list(self.over)):
                if node not in staying and node in self.over:
                    del self.over[node]
                    self._cross(LeaveEvent, node)
            for node in path:
                if node not in self.over and node.host is not None and node.host is state.root.host:
                    watch(node)
                    self.over[node] = None
                    self._cross(EnterEvent, node)
            for action in list(self.contest):
                if action._contest is not None:
                    action._pointer_crossed()
            # The handlers may have moved things again.
            state.stale = True
        return hit

    def check(self) -> None:
        """Cancel what follows a press on an actor that can no longer take input."""
        top = self._state.top
        for action in list(self.contest):
            if action._host is None or not action._is_usable or not is_within(action._host, top):
                invoke(action.cancel)
        if self.holder is not None and not is_within(self.holder, top):
            # A menu that opens on a press takes the rest of it.
            watch(top)
            self.holder = top if self.holder is self._state.root else None

    def offer(self, action: Action, event: PressEvent) -> None:
        """Let an action follow this press, if it wants to."""
        action._contest, action._over = self.contest, self.over
        self.contest.append(action)
        follows = False
        try:
            follows = action.on_press(event)
        except Exception as error:
            report(error)
        if not follows:
            action._withdraw()

    def let_go(self) -> None:
        """Forget the buttons that are down: their releases will not come."""
        self.buttons.clear()
        self.holder = None
        for action in list(self.contest):
            invoke(action.cancel)

    def end_click_series(self) -> None:
        """Have the next press count as a first click, however soon it comes."""
        self._state.last_press.clear()

    def leave(self) -> None:
        """The window has closed, or the finger has lifted."""
        self.position = None
        self.let_go()
        self.refresh()

    def forget(self, node: Node) -> None:
        later = self._state.later
        if node in self.over:
            del self.over[node]
            if not self._is_hovered_by_another(node):
                later.append(partial(self._cross, LeaveEvent, node))
        if node is self.holder:
            # The rest of this press belongs to no actor, least of all to one that the removal uncovered.
            self.holder = self._state.root

    def _pick(self, x: float, y: float) -> Node | None:
        state, node = self._state, None
        if not Interactive._any_reactive:
            if 0 <= x < state.host.stage.width and 0 <= y < state.host.stage.height:
                node = state.root
            lens = next(reversed(state.picker.lenses((x, y))), None)
        else:
            try:
                node, lens = next(state.picker.hits(x, y, True), (None, None))
            except Exception as error:  # from a user's `contains` or layout
                report(error)
                return None
        if not self.buttons:
            self._lens = lens
        elif held := self._lens:  # its camera may have moved
            self._lens = next((each for each in state.picker.lenses() if each and each.path == held.path), held)
        return node

    def _cross(self, kind: type[EnterEvent | LeaveEvent], node: Node) -> None:
        """A finger does not hover, so it lights nothing up, and leaves nothing lit."""
        if (node.signals or node.owner._own_handlers) and not self.is_finger:
            if len(self._state.under) > 1 and self._is_hovered_by_another(node):
                return
            event = kind(*self._last_position, pointer_kind=self.key[0], pointer_id=self.key[1])
            set_lens(event, self._lens)
            event.target, event.time = node.owner, self._state.host.now()
            emit(node, signal_for(event), event)

    def _is_hovered_by_another(self, node: Node) -> bool:
        others = (nodes for key, nodes in self._state.under.items() if key != self.key and key[0] != "touch")
        return any(node in nodes for nodes in others)

    def _deliver(self, event: PointerEvent, target: Node) -> None:
        if target.host is not None:
            deliver(event, target, self._state.top)

    def _press(self, event: PressEvent, target: Node, inside: bool) -> None:
        state, first, here = self._state, not self.buttons, event.window_position
        if first and self.contest:  # an interrupt left them
            self.let_go()
        event.click_count, top = 1, state.top
        if event.pointer_kind in state.last_press:
            time, there, button, pressed, earlier_top, count = state.last_press[event.pointer_kind]
            reach = _DOUBLE_TAP_DISTANCE if self.is_finger else _DOUBLE_CLICK_DISTANCE
            near = event.time - time <= _DOUBLE_CLICK_TIME and math.dist(here, there) <= reach
            # A pop-up must be able to tell the second half of the double click that opened it.
            same = pressed == id(target) or (top is not state.root and (not inside or earlier_top != id(top)))
            if near and same and button == event.button:
                event.click_count = count + 1
        state.last_press[event.pointer_kind] = event.time, here, event.button, id(target), id(top), event.click_count
        self.buttons[event.button] = event.click_count
        watch(target)
        self.holder = target
        grab = self._grabs[-1] if self._grabs else None
        # A second finger on a button must not click what lies round it, nor one in a list scroll the page.
        busy: set[type[Action]] = set()

        def visit(node: Node) -> None:
            for action in actions_of(node):
                if first and action.enabled and action.button == event.button and action._host is node:
                    if type(action) not in busy and (follower := action._follower()):
                        self.offer(follower, event)
                    else:
                        busy.add(type(action))

        if target.host is None:
            return
        if inside or not first:
            deliver(event, target, top, visit, lambda: self._focus.follow_press(target, self.is_finger))
        else:
            deliver(event, target, top)
            if grab is not None and grab.is_active and not event.is_stopped:
                grab.pressed_outside.emit(event)

    def _cancel(self, event: CancelEvent) -> None:
        holder = self.holder
        set_lens(event, self._lens)
        self.let_go()
        if holder is not None:
            self._deliver(event, holder)
        self.refresh()

    def _offer_wheel(self, event: ScrollEvent, target: Node) -> None:
        """This comes before the handlers, since a scroll view would take the wheel from a pinch on or round it."""
        for node in reversed(path_to(target)):
            for action in node.input or ():
                if not event.is_stopped and action.enabled and action._host is node and self._state.accepts(node):
                    invoke(action._on_wheel, event)

    def _release(self, event: ReleaseEvent, target: Node) -> None:
        event.click_count = self.buttons.pop(event.button, 1)
        event.target = target.owner
        ending = [action for action in self.contest if action.button == event.button or not self.buttons]
        self._deliver(event, target)
        self._settle()
        for action in ending:
            if action._contest is not None:
                action._releasing = True
                try:
                    invoke(action.on_release, event)
                finally:
                    action._releasing = False
                action._withdraw()
        if not self.buttons:
            self.holder = None
            if not self.is_finger:
                self.refresh()
