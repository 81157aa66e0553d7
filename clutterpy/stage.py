"""The stage: the root actor. `frames` runs its frames."""

from __future__ import annotations

import io
import os
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Self, Unpack

from renderlist import Color, DrawCall, RenderList, RenderOptions, Stats, graph, toolkit
from renderlist.base.checks import finite, within
from renderlist.base.geometry import Array

from .actor import Actor
from .animation.animatable import Timed
from .animation.clock import Clock
from .animation.scheduler import Scheduler
from .core.checks import between, color, instance_of, string
from .core.node import Host
from .core.observable import Bindable
from .core.properties import Property, with_defaults
from .core.signals import SignalSlot
from .frames import Frames, Timings
from .input.dispatcher import Dispatcher
from .input.receiving import Receiving
from .sync.batched_animation import BatchedAnimation
from .sync.picking import Picker
from .sync.scene_sync import SceneSync
from .window.properties import Theme, Windowed

__all__ = ["Stage", "Theme", "Timings"]


def _options_changed(stage: Stage) -> None:
    host = stage._stage_host
    was_batching, host.options = host.options.batched_animation, stage.options
    if was_batching != host.options.batched_animation:
        stage._clock.scheduler.reset()


def _possible_graph(value: graph.Node, name: str) -> graph.Node:
    node = instance_of(graph.Node)(value, name)
    node.views()
    return node


