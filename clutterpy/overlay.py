"""A stage inside another program's window, loop and GL context."""

from __future__ import annotations

from collections.abc import Sequence
from time import perf_counter

from renderlist import InvalidValueError, UsageError
from renderlist.base.checks import numbers
from renderlist.base.color import TRANSPARENT
from renderlist.base.help import describe_attributes

from .backends.overlay import Guest
from .core.events import Cursor, Event, KeyEvent, PointerEvent, PressEvent
from .core.node import host_of
from .frames import Frames
from .input.dispatcher import Dispatcher
from .stage import Stage


@describe_attributes
class Overlay:
    """Draws a stage in the GL context that is current, and leaves that context's state as it found it.

    A stage that was given no `background_color` becomes transparent. With `resize`, it follows the viewport's size.
    """

    def __init__(self, stage: Stage, *, resize: bool = True) -> None:
        if not isinstance(stage, Stage):
            raise InvalidValueError(f"an overlay needs a Stage, not {stage!r}")
        stage._node.check_usable()
        self.stage = stage
        """The stage that is drawn."""
        self.resize = resize
        """Whether `draw` gives the stage the size of the viewport."""
        self._frames, self._input = host_of(stage).service(Frames), host_of(stage).service(Dispatcher)
        self._drawn_at: float | None = None
        if not _has_own_background(stage):
            stage.background_color = TRANSPARENT

    @property
    def cursor(self) -> Cursor:
        """The mouse cursor that the stage asks for, which the host program should show."""
        return self._input.pointer.cursor

    def dispatch(self, event: Event) -> bool:
        """Give the stage one of the host's events. Returns whether it was the stage's, and so not the host's too.

        A press that is the host's takes the key focus off the stage, so that keys go to the host again.
        """
        stage = self.stage
        is_confined, is_typing = bool(self._input.grabs), isinstance(event, KeyEvent) and stage.text_input is not None
        if stage.dispatch(event) or stage.is_destroyed or is_confined or is_typing:
            return True
        if not isinstance(event, PointerEvent):
            return False
        is_ours = event.target is not None and event.target is not stage
        if isinstance(event, PressEvent) and not is_ours and not self._input.grabs:
            stage.key_focus = None
        return is_ours

    def draw(
        self,
        seconds: float | None = None,
        *,
        framebuffer: int | None = None,
        texture: int | None = None,
        viewport: Sequence[int] | None = None,
        blend: bool = True,
    ) -> None:
        """Move the stage's clock on, by default by the time since the last call, and draw it over the host's picture.

        The other arguments are those of `renderlist.gl.Overlay.composite`.
        """
        stage, now = self.stage, perf_counter()
        stage._node.check_usable()
        if stage.is_shown:
            raise UsageError("a stage that has a window cannot be an overlay; hide it first")
        if not isinstance(guest := self._frames.output, Guest):
            guest = self._frames.output = Guest(stage.render_list)
            stage.queue_redraw()
        if self.resize and (viewport is not None or (framebuffer is None and texture is None)):
            self._fit(*numbers(guest.renderer.viewport if viewport is None else viewport, 4, "viewport")[2:])
        if seconds is None:
            seconds = 0.0 if self._drawn_at is None else now - self._drawn_at
        try:
            if not stage.is_destroyed:
                stage.advance(seconds)
            if not stage.is_destroyed:
                stage.update()
        finally:
            # The first frame is slow, and no animation should lose its start to that.
            self._drawn_at = perf_counter() if self._drawn_at is None else now
        if not stage.is_destroyed:
            guest.renderer.composite(framebuffer=framebuffer, texture=texture, viewport=viewport, blend=blend)

    def close(self) -> None:
        """Make the stage headless again. Its GL objects are freed when an overlay next draws, or with the context."""
        if isinstance(self._frames.output, Guest):
            self._frames.output = self._drawn_at = None

    def _fit(self, width: float, height: float) -> None:
        stage = self.stage
        if width > 0 and height > 0:
            stage.width = width / stage.scale_factor
            if not stage.is_destroyed:
                stage.height = height / stage.scale_factor


def _has_own_background(stage: Stage) -> bool:
    if stage._node.style is None:
        return "background_color" in stage._node.values
    from .widgets.style.styler import has_own_background  # a theme gives a stage with widgets a background

    return has_own_background(stage)
