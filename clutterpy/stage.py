"""The stage: the root actor, and the phases of its frames.

events -> clock -> layout -> record -> plan and draw -> present
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from renderlist import Color, RenderList, RenderOptions, Stats, graph
from renderlist.errors import within
from renderlist.geometry import Array

from .actor import Actor
from .animation.animatable import Timed
from .animation.clock import Clock
from .input.dispatcher import Dispatcher, Receiving
from .mirror import Mirror
from .properties import Property, color, instance_of, string

if TYPE_CHECKING:
    from .backends.headless import Headless
    from .backends.window import Window


class Stage(Actor, Timed, Receiving):
    """The root of a scene. It is headless until it is shown, and makes no GL context until it draws.

    The thread that makes a stage owns it. Leaving a `with` block destroys it.
    """

    __slots__ = ("_clock", "_input", "_mirror", "_output", "_settings", "_window")

    title = Property(string, "clutterpy")
    background_color = Property(color, Color(255, 255, 255))
    scale_factor = Property(
        lambda value, name: within(value, name, 0.01, 64),
        1.0,
        doc="Device pixels to a logical one. Unless set, the screen's.",
    )
    options = Property(instance_of(RenderOptions), RenderOptions())
    frame_graph = Property(instance_of(graph.Node), graph.Node())

    def __init__(self, width: float = 640, height: float = 480, **properties: Any) -> None:
        self._output: Headless | Window | None = None
        self._window: Window | None = None
        self._settings: object = None
        self._clock = Clock()
        self._input = Dispatcher(self)
        self._mirror = Mirror(self)
        super().__init__(**{"width": width, "height": height, "frame_graph": graph.three_pass(), **properties})
        self._mirror.adopt(self._node)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.destroy()

    @property
    def stats(self) -> Stats:
        """What the last frame cost."""
        return Stats() if self._output is None else self._output.renderer.stats

    @property
    def render_list(self) -> RenderList:
        """What the actors have recorded, brought up to date. It is for reading."""
        self._sync()
        return self._mirror.render_list

    @property
    def is_shown(self) -> bool:
        return self._window is not None

    @property
    def needs_frame(self) -> bool:
        """Whether anything has changed since the last frame."""
        mirror, exposed = self._mirror, self._window is not None and self._window.exposed
        return exposed or bool(mirror.dirty) or mirror.render_list.changed or self._settings != self._current_settings()

    def show(self, *, position: tuple[int, int] | None = None, resizable: bool = True, vsync: bool = True) -> None:
        """Open the stage's window. `run` does this, and keeps it up to date; without `run`, call `update`."""
        self._node.check_usable()
        if self._window is None:
            from .backends.window import Window

            self._sync()
            self._window = self._output = Window(
                self, self._mirror.render_list, position=position, resizable=resizable, vsync=vsync
            )

    def hide(self) -> None:
        """Close the window. The stage is headless again."""
        window, self._window = self._window, None
        if window is not None:
            self._output = None
            window.close()

    def update(self) -> bool:
        """Handle the window's events, and draw a frame if one is needed. Returns whether one was."""
        self._node.check_usable()
        if self._window is not None:
            self._window.poll()
        self._catch_up()
        if self._node.dead or not self.needs_frame:
            return False
        self._draw()
        return True

    def advance(self, seconds: float) -> None:
        """Make the calls that were posted, and move the stage's clock on."""
        self._node.check_usable()
        self._input.run_posted()
        if not self._node.dead:
            super().advance(seconds)
            self._catch_up()

    def snapshot(self) -> Array:
        """Draw a frame, and return its device pixels: uint8 (height, width, 4), top row first, straight alpha."""
        self._node.check_usable()
        self._catch_up()
        return self._draw().renderer.read()

    def actor_at(self, x: float, y: float, reactive_only: bool = False) -> Actor | None:
        """The topmost actor at a point, whatever its colour or opacity; the stage if no other; None outside it."""
        self._sync()
        if not (0 <= x < self.width and 0 <= y < self.height):
            return None
        for node, local_x, local_y in self._mirror.actors_at(x, y):
            if (node.owner.reactive or not reactive_only) and node.owner.contains(local_x, local_y):
                return node.owner
        return self

    def queue_redraw(self) -> None:
        """Have the next frame drawn in full."""
        super().queue_redraw()
        self._mirror.render_list.resize(self.width, self.height)

    def destroy(self) -> None:
        if not self._node.dead:
            super().destroy()
            self._clock.close()
            self.hide()
            self._output = None
            len(self._mirror.render_list)  # applies the removal, which lets go of the textures

    def _catch_up(self) -> None:
        """Make the posted calls, and let the pointer and the focus follow the scene."""
        dispatcher = self._input
        dispatcher.run_posted()
        if not self._node.dead and (dispatcher.is_pending or self.needs_frame):
            dispatcher.follow_scene()

    def _current_settings(self) -> object:
        return self.scale_factor, self.background_color, self.options, self.title, self.frame_graph.views()

    def _sync(self) -> None:
        self._node.check_usable()
        render_list = self._mirror.render_list
        if (render_list.width, render_list.height) != (size := (self.width, self.height)):
            render_list.resize(*size)
        self._mirror.flush()

    def _draw(self) -> Headless | Window:
        """Draw and present a frame. What an actor's `paint` raised is raised afterwards."""
        self._sync()
        if self._window is not None:
            self._window.follow_stage()
        if self._output is None:
            from .backends.headless import Headless

            self._output = Headless(self._mirror.render_list)
        output, renderer = self._output, self._output.renderer
        renderer.scale, renderer.background = self.scale_factor, self.background_color
        renderer.options, renderer.frame_graph = self.options, self.frame_graph
        self._settings = self._current_settings()
        try:
            renderer.render()
        finally:
            output.present()
        errors, self._mirror.errors = self._mirror.errors, []
        if errors:
            raise errors[0]
        return output
