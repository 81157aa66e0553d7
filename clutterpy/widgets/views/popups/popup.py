"""The base of what floats over a stage beside an anchor: menus, a dropdown's options and tooltips."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

from ....actor import Actor
from ....core.events import KeyPressEvent
from ....core.node import host_of
from ....core.properties import Property, with_defaults
from ....core.signals import SignalSlot
from ....input import Grab
from ....layout import Constraint
from ...widget import Widget
from ..common import is_shown, stage_of
from ..placement import Box, Side, place
from .ownership import Ownership

FADE = 0.12


class _Beside(Constraint):
    """Its source is the stage, so the popup stays inside a window that shrinks."""

    __slots__ = ("_mirrored", "_options", "_side")

    anchor = Property[Box](lambda value, name: value, (0.0, 0.0, 0.0, 0.0))

    def __init__(self, stage: Actor, anchor: Box, side: Side, mirrored: bool, **options: Any) -> None:
        self._side, self._mirrored, self._options = side, mirrored, options
        super().__init__(stage)
        self.anchor = anchor

    def constrain(self, box: Box, source: Box) -> Box:
        def turned(x: float, y: float, width: float, height: float) -> Box:
            return source[2] - x - width if self._mirrored else x, y, width, height

        x, y, width, height = turned(*place(box[2:], turned(*self.anchor), source[2:], self._side, **self._options))
        return source[0] + x, source[1] + y, width, height


class _Follower:
    """Keeps a popup beside its anchor, until it is closed or opened elsewhere."""

    def __init__(self, popup: Actor, stage: Actor, beside: _Beside, owner: Actor, anchor: Callable[[], Box]) -> None:
        self._popup, self._stage, self._beside, self._owner, self._anchor = popup, stage, beside, owner, anchor
        self._host = host_of(stage)

    def __call__(self) -> None:
        if self._popup.stage is not self._stage or self._beside not in self._popup.constraints:
            self._host.followers.remove(self)
        elif self._owner.stage is self._stage and is_shown(self._owner):
            self._beside.anchor = self._anchor()


class Popup(Widget):
    """It is on a stage only while it is open, and can be opened again."""

    __slots__ = ("_grab", "_is_open", "_ownership")

    #: It closes when one of these is turned off on its owner.
    _SWITCHES: ClassVar[tuple[str, ...]] = "visible", "enabled"

    opened = SignalSlot[[]]()
    """Emitted when it has opened."""
    closed = SignalSlot[[]]()
    """Emitted when it has closed."""

    def __init__(self, **properties: Unpack[PopupKeywords]) -> None:
        self._grab: Grab | None = None
        self._ownership: Ownership | None = None
        self._is_open = False
        super().__init__(**with_defaults(properties, floating=True, x_expand=False, y_expand=False))
        self.key_pressed.connect(self._key)

    @property
    def is_open(self) -> bool:
        """Whether it is showing."""
        return self._is_open and self.stage is not None

    def close(self) -> None:
        """Take it off the stage, and give the focus back. Closing it again does nothing."""
        if self._is_open and not self.is_destroyed:
            self._node.check_usable()
            self._is_open, grab, self._grab = False, self._grab, None
            self._disown()
            if grab is not None:
                grab.release()
            if not self.is_destroyed and self.parent is not None:
                self.parent.remove_child(self)
            self._node.emit("closed")

    def _open(
        self,
        owner: Actor,
        anchor: Callable[[], Box],
        side: Side,
        *,
        parent: Actor | None = None,
        whole_font: bool = False,
        fade: float = FADE,
        **options: Any,
    ) -> None:
        """`anchor` gives a box on the stage, and is followed. `owner` gives the style and the direction."""
        stage = stage_of(owner, "the anchor")
        self.close()
        self._node.check_usable()
        self._disown()
        self._ownership = Ownership(self, owner, self._dismiss, self._SWITCHES, self._orphaned, whole_font)
        self.text_direction = "rtl" if owner.is_right_to_left else None
        beside = _Beside(stage, anchor(), side, owner.is_right_to_left, **options)
        self.constraints = [beside]
        self._is_open, self.opacity = True, 0
        (parent or stage).add_child(self)
        with self.easing(fade):
            self.opacity = 1
        host_of(stage).followers.append(_Follower(self, stage, beside, owner, anchor))

    def _take_input(self) -> None:
        assert self.stage is not None
        grab = self._grab = self.stage.grab(self)
        grab.pressed_outside.connect(lambda event: self.close())
        grab.ended.connect(self._grab_ended)

    def _disown(self) -> None:
        ownership, self._ownership = self._ownership, None
        if ownership is not None:
            ownership.end()

    def _break_cycles(self) -> None:
        super()._break_cycles()
        self._grab = None
        self._disown()

    def _dismiss(self) -> None:
        """Its owner was hidden or disabled."""
        self.close()

    def _orphaned(self) -> None:
        """Its owner has left the stage."""
        self._dismiss()

    def _grab_ended(self) -> None:
        if self._grab is not None and not self._grab.is_active:
            self.close()

    def _key(self, event: KeyPressEvent) -> None:
        if event.key in ("escape", "tab"):
            event.stop()
            self.close()


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ...widget import WidgetKeywords

    class PopupKeywords(WidgetKeywords, total=False):
        pass
else:
    PopupKeywords = dict
