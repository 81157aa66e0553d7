"""A few words about an actor, shown when the pointer or the focus rests on it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from ....actor import Actor
from ....core.checks import converted, length
from ....core.events import Event, KeyPressEvent, MotionEvent, PressEvent, ScrollEvent
from ....core.lifetime import ends_if_destroyed
from ....core.observable import Bindable
from ....core.properties import Property, with_defaults
from ....layout import BoxLayout
from ....text.style import check_text
from ...label import Label
from ..common import an_actor, is_shown, lineage, stage_of
from ..placement import Side, box_in
from .popup import Popup

if TYPE_CHECKING:
    from ....animation import Timer
    from ....stage import Stage

_WIDEST = 280.0


def _show(tooltip: Tooltip) -> None:
    tooltip._label.text = tooltip.text


class Tooltip(Popup):
    """A hint that shows while the pointer rests on `target`.

    It takes no input, and belongs to `target` until either is destroyed.
    """

    __slots__ = ("_label", "_target", "_timer", "_watched")

    _SWITCHES = ("visible",)

    text = Property(check_text, "", on_change=_show)
    """The words that it shows."""
    delay = Property(length, 0.5)
    """How long the pointer must rest before it shows, in seconds."""
    side = Property(converted(Side), Side.ABOVE)
    """The side of the target on which it shows, if there is room."""

    def __init__(self, target: Actor, text: Bindable[str], **properties: Unpack[TooltipKeywords]) -> None:
        self._target, self._label = an_actor(target, "target"), Label(role="none", wrap=True)
        self._timer: Timer | None = None
        self._watched: Stage | None = None
        super().__init__(
            **with_defaults(properties, role="tooltip", text=text), layout=BoxLayout(), children=[self._label]
        )
        target.reactive = True
        target.entered.connect(self._wait)
        target.focus_gained.connect(self._wait)
        target.left.connect(lambda event: self.close())
        target.focus_lost.connect(self.close)
        target._node.signal("passed over").connect(self._passed_over)
        target.destroyed.connect(self.destroy)

    @property
    def target(self) -> Actor:
        """The actor that it is about."""
        return self._target

    @ends_if_destroyed
    def open(self) -> None:
        """Show it now."""
        self._target._node.check_usable()
        stage = stage_of(self._target, "the target")
        self._label.natural_width = None
        self._open(self._target, lambda: box_in(self._target, stage), self.side, gap=6, centered=True, scrolls=False)
        self._label.natural_width = min(self._label.content_size(None, None)[0], _WIDEST)
        self._watch(stage)
        self._node.emit("opened")

    def close(self) -> None:
        self._target._node.check_thread()
        if self._timer is not None:
            self._timer.cancel()
        self._watch(None)
        super().close()

    def destroy(self) -> None:
        self.close()
        super().destroy()

    def _passed_over(self) -> None:
        """A disabled actor is not told that the pointer has entered or left it."""
        if self._watched is None and not self._target.is_enabled:
            self._wait(MotionEvent(0, 0))

    def _wait(self, event: Event | None = None) -> None:
        stage, target = self._target.stage, self._target
        # The focus that a press gives is no request for help.
        if self.is_destroyed or self.is_open or stage is None or (event is None and target.has_pointer):
            return
        self.close()
        self._timer = stage.call_later(
            self.delay, lambda: self.open() if self.text and self.enabled and is_shown(target) else None
        )
        self._watch(stage)

    def _watch(self, stage: Stage | None) -> None:
        if self._watched is not None and not self._watched.is_destroyed:
            self._watched.captured.disconnect(self._interrupt)
            self._watched.left.disconnect(self._left_stage)
        self._watched = stage
        if stage is not None:
            stage.captured.connect(self._interrupt)
            stage.left.connect(self._left_stage)

    def _interrupt(self, event: Event) -> None:
        if isinstance(event, KeyPressEvent) and event.key == "escape" and self.is_open:
            event.stop()
        has_left = isinstance(event, MotionEvent) and self._target not in lineage(event.target)
        if isinstance(event, PressEvent | ScrollEvent | KeyPressEvent) or (has_left and not self._target.is_enabled):
            self.close()

    def _left_stage(self, event: Event) -> None:
        if not self._target.is_enabled:
            self.close()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ...widget import WidgetCommonKeywords

    class TooltipKeywords(WidgetCommonKeywords, total=False):
        delay: Bindable[float]
        side: Bindable[Side | str]
else:
    TooltipKeywords = dict
