"""Two panes, with a handle between them that shares out the room."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from renderlist.base.choice import Choice

from ...actor import Actor
from ...core.checks import converted, flag, fraction, length, optional
from ...core.events import KeyPressEvent, MotionEvent, PressEvent
from ...core.lifetime import ends_if_destroyed
from ...core.properties import Property, with_defaults
from ...input import DragAction
from ...layout import BinLayout, LayoutChild, LayoutManager, Orientation
from ...layout.child import HORIZONTAL, VERTICAL
from ...layout.manager import largest
from ..widget import Widget
from .common import an_actor, is_shown, key_for
from .handle import TrackHandleBase

_GUTTER, _STEP = 9.0, 16.0


class Pane(Choice):
    """One of the two sides of a `Splitter`."""

    FIRST = "first"
    """The pane at the start, or at the top."""
    SECOND = "second"
    """The pane at the end, or at the bottom."""


class _Split(LayoutManager):
    """Its children are a pane, the handle and a pane, or one pane alone.

    A pane gets less than its minimum only if both must.
    """

    __slots__ = ("limits",)

    orientation = Property(converted(Orientation), HORIZONTAL)
    position = Property(fraction, 0.5)
    keep = Property(optional(converted(Pane)), None)
    size = Property(optional(length), None)
    gutter = Property(length, _GUTTER)

    def __init__(self) -> None:
        #: The least and the most that the first pane could have at the last arrangement, and the room for both.
        self.limits = 0.0, 0.0, 0.0
        super().__init__()

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        sizes = [child.measure(orientation) for child in children[::2]]
        if orientation is not self.orientation or len(sizes) < 2:
            return largest(sizes)
        return self.gutter + sum(size.minimum for size in sizes), self.gutter + sum(size.natural for size in sizes)

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        if len(children) < 3:
            for child in children:
                child.place(0.0, 0.0, width, height)
            return
        vertical = self.orientation is VERTICAL
        room = max((height if vertical else width) - self.gutter, 0.0)
        first, second = (
            child.measure(self.orientation, width if vertical else None).minimum for child in children[::2]
        )
        least, most = (first, room - second) if first + second <= room else (room * first / (first + second),) * 2
        self.limits = least, most, room
        wanted = room * self.position
        if self.keep is not None and self.size is not None:
            wanted = self.size if self.keep is Pane.FIRST else room - self.size
        size = min(max(round(wanted), least), most)
        # The handle is wider than a slim gutter, so that it can be hit.
        spans = (0.0, size), (size - (_GUTTER - self.gutter) / 2, _GUTTER), (size + self.gutter, room - size)
        for child, (start, extent) in zip(children, spans, strict=False):
            child.place(*((0.0, start, width, extent) if vertical else (start, 0.0, extent, height)))


class SplitterHandle(TrackHandleBase):
    __slots__ = ()

    @property
    def accessible_value(self) -> float | None:
        return self.parent.position if isinstance(self.parent, Splitter) else None

    def move_to(self, position: float) -> None:
        if isinstance(self.parent, Splitter):
            self.parent._resize(position * self.parent._split.limits[2])


def _arrange(splitter: Splitter) -> None:
    splitter._split.orientation = VERTICAL if splitter.vertical else HORIZONTAL
    splitter._split.position = splitter.position
    splitter._split.keep, splitter._split.size = splitter.keep, splitter.kept_size
    splitter._split.gutter = 1.0 if "flat" in splitter.classes else _GUTTER
    # The handle of panes side by side is an upright line.
    splitter._handle.toggle_state("vertical", not splitter.vertical)


def _position_changed(splitter: Splitter) -> None:
    room = splitter._split.limits[2]
    if splitter.keep is not None and room and not splitter._is_tracking:
        share = splitter.position if splitter.keep is Pane.FIRST else 1 - splitter.position
        splitter.kept_size = round(room * share)
    _arrange(splitter)


def _keep_changed(splitter: Splitter) -> None:
    if splitter._split.limits[2]:  # it goes on from the size that the pane has now
        splitter.kept_size = None
        splitter._node.defer(splitter._track)
    _arrange(splitter)


class Splitter(Widget):
    """Two panes, with a handle between them that the user drags to share out the room.

    While the actor of one pane is hidden, the other pane has all the room.
    """

    __slots__ = ("_handle", "_is_tracking", "_split", "_start")

    vertical = Property(flag, False, on_change=_arrange)
    """Whether the first pane lies above the second, and not beside it."""
    position = Property(fraction, 0.5, on_change=_position_changed)
    """The first pane's share of the room, from 0 to 1, as far as the panes' minimum sizes allow."""
    keep = Property(optional(converted(Pane)), None, on_change=_keep_changed)
    """The pane that keeps its size when the splitter is resized. With None, both keep their shares."""
    kept_size = Property(optional(length), None, on_change=_arrange)
    """The size in pixels of the pane that `keep` names. With None, it is taken from `position`."""

    def __init__(self, first: Actor, second: Actor, **properties: Unpack[SplitterKeywords]) -> None:
        contents = an_actor(first, "first"), an_actor(second, "second")
        self._split, self._start, self._is_tracking = _Split(), (0.0, 0.0), False
        drag = DragAction(moves=False, threshold=0)
        self._handle = SplitterHandle(role="splitter", focusable=True, actions=[drag], layout=BinLayout())
        self._handle.add_child(Widget(role="none", classes="line"))
        defaults = {"role": "none", "x_expand": True, "y_expand": True}
        super().__init__(**with_defaults(properties, **defaults), layout=self._split)
        self._handle.accessible_name = self.accessible_name or "Splitter"
        panes = [Actor(layout=BinLayout(x_align="fill", y_align="fill"), children=[each]) for each in contents]
        for part in (panes[0], self._handle, panes[1]):
            part.clip_to_allocation = part is not self._handle
            self.add_child(part)
        for pane, content in zip(panes, contents, strict=True):
            pane.allocation_changed.connect(self._track)
            pane.child_removed.connect(self._content_removed)
            content.notify("visible").connect(self._show_panes)
        self._show_panes()
        _arrange(self)
        self.notify("classes").connect(lambda classes: None if self.is_destroyed else _arrange(self))
        drag.began.connect(self._begin)
        drag.moved.connect(self._drag)
        drag.notify("is_active").connect(
            lambda on: None if self.is_destroyed else self._handle.toggle_state("pressed", on)
        )
        self._handle.key_pressed.connect(self._key)

    @ends_if_destroyed
    def _show_panes(self, *_: object) -> None:
        """A pane is hidden with its actor, and the handle with either pane."""
        panes = self.children[:3:2]
        for pane in panes:
            pane.visible = not pane.children or any(child.visible for child in pane.children)
        self._handle.visible = all(pane.visible for pane in panes)

    def _content_removed(self, content: Actor) -> None:
        if not content.is_destroyed and self._show_panes in content.notify("visible"):
            content.notify("visible").disconnect(self._show_panes)
        if not self.is_destroyed:
            self._show_panes()

    def _track(self, *_: object) -> None:
        """Bring `position` in line with a kept size. One that the room has cut short is remembered."""
        if self.keep is None or not is_shown(self._handle) or not (room := self._split.limits[2]):
            return
        size, self._is_tracking = self._size(), True
        try:
            self.position = min(size / room, 1.0)
        finally:
            self._is_tracking = False
        if not self.is_destroyed and self.kept_size is None:
            self.kept_size = size if self.keep is Pane.FIRST else max(room - size, 0.0)

    def _size(self) -> float:
        first = self.children[0]
        return first.allocation.height if self.vertical else first.allocation.width

    def _along(self, event: PressEvent | MotionEvent) -> float:
        x, y = event.position_in(self)
        return y if self.vertical else -x if self.is_right_to_left else x

    def _resize(self, size: float) -> None:
        least, most, room = self._split.limits
        if room:
            self.position = min(max(size, least), most) / room

    def _begin(self, press: PressEvent) -> None:
        self._start = self._along(press), self._size()

    def _drag(self, event: MotionEvent) -> None:
        self._resize(self._start[1] + self._along(event) - self._start[0])

    def _key(self, event: KeyPressEvent) -> None:
        back, on = ("up", "down") if self.vertical else ("left", "right")
        if event.matches(back, on, "home", "end"):
            event.stop()
            size = self._size()
            sizes = {back: size - _STEP, on: size + _STEP, "home": 0.0, "end": self._split.limits[2]}
            self._resize(sizes[key_for(self, event)])


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ...core.observable import Bindable
    from ..widget import WidgetCommonKeywords

    class SplitterKeywords(WidgetCommonKeywords, total=False):
        vertical: Bindable[bool]
        position: Bindable[float]
        keep: Bindable[Pane | str | None]
        kept_size: Bindable[float | None]
        children: Iterable[Actor]
else:
    SplitterKeywords = dict
