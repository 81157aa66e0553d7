"""Brief messages at the foot of a stage."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Unpack

from ....actor import Actor
from ....animation import Timer
from ....core.checks import length, optional
from ....core.events import KeyPressEvent
from ....core.lifetime import ends_if_destroyed
from ....core.observable import Bindable
from ....core.properties import Property, with_defaults
from ....core.signals import SignalSlot
from ....layout import BoxLayout, Constraint
from ....text.style import check_text
from ...button import Button
from ...containers import Column
from ...label import Icon, IconLike, Label
from ...widget import Widget
from ..common import function, give_focus, holds_focus, lineage, stage_of
from ..placement import Box
from .ownership import Ownership

MAX_TOASTS = 4
_MARGIN, _WIDEST, _FADE = 20.0, 420.0, 0.18


class _AtFoot(Constraint):
    __slots__ = ()

    def constrain(self, box: Box, source: Box) -> Box:
        return source[0] + (source[2] - box[2]) // 2, source[1] + source[3] - box[3] - _MARGIN, box[2], box[3]


class Toasts(Column):
    """The toasts of one stage, the newest lowest. It is there only while it has some."""

    __slots__ = ()

    def __init__(self, stage: Actor) -> None:
        super().__init__(floating=True, x_expand=False, y_expand=False, constraints=[_AtFoot(stage)])
        self.child_removed.connect(lambda toast: None if self.children else self.destroy())


def _show(toast: Toast) -> None:
    toast._label.text = toast.text


class Toast(Widget):
    """A short message at the foot of the stage.

    It leaves by itself, but not while the pointer or the focus is on it.
    """

    __slots__ = ("_earlier_focus", "_label", "_leaving", "_ownership", "_timer")

    text = Property(check_text, "", on_change=_show)
    """The message that it shows."""
    duration = Property[float | None, float | None](optional(length), 4.0)
    """How long it stays, in seconds. With None, it stays until it is closed."""

    opened = SignalSlot[[]]()
    """Emitted when it has opened."""
    closed = SignalSlot[[]]()
    """Emitted when it has closed."""

    def __init__(
        self,
        text: Bindable[str],
        *,
        icon: IconLike | None = None,
        action: str | None = None,
        on_action: Callable[[], object] | None = None,
        **properties: Unpack[ToastProperties],
    ) -> None:
        self._timer: Timer | None = None
        self._earlier_focus: Actor | None = None
        self._ownership: Ownership | None = None
        self._leaving, self._label = False, Label(role="none", wrap=True, x_expand=True, y_align="center")
        parts: list[Actor] = [self._label] if icon is None else [Icon(icon), self._label]
        if action is not None:
            act = partial(self._act, on_action and function(on_action, "on_action"))
            parts.append(Button(action, classes="flat action", on_click=act))
        parts.append(Button(icon="close", classes="flat", accessible_name="Dismiss", on_click=self.close))
        defaults = {"role": "alert", "text": text, "reactive": True}
        super().__init__(**with_defaults(properties, **defaults), layout=BoxLayout(), children=parts)
        self.key_pressed.connect(self._key)
        self.left.connect(lambda event: self._count_down())

    @property
    def is_open(self) -> bool:
        """Whether it is showing."""
        return self.stage is not None and not self._leaving

    @ends_if_destroyed
    def open(self, owner: Actor) -> None:
        """Show it on the stage of `owner`, which may be that stage. Opening it again starts its time afresh."""
        self._node.check_usable()
        stage = stage_of(owner, "owner")
        stage._node.check_usable()
        if not self.is_open or self.stage is not stage:
            self._remove()
            stack = next((each for each in stage.children if isinstance(each, Toasts)), None) or Toasts(stage)
            self.opacity, self.translation_y = 0, 12
            self.text_direction = "rtl" if owner.is_right_to_left else None
            self._earlier_focus, self._ownership = stage.key_focus, Ownership(self, owner)
            stack.add_child(self)
            stage.add_child(stack)
            self._label.natural_width = None
            widest = max(min(_WIDEST, stage.width - 2 * _MARGIN - 160), 80)
            self._label.natural_width = min(self._label.content_size(None, None)[0], widest)
            with self.easing(_FADE):
                self.opacity, self.translation_y = 1, 0
            for old in stack.children[:-MAX_TOASTS]:
                assert isinstance(old, Toast)
                old.close()
                old._remove()
            self._node.emit("opened")
        self._count_down()

    @ends_if_destroyed
    def close(self) -> None:
        """Take it off the stage now."""
        self._node.check_thread()
        if self.is_open and self.stage is not None:
            if holds_focus(self) and self._earlier_focus is not None and self not in lineage(self._earlier_focus):
                give_focus(self._earlier_focus)
            self._leaving, self._earlier_focus = True, None
            self._after(_FADE, self._remove)
            with self.easing(_FADE):
                self.opacity = 0
            self._node.emit("closed")

    def _act(self, on_action: Callable[[], object] | None) -> object:
        if self._leaving:  # it can still be clicked while it fades
            return None
        self.close()
        return on_action and on_action()

    def _break_cycles(self) -> None:
        super()._break_cycles()
        self._disown()

    def _disown(self) -> None:
        if self._ownership is not None:
            self._ownership.end()
            self._ownership = None

    def _remove(self) -> None:
        self._disown()
        self._after(None, self._remove)
        self._leaving = False
        if not self.is_destroyed and self.parent is not None:
            self.parent.remove_child(self)

    def _after(self, seconds: float | None, callback: Callable[[], None]) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = None if seconds is None or self.stage is None else self.stage.call_later(seconds, callback)

    def _count_down(self) -> None:
        if self.is_open:
            self._after(self.duration, self._expire)

    def _expire(self) -> None:
        if self.has_pointer or holds_focus(self):
            self._after(1.0, self._expire)
        else:
            self.close()

    def _default_name(self) -> str:
        return self.text

    def _key(self, event: KeyPressEvent) -> None:
        if event.matches("escape"):
            event.stop()
            self.close()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ...widget import WidgetCommonKeywords

    class ToastProperties(WidgetCommonKeywords, total=False):
        duration: Bindable[float | None]

    class ToastKeywords(ToastProperties, total=False):
        icon: IconLike | None
        action: str | None
        on_action: Callable[[], object] | None
else:
    ToastProperties = dict
