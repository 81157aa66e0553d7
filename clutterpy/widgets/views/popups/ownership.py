"""What ties a pop-up to the actor that opened it, although it is a child of the stage."""

from __future__ import annotations

from collections.abc import Callable

from ....actor import Actor
from ....actors.text import Text
from ....core.events import Event, PressEvent
from ....core.node import host_of
from ....core.signals import Signal
from ...style import styler
from ...style.cascade import Context, Style
from ...widget import Widget
from ..common import lineage, stage_of

# The colour and the weight of an owner's text suit its own background and rank, not those of a pop-up.
_FONT = "font_family", "font_size"
_WHOLE_FONT = *_FONT, "font_weight", "italic"


class Ownership:
    """Until `end`, the pop-up has its owner's variables and font. Make it before the pop-up joins the stage.

    `dismiss` is called when one of `switches` is turned off on the owner or above it, and `orphaned` when the owner
    has left the stage.
    """

    def __init__(
        self,
        popup: Widget,
        owner: Actor,
        dismiss: Callable[[], None] | None = None,
        switches: tuple[str, ...] = (),
        orphaned: Callable[[], None] | None = None,
        whole_font: bool = False,
    ) -> None:
        stage = stage_of(owner, "the owner")
        self._popup, self._owner, self._dismiss, self._host = popup, owner, dismiss, host_of(stage)
        self._orphaned = orphaned
        self._names: tuple[str, ...] = _WHOLE_FONT if whole_font else _FONT
        # A heading's menu is not written in the size of a heading.
        self._font_owner = owner.parent or owner if isinstance(owner, Text) and not whole_font else owner
        self._adopted: tuple[Context, Context] | None = None
        self._is_over, self._is_new = False, True
        self._signals: list[Signal[...]] = [each.notify(name) for each in lineage(owner) for name in switches]
        for signal in self._signals:
            signal.connect(self._switched)
        popup.captured.connect(self._spare)
        if owner is not stage:
            styler.restyle(owner)
            styler.element_of(popup).adopt = self._adopt
        self._host.followers.append(self._follow)

    def end(self) -> None:
        if not self._is_over:
            self._is_over = True
            for signal in self._signals:
                signal.disconnect(self._switched)
            if not self._popup.is_destroyed:
                self._popup.captured.disconnect(self._spare)
            self._host.followers.remove(self._follow)
            if (element := self._popup._node.style) is not None and element.adopt == self._adopt:
                element.adopt = None

    def _contexts(self) -> tuple[Context, Context] | None:
        if self._owner._node.host is not self._host or self._font_owner._node.host is not self._host:
            return None
        return styler.element_of(self._owner).style.context, styler.element_of(self._font_owner).style.context

    def _adopt(self, above: Style) -> Style:
        self._adopted = self._contexts()
        if self._adopted is None:
            return above
        own, font = self._adopted
        inherited = dict(above.context.inherited) | {name: each for name, each in font.inherited if name in self._names}
        context = above.context._replace(variables=own.variables, inherited=tuple(inherited.items()))
        return above if context == above.context else Style({}, {}, context)

    def _spare(self, event: Event) -> None:
        """The rest of the double click that opened the pop-up neither dismisses it nor presses anything in it."""
        if isinstance(event, PressEvent):
            self._is_new &= event.click_count > 1
            if self._is_new:
                event.stop()

    def _switched(self, on: bool) -> None:
        if not on and self._dismiss is not None:
            self._dismiss()

    def _follow(self) -> None:
        if self._is_over or self._popup._node.host is not self._host:
            self.end()
            return
        if self._orphaned is not None and self._owner._node.host is not self._host:
            self._orphaned()
        if not self._is_over and styler.element_of(self._popup).adopt is not None and self._contexts() != self._adopted:
            styler.Styler.of(self._host.stage).restyle(self._popup, eased=False)
