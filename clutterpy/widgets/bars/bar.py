"""What a menu bar and a toolbar share."""

from __future__ import annotations

from collections.abc import Iterable

from ...core.events import Event, KeyPressEvent
from ...input.state import input_of
from ...stage import Stage
from ..command import Command, run_shortcut
from ..widget import Widget


class CommandBar(Widget):
    """The shortcuts of its commands work all over its window, except while it is disabled or a dialog is open."""

    __slots__ = ("_served",)
    _default_sheet = "bars/data/bars.css"
    _served: Stage | None

    def stage_changed(self) -> None:
        super().stage_changed()
        if (old := getattr(self, "_served", None)) is not None and not old.is_destroyed:
            old.key_unhandled.disconnect(self._unhandled)
            old.captured.disconnect(self._watch)
        self._served = self.stage
        if self._served is not None:
            self._served.key_unhandled.connect(self._unhandled)
            self._served.captured.connect(self._watch)

    def _commands(self) -> Iterable[Command]:
        raise NotImplementedError

    def _hears_keys(self) -> bool:
        state = input_of(self._node)
        return state is not None and self.is_enabled and state.top in self._node.lineage()

    def _unhandled(self, event: KeyPressEvent) -> None:
        if self._hears_keys():
            run_shortcut(self._commands(), event)

    def _watch(self, event: Event) -> None:
        """Called with every event of its stage."""
