"""The stage: the root actor, and the phases of its frames.

clock -> events -> layout -> record -> plan and draw -> present
"""

from __future__ import annotations

import io
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from time import perf_counter
from typing import TYPE_CHECKING, Any, Self

from renderlist import Color, DrawCall, Error, RenderList, RenderOptions, Stats, graph
from renderlist.base.checks import finite, numbers, within
from renderlist.base.choice import Choice
from renderlist.base.geometry import Array
from renderlist.graph.lenses import Lens, lenses

from .actor import Actor
from .animation.animatable import Timed
from .animation.clock import Clock
from .core.properties import Property, color, converted, instance_of, string
from .core.signals import SignalSlot, report
from .images import wait_for_images
from .input.dispatcher import Dispatcher, Receiving
from .sync.scene_sync import Mirror

if TYPE_CHECKING:
    from .backends.headless import Headless
    from .backends.pyglet.window import Window

#: The stage's properties that the renderer draws with, and its names for them. A change to one makes a frame.
_RENDERER_SETTINGS = {
    "scale_factor": "scale",
    "background_color": "background",
    "options": "options",
    "frame_graph": "frame_graph",
    "id": "surface_name",
}
_settings_of = attrgetter(*_RENDERER_SETTINGS, "title")


def _possible_graph(value: Any, name: str) -> graph.Node:
    node = instance_of(graph.Node)(value, name)
    node.views()
    return node


class Theme(Choice):
    LIGHT = "light"
    DARK = "dark"


@dataclass(frozen=True, slots=True)
class Timings:
    """The seconds that each phase of a frame took. A GPU may go on working after `draw`."""

    clock: float = 0.0
    events: float = 0.0
    #: Layout, and recording the actors that changed
    record: float = 0.0
    draw: float = 0.0
    present: float = 0.0

    @property
    def total(self) -> float:
        return self.clock + self.events + self.record + self.draw + self.present


