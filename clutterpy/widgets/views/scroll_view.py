"""A window on content that is larger than itself.

The view holds a viewport, which clips, and the viewport a sheet. Scrolling changes only the sheet's translation,
in whole device pixels, so nothing is recorded again and the engine can copy what was drawn.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Unpack

from renderlist import InvalidValueError
from renderlist.base.checks import finite

from ...actor import Actor
from ...core.checks import converted, flag, number
from ...core.events import Event, KeyPressEvent, PressEvent, ScrollEvent
from ...core.lifetime import ends_if_destroyed
from ...core.properties import Property, State, with_defaults
from ...input import DragAxis, PanAction
from ...layout import BinLayout, LayoutChild, LayoutManager, Orientation
from ...layout.child import HORIZONTAL, VERTICAL
from ..widget import Widget
from .common import an_actor, is_shown, key_for, lineage
from .placement import box_in
from .scroll_bar import THICKNESS, ScrollBar

if TYPE_CHECKING:
    from ...stage import Stage

_STEP = 40.0
_STEPS = {"left": (-_STEP, 0.0), "right": (_STEP, 0.0), "up": (0.0, -_STEP), "down": (0.0, _STEP)}
# Room that is kept round an actor that is brought into view, for its focus ring.
_CLEARANCE = 8.0


class Viewport(Widget):
    __slots__ = ()


class _Frame(LayoutManager):
    """What comes before the viewport is a header. The viewport takes the rest, and the bars lie over its edges."""

    __slots__ = ()

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        sizes = [child.measure(orientation, across) for child in children if not isinstance(child.actor, ScrollBar)]
        join = sum if orientation is VERTICAL else max
        return join([size.minimum for size in sizes]), join([size.natural for size in sizes])

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        top, in_header = 0.0, True
        corner = THICKNESS * (sum(isinstance(child.actor, ScrollBar) for child in children) > 1)
        for child in children:
            in_header &= not isinstance(child.actor, Viewport)
            if in_header:
                child.place(0, top, width, size := child.measure(VERTICAL, width).natural)
                top += size
            elif not isinstance(child.actor, ScrollBar):
                child.place(0, top, width, height - top)
            elif child.actor.axis:
                child.place(width - THICKNESS, top, THICKNESS, height - top - corner)
            else:
                child.place(0, height - THICKNESS, width - corner, THICKNESS)


class Overflow(LayoutManager):
    """Along `axis` a child may be larger than the room. Across it, the child gets the room exactly."""

    __slots__ = ()

    axis = Property(converted(DragAxis), DragAxis.Y)

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        vertical = orientation is VERTICAL
        minimum, natural = super().measure(children, orientation, across if vertical and self.axis == "y" else None)
        return minimum if self.axis == ("x" if vertical else "y") else 0.0, natural

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        for child in children:
            across = width if self.axis == "y" else max(width, child.measure(HORIZONTAL).natural)
            down = height if self.axis == "x" else max(height, child.measure(VERTICAL, across).natural)
            child.place(0, 0, across, down)


class _Offset(Property[float, float]):
    def store(self, state: State, value: float) -> None:
        if self is Scrolling.scroll_y:
            state.owner._before_scrolling()
        super().store(state, value)

    def announce(self, state: State, value: float) -> None:
        # The view may correct the value, and observers must hear the corrected one.
        state.owner._update()
        state.emit(self.signal_name, state.values[self.name])


def _update(view: ScrollView) -> None:
    view._overflow.axis = view.axis
    view._update()


class Scrolling(Widget):
    """What the scroll view and the virtual views share: offsets, bars, wheel, drag and keys."""

    __slots__ = ("_bars", "_by_pointer", "_followed", "_overflow", "_pan", "_sheet", "_updating", "_viewport")

    scroll_x = _Offset(number, 0.0, on_change=lambda view: None)
    """How far it is scrolled sideways, in pixels from the edge where lines of text start."""
    scroll_y = _Offset(number, 0.0, on_change=lambda view: None)
    """How far it is scrolled down, in pixels."""
    bars = Property(flag, True, on_change=lambda view: view._update())
    """Whether scroll bars show when there is something to scroll."""
    drag = Property(flag, True, on_change=lambda view: view._update())
    """Whether the user can scroll by dragging the content."""

    def __init__(self, sheet: Actor, **properties: Unpack[ScrollingKeywords]) -> None:
        for name in ("children", "layout"):
            if name in properties:
                raise InvalidValueError(f"a {type(self).__name__} makes its own {name}; give them to its content")
        self._updating = self._by_pointer = False
        self._followed: Stage | None = None
        self._sheet, self._overflow, self._pan = sheet, Overflow(), PanAction(enabled=False)
        self._viewport = Viewport(role="none", layout=self._overflow, clip_to_allocation=True, actions=[self._pan])
        self._viewport.add_child(sheet)
        self._bars = [ScrollBar(axis, partial(self._bar_moved, axis)) for axis in (0, 1)]
        defaults = {"reactive": True, "x_expand": True, "y_expand": True}
        super().__init__(
            layout=_Frame(), children=[self._viewport, *self._bars], **with_defaults(properties, **defaults)
        )
        for part in (self._viewport, sheet):
            part.allocation_changed.connect(self._resized)
        self.restyled.connect(self._update_soon)
        self._pan.panned.connect(self._panned)
        self.scrolled.connect(self._wheel)
        self.key_pressed.connect(self._key)

    @property
    def max_scroll(self) -> tuple[float, float]:
        """The largest values that `scroll_x` and `scroll_y` can now have."""
        self._update()
        return self._range()

    def scroll_by(self, dx: float, dy: float) -> bool:
        """Scroll by some pixels, as far as the content allows. Return whether it moved at all."""
        self._node.check_usable()
        dx, dy = finite(dx, "dx"), finite(dy, "dy")
        if dy:
            self._before_scrolling()
        (x, y), (most_x, most_y) = (self.scroll_x, self.scroll_y), self._range()
        new_x, new_y = min(max(x + dx, 0.0), most_x), min(max(y + dy, 0.0), most_y)
        if dx and not self.is_destroyed:
            self.scroll_x = new_x
        if dy and not self.is_destroyed:
            self.scroll_y = new_y
        return bool((dx and new_x != x) or (dy and new_y != y))

    def scroll_into_view(self, actor: Actor) -> None:
        """Scroll just far enough to show a descendant. If that is too large for the view, its start is shown."""
        self._node.check_usable()
        if self._sheet not in lineage(an_actor(actor, "actor")):
            raise InvalidValueError(f"{actor!r} is not in the content of {self!r}")
        x, y, width, height = box_in(actor, self._sheet)
        if self.is_right_to_left:
            x = self._sheet.width - x - width
        self._pan.cancel()
        dx = nearest(x - _CLEARANCE, width + 2 * _CLEARANCE, self.scroll_x, self._viewport.width) - self.scroll_x
        dy = nearest(y - _CLEARANCE, height + 2 * _CLEARANCE, self.scroll_y, self._viewport.height) - self.scroll_y
        self.scroll_by(dx, dy)

    def stage_changed(self) -> None:
        super().stage_changed()
        if self._followed is not None and not self._followed.is_destroyed:
            self._followed.captured.disconnect(self._note_device)
            self._followed.focus_changed.disconnect(self._focus_moved)
            self._followed.notify("scale_factor").disconnect(self._resized)
        self._followed = self.stage
        if self._followed is not None:
            self._followed.captured.connect(self._note_device)
            self._followed.focus_changed.connect(self._focus_moved)
            self._followed.notify("scale_factor").connect(self._resized)
            self._update_soon()

    def _forget_caches(self) -> None:
        super()._forget_caches()
        self._updating = False
        self._update_soon()

    def _break_cycles(self) -> None:
        super()._break_cycles()
        if self._panned in self._pan.panned:
            self._pan.panned.disconnect(self._panned)

    def _range(self) -> tuple[float, float]:
        sheet, viewport = self._sheet, self._viewport
        return max(sheet.width - viewport.width, 0.0), max(sheet.height - viewport.height, 0.0)

    def _update_soon(self) -> None:
        self._node.defer(self._update)

    def _resized(self, _: object) -> None:
        # A layout gives hidden actors no room, and what they take instead says nothing about where they were.
        if is_shown(self):
            self._update()

    def _update(self) -> None:
        """Bring the offsets within range, and the sheet and the bars in line with them."""
        if self._updating or (stage := self.stage) is None:
            return
        self._updating = True
        try:
            wanted = self.scroll_x, self._fill(self.scroll_y)
            most, shown = self._range(), is_shown(self)
            x, y = (max(min(wanted[axis], most[axis]) if shown else wanted[axis], 0.0) for axis in (0, 1))
            scale, sign = stage.scale_factor, 1 if self.is_right_to_left else -1
            self._slide(sign * round(x * scale) / scale, -round(y * scale) / scale)
            for bar, limit in zip(self._bars, most, strict=True):
                bar.visible = self.bars and limit >= 1
            sizes = self._viewport.width, self._viewport.height
            for bar, offset, limit, size in zip(self._bars, (x, y), most, sizes, strict=True):
                if limit:
                    bar.show(size / (size + limit), min(offset / limit, 1.0))
            self._pan.axis = "both" if all(most) else "x" if most[0] else "y"
            self._pan.enabled = self.drag and any(most)
            self._ranged(any(most))
        finally:
            self._updating = False
        for prop, value in ((Scrolling.scroll_x, x), (Scrolling.scroll_y, y)):
            if self._node.values.get(prop.name, 0.0) != value and not self.is_destroyed:
                self._node.values[prop.name] = value
                self._node.emit(prop.signal_name, value)

    def _before_scrolling(self) -> None:
        """Called before `scroll_y` is given a value."""

    def _fill(self, y: float) -> float:
        """Make the sheet ready to be seen from `y`, and return the offset that then shows the same place."""
        return y

    def _slide(self, x: float, y: float) -> None:
        self._sheet.translation_x, self._sheet.translation_y = x, y

    def _ranged(self, can_scroll: bool) -> None:
        """Called at the end of each update."""

    def _bar_moved(self, axis: int, along: float) -> None:
        self._pan.cancel()
        setattr(self, "scroll_y" if axis else "scroll_x", along * self._range()[axis])

    def _panned(self, dx: float, dy: float) -> None:
        if not self.scroll_by(dx if self.is_right_to_left else -dx, -dy) and self._pan.is_gliding:
            self._pan.cancel()

    def _wheel(self, event: ScrollEvent) -> None:
        if self._pan.is_gliding:
            self._pan.cancel()
        dx, dy = -event.dx if self.is_right_to_left else event.dx, event.dy
        if not dx and ("shift" in event.modifiers or not (self._range()[1] or self._is_in_a_page())):
            dx, dy = dy, 0.0
        # At the end of its range, the wheel is left to a view further out.
        if self.scroll_by(dx, dy):
            event.stop()

    def _is_in_a_page(self) -> bool:
        """Whether a view further out scrolls down, and so has the better claim to the wheel."""
        return any(isinstance(view, Scrolling) and view._range()[1] for view in lineage(self.parent))

    def _key(self, event: KeyPressEvent) -> None:
        page, own, (most_x, most_y) = self._viewport.height * 0.9, event.target is self, self._range()
        if event.matches("page-up", "page-down") or (own and event.matches("space", "shift+space")):
            step = 0.0, -page if event.matches("page-up", "shift+space") else page
        elif own and event.matches("home", "end"):
            sign = 1 if event.key == "end" else -1
            step = (0.0, sign * most_y) if most_y else (sign * most_x, 0.0)
        elif own and event.matches(*_STEPS):
            step = _STEPS[key_for(self, event)]
        else:
            return
        self._pan.cancel()
        if self.scroll_by(*step):
            event.stop()

    def _note_device(self, event: Event) -> None:
        self._by_pointer = isinstance(event, PressEvent)

    def _focus_moved(self, focus: Actor | None) -> None:
        """What the pointer has pressed must not slide away from under it."""
        if focus is not None and not self._by_pointer and self._sheet in lineage(focus):
            # Views further in go first, as they move the actor.
            for view in lineage(focus.parent):
                if isinstance(view, Scrolling) and view._sheet in lineage(focus):
                    view.scroll_into_view(focus)
                if view is self:
                    break


def nearest(start: float, length: float, offset: float, room: float) -> float:
    """The offset nearest to `offset` from which `room` shows a span."""
    if length > room and offset < start + length and start < offset + room:
        return min(max(offset, start), start + length - room)
    return min(max(offset, start + length - room), start)


def expect_pointer_focus(view: Scrolling) -> None:
    """The pointer is about to move the focus, so the view must not scroll to it."""
    view._by_pointer = True


class ScrollView(Scrolling):
    """Shows part of a larger actor, its `content`, and scrolls it."""

    __slots__ = ("_chooses_focus",)

    axis = Property(converted(DragAxis), DragAxis.Y, on_change=_update)
    """The direction in which it scrolls: "y", "x" or "both".

    In the other, the content has the view's size, so that text wraps.
    """

    def __init__(self, content: Actor | None = None, **properties: Unpack[ScrollViewKeywords]) -> None:
        self._chooses_focus = "focusable" not in properties
        super().__init__(
            Actor(layout=BinLayout(x_align="fill", y_align="fill")), **with_defaults(properties, role="scroll-view")
        )
        self.content = content

    @property
    def content(self) -> Actor | None:
        """The actor that is scrolled, or None. Assigning another scrolls back to the start."""
        return next(iter(self._sheet.children), None)

    @content.setter
    @ends_if_destroyed
    def content(self, content: Actor | None) -> None:
        self._node.check_usable()
        old = self.content
        if content is not old:
            if content is not None:
                self._sheet.add_child(content)
            if old is not None:
                self._sheet.remove_child(old)
                self.scroll_x = self.scroll_y = 0

    def _ranged(self, can_scroll: bool) -> None:
        if self._chooses_focus:
            self.focusable = can_scroll


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ...core.observable import Bindable
    from ..widget import WidgetCommonKeywords

    class ScrollingKeywords(WidgetCommonKeywords, total=False):
        scroll_x: Bindable[float]
        scroll_y: Bindable[float]
        bars: Bindable[bool]
        drag: Bindable[bool]

    class ScrollViewKeywords(ScrollingKeywords, total=False):
        axis: Bindable[DragAxis | str]
else:
    ScrollingKeywords = dict
    ScrollViewKeywords = dict
