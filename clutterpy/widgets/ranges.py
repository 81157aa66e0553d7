"""The base of the widgets that hold a number between two bounds, and the slider."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Unpack

from renderlist import InvalidValueError
from renderlist.base.checks import within

from ..backends.accessibility import Item
from ..core.checks import flag, fraction, optional
from ..core.events import KeyPressEvent, MotionEvent, PointerEvent, PressEvent, ReleaseEvent
from ..core.observable import Bindable
from ..core.properties import Property, with_defaults
from ..core.signals import SignalSlot, handles
from ..input import Action
from ..input.action import THRESHOLD
from ..layout import LayoutChild, LayoutManager
from .widget import Widget, state_flag

#: Beyond this a float no longer holds every whole number.
LARGEST = 1e15


def amount(value: float, name: str) -> float:
    """A number. An int stays one."""
    checked = within(value, name, -LARGEST, LARGEST)
    return value if type(value) is int else checked


def positive(value: float, name: str) -> float:
    within(value, name, 1 / LARGEST, LARGEST)
    return amount(value, name)


def exact(number: float) -> Decimal:
    """A number as it was written, so that three steps of 0.1 make 0.3."""
    return Decimal(repr(number))


def _check_bounds(minimum: float, maximum: float) -> None:
    if minimum > maximum:
        raise InvalidValueError(f"minimum ({minimum}) must not be above maximum ({maximum})")


def _changed(widget: Ranged) -> None:
    if widget._is_ready:
        if widget.value != (value := widget._clamped(widget.value)):
            widget.value = value
        if not widget.is_destroyed:
            widget._show_value()


class Bound(Property[float, float]):
    def __init__(self, default: float) -> None:
        super().__init__(amount, default, on_change=_changed)

    def __set__(self, instance: Any, value: Bindable[float]) -> None:
        bounds = {"minimum": instance.minimum, "maximum": instance.maximum, self.name: self.check(value, self.name)}
        _check_bounds(**bounds)
        super().__set__(instance, value)


class _Value(Property[float, float]):
    def __set__(self, instance: Any, value: Bindable[float]) -> None:
        value = float(instance._clamped(self.check(value, self.name)))
        if instance._is_whole and value.is_integer():
            value = int(value)
        super().__set__(instance, value)


class Ranged(Widget):
    """A `value` that is kept from `minimum` to `maximum`."""

    __slots__ = ("_is_ready",)

    value = _Value(amount, 0, on_change=_changed)
    """The number that it holds. One below `minimum` or above `maximum` is moved to that bound."""
    minimum = Bound(0)
    """The lowest value that it can have."""
    maximum = Bound(1)
    """The highest value that it can have."""

    changed = SignalSlot[[float]]()
    """Emitted with the new value when the user has changed it."""

    def __init__(
        self, value: Bindable[float], on_change: Callable[[float], object] | None, **properties: Unpack[RangedKeywords]
    ) -> None:
        self._is_ready = False
        super().__init__(**with_defaults(properties))
        _check_bounds(self.minimum, self.maximum)
        self.value = value
        self._is_ready = True
        self._show_value()
        if on_change is not None:
            self.changed.connect(on_change)

    @property
    def accessible_value(self) -> float:
        return self.value

    @property
    def _is_whole(self) -> bool:
        """Whether it counts in whole numbers. Its value is then an int, which can go straight to `range`."""
        raise NotImplementedError

    def _describe(self, item: Item) -> Item:
        actions = item.actions | {"set-value", "increment", "decrement"}
        return item._replace(actions=actions, limits=(self.minimum, self.maximum))

    def _perform(self, action: str, value: object) -> None:
        if action in ("increment", "decrement"):
            self._step_by(1 if action == "increment" else -1)
        elif action == "set-value" and isinstance(value, float):
            self._enter(value)
        else:
            super()._perform(action, value)

    def _clamped(self, value: float) -> float:
        return min(max(value, self.minimum), self.maximum)

    def _show_value(self) -> None:
        raise NotImplementedError

    def _enter(self, value: float) -> None:
        """Take a value from the user."""
        if (value := self._clamped(value)) != self.value:
            self.value = value
            self._node.emit("changed", self.value)

    def _step_by(self, steps: int) -> None:
        raise NotImplementedError


class _Rail(LayoutManager):
    """Places a slider's track, its filled part and its thumb."""

    __slots__ = ()

    position = Property(fraction, 0.0)
    vertical = Property(flag, False)

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        length, across = (height, width) if self.vertical else (width, height)
        size = children[2].natural_size[self.vertical] if len(children) > 2 else 0.0
        start = round(self.position * max(length - size, 0.0))
        spans = (0.0, length), (0.0, start + size / 2), (start, size)
        for child, (offset, extent) in zip(children, spans, strict=False):
            if self.vertical:
                child.place(0.0, length - offset - extent, across, extent, "center", "fill")
            else:
                child.place(offset, 0.0, extent, across, "fill", "center")


