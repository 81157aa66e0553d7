"""The base of the controls whose value is chosen in a pop-up."""

from __future__ import annotations

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_type

from ...widget import Widget

if TYPE_CHECKING:
    from .popup import Popup
else:
    Popup = lazy_type("clutterpy.widgets.views.popups.popup.Popup")


class PopupOpener(Widget):
    """Its pop-up is made when it opens, and destroyed when it closes. A subclass gives `_popup` a slot."""

    __slots__ = ()
    _popup: Popup | None

    @property
    def is_open(self) -> bool:
        """Whether the pop-up for choosing a value is showing."""
        return self._popup is not None

    def close(self) -> None:
        """Close the pop-up, if it is open."""
        self._node.check_thread()
        if self._popup is not None:
            self._popup.close()

    def stage_changed(self) -> None:
        super().stage_changed()
        if self._popup is not None and (stage := self._popup.stage) is not None:
            stage._node.defer(self._popup.close)

    def _closed(self) -> None:
        popup, self._popup = self._popup, None  # type: ignore[misc]
        if popup is not None:
            popup.destroy()
        if not self.is_destroyed:
            self.toggle_state("expanded", False)
