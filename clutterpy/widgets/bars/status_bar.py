"""The line at the foot of a window."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from ...actor import Actor
from ...core.checks import length
from ...core.observable import Bindable
from ...core.properties import Property, with_defaults
from ...layout import BoxLayout
from ...text.style import check_text
from ..label import Label
from ..views.common import an_actor
from ..widget import Widget

if TYPE_CHECKING:
    from ...animation import Timer


def _show(bar: StatusBar) -> None:
    bar._label.text = bar._message or bar.text


class StatusBar(Widget):
    """The line at the foot of a window. It shows `text` at its start, and `actors` at its end."""

    __slots__ = ("_duration", "_label", "_message", "_timer")
    _default_sheet = "bars/data/bars.css"

    text = Property(check_text, "", on_change=_show)
    """The text that shows while there is no message."""

    def __init__(self, text: Bindable[str] = "", *actors: Actor, **properties: Unpack[StatusBarKeywords]) -> None:
        self._message = ""
        self._duration: float | None = None
        self._timer: Timer | None = None
        self._label = Label(role="none", ellipsize=True, max_lines=1, x_expand=True, y_align="center")
        parts = [self._label, *(an_actor(each, "each of a status bar's actors") for each in actors)]
        defaults = {"role": "status", "text": text, "y_expand": False}
        super().__init__(**with_defaults(properties, **defaults), layout=BoxLayout(), children=parts)

    @property
    def message(self) -> str:
        """The message that now shows in place of `text`. It is empty if there is none."""
        return self._message

    def show_message(self, message: str, duration: float | None = 4.0) -> None:
        """Show a message for `duration` seconds, or with None, until the next. An empty one brings `text` back."""
        self._node.check_usable()
        duration = None if duration is None else length(duration, "duration")
        self._message = check_text(message, "message")
        self._duration = duration if message else None
        self._count_down()
        _show(self)

    def stage_changed(self) -> None:
        super().stage_changed()
        self._count_down()

    def _count_down(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        seconds, stage = self._duration, self.stage
        self._timer = (
            None if seconds is None or stage is None else stage.call_later(seconds, lambda: self.show_message(""))
        )

    def _default_name(self) -> str:
        return self._label.text


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..widget import WidgetCommonKeywords

    class StatusBarKeywords(WidgetCommonKeywords, total=False):
        pass
else:
    StatusBarKeywords = dict
