"""What the inspector does on the inspected stage: F12, picking, the outline and the debug views.

It has a window of its own, so the scene keeps its size, its tree and its counters.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from renderlist import InvalidValueError, graph
from renderlist.base.help import describe_attributes

from ..actor import Actor
from ..animation.clock import Timer
from ..core.events import Event, KeyPressEvent, PointerEvent, ReleaseEvent
from ..core.signals import Signal
from ..stage import Stage
from .outline import Outline
from .panel import Panel

# Faster than this, nobody could read the numbers, and the inspector would slow down what it measures.
_REFRESH_SECONDS = 0.2


@describe_attributes
class Inspector:
    """A window that shows a stage's actors, their properties and the cost of its frames.

    F12 on the stage opens and closes it. The stage keeps the inspector alive, so you need not.
    """

    def __init__(self, stage: Stage) -> None:
        if not isinstance(stage, Stage):
            raise InvalidValueError(f"an inspector needs a Stage, not {stage!r}")
        self.stage = stage
        """The stage that is inspected."""
        self._panel: Panel | None = None
        self._outline = Outline(stage)
        self._selected: Actor | None = None
        self._hovered: Actor | None = None
        self._picking = False
        #: The debug view that wraps the stage's own frame graph.
        self._wrapper: graph.DebugView | None = None
        self._timer: Timer | None = None
        self._connections: list[tuple[Signal[Any], Callable[..., object]]] = []
        # Unlike a shortcut, `captured` is emitted even while a dialog has a grab.
        stage.captured.connect(self._capture)

    @property
    def panel(self) -> Stage | None:
        """The inspector's own stage, or None while it is closed. It has a window if the inspected stage has one."""
        return None if self._panel is None else self._panel.stage

    @property
    def selected(self) -> Actor | None:
        """The actor whose properties the panel lists, or None."""
        return self._selected if self._selected is not None and self._selected.stage is self.stage else None

    @selected.setter
    def selected(self, actor: Actor | None) -> None:
        self.stage._node.check_usable()
        if actor is not None and not (isinstance(actor, Actor) and actor.stage is self.stage):
            raise InvalidValueError(f"selected must be an actor on the inspected stage, or None, not {actor!r}")
        self._selected = actor
        if self._panel is not None and actor is not None:
            self._panel.reveal(actor)
        self._refresh()

    @property
    def picking(self) -> bool:
        """Whether the pointer outlines the stage's actors and a click selects one. The scene then gets neither."""
        return self._picking

    @picking.setter
    def picking(self, picking: bool) -> None:
        self.stage._node.check_usable()
        self._picking = bool(picking)
        self._hover(None)
        self._refresh()

    @property
    def view(self) -> graph.Debug | None:
        """The debug view in which the stage is drawn, or None for its usual picture."""
        wrapper = self._wrapper
        return graph.Debug(wrapper.kind) if wrapper is not None and self.stage.frame_graph is wrapper else None

    @view.setter
    def view(self, kind: graph.Debug | str | None) -> None:
        self.stage._node.check_usable()
        own = self.stage.frame_graph
        if own is self._wrapper:
            own = own.children[0]
        self._wrapper = None if kind is None else graph.DebugView(kind, own)
        self.stage.frame_graph = self._wrapper or own
        self._refresh()

    def open(self) -> None:
        """Open the inspector's panel, as F12 does. Nothing happens if it is open already."""
        stage = self.stage
        stage._node.check_usable()
        if self._panel is not None:
            return
        self._panel = panel = Panel(self, self._hover)
        panel.stage.captured.connect(self._toggle)
        panel.stage.closed.connect(lambda: self.close() if self._panel is panel else None)
        self._connections = [
            (stage.frame_drawn, self._frame),
            (stage.closed, self.close),
            (stage.destroyed, self.close),
        ]
        for signal, handler in self._connections:
            signal.connect(handler)
        self.selected = self.selected
        if stage.is_shown:
            panel.stage.show()

    def close(self) -> None:
        """Close the panel, and leave the stage as it was."""
        self.stage._node.check_thread()
        panel, self._panel, self._timer = self._panel, None, None
        while self._connections:
            signal, handler = self._connections.pop()
            signal.disconnect(handler)
        if not self.stage.is_destroyed:
            self.view, self.picking = None, False
        if panel is not None:
            panel.stage.destroy()

    def _hover(self, actor: Actor | None) -> None:
        self._hovered = actor
        self._outline.follow(actor)

    def _refresh(self) -> None:
        if self._panel is not None:
            self._panel.refresh()

    def _frame(self) -> None:
        if self._panel is not None:
            self._panel.note_frame()
            self._outline.follow(self._hovered)
            if self._timer is None or not self._timer.is_active:
                self._timer = self._panel.stage.call_later(_REFRESH_SECONDS, self._refresh)

    def _toggle(self, event: Event) -> None:
        if isinstance(event, KeyPressEvent) and event.matches("f12"):
            event.stop()
            if not event.repeat:
                (self.open if self._panel is None else self.close)()

    def _capture(self, event: Event) -> None:
        self._toggle(event)
        if self._picking and isinstance(event, KeyPressEvent) and event.key == "escape":
            event.stop()
            self.picking = False
        elif self._picking and isinstance(event, PointerEvent):
            event.stop()
            self._hover(actor := self.stage.actor_at(*event.window_position))
            if isinstance(event, ReleaseEvent):
                self.picking, self.selected = False, actor