class _Slide(Action):
    __slots__ = ("_grip", "_slider", "_touch")

    def __init__(self, slider: Slider) -> None:
        super().__init__()
        self._slider, self._grip = slider, 0.0
        #: The press of a finger that may yet turn out to scroll the page.
        self._touch: PressEvent | None = None

    def on_press(self, event: PressEvent) -> bool:
        slider = self._slider
        along, travel, reach = slider._locate(event)
        # A press on the thumb takes hold of it where it is. One beside it brings it there.
        off = along - slider._rail.position * travel
        self._grip = off if abs(off) <= reach else 0.0
        slider._switch_state("pressed", True)
        self._touch = event if event.pointer_kind == "touch" else None
        if abs(off) > reach and self._touch is None:
            self._follow(event)
        return not slider.is_destroyed

    def on_motion(self, event: MotionEvent) -> None:
        if (touch := self._touch) is not None:
            slider = self._slider
            moved = [abs(a - b) for a, b in zip(touch.position_in(slider), event.position_in(slider), strict=True)]
            if max(moved) <= THRESHOLD or moved[slider.vertical] < max(moved):
                return
            self._touch = None
        self.claim()
        self._follow(event)

    def on_release(self, event: ReleaseEvent) -> None:
        if self._touch is not None:
            self._follow(event)
        self.on_cancel()

    def on_cancel(self) -> None:
        self._touch = None
        self._slider._switch_state("pressed", False)

    def _follow(self, event: PointerEvent) -> None:
        slider = self._slider
        along, travel, _ = slider._locate(event)
        if travel > 0 and math.isfinite(along) and not slider.is_destroyed:
            position = (along - self._grip) / travel
            slider._enter(slider.minimum + position * (slider.maximum - slider.minimum))


class Slider(Ranged):
    """A number that is chosen by dragging, or with the arrows along it, Page Up, Page Down, Home and End."""

    __slots__ = ("_rail", "_thumb")

    step = Property(optional(positive), None)
    """The user's values are multiples of this, counted from `minimum`. With None, any value can be chosen."""
    vertical = state_flag("vertical", _changed)
    """Whether the track is upright."""

    def __init__(
        self,
        value: Bindable[float] = 0,
        *,
        on_change: Callable[[float], object] | None = None,
        **properties: Unpack[SliderProperties],
    ) -> None:
        self._rail = _Rail()
        track, fill, self._thumb = (Widget(role="none", classes=name) for name in ("track", "fill", "thumb"))
        defaults = {"role": "slider", "focusable": True, "reactive": True, "layout": self._rail}
        super().__init__(value, on_change, **with_defaults(properties, children=[track, fill, self._thumb], **defaults))
        self._add_own_action_later()

    @property
    def _is_whole(self) -> bool:
        return self.step is not None and self.step % 1 == self.minimum % 1 == 0

    def _make_own_action(self) -> Action:
        return _Slide(self)

    def _show_value(self) -> None:
        span = self.maximum - self.minimum
        self._rail.position = (self._clamped(self.value) - self.minimum) / span if span else 0.0
        self._rail.vertical = self.vertical

    def _locate(self, event: PointerEvent) -> tuple[float, float, float]:
        """How far along the thumb's travel the pointer is, the length of that travel, and half the thumb's."""
        box, (x, y) = self.content_box, event.position_in(self)
        if self.vertical:
            along, length, size = box.y2 - y, box.height, self._thumb.height
        else:
            along, length, size = box.x2 - x if self.is_right_to_left else x - box.x1, box.width, self._thumb.width
        return along - size / 2, length - size, size / 2

    def _enter(self, value: float) -> None:
        if self.step is not None and self.minimum < value < self.maximum:
            value = self._notch(round((value - self.minimum) / self.step), exact(self.step))
        super()._enter(value)

    def _step_by(self, steps: int) -> None:
        step = (exact(self.maximum) - exact(self.minimum)) / 100 if self.step is None else exact(self.step)
        if step:
            # From between two notches, the first step goes to the nearer on that side.
            place = round(float((exact(self.value) - exact(self.minimum)) / step), 6)
            self._enter(self._notch((math.floor if steps > 0 else math.ceil)(place) + steps, step))

    def _notch(self, index: int, step: Decimal) -> float:
        return float(exact(self.minimum) + index * step)

    @handles("key_pressed")
    def _key(self, event: KeyPressEvent) -> None:
        less, more = ("down", "up") if self.vertical else ("left", "right")[:: -1 if self.is_right_to_left else 1]
        tenth = 10 if self.step is None else max(round((self.maximum - self.minimum) / 10 / self.step), 1)
        steps = {less: -1, more: 1, "page-down": -tenth, "page-up": tenth}
        if event.matches(*steps):
            event.stop()
            self._step_by(steps[event.key])
        elif event.matches("home", "end"):
            event.stop()
            self._enter(self.minimum if event.key == "home" else self.maximum)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from .widget import WidgetKeywords

    class RangedKeywords(WidgetKeywords, total=False):
        minimum: Bindable[float]
        maximum: Bindable[float]

    class SliderProperties(RangedKeywords, total=False):
        step: Bindable[float | None]
        vertical: Bindable[bool]

    class SliderKeywords(SliderProperties, total=False):
        on_change: Callable[[float], object] | None
else:
    RangedKeywords = dict
    SliderProperties = dict
