"""The phases of a stage's frame:

    clock -> events -> style -> layout -> record -> draw -> present

Style and layout repeat until they settle, and again if hover or a paint then changes something. So a change made in
any handler is either in the frame or leaves `is_needed` true. After an interrupt, the next frame starts afresh.
"""

from __future__ import annotations

import traceback
from dataclasses import dataclass
from operator import attrgetter
from time import perf_counter
from typing import TYPE_CHECKING

from renderlist import Color, DrawCall, Error, RenderList, graph
from renderlist.base.fields import HashedByFields
from renderlist.base.geometry import Array
from renderlist.base.help import describe_attributes
from renderlist.scene.drafts import REST

from .animation.clock import Clock
from .core.node import Host
from .core.signals import memory_errors, report
from .input.dispatcher import Dispatcher
from .layout.engine import start_easing
from .sync.scene_sync import SceneSync
from .sync.settling import run_deferred

if TYPE_CHECKING:
    from .backends.headless import Headless
    from .backends.overlay import Guest
    from .backends.window import Window

#: The stage's properties that the renderer draws with, and its names for them. A change to one makes a frame.
_RENDERER_SETTINGS = {
    "scale_factor": "scale",
    "background_color": "background",
    "options": "options",
    "frame_graph": "frame_graph",
    "id": "surface_name",
}
_settings_of = attrgetter(*_RENDERER_SETTINGS, "title")


@describe_attributes
@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Timings(HashedByFields):
    """The seconds that each phase of a frame took. A GPU may go on working after `draw`."""

    clock: float = 0.0
    """The seconds spent on timers and animations."""
    events: float = 0.0
    """The seconds spent on input and on posted calls."""
    record: float = 0.0
    """The seconds spent on style and layout, and on painting the actors that changed."""
    draw: float = 0.0
    """The seconds spent on planning the frame and handing it to OpenGL."""
    present: float = 0.0
    """The seconds spent on showing the frame in the window, which may include a wait for the screen."""

    @property
    def total(self) -> float:
        """The seconds of all the phases together."""
        return self.clock + self.events + self.record + self.draw + self.present


