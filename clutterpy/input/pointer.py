"""A stage's pointer: what it is over, what it pressed, and the actions that follow the press."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from ..core.events import EnterEvent, LeaveEvent, MotionEvent, PointerEvent, PressEvent, ReleaseEvent
from ..core.node import Node
from ..core.signals import invoke, report
from .action import Action
from .interactive import Cursor, Interactive
from .routing import deliver, emit, is_within, path_to, watch

if TYPE_CHECKING:
    from renderlist.graph.lenses import Lens

    from ..actor import Actor
    from .dispatcher import Dispatcher

# Presses count as one multiple click within this many seconds and logical pixels of each other.
_DOUBLE_CLICK_TIME, _DOUBLE_CLICK_DISTANCE = 0.4, 5.0


class Pointer:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        #: None while the pointer is outside the window.
        self.position: tuple[float, float] | None = None
        #: The actors that were told `entered`, from the stage down.
        self.over: dict[Node, None] = {}
        #: The click count of each button that is down.
        self.buttons: dict[str, int] = {}
        #: What the first of those presses hit, which gets all pointer events until the last release.
        self.holder: Node | None = None
        self.contest: list[Action] = []
        self._last_position = 0.0, 0.0
        #: The view that the pointer is over; while a button is down, the one that it went down in.
        self._lens: Lens | None = None
        self._last_press: tuple[float, tuple[float, float], str, int, int] | None = None

    @property
    def cursor(self) -> Cursor:
        nodes = self.holder.lineage() if self.holder is not None else reversed(self.over)
        return next((cursor for node in nodes if (cursor := node.owner.cursor)), Cursor.DEFAULT)

    def handle(self, event: PointerEvent) -> None:
        dispatcher = self._dispatcher
        self._last_position = event.window_position
        self.position = None if isinstance(event, LeaveEvent) else self._last_position
        if isinstance(event, PressEvent) and event.button in self.buttons:
            self.let_go()  # its release was lost
        hit = self.refresh()
        event._look_through(self._lens)
        if isinstance(event, EnterEvent | LeaveEvent) or dispatcher.root.dead:
            return
        top = dispatcher.top
        inside = hit is not None and hit.mirror is top.mirror and is_within(hit, top)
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
            self._deliver(event, target)

    def refresh(self) -> Node | None:
        """Find what is under the pointer, and tell those that it has entered or left."""
        dispatcher, hit = self._dispatcher, None
        if self.position is not None and not dispatcher.root.dead:
            hit = self._pick(*self.position)
        path = [] if hit is None else path_to(hit)
        if (top := dispatcher.top) is not dispatcher.root and top not in path:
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
                if node not in self.over and node.mirror is not None and node.mirror is dispatcher.root.mirror:
                    watch(node)
                    self.over[node] = None
                    self._cross(EnterEvent, node)
            for action in list(self.contest):
                if action._contest is not None:
                    action._pointer_crossed()
            # The handlers may have moved things again.
            dispatcher.stale = True
        return hit

    def check(self) -> None:
        """Cancel what follows a press on an actor that can no longer take input."""
        top = self._dispatcher.top
        for action in list(self.contest):
            if action._host is None or not action._is_usable or not is_within(action._host, top):
                invoke(action.cancel)
        if self.holder is not None and not is_within(self.holder, top):
            # A menu that opens on a press takes the rest of it.
            watch(top)
            self.holder = top if self.holder is self._dispatcher.root else None

    def let_go(self) -> None:
        """Forget the buttons that are down: their releases will not come."""
        self.buttons.clear()
        self.holder = None
        for action in list(self.contest):
            invoke(action.cancel)

    def leave(self) -> None:
        """The window has closed."""
        self.position = None
        self.let_go()
        self.refresh()

    def forget(self, node: Node) -> None:
        later = self._dispatcher.later
        if node in self.over:
            del self.over[node]
            later.append(partial(self._cross, LeaveEvent, node))
        if node is self.holder:
            # The rest of this press belongs to no actor, least of all to one that has come to light.
            self.holder = self._dispatcher.root
        later.extend(action.cancel for action in node.input)

    def _pick(self, x: float, y: float) -> Node | None:
        stage = self._dispatcher.stage
        actor: Actor | None
        if not Interactive._any_reactive:
            actor = stage if 0 <= x < stage.width and 0 <= y < stage.height else None
            lens = next(reversed(stage._lenses((x, y))), None)
        else:
            try:
                actor, lens = next(stage._hits(x, y, True), (None, None))
            except Exception as error:  # from a user's `contains` or layout
                report(error)
                return None
        if not self.buttons:
            self._lens = lens
        elif held := self._lens:  # its camera may have moved
            self._lens = next((each for each in stage._lenses() if each and each.path == held.path), held)
        return None if actor is None else actor._node

    def _cross(self, kind: type[EnterEvent | LeaveEvent], node: Node) -> None:
        if node.signals:
            event = kind(*self._last_position)
            event._look_through(self._lens)
            event.target, event.time = node.owner, self._dispatcher.stage.time
            emit(node, event._signal, event)

    def _deliver(self, event: PointerEvent, target: Node) -> None:
        if target.mirror is not None:
            deliver(event, target, self._dispatcher.top)

    def _press(self, event: PressEvent, target: Node, inside: bool) -> None:
        dispatcher, first, here = self._dispatcher, not self.buttons, event.window_position
        event.click_count = 1
        if self._last_press is not None:
            time, there, button, pressed, count = self._last_press
            near = event.time - time <= _DOUBLE_CLICK_TIME and math.dist(here, there) <= _DOUBLE_CLICK_DISTANCE
            if near and (button, pressed) == (event.button, id(target)):
                event.click_count = count + 1
        self._last_press = event.time, here, event.button, id(target), event.click_count
        self.buttons[event.button] = event.click_count
        watch(target)
        self.holder, top = target, dispatcher.top
        grab = dispatcher.grabs[-1] if dispatcher.grabs else None

        def visit(node: Node) -> None:
            for action in node.input or ():
                if first and action.enabled and action.button == event.button and action._host is node:
                    self._offer(action, event)

        if target.mirror is None:
            return
        if inside or not first:
            deliver(event, target, top, visit, lambda: dispatcher.focus.follow_press(target))
        else:
            deliver(event, target, top)
            if grab is not None and grab.is_active and not event.is_stopped:
                grab.pressed_outside.emit(event)

    def _offer(self, action: Action, event: PressEvent) -> None:
        action._withdraw()
        action._contest = self.contest
        self.contest.append(action)
        follows = False
        try:
            follows = action.on_press(event)
        except Exception as error:
            report(error)
        if not follows:
            action._withdraw()

    def _release(self, event: ReleaseEvent, target: Node) -> None:
        event.click_count = self.buttons.pop(event.button, 1)
        event.target = target.owner
        ending = [action for action in self.contest if action.button == event.button or not self.buttons]
        self._deliver(event, target)
        self._dispatcher.settle()
        for action in ending:
            if action._contest is not None:
                action._releasing = True
                invoke(action.on_release, event)
                action._releasing = False
                action._withdraw()
        if not self.buttons:
            self.holder = None
            self.refresh()