class Stage(Actor, Timed, Receiving):
    """The root of a scene. It is headless until it is shown, and makes no GL context until it draws.

    The thread that makes a stage owns it. Leaving a `with` block destroys it.
    """

    __slots__ = ("_clock", "_frames", "_input", "_mirror", "_output", "_window")

    title = Property(string, "clutterpy")
    background_color = Property(color, Color(255, 255, 255))
    scale_factor = Property(
        lambda value, name: within(value, name, 0.01, 64),
        1.0,
        doc="Device pixels to a logical one. Unless set, the screen's.",
    )
    theme = Property(converted(Theme), Theme.LIGHT, doc="How the widgets on it look.")
    options = Property(instance_of(RenderOptions), RenderOptions())
    frame_graph = Property(_possible_graph, graph.Node())

    #: After each frame, when `stats` and `timings` describe it.
    frame_drawn = SignalSlot[[]]()
    #: The window has closed.
    closed = SignalSlot[[]]()

    def __init__(self, width: float = 640, height: float = 480, **properties: Any) -> None:
        self._output: Headless | Window | None = None
        self._window: Window | None = None
        self._frames = _Frames()
        self._clock = Clock()
        self._input = Dispatcher(self)
        self._mirror = Mirror(self)
        fresh = {"frame_graph": graph.three_pass(), "options": RenderOptions()}
        super().__init__(**{"width": width, "height": height, **fresh, **properties})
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
    def timings(self) -> Timings:
        """How long the last frame took."""
        return Timings(*self._frames.timings)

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
        return exposed or bool(mirror.dirty) or mirror.render_list.changed or self._frames.settings != self._settings()

    def show(self, *, position: tuple[int, int] | None = None, resizable: bool = True, vsync: bool = True) -> None:
        """Open the stage's window. `run` does this, and keeps it up to date; without `run`, call `update`."""
        self._node.check_usable()
        if position is not None:
            x, y = numbers(position, 2, "position")
            position = round(x), round(y)
        if self._window is None:
            from .backends.pyglet.window import Window

            self._sync()
            self._window = self._output = Window(
                self, self._mirror.render_list, position=position, resizable=resizable, vsync=vsync
            )

    def hide(self) -> None:
        """Close the window. The stage is headless again, and its clock stands still."""
        self._node.check_thread()
        if (window := self._window) is not None:
            self._window = self._output = None
            window.close()
            self._input.pointer.leave()
            self._node.emit("closed")

    def update(self) -> bool:
        """Handle events and posted calls, and draw a frame if one is needed. Returns whether it drew."""
        node, began = self._node, perf_counter()
        node.check_usable()
        if self._window is not None:
            self._window.poll()
        self._input.catch_up()
        if node.dead or not self.needs_frame or (self._window is not None and self._window.minimized):
            return False
        self._draw(began)
        return True

    def advance(self, seconds: float) -> None:
        """Make the calls that were posted, and move the stage's clock on."""
        self._node.check_usable()
        seconds = within(seconds, "seconds")
        self._input.run_posted()
        if not self._node.dead:
            self._tick(seconds)
            self._input.catch_up()

    def snapshot(self) -> Array:
        """Draw a frame, and return its device pixels: uint8 (height, width, 4), top row first, straight alpha."""
        began = perf_counter()
        self._node.check_usable()
        self._input.catch_up()
        return self._draw(began, read=True)  # type: ignore[return-value]

    def explain_frame(self) -> list[DrawCall]:
        """Draw a whole frame, and list its draw calls, each with the reason why it is not part of the one before."""
        began = perf_counter()
        self._node.check_usable()
        self._input.catch_up()
        calls: list[DrawCall] = []
        self._draw(began, calls=calls)
        return calls

    def actor_at(self, x: float, y: float, reactive_only: bool = False) -> Actor | None:
        """The topmost actor at a point of the window, however transparent; the stage if no other; None outside it."""
        # A pick applies the pending changes, by which the pointer would have known to look again.
        self._input.stale |= self._input.pointer.position is not None and self.needs_frame
        return next(self._actors_at(finite(x, "x"), finite(y, "y"), reactive_only), None)

    def queue_redraw(self) -> None:
        """Have the next frame drawn in full."""
        super().queue_redraw()
        self._mirror.render_list.resize(self.width, self.height)

    def destroy(self) -> None:
        if not self._node.dead:
            self._node.check_usable()
            self.hide()
        if not self._node.dead:
            super().destroy()
            self._clock.close()
            self._input.close()
            self._output = None
            len(self._mirror.render_list)  # applies the removal, which lets go of the textures

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        """The picture that Jupyter shows, and its size in logical pixels."""
        from PIL import Image

        if self._node.dead or not (self.width and self.height):
            return None
        wait_for_images(self)
        Image.fromarray(self.snapshot()).save(buffer := io.BytesIO(), "PNG")
        return buffer.getvalue(), {"width": round(self.width), "height": round(self.height)}

    def _actors_at(self, x: float, y: float, reactive_only: bool) -> Iterator[Actor]:
        """The actors at a point of the window, topmost first, ending with the stage."""
        return (actor for actor, _ in self._hits(x, y, reactive_only))

    def _hits(self, x: float, y: float, reactive_only: bool) -> Iterator[tuple[Actor, Lens | None]]:
        """As `_actors_at`, each with the view that shows it. Every pick comes through here."""
        self._sync()
        if not (0 <= x < self.width and 0 <= y < self.height):
            return
        seen, lens = {self._node}, None
        for lens in self._lenses((x, y)):
            point, layers = ((x, y), ()) if lens is None else (lens.to_stage(x, y), lens.layers)
            for node, local_x, local_y in self._mirror.actors_at(*point, reactive_only, layers):
                actor = node.owner
                if node not in seen and (actor.reactive or not reactive_only) and actor.contains(local_x, local_y):
                    seen.add(node)
                    yield actor, lens
        # Bare stage belongs to the lowest view: the world, and not what is laid over it.
        yield self, lens

    def _lenses(self, point: tuple[float, float] | None = None) -> Sequence[Lens | None]:
        """The views of the frame graph, or those at a point, topmost first. None is the stage as it is."""
        try:
            schedule = self.frame_graph._schedule()
        except graph.GraphError:  # the frame reports it
            return (None,)
        if schedule.is_direct:
            return (None,)
        return lenses(schedule, self.id, (self.width, self.height), self.scale_factor, point)

    def _tick(self, seconds: float) -> None:
        began = perf_counter()
        super().advance(seconds)
        self._frames.clock = perf_counter() - began

    def _settings(self) -> object:
        try:
            return _settings_of(self), self.frame_graph.views()
        except graph.GraphError as error:  # it was edited in place; the frame will raise this
            return _settings_of(self), str(error)

    def _sync(self) -> None:
        self._node.check_usable()
        render_list = self._mirror.render_list
        if (render_list.width, render_list.height) != (size := (self.width, self.height)):
            render_list.resize(*size)
        self._mirror.flush()

    def _draw(self, began: float, read: bool = False, calls: list[DrawCall] | None = None) -> Array | None:
        """Draw and present a frame. What an actor's `paint` raised is raised afterwards."""
        frames, handled = self._frames, perf_counter()
        self._sync()
        recorded = perf_counter()
        if self._window is not None:
            self._window.follow_stage()
        if self._output is None:
            from .backends.headless import Headless

            self._output = Headless(self._mirror.render_list)
        output, renderer = self._output, self._output.renderer
        frames.settings = self._settings()
        for ours, theirs in _RENDERER_SETTINGS.items():
            setattr(renderer, theirs, getattr(self, ours))
        try:
            if calls is None:
                renderer.render()
            else:
                calls += renderer.explain()
        finally:
            drawn = perf_counter()
            output.present()
        renderer.stats.actors_laid_out, frames.laid_out = self._mirror.laid_out - frames.laid_out, self._mirror.laid_out
        self._mirror.follow_hints()
        frames.timings = frames.clock, handled - began, recorded - handled, drawn - recorded, perf_counter() - drawn
        frames.clock = 0.0
        errors, self._mirror.errors = self._mirror.errors, []
        pixels = renderer.read() if read and not errors else None
        self._node.emit("frame_drawn")
        if errors:
            for error in errors[1:]:
                if _fault(error) != _fault(errors[0]):
                    self._report_once(error)
            raise errors[0]
        return pixels

    def _report_once(self, error: Exception) -> None:
        """Report an error of a frame, which is likely to come again in the next."""
        if (fault := _fault(error)) not in self._frames.reported:
            self._frames.reported.add(fault)
            report(error)


class _Frames:
    """What a stage remembers from one frame to the next."""

    __slots__ = ("clock", "laid_out", "reported", "settings", "timings")

    def __init__(self) -> None:
        self.settings: object = None
        self.clock, self.laid_out = 0.0, 0
        self.timings: tuple[float, ...] = ()
        self.reported: set[object] = set()


def _fault(error: Exception) -> object:
    """What makes two errors the same one: where they were raised, and for a shader or the like, the message."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return type(error), tuple(places[-1:]), str(error) if isinstance(error, Error) else None