class Frames:
    """Runs the frames of one stage. As a context manager, it has the stage rebuilt if the block is interrupted."""

    def __init__(self, host: Host) -> None:
        self._host, self._clock = host, host.service(Clock)
        self._sync, self._input = host.service(SceneSync), host.service(Dispatcher)
        self.output: Headless | Window | Guest | None = None
        self.window: Window | None = None
        #: The fields of `Timings`.
        self.timings: tuple[float, ...] = ()
        self._clock_time = 0.0
        #: The time on the stage's clock since a frame last showed a change.
        self._still_for = 0.0
        #: Whether hover's handlers were still changing the picture when the last frame was drawn.
        self._hover_is_restless = False
        self._drawn_with: object = None
        #: Faults, as `_fault` gives them: those that were logged, those for which the stage was ever rebuilt, and
        #: those for which it was rebuilt after the last frame.
        self._reported: set[object] = set()
        self._retried: set[object] = set()
        self._retrying: set[object] = set()

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not None and not issubclass(kind, Exception):
            self._sync.request_rebuild()

    @property
    def is_needed(self) -> bool:
        return self._has_changes or (self.window is not None and self.window.renderer.has_drafts)

    @property
    def _has_changes(self) -> bool:
        return (
            self._sync.is_pending
            or (self.window is not None and self.window.platform.exposed)
            or self._hover_is_restless
            or bool(self._input.state.later)
            or self._drawn_with != self._settings()
        )

    def tick(self, seconds: float) -> None:
        """The clock phase."""
        began = perf_counter()
        self._host.root.check_usable()
        try:
            start_easing(self._host)
            self._clock.advance(seconds)
        except Error:
            raise
        except BaseException:
            self._sync.request_rebuild()
            raise
        self._clock_time = perf_counter() - began
        self._still_for += seconds

    def follow_input(self) -> None:
        """The end of the events phase: make the posted calls, and have hover and focus follow what has changed."""
        host, dispatcher = self._host, self._input
        if dispatcher.posted:
            dispatcher.run_posted()
        if host.deferred:
            run_deferred(host)
        if not host.root.dead and (
            dispatcher.state.stale or dispatcher.state.later or (dispatcher.is_involved and self._has_changes)
        ):
            dispatcher.follow_scene()
            self._hover_is_restless = dispatcher.is_restless and self._sync.is_pending
        if self.window is not None and dispatcher.pointer.position is not None:
            self.window.show_cursor(dispatcher.pointer.cursor)

    def draw(self, began: float, read: bool = False, calls: list[DrawCall] | None = None) -> Array | None:
        """The phases from style on. What an actor's `paint` raised is raised afterwards."""
        host, handled = self._host, perf_counter()
        self._record()
        recorded = perf_counter()
        drawn = self._render(calls, self._may_draft() and not read)
        assert self.output is not None
        renderer = self.output.renderer
        stats = renderer.stats
        while host.counts:
            setattr(stats, *host.counts.popitem())
        self._sync.apply_static_demotions()
        self.timings = self._clock_time, handled - began, recorded - handled, drawn - recorded, perf_counter() - drawn
        self._clock_time = 0.0
        errors = self._take_errors()
        pixels = renderer.read() if read and not errors else None
        host.root.emit("frame_drawn")
        # Left for the next frame to find, a handler's `MemoryError` would have that one drawn before the rebuild.
        if memory_errors and (fault := _fault(memory_errors.pop())) not in self._retried and not host.root.dead:
            self._retried.add(fault)
            self._sync.request_rebuild()
        self._raise_first(errors)
        return pixels

    def picture_of(self, render_list: RenderList, scale: float, background: Color) -> Array:
        """Draw another list, in the context that drew the last frame."""
        from .backends.headless import picture_of

        assert self.output is not None
        return picture_of(render_list, self.output.renderer, scale, background)

    def report_once(self, error: Exception) -> None:
        """Report an error of a frame, which is likely to come again in the next."""
        if (fault := _fault(error)) not in self._reported:
            self._reported.add(fault)
            report(error)

    def _record(self) -> None:
        root, dispatcher = self._host.root, self._input
        root.check_usable()
        self._sync.flush()
        if dispatcher.is_involved or dispatcher.state.later:
            # Layout's handlers may have hidden or removed what has the focus or a grab.
            dispatcher.settle()
            if dispatcher.state.stale and not dispatcher.is_restless:
                dispatcher.follow_scene()
            if not root.dead and self._sync.has_new_work:
                self._sync.flush()

    def _may_draft(self) -> bool:
        """The renderer goes by real time. A program that moves the stage's clock by hand gets its rest too."""
        if self.window is None:
            return False
        if self._host.render_list.changed:
            self._still_for = 0.0
        return self._still_for < REST

    def _render(self, calls: list[DrawCall] | None, draft: bool) -> float:
        """Draw and present. Returns the time between the two."""
        host = self._host
        if self.window is not None:
            self.window.follow_stage()
        if self.output is None:
            from .backends.headless import Headless

            self.output = Headless(host.render_list)
        elif self.output.renderer.render_list is not host.render_list:
            self.output.use(host.render_list)
        output, renderer = self.output, self.output.renderer
        self._drawn_with = self._settings()
        for ours, theirs in _RENDERER_SETTINGS.items():
            setattr(renderer, theirs, getattr(host.stage, ours))
        try:
            if calls is None:
                renderer.render(draft=draft)
            else:
                calls += renderer.explain()
        except Exception as error:
            if renderer.finished and not isinstance(error, MemoryError):  # without what failed, such as a shader
                output.present()
            else:
                self._sync.request_rebuild()
            if host.suspect_errors:  # these came first, and are the likely cause
                self._raise_first(self._take_errors())
            raise
        drawn = perf_counter()
        output.present()
        return drawn

    def _take_errors(self) -> list[Exception]:
        """The frame's errors.

        An error that may have left the toolkit's work half done earns one rebuild. If it comes again in that frame,
        it was no accident, and has been raised already.
        """
        host = self._host
        if memory_errors:
            host.suspect_errors.append(memory_errors.pop())
        if not (host.errors or host.suspect_errors or self._retrying):
            return []
        errors = [error for error in host.errors if _fault(error) not in self._retrying]
        suspects = {_fault(error) for error in host.suspect_errors} - self._retried
        self._retrying = {*map(_fault, errors)} if suspects else set()
        self._retried |= suspects
        host.errors, host.suspect_errors = [], []
        if suspects:
            self._sync.request_rebuild()
        return errors

    def _raise_first(self, errors: list[Exception]) -> None:
        for error in errors[1:]:
            if _fault(error) != _fault(errors[0]):
                self.report_once(error)
        if errors:
            raise errors[0]

    def _settings(self) -> object:
        stage = self._host.stage
        try:
            return _settings_of(stage), stage.frame_graph.views()
        except graph.GraphError as error:  # it was edited in place; the frame will raise this
            return _settings_of(stage), str(error)


def _fault(error: Exception) -> object:
    """What makes two errors the same one: where they were raised, and for a shader or the like, the message."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return type(error), tuple(places[-1:]), str(error) if isinstance(error, Error) else None