class Stage(Actor, Timed, Windowed, Receiving):
    """The root actor of a scene. It is drawn in a window once it is shown, and until then with no display.

    It makes no GL context until it draws. The thread that makes a stage owns it. Leaving a `with` block destroys it.
    """

    __slots__ = ("_clock", "_desktop_is_dark", "_frames", "_input", "_stage_host", "_sync")

    _frames: Frames

    title = Property(string, "clutterpy")
    """The text in the window's title bar."""
    background_color = Property(color, Color(255, 255, 255))
    """The colour that fills the stage behind everything on it."""
    scale_factor = Property(between(0.01, 64), 1.0)
    """The number of device pixels to a logical one. Unless it is set, a window takes that of its screen."""
    options = Property(instance_of(RenderOptions), RenderOptions(), on_change=_options_changed)
    """The switches of the renderer's optimisations. To change one, assign a copy made by `dataclasses.replace`."""
    frame_graph = Property(_possible_graph, graph.Node())
    """The tree of nodes that says which passes and views make up a frame. A stage starts with `graph.adaptive()`."""

    frame_drawn = SignalSlot[[]]()
    """Emitted after each frame, when `stats` and `timings` describe it."""

    def __init__(
        self, width: Bindable[float] = 640, height: Bindable[float] = 480, **properties: Unpack[StageKeywords]
    ) -> None:
        self._desktop_is_dark = False
        self._stage_host = host = Host(self)
        self._clock = clock = Clock(lambda clock: Scheduler(clock, BatchedAnimation(host)))
        host.now = partial(getattr, clock, "now")
        self._sync = SceneSync(host)
        picker = Picker(host, self._sync)
        self._input = Dispatcher(host, picker)
        host.provide(clock, self._sync, picker, self._input, self._input.state)
        self._frames = Frames(host)
        host.provide(self._frames)
        super().__init__(
            **with_defaults(
                properties, width=width, height=height, frame_graph=graph.adaptive(), options=RenderOptions()
            )
        )
        self._sync.adopt_root()

    def __enter__(self) -> Self:
        """Return the stage, which is destroyed when the `with` block ends."""
        return self

    def __exit__(self, *exception: object) -> None:
        self.destroy()

    @property
    def stats(self) -> Stats:
        """The counters of the work that the last frame took, such as draw calls and pixels redrawn."""
        return Stats() if self._frames.output is None else self._frames.output.renderer.stats

    @property
    def timings(self) -> Timings:
        """How long each phase of the last frame took."""
        return Timings(*self._frames.timings)

    @property
    def render_list(self) -> RenderList:
        """The drawing commands that the actors have recorded, brought up to date. Do not change it."""
        self._node.check_usable()
        self._sync.flush()
        return self._stage_host.render_list

    @property
    def needs_frame(self) -> bool:
        """Whether anything has changed since the last frame."""
        return self._frames.is_needed

    def update(self) -> bool:
        """Handle events and posted calls, and draw a frame if one is needed. Returns whether it drew."""
        node, frames, began = self._node, self._frames, perf_counter()
        node.check_usable()
        with frames:
            if frames.window is not None:
                frames.window.poll()
            frames.follow_input()
            if node.dead or not self.needs_frame or (frames.window is not None and frames.window.platform.minimized):
                return False
            frames.draw(began)
        return True

    def advance(self, seconds: float) -> None:
        """Make the calls that were posted, and move the clock on by `seconds`, running timers and animations."""
        self._node.check_usable()
        seconds = within(seconds, "seconds")
        with self._frames:
            self._input.run_posted()
            if not self._node.dead:
                self._frames.tick(seconds)
                self._frames.follow_input()

    def snapshot(self) -> Array:
        """Draw a frame, and return its device pixels: uint8 (height, width, 4), top row first, straight alpha."""
        return self._draw(read=True)  # type: ignore[return-value]

    def to_svg(self, path: str | os.PathLike[str] | None = None) -> str:
        """What the stage shows, as the text of an SVG file, which is also written to `path` if that is given.

        Shapes stay vectors and text stays text. What has no vector form, such as an effect, is an embedded picture.
        """
        from renderlist.base.writing import write_atomically

        from .vector.export import stage_svg

        self._node.check_usable()
        text = stage_svg(self, self._stage_host, self._frames.picture_of)
        if path is not None:
            write_atomically(path, text.encode())
        return text

    def explain_frame(self) -> list[DrawCall]:
        """Draw a whole frame, and list its draw calls, each with the reason why it is not part of the one before."""
        calls: list[DrawCall] = []
        self._draw(calls=calls)
        return calls

    def actor_at(self, x: float, y: float, reactive_only: bool = False) -> Actor | None:
        """Return the topmost actor at a point of the window, however transparent it is.

        That is the stage if no other is there, and None outside the stage. `reactive_only` skips actors that are not
        `reactive`.
        """
        # A pick applies the pending changes, so hover must be checked even if no frame is needed afterwards.
        self._input.state.stale |= self._input.pointer.position is not None and self.needs_frame
        hits = self._stage_host.service(Picker).hits(finite(x, "x"), finite(y, "y"), reactive_only)
        return next((node.owner for node, _ in hits), None)

    def queue_redraw(self) -> None:
        """Have the next frame drawn in full."""
        super().queue_redraw()
        self._stage_host.render_list.resize(self.width, self.height)

    def destroy(self) -> None:
        """Close the window, cancel all timers and animations, and destroy every actor on the stage."""
        if not self._node.dead:
            self._node.check_usable()
            self.hide()
        if not self._node.dead:
            super().destroy()
            self._clock.close()
            self._input.close()
            self._frames.output = None
            toolkit.apply_edits(self._stage_host.render_list)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        """The picture that Jupyter shows, and its size in logical pixels."""
        from PIL import Image

        from .images import wait_for_images

        if self._node.dead or not (self.width and self.height):
            return None
        wait_for_images(self)
        Image.fromarray(self.snapshot()).save(buffer := io.BytesIO(), "PNG")
        return buffer.getvalue(), {"width": round(self.width), "height": round(self.height)}

    def _draw(self, read: bool = False, calls: list[DrawCall] | None = None) -> Array | None:
        began = perf_counter()
        self._node.check_usable()
        with self._frames:
            self._frames.follow_input()
            return self._frames.draw(began, read, calls)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from os import PathLike

    from renderlist import Static, Texture
    from renderlist.graph.node import Node

    from .effects.decorated import DecoratedKeywords
    from .input.interactive import InteractiveKeywords
    from .layout.manager import LayoutManager
    from .layout.placeable import PlaceableKeywords

    class StageKeywords(DecoratedKeywords, PlaceableKeywords, InteractiveKeywords, total=False):
        fullscreen: Bindable[bool]
        maximized: Bindable[bool]
        minimized: Bindable[bool]
        resizable: Bindable[bool]
        decorated: Bindable[bool]
        position: Bindable[Sequence[float] | None]
        minimum_size: Bindable[Sequence[float] | str | None]
        maximum_size: Bindable[Sequence[float] | str | None]
        icon: Bindable[str | PathLike[str] | bytes | Array | Texture | None]
        owner: Bindable[Stage | None]
        modal: Bindable[bool]
        theme: Bindable[Theme | str]
        layout: Bindable[LayoutManager | None]
        id: Bindable[str | None]
        visible: Bindable[bool]
        pivot: Bindable[Sequence[float]]
        pivot_z: Bindable[float]
        scale_x: Bindable[float]
        scale_y: Bindable[float]
        rotation_x: Bindable[float]
        rotation_y: Bindable[float]
        rotation_z: Bindable[float]
        translation_x: Bindable[float]
        translation_y: Bindable[float]
        translation_z: Bindable[float]
        z: Bindable[float]
        layers: Bindable[str | Iterable[str]]
        static: Bindable[Static | str]
        title: Bindable[str]
        scale_factor: Bindable[float]
        options: Bindable[RenderOptions]
        frame_graph: Bindable[Node]
        clipboard: str
        children: Iterable[Actor]
else:
    StageKeywords = dict
